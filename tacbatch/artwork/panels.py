"""Splits a figure into the panels that deserve a sheet each."""

import re
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from tacbatch.artwork.ink import Scale, patches, strongest
from tacbatch.artwork.paragraphs import paragraphs
from tacbatch.artwork.parts import Report
from tacbatch.artwork.picture import MARGIN, pixels_per_mm
from tacbatch.artwork.words import Word, around, quoted
from tacbatch.drawing.model import Box
from tacbatch.drawing.skeleton import grow

_LETTER = re.compile(r"\(([a-zA-Z])\)(?: .*)?|([a-z])[.)]|([A-H])(?: [A-Z][a-z].*)?")
_SAYS_SET = re.compile(r"venn|\bsets?\b|sample space|rectangle|square|\bbox|container", re.I)
_GUTTER_MM = 2.0  # half the least gap between panels, on a sheet that holds the whole figure
_WORKING_MM = 4.0  # pixels to the millimetre that a panel is enlarged to for tracing
_WORTH_IT = 1.3  # how much larger the panels must come out
_MANY_WORDS = 22
_DENSE_MM = 2600  # of line on one sheet


@dataclass(frozen=True)
class Panel:
    rgb: np.ndarray  # without its words
    words: list[Word]
    scale: Scale
    name: str | None = None  # its letter in print


def without_frame(panel: Panel, context: str, report: Report) -> Panel:
    """Remove a box that holds a labelled figure and touches none of it (SM-3), unless it may be a set."""
    marks = list(patches(strongest(255 - panel.rgb) > 30, panel.scale.mm**2))
    if len(marks) < 2 or len(panel.words) < 3 or _SAYS_SET.search(context):
        return panel
    frame = max(marks, key=lambda mark: mark.mask.size)
    band = round(2.5 * panel.scale.mm)
    inner = shapely.box(*frame.box).buffer(-band / 2)
    held = [*(word.box for word in panel.words), *(mark.box for mark in marks if mark is not frame)]
    sides = (frame.mask[:band], frame.mask[-band:], frame.mask.T[:band], frame.mask.T[-band:])
    ruled = (
        all(side.any(0).mean() > 0.93 for side in sides)
        and frame.mask[2 * band : -2 * band, 2 * band : -2 * band].sum() == 0
    )
    large = max(mark.mask.size for mark in marks if mark is not frame) > 0.06 * frame.mask.size
    if not (ruled and large and all(inner.contains(shapely.box(*box)) for box in held)):
        return panel
    gone = np.zeros(panel.rgb.shape[:2], bool)
    frame.paint(gone)
    report.notes.append("The frame is omitted.")
    return replace(
        panel, rgb=np.where(grow(gone, 2 * panel.scale.grain)[..., None], np.uint8(255), panel.rgb)
    )


def split_panels(whole: Panel, report: Report) -> list[Panel]:
    art = strongest(255 - whole.rgb) > 30
    if lettered := _letters(paragraphs(whole.words)):  # a panel's caption may take several lines
        captions = shapely.union_all([shapely.box(*word.box) for word in lettered])
        whole = replace(
            whole,
            words=[*lettered, *(w for w in whole.words if not captions.contains(shapely.Point(w.centre)))],
        )
    words = [word for word in whole.words if word not in lettered]
    marked = art.copy()
    for word in words:
        marked[_window(word.box)] = True
    main, minor = _clusters(marked, art, _GUTTER_MM * whole.scale.mm)
    if len(words) > _MANY_WORDS and not lettered and len(steps := _steps(whole, art)) > max(2, len(main)):
        return _as_steps(whole, steps, report)
    groups = _by_letter(main, lettered) if lettered and len(main) > 1 else None
    if not groups:
        if len(main) < 2 or not _are_panels(main, minor, whole):
            return [whole]
        groups, lettered, words = [[box] for box in _in_reading_order(main)], {}, whole.words
    anchors = [shapely.box(*around(group)) for group in groups]
    for box in minor:
        groups[int(shapely.distance(anchors, shapely.box(*box)).argmin())].append(box)
    names: list[str | None] = [word.text for word in lettered] or [None] * len(groups)
    return [
        _cut_out(whole, own, group, name)
        for own, group, name in zip(_shared_out(words, groups), groups, names, strict=True)
    ]


def _shared_out(words: list[Word], groups: list[list[Box]]) -> list[list[Word]]:
    regions = [shapely.union_all([shapely.box(*box) for box in group]) for group in groups]
    nearest = [int(shapely.distance(regions, shapely.Point(word.centre)).argmin()) for word in words]
    return [
        [word for word, n in zip(words, nearest, strict=True) if n == index] for index in range(len(groups))
    ]


def _steps(whole: Panel, art: np.ndarray) -> list[Box]:
    """The intricate drawings in a crowded figure, which arrows and labels may all but join."""
    edges = cv2.Canny(whole.rgb, 80, 160) > 0
    return [box for box in _clusters(art, art, 1)[0] if _intricacy(box, edges) > 1.2]


