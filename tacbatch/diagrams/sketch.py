"""A drawing under construction, in millimetres, and the small geometry that every family needs."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from shapely import Geometry, LineString, get_parts

from tacbatch.drawing.model import (
    XY,
    Area,
    Arrow,
    Box,
    Drawing,
    KeyEntry,
    Label,
    Line,
    LineRole,
    NeedsRoom,
    Path,
    Point,
    Room,
    Side,
)

EDGE = 2.0  # keeps a stroke's own width inside the room
WORD_GAP = 7.0  # between labels in one row, so that they do not read as one
HALF_TICK = 6.25  # LN-8
MIN_SPACING = 10.5  # of grid lines and ticks (LN-7)
MIN_SHAPE = 12.5  # AR-3
MAX_KINDS = 5  # of texture, line style or symbol (AR-1)
ARC_STEP = 4.0  # degrees


class Sketch:
    """Collects the parts of one exact drawing."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.gap = room.gap
        # How far an axis runs past its last tick, to carry an arrowhead.
        self.overrun = room.head_length + room.spacing + room.point_size / 2
        self.lines: list[Line] = []
        self.areas: list[Area] = []
        self.points: list[Point] = []
        self.arrows: list[Arrow] = []
        self.labels: list[Label] = []
        self.key: list[KeyEntry] = []

    def line(self, points: Iterable[XY], role: LineRole = "outline", dashed: bool = False) -> None:
        self.lines.append(Line(tuple(points), role, dashed))

    def shape(self, corners: Sequence[XY], texture: int | None = None) -> None:
        """A closed outline, filled if it has a texture."""
        self.line(closed(corners))
        if texture is not None:
            self.fill(corners, texture)

    def cells(self, corner: XY, columns: int, rows: int, cell: XY) -> None:
        """A rectangle ruled into equal cells."""
        (left, top), width, height = corner, cell[0] * columns, cell[1] * rows
        self.shape(box(left, top, width, height))
        for x in (left + cell[0] * column for column in range(1, columns)):
            self.line([(x, top), (x, top + height)], "detail")
        for y in (top + cell[1] * row for row in range(1, rows)):
            self.line([(left, y), (left + width, y)], "detail")

    def fill(self, corners: Sequence[XY], texture: int = 0) -> None:
        self.areas.append(Area(closed(corners), texture=texture))

    def arrow(self, points: Iterable[XY], role: LineRole = "data", both_ends: bool = False) -> None:
        self.arrows.append(Arrow(Line(tuple(points), role), both_ends))

    def pin(self, text: str, at: XY, side: Side, max_width: float | None = None) -> None:
        if text:
            self.labels.append(Label(text, at, side=side, max_width=max_width))

    def name(self, text: str, at: XY, towards: XY) -> None:
        """A label for layout to place, best in the direction `towards` from `at`."""
        dx, dy = unit(towards)
        reach = self.gap + (abs(dx) * self.width(text) + abs(dy) * self.height(text)) / 2
        self.labels.append(Label(text, at, near=(at[0] + dx * reach, at[1] + dy * reach)))

    def title(self, text: str, left: float, top: float) -> None:
        centre = (left + self.width(text) / 2, top + self.height(text) / 2)
        self.labels.append(Label(text, centre, "axis-title", "centre"))

    def width(self, text: str, numeric_indicator: bool = True) -> float:
        return max(
            self.room.label_width(Label(line, (0, 0), numeric_indicator=numeric_indicator))
            for line in text.split("\n")
        )

    def box(self, label: Label) -> Box:
        """Where a pinned label's dots will lie."""
        assert self.room.label_box, "layout always gives it"
        return self.room.label_box(label)

    def height(self, text: str) -> float:
        return self.room.label_height + self.room.line_pitch * text.count("\n")

    def wrap(self, text: str, width: float) -> str:
        """Breaks `text` between words, to fit `width` where it can. A number keeps its unit."""
        lines: list[str] = []
        for word in re.findall(r"\S*\d [^\W\d]{1,2}(?!\S)|\S+", text):
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return "\n".join(lines)

    def fit(self, text: str, width: float, lines: int = 2) -> tuple[str, float]:
        """`text` wrapped to `width`, and its height. What cannot fit comes back whole, for layout to key."""
        wrapped = self.wrap(text, width)
        if wrapped.count("\n") >= lines or self.width(wrapped) > width:
            wrapped = text
        return wrapped, self.height(wrapped)

    def finish(self, heading: str | None = None) -> Drawing:
        paths = [line.points for line in self.lines] + [arrow.shaft.points for arrow in self.arrows]
        spots = [xy for path in paths for xy in path] + [part.at for part in self.points]
        left, top, right, bottom = bounds(spots + [label.at for label in self.labels])
        require(right - left <= self.room.width and bottom - top <= self.room.height, "the diagram")
        return Drawing(
            tuple(self.lines),
            tuple(self.areas),
            tuple(self.points),
            tuple(self.arrows),
            tuple(self.labels),
            tuple(self.key),
            heading,
            exact=True,
        )

    def explain(self, kind: Literal["texture", "line"], which: int, text: str | None) -> None:
        if text and (entry := KeyEntry(kind, which, text)) not in self.key:
            self.key.append(entry)


def no_room(what: str) -> NeedsRoom:
    return NeedsRoom(f"There is no room for {what} on this paper; use a larger paper or split the figure.")


def require(enough: bool, what: str) -> None:
    """Asks for more room, unless there is `enough` for `what`."""
    if not enough:
        raise no_room(what)


def closed(corners: Sequence[XY]) -> Path:
    return tuple(corners) if corners[0] == corners[-1] else (*corners, corners[0])


def bounds(points: Sequence[XY]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def box(left: float, top: float, width: float, height: float) -> Path:
    return (left, top), (left + width, top), (left + width, top + height), (left, top + height)


def polar(centre: XY, radius: float, degrees: float) -> XY:
    """Angles run anticlockwise from the right, as they are felt on the sheet."""
    turn = math.radians(degrees)
    return centre[0] + radius * math.cos(turn), centre[1] - radius * math.sin(turn)


def bearing(start: XY, end: XY) -> float:
    return math.degrees(math.atan2(start[1] - end[1], end[0] - start[0]))


def arc(centre: XY, radius: float, start: float, end: float, squash: float = 1) -> Path:
    """Part of a circle, or of an ellipse `squash` times as high as it is wide."""
    steps = max(2, math.ceil(abs(end - start) / ARC_STEP))
    rim = (polar((0, 0), radius, start + (end - start) * i / steps) for i in range(steps + 1))
    return tuple((centre[0] + x, centre[1] + y * squash) for x, y in rim)


def circle(centre: XY, radius: float, squash: float = 1) -> Path:
    return closed(arc(centre, radius, 0, 360, squash)[:-1])


def between(start: XY, end: XY, share: float = 0.5) -> XY:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def towards(start: XY, end: XY) -> XY:
    return end[0] - start[0], end[1] - start[1]


def unit(vector: XY) -> XY:
    length = math.hypot(*vector) or 1
    return vector[0] / length, vector[1] / length


def paths(geometry: Geometry, shortest: float = 0) -> Iterator[Path]:
    """The lines that are left of a clipped shapely geometry."""
    for part in get_parts(geometry):
        if isinstance(part, LineString) and part.length > shortest:
            yield tuple((x, y) for x, y in part.coords)
