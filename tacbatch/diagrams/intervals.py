"""Reads the solution set on a number line, from an inequality, interval notation or the marks described."""

import itertools
import math
import re

import numpy as np

from tacbatch.diagrams.axes import printed
from tacbatch.diagrams.formula import Formula, evaluate, take_formulas
from tacbatch.diagrams.numberline import End, Interval, Mark
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.vocabulary import (
    number,
    numbers,
    pattern,
    plain,
    span,
    tokens,
)
from tacbatch.errors import Declined

DOT = "(?:(?:solid|closed|filled(?:[ -]in)?|open|hollow|empty|unfilled) )?(?:dots?|points?|circles?)"
OPEN = "open|hollow|empty|unfilled"
AT = "(?:at|on|for|over)(?: the (?:number|point|value)| both)? (?:[a-z] ?= ?)?"
_BOUND = "(?:{NUM}|(?:negative |positive |[-+] ?)?(?:infinity|inf|∞))"
_BRACKET = r"(?:parenthesis|bracket)"


def _bound(text: str) -> float:
    return number(text) if tokens(text) else -math.inf if re.match("neg|-", text) else math.inf


def _written(reading: Reading, value: float) -> str:
    """A value as the words give it, so that 11/12 does not become a decimal."""
    given = (found[0] for found in reading.afresh().find_all("{NUM}"))
    return next(
        (plain(token) for token in given if abs(number(token) - value) < 1e-8),
        "" if math.isinf(value) else printed(round(value, 3)),
    )


def _solved(formula: Formula) -> tuple[float, float, bool, bool] | None:
    """The low and high ends of a linear inequality's solution, and whether each is included."""
    if len(formula.variables) != 1 or "=" in formula.relations:
        return None
    low, high = (-math.inf, False), (math.inf, False)
    for sides, relation in zip(itertools.pairwise(formula.sides), formula.relations, strict=True):
        probes = [0, 1, -97.3, 41.9]
        at = np.broadcast_to(evaluate(("subtract", *sides), {formula.variables[0]: probes}), 4).tolist()
        slope = at[1] - at[0]
        if not slope or not all(
            math.isclose(y, at[0] + slope * x, abs_tol=1e-9) for x, y in zip(probes, at, strict=True)
        ):
            return None
        end = round(float(-at[0] / slope), 9) + 0, relation.endswith("=")
        low, high = (low, min(high, end)) if (relation[0] == "<") == (slope > 0) else (max(low, end), high)
    return low[0], high[0], low[1], high[1]


def take_intervals(reading: Reading, marks: list[Mark]) -> list[Interval]:
    """Words often give a solution twice or more: as an inequality, as ends and a direction, and in interval
    notation. All must agree. Circles that end no interval are added to `marks`."""
    described, circles = _described(reading)
    notated = []
    for found in reading.take_all(
        rf"(?P<a>[\[(]) ?(?P<low>{_BOUND}) ?, ?(?P<high>{_BOUND}) ?(?P<b>[\])])",
        f"(?<=notation is )(?P<low>{_BOUND}) to (?P<high>{_BOUND}) within "
        f"(?P<a>(?P<b>parentheses|bracket))s?",
        f"(?P<a>{_BRACKET}), (?P<low>{_BOUND})(?: comma|,)? (?P<high>{_BOUND}), (?P<b>{_BRACKET})",
    ):
        shut = found["a"] in ("[", "bracket"), found["b"] in ("]", "bracket")
        notated.append((round(_bound(found["low"]), 9), round(_bound(found["high"]), 9), *shut))
        if reading.said("interval notation"):
            low, high = (
                plain(each) if tokens(each) else "−∞" if _bound(each) < 0 else "∞"
                for each in (found["low"], found["high"])
            )
            reading.notes.append(f"In interval notation: {'(['[shut[0]]}{low}, {high}{')]'[shut[1]]}.")
    stated = []
    for found in reading.take_all(
        "(?:all )?(?:the )?(?:real )?(?:numbers|values) (?P<relation>[<>]=?) (?P<end>{NUM})"
    ):
        end, included = round(number(found["end"]), 9), found["relation"].endswith("=")
        stated.append(
            (end, math.inf, included, False)
            if found["relation"][0] == ">"
            else (-math.inf, end, False, included)
        )
    for formula in take_formulas(reading):
        if solution := _solved(formula):
            stated.append(solution)
        elif (
            formula.relations == ("=",) and formula.sides[0][0] == "variable" and len(formula.variables) == 1
        ):
            marks.append(Mark(float(evaluate(formula.sides[1], {formula.variables[0]: math.nan}))))
            if not math.isfinite(marks[-1].value):
                raise Declined(f"{formula.text} cannot be drawn; give its solution, as in x = 3.")
        elif formula.variables:
            raise Declined(f"{formula.text} cannot be drawn; give its solution, as in x < 3.")
        if not reading.said("^(?:an )?number"):
            reading.notes.append(f"{formula.text}.")
    stated = list(dict.fromkeys(stated))
    if len(stated) == 2 and not reading.take("or") and reading.said("and"):
        first, last = max((each[0], each[2]) for each in stated), min((each[1], each[3]) for each in stated)
        if reading.said(r"[<>]=? ?{NUM} and [a-z] ?[<>]"):
            stated = [(first[0], last[0], first[1], last[1])]
    if len(notated) > 1:
        reading.take_all("or|union|∪|u")
    accounts = [sorted(set(each)) for each in (stated, described, notated) if each]
    if any(each != accounts[0] for each in accounts):
        raise Declined("The inequality, its ends and its direction do not agree; correct the description.")
    solutions = accounts[0] if accounts else []
    if any(low >= high for low, high, *_ in solutions) or any(
        a[1] > b[0] for a, b in itertools.pairwise(solutions)
    ):
        raise Declined("The intervals are empty or overlap; give one inequality, or two that do not meet.")
    ends = {each[side]: each[side + 2] for each in solutions for side in (0, 1)}
    for value, included in circles.items():
        if value not in ends:
            marks.append(
                Mark(value, None if value == round(value) else printed(value), "dot" if included else "ring")
            )
        elif ends[value] != included:
            raise Declined(
                f"The inequality and the mark at {printed(value)} do not agree; correct one of them."
            )
    if solutions:
        reading.take_all(
            "(?:at the top of|below(?: all of)?|to the right of) (?:this(?: figure| inequality)?"
            "|the (?:number line|solution|interval notation))",
            *["identity|all (?:values|real numbers)"] * (not any(map(math.isfinite, ends))),
            r"(?:also )?written in(?: interval notation)?|interval(?: notation)?|and then|shaded",
        )
    kinds: tuple[End, End] = (
        ("parenthesis", "bracket") if reading.said(f"{_BRACKET} {AT}{{NUM}}") else ("ring", "dot")
    )
    return [
        Interval(low, high, (kinds[a], kinds[b]), (_written(reading, low), _written(reading, high)))
        for low, high, a, b in solutions
    ]


