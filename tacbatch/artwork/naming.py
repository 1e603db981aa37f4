"""Decides what each label names."""

from dataclasses import replace

import numpy as np
import shapely

from tacbatch.artwork.leads import Lead
from tacbatch.artwork.parts import Parts, Trace
from tacbatch.artwork.words import ATOM, Word
from tacbatch.drawing.curves import heading
from tacbatch.drawing.model import XY, Label, Side

_HALF_TICK_MM = 6.5
_PINNED_MM = 45  # a wider label above or below a line's end becomes a code
_APART = 2.2  # capital heights from everything, beyond which text is a title or a statement, not a name


def xy(point: np.ndarray) -> XY:
    return round(float(point[0]), 2), round(float(point[1]), 2)


def mark_scales(parts: Parts, words: list[Word], mm: float) -> None:
    """Give the roles of axis and tick to long straight lines and the short ones across them."""
    for axis in (0, 1):
        for line in [t for t in parts.traces if t.runs_along(axis) and t.length > 60 * mm and not t.dashed]:
            level, shape = line.points[0, 1 - axis], line.shape
            ticks = [
                t
                for t in parts.traces
                if t.runs_along(1 - axis) and t.length < 22 * mm and t.shape.dwithin(shape, mm)
            ]
            named = [tick for tick in ticks if any(_value_side(word, tick) for word in words)]
            if len(named) < 2:
                continue
            line.role = "axis"
            for tick in ticks:
                tick.role = "tick"
                if np.diff(sorted(t.points[0, axis] for t in ticks)).min() > 8 * mm and not tick.dashed:
                    ends = np.array([tick.points.mean(0)] * 2)
                    half = max(_HALF_TICK_MM * mm, *np.abs(tick.points[:, 1 - axis] - level))
                    ends[:, 1 - axis] = level - half, level + half
                    others = [
                        t.shape for t in parts.traces if t is not tick and not t.shape.dwithin(tick.shape, mm)
                    ]
                    if not shapely.dwithin(others, shapely.LineString(ends), 4 * mm).any():
                        tick.points = ends


def _value_side(word: Word, line: Trace) -> tuple[np.ndarray, Side] | None:
    """The end of a level or upright line that a label is lined up with, and the label's side of it."""
    for points in (line.points, line.points[::-1]):
        end, way = points[-1], heading(points, word.height)
        axis = int(np.abs(way).argmax())
        offset = word.centre - end
        lined_up = abs(offset[1 - axis]) < 0.55 * word.height and offset @ way > 0 and abs(way[axis]) > 0.99
        if lined_up and word.distance(end) < 1.3 * word.height:
            sides: tuple[Side, ...] = ("left", "right", "above", "below")
            return end, sides[2 * axis + int(way[axis] > 0)]
    return None


def atoms_among(words: list[Word], parts: Parts) -> list[Word]:
    """The atoms of a structural formula: element symbols at the ends of plain straight lines."""
    bonds = [trace for trace in parts.traces if not trace.closed and not any(trace.heads)]
    symbols = [word for word in words if ATOM.fullmatch(word.text)]

    def at_end(word: Word, points: np.ndarray) -> bool:
        onward = points[-1] + heading(points, word.height) * np.linspace(0, 1.1 * word.height, 6)[:, None]
        return bool(word.distance(onward).min() < 0.1 * word.height)

    ends = [
        [[w for w in symbols if at_end(w, way)] for way in (bond.points, bond.points[::-1])] for bond in bonds
    ]
    bonded = [word for pair in ends for end in pair for word in end]
    between = sum(all(pair) for pair in ends)
    hydrogens = any("H" in word.text or "O" in word.text for word in bonded)
    return symbols if between or (hydrogens and len(set(bonded)) > 0.7 * len(words)) else []


