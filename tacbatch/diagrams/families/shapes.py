"""Quadrilaterals, regular polygons and circles."""

import math
import re

from tacbatch.diagrams.geometry import NOT_TO_SCALE, Corner, Figure, ellipse, proportions
from tacbatch.diagrams.phrases import (
    TOLERANCE,
    Measure,
    measures,
    sizes,
    take_dimensions,
    take_measure,
    take_writing,
    text_of,
)
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import between, bounds, polar
from tacbatch.diagrams.vocabulary import count, pattern
from tacbatch.drawing.model import XY, Graphic
from tacbatch.errors import Declined

POLYGONS = {
    "pentagon": 5,
    "hexagon": 6,
    "heptagon": 7,
    "octagon": 8,
    "nonagon": 9,
    "decagon": 10,
    "dodecagon": 12,
}
FILLER = "geometric shape outline regular side sides large small big flat"

_SHAPE = (
    f"square|rectangle|oblong|parallelogram|rhombus|trapezoid|trapezium|kite|quadrilateral|polygon"
    f"|{'|'.join(POLYGONS)}|semi-?circle|circle|oval|ellipse"
)
_HEIGHT = "(?:(?:dashed|dotted|perpendicular|vertical) )*(?:height|altitude)"


def _in_a_row(reading: Reading, kinds: list[str]) -> Figure:
    """Plain shapes side by side, three to a row, each scaled to one size."""
    figure = Figure()
    for index, kind in enumerate(kinds):
        if kind in ("circle", "oval", "ellipse"):
            outline = list(ellipse((0, 0), 1, squash=1 if kind == "circle" else 0.6))[:-1]
        else:
            outline = (
                [(0, 0), (1, 0), (0.5, 0.87)] if kind == "triangle" else _polygon(reading, Figure(), kind)
            )
        left, low, right, high = bounds(outline)
        size, (row, column) = max(right - left, high - low), divmod(index, 3)
        figure.polygon(
            [((x - left) / size + column * 1.35, (y - low) / size - row * 1.35) for x, y in outline]
        )
    return figure


def read(reading: Reading) -> Graphic | None:
    plain = f"(?:a )?(?:triangle|(?!polygon|semi|kite)(?:{_SHAPE}))"
    if found := reading.take(rf"^{plain}(?:{{AND}}{plain}){{1,5}}(?: in a row| side by side)?\.?$"):
        kinds = pattern(f"triangle|{_SHAPE}").findall(found[0].lower())
        return reading.finish(_in_a_row(reading, kinds).draw)
    if not reading.opens_with(_SHAPE, FILLER + " isosceles right angled shaded parts sided"):
        return None
    if not (found := reading.peek(_SHAPE)):
        return None
    kind = found[0].lower().replace("-", "")
    if reading.said("attached|combined|composite|compound|formed by") and reading.said("{NUM}"):
        raise Declined("The words do not fix a figure made of several shapes; supply its art.")
    if kind == "kite" and not reading.said("shape|diagonals?|sides?|(?-i:[A-Z]{4})"):
        return None
    reading.expect_one(kind)
    reading.ignore_colour()
    take_writing(reading)
    figure = Figure()
    if kind in ("circle", "semicircle", "oval", "ellipse"):
        _round(reading, figure, kind)
    else:
        corners = _polygon(reading, figure, kind)
        if not corners:
            return None
        _decorate(reading, figure, corners, kind)
    if reading.take(f"shaded(?= (?:{_SHAPE}))", "(?<=is )shaded(?=\\.|$)") and not figure.shaded:
        figure.shaded.append(next(path for path, *_ in figure.lines if path[0] == path[-1]))
    reading.take_all(found[0])
    if reading.unread(FILLER) and not figure.names and not figure.corners:
        reading.pass_over(_SHAPE, FILLER)
        return None
    return reading.finish(figure.draw, filler=FILLER)


def _scaled(reading: Reading, given: list[Measure | None], usual: list[float]) -> list[float]:
    drawn, true = proportions(sizes(*given), usual, 5)
    if not true:
        reading.notes.append(NOT_TO_SCALE)
    return drawn


def _two_sides(reading: Reading) -> list[Measure]:
    found = reading.take("sides?(?: lengths)?{IS}({MEASURE}{AND}{MEASURE})(?!°|{AND}‹)")
    return measures(found[1]) if found else take_dimensions(reading)


