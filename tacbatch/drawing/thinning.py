"""Untangles lines: closes gaps, trims stubs, eases near lines apart, and merges what still crowds."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely

from tacbatch.drawing.proximity import Bools, Floats, Ints, cut_up, near_pairs, norm, project

TOUCH = 0.3  # half the distance within which two centre lines are one
STUB = 3.0  # a loose end shorter than this feels like a bump on the line it leaves
MERGING_ROUNDS, ROUNDS_WITH_EASING, EASING_STEPS = 6, 2, 4
DIFFUSION_STEPS = 10
STRAIGHT_SEGMENTS = 6  # an edge of so many segments is a ruled line, and is moved whole or not at all
LINE_TO_GAP = (
    6  # a gap is a break in a line, and no part of the design, if the line is this many times as long
)
# In spacings.
LEAST_TO_EASE = 0.3  # nearer lines were meant as one
LONGEST_WEDGE = 4.0  # lines that stay near for longer after a junction run alongside each other
ACCIDENTAL_GAP = 0.55  # a narrower gap is closed, however short the line
WIDEST_BREAK = 1.8  # between two ends that face each other


@dataclass(frozen=True)
class Strand:
    """A line being simplified."""

    points: Floats
    source: int  # the line it came from
    rank: float  # of two that crowd each other, the higher stays
    fixed: bool  # its place carries a value, so it never changes
    essential: bool = False  # it may move, but is never merged away
    tips: tuple[bool, bool] = (False, False)  # which of its ends have arrowheads
    is_head: bool = False  # an arrowhead's outline: lines break for it, and never join it

    @property
    def closed(self) -> bool:
        """Whether it ends where it starts."""
        return bool((self.points[0] == self.points[-1]).all())


class Network:
    """Strands, and where they touch or come near."""

    def __init__(self, strands: list[Strand], spacing: float) -> None:
        self.strands, self.spacing = strands, spacing
        self.segments = segments = cut_up([strand.points for strand in strands])
        self.pairs = pairs = near_pairs(segments, np.full(len(strands), TOUCH), spacing - 2 * TOUCH)
        self.offsets = np.searchsorted(segments.path, np.arange(len(strands) + 1))
        self.lengths = np.add.reduceat(segments.lengths, self.offsets[:-1])
        self.fixed = np.array([strand.fixed for strand in strands])[segments.path]
        self.essential = self.fixed | np.array([strand.essential for strand in strands])[segments.path]
        self.is_head = np.array([strand.is_head for strand in strands])[segments.path]
        self.crowded = (pairs.pinched | pairs.alongside(LONGEST_WEDGE * spacing)) & ~(
            self.fixed[pairs.first] & self.fixed[pairs.second]
        )
        # Pairs that are not just one line's next few millimetres.
        apart = segments.along[pairs.second] - segments.along[pairs.first] - segments.lengths[pairs.first]
        self.distinct = (segments.path[pairs.first] != segments.path[pairs.second]) | (
            apart > 1.5 * (pairs.gap + 2 * TOUCH) + 1.5
        )
        self.tails = self._tails()

    def _tails(self) -> Floats:
        """How far each strand runs from its start, and from its end, before it touches anything."""
        segments, pairs = self.segments, self.pairs
        touching = self.distinct & (pairs.gap <= 0)
        segment = np.concatenate([pairs.first[touching], pairs.second[touching]])
        place = np.concatenate([pairs.on_first[touching], pairs.on_second[touching]])
        along, path = segments.along[segment] + norm(place - segments.starts[segment]), segments.path[segment]
        tails = np.full((len(self.strands), 2), np.inf)
        np.minimum.at(tails, path, np.column_stack([along, self.lengths[path] - along]))
        tails[[strand.closed for strand in self.strands]] = 0
        return tails

    def vertices(self, start: int, stop: int) -> Floats:
        """The points of a run of segments."""
        return np.concatenate([self.segments.starts[start:stop], self.segments.ends[stop - 1 : stop]])


def untangle(network: Network) -> Network | None:
    """The strands with no stub, and no two too close to tell apart. None if none is left."""
    current = _mended(network, join_breaks=True)
    for round_number in range(MERGING_ROUNDS):
        if current is None or not current.crowded.any():
            break
        if round_number < ROUNDS_WITH_EASING:
            eased = _eased(current)
            if eased is None or not eased.crowded.any():
                return eased
            # Easing has bent the lines that it could not part, so merge those as they were before it.
            still = eased.pairs.places[eased.crowded]
            stuck = current.crowded.copy()
            stuck[stuck] = _any_within(current.pairs.places[stuck], still, current.spacing / 2)
            if stuck.any() and round_number < ROUNDS_WITH_EASING - 1:
                current.crowded = stuck
            else:
                current = eased
        if (current.essential[current.pairs.first] & current.essential[current.pairs.second])[
            current.crowded
        ].all():
            break  # of the lines that still crowd each other, none may go
        current = _rebuilt(_merge(current, rejoin=round_number < MERGING_ROUNDS - 1), network.spacing)
    return current


def _eased(network: Network) -> Network | None:
    current: Network | None = network
    for step in range(EASING_STEPS):
        if current is None or not (strands := _ease(current, keep_straight=step < EASING_STEPS / 2)):
            break
        current = _rebuilt(strands, network.spacing)
    return current


def _rebuilt(strands: list[Strand], spacing: float) -> Network | None:
    return _mended(Network(strands, spacing), join_breaks=False) if strands else None


def _mended(network: Network, join_breaks: bool) -> Network | None:
    strands = _mend_ends(network, join_breaks)
    if strands is None:
        return network
    return Network(strands, network.spacing) if strands else None


def _any_within(points: Floats, others: Floats, distance: float) -> Bools:
    cloud = shapely.multipoints(others)
    shapely.prepare(cloud)
    return shapely.dwithin(cloud, shapely.points(points), distance)


def _mend_ends(network: Network, join_breaks: bool) -> list[Strand] | None:
    """Trims stubs, and joins or draws back each end that nearly reaches a line. None if nothing changes."""
    held = np.array([_held(strand) for strand in network.strands])
    loose = (network.tails > 2 * TOUCH) & ~held
    ends = [_End(network, path, side) for path, side in np.argwhere(loose).tolist()]
    targets = _breaks(ends, network) if join_breaks else {}
    trims = np.where(loose & (network.tails < STUB), network.tails, 0)
    joined: set[int] = set()
    for number, end in enumerate(ends):
        if number in targets or (reached := _nearly_reached(end, network)) is None:
            continue
        pair, target = reached
        gap, length = float(norm(target - end.at)), network.lengths[end.path]
        at_head = network.is_head[[network.pairs.first[pair], network.pairs.second[pair]]].any()
        if not at_head and gap <= max(ACCIDENTAL_GAP * network.spacing, length / LINE_TO_GAP):
            targets[number] = (
                end.at if pair in joined else target
            )  # two ends that reach for each other need one bridge
            joined.add(pair)
        elif not trims[end.path, end.side]:
            trims[end.path, end.side] = network.spacing * 1.05 - gap
    bridges: dict[tuple[int, int], Floats] = {}
    for number, target in targets.items():
        trims[ends[number].path, ends[number].side] = 0
        if (target != ends[number].at).any():
            bridges[ends[number].path, ends[number].side] = _bend(ends[number].at, ends[number].way, target)
    if not bridges and not trims.any():
        return None
    strands, nothing = [], np.empty((0, 2))
    for path, strand in enumerate(network.strands):
        if trims[path].sum() >= network.lengths[path] - TOUCH:
            if strand.essential:
                strands.append(strand)
            continue
        points = _trimmed(strand.points, *trims[path]) if trims[path].any() else strand.points
        points = np.concatenate(
            [bridges.get((path, 0), nothing)[::-1], points, bridges.get((path, 1), nothing)]
        )
        strands.append(replace(strand, points=points))
    return strands


def _held(strand: Strand) -> tuple[bool, bool]:
    """Which ends must be neither trimmed nor carried on: an arrow's tips, and both ends of a mark."""
    if strand.fixed or (strand.essential and not any(strand.tips)):
        return True, True
    return strand.tips


