"""Scales, the choice of ticks to fit a room, and the frame of a graph."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from shapely import Geometry, LineString, Point, box, union_all

from tacbatch.diagrams.sketch import (
    EDGE,
    HALF_TICK,
    MIN_SHAPE,
    MIN_SPACING,
    WORD_GAP,
    Sketch,
    no_room,
    paths,
    require,
)
from tacbatch.drawing.model import XY, Label, Room, Side
from tacbatch.errors import Declined

MIN_AXIS = 80.0
MIN_PLANE, FULL_PLANE = 110.0, 160.0  # heights: the least, and what a sheet of its own gives
TITLE_WIDTH = 122.0  # 20 cells (GR-3)
MAX_STRETCH = 3.0  # a plane keeps square cells until one axis spans this many times the other
LARGEST = 1e15
TOLERANCE = 1e-9

Tick = tuple[float, str]


def printed(value: float) -> str:
    """A value as a label, with a true minus sign and without float noise."""
    text = f"{float(f'{value:.12g}'):.10f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text.replace("-", "−")


def nice_steps(least: float) -> Iterator[float]:
    """1, 2 and 5 times the powers of ten, from `least` upwards."""
    for power in itertools.count(math.floor(math.log10(least))):
        for digit in (1, 2, 5):
            if (step := digit * 10.0**power) >= least * (1 - TOLERANCE):
                yield step


@dataclass(frozen=True)
class Scale:
    """An axis as print gives it. Ticks that do not fit are thinned, never moved."""

    low: float
    high: float
    title: str | None = None
    step: float | None = None  # between print's ticks; chosen to fit when None
    names: tuple[Tick, ...] = ()  # ticks with their own text, in place of a step; "" leaves one bare
    prefix: str = ""
    suffix: str = ""
    numbered: bool = True  # False for a sketch graph, whose axis has no ticks

    def __post_init__(self) -> None:
        size = max(abs(self.low), abs(self.high))
        if not (size < LARGEST and self.high - self.low > max(size, 1) * TOLERANCE):
            raise Declined(f"An axis cannot run from {self.low:g} to {self.high:g}; correct its range.")
        if self.step is not None and not self.step > (self.high - self.low) * TOLERANCE:
            raise Declined(f"An axis cannot go up in steps of {self.step:g}; correct the step.")

    @classmethod
    def around(cls, values: Iterable[float], title: str | None = None, zero: bool = True) -> "Scale":
        """The round range that holds `values`, and zero if asked."""
        held = [*values, 0] if zero else list(values)
        low, high = min(held), max(held)
        if not max(abs(low), abs(high)) < LARGEST:
            raise Declined("The values are too large to label; give them in larger units.")
        if low == high:
            high += 1
        step = next(nice_steps((high - low) / 12))
        if all(value == round(value) for value in held):
            step = max(step, 1)
        ends = math.floor(low / step + TOLERANCE) * step, math.ceil(high / step - TOLERANCE) * step
        return cls(*ends, title)

    @property
    def span(self) -> float:
        return self.high - self.low

    def holds(self, value: float) -> bool:
        return self.low - self.span * TOLERANCE <= value <= self.high + self.span * TOLERANCE

    def text(self, value: float) -> str:
        return ("−" if printed(value)[0] == "−" else "") + self.prefix + printed(abs(value)) + self.suffix

    def step_for(self, length: float) -> float:
        """The finest step whose ticks can be told apart on an axis `length` mm long."""
        least = self.span * MIN_SPACING / length
        if self.step:
            return self.step * next(nice_steps(max(1, least / self.step)))
        whole = self.low == round(self.low) and self.high == round(self.high) and self.span > 1
        return next(nice_steps(max(least, 1) if whole else least))

    def rounded(self, room: Room) -> "Scale":
        """This scale, stretched to end on ticks that fit the height of `room`."""
        if self.names or not self.numbered:
            return self
        step = self.step_for(max(room.height - 50, MIN_AXIS) * 0.9)
        if self.step == step:
            return self
        low, high = math.floor(self.low / step + 1e-6) * step, math.ceil(self.high / step - 1e-6) * step
        return replace(self, low=low, high=high, step=step)

    def ticks(self, length: float, step: float | None = None) -> list[Tick]:
        if not self.numbered:
            return []
        if self.names:
            for stride in range(1, len(self.names) + 1):
                kept = list(self.names[::stride])
                gaps = (b - a for (a, _), (b, _) in itertools.pairwise(kept))
                if min(gaps, default=self.span) * length / self.span >= MIN_SPACING:
                    return kept
        step = step or self.step_for(length)
        # Print's own ticks count from its first value when zero is not among them, as 1, 3, 5 do.
        offset = self.step and abs(math.remainder(self.low, self.step)) > self.step * 1e-6
        origin = self.low if offset and self.low > 0 else 0
        first = math.ceil((self.low - origin) / step - 1e-6)
        last = math.floor((self.high - origin) / step + 1e-6)
        return [(origin + i * step, self.text(origin + i * step)) for i in range(first, last + 1)]


@dataclass(frozen=True)
class Axis:
    """A scale laid on the sheet."""

    scale: Scale
    start: float
    end: float
    ticks: tuple[Tick, ...]  # with "" for each value that there is no room to write
    lowered: frozenset[float] = frozenset()  # values written on a second line, under a longer tick

    def at(self, value: float) -> float:
        return self.start + (self.end - self.start) * (value - self.scale.low) / self.scale.span


def _extent(sketch: Sketch, text: str, indicator: bool) -> XY:
    """How far a value reaches to the left and right of its tick (GR-2)."""
    left, _, right, _ = sketch.box(Label(text, (0, 0), "value", "below", numeric_indicator=indicator))
    return -left, right


def _thinned(ticks: Sequence[Tick], spots: Sequence[XY], keep: Sequence[float]) -> tuple[Tick, ...]:
    """Writes every value, every second, every fifth...: the most whose `spots` do not overlap.

    Every second one includes the values to `keep`, where it can.
    """
    named = [i for i, (_, text) in enumerate(ticks) if text]
    if len(named) < 2:
        return tuple(ticks)
    step = ticks[named[1]][0] - ticks[named[0]][0]
    thirds = [3] * ((len(named) - 1) % 6 == 0)  # as on an axis from −12 to 12
    for stride in (1, 2, *thirds, 4, 5, *range(10, len(named) + 10)):
        whole = (n for n, i in enumerate(named) if abs(math.remainder(ticks[i][0] / step, stride)) < 1e-6)
        wanted = {n % stride for n, i in enumerate(named) if ticks[i][0] in keep and stride == 2}
        kept = named[(wanted.pop() if len(wanted) == 1 else next(whole, 0)) % stride :: stride]
        if len(kept) < 2:
            kept = [named[0], named[-1]]
        if all(spots[a][1] <= spots[b][0] for a, b in itertools.pairwise(kept)):
            return tuple((value, text if i in kept else "") for i, (value, text) in enumerate(ticks))
    raise no_room("two values on an axis")


def across(
    sketch: Sketch,
    scale: Scale,
    start: float,
    end: float,
    indicator: bool,
    step: float | None = None,
    keep: Sequence[float] | None = None,
) -> Axis:
    """Lays a scale from left to right. Given values to `keep`, it may use two lines to write them all."""
    axis = Axis(scale, start, end, tuple(scale.ticks(end - start, step)))
    places = [axis.at(value) for value, _ in axis.ticks]
    extents = [_extent(sketch, text, indicator) if text else (0, 0) for _, text in axis.ticks]
    spots = [(x - left, x + right + WORD_GAP) for x, (left, right) in zip(places, extents, strict=True)]
    thinned = _thinned(axis.ticks, spots, keep or ())
    if keep is None or thinned == axis.ticks or not all(text for _, text in axis.ticks):
        return replace(axis, ticks=thinned)
    for first in (1, 0):
        lowered = range(first, len(places), 2)
        apart = all(a[1] <= b[0] for a, b in zip(spots, spots[2:], strict=False))
        clear = all(
            (i == 0 or spots[i - 1][1] - WORD_GAP + sketch.gap <= places[i])
            and (i + 1 == len(places) or places[i] + sketch.gap <= spots[i + 1][0])
            for i in lowered
        )
        if apart and clear:
            return replace(axis, lowered=frozenset(axis.ticks[i][0] for i in lowered))
    return replace(axis, ticks=thinned)


def upward(scale: Scale, bottom: float, top: float, step: float | None = None) -> Axis:
    """Lays a scale from bottom to top. Its ticks are a braille line apart, so every value fits."""
    return Axis(scale, bottom, top, tuple(scale.ticks(bottom - top, step)))


def overhang(sketch: Sketch, scale: Scale, indicator: bool) -> XY:
    """The room that a level axis's values may need beyond its left and right ends."""
    texts = [text for _, text in scale.ticks(sketch.room.width) if text]
    extents = [_extent(sketch, text, indicator) for text in texts[:2] + texts[-2:]] or [(0, 0)]
    return EDGE + max(left for left, _ in extents[:2]), EDGE + max(right for _, right in extents[-2:])


