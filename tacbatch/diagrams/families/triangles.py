"""Triangles, solved from the sides and angles that the words give."""

import math
import re

from tacbatch.diagrams.geometry import NOT_TO_SCALE, Corner, Figure, proportions
from tacbatch.diagrams.phrases import (
    TOLERANCE,
    Measure,
    measures,
    sizes,
    take_dimensions,
    take_measure,
    text_of,
)
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.trigonometry import (
    BASE,
    HYPOTENUSE,
    LEFT,
    RIGHT,
    TOP,
    UPRIGHT,
    Triangle,
    solved_angles,
)
from tacbatch.diagrams.vocabulary import pattern
from tacbatch.drawing.model import XY, Graphic
from tacbatch.errors import Declined

NARROWEST = 14.0  # degrees; a thinner triangle is opened out
FILLER = (
    "above triangle side sides length lengths vertices vertex geometric shape outline angle angles angled"
)

_KINDS = "right|isosceles|equilateral|scalene|acute|obtuse"
_ANGLE = r"(?:{QUOTED}|(?:{TERM}|{NUM}|\({TERM}\)) ?°|{LETTER}(?: degrees)?|\?)"
_LOOSE_ANGLE = f"(?:{_ANGLE}|{{NUM}})"
_VERTICES = r"(?-i:[A-Z] ?[A-Z] ?[A-Z])(?![\w=])"


def read(reading: Reading) -> Graphic | None:
    if not reading.opens_with("triangles?", f"{FILLER} {_KINDS.replace('|', ' ')} similar large small"):
        return None
    if reading.said("triangles"):
        return _pair(reading)
    if reading.said("^(?:a )?triangle{AND}a [a-z]+(?:{AND}a [a-z]+)*"):
        return None
    reading.ignore_colour()
    if reading.said("attached|inscribed|inside|semi-?circle|rectangle|trapezoid|circle"):
        if not reading.said("{NUM}"):
            return None
        raise Declined("The words do not fix a figure made of several shapes; supply its art.")
    reading.expect_one("triangle")
    triangle = _take_triangle(reading)
    if reading.unread(FILLER) and not (
        triangle.kinds or triangle.names or any(triangle.sides + triangle.angles)
    ):
        reading.pass_over("triangle", FILLER)
        return None
    return reading.finish(_figure(reading, triangle).draw, filler=FILLER)


def _pair(reading: Reading) -> Graphic | None:
    """Two named triangles, side by side. Similar ones share a shape, and keep their ratio if it is known."""
    if not reading.take("‹2› (?:similar )?triangles(?: side by side)?", "similar triangles"):
        return None
    sized = "(?:(?:larger|smaller|first|second) )?"
    pieces = reading.split(
        rf"(?:the {sized}triangle is label+ed|(?<!of )triangle|the vertices of the triangle on the "
        rf"(?:left|right) are label+ed) (?={_VERTICES}|{{CAPITAL}},)"
    )
    if len(pieces) != 2:
        raise Declined(
            "The two triangles are not told apart; name each, as in 'triangle ABC ..., triangle DEF ...'."
        )
    similar = reading.said("similar|same shape")
    reading.take_all("they appear to be the same shape", "‹2› sides are given for each triangle", "above")
    small = [piece.said("smaller triangle") for piece in pieces]
    if found := reading.take("but the triangle on the right is (smaller|larger)"):
        small = [found[1].lower() == "larger", found[1].lower() == "smaller"]
    for piece in pieces:
        piece.take_all("(?:larger|smaller|first|second) (?=triangle)", "on the (?:left|right)")
    triangles = [_take_triangle(piece) for piece in pieces]
    lengths = [sizes(*triangle.sides) for triangle in triangles]
    ratios = [b / a for a, b in zip(*lengths, strict=True) if a and b]
    if similar and ratios and max(ratios) > min(ratios) * (1 + TOLERANCE):
        raise Declined(
            "The sides of the two triangles are not in one ratio, so they are not similar; correct them."
        )
    ratio = ratios[0] if ratios else 0.7 if small[1] else 1.4 if small[0] else 1
    for triangle, own, other, factor in zip(
        triangles, lengths, lengths[::-1], (1 / ratio, ratio), strict=True
    ):
        for index, side in enumerate(triangle.sides):
            if (similar or len(ratios) == 1) and ratios and not own[index] and (size := other[index]):
                triangle.sides[index] = Measure(
                    side.text if side else "",
                    size * factor,
                    next((each.unit for each in triangle.sides if each), ""),
                )
    if not (similar and ratios) or not 0.5 <= ratio <= 2:
        reading.notes.append(NOT_TO_SCALE)
    ratio = min(max(ratio, 0.5), 2)
    figure = _figure(reading, triangles[0])
    _figure(reading, triangles[1], figure, (0, -ratio - 0.55), ratio)
    return reading.finish(figure.draw, filler=FILLER)