def _polygon(reading: Reading, figure: Figure, kind: str) -> list[XY]:
    """The corners, anticlockwise from the lower left, with the sides labelled."""
    if kind in ("rectangle", "oblong"):
        return _rectangle(reading, figure)
    if kind in ("trapezoid", "trapezium"):
        return _trapezoid(reading, figure)
    if kind in ("parallelogram", "rhombus"):
        return _parallelogram(reading, figure, kind == "rhombus")
    if kind == "kite":
        return [(0, 0), (0.35, 0.68), (0, 1), (-0.35, 0.68)]
    if kind == "quadrilateral":
        return [(0, 0), (1, 0), (0.82, 0.72), (0.2, 0.52)]
    stated = reading.take("({INT})[ -]sided", "({INT}) (?:equal )?sides(?! of)")
    sides = 4 if kind == "square" else POLYGONS.get(kind) or (count(stated[1], 12, "sides") if stated else 0)
    if stated and count(stated[1], 99, "sides") != sides:
        raise Declined(f'A {kind} does not have "{stated.words()}"; correct one of them.')
    if sides < 3:
        return []
    both = take_dimensions(reading)
    if len(set(both)) > 1:
        raise Declined(f"A {kind} cannot be {' by '.join(each.text for each in both)}; correct it.")
    side = (
        both[0]
        if both
        else take_measure(
            reading, "(?:each |all )?(?:sides?|edges?)(?: lengths?)?|width|length", "wide|long|on each side"
        )
    )
    if not side and (found := reading.take(f"({{LENGTH}})(?= {kind})")):
        side = Measure.of(found[1])
    turns = (math.radians(-90 + 360 * (i - 0.5) / sides) for i in range(sides))
    corners = [(math.cos(turn), math.sin(turn)) for turn in turns]
    figure.name_side(text_of(side), corners[0], corners[1])
    if side and kind == "square":
        figure.name_side(side.text, corners[1], corners[2])
    return corners


def _rectangle(reading: Reading, figure: Figure) -> list[XY]:
    given: list[Measure | None] = [*_two_sides(reading)]
    if len(given) > 2:
        raise Declined("A rectangle has only two dimensions; correct it.")
    if not given:
        named = [
            take_measure(reading, "length|base|(?:bottom|top)(?: side)?|long(?:er)? side", "long"),
            take_measure(reading, "width|breadth|short(?:er)? side", "wide"),
            take_measure(reading, "height|(?:left|right) side", "high|tall"),
        ]
        if all(named):
            raise Declined("A rectangle has only two dimensions; correct it.")
        given = [named[0] or named[1], named[2]] if named[2] else [named[0], named[1]]
    if not any(given) and (
        found := reading.take("(?-i:[A-Z]{2}) ?= ?({MEASURE}){AND}(?-i:[A-Z]{2}) ?= ?({MEASURE})")
    ):
        given = [Measure.of(found[1]), Measure.of(found[2])]
        name = reading.peek("(?-i:[A-Z]{4})")
        if not name or re.findall("[A-Z]{2}", found[0]) != [name[0][:2], name[0][1:3]]:
            reading.doubt(found, "These were drawn as the base and the right side")
    width, height = _scaled(reading, given, [1, 0.6])
    corners: list[XY] = [(0, 0), (width, 0), (width, height), (0, height)]
    for index, side in enumerate(given):
        figure.name_side(text_of(side), corners[index], corners[index + 1])
    return corners


def _take_angle(reading: Reading) -> Measure | None:
    found = reading.take("(?:(?:‹1›|an) )?(?:(?:acute|obtuse) )?angle{IS}({NUM}°)", "({NUM}°) angle")
    angle = Measure.of(found[1]) if found else None
    if angle and not 15 <= (angle.size or 0) <= 165:
        raise Declined(f"A corner of {angle.text} cannot be felt; give one from 15° to 165°.")
    return angle


def _altitude(figure: Figure, top: XY, height: Measure | None) -> None:
    if height:
        figure.line(top, (top[0], 0), role="detail", dashed=True)
        figure.corners.append(Corner((top[0], 0), (top[0] + 1, 0), top, square=True))
        figure.names.append((height.text, (top[0], top[1] * 0.55), (1, 0)))


def _parallelogram(reading: Reading, figure: Figure, equal: bool) -> list[XY]:
    angle, height = _take_angle(reading), take_measure(reading, _HEIGHT, "high|tall")
    both = _two_sides(reading)
    base = both[0] if both else take_measure(reading, "base|bottom|length")
    side = (
        both[1]
        if both
        else take_measure(reading, "(?:slant(?:ed)? |sloping |each )?sides?(?: lengths?)?|slant height")
    )
    b, s, h = sizes(base, side, height)
    if equal and b and s and not math.isclose(b, s):
        raise Declined("The sides of a rhombus are equal; correct them.")
    b, s = (b or s, b or s) if equal else (b, s)
    sine = math.sin(math.radians(angle.size or 0)) if angle else None
    if s and h and (h > s or (sine and abs(s * sine / h - 1) > TOLERANCE)):
        raise Declined("The side, height and angle do not agree; correct one of them.")
    turn = math.radians(angle.size or 0) if angle else math.asin(h / s) if s and h else math.radians(62)
    (width, slant), true = proportions([b, s or (h and h / math.sin(turn))], [1, 1 if equal else 0.62], 5)
    reading.notes += [NOT_TO_SCALE] * (not true)
    x, y = slant * math.cos(turn), slant * math.sin(turn)
    corners: list[XY] = [(0, 0), (width, 0), (width + x, y), (x, y)]
    if height and not 0 < x < width:
        raise Declined("The height falls outside the base, which cannot be drawn; supply the art.")
    figure.name_side(text_of(base), corners[0], corners[1])
    figure.name_side(text_of(side), corners[1], corners[2])
    _altitude(figure, corners[3], height)
    if angle:
        figure.corners.append(Corner(corners[0], corners[1], corners[3], angle.text, angle.size == 90))
    return corners


