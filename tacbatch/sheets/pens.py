"""Turns a drawing's lines, arrows and points into marks, at the medium's weights and sizes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.ops import substring

from tacbatch.drawing.model import Arrow, Drawing, Line, Path, Point
from tacbatch.drawing.placing import as_path
from tacbatch.drawing.simplify import arrowheads
from tacbatch.sheets.dots import snap_points
from tacbatch.sheets.geometry import CLEAR, length, reach, skeleton
from tacbatch.sheets.model import Mark, Medium

MOST_KINDS = 5  # of texture, of line style, and of symbol (AR-1)
SOLID_FIRST = ("solid", "dashed", "dotted", "heavy", "dash-dot")
BROKEN_FIRST = ("dashed", "dash-dot", "dotted", "heavy", "solid")
DASH, SHORTEST_DASH, LONGEST_DASH = (
    7.5,
    6.0,
    10.0,
)  # as felt, round ends included; a gap is half a dash (LN-2)
DOTTED_WIDTH, DOTTED_PITCH = 1.8, 4.0
FEATURE_SIZE = 3.2
LARGEST_SOLID = 14.0  # a larger black area would blister (SW-5)
CIRCLE_SIDES = 32


class Pens:
    """The line styles of one drawing: each numbered style, plain or dashed, gets one that feels different."""

    def __init__(self, drawing: Drawing, medium: Medium) -> None:
        self.medium = medium
        self._lines = [*drawing.lines, *(arrow.shaft for arrow in drawing.arrows)]
        wanted = {self._wish(line) for line in self._lines}
        self._styles: dict[tuple[int, bool], str] = {}
        for style, broken in sorted(wanted, key=lambda wish: (wish != (0, False), not wish[1], wish[0])):
            free = (
                name
                for name in (BROKEN_FIRST if broken else SOLID_FIRST)
                if name not in self._styles.values()
            )
            self._styles[style, broken] = next(free, "solid")
        self.exhausted = len(wanted) > MOST_KINDS

    @staticmethod
    def _wish(line: Line) -> tuple[int, bool]:
        return line.style, line.dashed or line.role == "hidden"

    def line(self, line: Line) -> Mark:
        """A line's mark. Its dashes are fitted later, once it has been cut to its last length."""
        style, width = self._styles[self._wish(line)], self.medium.weights[line.role]
        if style == "heavy":
            width = self.medium.weights["heavy"]
        elif style == "dotted":
            width = self.medium.grid.dot if self.medium.grid else DOTTED_WIDTH
        return Mark(line.role, (line.points,), width, kind=style)

    def sample(self, style: int, points: Path) -> Mark | None:
        """A stretch of the strongest line with a style, for the key."""
        lines = [line for line in self._lines if line.style == style]
        if not lines:
            return None
        return self.line(replace(max(lines, key=lambda line: self.medium.weights[line.role]), points=points))

    def arrow(self, arrow: Arrow) -> list[Mark]:
        """A shaft, and a solid head joined to it at one end or both (AW-1)."""
        shaft, head = shapely.LineString(arrow.shaft.points), self.medium.head_length
        start, stop = head if arrow.both_ends else 0.0, shaft.length - head
        marks = [
            Mark("arrowhead", (path,), self.medium.weights["lead"], filled=True)
            for path in arrowheads(arrow, head)
        ]
        if stop > start:
            marks.insert(
                0, self.line(replace(arrow.shaft, points=as_path(substring(shaft, start, stop).coords)))
            )
        return marks


def point_sizes(points: Sequence[Point], medium: Medium) -> list[float]:
    """How wide each point is.

    A dot is as large as other symbols where it must be told from them (PT-1). Otherwise plotted dots all
    shrink, within PT-2, if that gives the nearest two their blank rings.
    """
    least = smallest_dot(medium)
    dot = medium.symbol_size if any(point.symbol != "dot" for point in points) else medium.point_size
    plotted = [point.at for point in points if point.role != "feature" and not point.size]
    if dot == medium.point_size and len(plotted) > 1:
        places = shapely.points(snap_points(np.array(plotted, dtype=float), medium.grid))
        _, distances = shapely.STRtree(places).query_nearest(places, return_distance=True, exclusive=True)
        if least <= (room := float(distances.min(initial=math.inf)) - CLEAR):
            dot = min(dot, room)
    usual = {"dot": dot}
    return [
        max(
            point.size or (0 if point.role == "feature" else usual.get(point.symbol, medium.symbol_size)),
            least,
        )
        for point in points
    ]


