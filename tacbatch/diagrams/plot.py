"""Points, curves and shaded regions on two axes: Cartesian planes, line graphs and scatter plots."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import LineString, Polygon

from tacbatch.diagrams.axes import Frame, Scale, chart_frame, chart_grid, clear_ticks, plane_frame, plane_grid
from tacbatch.diagrams.sketch import MAX_KINDS, MIN_SHAPE, Sketch
from tacbatch.drawing.model import XY, Area, Arrow, Drawing, KeyEntry, Label, Line, Path, Point, Room, Symbol
from tacbatch.errors import Declined

SYMBOLS: tuple[Symbol, ...] = ("dot", "square", "triangle", "cross", "ring")
LABEL_ROOM = 30.0  # mm from other lines, past which a name is plainly its own line's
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
    tapers: bool = False  # it closes in on an asymptote, so may stop well short of the edge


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


def _pieces(frame: Frame, series: Series, window: Polygon) -> list[LineString]:
    """The unbroken stretches of a series that lie within the window."""
    data = np.array(series.points, float).reshape(-1, 2)
    origin, corner = np.array(frame.at((0, 0))), np.array(frame.at((frame.x.scale.span, frame.y.scale.span)))
    points = origin + data / (frame.x.scale.span, frame.y.scale.span) * (corner - origin)
    pieces: list[LineString] = []
    for run in np.split(points, np.flatnonzero(np.isnan(points[:, 1]))):
        if len(run := run[~np.isnan(run[:, 1])]) > 1:
            inside = shapely.clip_by_rect(shapely.linestrings(run), *window.bounds).simplify(SMOOTHING)
            pieces += [part for part in shapely.get_parts(inside) if part.length > 1]
    return pieces


def _part_company(sketch: Sketch, series: tuple[Series, ...], pieces: list[list[LineString]]) -> None:
    """Ends each curve where it closes in on an axis or another without meeting it, as the two would blur."""
    axes = [LineString(arrow.shaft.points) for arrow in sketch.arrows]
    for each, own in sorted(zip(series, pieces, strict=True), key=lambda pair: not pair[0].tapers):
        for guide in axes + [piece for other in pieces if other is not own for piece in other]:
            for index, piece in enumerate(own):
                if 0.05 < piece.distance(guide) < sketch.room.spacing:
                    rest = piece.difference(guide.buffer(sketch.room.spacing + 0.3))
                    most = piece.length * 0.55 if each.tapers else MIN_SHAPE
                    if isinstance(rest, LineString) and rest.length > max(piece.length - most, MIN_SHAPE):
                        own[index] = rest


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
            plane_grid(sketch, frame, avoid if self.grid else window.buffer(MIN_SHAPE))
        elif self.grid:
            chart_grid(sketch, frame, avoid)
        named = [series for series in self.series if series.name]
        pieces = [_pieces(frame, series, window) if series.joined else [] for series in self.series]
        if self.cartesian and not self.regions:
            _part_company(sketch, self.series, pieces)
        for series, own in zip(self.series, pieces, strict=True):
            kind = named.index(series) if series.name else len(named) % MAX_KINDS
            others = [piece for other in pieces if other is not own for piece in other]
            self._join(sketch, series, kind, own, shapely.union_all([*others, window.boundary]))
            self._mark(sketch, frame, series, kind)
        for spot in self.spots:
            if spot.symbol:
                sketch.points.append(Point(frame.at(spot.at), spot.symbol))
            if spot.name:
                sketch.labels.append(Label(spot.name, frame.at(spot.at), inside=spot.symbol is None))
        clear_ticks(sketch)
        return sketch.finish()

    def _shade(self, sketch: Sketch, frame: Frame, region: Region, window: Polygon) -> shapely.Geometry:
        shape = shapely.make_valid(Polygon([frame.at(xy) for xy in region.outline])).intersection(window)
        for part in shapely.get_parts(shape.simplify(SMOOTHING)):
            if isinstance(part, Polygon) and not part.is_empty:
                sketch.areas.append(Area(tuple(part.exterior.coords), texture=region.texture))
        sketch.explain("texture", region.texture, region.name)
        return shape

    def _join(
        self, sketch: Sketch, series: Series, kind: int, pieces: list[LineString], crowd: shapely.Geometry
    ) -> None:
        # Styles are dash patterns, so where dashes have a meaning of their own, names go on the lines.
        keyed = not any(other.dashed for other in self.series)
        for piece in pieces:
            first, last = series.arrows[0] and piece is pieces[0], series.arrows[1] and piece is pieces[-1]
            path = tuple((x, y) for x, y in piece.coords)
            line = Line(path if last or not first else path[::-1], "data", series.dashed, kind * keyed)
            if first or last:
                sketch.arrows.append(Arrow(line, first and last))
            else:
                sketch.lines.append(line)
        if pieces and keyed:
            sketch.explain("line", kind, series.name)
        elif pieces and series.name:
            places = (pieces[-1].interpolate(i / 20, normalized=True) for i in range(20, 0, -1))
            on = max(places, key=lambda place: min(crowd.distance(place), LABEL_ROOM))
            sketch.labels.append(Label(series.name, (on.x, on.y)))

    def _mark(self, sketch: Sketch, frame: Frame, series: Series, kind: int) -> None:
        """A symbol at each point if they are marked, and else at each one that no line reaches."""
        symbol = SYMBOLS[0 if series.joined else kind]
        gaps = [True, *(math.isnan(y) for _, y in series.points), True]
        every = series.marked or not series.joined
        chosen = (
            xy
            for i, xy in enumerate(series.points)
            if every or (gaps[i] and gaps[i + 2] and not self.cartesian)
        )
        for x, y in dict.fromkeys(chosen):
            if self.x.holds(x) and self.y.holds(y):
                sketch.points.append(Point(frame.at((x, y)), symbol))
        if series.name and not series.joined:
            sketch.key.append(KeyEntry("symbol", symbol, series.name))