def _trapezoid(reading: Reading, figure: Figure) -> list[XY]:
    right = bool(reading.take("right(?:[ -]angled)?(?= trapez)"))
    reading.take_all("isosceles", "horizontal", "and (?:are diagonal|marked as the (?:smaller|larger) base)")
    height = take_measure(
        reading, f"{_HEIGHT}|vertical line forms a right angle with both bases and", "high|tall"
    )
    if found := reading.take("(?:bases|parallel sides){IS}({MEASURE}{AND}{MEASURE})"):
        top, bottom = measures(found[1])
        top, bottom = (bottom, top) if (top.size or 0) > (bottom.size or math.inf) else (top, bottom)
        bases: list[Measure | None] = [top, bottom]
    else:
        bases = [
            take_measure(reading, "(?:top|upper|short(?:er)?|small(?:er)?)(?: base| side| length)?"),
            take_measure(reading, "(?:bottom|lower|long(?:er)?|larger?)(?: base| side| length)?|base"),
        ]
    leg = take_measure(reading, "(?:(?:slant(?:ed)?|sloping|equal|both) )?(?:legs?|sides?)(?: lengths?)?")
    a, b, h, slant = sizes(*bases, height, leg)
    if a and b and slant:
        run = abs(b - a) / (1 if right else 2)
        if slant <= run or (h and abs(math.hypot(run, h) / slant - 1) > TOLERANCE):
            raise Declined("The trapezoid's bases, sides and height do not agree; correct one of them.")
        h = math.sqrt(slant**2 - run**2)
    (a, b, h), true = proportions([a, b, h], [0.6, 1, 0.55], 5)
    reading.notes += [NOT_TO_SCALE] * (not true)
    left = 0 if right else (b - a) / 2
    corners: list[XY] = [(0, 0), (b, 0), (left + a, h), (left, h)]
    texts = [bases[1], leg, bases[0], height if right else leg]
    for index, side in enumerate(texts):
        figure.name_side(text_of(side), corners[index], corners[index - 3])
    if right:
        figure.corners.append(Corner(corners[0], corners[1], corners[3], square=True))
    else:
        _altitude(figure, (left, h) if left > 0.05 else (b * 0.25, h), height)
    return corners


def _decorate(reading: Reading, figure: Figure, corners: list[XY], kind: str) -> None:
    found = reading.take(
        "(?:vertices|corners){IS}({CAPITAL}(?:{AND}{CAPITAL})+)",
        f"(?<={kind} )(?:{{LABELLED}} )?((?-i:[A-Z](?: ?[A-Z]){{3,11}}))",
    )
    names = re.findall("[A-Z]", found[1]) if found else []
    if names and not len(names) == len(set(names)) == len(corners):
        raise Declined(f"The {kind} has {len(corners)} corners, each with its own name; correct them.")
    figure.polygon(corners, names)
    if kind in ("square", "rectangle") and reading.take("(?:(?:all )?‹4› )?right angles(?: marked)?"):
        figure.corners += [Corner(corners[i], corners[i - 3], corners[i - 1], square=True) for i in range(4)]
    if kind in ("square", "rhombus", *POLYGONS) and reading.take(
        "(?:all |‹4› )?equal sides(?: marked)?", "(?:tick|congruence) marks"
    ):
        figure.ticks += [(corners[i - 1], corners[i]) for i in range(len(corners))]
    if len(corners) != 4:
        return
    if reading.take("(?:both |its |‹2› )?diagonals(?!{IS}‹)"):
        figure.line(corners[0], corners[2], role="detail")
        figure.line(corners[1], corners[3], role="detail")
    elif found := reading.take(
        "(?P<dashed>dashed |dotted )?diagonal(?: line)?(?: (?P<ends>(?-i:[A-Z]{2})))?(?: running)?"
        "(?: from the (?P<from>top|bottom) (?P<side>left|right)(?: corner)? to the (?!(?P=from))\\w+ "
        "(?!(?P=side))\\w+(?: corner)?)?(?:{IS}(?P<size>{MEASURE}))?"
    ):
        first = int((found["from"], found["side"]) in (("top", "left"), ("bottom", "right")))
        if found["ends"]:
            first = int(set(found["ends"]) == set(names[1::2]))
            if set(found["ends"]) != set(names[first::2]):
                raise Declined(f"{found['ends']} is not a diagonal of the {kind}; correct it.")
        figure.line(corners[first], corners[first + 2], role="detail", dashed=bool(found["dashed"]))
        if found["size"]:
            diagonal = Measure.of(found["size"])
            figure.name_side(diagonal.text, corners[first + 2], corners[first])
            if diagonal.size and any(text[0].isdigit() for text, *_ in figure.names[:-1]):
                reading.doubt(found, "The diagonal's length was not checked against the sides")


