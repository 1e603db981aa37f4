"""Breaks the lesser line where two things would otherwise run together (SP-3, PT-2)."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from tacbatch.drawing.model import XY
from tacbatch.drawing.proximity import Pairs, Segments, cut_up, near_pairs
from tacbatch.sheets.geometry import ARC_ALLOWANCE, ARC_SEGMENTS, CLEAR, cut, reach, skeleton, widen
from tacbatch.sheets.model import Mark, Medium

SHORTEST_PIECE = 2.5  # of a line that has been broken
MOST_PASSES = 3
ON_LINE = 1.0  # a point whose centre is this near a line is on it


def footprint(mark: Mark, medium: Medium) -> shapely.Geometry:
    """The space that a mark covers, with a symbol's hollow, wherever the grid puts it."""
    core = skeleton(mark)
    return widen(core.convex_hull if mark.role in ("point", "feature") else core, reach(mark.width, medium))


def clear_round_points(lines: Sequence[Mark], points: Sequence[Mark], medium: Medium) -> list[Mark]:
    """Gives each point its blank ring. A line through a point stays joined to it, and a ring stays hollow."""
    if not lines or not points:
        return list(lines)
    cleared, broken = _rings(lines, points, medium)
    if not broken:
        return cleared
    # One point's ring can take a line away from the next point, which then needs a ring of its own.
    cleared, _ = _rings(cleared, points, medium)
    return _draw_back(cleared, _ends(cleared) - _ends(lines), [], points, medium)


def _rings(lines: Sequence[Mark], points: Sequence[Mark], medium: Medium) -> tuple[list[Mark], bool]:
    """The lines cut for each point in turn, and whether any was broken for merely passing one."""
    lines, broken = list(lines), False
    tree = shapely.STRtree([skeleton(line) for line in lines])
    for point in points:
        body, core = footprint(point, medium), skeleton(point)
        is_hollow = not point.filled and len(point.paths) == 1 and len(point.paths[0]) > 1
        for index in tree.query(body, "dwithin", CLEAR + reach(medium.weights["heavy"], medium)):
            line, whole = lines[index], tree.geometries[index]
            if whole.distance(core.envelope.centroid) <= ON_LINE + line.width / 2:
                if is_hollow:
                    lines[index] = cut(line, core.convex_hull.buffer(max(line.width - point.width, 0) / 2))
            elif not _ends_in(line, core.convex_hull, point.width / 2):
                lines[index] = cut(line, widen(body, CLEAR + reach(line.width, medium)), SHORTEST_PIECE)
                broken |= lines[index] is not line
    return [line for line in lines if line.paths], broken


def _ends_in(line: Mark, body: shapely.Geometry, radius: float) -> bool:
    return any(body.dwithin(shapely.Point(end), radius + line.width / 2) for end in _ends([line]))


def _ends(marks: Sequence[Mark]) -> set[XY]:
    return {end for mark in marks for path in mark.paths for end in (path[0], path[-1])}


def clear_grid(
    grid: Sequence[Mark], keep_out: shapely.Geometry, others: Sequence[Mark], medium: Medium
) -> list[Mark]:
    """The grid without what lies in `keep_out`, near a data line, or so near a line as to blur it."""
    if not grid:
        return []
    radius = max(reach(mark.width, medium) for mark in grid)
    stronger = [footprint(mark, medium) for mark in others if mark.role in ("data", "lead", "arrowhead")]
    region = widen(shapely.union_all(stronger).simplify(0.03), CLEAR + radius).union(widen(keep_out, radius))
    cleared = [cut(mark, region, SHORTEST_PIECE) for mark in _merged(grid)]
    lines = [mark for mark in others if mark.role not in ("data", "lead", "arrowhead")]
    for _ in range(MOST_PASSES):
        misses = _near_misses([*cleared, *lines], medium)
        if misses is None:
            return [mark for mark in cleared if mark.paths]
        blurred = _space_of_stronger(*misses, radius, medium)
        if blurred.is_empty:
            break
        cleared = [cut(mark, blurred, SHORTEST_PIECE) for mark in cleared]
    return _draw_back(cleared, _ends(cleared) - _ends(grid), lines, [], medium)


def _merged(grid: Sequence[Mark]) -> list[Mark]:
    """One mark for each style of grid line."""
    styles: dict[tuple[str, float], Mark] = {}
    for mark in grid:
        earlier = styles.get((mark.kind, mark.width))
        styles[mark.kind, mark.width] = replace(mark, paths=earlier.paths + mark.paths) if earlier else mark
    return list(styles.values())


def _within(medium: Medium) -> float:
    """The gap, as drawn, that is sure to leave 3 mm once raised."""
    return CLEAR + 2 * medium.slack + (medium.grid.dot / 2 if medium.grid else 0)


def _near_misses(marks: Sequence[Mark], medium: Medium) -> tuple[list[Mark], Segments, Pairs] | None:
    """The mark of each path, and where paths come near without meeting. None if none do."""
    owners = [mark for mark in marks for _ in mark.paths]
    if not owners:
        return None
    segments = cut_up([path for mark in marks for path in mark.paths])
    pairs = near_pairs(segments, np.array([mark.width / 2 for mark in owners]), _within(medium))
    return (owners, segments, pairs) if pairs.pinched.any() else None


def _space_of_stronger(
    owners: Sequence[Mark], segments: Segments, pairs: Pairs, radius: float, medium: Medium
) -> shapely.Geometry:
    """The clear space needed by each stretch of line that a grid line nearly meets. Grid lines come first."""
    is_grid = np.array([mark.role == "grid" for mark in owners])[segments.path]
    missed = np.unique(pairs.second[pairs.pinched & is_grid[pairs.first] & ~is_grid[pairs.second]])
    stretches = shapely.linestrings(np.stack([segments.starts[missed], segments.ends[missed]], axis=1))
    radii = np.array([mark.width / 2 for mark in owners])[segments.path[missed]]
    distances = (_within(medium) + radii + radius) * ARC_ALLOWANCE
    return shapely.union_all(shapely.buffer(stretches, distances, quad_segs=ARC_SEGMENTS))


def _draw_back(
    marks: list[Mark], cut_ends: set[XY], others: Sequence[Mark], points: Sequence[Mark], medium: Medium
) -> list[Mark]:
    """Shortens cut ends that now face another line too closely, as where a crossing has gone."""
    bodies = shapely.GeometryCollection([skeleton(point) for point in points])
    cut_ends = {end for end in cut_ends if not bodies.dwithin(shapely.Point(end), ON_LINE)}
    for _ in range(MOST_PASSES):
        if not cut_ends or (misses := _near_misses([*marks, *others], medium)) is None:
            break
        pairs, holes = misses[2], []
        for pair in np.unique(pairs.narrowest[pairs.pinched]):
            lack = _within(medium) - pairs.gap[pair] + 0.2
            for place in (pairs.on_first[pair], pairs.on_second[pair]):
                if any(math.dist(place, end) < 1e-6 for end in cut_ends):
                    holes.append(shapely.Point(place).buffer(lack, quad_segs=ARC_SEGMENTS))
        if not holes:
            break
        whole = _ends(marks) - cut_ends
        marks = [cut(mark, shapely.union_all(holes), SHORTEST_PIECE) for mark in marks]
        cut_ends = _ends(marks) - whole
    return [mark for mark in marks if mark.paths]