def _take_triangle(reading: Reading) -> Triangle:
    triangle = Triangle(
        {
            found[1].lower()
            for found in reading.take_all(f"({_KINDS})(?:[ -]angled?)?(?=,?(?: [a-z]+)? triangle)")
        }
    )
    _take_names(reading, triangle)
    if reading.take(
        "(?<!from the )(?<!touching the )(?<!opposite the )(?<!from )(?<!touching )(?<!opposite )"
        "(?:the )?right angle(?: is)?(?: marked| shown| label+ed)?(?: with (?:a|the) (?:small )?"
        "(?:box|square|angle symbol))?(?! at)"
    ):
        triangle.kinds.add("right")
    if "right" in triangle.kinds and (
        found := reading.take("(?:and label+ed|(?:the )?largest angle(?: is)? {LABELLED}) (‹90›°)")
    ):
        triangle.angles[LEFT] = Measure.of(found[1])
    _take_sides(reading, triangle)
    _take_angles(reading, triangle)
    return triangle


def _take_names(reading: Reading, triangle: Triangle) -> None:
    if found := reading.take(f"(?<=triangle )(?:is )?(?:{{LABELLED}} )?({_VERTICES})"):
        triangle.names = re.findall("[A-Z]", found[1])
    if found := reading.take(
        "(?:vertices|corners)(?: of the triangle)?{IS}({NAME}{AND}{NAME}{AND}{NAME})",
        "(?<=triangle ){LABELLED} ({CAPITAL}{AND}{CAPITAL}{AND}{CAPITAL})",
    ):
        triangle.names = [name.strip('"') for name in pattern("{NAME}").findall(found[1])]
    if found := reading.take(
        "each (?:angle|vertex) is label+ed,(?: clockwise,)? {QUOTED}{AND}{QUOTED}{AND}{QUOTED}",
        r"clockwise beginning at the top, each vertex is label+ed\. the top vertex is label+ed {QUOTED}"
        "(?:{AND}the next vertex is label+ed {QUOTED}){2}",
    ):
        triangle.names = [pattern("{QUOTED}").findall(found[0])[i].strip('".,') for i in (0, 2, 1)]
    if not triangle.names:
        named = reading.find_all(r"(?<![\w'])(?-i:[A-Z]{2})(?= ?=)")
        triangle.names = sorted({letter for found in named for letter in found[0]})
        triangle.names *= len(triangle.names) == 3
    if len(set(triangle.names)) < len(triangle.names):
        raise Declined("Two vertices of the triangle have one name; correct it.")
    right = reading.take(
        "right[ -]angled? (?:is )?at (?:vertex )?(?P<at>{CAPITAL})",
        "angle (?:(?-i:[A-Z](?=[A-Z]{2})))?(?P<at>(?-i:[A-Z]))(?-i:[A-Z])? (?:is )?(?:a |the )?right angle",
    )
    square = right or reading.peek(
        "angle (?:(?-i:[A-Z](?=[A-Z]{2})))?(?P<at>(?-i:[A-Z]))(?-i:[A-Z])?{IS}‹90›°?"
    )
    if square:
        triangle.kinds.add("right")
        turn = triangle.vertex(square["at"])
        triangle.names = [triangle.names[(turn + step) % 3] for step in (-1, 0, 1)]
    elif "right" in triangle.kinds and triangle.names:
        if longest := reading.peek("hypotenuse ((?-i:[A-Z]{2}))"):
            other = [name for name in triangle.names if name not in longest[1]]
            triangle.names = [longest[1][0], other[0], longest[1][1]] if len(other) == 1 else triangle.names
            reading.take("hypotenuse")
        elif len(reading.find_all(r"(?-i:[A-Z]{2}){IS}{NUM}")) == 3:
            triangle.kinds ^= {"right", "right somewhere"}
        else:
            reading.doubts.append(
                f"The words do not say where the right angle is; it is drawn at {triangle.names[LEFT]}."
            )


