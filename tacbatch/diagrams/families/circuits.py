"""Series and parallel circuits."""

import re
from dataclasses import dataclass, replace

from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import EDGE, Sketch, box, circle, polar, require
from tacbatch.diagrams.vocabulary import count, number, pattern, plain
from tacbatch.drawing.model import XY, Drawing, Graphic, Point, Room
from tacbatch.errors import Declined

RADIUS = 10.0
MIN_SLOT, MAX_SLOT = 40.0, 75.0
ROW = 36.0
MAX_PARTS = 10
FILLER = "circuit electric electrical connected wires wire series complete together each other powered"
LETTERS = {"ammeter": "A", "voltmeter": "V", "motor": "M"}

_KINDS = (
    "batter(?:y|ies)|cells?|(?:light ?)?bulbs?|lamps?|resistors?|switch(?:es)?|ammeters?|voltmeters?|motors?"
    "|buzzers?|capacitors?|fuses?"
)
_VALUE = r"{NUM}[ -]?(?:[kMmµμ]|kilo)?(?:Ω|ohms?|volts?|V|F|A|W)(?![a-z])"
_NAMED = rf"(?:(?-i:[A-Z]\d) ?= ?)?{_VALUE}|(?-i:[A-Z]\d?)(?![\w'])"
_VALUES = rf"(?:(?:{{NUM}}{{AND}})*(?:{_NAMED}))(?:{{AND}}(?:{_NAMED})(?! (?:{_KINDS})))*"
_PART = (
    rf"(?:(?P<n>{{INT}}) )?(?:identical )?(?:(?P<state>open|closed) )?"
    rf"(?:(?P<before>{_VALUE}(?:{{AND}}{_VALUE})*) )?(?P<kind>{_KINDS})"
    rf"(?: \(?(?P<after_state>open|closed)\)?)?(?:(?: of| label+ed| each|:|,(?= ‹[^›]*› ?(?:Ω|ohm)))* \(?"
    rf"(?P<after>{_VALUES})(?! (?:{_KINDS}))\)?(?: each)?)?"
)


@dataclass(frozen=True)
class Part:
    kind: str
    value: str = ""
    closed: bool = False
    metered: bool = False  # a voltmeter is across it

    @property
    def name(self) -> str:
        return self.value if self.kind in LETTERS else self.value or self.kind


@dataclass(frozen=True)
class Circuit:
    """A ladder: the source and what is in series with it on the top rung, and a branch on each rung below."""

    rungs: tuple[tuple[Part, ...], ...]

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        most = max(map(len, self.rungs))
        width = min(room.width - 2 * EDGE, max(most * MAX_SLOT, 150))
        require(width / most >= MIN_SLOT, f"{most} components in a row")
        drops = [ROW * (1 + any(part.metered for part in rung)) for rung in self.rungs]
        spare = room.height - 2 * EDGE - sum(drops) + ROW - 2 * RADIUS - 16
        require(spare >= 0, f"{len(self.rungs) - 1} branches")
        y = 0.0
        for index, (rung, drop) in enumerate(zip(self.rungs, drops, strict=True)):
            x, slot = 0.0, width / max(len(rung), 1)
            for place, part in enumerate(rung):
                centre = (slot * (place + 0.5), y)
                half = _draw_part(sketch, part, centre)
                sketch.line([(x, y), (centre[0] - half, y)], "detail")
                x = centre[0] + half
                if part.name:
                    sketch.pin(part.name, (centre[0], y - RADIUS), "above", slot - 12)
                if part.metered:
                    _draw_meter(sketch, centre)
            sketch.line([(x, y), (width, y)], "detail")
            if index < len(self.rungs) - 1:
                y += drop + min(spare / (len(self.rungs) - 1), 50 / (len(self.rungs) - 1))
        for x in (0, width):
            sketch.line([(x, 0), (x, y)], "detail")
        return sketch.finish()


def _draw_meter(sketch: Sketch, centre: XY) -> None:
    x, y, low, reach = *centre, centre[1] + ROW - 8, MIN_SLOT / 2
    _draw_part(sketch, Part("voltmeter"), (x, low))
    for side in (-1, 1):
        sketch.line(
            [(x + side * reach, y), (x + side * reach, low), (x + side * (RADIUS + 1.5), low)], "detail"
        )


def _draw_part(sketch: Sketch, part: Part, centre: XY) -> float:
    """Draws a symbol on a level wire, and gives half its length."""
    x, y = centre
    if part.kind in ("cell", "battery", "capacitor"):
        heights = {"cell": (10, 5), "battery": (10, 5, 10, 5), "capacitor": (10, 10)}[part.kind]
        half = (sketch.room.spacing + 1.5) * (len(heights) - 1) / 2
        for index, height in enumerate(heights):
            plate = x - half + 2 * half * index / (len(heights) - 1)
            sketch.line([(plate, y - height), (plate, y + height)], "mark" if height < 10 else "outline")
        return half
    if part.kind == "switch":
        sketch.points += [Point((x - 11, y)), Point((x + 11, y))]
        sketch.line([(x - 11, y), polar((x - 11, y), 22, 0 if part.closed else 27)])
        return 11
    if part.kind in ("resistor", "fuse"):
        sketch.shape(box(x - 13, y - 6.5, 26, 13))
        return 13 * (part.kind == "resistor")
    if part.kind == "buzzer":
        sketch.shape([*circle(centre, RADIUS)[:46]])
        return RADIUS
    radius = RADIUS + 1.5 * (part.kind in LETTERS)
    sketch.line(circle(centre, radius))
    if part.kind in LETTERS:
        sketch.pin(LETTERS[part.kind], centre, "centre")
    else:
        for turn in (45, 135):
            sketch.line([polar(centre, RADIUS, turn), polar(centre, -RADIUS, turn)], "detail")
    return radius