def widest(sketch: Sketch, scale: Scale, indicator: bool) -> float:
    """The room that an upright axis's values need, with their gap."""
    texts = {text for share in (0.5, 1) for _, text in scale.ticks(sketch.room.height * share) if text}
    return max((sketch.width(text, indicator) + sketch.gap for text in texts), default=0)


def write_value(sketch: Sketch, text: str, at: XY, side: Side, indicator: bool) -> None:
    if text:
        sketch.labels.append(Label(text, at, "value", side, numeric_indicator=indicator))


def rule_across(sketch: Sketch, axis: Axis, y: float, indicator: bool) -> None:
    """The ticks of a level axis, with its values below (NL-1)."""
    for value, text in axis.ticks:
        x = axis.at(value)
        foot = y + HALF_TICK + (sketch.room.line_pitch + 1) * (value in axis.lowered)
        sketch.line([(x, y - HALF_TICK), (x, foot)], "tick")
        write_value(sketch, text, (x, foot), "below", indicator)


def rule_upward(sketch: Sketch, axis: Axis, x: float, indicator: bool) -> None:
    """The ticks of an upright axis, with its values to the left (NL-3)."""
    for value, text in axis.ticks:
        y = axis.at(value)
        sketch.line([(x - HALF_TICK, y), (x + HALF_TICK, y)], "tick")
        write_value(sketch, text, (x - HALF_TICK, y), "left", indicator)