def _described(reading: Reading) -> tuple[list[tuple[float, float, bool, bool]], dict[float, bool]]:
    """The intervals that are given by their looks, and each end mark with whether it includes its value."""
    found: Found | None
    stroke = (
        "(?:(?:dark|thick|bold|heavy|solid) )?(?:line|arrow|ray|shading|shaded|shade)(?: is)?"
        "(?: (?:extend|point|go|runn?|head)(?:ing|e?s)| drawn)?"
    )
    end = "(?:the (?:parenth\\w+|bracket|circle|dot|point)|it|{NUM})"
    ray = reading.take(
        f"{stroke}(?: from {end})? (?:to the |towards the )?(?P<way>left|right)(?:wards?)?"
        f"(?: (?:of|from) {end})?",
        f"{stroke} (?:in )?(?P<way>both) directions",
    )
    stretch = (
        None
        if ray
        else reading.take(
            f"(?:{stroke}|segment|joined|connected)(?<!number line) (?:in )?between(?: them| the {{INT}}"
            f"| the (?:(?:closed|open|and) )*circles"
            f"| (?P<range>{{NUM}} and {{NUM}}))?",
            "(?:shaded|shading|segment|interval|highlighted) (?P<range>{RANGE})",
            "(?:joined|connected) (?:by|with) a (?:(?:thick|bold|solid) )?(?:line|segment)(?P<range>)",
        )
    )
    marked = (
        f"(?:(?:open |closed |left |right )?{_BRACKET}|(?:{OPEN}|closed|solid|filled(?:[ -]in)?) (?:circle"
        f"|dot|point)s?)"
    )
    circles: dict[float, bool] = {}
    for found in reading.take_all(
        f"(?P<kind>{marked if not (ray or stretch) else f'{marked}|{DOT}'}) {AT}(?P<at>{{NUMS}})"
    ):
        included = "bracket" in found["kind"] or not pattern(f"{OPEN}|parenthesis").search(found["kind"])
        circles |= dict.fromkeys((round(value, 9) for value in numbers(found["at"])), included)
    values = sorted(circles)
    if ray and ray["way"] == "both":
        return [(-math.inf, math.inf, False, False)], circles
    if ray and len(values) == 1 and all(round(value, 9) == values[0] for value in numbers(ray[0])):
        left = ray["way"].lower() == "left"
        ends = (
            (-math.inf, values[0], False, circles[values[0]])
            if left
            else (values[0], math.inf, circles[values[0]], False)
        )
        return [ends], circles
    if stretch and (stretch["range"] or len(values) == 2):
        low, high = (round(value, 9) for value in span(stretch["range"])) if stretch["range"] else values
        if not {low, high} <= set(circles):
            reading.doubt(stretch, "The ends are drawn as included, which the words do not say")
        return [(low, high, circles.get(low, True), circles.get(high, True))], circles
    if found := ray or stretch:
        reading.doubt(found, "This could not be tied to one end point, so was not checked")
    return [], circles
