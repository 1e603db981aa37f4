"""Finds the arrowheads and plotted points in an ink mask."""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np
from scipy.spatial import KDTree

from tacbatch.artwork.ink import Scale
from tacbatch.artwork.parts import Dot
from tacbatch.drawing.curves import Points, cross, heading, length, resample, unit
from tacbatch.drawing.model import Symbol
from tacbatch.drawing.skeleton import FREE, Stroke, depth_of, disc, sample

_ROUND = np.column_stack([np.cos(angles := np.linspace(0, 2 * np.pi, 48, endpoint=False)), np.sin(angles)])
_EVEN, _CONTRAST = 42, 70  # levels of 255: within a marker, and between it and its ground
_SMALLEST_HEAD_MM = 2
_SWELLING = 1.4  # an arrowhead or dot is at least this much thicker than its line


@dataclass(frozen=True)
class Head:
    tip: np.ndarray
    way: np.ndarray
    length: float
    half_width: float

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
    return heads + _open_heads(strokes, paths, heads, depth, scale.mm), dots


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
    """An arrowhead widens suddenly and equally on both sides of its shaft, then tapers. Returns its misfit too."""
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


def _symbol(ink: np.ndarray, depth: np.ndarray, at: np.ndarray, radius: float) -> Symbol | None:
    """The kind of point at a place, from how far the ink reaches in each direction."""
    steps = np.arange(0.5, 3.2 * radius, 0.5)
    rays = sample(ink, (at + steps[:, None, None] * _ROUND).reshape(-1, 2)).reshape(len(steps), -1).cumprod(0)
    reach = rays.sum(0) / 2
    on_rim = float((reach < 1.17 * radius + 0.7).mean())
    if not rays[-1].any():  # it stands alone, or overlaps another like it
        corners = (far := reach > 1.22 * radius + 0.3) & ~np.roll(far, 1)
        if corners.sum() in (3, 4) and radius > 4 and reach.max() < 2.3 * radius:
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


def _open_heads(
    strokes: list[Stroke], paths: list[Points], known: list[Head], depth: np.ndarray, mm: float
) -> list[Head]:
    """Two short barbs that leave a line at equal angles."""
    barbs = [
        (stroke.points if stroke.end == FREE else stroke.points[::-1])
        for stroke in strokes
        if (stroke.start == FREE) != (stroke.end == FREE) and 0.5 * mm < length(stroke.points) < 9 * mm
    ]
    heads: list[Head] = []
    for a, b in combinations(barbs, 2):
        size = (length(a) + length(b)) / 2
        if abs(a[0, 0] - b[0, 0]) > 6 * mm or np.hypot(*(a[0] - b[0])) > 5 * sample(depth, a[:1])[0] + 2:
            continue
        spread = heading(a, size) @ heading(b, size)
        if not (-0.35 < spread < 0.9 and 0.55 < length(a) / length(b) < 1.8):
            continue
        back, root = (a[-1] + b[-1]) / 2, (a[0] + b[0]) / 2
        way, half = -unit(heading(a, size) + heading(b, size)), float(np.hypot(*(a[-1] - b[-1]))) / 2
        tip = root + way * 2.5 * sample(depth, root[None])[0]
        reach = float((tip - back) @ way)
        probes = (back, back - way * reach * 0.8)
        on_shaft = any(
            all(np.hypot(*(path - probe).T).min() < 0.35 * half + 1 for probe in probes) for path in paths
        )
        crisp = (
            min(length(a), length(b)) > 2.2 * sample(depth, np.array([a[-1], b[-1]])).max()
            and max(length(p) / length(p[[0, -1]]) for p in (a, b)) < 1.2
        )
        if on_shaft and crisp and not any(head.covers(root, 2) for head in known + heads):
            heads.append(Head(tip, way, reach, half))
    return heads
