"""Reads the coordinate plane: points, lines, curves, polygons and shaded inequalities."""

import itertools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.ops import split

from tacbatch.diagrams.axes import Scale, printed
from tacbatch.diagrams.curves import Curve, sample
from tacbatch.diagrams.formula import Formula, Values, take_formulas, walk
from tacbatch.diagrams.plot import EDGE_VALUES, Plot, Region, Series, Spot
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.sketch import circle, closed
from tacbatch.diagrams.vocabulary import number, numbers, pairs, pattern, plain, span, tokens
from tacbatch.drawing.model import XY, Graphic, Path
from tacbatch.errors import Declined

ROUNDING = 0.051  # how far a decimal coordinate may be from its true value
MAX_DOTTED = 3  # a line through more points than this was described by them, not marked with them
MAX_POINTS = 60
FILLER = """coordinate coordinates co ordinate ordinates cartesian plane planes grid axes axis x y xy set point points
    same function equation whose inequality system blank empty paper located elsewhere answer"""

_PLANE = (
    r"co-?ordinate (?:plane|grid|system|axes)|cartesian|x[ -]?y[ -]+(?:plane|axes|grid)|{PAIR}|parabola"
    r"|(?:y|[fgh]\(x\)|[fgh] of x) ?[<>=]|(?:graph|plot)\w* (?:of |the line |the )?[^.]{0,20}[xy][^.]{0,20}[<>=]"
    r"|(?:blank|empty) (?:set of )?(?:graph|axes)|x-? ?(?:axis )?and y[ -]?ax[ei]s|y[ -]intercept"
    r"|(?:first|‹4›)[ -]quadrant|axes {RANGE}"
)
_POLYGONS = {
    **dict.fromkeys(("quadrilateral", "rectangle", "square", "parallelogram", "rhombus", "kite"), 4),
    **{"trapezoid": 4, "trapezium": 4, "triangle": 3, "pentagon": 5, "hexagon": 6, "polygon": 0},
}
_KIND = "(?:straight|horizontal|vertical|slanted|dashed|dotted|solid|broken|(?:up|down)ward[ -]opening|u[ -]shaped)"
_CURVE = "(?:line|parabola|curve|ray)"
_NEW = f"(?:(?:an?|another|the other|(?:an?|the) (?:second|third)|‹1›|and(?= line)) |^)(?:{_KIND},? )*{_CURVE}(?! is a| segment)"
_POINTS = r"(?:the )?(?:(?P<count>{INT}) )?(?:(?P<how>plotted|label+ed|marked) )?(?:points?,? )?"
_RUNS = "(?:(?:each|both|of the planes?) )*(?:(?:runs?|ranges?|go(?:es)?|extends?|running|ranging|going|is|are|numbered|scaled|label+ed|values) )*"


@dataclass
class _Scene:
    """What is on the plane, gathered before its range is settled."""

    spots: dict[XY, Spot] = field(default_factory=dict)
    named: dict[str, XY] = field(default_factory=dict)
    figures: list[Series] = field(default_factory=list)  # those with ends of their own
    graphs: list["_Graph"] = field(default_factory=list)

    def plot(self, at: XY, name: str | None = None, hollow: bool = False) -> None:
        if name or at not in self.spots:
            self.spots[at] = Spot(at, name, "ring" if hollow else "dot")
        if name:
            self.named[name] = at
        if len(self.spots) > MAX_POINTS:
            raise Declined(f"Over {MAX_POINTS} points cannot be told apart by touch; split the figure.")


@dataclass
class _Graph:
    """A line or curve that runs to the edge of the plane."""

    trace: Callable[[Scale, Scale], tuple[Path, list[XY]]]
    excess: Callable[[float, float], float]  # zero on it, and of one sign on each side
    landmarks: list[XY]  # what the plane must show, if the words give no range
    name: str | None = None
    dashed: bool = False
    side: int = 0  # the sign of `excess` where it is shaded
    arrows: bool = False
    start: float = -math.inf


