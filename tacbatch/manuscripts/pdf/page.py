"""Reads one page, from its text layer or, for a scan, from its pixels. Most pages need only a glance."""

import re
from collections import Counter

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tacbatch.manuscripts import labels, limits
from tacbatch.manuscripts.pdf import numbering
from tacbatch.manuscripts.pdf.geometry import Box
from tacbatch.manuscripts.pdf.graphics import Graphic, largest_image, page_graphics
from tacbatch.manuscripts.pdf.reading import HEAD_SHARE, MARGIN_SHARE, PageReading
from tacbatch.manuscripts.pdf.text import Line, TextLayer
from tacbatch.manuscripts.pdf.view import Content, View
from tacbatch.manuscripts.placeholders import may_hold_placeholder

_LABELLED_LINE = re.compile(
    rf"^(?:\d+ )?\W{{0,3}}(?:\w+ )??(?:{labels.LABEL_WORD})\b\.?\s?[\dA-Z:№]", re.I | re.M
)
_HEADING_LINES = 4  # a heading comes this early in a page's text
_SCAN_SHARE = 0.8  # of the page's area
_STAMP_LETTERS = 100  # a scan may carry this much real text, such as a library's stamp
_OUTLINED_TEXT_PATHS = 300
_SPECK, _MANY_SPECKS = 8, 50  # points, and a count


class PageReader:
    def __init__(self, page: pdfium.PdfPage, index: int) -> None:
        self._page, self._index = page, index
        self._bounds = Box(*page.get_bbox()).flipped()
        self._display = page.get_rotation() // 90
        self._text = TextLayer(page)
        self._layer: TextLayer | None = self._text
        self._graphics = page_graphics(page, self._bounds)
        self._backdrop: list[Graphic] = []

    def read(self) -> PageReading:
        edges = [
            self._text.within(narrow).strip() or self._text.within(wide)
            for narrow, wide in zip(self._margins(HEAD_SHARE), self._margins(MARGIN_SHARE), strict=True)
        ]
        reading = PageReading(self._text.text, numbering.candidates("\n".join(edges), self._index))
        lines = self._read_scan(reading) if self._looks_scanned() else None
        graphics = [graphic for graphic in self._graphics if not self._is_furniture(graphic)]
        headings = reading.text.splitlines()[:_HEADING_LINES]
        reading.listing = next(filter(None, map(labels.listing_under, headings)), None)
        flagged = may_hold_placeholder(reading.text)
        drawn = len(graphics) > _MANY_SPECKS or any(min(g.box.width, g.box.height) > _SPECK for g in graphics)
        if flagged or drawn or _LABELLED_LINE.search(reading.text):
            lines = [
                line
                for line in lines or self._text.lines()
                if self._bounds.turned(line.turns).meets(line.box)
            ]
            self._find(lines, graphics, reading, flagged)
        return reading

    def _find(self, lines: list[Line], graphics: list[Graphic], reading: PageReading, flagged: bool) -> None:
        """Figures that are set sideways take their art first."""
        content = Content(self._index, self._bounds, self._display, lines, self._layer, self._backdrop)
        letters: Counter[int] = Counter()
        for line in lines:
            letters[line.turns] += len(line.text)
        main = max(letters, key=letters.__getitem__, default=self._display)
        sideways = {line.turns for line in lines if line.turns != main and labels.read_label(line.text)}
        for turns in (*sorted(sideways), main):
            view = View(content, turns, graphics)
            graphics = view.left_over()
            reading.captions += view.captions()
            reading.passages += view.passages() if flagged else []
        for mark in view.pictures():
            (reading.captions if mark.text else reading.pictures).append(mark)

    def _margins(self, share: float) -> list[Box]:
        """The head and the foot of the page as it is displayed."""
        left, top, right, bottom = shown = self._bounds.turned(self._display)
        depth = share * shown.height
        return [
            box.turned(-self._display)
            for box in (Box(left, top, right, top + depth), Box(left, bottom - depth, right, bottom))
        ]

    def _is_furniture(self, graphic: Graphic) -> bool:
        """A page's tint or border, or a logo or rule that lies wholly in its head or foot."""
        box, page = graphic.box, self._bounds
        if box.area > _SCAN_SHARE * page.area:
            return not graphic.is_image or len(self._text.text) > 10 * _STAMP_LETTERS
        if self._display:
            box, page = box.turned(self._display), page.turned(self._display)
        depth = HEAD_SHARE * page.height
        in_margin = box.bottom < page.top + depth or box.top > page.bottom - depth
        return in_margin and (graphic.is_image or box.width > page.width / 3)

    def _looks_scanned(self) -> bool:
        """Whether its art, and perhaps its text, can only be found in its pixels."""
        text = self._text.text.strip()
        covered = sum(graphic.box.area for graphic in self._graphics if graphic.is_image) / max(
            self._bounds.area, 1
        )
        if not text:
            return covered >= _SCAN_SHARE / 4 or len(self._graphics) > _OUTLINED_TEXT_PATHS
        is_stamp = len(text) < _STAMP_LETTERS and not _LABELLED_LINE.search(text)
        return covered >= _SCAN_SHARE and (is_stamp or self._text_is_hidden())

    def _text_is_hidden(self) -> bool:
        """OCR programs leave their text invisible, or draw the scan over it."""
        last = raw.FPDFPage_GetObject(self._page, raw.FPDFPage_CountObjects(self._page) - 1)
        lies_under = (
            raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_IMAGE and len(self._text.text) >= _STAMP_LETTERS
        )
        whole_page = self._graphics[-1].box.area >= _SCAN_SHARE * self._bounds.area
        return (lies_under and whole_page) or self._text.is_invisible()

    def _read_scan(self, reading: PageReading) -> list[Line]:
        from tacbatch.manuscripts.pdf.scans import Scan

        reading.scanned = True
        width, height = largest_image(self._graphics)
        if width * height > limits.PIXELS:
            reading.unreadable, self._graphics = True, []
            return []
        scan = Scan(self._page, self._bounds)
        if self._text_is_hidden():
            lines = self._text.lines()
        else:
            self._layer, lines = None, scan.lines()
            reading.text = "\n".join(line.text for line in lines)
            margins = [box.turned(self._display) for box in self._margins(MARGIN_SHARE)]
            in_margins = [line.text for line in lines if any(margin.meets(line.box) for margin in margins)]
            reading.numbers = numbering.candidates("\n".join(in_margins), self._index)
        self._backdrop, self._graphics = self._graphics, scan.graphics(lines)
        return lines
