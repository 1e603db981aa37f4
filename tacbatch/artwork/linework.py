"""Traces a picture's strokes and the borders of its colours."""

import cv2
import numpy as np
import shapely

from tacbatch.artwork import colours
from tacbatch.artwork.arrows import with_heads
from tacbatch.artwork.circuits import find_zigzags, with_teeth
from tacbatch.artwork.dashes import BrokenLine, broken_lines
from tacbatch.artwork.ink import Scale, darkness, ground_of, patches, stroke_mask
from tacbatch.artwork.markers import Head, find_markers
from tacbatch.artwork.parts import Dot, Parts, Trace
from tacbatch.artwork.points import gather_points
from tacbatch.artwork.regions import find_regions, silhouette, small_solids
from tacbatch.artwork.words import Word
from tacbatch.drawing.curves import Points, fit, heading, length, resample
from tacbatch.drawing.junctions import reconnect
from tacbatch.drawing.skeleton import FREE, Stroke, centre_lines, depth_of, grow, sample, stroke_width, thin

_BOLD = 95  # the contrast of the strokes that are kept in a painted illustration


def trace_parts(rgb: np.ndarray, scale: Scale, words: list[Word], painted: bool = False) -> Parts:
    """`rgb` has had its words lifted out.

    Of a `painted` picture, only the bold lines and main shapes are kept.
    """
    ground = ground_of(rgb, scale)
    dark = darkness(rgb, ground)
    ink = faint = stroke_mask(dark, scale.grain)
    if painted:
        ink = np.zeros_like(faint)
        for patch in patches(stroke_mask(dark, scale.grain, _BOLD)):
            patch.paint(ink, max(patch.mask.shape) > 8 * scale.mm)
    regions = find_regions(ground, ink, scale, painted)
    solids = [] if painted else small_solids(regions, rgb, scale)
    for number in solids:
        patch = regions.patches.pop(number)
        ink[patch.window] |= patch.mask & (np.abs(rgb[patch.window] - regions.colours[number]).max(2) < 80)
    borders = regions.borders() & ~grow(np.isin(regions.numbers, solids), 2)
    if painted:
        rim = silhouette(faint, ground, scale)
        beside = grow(rim, 1.7 * scale.mm)  # lines that hug the silhouette give way to it
        borders = rim | (borders & ~beside) | (borders & grow(borders & ~beside, 2.2 * scale.mm))
        ink &= ~beside | grow(ink & ~beside, 2.2 * scale.mm)
    parts = trace_ink(ink, dark, rgb, scale, words, borders, plain=not painted)
    parts.fills = regions.fills(scale.mm)
    if not painted:
        gather_points(parts, rgb, ink | grow(borders, 1), words, scale.mm)
    else:
        for trace in parts.traces:  # a brush stroke that swells is no arrow
            if trace.border or trace.length < 15 * scale.mm or trace.head_length < 3 * scale.mm:
                trace.heads = (False, False)
        _drop_whiskers(parts, scale.mm)
    return parts


def trace_ink(
    ink: np.ndarray,
    dark: np.ndarray,
    rgb: np.ndarray,
    scale: Scale,
    words: list[Word],
    borders: np.ndarray | None = None,
    plain: bool = True,
) -> Parts:
    """Trace a mask of strokes, whose contrast is `dark`.

    Only `plain` art is searched for dashes and points.
    """
    strokes, depth, width = _skeleton(ink)
    broken = broken_lines(ink, strokes, depth, rgb, scale, words) if plain else []
    dashed = np.zeros(ink.shape, np.uint8)  # which broken line passes each pixel, from 1
    whole = ink.astype(np.uint8)
    for number, line in enumerate(broken[:255], 1):
        _draw(whole, line.points, line.width, 1)
        _draw(dashed, line.points, line.width + 3, number)
    for bridge, thickness in _bridges(strokes, ink, depth, dark, scale):
        _draw(whole, bridge, thickness, 1)
    zigzags = find_zigzags(ink, strokes, width, scale.mm) if plain else []
    for zigzag in zigzags:  # traced as a straight wire, since thinning garbles fine teeth
        cv2.fillPoly(whole, [np.rint(zigzag.place.exterior.coords).astype(np.int32)], (0,))
        _draw(whole, zigzag.ends, width + 1, 1)
    mask = _without_slivers(whole > 0, borders, scale)
    strokes, depth, width = _skeleton(mask)
    heads, dots = find_markers(whole > 0, strokes, rgb, scale)
    # A letter that touched a line can leave a lump on it.
    heads = [
        head for head in heads if all(word.distance(head.tip - head.way * head.length / 2) for word in words)
    ]
    dots = [dot for dot in dots if all(word.distance(dot.at) or word.wordy for word in words)]
    strokes = [stroke for stroke in strokes if not _within_marker(stroke, heads, dots, width)]
    wires = ink & (whole > 0)
    strokes = [piece for stroke in strokes for piece in _by_ink(stroke, rgb, wires, dashed, scale.mm)]
    traces = [_described(stroke, width, depth, ink, rgb, dashed, broken, scale) for stroke in strokes]
    for trace, path in zip(
        traces, reconnect(strokes, [trace.points for trace in traces], width), strict=True
    ):
        trace.points = path
    traces = [trace for trace in traces if trace.length > max(0.8 * scale.mm, 1.2 * trace.width)]
    traces = with_heads(traces, heads)
    for zigzag in zigzags:
        with_teeth(traces, zigzag, scale.mm)
    redrawn = [
        zigzag.place.buffer(2 * scale.mm).union(zigzag.place.centroid.buffer(17 * scale.mm))
        for zigzag in zigzags
    ]
    return Parts(traces, dots if plain else [], redrawn=redrawn)


