"""Readies a drawing for layout: drops what has no extent, and scales it to leave space for its labels."""

from dataclasses import replace

import numpy as np

from tacbatch.drawing.model import XY, Drawing, Line
from tacbatch.drawing.placing import moved
from tacbatch.drawing.proximity import Floats, norm
from tacbatch.errors import Declined
from tacbatch.sheets.geometry import reach
from tacbatch.sheets.labels import LEAD_LENGTHS
from tacbatch.sheets.lettering import Lettering

EASING = 1.2  # simplifying may move a line this far outwards
RIM = 0.12  # a label within this share of the drawing's edge is expected to go outside it
LEAST_FOR_WORDS = 0.68  # labels as words may shrink a drawing to this share of its size, and no further
SEARCH_STEPS = 12


def tidy(drawing: Drawing, lettering: Lettering) -> Drawing:
    """The drawing without empty lines, areas and labels."""
    coordinates = [*_vertices(drawing), *(label.at for label in drawing.labels)]
    if not np.isfinite(np.array(coordinates, dtype=float)).all():
        raise Declined("Part of it lies at no finite position; check its values.")

    def drawn(line: Line) -> bool:
        return any(point != line.points[0] for point in line.points)

    return replace(
        drawing,
        lines=tuple(filter(drawn, drawing.lines)),
        points=tuple(dict.fromkeys(drawing.points)),
        arrows=tuple(arrow for arrow in drawing.arrows if drawn(arrow.shaft)),
        areas=tuple(area for area in drawing.areas if len(set(area.outline)) > 2),
        labels=tuple(label for label in drawing.labels if lettering.as_written(label).lines),
        key=tuple(entry for entry in drawing.key if lettering.transcriber.label(entry.text).cells),
    )


def fit(drawing: Drawing, room: XY, lettering: Lettering, prefer_codes: bool) -> tuple[Drawing, float]:
    """The drawing in millimetres, as large as leaves room for its labels, and the scale that made it so."""
    vertices = np.array(_vertices(drawing)).reshape(-1, 2)
    if not len(vertices) or not np.ptp(vertices, axis=0).any():
        return drawing, 1.0
    medium = lettering.medium
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    margin = reach(medium.weights["heavy"], medium) + EASING
    # Each thing that must fit: the place it hangs from, which scales, and its box round that, which does not.
    places = [low, high]
    boxes = [np.array([-margin, -margin, margin, margin])] * 2
    for point in drawing.points:
        places.append(np.array(point.at))
        boxes.append(np.array([-1, -1, 1, 1]) * (reach(point.size or medium.symbol_size, medium) + EASING))
    for label in drawing.labels:
        places.append(np.array(label.at))
        boxes.append(boxes[0])
    for arrow in drawing.arrows:
        places += [np.array(arrow.shaft.points[0]), np.array(arrow.shaft.points[-1])]
        boxes += [np.array([-1, -1, 1, 1]) * (margin + medium.head_length / 2)] * 2
    largest = _largest_scale(
        places, boxes, room, float((np.array(room) / np.maximum(high - low, 1e-9)).min())
    )
    scale = largest
    if drawing.labels:
        for codes in (True,) if prefer_codes else (False, True):
            more_places, more_boxes = _label_space(drawing, (low, high), largest, room, lettering, codes)
            scale = _largest_scale(places + more_places, boxes + more_boxes, room, largest)
            if scale >= LEAST_FOR_WORDS * largest:
                break
        scale = max(scale, LEAST_FOR_WORDS * largest)
    return moved(drawing, lambda points: (points - low) * scale), scale


def _label_space(
    drawing: Drawing,
    corners: tuple[Floats, Floats],
    scale: float,
    room: XY,
    lettering: Lettering,
    codes: bool,
) -> tuple[list[Floats], list[Floats]]:
    """Where labels are likely to stick out of a drawing at its largest `scale`."""
    (low, high), places, boxes = corners, [], []
    spare_height = room[1] - (high - low)[1] * scale
    rim = RIM * (high - low).max()
    for label in drawing.labels:
        at = np.array(label.at)
        if label.side is not None:
            places.append(at)
            boxes.append(np.array(lettering.pinned_box(replace(label, at=(0, 0)))) + np.array([-1, -1, 1, 1]))
            continue
        near = np.array(label.near or label.at)
        way = (near > high - rim).astype(float) - (near < low + rim)
        if label.inside and not label.lead and (near >= low).all() and (near <= high).all():
            continue
        if norm(near - at) > 0:
            way = np.where(way * (near - at) < 0, 0, way)
        shapes = lettering.shapes(label)
        blocks = (
            (lettering.coded(label) if codes or not shapes else [])
            or shapes[:2]
            or [lettering.as_written(label)]
        )
        size = np.array(blocks[-1].size)
        gap = lettering.gap + 1.5 + lettering.medium.slack
        to_edges = np.array([at[1] - low[1], high[1] - at[1]]) * scale
        if spare_height > 2 * (size[1] + LEAD_LENGTHS[0]) and to_edges.min() < LEAD_LENGTHS[-1]:
            way = np.array(
                [0.0, 2 * to_edges.argmin() - 1]
            )  # a wide drawing has room to spare above and below
        size = size * (way[0] != 0, 1)  # above or below, a label can slide along
        if label.lead:  # clear of the whole drawing, and far enough from its part for a lead line
            places.append(np.where(way > 0, high, np.where(way < 0, low, at)))
            boxes.append(_beyond(way, gap, size))
            gap += LEAD_LENGTHS[0] / max(np.hypot(*way), 1)
        places.append(at)
        boxes.append(_beyond(way, gap, size))
    return places, boxes


def _beyond(way: Floats, gap: float, size: Floats) -> Floats:
    corner = way * gap + (way - 1) / 2 * size
    return np.concatenate([corner, corner + size])


def _largest_scale(places: list[Floats], boxes: list[Floats], room: XY, upper: float) -> float:
    at, box = np.array(places), np.array(boxes)
    lower = upper / 100
    for _ in range(SEARCH_STEPS):
        scale = (lower + upper) / 2
        size = (at * scale + box[:, 2:]).max(axis=0) - (at * scale + box[:, :2]).min(axis=0)
        lower, upper = (scale, upper) if (size <= room).all() else (lower, scale)
    return lower


def _vertices(drawing: Drawing) -> list[XY]:
    paths = [line.points for line in drawing.lines] + [arrow.shaft.points for arrow in drawing.arrows]
    paths += [area.outline for area in drawing.areas] + [(point.at,) for point in drawing.points]
    return [point for path in paths for point in path]
