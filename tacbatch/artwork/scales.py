"""Finds a chart's scales: rows and columns of numbers whose places agree with their values."""

import math
import re
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from tacbatch.artwork.words import Word
from tacbatch.diagrams.axes import Scale

_AGREEING = 0.7  # the share of an axis's numbers that must fit its arithmetic


@dataclass(frozen=True)
class Ruler:
    """One axis as print has it: value = (pixel - origin) / pitch."""

    axis: int  # 0 for level, 1 for upright
    origin: float
    pitch: float
    step: float  # between its printed values
    words: tuple[Word, ...]

    def value(self, pixel: np.ndarray | float) -> np.ndarray:
        return np.asarray((pixel - self.origin) / self.pitch)

    def pixel(self, value: float) -> float:
        return self.origin + value * self.pitch

    @property
    def height(self) -> float:
        return float(np.median([word.height for word in self.words]))

    @property
    def level(self) -> float:
        """Where its row or column of numbers lies, across the axis."""
        return float(np.median([word.centre[1 - self.axis] for word in self.words]))

    @property
    def span(self) -> tuple[float, float]:
        """The pixels of its first and last values."""
        places = [
            self.pixel(round(float(self.value(w.centre[self.axis])) / self.step) * self.step)
            for w in self.words
        ]
        return min(places), max(places)

    def slots(self) -> list[Word]:
        """Where each of its values is printed, including any that touch a line and so were not read."""
        half = np.array([0.5, 0.6]) * self.height
        places = np.arange(self.span[0], self.span[1] + 1, abs(self.pitch) * self.step)
        centres = [np.array([place, self.level])[:: 1 - 2 * self.axis] for place in places]
        return [Word("0", (*(centre - half), *(centre + half)), self.height) for centre in centres]

    def rounded(self, pixel: float) -> float:
        """The roundest value within a pixel or two."""
        value, slack = float(self.value(pixel)), 2.2 / abs(self.pitch)
        for grain in (
            self.step,
            self.step / 2,
            *(10.0**power for power in range(math.ceil(math.log10(self.step)), -13, -1)),
        ):
            if abs(round(value / grain) * grain - value) < slack:
                return round(round(value / grain) * grain, 12)
        return value

    def scale(self, pixels: list[float], title: str | None) -> Scale:
        """The scale that holds its own values and some pixels."""
        values = self.value(np.array([*self.span, *pixels])) / self.step
        own = self.value(np.array(self.span)) / self.step
        low, high = math.floor(values.min() + 0.08), math.ceil(values.max() - 0.08)
        low = 0 if low < 0 <= own.min().round() and values.min() > -0.3 else low
        text = max((word.text for word in self.words if word.value is not None), key=len)
        prefix, suffix = (
            found[0] if (found := re.search(pattern, text)) else "" for pattern in ("[$€£]", "[%°]")
        )
        return Scale(
            round(low * self.step, 12),
            round(high * self.step, 12),
            title,
            self.step,
            prefix=prefix,
            suffix=suffix,
        )


def find_rulers(words: list[Word], dark: np.ndarray, axis: int) -> list[Ruler]:
    """Each row (axis 0) or column of evenly scaled numbers, the longest first."""
    numbers = [word for word in words if word.value is not None]
    rulers = []
    while numbers:
        line = max(
            ([other for other in numbers if _lined_up(word, other, axis)] for word in numbers), key=len
        )
        if len(line) < 3:
            break
        numbers = [word for word in numbers if word not in line]
        if ruler := _fit(line, axis):
            rulers.append(_snapped(ruler, dark))
    return rulers


def _lined_up(a: Word, b: Word, axis: int) -> bool:
    offsets = (
        [a.centre[1] - b.centre[1]]
        if axis == 0
        else [a.box[2] - b.box[2], a.box[0] - b.box[0], a.centre[0] - b.centre[0]]
    )
    return bool(np.abs(offsets).min() < 0.45 * a.height)


def _fit(line: list[Word], axis: int) -> Ruler | None:
    places, values = np.array([(word.centre[axis], word.value) for word in line], float).T
    height = float(np.median([word.height for word in line]))
    slack = (0.55 if axis == 0 else 0.4) * height
    best = np.zeros(len(line), bool)
    for a, b in combinations(range(len(line)), 2):
        if values[a] != values[b] and abs(places[a] - places[b]) > height:
            fits = (
                np.abs(
                    places[a]
                    + (values - values[a]) * (places[b] - places[a]) / (values[b] - values[a])
                    - places
                )
                < slack
            )
            best = fits if fits.sum() > best.sum() else best
    if len(set(values[best])) < 3:
        return None
    pitch, origin = np.polyfit(values[best], places[best], 1)
    step = round(float(np.diff(np.unique(values[best])).min()), 12)
    expected = (places - origin) / pitch
    nearest = np.rint(expected / step) * step
    # The arithmetic mends a lost minus sign or a doubtful digit. A zero at the origin is set off to one side.
    mended = (np.abs(nearest - expected) * abs(pitch) < slack) & (
        np.isclose(-nearest, values) | [bool(w.doubt) for w in line]
    )
    excused = best | mended | ((values == 0) & (np.abs(places - origin) < 2 * height))
    outside = (places < places[best].min() - 1.5 * step * abs(pitch)) | (
        places > places[best].max() + 1.5 * step * abs(pitch)
    )
    regular = np.allclose(np.rint(values[best] / step), values[best] / step, atol=1e-6)
    if (
        excused.mean() < _AGREEING
        or not (excused | outside).all()
        or not regular
        or (pitch > 0) != (axis == 0)
    ):
        return None
    return Ruler(
        axis,
        float(origin),
        float(pitch),
        step,
        tuple(word for word, kept in zip(line, excused, strict=True) if kept),
    )


def _snapped(ruler: Ruler, dark: np.ndarray) -> Ruler:
    """Move the scale from the middles of its numbers onto their ticks or grid lines."""
    height, lines = ruler.height, dark.T if ruler.axis == 0 else dark
    reach = 2.2 * height + (0 if ruler.axis == 0 else max(word.width for word in ruler.words) / 2)
    band = lines[:, max(0, round(ruler.level - reach)) : round(ruler.level + reach)].mean(1)
    slack = max(2, round(min(0.6 * height, 0.4 * abs(ruler.pitch) * ruler.step)))
    lowest, highest = np.sort(np.rint(ruler.value(np.array(ruler.span)) / ruler.step))
    found = []
    for value in np.arange(lowest, highest + 1) * ruler.step:
        first = max(0, round(ruler.pixel(value)) - slack)
        near = band[first : first + 2 * slack + 1]
        if len(near) and np.ptp(near) > 4:
            weights = (near - (near.max() + near.min()) / 2).clip(0)
            found.append((value, first + np.average(np.arange(len(near)), weights=weights)))
    if len(found) < 3:
        return ruler
    values, places = np.array(found).T
    errors = np.abs(places - np.polyval(np.polyfit(values, places, 1), values))
    good = errors <= max(1.0, float(np.median(errors)))
    if np.median(errors) > 0.15 * height or good.sum() < 2:
        return ruler
    pitch, origin = np.polyfit(values[good], places[good], 1)
    return replace(ruler, origin=float(origin), pitch=float(pitch))
