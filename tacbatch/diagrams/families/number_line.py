"""Reads number lines: their ticks, points, inequalities and jumps."""

import itertools
import math
import re
from dataclasses import replace
from fractions import Fraction

from tacbatch.diagrams.axes import Scale, Tick, printed
from tacbatch.diagrams.formula import Formula, evaluate, take_formulas
from tacbatch.diagrams.numberline import End, Interval, Jump, Mark, NumberLine
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.vocabulary import (
    count,
    denominator,
    exact,
    number,
    numbers,
    pattern,
    plain,
    span,
    tokens,
)
from tacbatch.drawing.model import Graphic
from tacbatch.errors import Declined

MAX_TICKS = 200
MOST_THAT_FIT = 20  # intervals on the usual sheet
FILLER = """number numbers line runs running ranging ranges going goes scaled extends extending horizontal
    inequality solution solutions set values points point where whole integers numbered"""

_LINE = "number[ -]?lines?"
_DOT = "(?:(?:solid|closed|filled(?:[ -]in)?|open|hollow|empty|unfilled) )?(?:dots?|points?|circles?)"
_OPEN = "open|hollow|empty|unfilled"
_AT = "(?:at|on|for|over)(?: the (?:number|point|value))? (?:[a-z] ?= ?)?"
_PLOTTED = "(?:plotted|highlighted|circled|marked|shown|graphed|indicated|located)"
_TICKS = "(?:tick|hash) ?(?:mark)?s?"
_BOUND = "(?:{NUM}|(?:negative |positive |[-+] ?)?(?:infinity|inf|∞))"
_BRACKET = r"(?:parenthesis|bracket)"


def read(reading: Reading) -> Graphic | None:
    if not reading.said(_LINE):
        return None
    if reading.said(f"(?:{{INT}}|double) number[ -]?lines|(?:double|second|another|vertical) {_LINE}"):
        raise Declined("Only one level number line can be drawn a figure; describe each as its own figure.")
    reading.ignore_colour()
    jumps = _jumps(reading)
    marks = _named_marks(reading)
    intervals = _intervals(reading, marks)
    claims = _claims(reading)
    marks += _marks(reading)
    step, parts = _step(reading)
    ends, listed = _ticks(reading)
    if found := reading.take(
        "(?:mark|plot|show(?:ing)?|locate|label) {NUMS}", "{NUMS}(?: (?:is|are))? label+ed"
    ):
        marks += _marked(reading, found[0], named=True)
    shown = [mark.value for mark in marks] + [end for jump in jumps for end in (jump.start, jump.end)]
    shown += [end for each in intervals for end in (each.low, each.high) if math.isfinite(end)]
    if ends is None and not listed and not shown:
        if not reading.take(f"(?:blank|empty|open|unlabel+ed|unmarked) {_LINE}"):
            raise Declined("The number line has no range; give one, as in 'number line from 0 to 10'.")
        return reading.finish(NumberLine(Scale(0, 1, numbered=False)).draw, filler=FILLER)
    scale = _scale(reading, ends, listed, step, parts, shown)
    for value in shown:
        if not scale.holds(value):
            raise Declined(f"{printed(value)} is not on a number line from {scale.low:g} to {scale.high:g}.")
    for value, low, high in claims:
        if not low <= value <= high:
            raise Declined(
                f"The words put {printed(value)} between {low:g} and {high:g}; correct one of them."
            )
    arrows = not reading.take("(?:no|without) arrow(?:head)?s")
    reading.take_all("arrow(?:head)?s (?:at|on) (?:both|each|either) ends?", "in the middle")
    if reading.take("(?:only|just) (?:the )?(?:ends?|end ?points)(?: are)? label+ed"):
        ticks = scale.names or scale.ticks(230)
        scale = replace(scale, names=tuple((v, t * (v in (scale.low, scale.high))) for v, t in ticks))
    if intervals:
        reading.notes.append("The solution is shown just above the number line.")
    line = NumberLine(scale, _merged(marks, scale), tuple(intervals), tuple(jumps), arrows)
    return reading.finish(line.draw, filler=FILLER)


def _merged(marks: list[Mark], scale: Scale) -> tuple[Mark, ...]:
    """One mark for each value, and no name that only repeats the value under it."""
    written = {text for _, text in scale.names} if len(scale.names) <= 7 else set()
    merged: dict[float, Mark] = {}
    for mark in marks:
        repeats = mark.name in written or (
            mark.name == printed(mark.value) and _is_written(scale, mark.value)
        )
        mark = replace(mark, name=None) if repeats else mark
        if mark.value not in merged or (mark.name and not merged[mark.value].name):
            merged[mark.value] = mark
    return tuple(merged.values())