def read(reading: Reading) -> Graphic | None:
    if not reading.said(_PLANE) or (reading.said("vectors?") and not reading.said("{PAIR}")):
        return None
    if not reading.said(r"{PAIR}|{RANGE}|[<>=]|blank|empty|intercept|quadrants?") and not reading.opens_with(
        _PLANE, FILLER
    ):
        return None
    if reading.said("{INT} (?:graphs|planes|grids)|(?:second|another) (?:graph|plane)"):
        raise Declined("The words describe several graphs; describe each as its own figure.")
    reading.ignore_colour()
    x, y, names, degrees = _ranges(reading)
    scene = _Scene()
    _named_points(reading, scene)
    _figures(reading, scene)
    symmetry = reading.take(
        r"(?:a )?(?:dashed |dotted )?(?:vertical )?(?:line representing the )?(?:axis|line) of symmetry(?:\. the line goes through the vertex)?"
        r"(?:(?: is| at|,|:)* x ?= ?(?P<x>{NUM}))?"
    )
    for piece in reading.split(f"^|{_NEW}"):
        names = _graphs(piece, scene, names, degrees, symmetry)
        _loose_points(piece, scene)
    reading.rejoin()
    reading.take(f"‹{len(scene.graphs)}› (?:straight )?(?:lines|parabolas|curves)")
    if len(scene.graphs) == 1:
        reading.take(f"(?:straight )?line (?:drawn|going) through ‹{len(scene.spots)}› points")
    if symmetry and not any(graph.dashed for graph in scene.graphs):
        reading.doubt(symmetry, "This could not be placed")
    blank = not (scene.spots or scene.figures or scene.graphs)
    if blank and (reading.unread(FILLER + " vertical horizontal first quadrant") and not x):
        if not reading.said("co-?ordinate (?:plane|grid)|parabola"):
            return None
        raise Declined("The words give no points or equation for the graph; add them.")
    if blank and not x and not y:
        reading.notes.append("The axes have no scale.")
        low = 0 if reading.take("first quadrant") else -1
        bare = Scale(low, 1, numbered=False)
        return reading.finish(Plot(bare, bare, cartesian=True).draw, filler=FILLER + " vertical horizontal")
    if blank and reading.unread(FILLER + " first quadrants quadrant"):
        reading.take("(?:‹4›|all ‹4›|first)[ -]quadrants?")
        if reading.unread(FILLER) and not reading.said("quadrants are"):
            raise Declined("What is on the graph was not understood; give its points or its equation.")
    x, y = _window(reading, scene, x, y)
    if reading.take(
        "(?:the )?(?:‹4› )?quadrants(?: are)? label+ed(?: I, II, III,? (?:and )?IV)?", "label+ed quadrants"
    ):
        corners = {"I": (x.high, y.high), "II": (x.low, y.high), "III": (x.low, y.low), "IV": (x.high, y.low)}
        scene.spots |= {
            (a * 0.75, b * 0.75): Spot((a * 0.75, b * 0.75), name, None) for name, (a, b) in corners.items()
        }
    reading.take("‹4›[ -]quadrants?", *["first[ -]quadrant"] * (x.low == y.low == 0))
    grid = not reading.take("(?:no|without)(?: a)? grid(?: ?lines)?")
    reading.take("grid ?lines")
    plot = _plot(reading, scene, replace(x, title=x.title or names[0]), replace(y, title=y.title or names[1]))
    reading.notes.append(EDGE_VALUES)
    return reading.finish(replace(plot, grid=grid).draw, filler=FILLER)


