"""Reads number lines: their ticks, points, inequalities and jumps."""

import itertools
import math
import re
from dataclasses import replace
from fractions import Fraction

from tacbatch.diagrams.axes import Scale, Tick, printed
from tacbatch.diagrams.intervals import AT, DOT, OPEN, take_intervals
from tacbatch.diagrams.numberline import Jump, Mark, NumberLine
from tacbatch.diagrams.phrases import take_writing
from tacbatch.diagrams.reading import Found, Reading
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
FILLER = """numberline number numbers line runs running ranging ranges going goes scale scaled extends
    extending horizontal values value whole integers numbered"""

_LINE = "number[ -]?lines?"
_PLOTTED = "(?:plotted|highlighted|circled|marked|shown|graphed|indicated|located)"
_TICKS = "(?:tick|hash) ?(?:mark)?s?"


def read(reading: Reading) -> Graphic | None:
    if not reading.said(_LINE):
        return None
    if reading.said(f"(?:{{INT}}|double) number[ -]?lines|(?:double|second|another|vertical) {_LINE}"):
        raise Declined("Only one level number line can be drawn a figure; describe each as its own figure.")
    reading.ignore_colour()
    take_writing(reading)
    jumps = _jumps(reading)
    marks = _named_marks(reading)
    intervals = take_intervals(reading, marks)
    claims = _claims(reading)
    marks += _marks(reading)
    step, parts = _step(reading)
    ends, listed = _ticks(reading)
    reading.take(f"evenly spaced {_TICKS}")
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
    if not marks:
        reading.take("not? points(?: are)? (?:given|marked|plotted)")
    reading.take_all("arrow(?:head)?s (?:at|on) (?:both|each|either) ends?", "in the middle")
    if reading.take("(?:only|just) (?:the )?(?:ends?|end ?points)(?: are)? label+ed"):
        ticks = scale.names or scale.ticks(230)
        scale = replace(scale, names=tuple((v, t * (v in (scale.low, scale.high))) for v, t in ticks))
    if intervals:
        reading.notes.append("The solution is shown just above the number line.")
    line = NumberLine(scale, _merged(marks), tuple(intervals), tuple(jumps), arrows)
    # A thing may be named in passing only if one was drawn.
    filler = (
        FILLER + " point points" * bool(marks) + " inequality solution solutions set where" * bool(intervals)
    )
    return reading.finish(line.draw, filler=filler)


def _merged(marks: list[Mark]) -> tuple[Mark, ...]:
    """One mark for each value, the named one if there are two."""
    return tuple({mark.value: mark for mark in sorted(marks, key=lambda mark: bool(mark.name))}.values())


def _marked(reading: Reading, text: str, named: bool) -> list[Mark]:
    values = tokens(text)
    if len(values) == 1 and "_" in values[0] and re.search("(?:dots|points) at", text):
        reading.doubts.append(f"{plain(values[0])} was read as one mixed number; it may be two points.")
    hollow = re.search(OPEN, text, re.IGNORECASE)
    return [
        Mark(number(each), plain(each) if named else None, "ring" if hollow else "dot") for each in values
    ]


def _named_marks(reading: Reading) -> list[Mark]:
    marks: list[Mark] = []
    for found in reading.take_all(
        "(?P<names>{LETTER}(?:{AND}{LETTER})+)(?: are)? at (?P<at>{NUMS})(?:,? respectively)?",
        "(?:(?:dots|points) )?(?:at )?(?P<at>{NUM}(?:{AND}{NUM})+),?(?: are)? {LABELLED} "
        "(?P<names>{LETTER}(?:{AND}{LETTER})+)",
    ):
        names = pattern("{LETTER}").findall(found["names"])
        if len(names) != len(tokens(found["at"])):
            raise Declined(f'The points and their names differ in number: "{found.words()}".')
        marks += map(Mark, numbers(found["at"]), names)
    for found in reading.take_all(
        "(?P<by>{NUM}) units? to the (?P<way>left|right) of (?P<at>{NUM}) is {LABELLED} (?P<name>{NAME})"
    ):
        by = number(found["by"]) * (-1 if found["way"] == "left" else 1)
        marks.append(Mark(number(found["at"]) + by, found.words("name")))
    for found in reading.take_all(
        "(?:(?:dot|point) (?:at )?)?(?P<at>{NUM})(?: is)?,? {LABELLED} (?:the letter )?(?P<name>{NAME})"
        "(?! ?[<>=])",
        "(?:point )?(?!x )(?P<name>{NAME})(?: is)?(?: located| plotted| marked)? at (?P<at>{NUM})",
        "(?:point )?(?P<name>(?!X){CAPITAL}) ?[=:(] ?(?P<at>{NUM})",
    ):
        marks.append(Mark(number(found["at"]), found.words("name")))
    return marks


