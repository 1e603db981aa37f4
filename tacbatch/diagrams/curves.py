"""Turns a formula into the points of its graph, leaving poles, jumps and holes unjoined."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tacbatch.diagrams.axes import Scale
from tacbatch.diagrams.formula import Formula, Node, Values, evaluate, walk
from tacbatch.drawing.model import XY, Path
from tacbatch.errors import Declined

SAMPLES = 721
HALVINGS = 40
MAX_TURNS = 24  # peaks, troughs and breaks that a hand can follow across one sheet
PROBES = np.array([-7.3, -2.9, -0.61, 0.37, 0.83, 1.9, 3.3, 8.7, 41.0])

Function = Callable[[Values], Values]


@dataclass(frozen=True)
class Curve:
    """The graph of a formula in two named variables."""

    formula: Formula
    names: tuple[str, str] = ("x", "y")
    degrees: bool = False

    def excess(self, x: Values | float, y: Values | float) -> Values:
        x, y = np.broadcast_arrays(x, y)
        return self.formula.excess(dict(zip(self.names, (x, y), strict=True)), self.degrees) + np.zeros(
            x.shape
        )

    def solved(self, for_y: bool) -> Function | None:
        """The one variable as a function of the other, where the formula is linear in it."""

        def at(free: Values, value: float) -> Values:
            return self.excess(free, value) if for_y else self.excess(value, free)

        name = self.names[for_y]
        for alone, other in (self.formula.sides[:2], self.formula.sides[1::-1]):
            if alone == ("variable", name) and alone not in walk(other):
                return self._function(other, self.names[not for_y])
        with np.errstate(all="ignore"):
            base, slope = at(PROBES, 0), at(PROBES, 1) - at(PROBES, 0)
            linear = all(np.allclose(at(PROBES, v), base + slope * v, equal_nan=True) for v in (-3.7, 2.3))
        if not linear or not np.any(np.abs(slope) > 1e-12):
            return None
        return lambda free: evaluate(
            ("divide", ("number", at(free, 0)), ("number", at(free, 0) - at(free, 1))), {}
        )

    def _function(self, node: Node, name: str) -> Function:
        return lambda free: evaluate(node, {name: free}, self.degrees) + np.zeros_like(free)

    def ellipse(self) -> tuple[XY, XY] | None:
        """The centre and radii, if the graph is a circle or an upright ellipse."""
        x, y = (grid.ravel() for grid in np.meshgrid(PROBES[:-1], PROBES[:-1]))
        terms, values = np.stack([x * x, y * y, x, y, x**0], axis=1), self.excess(x, y)
        if not np.all(np.abs(values) < 1e12):
            return None
        fit = np.linalg.lstsq(terms, values, rcond=None)[0]
        a, b, c, d, e = map(float, fit)
        if a * b <= 1e-12 or not np.allclose(terms @ fit, values):
            return None
        centre = -c / 2 / a, -d / 2 / b
        level = a * centre[0] ** 2 + b * centre[1] ** 2 - e
        return (centre, ((level / a) ** 0.5, (level / b) ** 0.5)) if level / a > 1e-9 else None

    def trace(self, x: Scale, y: Scale) -> tuple[Path, list[XY]]:
        """The graph's points, with NaN at each gap, and its holes."""
        if function := self.solved(for_y=True):
            return sample(function, x, y), self._holes(function, x, y)
        if function := self.solved(for_y=False):
            return tuple((b, b if np.isnan(b) else a) for a, b in sample(function, y, x)), []
        if ellipse := self.ellipse():
            (cx, cy), (rx, ry) = ellipse
            turns = np.linspace(0, 2 * np.pi, SAMPLES)[:-1]
            rim = tuple(
                zip((cx + rx * np.cos(turns)).tolist(), (cy + ry * np.sin(turns)).tolist(), strict=True)
            )
            return (*rim, rim[0]), []
        raise Declined(f"The graph of {self.formula.text} cannot be drawn; give it in the form y = ...")

    def _holes(self, function: Function, x: Scale, y: Scale) -> list[XY]:
        """Where a divisor is zero, yet the graph closes in on one value from both sides."""
        holes = []
        grid = np.linspace(x.low, x.high, SAMPLES)
        for node in (node for side in self.formula.sides for node in walk(side) if node[0] == "divide"):
            if {part[1] for part in walk(node[2]) if part[0] == "variable"} != {self.names[0]}:
                continue
            for root in zeros(self._function(node[2], self.names[0]), grid):
                near = function(root + np.array([-2e-5, -1e-5, 1e-5, 2e-5]) * x.span)
                if np.isfinite(near).all() and np.ptp(near) < y.span * 1e-3 and y.holds(near.mean()):
                    holes.append((round(root, 6), float(near.mean())))
        return list(dict.fromkeys(holes))


