"""Finds the marks in a picture that may be letters, and gathers them into lines."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise

import cv2
import numpy as np

from tacbatch import ocr
from tacbatch.artwork.ink import Patch, patches
from tacbatch.artwork.picture import Picture
from tacbatch.artwork.words import around
from tacbatch.drawing.model import Box
from tacbatch.drawing.skeleton import depth_of, grow

_INSIDE = 0.75  # a mark is a letter only if this much of it is in a box of text
_SAME_INK = 95  # the most that a channel differs between letters of one label
_DETECTION_SIDE = 1100
_SLANT = 12  # degrees, beyond which text is turned upright for reading


@dataclass(frozen=True)
class Glyph(Patch):
    colour: np.ndarray
    ground: float  # the grey level round it
    clear: bool  # it stands out by itself on a plain ground, as type does

    @property
    def is_bar(self) -> bool:
        return self.width > 2.5 * self.height and self.area > 0.6 * self.mask.size

    @cached_property
    def weight(self) -> float:
        """The thickness of its thickest part."""
        return 2 * float(depth_of(self.mask).max()) - 1

    @property
    def is_blob(self) -> bool:
        """A dot, square or arrowhead: solid, where a letter is made of strokes."""
        return self.weight > max(0.34 * max(self.mask.shape), 0.56 * min(self.mask.shape))

    @property
    def is_dash(self) -> bool:
        _, sides, _ = cv2.minAreaRect(cv2.findNonZero(self.mask.astype(np.uint8)))
        return bool(max(sides) > 2 * min(sides) and self.area > 0.72 * (sides[0] + 0.7) * (sides[1] + 0.7))


@dataclass
class Run:
    """Marks that may make one line of text."""

    glyphs: list[Glyph]
    found: Box | None = None  # the detector's box, if it saw just this run
    angle: float = 0  # of the baseline, in degrees clockwise
    detected: bool = True
    stuck: list[Patch] = field(default_factory=list)  # ink in the box that belongs to larger marks

    @property
    def box(self) -> Box:
        return around([glyph.box for glyph in self.glyphs]) if self.glyphs or not self.found else self.found

    @property
    def height(self) -> float:
        if abs(self.angle) == 90:
            return max((glyph.width for glyph in self.glyphs), default=self.box[2] - self.box[0])
        tallest = sorted(glyph.height for glyph in self.glyphs)[-max(1, len(self.glyphs) // 4) :]
        return tallest[0] if tallest else 0.65 * (self.box[3] - self.box[1])

    @property
    def colour(self) -> np.ndarray:
        return max(self.glyphs, key=lambda glyph: glyph.area).colour if self.glyphs else np.zeros(3)

    def columns(self) -> list[Box]:
        """The box of each character: marks above one another, as in i and =, are one."""
        columns: list[Box] = []
        for glyph in sorted(self.glyphs, key=lambda glyph: glyph.left):
            last = columns[-1] if columns else None
            # An italic letter overhangs its subscript.
            tucked = last and glyph.top < last[3] - 2 < glyph.box[3] - 4 and glyph.box[2] > last[2]
            if (
                last
                and not tucked
                and min(last[2], glyph.box[2]) - glyph.left > 0.6 * min(glyph.width, last[2] - last[0])
            ):
                columns[-1] = around([last, glyph.box])
            else:
                columns.append(glyph.box)
        return columns


def find_runs(picture: Picture, marks: np.ndarray, detect: bool) -> tuple[list[Run], list[Glyph]]:
    """The lines of text that the detector sees, and the other small separate marks in `marks`."""
    grey = cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2GRAY)
    owner = np.zeros(grey.shape, np.int32)
    claims: list[tuple[float, Glyph, Run] | None] = [None]
    runs = []
    scale = min(1.0, _DETECTION_SIDE / picture.size * max(1, picture.size / min(grey.shape) / 2) ** 0.5)
    for corners in ocr.detect(picture.rgb, min(scale, 2.2 / picture.grain)) if detect else ():
        if (
            np.ptp(corners, axis=0).min() > picture.size / 4
        ):  # the detector can take a whole drawing for a character
            continue
        run, offsets = _in_box(picture.rgb, grey, corners)
        runs.append(run)
        for glyph, offset in zip(run.glyphs, offsets, strict=True):  # boxes overlap, and the nearer one wins
            rival = int(glyph.of(owner).max())
            if not (claim := claims[rival]) or offset < claim[0]:
                claims[rival] = None
                glyph.paint(owner, len(claims))
                claims.append((offset, glyph, run))
        run.glyphs = []
    for claim in filter(None, claims):
        claim[2].glyphs.append(claim[1])
    for run in runs:
        _drop_strangers(run, owner)
    loose = [
        _glyph(patch, picture.rgb, grey)
        for patch in patches(marks, 2 * picture.grain**2)
        if max(patch.mask.shape) < picture.size / 6 and not patch.of(owner).any()
    ]
    return [piece for run in runs for piece in _split_at_gaps(run)], loose


def _glyph(patch: Patch, rgb: np.ndarray, grey: np.ndarray) -> Glyph:
    left, top, right, bottom = patch.box
    window = slice(max(0, top - 4), bottom + 4), slice(max(0, left - 4), right + 4)
    outside = np.ones(grey[window].shape, bool)
    Patch(left - window[1].start, top - window[0].start, patch.mask).paint(outside, False)
    ground = float(np.median(grey[window][outside]))
    contrast = np.abs(patch.of(grey) - ground)
    core = patch.of(rgb)[contrast >= np.percentile(contrast, 75)]
    strength = np.percentile(contrast, 90)
    far = outside & ~grow(~outside, 3)
    clear = strength > 60 and (np.abs(grey[window][far] - ground) > 0.3 * strength).sum() < 0.06 * far.sum()
    return Glyph(patch.left, patch.top, patch.mask, core.mean(0), ground, bool(clear))


def _in_box(rgb: np.ndarray, grey: np.ndarray, corners: np.ndarray) -> tuple[Run, list[float]]:
    """The letters in a detected box, and how far each is from the box's middle line."""
    along, across = corners[1] - corners[0], corners[3] - corners[0]
    angle = float(np.degrees(np.arctan2(along[1], along[0])))
    if np.hypot(*across) > 1.9 * np.hypot(*along):
        along, across, angle = across, along, angle + 90
    thickness = max(float(np.hypot(*across)), 1)
    angle = (angle + 90) % 180 - 90
    if abs(angle) < _SLANT or np.hypot(*along) < 1.6 * thickness:
        angle = 0
    elif abs(angle) > 90 - _SLANT:
        angle = -90
    x, y = np.maximum(corners.min(0) - thickness / 2, 0).astype(int).tolist()
    right, bottom = (corners.max(0) + thickness / 2).astype(int)
    crop = grey[y:bottom, x:right]
    inside = (
        cv2.fillConvexPoly(np.zeros(crop.shape, np.uint8), np.rint(corners - (x, y)).astype(np.int32), (1,))
        > 0
    )
    low, middle, high = np.percentile(crop[inside], (2, 50, 98))
    operation = cv2.MORPH_TOPHAT if high - middle > 1.3 * (middle - low) else cv2.MORPH_BLACKHAT
    contrast = cv2.morphologyEx(crop, operation, np.ones((round(thickness / 2.5) * 2 + 3,) * 2, np.uint8))
    level = max(
        cv2.threshold(contrast[inside], 0, 255, cv2.THRESH_OTSU)[0],
        0.45 * np.percentile(contrast[inside], 98),
        16,
    )
    run, offsets = Run([], around([(*corner, *corner) for corner in corners]), angle), []
    for patch in patches(contrast > level, 3):
        within = Patch(patch.left + x, patch.top + y, patch.mask & inside[patch.window])
        cut = (
            min(patch.left, patch.top) == 0 or patch.box[2] == crop.shape[1] or patch.box[3] == crop.shape[0]
        )
        if within.area >= _INSIDE * patch.area and not cut:
            run.glyphs.append(_glyph(Patch(within.left, within.top, patch.mask), rgb, grey))
            offsets.append(abs(float((within.centre - corners.mean(0)) @ across)) / thickness**2)
        elif within.area:
            run.stuck.append(within)
    return run, offsets