def _is_written(scale: Scale, value: float) -> bool:
    return scale.span <= 12 and value == round(value) and (scale.step or 1) <= 1


def _marked(reading: Reading, text: str, named: bool) -> list[Mark]:
    values = tokens(text)
    if len(values) == 1 and "_" in values[0] and re.search("(?:dots|points) at", text):
        reading.doubts.append(f"{plain(values[0])} was read as one mixed number; it may be two points.")
    hollow = re.search(_OPEN, text, re.IGNORECASE)
    return [
        Mark(number(each), plain(each) if named else None, "ring" if hollow else "dot") for each in values
    ]


def _named_marks(reading: Reading) -> list[Mark]:
    found = reading.take_all(
        "(?:the point )?(?P<at>{NUM})(?: is)? {LABELLED} (?:the letter )?(?P<name>{NAME})(?! ?[<>=])",
        "(?:point )?(?P<name>{NAME})(?: is)?(?: located| plotted| marked)? at (?P<at>{NUM})",
        "(?:point )?(?P<name>(?!X){CAPITAL}) ?[=:(] ?(?P<at>{NUM})",
    )
    marks = [Mark(number(each["at"]), each.words("name")) for each in found]
    for each in reading.take_all(
        "(?P<names>{CAPITAL}(?:{AND}{CAPITAL})+)(?: are)? at (?P<at>{NUMS})(?:,? respectively)?",
        "(?:at )?(?P<at>{NUM}(?:{AND}{NUM})+),?(?: are)? {LABELLED} (?P<names>{LETTER}(?:{AND}{LETTER})+)",
    ):
        names = re.findall(r"\b\w\b'?", each["names"])
        if len(names) != len(tokens(each["at"])):
            raise Declined(f'The points and their names differ in number: "{each.words()}".')
        marks += map(Mark, numbers(each["at"]), names)
    return marks


def _marks(reading: Reading) -> list[Mark]:
    marks = []
    for found in reading.take_all(
        f"{{NUMS}}(?: (?:is|are))? (?:label+ed(?: and {_PLOTTED})?|{_PLOTTED}) (?:with|by|as)(?: an?)? {_DOT}",
        f"{_DOT}(?: (?:is|are))?(?: {_PLOTTED}| placed| drawn)? {_AT}{{NUMS}}(?:,?(?: is| are)? label+ed(?! [‹a-z]))?",
        f"{_DOT} label+ed as {{NUM}}",
        "(?:from left to right,? )?the (?:numbers marked|points(?: given)?|only point given) (?:are|is|read) {NUMS}",
        f"(?:the )?points?:? {{NUMS}}(?! ?(?:to|-) ?‹)(?: (?:is|are))?(?: label+ed| {_PLOTTED})?",
        f"(?<!to )(?<!through )(?<!-){{NUMS}}(?: (?:is|are))? {_PLOTTED}(?! (?:in|at|every|off))",
        "(?:arrow|cross|x|mark(?:er)?)(?: pointing| points)? (?:at|to) {NUMS}",
    ):
        if re.match("arrow|cross|x", found[0], re.IGNORECASE):
            reading.notes.append("A dot marks the place that print points to.")
        unnamed = "label" not in found[0].lower() and all(v == round(v) for v in numbers(found[0]))
        marks += _marked(reading, found[0], named=not unnamed and not reading.said("unlabel+ed"))
    reading.take("unlabel+ed")
    return marks


