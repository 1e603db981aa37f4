"""Number lines, with points, intervals and jumps (NL-1, NL-2)."""

import itertools
import math
from dataclasses import dataclass
from typing import Literal

from tacbatch.diagrams import axes
from tacbatch.diagrams.axes import MIN_AXIS, Axis, Scale
from tacbatch.diagrams.sketch import EDGE, HALF_TICK, MIN_SHAPE, Sketch, arc, require
from tacbatch.drawing.model import Drawing, Point, Room

End = Literal["dot", "ring", "bracket", "parenthesis"]

ROW = 19.0  # from the line to what is drawn above it, and between such rows
CLEAR_OF_TICK = 7.0  # a point nearer than this to a tick, yet not on it, would blur with it
HEADROOM = 32.0  # for names, and their lead lines where they crowd
SERIF = 5.0


@dataclass(frozen=True)
class Mark:
    value: float
    name: str | None = None
    symbol: Literal["dot", "ring"] = "dot"


@dataclass(frozen=True)
class Interval:
    """An infinite end runs to an arrowhead."""

    low: float
    high: float
    ends: tuple[End, End] = ("dot", "dot")
    names: tuple[str, str] = ("", "")  # written where the line has no such value


@dataclass(frozen=True)
class Jump:
    start: float
    end: float
    name: str | None = None
    arrow: bool = True  # False for a brace that only measures


@dataclass(frozen=True)
class NumberLine:
    scale: Scale
    marks: tuple[Mark, ...] = ()
    intervals: tuple[Interval, ...] = ()
    jumps: tuple[Jump, ...] = ()
    arrows: bool = True

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        before, after = (
            max(reach, sketch.overrun + EDGE) for reach in axes.overhang(sketch, self.scale, False)
        )
        length = room.width - before - after
        require(length >= MIN_AXIS, "the number line")
        keep = [mark.value for mark in self.marks]
        keep += [end for each in self.intervals for end in (each.low, each.high)]
        axis = axes.across(sketch, self.scale, before, before + length, False, keep=keep)
        levels = self._jump_levels()
        rows = ROW * (1 + bool(self.intervals)) + (ROW + sketch.room.line_pitch + sketch.gap) * len(
            set(levels)
        )
        y = rows + HEADROOM * any(mark.name for mark in self.marks)
        require(y + axes.depth_below(sketch, self.scale.title, before) <= room.height, "the number line")
        if self.arrows:
            sketch.arrow(
                [(axis.start - sketch.overrun, y), (axis.end + sketch.overrun, y)], "axis", both_ends=True
            )
        else:
            sketch.line([(axis.start, y), (axis.end, y)], "axis")
        axes.rule_across(sketch, axis, y, False)
        axes.title_below(sketch, self.scale.title, before, y + (room.line_pitch + 1) * bool(axis.lowered))
        for interval in self.intervals:
            _draw_interval(sketch, axis, interval, y - ROW)
        above = self._draw_marks(sketch, axis, y)
        for jump, level in zip(self.jumps, levels, strict=True):
            _draw_jump(sketch, axis, jump, above - sketch.gap, level)
        return sketch.finish()

    def _jump_levels(self) -> list[int]:
        """A jump that overlaps earlier ones arches higher."""
        levels: list[int] = []
        for jump in self.jumps:
            low, high = sorted((jump.start, jump.end))
            under = (
                level
                for other, level in zip(self.jumps, levels, strict=False)
                if min(other.start, other.end) < high and max(other.start, other.end) > low
            )
            levels.append(max(under, default=-1) + 1)
        return levels

    def _draw_marks(self, sketch: Sketch, axis: Axis, y: float) -> float:
        """Points sit on the line, or all just above its ticks if one would blur. Gives the height reached."""
        ticks = [axis.at(value) for value, _ in axis.ticks]
        spots = sorted({axis.at(mark.value) for mark in self.marks})
        lifted = any(1e-6 < abs(x - tick) < CLEAR_OF_TICK for x in spots for tick in ticks)
        row = y - (HALF_TICK + CLEAR_OF_TICK) * (lifted and not self.intervals)
        apart = sketch.room.point_size + sketch.room.spacing
        heights = dict.fromkeys(spots, row)
        for before, x in itertools.pairwise(spots):
            if x - before < apart and heights[before] == row:
                heights[x] = row - apart
        require(
            all(b - a >= apart for a, b in zip(spots, spots[2:], strict=False)), "points so close together"
        )
        for mark in self.marks:
            x = axis.at(mark.value)
            sketch.points.append(Point((x, heights[x]), mark.symbol))
            under = next(
                (text for tick, (_, text) in zip(ticks, axis.ticks, strict=True) if abs(x - tick) < 1e-6),
                None,
            )
            if mark.name and mark.name != under:
                sketch.name(
                    mark.name, (x, heights[x] - HALF_TICK * (heights[x] == y and under is not None)), (0, -1)
                )
        return min(min(heights.values(), default=y) - sketch.gap, y - HALF_TICK - ROW * bool(self.intervals))


def _draw_interval(sketch: Sketch, axis: Axis, interval: Interval, y: float) -> None:
    left = axis.start - sketch.overrun if math.isinf(interval.low) else axis.at(interval.low)
    right = axis.end + sketch.overrun if math.isinf(interval.high) else axis.at(interval.high)
    require(right - left >= MIN_SHAPE, "so short an interval")
    if math.isinf(interval.high):
        sketch.arrow([(left, y), (right, y)], both_ends=math.isinf(interval.low))
    elif math.isinf(interval.low):
        sketch.arrow([(right, y), (left, y)])
    else:
        sketch.line([(left, y), (right, y)], "data")
    for value, x, end, name, inward in zip(
        (interval.low, interval.high), (left, right), interval.ends, interval.names, (1, -1), strict=True
    ):
        if math.isinf(value):
            continue
        if name and not any(text and abs(axis.at(tick) - x) < 1e-3 for tick, text in axis.ticks):
            sketch.name(name, (x, y - (HALF_TICK if end in ("bracket", "parenthesis") else 0)), (0, -1))
        if end == "bracket":
            top, bottom, tip = y - HALF_TICK, y + HALF_TICK, x + inward * SERIF
            sketch.line([(tip, top), (x, top), (x, bottom), (tip, bottom)], "mark")
        elif end == "parenthesis":
            facing = 90 + 90 * inward
            sketch.line(arc((x + inward * 7, y), 7, facing - 64, facing + 64), "mark")
        else:
            sketch.points.append(Point((x, y), end))


def _draw_jump(sketch: Sketch, axis: Axis, jump: Jump, y: float, level: int) -> None:
    start, end = axis.at(jump.start), axis.at(jump.end)
    require(abs(end - start) >= MIN_SHAPE + sketch.gap, "so short a jump")
    half = abs(end - start) / 2 - sketch.gap / 2 - 0.5
    rise = ROW - sketch.gap + (ROW + sketch.room.line_pitch) * level
    middle = (start + end) / 2
    arch = arc((middle, y), half, 180, 0, rise / half)[:: 1 if start < end else -1]
    if jump.arrow:
        sketch.arrow(arch, "detail")
    else:
        sketch.line(arch, "detail")
    if jump.name:
        sketch.name(jump.name, (middle, y - rise), (0, -1))