def _drop_strangers(run: Run, owner: np.ndarray) -> None:
    """Give back marks of another colour, such as the dashes of a line that passes the label."""
    if len(run.glyphs) < 2:
        return
    hues = np.array([glyph.colour - glyph.colour.mean() for glyph in run.glyphs])
    usual = hues[int(np.argmax([glyph.area for glyph in run.glyphs]))]
    strangers = [
        glyph
        for glyph, hue in zip(run.glyphs, hues, strict=True)
        if np.abs(hue - usual).max() > _SAME_INK / 2 and min(glyph.mask.shape) < 0.3 * run.height
    ]
    for glyph in strangers:
        glyph.paint(owner, 0)
    run.glyphs = [glyph for glyph in run.glyphs if not any(glyph is other for other in strangers)]


def _split_at_gaps(run: Run) -> list[Run]:
    """The detector runs neighbouring labels together, such as the names under bars or a row of values."""
    if run.angle or len(run.glyphs) < 2:
        return [run]
    columns = run.columns()
    stuck = [patch.left + np.flatnonzero(patch.mask.sum(0) > 0.3 * run.height) for patch in run.stuck]
    filled = np.concatenate([[], *stuck])
    cuts = [
        b[0]
        for a, b in pairwise(columns)
        if b[0] - a[2] - ((filled > a[2]) & (filled < b[0])).sum() * 1.5 > 0.95 * run.height
    ]
    return split(run, cuts) if cuts else [run]


