"""Outlines solid shapes."""

import warnings
from collections.abc import Iterable

import cv2
import numpy as np
import shapely
from potrace.common import Curve, SegmentTag
from potrace.potrace import potrace as run_potrace
from shapely.affinity import translate

from tacbatch.drawing.curves import Points, as_path, fit
from tacbatch.drawing.model import Area

_STEPS = np.linspace(0, 1, 7)[1:, None]
_BEZIER = np.hstack(
    [(1 - _STEPS) ** 3, 3 * (1 - _STEPS) ** 2 * _STEPS, 3 * (1 - _STEPS) * _STEPS**2, _STEPS**3]
)


# potrace-py takes 0.3 ms for each pixel of border, so it gets small masks. A shape too large for that
# has its border fitted like a stroke.
_BORDER_PIXELS = 64
_MOST_REDUCTION = 2.5
_BLANK_EDGE = 3  # potrace-py never returns if there is ink next to its first pixel


def outline(mask: np.ndarray, detail: float, potrace: bool = True) -> list[shapely.Polygon]:
    """The shapes in a mask, holes included. Bends smaller than `detail` pixels are noise."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    reduction = max(1, sum(map(len, contours)) / _BORDER_PIXELS)
    if potrace and contours and reduction <= _MOST_REDUCTION:
        rings = potraced(mask, reduction)
    else:
        rings = [
            fit(np.vstack([ring[:, 0], ring[0]]).astype(float), detail, closed=True) for ring in contours
        ]
    shape = shapely.Polygon()
    for ring in rings:
        if len(ring) > 3:
            shape = shape.symmetric_difference(shapely.Polygon(ring).buffer(0))
    if shape.area:  # potrace-py's outlines lie half a pixel off, which the reduction multiplies
        shape = translate(shape, *(np.argwhere(mask).mean(0)[::-1] - shape.centroid.coords[0]))
    return [part for part in shapely.get_parts(shape) if part.area]


def rings_of(shape: shapely.Polygon) -> list[Points]:
    return [np.array(ring.coords) for ring in (shape.exterior, *shape.interiors)]


def covered(shapes: Iterable[shapely.Polygon], size: tuple[int, ...]) -> np.ndarray:
    """The mask of the pixels that some shapes cover."""
    mask = np.zeros(size, np.uint8)
    for shape in shapes:
        if not shape.is_empty:
            cv2.fillPoly(mask, [np.rint(ring).astype(np.int32) for ring in rings_of(shape)], (1,))
    return mask > 0


def area_of(shape: shapely.Polygon, texture: int = 0) -> Area:
    border, *holes = map(as_path, rings_of(shape))
    return Area(border, tuple(holes), texture)


def potraced(mask: np.ndarray, reduction: float) -> list[Points]:
    """The borders that potrace finds in a mask, once it is made `reduction` times smaller."""
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    crop = mask[y : y + height, x : x + width].astype(np.float32)
    size = max(2, round(width / reduction)), max(2, round(height / reduction))
    small = np.pad(cv2.resize(crop, size, interpolation=cv2.INTER_AREA) >= 0.5, _BLANK_EDGE)
    stretch = np.array([width, height]) / size
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # its own use of NumPy
        paths = run_potrace(small, turdsize=2, alphamax=1.1, optcurve=False)
    return [(_flatten(path.curve) - _BLANK_EDGE) * stretch + (x - 0.5, y - 0.5) for path in paths]


def _flatten(curve: Curve) -> Points:
    pieces = []
    for index in range(curve.n):
        if curve.tag[index] == SegmentTag.CORNER:
            pieces.append(curve.c[index, 1:])
        else:
            pieces.append(_BEZIER @ np.vstack([curve.c[index - 1, 2], curve.c[index]]))
    return np.vstack(pieces)
