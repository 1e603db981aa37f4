"""Clocks, thermometers and rulers (CK-1 to CK-3, NL-3, SM-2)."""

import math
import re
from dataclasses import dataclass, replace

from tacbatch.diagrams import axes
from tacbatch.diagrams.axes import Scale, printed
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import EDGE, HALF_TICK, MIN_SPACING, Sketch, arc, box, circle, polar, require
from tacbatch.diagrams.vocabulary import denominator, exact, length, number, span, tokens
from tacbatch.drawing.model import XY, Drawing, Graphic, Label, Point, Room
from tacbatch.errors import Declined

CLOCK_TICK = 5.0  # each side of the rim
MIN_FACE, MAX_FACE = 50.0, 72.0
TUBE, BULB = 11.0, 12.0
MILLIMETRES = {"cm": 10, "in": 25.4}


@dataclass(frozen=True)
class Clock:
    minutes: int | None  # since twelve; None for a face with no hands

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        beyond = CLOCK_TICK + sketch.gap + EDGE
        radius = min(MAX_FACE, room.width / 2 - beyond - 8, room.height / 2 - beyond - room.label_height - 1)
        require(radius >= MIN_FACE, "the clock")
        sketch.line(circle((0, 0), radius))
        for hour in range(1, 13):
            turn = 90 - 30 * hour
            tip = polar((0, 0), radius + CLOCK_TICK, turn)
            sketch.line([polar((0, 0), radius - CLOCK_TICK, turn), tip], "tick")
            dx, dy = polar((0, 0), 1, turn)
            half = sketch.width(str(hour), False) / 2, room.label_height / 2
            centre = (
                tip[0] + dx * sketch.gap + half[0] * _sign(dx),
                tip[1] + dy * sketch.gap + half[1] * _sign(dy),
            )
            sketch.labels.append(Label(str(hour), centre, "value", "centre", numeric_indicator=False))
        sketch.points.append(Point((0, 0), size=7))
        if self.minutes is not None:
            reach = radius - CLOCK_TICK - room.spacing - 1
            sketch.line([(0, 0), polar((0, 0), reach * 0.58, 90 - self.minutes / 2)], "data")
            sketch.line([(0, 0), polar((0, 0), reach, 90 - self.minutes * 6)], "detail", dashed=True)
        return sketch.finish()


def _sign(value: float) -> float:
    return 0 if abs(value) < 1e-9 else math.copysign(1, value)


@dataclass(frozen=True)
class DigitalClock:
    text: str

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        width, height = sketch.width(self.text) + 20, room.label_height + 20
        sketch.shape(box(0, 0, width, height))
        sketch.pin(self.text, (width / 2, height / 2), "centre")
        return sketch.finish()


@dataclass(frozen=True)
class Thermometer:
    scale: Scale
    reading: float | None

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        top = axes.title_above(sketch, self.scale.title) + HALF_TICK
        bottom = min(room.height - 2 * BULB - 2 * HALF_TICK, top + 190)
        require(bottom - top >= 120, "the thermometer")
        axis = axes.upward(self.scale, bottom, top)
        wall = axes.widest(sketch, self.scale, True) + 2 * HALF_TICK
        for value, text in axis.ticks:
            sketch.line([(wall - 2 * HALF_TICK, axis.at(value)), (wall, axis.at(value))], "tick")
            axes.write_value(sketch, text, (wall - 2 * HALF_TICK, axis.at(value)), "left", True)
        neck = math.degrees(math.asin(TUBE / 2 / BULB))
        bulb = arc((wall + TUBE / 2, bottom + HALF_TICK + BULB), BULB, 90 + neck, 450 - neck)
        sketch.shape([(wall, top - HALF_TICK), *bulb, (wall + TUBE, top - HALF_TICK)])
        if self.reading is not None:
            level = axis.at(self.reading)
            sketch.line([(wall, level), (wall + TUBE, level)], "data")
            sketch.fill([(wall, level), *bulb, (wall + TUBE, level)])
        return sketch.finish()


@dataclass(frozen=True)
class Ruler:
    """At true size, with a bar above it for the thing that is measured."""

    scale: Scale
    parts: int  # of each unit
    bar: XY | None = None

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        length = self.scale.span * MILLIMETRES[self.scale.title or ""]
        require(length + 26 <= room.width, "the ruler at its true size")
        whole = [(self.scale.low + i, printed(self.scale.low + i)) for i in range(round(self.scale.span) + 1)]
        # Centimetres are closer than ticks may usually be, so they are laid out as if a little longer.
        stretch = max(1, MIN_SPACING / MILLIMETRES[self.scale.title or ""])
        axis = replace(
            axes.across(sketch, replace(self.scale, names=tuple(whole)), 0, length * stretch, False),
            end=length,
        )
        sketch.shape(box(-9, 0, length + 23, 42))
        for index in range(round(self.scale.span * self.parts) + 1):
            x = axis.at(self.scale.low + index / self.parts)
            depth = (
                2 * HALF_TICK
                if index % self.parts == 0
                else 9
                if 2 * index % self.parts == 0 and self.parts > 2
                else 6
            )
            sketch.line([(x, 0), (x, depth)], "tick" if index % self.parts == 0 else "mark")
        for value, text in axis.ticks:
            axes.write_value(sketch, text, (axis.at(value), 2 * HALF_TICK), "below", False)
        sketch.title(self.scale.title or "", -1, 29)
        if self.bar:
            left, right = map(axis.at, self.bar)
            sketch.shape(box(left, -12.5, right - left, 12.5), 0)
        return sketch.finish()


