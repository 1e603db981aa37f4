"""Reads the points, polygons, segments and circles on a coordinate plane."""

import re

import numpy as np
import shapely

from tacbatch.diagrams.families.plane.scene import Scene
from tacbatch.diagrams.plot import Series
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.sketch import circle, closed
from tacbatch.diagrams.vocabulary import number, pairs, pattern, plain, tokens
from tacbatch.drawing.model import XY
from tacbatch.errors import Declined

_POLYGONS = {
    **dict.fromkeys(("quadrilateral", "rectangle", "square", "parallelogram", "rhombus", "kite"), 4),
    **{"trapezoid": 4, "trapezium": 4, "triangle": 3, "pentagon": 5, "hexagon": 6, "polygon": 0},
}
POINTS = r"(?:the )?(?:(?P<count>{INT}) )?(?:(?P<how>plotted|label+ed|marked) |unlabel+ed )?(?:points?,? )?"


def _pair_text(text: str) -> str:
    return "({}, {})".format(*map(plain, tokens(text)))


def take_named_points(reading: Reading, scene: Scene) -> None:
    found: Found | None
    for found in reading.take_all(
        "(?:the )?(?:point )?(?P<at>{PAIR})(?: is)?(?: plotted and)?,? {LABELLED} (?P<name>{NAME}|{PAIR})"
        "(?! ?[=<>])",
        "(?P<name>{QUOTED})(?: is)?(?: plotted)? at (?P<at>{NUM} ?, ?{NUM})",
    ):
        name = _pair_text(found["name"]) if found["name"][0] == "(" else found.words("name")
        scene.plot(pairs(found["at"])[0], name)
    across, up = (
        "(?P<x>{NUM}) units? to the (?P<way>left|right) of",
        "(?P<y>{NUM}) units? (?P<height>above|below)",
    )
    for found in reading.take_all(
        f"the point {{LABELLED}} (?P<name>{{NAME}}) is {across} the origin and {up} the origin"
        f"(?: and is located in quadrant (?P<quadrant>I+|IV))?"
    ):
        at = (
            number(found["x"]) * (-1 if found["way"] == "left" else 1),
            number(found["y"]) * (-1 if found["height"] == "below" else 1),
        )
        if found["quadrant"] not in ("", (("III", "II"), ("IV", "I"))[at[0] > 0][at[1] > 0]):
            raise Declined(f'The point is not in that quadrant: "{found.words()}".')
        scene.plot(at, found.words("name"))
    # Only the name is taken here, as a line or a polygon may go on to use the point.
    while found := reading.peek(
        "(?P<name>(?:{CAPITAL}|{QUOTED})(?: is)?(?: plotted| located)?(?: at| ?[=:])?) ?(?P<at>{PAIR})"
    ):
        scene.plot(pairs(found["at"])[0], re.split(r"(?<=.)[\" =:]", found["name"])[0].strip('"'))
        reading.drop(*found.match.span("name"))


def named_corners(found: Found, scene: Scene) -> list[XY]:
    if tokens(found["at"]):
        return pairs(found["at"])
    names = re.findall("[A-Z]'?", found["at"])
    if missing := [name for name in names if name not in scene.named]:
        raise Declined(f"Point {missing[0]} has no coordinates; add them.")
    return [scene.named[name] for name in names]