def _ranges(reading: Reading) -> tuple[Scale | None, Scale | None, tuple[str, str], bool]:
    """Each axis's scale if the words give it, the names of the variables, and whether x is in degrees."""
    scales: list[Scale | None] = [None, None]
    names, degrees = ["x", "y"], False
    turn = r"(?:-|negative )?(?:{NUM} ?)?π"
    if found := reading.take(
        f"(?:(?:for )?x )?(?:from|between) (?P<low>‹0›|{turn}) (?:to|and) (?P<high>{turn})"
    ):
        low, high = (
            (number(text) if tokens(text) else 1) * (-1 if text[0] in "-n" else 1)
            for text in (found["low"], found["high"])
        )
        Scale(low, high)
        halves = range(math.ceil(low * 2), math.floor(min(high, low + 12) * 2) + 1)
        texts = [
            re.sub(r"\b1π", "π", f"{n}π/2" if n % 2 else f"{n // 2}π").replace("-", "−") if n else "0"
            for n in halves
        ]
        ticks = tuple((n * math.pi / 2, text) for n, text in zip(halves, texts, strict=True))
        scales[0] = Scale(low * math.pi, high * math.pi, names=ticks)
    tail = "(?P<range>{RANGE})(?P<degrees>°)?(?:,? (?P<step>{STEP}))?"
    both = reading.take(
        f"(?:x-? ?(?:axis )?and y(?:[ -]?ax[ei]s)?|(?<!x-)(?<!y-)axes|(?:each|both) ax[ei]s):? {_RUNS}{tail}",
        f"{tail} (?:on|for|along|in) (?:both|each) (?:ax[ei]s|directions?)",
    )
    for index, (letter, word) in enumerate((("x", "horizontal"), ("y", "vertical"))):
        axis = f"(?:{letter}-? ?axis|{word} axis|(?:for )?{letter})"
        variable = "(?:(?:of the plane )?represents the variable (?P<name>{LETTER}) and )?"
        found = reading.take(
            f"{axis}:? {variable}{_RUNS}{tail}",
            f"{tail} (?:on|for|along) (?:the )?{axis}(?P<name>)",
            f"(?:for )?(?P<range>{{NUM}} ?<=? ?{letter} ?<=? ?{{NUM}})(?P<degrees>)(?P<step>)(?P<name>)",
        )
        if found and found["name"]:
            names[index] = found["name"]
        if found := found or both:
            scales[index], degrees = _scale(found), degrees or bool(found["degrees"])
    if not any(scales) and (found := reading.take(tail)):
        whole = reading.said(r"(?:plane|grid|axes|quadrant)[,:]? (?:\w+ )?\(?{RANGE}")
        scales, degrees = [_scale(found), _scale(found) if whole else None], bool(found["degrees"])
    if any(scales) and (found := reading.take("{STEP}")):
        scales = [scale and replace(scale, step=number(found[0])) for scale in scales]
    for index, letter in enumerate("xy"):
        if found := reading.take(f"{letter}[ -]?axis(?: is)? {{LABELLED}} ({{NAME}})"):
            names[index] = found.words(1)
    return scales[0], scales[1], (names[0], names[1]), degrees


def _scale(found: Found) -> Scale:
    return Scale(
        *span(found["range"]),
        step=number(found["step"]) if found["step"] else 90 if found["degrees"] else None,
    )


def _pair_text(text: str) -> str:
    return "({}, {})".format(*map(plain, tokens(text)))


def _named_points(reading: Reading, scene: _Scene) -> None:
    for found in reading.take_all(
        "(?:the )?(?:point )?(?P<at>{PAIR})(?: is)?(?: plotted and)?,? {LABELLED} (?P<name>{NAME}|{PAIR})(?! ?[=<>])",
        "(?P<name>{QUOTED})(?: is)?(?: plotted)? at (?P<at>{NUM} ?, ?{NUM})",
    ):
        name = _pair_text(found["name"]) if found["name"][0] == "(" else found.words("name")
        scene.plot(pairs(found["at"])[0], name)
    # Only the name is taken here, as a line or a polygon may go on to use the point.
    while found := reading.peek(
        "(?P<name>(?:{CAPITAL}|{QUOTED})(?: is)?(?: plotted| located)?(?: at| ?[=:])?) ?(?P<at>{PAIR})"
    ):
        scene.plot(pairs(found["at"])[0], re.split(r"(?<=.)[\" =:]", found["name"])[0].strip('"'))
        reading.drop(*found.match.span("name"))


def _corners(found: Found, scene: _Scene) -> list[XY]:
    if tokens(found["at"]):
        return pairs(found["at"])
    names = re.findall("[A-Z]'?", found["at"])
    if missing := [name for name in names if name not in scene.named]:
        raise Declined(f"Point {missing[0]} has no coordinates; add them.")
    return [scene.named[name] for name in names]


