"""Finds where lines come too close to tell apart, and tells that from lines that merely meet.

Lines are cut into short segments, and every two that are near each other form a pair. From each pair we
walk along the ink for as long as the gap narrows. A walk that ends in contact started in the wedge of a
junction. One that ends with a gap still open has found a pinch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tacbatch.errors import Declined

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

SEGMENT_LENGTH = 3.0
FLATNESS = 0.05  # vertices that bend a line by less than this are skipped
LEAST_NARROWING = 0.01  # a gap that shrinks by less from one segment to the next is parallel
STRAIGHT_RUN = (
    1.25  # two places on one line are neighbours if the way along it is at most this times the direct way
)
MOST_MOVES = 16  # touching segments tried from one; more meet only at a hub, where any will do
BATCH = 5000
MOST_PAIRS = 300_000  # within squares of CROWD_CELL; a sheet of 1.5 mm hatching has a third of this
CROWD_CELL = 6.0


class TooDense(Declined):
    """So many lines lie so close that they are a mass, and not worth measuring one by one."""


@dataclass(frozen=True)
class Segments:
    """Paths cut into short segments, in order along each path."""

    starts: Floats
    ends: Floats
    path: Ints  # which path each segment is from
    along: Floats  # how far along its path each segment starts
    lengths: Floats


@dataclass(frozen=True)
class Pairs:
    """Segments that are near each other, each pair once, with the lower index first."""

    first: Ints
    second: Ints
    gap: Floats  # between the edges of their ink; zero or less where they touch
    on_first: Floats  # their nearest points
    on_second: Floats
    narrowest: Ints  # the pair where the walk from this one ends
    pinched: Bools  # that walk ends with a gap still open

    @property
    def places(self) -> Floats:
        """The middle of each gap."""
        return (self.on_first + self.on_second) / 2

    def alongside(self, length: float) -> Bools:
        """Pairs in the wedge of a junction, yet further than `length` from it."""
        places = self.places
        return ~self.pinched & (norm(places - places[self.narrowest]) > length)


def norm(vectors: Floats) -> Floats:
    """The length of each vector."""
    x, y = vectors[..., 0], vectors[..., 1]
    return np.sqrt(x * x + y * y)  # several times as fast as hypot


def ragged_range(counts: Ints) -> tuple[Ints, Ints]:
    """For counts [2, 3], the owners [0, 0, 1, 1, 1] and the steps [0, 1, 0, 1, 2]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def linestrings(paths: Sequence[ArrayLike]) -> NDArray[np.object_]:
    """A shapely line for each path of two or more points."""
    if not len(paths):
        return np.empty(0, dtype=object)
    arrays = [np.asarray(path, dtype=float) for path in paths]
    owners = np.repeat(np.arange(len(arrays)), [len(array) for array in arrays])
    return shapely.linestrings(np.concatenate(arrays), indices=owners)


def cut_up(paths: Sequence[ArrayLike], longest: float = SEGMENT_LENGTH) -> Segments:
    """Cuts paths of two or more points into segments, keeping their corners."""
    lines = shapely.simplify(linestrings(paths), FLATNESS, preserve_topology=False)
    points, owners = shapely.get_coordinates(lines, return_index=True)
    joined = owners[1:] == owners[:-1]
    starts, spans = points[:-1][joined], np.diff(points, axis=0)[joined]
    counts = np.maximum(np.ceil(norm(spans) / longest), 1).astype(np.intp)
    edge, step = ragged_range(counts)
    spans = (spans / counts[:, None])[edge]
    starts = starts[edge] + spans * step[:, None]
    path, lengths = owners[1:][joined][edge], norm(spans)
    before = np.cumsum(lengths) - lengths
    return Segments(starts, starts + spans, path, before - before[np.searchsorted(path, path)], lengths)


