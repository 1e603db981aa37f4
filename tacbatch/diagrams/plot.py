"""Points, curves and shaded regions on two axes: Cartesian planes, line graphs and scatter plots."""

import itertools
import math
from dataclasses import dataclass

import shapely
from shapely import LineString, Polygon

from tacbatch.diagrams.axes import Frame, Scale, chart_frame, chart_grid, plane_frame, plane_grid
from tacbatch.diagrams.sketch import MAX_KINDS, MIN_SHAPE, Sketch, paths
from tacbatch.drawing.model import XY, Area, Arrow, Drawing, KeyEntry, Label, Line, Path, Point, Room, Symbol
from tacbatch.errors import Declined

SYMBOLS: tuple[Symbol, ...] = ("dot", "square", "triangle", "cross", "ring")
SMOOTHING = 0.03  # mm that a thinned curve may stray
EDGE_VALUES = "Axis values are along the left and bottom edges. Some values and grid lines may be left out."


@dataclass(frozen=True)
class Series:
    """Data in the axes' units. A point whose y is NaN is a gap."""

    points: Path
    name: str | None = None
    joined: bool = True
    marked: bool = False  # a symbol at each point
    dashed: bool = False  # the dashes carry meaning, as a strict inequality's do
    arrows: tuple[bool, bool] = (False, False)  # at its start and its end


@dataclass(frozen=True)
class Spot:
    """One plotted point, or with no symbol the name of the region round it."""

    at: XY
    name: str | None = None
    symbol: Symbol | None = "dot"


@dataclass(frozen=True)
class Region:
    outline: Path
    name: str | None = None
    texture: int = 0


@dataclass(frozen=True)
class Plot:
    """What lies outside the two scales is cut off."""

    x: Scale
    y: Scale
    series: tuple[Series, ...] = ()
    spots: tuple[Spot, ...] = ()
    regions: tuple[Region, ...] = ()
    cartesian: bool = False  # axes through the origin, and square cells
    grid: bool = True

    def __post_init__(self) -> None:
        if sum(bool(series.name) for series in self.series) > MAX_KINDS:
            raise Declined(f"More than {MAX_KINDS} series cannot be told apart by touch; split the graph.")

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        frame = (plane_frame if self.cartesian else chart_frame)(sketch, self.x, self.y)
        window = shapely.box(frame.x.start, frame.y.end, frame.x.end, frame.y.start).buffer(1e-6, 1)
        shaded = [self._shade(sketch, frame, region, window) for region in self.regions]
        avoid = shapely.union_all(shaded).buffer(sketch.gap / 2) if shaded else None
        if self.cartesian:
            # Without a grid, the ends of its lines still lead from the values.
            plane_grid(sketch, frame, avoid if self.grid else window.buffer(-MIN_SHAPE / 2))
        elif self.grid:
            chart_grid(sketch, frame, avoid)
        named = [series for series in self.series if series.name]
        for series in self.series:
            kind = named.index(series) if series.name else len(named) % MAX_KINDS
            if series.joined:
                self._join(sketch, frame, series, kind, window)
            if series.marked or not series.joined:
                self._mark(sketch, frame, series, kind)
        for spot in self.spots:
            if spot.symbol:
                sketch.points.append(Point(frame.at(spot.at), spot.symbol))
            if spot.name:
                sketch.labels.append(Label(spot.name, frame.at(spot.at), inside=spot.symbol is None))
        return sketch.finish()

    def _shade(self, sketch: Sketch, frame: Frame, region: Region, window: Polygon) -> shapely.Geometry:
        shape = shapely.make_valid(Polygon([frame.at(xy) for xy in region.outline])).intersection(window)
        for part in shapely.get_parts(shape.simplify(SMOOTHING)):
            if isinstance(part, Polygon) and not part.is_empty:
                sketch.areas.append(Area(tuple(part.exterior.coords), texture=region.texture))
        sketch.explain("texture", region.texture, region.name)
        return shape

    def _join(self, sketch: Sketch, frame: Frame, series: Series, kind: int, window: Polygon) -> None:
        # Styles are dash patterns, so where dashes have a meaning of their own, names go on the lines.
        keyed = not any(other.dashed for other in self.series)
        pieces: list[Path] = []
        for gap, run in itertools.groupby(series.points, lambda xy: math.isnan(xy[1])):
            points = [frame.at(xy) for xy in run]
            if not gap and len(points) > 1:
                inside = shapely.clip_by_rect(LineString(points), *window.bounds)
                pieces += paths(inside.simplify(SMOOTHING), 1)
            elif not gap and not series.marked and window.intersects(shapely.Point(points[0])):
                sketch.points.append(Point(points[0]))
        for piece in pieces:
            first = series.arrows[0] and piece is pieces[0]
            last = series.arrows[1] and piece is pieces[-1]
            line = Line(piece if last or not first else piece[::-1], "data", series.dashed, kind * keyed)
            if first or last:
                sketch.arrows.append(Arrow(line, first and last))
            else:
                sketch.lines.append(line)
        if series.name and keyed:
            sketch.explain("line", kind, series.name)
        elif series.name and pieces:
            on = LineString(pieces[-1]).interpolate(0.8, normalized=True)
            sketch.labels.append(Label(series.name, (on.x, on.y)))

    def _mark(self, sketch: Sketch, frame: Frame, series: Series, kind: int) -> None:
        symbol = SYMBOLS[0 if series.joined else kind]
        for x, y in dict.fromkeys(series.points):
            if self.x.holds(x) and self.y.holds(y):
                sketch.points.append(Point(frame.at((x, y)), symbol))
        if series.name and not series.joined:
            sketch.key.append(KeyEntry("symbol", symbol, series.name))