def _claims(reading: Reading) -> list[tuple[float, float, float]]:
    """Takes remarks on where a point lies, as (value, low, high), so that they can be checked."""
    claims = []
    near = "(?:slightly|just|a little)"
    for found in reading.take_all(
        f"the (?:number|point for) {{NUM}} is (?:halfway )?between {{NUM}} and {{NUM}}(?:,? but {near} closer to {{NUM}})?"
    ):
        value, *ends = numbers(found[0])[:3]
        claims.append((value, min(ends), max(ends)))
    for found in reading.take_all(f"the number {{NUM}} is {near} to the (left|right) of {{NUM}}"):
        value, other = numbers(found[0])
        claims.append((value, other - 1, other) if found[1] == "left" else (value, other, other + 1))
    between = "(?P<range>between {NUM} and {NUM})"
    for source in (
        rf"(?:^|(?<=\. )){between}, (?=(?P<values>{{NUMS}}) (?:is|are))",
        f"(?<=dot ){between} (?=label+ed as (?P<values>{{NUM}}))",
    ):
        for found in reading.take_all(source):
            claims += [(value, *span(found["range"])) for value in numbers(found["values"])]
    while found := reading.peek(f"(?P<value>{{NUM}})(?P<rest>, which is {between})"):
        claims.append((number(found["value"]), *span(found["range"])))
        reading.drop(*found.match.span("rest"))
    return claims


def _jumps(reading: Reading) -> list[Jump]:
    jumps = []
    for found in reading.take_all(
        "(?:(?:also )?above the number line,? )?the (?:distance|space) (?P<range>{RANGE}) is {LABELLED} (?P<name>{LENGTH})"
    ):
        jumps.append(Jump(*span(found["range"]), plain(found["name"]), arrow=False))
    hop = "(?:jump|hop|leap|arrow|arc)"
    for found in reading.take_all(
        f"(?:(?P<times>{{INT}}) )?{hop}s of \\+?(?P<size>{{NUM}}),? (?:from|starting (?:at|from)) (?P<start>{{NUM}})(?: to (?P<end>{{NUM}}))?"
    ):
        start, size = number(found["start"]), number(found["size"])
        if found["end"]:
            size = math.copysign(size, number(found["end"]) - start)
        times = (
            (number(found["end"]) - start) / size
            if found["end"] and size
            else count(found["times"], 12, "jumps")
        )
        stated = number(found["times"]) if found["times"] else times
        if (
            not (found["end"] or found["times"])
            or not size
            or abs(times - round(stated)) > 1e-9
            or times > 12
        ):
            raise Declined(f'The jumps do not add up, or are more than 12: "{found.words()}".')
        name = "+" * (size > 0) + printed(size)
        jumps += [Jump(start + size * i, start + size * (i + 1), name) for i in range(round(times))]
    for found in reading.take_all(
        f"(?:curved )?{hop}s?(?: of \\+?(?P<size>{{NUM}}))?(?: back| forward)? (?:going )?from (?P<stops>{{NUM}}(?: to {{NUM}})+)"
        r"(?:,? {LABELLED} (?P<name>\+ ?{NUM}|{MEASURE}))?",
        *["(?:then|and) (?:another )?(?:from )(?P<size>)(?P<stops>{NUM} to {NUM})(?P<name>)"]
        * reading.said(hop + "s?"),
    ):
        for start, end in itertools.pairwise(numbers(found["stops"])):
            if found["size"] and not math.isclose(abs(number(found["size"])), abs(end - start)):
                raise Declined(f'The jump is not of the size given: "{found.words()}".')
            sized = ("+" * (end > start) + printed(end - start)) * bool(found["size"])
            jumps.append(Jump(start, end, plain(found["name"]) or sized or None))
    return jumps


def _bound(text: str) -> float:
    return number(text) if tokens(text) else -math.inf if re.match("neg|-", text) else math.inf


def _solved(formula: Formula) -> tuple[float, float, bool, bool] | None:
    """The low and high ends of a linear inequality's solution, and whether each is included."""
    if len(formula.variables) != 1 or "=" in formula.relations:
        return None
    low, high = (-math.inf, False), (math.inf, False)
    for sides, relation in zip(itertools.pairwise(formula.sides), formula.relations, strict=True):
        probes = [0, 1, -97.3, 41.9]
        at = evaluate(("subtract", *sides), {formula.variables[0]: probes})
        slope = float(at[1] - at[0]) if at.ndim else 0
        if not slope or not all(
            math.isclose(y, at[0] + slope * x, abs_tol=1e-9) for x, y in zip(probes, at, strict=True)
        ):
            return None
        end = round(float(-at[0] / slope), 9) + 0, relation.endswith("=")
        low, high = (low, min(high, end)) if (relation[0] == "<") == (slope > 0) else (max(low, end), high)
    return low[0], high[0], low[1], high[1]