def _figures(reading: Reading, scene: _Scene) -> None:
    """Polygons, segments, vectors and circles."""
    shape = f"(?P<right>right[ -](?:angled )?)?(?P<kind>{'|'.join(_POLYGONS)})"
    letters = "(?-i:(?:[A-Z]'?){3,8})"
    for found in reading.take_all(
        f"{shape}(?: {letters})?(?:[,:]| with| has| whose| formed by| the| {{INT}}| vertices| corners| points| are| at)* (?P<at>{{PAIRS}})",
        f"{shape} (?P<at>{letters})",
        f"(?P<at>{{PAIRS}}),? (?:are )?(?:joined|connected) to (?:form|make) an? {shape}",
    ):
        corners = _corners(found, scene)
        _check_polygon(found, corners)
        scene.figures.append(Series(closed(corners)))
        for corner in corners:
            scene.plot(corner)
    for found in reading.take_all(
        "(?:(?P<way>horizontal|vertical) )?(?P<kind>(?:line )?segment|line(?= connects)|vector|arrow)(?: (?-i:[A-Z]{2}))?"
        "(?: drawn)? (?:from|connects|connecting|joins|joining|between|with end ?points) (?:the points )?(?P<at>{PAIR}(?: to | and |, ){PAIR})",
        "(?P<way>)(?P<kind>segment) (?P<at>(?-i:[A-Z]{2}))",
        "(?P<way>)(?P<kind>vector) (?P<at>{PAIR})",
    ):
        ends = [(0.0, 0.0), *_corners(found, scene)][-2:]
        if ends[0] == ends[1] or (
            found["way"] and ends[0][found["way"][0] in "hH"] != ends[1][found["way"][0] in "hH"]
        ):
            raise Declined(f'The ends do not fit the segment: "{found.words()}".')
        pointed = found["kind"].lower() in ("vector", "arrow")
        scene.figures.append(Series(tuple(ends), arrows=(False, pointed)))
        for end in () if pointed else ends:
            scene.plot(end)
    centre = "cent(?:re|er)e?d?(?: at| on| is)? (?P<at>{PAIR}|the origin)"
    radius = "radius{IS}(?P<radius>{NUM})(?: units?)?"
    for found in reading.take_all(
        f"circle,?(?: with)? {centre},?(?: and| with)* {radius}",
        f"circle,?(?: with| of)? {radius},?(?: and| with)* {centre}",
    ):
        middle = (pairs(found["at"]) or [(0.0, 0.0)])[0]
        if number(found["radius"]) <= 0:
            raise Declined("A circle's radius must be above zero; correct it.")
        scene.figures.append(Series(circle(middle, number(found["radius"]))))
        scene.plot(middle)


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


def _loose_points(reading: Reading, scene: _Scene) -> None:
    for found in reading.take_all(
        "(?:(?P<open>open|hollow)|closed|solid) (?:circle|dot|point)s? at (?P<at>{PAIRS})"
    ):
        for at in pairs(found["at"]):
            scene.spots.pop(at, None)
            scene.plot(at, hollow=bool(found["open"]))
    for found in reading.take_all(
        f"{_POINTS}(?:(?:are|is|shown|marked|plotted|located) )*(?:at )?(?P<at>{{PAIRS}})"
        "(?P<after>(?: are| is)?(?: plotted and)? label+ed)?(?P<joined>,? (?:are )?(?:joined|connected)(?: in order)?(?: by (?:line )?segments| by (?:straight )?lines)?)?"
    ):
        _plot_all(reading, found, scene, labelled="label" in found[0].lower())
        if found["joined"]:
            scene.figures.append(Series(tuple(pairs(found["at"]))))
    if scene.spots and reading.take("(?:the )?origin(?: is)? (?:marked|plotted|label+ed)"):
        scene.plot((0, 0))


def _plot_all(reading: Reading, found: Found, scene: _Scene, labelled: bool) -> None:
    listed = pattern("{PAIR}").findall(found["at"])
    if found["count"] and number(found["count"]) != len(listed):
        reading.doubt(found, f"{len(listed)} points are listed, which is not the number stated")
    for text in listed:
        at = pairs(text)[0]
        scene.plot(at, _pair_text(text) if labelled and at not in scene.named.values() else None)


