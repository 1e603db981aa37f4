"""Reads the coordinate plane: points, lines, curves, polygons and shaded inequalities."""

import math
import re
from dataclasses import replace

import numpy as np

from tacbatch.diagrams.axes import Scale
from tacbatch.diagrams.families.plane.graphs import NEW_CURVE, lies_on, mark_features, take_graphs
from tacbatch.diagrams.families.plane.points import take_figures, take_named_points, take_points
from tacbatch.diagrams.families.plane.scene import Scene, plotted, settle_range
from tacbatch.diagrams.plot import EDGE_VALUES, Plot, Spot
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.vocabulary import number, pairs, span, tokens
from tacbatch.drawing.model import Graphic
from tacbatch.errors import Declined

FILLER = """coordinate coordinates co ordinate ordinates cartesian plane planes grid axes axis x y xy set same
    blank empty paper located elsewhere answer"""

_PLANE = (
    r"co-?ordinate (?:plane|grid|system|axes)|cartesian|x[ -]?y[ -]+(?:plane|axes|grid)|{PAIR}|parabola"
    r"|(?:(?<!angle )(?<!side )(?-i:y)|^y|[fgh]\(x\)|[fgh] of x) ?[<>=]|(?:graph|plot)\w* (?:of |the line "
    r"|the )?[^.]{0,20}[xy][^.]{0,20}[<>=]"
    r"|(?:blank|empty) (?:set of )?(?:graph|axes)|x-? ?(?:axis )?and y[ -]?ax[ei]s|y[ -]intercept"
    r"|(?:first|‹4›)[ -]quadrant|axes {RANGE}"
)
# Before an x or y that names an axis, and so is not the end of a formula.
_ALONE = "(?:^|(?<=[,;:.(] )|(?<=\\()|(?:for|with|and|where|of) (?<!root of )(?<!value of ))"
_FEATURE = (
    "(?:vertex|turning point|(?:[xy][ -])?intercepts?|roots|zeros|(?:point of )?intersection(?: point)?)"
)
_RUNS = (
    "(?:(?:each|both|of the planes?) )*(?:(?:runs?|ranges?|go(?:es)?|extends?|running|ranging|going|is|are"
    "|numbered|scaled|label+ed|values) )*"
)


@np.errstate(all="ignore")  # a formula may have no value at any point that is tried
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
    scene = Scene()
    take_named_points(reading, scene)
    take_figures(reading, scene)
    symmetry = reading.take(
        r"(?:a )?(?:dashed |dotted )?(?:vertical )?(?:line representing the )?(?:axis|line) of symmetry"
        r"(?:\. the line goes through the vertex)?"
        r"(?:(?: is| at|,|:)* x ?= ?(?P<x>{NUM}))?"
    )
    meeting = reading.take(
        "(?:(?:that|which) )?(?:intersect(?:ing|ion|s)?|meet(?:ing)?|cross(?:ing)?)(?: point)?(?: marked"
        "| label+ed)? at (?:the point )?({PAIR})"
    )
    wanted = (
        reading.take_all(
            f"(?:(?:show|mark|label+)(?:ing)? )?(?:the|its|their|with|and) {_FEATURE}"
            f"(?:{{AND}}(?:the )?{_FEATURE})*(?: (?:marked|label+ed|shown))?(?=[.;]|$)"
        )
        if reading.said("y ?=|f\\(x\\) ?=")
        else []
    )
    for piece in reading.split(f"^|{NEW_CURVE}"):
        names = take_graphs(piece, scene, names, degrees, symmetry)
        take_points(piece, scene)
    reading.rejoin()
    reading.take(f"‹{len(scene.graphs)}› (?:straight )?(?:lines|parabolas|curves)")
    if len(scene.graphs) == 1:
        kind = "(?:vertical )?" * reading.said(
            r"vertical (?:straight )?line goes"
        ) + "(?:horizontal )?" * reading.said(r"horizontal (?:straight )?line goes")
        reading.take(f"(?:straight )?{kind}line (?:drawn|going) through ‹{len(scene.spots)}› points")
    if meeting:
        if len(scene.graphs) < 2 or not all(lies_on(graph, pairs(meeting[1])[0]) for graph in scene.graphs):
            raise Declined(f'The graphs do not fit "{meeting.words()}"; correct one of them.')
        scene.plot(pairs(meeting[1])[0])
    for found in wanted:
        mark_features(reading, scene, found)
    if symmetry and not any(graph.dashed for graph in scene.graphs):
        reading.doubt(symmetry, "This could not be placed")
    blank = not (scene.spots or scene.figures or scene.graphs)
    if blank and (reading.unread(FILLER + " vertical horizontal first quadrant") and not x):
        if not reading.said("co-?ordinate (?:plane|grid)|parabola|y ?="):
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
    x, y = settle_range(reading, scene, x, y)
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
    plot = plotted(
        reading, scene, replace(x, title=x.title or names[0]), replace(y, title=y.title or names[1])
    )
    reading.notes.append(EDGE_VALUES)
    # A thing may be named in passing only if one was drawn.
    filler = (
        FILLER
        + " point points" * bool(scene.spots or scene.guides)
        + " function equation whose inequality system" * bool(scene.graphs)
    )
    return reading.finish(replace(plot, grid=grid).draw, filler=filler)


def _ranges(reading: Reading) -> tuple[Scale | None, Scale | None, tuple[str, str], bool]:
    """Each axis's scale if the words give it, the names of the variables, and whether x is in degrees."""
    scales: list[Scale | None] = [None, None]
    names, degrees = ["x", "y"], False
    turn = r"(?:-|negative )?(?:{NUM} ?)?π"
    if found := reading.take(
        f"(?:{_ALONE}x )?(?:from|between) (?P<low>‹0›|{turn}) (?:to|and) (?P<high>{turn})"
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
    if found := reading.take("(?:from|between) x ?= ?{NUM} (?:to|and) (?:x ?= ?)?{NUM}"):
        scales[0] = Scale(*span(found[0]))
    tail = "(?P<range>{RANGE})(?P<degrees>°)?(?:,? (?P<step>{STEP}))?"
    both = reading.take(
        f"(?:x-? ?(?:axis )?and y(?:[ -]?ax[ei]s)?|(?<!x-)(?<!y-)axes|(?:each|both) ax[ei]s):? {_RUNS}{tail}",
        f"{tail} (?:on|for|along|in) (?:both|each) (?:ax[ei]s|directions?)",
    )
    for index, (letter, word) in enumerate((("x", "horizontal"), ("y", "vertical"))):
        axis = f"(?:{letter}-? ?axis|{word} axis|{_ALONE}{letter})"
        variable = "(?:(?:of the plane )?represents the variable (?P<name>{LETTER}) and )?"
        found = reading.take(
            f"{axis}:? {variable}{_RUNS}{tail}",
            f"{tail} (?:on|for|along) (?:the )?{axis}(?P<name>)",
            f"(?:for )?(?P<range>{{NUM}} ?<=? ?{letter} ?<=? ?{{NUM}})(?P<degrees>)(?P<step>)(?P<name>)"
            if len(reading.find_all("y ?=")) < 2
            else "(?!)",
        )
        if found and found["name"]:
            names[index] = found["name"]
        if found := found or both:
            scales[index], degrees = _scale(found), degrees or bool(found["degrees"])
    # A dash between two numbers may be a formula's minus sign.
    if not any(scales) and (found := reading.take("(?!{NUM} ?-)" * reading.said("[<>=]") + tail)):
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
