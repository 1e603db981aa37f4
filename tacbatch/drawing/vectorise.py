"""Turns an ink mask into a Drawing: strokes become centre lines, and solid patches textured areas or dots."""

import cv2
import numpy as np
import shapely

from tacbatch.drawing.curves import as_path, fit, length
from tacbatch.drawing.junctions import reconnect
from tacbatch.drawing.model import Drawing, Line, Point
from tacbatch.drawing.outlines import area_of, covered, outline, rings_of
from tacbatch.drawing.skeleton import FREE, centre_lines, depth_of, disc, grow, sample, stroke_width, thin

# All in stroke widths.
_SOLID_DEPTH = 1.3  # ink this far from the paper is no stroke, nor a crossing of two
_DOT_SIZE = 4.4  # a lone blob up to this size is a dot
_SMALLEST_PATCH = 16  # in square widths: less is the blot where several strokes meet
_PINHOLE = 0.6
_WIDEST_STROKE = 1 / 30  # of the picture's side; a picture of nothing but patches has no strokes to measure


def vectorise(ink: np.ndarray) -> Drawing:
    """Draw a mask (rows of pixels, true where there is ink) in pixel units."""
    ink = np.asarray(ink, bool)
    if not ink.any():
        return Drawing()
    depth = depth_of(ink)
    ridges = ink & (depth >= cv2.dilate(depth, disc(1)))
    width = min(stroke_width(ridges, depth, 40), max(3.0, max(ink.shape) * _WIDEST_STROKE))
    ink = ink | ~_large(~ink, (_PINHOLE * width) ** 2, 4)
    ink, dots = _take_dots(_large(ink, width**2 / 2, 8), width)
    depth = depth_of(ink)
    shapes = _patches(_solid(ink, depth, width), width)
    solid = covered(shapes, ink.shape)
    rings = [ring for shape in shapes for ring in rings_of(shape)]

    rim = grow(solid, 1.5 * width)
    strokes = [
        stroke
        for stroke in centre_lines(thin(ink) & ~solid, depth, width)
        if not (FREE in (stroke.start, stroke.end) and sample(rim, stroke.points).all())
    ]
    fitted = [fit(stroke.points, width, stroke.closed) for stroke in strokes]
    paths = [path for path in reconnect(strokes, fitted, width, rings) if length(path) > 0]
    return Drawing(
        lines=tuple(Line(as_path(path)) for path in (*rings, *paths)),
        areas=tuple(map(area_of, shapes)),
        points=tuple(Point((x, y)) for x, y in dots),
    )


def _large(mask: np.ndarray, area: float, connectivity: int) -> np.ndarray:
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=connectivity)
    return mask & (stats[:, cv2.CC_STAT_AREA] >= area)[parts.astype(int)]


def _take_dots(ink: np.ndarray, width: float) -> tuple[np.ndarray, list[list[float]]]:
    _, parts, stats, centres = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    size = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1)
    is_dot = (size <= _DOT_SIZE * width) & (stats[:, cv2.CC_STAT_AREA] >= 0.5 * size**2)
    is_dot &= sample(ink, np.nan_to_num(centres))  # not a ring
    is_dot[0] = False
    return ink & ~is_dot[parts], centres[is_dot].round(2).tolist()


def _solid(ink: np.ndarray, depth: np.ndarray, width: float) -> np.ndarray:
    """The patches: ink too thick for a stroke, out to where it tapers to one."""
    thick = grow(depth > 0.8 * width, 0.8 * width + 1) & ink
    count, parts = cv2.connectedComponents(thick.astype(np.uint8))
    deep = np.bincount(parts[depth > _SOLID_DEPTH * width], minlength=count) > width
    deep &= np.bincount(parts.ravel(), minlength=count) > _SMALLEST_PATCH * width**2
    deep[0] = False
    return deep[parts]


def _patches(solid: np.ndarray, width: float) -> list[shapely.Polygon]:
    count, parts = cv2.connectedComponents(solid.astype(np.uint8))
    # A stroke along a patch's edge has its centre line inside the ink, so the outline moves in to meet it.
    insets = [
        shape.buffer(-0.6 * width).buffer(0.27 * width, join_style="mitre", mitre_limit=2)
        for part in range(1, count)
        for shape in outline(parts == part, width)
    ]
    return [piece for piece in shapely.get_parts(insets) if piece.area > width**2]
