"""Reads the lines and curves on a coordinate plane, and checks what is said of them."""

import itertools
import math
import re
from dataclasses import replace

import numpy as np

from tacbatch.diagrams.axes import Scale, printed
from tacbatch.diagrams.curves import Curve, sample, zeros
from tacbatch.diagrams.families.plane.points import POINTS, named_corners, plot_all, take_points
from tacbatch.diagrams.families.plane.scene import Graph, Scene
from tacbatch.diagrams.formula import Formula, Node, Values, take_formulas, walk
from tacbatch.diagrams.plot import Spot
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.vocabulary import number, numbers, pairs, tokens
from tacbatch.drawing.model import XY, Path
from tacbatch.errors import Declined

ROUNDING = 0.051  # how far a decimal coordinate may be from its true value
MAX_DOTTED = 3  # a line through more points than this was described by them, not marked with them
_KIND = (
    "(?:straight|horizontal|vertical|slanted|dashed|dotted|solid|broken|(?:up|down)ward[ -]opening"
    "|u[ -]shaped)"
)
_FROM, _TO = "(?:extending )?from the", "to(?:wards?)? the"
_CURVE = "(?:line|parabola|curve|ray)"
NEW_CURVE = (
    f"(?:(?<!as )(?<!line is )(?:an?|another|the other|(?:an?|the) (?:second|third)|‹1›|and(?= line)) |^)"
    f"(?:{_KIND},? )*{_CURVE}(?! segment)"
)


def mark_features(reading: Reading, scene: Scene, found: Found) -> None:
    """Marks a graph's vertex, intercepts or crossing points, where the words ask without giving them."""
    asked, heights = found[0].lower(), [graph.height for graph in scene.graphs if graph.height]
    if len(heights) != len(scene.graphs) or len(heights) != 1 + ("intersection" in asked):
        return reading.doubt(found, "This is not marked")
    height, grid = heights[0], np.linspace(-50, 50, 2001)
    xs: list[float] = []
    if "intersection" in asked:
        xs += zeros(lambda x: height(x) - heights[1](x), grid)
    if re.search("vertex|turning", asked):
        xs += zeros(lambda x: height(x + 0.01) - height(x - 0.01), grid)
    if re.search("roots|zeros|(?<!y[ -])intercept", asked):
        xs += zeros(height, grid)
    if re.search("(?<!x[ -])intercept", asked):
        xs.append(0)
    points = [
        (round(x, 6) + 0, round(y, 6) + 0)
        for x, y in zip(xs, height(np.array(xs)).tolist(), strict=True)
        if math.isfinite(y)
    ]
    if not 0 < len(points) <= 6:
        return reading.doubt(found, "This is not marked")
    for x, y in points:
        exact = round(x, 2) == x and round(y, 2) == y
        name = f"({printed(round(x, 2))}, {printed(round(y, 2))})" if "label" in asked else None
        scene.plot((x, y), name)
        reading.notes += ["Coordinates are rounded to two decimal places."] * bool(name and not exact)
    return None