def _skeleton(mask: np.ndarray) -> tuple[list[Stroke], np.ndarray, float]:
    depth, skeleton = depth_of(mask), thin(mask)
    width = max(3.0, stroke_width(skeleton, depth))
    return centre_lines(skeleton, depth, width), depth, width


def _draw(canvas: np.ndarray, points: Points, width: float, value: int) -> None:
    cv2.polylines(
        canvas, [np.rint(points * 16).astype(np.int32)], False, (value,), max(1, round(width - 1)), 8, 4
    )


def _bridges(
    strokes: list[Stroke], ink: np.ndarray, depth: np.ndarray, dark: np.ndarray, scale: Scale
) -> list[tuple[Points, float]]:
    """A pale line drops out of the mask beside a dark one. Carry it on wherever the print still shows it."""
    bridges = []
    steps = np.arange(round(1.5 * scale.mm + 5 * scale.grain))
    for stroke in strokes:
        for way in (stroke, stroke.reversed()):
            if way.end != FREE or way.closed or len(way.points) < 2 * scale.mm:
                continue
            last = way.points[-round(4 * scale.mm) :]
            ray = last[-1] + np.outer(steps, heading(last, 4 * scale.mm))
            inked = sample(ink, ray)
            again = np.flatnonzero(inked[1:] & ~inked[:-1])
            if len(again) and sample(dark, ray[: again[0] + 1]).min() > 0.3 * np.median(sample(dark, last)):
                bridges.append((ray[[0, again[0] + 1]], 2 * float(np.median(sample(depth, last))) - 1))
    return bridges


def _without_slivers(ink: np.ndarray, borders: np.ndarray | None, scale: Scale) -> np.ndarray:
    """Strokes and borders as one mask, in which a border that runs beside a stroke is part of it."""
    mask = ink if borders is None else ink | grow(borders, 1)
    beside = np.zeros_like(ink) if borders is None else grow(borders & ~ink, 2)
    depth = depth_of(~mask)
    for hole in patches(~mask, ways=4):
        deepest = hole.of(depth).max()
        if hole.area < (0.45 * scale.mm) ** 2 + scale.grain**2 or (
            deepest < 0.6 * scale.mm and hole.of(beside).any()
        ):
            hole.paint(mask)
    return mask


def _within_marker(stroke: Stroke, heads: list[Head], dots: list[Dot], width: float) -> bool:
    if len(stroke.points) > 25 * width:
        return False
    return any(head.has_barb(stroke.points, width) for head in heads) or any(
        (np.hypot(*(stroke.points - dot.at).T) < 1.3 * dot.radius + 1).all() for dot in dots
    )


def _by_ink(stroke: Stroke, rgb: np.ndarray, ink: np.ndarray, dashed: np.ndarray, mm: float) -> list[Stroke]:
    """Cut a stroke where, for a good stretch, one ink gives way to another or a solid line to a broken
    one."""
    stretch = round(7 * mm)
    if length(stroke.points) < 2.5 * stretch:
        return [stroke]
    points = resample(stroke.points)
    broken = sample(dashed, points) > 0
    marks = np.column_stack([colours.tint(sample(rgb, points)) * ~broken[:, None], 0.65 * broken])
    sums = np.vstack([np.zeros(4), marks.cumsum(0)])
    change = (
        np.linalg.norm(sums[2 * stretch :] - 2 * sums[stretch:-stretch] + sums[: -2 * stretch], axis=1)
        / stretch
    )
    drawn = np.convolve(sample(ink, points) | broken, np.ones(2 * stretch), "valid") > 1.8 * stretch
    change *= drawn
    if change.max() < 0.45:
        return [stroke]
    cut = int(change.argmax()) + stretch
    joint = -2 - int(points[cut] @ (1, rgb.shape[1]))  # a junction of its own, so that the halves stay joined
    start = joint - 1 if stroke.closed else stroke.start
    halves = (
        Stroke(points[: cut + 1], start, joint),
        Stroke(points[cut:], joint, start if stroke.closed else stroke.end),
    )
    return [piece for half in halves for piece in _by_ink(half, rgb, ink, dashed, mm)]


def _described(
    stroke: Stroke,
    usual: float,
    depth: np.ndarray,
    ink: np.ndarray,
    rgb: np.ndarray,
    dashed: np.ndarray,
    broken: list[BrokenLine],
    scale: Scale,
) -> Trace:
    points = resample(stroke.points)
    width = 2 * float(np.percentile(sample(depth, points), 40)) - 1
    path = fit(stroke.points, (min(width, 1.5 * usual) + usual) / 2, stroke.closed, scale.tolerance)
    numbers = sample(dashed, points)
    if (numbers > 0).mean() > 0.6:
        return Trace(path, width, broken[int(np.bincount(numbers)[1:].argmax())].colour, dashed=True)
    seen, inked = sample(rgb, points), sample(ink, points)
    vivid = np.ptp(seen, axis=1) > 100
    partly = min((vivid & inked).sum(), (inked & (np.ptp(seen, axis=1) < 30)).sum()) > 15 * scale.mm
    tinted = np.median(seen[vivid], axis=0) if partly else None
    return Trace(path, width, np.median(seen, axis=0), border=inked.mean() < 0.5, tinted=tinted)


def _drop_whiskers(parts: Parts, mm: float) -> None:
    """In a painting, a short line that leads nowhere is a brush mark."""
    tree = shapely.STRtree([trace.shape for trace in parts.traces])
    parts.traces = [
        trace
        for trace in parts.traces
        if trace.length > 14 * mm
        or any(trace.heads)
        or (
            not trace.closed
            and all(
                len(tree.query(end, "dwithin", 0.5 * mm)) > 1 for end in shapely.points(trace.points[[0, -1]])
            )
        )
    ]
