"""Bar charts and histograms."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import shapely

from tacbatch.diagrams import axes
from tacbatch.diagrams.axes import MIN_AXIS, Axis, Scale
from tacbatch.diagrams.sketch import (
    EDGE,
    HALF_TICK,
    MAX_KINDS,
    MIN_SPACING,
    WORD_GAP,
    Sketch,
    box,
    require,
)
from tacbatch.drawing.model import XY, Drawing, Graphic, NeedsRoom, Room
from tacbatch.errors import Declined

MIN_BAR, MAX_BAR = 10.0, 25.0  # BR-1
LEAD_IN = 9.0  # from the value axis to the first category, clear of the ticks
BARS_A_SHEET = 12
MAX_SHEETS = 5
NAME_SHARE = 0.35  # of the width, for the names of level bars


@dataclass(frozen=True)
class Bars:
    """One series: a value for each category, NaN where there is none."""

    values: tuple[float, ...]
    name: str | None = None


@dataclass(frozen=True)
class BarChart:
    categories: tuple[str, ...]
    series: tuple[Bars, ...]
    scale: Scale | None = None  # of the values; chosen to hold them when None
    category_title: str | None = None
    stacked: bool = False
    horizontal: bool = False
    show_values: bool = False  # at the end of each bar or stack
    may_turn: bool = False  # the bars may lie level, if that saves keying their names
    heading: str | None = None

    def __post_init__(self) -> None:
        if len(self.series) > MAX_KINDS:
            raise Declined(f"More than {MAX_KINDS} series cannot be told apart by touch; split the chart.")
        if not any(self._segments()):
            raise Declined("The bar chart has no values; give a value for each bar.")

    def _segments(self) -> Iterator[tuple[int, int, float, float]]:
        """The category, series, start and end of each bar."""
        for category in range(len(self.categories)):
            reached = {True: 0.0, False: 0.0}
            for index, bars in enumerate(self.series):
                if not math.isnan(value := bars.values[category]):
                    start = reached[value < 0] if self.stacked else 0
                    reached[value < 0] = start + value
                    yield category, index, start, start + value

    def ends(self) -> list[float]:
        return [end for *_, end in self._segments()]

    def graphic(self) -> Graphic:
        """The chart on as many sheets as its bars need, all to one scale."""
        most = BARS_A_SHEET // self._lanes
        sheets = math.ceil(len(self.categories) / most)
        if sheets == 1:
            return Graphic((self.draw,))
        if sheets > MAX_SHEETS:
            raise Declined(f"{len(self.categories)} categories are too many for a bar chart; use a table.")
        each = math.ceil(len(self.categories) / sheets)
        parts = [
            replace(
                self,
                categories=self.categories[first : first + each],
                series=tuple(Bars(bars.values[first : first + each], bars.name) for bars in self.series),
                scale=self.scale or Scale.around(self.ends()),
                heading=f"Part {first // each + 1} of {sheets}",
            )
            for first in range(0, len(self.categories), each)
        ]
        note = f"The chart is split into {sheets} parts, all to the same scale."
        return Graphic(tuple(part.draw for part in parts), (note,))

    @property
    def _lanes(self) -> int:
        return 1 if self.stacked else len(self.series)

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        scale = (self.scale or Scale.around(self.ends())).rounded(room)
        if self.may_turn and not self.horizontal:
            slot = self._slot(sketch, scale)[1] - WORD_GAP
            if any(sketch.width(sketch.fit(name, slot)[0]) > slot for name in self.categories):
                with contextlib.suppress(NeedsRoom):
                    return replace(self, horizontal=True).draw(room)
        axis, first, slot = (self._level if self.horizontal else self._upright)(sketch, scale)
        width = min(MAX_BAR, (slot - room.spacing) / self._lanes, max(slot * 0.65 / self._lanes, 16))
        require(
            width >= MIN_BAR and (self.horizontal or slot >= sketch.width("mm") + WORD_GAP - 1),
            f"{len(self.categories) * self._lanes} bars",
        )

        def place(along: float, up: float) -> XY:
            return (up, along) if self.horizontal else (along, up)

        def level(value: float) -> float:
            return axis.at(min(max(value, scale.low), scale.high))

        outlines = []
        tops: dict[float, tuple[float, XY]] = {}
        for category, index, start, end in self._segments():
            near = first + slot * (category + 0.5) + width * (index % self._lanes - self._lanes / 2)
            corners = [place(*xy) for xy in box(near, level(start), width, level(end) - level(start))]
            tops[near] = end, place(near + width / 2, level(end))
            if level(start) != level(end):
                sketch.shape(corners, index)
                outlines.append(shapely.Polygon(corners))
            if len(self.series) > 1:
                sketch.explain("texture", index, self.series[index].name or f"Series {index + 1}")
        if self.show_values:
            for value, at in tops.values():
                outward = math.copysign(1, value) * (1 if self.horizontal else -1)
                sketch.name(scale.text(round(value, 6)), at, place(0, outward))
        last = first + slot * len(self.categories)
        avoid = shapely.union_all(outlines).buffer(sketch.gap, join_style="mitre")
        first, last = (first, last + LEAD_IN) if self.horizontal else (first - LEAD_IN, last)
        sketch.line([place(first, level(0)), place(last, level(0))], "axis")
        for value, _ in axis.ticks:
            if abs(axis.at(value) - level(0)) >= MIN_SPACING:
                axes.grid_line(sketch, place(first, axis.at(value)), place(last, axis.at(value)), avoid)
        return sketch.finish(self.heading)

    def _slot(self, sketch: Sketch, scale: Scale) -> XY:
        """Where the first category starts in an upright chart, and the width of each."""
        first = axes.widest(sketch, scale, True) + HALF_TICK + EDGE + LEAD_IN
        roomy = max(sketch.width(name) for name in self.categories) + WORD_GAP + 0.01
        slot = (sketch.room.width - EDGE - first) / len(self.categories)
        return first, min(slot, max(roomy, MAX_BAR * (self._lanes + 0.7)))

    def _upright(self, sketch: Sketch, scale: Scale) -> tuple[Axis, float, float]:
        """Draws the value axis and the names. Gives that axis, where the bars start, and each one's slot."""
        first, slot = self._slot(sketch, scale)
        left = first - LEAD_IN
        names = [sketch.fit(name, slot - WORD_GAP) for name in self.categories]
        extra = max(height for _, height in names) - sketch.room.label_height
        headroom = self.show_values * (sketch.room.label_height + sketch.gap)
        top = axes.title_above(sketch, scale.title) + headroom
        bottom = sketch.room.height - axes.depth_below(sketch, self.category_title, first) - extra
        require(bottom - top >= MIN_AXIS, "the bar chart")
        axis = axes.upward(scale, bottom - (headroom if scale.low < 0 else 0), top)
        sketch.line([(left, top), (left, axis.start)], "axis")
        axes.rule_upward(sketch, axis, left, True)
        for index, (name, _) in enumerate(names):
            sketch.pin(name, (first + slot * (index + 0.5), bottom), "below", slot - WORD_GAP)
        axes.title_below(sketch, self.category_title, first, bottom + extra - HALF_TICK + 1)
        return axis, first, slot

    def _level(self, sketch: Sketch, scale: Scale) -> tuple[Axis, float, float]:
        first = axes.title_above(sketch, self.category_title) if self.category_title else EDGE
        limit = sketch.room.width * NAME_SHARE
        free = (
            sketch.room.height - first - LEAD_IN - axes.depth_below(sketch, scale.title, limit + sketch.gap)
        )
        slot = min(free / len(self.categories), MAX_BAR * (self._lanes + 0.4))
        names = [sketch.fit(name, limit, 2 if slot > 21 else 1)[0] for name in self.categories]
        left = max(min(sketch.width(name), limit) for name in names) + sketch.gap + EDGE
        bottom = first + slot * len(self.categories) + LEAD_IN
        axis = axes.baseline(sketch, scale, bottom, left=left)
        for index, name in enumerate(names):
            sketch.pin(name, (axis.start, first + slot * (index + 0.5)), "left", limit)
        return axis, first, slot


