"""Joins rendered sheets into the files that a shop, or `tacbatch draw`, is given."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import TypeVar

from tacbatch.braille import Code
from tacbatch.errors import Declined, InputError
from tacbatch.export import braille29, pdf
from tacbatch.export.brf import write_brf
from tacbatch.export.calibration import calibration_sheet
from tacbatch.export.ebraille import Part, Section, write_ebraille
from tacbatch.export.formats import DEFAULT_DPI, SUFFIXES, Settings, format_for, sheet_names
from tacbatch.export.metadata import Book, one_line
from tacbatch.export.pages import Entry, Place, paginate
from tacbatch.export.pef import write_pef
from tacbatch.export.render import Rendered, render_sheet, render_stamped
from tacbatch.export.svg import write_svg
from tacbatch.export.ticket import write_ticket
from tacbatch.sheets.model import Profile, Sheet

T = TypeVar("T")

_SUFFIX_OF = {name: suffix for suffix, name in SUFFIXES.items()}
_ONE_SHEET_A_FILE = ("svg", "png", "stl", "index")
_LONGEST_SLUG = 40


def sheets_pdf(rendered: Sequence[Rendered], title: str) -> bytes:
    """One page a sheet, with a bookmark for each figure. No sheets give no bytes."""
    return _pdf(rendered, Book("", title), lambda sheet: sheet.drawing) if rendered else b""


def shop_files(rendered: Sequence[Rendered], book: Book, settings: Settings) -> dict[str, bytes]:
    """Everything for the shop's folder, by relative name."""
    held = {sheet.place.figure: sheet for sheet in rendered if sheet.problem}
    whole = [sheet for sheet in rendered if sheet.place.figure not in held]
    groups = {name: _files(name, whole, book, settings) for name in settings.names} if whole else {}
    files = {name: data for group in groups.values() for name, data in group.items()}
    calibration = _calibration_files(settings)
    listing = {name: list(group) for name, group in groups.items()}
    problems = [(sheet.place, sheet.problem) for sheet in held.values()]
    ticket = write_ticket(
        [sheet.place for sheet in whole], problems, listing, list(calibration), book, settings
    )
    return {**files, **calibration, "ticket.txt": ticket}


def figure_files(
    sheets: Sequence[Sheet], file_name: str, title: str, profile: Profile, code: Code, dpi: int = DEFAULT_DPI
) -> dict[str, bytes]:
    """One figure, in the format of `file_name`. Where a file holds one sheet, the rest go beside it."""
    name, kinds = format_for(file_name, profile), tuple(sheet.kind for sheet in sheets)
    names = sheet_names(file_name, kinds)
    if name == "svg":  # these are for editing, so they keep their strokes and carry no numbers
        return dict(zip(names, map(write_svg, sheets), strict=True))
    settings = Settings(profile, code, (name,), dpi)
    places = paginate([Entry("figure", None, None, kinds)])
    rendered = [render_sheet(sheets[place.sheet], place, settings) for place in places]
    if problem := next((sheet.problem for sheet in rendered if sheet.problem), ""):
        raise InputError(problem)
    if name in _ONE_SHEET_A_FILE:
        return {names[sheet.place.sheet]: sheet.parts[name] for sheet in rendered}
    return {file_name: _volume(name, rendered, Book(PurePath(file_name).stem, title), settings)}


def _files(name: str, rendered: Sequence[Rendered], book: Book, settings: Settings) -> dict[str, bytes]:
    if name in _ONE_SHEET_A_FILE:
        return {f"{name}/{_stem(sheet.place)}{_SUFFIX_OF[name]}": sheet.parts[name] for sheet in rendered}
    if name == "braille29":
        pages = _pdf(rendered, book, lambda sheet: sheet.parts[name], braille29.PDF_RESOURCES)
        images = {f"{name}/{_stem(sheet.place)}.svg": sheet.parts["braille29-svg"] for sheet in rendered}
        return {f"{name}/{book.stem}.pdf": pages, **images}
    return {book.stem + _SUFFIX_OF[name]: _volume(name, rendered, book, settings)}


def _stem(place: Place) -> str:
    """A name that sorts in binding order: 0007-figure-3-2-key."""
    slug = "-".join(re.findall(r"[a-z0-9]+", (place.label or "").lower()))[:_LONGEST_SLUG]
    return "-".join(filter(None, [f"{place.number:04d}", slug, place.kind]))


def _volume(name: str, rendered: Sequence[Rendered], book: Book, settings: Settings) -> bytes:
    if name == "pdf":
        return _pdf(rendered, book, lambda sheet: sheet.drawing)
    if name == "ebraille":
        sections = [
            Section(
                figure[0].place.label,
                [Part(sheet.place.kind, sheet.paragraphs, sheet.parts[name]) for sheet in figure],
            )
            for figure in _figures(rendered)
        ]
        return write_ebraille(sections, book, settings.code)
    pages = [side for sheet in rendered for page in sheet.text for side in _sides(page, (), sheet, book)]
    return write_brf(pages) if name == "brf" else write_pef(pages, book, settings.profile)


def _figures(rendered: Sequence[Rendered]) -> list[list[Rendered]]:
    """Each figure's sheets as they were laid out: with no pages to face, a key always comes first."""
    figures = groupby(rendered, lambda sheet: sheet.place.figure)
    return [sorted(figure, key=lambda sheet: sheet.place.sheet) for _, figure in figures]


def _sides(page: T, blank: T, sheet: Rendered, book: Book) -> tuple[T, ...]:
    if not book.two_sided:
        return (page,)
    return (blank, page) if sheet.place.left_hand else (page, blank)


def _pdf(
    rendered: Sequence[Rendered],
    book: Book,
    drawing: Callable[[Rendered], bytes],
    resources: dict | None = None,
) -> bytes:
    pages: list[tuple[bytes | None, str | None]] = []
    figure = None
    for sheet in rendered:
        bookmark = sheet.place.label if sheet.place.figure != figure else None
        figure = sheet.place.figure
        page: tuple[bytes | None, str | None] = (drawing(sheet), bookmark and one_line(bookmark))
        pages += _sides(page, (None, None), sheet, book)
    first = rendered[0].page
    return pdf.document(pages, (first.width_mm, first.height_mm), book.name, resources)


def _calibration_files(settings: Settings) -> dict[str, bytes]:
    """The test sheet, in each format that the medium is embossed from. Very small paper has none."""
    place = Place("calibration", 0, "graphic", None, None, 0, 1, False)
    try:
        sheet = render_stamped(calibration_sheet(settings.profile), place, settings.own, settings.dpi)
    except Declined:
        return {}
    if "index" in settings.own:
        return {"calibration/sheet.prn": sheet.parts["index"]}
    files = {"calibration/sheet.pdf": sheet.page.pdf}
    if "braille29" in settings.own:
        files["calibration/braille29.pdf"] = _pdf(
            [sheet], Book("", "Calibration"), lambda only: only.parts["braille29"], braille29.PDF_RESOURCES
        )
    return files