def take_figures(reading: Reading, scene: Scene) -> None:
    """Polygons, segments, vectors and circles."""
    shape = f"(?P<right>right[ -](?:angled )?)?(?P<kind>{'|'.join(_POLYGONS)})"
    letters = "(?-i:(?:[A-Z]'?){3,8})"
    for found in reading.take_all(
        f"{shape}(?: {letters})?(?:[,:]| with| has| whose| formed by| the| {{INT}}| vertices| corners"
        f"| points| are| at)* (?P<at>{{PAIRS}})",
        f"{shape} (?P<at>{letters})",
        f"(?P<at>{{PAIRS}}),? (?:are )?(?:joined|connected) to (?:form|make) an? {shape}",
    ):
        corners = named_corners(found, scene)
        _check_polygon(found, corners)
        scene.figures.append(Series(closed(corners)))
        for corner in corners:
            scene.plot(corner)
    for found in reading.take_all(
        "(?:(?P<way>horizontal|vertical) )?(?P<kind>(?:line )?segment|line(?= connects)|vector|arrow)"
        "(?: (?-i:[A-Z]{2}))?"
        "(?: drawn)? (?:from|connects|connecting|joins|joining|between|with end ?points) (?:the points )?"
        "(?P<at>{PAIR}(?: to | and |, ){PAIR})",
        "(?P<way>)(?P<kind>segment) (?P<at>(?-i:[A-Z]{2}))",
        "(?P<way>)(?P<kind>vector) (?P<at>{PAIR})",
    ):
        ends = [(0.0, 0.0), *named_corners(found, scene)][-2:]
        if ends[0] == ends[1] or (
            found["way"] and ends[0][found["way"][0] in "hH"] != ends[1][found["way"][0] in "hH"]
        ):
            raise Declined(f'The ends do not fit the segment: "{found.words()}".')
        pointed = found["kind"].lower() in ("vector", "arrow")
        scene.figures.append(Series(tuple(ends), arrows=(False, pointed)))
        scene.guides += [] if pointed else ends
    centre = "cent(?:re|er)e?d?(?: at| on| is)? (?P<at>{PAIR}|the origin)"
    radius = "radius{IS}(?P<radius>{NUM})(?: units?)?"
    for found in reading.take_all(
        f"circle,?(?: with| has| a)* {centre},?(?: and| with| a)* {radius}",
        f"circle,?(?: with| of| has| a)* {radius},?(?: and| with| a)* {centre}",
    ):
        middle = (pairs(found["at"]) or [(0.0, 0.0)])[0]
        if number(found["radius"]) <= 0:
            raise Declined("A circle's radius must be above zero; correct it.")
        scene.figures.append(Series(circle(middle, number(found["radius"]))))
        scene.plot(middle)
        reading.take("circle(?= graphed)")


def _check_polygon(found: Found, corners: list[XY]) -> None:
    kind = found["kind"].lower()
    fits = len(corners) == (_POLYGONS[kind] or max(3, len(corners)))
    fits = fits and shapely.Polygon(corners).is_valid and shapely.Polygon(corners).area > 0
    if fits:
        edges = np.diff(closed(corners), axis=0)
        square = np.isclose((edges * np.roll(edges, 1, axis=0)).sum(axis=1), 0)
        equal = np.allclose(np.hypot(*edges.T), np.hypot(*edges[0]))
        tests = {"rectangle": square.all(), "square": square.all() and equal, "rhombus": equal}
        tests["parallelogram"] = np.allclose(edges[0], -edges[2])
        fits = bool(tests.get(kind, True)) and (square.any() or not found["right"])
    if not fits:
        raise Declined(f'The points, in the order given, do not make that shape: "{found.words()}".')


def take_points(reading: Reading, scene: Scene) -> None:
    for found in reading.take_all(
        "(?:(?P<open>open|hollow)|closed|solid) (?:circle|dot|point)s? at (?P<at>{PAIRS})"
    ):
        for at in pairs(found["at"]):
            scene.spots.pop(at, None)
            scene.plot(at, hollow=bool(found["open"]))
    for found in reading.take_all(
        f"(?:dots mark off )?{POINTS}(?:which are label+ed by their ordered pairs )?"
        f"(?:(?:are|is|shown|drawn|marked|plotted|located) )*(?:at )?(?P<at>{{PAIRS}})"
        "(?P<after>(?: are| is)?(?: plotted and)? label+ed)?(?P<joined>,? (?:are )?(?:joined|connected)"
        "(?: in order)?(?: (?:by|with) (?:a )?(?:(?:line )?segments?|(?:straight )?lines))?)?"
    ):
        plot_all(reading, found, scene, labelled=bool(pattern("label+ed").search(found[0])))
        if found["joined"]:
            scene.figures.append(Series(tuple(pairs(found["at"]))))
    if scene.spots and reading.take("(?:the )?origin(?: is)? (?:marked|plotted|label+ed)"):
        scene.plot((0, 0))


def plot_all(reading: Reading, found: Found, scene: Scene, labelled: bool) -> None:
    listed = pattern("{PAIR}").findall(found["at"])
    if found["count"] and number(found["count"]) != len(listed):
        reading.doubt(found, f"{len(listed)} points are listed, which is not the number stated")
    for text in listed:
        at = pairs(text)[0]
        scene.plot(at, _pair_text(text) if labelled and at not in scene.named.values() else None)
