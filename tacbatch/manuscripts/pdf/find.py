"""Lists a PDF's figures from what each page showed and from what the pages have in common."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pypdfium2 as pdfium

from tacbatch.figure import Figure
from tacbatch.manuscripts import labels, limits
from tacbatch.manuscripts.joining import (
    Sighting,
    caption_figure,
    decoration_warning,
    join,
    listed,
    placeholder_figure,
)
from tacbatch.manuscripts.labels import Listing
from tacbatch.manuscripts.pdf.hyphens import Vocabulary
from tacbatch.manuscripts.pdf.numbering import printed_number
from tacbatch.manuscripts.pdf.page import PageReader
from tacbatch.manuscripts.pdf.reading import Mark, PageReading, Region
from tacbatch.manuscripts.placeholders import find_placeholders

Found = Sighting[Region, None]

_PAGES_WITH_A_LOGO = 3
_LOGO_SIZE = 80  # points; two pages are enough for a picture this small
_OVERLEAF = "Its art was taken from the page next to the caption's. Check that they belong together."
_NO_ART = "No art was found beside this caption. Check that it is one."
_NO_TEXT_BESIDE = "The page is a scan. Check that this is a figure, and that no caption was missed."


def find_figures(document: pdfium.PdfDocument) -> tuple[list[Found], list[str]]:
    pages = [_read_page(document, index) for index in range(len(document))]
    for spread in pairwise(pages):
        _bind_over_page_break(*spread)
    vocabulary = Vocabulary([page.text for page in pages])
    numbers = [page.numbers for page in pages]
    repeats = Counter(key for page in pages for key in {_look(mark) for mark in page.pictures})
    sightings, logos = [], []
    listing: Listing | None = None
    for index, page in enumerate(pages):
        # A list runs on over pages that hold its entries and no art.
        runs_on = len(page.captions) > 1 and not any(mark.region for mark in page.captions)
        listing = page.listing or (listing if runs_on else None)
        marks = _in_reading_order([*page.captions, *page.pictures, *page.passages])
        on_page: list[Found] = []
        for place, mark in enumerate(marks):
            if mark.text:
                on_page += _from_text(mark, (index, place), mark in page.passages, listing, vocabulary)
            elif repeats[_look(mark)] >= (
                2 if max(mark.place.width, mark.place.height) < _LOGO_SIZE else _PAGES_WITH_A_LOGO
            ):
                logos.append(index)
            else:
                figure = Figure("picture", None, "", doubts=(_NO_TEXT_BESIDE,) if page.scanned else ())
                on_page.append(_with_art(Found(figure, (index, place), index), mark))
        print_page = document.get_page_label(index) or printed_number(numbers, index) if on_page else None
        for found, following in zip(on_page, [*on_page[1:], None], strict=False):
            found.figure = replace(found.figure, page=index + 1, print_page=print_page)
            found.beside = following if following and following.figure.kind == "caption" else None
        sightings += on_page
    figures, warnings = join(sightings)
    for found in figures:
        if found.figure.kind == "caption" and not found.art and not found.flags:
            found.doubt(_NO_ART)
    return figures, warnings + _page_warnings(pages, logos)


def _read_page(document: pdfium.PdfDocument, index: int) -> PageReading:
    try:
        page = document[index]
        try:
            return PageReader(page, index).read()
        finally:
            page.close()
    except pdfium.PdfiumError:
        return PageReading("", [], unreadable=True)


def _bind_over_page_break(page: PageReading, following: PageReading) -> None:
    """A page break may part a caption from its art."""
    last = max([*page.captions, *page.pictures], key=lambda mark: mark.place.bottom, default=None)
    first = min([*following.captions, *following.pictures], key=lambda mark: mark.place.top, default=None)
    for caption, picture, holder in ((first, last, page), (last, first, following)):
        if (
            caption
            and picture
            and caption.text
            and caption.region is None
            and caption.at_edge
            and picture in holder.pictures
        ):
            caption.region = picture.region
            caption.doubts.append(_OVERLEAF)
            holder.pictures.remove(picture)


def _look(picture: Mark) -> tuple[int, str | None]:
    """A logo or a chapter's ornament is the same drawing at the same height on every page that bears it."""
    return round(picture.place.top), picture.region.drawn if picture.region else None


def _in_reading_order(marks: list[Mark]) -> list[Mark]:
    """Down the page and then across, except that numbered captions keep to the order of their numbers."""
    marks = sorted(marks, key=lambda mark: (round(mark.place.top / 12), mark.place.left))
    headings = {id(mark): labels.read_label(mark.text) for mark in marks if mark.labelled}
    for family in {heading.family for heading in headings.values() if heading}:
        numbered = {
            place: labels.sort_key(heading.number)
            for place, mark in enumerate(marks)
            if (heading := headings.get(id(mark))) and heading.number and heading.family == family
        }
        for place, mark in zip(
            numbered, [marks[place] for place in sorted(numbered, key=numbered.__getitem__)], strict=True
        ):
            marks[place] = mark
    return marks


def _from_text(
    mark: Mark, order: tuple[int, int], passage: bool, listing: Listing | None, vocabulary: Vocabulary
) -> list[Found]:
    text, doubts = vocabulary.join(mark.text)
    if passage:
        found = [
            Found(placeholder_figure(placeholder), order, order[0], placeholder.family, flags=[None])
            for placeholder in find_placeholders(text)
        ]
    else:
        heading = labels.read_label(text) if mark.labelled else None
        if heading is None:
            heading, doubts = labels.unlabelled(text), [*doubts, labels.NO_LABEL]
        if labels.second_caption(text) is not None:
            listing = "contents"  # like an entry in a list, it counts only if the figure is nowhere else
        found = [
            _with_art(Found(caption_figure(heading), order, order[0], heading.family, listed=listing), mark)
        ]
    for sighting in found:
        sighting.doubt(*doubts, *mark.doubts)
    return found


def _with_art(found: Found, mark: Mark) -> Found:
    if mark.region:
        found.art = [mark.region]
        found.after = max(found.after, mark.region.page)
        found.figure = replace(found.figure, art=mark.region.kind, art_hash=mark.region.fingerprint)
    return found


def _page_warnings(pages: list[PageReading], logos: list[int]) -> list[str]:
    warnings = []
    if logos:
        warnings.append(decoration_warning([f"a picture on page {index + 1}" for index in logos]))
    if scanned := [str(n) for n, page in enumerate(pages, 1) if page.scanned and not page.unreadable]:
        warnings.append(
            f"Scanned pages were read by OCR, which may miss or misread a caption: {listed(scanned)}."
        )
    if unreadable := [str(n) for n, page in enumerate(pages, 1) if page.unreadable]:
        warnings.append(
            f"Pages that are damaged, or are scans of more than {limits.PIXELS:,} pixels, were not searched: "
            f"{listed(unreadable)}. Export them again."
        )
    return warnings
