"""Box plots and normal curves."""

import math
import statistics
from dataclasses import dataclass, replace

from tacbatch.diagrams.axes import MIN_AXIS, Scale, baseline, depth_below, printed
from tacbatch.diagrams.boxplot import Box, BoxPlot
from tacbatch.diagrams.phrases import take_subject
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import HALF_TICK, Sketch, require
from tacbatch.diagrams.vocabulary import number, numbers, plain, span
from tacbatch.drawing.model import XY, Drawing, Graphic, Label, Room
from tacbatch.errors import Declined

REACH = 3.2  # standard deviations each side of the mean
PEAK = 110.0
LIFT = 5.0  # keeps the tails clear of the axis
FILLER = "horizontal axis value values data summary curve distribution point"

_BOX = "box[ -]?plots?|box[ -](?:and|&)[ -]whiskers?(?: (?:plot|diagram)s?)?"
_FIVE = (
    "min(?:imum)?|(?:lowest|smallest|least)(?: value)?",
    "Q1|LQ|(?:lower|first|1st) quartile",
    "med(?:ian)?|Q2",
    "Q3|UQ|(?:upper|third|3rd) quartile",
    "max(?:imum)?|(?:highest|largest|greatest)(?: value)?",
)


@dataclass(frozen=True)
class NormalCurve:
    mean: float
    deviation: float
    ticks: tuple[tuple[float, str], ...]
    shaded: tuple[XY, ...] = ()
    cuts: tuple[float, ...] = ()
    name: str | None = None  # of the shaded area

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        reach = max([REACH * self.deviation, *(abs(value - self.mean) * 1.1 for value in self.cuts)])
        scale = Scale(self.mean - reach, self.mean + reach, names=self.ticks, numbered=bool(self.ticks))
        peak = min(PEAK, room.height - depth_below(sketch, None, 0) - HALF_TICK - LIFT)
        require(peak >= MIN_AXIS * 0.8, "the curve")
        y = peak + LIFT
        axis = baseline(sketch, scale, y)

        def curve(low: float, high: float) -> list[XY]:
            low, high = max(low, scale.low), min(high, scale.high)
            values = (low + (high - low) * i / 120 for i in range(121))
            return [
                (axis.at(v), peak * (1 - math.exp(-(((v - self.mean) / self.deviation) ** 2) / 2)))
                for v in values
            ]

        sketch.line(curve(scale.low, scale.high), "data")
        for value in self.cuts:
            sketch.line([(axis.at(value), y), curve(value, value)[0]], "detail")
        for low, high in self.shaded:
            top = curve(low, high)
            sketch.fill([(top[0][0], y), *top, (top[-1][0], y)])
        if self.shaded:
            sketch.explain("texture", 0, self.name)
        written = {value for value, text in axis.ticks if text}
        for value in sorted(set(self.cuts) - written) if self.ticks else ():
            sketch.labels.append(Label(printed(value), curve(value, value)[0]))
        return sketch.finish()


def read(reading: Reading) -> Graphic | None:
    if reading.said(_BOX):
        return _box_plot(reading)
    return _normal(reading)


def _box_plot(reading: Reading) -> Graphic:
    ends = reading.take(
        "(?:(?:on|above|over) a )?(?:scale|axis|number line) (?P<range>{RANGE})(?:,? (?P<step>{STEP}))?"
    )
    take_subject(reading, _BOX)
    reading.take_all("‹5›[ -]number summary:?")
    header = rf"(?:^|(?<=[;.:] ))(?!(?:{'|'.join(_FIVE)}|outliers?|data)\b)(?P<name>[^\W\d][\w‹› ]{{0,24}}):"
    boxes = []
    for piece in reading.split(header) if len(reading.find_all(header)) > 1 else [reading]:
        name = piece.take(header) if piece is not reading else None
        outliers = piece.take("outliers?(?: at)?{IS}({NUMS})")
        boxes.append(
            Box(
                _five(piece),
                name.words("name") if name else None,
                tuple(numbers(outliers[1])) if outliers else (),
            )
        )
    scale = Scale(*span(ends["range"]), step=number(ends["step"]) if ends["step"] else None) if ends else None
    if scale and not all(scale.holds(value) for each in boxes for value in each.five + each.outliers):
        raise Declined("A value of the box plot is beyond the end of its axis; correct one of them.")
    return reading.finish(BoxPlot(tuple(boxes), scale).draw, filler=FILLER)


