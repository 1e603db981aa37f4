"""A Sheet: everything that rises on one page, in millimetres from its top left corner."""

from dataclasses import dataclass
from typing import Literal

from tacbatch.drawing.model import XY, Box, Path

Layer = Literal["art", "leads", "key"]
Level = Literal["error", "warning"]
Dot = tuple[float, float, float]  # x, y, diameter

BLANK = "⠀"
CLEARANCE = 3.0  # the clear space that touch needs between two things (SP-1, LB-1)


@dataclass(frozen=True)
class BrailleSize:
    """The size of braille on one medium. Pitches are centre to centre."""

    dot: float
    dot_pitch: float
    cell_pitch: float
    line_pitch: float

    @property
    def height(self) -> float:
        """Of one line, from the top of its dots to the bottom."""
        return 2 * self.dot_pitch + self.dot

    def width(self, cells: int) -> float:
        """Of so many cells, from the left of their dots to the right."""
        return (cells - 1) * self.cell_pitch + self.dot_pitch + self.dot

    def centres(self, cells: str, at: XY) -> list[XY]:
        """The centre of each raised dot, when dot 1 of the first cell would be at `at`."""
        return [
            (at[0] + index * self.cell_pitch + bit // 3 * self.dot_pitch, at[1] + bit % 3 * self.dot_pitch)
            for index, cell in enumerate(cells)
            for bit in range(6)
            if (ord(cell) - ord(BLANK)) >> bit & 1
        ]


@dataclass(frozen=True)
class Grid:
    """Where an embosser can raise a dot: the centres of squares that start `inset` from the corner."""

    pitch: float
    dot: float
    inset: float = 0.0

    def index(self, position: float) -> int:
        """The column or row nearest to an x or y."""
        return int((position - self.inset) / self.pitch // 1)

    def position(self, index: int) -> float:
        """The x of a column, or the y of a row."""
        return self.inset + (index + 0.5) * self.pitch


@dataclass(frozen=True)
class Texture:
    """A tile of strokes that repeats. A path of one point is a dot."""

    name: str
    tile: XY
    paths: tuple[Path, ...]
    width: float


@dataclass(frozen=True)
class Medium:
    """What the sheet is made on."""

    name: str
    description: str
    device: str  # "swell", "tiger" or "index": whose files the shop gets
    braille: BrailleSize
    grid: Grid | None  # None where lines are continuous
    weights: dict[str, float]  # line width by role
    point_size: float
    symbol_size: float
    head_length: float
    textures: tuple[Texture, ...]

    @property
    def slack(self) -> float:
        """How far snapping to the grid can move a point."""
        return self.grid.pitch * 0.5**0.5 if self.grid else 0.0


@dataclass(frozen=True)
class Paper:
    """A sheet size, with the margins that nothing raised may enter."""

    name: str
    width: float
    height: float
    margins: Box  # left, top, right, bottom
    max_cells: int | None = None
    max_lines: int | None = None


@dataclass(frozen=True)
class Profile:
    """A medium on a paper, and the grid of braille cells that they give."""

    medium: Medium
    paper: Paper

    @property
    def name(self) -> str:
        """As in folder names: "swell-a4"."""
        return f"{self.medium.name}-{self.paper.name}"

    @property
    def origin(self) -> XY:
        """The centre of dot 1 of the first cell on the first line."""
        grid, radius = self.medium.grid, self.medium.braille.dot / 2
        x, y = self.paper.margins[0] + radius, self.paper.margins[1] + radius
        if grid:
            return grid.position(grid.index(x + grid.pitch / 2)), grid.position(
                grid.index(y + grid.pitch / 2)
            )
        return x, y

    @property
    def cells(self) -> int:
        """Cells in a line."""
        size, paper = self.medium.braille, self.paper
        spare = paper.width - paper.margins[2] - self.origin[0] - size.dot_pitch - size.dot / 2
        fits = int(spare // size.cell_pitch) + 1
        return min(fits, paper.max_cells or fits)

    @property
    def lines(self) -> int:
        """Lines on a sheet."""
        size, paper = self.medium.braille, self.paper
        spare = paper.height - paper.margins[3] - self.origin[1] - 2 * size.dot_pitch - size.dot / 2
        fits = int(spare // size.line_pitch) + 1
        return min(fits, paper.max_lines or fits)

    def cell_at(self, cell: int, line: int) -> XY:
        """The centre of dot 1 of a cell. Both count from 0."""
        (x, y), size = self.origin, self.medium.braille
        return x + cell * size.cell_pitch, y + line * size.line_pitch

    def lines_box(self, first: int, last: int) -> Box:
        """The space that full lines of braille from `first` to `last` would take."""
        size = self.medium.braille
        left, top = (value - size.dot / 2 for value in self.cell_at(0, first))
        return left, top, left + size.width(self.cells), top + (last - first) * size.line_pitch + size.height


@dataclass(frozen=True)
class Mark:
    """One raised element: paths drawn with a round pen. A path of one point is a dot as wide as the pen."""

    role: str  # a LineRole, or "texture", "point", "arrowhead", "lead"
    paths: tuple[Path, ...]
    width: float
    filled: bool = False  # the paths are closed, and what they enclose (even-odd) rises too
    dash: tuple[float, ...] = ()  # lengths of pen down and pen up, as in SVG
    layer: Layer = "art"
    kind: str = ""  # which texture, line style or symbol it is


@dataclass(frozen=True)
class Run:
    """One line of braille, or part of one."""

    text: str  # the print it stands for
    cells: str
    at: XY  # the centre of dot 1 of its first cell
    role: str
    anchor: XY | None = None  # the place that a label names
    drawn: tuple[Dot, ...] | None = None  # set when an edit left dots that are not `cells` at true size

    def dots(self, size: BrailleSize) -> tuple[Dot, ...]:
        """The dots that rise."""
        if self.drawn is not None:
            return self.drawn
        return tuple((x, y, size.dot) for x, y in size.centres(self.cells, self.at))

    def box(self, size: BrailleSize) -> Box:
        """The space that its cells take, whichever of their dots rise."""
        left, top = self.at[0] - size.dot / 2, self.at[1] - size.dot / 2
        return left, top, left + size.width(len(self.cells)), top + size.height


@dataclass(frozen=True)
class Finding:
    """A rule that a sheet breaks."""

    rule: str
    level: Level
    message: str
    at: XY | None = None  # where on the sheet
    sheet: int = 0  # which of a figure's sheets, counting from 0


@dataclass(frozen=True)
class Sheet:
    """One side of one piece of paper."""

    profile: Profile
    marks: tuple[Mark, ...] = ()
    runs: tuple[Run, ...] = ()  # in reading order
    kind: str = "graphic"  # or "text", or "key" for a sheet that must face the graphic after it
    faults: tuple[Finding, ...] = ()  # what reading an edited file found; the checker reports them


@dataclass(frozen=True)
class Composition:
    """A figure laid out."""

    sheets: tuple[Sheet, ...]
    labels: tuple[str, ...]  # the print of every label on the graphic or in its key
    findings: tuple[Finding, ...]
    doubts: tuple[str, ...]  # for the transcriber: any makes the figure `review`
    notes: tuple[str, ...] = ()  # the transcriber's notes on its sheets, in print
