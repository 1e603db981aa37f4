"""Fits pixel paths with straight lines, circular arcs and smooth curves, keeping their corners."""

from itertools import pairwise

import cv2
import numpy as np

from tacbatch.drawing.model import Path

Points = np.ndarray  # n rows of x, y

_CORNER = np.radians(32)  # the least turn that can be a corner
_SHARP = np.radians(75)  # a turn within a stroke's width or two that always is
_CONCENTRATED = 0.72  # a corner turns nearly as much over a short reach as over twice that; an arc, half


def as_path(points: Points) -> Path:
    return tuple(map(tuple, np.round(points, 2).tolist()))


def distances(points: Points) -> np.ndarray:
    """How far along the path each point is."""
    steps = points[1:] - points[:-1]
    return np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def length(points: Points) -> float:
    return float(distances(points)[-1])


def at(points: Points, along: np.ndarray) -> Points:
    """The places at some distances along a path."""
    known = distances(points)
    return np.column_stack([np.interp(along, known, points[:, 0]), np.interp(along, known, points[:, 1])])


def resample(points: Points, step: float = 1) -> Points:
    total = length(points)
    return at(points, np.linspace(0, total, max(2, round(total / step) + 1)))


def trim(points: Points, head: float, tail: float) -> Points:
    """The path without its first and last stretches."""
    if not head and not tail:
        return points
    known = distances(points)
    ends = at(points, np.array([head, known[-1] - tail]))
    return np.vstack([ends[0], points[(known > head) & (known < known[-1] - tail)], ends[1]])


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / (float(np.hypot(*vector)) or 1.0)


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def heading(points: Points, reach: float) -> np.ndarray:
    """The direction in which a path leaves its last point, judged over its last stretch."""
    return unit(points[-1] - at(points[::-1], np.array([reach]))[0])


def polygon(points: Points, tolerance: float, closed: bool = False) -> Points:
    """The fewest of the points that stay within `tolerance` of the rest."""
    return cv2.approxPolyDP(points.astype(np.float32), tolerance, closed)[:, 0].astype(float)


def circle_through(points: Points) -> tuple[np.ndarray, float, float]:
    """The best circle's centre and radius, and the distance from it that nearly all the points keep."""
    middle = points.mean(0)
    local = points - middle
    terms = np.column_stack([2 * local, np.ones(len(local))])
    centre = np.linalg.lstsq(terms, (local**2).sum(1), rcond=None)[0][:2]
    radii = np.hypot(*(local - centre).T)
    if radii.mean() > 100 * np.ptp(points, axis=0).max():  # the points are in line
        return middle, 0.0, np.inf
    return centre + middle, float(radii.mean()), float(2.2 * radii.std())