def _take_sides(reading: Reading, triangle: Triangle) -> None:
    found: Found | None
    sides, size = triangle.sides, "(?P<size>{MEASURE})(?!°)"
    for found in reading.take_all(
        f"(?:(?:side|base) )?(?P<a>(?-i:[A-Z]))(?P<b>(?-i:[A-Z]))(?: ?= ?(?P<also>(?-i:[A-Z]{{2}})))?"
        f"(?= ?[=:]| is| of| ‹| label){{IS}}{size}",
        f"(?:length|distance|side) (?:from|of|between) (?P<a>{{CAPITAL}}) (?:to|and) (?P<b>{{CAPITAL}})"
        f"(?P<also>){{IS}}{size}",
    ):
        for ends in filter(None, (found["a"] + found["b"], found["also"])):
            if ends[0] == ends[1] or len(ends) != 2:
                raise Declined(f"{ends} is not a side of the triangle; correct it.")
            triangle.put(
                sides, Measure.of(found["size"]), 3 - triangle.vertex(ends[0]) - triangle.vertex(ends[1])
            )
    place = (
        "|".join(
            re.escape(name) for name in triangle.names if len(name) > 1 and name.replace(" ", "").isalpha()
        )
        or "(?!)"
    )
    for found in reading.take_all(
        f"(?:length|distance|side)(?: that extends| extending)? from (?P<start>{place}) to (?!(?P=start))"
        f"(?P<b>{place}){{IS}}{size}"
    ):
        triangle.put(
            sides,
            Measure.of(found["size"]),
            3 - triangle.vertex(found["start"]) - triangle.vertex(found["b"]),
        )
    for found in reading.take_all(
        f"(?:across from|opposite)(?: angle| vertex)? (?P<a>{{CAPITAL}}){{IS}}{size}"
    ):
        triangle.put(sides, Measure.of(found["size"]), triangle.vertex(found["a"]))
    for found in (
        reading.take_all(f"(?:side )?(?P<a>(?-i:[abc])) ?= ?{size}")
        if "right" not in triangle.kinds or triangle.names
        else ()
    ):
        side = Measure.of(found["size"])
        index = triangle.vertex(found["a"].upper()) if triangle.names else "abc".index(found["a"])
        triangle.put(sides, Measure(f"{found['a']} = {side.text}", side.size, side.unit), index)
    if reading.said("hypotenuse|legs") and not triangle.kinds & {"isosceles", "right somewhere"}:
        triangle.kinds.add("right")
    right = "right" in triangle.kinds
    longest = reading.take(f"(?:the )?side {{LABELLED}} {size} is the hypotenuse")
    listed = "(?P<list>{MEASURE}(?!°)(?:{AND}{MEASURE}(?!°)){%s})(?: long)?"
    if found := reading.take(
        f"(?:(?:‹3› )?sides?|side lengths|lengths)(?: measur\\w+)?{{IS}}{listed % 2}",
        f"(?<=triangle)[:,]? {listed % 2}",
        r"(?P<list>{INT}-{INT}-{INT})(?<!‹90›)",
    ):
        three = measures(_shared_unit(found["list"].replace("›-‹", "›, ‹")))
        if right and longest and Measure.of(longest["size"]) in three:
            three.sort(key=lambda side: side == Measure.of(longest["size"]))
        elif right and all(sizes(*three)):
            three = [
                side
                for _, side in sorted(zip(sizes(*three), three, strict=True), key=lambda pair: pair[0] or 0)
            ]
        elif right and three[2].text != "c":
            reading.doubt(
                found, f"The words do not say which is the hypotenuse; it is drawn as {three[2].text}"
            )
        elif all(sizes(*three)) and not triangle.names:
            odd = [side for side in three if three.count(side) == 1]
            three.sort(key=lambda side: side in odd if len(odd) == 1 else side.size or 0)
            three = [three[0], three[2], three[1]]
        order = (UPRIGHT, BASE, HYPOTENUSE) if right or all(sizes(*three)) else range(3)
        for index, side in zip(order, three, strict=True):
            triangle.put(sides, side, index)
    elif longest:
        triangle.put(sides, Measure.of(longest["size"]), HYPOTENUSE)
    if right:
        triangle.put(
            sides,
            take_measure(
                reading,
                "hypotenuse(?: connecting the ‹2›)?|longest side|side (?:across from(?: the right angle)?"
                "|opposite the right angle)",
            ),
            HYPOTENUSE,
        )
        triangle.put(
            sides,
            take_measure(
                reading,
                "height|vertical (?:leg|side)(?: on the left)?|(?:short |long )?leg is vertical and",
                "high|tall",
            ),
            UPRIGHT,
        )
        # An acute angle that the words do not place goes at the lower right.
        if not triangle.names:
            triangle.put(sides, take_measure(reading, "opposite(?: side| leg)?"), UPRIGHT)
            triangle.put(sides, take_measure(reading, "adjacent(?: side| leg)?"), BASE)
    else:
        triangle.height = take_measure(
            reading, "(?:(?:dashed|dotted|perpendicular|vertical) )*(?:height|altitude)", "high|tall"
        )
    triangle.put(
        sides,
        take_measure(
            reading,
            "horizontal (?:leg|side)(?:, the base,| at the bottom)?|base(?! angle)|bottom(?: side)?",
            "wide",
        ),
        BASE,
    )
    free = (
        (UPRIGHT, BASE)
        if right
        else (UPRIGHT, HYPOTENUSE)
        if sides[BASE] or "isosceles" in triangle.kinds
        else (UPRIGHT, BASE, HYPOTENUSE)
    )
    legs = "(?:legs?|(?:(?:equal|shorter|other) )?sides?(?: lengths?)?(?: touching(?: the right angle)?)?)"
    two = take_dimensions(reading) if right else []
    if found := reading.take(f"(?:‹2› )?{legs}{{IS}}{listed % 1}"):
        two = measures(_shared_unit(found["list"]))
    elif found := reading.take(
        f"(?:(?:both|‹2›|all|all ‹3›) )?(?:legs|(?:equal )?sides|each (?:side|leg))"
        f"(?: lengths?)?{{IS}}{size}(?: each| long)?"
    ):
        two = [Measure.of(found["size"])] * 2
        if "equilateral" in triangle.kinds or found[0].lower().startswith("all"):
            free, two = (UPRIGHT, BASE, HYPOTENUSE), two[:1] * 3
    for side in two:
        triangle.put(sides, side, *free)
    which = "(?:(?:‹1›|another|the other|the (?:short|long)(?:er)?|the (?:second|third))(?: of the)? )?"
    for found in reading.take_all(
        f"{which}{legs}{{IS}}{size}",
        *[f"the other{{IS}}{size}"] * reading.said("‹1› (?:of the )?(?:leg|side)s?"),
    ):
        triangle.put(
            sides, Measure.of(found["size"]), *((BASE,) if "equilateral" in triangle.kinds else free)
        )


