"""Times braille against liblouis, and a sheet's PDF and PNG against CairoSVG. All times are CPU time.

python benchmarks/shop.py
"""

import math
import random
import re
import time
from pathlib import Path

import cairosvg

from tacbatch import export, sheets
from tacbatch.braille import get_code, louis
from tacbatch.drawing.model import Area, Drawing, Graphic, Label, Line

ROOT = Path(__file__).parents[1]
REPEATS = 10


def milliseconds(work, items):
    start = time.process_time()
    for item in items:
        work(item)
    return 1000 * (time.process_time() - start) / len(items)


def report(name, ours, peer, theirs):
    print(f"{name:34} {ours:8.3f} ms   {peer} {theirs:8.3f} ms   {theirs / ours:5.1f}x")


def braille():
    """Each sentence of the licence once, so that only words repeat, as in a book."""
    sentences = list(dict.fromkeys(re.split(r"(?<=\.) ", " ".join((ROOT / "LICENSE").read_text().split()))))
    table = louis.Table("en-ueb-g1.ctb")
    table.translate("loaded")
    ours, theirs = (
        milliseconds(translate, sentences) for translate in (get_code().translate, table.translate)
    )
    report(f"braille, each of {len(sentences)} sentences", ours, "liblouis", theirs)


def blobs(side):
    """A square of wavy shapes, every other one textured."""
    chance = random.Random(side)
    rings = []
    for cell in range(side * side):
        lobes, (x, y) = chance.randint(3, 7), divmod(cell, side)
        turns = [step * math.tau / 120 for step in range(120)]
        radii = [0.36 + 0.05 * math.sin(lobes * turn) for turn in turns]
        ring = [
            (x + r * math.cos(turn), y + r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True)
        ]
        rings.append((*ring, ring[0]))
    areas = tuple(Area(ring, texture=at % 4) for at, ring in enumerate(rings[::2]))
    return Drawing(tuple(map(Line, rings)), areas, labels=(Label("shape", rings[0][0]),))


def sheet(medium, side):
    profile, code = sheets.load_profile(medium), get_code()
    graphic = Graphic((lambda room: blobs(side),))
    page = sheets.compose(graphic, None, "Some shapes, with and without textures.", profile, code).sheets[-1]
    settings = export.Settings(profile, code)
    (place,) = export.paginate([export.Entry("a", "Figure 1", "1", (page.kind,))])

    def render(_):
        return export.render_sheet(page, place, settings, docx=True)

    def convert(svg):
        cairosvg.svg2pdf(svg)
        cairosvg.svg2png(svg, dpi=settings.dpi, background_color="white")

    svg = render(None).page.svg
    ours, theirs = milliseconds(render, range(REPEATS)), milliseconds(convert, [svg] * 2)
    report(f"{medium} sheet of {side * side} shapes", ours, "CairoSVG", theirs)


if __name__ == "__main__":
    braille()
    for medium in ("swell", "tiger", "index"):
        for side in (1, 4):
            sheet(medium, side)