def circle(centre: np.ndarray, radius: float, start: float = 0, sweep: float = 2 * np.pi) -> Points:
    angles = start + np.linspace(0, sweep, max(4, round(abs(sweep) / np.radians(4))) + 1)
    return centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def fit(points: Points, width: float, closed: bool = False, tolerance: float = 0.9) -> Points:
    """Redraw a pixel path cleanly. `width` is its stroke's, the scale below which bends are noise."""
    points = resample(points)
    if len(points) < 5:
        return points[[0, -1]]
    reach = max(3, round(1.3 * width))
    if closed:
        centre, radius, error = circle_through(points)
        if error < min(tolerance + radius / 100, radius / 7) and len(points) > 5.5 * radius:
            return _shut(circle(centre, radius))
    corners = _corners(points, reach, closed)
    if closed and not corners:
        return _shut(_smooth(points, reach, tolerance, closed=True))
    if closed:
        points = np.vstack([points[corners[0] : -1], points[: corners[0] + 1]])
        corners = [corner - corners[0] for corner in corners[1:]]
    stops = [0, *corners, len(points) - 1]
    pieces = []
    for first, last in pairwise(stops):
        blunt = min(round(0.6 * width), (last - first) // 4)  # thinning rounds a corner off this far
        head, tail = blunt * (closed or first > 0), blunt * (closed or last < stops[-1])
        pieces.append(_fit_piece(points[first + head : last + 1 - tail], reach, tolerance))
    for index in range(0 if closed else 1, len(pieces)):
        before, after = pieces[index - 1], pieces[index]
        corner = _meeting(before, after[::-1], points[stops[index]], reach)
        before[-1] = after[0] = corner
    return np.vstack([pieces[0], *(piece[1:] for piece in pieces[1:])])


def _shut(points: Points) -> Points:
    points[-1] = points[0]
    return points


def _blur(points: Points, sigma: float, closed: bool) -> Points:
    """Gaussian smoothing. An open path keeps its ends and their directions."""
    margin = min(round(3 * sigma), len(points) - 2)
    if margin < 1:
        return points
    if closed:
        head, tail = points[-margin - 1 : -1], points[1 : margin + 1]
    else:
        head, tail = 2 * points[0] - points[margin:0:-1], 2 * points[-1] - points[-2 : -margin - 2 : -1]
    kernel = np.exp(-0.5 * (np.arange(-margin, margin + 1) / sigma) ** 2)
    padded = np.vstack([head, points, tail])
    return np.column_stack([np.convolve(column, kernel / kernel.sum(), "valid") for column in padded.T])


def _smooth(points: Points, reach: float, tolerance: float, closed: bool = False) -> Points:
    """The smoothest curve that stays near the points. Adding back the blurred residue stops it shrinking."""
    for sigma in (3.0 * reach, 1.7 * reach, reach, 0.5 * reach):
        curve = _blur(points, sigma, closed)
        curve = curve + _blur(points - curve, sigma, closed)
        if np.hypot(*(curve - points).T).max() < 1.3 * tolerance:
            break
    return np.vstack([curve[:-1:2], curve[-1]])


def _turns(points: Points, reach: int, closed: bool) -> np.ndarray:
    index = np.arange(len(points))
    if closed:
        before, after = (index - reach) % (len(points) - 1), (index + reach) % (len(points) - 1)
    else:
        before, after = np.maximum(index - reach, 0), np.minimum(index + reach, len(points) - 1)
    a, b = points - points[before], points[after] - points
    return np.abs(np.arctan2(cross(a, b), (a * b).sum(1)))


def _corners(points: Points, reach: int, closed: bool) -> list[int]:
    points = _blur(points, 1, closed)
    near, far = _turns(points, reach, closed), _turns(points, 2 * reach, closed)
    sharp = (near > _SHARP) | ((near > _CORNER) & (far > _CORNER) & (near > _CONCENTRATED * far))
    if not closed:
        sharp[:reach] = sharp[-reach:] = False
    count = len(points) - 1
    corners: list[int] = []
    for index in sorted(np.flatnonzero(sharp[:-1]).tolist(), key=lambda i: -near[i]):
        gaps = (abs(index - corner) for corner in corners)
        if all((min(gap, count - gap) if closed else gap) > 1.4 * reach for gap in gaps):
            corners.append(index)
    return sorted(corners)


def _straight(points: Points) -> tuple[Points, float]:
    """The best straight line's ends, and how far the points stray from it."""
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel()
    way, middle = np.array([dx, dy], float), np.array([x, y], float)
    stray = np.abs(cross(points - middle, way))
    ends = middle + np.outer((points[[0, -1]] - middle) @ way, way)
    if np.ptp(ends, axis=0).min() < min(
        1.0, length(ends) / 40
    ):  # level or upright but for a pixel's rounding
        level = int(np.ptp(ends, axis=0).argmin())
        ends[:, level] = middle[level]
    return ends, float(max(2 * np.sqrt((stray**2).mean()), stray.max() / 2))


def _fit_piece(points: Points, reach: int, tolerance: float) -> Points:
    """One stretch between corners."""
    ends, stray = _straight(points)
    if stray < tolerance or len(points) < 6:
        return ends
    centre, radius, error = circle_through(points)
    if error < 0.85 * tolerance:
        angles = np.unwrap(np.arctan2(*(points - centre).T[::-1]))
        return circle(centre, radius, angles[0], angles[-1] - angles[0])
    sides = polygon(points, 1.5 * tolerance)
    if np.diff(distances(sides)).min() > 4 * reach and len(sides) == len(polygon(points, 4.5 * tolerance)):
        return sides  # blunt corners between long straight sides
    return _smooth(points, reach, tolerance)


def _meeting(a: Points, b: Points, fallback: np.ndarray, reach: float) -> np.ndarray:
    """Where two paths would meet if each ran on from its last point."""
    way_a, way_b = heading(a, reach / 2), heading(b, reach / 2)
    if abs(turn := cross(way_a, way_b)) > 0.15:
        meeting = a[-1] + way_a * cross(b[-1] - a[-1], way_b) / turn
        if np.hypot(*(meeting - fallback)) < 1.3 * reach:
            return meeting
    return fallback