def _shared_unit(text: str) -> str:
    """In "3, 4 and 5 cm" the unit belongs to all."""
    units = pattern("(?<=›) ?{UNIT}").findall(text)
    return (
        re.sub("›(?=,| and)", "›" + units[0], text) if len(units) == 1 and text.endswith(units[0]) else text
    )


def _take_angles(reading: Reading, triangle: Triangle) -> None:
    found: Found | None

    def angle(text: str) -> Measure:
        return Measure.of(text + "°" if text.endswith("›") else text)

    angles = triangle.angles
    for found in reading.take_all(
        f"angle (?:at )?(?:(?-i:[A-Z](?=[A-Z]{{2}})))?(?P<at>(?-i:[A-Z]))(?-i:[A-Z])?(?= ?[=:]| is| of| ‹"
        f"| label| measur){{IS}}(?P<size>{_LOOSE_ANGLE})",
        "(?P<at>{CAPITAL}) ?= ?(?P<size>{NUM}°)",
        f"(?:angle (?:of )?)?(?P<size>{_ANGLE})(?: angle)? at (?P<at>{{CAPITAL}})",
    ):
        triangle.put(angles, angle(found["size"]), triangle.vertex(found["at"]))
    if found := reading.take(f"base angles?{{IS}}({_LOOSE_ANGLE})(?!{{AND}}‹)"):
        triangle.put(angles, angle(found[1]), LEFT)
        triangle.put(
            angles, angle(found[1]) if "isosceles" in triangle.kinds or "angles" in found[0] else None, RIGHT
        )
    if found := reading.take(f"(?:apex|top|vertex) angle{{IS}}({_LOOSE_ANGLE})"):
        triangle.put(angles, angle(found[1]), TOP)
    if found := reading.take(
        f"included angle{{IS}}({_LOOSE_ANGLE})", f"(?:angle{{IS}})?({_ANGLE})(?: angle)? between them"
    ):
        given = [index for index, side in enumerate(triangle.sides) if side]
        if len(given) != 2:
            raise Declined(f'"{found.words()}" needs just two sides to lie between; correct the description.')
        triangle.put(angles, angle(found[1]), 3 - sum(given))
    if "isosceles" in triangle.kinds and (
        found := reading.take("‹2› ({NUM}°) angles", "‹2› (?:equal )?angles of ({NUM}°)")
    ):
        triangle.put(angles, angle(found[1]), LEFT)
        triangle.put(angles, angle(found[1]), RIGHT)
    loose = reading.take_all(
        f"(?:(?:‹[123]›|the third|the other|another|unknown|missing|acute|interior|base) )*angles?{{IS}}"
        f"(?P<list>{_LOOSE_ANGLE}(?:{{AND}}{_LOOSE_ANGLE}){{0,2}})",
        r"(?P<list>{INT}°?-{INT}°?-‹90›°?)",
        "(?P<list>{NUM}°)",
    )
    values = [
        angle(text)
        for found in loose
        for text in pattern(_LOOSE_ANGLE).findall(found["list"].replace("-‹", ", ‹"))
    ]
    if any(value.size == 90 for value in values) and not any(triangle.sides):
        triangle.kinds.add("right")
    for value in values:
        square = value.size == 90 and "right" in triangle.kinds
        triangle.put(
            angles,
            value,
            *((LEFT,) if square else (RIGHT, TOP) if "right" in triangle.kinds else (LEFT, RIGHT, TOP)),
        )
    legs = triangle.sides[BASE] or triangle.sides[UPRIGHT]
    sided = (
        (legs and not reading.said("opposite|adjacent")) if "right" in triangle.kinds else any(triangle.sides)
    )
    if (
        (triangle.names or sided)
        and "equilateral" not in triangle.kinds
        and any(each.size != 90 for each in values)
    ):
        reading.doubt(loose[0], "The words do not say which corner has this angle")