def enlarged_features(points: Sequence[Point], lines: Sequence[Mark], medium: Medium) -> list[Point]:
    """The points, with features such as eyes as large as plotted dots if every one of them has the room."""
    features = [point for point in points if point.role == "feature" and not point.size]
    if not features:
        return list(points)
    radius, places = reach(medium.point_size, medium), shapely.points([point.at for point in features])
    tree = shapely.STRtree(shapely.points([point.at for point in points]))
    crowded = tree.query(places, "dwithin", CLEAR + radius + reach(medium.symbol_size, medium)).shape[
        1
    ] > len(places)
    if crowded or any(
        shapely.dwithin(skeleton(line), places, CLEAR + radius + reach(line.width, medium)).any()
        for line in lines
    ):
        return list(points)
    return [replace(point, size=medium.point_size) if point in features else point for point in points]


def smallest_dot(medium: Medium) -> float:
    """The size of a feature such as an eye. On an embosser it is a cross of five dots."""
    return max(FEATURE_SIZE, 2 * medium.grid.pitch + medium.grid.dot if medium.grid else 0)


def symbol(point: Point, size: float, medium: Medium) -> Mark:
    """A point's mark, `size` across and centred on it."""
    role = "feature" if point.role == "feature" else "point"
    solid = size <= LARGEST_SOLID
    if point.symbol == "dot" and solid:
        return Mark(role, ((point.at,),), size, kind="dot")
    width = medium.weights["axis" if solid else "outline"]
    half = (size - width) / 2
    turns = np.linspace(0, 2 * math.pi, CIRCLE_SIDES + 1) % (2 * math.pi)
    circle = [np.column_stack([np.cos(turns), np.sin(turns)])]
    outlines = {
        "dot": circle,
        "ring": circle,
        "square": [np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])],
        "triangle": [np.array([(0, -1), (1, 1), (-1, 1), (0, -1)])],
        "cross": [np.array([(-1, -1), (1, 1)]), np.array([(-1, 1), (1, -1)])],
    }[point.symbol]
    paths = tuple(as_path(outline * half + point.at) for outline in outlines)
    return Mark(
        role, paths, width, filled=solid and point.symbol in ("square", "triangle"), kind=point.symbol
    )


def with_dashes(marks: Iterable[Mark], medium: Medium) -> list[Mark]:
    """Gives each path of a broken style its own mark, with a pattern that inks both its ends."""
    result = []
    for mark in marks:
        if mark.kind in ("dashed", "dotted", "dash-dot"):
            result += [replace(mark, paths=(path,), dash=_pattern(mark, path, medium)) for path in mark.paths]
        elif mark.paths:
            result.append(mark)
    return result


def _pattern(mark: Mark, path: Path, medium: Medium) -> tuple[float, ...]:
    closed, span = path[0] == path[-1], length(path)
    # The round ends of a dash, or its end dots on a grid, add this much to it.
    ends = medium.grid.dot if medium.grid else mark.width
    if mark.kind == "dotted" and medium.grid:
        return 0.0, medium.grid.pitch * math.ceil(DOTTED_PITCH / medium.grid.pitch + 0.5)
    if mark.kind == "dotted":
        return 0.0, max(span, DOTTED_PITCH) / max(round(span / DOTTED_PITCH), 1) - 1e-4
    usual = LONGEST_DASH - 0.5 if medium.grid else DASH  # snapping narrows some gaps
    last = 0.0 if closed else 1.0  # an open line ends on one more dash
    period = 2.0 + ends / DASH if mark.kind == "dash-dot" else 1.5  # in dashes
    span += last * ends
    options = [span / (count * period + last) for count in range(1, int(span / SHORTEST_DASH) + 2)]
    options = [option for option in options if SHORTEST_DASH <= option <= LONGEST_DASH] or options
    dash = min(options, key=lambda option: abs(math.log(max(option, 1e-6) / usual)))
    dash = min(max(dash, SHORTEST_DASH), LONGEST_DASH)
    if mark.kind == "dashed":
        return dash - ends, dash / 2 + ends
    gap = (dash * period - dash + ends) / 2
    return dash - ends, gap, 0.0, gap
