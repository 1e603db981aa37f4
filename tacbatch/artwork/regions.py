"""Divides a picture into regions of one colour, and finds the borders between them that no stroke marks."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from scipy.ndimage import find_objects

from tacbatch.artwork import colours
from tacbatch.artwork.ink import Patch, Scale, patches, strongest
from tacbatch.artwork.parts import Fill
from tacbatch.drawing.outlines import outline
from tacbatch.drawing.skeleton import depth_of, disc, grow

_EDGE = 11  # the step in a channel, over a few pixels, that parts two regions
_PAPER = 4.5  # a colour difference below which a region is bare paper
_DISTINCT = 6  # and below which two regions need no border
_SMALLEST_MM2 = 5
_NEIGHBOURS = ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]))


@dataclass(frozen=True)
class Regions:
    numbers: np.ndarray  # of each pixel's region, from 1
    colours: np.ndarray  # by number
    flat: np.ndarray
    patches: dict[int, Patch]

    def coloured(self) -> list[int]:
        from_white = np.linalg.norm(colours.lab(self.colours) - (100, 0, 0), axis=1)
        return [number for number in self.patches if from_white[number] > _PAPER]

    def borders(self) -> np.ndarray:
        lab = colours.lab(self.colours)
        found = np.zeros(self.numbers.shape, bool)
        for here, there in _NEIGHBOURS:
            a, b = self.numbers[here], self.numbers[there]
            differ = a != b
            found[here][differ] |= np.linalg.norm(lab[a[differ]] - lab[b[differ]], axis=1) > _DISTINCT
        return found

    def fills(self, mm: float) -> list[Fill]:
        fills = []
        for number in self.coloured():
            patch = self.patches[number]
            for shape in outline(np.pad(patch.mask, 1), 0.8 * mm, potrace=False):
                placed = shapely.affinity.translate(shape, patch.left - 1, patch.top - 1)
                fills.append(Fill(placed, self.colours[number], bool(self.flat[number])))
        return fills


def find_regions(ground: np.ndarray, strokes: np.ndarray, scale: Scale, coarse: bool) -> Regions:
    """`ground` is the picture without its strokes. `coarse` merges shades, for a painted illustration."""
    mm, grain = scale.mm, scale.grain
    even = cv2.medianBlur(ground, 2 * round(1.6 * mm) + 1 if coarse else 5)
    step = strongest(cv2.morphologyEx(even, cv2.MORPH_GRADIENT, disc(0.8 * grain + 0.5)))
    inner = (step <= _EDGE * (1.6 if coarse else 1)) & ~grow(strokes, 1)
    seeds = np.zeros(strokes.shape, np.int32)
    found, flat = [np.full(3, 255.0)], [True]
    depth = depth_of(inner)
    for patch in patches(inner, (40 if coarse else _SMALLEST_MM2) * mm**2 / 4, ways=4):
        if patch.of(depth).max() > (1.0 if coarse else 0.35) * mm:
            low, middle, high = np.percentile(patch.of(even)[:: 1 + patch.area // 2000], (8, 50, 92), axis=0)
            patch.paint(seeds, len(found))
            found.append(middle)
            flat.append((high - low).max() < 16)
    if len(found) == 1:
        return Regions(seeds, np.array(found), np.array(flat), {})
    numbers = _merge_shades(_spread(seeds, even, strokes), even, step, strokes, np.array(found), flat, scale)
    windows = enumerate(find_objects(numbers), 1)
    pieces = {n: Patch(w[1].start, w[0].start, numbers[w] == n) for n, w in windows if w}
    return Regions(numbers, np.array(found), np.array(flat), pieces)


def _spread(seeds: np.ndarray, even: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    """Give every pixel a region: by colour where it is bare, and by nearness under a stroke."""
    flooded = cv2.watershed(even, seeds.copy())
    known = (flooded > 0) & ~(grow(strokes, 2) & (seeds == 0))
    _, nearest = cv2.distanceTransformWithLabels(
        (~known).astype(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(flooded[known][nearest - 1])


def _merge_shades(
    numbers: np.ndarray,
    even: np.ndarray,
    step: np.ndarray,
    strokes: np.ndarray,
    tones: np.ndarray,
    flat: list[bool],
    scale: Scale,
) -> np.ndarray:
    """Join regions that fade into each other: at a true edge, a wider look shows little more contrast."""
    wide = strongest(
        cv2.morphologyEx(
            even, cv2.MORPH_GRADIENT, np.ones((2 * round(2.4 * scale.grain + 2) + 1,) * 2, np.uint8)
        )
    )
    sharp = cv2.dilate(step, disc(scale.grain))
    bare = ~grow(strokes, 2)
    pairs, soft = [], []
    for here, there in _NEIGHBOURS:
        meet = (numbers[here] != numbers[there]) & bare[here]
        pairs.append(np.sort([numbers[here][meet], numbers[there][meet]], axis=0).T)
        soft.append(sharp[here][meet] < np.maximum(0.66 * wide[here][meet], _EDGE))
    unique, which, counts = np.unique(np.vstack(pairs), axis=0, return_inverse=True, return_counts=True)
    softness = np.bincount(which.ravel(), np.concatenate(soft), len(unique)) / counts
    sizes = np.bincount(numbers.ravel(), minlength=len(flat))
    merged = np.arange(len(flat))
    paper = (tones.min(1) > 248) & flat
    for pair in unique[(softness > 0.7) & (counts > 2 * scale.mm) & ~paper[unique].any(1)]:
        small, large = sorted(merged[pair], key=lambda number: sizes[number])
        if small != large and not (flat[small] and flat[large] and colours.difference(*tones[pair]) > 15):
            merged[merged == small] = large
            flat[large] &= bool(sizes[small] < 0.1 * sizes[large])
            sizes[large] += sizes[small]
    return np.asarray(merged[numbers])


def small_solids(regions: Regions, rgb: np.ndarray, scale: Scale) -> list[int]:
    """Regions small and even enough to be large arrowheads or plotted points."""
    solids = []
    for number in regions.coloured():
        patch, colour = regions.patches[number], regions.colours[number]
        if max(patch.mask.shape) < 8 * scale.widest and depth_of(patch.mask).max() < 2.2 * scale.widest:
            outlined = (strongest(colour - patch.of(rgb)) > 40).mean() > 0.1
            block = patch.area > 0.9 * patch.mask.size and min(patch.mask.shape) > 3 * scale.widest
            if colour.min() < 170 and not outlined and not block:
                solids.append(number)
    return solids


def silhouette(strokes: np.ndarray, ground: np.ndarray, scale: Scale) -> np.ndarray:
    """The outer edge of everything broad, however pale."""
    body = (grow(strokes, 1) | (strongest(255 - ground) > 5)).astype(np.uint8)
    body = cv2.morphologyEx(body, cv2.MORPH_CLOSE, disc(1.2 * scale.mm))
    cv2.drawContours(
        body, cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1
    )
    body = (
        cv2.GaussianBlur(255 * cv2.morphologyEx(body, cv2.MORPH_OPEN, disc(2 * scale.mm)), (0, 0), scale.mm)
        > 127
    ).astype(np.uint8)
    contours, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    large = [contour for contour in contours if cv2.contourArea(contour) > 150 * scale.mm**2]
    return cv2.drawContours(np.zeros_like(body), large, -1, (1,)) > 0
