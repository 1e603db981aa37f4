"""Takes a graph's axes and grid out of its picture, leaving the data that crosses them."""

from dataclasses import dataclass

import cv2
import numpy as np

from tacbatch.artwork import colours
from tacbatch.artwork.ink import FAINT, Scale, darkness, ground_of, strongest
from tacbatch.artwork.scales import Ruler
from tacbatch.drawing.model import Box
from tacbatch.drawing.skeleton import grow

_DARKER = 38  # than a grid line, for ink that lies over it


@dataclass(frozen=True, eq=False)
class Rule:
    """A level or upright line right across the graph."""

    first: int
    last: int
    colour: np.ndarray

    @property
    def middle(self) -> float:
        return (self.first + self.last) / 2


@dataclass(frozen=True)
class Lattice:
    rgb: np.ndarray  # the picture without it
    axes: tuple[
        float | None, float | None
    ]  # the x of the upright axis and the y of the level one, where drawn
    grid: tuple[list[float], list[float]]  # likewise, of the other rules
    ink: np.ndarray  # the colour of the axes


def remove_lattice(
    rgb: np.ndarray,
    scale: Scale,
    window: Box,
    rulers: tuple[Ruler | None, Ruler | None],
    feet: tuple[float, float],
) -> Lattice:
    """`window` spans the printed values.

    `feet` is where each axis's numbers stand: the column's x, the row's y.
    """
    ground = ground_of(rgb, scale)
    dark = darkness(rgb, ground)
    model = np.full_like(rgb, 255)
    axes: list[float | None] = []
    grids, ink = [], np.zeros(3)
    for axis in (0, 1):
        turn = (lambda image: image.swapaxes(0, 1)) if axis == 0 else (lambda image: image)
        along = slice(round(window[1 - axis]), round(window[3 - axis]) + 1)
        rules = _rules(turn(rgb)[:, along], turn(dark)[:, along])
        spine = _spine(rules, feet[axis], rulers[axis])
        furniture = _furniture(rules, spine, rulers[axis], (window[axis], window[axis + 2]))
        for rule in furniture:
            rows = slice(max(0, rule.first - 1), rule.last + 2)
            usual = [
                np.median(row[shown] if shown.mean() > 0.3 else row, axis=0)
                for row, shown in zip(turn(rgb)[rows, along], turn(dark)[rows, along] > FAINT, strict=True)
            ]
            tones = cv2.erode(np.array(usual, np.uint8)[:, None], np.ones((3, 1), np.uint8))
            turn(model)[rows] = np.minimum(turn(model)[rows], tones)
        axes.append(spine.middle if spine else None)
        ink = spine.colour if spine else ink
        grids.append([rule.middle for rule in furniture if rule is not spine])
    ruled = strongest(255 - model) > 0
    # Where two grid lines cross, their inks can add up.
    over = (strongest(cv2.subtract(model, rgb)) > _DARKER) | (
        np.abs(np.diff(rgb.astype(np.int16) - model, axis=2)).max(2) > 2 * _DARKER
    )
    data = np.where(ruled, over, dark > 60) & (dark > FAINT)
    thickest = 2 * round(0.8 * scale.mm + scale.grain) + 1
    crossing = (
        cv2.morphologyEx(data.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((thickest, thickest), np.uint8)) > 0
    )
    gone = ruled & ~grow(data & ruled, 0.5) & ~(crossing & (strongest(255 - model) > 150))
    return Lattice(np.where(gone[..., None], ground, rgb), (axes[0], axes[1]), (grids[0], grids[1]), ink)


def _rules(rgb: np.ndarray, dark: np.ndarray) -> list[Rule]:
    """The rows that are inked from end to end, or evenly along it as a dashed line is."""
    shown = dark > FAINT
    parts = np.array([part.mean(1) for part in np.array_split(shown, 6, axis=1)])
    across = (np.sort(parts, axis=0)[1] > 0.38) & (shown.mean(1) > 0.45)
    edges = np.flatnonzero(np.diff(across, prepend=False, append=False)).reshape(-1, 2)
    rules = []
    for first, stop in edges.tolist():
        core = first + int(np.median(dark[first:stop], axis=1).argmax())
        rules.append(Rule(first, stop - 1, np.median(rgb[core][shown[core]], axis=0)))
    return rules


def _spine(rules: list[Rule], foot: float, ruler: Ruler | None) -> Rule | None:
    """The axis: the darkest rule near the numbers, or failing that the nearest."""
    if not rules:
        return None
    reach = min(abs(rule.middle - foot) for rule in rules) + (2.5 * ruler.height if ruler else 0)
    return min(
        (rule for rule in rules if abs(rule.middle - foot) <= reach),
        key=lambda rule: (rule.colour.max() // 50, np.ptp(rule.colour) > 40, abs(rule.middle - foot)),
    )


def _furniture(
    rules: list[Rule], spine: Rule | None, ruler: Ruler | None, span: tuple[float, float]
) -> list[Rule]:
    """The axis, the frame and the grid. A level line of another colour or strength is data."""
    if spine is None:
        return []
    usual = np.median([rule.colour for rule in rules], axis=0)
    black = np.zeros(3)

    def belongs(rule: Rule) -> bool:
        at_zero = ruler is not None and abs(rule.middle - ruler.pixel(0)) < 4
        outermost = rule in (rules[0], rules[-1]) if len(rules) > 1 else False
        outermost = outermost and not span[0] + 4 < rule.middle < span[1] - 4
        pale = rule.colour.min() > 125 and (
            colours.same_ink(rule.colour, black) or colours.same_ink(rule.colour, usual)
        )
        like_the_rest = (
            colours.difference(rule.colour, usual) < 22
            and rule.last - rule.first < 1.6 * np.median([r.last - r.first for r in rules]) + 2
        )
        return bool(
            ((at_zero or outermost) and colours.same_ink(rule.colour, spine.colour))
            or (len(rules) > 3 and (pale or like_the_rest))
        )

    return [rule for rule in rules if rule is spine or belongs(rule)]
