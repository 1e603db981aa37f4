"""The geometry of marks: what they cover, and how they are moved and cut."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import cycle, pairwise

import numpy as np
import shapely
from numpy.typing import ArrayLike

from tacbatch.drawing.model import XY, Box, Path
from tacbatch.drawing.placing import as_path
from tacbatch.drawing.proximity import linestrings, norm
from tacbatch.sheets.model import CLEARANCE, Mark, Medium, Run

# Layout keeps a little more than the rules ask, so that rounding cannot take a sheet under them.
CLEAR = CLEARANCE + 0.1
ARC_SEGMENTS = 4  # to a quarter circle, in buffers
ARC_ALLOWANCE = 1.02  # makes up for those chords
LEAST_DASH_CYCLE = 0.2  # a finer dash pattern is a solid line


def length(path: ArrayLike) -> float:
    """The length of a path."""
    return float(norm(np.diff(np.asarray(path, dtype=float), axis=0)).sum())


def strokes(mark: Mark) -> tuple[Path, ...]:
    """A mark's paths with its dashes cut."""
    if sum(mark.dash) < LEAST_DASH_CYCLE:
        return mark.paths
    return tuple(dash for path in mark.paths for dash in _dashes(path, mark.dash))


def _dashes(path: Path, pattern: tuple[float, ...]) -> Iterator[Path]:
    points = np.array(path)
    along = np.concatenate([[0], np.cumsum(norm(np.diff(points, axis=0)))])
    start = 0.0
    for pen_down, size in zip(cycle((True, False)), cycle(pattern)):
        if start > along[-1] + 1e-6:
            return
        if pen_down:
            end = min(start + size, along[-1])
            stops = [start, *along[(along > start) & (along < end)], end] if end > start else [start]
            yield as_path(np.column_stack([np.interp(stops, along, axis) for axis in points.T]))
        start += size


def skeleton(mark: Mark) -> shapely.Geometry:
    """What the centre of the pen covers, taking a dashed line as whole."""
    if mark.filled and (rings := [path for path in mark.paths if len(path) > 3]):
        return reduce(shapely.symmetric_difference, (polygon(ring) for ring in rings))
    lines = [path for path in mark.paths if len(path) > 1]
    dots = [path[0] for path in mark.paths if len(path) == 1]
    if not dots:
        return shapely.multilinestrings(linestrings(lines))
    if not lines:
        return shapely.multipoints(np.array(dots))
    return shapely.GeometryCollection([*linestrings(lines), *shapely.points(dots)])


def shape(mark: Mark) -> shapely.Geometry:
    """All that a mark raises, as a polygon."""
    drawn = mark if mark.filled else replace(mark, paths=strokes(mark))
    return skeleton(drawn).buffer(mark.width / 2, quad_segs=ARC_SEGMENTS)


def polygon(outline: Path, holes: Iterable[Path] = ()) -> shapely.Geometry:
    """A valid region, however its outline crosses itself."""
    region = shapely.Polygon(outline, [hole for hole in holes if len(hole) > 2])
    return region if region.is_valid else shapely.make_valid(region, method="structure", keep_collapsed=False)


def rings_of(region: shapely.Geometry) -> tuple[Path, ...]:
    """The outlines and holes of a region."""
    return tuple(as_path(ring.coords) for ring in shapely.get_rings(shapely.get_parts(region)))


def paths_of(geometry: shapely.Geometry) -> tuple[Path, ...]:
    """The lines and points in a geometry."""
    points, owners = shapely.get_coordinates(shapely.get_parts(geometry), return_index=True)
    if not len(points):
        return ()
    flat = as_path(points)
    stops = [0, *(np.flatnonzero(np.diff(owners)) + 1).tolist(), len(flat)]
    return tuple(flat[start:stop] for start, stop in pairwise(stops))


def reach(width: float, medium: Medium) -> float:
    """How far from its centre a line may rise, once snapped to the medium's dots."""
    return max(width, medium.grid.dot if medium.grid else 0) / 2 + medium.slack


def widen(geometry: shapely.Geometry, distance: float) -> shapely.Geometry:
    """All within `distance` of a geometry, and never less."""
    return geometry.buffer(distance * ARC_ALLOWANCE, quad_segs=ARC_SEGMENTS)


def cut(mark: Mark, region: shapely.Geometry, shortest: float = 0) -> Mark:
    """A line mark without what lies in `region`, or any piece that this leaves under `shortest`."""
    shapely.prepare(region)
    lines = linestrings([path if len(path) > 1 else path * 2 for path in mark.paths])
    hit = shapely.intersects(region, lines)
    if not hit.any():
        return mark
    pieces = shapely.get_parts(shapely.line_merge(shapely.difference(lines[hit], region)))
    kept = paths_of(pieces[shapely.length(pieces) > shortest])
    return replace(
        mark, paths=tuple(path for path, gone in zip(mark.paths, hit, strict=True) if not gone) + kept
    )


def points_of(mark: Mark) -> np.ndarray:
    """Every vertex of a mark."""
    return np.array([point for path in mark.paths for point in path], dtype=float).reshape(-1, 2)


def bounds(mark: Mark, radius: float) -> Box:
    """The box round a mark that rises `radius` from its paths."""
    points = points_of(mark)
    (left, top), (right, bottom) = (
        (points.min(axis=0) - radius).tolist(),
        (points.max(axis=0) + radius).tolist(),
    )
    return left, top, right, bottom


def enclose(boxes: Iterable[Box]) -> Box:
    """The box round some boxes."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def moved_mark(mark: Mark, by: XY) -> Mark:
    """A mark somewhere else."""
    dx, dy = by
    return replace(mark, paths=tuple(tuple([(x + dx, y + dy) for x, y in path]) for path in mark.paths))


def moved_run(run: Run, by: XY) -> Run:
    """A run somewhere else, with its anchor."""
    anchor = run.anchor and (run.anchor[0] + by[0], run.anchor[1] + by[1])
    return replace(run, at=(run.at[0] + by[0], run.at[1] + by[1]), anchor=anchor)
