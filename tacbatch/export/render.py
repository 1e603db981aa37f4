"""All the work on one sheet, which a worker can do and a cache can keep."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from tacbatch import sheets
from tacbatch.export import braille29, index, pdf
from tacbatch.export.formats import Settings
from tacbatch.export.ink import clear_of_binding, extent, ink_of
from tacbatch.export.pages import Place
from tacbatch.export.png import write_png
from tacbatch.export.stl import write_stl
from tacbatch.export.svg import write_svg
from tacbatch.export.text import Paragraph, Rows, paragraphs, text_pages
from tacbatch.figure import Page
from tacbatch.sheets.dots import raised, snap
from tacbatch.sheets.model import Sheet


@dataclass(frozen=True)
class Rendered:
    """One stamped sheet, in the pieces that a book's files are joined from."""

    place: Place
    page: Page  # for the manuscript
    drawing: bytes  # its PDF page's content
    parts: dict[str, bytes]  # by format
    text: tuple[Rows, ...]
    paragraphs: tuple[Paragraph, ...]
    problem: str  # why it cannot be embossed whole; empty if it can


def render_sheet(
    sheet: Sheet, place: Place, settings: Settings, alt: str = "", docx: bool = False
) -> Rendered:
    """Stamp a sheet with its numbers and render it."""
    stamped = sheets.stamp(
        sheet,
        settings.code,
        label=place.label,
        print_page=place.print_page,
        continuation=place.continuation,
        braille_page=place.number,
    )
    return render_stamped(stamped, place, settings.names, settings.dpi, alt, docx)


def render_stamped(
    sheet: Sheet, place: Place, formats: Collection[str], dpi: int, alt: str = "", docx: bool = False
) -> Rendered:
    bound = clear_of_binding(sheet) if place.left_hand else sheet
    dotted = snap(bound)
    ink = ink_of(dotted)
    writers: dict[str, Callable[[], bytes]] = {
        "svg": lambda: write_svg(dotted),
        "png": lambda: write_png(ink, dpi),
        "stl": lambda: write_stl(bound),
        "index": lambda: index.write_index(raised(dotted), sheet.profile),
        "braille29": lambda: braille29.pdf_content(dotted),
        "ebraille": lambda: write_svg(sheet) if sheet.marks else b"",
    }
    parts = {name: writers[name]() for name in formats if name in writers}
    if "braille29" in parts:
        parts["braille29-svg"] = braille29.svg(dotted)
    drawing = pdf.content(ink)
    images = [parts.get(name) or writers[name]() for name in ("svg", "png")] if docx else []
    page = Page(*ink.size, alt, pdf.document([(drawing, None)], ink.size), *images)
    return Rendered(place, page, drawing, parts, text_pages(sheet), paragraphs(sheet), _overflow(dotted))


def _overflow(sheet: Sheet) -> str:
    profile, box = sheet.profile, extent(sheet)
    on_index = profile.medium.device == "index"
    limits = index.reach(profile) if on_index else (0, 0, profile.paper.width, profile.paper.height)
    if box is None or (
        limits[0] <= box[0] and limits[1] <= box[1] and box[2] <= limits[2] and box[3] <= limits[3]
    ):
        return ""
    edge = "what the embosser can reach" if on_index else "the paper"
    return f"Part of a sheet lies outside {edge}, so the figure is left out of the shop's files: move it in."