def take_graphs(
    piece: Reading, scene: Scene, names: tuple[str, str], degrees: bool, symmetry: Found | None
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
    domains = piece.take_all(
        "(?:for|if|when|where) (?:(?P<low>{NUM}) ?(?P<above><=?) ?)?x ?(?P<relation>[<>]=?) ?(?P<end>{NUM})"
    )
    for found in piece.take_all(
        "(?<!line )(?:from|to|at|between|when|where|if) [xy] ?= ?{NUM}(?! ?(?:[-+*/^(]|[a-z](?![a-z])))"
    ):
        piece.doubt(found, "This names a place, and nothing is drawn for it")
    formulas = take_formulas(piece)
    vertex = piece.take(
        "(?:vertex|turning point|(?:lowest|highest) point(?: on the curve)?|minimum|maximum)(?: is| at| of"
        "| the point|:)* ?({PAIR})"
    )
    start = piece.take("(?:begins|starts|starting) (?:at|from) (?:the point )?({PAIR})")
    through += _through(piece, scene)
    curved = piece.said("parabola|u[ -]shaped")
    if curved:
        for found in piece.take_all("(?:roots|zeros|x[ -]intercepts)(?: at| of| are)? ({NUMS})"):
            through += [(root, 0.0) for root in numbers(found[1])]
        for found in piece.take_all(
            "(?:(?P<count>{INT}) )?(?:other )?(?:points|(?:[xy][ -])?intercepts?)(?: are| is| plotted"
            "| located| on the curve| at)* ?(?P<at>{PAIRS})"
        ):
            plot_all(piece, found, scene, labelled=False)
            through += pairs(found["at"])
    given = [pairs(found[1])[0] for found in (vertex, start) if found] + through
    graphs = []
    for formula in formulas:
        names = _variables(formula, names)
        graphs.append(_from_formula(Curve(formula, names, degrees)))
    for found in domains:
        before = [
            graph
            for graph, formula in zip(graphs, formulas, strict=True)
            if formula.position < found.position
        ]
        _restrict(before[-1] if before else None, found, scene)
    if len({bool(graph.side) for graph in graphs}) > 1:
        piece.doubts.append("The words mix equations and inequalities; check that each is meant as a graph.")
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
        if not any(lies_on(each, at) for each in graphs):
            what = graph.name or ("one parabola" if curved else "one line")
            raise Declined(
                f"({printed(at[0])}, {printed(at[1])}) and the other values are not on {what}; correct them."
            )
    graph.landmarks += given
    graph.start = pairs(start[1])[0][0] if start else graph.start
    if curved:
        for at in given:
            scene.plot(at)
    elif len(given) <= MAX_DOTTED:
        scene.guides += given
    _looks(piece, graphs)
    for each in graphs:
        each.name = each.name if len(graphs) + len(scene.graphs) > 1 or piece.said("label+ed") else None
    scene.graphs += graphs
    for found in asymptotes:
        place = number(found["at"])
        scene.graphs.append(
            replace(_straight((place, place), (0, 1) if found["axis"] in "xX" else (1, 0)), dashed=True)
        )
    if symmetry and (vertex or symmetry["x"]):
        place = number(symmetry["x"]) if symmetry["x"] else given[0][0]
        if abs(graph.excess(place - 1, 0) - graph.excess(place + 1, 0)) > ROUNDING:
            raise Declined("The axis of symmetry does not go through the vertex; correct one of them.")
        scene.graphs.append(replace(_straight((place, 0), (0, 1)), dashed=True))
    return names


def _restrict(graph: Graph | None, found: Found, scene: Scene) -> None:
    """Cuts a function to its domain, with a dot at each end that is included and a ring at any other."""
    if not graph or not graph.height or graph.side or math.isfinite(graph.start) or math.isfinite(graph.end):
        raise Declined(f'"{found.words()}" follows no single function; put it after its equation.')
    ends = [(number(found["end"]), found["relation"])]
    ends += [(number(found["low"]), found["above"].replace("<", ">"))] if found["low"] else []
    for x, relation in ends:
        graph.start, graph.end = (x, graph.end) if relation[0] == ">" else (graph.start, x)
        at = x, round(float(graph.height(np.array(x))), 9)
        if math.isfinite(at[1]) and (relation.endswith("=") or at not in scene.spots):
            scene.spots[at] = Spot(at, symbol="dot" if relation.endswith("=") else "ring")
    graph.landmarks = [at for at in graph.landmarks if graph.start <= at[0] <= graph.end]
    graph.name = None


def _through(piece: Reading, scene: Scene) -> list[XY]:
    found: Found | None
    passes = "(?:(?:pass(?:es|ing)?|go(?:es|ing)|runs|running|drawn) )?(?:through|joining|connecting)"
    points = []
    for found in piece.take_all(
        f"{passes} (?P<origin>the origin(?:{{AND}})?)?{POINTS}(?P<at>{{PAIRS}})(?P<also>{{AND}}the origin)?",
        "(?:(?:intercept|cross|cut|meet)\\w* the [xy][ -]?axis|[xy][ -]intercept)(?: at| of)? (?P<origin>)"
        "(?P<count>)(?P<how>)(?P<at>{PAIR})(?P<also>)",
        *["(?<=line )from (?P<origin>)(?P<count>)(?P<how>)(?P<at>{PAIR} to {PAIR})(?P<also>)"],
    ):
        points += pairs(found["at"]) + [(0.0, 0.0)] * bool(found["origin"] or found["also"])
        if found["how"] or found["count"]:
            plot_all(piece, found, scene, labelled="label" in found["how"])
    for found in piece.take_all(
        f"{POINTS}(?P<at>{{PAIRS}}) (?:are|is|lies?) (?:plotted |marked )?on the line"
    ):
        plot_all(piece, found, scene, labelled=False)
        points += pairs(found["at"])
    if piece.take(f"{passes} the origin"):
        points.append((0.0, 0.0))
    if found := piece.take(
        f"{passes} (?:points )?(?P<at>{{CAPITAL}}(?:{{AND}}{{CAPITAL}})+)", "(?<=line )(?P<at>(?-i:[A-Z]{2}))"
    ):
        points += named_corners(found, scene)
    if found := piece.take(
        f"{passes} (?:them|(?:all|both|the|these)(?: the)?(?: {{INT}})?(?: label+ed| plotted)? points)(?! on)"
    ):
        take_points(piece, scene)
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


def _has_asymptote(node: Node) -> bool:
    """Whether this step of a formula divides by a variable, raises to one, or is such a function."""
    if node[0] == "call":
        return node[1] in ("tan", "ln", "log", "exp")
    return node[0] in ("divide", "power") and any(part[0] == "variable" for part in walk(node[2]))


def _from_formula(curve: Curve) -> Graph:
    relation = curve.formula.relations[0]
    graph = Graph(curve.trace, lambda x, y: float(curve.excess(x, y)), [], curve.formula.text)
    graph.dashed, graph.side = relation in "<>", {"<": -1, ">": 1, "=": 0}[relation[0]]
    graph.tapers = any(map(_has_asymptote, (node for side in curve.formula.sides for node in walk(side))))
    if ellipse := curve.ellipse():
        (x, y), (across, up) = ellipse
        graph.landmarks = [(x - across, y - up), (x + across, y + up)]
    elif function := curve.solved(for_y=True):
        graph.height, xs = function, np.linspace(-20, 20, 161)
        ys = function(xs)
        steps = np.sign(np.round(np.diff(np.clip(ys, -1e9, 1e9)), 9))
        turns = np.flatnonzero(steps[:-1] * steps[1:] < 0) + 1
        waves = any(node[0] == "call" for side in curve.formula.sides for node in walk(side))
        marks = [80, *turns[: 0 if waves and len(turns) > 2 else 4]]
        graph.landmarks = [(float(xs[i]), float(ys[i])) for i in marks if np.isfinite(ys[i])]
    elif function := curve.solved(for_y=False):
        graph.landmarks = [(x, 0) for x in function(np.zeros(1)).tolist() if math.isfinite(x)]
    return graph


def _straight(at: XY, along: XY) -> Graph:
    def trace(x: Scale, y: Scale) -> tuple[Path, list[XY]]:
        scale, index = (x, 0) if along[0] else (y, 1)
        reaches = ((end - at[index]) / along[index] for end in (scale.low, scale.high))
        return tuple((at[0] + along[0] * t, at[1] + along[1] * t) for t in reaches), []

    size = math.hypot(*along)
    return Graph(trace, lambda x, y: ((y - at[1]) * along[0] - (x - at[0]) * along[1]) / size, [])


def _line(piece: Reading, given: list[XY], slope: float | None) -> Graph:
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


def _parabola(given: list[XY], from_vertex: bool) -> Graph:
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

    return Graph(lambda x, y: (sample(height, x, y), []), lambda x, y: y - a * (x - h) ** 2 - k, [(h, k)])


def lies_on(graph: Graph, at: XY) -> bool:
    dx, dy = (ROUNDING if value != round(value) else 1e-6 for value in at)
    around = [
        graph.excess(at[0] + i * dx, at[1] + j * dy) for i, j in itertools.product((-1, 0, 1), repeat=2)
    ]
    around = [value for value in around if math.isfinite(value)]
    return bool(around) and min(around) <= 1e-9 and max(around) >= -1e-9


def _gradient(graph: Graph, at: XY = (0, 0)) -> XY:
    here = graph.excess(*at)
    return graph.excess(at[0] + 1, at[1]) - here, graph.excess(at[0], at[1] + 1) - here


def _slope(graph: Graph) -> float:
    across, up = _gradient(graph)
    return -across / up if up else math.inf


def _looks(piece: Reading, graphs: list[Graph]) -> None:
    """Reads how the last graph is drawn, and checks each remark on its shape against its values."""
    found: Found | None
    graph = graphs[-1]
    slope, (across, up) = _slope(graph), _gradient(graph)
    bend = -(graph.excess(1, 0) + graph.excess(-1, 0) - 2 * graph.excess(0, 0)) * up
    remarks = {
        "horizontal|(?:running )?parallel to the x[ -]?axis": abs(slope) < 1e-9,
        "vertical|(?:running )?parallel to the y[ -]?axis": math.isinf(slope),
        f"{_FROM} (?:bottom|lower) left {_TO} (?:top|upper) right|positive slope": 0 < slope < math.inf,
        f"{_FROM} (?:top|upper) left {_TO} (?:bottom|lower) right|negative slope": slope < 0,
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
            if not all(lies_on(graph, (value, t) if found[1] == "first" else (t, value)) for t in (0, 1)):
                raise Declined(f'The line does not go through "{found.words()}"; correct the description.')
        inequality = bool(graph.side)
        _shading(piece, graph, across, up)
        if found := piece.take("(?:(?P<broken>dashed|dotted|broken)|solid)(?: boundary)?"):
            if inequality and graph.dashed != bool(found["broken"]):
                raise Declined(f"A {found[0]} line does not fit the inequality; correct one of them.")
            graph.dashed = bool(found["broken"])
    if piece.take("arrows?(?:heads)?(?: (?:on|at) both ends)?(?: pointing to the outside of the figure)?"):
        graph.arrows = True
    piece.take_all(f"(?:(?:straight|slanted|u[ -]shaped|quadratic|linear) )*{_CURVE}s?|straight|slanted")
    piece.take("^(?:the other|another|(?:an?|the) (?:second|third)|‹1›)")


def _shading(piece: Reading, graph: Graph, across: float, up: float) -> None:
    where = (
        "(?:to the |on the )?(?P<way>above|below|under|left|right)(?: of)?(?: the (?:line|curve|parabola)"
        "| it)?"
    )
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
