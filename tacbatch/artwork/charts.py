"""Rebuilds a graph or chart: reads its scales, then lays its data out afresh on the shared axes."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import shapely

from tacbatch.artwork import colours, fidelity, styling
from tacbatch.artwork.bars import read_bars
from tacbatch.artwork.crowding import Part
from tacbatch.artwork.fidelity import Match
from tacbatch.artwork.ink import darkness, ground_of
from tacbatch.artwork.lattice import Lattice, remove_lattice
from tacbatch.artwork.legends import take_legend
from tacbatch.artwork.linework import trace_parts
from tacbatch.artwork.panels import Panel
from tacbatch.artwork.paragraphs import paragraphs
from tacbatch.artwork.parts import Parts, Report
from tacbatch.artwork.pies import read_pie
from tacbatch.artwork.scales import Ruler, find_rulers
from tacbatch.artwork.tactile import drawing_of
from tacbatch.artwork.words import Word, quoted
from tacbatch.diagrams import axes
from tacbatch.diagrams.axes import Scale
from tacbatch.diagrams.plot import EDGE_VALUES
from tacbatch.diagrams.sketch import MIN_SHAPE, Sketch, paths
from tacbatch.drawing.model import Box, Drawing, Room
from tacbatch.drawing.placing import bounds, moved
from tacbatch.errors import Declined

_SNAP_MM = 1.5
_MOST_OVERLAPPING = 60
REDRAWN = "The chart is redrawn with its axes stretched. Some values and grid lines may be left out."


@dataclass(frozen=True)
class Chart:
    parts: list[Part]
    match: Match
    words: list[Word]  # those that no arithmetic has confirmed


def rebuild(panel: Panel, parts: Parts, context: str, report: Report) -> Chart | None:
    """None if the panel is no chart whose scales can be read. It is then traced as it stands."""
    if pie := read_pie(panel, parts, report):
        return Chart(
            [pie.draw], fidelity.compare(panel.rgb, parts, panel.scale, report.set_aside), panel.words
        )
    if sum(word.value is not None for word in panel.words) < 3:
        return None
    dark = darkness(panel.rgb, ground_of(panel.rgb, panel.scale))
    across, upward = (find_rulers(panel.words, dark, axis) for axis in (0, 1))
    if len(across) > 1 or len(upward) > 1 or not (across or upward):
        return None
    x, y = (found[0] if found else None for found in (across, upward))
    values = {word for ruler in (x, y) if ruler for word in ruler.words}
    words = [word for word in panel.words if word not in values]
    if not (x and y):
        ruler = x or y
        assert ruler
        if bars := read_bars(panel, parts, ruler, words, report):
            report.notes.append(REDRAWN)
            return Chart(*bars, words)
    names = [] if x or not y else _names_along(words, y)
    if not y or not (x or names):
        return None
    return _plot(panel, x, y, names, [word for word in words if word not in names], context, report)


def _names_along(words: list[Word], y: Ruler) -> list[Word]:
    """A row of evenly spaced names under a graph, such as months."""
    below = [
        word
        for word in words
        if word.centre[0] > y.level + y.height and 0 < word.box[1] - y.span[1] < 2.5 * y.height
    ]
    row = sorted(below, key=lambda word: word.centre[0])
    gaps = np.diff([word.centre[0] for word in row])
    return row if len(row) > 2 and np.ptp(gaps) < 0.2 * gaps.mean() else []


def _plot(
    panel: Panel,
    x: Ruler | None,
    y: Ruler,
    names: list[Word],
    words: list[Word],
    context: str,
    report: Report,
) -> Chart | None:
    left, right = x.span if x else (names[0].centre[0], names[-1].centre[0])
    window = (left, y.span[0], right, y.span[1])
    foot = x.level if x else names[0].centre[1]
    lattice = remove_lattice(panel.rgb, panel.scale, window, (x, y), (y.level, foot))
    mm, height = panel.scale.mm, y.height
    slots = [slot for ruler in (x, y) if ruler for slot in ruler.slots()]
    own = Report(set_aside=[shapely.box(*slot.box) for slot in slots])
    parts = trace_parts(lattice.rgb, panel.scale, [*panel.words, *slots])
    if parts.shapes:
        styling.drop_backdrop(parts, mm, own)
    _drop_ticks(parts, lattice, window, height, own)
    legend = take_legend(panel, words, parts, own)
    rest = [word for word in words if word not in [swatch.word for swatch in legend]]
    rest = [
        word
        for word in rest
        if not (word.value == 0 and x and word.distance(np.array([x.origin, y.origin])) < 1.5 * height)
    ]
    cartesian = bool(
        x
        and (
            (min(float(x.value(left)), float(y.value(window[3]))) < -1e-6 and y.level > left - 3 * height)
            or {"x", "y"} <= {word.text for word in rest}
        )
    )
    titles, heading, rest = _titles(paragraphs(rest, parts.traces), lattice, window, (y.level, foot), height)
    match = fidelity.compare(lattice.rgb, parts, panel.scale, own.set_aside)
    if strays := [
        mark
        for mark in parts.marks
        if not cartesian and (mark.shape.bounds[2] < y.level or mark.shape.bounds[1] > max(foot, window[3]))
    ]:
        parts.remove(strays, own)
        spot = fidelity.where(np.array(strays[0].shape.centroid.coords[0]), words, panel.rgb.shape)
        own.doubts.append(f"Marks outside the axes are not drawn, and may be text: {spot}.")
    for trace in parts.traces:
        trace.role = "detail" if trace.border or trace.length < 14 * mm else "data"
    drawing = drawing_of(parts, rest, legend, context, mm, own)
    spots = shapely.points(np.reshape([dot.at for dot in parts.dots], (-1, 2)))
    neighbours = np.bincount(shapely.STRtree(spots).query(spots, "dwithin", 5 * mm)[0])
    if (overlapping := int((neighbours > 1).sum())) > _MOST_OVERLAPPING:
        raise Declined(
            f"{overlapping} plotted points would overlap by touch. The graph needs a table of its data, "
            "or a summary."
        )
    if overlapping:
        own.doubts.append(
            f"{overlapping} plotted points are too close to feel apart, and may hide others: "
            "give their values in a note."
        )
    extent = bounds(drawing) if parts.shapes else window
    reach = [
        [*lattice.grid[axis], *_within_grid(extent[axis::2], lattice.grid[axis], height)] for axis in (0, 1)
    ]
    y_scale = y.scale(reach[1], titles[1])
    if x:
        x_scale = x.scale(reach[0], titles[0])
    else:
        low, high = min(left - height, *reach[0]), max(right + height, *reach[0])
        x_scale = Scale(
            low, high, titles[0], names=tuple((float(word.centre[0]), word.text) for word in names)
        )
        own.doubts.append(
            "Check that the names that matter are on the level axis, which may be thinned: "
            f"{quoted([w.text for w in names])}."
        )
    in_units = moved(
        drawing,
        lambda points: np.column_stack([x.value(points[:, 0]) if x else points[:, 0], y.value(points[:, 1])]),
    )
    gridded = len(lattice.grid[0]) + len(lattice.grid[1]) > 2
    report.notes += [EDGE_VALUES if cartesian else REDRAWN, *own.notes]
    report.doubts += own.doubts
    return Chart(
        [partial(_on_axes, replace(in_units, heading=heading), x_scale, y_scale, cartesian, gridded)],
        match,
        [*names, *words],
    )


def _within_grid(pixels: tuple[float, ...], grid: list[float], height: float) -> list[float]:
    """A curve's arrowhead may stick out of the grid, which is no reason to lengthen the axis."""
    if len(grid) < 3:
        return list(pixels)
    return [pixel for pixel in pixels if not min(grid) - 1.5 * height < pixel < max(grid) + 1.5 * height]


