"""Finds the broken lines that dashes and dots make."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from tacbatch.artwork import colours
from tacbatch.artwork.ink import Scale, patches
from tacbatch.artwork.words import Word
from tacbatch.drawing.curves import Points, fit, heading, length, resample, unit
from tacbatch.drawing.skeleton import FREE, Stroke, depth_of, sample

_LONGEST_DASH_MM = 14
_LARGEST_DOT_MM = 4.6
_TURN = np.cos(np.radians(28))
_SLANT = np.cos(np.radians(22))


@dataclass(frozen=True)
class BrokenLine:
    points: Points
    width: float
    colour: np.ndarray


@dataclass(frozen=True)
class _Dash:
    ends: Points
    width: float
    colour: np.ndarray
    alone: bool  # it touches nothing

    @property
    def way(self) -> np.ndarray | None:
        return unit(self.ends[1] - self.ends[0]) if length(self.ends) > 1.1 * self.width else None


def broken_lines(
    ink: np.ndarray,
    strokes: list[Stroke],
    depth: np.ndarray,
    rgb: np.ndarray,
    scale: Scale,
    words: list[Word],
) -> list[BrokenLine]:
    """No broken line crosses a word other than a number, so the bonds of a formula stay apart."""
    dashes = _dashes(ink, strokes, depth, rgb, scale)
    text = np.zeros(ink.shape, bool)
    for word in (word for word in words if word.value is None):
        left, top, right, bottom = (max(0, round(side)) for side in word.box)
        text[top:bottom, left:right] = True
    chains = _Linker(dashes, ink, text, rgb).chains() if len(dashes) > 2 else []
    return [_line([dashes[index] for index in chain], ink, scale) for chain in chains]


def _dashes(
    ink: np.ndarray, strokes: list[Stroke], depth: np.ndarray, rgb: np.ndarray, scale: Scale
) -> list[_Dash]:
    dashes = []
    counted = np.zeros(ink.shape, bool)
    for patch in patches(ink, 3):
        size = max(patch.mask.shape)
        if size < _LARGEST_DOT_MM * scale.mm and (width := 2 * depth_of(patch.mask).max() - 1) > 0.5 * size:
            dashes.append(
                _Dash(np.array([patch.centre] * 2), width, sample(rgb, patch.centre[None])[0], True)
            )
            patch.paint(counted)
    for stroke in strokes:
        points, size = stroke.points, length(stroke.points)
        if (
            FREE not in (stroke.start, stroke.end)
            or size > _LONGEST_DASH_MM * scale.mm
            or sample(counted, points).any()
        ):
            continue
        if length(points[[0, -1]]) >= 0.8 * size:
            width = 2 * float(np.percentile(sample(depth, points), 40)) - 1
            colour = np.median(sample(rgb, points), axis=0)
            dashes.append(_Dash(points[[0, -1]], width, colour, stroke.start == stroke.end))
    return dashes


class _Linker:
    def __init__(self, dashes: list[_Dash], ink: np.ndarray, text: np.ndarray, rgb: np.ndarray) -> None:
        self.dashes, self.ink, self.text, self.rgb = dashes, ink, text, rgb
        self.middles = np.array([dash.ends.mean(0) for dash in dashes])
        self.ways = [dash.way for dash in dashes]
        self.lengths = np.array([length(dash.ends) + dash.width for dash in dashes])
        self.tree = KDTree(self.middles)
        self.taken: set[int] = set()

    def chains(self) -> list[list[int]]:
        chains = []
        for first in np.argsort(-self.lengths, kind="stable").tolist():
            if first in self.taken or not self.dashes[first].alone:
                continue
            chain = [first]
            for _ in range(2):
                while (other := self._following(chain)) is not None:
                    chain.append(other)
                chain.reverse()
            if self._is_regular(chain):
                chains.append(chain)
                self.taken.update(chain)
        return chains

    def _steps(self, chain: list[int]) -> np.ndarray:
        return np.hypot(*np.diff(self.middles[chain], axis=0).T)

    def _following(self, chain: list[int]) -> int | None:
        last, middles = chain[-1], self.middles
        dash = self.dashes[last]
        started = len(chain) > 1
        usual = float(np.median(self._steps(chain[-9:]))) if started else 0
        reach = 3.3 * usual if started else 2.6 * self.lengths[last] + min(2 * dash.width, 10)
        ahead = unit(middles[last] - middles[chain[max(0, len(chain) - 3)]])
        near = (
            other for other in self.tree.query_ball_point(middles[last], reach) if other not in self.taken
        )
        for span, other in sorted(
            (length(middles[[last, other]]), other) for other in near if other not in chain
        ):
            way = unit(middles[other] - middles[last])
            skips = started and span > 1.6 * usual
            if any(
                own is not None and abs(own @ way) < _SLANT for own in (self.ways[last], self.ways[other])
            ):
                continue
            if started and ahead @ way < (0.985 if skips else _TURN):
                continue
            between = np.linspace(middles[last], middles[other], 40)
            inked = sample(self.ink, between)
            if inked.all() or (skips and not inked[10:-10].any()):  # a longer gap is where it crosses a line
                continue
            thinner, thicker = sorted((dash.width, self.dashes[other].width))
            alike = thicker < 1.6 * thinner + 1.5 and colours.same_ink(dash.colour, self.dashes[other].colour)
            if alike and not sample(self.text, between).any():
                return int(other)
        return None

    def _is_regular(self, chain: list[int]) -> bool:
        """Evenly spaced, with real gaps: not the scraps of a pale line, nor scattered points."""
        dotted = sum(self.ways[index] is not None for index in chain) < 2
        steps = self._steps(chain)
        alone = sum(self.dashes[index].alone for index in chain)
        if len(chain) < 3 or (dotted and len(chain) < 4 and alone == 3) or alone < max(1.5, 0.3 * len(chain)):
            return False
        if (np.abs(steps / np.median(steps) - 1) < 0.27).mean() < (0.7 if len(chain) < 6 else 0.55):
            return False
        path = resample(self.middles[chain])
        inked, grey = sample(self.ink, path), sample(self.rgb, path).min(1)
        gaps, marks = grey[~inked], grey[inked]
        return bool(len(gaps) > 0.1 * len(path) and len(marks) and np.median(gaps) - np.median(marks) > 20)


def _line(dashes: list[_Dash], ink: np.ndarray, scale: Scale) -> BrokenLine:
    middles = np.array([dash.ends.mean(0) for dash in dashes])
    period = length(middles) / (len(dashes) - 1)
    closed = len(dashes) > 7 and length(middles[[0, -1]]) < 1.5 * period
    points = np.vstack([middles, middles[0]]) if closed else middles
    points = fit(points, max(3, period / 2), closed, 1.5 * scale.tolerance)
    for dash in () if closed else (dashes[-1], dashes[0]):
        # It runs to the end of its last dash, and on to whatever lies within one more gap.
        own = (length(dash.ends) + dash.width) / 2
        ray = points[-1] + np.outer(np.arange(round(own + period)), heading(points, 2 * period))
        hits = np.flatnonzero(sample(ink, ray[round(own) + 2 :]))
        points = np.vstack(
            [points, ray[round(own) + 2 + hits[0] if len(hits) else round(own - dash.width / 2)]]
        )[::-1]
    width = float(np.median([dash.width for dash in dashes]))
    return BrokenLine(points, width, np.median([dash.colour for dash in dashes], axis=0))