def _graphs(
    piece: Reading, scene: _Scene, names: tuple[str, str], degrees: bool, symmetry: Found | None
) -> tuple[str, str]:
    """Reads the words on one line or curve, and any formulas among them. Gives the variables' names."""
    slope = piece.take("(?:slope|gradient|m){IS}({NUM})")
    cuts = piece.take_all(
        "(?P<axis>[xy])[ -]intercepts?(?: at)?{IS}(?P<at>{NUM})",
        "(?:cross|cut|intercept|meet)\\w* the (?P<axis>[xy])[ -]?axis at (?P<at>{NUM})",
        *["(?P<axis>b) ?= ?(?P<at>{NUM})"] * bool(slope),
    )
    through = [(number(cut["at"]), 0.0) if cut["axis"] in "xX" else (0.0, number(cut["at"])) for cut in cuts]
    asymptotes = piece.take_all(
        "(?:vertical |horizontal )?asymptotes?(?: at| is|:)? (?P<axis>[xy]) ?= ?(?P<at>{NUM})"
    )
    formulas = take_formulas(piece)
    vertex = piece.take(
        "(?:vertex|turning point|(?:lowest|highest) point(?: on the curve)?|minimum|maximum)(?: is| at| of| the point|:)* ?({PAIR})"
    )
    start = piece.take("(?:begins|starts|starting) (?:at|from) (?:the point )?({PAIR})")
    through += _through(piece, scene)
    curved = piece.said("parabola|u[ -]shaped")
    if curved:
        for found in piece.take_all("(?:roots|zeros|x[ -]intercepts)(?: at| of| are)? ({NUMS})"):
            through += [(root, 0.0) for root in numbers(found[1])]
        for found in piece.take_all(
            "(?:(?P<count>{INT}) )?(?:other )?(?:points|(?:[xy][ -])?intercepts?)(?: are| is| plotted| located| on the curve| at)* ?(?P<at>{PAIRS})"
        ):
            _plot_all(piece, found, scene, labelled=False)
            through += pairs(found["at"])
    given = [pairs(found[1])[0] for found in (vertex, start) if found] + through
    graphs = []
    for formula in formulas:
        names = _variables(formula, names)
        graphs.append(_from_formula(Curve(formula, names, degrees)))
    if not graphs and curved and given:
        graphs.append(_parabola(given, bool(vertex)))
    elif not graphs and (given or slope) and not piece.said("curve"):
        graphs.append(_line(piece, given, number(slope[1]) if slope else None))
    elif not graphs and (given or slope):
        raise Declined("Points alone do not fix a curve; give its equation.")
    if not graphs:
        return names
    graph = graphs[-1]
    if slope and not math.isclose(_slope(graph), number(slope[1]), abs_tol=1e-6):
        raise Declined(f'The line does not have the slope given: "{slope.words()}".')
    for at in given:
        if not any(_lies_on(each, at) for each in graphs):
            what = graph.name or ("one parabola" if curved else "one line")
            raise Declined(
                f"({printed(at[0])}, {printed(at[1])}) and the other values are not on {what}; correct them."
            )
    graph.landmarks += given
    graph.start = given[0][0] if start else graph.start
    for at in given if len(given) <= MAX_DOTTED or curved else ():
        scene.plot(at)
    _looks(piece, graphs)
    for each in graphs:
        each.name = each.name if len(graphs) + len(scene.graphs) > 1 or piece.said("label+ed") else None
    scene.graphs += graphs
    for found in asymptotes:
        at = number(found["at"])
        scene.graphs.append(
            replace(_straight((at, at), (0, 1) if found["axis"] in "xX" else (1, 0)), dashed=True)
        )
    if symmetry and (vertex or symmetry["x"]):
        at = number(symmetry["x"]) if symmetry["x"] else given[0][0]
        if abs(graph.excess(at - 1, 0) - graph.excess(at + 1, 0)) > ROUNDING:
            raise Declined("The axis of symmetry does not go through the vertex; correct one of them.")
        scene.graphs.append(replace(_straight((at, 0), (0, 1)), dashed=True))
    return names


def _through(piece: Reading, scene: _Scene) -> list[XY]:
    passes = "(?:(?:pass(?:es|ing)?|go(?:es|ing)|runs|running|drawn) )?(?:through|joining|connecting)"
    points = []
    for found in piece.take_all(
        f"{passes} (?P<origin>the origin(?:{{AND}})?)?{_POINTS}(?P<at>{{PAIRS}})(?P<also>{{AND}}the origin)?",
        "(?:(?:intercept|cross|cut|meet)\\w* the [xy][ -]?axis|[xy][ -]intercept)(?: at| of)? (?P<origin>)(?P<count>)(?P<how>)(?P<at>{PAIR})(?P<also>)",
        *["(?<=line )from (?P<origin>)(?P<count>)(?P<how>)(?P<at>{PAIR} to {PAIR})(?P<also>)"],
    ):
        points += pairs(found["at"]) + [(0.0, 0.0)] * bool(found["origin"] or found["also"])
        if found["how"] or found["count"]:
            _plot_all(piece, found, scene, labelled="label" in found["how"])
    if piece.take(f"{passes} the origin"):
        points.append((0.0, 0.0))
    if found := piece.take(
        f"{passes} (?:points )?(?P<at>{{CAPITAL}}(?:{{AND}}{{CAPITAL}})+)", "(?<=line )(?P<at>(?-i:[A-Z]{2}))"
    ):
        points += _corners(found, scene)
    if found := piece.take(
        f"{passes} (?:them|(?:all|both|the|these)(?: the)?(?: {{INT}})?(?: label+ed| plotted)? points)(?! on)"
    ):
        _loose_points(piece, scene)
        if tokens(found[0]) and number(found[0]) != len(scene.spots):
            piece.doubt(found, f"{len(scene.spots)} points are plotted, which is not the number stated")
        points += scene.spots
    return points


