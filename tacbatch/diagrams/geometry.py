"""Labelled plane figures and views of solids, scaled to the room (GE-1, GE-2)."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tacbatch.diagrams.sketch import (
    EDGE,
    Sketch,
    arc,
    bearing,
    between,
    bounds,
    polar,
    require,
    towards,
    unit,
)
from tacbatch.drawing.model import XY, Drawing, Label, LineRole, Path, Point, Room

LARGEST, SMALLEST = 165.0, 60.0  # the figure's longer side
SQUARE_MARK = 10.0
ARC_RADIUS = 16.0
MIN_ARC = 12.0  # in length
NOT_TO_SCALE = "Not drawn to scale."


@dataclass(frozen=True)
class Corner:
    """The angle at `at`, anticlockwise from the arm towards `first` to the arm towards `second`."""

    at: XY
    first: XY
    second: XY
    name: str | None = None
    square: bool = False


@dataclass
class Figure:
    """A figure in its own units, with y upwards."""

    lines: list[tuple[Path, LineRole, bool]] = field(default_factory=list)
    names: list[tuple[str, XY, XY]] = field(default_factory=list)  # text, place, direction
    corners: list[Corner] = field(default_factory=list)
    ticks: list[tuple[XY, XY]] = field(default_factory=list)  # sides marked as equal
    dots: list[XY] = field(default_factory=list)
    rays: list[tuple[XY, XY, bool]] = field(default_factory=list)  # and whether both ends have heads
    shaded: list[Path] = field(default_factory=list)
    heading: str | None = None

    def line(self, *points: XY, role: LineRole = "outline", dashed: bool = False) -> None:
        self.lines.append((points, role, dashed))

    def name_side(self, text: str | None, start: XY, end: XY) -> None:
        """Labels a side on its right hand, which is outside a figure that runs anticlockwise."""
        if text:
            dx, dy = towards(start, end)
            self.names.append((text, between(start, end), (dy, -dx)))

    def polygon(self, corners: list[XY], names: list[str] | None = None) -> None:
        """An outline whose corners run anticlockwise."""
        self.line(*corners, corners[0])
        for index, name in enumerate(names or ()):
            at = corners[index]
            (ax, ay), (bx, by) = (
                unit(towards(corners[i % len(corners)], at)) for i in (index - 1, index + 1)
            )
            self.names.append((name, at, (ax + bx, ay + by)))

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        points = [xy for path, *_ in self.lines for xy in path] + [xy for ray in self.rays for xy in ray[:2]]
        left, low, right, high = bounds(points)
        scale = LARGEST / max(right - left, high - low)
        while True:
            require(scale * max(right - left, high - low) >= SMALLEST, "the figure and its labels")
            width, height = self._extent(sketch, points, scale)
            if width <= room.width - 2 * EDGE and height <= room.height - 2 * EDGE:
                break
            scale *= 0.95

        def at(point: XY) -> XY:
            return point[0] * scale, -point[1] * scale

        self._draw(sketch, at)
        return sketch.finish(self.heading)

    def _extent(self, sketch: Sketch, points: list[XY], scale: float) -> XY:
        reached = [(x * scale, y * scale) for x, y in points]
        for text, (x, y), direction in self.names:
            dx, dy = unit(direction)
            text = _wrapped(sketch, text, direction)
            width, height = sketch.width(text), sketch.height(text)
            centre = x * scale + dx * (sketch.gap + width / 2), y * scale + dy * (sketch.gap + height / 2)
            reached += [
                (centre[0] + side * (width / 2 + 2), centre[1] + side * (height / 2 + 2)) for side in (-1, 1)
            ]
        for corner in self.corners:
            if (bearing(corner.at, corner.first) - bearing(corner.at, corner.second)) % 360 > 180:
                reach = ARC_RADIUS + sketch.gap + sketch.width(corner.name or "")
                reached += [
                    (corner.at[0] * scale + side * reach, corner.at[1] * scale + side * ARC_RADIUS * 2)
                    for side in (-1, 1)
                ]
        left, low, right, high = bounds(reached)
        return right - left, high - low

    def _draw(self, sketch: Sketch, at: Callable[[XY], XY]) -> None:
        for path, role, dashed in self.lines:
            sketch.line(map(at, path), role, dashed)
        for path in self.shaded:
            sketch.fill([at(xy) for xy in path])
        for start, end, both in self.rays:
            sketch.arrow([at(start), at(end)], "outline", both)
        sketch.points += [Point(at(xy)) for xy in self.dots]
        ticked = {between(*side) for side in self.ticks}
        for start, end in self.ticks:
            across = bearing(at(start), at(end)) + 90
            sketch.line([polar(at(between(start, end)), reach, across) for reach in (-5, 5)], "mark")
        for text, place, (dx, dy) in self.names:
            anchor = polar(at(place), 5 * (place in ticked), bearing((0, 0), (dx, -dy)))
            sketch.name(_wrapped(sketch, text, (dx, dy)), anchor, (dx, -dy))
        for corner in self.corners:
            _draw_corner(sketch, corner, at)


def _wrapped(sketch: Sketch, text: str, direction: XY) -> str:
    """A long name at the side goes on two lines, to leave the figure its room."""
    sideways = abs(unit(direction)[0]) > 0.5
    return (
        sketch.wrap(text, sketch.room.width / 4)
        if sideways and " " in text and "=" not in text and not re.search("[+−]", text)
        else text
    )


def _draw_corner(sketch: Sketch, corner: Corner, at: Callable[[XY], XY]) -> None:
    vertex = at(corner.at)
    start = bearing(vertex, at(corner.first))
    sweep = (bearing(vertex, at(corner.second)) - start) % 360
    middle = start + sweep / 2
    if corner.square:
        reach = SQUARE_MARK * math.sqrt(2)
        sketch.line(
            [
                polar(vertex, SQUARE_MARK, start),
                polar(vertex, reach, middle),
                polar(vertex, SQUARE_MARK, start + sweep),
            ],
            "mark",
        )
    else:
        reach = min(
            max(ARC_RADIUS, MIN_ARC / math.radians(sweep)),
            0.6 * min(math.dist(vertex, at(arm)) for arm in (corner.first, corner.second)),
        )
        sketch.line(arc(vertex, reach, start, start + sweep), "mark")
    if corner.name:
        half = sketch.width(corner.name) / 2
        near = polar(vertex, reach + sketch.gap + half * abs(math.cos(math.radians(middle))) + 3, middle)
        sketch.labels.append(Label(corner.name, polar(vertex, reach, middle), near=near))


def ellipse(centre: XY, radius: float, start: float = 0, end: float = 360, squash: float = 1) -> Path:
    """An arc in a figure's own units, where y is upwards."""
    points = tuple((x, 2 * centre[1] - y) for x, y in arc(centre, radius, start, end, squash))
    return (*points[:-1], points[0]) if end - start == 360 else points


def at_angle(degrees: float, reach: float = 1, start: XY = (0.0, 0.0)) -> XY:
    """A point of a Figure, whose y grows upwards, at an angle anticlockwise from the right."""
    return polar(start, reach, -degrees)


def proportions(given: list[float | None], usual: list[float], most: float = 4) -> tuple[list[float], bool]:
    """Sizes to draw for measures that may be letters, and whether they are true. None is drawn more than
    `most` times another, since a sliver cannot be felt."""
    known = [(size, default) for size, default in zip(given, usual, strict=True) if size]
    factor = max((size / default for size, default in known), default=1)
    drawn = [size or default * factor for size, default in zip(given, usual, strict=True)]
    longest = max(drawn)
    return [max(size / longest, 1 / most) for size in drawn], min(drawn) * most >= longest * (1 - 1e-9)