class _End:
    """A loose end: where it is, and the way it points."""

    def __init__(self, network: Network, path: int, side: int) -> None:
        self.path, self.side = path, side
        first, last = network.offsets[path], network.offsets[path + 1] - 1
        self.segment = last if side else first
        segments = network.segments
        self.at = segments.ends[last] if side else segments.starts[first]
        behind = segments.starts[max(last - 1, first)] if side else segments.ends[min(first + 1, last)]
        self.way = (self.at - behind) / max(float(norm(self.at - behind)), 1e-9)


def _breaks(ends: list[_End], network: Network) -> dict[int, Floats]:
    """Where each end must go to close a break in what was one line: two long lines, ends facing."""
    if len(ends) < 2:
        return {}
    at, way = np.array([end.at for end in ends]), np.array([end.way for end in ends])
    lengths = network.lengths[[end.path for end in ends]]
    across = at[None] - at[:, None]
    distance = norm(across)
    facing = np.einsum("ijk,ik->ij", across, way) > 0.8 * distance
    fits = facing & facing.T & (distance < WIDEST_BREAK * network.spacing)
    fits &= np.minimum(lengths[None], lengths[:, None]) > 3 * distance
    targets: dict[int, Floats] = {}
    for one, other in sorted(
        np.argwhere(np.triu(fits, 1)).tolist(), key=lambda pair: distance[pair[0], pair[1]]
    ):
        if one not in targets and other not in targets:
            targets[one], targets[other] = at[other], at[other]
    return targets