def read(reading: Reading) -> Graphic | None:
    for word, reader in (("clock(?:face)?", _clock), ("thermometer", _thermometer), ("ruler", _ruler)):
        if reading.said(word):
            return reader(reading)
    return None


def _take_time(reading: Reading) -> tuple[int, int] | None:
    hour = r"(?P<hour>{INT}|noon|midday|midnight)(?: o'? ?clock)?"
    if found := reading.take(
        f"(?:a )?(?P<by>quarter|half|‹1/4›|{{INT}})(?: minutes?)?[ -](?P<way>past|after|to|before|till?"
        f"|until)[ -]{hour}"
    ):
        by = (
            15
            if found["by"].lower() in ("quarter", "‹1/4›")
            else 30
            if found["by"].lower() == "half"
            else round(number(found["by"]))
        )
        hours = round(number(found["hour"])) if tokens(found["hour"]) else 12
        if found["way"].lower() in ("past", "after") or not 0 < by < 60:
            return hours, by
        return (hours - 1 or 12) if hours else 23, 60 - by
    if found := reading.take(
        r"(?P<hour>{INT}) ?(?:[:h]| oh| |-) ?(?P<minute>‹\d\d›|(?<=oh )‹\d›)(?!:)",
        r"‹(?P<hour>\d\d?)\.(?P<minute>\d\d)›",
    ):
        return round(number(f"‹{found['hour'].strip('‹›')}›")), int(found["minute"].strip("‹›"))
    if found := reading.take(
        r"(?P<hour>{INT})(?: o'? ?clock|(?= ?[ap]\.?m\b))", "(?:‹12› )?(?P<hour>noon|midday|midnight)"
    ):
        return round(number(found["hour"])) if tokens(found["hour"]) else 12, 0
    return None


def _take_hands(reading: Reading) -> tuple[int, int] | None:
    place = (
        "hand(?: is)?(?: point(?:s|ing))? (?:(?:at|to|on) (?:the )?(?P<at>{INT})|(?:half ?way )?between "
        "(?:the )?(?P<after>{INT}) and (?:the )?{INT}|(?:just )?past (?:the )?(?P<past>{INT}))"
    )
    short, long = (
        reading.take(f"(?:hour|short|little|small) {place}"),
        reading.take(f"(?:minute|long|big) {place}"),
    )
    if not short and not long:
        return None
    if not (short and long and long["at"]):
        raise Declined("The words do not fix both hands; give the time, as in 'clock showing 3:15'.")
    minutes = round(number(long["at"])) * 5
    if short["at"] and minutes != 60:
        reading.doubt(short, "The hour hand is drawn past this number, as the minutes require")
    return round(number(short[0])), minutes % 60 if minutes <= 60 else minutes


def _clock(reading: Reading) -> Graphic | None:
    filler = "clock clockface face analog analogue time reading reads set says hands round wall"
    if not reading.opens_with("clock(?:face)?", filler + " digital blank empty quarter half past o hour"):
        return None
    time = _take_hands(reading) or _take_time(reading)
    half_day = reading.take(r"(?<![a-z])[ap]\.?m\b\.?", "in the (?:morning|afternoon|evening)")
    if time is None:
        if reading.take_all("blank|empty", "(?:no|without) hands") or (
            reading.said("clock ?face") and not reading.unread(filler)
        ):
            return reading.finish(Clock(None).draw, filler=filler)
        return None
    if time[0] > 24 or time[1] > 59:
        raise Declined(f"{time[0]}:{time[1]:02} is not a time; correct it.")
    if reading.take("digital"):
        suffix = f" {half_day[0]}" if half_day and len(half_day[0]) < 5 else ""
        return reading.finish(DigitalClock(f"{time[0]}:{time[1]:02}{suffix}").draw, filler=filler)
    reading.notes.append("The hour hand is short and solid. The minute hand is long and dashed.")
    return reading.finish(Clock(time[0] % 12 * 60 + time[1]).draw, filler=filler)