def _parts(reading: Reading) -> list[Part]:
    parts = []
    for found in reading.take_all(_PART):
        kind = re.sub(r"light ?|(?<=switch)es$|s$", "", found["kind"].lower().replace("ies", "y"))
        text = found["before"] or found["after"]
        unit = "".join(re.findall(r"›[ -]?([^‹,]+?)$", text))
        values = pattern(f"{_NAMED}|{{NUM}}").findall(text)
        values = [plain(value + f" {unit}" * value.endswith("›")).replace("-", " ") for value in values]
        many = count(found["n"], MAX_PARTS, "components") if found["n"] else len(values) or 1
        if len(values) not in (0, 1, many) or (
            not found["n"] and len(values) < 2 and found["kind"].lower().endswith("s")
        ):
            raise Declined(f'The number of components is not clear from "{found.words()}"; give it.')
        closed = "closed" in (found["state"] + found["after_state"]).lower()
        parts += [
            Part(kind, value, closed)
            for value in (values if len(values) == many else (values or [""]) * many)
        ]
    return parts + [
        Part("resistor", plain(found[0]))
        for found in reading.take_all(r"(?-i:R\d?) ?= ?{NUM} ?k?(?:Ω|ohms?)")
    ]


def read(reading: Reading) -> Graphic | None:
    if not reading.said("circuits?") and not reading.opens_with(_KINDS, "identical"):
        return None
    if not reading.said(_KINDS):
        if reading.said("(?:series|parallel) circuit|circuit diagram"):
            raise Declined(
                "The circuit's components are not given; list them, as in 'a cell, a switch and two lamps'."
            )
        return None
    meter = reading.take(
        f"voltmeter (?:connected )?(?:across|in parallel with) (?:the |a |‹1› )?(?P<which>first |second "
        f"|third )?(?P<kind>{_KINDS})"
    )
    branches = reading.take("({INT}) (?:parallel )?branches")
    parallel = reading.said("parallel") and not (
        meter and len(reading.afresh().find_all("parallel")) == 1 and "parallel" in meter[0]
    )
    mixed = parallel and reading.said("series")
    grouped = (
        reading.split(
            r"(?:^|(?<=[,;:] )|(?<= with )|(?<= and )|(?<= to ))"
            r"(?=(?:{INT} )(?:(?!,| and | with | to )[^.;])* in parallel)"
        )
        if mixed
        else []
    )
    parts = _parts(reading)
    sources = [part for part in parts if part.kind in ("cell", "battery")]
    loads = [part for part in parts if part.kind not in ("cell", "battery", "switch", "ammeter", "fuse")]
    if mixed:
        if len(grouped) != 1:
            raise Declined(
                "The words do not fix which parts are in series and which in parallel; supply the art."
            )
        loads = _parts(grouped[0])
        if len({part.kind for part in loads}) != 1:
            raise Declined(
                "The words do not fix which parts are in series and which in parallel; supply the art."
            )
        parts += loads
    if not sources:
        raise Declined("The circuit has no cell or battery; add one.")
    if len(parts) > MAX_PARTS or any(part.kind == "voltmeter" for part in parts):
        raise Declined(
            f"A circuit can have up to {MAX_PARTS} components, and a voltmeter must be across one of them."
        )
    if parallel and (len(loads) < 2 or (branches and number(branches[1]) != len(loads))):
        raise Declined("The words do not fix what is on each branch; give one lamp or resistor for each.")
    if not parallel and not reading.said("series|simple") and len(loads) > 1:
        raise Declined("The words do not say whether the circuit is in series or in parallel; add it.")
    main = sources + [part for part in parts if not any(part is each for each in sources + loads)]
    if parallel:
        rungs = [main, *([load] for load in loads)]
        if any(part.kind in ("switch", "ammeter") for part in main):
            reading.notes.append("Switches and ammeters are in the main loop.")
    else:
        ordered = sources + [part for part in parts if part not in sources]
        top = max(len(sources), len(ordered) // 2)
        rungs = [ordered[:top], ordered[top:][::-1]]
    if meter:
        _attach_meter(reading, rungs, meter["kind"].lower()[-4:], meter["which"].strip().lower(), parallel)
    reading.rejoin()
    reading.take_all("(?:in )?parallel(?: with each other)?", "in series")
    return reading.finish(Circuit(tuple(map(tuple, rungs))).draw, filler=FILLER)


def _attach_meter(reading: Reading, rungs: list[list[Part]], kind: str, which: str, parallel: bool) -> None:
    order = [
        (rung, i)
        for rung in rungs
        for i in (range(len(rung)) if parallel or rung is rungs[0] else reversed(range(len(rung))))
    ]
    matching = [(rung, i) for rung, i in order if rung[i].kind.endswith(kind)]
    index = {"second": 1, "third": 2}.get(which, 0)
    if index >= len(matching):
        raise Declined("The voltmeter is across a component that the circuit lacks; correct it.")
    if len(matching) > 1 and not which:
        reading.doubts.append(
            "The words do not say which one the voltmeter is across; it is drawn across the first."
        )
    rung, place = matching[index]
    rung[place] = replace(rung[place], metered=True)
