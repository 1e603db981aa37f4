"""Breaks the lesser line where two things would otherwise run together (SP-3, PT-2)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from tacbatch.drawing.proximity import cut_up, near_pairs
from tacbatch.sheets.geometry import CLEAR, cut, points_of, reach, skeleton, widen
from tacbatch.sheets.model import Mark, Medium

SHORTEST_PIECE = 2.5  # of a line that has been broken
MOST_PASSES = 3
ON_LINE = 1.0  # a point whose centre is this near a line is on it


def footprint(mark: Mark, medium: Medium) -> shapely.Geometry:
    """The space that a mark covers, with a symbol's hollow, wherever the grid puts it."""
    core = skeleton(mark)
    return widen(core.convex_hull if mark.role in ("point", "feature") else core, reach(mark.width, medium))


def clear_round_points(lines: Sequence[Mark], points: Sequence[Mark], medium: Medium) -> list[Mark]:
    """Gives each point its blank ring. A line that the point is on stays joined to it, and a ring stays hollow."""
    lines = list(lines)
    if not lines or not points:
        return lines
    tree = shapely.STRtree([skeleton(line) for line in lines])
    for point in points:
        vertices, body = points_of(point), footprint(point, medium)
        centre = shapely.Point((vertices.min(axis=0) + vertices.max(axis=0)) / 2)
        for index in tree.query(body, "dwithin", CLEAR + reach(medium.weights["heavy"], medium)):
            line = lines[index]
            if tree.geometries[index].distance(centre) > ON_LINE + line.width / 2:
                lines[index] = cut(line, widen(body, CLEAR + reach(line.width, medium)), SHORTEST_PIECE)
            elif not point.filled and point.paths[0][0] == point.paths[0][-1] and len(point.paths[0]) > 1:
                lines[index] = cut(
                    line, shapely.Polygon(point.paths[0]).buffer(max(line.width - point.width, 0) / 2)
                )
    return [line for line in lines if line.paths]


def clear_grid(
    grid: Sequence[Mark], keep_out: shapely.Geometry, others: Sequence[Mark], medium: Medium
) -> list[Mark]:
    """The grid without what lies in `keep_out`, or near a data line, or so near another line as to blur it."""
    if not grid:
        return []
    radius = max(reach(mark.width, medium) for mark in grid)
    stronger = [footprint(mark, medium) for mark in others if mark.role in ("data", "lead", "arrowhead")]
    region = widen(shapely.union_all(stronger).simplify(0.03), CLEAR + radius).union(widen(keep_out, radius))
    grid = [cut(mark, region, SHORTEST_PIECE) for mark in _merged(grid)]
    lines = [mark for mark in others if mark.role not in ("data", "lead", "arrowhead")]
    for _ in range(MOST_PASSES):
        blurred = _near_misses([mark for mark in grid if mark.paths], lines, medium)
        if blurred.is_empty:
            break
        grid = [cut(mark, blurred, SHORTEST_PIECE) for mark in grid]
    return [mark for mark in grid if mark.paths]


def _merged(grid: Sequence[Mark]) -> list[Mark]:
    """One mark for each style of grid line."""
    styles: dict[tuple[str, float], Mark] = {}
    for mark in grid:
        earlier = styles.get((mark.kind, mark.width))
        styles[mark.kind, mark.width] = replace(mark, paths=earlier.paths + mark.paths) if earlier else mark
    return list(styles.values())


def _near_misses(grid: Sequence[Mark], lines: Sequence[Mark], medium: Medium) -> shapely.Geometry:
    """The clear space needed by each stretch of line that a grid line comes near without meeting it."""
    paths = [(path, mark) for mark in [*grid, *lines] for path in mark.paths if len(path) > 1]
    if not grid or not paths:
        return shapely.Polygon()
    segments = cut_up([path for path, _ in paths])
    radii = np.array([mark.width / 2 for _, mark in paths])
    within = CLEAR + 2 * medium.slack + (medium.grid.dot / 2 if medium.grid else 0)
    pairs = near_pairs(segments, radii, within)
    is_grid = np.array([mark.role == "grid" for _, mark in paths])[segments.path]
    missed = pairs.pinched & is_grid[pairs.first]
    other = np.unique(pairs.second[missed & ~is_grid[pairs.second]])
    stretches = shapely.linestrings(np.stack([segments.starts[other], segments.ends[other]], axis=1))
    distance = within + radii[segments.path[other]] + radii[0] + 0.1
    # The cut ends of two grid lines can face each other across a corner that has gone: shorten one.
    corners = missed & is_grid[pairs.second] & (pairs.narrowest == np.arange(len(missed)))
    spans = segments.ends - segments.starts
    corners &= np.abs((spans[pairs.first] * spans[pairs.second]).sum(axis=1)) < 0.5
    ends = shapely.buffer(shapely.points(pairs.on_second[corners]), within + 2 * radii[0] + 0.1, quad_segs=4)
    own = shapely.buffer(shapely.points(pairs.on_first[corners]), within, quad_segs=4)
    blurred = [*shapely.buffer(stretches, distance, quad_segs=4), *shapely.intersection(ends, own)]
    return shapely.union_all(blurred)