def _intervals(reading: Reading, marks: list[Mark]) -> list[Interval]:
    """Words often give a solution twice or more: as an inequality, as ends and a direction, and in interval
    notation. All must agree. Circles that end no interval are added to `marks`."""
    described, circles = _described(reading)
    notated = []
    for found in reading.take_all(
        rf"(?P<a>[\[(]) ?(?P<low>{_BOUND}) ?, ?(?P<high>{_BOUND}) ?(?P<b>[\])])",
        f"(?P<a>{_BRACKET}), (?P<low>{_BOUND})(?: comma|,)? (?P<high>{_BOUND}), (?P<b>{_BRACKET})",
    ):
        shut = found["a"] in ("[", "bracket"), found["b"] in ("]", "bracket")
        notated.append((round(_bound(found["low"]), 9), round(_bound(found["high"]), 9), *shut))
        if reading.said("interval notation"):
            low, high = (
                plain(each) if tokens(each) else "−∞" if _bound(each) < 0 else "∞"
                for each in (found["low"], found["high"])
            )
            reading.notes.append(f"In interval notation: {'(['[shut[0]]}{low}, {high}{')]'[shut[1]]}")
    stated = []
    for formula in take_formulas(reading):
        if solution := _solved(formula):
            stated.append(solution)
        elif (
            formula.relations == ("=",) and formula.sides[0][0] == "variable" and len(formula.variables) == 1
        ):
            marks.append(Mark(float(evaluate(formula.sides[1], {formula.variables[0]: math.nan}))))
        elif formula.variables:
            raise Declined(f"{formula.text} cannot be drawn; give its solution, as in x < 3.")
        reading.notes.append(formula.text)
    stated = list(dict.fromkeys(stated))
    if len(stated) == 2 and not reading.take("or") and reading.said("and"):
        low, high = max((each[0], each[2]) for each in stated), min((each[1], each[3]) for each in stated)
        if reading.said(r"[<>]=? ?{NUM} and [a-z] ?[<>]"):
            stated = [(low[0], high[0], low[1], high[1])]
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
            "(?:at the top of|below(?: all of)?|to the right of) (?:this(?: figure| inequality)?|the (?:number line|solution|interval notation))",
            r"(?:also )?written in(?: interval notation)?|interval(?: notation)?|and then|shaded",
        )
    kinds: tuple[End, End] = (
        ("parenthesis", "bracket") if reading.said(f"{_BRACKET} {_AT}{{NUM}}") else ("ring", "dot")
    )
    return [Interval(low, high, (kinds[a], kinds[b])) for low, high, a, b in solutions]


def _described(reading: Reading) -> tuple[list[tuple[float, float, bool, bool]], dict[float, bool]]:
    """The intervals that are given by their looks, and each end mark with whether it includes its value."""
    stroke = "(?:(?:dark|thick|bold|heavy|solid) )?(?:line|arrow|ray|shading|shaded|shade)(?: is)?(?: (?:extend|point|go|runn?|head)(?:ing|e?s)| drawn)?"
    end = "(?:the (?:parenth\\w+|bracket|circle|dot|point)|it|{NUM})"
    ray = reading.take(
        f"{stroke}(?: from {end})? (?:to the |towards the )?(?P<way>left|right)(?:wards?)?(?: (?:of|from) {end})?",
        f"{stroke} (?:in )?(?P<way>both) directions",
    )
    stretch = (
        None
        if ray
        else reading.take(
            f"(?:{stroke}|segment|joined|connected)(?<!number line) (?:in )?between(?: them| the {{INT}}| (?P<range>{{NUM}} and {{NUM}}))?",
            "(?:shaded|shading|segment|interval|highlighted) (?P<range>{RANGE})",
        )
    )
    marked = f"(?:(?:open |closed |left |right )?{_BRACKET}|(?:{_OPEN}|closed|solid|filled(?:[ -]in)?) (?:circle|dot|point)s?)"
    circles = {}
    for found in reading.take_all(
        f"(?P<kind>{marked if not (ray or stretch) else f'{marked}|{_DOT}'}) {_AT}(?P<at>{{NUMS}})"
    ):
        included = "bracket" in found["kind"] or not pattern(f"{_OPEN}|parenthesis").search(found["kind"])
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


