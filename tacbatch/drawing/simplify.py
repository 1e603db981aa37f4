"""Simplifies a drawing at its final size until a finger can follow it, and says what was lost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely
from shapely.ops import substring

from tacbatch.drawing.model import XY, Arrow, Drawing, Label, Line, Path, Point
from tacbatch.drawing.placing import as_path
from tacbatch.drawing.proximity import FLATNESS, Floats, cut_up, joined_groups, linestrings, norm
from tacbatch.drawing.thinning import Network, Strand, untangle

MEASURED_ROLES = ("axis", "tick", "grid", "data")  # where these lie carries a value
ARROW_RANK = 4.0  # above every line's
HEAD_HALF_ANGLE = math.radians(20)  # AW-2
SHORTEST_LINE = 13.0  # that stands alone (LN-1)
LONGEST_MARK = 30.0  # a longer line is no right-angle box, arc or tick, whatever its role
SHORTEST_ENLARGED = 6.5  # a shorter line that stands alone is a speck
BROKEN_OFF = 1.2  # a short line this near another may be a piece of it
SMALLEST_SHAPE = 1.45  # in spacings: a smaller one has no inside to feel, and becomes a dot
SMALLEST_DOT = 0.8  # a smaller shape is a speck
LEAST_GRID_PITCH = 10.0  # LN-7
ON_LINE = 1.0
NUDGES = (0.25, 0.5, 0.75, 1.0)  # in spacings: how far a dot may move to stand clear
DRIFT = 0.4  # in spacings: a line that moves further is no longer the same line
DOT_WORTH = 12.0  # in millimetres of line, when a loss is weighed
MATERIAL_LOSS = 0.15
MATERIAL_LOSS_LABELLED = 0.08  # in a diagram, any part may be the point


@dataclass(frozen=True)
class Spacing:
    """What the medium needs, in millimetres."""

    clear: float  # between the edges of two separate things
    lines: float  # between the centres of two separate lines
    dot: float  # across a small feature, such as an eye
    head: float  # the length of an arrowhead


@dataclass(frozen=True)
class Simplified:
    """A simplified drawing, with the share of its linework that went."""

    drawing: Drawing
    loss: float
    notes: tuple[str, ...]  # for the reader
    doubts: tuple[str, ...]  # for the transcriber


@dataclass(frozen=True)
class _Linework:
    lines: list[Line]
    arrows: list[Arrow]
    spots: list[XY]  # where tiny shapes were
    length: float  # before simplifying
    altered: float  # how much of that is gone or changed
    vanished: int  # whole lines that are gone


def arrowheads(arrow: Arrow, length: float) -> list[Path]:
    """The triangle of each head, from its tip. On a bend it still covers the place where the shaft stops."""
    heads = []
    for points in (arrow.shaft.points, arrow.shaft.points[::-1])[: 1 + arrow.both_ends]:
        tip = np.array(points[-1])
        way = tip - shapely.LineString(points).interpolate(-length).coords[0]
        if not way.any():  # a loop shorter than its head
            way = tip - np.array(points)[norm(points - tip).argmax()]
        way *= length / norm(way)
        side = way[::-1] * (-1, 1) * math.tan(HEAD_HALF_ANGLE)
        heads.append(as_path(np.array([tip, tip - way + side, tip - way - side, tip])))
    return heads


@lru_cache(maxsize=2)  # layout often tries one drawing again at the same scale
def simplify(drawing: Drawing, spacing: Spacing) -> Simplified:
    """Closes gaps, drops specks and stubs, parts or merges crowded lines, and turns tiny shapes into dots."""
    grid, whole_grid = _thin_grid([line for line in drawing.lines if line.role == "grid"])
    lines = [line for line in drawing.lines if line.role != "grid"]
    is_graph = any(line.role in ("axis", "grid", "data") for line in drawing.lines)
    keyed = any(entry.kind == "symbol" for entry in drawing.key)
    loose = [p for p in drawing.points if p.symbol == "dot" and not (is_graph or keyed or p.size)]
    points = [point for point in drawing.points if point not in loose]
    small = [
        _extent(np.array(area.outline)) < SMALLEST_SHAPE * spacing.lines and not is_graph
        for area in drawing.areas
    ]
    spots = [point.at for point in loose]
    spots += [
        _middle(np.array(area.outline)) for area, tiny in zip(drawing.areas, small, strict=True) if tiny
    ]

    linework = _simplify_lines(lines, drawing.arrows, spacing)
    heads = [Line(head) for arrow in linework.arrows for head in arrowheads(arrow, spacing.head)]
    ink = _ink([*linework.lines, *(arrow.shaft for arrow in linework.arrows), *heads])
    dots, dropped = _place_dots([*spots, *linework.spots], points, ink, spacing)
    whole = linework.length + DOT_WORTH * (len(dots) + dropped)
    loss = min((linework.altered + DOT_WORTH * dropped) / max(whole, 1), 1.0)
    labels, orphans = _follow(drawing, ink, [*points, *dots], spacing)
    result = replace(
        drawing,
        lines=(*grid, *linework.lines),
        areas=tuple(area for area, tiny in zip(drawing.areas, small, strict=True) if not tiny),
        points=(*points, *dots),
        arrows=tuple(linework.arrows),
        labels=tuple(labels),
    )
    patches = spots[len(loose) :]
    erased = sum(all(math.dist(spot, dot.at) > 1.01 * spacing.lines for dot in dots) for spot in patches)
    notes, doubts = _account(
        loss,
        linework.vanished + dropped,
        erased > len(drawing.areas) / 2,
        orphans,
        bool(drawing.labels or drawing.key),
    )
    return Simplified(
        result, loss, (*notes, *(() if whole_grid else ("Some grid lines are left out.",))), doubts
    )


def _simplify_lines(lines: Sequence[Line], arrows: Sequence[Arrow], spacing: Spacing) -> _Linework:
    targets = _ink([line for line in lines if line.role not in MEASURED_ROLES])
    arrows = [_stop_short(arrow, targets, spacing) for arrow in arrows]
    if not lines and not arrows:
        return _Linework([], [], [], 0.0, 0.0, 0)
    network, spots, as_dots = _take_blobs(Network(_strands(lines, arrows), spacing.lines))
    sizes = zip(network.strands, network.lengths, strict=True) if network else ()
    expected = {strand.source for strand, size in sizes if size >= SHORTEST_ENLARGED}
    network = network and untangle(network)
    if network and arrows:
        # The arrows have found their places. Now the lines make room for their heads.
        moved = {strand.source - len(lines): strand.points for strand in network.strands if any(strand.tips)}
        arrows = [_along(arrow, moved[number]) for number, arrow in enumerate(arrows)]
        others = [strand for strand in network.strands if not any(strand.tips)]
        obstacles = [strand for arrow in arrows for strand in _obstacles(arrow, spacing)]
        network = untangle(Network([*others, *obstacles], spacing.lines))
    strands = [strand for strand in (_without_scraps(network) if network else ()) if strand.source >= 0]
    kept = [replace(lines[strand.source], points=as_path(strand.points)) for strand in strands]
    length = _ink(lines).length - as_dots
    altered = max(length - _ink(kept).length, 0) + _invented(lines, kept, spacing)
    vanished = {source for source in expected if source < len(lines)} - {strand.source for strand in strands}
    return _Linework(
        kept, arrows, spots, length + _ink([arrow.shaft for arrow in arrows]).length, altered, len(vanished)
    )


def _along(arrow: Arrow, points: Floats) -> Arrow:
    """An arrow on a new course. A straight one stays straight."""
    if len(arrow.shaft.points) == 2:
        points = points[[0, -1]]
    return (
        replace(arrow, shaft=replace(arrow.shaft, points=as_path(points)))
        if np.ptp(points, axis=0).any()
        else arrow
    )


def _obstacles(arrow: Arrow, spacing: Spacing) -> list[Strand]:
    """An arrow's shaft and the outlines of its heads, which nothing may move."""
    shaft = Strand(np.array(arrow.shaft.points, dtype=float), -1, ARROW_RANK, fixed=True)
    heads = arrowheads(arrow, spacing.head)
    return [shaft, *(replace(shaft, points=np.array(head), is_head=True) for head in heads)]