def _variables(formula: Formula, names: tuple[str, str]) -> tuple[str, str]:
    used = formula.variables
    if (
        len(used) == 2
        and formula.sides[0][0] == "variable"
        and not set(used) <= set(names)
        and names == ("x", "y")
    ):
        names = used[1], used[0]
    if not used or not set(used) <= set(names) or len(formula.relations) > 1:
        raise Declined(f"{formula.text} cannot be graphed; give numbers for every letter but x and y.")
    return names


def _from_formula(curve: Curve) -> _Graph:
    relation = curve.formula.relations[0]
    graph = _Graph(curve.trace, lambda x, y: float(curve.excess(x, y)), [], curve.formula.text)
    graph.dashed, graph.side = relation in "<>", {"<": -1, ">": 1, "=": 0}[relation[0]]
    if ellipse := curve.ellipse():
        (x, y), (across, up) = ellipse
        graph.landmarks = [(x - across, y - up), (x + across, y + up)]
    elif function := curve.solved(for_y=True):
        xs = np.linspace(-20, 20, 161)
        ys = function(xs)
        steps = np.sign(np.round(np.diff(ys), 9))
        turns = np.flatnonzero(steps[:-1] * steps[1:] < 0) + 1
        waves = any(node[0] == "call" for side in curve.formula.sides for node in walk(side))
        marks = [80, *turns[: 0 if waves and len(turns) > 2 else 4]]
        graph.landmarks = [(float(xs[i]), float(ys[i])) for i in marks if np.isfinite(ys[i])]
    elif function := curve.solved(for_y=False):
        graph.landmarks = [(x, 0) for x in function(np.zeros(1)).tolist() if math.isfinite(x)]
    return graph


def _straight(at: XY, along: XY) -> _Graph:
    def trace(x: Scale, y: Scale) -> tuple[Path, list[XY]]:
        scale, index = (x, 0) if along[0] else (y, 1)
        reaches = ((end - at[index]) / along[index] for end in (scale.low, scale.high))
        return tuple((at[0] + along[0] * t, at[1] + along[1] * t) for t in reaches), []

    size = math.hypot(*along)
    return _Graph(trace, lambda x, y: ((y - at[1]) * along[0] - (x - at[0]) * along[1]) / size, [])


def _line(piece: Reading, given: list[XY], slope: float | None) -> _Graph:
    points = list(dict.fromkeys(given))
    if len(points) > 1:
        first, last = min(points), max(points)
        return _straight(first, (last[0] - first[0], last[1] - first[1]))
    upright, level = (
        piece.said(f"{word}|parallel to the {axis}[ -]?axis")
        for word, axis in (("vertical", "y"), ("horizontal", "x"))
    )
    if not points or (slope is None and upright == level):
        raise Declined(
            "The words do not fix the line; give two points, a point and a slope, or its equation."
        )
    return _straight(points[0], (1, slope) if slope is not None else (level, upright))


def _parabola(given: list[XY], from_vertex: bool) -> _Graph:
    # Whole-number points come first, as the others may have been rounded.
    points = sorted(dict(given).items(), key=lambda at: any(value != round(value) for value in at))
    others = [at for at in points if at[0] != given[0][0]]
    if from_vertex and others:
        (h, k), (x, y) = given[0], others[0]
        a = (y - k) / (x - h) ** 2
    elif len(points) >= 3:
        (x0, y0), (x1, y1), (x2, y2) = points[:3]
        a = ((y2 - y0) / (x2 - x0) - (y1 - y0) / (x1 - x0)) / (x2 - x1)
        h = (x0 + x1) / 2 - (y1 - y0) / (x1 - x0) / (2 * a) if a else 0
        k = y0 - a * (x0 - h) ** 2
    else:
        raise Declined(
            "The words do not fix the parabola; give its equation, or its vertex and another point."
        )
    if not a:
        raise Declined("The points are not on one parabola; correct them.")

    def height(x: Values) -> Values:
        return a * (x - h) ** 2 + k

    return _Graph(lambda x, y: (sample(height, x, y), []), lambda x, y: y - a * (x - h) ** 2 - k, [(h, k)])