def _nearly_reached(end: _End, network: Network) -> tuple[int, Floats] | None:
    """The nearest line ahead of a loose end, if too near to feel apart: the pair, and the place on it."""
    pairs = network.pairs
    (near,) = np.nonzero(((pairs.first == end.segment) | (pairs.second == end.segment)) & pairs.pinched)
    if not len(near):
        return None
    mine = (pairs.first[near] == end.segment)[:, None]
    own = np.where(mine, pairs.on_first[near], pairs.on_second[near])
    theirs = np.where(mine, pairs.on_second[near], pairs.on_first[near])
    ahead = (norm(own - end.at) < 1e-6) & ((theirs - own) @ end.way > 0.3 * norm(theirs - own))
    if not ahead.any():
        return None
    best = np.where(ahead, pairs.gap[near], np.inf).argmin()
    return int(near[best]), theirs[best]


def _bend(start: Floats, way: Floats, end: Floats) -> Floats:
    """Points after `start` of a curve that leaves it along `way` and finishes at `end`."""
    control = start + way * max(float((end - start) @ way), 0) / 2
    share = np.array([1 / 3, 2 / 3])[:, None]
    return np.concatenate(
        [(1 - share) ** 2 * start + 2 * share * (1 - share) * control + share**2 * end, [end]]
    )


def _trimmed(points: Floats, head: float, tail: float) -> Floats:
    along = np.concatenate([[0], np.cumsum(norm(np.diff(points, axis=0)))])
    stops = [head, *along[(along > head) & (along < along[-1] - tail)], along[-1] - tail]
    return np.column_stack([np.interp(stops, along, axis) for axis in points.T])


def _ease(network: Network, keep_straight: bool) -> list[Strand] | None:
    """Moves crowded lines apart, and their neighbours with them so that they stay smooth and joined."""
    pairs, count = network.pairs, len(network.fixed)
    distance = pairs.gap + 2 * TOUCH
    least = LEAST_TO_EASE * network.spacing
    eased = network.crowded & (np.where(pairs.pinched, distance[pairs.narrowest], distance) >= least)
    if not eased.any():
        return None
    first, second = pairs.first[eased], pairs.second[eased]
    lack = (network.spacing * 1.06 - distance[eased]) / distance[eased]
    push = (pairs.on_first - pairs.on_second)[eased] * lack[:, None] / 2
    edge = _edges(network)
    ruled = (np.bincount(edge)[edge] >= STRAIGHT_SEGMENTS) & keep_straight
    whole = np.bincount(edge)[edge] == np.diff(network.offsets)[network.segments.path]
    ruled |= whole & network.essential  # a straight arrow or mark never bends
    # The more yielding of two lines makes all the room.
    firmness = np.where(network.fixed, 2, ruled.astype(int))
    share = np.sign(firmness[second] - firmness[first])[:, None]
    segment, push = np.concatenate([first, second]), np.concatenate([push * (1 + share), -push * (1 - share)])
    # Each segment, or ruled line, takes the mean of its pushes, weighted to the strongest.
    body = np.where(ruled, np.searchsorted(edge, edge), np.arange(count))
    weight = norm(push) ** 2
    total = np.bincount(body[segment], weight, count)[body]
    wanted = _sums(body[segment], push * weight[:, None], count)[body] / np.maximum(total, 1e-12)[:, None]
    pushed = total > 0

    touching = pairs.gap <= 0
    sources = np.concatenate([pairs.first[touching], pairs.second[touching], np.arange(count)])
    neighbours = np.concatenate([pairs.second[touching], pairs.first[touching], np.arange(count)])
    degree = np.bincount(sources)[:, None]
    shift = wanted
    for step in range(DIFFUSION_STEPS):
        shift = _sums(sources, shift[neighbours], count) / degree
        if step < DIFFUSION_STEPS - 1:
            shift[pushed] = wanted[pushed]
        shift[ruled] = wanted[ruled]
        shift[network.fixed] = 0

    strands = []
    for strand, (start, stop) in zip(network.strands, pairwise(network.offsets), strict=True):
        own = shift[start:stop]
        if np.abs(own).max() > 0.01:
            inner = np.arange(start, stop)
            before = np.append(stop - 1 if strand.closed else start, inner)
            after = np.append(inner, start if strand.closed else stop - 1)
            # A vertex goes with a ruled line beside it, and a corner between two goes with both.
            pull = np.where(ruled[before] | ruled[after], ruled[[before, after]], 0.5)
            pull[:, body[before] == body[after]] = 0.5
            moves = shift[before] * pull[0, :, None] + shift[after] * pull[1, :, None]
            points = network.vertices(start, stop) + moves
            points[-1] = points[0] if strand.closed else points[-1]
            strand = replace(strand, points=points)
        strands.append(strand)
    return strands


