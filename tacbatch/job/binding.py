"""Numbers a book's sheets and makes the files that hold them: the manuscript, the PDF and the shop's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tacbatch import export, sheets
from tacbatch.export.svg import read_svg, write_svg
from tacbatch.figure import Figure, Insert
from tacbatch.manuscripts import Manuscript

from .manifest import Record
from .options import Options
from .outcome import Outcome
from .routing import usable_alt
from .studio import SHEET_SECONDS, Studio

NOTES = "notes"  # the id of the pages that stand in for figures with no sheet
LONGEST_ALT = 600  # characters of alt text that go into a transcriber's note


@dataclass(frozen=True)
class _Leaf:
    svg: bytes
    place: export.Place
    settings: export.Settings
    alt: str
    docx: bool


def note_for(figure: Figure, record: Record) -> sheets.Note:
    """What a reader is told in place of a graphic."""
    alt = usable_alt(figure)
    described = f" Description: {alt}" if alt != figure.caption and 0 < len(alt) <= LONGEST_ALT else ""
    return sheets.Note(
        record.title or None, figure.caption, f"Graphic omitted.{described}", record.print_page
    )


def render_pages(
    figures: Sequence[Figure],
    records: Sequence[Record],
    outcomes: Sequence[Outcome],
    options: Options,
    settings: export.Settings,
    docx: bool,
    studio: Studio,
) -> list[export.Rendered]:
    """Every sheet of the book, stamped with its numbers, and the notes pages last."""
    entries, svgs, alts = [], {}, {NOTES: "Braille notes on the figures that have no tactile graphic"}
    for record, outcome in zip(records, outcomes, strict=True):
        if outcome.sheets:
            kinds = tuple(sheet.kind for sheet in outcome.sheets)
            entries.append(export.Entry(record.id, record.title or None, record.print_page, kinds))
            svgs[record.id] = [sheet.svg for sheet in outcome.sheets]
            alts[record.id] = f"Tactile graphic: {_heading(record)}"
    notes = [
        note_for(figure, record) for figure, record in zip(figures, records, strict=True) if not record.sheets
    ]
    if pages := sheets.notes_pages(notes, settings.profile, settings.code):
        entries.append(export.Entry(NOTES, None, None, tuple(page.kind for page in pages)))
        svgs[NOTES] = [write_svg(page) for page in pages]

    places = export.paginate(entries, options.first_page, options.two_sided)
    leaves = (
        _Leaf(svgs[place.figure][place.sheet], place, settings, alts[place.figure], docx) for place in places
    )
    rendered = []
    for page in studio.workers.map(_render, leaves, len(places) * SHEET_SECONDS):
        rendered.append(page)
        studio.progress("Writing sheets", len(rendered), len(places))
    return rendered


def with_sheets(
    manuscript: Manuscript, records: Sequence[Record], rendered: Sequence[export.Rendered]
) -> bytes:
    pages = {
        figure: tuple(sheet.page for sheet in group)
        for figure, group in groupby(rendered, lambda sheet: sheet.place.figure)
    }
    inserts = [
        Insert(index, record.id, _heading(record), pages[record.id])
        for index, record in enumerate(records)
        if record.id in pages
    ]
    return manuscript.write(inserts, pages.get(NOTES, ()))


def shop_files(
    stem: str,
    records: Sequence[Record],
    rendered: Sequence[export.Rendered],
    options: Options,
    settings: export.Settings,
) -> dict[str, bytes]:
    """The shop's folder. Chosen figures keep the page numbers that they have in the whole book."""
    if options.approved_only or options.reprint:
        chosen = {
            record.id
            for record in records
            if (record.status == "approved" or not options.approved_only)
            and (not options.reprint or record.id in options.reprint or record.label in options.reprint)
        }
        rendered = [sheet for sheet in rendered if sheet.place.figure in chosen]
    statuses = {record.id: record.status for record in records}
    book = export.Book(
        stem, options.title or stem, options.two_sided, options.author, str(options.date), statuses
    )
    return export.shop_files(rendered, book, settings)


def _heading(record: Record) -> str:
    return f"{record.title} {record.caption or record.alt or ''}".strip() or "Picture"


def _render(leaf: _Leaf) -> export.Rendered:
    sheet = read_svg(leaf.svg, leaf.settings.profile)
    return export.render_sheet(sheet, leaf.place, leaf.settings, leaf.alt, leaf.docx)