def _as_steps(whole: Panel, steps: list[Box], report: Report) -> list[Panel]:
    groups = [[box] for box in _in_reading_order(steps)]
    region = shapely.union_all([shapely.box(*box) for box in steps])
    near = [
        word
        for word in whole.words
        if region.dwithin(shapely.Point(word.centre), 2.5 * word.height) and word.width < 20 * word.height
    ]
    far = [word.text for word in whole.words if word not in near]
    report.notes.append("Arrows between the parts are omitted.")
    report.doubts.append(
        f"The figure is split into {len(steps)} panels, in rows from the top left, "
        "without the marks between them"
        + (f" or the words {quoted(far)}" if far else "")
        + ": check their order against any arrows in print."
    )
    return [
        _cut_out(whole, own, group, None)
        for own, group in zip(_shared_out(near, groups), groups, strict=True)
    ]


def _intricacy(box: Box, edges: np.ndarray) -> float:
    """The length of the lines in a box, as a multiple of the way round it."""
    return float(edges[_window(box)].sum() / (4 * (box[2] - box[0] + box[3] - box[1])))


def _letters(words: list[Word]) -> dict[Word, str]:
    """The panel letters, in order, if there is a run of them from a."""
    for style in (1, 2, 3):
        found = {
            word: match[style].lower()
            for word in words
            if (match := _LETTER.fullmatch(word.text)) and match[style]
        }
        if len(found) > 1 and "".join(sorted(found.values())) == "abcdefghijklmnopqrstuvwxyz"[: len(found)]:
            return (
                dict(sorted(found.items(), key=lambda item: item[1]))
                if style < 3 or all(w.wordy for w in found)
                else {}
            )
    return {}


def _clusters(marked: np.ndarray, art: np.ndarray, gutter: float) -> tuple[list[Box], list[Box]]:
    """The boxes round separate groups of marks: those that hold a sizeable drawing, and the rest."""
    shapes = [shapely.box(*patch.box) for patch in patches(grow(marked, gutter))]
    while len(merged := list(shapely.envelope(shapely.get_parts(shapely.union_all(shapes))))) < len(shapes):
        shapes = merged
    boxes = [shape.bounds for shape in shapes]
    drawn = [_drawn_area(box, art) for box in boxes]
    main = [box for box, area in zip(boxes, drawn, strict=True) if area > 0.1 * max(drawn)]
    return main, [box for box in boxes if box not in main]


def _window(box: Box) -> tuple[slice, slice]:
    return slice(max(0, int(box[1])), int(box[3])), slice(max(0, int(box[0])), int(box[2]))


def _drawn_area(box: Box, art: np.ndarray) -> float:
    _, _, width, height = cv2.boundingRect(art[_window(box)].astype(np.uint8))
    return float(width * height)


def _by_letter(main: list[Box], lettered: dict[Word, str]) -> list[list[Box]] | None:
    groups: list[list[Box]] = [[] for _ in lettered]
    for box in main:
        shape = shapely.box(*box)
        gaps = [
            shape.distance(shapely.box(*word.box)) + 0.15 * abs(word.centre[0] - shape.centroid.x)
            for word in lettered
        ]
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


def _are_panels(main: list[Box], minor: list[Box], whole: Panel) -> bool:
    """Unlettered parts are panels if each is a figure in itself, not a term of a reaction or a thing to
    count."""
    mm = whole.scale.mm
    scales = [pixels_per_mm(box[2] - box[0], box[3] - box[1]) for box in main]
    edges = cv2.Canny(whole.rgb, 80, 160) > 0
    intricacy = [_intricacy(box, edges) for box in main]
    labelled = [
        sum(shapely.box(*box).contains(shapely.Point(word.centre)) for word in whole.words) > 1
        for box in main
    ]
    if mm / max(scales) < _WORTH_IT or not all(
        detail > 1.6 or (named and detail > 0.4) for detail, named in zip(intricacy, labelled, strict=True)
    ):
        return False
    if len(main) > 6 and not any(labelled):
        return False
    crowded = edges.sum() / 2 / mm > _DENSE_MM or len(whole.words) > _MANY_WORDS
    between = shapely.MultiPoint([shapely.box(*box).centroid for box in main]).convex_hull.buffer(4 * mm)
    linked = any(between.intersects(shapely.box(*box)) for box in minor)
    return crowded or (not linked and max(scales) < 1.25 * min(scales))


def _cut_out(whole: Panel, words: list[Word], boxes: list[Box], name: str | None) -> Panel:
    own = np.full_like(whole.rgb, 255)
    for box in boxes:
        own[_window(box)] = whole.rgb[_window(box)]
    left, top, right, bottom = around([*boxes, *(word.box for word in words)])
    return _enlarged(Panel(own, words, whole.scale, name), (max(0, left), max(0, top), right, bottom))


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
    rgb = cv2.copyMakeBorder(crop, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    return Panel(rgb, words, Scale(mm * zoom, panel.scale.grain * zoom), panel.name)
