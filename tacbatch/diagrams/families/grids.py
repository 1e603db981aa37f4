"""Grids of unit squares, and geoboards."""

from dataclasses import dataclass
from fractions import Fraction

from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import EDGE, Sketch, between, box, closed, require, towards
from tacbatch.diagrams.vocabulary import count, exact, numbers, pairs, plain
from tacbatch.drawing.model import XY, Drawing, Graphic, Point, Room
from tacbatch.errors import Declined

MIN_CELL, MAX_CELL = 10.0, 25.0
MAX_SIDE = 23
PEG_PITCH = 40.0
FILLER = (
    "grid area rectangle rectangular square squares unit equal same size sized blank empty paper evenly "
    "spaced total"
)
_CELLS = "(?:(?:unit|small|equal|same[ -]sized?|equal[ -]sized?) )*(?:squares?|cells?|boxes|tiles?)"


@dataclass(frozen=True)
class Grid:
    columns: int
    rows: int
    shaded: int = 0
    by_columns: bool = False  # the shading runs down each column, not along each row

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        cell = min(MAX_CELL, (room.width - 2 * EDGE) / self.columns, (room.height - 2 * EDGE) / self.rows)
        require(
            cell >= (MIN_CELL + 4 if self.shaded else MIN_CELL), f"a grid of {self.rows} by {self.columns}"
        )
        sketch.cells((0, 0), self.columns, self.rows, (cell, cell))
        for index in range(self.shaded):
            column, row = divmod(index, self.rows) if self.by_columns else divmod(index, self.columns)[::-1]
            sketch.fill(box(column * cell, row * cell, cell, cell))
        return sketch.finish()