def _step(reading: Reading) -> tuple[str, int]:
    """The step between ticks as a number token, or else how many parts the whole line has."""
    marked = f"(?:(?:{_TICKS}|marks?|marked|label+ed|numbered)(?: exist| off)? )?"
    if reading.take(
        f"{marked}(?:for|at) (?:each|every) (?:integer|whole number|unit)(?: between {{NUM}} and {{NUM}})?"
    ):
        return "‹1›", 0
    if found := reading.take(f"{marked}{{STEP}}", "(?:by|in) {NUM}'?s", "by {NUM}"):
        return tokens(found[0])[0], 0
    if found := reading.take(
        "(?:(?:counting|going up) )?(?:by|in) (ones|twos|threes|fours|fives|tens|hundreds)"
    ):
        sizes = {"on": 1, "tw": 2, "th": 3, "fo": 4, "fi": 5, "te": 10, "hu": 100}
        return f"‹{sizes[found[1][:2].lower()]}›", 0
    if found := reading.take(
        f"(?:{{SPLIT}} |counting |{marked})(?:into|in|by|showing|with) ({{PARTS}})",
        f"{marked}(?:every|each) (half|third|quarter|fourth|fifth|sixth|eighth|tenth)",
    ):
        return f"‹1/{denominator(found[1])}›", 0
    if found := reading.take(
        "(?:{SPLIT} into|with|in) ({INT}) (?:equal )?(?:parts|intervals|sections|segments|pieces)"
    ):
        return "", count(found[1], MAX_TICKS, "parts")
    return "", 0


def _ticks(reading: Reading) -> tuple[list[str] | None, list[str]]:
    """The two ends, and the ticks if the words list them."""
    found = reading.take("{RANGE}", "start(?:s|ing) (?:at|from) {NUM},? (?:and )?end(?:s|ing) at {NUM}")
    ends = sorted(tokens(found[0]), key=exact) if found else None
    listed = reading.take(
        f"(?:{_TICKS}|label+ed|labels) (?:at |only at )?{{NUM}}(?:{{AND}}{{NUM}})+",
        *["{NUM}(?:{AND}{NUM}){2,}"] * (not ends),
    )
    return ends, sorted(tokens(listed[0]), key=exact) if listed else []


def _scale(
    reading: Reading, ends: list[str] | None, listed: list[str], step: str, parts: int, shown: list[float]
) -> Scale:
    if ends:
        low, high = exact(ends[0]), exact(ends[1])
    elif listed:
        low, high = exact(listed[0]), exact(listed[-1])
    else:
        reading.notes.append("The range of the number line was chosen to fit its values.")
        whole = all(value == round(value) for value in shown)
        reach = 3 if len(set(shown)) == 1 and whole else int(whole and max(shown) - min(shown) < 16)
        around = Scale.around([math.floor(min(shown)) - reach, math.ceil(max(shown)) + reach], zero=False)
        low, high = (
            Fraction(printed(around.low).replace("−", "-")),
            Fraction(printed(around.high).replace("−", "-")),
        )
    scale = Scale(float(low), float(high))
    size = exact(step) if step else (high - low) / parts if parts else None
    names: dict[float, str] = {number(each): plain(each) for each in listed}
    if not all(map(scale.holds, names)):
        raise Declined("A tick lies beyond the ends of the number line; correct one of them.")
    if size is None:
        if not listed and high - low == 1 and shown and (bottom := _common_denominator(reading)):
            size = Fraction(1, bottom)
        else:
            return replace(scale, names=tuple(names.items())) if listed else scale
    if size <= 0 or (high - low) / size > MAX_TICKS:
        return replace(scale, step=float(size))
    if (high - low) / size > MOST_THAT_FIT:
        reading.doubts.append(
            f"Ticks every {plain(step) or size} are too close to feel; only some are drawn."
        )
    decimal = size.denominator == 1 or "." in step or (not parts and reading.said(r"‹[^›]*\.\d+›"))
    if decimal and not listed:
        return replace(scale, step=float(size))
    ticks: list[Tick] = []
    for value in (low + size * i for i in range(int((high - low) / size) + 1)):
        text = str(value) if value.denominator == 1 else f"{value * size.denominator}/{size.denominator}"
        bare = bool(listed) or (value.denominator > 1 and (high - low) / size > 6)
        ticks.append((float(value), names.get(float(value), "" if bare else text.replace("-", "−"))))
    return replace(scale, names=tuple(ticks))


def _common_denominator(reading: Reading) -> int | None:
    """Fractions on a line one unit long are read against ticks of their own size."""
    bottoms = [n for n in range(2, 13) if reading.said(rf"‹[^›]*/{n}›")]
    return math.lcm(*bottoms) if bottoms and math.lcm(*bottoms) <= 12 else None
