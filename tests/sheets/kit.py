"""Small drawings and sheets for the tests."""

import math

import shapely

from tacbatch import sheets
from tacbatch.braille import get_code
from tacbatch.drawing.model import Area, Arrow, Drawing, Graphic, KeyEntry, Label, Line, Point
from tacbatch.sheets.dots import snap
from tacbatch.sheets.geometry import shape

CODE = get_code()
SWELL = sheets.load_profile()
MEDIA = ("swell", "tiger", "index")


def circle(x, y, radius, sides=48):
    turns = [2 * math.pi * step / sides for step in [*range(sides), 0]]
    return tuple((x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns)


def rectangle(x, y, width, height):
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)


def compose(drawing, caption="", profile=SWELL, code=CODE, title=None, **graphic):
    return sheets.compose(Graphic((lambda room: drawing,), **graphic), title, caption, profile, code)


def errors(findings):
    return [finding for finding in findings if finding.level == "error"]


def marks(sheet, role):
    return [mark for mark in sheet.marks if mark.role == role and mark.layer != "key"]


def runs(sheet, *roles):
    return [run for run in sheet.runs if run.role in roles]


def braille_gap(sheet):
    """The least distance from a braille dot to anything else that rises, measured without the checker."""
    sheet = snap(sheet)
    size = sheet.profile.medium.braille
    dots = shapely.multipoints([dot[:2] for run in sheet.runs for dot in run.dots(size)])
    if sheet.profile.medium.grid:
        raised = shapely.multipoints([path[0] for mark in sheet.marks for path in mark.paths])
        return raised.distance(dots) - size.dot / 2 - sheet.profile.medium.grid.dot / 2
    return min(shape(mark).distance(dots) for mark in sheet.marks) - size.dot / 2


CELL = Drawing(
    lines=(
        Line(circle(50, 50, 50)),
        Line(circle(40, 45, 14)),
        Line(rectangle(60, 60, 20, 14)),
        Line(((0, 110), (100, 110)), "data", style=1),
        Line(((10, 50), (30, 80), (60, 90)), "detail", dashed=True),
    ),
    areas=(Area(circle(50, 50, 50)), Area(circle(40, 45, 14), texture=1)),
    points=(Point((70, 30), "ring"), Point((55, 15), "square")),
    arrows=(Arrow(Line(((120, 10), (90, 20)))),),
    labels=(
        Label("Cell membrane", (100, 50), near=(120, 50)),
        Label("Nucleus", (40, 45), inside=True),
        Label("Mitochondrion", (70, 67), inside=True, near=(110, 90), lead=True),
        Label("a", (70, 30)),
    ),
    key=(
        KeyEntry("line", 1, "ground"),
        KeyEntry("texture", 1, "chromatin"),
        KeyEntry("symbol", "ring", "vacuole"),
    ),
)
