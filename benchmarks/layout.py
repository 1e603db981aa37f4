"""Times layout with its check, and the checker and SVG reader against the usual ways. All times are CPU time.

python benchmarks/layout.py [FOLDER]    FOLDER holds the training drawings that `tacbatch train` makes
"""

import io
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
import svgelements
from PIL import Image

from tacbatch import diagrams, sheets
from tacbatch.braille import get_code
from tacbatch.drawing.model import Drawing, Graphic
from tacbatch.drawing.vectorise import vectorise
from tacbatch.export.svg import read_svg, write_svg
from tacbatch.sheets.geometry import shape

DIAGRAMS = (
    "number line from -2 to 5, point at 3",
    "bar chart: cats 4, dogs 7, fish 2",
    "clock showing quarter past three",
    "graph of y = x^2 - 4",
    "pie chart: walk 50%, bus 30%, car 20%",
    "circle with 3/8 shaded",
)
PITCH = 280  # pixels from one copy of a drawing to the next


def timed(work, items):
    start = time.process_time()
    results = [work(item) for item in items]
    return results, 1000 * (time.process_time() - start) / len(items)


def picture(drawing, copies):
    def row(path):
        return [tuple((x + PITCH * copy, y) for x, y in path) for copy in range(copies)]

    lines = tuple(replace(line, points=path) for line in drawing.lines for path in row(line.points))
    areas = tuple(
        replace(area, outline=path, holes=()) for area in drawing.areas for path in row(area.outline)
    )
    points = tuple(replace(point, at=path[0]) for point in drawing.points for path in row([point.at]))
    return Graphic((lambda room: Drawing(lines, areas, points),))


def narrow_gaps(sheet):
    """The usual way to find gaps under 3 mm: grow the ink, shrink it back, and see what filled in."""
    ink = shapely.union_all([shape(mark) for mark in sheet.marks])
    return ink.buffer(1.5, quad_segs=4).buffer(-1.5, quad_segs=4).difference(ink)


def main():
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "training-run/drawings")
    drawings = [
        vectorise(np.array(Image.open(file).convert("L")) > 127) for file in sorted(folder.glob("*.png"))
    ]
    if not drawings:
        sys.exit(f"There are no PNG drawings in {folder}.")
    sets = {
        "one picture": [picture(drawing, 1) for drawing in drawings],
        "three in a row": [picture(drawing, 3) for drawing in drawings[::3]],
        "diagram": [diagrams.from_words(text) for text in DIAGRAMS],
    }
    made = []
    for medium in sheets.media():
        profile = sheets.load_profile(medium)
        for name, graphics in sets.items():
            results, each = timed(
                lambda g, p=profile: sheets.compose(g, None, "A figure.", p, get_code()), graphics
            )
            clean = sum(not r.doubts and all(f.level != "error" for f in r.findings) for r in results)
            print(f"{medium:6} {name:15} {each:5.1f} ms   {clean} of {len(results)} with no error or doubt")
            made += [result.sheets[-1] for result in results[:60] if medium == "swell"]
    files = [write_svg(sheet) for sheet in made]
    for name, ours, peer, theirs, items in (
        ("all rules", sheets.check, "gaps alone, by buffering", narrow_gaps, made),
        ("read an SVG", read_svg, "svgelements", lambda data: svgelements.SVG.parse(io.BytesIO(data)), files),
    ):
        (_, mine), (_, other) = timed(ours, items), timed(theirs, items)
        print(f"{name:12} {mine:5.1f} ms   {peer} {other:5.1f} ms   {other / mine:.1f}x")


if __name__ == "__main__":
    main()