def _lies_on(graph: _Graph, at: XY) -> bool:
    dx, dy = (ROUNDING if value != round(value) else 1e-6 for value in at)
    around = [
        graph.excess(at[0] + i * dx, at[1] + j * dy) for i, j in itertools.product((-1, 0, 1), repeat=2)
    ]
    around = [value for value in around if math.isfinite(value)]
    return bool(around) and min(around) <= 1e-9 and max(around) >= -1e-9


def _gradient(graph: _Graph, at: XY = (0, 0)) -> XY:
    here = graph.excess(*at)
    return graph.excess(at[0] + 1, at[1]) - here, graph.excess(at[0], at[1] + 1) - here


def _slope(graph: _Graph) -> float:
    across, up = _gradient(graph)
    return -across / up if up else math.inf


def _looks(piece: Reading, graphs: list[_Graph]) -> None:
    """Reads how the last graph is drawn, and checks each remark on its shape against its values."""
    graph = graphs[-1]
    slope, (across, up) = _slope(graph), _gradient(graph)
    bend = -(graph.excess(1, 0) + graph.excess(-1, 0) - 2 * graph.excess(0, 0)) * up
    remarks = {
        "horizontal|(?:running )?parallel to the x[ -]?axis": abs(slope) < 1e-9,
        "vertical|(?:running )?parallel to the y[ -]?axis": math.isinf(slope),
        "(?:extending )?from the (?:bottom|lower) left to(?:wards?)? the (?:top|upper) right|positive slope": 0
        < slope
        < math.inf,
        "(?:extending )?from the (?:top|upper) left to(?:wards?)? the (?:bottom|lower) right|negative slope": slope
        < 0,
        "upward[ -]opening|open(?:s|ing) up(?:wards?)?": bend > 0,
        "downward[ -]opening|open(?:s|ing) down(?:wards?)?": bend < 0,
    }
    if len(graphs) == 1:
        for source, true in remarks.items():
            for found in piece.take_all(source):
                if not true:
                    raise Declined(
                        f'The values given do not fit the words "{found.words()}"; correct one of them.'
                    )
        if found := piece.take("all other points with (first|second) coordinate ({NUM})"):
            value = number(found[2])
            if not all(_lies_on(graph, (value, t) if found[1] == "first" else (t, value)) for t in (0, 1)):
                raise Declined(f'The line does not go through "{found.words()}"; correct the description.')
        inequality = bool(graph.side)
        _shading(piece, graph, across, up)
        if found := piece.take("(?P<broken>dashed|dotted|broken)|solid"):
            if inequality and graph.dashed != bool(found["broken"]):
                raise Declined(f"A {found[0]} line does not fit the inequality; correct one of them.")
            graph.dashed = bool(found["broken"])
    if piece.take("arrows?(?:heads)?(?: (?:on|at) both ends)?(?: pointing to the outside of the figure)?"):
        graph.arrows = True
    piece.take_all(
        f"(?:(?:straight|slanted|u[ -]shaped|quadratic|linear) )*{_CURVE}s?(?: is a)?|straight|slanted|(?:the other|another|second|‹1›)(?= {_KIND}| {_CURVE})"
    )
    piece.take("^(?:the other|another|(?:an?|the) (?:second|third)|‹1›)")


def _shading(piece: Reading, graph: _Graph, across: float, up: float) -> None:
    where = "(?:to the |on the )?(?P<way>above|below|under|left|right)(?: of)?(?: the (?:line|curve|parabola)| it)?"
    found = piece.take(
        f"(?:region|area|half[ -]plane|coordinate plane|side) {where}(?: is)? shaded",
        f"shad(?:ed?|ing)(?: the)?(?: region| area)? {where}",
    )
    if found:
        sign = {"above": up, "below": -up, "under": -up, "right": across, "left": -across}[
            found["way"].lower()
        ]
        if not abs(sign) > 1e-12 or graph.side * sign < 0:
            raise Declined(f'The shading does not fit the line or its inequality: "{found.words()}".')
        graph.side = 1 if sign > 0 else -1


