"""The Drawing type, where all three routes end. It holds no page, braille or device. y grows downwards."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

XY = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Path = tuple[XY, ...]

LineRole = Literal["outline", "detail", "data", "axis", "tick", "grid", "hidden", "mark"]
Symbol = Literal["dot", "ring", "square", "triangle", "cross"]
Side = Literal["above", "below", "left", "right", "centre"]


@dataclass(frozen=True)
class Line:
    """A centre line, closed if it ends where it starts. Its role sets its weight."""

    points: Path
    role: LineRole = "outline"
    dashed: bool = False
    style: int = 0  # lines that must feel different have different numbers


@dataclass(frozen=True)
class Area:
    """A textured region. Its border is raised only where a Line follows it."""

    outline: Path
    holes: tuple[Path, ...] = ()
    texture: int = 0  # areas that must feel different have different numbers
    role: str = "fill"  # "bar" also hides the grid behind it


@dataclass(frozen=True)
class Point:
    """A symbol whose size on the sheet does not depend on the drawing's scale."""

    at: XY
    symbol: Symbol = "dot"
    role: str = "point"
    size: float | None = None  # millimetres across, where the sheet's own size will not do


@dataclass(frozen=True)
class Arrow:
    """A shaft whose head, of a size set by the sheet, has its tip at the shaft's last point."""

    shaft: Line
    both_ends: bool = False


@dataclass(frozen=True)
class Label:
    """Print text that names the part at `at`.

    With no `side`, layout finds the place: beside the part, else as a code, else on a lead line.
    With one, the label is pinned there and keeps its alignment with `at`, as an axis value must.
    """

    text: str
    at: XY
    role: Literal["name", "value", "axis-title"] = "name"
    side: Side | None = None
    near: XY | None = None  # where print has it, or where it would be best
    inside: bool = False  # it names the region round `at`, not a line or point there
    lead: bool = False  # print ties it to `at` with a lead line
    numeric_indicator: bool = True  # False on clocks, number lines and Cartesian axes (NI-1)
    max_width: float | None = None  # a label wider than this many millimetres becomes a code with a key entry


@dataclass(frozen=True)
class KeyEntry:
    """What a texture, line style or symbol stands for."""

    kind: Literal["texture", "line", "symbol"]
    which: int | Symbol
    text: str


@dataclass(frozen=True)
class Drawing:
    """The content of one graphic sheet.

    `exact` drawings are in millimetres and built to the rules: layout moves them, and never scales or
    simplifies them. Any other is in any unit; layout scales it to the room and simplifies it at that size.
    """

    lines: tuple[Line, ...] = ()
    areas: tuple[Area, ...] = ()
    points: tuple[Point, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    labels: tuple[Label, ...] = ()
    key: tuple[KeyEntry, ...] = ()
    heading: str | None = None  # names one part of a split figure
    exact: bool = False


@dataclass(frozen=True)
class Room:
    """The space that layout offers a drawing, its labels included, in millimetres."""

    width: float
    height: float
    label_height: float
    label_width: Callable[[Label], float]
    label_box: Callable[[Label], Box] | None = (
        None  # where a pinned label's dots will lie; layout always gives it
    )
    gap: float = 4.2  # from a pinned label's `at` to its nearest dot
    spacing: float = 4.5  # between the centres of two lines that must feel separate
    line_pitch: float = 10.0  # from one line of braille to the next
    point_size: float = 5.0  # across a plotted dot
    head_length: float = 8.0  # of an arrowhead


class NeedsRoom(Exception):
    """A drawing cannot keep to the rules in the room offered. Layout offers a whole sheet, then declines."""


@dataclass(frozen=True)
class Graphic:
    """What a route makes of a figure: one part a sheet, each drawn once its room is known."""

    parts: tuple[Callable[[Room], Drawing], ...]
    notes: tuple[str, ...] = ()  # for the reader: each change from print (TN-3)
    doubts: tuple[str, ...] = ()  # for the transcriber: any makes the figure `review`