def split(run: Run, cuts: list[float]) -> list[Run]:
    pieces: dict[int, list[Glyph]] = {}
    for glyph in run.glyphs:
        pieces.setdefault(int(np.searchsorted(cuts, glyph.centre[0])), []).append(glyph)
    return [Run(glyphs, detected=run.detected) for _, glyphs in sorted(pieces.items())]


def absorb(run: Run, loose: list[Glyph]) -> list[Glyph]:
    """Add the minus signs, scripts and letters next to a run that its box missed. Returns the marks left."""
    while run.glyphs and not run.angle:
        left, top, right, bottom = run.box
        height = run.height
        for glyph in loose:
            gap = max(glyph.left - right, left - glyph.box[2])
            middle = glyph.centre[1]
            if gap > 0.5 * height or glyph.height > 1.4 * height or glyph.width > 1.5 * height:
                continue
            if glyph.is_bar:
                before = glyph.centre[0] < left and top + 0.3 * height < middle < bottom - 0.25 * height
                charge = glyph.centre[0] > right and top - 0.4 * height < middle < top + 0.25 * height
                fits = (before and glyph.width < height) or (charge and glyph.width < 0.8 * height)
            else:
                fits = top - 0.15 * height < middle < bottom + 0.25 * height and gap < 0.35 * height
                fits &= (
                    glyph.height > 0.4 * height
                    and glyph.area < 0.75 * glyph.mask.size
                    and gap > -0.3 * height
                )
            if fits and np.abs(glyph.colour - run.colour).max() < _SAME_INK:
                run.glyphs.append(glyph)
                run.found = run.found and around([run.found, glyph.box])
                loose = [other for other in loose if other is not glyph]
                break
        else:
            break
    return loose


def complete_turned(runs: list[Run], loose: list[Glyph]) -> tuple[list[Run], list[Glyph]]:
    """Give each upright line of text the marks that carry it on, which the detector boxes apart or misses."""
    for run in [run for run in runs if abs(run.angle) == 90 and len(run.glyphs) > 3]:
        others = [*loose, *(glyph for other in runs if len(other.glyphs) < 4 for glyph in other.glyphs)]
        height = run.height
        for glyph in sorted(others, key=lambda glyph: abs(glyph.centre[1] - (run.box[1] + run.box[3]) / 2)):
            left, top, right, bottom = run.box
            in_line = glyph.left > left - 0.25 * height and glyph.box[2] < right + 0.25 * height
            if (
                in_line
                and max(glyph.top - bottom, top - glyph.box[3]) < 0.7 * height
                and glyph.height < 1.5 * height
            ):
                for other in runs:
                    other.glyphs = [own for own in other.glyphs if own is not glyph]
                run.glyphs.append(glyph)
                run.found, run.stuck = None, []
                loose = [own for own in loose if own is not glyph]
    return [run for run in runs if run.glyphs or run.stuck], loose