def _drop_ticks(parts: Parts, lattice: Lattice, window: Box, height: float, report: Report) -> None:
    """Remove what is left of the axes and the frame: ticks and arrowheads."""
    far = 1e4
    strips = []
    for axis, spine in enumerate(lattice.axes):
        rules = [*lattice.grid[axis], *([] if spine is None else [spine])]
        for place in {min(rules), max(rules), *([] if spine is None else [spine])} if rules else ():
            reach = 0.95 * height + 3
            strips.append(
                shapely.box(place - reach, -far, place + reach, far)
                if axis == 0
                else shapely.box(-far, place - reach, far, place + reach)
            )
    zone = shapely.union_all(strips)
    inside = shapely.box(*window).buffer(0.5 * height)
    ticks = [
        trace
        for trace in parts.traces
        if zone.contains(trace.shape)
        and trace.length < 3 * height
        and (colours.same_ink(trace.colour, lattice.ink) or trace.length < 0.4 * height)
    ]
    ends = [
        dot
        for dot in parts.dots
        if zone.contains(dot.shape)
        and (
            dot.radius < 0.16 * height
            or (not inside.contains(dot.shape) and colours.same_ink(dot.colour, lattice.ink))
        )
    ]
    parts.remove([*ticks, *ends], report)
    report.set_aside.append(
        zone.difference(shapely.union_all([dot.shape.buffer(2 * dot.radius) for dot in parts.dots]))
    )