def title_above(sketch: Sketch, title: str | None) -> float:
    """Writes an upright axis's title (GR-3), and gives the first free height below it."""
    top = EDGE + sketch.room.label_height / 2
    if not title:
        return top
    text = sketch.wrap(title, TITLE_WIDTH)
    sketch.title(text, 0, 0)
    return top + sketch.height(text) + sketch.gap


def depth_below(sketch: Sketch, title: str | None, left: float) -> float:
    """The room under a level axis for its ticks, values and title."""
    depth = HALF_TICK + sketch.gap + sketch.room.label_height + EDGE
    return depth + (
        sketch.gap + 1 + sketch.height(sketch.wrap(title, sketch.room.width - left)) if title else 0
    )


def title_below(sketch: Sketch, title: str | None, left: float, y: float) -> None:
    """Writes the title of the level axis at height `y`, under its values."""
    if title:
        top = y + HALF_TICK + sketch.gap + max(sketch.room.line_pitch, sketch.room.label_height + sketch.gap)
        sketch.title(sketch.wrap(title, sketch.room.width - left), left, top)


def baseline(sketch: Sketch, scale: Scale, y: float, indicator: bool = True, left: float = 0) -> Axis:
    """Draws a lone level axis across the room at height `y`."""
    before, after = overhang(sketch, scale, indicator)
    axis = across(sketch, scale, max(left, before), sketch.room.width - after, indicator)
    require(axis.end - axis.start >= MIN_AXIS, "the axis")
    require(y + depth_below(sketch, scale.title, axis.start) <= sketch.room.height, "the axis")
    sketch.line([(axis.start, y), (axis.end, y)], "axis")
    rule_across(sketch, axis, y, indicator)
    title_below(sketch, scale.title, axis.start, y)
    return axis


@dataclass(frozen=True)
class Frame:
    """The two axes of a graph."""

    x: Axis
    y: Axis

    def at(self, point: XY) -> XY:
        return self.x.at(point[0]), self.y.at(point[1])


def grid_line(sketch: Sketch, start: XY, end: XY, avoid: Geometry | None) -> None:
    line = LineString([start, end])
    for piece in paths(line if avoid is None else line.difference(avoid), MIN_SHAPE / 2 + 0.1):
        sketch.line(piece, "grid")


def chart_frame(sketch: Sketch, x: Scale, y: Scale) -> Frame:
    """Draws the axes of a data graph along its left and bottom, with numeric indicators (NI-2)."""
    y = y.rounded(sketch.room)
    before, after = overhang(sketch, x, True)
    left = max(before, widest(sketch, y, True) + HALF_TICK + EDGE)
    top = title_above(sketch, y.title) + EDGE
    right, bottom = (
        sketch.room.width - max(after, sketch.gap),
        sketch.room.height - depth_below(sketch, x.title, left),
    )
    require(min(right - left, bottom - top) >= MIN_AXIS, "the graph")
    frame = Frame(across(sketch, x, left, right, True), upward(y, bottom, top))
    sketch.line([(left, top), (left, bottom), (right, bottom)], "axis")
    if y.low < 0 < y.high and frame.y.start - frame.y.at(0) >= MIN_SPACING:
        sketch.line([(left, frame.y.at(0)), (right, frame.y.at(0))], "axis")
    rule_across(sketch, frame.x, bottom, True)
    rule_upward(sketch, frame.y, left, True)
    title_below(sketch, x.title, left, bottom)
    return frame