def zeros(function: Function, grid: Values) -> list[float]:
    """Narrows in on each dip of the function's size, and keeps those that reach zero."""
    size = np.nan_to_num(np.abs(function(grid)), nan=np.inf)
    dips = np.flatnonzero((size[1:-1] < size[:-2]) & (size[1:-1] <= size[2:]))[:MAX_TURNS]
    low, high = grid[dips], grid[dips + 2]
    for _ in range(HALVINGS * 2 if len(dips) else 0):
        left, right = low + (high - low) / 3, high - (high - low) / 3
        falling = np.abs(function(left)) > np.abs(function(right))
        low, high = np.where(falling, left, low), np.where(falling, high, right)
    return [float(root) for root in low[np.abs(function(low)) < 1e-9]]


def sample(function: Function, x: Scale, y: Scale) -> Path:
    """Each step between samples is halved again and again towards its steeper half. Along a continuous
    stretch the rise then vanishes; at a pole, a jump or the end of the domain it does not."""

    def value(at: Values) -> Values:
        heights = function(at)
        return np.where(
            np.isfinite(heights), np.clip(heights, y.low - 50 * y.span, y.high + 50 * y.span), np.nan
        )

    def rise(start: Values, end: Values) -> Values:
        return np.nan_to_num(np.abs(end - start)) + np.where(np.isnan(start) != np.isnan(end), np.inf, 0)

    xs = np.linspace(x.low, x.high, SAMPLES)
    ys = value(xs)
    left, right, at_left, at_right = xs[:-1], xs[1:], ys[:-1], ys[1:]
    for _ in range(HALVINGS):
        middle = (left + right) / 2
        at_middle = value(middle)
        first = rise(at_left, at_middle) >= rise(at_middle, at_right)
        left, at_left = np.where(first, left, middle), np.where(first, at_left, at_middle)
        right, at_right = np.where(first, middle, right), np.where(first, at_middle, at_right)
    broken = np.flatnonzero(rise(at_left, at_right) > y.span * 1e-3)
    points = np.stack([xs, ys], axis=1)
    breaks = np.stack([left, at_left, left, left * np.nan, right, at_right], axis=1)[broken].reshape(-1, 2)
    points = np.insert(points, np.repeat(broken + 1, 3), breaks, axis=0)
    steps = np.diff(np.clip(ys, y.low, y.high))
    slopes = np.sign(steps[np.abs(steps) > y.span * 1e-6])
    if max(int(np.count_nonzero(np.diff(slopes))), len(broken) // 2) > MAX_TURNS or _aliased(
        value, xs, ys, y, broken
    ):
        raise Declined("The graph turns too often to follow by touch; give a narrower range.")
    return tuple((a, b) for a, b in points.tolist())


def _aliased(value: Function, xs: Values, ys: Values, y: Scale, broken: np.ndarray) -> bool:
    """Whether the curve strays far between samples, as a fast wave can while the samples look smooth."""
    inner = np.clip(value(xs[:-1] + np.diff(xs) * 0.382), y.low, y.high)
    ends = np.clip(np.stack([ys[:-1], ys[1:]]), y.low, y.high)
    stray = np.maximum(inner - ends.max(axis=0), ends.min(axis=0) - inner) > y.span * 0.01
    return int(np.count_nonzero(np.delete(stray, broken))) > MAX_TURNS