def _titles(
    words: list[Word], lattice: Lattice, window: Box, feet: tuple[float, float], height: float
) -> tuple[list[str | None], str | None, list[Word]]:
    """The titles of the level and upright axes, the chart's heading, and the other words."""
    left, top, right, bottom = window
    top = min(top, *lattice.grid[1], top)
    spine_x, spine_y = (feet[axis] if (spine := lattice.axes[axis]) is None else spine for axis in (0, 1))
    beyond = [
        w
        for w in words
        if w.box[0] > right
        and abs(w.centre[1] - spine_y) < 2 * height
        and (not w.wordy or w.centre[1] > spine_y)
    ]
    under = [w for w in words if w.box[1] > max(feet[1], bottom) + 0.4 * height]
    atop = [
        w
        for w in words
        if w.box[3] < top
        and w.distance(np.array([spine_x, w.centre[1]])) < 1.5 * height
        and w.centre[0] < spine_x + (right - left) / 4
    ]
    beside = [w for w in words if w.box[2] < min(feet[0], left) and w.centre[1] < bottom]
    level = min(under or beyond, key=lambda w: w.box[1], default=None)
    upright = max(beside or atop, key=lambda w: w.box[2], default=None)
    heads = [
        w
        for w in words
        if w.box[3] < top and w is not upright and w.wordy and w.box[0] < (left + right) / 2 < w.box[2]
    ]
    rest = [word for word in words if word not in (level, upright, *heads)]
    return (
        [word.text if word else None for word in (level, upright)],
        " ".join(word.text for word in heads) or None,
        rest,
    )


def _on_axes(data: Drawing, x: Scale, y: Scale, cartesian: bool, gridded: bool, room: Room) -> Drawing:
    """`data` is in the axes' units."""
    sketch = Sketch(room)
    frame = (axes.plane_frame if cartesian else axes.chart_frame)(sketch, x, y)
    edges = np.array([(frame.x.start, frame.y.end), (frame.x.end, frame.y.start)])

    def place(points: np.ndarray) -> np.ndarray:
        placed = np.array([frame.at(point) for point in points])
        for edge in edges:  # a line that stopped at the side of an axis's stroke goes on to its centre
            placed[[0, -1]] = np.where(np.abs(placed[[0, -1]] - edge) < _SNAP_MM, edge, placed[[0, -1]])
        return placed

    data = moved(data, place)
    window = shapely.box(frame.x.start, frame.y.end, frame.x.end, frame.y.start)
    covered = [shapely.Polygon(area.outline).buffer(sketch.gap / 2) for area in data.areas]
    covered += [
        shapely.LineString(line.points).buffer(sketch.gap)
        for line in data.lines
        if line.dashed and _is_square(line.points)
    ]
    avoid = shapely.union_all(covered) if gridded else window.buffer(-MIN_SHAPE / 2)
    if cartesian:
        axes.plane_grid(sketch, frame, avoid)
    elif gridded:
        axes.chart_grid(sketch, frame, avoid)
    curves = [
        shapely.LineString(line.points) for line in (*data.lines, *(arrow.shaft for arrow in data.arrows))
    ]
    for index, line in enumerate(sketch.lines):  # a tick that data passes close by keeps only its outer half
        tick = shapely.LineString(line.points)
        if line.role == "tick" and any(0 < tick.distance(curve) < room.spacing for curve in curves):
            sketch.lines[index] = replace(line, points=next(paths(tick.difference(window)), line.points))
    sketch.lines += data.lines
    sketch.areas += data.areas
    sketch.points += data.points
    sketch.arrows += data.arrows
    sketch.key += data.key
    left, top, right, bottom = window.bounds
    for label in data.labels:
        at = (min(max(label.at[0], left), right), min(max(label.at[1], top), bottom))
        sketch.labels.append(replace(label, at=at, side=None, inside=label.inside or label.side == "centre"))
    return sketch.finish(data.heading)


def _is_square(points: tuple[tuple[float, float], ...]) -> bool:
    return bool(np.ptp(points, axis=0).min() < 1)