@dataclass(frozen=True)
class Histogram:
    """Touching bars; there is one more edge than there are counts."""

    edges: tuple[float, ...]
    counts: tuple[float, ...]
    x_title: str | None = None
    scale: Scale | None = None  # of the counts

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        margin = (self.edges[-1] - self.edges[0]) / 10
        names = tuple((edge, axes.printed(edge)) for edge in self.edges)
        x = Scale(self.edges[0] - margin, self.edges[-1], self.x_title, names=names)
        frame = axes.chart_frame(sketch, x, self.scale or Scale.around(self.counts))
        outlines = []
        for (low, high), count in zip(itertools.pairwise(self.edges), self.counts, strict=True):
            (left, top), (right, bottom) = frame.at((low, count)), (frame.x.at(high), frame.y.start)
            require(right - left >= MIN_BAR, f"{len(self.counts)} bars")
            if top < bottom:
                sketch.shape(box(left, top, right - left, bottom - top), 0)
                outlines.append(shapely.box(left, top, right, bottom))
        level_only = replace(frame, x=replace(frame.x, ticks=()))
        axes.chart_grid(
            sketch, level_only, shapely.union_all(outlines).buffer(sketch.gap, join_style="mitre")
        )
        axes.clear_ticks(sketch)
        return sketch.finish()
