"""Tape diagrams, bar models and area models."""

import itertools
import math
from dataclasses import dataclass

from tacbatch.diagrams.phrases import Measure, measures, sizes, take_measure, text_of
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import EDGE, HALF_TICK, Sketch, box, require
from tacbatch.diagrams.vocabulary import count, numbers
from tacbatch.drawing.model import Drawing, Graphic, Room
from tacbatch.errors import Declined

HEIGHT = 28.0
MAX_PARTS = 12
FILLER = "tape strip bar area part parts whole multiplication"
_PARTS = "(?:parts?|pieces?|sections?|boxes|box|units?|groups?|segments?)"


def _widths(weights: list[float], least: list[float], total: float) -> list[float]:
    """Shares of `total` in proportion to the weights, except that none is below its least."""
    require(sum(least) <= total, "the parts and their labels")
    fixed: set[int] = set()
    while True:
        free = [i for i in range(len(weights)) if i not in fixed]
        unit = (total - sum(least[i] for i in fixed)) / (sum(weights[i] for i in free) or 1)
        if not (short := {i for i in free if weights[i] * unit < least[i]}):
            return [least[i] if i in fixed else weight * unit for i, weight in enumerate(weights)]
        fixed |= short


@dataclass(frozen=True)
class Tape:
    parts: tuple[tuple[str, float], ...]  # each one's label and size
    total: str | None = None
    shaded: int = 0

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        least = [max(12.5, sketch.width(text) + 2 * sketch.gap if text else 0) for text, _ in self.parts]
        widths = _widths([size for _, size in self.parts], least, room.width - 2 * EDGE)
        edges = [0.0, *itertools.accumulate(widths)]
        sketch.shape(box(0, 0, edges[-1], HEIGHT))
        for index, ((text, _), (left, right)) in enumerate(
            zip(self.parts, itertools.pairwise(edges), strict=True)
        ):
            if index:
                sketch.line([(left, 0), (left, HEIGHT)], "detail")
            if index < self.shaded:
                sketch.fill(box(left, 0, right - left, HEIGHT))
            if text:
                sketch.pin(text, ((left + right) / 2, HEIGHT / 2), "centre")
        if self.total:
            low, high = -room.spacing - 1, -room.spacing - 1 - HALF_TICK
            sketch.line([(0, low), (0, high), (edges[-1], high), (edges[-1], low)], "mark")
            sketch.pin(self.total, (edges[-1] / 2, high), "above")
        return sketch.finish()


@dataclass(frozen=True)
class AreaModel:
    """A product, with each factor split into terms. The cells are left for the reader to fill."""

    across: tuple[int, ...]
    down: tuple[int, ...]

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        margin = max(sketch.width(str(term)) for term in self.down) + sketch.gap
        xs, ys = (
            [
                0.0,
                *itertools.accumulate(
                    _widths([math.log1p(term) for term in terms], [36] * len(terms), total)
                ),
            ]
            for terms, total in (
                (self.across, room.width - margin - 2 * EDGE),
                (self.down, min(room.height - 15, 50 * len(self.down))),
            )
        )
        sketch.shape(box(0, 0, xs[-1], ys[-1]))
        for term, (left, right) in zip(self.across, itertools.pairwise(xs), strict=True):
            sketch.pin(str(term), ((left + right) / 2, 0), "above")
        for term, (top, bottom) in zip(self.down, itertools.pairwise(ys), strict=True):
            sketch.pin(str(term), (0, (top + bottom) / 2), "left")
        for x in xs[1:-1]:
            sketch.line([(x, 0), (x, ys[-1])], "detail")
        for y in ys[1:-1]:
            sketch.line([(0, y), (xs[-1], y)], "detail")
        return sketch.finish()


def read(reading: Reading) -> Graphic | None:
    if reading.said("area model"):
        return _area_model(reading)
    if reading.said("{FRACTION}") and not reading.said(f"{_PARTS}|total|whole"):
        return None
    total = take_measure(reading, "(?:total|whole|sum)(?: length)?|totall?ing", "in (?:all|total)|altogether")
    shaded = reading.take(f"({{INT}})(?: of (?:them|the))?(?: {_PARTS})?(?: is| are)? shaded")
    parts: list[Measure] = []
    equal = reading.take(
        f"(?:{{SPLIT}} into )?(?P<n>{{INT}}) (?:equal )?{_PARTS}(?:,? (?:each |of )(?:is |one |worth |of "
        f"|{{LABELLED}} )*(?P<each>{{MEASURE}})(?: each)?)?(?! ?[:,]? (?:{{LABELLED}} )?‹)"
    )
    if equal:
        parts = [Measure.of(equal["each"]) if equal["each"] else Measure("")] * count(
            equal["n"], MAX_PARTS, "parts"
        )
    elif found := reading.take(
        f"(?:(?P<n>{{INT}}) )?(?:{_PARTS}|{{SPLIT}} into|showing|for|(?<=:)){{IS}}"
        f"(?P<list>{{MEASURE}}(?:(?:{{AND}}| ?\\+ ?){{MEASURE}})+)(?: ?= ?(?P<total>{{MEASURE}}))?"
    ):
        parts, total = (
            measures(found["list"].replace("+", ",")),
            Measure.of(found["total"]) if found["total"] else total,
        )
        if found["n"] and numbers(found["n"]) != [len(parts)]:
            raise Declined(f'The parts are not as many as stated: "{found.words()}".')
    if not 0 < len(parts) <= MAX_PARTS:
        raise Declined(
            "The parts of the tape diagram are not given; list them, as in 'parts 12 and 8, total 20'."
        )
    whole, *known = sizes(total, *parts)
    rest = (whole or 0) - sum(size or 0 for size in known)
    if whole and (rest <= 0 if None in known else abs(rest) > whole * 1e-6):
        raise Declined("The parts of the tape diagram do not add up to its total; correct one of them.")
    unknown = rest / known.count(None) if whole and None in known else max(size or 0 for size in known) or 1
    filled = count(shaded[1], len(parts), "shaded parts") if shaded else 0
    if not equal:
        reading.notes.append("A part may be drawn longer than scale, to hold its label.")
    tape = Tape(
        tuple((part.text, size or unknown) for part, size in zip(parts, known, strict=True)),
        text_of(total),
        filled,
    )
    return reading.finish(tape.draw, filler=FILLER)


def _area_model(reading: Reading) -> Graphic | None:
    factor = r"(?:{INT}|\({INT}(?: ?\+ ?{INT}){1,3}\))"
    found = reading.take(f"({factor}) ?(?:×|x|times|by|(?<=\\))) ?({factor})")
    if not found:
        if reading.said("{FRACTION}|shaded"):
            return None
        raise Declined("The area model's factors are not given; add them, as in 'area model for 23 × 14'.")
    factors = []
    for text in (found[1], found[2]):
        terms = [count(f"‹{value:.0f}›", 9999, "units") for value in numbers(text)]
        if len(terms) == 1:
            digits = str(terms[0])
            terms = [int(digit) * 10**place for place, digit in enumerate(digits[::-1]) if digit != "0"][::-1]
        if not terms or 0 in terms:
            raise Declined("An area model cannot have a side of zero; correct it.")
        factors.append(tuple(terms))
    reading.notes.append("Not drawn to scale.")
    return reading.finish(AreaModel(*sorted(factors, key=len, reverse=True)).draw, filler=FILLER)