def stuck_letters(run: Run, shape: tuple[int, ...]) -> np.ndarray:
    """The letters of a run that touch a line, without the level and upright lines that pass through."""
    ink = np.zeros(shape, np.uint8)
    for patch in run.stuck:
        patch.paint(ink, 1)
    left, top, right, bottom = (round(side) for side in run.found or run.box)
    through = np.zeros(shape, bool)
    for size in ((1, max(2, right - left - 3)), (max(2, bottom - top - 3), 1)):
        through |= cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(size, np.uint8)) > 0
    return (ink > 0) & ~grow(through, 1)


def isolated(run: Run, rgb: np.ndarray) -> np.ndarray:
    """The run's own marks alone, dark on white."""
    left, top, right, bottom = (int(side) for side in run.box)
    left, top = max(0, left - 2), max(0, top - 2)
    crop = rgb[top : bottom + 2, left : right + 2]
    own = np.zeros(crop.shape[:2], np.uint8)
    for glyph in run.glyphs:
        Patch(glyph.left - left, glyph.top - top, glyph.mask).paint(own, 1)
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    ground = np.median([glyph.ground for glyph in run.glyphs])
    contrast = (np.sign(run.colour.mean() - ground) * (grey - ground)).clip(0) * grow(own > 0, 2)
    return np.dstack(
        [(255 - 255 * (contrast / max(1, np.percentile(contrast, 98))).clip(0, 1)).astype(np.uint8)] * 3
    )


def rows_of(run: Run) -> list[Run]:
    """The lines of a stack that was taken for turned text, such as the close values of an axis."""
    rows: list[Run] = []
    for glyph in sorted(run.glyphs, key=lambda glyph: glyph.top):
        if rows and glyph.centre[1] < rows[-1].box[3]:
            rows[-1].glyphs.append(glyph)
        else:
            rows.append(Run([glyph]))
    return rows


def by_level(run: Run) -> list[tuple[int, Run]]:
    """The run's stretches, each with its level: 0 on the line, 1 a subscript, -1 a superscript."""
    columns = run.columns()
    tall = run.height
    bottoms = [bottom for _, top, _, bottom in columns if bottom - top > 0.55 * tall]
    if not bottoms:
        return [(0, run)]
    baseline = bottoms[0] if len(bottoms) < 4 else float(np.median(bottoms))

    def level(glyph: Glyph) -> int:
        index = next(i for i, box in reversed(list(enumerate(columns))) if box[0] <= glyph.left)
        left, top, right, bottom = columns[index]
        above, below = (baseline - top) / tall, (bottom - baseline) / tall
        large = bottom - top > 0.42 * tall or min(bottom - top, right - left) > 0.27 * tall
        if index and large and below > 0.1 and above < 0.54 and above + below < 0.88:
            return 1
        if index and above > 0.8 and below < (-0.33 if large else -0.7) and (large or glyph.is_bar):
            return -1
        return 0

    ordered = sorted(run.glyphs, key=lambda glyph: glyph.left)
    return [(key, Run(list(glyphs))) for key, glyphs in groupby(ordered, level)]


def part_subscript(run: Run) -> Run:
    """The run with its first mark cut in two, if that is a letter with a subscript touching it."""
    first, *rest = sorted(run.glyphs, key=lambda glyph: glyph.left)
    depths = first.height - first.mask[::-1].argmax(0)  # how far down the ink goes in each column
    baseline = int(depths[: first.width // 2 + 1].max())
    hanging = np.flatnonzero(depths > 1.12 * baseline)
    if len(hanging) < 0.1 * first.width or first.height < 1.18 * baseline:
        return run
    script = np.zeros_like(first.mask)
    script[round(0.5 * baseline) :, max(0, hanging[0] - 1) :] = True
    halves = []
    for mask in (first.mask & ~script, first.mask & script):
        left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
        halves.append(
            replace(
                first,
                left=first.left + left,
                top=first.top + top,
                mask=mask[top : top + height, left : left + width],
            )
        )
    return Run([*halves, *rest]) if all(half.mask.size for half in halves) else run
