"""Angles, pairs of lines, and lone segments and rays."""

import itertools
import re

from tacbatch.diagrams.geometry import Corner, Figure, at_angle
from tacbatch.diagrams.phrases import Measure
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.vocabulary import pattern
from tacbatch.drawing.model import Graphic
from tacbatch.errors import Declined

NARROWEST = 8.0
FILLER = "angle angles measuring measures arc vertex between rays arms adjacent pair other"
# The sizes that each kind of angle may have, and the one drawn if the words give none.
KINDS = {
    "acute": (0, 90, 45),
    "right": (90, 90, 90),
    "obtuse": (90, 180, 130),
    "straight": (180, 180, 180),
    "reflex": (180, 360, 235),
}
TOTALS = {
    "complementary": 90,
    "supplementary|on a (?:straight )?line|linear pair": 180,
    "(?:around|round|at) a point": 360,
}

_SIZE = r"(?:(?:{TERM}|{NUM}) ?°|{TERM}(?<!(?-i:[A-Z]))|\?)"
_ORIGIN = (0.0, 0.0)


def read(reading: Reading) -> Graphic | None:
    kinds = " ".join(
        [
            *KINDS,
            "parallel perpendicular intersecting complementary supplementary vertical vertically opposite",
        ]
    )
    if not reading.opens_with("angles?|lines?|segment|ray", f"{FILLER} {kinds}"):
        return None
    figure = Figure()
    if reading.said("(?:parallel|perpendicular|intersecting) lines|vertical(?:ly opposite)? angles"):
        _two_lines(reading, figure)
    elif reading.said("angles?"):
        _angles(reading, figure)
    elif found := reading.take(
        "(?P<kind>(?:line )?segment|ray) (?P<ends>(?-i:[A-Z]{2}))(?:,?{IS}(?P<size>{LENGTH})(?: long)?)?",
        "(?P<kind>line segment)(?P<ends>)(?P<size>)",
    ):
        ray = found["kind"].lower() == "ray"
        figure.dots += [_ORIGIN, (0.7 if ray else 1, 0)]
        figure.names += [(name, at, (0, -1)) for name, at in zip(found["ends"], figure.dots, strict=False)]
        figure.rays += [(_ORIGIN, (1, 0), False)] * ray
        figure.line(*figure.dots)
        if found["size"]:
            figure.name_side(Measure.of(found["size"]).text, *figure.dots[::-1])
            reading.notes.append("Not drawn to scale.")
    if not (figure.lines or figure.rays) or (reading.unread(FILLER) and not reading.said("°|transversal")):
        return None
    return reading.finish(figure.draw, filler=FILLER)


def _take_sizes(reading: Reading) -> list[Measure]:
    found = reading.take_all(f"(?:‹1› (?:angle )?(?:is |of |{{LABELLED}} )*)?({_SIZE})")
    found += [] if found else reading.take_all("(?<=of )({NUM})")
    return [Measure.of(each[1] + "°" * each[1].endswith("›") * each[1].startswith("‹")) for each in found]


