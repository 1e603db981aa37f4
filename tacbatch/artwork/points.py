"""Turns the small shapes that stand for points into points: rings, balls and crosses."""

from dataclasses import replace
from itertools import combinations, product

import cv2
import numpy as np
import shapely

from tacbatch.artwork import colours
from tacbatch.artwork.ink import patches
from tacbatch.artwork.parts import Dot, Parts, Trace
from tacbatch.artwork.words import Word
from tacbatch.drawing.curves import heading, unit

# Radii on the sheet, beyond which a shape is drawn as it is.
_LARGEST_RING_MM = 3.6
_LARGEST_BALL_MM = 7.5
_BLOT_MM = 2.0  # the radius of a dot that thinning cannot follow lines through


def gather_points(parts: Parts, rgb: np.ndarray, lines: np.ndarray, words: list[Word], mm: float) -> None:
    """`lines` is the mask that was traced. The lines that reach a point go to its centre."""
    parts.dots = [dot for dot in parts.dots if not _is_tip_of_fill(dot, parts, mm)]
    for dot in parts.dots:
        if dot.radius > _BLOT_MM * mm:  # lines wander inside it
            disc = dot.shape.buffer(1.2 * dot.radius)
            parts.traces = [piece for trace in parts.traces for piece in _to_centre(trace, dot, disc, mm)]
        for trace, end in product(parts.traces, (0, -1)):
            gap = dot.at - trace.points[end]
            aimed = (
                heading(trace.points[:: 1 if end else -1], 3 * mm) @ unit(gap) > 0.95
                and dot.radius > _BLOT_MM * mm
            )
            if (
                not trace.closed
                and not trace.heads[end]
                and np.hypot(*gap) < 1.5 * dot.radius + (2.5 * mm if aimed else 2)
            ):
                trace.points[end] = dot.at
    for dot in (*_balls(parts, mm), *_rings(rgb, lines, mm)):
        disc = dot.shape.buffer(1.35 * dot.radius)
        if any(word.distance(dot.at) < dot.radius / 2 for word in words) or any(
            other.radius > dot.radius / 1.5 and disc.contains(other.shape) for other in parts.dots
        ):
            continue
        parts.fills = [
            fill
            for fill in parts.fills
            if not disc.contains(fill.shape.centroid) or fill.shape.area > disc.area
        ]
        parts.dots = [*(other for other in parts.dots if not disc.contains(other.shape)), dot]
        parts.traces = [piece for trace in parts.traces for piece in _to_centre(trace, dot, disc, mm)]
    _take_crosses(parts, mm)


def drop_knots(parts: Parts, mm: float) -> None:
    """In shaded art, a small swelling on a line is a shadow, not a point."""
    lines = [trace.shape for trace in parts.traces]
    parts.dots = [
        dot
        for dot in parts.dots
        if dot.radius > 1.9 * mm or not shapely.dwithin(lines, dot.shape, dot.radius).any()
    ]


def _is_tip_of_fill(dot: Dot, parts: Parts, mm: float) -> bool:
    tinted = dot.radius < 1.6 * mm and np.ptp(dot.colour) > 40
    return bool(tinted) and any(
        colours.same_ink(dot.colour, fill.colour) and fill.shape.dwithin(dot.shape, 2 * dot.radius)
        for fill in parts.fills
    )


def _balls(parts: Parts, mm: float) -> list[Dot]:
    """Small coloured discs, shaded or not."""
    balls = []
    for fill in parts.fills:
        radius, centre = float(np.sqrt(fill.shape.area / np.pi)), fill.shape.centroid
        if radius > _LARGEST_BALL_MM * mm or fill.colour.min() > 190:
            continue
        roundness = fill.shape.convex_hull.area / shapely.minimum_bounding_circle(fill.shape).area
        if roundness > 0.68 and not any(trace.shape.dwithin(centre, 0.4 * radius) for trace in parts.traces):
            balls.append(Dot(np.array(centre.coords[0]), 1.1 * radius, fill.colour))
    return balls


def _rings(rgb: np.ndarray, lines: np.ndarray, mm: float) -> list[Dot]:
    """Small round holes in the ink."""
    rings = []
    for hole in patches(~lines, (0.7 * mm) ** 2 * np.pi, ways=4):
        if max(hole.mask.shape) < 2 * _LARGEST_RING_MM * mm:
            _, radius = cv2.minEnclosingCircle(cv2.findNonZero(hole.mask.astype(np.uint8)))
            inside = np.median(hole.of(rgb), axis=0)
            if hole.area > 0.82 * np.pi * (radius + 0.4) ** 2:
                rings.append(
                    Dot(hole.centre, radius + 0.6 * mm, inside, "ring" if inside.min() > 190 else "dot")
                )
    return rings


def _to_centre(trace: Trace, dot: Dot, disc: shapely.Polygon, mm: float) -> list[Trace]:
    if not trace.shape.intersects(disc):
        return [trace]
    pieces = []
    for piece in shapely.get_parts(shapely.line_merge(trace.shape.difference(disc), directed=True)):
        if piece.length > 2 * mm:
            points = shapely.get_coordinates(piece)
            cut = [not np.allclose(points[end], trace.points[end]) for end in (0, -1)]
            # A head belongs to the piece that comes last at its end, and stops at the rim.
            last = [
                trace.shape.project(shapely.Point(points[0])) < 3 * dot.radius,
                trace.length - trace.shape.project(shapely.Point(points[-1])) < 3 * dot.radius,
            ]
            heads = (trace.heads[0] and last[0], trace.heads[1] and last[1])
            before, after = ([dot.at] if cut[end] and not heads[end] else [] for end in (0, 1))
            pieces.append(replace(trace, points=np.vstack([*before, points, *after]), heads=heads))
    return pieces


def _take_crosses(parts: Parts, mm: float) -> None:
    """Two short strokes that bisect each other squarely are a plotted cross."""
    short = [
        t for t in parts.traces if t.length < 2 * _LARGEST_RING_MM * mm and t.straight and not any(t.heads)
    ]
    for a, b in combinations(short, 2):
        square = abs(heading(a.points, a.length) @ heading(b.points, b.length)) < 0.3
        if (
            square
            and np.hypot(*(a.middle - b.middle)) < 0.2 * a.length
            and 0.7 * b.length < a.length < 1.4 * b.length
        ):
            parts.dots.append(Dot(a.middle, a.length / 2, a.colour, "cross"))
            parts.traces = [trace for trace in parts.traces if trace not in (a, b)]
