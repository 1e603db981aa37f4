"""SP and PT: clear space between lines, round points, and where textures meet other things."""

from collections.abc import Iterator

import numpy as np
import shapely

from tacbatch.drawing.proximity import Floats, Ints, norm, ragged_range
from tacbatch.sheets.dots import segment_dots, snap_points
from tacbatch.sheets.model import Finding, Grid
from tacbatch.sheets.rules.survey import (
    LEAST_GAP,
    SYMBOL_ROLES,
    TOLERANCE,
    Survey,
    between,
    millimetres,
    named,
    named_pair,
    place,
)

LONGEST_WEDGE = 25.0
SAME_PLACE = 12.0  # pinches nearer than this are reported once
ON_LINE = 1.0
LEAST_GRID_BREAK = 1.5  # between a grid line and a texture
LEAST_CROSSING = 3  # segments with texture on both sides


def line_gaps(survey: Survey) -> Iterator[Finding]:
    """SP-1: lines that do not meet are 3 mm apart. Lines that do meet should soon part."""
    if not survey.paths:
        return
    _, pairs = survey.network
    one, other = survey.owners[pairs.first], survey.owners[pairs.second]
    pinched = pairs.pinched & ~_joined_at_symbol(survey, one, other)
    wedged = pairs.alongside(LONGEST_WEDGE) & (pairs.gap > 0) & (pairs.gap < LEAST_GAP)
    gaps, places = pairs.gap.copy(), pairs.places
    (suspects,) = np.nonzero(pinched | wedged)
    for mark, body in zip(survey.marks, survey.skeletons, strict=True):
        if mark.filled and len(suspects):  # the two edges of a narrow solid have no gap between them
            within = suspects[shapely.intersects_xy(body, *places[suspects].T)]
            pinched[within] = wedged[within] = False
    if survey.grid and pinched.any():
        gaps[pinched] = _raised_gaps(survey, survey.grid, pairs.first[pinched], pairs.second[pinched])
    reported: list[np.ndarray] = []
    for faulty, is_pinch in ((pinched, True), (wedged, False)):
        (indices,) = np.nonzero(faulty & (gaps < LEAST_GAP))
        indices = indices[np.argsort(gaps[indices], kind="stable")]
        # Pinches side by side are one fault, and so is all of a wedge.
        spots = places[indices if is_pinch else pairs.narrowest[indices]]
        fresh = (norm(spots[:, None] - np.reshape(reported, (-1, 2))) >= SAME_PLACE).all(axis=1)
        while fresh.any():
            pair, spot = indices[fresh.argmax()], spots[fresh.argmax()]
            fresh &= norm(spots - spot) >= SAME_PLACE
            reported.append(spot)
            names = named_pair(survey.marks[one[pair]], survey.marks[other[pair]])
            if is_pinch:
                message = f"{names} pass {millimetres(gaps[pair])} apart without meeting; they need 3 mm."
            else:
                message = f"{names} stay within 3 mm for over {LONGEST_WEDGE:g} mm after they meet."
            yield Finding("SP-1", "error" if is_pinch else "warning", message, place(places[pair]))


def _joined_at_symbol(survey: Survey, one: Ints, other: Ints) -> np.ndarray:
    """Pairs that meet through an arrowhead or a point, whose ink fills the gap between them."""
    _, pairs = survey.network
    joined = np.zeros(len(one), dtype=bool)
    if not pairs.pinched.any():
        return joined
    count, is_head = len(survey.marks), np.array([mark.role == "arrowhead" for mark in survey.marks])
    touching = (one * count + other)[pairs.gap <= 0]
    joined |= (is_head[one] | is_head[other]) & np.isin(one * count + other, touching)
    (suspects,) = np.nonzero(pairs.pinched)
    for index in survey.with_role(*SYMBOL_ROLES):
        body, reach = survey.skeletons[index].convex_hull, survey.marks[index].width / 2 + ON_LINE
        ends = (shapely.points(on[pairs.narrowest[suspects]]) for on in (pairs.on_first, pairs.on_second))
        joined[suspects] |= np.logical_and(*(shapely.dwithin(body, end, reach) for end in ends))
    return joined


def _raised_gaps(survey: Survey, grid: Grid, first: Ints, second: Ints) -> Floats:
    """For pairs of segments, the gap between the dots that they raise."""
    segments, _ = survey.network
    suspects = np.union1d(first, second)
    owners, dots = [], []
    for mark in np.unique(survey.owners[suspects]):
        own = suspects[survey.owners[suspects] == mark]
        which, places = segment_dots(segments.starts[own], segments.ends[own], survey.marks[mark].width, grid)
        rises = np.isin(places @ (1, 1j), shapely.get_coordinates(survey.ink[mark]) @ (1, 1j))
        owners.append(own[which[rises]])
        dots.append(places[rises])
    counts = np.bincount(np.concatenate(owners), minlength=len(survey.owners))
    ordered, starts = np.concatenate(dots)[np.argsort(np.concatenate(owners))], np.cumsum(counts) - counts
    pair, option = ragged_range(counts[first] * counts[second])
    one, other = np.divmod(option, counts[second][pair])
    distances = np.full(len(first), np.inf)
    np.minimum.at(
        distances, pair, norm(ordered[starts[first][pair] + one] - ordered[starts[second][pair] + other])
    )
    return distances - grid.dot


