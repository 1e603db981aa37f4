"""Separates thin marks from the flat colour they lie on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from tacbatch.drawing.skeleton import disc, grow

WIDEST_MM = 4.2  # on the sheet: anything wider is a shape with two edges, not a stroke
FAINT, CLEAR = (
    14,
    26,
)  # levels of contrast, of 255: a stroke needs the second somewhere and the first throughout
_RINGING = 0.16  # JPEG echoes a stroke nearby, up to this share of its contrast


@dataclass(frozen=True)
class Scale:
    """How fine a picture's pixels are."""

    mm: float  # pixels in a millimetre of the sheet, roughly
    grain: float  # pixels in one of the source's, and so how blurred its edges are

    @property
    def tolerance(self) -> float:
        return 0.75 + 0.22 * self.grain

    @property
    def widest(self) -> int:
        """Half the width of the widest stroke."""
        return round(max(4, WIDEST_MM * self.mm / 2, 3.3 * self.grain))


@dataclass(frozen=True)
class Patch:
    """A connected piece of a mask."""

    left: int
    top: int
    mask: np.ndarray

    @property
    def height(self) -> int:
        return int(self.mask.shape[0])

    @property
    def width(self) -> int:
        return int(self.mask.shape[1])

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.width, self.top + self.height

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.left + (self.width - 1) / 2, self.top + (self.height - 1) / 2])

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    def of(self, image: np.ndarray) -> np.ndarray:
        return np.asarray(image[self.window][self.mask])

    def paint(self, image: np.ndarray, value: object = True) -> None:
        image[self.window][self.mask] = value


def patches(
    mask: np.ndarray, least: float = 1, offset: tuple[int, int] = (0, 0), ways: int = 8
) -> Iterator[Patch]:
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=ways)
    for part, (left, top, width, height, area) in enumerate(stats.tolist()):
        if part and area >= least:
            yield Patch(
                left + offset[0], top + offset[1], parts[top : top + height, left : left + width] == part
            )


def strongest(rgb: np.ndarray) -> np.ndarray:
    """Each pixel's largest channel."""
    return np.asarray(np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]))


def ground_of(rgb: np.ndarray, scale: Scale) -> np.ndarray:
    """The picture with every dark stroke painted out."""
    ground = _octagon(cv2.erode, _octagon(cv2.dilate, rgb, scale.widest), scale.widest)
    # That also rounds off the corners of solid shapes, so they are put back.
    corner = strongest(cv2.absdiff(rgb, _octagon(cv2.erode, ground, scale.widest))) < FAINT
    corner &= strongest(cv2.subtract(ground, rgb)) > FAINT
    solid = cv2.morphologyEx(corner.astype(np.uint8), cv2.MORPH_OPEN, disc(1))
    return cv2.copyTo(rgb, cv2.dilate(solid, disc(scale.grain)), ground)


def _octagon(operation: Callable[..., np.ndarray], image: np.ndarray, radius: int) -> np.ndarray:
    """Erode or dilate by a near circle, ten times faster than by a true one."""
    square = round(0.41 * radius)
    return operation(
        operation(image, np.ones((2 * square + 1,) * 2, np.uint8)), disc(1), iterations=radius - square
    )


def darkness(rgb: np.ndarray, ground: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(strongest(cv2.subtract(ground, rgb)), (0, 0), 0.7)


def stroke_mask(dark: np.ndarray, grain: float, least: float = CLEAR) -> np.ndarray:
    """Each stroke out to half its own contrast, so that pale and black lines both keep their true widths."""
    peak = cv2.dilate(dark, disc(1.5 * grain + 0.5))
    nearby = cv2.dilate(dark, np.ones((2 * round(3.5 * grain) + 1,) * 2, np.uint8))
    likely = (
        (dark > peak // 2) & (dark > least * FAINT / CLEAR) & (dark > _RINGING * nearby.astype(np.float32))
    )
    count, parts = cv2.connectedComponents(likely.astype(np.uint8))
    certain = np.bincount(parts[likely & (dark > least)], minlength=count) > 2 * grain**2
    return np.asarray(certain[parts.astype(int)])


def erase(rgb: np.ndarray, mask: np.ndarray, grain: float, spare: np.ndarray) -> np.ndarray:
    """Paint marks and their haloes over with the colour round them, leaving the pixels in `spare`."""
    hole = grow(mask, 1.6 * grain + 1.5) & ~spare
    result = rgb.copy()
    for patch in patches(grow(hole, 3)):
        window = result[patch.window]
        gone = hole[patch.window] & patch.mask
        rim = window[patch.mask & ~gone & ~spare[patch.window]]
        if not len(rim):
            continue
        low, middle, high = np.percentile(rim, (12, 50, 88), axis=0)
        if (high - low).max() < CLEAR:
            window[gone] = middle
        else:
            unknown = (gone | spare[patch.window]).astype(np.uint8)
            window[gone] = cv2.inpaint(np.ascontiguousarray(window), unknown, 2, cv2.INPAINT_NS)[gone]
    return result