@dataclass(frozen=True)
class Geoboard:
    """Pegs are (column, row), counted from 1 at the top left."""

    columns: int
    rows: int
    band: tuple[XY, ...]
    names: tuple[tuple[str, XY, XY], ...] = ()

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        pitch = min(PEG_PITCH, (room.width - 25) / self.columns, (room.height - 10) / self.rows)
        require(pitch >= 20, "the geoboard")

        def at(peg: XY) -> XY:
            return peg[0] * pitch, peg[1] * pitch

        for peg in ((column + 1, row + 1) for row in range(self.rows) for column in range(self.columns)):
            sketch.points.append(Point(at(peg), size=None if peg in self.band else 3.5))
        if self.band:
            sketch.line(map(at, closed(self.band) if len(self.band) > 2 else self.band), "data")
            middle = at(
                (sum(x for x, _ in self.band) / len(self.band), sum(y for _, y in self.band) / len(self.band))
            )
            for text, start, end in self.names:
                steps = max(map(abs, towards(start, end)))
                on = between(at(start), at(end), (steps // 2 + 0.5) / steps)
                sketch.name(text, on, towards(middle, between(at(start), at(end))))
        return sketch.finish()


def take_size(reading: Reading, things: str) -> tuple[int, int] | None:
    """Takes "3 rows of 5", "3 rows and 5 columns" or "3 by 5". Gives the columns and the rows."""
    found = reading.take(
        "(?P<rows>{INT}) (?:equal )?rows(?:,| and| by| ×| x)* (?P<columns>{INT}) columns",
        "(?P<columns>{INT}) columns(?:,| and| by| ×| x)* (?P<rows>{INT}) rows",
        f"(?P<rows>{{INT}}) (?:equal |horizontal )?rows(?: of {things})?,? (?:of|with|each(?: row)? "
        f"(?:with|containing|has)) (?P<columns>{{INT}})(?: {things})?"
        f"(?:(?: in)? each(?: row)?| per row)?",
        f"(?P<columns>{{INT}}) columns,? (?:of|with) (?P<rows>{{INT}})(?: {things})?"
        f"(?:(?: in)? each(?: column)?)?",
        f"(?P<columns>{{INT}})(?: {things}| units)? (?:wide|long|across)(?:,| and| by)* (?P<rows>{{INT}})"
        f"(?: {things}| units)? (?:high|tall|down)",
        "(?P<rows>{INT}) ?(?:×|by) ?(?P<columns>{INT})",
    )
    if not found:
        return None
    columns, rows = (count(found[name], MAX_SIDE, name) for name in ("columns", "rows"))
    if not columns or not rows:
        raise Declined("A grid needs at least one row and one column; correct it.")
    return columns, rows


def read(reading: Reading) -> Graphic | None:
    if reading.said("geoboard|grid of evenly spaced (?:dots|pegs)"):
        return _geoboard(reading)
    if not reading.said(f"grid|hundreds?[ -]square|rows.*{_CELLS}") or reading.said("table"):
        return None
    if not reading.opens_with("grid|hundreds?|hundredths|rectangle|rows", FILLER):
        return None
    reading.ignore_colour()
    size = take_size(reading, _CELLS)
    if reading.take("(?:hundreds?|hundredths|‹100›)[ -](?:grid|square)", f"grid of ‹100› {_CELLS}"):
        size = size or (10, 10)
    if not size:
        return None
    columns, rows = size
    reading.take(f"‹{columns * rows}› {_CELLS}(?! (?:is |are )?(?:shaded|colou?red))", "{SPLIT} into")
    shaded, by_columns = 0, False
    if found := reading.take(
        f"(?:the )?(?:first )?(?P<n>{{NUM}})(?P<what>%| rows?| columns?)?(?: of (?:the|them))?(?: {_CELLS})?"
        f"(?: is| are)? (?:shaded|colou?red|filled)(?: in)?",
        "(?:shaded to show|showing|shade) (?P<n>{NUM})(?P<what>%| rows?| columns?)?",
    ):
        value, what = exact(found["n"]), found["what"].strip()[:1].lower()
        share = columns * rows if value.denominator > 1 or "/" in found["n"] else 1
        value *= Fraction(columns * rows, 100) if what == "%" else {"r": columns, "c": rows}.get(what, share)
        if value.denominator > 1 or not 0 <= value <= columns * rows:
            raise Declined(
                f'A grid of {columns * rows} squares does not fit "{found.words()}"; correct one of them.'
            )
        shaded, by_columns = int(value), what == "c"
    return reading.finish(Grid(columns, rows, shaded, by_columns).draw, filler=FILLER)


def _geoboard(reading: Reading) -> Graphic:
    size = take_size(reading, "(?:pegs|dots)")
    if not size:
        raise Declined("The geoboard's size is not given; add it, as in '5 by 5 geoboard'.")
    peg = "the {INT}, {INT} peg"
    names = []
    for found in reading.take_all(
        f"the line (?:between|from) (?P<ends>{peg} (?:and|to) {peg}) is {{LABELLED}} (?P<name>{{MEASURE}})"
    ):
        start, end = pairs(found["ends"])
        names.append((plain(found["name"]), start, end))
    band = [pairs(found[0])[0] for found in reading.take_all("(?:the peg in )?column {INT},? row {INT}")]
    if not all(1 <= x <= size[0] and 1 <= y <= size[1] for x, y in band) or len(set(band)) < len(band):
        raise Declined("A peg is off the geoboard, or is named twice; correct it.")
    if any(start == end or not {start, end} <= set(band) for _, start, end in names):
        raise Declined("A labelled line is not part of the rubber band; correct it.")
    if len(band) == 3:
        _check_triangle(reading, band, peg)
    if len(band) > 1:
        reading.take_all(r"rubber band(?: style)?", "(?:is )?stretched between", "connecting")
    return reading.finish(
        Geoboard(*size, tuple(band), tuple(names)).draw, filler=FILLER + " geoboard dots pegs points"
    )


def _check_triangle(reading: Reading, band: list[XY], peg: str) -> None:
    """Takes those remarks on the band's triangle that are true of it. False ones stay, as doubts."""
    reading.take("‹3› of the ‹3› points")
    for index, corner in enumerate(band):
        start, end = band[index - 1], band[index - 2]
        (ax, ay), (bx, by) = towards(corner, start), towards(corner, end)
        if ax * bx + ay * by == 0:
            reading.take_all("(?:forming a )?right triangle(?: where)?")
            remarks = {
                f"{peg} (?:is|forms) the vertex of the ‹90›° angle": [*corner],
                f"the line (?:between|from) {peg} (?:and|to) {peg} forms the hypotenuse": [*start, *end],
                "a rise of {NUM} units? and a run of {NUM} units?": [abs(ay + by), abs(ax + bx)],
            }
            for source, true in remarks.items():
                found = reading.peek(source)
                if found and numbers(found[0])[: len(true)] in (true, true[2:] + true[:2]):
                    reading.take(source)
    reading.take_all("triangle")