def _edges(network: Network) -> Ints:
    """For each segment, the straight edge that it is part of."""
    segments = network.segments
    spans = segments.ends - segments.starts
    bends = (norm(np.diff(spans, axis=0)) > 1e-6) | (np.diff(segments.path) > 0)
    return np.concatenate([[0], np.cumsum(bends)])


def _sums(owners: Ints, vectors: Floats, count: int) -> Floats:
    return np.column_stack([np.bincount(owners, axis, count) for axis in vectors.T])


def _merge(network: Network, rejoin: bool) -> list[Strand]:
    """Drops the lesser of each two crowded stretches, and leads its cut ends into the one that stays."""
    segments, pairs = network.segments, network.pairs
    ranks = np.array([strand.rank for strand in network.strands])[segments.path]
    first_wins = ranks[pairs.first] >= ranks[pairs.second]
    winners = np.where(first_wins, pairs.first, pairs.second)
    losers = np.where(first_wins, pairs.second, pairs.first)
    # The segment that each dropped one gives way to. A segment that has itself gone crowds nothing.
    stays_for = np.full(len(ranks), -1)
    (crowded,) = np.nonzero(network.crowded & ~network.essential[losers])
    for pair in crowded[
        np.lexsort((pairs.gap[crowded], winners[crowded], -ranks[winners[crowded]]))
    ].tolist():
        if stays_for[winners[pair]] < 0 and stays_for[losers[pair]] < 0:
            stays_for[losers[pair]] = winners[pair]
    _follow_into_wedges(network, winners, losers, stays_for)

    strands = []
    for path, (start, stop) in enumerate(pairwise(network.offsets.tolist())):
        gone = stays_for[start:stop] >= 0
        if gone.any():
            strands += _pieces(network, path, gone, stays_for, rejoin)
        else:
            strands.append(network.strands[path])
    return strands


def _follow_into_wedges(network: Network, winners: Ints, losers: Ints, stays_for: Ints) -> None:
    """Drops the rest of a stretch up to its junction too, where it would leave a sliver."""
    path = network.segments.path
    wedge = network.distinct & ~network.crowded & ~network.essential[losers]
    winners, losers = winners[wedge], losers[wedge]
    while True:
        spreads = np.zeros(len(losers), dtype=bool)
        for step in (-1, 1):
            beside = np.clip(losers + step, 0, len(path) - 1)
            spreads |= (
                (path[beside] == path[losers])
                & (stays_for[beside] >= 0)
                & (np.abs(stays_for[beside] - winners) <= 2)
            )
        spreads &= (stays_for[losers] < 0) & (stays_for[winners] < 0) & ~np.isin(losers, stays_for)
        if not spreads.any():
            return
        stays_for[losers[spreads]] = winners[spreads]


def _pieces(network: Network, path: int, gone: Bools, stays_for: Ints, rejoin: bool) -> list[Strand]:
    """What is left of a strand, each cut end led into the line that took its place."""
    segments, strand, base, count = network.segments, network.strands[path], network.offsets[path], len(gone)
    edges = np.flatnonzero(np.diff(np.concatenate([[True], gone, [True]]))).reshape(-1, 2).tolist()
    pieces = []
    for start, stop in edges:
        points = network.vertices(base + start, base + stop)
        if (
            start > 0
            and stop < count
            and segments.lengths[base + start : base + stop].sum() < network.spacing
        ):
            continue  # a scrap between two merged stretches
        for side, outside, step in ((0, start - 1, -1), (1, stop, 1)):
            to_loose_end = (gone[stop:] if side else gone[:start]).all() and network.tails[
                path, side
            ] > 2 * TOUCH
            outside, further = outside % count if strand.closed else outside, (outside + step) % count
            if not rejoin or not 0 <= outside < count or not gone[outside] or to_loose_end:
                continue
            dropped = base + (further if gone[further] and abs(further - outside) == 1 else outside)
            winner = stays_for[dropped]
            if network.is_head[winner]:
                continue
            middle = (segments.starts[dropped] + segments.ends[dropped]) / 2
            landing = project(middle, segments.starts[winner], segments.ends[winner])
            end, behind = (points[-1], points[-2]) if side else (points[0], points[1])
            bend = _bend(end, (end - behind) / max(float(norm(end - behind)), 1e-9), landing)
            points = np.concatenate([points, bend] if side else [bend[::-1], points])
        pieces.append(replace(strand, points=points))
    return pieces
