"""What the tracer finds in a picture, in pixels, before it is given tactile roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from tacbatch.drawing.curves import Points, length
from tacbatch.drawing.model import LineRole, Symbol


@dataclass(eq=False)
class Trace:
    """A stroke, or the border between two colours."""

    points: Points
    width: float
    colour: np.ndarray
    dashed: bool = False
    border: bool = False
    heads: tuple[bool, bool] = (False, False)  # an arrowhead at its start, and at its end
    head_length: float = 0
    tinted: np.ndarray | None = None  # a colour that it has for part of its length only
    role: LineRole = "outline"
    style: int = 0

    @property
    def length(self) -> float:
        return length(self.points)

    @property
    def middle(self) -> np.ndarray:
        return np.asarray(self.points[0] + self.points[-1]) / 2

    @property
    def closed(self) -> bool:
        return len(self.points) > 2 and bool((self.points[0] == self.points[-1]).all())

    @property
    def straight(self) -> bool:
        return bool(np.hypot(*(self.points[-1] - self.points[0])) > 0.99 * self.length)

    @property
    def shape(self) -> shapely.LineString:
        return shapely.LineString(self.points)

    def runs_along(self, axis: int) -> bool:
        """Whether it is level (axis 0) or upright (axis 1)."""
        extent = np.ptp(self.points, axis=0)
        return bool(extent[1 - axis] < 0.02 * extent[axis] + 2.5 and extent[axis] > 2 * extent[1 - axis])


@dataclass(eq=False)
class Dot:
    at: np.ndarray
    radius: float
    colour: np.ndarray
    symbol: Symbol = "dot"

    @property
    def shape(self) -> shapely.Point:
        return shapely.Point(self.at)


@dataclass(eq=False)
class Fill:
    shape: shapely.Polygon
    colour: np.ndarray
    flat: bool  # one even colour, not shading


@dataclass
class Parts:
    traces: list[Trace] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    redrawn: list[shapely.Geometry] = field(
        default_factory=list
    )  # where symbols were made larger than in print

    @property
    def marks(self) -> list[Trace | Dot]:
        return [*self.traces, *self.dots]

    @property
    def every(self) -> list[Trace | Dot | Fill]:
        return [*self.marks, *self.fills]

    @property
    def shapes(self) -> list[shapely.Geometry]:
        return [part.shape for part in self.every]

    def remove(self, gone: Sequence[Trace | Dot | Fill], report: "Report") -> None:
        """Leave some parts out on purpose."""
        self.traces = [trace for trace in self.traces if trace not in gone]
        self.dots = [dot for dot in self.dots if dot not in gone]
        self.fills = [fill for fill in self.fills if fill not in gone]
        for part in gone:
            if isinstance(part, Trace):
                report.set_aside.append(part.shape.buffer(part.width / 2 + 1, quad_segs=2))
                tips = [point for point, head in zip(part.points[[0, -1]], part.heads, strict=True) if head]
                report.set_aside += [shapely.Point(tip).buffer(1.4 * part.head_length) for tip in tips]
            else:
                report.set_aside.append(
                    part.shape.buffer(1.5 * part.radius) if isinstance(part, Dot) else part.shape.boundary
                )


@dataclass
class Report:
    """What is said about a figure as it is adapted."""

    notes: list[str] = field(default_factory=list)  # for the reader
    doubts: list[str] = field(default_factory=list)  # for the transcriber
    set_aside: list[shapely.Geometry] = field(
        default_factory=list
    )  # print that is left out, or redrawn, on purpose
