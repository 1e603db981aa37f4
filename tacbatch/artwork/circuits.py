"""Finds the fine symbols of a circuit, zigzags and plates, and redraws them large enough to feel."""

from itertools import groupby

import numpy as np
import shapely
from shapely.ops import substring

from tacbatch.artwork.parts import Trace
from tacbatch.drawing.curves import Points, cross, polygon, trim, unit

_PLATE_GAP_MM, _LONG_PLATE_MM = 7.0, 22.0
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


def enlarge_symbols(traces: list[Trace], mm: float) -> bool:
    """Redraw the zigzags and plates that have room. Says whether there were any."""
    changed = _part_plates(traces, mm)
    for trace in traces:
        for teeth in zigzags(trace.points, mm):
            others = [other for other in traces if other is not trace]
            if (redrawn := _redrawn(trace, teeth, others, mm)) is not None:
                trace.points, changed = redrawn, True
    return changed


def _part_plates(traces: list[Trace], mm: float) -> bool:
    """Space out each row of close plates that has a wire at both ends: a cell, a battery or a capacitor."""
    changed = False
    for axis in (0, 1):
        plates = [t for t in traces if t.runs_along(1 - axis) and 2 * mm < t.length < 30 * mm and not t.dashed]
        rows: list[list[Trace]] = []
        for plate in sorted(plates, key=lambda plate: plate.middle[axis]):
            near = [row for row in rows if (np.abs(row[-1].middle - plate.middle)[[axis, 1 - axis]] < (_PLATE_GAP_MM * mm, mm)).all()]
            if near:
                near[0].append(plate)
            else:
                rows.append([plate])
        for row in (row for row in rows if len(row) > 1):
            wires = [
                [(t, end) for t in traces if t not in row for end in (0, -1) if np.hypot(*(t.points[end] - plate.middle)) < 1.3 * mm]
                for plate in (row[0], row[-1])
            ]
            if all(len(own) == 1 for own in wires):
                middle = (row[0].middle + row[-1].middle) / 2
                zoom = max(1.0, min(_LONG_PLATE_MM * mm / max(plate.length for plate in row), 2.0))
                for index, plate in enumerate(row):
                    points = np.array([middle, middle])
                    points[:, axis] += (index - (len(row) - 1) / 2) * _PLATE_GAP_MM * mm
                    points[:, 1 - axis] += np.array([-0.5, 0.5]) * plate.length * zoom
                    plate.points, plate.role = points, "mark"
                for ((wire, end),), plate in zip(wires, (row[0], row[-1]), strict=True):
                    points = wire.points[:: 1 if end else -1]
                    shift = min(float(np.hypot(*(points[-1] - plate.middle))) + mm, wire.length / 2)
                    wire.points = np.vstack([trim(points, 0, shift), plate.middle])[:: 1 if end else -1]
                changed = True
    return changed


def _redrawn(trace: Trace, teeth: Points, others: list[Trace], mm: float) -> Points | None:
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
            return np.vstack([before, points, after])
    return None
