"""Fills areas with textures that stop short of lines, labels and each other (SP-3)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from tacbatch.drawing.model import Area, Path
from tacbatch.drawing.proximity import Floats, linestrings
from tacbatch.sheets.geometry import CLEAR, paths_of, polygon, reach, rings_of, skeleton, widen
from tacbatch.sheets.model import Mark, Medium, Texture

BORDER_GAP = 1.6  # between a texture and its own border, or a grid line
BORDER_DEPTH = 1.5  # a line no further than this inside an area is its border
LEAST_PATCH = 6.0  # the side of the smallest square that a texture can be felt in (AR-2)
LEAST_KEPT = 0.15  # a texture held back to less than this share of its area runs up to the border instead
DOTTED_HALO = 2.0  # more space round labels among dots, which could be taken for theirs (AR-6)
LEAST_VERTICES = 5  # two strokes, or four dots, are not yet a texture
SHORTEST_STROKE = 1.5
LEAST_GOOD_PATCH = 10.0  # a smaller spot or stripe is better raised solid
SOLID_SHARE = 0.5  # of an area must be enclosed by lines, for it to be solid
WIDEST_SOLID = 13.0  # a wider black area would blister (SW-5)


@dataclass(frozen=True)
class Filling:
    """The textures of a drawing."""

    marks: list[Mark]
    unfilled: list[Area]  # areas with no room for theirs


def fill_areas(
    areas: Sequence[tuple[Area, Texture]],
    lines: Sequence[Mark],
    keep_out: shapely.Geometry,
    medium: Medium,
    may_be_solid: bool,
) -> Filling:
    """Textures for areas, each over those before it. `keep_out` is the space that labels and symbols need."""
    regions = np.array([polygon(area.outline, area.holes) for area, _ in areas], dtype=object)
    tree = shapely.STRtree(regions)
    skeletons = np.array([skeleton(mark) for mark in lines], dtype=object)
    line_tree = shapely.STRtree(skeletons)
    filling = Filling([], [])
    for number, (area, texture) in enumerate(areas):
        is_dotted = all(len(path) == 1 for path in texture.paths)
        # Its dots are on the grid already; the cut end of a stroke is not.
        own = reach(texture.width, medium) - medium.slack * is_dotted
        others = tree.query(regions[number], "dwithin", 2 * (CLEAR + own))
        region = regions[number].difference(shapely.union_all(regions[others[others > number]]))
        if region.area < 1:
            continue
        near = line_tree.query(region, "dwithin", 2 * (CLEAR + own))
        crossing, bordering = _channels(
            region, [lines[index] for index in near], skeletons[near], own, medium
        )
        free = region.difference(
            shapely.union_all([crossing, widen(keep_out, own + DOTTED_HALO * is_dotted)])
        )
        held_back = free.difference(bordering)
        neighbours = shapely.union_all(regions[others[others != number]]).difference(region.buffer(0.01))
        if not neighbours.is_empty:
            # Each of two neighbours gives up half of the break, from its own edge.
            between = widen(neighbours, CLEAR + 2 * own).difference(region.buffer(0.01))
            held_back = held_back.difference(widen(between, CLEAR / 2 + own))
        mark = pattern(held_back, texture, medium) if held_back.area >= LEAST_KEPT * free.area else None
        is_slight = mark is None or felt_area(mark) < LEAST_GOOD_PATCH**2
        if may_be_solid and is_slight and not region.intersects(keep_out):
            mark = _solid(region, [lines[index] for index in near], medium) or mark
        if mark is None:
            if not neighbours.is_empty:
                free = free.difference(widen(neighbours, CLEAR + own + reach(1.0, medium)))
            mark = pattern(free, texture, medium)
        if mark is None:
            filling.unfilled.append(area)
        else:
            filling.marks.append(mark)
    return filling


def _channels(
    region: shapely.Geometry, lines: Sequence[Mark], skeletons: np.ndarray, own: float, medium: Medium
) -> tuple[shapely.Geometry, shapely.Geometry]:
    """The blank space round lines that cross a region, and round those that border it."""
    inner, nearby = region.buffer(-BORDER_DEPTH, quad_segs=2), widen(region.envelope, 2 * (CLEAR + own))
    shapely.prepare(inner)
    crossing, bordering = [], []
    for mark, line in zip(lines, skeletons, strict=True):
        radius = reach(mark.width, medium) + own
        if mark.role == "grid":
            crossing.append(widen(line.intersection(nearby), BORDER_GAP + radius - medium.slack / 2))
            continue
        bordering.append(widen(line.intersection(nearby).simplify(0.05), BORDER_GAP + radius - medium.slack))
        if inner.intersects(line):
            crossing.append(widen(line.intersection(inner), CLEAR + radius))
    return shapely.union_all(crossing), shapely.union_all(bordering)


def _solid(region: shapely.Geometry, lines: Sequence[Mark], medium: Medium) -> Mark | None:
    """A small region raised whole, out to the lines that enclose it, wherever simplifying has left them."""
    if not lines or not region.buffer(-WIDEST_SOLID / 2).is_empty:
        return None
    half = min(line.width for line in lines) / 2
    around = widen(region, 2 * CLEAR)
    ink = shapely.union_all([widen(skeleton(line) & around, half) for line in lines])
    faces = [face for face in shapely.get_parts(around - ink) if (face & region).area > face.area / 2]
    if not faces or sum(face.area for face in faces) < SOLID_SHARE * region.buffer(-half).area:
        return None
    body = shapely.union_all(faces).buffer(half, quad_segs=2)
    return Mark("solid", rings_of(body), medium.weights["lead"], filled=True)


def pattern(region: shapely.Geometry, texture: Texture, medium: Medium) -> Mark | None:
    """A texture over a region, or None if too little of it would show to be known."""
    if region.is_empty:
        return None
    shapely.prepare(region)
    tile = np.array(texture.tile)
    phase = medium.grid.position(0) if medium.grid else 0.0
    low, high = np.reshape(region.bounds, (2, 2))
    origin = phase + (np.floor((low - phase) / tile) - 1) * tile
    counts = np.ceil((high - origin) / tile).astype(int) + 1
    paths = tuple(
        path for motif in texture.paths for path in _repeat(np.array(motif), origin, tile, counts, region)
    )
    if sum(map(len, paths)) < LEAST_VERTICES:
        return None
    mark = Mark("texture", paths, texture.width, kind=texture.name)
    return mark if felt_area(mark) >= LEAST_PATCH**2 else None


def felt_area(texture: Mark) -> float:
    """The area that a texture marks out: all within its outermost strokes, and the gap to a border."""
    hull = shapely.convex_hull(
        shapely.linestrings([*(point for path in texture.paths for point in path)] * 2)
    )
    rim = BORDER_GAP + texture.width / 2
    return float(hull.area + hull.length * rim + math.pi * rim**2) if hull.area else 0.0


def _repeat(
    motif: Floats, origin: Floats, tile: Floats, counts: np.ndarray, region: shapely.Geometry
) -> tuple[Path, ...]:
    """One stroke of the tile, wherever it falls in the region."""
    advance = (motif[-1] - motif[0]) / tile
    if not advance.any() or not np.allclose(advance, advance.round()):
        # A dot or a dash: only whole ones are kept.
        corners = np.stack(np.meshgrid(*map(np.arange, counts)), axis=-1).reshape(-1, 1, 2) * tile + origin
        copies = corners + motif
        copies = copies[shapely.contains_xy(region, copies[..., 0], copies[..., 1]).all(axis=1)]
        if len(motif) > 1 and len(copies):
            copies = copies[shapely.contains(region, shapely.linestrings(copies))]
        return tuple(tuple(map(tuple, copy)) for copy in copies.tolist())
    # A stroke that runs on from tile to tile: long strips, cut at the region's edge.
    along = 0 if round(advance[0]) else 1
    steps = np.arange(counts[along])[:, None, None] * (advance.round() * tile)
    strip = np.concatenate([(steps + motif[:-1]).reshape(-1, 2), steps[-1] + motif[-1:]])
    strip = strip[[0, -1]] if len(motif) == 2 else strip
    across = np.eye(2)[1 - along] * tile
    drift = counts[along] * abs(round(advance[1 - along]))
    strips = linestrings([origin + strip + across * row for row in range(-drift, counts[1 - along] + drift)])
    pieces = shapely.get_parts(shapely.multilinestrings(strips[shapely.intersects(region, strips)]) & region)
    return paths_of(pieces[shapely.length(pieces) >= SHORTEST_STROKE])


def sample(texture: Texture, corner: tuple[float, float], size: tuple[float, float], medium: Medium) -> Mark:
    """A patch of a texture for the key, with its tiles starting at the corner."""
    phase = medium.grid.position(0) if medium.grid else 0.0
    patch = shapely.box(phase - 1e-3, phase - 1e-3, phase + size[0] + 1e-3, phase + size[1] + 1e-3)
    mark = pattern(patch, texture, medium)
    assert mark is not None  # a sample holds several tiles
    paths = tuple(
        tuple((x - phase + corner[0], y - phase + corner[1]) for x, y in path) for path in mark.paths
    )
    return replace(mark, paths=paths)
