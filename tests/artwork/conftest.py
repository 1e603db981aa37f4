import io
from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tacbatch import artwork, braille, sheets
from tacbatch.figure import Artwork

FINE = 3  # drawn this many times larger, then reduced, for smooth edges


class Art:
    """Textbook-like raster art, drawn for a test."""

    def __init__(self, width=480, height=360):
        self.image = Image.new("RGB", (width * FINE, height * FINE), "white")
        self.pen = ImageDraw.Draw(self.image)

    def _fine(self, points):
        return [tuple(point) for point in np.array(points, float) * FINE]

    def line(self, *points, colour="black", width=2):
        self.pen.line(self._fine(points), colour, round(width * FINE), joint="curve")
        return self

    def dashes(self, start, end, colour="black"):
        steps = np.linspace(start, end, round(np.hypot(*np.subtract(end, start)) / 14) * 2)
        for a, b in zip(steps[::2], steps[1::2], strict=True):
            self.line(a, b, colour=colour)
        return self

    def shape(self, *corners, fill=None, outline="black"):
        if fill:
            self.pen.polygon(self._fine(corners), fill)
        return self.line(*corners, *corners[:2], colour=outline) if outline else self

    def box(self, left, top, right, bottom, fill=None, outline="black"):
        return self.shape(
            (left, top), (right, top), (right, bottom), (left, bottom), fill=fill, outline=outline
        )

    def circle(self, x, y, radius, fill=None, outline="black"):
        self.pen.ellipse(
            self._fine([(x - radius, y - radius), (x + radius, y + radius)]), fill, outline, 2 * FINE
        )
        return self

    def arrow(self, start, tip, solid=True):
        way = np.subtract(tip, start) / np.hypot(*np.subtract(tip, start))
        barbs = [tip - 14 * way + side * 5.5 * way[::-1] * (1, -1) for side in (1, -1)]
        if solid:
            return self.line(start, tip - 8 * way).shape(tip, *barbs, fill="black", outline=None)
        return self.line(start, tip).line(barbs[0], tip, barbs[1])

    def text(self, x, y, text, anchor="mm", size=17):
        self.pen.text((x * FINE, y * FINE), text, "black", ImageFont.load_default(size * FINE), anchor)
        return self

    def artwork(self, **placing):
        data = io.BytesIO()
        self.image.reduce(FINE).save(data, "JPEG", quality=90)
        return Artwork("image/jpeg", data.getvalue(), **placing)


@dataclass
class Traced:
    drawings: list
    doubts: str
    notes: str
    composed: sheets.Composition

    @property
    def drawing(self):
        (drawing,) = self.drawings
        return drawing

    def label(self, text):
        return next(label for drawing in self.drawings for label in drawing.labels if label.text == text)


@pytest.fixture
def art():
    return Art


@pytest.fixture(scope="session")
def trace():
    """Traces art and lays it out, keeping the drawing that each part gave for its last room."""

    def run(source, words="", **options):
        panels = source if isinstance(source, list | tuple) else [source]
        graphic = artwork.trace(
            [p if isinstance(p, Artwork) else p.artwork() for p in panels], words, None, **options
        )
        drawings = {}

        def recording(number):
            def draw(room):
                drawings[number] = graphic.parts[number](room)
                return drawings[number]

            return draw

        recorded = type(graphic)(
            tuple(map(recording, range(len(graphic.parts)))), graphic.notes, graphic.doubts
        )
        composed = sheets.compose(recorded, None, "", sheets.load_profile(), braille.get_code())
        return Traced(list(drawings.values()), " ".join(graphic.doubts), " ".join(graphic.notes), composed)

    return run