def _five(reading: Reading) -> tuple[float, ...]:
    named = [reading.take(f"(?:{name})(?: at)?{{IS}}({{NUM}})") for name in _FIVE]
    values = [number(found[1]) if found else None for found in named]
    whiskers = [
        reading.take(f"{side} whisker(?: extends| runs| goes)? ({{RANGE}})") for side in ("left", "right")
    ]
    for source, low, high in (("whiskers?", 0, 4), ("box", 1, 3)):
        if found := reading.take(
            f"{source}(?: extend\\w*| runs?| goes| go)?(?: at)? ({{RANGE}}|{{NUM}} and {{NUM}})"
        ):
            values[low], values[high] = span(found[1])
    for found, first in zip(whiskers, (0, 3), strict=True):
        for index, value in enumerate(span(found[1]) if found else (), first):
            if values[index] not in (None, value):
                raise Declined("A whisker does not meet the box, or its end is given twice; correct it.")
            values[index] = value
    if any(value is not None for value in values):
        return tuple(value for value in values if value is not None)
    found = reading.take("{NUMS}")
    data = numbers(found[0]) if found else []
    if len(data) < 5 or (len(data) == 5 and not reading.said("data")):
        return tuple(data)
    data.sort()
    half = len(data) // 2
    reading.notes.append("Each quartile is the median of one half of the data, leaving out the middle value.")
    return (
        data[0],
        statistics.median(data[:half]),
        statistics.median(data),
        statistics.median(data[-half:]),
        data[-1],
    )


def _normal(reading: Reading) -> Graphic:
    reading.take("over a horizontal axis")
    standard = reading.take("standard(?= normal)") or reading.said("z")
    reading.take_all(r"normal (?:distribution|curve)|bell[ -](?:shaped )?curve")
    mean = reading.take(
        "(?:mean|μ|mu|cent(?:re|er)e?d (?:at|on)|peak of the curve coincides with the point){IS}({NUM})"
    )
    spread = reading.take(r"(?:standard deviation|s\.?d\.?|σ|sigma){IS}({NUM})")
    centre = number(mean[1]) if mean else 0
    deviation = number(spread[1]) if spread else 1 if standard else None
    if deviation is not None and deviation <= 0:
        raise Declined("A standard deviation must be above zero; correct it.")
    area = reading.take(
        r"to represent (?P<name>(?:[^.]|\.(?! |$))+)", "(?:area|probability|p-value){IS}(?P<name>{NUM}%?)"
    )
    labelled = reading.take("(?:the )?values ({NUMS}) are label+ed")
    cuts = [
        value
        for found in reading.take_all(
            "(?:{INT} )?vertical lines? (?:extends? from|at) ({NUMS})(?: to the curve)?"
        )
        for value in numbers(found[1])
    ]
    shaded = _shading(reading, centre, deviation, cuts)
    cuts = list(dict.fromkeys(cuts + [end for ends in shaded for end in ends if math.isfinite(end)]))
    placed = bool(mean or standard)
    if (cuts or spread) and not placed and not reading.said("standard deviations|σ|%"):
        raise Declined("The normal curve's mean is not given; add it, with its standard deviation.")
    ticks = {
        value: printed(value)
        for value in [*cuts, centre] * placed + (numbers(labelled[1]) if labelled else [])
    }
    if deviation and placed:
        steps = [centre + deviation * i for i in range(-3, 4)]
        clear = [step for step in steps if all(abs(step - value) > deviation * 0.8 for value in ticks)]
        ticks |= {step: printed(step) for step in clear}
    elif placed and cuts:
        deviation = max(abs(value - centre) for value in ticks) / 1.5 or 1
        reading.doubts.append("The words give no standard deviation, so the curve's width is not to scale.")
    deviation = deviation or max((abs(value - centre) / 2 for value in ticks), default=0) or 1
    if any(abs(value - centre) > 5 * deviation for value in ticks):
        raise Declined(
            "A value is over five standard deviations from the mean, so cannot be shown; correct it."
        )
    if area and not shaded:
        reading.doubt(area, "No shaded part was understood for this")
    curve = NormalCurve(centre, deviation, tuple(sorted(ticks.items())), tuple(shaded), tuple(cuts))
    return reading.finish(replace(curve, name=plain(area["name"]) if area else None).draw, filler=FILLER)


