"""Judges how much of a picture a finger can follow, and splits what is too dense for one sheet."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import shapely
from scipy.spatial import KDTree

from tacbatch.artwork.ink import strongest
from tacbatch.artwork.panels import Panel
from tacbatch.artwork.parts import Report
from tacbatch.artwork.picture import pixels_per_mm
from tacbatch.drawing.curves import resample
from tacbatch.drawing.model import Box, Drawing, Line, Room
from tacbatch.drawing.placing import bounds, clipped
from tacbatch.errors import Declined

Part = Callable[[Room], Drawing]

_TOO_CLOSE_MM = 3.5
_CROWDED_MM = 1100  # of line that runs too close to another, beyond which a sheet is split
_HOPELESS = 0.45  # the share of such line at which larger sections do not help
_OVERLAP = 0.04  # of a section's side, repeated in its neighbour as a landmark
_OVERVIEW_MM = 1100
SHADED_MM2, PAINTED_MM2 = 150, 1400  # of busy shading


def shading(panel: Panel) -> float:
    """The area, in square millimetres of the sheet, where tone keeps changing, away from any strong line."""
    zoom = min(1 / panel.scale.grain, 2 / panel.scale.mm)
    small = cv2.resize(panel.rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    step = strongest(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    busy = (step > 7) & (strongest(255 - small) > 40)
    broad = cv2.morphologyEx(busy.astype(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    return float(broad.sum() / (zoom * panel.scale.mm) ** 2)


def is_pale(panel: Panel) -> bool:
    """Most of the art is as faint as glass, so keeping only its bold lines would keep nothing."""
    strength = strongest(255 - panel.rgb)
    return bool(np.median(strength[strength > 12]) < 90)


def crowded_length(drawing: Drawing, mm: float) -> tuple[float, float]:
    """The millimetres of line that run beside another too closely to be felt apart, and the total."""
    lines = [*drawing.lines, *(arrow.shaft for arrow in drawing.arrows)]
    paths = [resample(np.array(line.points) / mm) for line in lines if line.role != "grid"]
    if not paths:
        return 0, 0
    points = np.vstack(paths)
    ways = np.vstack([np.gradient(path, axis=0) for path in paths])
    a, b = KDTree(points).query_pairs(_TOO_CLOSE_MM, output_type="ndarray").T
    gaps = points[b] - points[a]
    abreast = (
        (np.abs((gaps * ways[a]).sum(1)) < 0.6)
        & (np.abs((ways[a] * ways[b]).sum(1)) > 0.8)
        & (np.hypot(*gaps.T) > 0.8)
    )
    return float(len(np.union1d(a[abreast], b[abreast]))), float(len(points))


def fit_to_sheets(drawing: Drawing, mm: float, report: Report) -> list[Part]:
    """One sheet if it can be; else an overview and enlarged sections (SM-5).

    Raises Declined if those fail too.
    """
    box = bounds(drawing)
    if (
        crowded_length(drawing, min(mm, pixels_per_mm(box[2] - box[0], box[3] - box[1])) or mm)[0]
        < _CROWDED_MM
    ):
        return [partial(_as_it_is, drawing)]
    sections = _sections(box)
    zoomed = max(pixels_per_mm(b[2] - b[0], b[3] - b[1]) for b in sections.values())
    crowded, total = crowded_length(drawing, zoomed)
    if crowded > _HOPELESS * total or crowded > len(sections) * _CROWDED_MM / 2:
        raise Declined(
            "The art is too dense to read by touch, even in enlarged sections. "
            "It needs redrawing by a specialist."
        )
    parts = [replace(clipped(drawing, part), heading=name.capitalize()) for name, part in sections.items()]
    parts = [part for part in parts if part.lines or part.arrows]
    report.notes.append(
        "An overview comes first, then enlarged sections that overlap a little: "
        f"{', '.join(str(p.heading).lower() for p in parts)}."
    )
    report.doubts.append(
        "The art is too dense for one sheet, and is split into an overview and sections: "
        "check that the cuts spare what matters."
    )
    return [partial(_as_it_is, part) for part in (_overview(drawing, mm), *parts)]


def _as_it_is(drawing: Drawing, room: Room) -> Drawing:
    return drawing


def _sections(box: Box) -> dict[str, Box]:
    left, top, right, bottom = box
    width, height = right - left, bottom - top

    def halves(low: float, high: float, names: tuple[str, str], cut: bool) -> dict[str, tuple[float, float]]:
        middle, overlap = (low + high) / 2, _OVERLAP * (high - low)
        return (
            {names[0]: (low - 1, middle + overlap), names[1]: (middle - overlap, high + 1)}
            if cut
            else {"": (low - 1, high + 1)}
        )

    across = halves(left, right, ("left", "right"), width > 0.65 * height)
    down = halves(top, bottom, ("top", "bottom"), height > 0.5 * width)
    return {
        f"{row} {column}".strip(): (x[0], y[0], x[1], y[1])
        for row, y in down.items()
        for column, x in across.items()
    }


def _overview(drawing: Drawing, mm: float) -> Drawing:
    """The outline of the whole, or for an open figure the longest lines that keep clear of each other."""
    lines = [
        shapely.LineString(line.points)
        for line in (*drawing.lines, *(arrow.shaft for arrow in drawing.arrows))
    ]
    mass = shapely.union_all(
        [
            *shapely.buffer(lines, 3 * mm, quad_segs=3),
            *(shapely.Polygon(a.outline).buffer(3 * mm) for a in drawing.areas),
        ]
    )
    bodies = (
        shapely.union_all([shapely.Polygon(part.exterior) for part in shapely.get_parts(mass)])
        .buffer(-6 * mm)
        .buffer(3 * mm)
    )
    rims = [part.exterior for part in shapely.get_parts(bodies) if part.area > 600 * mm**2]
    kept = [Line(tuple(rim.simplify(0.4 * mm).coords)) for rim in rims]
    for line in () if kept else sorted(lines, key=lambda line: -line.length)[:30]:
        crowded, total = crowded_length(Drawing((*kept, Line(tuple(line.coords)))), mm)
        if not kept or (crowded < 0.06 * total and total < _OVERVIEW_MM):
            kept.append(Line(tuple(line.coords)))
    return Drawing(tuple(kept), heading="Overview")