def _round(reading: Reading, figure: Figure, kind: str) -> None:
    if kind in ("oval", "ellipse"):
        figure.line(*ellipse((0, 0), 1, squash=0.6))
        return
    half = kind == "semicircle"
    figure.line(*((*ellipse((0, 0), 1, 0, 180), (1, 0)) if half else ellipse((0, 0), 1)))
    sector = (
        None
        if half
        else reading.take(
            "(?:(?P<shaded>shaded) )?(?:sector|central angle|arc)(?: with| of| an?| central| angle)*{IS}"
            "(?P<size>{NUM}°)(?P<after> shaded)?",
            "(?P<size>{NUM}°) (?P<shaded>shaded )?(?:sector|central angle)(?P<after> shaded)?",
        )
    )
    dotted = (
        "(?:(?:dotted|dashed) )?line (?:running through the widest portion of the circle"
        "|from the center of the circle to a point on the circle) is"
    )
    dashed = bool(reading.take_all(dotted))
    parts = {}
    for name in ("radius", "diameter"):
        if measure := take_measure(reading, name, "across" if name == "diameter" else "(?!)"):
            parts[name] = measure
        elif reading.take(name):
            parts[name] = Measure(name if reading.said("label\\w+|parts") else "")
    radius, diameter = sizes(parts.get("radius"), parts.get("diameter"))
    if radius and diameter and not math.isclose(2 * radius, diameter, rel_tol=TOLERANCE):
        raise Declined("The diameter is not twice the radius; correct one of them.")
    centre = reading.take(
        "cent(?:re|er)(?: point)?(?: at| is)?(?: {LABELLED})?(?: (?P<name>{CAPITAL}))?",
        "(?<=circle )(?P<name>{CAPITAL})",
    )
    if centre or parts or sector:
        figure.dots.append((0, 0))
    if centre and (
        name := centre["name"]
        or (centre[0].split()[0] if reading.said("label\\w+|parts") and not reading.said("{NUM}") else "")
    ):
        figure.names.append((name, (0, 0), (-0.5, -1)))
    if "diameter" in parts:
        if not half:
            figure.line((-1, 0), (1, 0), role="detail", dashed=dashed)
        figure.names += [(parts["diameter"].text, (0.45 * (not half or bool(centre)), 0), (0, -1))] * bool(
            parts["diameter"].text
        )
    if "radius" in parts or sector:
        tip = polar((0, 0), 1, -60 if "diameter" in parts or half else 0)
        figure.line((0, 0), tip, role="detail", dashed=dashed)
        figure.name_side(text_of(parts.get("radius")), (0, 0), tip)
    if sector:
        angle = Measure.of(sector["size"])
        if not 10 <= (angle.size or 0) <= 350 or "diameter" in parts:
            raise Declined(
                f'"{sector.words()}" cannot be drawn; give a sector from 10° to 350°, with its radius.'
            )
        rim = ellipse((0, 0), 1, 0, angle.size or 0)
        figure.line((0, 0), rim[-1], role="detail")
        figure.corners.append(Corner((0, 0), rim[0], rim[-1], angle.text, angle.size == 90))
        figure.shaded += [((0, 0), *rim)] * bool(sector["shaded"] or sector["after"])
    if half:
        return
    labelled = reading.said("label\\w+|parts")
    if found := reading.take("chord(?: (?P<ends>(?-i:[A-Z]{2})))?"):
        ends = polar((0, 0), 1, 140), polar((0, 0), 1, 40)
        figure.line(*ends, role="detail")
        figure.names += [(name, end, end) for name, end in zip(found["ends"], ends, strict=False)]
        figure.names += [("chord", between(*ends), (0, 1))] * (labelled and not found["ends"])
    if reading.take("tangent(?: line)?"):
        figure.line((-0.9, 1), (0.9, 1), role="detail")
        figure.names += [("tangent", (0.5, 1), (0, 1))] * labelled
    if labelled and reading.take("(?:along the edge of the circle is the )?circumference"):
        figure.names.append(("circumference", (0, -1), (0, -1)))
    reading.take("parts")
