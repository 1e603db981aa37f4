"""Redraws a source's SVG in the engine's one style: even strokes, closed outlines, filling a square."""

import io
import re
from typing import Literal

import cairosvg
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from skimage.draw import line
from skimage.morphology import remove_small_holes, remove_small_objects, skeletonize

Mask = NDArray[np.bool_]
Style = Literal["lines", "filled", "verbatim"]
Edit = Literal["", "join", "main", "outline"]

SIZE = 256
MARGIN = 8
STROKE = 4.0
DOT_RADIUS = 4.0
FINE = 2  # shapes are worked on at this many times the final size; the lengths here are in final pixels


def redraw(svg: str, style: Style, body_svg: str | None = None, edit: Edit = "") -> NDArray[np.uint8]:
    """The drawing as ink coverage, 0 to 255.

    `body_svg` is a coloured version whose edge closes gaps. An edit ties loose parts to the main one
    (`join`), drops them (`main`), or drops a filled icon's inner lines (`outline`).
    """
    box = _square_round(svg, body_svg)
    ink = _render(svg, box)
    if style == "verbatim":
        return _reduce(ink)
    if style == "lines":
        centre, dots = _split_dots(ink)
        centre = _centre_lines(centre, widest=11)
        if body_svg:
            centre |= _missing_outline(centre, _render(body_svg, box, any_colour=True))
    else:
        centre, dots = _outline_filled(ink, inner_lines=edit != "outline")
    if edit == "join":
        centre = _join_parts(centre)
    elif edit == "main":
        body = ndimage.binary_fill_holes(_largest_part(_grow(centre, 2)))
        centre, dots = centre & body, dots & body
    merged = remove_small_holes(_grow(centre, 3), max_size=6 * FINE**2)  # lines this close would fuse anyway
    centre = remove_small_objects(skeletonize(merged), max_size=12 * FINE, connectivity=2)
    return _reduce(_grow(centre, STROKE / 2) | _grow(dots, DOT_RADIUS))


def _square_round(svg: str, body_svg: str | None) -> tuple[float, float, float]:
    """Left, top and side of the square, in the SVG's units, that holds the drawing and its margin."""
    left, top, width, height = (float(n) for n in re.findall(r'viewBox="([^"]+)"', svg)[0].split())
    side = max(width, height)
    ink = _render(svg, (left, top, side))
    if body_svg:
        ink |= _render(body_svg, (left, top, side), any_colour=True)
    rows, columns = np.nonzero(ink)
    unit = side / ink.shape[0]
    span = max(np.ptp(rows), np.ptp(columns)) * unit * SIZE / (SIZE - 2 * MARGIN)
    middle_x, middle_y = (columns.min() + columns.max()) / 2, (rows.min() + rows.max()) / 2
    return left + middle_x * unit - span / 2, top + middle_y * unit - span / 2, span


def _render(svg: str, box: tuple[float, float, float], any_colour: bool = False) -> Mask:
    left, top, side = box
    svg = re.sub(r'viewBox="[^"]+"', f'viewBox="{left} {top} {side} {side}"', svg, count=1)
    svg = re.sub(r'stroke-width="[^"]+"', f'stroke-width="{STROKE * side / SIZE}"', svg)
    png = cairosvg.svg2png(svg.encode(), output_width=SIZE * FINE, output_height=SIZE * FINE)
    grey, alpha = np.moveaxis(np.asarray(Image.open(io.BytesIO(png)).convert("LA")), -1, 0)
    return (alpha > 127) & (any_colour | (grey < 128))


def _reduce(ink: Mask) -> NDArray[np.uint8]:
    return np.asarray(Image.fromarray(ink.astype(np.uint8) * 255).reduce(FINE))


def _grow(mask: Mask, radius: float) -> Mask:
    return ndimage.distance_transform_edt(~mask) <= radius * FINE if mask.any() else mask


def _shrink(mask: Mask, radius: float) -> Mask:
    return ~_grow(~mask, radius)


def _edge(mask: Mask) -> Mask:
    return mask & ~ndimage.binary_erosion(mask)


def _split_dots(mask: Mask) -> tuple[Mask, Mask]:
    """Takes out small round blobs, such as eyes. Returns the rest, and the blobs' centres."""
    rest, centres = mask.copy(), np.zeros_like(mask)
    labels, _ = ndimage.label(mask)
    for number, window in enumerate(ndimage.find_objects(labels), start=1):
        blob = labels[window] == number
        if 4 * FINE <= min(blob.shape) <= max(blob.shape) <= 18 * FINE and blob.mean() > 0.55:
            rest[window] &= ~blob
            centres[(window[0].start + window[0].stop) // 2, (window[1].start + window[1].stop) // 2] = True
    return rest, centres


def _centre_lines(ink: Mask, widest: float) -> Mask:
    """The middle of each stroke, and the edge of whatever is wider than a stroke."""
    solid = _grow(_shrink(ink, widest / 2), widest / 2) & ink
    return skeletonize(ink) & ~solid | _edge(solid)


def _missing_outline(centre: Mask, body: Mask) -> Mask:
    """The parts of the body's edge that no line follows."""
    edge = _edge(_grow(_shrink(body, 3), 2.5))
    strays = remove_small_objects(edge & ~_grow(centre, 5.5), max_size=FINE, connectivity=2)
    return edge & _grow(strays, 5)


def _outline_filled(ink: Mask, inner_lines: bool) -> tuple[Mask, Mask]:
    """A filled icon as lines: its outline, and the thin white cuts that show its parts."""
    gaps, dots = _split_dots(~ink)
    ink = ~gaps
    body = remove_small_holes(_shrink(_grow(ink, 5.5), 5.5) | ink, max_size=200 * FINE**2)
    if not inner_lines:
        body = ndimage.binary_fill_holes(body)
    body = ndimage.gaussian_filter(body.astype(np.float32), 1.2 * FINE) > 0.5
    lines = _centre_lines(body, widest=7)
    if inner_lines:
        cuts = skeletonize(body & ~ink & ~_edge(body))
        lines |= remove_small_objects(cuts, max_size=14 * FINE, connectivity=2)
    return lines, dots & _shrink(body, 6)


def _largest_part(mask: Mask) -> Mask:
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    return labels == np.bincount(labels[mask]).argmax()


def _join_parts(centre: Mask) -> Mask:
    """Ties each part that floats outside the main one to it, by the shortest line."""
    centre = centre.copy()
    while True:
        main = _largest_part(centre)
        loose = centre & ~ndimage.binary_fill_holes(main)
        if not loose.any():
            return centre
        distance, nearest = ndimage.distance_transform_edt(~main, return_indices=True)
        row, column = ndimage.minimum_position(distance, loose)
        centre[line(row, column, *nearest[:, row, column])] = True
