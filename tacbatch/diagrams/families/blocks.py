"""Base-ten blocks (EG-2)."""

import math
from dataclasses import dataclass

from tacbatch.diagrams.packing import flow
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import EDGE, Sketch, require
from tacbatch.diagrams.vocabulary import count, number, plain
from tacbatch.drawing.model import Drawing, Graphic, Room
from tacbatch.errors import Declined

UNIT = 10.0
BETWEEN, APART = 6.0, 14.0
PLAIN_FLAT, PLAIN_ROD = 42.0, 42.0
MOST = 19  # of one kind
FILLER = "base blocks block dienes place value number"

_KINDS = (
    "(?:hundreds?(?:[ -](?:flats?|blocks?|squares?))?|flats?|(?:large )?squares? of ‹100›(?: blocks)?"
    "(?: each)?(?:, ‹10› blocks wide and ‹10› blocks tall)?)",
    "(?:(?:horizontal |vertical )?(?:tens?[ -])?(?:rods?|longs?|sticks?)"
    "(?:(?: each)? (?:containing|of|with) ‹10›"
    "(?: blocks)?(?: each)?)?|tens?(?: blocks?)?)",
    "(?:(?:individual|single|unit|small|ones?)[ -](?:blocks?|cubes?|squares?)|ones?|units?|singles?|cubes?)",
)


@dataclass(frozen=True)
class Blocks:
    counts: tuple[int, ...]  # hundreds, tens, ones
    names: tuple[str | None, ...] = (None, None, None)

    @property
    def ruled(self) -> bool:
        """Whether each block can show its units. A ruled hundred is 100 mm wide."""
        return self.counts[0] <= 1 and max(self.counts) <= (9 if self.counts[0] else 11)

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        width = room.width - 2 * EDGE
        shapes = ((10, 10, UNIT, UNIT), (1, 10, UNIT, UNIT), (1, 1, UNIT, UNIT))
        plain_shapes = ((1, 1, PLAIN_FLAT, PLAIN_FLAT), (1, 1, UNIT, PLAIN_ROD), (1, 1, UNIT, UNIT))
        groups, extents = [], []
        for many, name, (columns, rows, *cell) in zip(
            self.counts, self.names, shapes if self.ruled else plain_shapes, strict=True
        ):
            if many:
                size = columns * cell[0], rows * cell[1]
                limit = (
                    (UNIT + BETWEEN) * math.ceil(many / 5) if size == (UNIT, UNIT) and self.ruled else width
                )
                corners, height = flow([size] * many, limit, BETWEEN)
                groups.append((name, corners, height, columns, rows, (cell[0], cell[1])))
                across = max(max(x for x, _ in corners) + size[0], sketch.width(name or ""))
                extents.append((across, height + (sketch.gap + room.label_height) * bool(name)))
        places, height = flow(extents, width, APART)
        if height > room.height - 2 * EDGE:
            places, height = flow(extents, width, BETWEEN + 2)
        require(height <= room.height - 2 * EDGE, "the blocks")
        for (name, corners, height, columns, rows, cell_size), (left, top) in zip(
            groups, places, strict=True
        ):
            for x, y in corners:
                sketch.cells((left + x, top + y), columns, rows, cell_size)
            if name:
                sketch.title(name, left, top + height + sketch.gap)
        return sketch.finish()


def read(reading: Reading) -> Graphic | None:
    named = reading.said("blocks?|rods?|flats?|tens|ones|dienes") and reading.take(
        "base[ -]‹10›|dienes|place[ -]value(?= blocks)"
    )
    if (not named and not reading.said(f"{{INT}} {_KINDS[1]}")) or (
        not named and not reading.said("blocks|ones?|units?|flats?")
    ):
        return None
    if reading.said("thousands?|groups"):
        raise Declined(
            "Thousand cubes and groups of blocks cannot be drawn; describe one number under 1,000."
        )
    stated = reading.take("({INT}) items")
    counts: list[int] = []
    names = []
    for kind in _KINDS:
        found = reading.take(
            f"(?:the (?:first|second|third) item is )?(?P<n>{{INT}}|an?) (?:{kind}"
            f"|(?<=‹1› )‹{10 ** (2 - len(counts))}›)(?:,? with the label (?P<name>{{QUOTED}}))?"
        )
        counts.append(count(found["n"], MOST, "blocks of one kind") if found else 0)
        names.append(plain(found["name"]) or None if found else None)
    if not counts[0] and any(counts) and reading.take("‹100›(?=,)"):
        counts[0] = 1
    total = counts[0] * 100 + counts[1] * 10 + counts[2]
    if found := reading.take(f"(?:=|making|makes) ‹{total}›" if total else "{NUM}", f"‹{total}›"):
        total = count(found[0], 999, "in blocks")
        counts = counts if any(counts) else [total // 100, total // 10 % 10, total % 10]
    elif total and (found := reading.peek("(?:showing|for|representing) {NUM}")):
        raise Declined(f'The blocks make {total}, not "{found.words()}"; correct one of them.')
    if not any(counts):
        raise Declined("The blocks are not given; add them, as in 'base-ten blocks showing 243'.")
    if stated and number(stated[1]) != sum(map(bool, counts)):
        reading.doubt(stated, "Not all of these were understood")
    blocks = Blocks(tuple(counts), tuple(names))
    if not blocks.ruled:
        reading.notes.append("A large square is a hundred, a bar is a ten, and a small square is a one.")
    return reading.finish(blocks.draw, filler=FILLER)
