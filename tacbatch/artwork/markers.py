"""Finds the arrowheads and plotted points in an ink mask."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from scipy.spatial import KDTree

from tacbatch.artwork.ink import Scale
from tacbatch.artwork.parts import Dot
from tacbatch.drawing.curves import Points, cross, heading, resample, unit
from tacbatch.drawing.model import Symbol
from tacbatch.drawing.skeleton import FREE, Stroke, depth_of, disc, sample

_ROUND = np.column_stack([np.cos(angles := np.linspace(0, 2 * np.pi, 48, endpoint=False)), np.sin(angles)])
_EVEN, _CONTRAST = 42, 70  # levels of 255: within a marker, and between it and its ground
_SMALLEST_HEAD_MM, _LONGEST_BARB_MM = 2, 11
_BARBS = np.radians([16, 22, 28, 35, 43])
_SWELLING = 1.4  # an arrowhead or dot is at least this much thicker than its line


@dataclass(frozen=True)
class Head:
    tip: np.ndarray
    way: np.ndarray
    length: float
    half_width: float

    def has_barb(self, points: Points, width: float) -> bool:
        """Whether a short stroke is one of its barbs, which may sweep well behind its solid part."""
        swept = Head(self.tip, self.way, 1.7 * self.length, 2 * self.half_width)
        aside = cross(points - self.tip, self.way)
        off_shaft = np.abs(aside).max() > 1.5 * width and np.ptp(points @ self.way) > 0.3 * np.ptp(aside)
        return bool(self.covers(points, width).all() or (off_shaft and swept.covers(points, width).all()))

    def covers(self, points: Points, margin: float) -> np.ndarray:
        back = (self.tip - points) @ self.way
        aside = np.abs(cross(points - self.tip, self.way))
        return (back > -margin) & (back < 1.25 * self.length + margin) & (aside < self.half_width + margin)


def find_markers(
    ink: np.ndarray, strokes: list[Stroke], rgb: np.ndarray, scale: Scale
) -> tuple[list[Head], list[Dot]]:
    """Look at each place where the ink is thicker than the lines that leave it."""
    depth = depth_of(ink)
    peaks = (depth >= cv2.dilate(depth, disc(3))) & (depth > max(2.4, 0.42 * scale.mm, 1.25 * scale.grain))
    places, radii = np.argwhere(peaks)[:, ::-1].astype(float), depth[peaks]
    paths = [resample(stroke.points) for stroke in strokes]
    every = np.vstack([np.zeros((0, 2)), *paths])
    owner = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
    tree = KDTree(every)
    heads: list[Head] = []
    dots: list[Dot] = []
    tried = np.zeros(ink.shape, np.uint8)
    for index in np.argsort(-radii, kind="stable"):
        at, radius = places[index], float(radii[index])
        if sample(tried, at[None])[0]:
            continue
        cv2.circle(tried, at.astype(int).tolist(), round(0.8 * radius + 1), (1,), -1)
        thick = sample(depth, at + 3 * radius * _ROUND) > radius / 1.25
        plain = any(
            (thick & np.roll(thick, turn)).any() for turn in (22, 24, 26)
        )  # a stroke, as thick either side
        if (plain and sample(ink, at + 1.6 * radius * _ROUND[thick]).all()) or any(
            head.covers(at, 1) for head in heads
        ):
            continue
        core = sample(rgb, at + 0.55 * radius * _ROUND).astype(float)
        colour = np.median(core, axis=0)
        if np.percentile(np.abs(core - colour).max(1), 65) > _EVEN or colour.min() > 190:
            continue
        near = sorted(set(owner[tree.query_ball_point(at, 1.8 * radius + 1)].tolist()))
        ways = [way for stroke in near for way in _ways(paths[stroke], at, radius)]
        options = [
            _solid_head(ink, at, radius, way)
            for way in ways
            if sample(depth, (at + way * radius)[None])[0] > 0.42 * radius
        ]
        if fits := [
            fit
            for fit in options
            if fit
            and fit[1].length > _SMALLEST_HEAD_MM * scale.mm
            and _stands_out(rgb, colour, fit[1].tip - fit[1].way * 0.7 * fit[1].length, fit[1].length)
        ]:
            heads.append(min(fits, key=lambda fit: fit[0])[1])
        elif (symbol := _symbol(ink, depth, at, radius)) and _stands_out(rgb, colour, at, 1.8 * radius + 1):
            dots.append(Dot(at, radius, colour, symbol))
    heads = [
        head
        for head in heads
        if not any(
            np.hypot(*(dot.at - head.tip + head.way * head.length / 2)) < 1.5 * dot.radius for dot in dots
        )
    ]
    stems = [way for path in paths if not (path[0] == path[-1]).all() for way in (path, path[::-1])]
    for dot, stem in product(list(dots), stems):
        if dot in dots and (head := _blurred_head(dot, stem, ink, scale.mm)):
            heads.append(head)
            dots.remove(dot)
    for index, (stroke, path) in enumerate(zip(strokes, paths, strict=True)):
        if FREE in (stroke.start, stroke.end) and len(path) < 2 * _LONGEST_BARB_MM * scale.mm:
            # It may be a barb part-way along another line.
            near = [
                n for found in tree.query_ball_point(path[::3], scale.mm) for n in found if owner[n] != index
            ]
            if near and len(line := paths[owner[near[0]]]) > 2 * len(path):
                cut = near[0] - int(np.searchsorted(owner, owner[near[0]]))
                stems += [line[: cut + 1], line[cut:][::-1]]
    for head in _barbed_ends(ink, depth, stems, rgb, scale.mm):
        # The point of an open head is a small blob, but a dot as wide as the head is a dot.
        taken = [dot.at for dot in dots if 1.7 * dot.radius > head.half_width]
        taken += [other.tip - other.way * other.length / 2 for other in heads]
        if not any(head.covers(place, scale.mm) for place in taken):
            heads.append(head)
            dots = [dot for dot in dots if not head.covers(dot.at, scale.mm)]
    return heads, dots


def _stands_out(rgb: np.ndarray, colour: np.ndarray, at: np.ndarray, reach: float) -> bool:
    """A marker differs from most of what is round it. The corner of a shape or a knot of shading does not."""
    around = sample(rgb, at + reach * _ROUND).astype(float)
    return bool(
        (np.abs(around - colour).max(1) > _CONTRAST).mean() > 0.62
        and np.percentile(around.mean(1) - colour.mean(), 50) > 0.6 * _CONTRAST
    )


def _ways(path: Points, at: np.ndarray, radius: float) -> list[np.ndarray]:
    """The directions in which a path arrives at a place, from each side."""
    nearest = int(np.hypot(*(path - at).T).argmin())
    sides = [side for side in (path[: nearest + 1], path[nearest:][::-1]) if len(side) > 1.5 * radius]
    reaches = (round(2.5 * radius), round(5 * radius))
    return [unit(at - side[max(0, len(side) - 1 - reach)]) for side in sides for reach in reaches]


def _solid_head(ink: np.ndarray, at: np.ndarray, radius: float, way: np.ndarray) -> tuple[float, Head] | None:
    """An arrowhead widens suddenly and equally on both sides of its shaft, then tapers.

    Returns its misfit too.
    """
    along = np.arange(-round(3.4 * radius), round(7 * radius) + 1)
    aside = np.arange(round(3.2 * radius) + 2)
    normal = np.array([-way[1], way[0]])
    sides = []
    for sign in (1, -1):
        grid = at + along[:, None, None] * way + sign * aside[None, :, None] * normal
        sides.append(sample(ink, grid.reshape(-1, 2)).reshape(len(along), -1).cumprod(1).sum(1) - 0.5)
    half = np.maximum((sides[0] + sides[1]) / 2, 0)
    centre = int(-along[0])
    behind = half[: centre - round(radius)]
    if not (behind > 0).any():
        return None
    shaft = float(np.percentile(behind[behind > 0], 30))
    base = centre - round(1.6 * radius) + int(half[centre - round(1.6 * radius) : centre + 1].argmax())
    widest = float(half[base])
    thin = np.flatnonzero(half[centre:] <= max(shaft + 0.3, 0.3 * widest))
    if len(thin):
        neck = centre + int(thin[0])
    else:  # it touches what it points at
        neck = centre + int(half[centre : centre + round(3.5 * radius)].argmin())
    rear = np.flatnonzero(half[:base] <= shaft + 0.35 * (widest - shaft))
    if (
        radius < _SWELLING * shaft
        or widest > 2.6 * radius
        or widest < 2.25 * shaft
        or widest < 1.04 * (radius - 0.5)
    ):
        return None
    if not len(rear) or neck - base < max(4, 1.8 * (base - rear[-1])) or half[neck] > 0.6 * widest:
        return None
    taper = half[base : neck + 1]
    slope, top = np.polyfit(np.arange(len(taper)), taper, 1)
    misfit = float(np.abs(taper - (top + slope * np.arange(len(taper)))).mean() / widest)
    lopsided = float(np.abs(sides[0] - sides[1])[base:neck].mean() / widest)
    if slope > -0.13 or slope < -0.95 or misfit > 0.09 or lopsided > 0.42:
        return None
    reach = -top / slope
    if lopsided > 0.25 and _branches(ink, at, way, 1.3 * reach):
        return None
    tip = at + way * (along[base] + reach)
    # Where lines meet at a sharp angle, more than one of them goes on behind the base.
    fan = np.linspace(-1.25, 1.25, 31)[:, None] * widest / reach
    arcs = [sample(ink, tip + (normal * fan - way) * reach * further) for further in (1.4, 1.7, 2)]
    if all(
        (arc & ~np.append(False, arc[:-1])).sum() > 1 or arc.sum() * 2.5 * widest * 1.4 / 31 > 4 * shaft + 3
        for arc in arcs
    ):
        return None
    if not sample(ink, at + way * (along[rear[-1]] - np.arange(0.8 * radius))[:, None]).all():
        return None
    return misfit + lopsided, Head(tip, way, float(reach), widest)


def _branches(ink: np.ndarray, at: np.ndarray, way: np.ndarray, reach: float) -> bool:
    """Whether a line leaves a place backwards and to one side. Its root swells as a head does."""
    backwards = -_ROUND @ way
    slanting = _ROUND[(backwards > np.cos(np.radians(70))) & (backwards < np.cos(np.radians(25)))]
    return any(sample(ink, at + np.outer(np.arange(reach), ray)).all() for ray in slanting)


def _symbol(ink: np.ndarray, depth: np.ndarray, at: np.ndarray, radius: float) -> Symbol | None:
    """The kind of point at a place, from how far the ink reaches in each direction."""
    steps = np.arange(0.5, 3.2 * radius, 0.5)
    rays = sample(ink, (at + steps[:, None, None] * _ROUND).reshape(-1, 2)).reshape(len(steps), -1).cumprod(0)
    reach = rays.sum(0) / 2
    on_rim = float((reach < 1.17 * radius + 0.7).mean())
    if not rays[-1].any():  # it stands alone, or overlaps another like it
        corners = (far := reach > 1.22 * radius + 0.3) & ~np.roll(far, 1)
        if corners.sum() in (3, 4) and radius > 4 and reach.max() < 2.3 * radius:
            lengths = np.sort(reach)[[-1, -corners.sum() * 2]]
            if (
                lengths[1] > 0.8 * lengths[0] and np.hypot(*(reach @ _ROUND)) < 0.08 * reach.sum()
            ):  # not two fused dots
                return "triangle" if corners.sum() == 3 else "square"
        return "dot" if on_rim > 0.62 else None
    arms = rays[-1] > 0
    thickness = max(float(sample(depth, at + far * radius * _ROUND[arms]).max()) for far in (2.2, 3)) - 0.5
    swelling = (radius - 0.5) / max(thickness, 0.5)
    one_sided = (
        np.hypot(*_ROUND[arms].mean(0)) > 0.6 and (arms & ~np.roll(arms, 1)).sum() > 1
    )  # as at a corner
    if swelling > (2.5 if one_sided else 2.15):
        return "dot" if on_rim > (0.45 if (arms & ~np.roll(arms, 1)).sum() > 2 else 0.58) else None
    return "dot" if swelling > 1.6 and on_rim > 0.66 and not one_sided else None


def _barbed_ends(
    ink: np.ndarray, depth: np.ndarray, stems: list[Points], rgb: np.ndarray, mm: float
) -> list[Head]:
    """Open or tiny heads: near a line's end, ink runs back as far on one side as the other, then stops."""
    steps = np.arange(1, round(_LONGEST_BARB_MM * mm))
    heads = []
    for path, reach in product((stem for stem in stems if len(stem) > 4 * mm), (7 * mm, 2.5 * mm)):
        stem = path[-round(9 * mm) :]
        way, shaft = heading(stem, reach), float(np.percentile(sample(depth, stem), 30))
        colour = np.median(sample(rgb, stem), axis=0)
        tips = path[-1] + np.outer(np.arange(5 * mm, -2 * mm, -1.5), way)
        tips = tips[sample(ink, tips)]
        if colour.min() > 170 or not len(tips) or way @ heading(stem, 7 * mm) < 0.93:
            continue
        barbs = -np.cos(_BARBS)[:, None, None] * way + np.sin(_BARBS)[:, None, None] * [
            [[-way[1], way[0]], [way[1], -way[0]]]
        ]
        rays = tips[:, None, None, None] + barbs[:, :, None] * steps[:, None]
        runs = sample(ink, rays.reshape(-1, 2)).reshape(rays.shape[:-1]).cumprod(-1).sum(-1)
        short, long = runs.min(-1), runs.max(-1)
        spread = short * np.sin(_BARBS)
        fits = (
            (long < len(steps))
            & (long < 1.3 * short + 1)
            & (spread > 2.2 * shaft + 0.5)
            & (short > max(1.3 * mm, 4 * shaft))
        )
        mirrored = tips[:, None, None, None] - barbs[:, :, None] * steps[:, None]  # as in a cross
        onward_runs = sample(ink, mirrored.reshape(-1, 2)).reshape(rays.shape[:-1]).cumprod(-1).sum(-1)
        fits &= onward_runs.min(-1) < 0.5 * short
        if fits.any():
            tip, angle = np.unravel_index(np.argmax(short * fits), short.shape)
            ends = rays[tip, angle, :, short[tip, angle] - 2]
            beyond = sample(
                depth, np.vstack([ends + np.outer((1, 1), turn) * (shaft + 3) for turn in _ROUND[::6]])
            )
            fan = np.radians(np.arange(12, 75, 2))[:, None]
            onward = [
                sample(
                    ink,
                    tips[tip]
                    + (side * np.sin(fan) * (-way[1], way[0]) - np.cos(fan) * way)
                    * (1.5 * long[tip, angle] + 3 * shaft),
                )
                for side in (1, -1)
            ]  # the sides of a corner run on, where barbs stop
            if (
                not all(side[2:].any() for side in onward)
                and (beyond > 0).mean() < 0.36
                and np.abs(sample(rgb, ends).mean(0) - colour).max() < 2 * _CONTRAST
            ):
                heads.append(
                    Head(
                        tips[tip],
                        way,
                        float(short[tip, angle] * np.cos(_BARBS[angle])),
                        float(spread[tip, angle]),
                    )
                )
    return heads


def _blurred_head(dot: Dot, stem: Points, ink: np.ndarray, mm: float) -> Head | None:
    """A small blob just short of the line that its own line meets is a head: a junction's dot is on both."""
    if dot.radius > 1.5 * mm or len(stem) < 3 * mm or np.hypot(*(stem[-1] - dot.at)) > 3 * dot.radius:
        return None
    way = heading(stem, 5 * mm)
    across = dot.at + np.outer((3, 4.5, -3, -4.5), (-way[1], way[0])) * dot.radius
    met = [reach for reach in np.arange(1, 3.2, 0.25) * dot.radius if sample(ink, across + way * reach).all()]
    if not met or sample(ink, across).any() or abs(cross(stem[-1] - dot.at, way)) > dot.radius:
        return None
    return Head(dot.at + way * met[0], way, met[0] + dot.radius, 1.3 * dot.radius)
