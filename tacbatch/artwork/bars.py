"""Reads a bar chart's bars, their names and their values."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from tacbatch.artwork import colours, fidelity, styling
from tacbatch.artwork.crowding import Part
from tacbatch.artwork.fidelity import Match
from tacbatch.artwork.legends import legend_name, take_legend
from tacbatch.artwork.panels import Panel
from tacbatch.artwork.paragraphs import paragraphs
from tacbatch.artwork.parts import Parts, Report
from tacbatch.artwork.scales import Ruler
from tacbatch.artwork.words import Word, quoted
from tacbatch.diagrams.bars import BarChart, Bars


@dataclass
class _Bar:
    across: tuple[float, float]  # its two sides
    along: tuple[float, float]  # its two ends, the smaller pixel first
    colour: np.ndarray

    @property
    def middle(self) -> float:
        return sum(self.across) / 2


def read_bars(
    panel: Panel, parts: Parts, ruler: Ruler, words: list[Word], report: Report
) -> tuple[list[Part], Match] | None:
    """None unless bars stand on one base line and each has a name there."""
    axis, mm, height = ruler.axis, panel.scale.mm, ruler.height
    parts, own = (
        Parts(list(parts.traces), list(parts.dots), list(parts.fills)),
        Report(set_aside=list(report.set_aside)),
    )
    legend = take_legend(panel, words, parts, own)
    words = [word for word in words if word not in [swatch.word for swatch in legend]]
    bars = _rectangles(parts, axis, mm)
    foot, sign = (
        (1, 1) if axis == 1 else (0, -1)
    )  # which end a bar stands on, and the way to its name from there
    if len(bars) < 2:
        return None
    base = sign * max(sign * bar.along[foot] for bar in bars)
    stacks = [
        _stack(bar, bars, foot, mm)
        for bar in sorted(bars, key=lambda b: b.middle)
        if abs(bar.along[foot] - base) < 1.2 * mm
    ]
    if len(stacks) < 2 or sum(map(len, stacks)) < len(bars):
        return None
    past = [word for word in paragraphs(words) if sign * (word.centre[axis] - base) > 0]
    nearest = min((sign * (word.box[axis if sign > 0 else axis + 2] - base) for word in past), default=0)
    names = [
        word
        for word in past
        if sign * (word.box[axis if sign > 0 else axis + 2] - base) < nearest + 1.3 * height
    ]
    names.sort(key=lambda word: word.centre[1 - axis])
    if len(names) < 2:
        return None
    inks = colours.group(
        colours.lab(np.array([bar.colour for stack in stacks for bar in stack])), [1] * len(bars), 9
    )
    ink_of = dict(zip((id(bar) for stack in stacks for bar in stack), inks, strict=True))
    places = [
        min(range(len(names)), key=lambda n: abs(names[n].centre[1 - axis] - stack[0].middle))
        for stack in stacks
    ]
    stacked = any(len(stack) > 1 for stack in stacks)
    one_series = len(set(places)) == len(stacks) and not stacked and not legend
    series: dict[int, tuple[np.ndarray, list[float]]] = {}
    for place, stack in zip(places, stacks, strict=True):
        reached = 0.0
        for bar in stack:
            values = series.setdefault(
                0 if one_series else ink_of[id(bar)], (bar.colour, [math.nan] * len(names))
            )[1]
            if not math.isnan(values[place]):
                return None
            top = ruler.rounded(bar.along[1 - foot])
            values[place], reached = top - reached, top
    if len(series) > styling.MAX_KINDS:
        return None
    rest = [word for word in paragraphs(words) if word not in names]
    heads = [
        w
        for w in rest
        if not w.turned
        and w.wordy
        and w.box[3] < min((b.along if axis else b.across)[0] for b in bars)
        and w.box[3] < (ruler.span[0] if axis else ruler.level)
    ]
    value_title = next(
        (
            w
            for w in rest
            if w not in heads and (w.centre[0] < ruler.level if axis else w.centre[1] > ruler.level)
        ),
        None,
    )
    category_title = next((word for word in past if word not in names and word != value_title), None)
    rest = [word for word in rest if word not in (*heads, value_title, category_title)]
    shown = _printed_values(rest, [values for _, values in series.values()], ruler)
    if rest := [word for word in rest if word not in shown]:
        report.doubts.append(
            f"These words in the chart are not on the sheet: {quoted([word.text for word in rest])}."
        )
    if empty := [name.text for n, name in enumerate(names) if n not in places]:
        report.doubts.append(f"No bar was found for {quoted(empty)}: check for a very short one.")
    if one_series and len(set(inks)) not in (1, len(inks)):
        report.doubts.append(
            "Print colours some bars differently, and the sheet does not: "
            "check that the colours mean nothing."
        )
    chart = BarChart(
        tuple(name.text for name in names),
        tuple(
            Bars(
                tuple(values),
                None if one_series else legend_name(colour, legend) or colours.name(colour, shades=True),
            )
            for colour, values in series.values()
        ),
        ruler.scale(
            [base, *(end for bar in bars for end in bar.along)], value_title.text if value_title else None
        ),
        category_title.text if category_title else None,
        stacked,
        horizontal=axis == 0,
        show_values=bool(shown),
        heading=" ".join(word.text for word in heads) or None,
    ).graphic()
    report.notes += chart.notes
    parts.remove(
        [t for t in parts.traces if t.runs_along(0) or t.runs_along(1) or _follows_bars(t.shape, parts, mm)],
        own,
    )
    edges = shapely.union_all([*(fill.shape.boundary for fill in parts.fills), *own.set_aside]).buffer(
        1.5 * mm
    )
    parts.remove(
        [p for p in parts.marks if edges.contains(p.shape) and getattr(p, "radius", 0) < 1.2 * mm],
        own,
    )
    if parts.traces or parts.dots:
        spot = fidelity.where(np.array(parts.marks[0].shape.centroid.coords[0]), panel.words, panel.rgb.shape)
        report.doubts.append(f"Marks among the bars are not drawn: {spot}.")
    _doubt_error_bars(own, bars, axis, mm, report)
    rims = Parts([styling.rim(fill) for fill in parts.fills])
    return list(chart.parts), fidelity.compare(panel.rgb, rims, panel.scale, own.set_aside)


def _rectangles(parts: Parts, axis: int, mm: float) -> list[_Bar]:
    """The filled rectangles. Pieces of one colour that grid lines part are one bar."""
    bars: list[_Bar] = []
    for fill in sorted(parts.fills, key=lambda fill: fill.shape.bounds[axis]):
        box = fill.shape.bounds
        if shapely.Polygon(fill.shape.exterior).area < 0.85 * fill.shape.envelope.area:
            continue
        bar = _Bar((box[1 - axis], box[3 - axis]), (box[axis], box[axis + 2]), fill.colour)
        below = [
            b
            for b in bars
            if abs(b.middle - bar.middle) < mm
            and bar.along[0] - b.along[1] < 1.2 * mm
            and colours.difference(b.colour, bar.colour) < 6
        ]
        if below:
            below[0].along = below[0].along[0], bar.along[1]
        else:
            bars.append(bar)
    widths = [bar.across[1] - bar.across[0] for bar in bars]
    return [bar for bar, width in zip(bars, widths, strict=True) if 0.6 < width / np.median(widths) < 1.5]


def _stack(bar: _Bar, bars: list[_Bar], foot: int, mm: float) -> list[_Bar]:
    above = [
        b
        for b in bars
        if b is not bar
        and abs(b.middle - bar.middle) < mm
        and abs(b.along[foot] - bar.along[1 - foot]) < 1.2 * mm
    ]
    return [bar, *(_stack(above[0], [b for b in bars if b is not bar], foot, mm) if above else ())]


def _printed_values(words: list[Word], series: list[list[float]], ruler: Ruler) -> list[Word]:
    """Put the values printed on the bars in place of the measured ones, if every bar has one that agrees."""
    slots = [
        (values, index) for values in series for index, value in enumerate(values) if not math.isnan(value)
    ]
    numbers = [word for word in words if word.value is not None]
    if len(numbers) != len(slots):
        return []
    slots.sort(key=lambda slot: slot[0][slot[1]])
    printed = sorted(word.value or 0 for word in numbers)
    if any(
        abs(values[index] - number) * abs(ruler.pitch) > 6
        for (values, index), number in zip(slots, printed, strict=True)
    ):
        return []
    for (values, index), number in zip(slots, printed, strict=True):
        values[index] = number
    return numbers


def _follows_bars(line: shapely.LineString, parts: Parts, mm: float) -> bool:
    sides = np.abs(np.diff(line.coords, axis=0))
    return bool(sides.min(1).sum() < 0.06 * sides.max(1).sum() + mm)


def _doubt_error_bars(own: Report, bars: list[_Bar], axis: int, mm: float, report: Report) -> None:
    tips = [
        shapely.Point(
            (bar.middle, bar.along[0] - 1.5 * mm) if axis else (bar.along[1] + 1.5 * mm, bar.middle)
        )
        for bar in bars
    ]
    whiskers = [
        s
        for s in own.set_aside
        if np.ptp(np.reshape(s.bounds, (2, 2)), axis=0)[1 - axis] < 3 * mm and s.length < 160 * mm
    ]
    if sum(shapely.intersects(whiskers, tip).any() for tip in tips if whiskers) > len(bars) / 2:
        report.doubts.append("Print has error bars, which are not drawn.")
