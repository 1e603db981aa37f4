"""The paths and images that a page draws, and the clusters that they form."""

import ctypes
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tacbatch.manuscripts.pdf.geometry import Box

THIN = 2.5  # points: a rule, an underline or a fraction bar
_TOUCHING = 4.0
_MOST_CLUSTERS = 150  # past this many, as in a scatter plot, nearby clusters are merged
_LARGE = 60.0  # only objects this large are worth the cost of asking for their colour
_DEEPEST_FORM = 12
_SAMPLED_SEGMENTS = 64
_HASHED_SEGMENTS = 1000
_SAMPLED = 60
_RASTER_SHARE = 0.35
_WHITE = 250

Matrix = tuple[float, float, float, float, float, float]


class Graphic(NamedTuple):
    box: Box
    is_image: bool
    handle: Any = None  # pdfium's object, valid while its page is open; None for ink found in a scan


@dataclass(eq=False)
class Cluster:
    box: Box
    members: list[Graphic]
    is_boxed_text: bool = False  # only a frame or tint behind running text, or a table's grid

    @property
    def is_rule(self) -> bool:
        return min(self.box.width, self.box.height) < THIN


def page_graphics(page: pdfium.PdfPage, bounds: Box) -> list[Graphic]:
    """What shows within the page's bounds, in the unturned frame."""
    handle = page.raw
    objects = (raw.FPDFPage_GetObject(handle, index) for index in range(raw.FPDFPage_CountObjects(handle)))
    return list(_visible(objects, None, bounds, 0))


def _visible(objects: Iterator[Any], matrix: Matrix | None, window: Box, depth: int) -> Iterator[Graphic]:
    clips: dict[tuple[int, bytes], Box] = {}
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for handle in objects:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top):
            continue
        box = _placed(left.value, bottom.value, right.value, top.value, matrix)
        large = box[2] - box[0] > _LARGE or box[3] - box[1] > _LARGE
        if large and kind == raw.FPDF_PAGEOBJ_PATH and _is_blank(handle):
            continue
        clip = raw.FPDFPageObj_GetClipPath(handle)
        shown = window
        if (paths := raw.FPDFClipPath_CountPaths(clip)) > 0:
            # Objects under one clip share its segments, so it is measured once.
            key = paths, bytes(raw.FPDFClipPath_GetPathSegment(clip, paths - 1, 0))
            shown = clips.get(key) or clips.setdefault(key, _clipped(window, clip, matrix))
        if not shown.holds(box):
            box &= shown
        if not (box[0] <= box[2] and box[1] <= box[3]):
            continue
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield Graphic(box, kind == raw.FPDF_PAGEOBJ_IMAGE, handle)
        elif depth < _DEEPEST_FORM:
            inner = (
                raw.FPDFFormObj_GetObject(handle, index)
                for index in range(raw.FPDFFormObj_CountObjects(handle))
            )
            yield from _visible(inner, _form_matrix(handle, matrix), box, depth + 1)


def _placed(left: float, bottom: float, right: float, top: float, matrix: Matrix | None) -> Box:
    if matrix is None:
        return Box(left, -top, right, -bottom)
    a, b, c, d, e, f = matrix
    x, y = (
        (a * (left + right) + c * (bottom + top)) / 2 + e,
        (b * (left + right) + d * (bottom + top)) / 2 + f,
    )
    half_width = (abs(a) * (right - left) + abs(c) * (top - bottom)) / 2
    half_height = (abs(b) * (right - left) + abs(d) * (top - bottom)) / 2
    return Box(x - half_width, -y - half_height, x + half_width, half_height - y)


def _form_matrix(handle: Any, outer: Matrix | None) -> Matrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    matrix = pdfium.PdfMatrix.from_raw(own)
    a, b, c, d, e, f = (matrix if outer is None else matrix.multiply(pdfium.PdfMatrix(*outer))).get()
    return a, b, c, d, e, f


def _point(segment: Any) -> tuple[float, float]:
    x, y = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def _clipped(box: Box, clip: Any, matrix: Matrix | None) -> Box:
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        if count > 0:
            xs, ys = zip(
                *(_point(raw.FPDFClipPath_GetPathSegment(clip, path, n)) for n in range(count)), strict=True
            )
            box &= _placed(min(xs), min(ys), max(xs), max(ys), matrix)
    return box


def _paint(handle: Any) -> tuple[tuple[int, ...] | None, tuple[int, ...] | None]:
    """A path's fill and stroke as red, green, blue and alpha, or None for either that it lacks."""
    fills, strokes = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(handle, fills, strokes)

    def colour(getter: Any) -> tuple[int, ...]:
        channels = [ctypes.c_uint() for _ in range(4)]
        getter(handle, *channels)
        return tuple(channel.value for channel in channels)

    fill = colour(raw.FPDFPageObj_GetFillColor) if fills.value else None
    return fill, colour(raw.FPDFPageObj_GetStrokeColor) if strokes.value else None