def point_rings(survey: Survey) -> Iterator[Finding]:
    """PT-2: a point has 3 mm of blank round it, save for the lines that it is on."""
    for index in survey.with_role(*SYMBOL_ROLES):
        mark, centre = survey.marks[index], shapely.Point(survey.middle(index))
        body = survey.skeletons[index].convex_hull
        for other, gap in survey.near(survey.ink[index], LEAST_GAP + survey.radii[index]):
            neighbour, gap = survey.marks[other], gap - survey.radii[index]
            if other == index or (neighbour.role in SYMBOL_ROLES and other < index):
                continue
            line = survey.skeletons[other]
            ends = shapely.multipoints([end for path in neighbour.paths for end in (path[0], path[-1])])
            on_it = line.dwithin(centre, ON_LINE + neighbour.width / 2)
            on_it = on_it or ends.dwithin(body, (mark.width + neighbour.width) / 2 + TOLERANCE)
            if not on_it or neighbour.role in ("texture", "grid", *SYMBOL_ROLES):
                message = f"{named_pair(mark, neighbour)} are {millimetres(gap)} apart; they need 3 mm."
                yield Finding(
                    "PT-2" if mark.role == "point" else "SP-1", "error", message, survey.middle(index)
                )


def texture_breaks(survey: Survey) -> Iterator[Finding]:
    """SP-3: a blank break between two textures, and either side of a line that crosses one."""
    for index in survey.with_role("texture"):
        texture, radius = survey.ink[index], survey.radii[index]
        for other in survey.with_role("texture"):
            limit = LEAST_GAP + radius + survey.radii[other]
            differs = other > index and survey.marks[other].kind != survey.marks[index].kind
            if differs and shapely.dwithin(texture, survey.ink[other], limit):
                gap = millimetres(texture.distance(survey.ink[other]) - radius - survey.radii[other])
                message = f"Two textures are {gap} apart; they need a 3 mm break."
                yield Finding("SP-3", "error", message, between(texture, survey.ink[other]))
        if survey.paths:
            yield from _crossings(survey, index)


def _crossings(survey: Survey, index: int) -> Iterator[Finding]:
    """Lines with the texture close on both sides. A border has it on one side only."""
    segments, _ = survey.network
    texture, middles = survey.ink[index], (segments.starts + segments.ends) / 2
    left, top, right, bottom = texture.bounds
    (within,) = np.nonzero(
        ((middles > (left, top)) & (middles < (right, bottom))).all(axis=1) & (segments.lengths > 0)
    )
    marks = [survey.marks[owner] for owner in survey.owners[within]]
    wanted = np.array([LEAST_GRID_BREAK if mark.role == "grid" else LEAST_GAP for mark in marks])
    half_widths = np.array([mark.width / 2 for mark in marks])
    ends = np.stack([segments.starts[within], segments.ends[within]], axis=1)
    normals = (ends[:, 1] - ends[:, 0])[:, ::-1] * (-1, 1) / segments.lengths[within, None]
    if survey.grid:  # the line's dots are somewhere within this of where it is drawn
        moved = (snap_points(middles[within], survey.grid) - middles[within]) * normals
        ends, half_widths = (
            ends + normals[:, None] * moved.sum(axis=1)[:, None, None],
            np.maximum(half_widths - survey.grid.pitch / 2, survey.grid.dot / 2),
        )
    reach = (wanted + half_widths + survey.radii[index]) / 2
    both = np.ones(len(within), dtype=bool)
    for side in (1, -1):
        probes = ends[both] + (side * normals * (reach + 0.01)[:, None])[both, None]
        both[both] = shapely.dwithin(texture, shapely.linestrings(probes), reach[both] - 0.02)
    owners, counts = np.unique(survey.owners[within[both]], return_counts=True)
    for owner in owners[counts >= LEAST_CROSSING]:
        at = middles[within[both & (survey.owners[within] == owner)]]
        message = (
            f"{named(survey.marks[owner]).capitalize()} crosses a texture with no blank break beside it."
        )
        yield Finding("SP-3", "error", message, place(at[len(at) // 2]))


CHECKS = (line_gaps, point_rings, texture_breaks)
