"""Reads a scanned page: its lines by OCR, and its art as the ink that is not text."""

import cv2
import numpy as np
import pypdfium2 as pdfium

from tacbatch.manuscripts.pdf.geometry import Box
from tacbatch.manuscripts.pdf.graphics import Graphic
from tacbatch.manuscripts.pdf.text import Line

_LONGEST_SIDE = 2200  # pixels: 200 dpi on a letter page
_SEARCH_SIDE = 1280
_INK_CONTRAST = 50  # grey levels darker than the paper
_SPECK = 7  # points
_TEXT_PAD = 2
_SIZE_PER_HEIGHT = 0.75  # OCR's boxes are taller than the type
_EDGE = 0.02


class Scan:
    def __init__(self, page: pdfium.PdfPage, bounds: Box) -> None:
        self._turns = page.get_rotation() // 90
        self._bounds = bounds.turned(self._turns)
        self._scale = _LONGEST_SIDE / max(bounds.width, bounds.height, 1)
        self._pixels = np.array(page.render(self._scale, draw_annots=False).to_pil().convert("RGB"))

    def _box(self, left: float, top: float, right: float, bottom: float) -> Box:
        x, y = self._bounds[:2]
        return Box(
            x + left / self._scale, y + top / self._scale, x + right / self._scale, y + bottom / self._scale
        )

    def lines(self) -> list[Line]:
        from tacbatch import ocr

        found = [(line.text, self._box(*line.box)) for line in ocr.read(self._pixels, _SEARCH_SIDE)]
        return [Line(text, box, box.height * _SIZE_PER_HEIGHT, self._turns) for text, box in found]

    def graphics(self, lines: list[Line]) -> list[Graphic]:
        """In the unturned frame."""
        grey = cv2.cvtColor(self._pixels, cv2.COLOR_RGB2GRAY)
        ink = (grey < np.percentile(grey[::8, ::8], 90) - _INK_CONTRAST).astype(np.uint8)
        for line in lines:
            box = line.box.grown(_TEXT_PAD).turned(self._turns - line.turns)
            left, top, right, bottom = (
                max(0, round((side - self._bounds[n % 2]) * self._scale)) for n, side in enumerate(box)
            )
            ink[top:bottom, left:right] = 0
        _, _, statistics, _ = cv2.connectedComponentsWithStats(ink)
        large = statistics[1:][statistics[1:, 2:4].max(axis=1, initial=0) > _SPECK * self._scale]
        boxes = [self._box(x, y, x + width, y + height) for x, y, width, height, _ in large.tolist()]
        inner = self._bounds.grown(-_EDGE * self._bounds.width)
        # A scanner leaves shadows along the paper's edges.
        kept = [box for box in boxes if inner.holds(box) or (box & inner).area > box.area / 2]
        return [Graphic(box.turned(-self._turns), True) for box in kept if not _is_border(box, inner, lines)]


def _is_border(box: Box, inner: Box, lines: list[Line]) -> bool:
    return box.area > inner.area and len(lines) > 1