def clear_ticks(sketch: Sketch) -> None:
    """Shortens each tick whose inner end nearly touches the data (SP-1)."""
    spacing = sketch.room.spacing
    data = [LineString(line.points) for line in sketch.lines if line.role in ("data", "outline")]
    data += [Point(point.at).buffer(sketch.room.point_size / 2) for point in sketch.points]
    for index, line in enumerate(sketch.lines):
        tick = LineString(line.points)
        near = [each for each in data if 0.5 < each.distance(tick) < spacing] if line.role == "tick" else []
        if near:
            rest = list(paths(tick.difference(union_all(near).buffer(spacing)), HALF_TICK))
            sketch.lines[index] = replace(line, points=rest[0]) if rest else line


def chart_grid(sketch: Sketch, frame: Frame, avoid: Geometry | None) -> None:
    """Carries each tick of a data graph across it (GR-4); of the level axis's, those with a value."""
    x, y = frame.x, frame.y
    for value, text in x.ticks:
        if text and x.at(value) - x.start >= MIN_SPACING:
            grid_line(sketch, (x.at(value), y.start - HALF_TICK), (x.at(value), y.end), avoid)
    for value, _ in y.ticks:
        if y.start - y.at(value) >= MIN_SPACING and abs(value) > y.scale.span * TOLERANCE:
            grid_line(sketch, (x.start + HALF_TICK, y.at(value)), (x.end, y.at(value)), avoid)


def plane_frame(sketch: Sketch, x: Scale, y: Scale) -> Frame:
    """Draws Cartesian axes through the origin. The values go along the left and bottom edges, clear of
    the grid, without numeric indicators (NI-1)."""
    x_name, y_name = x.title or "x", y.title or "y"
    before, after = overhang(sketch, x, False)
    left = max(before, widest(sketch, y, False) + HALF_TICK + EDGE)
    top = sketch.room.label_height + sketch.gap + sketch.overrun
    width = sketch.room.width - left - max(after, sketch.overrun + sketch.gap + sketch.width(x_name) + 1)
    height = sketch.room.height - top - depth_below(sketch, None, left)
    require(width >= MIN_AXIS and height >= MIN_PLANE, "the coordinate plane")
    # A plane shares its sheet only if that costs it no grid lines.
    coarser = y.numbered and y.step_for(height) > y.step_for(FULL_PLANE)
    require(height >= FULL_PLANE * 0.9 or not coarser, "the coordinate plane")
    step = None
    if 1 / MAX_STRETCH <= x.span / y.span <= MAX_STRETCH:
        unit = min(width / x.span, height / y.span)
        width, height = unit * x.span, unit * y.span
        if not (x.step or y.step):
            step = max(x.step_for(width), y.step_for(height))
    frame = Frame(across(sketch, x, left, left + width, False, step), upward(y, top + height, top, step))
    origin = frame.at((min(max(0, x.low), x.high), min(max(0, y.low), y.high)))
    x_tip, y_tip = (left + width + sketch.overrun, origin[1]), (origin[0], top - sketch.overrun)
    sketch.arrow([(left - HALF_TICK, origin[1]), x_tip], "axis")
    sketch.arrow([(origin[0], top + height + HALF_TICK), y_tip], "axis")
    sketch.pin(x_name, x_tip, "right")
    sketch.pin(y_name, y_tip, "above")
    for value, text in frame.x.ticks:
        write_value(sketch, text, (frame.x.at(value), top + height + HALF_TICK), "below", False)
    for value, text in frame.y.ticks:
        write_value(sketch, text, (left - HALF_TICK, frame.y.at(value)), "left", False)
    return frame


def plane_grid(sketch: Sketch, frame: Frame, avoid: Geometry | None) -> None:
    """A plane's grid. Each line that has a value runs out to it, even from what the grid must `avoid`."""
    x, y = frame.x, frame.y
    if avoid is not None:
        avoid = avoid.intersection(
            box(x.start + HALF_TICK, y.end - HALF_TICK, x.end + HALF_TICK, y.start - HALF_TICK)
        )
    for value, text in x.ticks:
        if value != min(max(0, x.scale.low), x.scale.high):
            grid_line(sketch, (x.at(value), y.start + HALF_TICK * bool(text)), (x.at(value), y.end), avoid)
    for value, _ in y.ticks:
        if value != min(max(0, y.scale.low), y.scale.high):
            grid_line(sketch, (x.start - HALF_TICK, y.at(value)), (x.end, y.at(value)), avoid)