def _thermometer(reading: Reading) -> Graphic | None:
    filler = "thermometer temperature scale reading reads ranging range runs goes degrees"
    if not reading.said("{NUM}") or not reading.opens_with(
        "thermometer", filler + " c f celsius fahrenheit blank empty"
    ):
        return None
    units = {
        found[0].strip("° ")[0].upper()
        for found in reading.take_all("(?<=[°›]) ?(?-i:[CF])|celsius|centigrade|fahrenheit")
    }
    if len(units) > 1 or reading.said("kelvin|thermometers"):
        raise Declined("Only one thermometer, in Celsius or Fahrenheit, can be drawn a figure; split it.")
    reading.take_all("°")
    below = reading.take("({NUM}) below (?:‹0›|freezing)")
    step, ends = reading.take("{STEP}"), reading.take("{RANGE}")
    found = None if below else reading.take("(?:(?:mercury|liquid|level)(?: is)? (?:at|up to) )?({NUM})")
    value = -number(below[1]) if below else number(found[1]) if found else None
    if ends:
        scale = Scale(*span(ends[0]))
    elif value is None or reading.unread(filler):
        return None
    else:
        size = (
            Scale(0, 1, step=number(step[0])).step or 1
            if step
            else next((size for size in (10, 5, 2) if value % size == 0), 1)
        )
        middle = round(value / size / 5) * size * 5
        scale = Scale(middle - 5 * size, middle + 5 * size, step=size)
        reading.notes.append("The range of the thermometer was chosen to fit its reading.")
    if value is not None and not scale.holds(value):
        raise Declined(f"{printed(value)}° is beyond the ends of the thermometer; correct one of them.")
    if value is None:
        reading.take("blank|empty")
    scale = replace(scale, title="°" + "".join(units), step=number(step[0]) if step else scale.step)
    return reading.finish(Thermometer(scale, value).draw, filler=filler)


def _ruler(reading: Reading) -> Graphic | None:
    filler = "ruler long measuring measures against above scale marks markings next beside"
    unit = "(?:cm|centimet(?:er|re)s?|inch(?:es)?|in(?! [a-z]))"
    words = {(length("‹1› " + found[0]) or (0, ""))[1] for found in reading.find_all(unit)}
    if not words or not reading.said("{NUM}"):
        return None
    if len(words) > 1:
        raise Declined("A ruler can be drawn in centimetres or in inches, not both; choose one.")
    fine = reading.take(
        f"(?:marked |divided )?(?:in|into|with) (?:({{PARTS}})|(half|quarter|eighth)[ -]{unit})"
        f"(?: of an? {unit})?",
        "(?:marked )?(?:in|with) ()()(?:mm|millimet(?:er|re)s?)",
    )
    parts = (denominator(fine[1] or fine[2]) if fine[1] or fine[2] else 10) if fine else 1
    things = (
        "(?P<thing>line(?: segment)?|pencil|crayon|bar|strip|ribbon|nail|key|leaf|stick|eraser|paper ?clip"
        "|object|worm|string|pen|rod)"
    )
    size = f"(?P<size>{{NUM}})[ -]?{unit}"
    bar = reading.take(
        f"{things}(?: that)?(?: (?:is|runs|goes|placed|lying))? (?P<range>{{RANGE}})(?: ?{unit})?(?P<size>)",
        f"{things}(?: that)?(?: (?:is|of|measuring|measures|length|ending at|ends at))* {size}(?P<range>)",
        f"{size}(?: long)? {things}(?P<range>)",
    )
    ends = reading.take(
        f"{{NUM}}(?: ?{unit})? ?(?:to|-) ?{{NUM}}",
        f"{{NUM}}(?=[ -]?{unit}(?: long| ruler))",
        "(?<=ruler )(?:of |up to |to )?{NUM}",
    )
    mark = (
        None
        if bar
        else reading.take(
            "(?:(?:arrow|mark|point)(?: pointing)? (?:at|to)|showing|measuring) (?P<size>{NUM})(?P<range>)"
        )
    )
    measured = bar or mark
    reach = (
        None
        if not measured
        else span(measured["range"])
        if measured["range"]
        else (0.0, number(measured["size"]))
    )
    if not ends and not reach:
        return None
    low, high = span(ends[0] + "‹0›") if ends else (0, math.ceil(reach[1] if reach else 0) + 1)
    if (
        low != round(low)
        or high != round(high)
        or high - low > 40
        or (reach and not low <= reach[0] < reach[1] <= high)
    ):
        raise Declined("The ruler must run between whole numbers, up to 40 apart, and hold what it measures.")
    unit_name = words.pop()
    if measured and not fine:
        parts = max(exact(token).denominator for token in tokens(measured[0]))
    if MILLIMETRES[unit_name] / parts < 4.5:
        parts = 2 if unit_name == "cm" else 4
        reading.doubts.append(
            f"The ruler's finest marks cannot be felt; each unit is marked in {parts} parts."
        )
    reading.take_all(unit)
    reading.notes.append(
        "The ruler is at true size."
        + (
            f" The {re.sub('^line$', 'length', bar['thing']) if bar else 'length'} is shown as a bar."
            if reach
            else ""
        )
    )
    return reading.finish(Ruler(Scale(low, high, unit_name), parts, reach).draw, filler=filler)