def _figure(
    reading: Reading, triangle: Triangle, figure: Figure | None = None, origin: XY = (0, 0), scale: float = 1
) -> Figure:
    figure = figure or Figure()
    angles = solved_angles(reading, triangle)
    square = [abs(angle - 90) < 1 and bool(triangle.kinds & {"right", "right somewhere"}) for angle in angles]
    if min(angles) < NARROWEST:
        reading.notes.append(NOT_TO_SCALE)
        angles = [max(angle, NARROWEST) for angle in angles]
        widest = max((i for i in range(3) if not square[i]), key=angles.__getitem__)
        angles[widest] -= sum(angles) - 180
    (base, _, upright), _ = proportions([math.sin(math.radians(angle)) for angle in angles], [1, 1, 1], 100)
    turn = math.radians(angles[LEFT])
    apex = upright * math.cos(turn), upright * math.sin(turn)
    corners = [(origin[0] + x * scale, origin[1] + y * scale) for x, y in (apex, (0, 0), (base, 0))]
    figure.polygon(corners, triangle.names)
    for i, (side, angle) in enumerate(zip(triangle.sides, triangle.angles, strict=True)):
        after, before = corners[i - 2], corners[i - 1]
        figure.name_side(text_of(side), after, before)
        if angle or square[i]:
            figure.corners.append(
                Corner(
                    corners[i],
                    after,
                    before,
                    text_of(angle),
                    square[i] or bool(angle and angle.size == 90),
                )
            )
        equal = any(abs(angles[i] - angles[j]) < 0.5 for j in range(3) if j != i)
        if equal and triangle.kinds & {"isosceles", "equilateral"}:
            figure.ticks.append((after, before))
    if figure.ticks:
        reading.take_all("(?:tick|hash|congruence) marks", "(?:‹[23]› )?equal sides")
    if triangle.height:
        top, foot = corners[TOP], (corners[TOP][0], origin[1])
        nearer, farther = sorted(corners[1:], key=lambda corner: abs(corner[0] - foot[0]))
        figure.line(top, foot, role="detail", dashed=True)
        if not corners[LEFT][0] <= foot[0] <= corners[RIGHT][0]:
            figure.line(nearer, foot, role="detail", dashed=True)
        figure.corners.append(
            Corner(foot, *((farther, top) if farther[0] > foot[0] else (top, farther)), square=True)
        )
        figure.names.append(
            (triangle.height.text, (foot[0], foot[1] + (top[1] - foot[1]) * 0.4), (farther[0] - foot[0], 0))
        )
    return figure