def _marks(reading: Reading) -> list[Mark]:
    marks = []
    for found in reading.take_all(
        f"{{NUMS}}(?: (?:is|are))? (?:label+ed(?: and {_PLOTTED})?|{_PLOTTED}) (?:with|by|as)(?: an?)? {DOT}",
        f"{DOT}(?: (?:is|are))?(?: {_PLOTTED}| placed| drawn)? {AT}{{NUMS}}(?:,?(?: is| are)? label+ed"
        f"(?! [‹a-z]))?",
        f"{DOT} label+ed as {{NUM}}",
        "(?:from left to right,? )?the (?:numbers marked|points(?: given)?|only point given) (?:are|is"
        "|read) {NUMS}",
        f"(?:the )?points?:? {{NUMS}}(?! ?(?:to|-) ?‹)(?: (?:is|are))?(?: label+ed| {_PLOTTED})?",
        f"(?<!to )(?<!through )(?<!-){{NUMS}}(?: (?:is|are))? {_PLOTTED}(?! (?:in|at|every|off))",
        "(?:arrow|cross|x|mark(?:er)?)(?: pointing| points)? (?:at|to) {NUMS}",
    ):
        pointer = pattern("^(?:arrow|cross|x)").search(found[0])
        reading.notes += ["A dot marks the place that print points to."] * bool(pointer)
        marks += _marked(reading, found[0], named=not pointer and not reading.said("unlabel+ed"))
    reading.take("unlabel+ed")
    return marks


def _claims(reading: Reading) -> list[tuple[float, float, float]]:
    """Takes remarks on where a point lies, as (value, low, high), so that they can be checked."""
    found: Found | None
    claims = []
    near = "(?:slightly|just|a little)"
    for found in reading.take_all(
        f"the (?:number|point for) {{NUM}} is (?:halfway )?between {{NUM}} and {{NUM}}"
        f"(?:,? but {near} closer to {{NUM}})?"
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
    while found := reading.peek(f"(?P<value>{{NUM}})(?P<rest>(?:, which)? is {between})"):
        claims.append((number(found["value"]), *span(found["range"])))
        reading.drop(*found.match.span("rest"))
    return claims


def _jumps(reading: Reading) -> list[Jump]:
    jumps = []
    for found in reading.take_all(
        "(?:(?:also )?above the (?:number )?line,? (?:it is shown )?)?the (?:distance|space) "
        "(?P<range>{RANGE})(?: is)?{IS}(?P<name>{LENGTH})"
    ):
        jumps.append(Jump(*span(found["range"]), plain(found["name"]), arrow=False))
    for found in reading.take_all(
        r"(?:show(?:ing|s)?|for|model+ing|representing|:) ?{NUM}(?P<sign> ?\+ ?| - | minus | take away "
        r"|-(?={NUM} ?=)){NUM}(?: ?= ?{NUM})?(?=[,.;]|$| on| with| from)"
    ):
        start, size, *total = numbers(found[0])
        size *= 1 if "+" in found["sign"] else -1
        if total and not math.isclose(start + size, total[0], abs_tol=1e-9):
            raise Declined(f'The sum is wrong: "{found.words()}".')
        jumps.append(Jump(start, start + size, "+" * (size > 0) + printed(size)))
    hop = "(?:jump|hop|leap|arrow|arc)"
    for found in reading.take_all(
        f"(?:(?P<times>{{INT}}) )?{hop}s of \\+?(?P<size>{{NUM}}),? (?:from|starting (?:at|from)) "
        f"(?P<start>{{NUM}})(?: to (?P<end>{{NUM}}))?"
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
        f"(?:curved )?{hop}s?(?: of \\+?(?P<size>{{NUM}}))?(?: back| forward)? (?:going )?from "
        f"(?P<stops>{{NUM}}(?: to {{NUM}})+)"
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
    if found := reading.take(f"({{INT}}) evenly spaced {_TICKS}"):
        return "", max(count(found[1], MAX_TICKS, "ticks"), 1) - 1
    return "", 0


def _ticks(reading: Reading) -> tuple[list[str] | None, list[str]]:
    """The two ends, and the ticks if the words list them."""
    found = reading.take(
        "(?!between)(?<!distance ){RANGE}",
        "(?<=line ){RANGE}",
        f"first {_TICKS}{{IS}}{{NUM}}[.,]? (?:and )?(?:the )?last {_TICKS}{{IS}}{{NUM}}",
        "start(?:s|ing) (?:at|from) {NUM},? (?:and )?end(?:s|ing) at {NUM}",
    )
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