def _angles(reading: Reading, figure: Figure) -> None:
    named = reading.take("(?<=angle )(?-i:[A-Z]{3}|[A-Z])(?![\\w'])")
    total = next((size for source, size in TOTALS.items() if reading.take(source)), None)
    kind = reading.take(f"({'|'.join(KINDS)})(?= angle)")
    reading.take("‹[234]›(?= (?:adjacent )?angles)", *["="] * bool(named))
    called = None if total else reading.take("(?<=° ){LABELLED} ({LETTER})")
    given = _take_sizes(reading)
    if called and len(given) == 1:
        given = [Measure(called[1], given[0].size)]
    elif called:
        reading.doubt(called, "This is not drawn")
    if total:
        given += [Measure("")] * (2 - len(given))
        unknown = sum(each.size is None for each in given)
        rest = total - sum(each.size or 0 for each in given)
        if rest <= 0 if unknown else abs(rest) > 0.01:
            raise Declined(f"The angles do not add up to {total}°; correct them.")
        shares = itertools.cycle([0.62, 0.38] if unknown == 2 else [1 / max(unknown, 1)])
        sizes = [each.size or rest * next(shares) for each in given]
        reading.notes += ["Not drawn to scale."] * (unknown > 1)
    elif len(given) > 1 or not (kind or given or named):
        return
    else:
        low, high, usual = KINDS[kind[1].lower()] if kind else (0, 360, 50)
        sizes = [(given[0].size if given else None) or usual]
        if not (low < sizes[0] < high or low == sizes[0] == high):
            raise Declined(f"{given[0].text} is not such an angle; correct it.")
    if min(sizes) < NARROWEST or 360 - max(sizes) < NARROWEST:
        raise Declined(f"An angle under {NARROWEST:g}° cannot be felt; describe it in words.")
    turns = [0.0, *itertools.accumulate(sizes)]
    figure.rays += [(_ORIGIN, at_angle(turn), False) for turn in turns if turn < 359.9]
    for index, (start, end) in enumerate(itertools.pairwise(turns)):
        name = given[index].text or None if given else None
        figure.corners.append(Corner(_ORIGIN, at_angle(start), at_angle(end), name, end - start == 90))
    if named:
        letters = re.findall("[A-Z]", named[0])
        figure.names.append((letters[len(letters) // 2], _ORIGIN, at_angle(turns[-1] / 2 + 180)))
        for letter, turn, side in zip(
            letters[::2] if len(letters) == 3 else (), (turns[-1], 0), (90, -90), strict=False
        ):
            figure.dots.append(at_angle(turn, 0.72))
            figure.names.append((letter, figure.dots[-1], at_angle(turn + side)))


def _two_lines(reading: Reading, figure: Figure) -> None:
    reading.take_all(
        "‹2›(?= [a-z]+ lines)",
        "(?:parallel|perpendicular|intersecting) lines|vertical(?:ly opposite)? angles",
    )
    names = reading.take("{LETTER} and {LETTER}(?! ?°)") if reading.said("lines {LETTER} and") else None
    parallel = reading.said("parallel")
    cut = (
        reading.take("(?:(?:cut|crossed|intersected) by )?(?:a )?transversal(?: (?P<name>{LETTER})(?! ?°))?")
        if parallel
        else None
    )
    numbered = reading.take(
        f"(?:numbered|label+ed)?(?: angles)? ?‹1› ?(?:to|through|-) ?‹{8 if parallel else 4}›(?: numbered)?"
    )
    given = _take_sizes(reading) if cut or not parallel else []
    square = reading.said("perpendicular")
    slope = 90 if square else next((each.size for each in given if each.size), 62)
    if not 20 <= slope <= 160:
        raise Declined("Lines that cross at under 20° cannot be labelled by touch; supply the art.")
    crossings = [at_angle(slope, 0.4), at_angle(slope, -0.4)] if parallel else [_ORIGIN]
    for (_, y), name in itertools.zip_longest(
        crossings, pattern("{LETTER}").findall(names[0]) if names and parallel else ()
    ):
        figure.rays.append(((-1, y), (1, y), True))
        figure.names += [(name, (1, y), (1, 0))] * bool(name)
    if cut or not parallel:
        figure.rays.append((at_angle(slope, -1), at_angle(slope), True))
        figure.names += [(cut["name"], at_angle(slope), at_angle(slope))] if cut and cut["name"] else []
    if names and not parallel:
        figure.names += [(names[0][0], (1, 0), (1, 0)), (names[0][-1], at_angle(slope), at_angle(slope))]
    wedges = [
        (at, a, b)
        for at in crossings
        for a, b in ((slope, 180), (0, slope), (180, 180 + slope), (180 + slope, 360))
    ]
    if numbered:
        for index, (at, a, b) in enumerate(wedges):
            figure.names.append((str(index + 1), at_angle((a + b) / 2, 0.12, at), at_angle((a + b) / 2)))
    elif square:
        figure.corners.append(Corner(_ORIGIN, (1, 0), (0, 1), square=True))
        reading.take("right angle")
    opposite = len(given) == 2 and reading.said("vertical(?:ly opposite)? angles")
    if opposite and given[0].size and given[1].size and given[0].size != given[1].size:
        raise Declined("Vertical angles are equal; correct them.")
    for each, (at, a, b) in zip(given[: 1 + opposite], wedges[1:], strict=False):
        figure.corners.append(Corner(at, at_angle(a, 1, at), at_angle(b, 1, at), each.text))
    if given and (parallel or len(given) > 1 + opposite):
        reading.doubts.append(
            f"The words do not place the angles; only {given[0].text} is marked, at the upper right."
        )