def _is_blank(handle: Any) -> bool:
    """Whether it is only a white or clear backdrop."""
    return all(not colour or not colour[3] or min(colour[:3]) >= _WHITE for colour in _paint(handle))


def _is_shaped(graphic: Graphic) -> bool:
    """Whether it is more than the rules and boxes that tables, forms and sidebars are made of."""
    if graphic.is_image:
        return True
    box = graphic.box
    if min(box.width, box.height) < THIN:
        return False
    count = min(raw.FPDFPath_CountSegments(graphic.handle), _SAMPLED_SEGMENTS)
    segments = [raw.FPDFPath_GetPathSegment(graphic.handle, index) for index in range(count)]
    points = [_point(segment) for segment in segments]
    slants = [
        min(abs(x - before[0]), abs(y - before[1]))
        for segment, before, (x, y) in zip(segments[1:], points, points[1:], strict=False)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_MOVETO
    ]
    spans = [max(axis) - min(axis) for axis in zip(*points, strict=True)]
    # A rounded corner slants too, but over a small share of its box.
    return bool(slants) and (max(slants) > min(spans) / 5 or sum(slants) > min(spans))


def turned(graphics: list[Graphic], quarters: int) -> list[Graphic]:
    return (
        [graphic._replace(box=graphic.box.turned(quarters)) for graphic in graphics] if quarters else graphics
    )


def has_shapes(graphics: list[Graphic]) -> bool:
    largest = sorted(graphics, key=lambda graphic: -graphic.box.area)[:_SAMPLED]
    return any(map(_is_shaped, largest))


def is_raster(art: list[Cluster]) -> bool:
    """Whether images are the main part of it. Word exports a small shape's fill or text as an image."""
    members = [graphic for cluster in art for graphic in cluster.members]
    images = [graphic.box for graphic in members if graphic.is_image]
    paths = [graphic.box.grown(1) for graphic in members if not graphic.is_image]
    if len(images) < len(paths) <= _SAMPLED:
        small = [box for box in paths if max(box.width, box.height) < 2 * _LARGE]
        images = [image for image in images if not any(box.holds(image) for box in small)]
    return sum(image.area for image in images) > _RASTER_SHARE * sum(cluster.box.area for cluster in art)


def clusters(graphics: list[Graphic]) -> list[Cluster]:
    """Graphics whose boxes touch, gathered."""
    found: list[Cluster] = []
    reach = _TOUCHING
    for graphic in graphics:
        if found and found[-1].box.holds(graphic.box):
            found[-1].members.append(graphic)
            continue
        found = _with(found, Cluster(graphic.box, [graphic]), reach)
        while len(found) > _MOST_CLUSTERS:
            reach, scattered, found = reach * 1.5, found, []
            for cluster in scattered:
                found = _with(found, cluster, reach)
    return found


def _with(others: list[Cluster], new: Cluster, reach: float) -> list[Cluster]:
    while True:
        near = new.box.grown(reach).meets
        touching = [other for other in others if near(other.box)]
        if not touching:
            return [*others, new]
        others = [other for other in others if other not in touching]
        for other in touching:
            larger, smaller = (other, new) if len(other.members) >= len(new.members) else (new, other)
            larger.members += smaller.members
            new = Cluster(other.box | new.box, larger.members)


def fingerprint(graphics: list[Graphic]) -> str:
    """Depends on what is drawn, and not on where it stands on the page."""
    digest = hashlib.sha256()
    segments_left = _HASHED_SEGMENTS
    origin = graphics[0].box
    for box, is_image, handle in graphics:
        # Coarse, and rounded away from the numbers that layouts use, so that a move changes nothing.
        facts: list[object] = [
            int(side + 0.37)
            for side in (box[0] - origin[0], box[1] - origin[1], box[2] - box[0], box[3] - box[1])
        ]
        if is_image and handle:
            data = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(handle, None, 0))
            raw.FPDFImageObj_GetImageDataRaw(handle, data, len(data))
            digest.update(data)
        elif handle and segments_left > 0:
            count = min(max(raw.FPDFPath_CountSegments(handle), 0), segments_left)
            segments_left -= count + 1
            points = [_point(raw.FPDFPath_GetPathSegment(handle, index)) for index in range(count)]
            facts += [
                _paint(handle),
                [(int(x - points[0][0] + 0.37), int(y - points[0][1] + 0.37)) for x, y in points],
            ]
        digest.update(repr(facts).encode())
    return digest.hexdigest()


def largest_image(graphics: list[Graphic]) -> tuple[int, int]:
    """Its width and height in pixels, read without decoding it."""
    sizes = [(0, 0)]
    for graphic in graphics:
        if graphic.is_image and graphic.handle:
            width, height = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(graphic.handle, width, height)
            sizes.append((width.value, height.value))
    return max(sizes, key=lambda size: size[0] * size[1])
