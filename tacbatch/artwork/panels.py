"""Splits a figure into the panels that deserve a sheet each."""

import re
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from tacbatch.artwork.ink import Patch, Scale, patches, strongest
from tacbatch.artwork.picture import MARGIN, pixels_per_mm
from tacbatch.artwork.words import Word, around
from tacbatch.drawing.model import Box
from tacbatch.drawing.skeleton import grow, thin

_LETTER = re.compile(r"\(([a-zA-Z])\)(?: .*)?|([a-z])[.)]|([A-H])(?: [A-Z][a-z].*)?")
_GUTTER_MM = 2.0  # half the least gap between panels, on a sheet that holds the whole figure
_WORKING_MM = 4.0  # pixels to the millimetre that a panel is enlarged to for tracing
_WORTH_IT = 1.3  # how much larger the panels must come out
_DENSE_MM = 2600  # of line on one sheet


@dataclass(frozen=True)
class Panel:
    rgb: np.ndarray  # without its words
    words: list[Word]
    scale: Scale
    name: str | None = None  # its letter in print


def split_panels(whole: Panel) -> list[Panel]:
    mm = whole.scale.mm
    art = strongest(255 - whole.rgb) > 30
    lettered = _letters(whole.words)
    marked = art.copy()
    for word in whole.words:
        if word not in lettered:
            left, top, right, bottom = (max(0, round(side)) for side in word.box)
            marked[top:bottom, left:right] = True
    clusters = _clusters(marked, mm)
    drawn = [_drawn_area(box, art) for box in clusters]
    main = [box for box, area in zip(clusters, drawn, strict=True) if area > 0.12 * max(drawn)]
    if len(main) < 2:
        return [whole]
    groups = _by_letter(main, lettered) if lettered else None
    if not groups:
        groups, lettered = [[box] for box in _in_reading_order(main)], {}
        if not _are_panels(main, [box for box in clusters if box not in main], whole, art):
            return [whole]
    anchors = [shapely.box(*around(group)) for group in groups]
    for box in clusters:
        if box not in main:
            groups[int(shapely.distance(anchors, shapely.box(*box)).argmin())].append(box)
    names: list[str | None] = [word.text for word in lettered] or [None] * len(groups)
    words = [word for word in whole.words if word not in lettered]
    return [_cut_out(whole, words, group, name) for group, name in zip(groups, names, strict=True)]


def _letters(words: list[Word]) -> dict[Word, str]:
    """The panel letters, in order, if there is a run of them from a."""
    for style in (1, 2, 3):
        found = {word: match[style].lower() for word in words if (match := _LETTER.fullmatch(word.text)) and match[style]}
        if len(found) > 1 and "".join(sorted(found.values())) == "abcdefghijklmnopqrstuvwxyz"[: len(found)]:
            return dict(sorted(found.items(), key=lambda item: item[1])) if style < 3 or all(w.wordy for w in found) else {}
    return {}


def _clusters(marked: np.ndarray, mm: float) -> list[Box]:
    boxes = [shapely.box(*patch.box) for patch in patches(grow(marked, _GUTTER_MM * mm))]
    while len(merged := list(shapely.envelope(shapely.get_parts(shapely.union_all(boxes))))) < len(boxes):
        boxes = merged
    return [box.bounds for box in boxes]


def _window(box: Box) -> tuple[slice, slice]:
    return slice(int(box[1]), int(box[3])), slice(int(box[0]), int(box[2]))


def _drawn_area(box: Box, art: np.ndarray) -> float:
    _, _, width, height = cv2.boundingRect(art[_window(box)].astype(np.uint8))
    return float(width * height)


def _by_letter(main: list[Box], lettered: dict[Word, str]) -> list[list[Box]] | None:
    groups: list[list[Box]] = [[] for _ in lettered]
    for box in main:
        shape = shapely.box(*box)
        gaps = [shape.distance(shapely.box(*word.box)) + 0.15 * abs(word.centre[0] - shape.centroid.x) for word in lettered]
        below = all(word.centre[1] > min(other[3] for other in main) - word.height for word in lettered)
        wrong_side = [word.centre[1] < box[1] if below else word.centre[1] > box[3] for word in lettered]
        groups[int(np.argmin(np.array(gaps) + 1e5 * np.array(wrong_side)))].append(box)
    return groups if all(groups) else None


def _in_reading_order(boxes: list[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        if rows and (box[1] + box[3]) / 2 < rows[-1][0][3]:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [box for row in rows for box in sorted(row)]


def _are_panels(main: list[Box], minor: list[Box], whole: Panel, art: np.ndarray) -> bool:
    """Unlettered parts are panels if each is a figure in itself, not a term of a reaction or a thing to count."""
    mm = whole.scale.mm
    scales = [pixels_per_mm(box[2] - box[0], box[3] - box[1]) for box in main]
    edges = cv2.Canny(whole.rgb, 80, 160) > 0
    lengths = [edges[_window(box)].sum() / 2 for box in main]
    intricacy = [length / (2 * (b[2] - b[0] + b[3] - b[1])) for length, b in zip(lengths, main, strict=True)]
    labelled = [sum(shapely.box(*box).contains(shapely.Point(word.centre)) for word in whole.words) > 1 for box in main]
    if mm / max(scales) < _WORTH_IT or not all(detail > 1.6 or (named and detail > 0.4) for detail, named in zip(intricacy, labelled, strict=True)):
        return False
    if len(main) > 6 and not any(labelled):
        return False
    crowded = sum(lengths) / mm > _DENSE_MM or len(whole.words) > 24
    between = shapely.MultiPoint([shapely.box(*box).centroid for box in main]).convex_hull.buffer(4 * mm)
    linked = any(between.intersects(shapely.box(*box)) for box in minor)
    return crowded or (not linked and max(scales) < 1.25 * min(scales))


def _cut_out(whole: Panel, words: list[Word], boxes: list[Box], name: str | None) -> Panel:
    own = np.full_like(whole.rgb, 255)
    for box in boxes:
        own[_window(box)] = whole.rgb[_window(box)]
    region = shapely.union_all([shapely.box(*box) for box in boxes])
    inside = [word for word in words if region.intersects(shapely.Point(word.centre))]
    return replace(_enlarged(Panel(own, inside, whole.scale), around(boxes)), name=name)


def _enlarged(panel: Panel, box: Box) -> Panel:
    """Part of a panel, at the resolution that a sheet of its own calls for."""
    crop = panel.rgb[_window(box)]
    mm = pixels_per_mm(crop.shape[1], crop.shape[0])
    zoom = float(np.clip(_WORKING_MM / mm, 1, max(1, 4 / panel.scale.grain)))
    crop = cv2.resize(crop, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    origin = np.floor(box[:2] * 2)
    words = [
        replace(word, box=tuple(((word.box - origin) * zoom + MARGIN).tolist()), height=word.height * zoom)
        for word in panel.words
    ]
    rgb = cv2.copyMakeBorder(crop, *[MARGIN] * 4, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    return Panel(rgb, words, Scale(mm * zoom, panel.scale.grain * zoom), panel.name)