def _window(reading: Reading, scene: _Scene, x: Scale | None, y: Scale | None) -> tuple[Scale, Scale]:
    """The scales, each chosen to show everything where the words give none."""
    points = [*scene.spots, *(at for figure in scene.figures for at in figure.points)]
    if x and y:
        for a, b in points:
            if not (x.holds(a) and y.holds(b)):
                raise Declined(
                    f"({printed(a)}, {printed(b)}) is beyond the ends of the axes; correct one of them."
                )
        return x, y
    if x and not points and not scene.graphs:
        return x, x
    reading.notes.append("The range of the axes was chosen to fit the graph.")
    points += [at for graph in scene.graphs for at in graph.landmarks]
    first = reading.said("first[ -]quadrant") or (not scene.graphs and all(min(at) >= 0 for at in points))

    def fitted(values: list[float]) -> Scale:
        reach = max(4, math.ceil(max(map(abs, values), default=0))) + 1
        return Scale.around([reach, 0 if first and min(values, default=0) >= 0 else -reach])

    if x and scene.graphs:
        wide = Scale(-1e6, 1e6)
        heights = np.array(
            [b for graph in scene.graphs for _, b in graph.trace(x, wide)[0] if abs(b) < 1e6] or [0]
        )
        low, high = np.percentile(heights, [10, 90])
        tame = np.ptp(heights) <= 8 * (high - low)
        low, high = (heights.min(), heights.max()) if tame else (-5, 5)
        y = Scale.around([math.floor(low + 1e-9), math.ceil(high - 1e-9), 1, *(b for _, b in scene.spots)])
    xs, ys = [a for a, _ in points], [b for _, b in points]
    if not x and not y and fitted(ys).span <= 2 * fitted(xs).span <= 4 * fitted(ys).span:
        xs = ys = xs + ys
    x, y = x or fitted(xs), y or fitted(ys)
    return _window(reading, scene, x, y)


def _plot(reading: Reading, scene: _Scene, x: Scale, y: Scale) -> Plot:
    window = shapely.box(x.low, y.low, x.high, y.high)
    series, spots, shaded = list(scene.figures), list(scene.spots.values()), None
    for graph in scene.graphs:
        points, holes = graph.trace(replace(x, low=max(x.low, graph.start)), y)
        runs = [list(run) for gap, run in itertools.groupby(points, lambda at: math.isnan(at[1])) if not gap]
        lines = shapely.MultiLineString([run for run in runs if len(run) > 1])
        if not lines.intersection(window).length:
            raise Declined("A line or curve lies wholly beyond the ends of the axes; give a wider range.")
        series.append(Series(points, graph.name, dashed=graph.dashed, arrows=(graph.arrows, graph.arrows)))
        spots += [Spot(at, symbol="ring") for at in holes]
        if graph.side:
            if len(lines.geoms) > 1:
                raise Declined("The region of a graph with gaps cannot be shaded; supply the art.")
            inner = window.buffer(-min(x.span, y.span) * 1e-6, join_style="mitre")
            sides = [
                part
                for part in split(inner, lines).geoms
                if graph.excess(*part.point_on_surface().coords[0]) * graph.side > 0
            ]
            if len(sides) == len(split(inner, lines).geoms):
                raise Declined("The graph does not divide the plane, so cannot be shaded; supply the art.")
            shaded = (
                shapely.union_all(sides) if shaded is None else shaded.intersection(shapely.union_all(sides))
            )
    regions = []
    if shaded is not None:
        reading.take_all(
            "(?:solution|feasible|overlap(?:ping)?|shaded?|shading)(?: region| area| set)?|region|inequalities"
        )
        parts = [part for part in shapely.get_parts(shaded) if part.area > 0]
        if any(part.interiors for part in parts):
            raise Declined("The outside of a closed curve cannot be shaded; supply the art.")
        regions = [Region(tuple(part.exterior.coords)) for part in parts]
        if sum(bool(graph.side) for graph in scene.graphs) > 1:
            reading.notes.append("Only the region that meets every inequality is shaded.")
    return Plot(x, y, tuple(series), tuple(spots), tuple(regions), cartesian=True)