def labels_for(words: list[Word], leads: list[Lead], parts: Parts, mm: float) -> list[Label]:
    labels = [_led(lead, parts, mm) for lead in leads]
    led = {lead.word for lead in leads}
    atoms = atoms_among(words, parts)
    lines = [trace.shape for trace in parts.traces]
    cells = shapely.get_parts(shapely.polygonize([shapely.union_all(lines, grid_size=1)])) if lines else []
    regions = [*cells, *(fill.shape for fill in parts.fills)]
    for word in words:
        if word in atoms:
            labels.append(Label(word.text, xy(word.centre), side="centre"))
        elif word not in led:
            labels.append(_beside(word, parts, regions))
    clock = sorted(word.text for word in words) == sorted(map(str, range(1, 13)))
    return [replace(label, numeric_indicator=False) for label in labels] if clock else labels


def _led(lead: Lead, parts: Parts, mm: float) -> Label:
    end = shapely.Point(lead.target)
    marks = [part.shape for part in parts.marks]
    gaps = shapely.distance(marks, end) if marks else np.array([np.inf])
    on_a_line = gaps.min() < 1.6 * mm
    at = _nearest(marks[int(gaps.argmin())], end) if on_a_line else lead.target
    return Label(lead.word.text, xy(at), near=xy(lead.word.centre), inside=not on_a_line, lead=True)


def _nearest(shape: shapely.Geometry, to: shapely.Geometry) -> np.ndarray:
    return np.asarray(shapely.get_coordinates(shapely.shortest_line(shape, to))[0])


def _beside(word: Word, parts: Parts, regions: list[shapely.Polygon]) -> Label:
    text, centre, height = word.text, xy(word.centre), word.height
    box, middle = shapely.box(*word.box), shapely.Point(centre)
    number_line = any(trace.role == "axis" and any(trace.heads) for trace in parts.traces)
    for trace in parts.traces:
        if trace.role == "tick" and (found := _value_side(word, trace)):
            return Label(
                text,
                xy(found[0]),
                "value",
                found[1],
                numeric_indicator=not number_line,
                max_width=_PINNED_MM if found[1] in ("above", "below") else None,
            )

    uprights = [
        t
        for t in parts.traces
        if np.ptp(t.points[:, 1]) > word.box[3] - word.box[1]
        and 0 < t.points[:, 0].min() - word.box[2] < 8 * height
    ]
    if word.turned and uprights and word.box[0] < min(trace.points[:, 0].min() for trace in parts.traces):
        axis = max(uprights, key=lambda trace: np.ptp(trace.points[:, 1]) - trace.points[:, 0].min()).points
        return Label(text, xy(np.array([axis[:, 0].min(), axis[:, 1].min()])), "axis-title", "above")  # GR-3

    options = []  # how far, less for the kinds of part that labels most often name
    for dot in parts.dots:
        options.append((max(0, box.distance(dot.shape) - dot.radius) - 0.7 * height, dot.at))
    for trace in parts.traces:
        if (gap := box.distance(trace.shape)) < _APART * height:
            options.append((gap, _nearest(trace.shape, middle)))
            for points in () if trace.closed else (trace.points, trace.points[::-1]):
                towards = (
                    heading(points, 2 * height)
                    @ (word.centre - points[-1])
                    / (np.hypot(*(word.centre - points[-1])) or 1)
                )
                if towards > 0.75 and (reach := float(word.distance(points[-1]))) < 1.4 * height:
                    options.append((reach - 0.5 * height, points[-1]))
    gap, at = min(options, key=lambda option: option[0], default=(np.inf, word.centre))
    region = min((r for r in regions if r.contains(middle)), key=lambda r: r.area, default=None)
    if region is not None:
        snug = region.area < 12 * max(box.area, height**2) and region.centroid.distance(middle) < 1.2 * height
        # A name or an angle belongs to the space it is in; a measure, to the line beside it.
        reach = 0.25 if word.wordy or "°" in text else 1.7 if any(map(str.isdigit, text)) else 1.0
        if snug or gap > reach * height:
            return Label(text, centre, near=centre, inside=True)
    for trace in (
        parts.traces if not region else ()
    ):  # in line with a line's end, as a value on a sketch graph is
        if (found := _value_side(word, trace)) and np.hypot(*(found[0] - at)) < 0.6 * height:
            return Label(
                text,
                xy(found[0]),
                side=found[1],
                max_width=_PINNED_MM if found[1] in ("above", "below") else None,
            )
    if gap < _APART * height:
        return Label(text, xy(at), near=centre)
    return Label(text, centre, side="centre", max_width=150)
