"""Finds fine zigzags, such as resistors, and redraws them large enough to feel."""

from itertools import groupby

import numpy as np
import shapely
from shapely.ops import substring

from tacbatch.artwork.parts import Trace
from tacbatch.drawing.curves import Points, cross, polygon, unit

_LONGEST_SIDE_MM = 10
_PITCH_MM, _REACH_MM = 5.0, 4.5  # from one tooth to the next, and from the line to a tooth's tip


def zigzags(points: Points, mm: float) -> list[Points]:
    """The corners of each run of four or more short sides that turn sharply left and right."""
    corners = polygon(points, 0.45 * mm)
    if len(corners) < 5:
        return []
    sides = np.diff(corners, axis=0)
    turns = np.arctan2(cross(sides[:-1], sides[1:]), (sides[:-1] * sides[1:]).sum(1))
    short = np.hypot(*sides[1:-1].T) < _LONGEST_SIDE_MM * mm
    teeth = short & (turns[:-1] * turns[1:] < 0) & (np.minimum(np.abs(turns[:-1]), np.abs(turns[1:])) > 0.65)
    runs = [[index for index, _ in run] for sharp, run in groupby(enumerate(teeth), lambda pair: pair[1]) if sharp]
    found = [(corners[run[0] + 1 : run[-1] + 3], np.abs(turns[run[0] : run[-1] + 2])) for run in runs if len(run) > 2]
    return [run for run, angles in found if np.median(angles) > 1.7]  # a staircase turns only a right angle


def enlarge(traces: list[Trace], mm: float) -> list[shapely.Geometry]:
    """Redraw each zigzag on a straight line with larger teeth, where there is room. Returns the places changed."""
    changed = []
    for trace in traces:
        for teeth in zigzags(trace.points, mm):
            if (redrawn := _redrawn(trace, teeth, [other for other in traces if other is not trace], mm)) is not None:
                trace.points, place = redrawn
                changed.append(place)
    return changed


def _redrawn(trace: Trace, teeth: Points, others: list[Trace], mm: float) -> tuple[Points, shapely.Geometry] | None:
    shape = trace.shape
    first, last = sorted(shape.project(shapely.Point(tooth)) for tooth in teeth[[0, -1]])
    lead = float(np.median(np.hypot(*np.diff(teeth, axis=0).T)))
    for count in (6, 4):
        extra = max(0.0, count * _PITCH_MM * mm - float(np.hypot(*(teeth[-1] - teeth[0])))) / 2 + lead
        if first < extra or last + extra > shape.length:
            continue
        before, after = (shapely.get_coordinates(substring(shape, *span)) for span in ((0, first - extra), (last + extra, shape.length)))
        way = unit(after[0] - before[-1])
        if np.abs(cross(teeth.mean(0) - before[-1], way)) > 1.5 * mm or len(before) < 2 or len(after) < 2:
            continue
        middle, normal = (before[-1] + after[0]) / 2, np.array([way[1], -way[0]])
        along = np.array([-count / 2, *(np.arange(count) - count / 2 + 0.5), count / 2]) * _PITCH_MM
        across = np.array([0, *((-1) ** np.arange(count)), 0]) * _REACH_MM
        points = middle + (np.outer(along, way) + np.outer(across, normal)) * mm
        place = shapely.MultiPoint(points).convex_hull
        if not any(other.shape.dwithin(place, 3.5 * mm) for other in others):
            return np.vstack([before, points, after]), place.buffer(mm)
    return None