def _shading(reading: Reading, centre: float, deviation: float | None, cuts: list[float]) -> list[XY]:
    if not reading.said(r"shad\w+"):
        return []
    value = "(?:[xz] ?= ?)?(?P<at>{NUM}|the line|the mean)"
    shaded = []
    for found in reading.take_all("(?:within|±) ?({NUM}) (?:standard deviations?|sd|σ)(?: of the mean)?"):
        shaded.append(
            (centre - number(found[1]) * (deviation or 1), centre + number(found[1]) * (deviation or 1))
        )
    for found in reading.take_all(
        "(?P<part>middle|central|top|upper|highest|bottom|lower|lowest) (?P<share>{NUM})%"
    ):
        share, part = number(found["share"]) / 100, found["part"].lower()
        if not 0.001 <= share <= 0.999:
            raise Declined(f'"{found.words()}" cannot be shown; give a share from 0.1% to 99.9%.')
        middle = part in ("middle", "central")
        reach = statistics.NormalDist(0, deviation or 1).inv_cdf((1 + share) / 2 if middle else 1 - share)
        low, high = (float(f"{centre + side * reach:.4g}") for side in (-1, 1))
        shaded.append(
            (low, high) if middle else (-math.inf, low) if part[:3] in ("bot", "low") else (high, math.inf)
        )
    for found in reading.take_all(
        "(?:both |‹2› )?tails(?: shaded)? (?:beyond|outside|at) (?:[xz] ?= ?)?± ?({NUM})"
    ):
        shaded += [
            (-math.inf, centre - abs(number(found[1]) - centre)),
            (centre + abs(number(found[1]) - centre), math.inf),
        ]
    for found in reading.take_all("(?:between|from) (?:[xz] ?= ?)?{NUM} (?:and|to) (?:[xz] ?= ?)?{NUM}"):
        shaded.append(span(found[0]))
    for found in reading.take_all(
        f"(?:(?P<tail>left|lower|right|upper)(?:-hand)? tail(?: is)?(?: shaded)? )?(?:to the |[xz] ?)?"
        f"(?P<way>left of|right of|above|below|beyond|past|from|at|[<>]=?) ?{value}"
    ):
        if found["at"] == "the line" and len(cuts) != 1:
            raise Declined("The words do not say where the shading starts; give its value.")
        at = (
            cuts[0]
            if found["at"] == "the line"
            else centre
            if found["at"] == "the mean"
            else number(found["at"])
        )
        way, tail = found["way"].lower(), found["tail"].lower()
        vague = way in ("beyond", "past", "from", "at")
        left = (tail in ("left", "lower") if tail else at < centre) if vague else way[0] in "lb<"
        if tail and left != (tail in ("left", "lower")):
            raise Declined(f'The tail and its direction do not agree: "{found.words()}".')
        shaded.append((-math.inf, at) if left else (at, math.inf))
    if not shaded:
        raise Declined("The words do not say where the shading starts; add it, as in 'shaded above 1.5'.")
    reading.take_all(r"shad\w+|region|area|under the|tails?")
    return shaded
