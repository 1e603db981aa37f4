"""Lays out a structural formula: atoms stay in place, and bonds and dots make room for their braille."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import shapely

from tacbatch.drawing.curves import as_path, cross, unit
from tacbatch.drawing.model import Drawing, Line, NeedsRoom, Point, Room
from tacbatch.drawing.placing import bounds, moved

_SHORTEST_BOND = 7.0  # mm
_IDEAL_BOND = 20.0
_DOT = 3.5  # across an electron


def formula(drawing: Drawing, room: Room) -> Drawing:
    """`drawing` has its atoms as labels pinned by their centres. If they cannot fit, it is left to layout."""
    atoms = [label for label in drawing.labels if label.side == "centre" and not label.max_width]
    centres = np.array([atom.at for atom in atoms])
    if len(atoms) < 2:
        return drawing
    halves = np.array([(room.label_width(atom), room.label_height) for atom in atoms]) / 2 + room.gap
    nearest = min(float(np.hypot(*(a - b))) for a, b in combinations(centres, 2))
    owners = [int(np.hypot(*(centres - point.at).T).argmin()) for point in drawing.points]
    corners = np.vstack(
        [np.reshape(bounds(replace(drawing, points=())), (2, 2))] * bool(drawing.lines)
        + [[label.at for label in drawing.labels]]
    )
    margin = 2 * halves.max(0) + (2 * (_DOT + room.gap) if drawing.points else 0)
    fits = (np.array([room.width, room.height]) - margin) / np.maximum(np.ptp(corners, axis=0), 1e-6)
    scale = min(float(fits.min()), (2 * halves[:, 0].max() + _IDEAL_BOND + 2 * _DOT * bool(owners)) / nearest)
    placed = moved(drawing, lambda points: points * scale)
    centres = centres * scale
    boxes = [
        shapely.box(*(centre - half), *(centre + half)) for centre, half in zip(centres, halves, strict=True)
    ]
    if any(a.dwithin(b, _SHORTEST_BOND) for a, b in combinations(boxes, 2)):
        if room.height < 0.75 * room.width and fits[1] < fits[0]:
            raise NeedsRoom("There is no room for the formula; use larger paper.")
        return drawing
    lines = [
        piece
        for line in _bonds(placed.lines, centres, nearest * scale, room)
        for piece in _outside(line, boxes)
    ]
    return replace(
        placed,
        lines=tuple(lines),
        points=tuple(_electrons(placed.points, owners, centres, halves, room)),
        exact=True,
    )


def _bonds(lines: tuple[Line, ...], centres: np.ndarray, pitch: float, room: Room) -> list[Line]:
    """Run each straight line from atom to atom, and space the lines of a multiple bond."""
    between: dict[tuple[int, int], list[Line]] = {}
    others = []
    for line in lines:
        ends = np.array(line.points)[[0, -1]]
        gaps = np.hypot(*(centres[:, None] - ends).T)
        pair = gaps.argmin(1)
        way = unit(centres[pair[1]] - centres[pair[0]])
        if (
            pair[0] != pair[1]
            and gaps.min(1).max() < 0.55 * pitch
            and abs(cross(way, unit(ends[1] - ends[0]))) < 0.15
        ):
            between.setdefault((int(pair.min()), int(pair.max())), []).append(line)
        else:
            others.append(line)
    for (a, b), own in between.items():
        way = unit(centres[b] - centres[a])
        for index, line in enumerate(own):
            shift = np.array([-way[1], way[0]]) * (index - (len(own) - 1) / 2) * (room.spacing + 0.3)
            others.append(replace(line, points=as_path(centres[[a, b]] + shift)))
    return others


def _outside(line: Line, boxes: list[shapely.Polygon]) -> list[Line]:
    rest = shapely.LineString(line.points).difference(
        shapely.union_all([box.buffer(0.01, join_style="mitre") for box in boxes])
    )
    return [
        replace(line, points=tuple(part.coords), role="detail")
        for part in shapely.get_parts(rest)
        if part.length > 2
    ]


def _electrons(
    points: tuple[Point, ...], owners: list[int], centres: np.ndarray, halves: np.ndarray, room: Room
) -> list[Point]:
    """Set each dot on its own side of its atom, pairs side by side."""
    sides: dict[tuple[int, int, float], int] = {}
    for point, owner in zip(points, owners, strict=True):
        offset = np.array(point.at) - centres[owner]
        axis = int(np.abs(offset).argmax())
        side = (owner, axis, float(np.sign(offset[axis])))
        sides[side] = sides.get(side, 0) + 1
    dots = []
    for (owner, axis, sign), count in sides.items():
        for index in range(count):
            offset = np.full(2, (index - (count - 1) / 2) * (_DOT + room.gap))
            offset[axis] = sign * (halves[owner, axis] + _DOT / 2)
            dots.append(Point(as_path((centres[owner] + offset)[None])[0], size=_DOT))
    return dots
