"""Finds the fine symbols of a circuit, zigzags and plates, and redraws them large enough to feel."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely.ops import substring

from tacbatch.artwork.parts import Trace
from tacbatch.drawing.curves import Points, cross, length, polygon, resample, trim, unit
from tacbatch.drawing.skeleton import Stroke, sample

_PLATE_GAP_MM, _LONG_PLATE_MM = 7.0, 22.0
_SHORTEST_WIRE_MM, _LONGEST_ZIGZAG_MM = 7, 60
_PITCH_MM, _REACH_MM = 5.0, 4.5  # from one tooth to the next, and from the line to a tooth's tip


@dataclass(frozen=True)
class Zigzag:
    ends: Points
    reach: float  # from the line to a tooth's tip
    teeth: int

    @property
    def place(self) -> shapely.Polygon:
        return shapely.LineString(self.ends).buffer(self.reach, cap_style="flat")


def find_zigzags(ink: np.ndarray, strokes: list[Stroke], width: float, mm: float) -> list[Zigzag]:
    """Look between each two straight wires that point at each other, for ink that swings from side to
    side."""
    tips = []
    for stroke in strokes:
        for a, b in pairwise(polygon(stroke.points, 0.5 * mm)):
            if np.hypot(*(b - a)) > _SHORTEST_WIRE_MM * mm:
                tips += [(b, unit(b - a)), (a, unit(a - b))]
    if not tips:
        return []
    places, ways = np.array(tips).transpose(1, 0, 2)
    found: list[Zigzag] = []
    for a, b in sorted(KDTree(places).query_pairs(_LONGEST_ZIGZAG_MM * mm)):
        gap = places[b] - places[a]
        facing = ways[a] @ ways[b] < -0.99 and gap @ ways[a] > 5 * mm and abs(cross(gap, ways[a])) < 1.2 * mm
        zigzag = _between(ink, places[[a, b]], width) if facing else None
        if zigzag and not any(other.place.intersects(zigzag.place) for other in found):
            found.append(zigzag)
    return found


def _between(ink: np.ndarray, ends: Points, width: float) -> Zigzag | None:
    way, span = unit(ends[1] - ends[0]), length(ends)
    aside = np.arange(-round(0.42 * span), round(0.42 * span) + 1)
    grid = resample(ends)[:, None] + np.outer(aside, (way[1], -way[0]))
    strip = sample(ink, grid.reshape(-1, 2)).reshape(-1, len(aside))
    # Only the ink that hangs together with the wire counts.
    _, pieces = cv2.connectedComponents(strip.astype(np.uint8))
    strip &= pieces == pieces[0, len(aside) // 2]
    runs = (strip & ~np.roll(strip, 1, 1)).sum(1)
    if not runs.all() or (runs > 1).mean() > 0.15 or strip[:, [0, -1]].any():
        return None
    swing = (strip * aside).sum(1) / strip.sum(1)
    sides = np.sign(swing[np.abs(swing) > max(0.6 * width, 0.4 * np.abs(swing).max())])
    teeth = 1 + int(np.count_nonzero(np.diff(sides)))
    return Zigzag(ends, float(np.abs(aside[strip.any(0)]).max()) + 2, teeth) if teeth > 3 else None


def with_teeth(traces: list[Trace], zigzag: Zigzag, mm: float) -> None:
    """Put a zigzag back on the straight wire that stood in for it, as large as there is room for."""
    middle, way = zigzag.ends.mean(0), unit(zigzag.ends[1] - zigzag.ends[0])
    wire = min(traces, key=lambda trace: trace.shape.distance(shapely.Point(middle)))
    shape, others = wire.shape, [trace.shape for trace in traces if trace is not wire]
    along = shape.project(shapely.Point(middle))
    pitch = max(_PITCH_MM * mm, length(zigzag.ends) / zigzag.teeth)
    reach = max(_REACH_MM * mm, 0.8 * zigzag.reach)
    sizes = [(count, pitch, reach) for count in (min(zigzag.teeth, 6), 4)]
    for count, step, height in (*sizes, (4, length(zigzag.ends) / 4, 0.8 * zigzag.reach)):
        half = count * step / 2
        before, after = (
            shapely.get_coordinates(substring(shape, *span))
            for span in ((0, max(0, along - half)), (along + half, shape.length))
        )
        onward = unit(after[0] - before[-1])
        steps = (np.arange(count) - count / 2 + 0.5) * step
        teeth = (
            (before[-1] + after[0]) / 2
            + np.outer(steps, onward)
            + np.outer((-1) ** np.arange(count) * height, (way[1], -way[0]))
        )
        straight = np.hypot(*(after[0] - before[-1])) > 1.98 * half
        if straight and not shapely.dwithin(others, shapely.LineString(teeth), 4.5 * mm).any():
            break
    wire.points = np.vstack([before, teeth, after])
    wire.tinted = None  # its shape sets a resistor apart, whatever its colour


def part_plates(traces: list[Trace], mm: float) -> bool:
    """Space out each row of close plates that has a wire at both ends: a cell, a battery or a capacitor."""
    changed = False
    for axis in (0, 1):
        plates = [
            t for t in traces if t.runs_along(1 - axis) and 2 * mm < t.length < 30 * mm and not t.dashed
        ]
        rows: list[list[Trace]] = []
        for plate in sorted(plates, key=lambda plate: plate.middle[axis]):
            near = [
                row
                for row in rows
                if (np.abs(row[-1].middle - plate.middle)[[axis, 1 - axis]] < (_PLATE_GAP_MM * mm, mm)).all()
            ]
            if near:
                near[0].append(plate)
            else:
                rows.append([plate])
        for row in (row for row in rows if len(row) > 1):
            wires = [
                [
                    (t, end)
                    for t in traces
                    if t not in row
                    for end in (0, -1)
                    if np.hypot(*(t.points[end] - plate.middle)) < 1.3 * mm
                ]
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