def project(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """The nearest place to each point on its segment."""
    spans, offsets = ends - starts, points - starts
    squared = np.maximum(spans[..., 0] ** 2 + spans[..., 1] ** 2, 1e-12)
    share = (offsets[..., 0] * spans[..., 0] + offsets[..., 1] * spans[..., 1]) / squared
    return starts + np.clip(share, 0, 1)[..., None] * spans


def near_pairs(segments: Segments, radii: Floats, within: float) -> Pairs:
    """Every pair whose ink is less than `within` apart. `radii` holds each path's half width."""
    if len(segments.path) ** 2 > MOST_PAIRS:
        _, crowds = np.unique(segments.starts // CROWD_CELL @ (1, 1j), return_counts=True)
        if (crowds**2).sum() > MOST_PAIRS:
            raise TooDense(
                "Its lines are too many and too close to tell apart by touch; redraw it with fewer."
            )
    radius = radii[segments.path]
    pad = (radius + within / 2)[:, None]
    low, high = (
        np.minimum(segments.starts, segments.ends) - pad,
        np.maximum(segments.starts, segments.ends) + pad,
    )
    boxes = shapely.linestrings(np.stack([low, high], axis=1))
    first, second = shapely.STRtree(boxes).query(boxes)
    count = max(len(boxes), 1)
    first, second = np.divmod(np.sort((first * count + second)[first < second]), count)
    on_first, on_second = _nearest_points(segments, first, second)
    distance = norm(on_first - on_second)
    gap = distance - radius[first] - radius[second]
    near = gap < within
    first, second, on_first, on_second = first[near], second[near], on_first[near], on_second[near]
    gap, distance = gap[near], distance[near]

    between = segments.along[second] - segments.along[first] - segments.lengths[first]
    neighbours = (segments.path[first] == segments.path[second]) & (between <= STRAIGHT_RUN * distance + 1e-6)
    settled = (gap <= 0) | neighbours
    narrowest = _walk(first, second, gap, settled, segments.path)
    return Pairs(first, second, gap, on_first, on_second, narrowest, ~settled[narrowest])


def joined_groups(segments: Segments, pairs: Pairs) -> Ints:
    """For each path, the lowest-numbered one that it is joined to, directly or not."""
    touching = pairs.gap <= 0
    one, other = segments.path[pairs.first[touching]], segments.path[pairs.second[touching]]
    group = np.arange(segments.path[-1] + 1)
    while (group[one] != group[other]).any():
        np.minimum.at(group, one, group[other])
        np.minimum.at(group, other, group[one])
        group = group[group]
    return group


def _nearest_points(segments: Segments, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    a, b, c, d = segments.starts[first], segments.ends[first], segments.starts[second], segments.ends[second]
    on_first = np.stack([a, b, project(c, a, b), project(d, a, b)])
    on_second = np.stack([project(a, c, d), project(b, c, d), c, d])
    best, rows = norm(on_first - on_second).argmin(axis=0), np.arange(len(first))
    on_first, on_second = on_first[best, rows], on_second[best, rows]
    side_a, side_b = _cross(d - c, a - c), _cross(d - c, b - c)
    crossing = (side_a * side_b < -1e-12) & (_cross(b - a, c - a) * _cross(b - a, d - a) < -1e-12)
    share = side_a[crossing] / (side_a - side_b)[crossing]
    on_first[crossing] = on_second[crossing] = a[crossing] + share[:, None] * (b - a)[crossing]
    return on_first, on_second


def _cross(u: Floats, v: Floats) -> Floats:
    return u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]


def _walk(first: Ints, second: Ints, gap: Floats, settled: Bools, path: Ints) -> Ints:
    """For each pair, the pair reached by moving to touching segments for as long as that narrows the gap."""
    step, count = np.arange(len(gap)), len(path)
    keys = first * count + second
    touching = gap <= 0
    # Most pairs can go on along their own lines. Only the rest need try every line that they touch.
    for moves in (touching & (second == first + 1) & (path[first] == path[second]), touching):
        (walking,) = np.nonzero(~settled & (step == np.arange(len(gap))))
        if not len(walking):
            break
        sources = np.concatenate([np.arange(count), first[moves], second[moves]])
        targets = np.concatenate([np.arange(count), second[moves], first[moves]])[
            np.argsort(sources, kind="stable")
        ]
        degree = np.bincount(sources, minlength=count)
        offset, degree = np.cumsum(degree) - degree, np.minimum(degree, MOST_MOVES)
        for batch in np.array_split(walking, len(walking) // BATCH + 1):
            options = degree[first[batch]] * degree[second[batch]]
            owner, option = ragged_range(options)
            move_one, move_other = np.divmod(option, degree[second[batch]][owner])
            one = targets[offset[first[batch]][owner] + move_one]
            other = targets[offset[second[batch]][owner] + move_other]
            wanted = np.minimum(one, other) * count + np.maximum(one, other)
            found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            gaps = np.where(keys[found] == wanted, gap[found], np.inf)
            least = np.minimum.reduceat(gaps, np.cumsum(options) - options)
            better = (gaps == least[owner]) & (gaps < np.maximum(gap[batch] - LEAST_NARROWING, 1e-9)[owner])
            step[batch[owner[better]]] = found[better]
    while not np.array_equal(further := step[step], step):
        step = further
    return step
