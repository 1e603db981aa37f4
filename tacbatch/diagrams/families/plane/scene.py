"""What is on a coordinate plane, and how it becomes a plot once the range is settled."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.ops import split

from tacbatch.diagrams.axes import Scale, printed
from tacbatch.diagrams.curves import Function
from tacbatch.diagrams.plot import Plot, Region, Series, Spot
from tacbatch.diagrams.reading import Reading
from tacbatch.drawing.model import XY, Path
from tacbatch.errors import Declined

MAX_POINTS = 60
CLOSEST = 0.07  # of the plane's side, between two dots


@dataclass
class Scene:
    """What is on the plane, gathered before its range is settled."""

    spots: dict[XY, Spot] = field(default_factory=dict)
    guides: list[XY] = field(default_factory=list)  # what a line goes through; dotted where there is room
    named: dict[str, XY] = field(default_factory=dict)
    figures: list[Series] = field(default_factory=list)  # those with ends of their own
    graphs: list["Graph"] = field(default_factory=list)

    def plot(self, at: XY, name: str | None = None, hollow: bool = False) -> None:
        if name or at not in self.spots:
            self.spots[at] = Spot(at, name, "ring" if hollow else "dot")
        if name:
            self.named[name] = at
        if len(self.spots) > MAX_POINTS:
            raise Declined(f"Over {MAX_POINTS} points cannot be told apart by touch; split the figure.")


@dataclass
class Graph:
    """A line or curve that runs to the edge of the plane."""

    trace: Callable[[Scale, Scale], tuple[Path, list[XY]]]
    excess: Callable[[float, float], float]  # zero on it, and of one sign on each side
    landmarks: list[XY]  # what the plane must show, if the words give no range
    name: str | None = None
    dashed: bool = False
    side: int = 0  # the sign of `excess` where it is shaded
    arrows: bool = False
    tapers: bool = False
    start: float = -math.inf
    end: float = math.inf
    height: Function | None = None  # y from x, where a formula gives it


def settle_range(reading: Reading, scene: Scene, x: Scale | None, y: Scale | None) -> tuple[Scale, Scale]:
    """The scales, each chosen to show everything where the words give none."""
    points = [*scene.spots, *(at for figure in scene.figures for at in figure.points)]
    if x and y:
        for a, b in points:
            if not (x.holds(a) and y.holds(b)):
                raise Declined(
                    f"({printed(a)}, {printed(b)}) is beyond the ends of the axes; correct one of them."
                )
        return x, y
    if x and not points and not scene.graphs:
        return x, x
    reading.notes.append("The range of the axes was chosen to fit the graph.")
    points += [at for graph in scene.graphs for at in graph.landmarks]
    first = reading.said("first[ -]quadrant") or (not scene.graphs and all(min(at) >= 0 for at in points))

    def fitted(values: list[float]) -> Scale:
        reach = max(4, math.ceil(max(map(abs, values), default=0))) + 1
        return Scale.around([reach, 0 if first and min(values, default=0) >= 0 else -reach])

    if x and scene.graphs:
        wide = Scale(-1e6, 1e6)
        heights = np.array(
            [b for graph in scene.graphs for _, b in graph.trace(x, wide)[0] if abs(b) < 1e6] or [0]
        )
        low, high = np.percentile(heights, [10, 90])
        tame = np.ptp(heights) <= 8 * (high - low)
        low, high = (heights.min(), heights.max()) if tame else (-5, 5)
        y = Scale.around([math.floor(low + 1e-9), math.ceil(high - 1e-9), 1, *(b for _, b in scene.spots)])
    xs, ys = [a for a, _ in points], [b for _, b in points]
    if not x and not y and fitted(ys).span <= 2 * fitted(xs).span <= 4 * fitted(ys).span:
        xs = ys = xs + ys
    x, y = x or fitted(xs), y or fitted(ys)
    return settle_range(reading, scene, x, y)


def plotted(reading: Reading, scene: Scene, x: Scale, y: Scale) -> Plot:
    window = shapely.box(x.low, y.low, x.high, y.high)
    for a, b in scene.guides:
        others = {*scene.guides, *scene.spots} - {(a, b)}
        if (
            x.holds(a)
            and y.holds(b)
            and all(math.hypot((a - c) / x.span, (b - d) / y.span) > CLOSEST for c, d in others)
        ):
            scene.plot((a, b))
    series, spots, shaded = list(scene.figures), list(scene.spots.values()), None
    for graph in scene.graphs:
        points, holes = graph.trace(replace(x, low=max(x.low, graph.start), high=min(x.high, graph.end)), y)
        runs = [list(run) for gap, run in itertools.groupby(points, lambda at: math.isnan(at[1])) if not gap]
        lines = shapely.MultiLineString([run for run in runs if len(run) > 1])
        if not lines.intersection(window).length:
            raise Declined("A line or curve lies wholly beyond the ends of the axes; give a wider range.")
        series.append(
            Series(
                points,
                graph.name,
                dashed=graph.dashed,
                arrows=(graph.arrows, graph.arrows),
                tapers=graph.tapers,
            )
        )
        reading.notes += [
            "A curve stops where it comes too close to another line to be felt apart."
        ] * graph.tapers
        spots += [Spot(at, symbol="ring") for at in holes]
        if graph.side:
            if len(lines.geoms) > 1:
                raise Declined("The region of a graph with gaps cannot be shaded; supply the art.")
            inner = window.buffer(-min(x.span, y.span) * 1e-6, join_style="mitre")
            sides = [
                part
                for part in split(inner, lines).geoms
                if graph.excess(*part.point_on_surface().coords[0]) * graph.side > 0
            ]
            if len(sides) == len(split(inner, lines).geoms):
                raise Declined("The graph does not divide the plane, so cannot be shaded; supply the art.")
            shaded = (
                shapely.union_all(sides) if shaded is None else shaded.intersection(shapely.union_all(sides))
            )
    regions = []
    if shaded is not None:
        reading.take_all(
            "(?:solution|feasible|overlap(?:ping)?|shaded?|shading)(?: region| area| set)?|region"
            "|inequalities"
        )
        parts = [part for part in shapely.get_parts(shaded) if part.area > 0]
        if any(part.interiors for part in parts):
            raise Declined("The outside of a closed curve cannot be shaded; supply the art.")
        regions = [Region(tuple(part.exterior.coords)) for part in parts]
        if sum(bool(graph.side) for graph in scene.graphs) > 1:
            reading.notes.append("Only the region that meets every inequality is shaded.")
    return Plot(x, y, tuple(series), tuple(spots), tuple(regions), cartesian=True)