def _invented(before: Sequence[Line], after: Sequence[Line], spacing: Spacing) -> float:
    """The length of line that lies where there was none, doubled, as it also hides as much that went."""
    changed = [line.points for line in set(after) - set(before)]
    if not changed:
        return 0.0
    original = _ink(before)
    shapely.prepare(original)
    segments = cut_up(sorted(changed))
    near = shapely.dwithin(
        original, shapely.points((segments.starts + segments.ends) / 2), DRIFT * spacing.lines
    )
    return 2 * float(segments.lengths[~near].sum())


def _account(
    loss: float, parts: int, unshaded: bool, orphans: Sequence[Label], labelled: bool
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    doubts = [
        f"The part labelled “{label.text}” is too small to feel and is left out; redraw it larger."
        for label in orphans
    ]
    if unshaded:
        doubts.append(
            "Most of its spots or shaded parts are too small to feel and are left out; use larger paper."
        )
    if loss > (MATERIAL_LOSS_LABELLED if labelled else MATERIAL_LOSS):
        doubts.append(
            f"About {loss:.0%} of its linework was too fine or too close to feel, and is merged or left out; "
            "check that what matters remains, or use larger paper."
        )
    elif labelled and parts:
        doubts.append(
            f"{parts} small {'part' if parts == 1 else 'parts'} too close to a line to feel "
            f"{'is' if parts == 1 else 'are'} merged or left out; check that none carries meaning."
        )
    return ("Fine detail is left out.",) if doubts else (), tuple(doubts)


def _strands(lines: Sequence[Line], arrows: Sequence[Arrow]) -> list[Strand]:
    """Ranked by role, then by length."""
    strands: list[Strand] = []
    for line, size in zip(
        lines, shapely.length(linestrings([line.points for line in lines])).tolist(), strict=True
    ):
        fixed, is_mark = line.role in MEASURED_ROLES, line.role == "mark" and size < LONGEST_MARK
        rank = 2 * (fixed or is_mark) + (line.role == "outline" or fixed) + size / (size + 100)
        strands.append(Strand(np.array(line.points, dtype=float), len(strands), rank, fixed, is_mark))
    for arrow in arrows:
        points, fixed = np.array(arrow.shaft.points, dtype=float), arrow.shaft.role in MEASURED_ROLES
        strands.append(Strand(points, len(strands), ARROW_RANK, fixed, True, (arrow.both_ends, True)))
    return strands


def _clusters(network: Network) -> list[tuple[list[Strand], float]]:
    """Each set of joined strands, with its length."""
    groups = joined_groups(network.segments, network.pairs)
    return [
        ([network.strands[index] for index in members], float(network.lengths[members].sum()))
        for members in (np.flatnonzero(groups == group) for group in np.unique(groups))
    ]


def _take_blobs(network: Network) -> tuple[Network | None, list[XY], float]:
    """Takes out what is too small to feel: the strands left, where dots go, and the length they replace."""
    strands: list[Strand] = []
    blobs, replaced, changed = [], 0.0, False
    for members, length in _clusters(network):
        points = np.concatenate([strand.points for strand in members])
        extent, fixed = _extent(points), any(strand.fixed or strand.essential for strand in members)
        if not fixed and extent < SMALLEST_SHAPE * network.spacing and length > 1.8 * extent:
            changed = True
            if extent >= SMALLEST_DOT:
                blobs.append(_middle(points))
                replaced += length
        elif fixed or length >= SHORTEST_LINE or (gap := _gap_to_others(network, members)) < BROKEN_OFF:
            strands += members
        elif length < SHORTEST_ENLARGED:
            changed = True
        elif gap == math.inf:
            middle, changed = np.array(_middle(points)), True
            strands += [
                replace(s, points=middle + (s.points - middle) * SHORTEST_LINE / length) for s in members
            ]
        else:
            strands += members
    if not changed:
        return network, blobs, replaced
    return Network(strands, network.spacing) if strands else None, blobs, replaced


def _gap_to_others(network: Network, members: Sequence[Strand]) -> float:
    """How near other strands come; infinity if none is too near."""
    sources = np.array([strand.source for strand in network.strands])[network.segments.path]
    own = np.isin(sources, [strand.source for strand in members])
    return float(
        network.pairs.gap[own[network.pairs.first] != own[network.pairs.second]].min(initial=math.inf)
    )


def _without_scraps(network: Network) -> list[Strand]:
    return [
        strand
        for members, length in _clusters(network)
        if length >= SHORTEST_LINE - 0.4 or any(strand.fixed or strand.essential for strand in members)
        for strand in members
    ]


def _place_dots(
    spots: Sequence[XY], points: Sequence[Point], ink: shapely.Geometry, spacing: Spacing
) -> tuple[list[Point], int]:
    """A dot at or near each spot, clear of the lines and on the same side of them; and how many are lost."""
    shapely.prepare(ink)
    turns = np.linspace(0, 2 * math.pi, 16, endpoint=False)
    circle = np.column_stack([np.cos(turns), np.sin(turns)]) * spacing.lines
    nudges = np.concatenate([[(0, 0)], *(circle * share for share in NUDGES)])
    from_lines, from_dots = (spacing.lines + spacing.clear + spacing.dot) / 2, spacing.clear + spacing.dot
    dots: list[Point] = []
    seen: list[XY] = []
    dropped = 0
    for spot in spots:
        if any(math.dist(spot, other) < spacing.dot / 2 for other in seen):
            continue  # a patch and its outline, or a pupil and its eye
        seen.append(spot)
        places = spot + nudges
        for others, distance in ((dots, from_dots), (points, from_dots + spacing.dot)):
            taken = np.array([point.at for point in others]).reshape(-1, 2)
            places = places[(norm(places[:, None] - taken) >= distance).all(axis=1)]
        on_line = shapely.dwithin(ink, shapely.Point(spot), ON_LINE) and len(places) == len(nudges)
        if not on_line and len(places):
            places = places[~shapely.dwithin(ink, shapely.points(places), from_lines)]
            ways = shapely.linestrings(np.stack([np.broadcast_to(spot, places.shape), places], axis=1))
            places = places[~shapely.intersects(ink, ways)]
        if len(places):
            dots.append(Point(as_path(places)[0], role="point" if on_line else "feature"))
        else:
            dropped += 1
    return dots, dropped


def _stop_short(arrow: Arrow, targets: shapely.Geometry, spacing: Spacing) -> Arrow:
    """An arrow whose heads stand clear of what they point at (AW-3), if it can spare the length.

    A head in the course of a line, as on a field line or a ray, stays joined to the rest of it.
    """
    shaft = shapely.LineString(arrow.shaft.points)
    heads = 1 + arrow.both_ends
    spare = min((shaft.length - heads * spacing.head - 2) / heads, 2 * spacing.lines)
    if targets.is_empty or spare <= 0 or arrow.shaft.role in ("axis", "tick"):
        return arrow
    tip, behind = np.array(arrow.shaft.points[-1]), np.array(shaft.interpolate(-2.0).coords[0])
    if shapely.dwithin(targets, shapely.points(tip + np.outer((1, 2.5), tip - behind)), ON_LINE).all():
        return arrow
    steps = np.arange(0, spare, 0.5)
    cuts = []
    for along in (steps if arrow.both_ends else steps[:0], shaft.length - steps):
        clear = ~shapely.dwithin(targets, shapely.line_interpolate_point(shaft, along), spacing.lines)
        cuts.append(float(steps[clear.argmax()]) if clear.any() else 0.0)
    points = as_path(np.array(substring(shaft, cuts[0], shaft.length - cuts[1]).coords))
    return replace(arrow, shaft=replace(arrow.shaft, points=points))


def _follow(
    drawing: Drawing, ink: shapely.Geometry, points: Sequence[Point], spacing: Spacing
) -> tuple[list[Label], list[Label]]:
    """The labels, each still on the part it named, and those whose part has gone."""
    if not drawing.labels:
        return [], []
    paths = [
        line.points for line in (*drawing.lines, *(a.shaft for a in drawing.arrows)) if line.role != "grid"
    ]
    before = shapely.GeometryCollection([*linestrings(paths), *(shapely.Point(p.at) for p in drawing.points)])
    after = shapely.GeometryCollection(
        [*shapely.get_parts(ink), *(shapely.Point(point.at) for point in points)]
    )
    labels, orphans = [], []
    for label in drawing.labels:
        at = shapely.Point(label.at)
        if (
            label.side is None
            and not label.inside
            and at.dwithin(before, ON_LINE)
            and not at.dwithin(after, FLATNESS)
        ):
            if at.dwithin(after, 2 * spacing.lines):
                label = replace(label, at=shapely.shortest_line(at, after).coords[1])
            else:
                orphans.append(label)
        labels.append(label)
    return labels, orphans


def _thin_grid(grid: Sequence[Line]) -> tuple[list[Line], bool]:
    """Every second or later line each way, to keep them 10 mm apart (LN-7, GR-1); and whether all stay."""
    kept = list(grid)
    for axis in (0, 1):
        straight = [line for line in grid if np.ptp(np.array(line.points)[:, axis]) < ON_LINE]
        places = sorted({round(line.points[0][axis]): line.points[0][axis] for line in straight}.values())
        gaps = np.diff(places)
        gaps = gaps[gaps > ON_LINE]
        if len(gaps) and (pitch := float(np.median(gaps))) < LEAST_GRID_PITCH:
            every = math.ceil(LEAST_GRID_PITCH / pitch)
            steps = np.concatenate([[0], np.cumsum(np.round(np.diff(places) / pitch))])
            staying = np.array(places)[steps % every == 0]
            going = {line for line in straight if np.abs(staying - line.points[0][axis]).min() > ON_LINE}
            kept = [line for line in kept if line not in going]
    return kept, len(kept) == len(grid)


def _ink(lines: Sequence[Line]) -> shapely.Geometry:
    return shapely.MultiLineString(list(linestrings([line.points for line in lines])))


def _extent(points: Floats) -> float:
    return float(np.ptp(points, axis=0).max())


def _middle(points: Floats) -> XY:
    x, y = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
    return x, y
