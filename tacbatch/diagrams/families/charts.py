"""Reads bar, line, scatter and pie charts, histograms and dot plots."""

import itertools
import math
import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from tacbatch.diagrams.axes import Scale, baseline, depth_below, printed
from tacbatch.diagrams.bars import BarChart, Bars, Histogram
from tacbatch.diagrams.phrases import Datum, is_name, items, take_data, take_subject
from tacbatch.diagrams.pie import Pie
from tacbatch.diagrams.plot import Plot, Series
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import HALF_TICK, Sketch, require
from tacbatch.diagrams.vocabulary import number, numbers, pairs, plain, span, tokens
from tacbatch.drawing.model import XY, Drawing, Graphic, Point, Room
from tacbatch.errors import Declined

FILLER = (
    "chart data values value points following bars bar vertical results survey bins intervals frequencies"
)
_CHART = "[ -]?(?:chart|graph|plot|diagram)"
_KINDS = {
    "histogram": "histogram",
    "bar": f"(?:(?:horizontal|vertical|double|grouped|stacked|clustered) )*(?:bar|column){_CHART}",
    "pie": f"pie{_CHART}|circle graph",
    "dot": "(?:dot|line)[ -]?plot",
    "scatter": f"scatter{_CHART}|scattergram",
    "line": f"(?:double )?(?<!straight )line{_CHART}|graph(?= titled)|[a-z]+[ -]time graph",
}


@dataclass(frozen=True)
class DotPlot:
    values: tuple[float, ...]
    scale: Scale

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        stacks, pitch = Counter(self.values), room.point_size + room.spacing + 0.5
        y = (max(stacks.values()) + 1) * pitch + HALF_TICK
        require(y + depth_below(sketch, self.scale.title, 20) <= room.height, "so many dots")
        axis = baseline(sketch, self.scale, y)
        places = sorted(map(axis.at, stacks))
        require(all(b - a >= pitch for a, b in itertools.pairwise(places)), "values so close together")
        for value, many in stacks.items():
            sketch.points += [Point((axis.at(value), y - HALF_TICK - pitch * (i + 0.8))) for i in range(many)]
        return sketch.finish()


@dataclass(frozen=True)
class _Axis:
    """What the words say of one axis."""

    title: str | None = None
    ends: XY | None = None
    step: float | None = None

    def scale(self, values: list[float], like: Datum | None = None, zero: bool = True) -> Scale:
        scale = (
            Scale(*self.ends)
            if self.ends
            else Scale.around(values, zero=zero or min(values) < max(values) * 0.6)
        )
        if outside := [value for value in values if not scale.holds(value)]:
            raise Declined(f"{printed(outside[0])} is beyond the end of its axis; correct one of them.")
        if self.step and not self.ends:
            low, high = math.floor(scale.low / self.step), math.ceil(max(values) / self.step)
            scale = Scale(low * self.step, max(high, low + 1) * self.step)
        unit = like.unit if like else ""
        title = self.title or (unit if unit != "%" else None) or None
        return replace(
            scale, title=title, step=self.step, prefix=like.prefix if like else "", suffix="%" * (unit == "%")
        )


def read(reading: Reading) -> Graphic | None:
    kind = next((kind for kind, source in _KINDS.items() if reading.said(source)), None)
    if kind is None or (kind == "line" and reading.said("co-?ordinate plane|y ?=(?! ?{NUM}, ?‹)")):
        return None
    if reading.said(f"(?:{{INT}}|several) (?:bar|line|pie|scatter){_CHART}s"):
        raise Declined("The words describe several charts; describe each as its own figure.")
    fit = reading.take(
        "(?:(?:with|and) )?(?:a )?(?:line of best fit|best[ -]fit line|trend ?line|regression line)(?! ?:)",
        mark=";",
    )
    if found := reading.take(
        "(?:titled|entitled|title:?) (?P<title>{QUOTED}|(?:(?! with | is )[^.,:;]){1,60})"
    ):
        reading.notes.append(f"Chart title: {found.words('title')}")
    x, y = _take_axis(reading, "x|horizontal"), _take_axis(reading, "y|vertical")
    if found := reading.take(
        "(?:scale|axis) (?P<range>{RANGE})(?:,? (?P<step>{STEP}))?", "(?P<range>)(?P<step>{STEP})"
    ):
        y = _Axis(
            y.title,
            span(found["range"]) if found["range"] else y.ends,
            number(found["step"]) if found["step"] else y.step,
        )
    if found := reading.peek("((?:distance|displacement|position|speed|velocity|temperature))[ -]time graph"):
        x, y = replace(x, title=x.title or "time"), replace(y, title=y.title or found[1])
    subject = take_subject(
        reading, _KINDS[kind] if not reading.said("graph titled") else f"{_KINDS[kind]}|graph"
    )
    if (
        subject
        and not (x.title or y.title)
        and (both := re.fullmatch(r"(.+) (?:against|versus|vs\.?) (.+)", subject))
    ):
        x, y = replace(x, title=both[2]), replace(y, title=both[1])
    elif (
        subject
        and not y.title
        and kind != "histogram"
        and re.search(r"^(?:the )?number of|\(\S+\)$| in \S{1,3}$", subject)
    ):
        x, y = (
            (replace(x, title=x.title or subject), y)
            if reading.said("horizontal bar")
            else (x, replace(y, title=subject.removeprefix("the ")))
        )
    if kind in ("scatter", "line"):
        return reading.finish(_graph(reading, x, y, kind == "line", bool(fit)).draw, filler=FILLER)
    if fit:
        reading.doubt(fit, "This is not drawn")
    if kind == "bar":
        graphic = _bars(reading, x, y).graphic()
        reading.notes += graphic.notes
        return reading.finish(*graphic.parts, filler=FILLER)
    chart = (
        _pie(reading)
        if kind == "pie"
        else _histogram(reading, x, y)
        if kind == "histogram"
        else _dots(reading, x)
    )
    return reading.finish(chart.draw, filler=FILLER)


def _take_axis(reading: Reading, letters: str) -> _Axis:
    axis = f"(?:the )?(?:{letters})[ -]?axis"
    title = (
        r"(?P<title>{QUOTED}|(?!from\b|runs|goes|ranges|has\b|is\b|scale|marked|in )"
        r"(?:(?! and (?:has|runs|goes|ranges|the|y|x)\b| from ‹| with )[^.,:;‹]){1,50})"
    )
    ends = r"(?:,?(?: and| has| a| scale| runs| goes| ranges| is| marked| numbered)*:? (?P<range>{RANGE}))"
    step = r"(?:,?(?: is| marked)* (?P<step>{STEP}))"
    result = _Axis()
    for found in reading.take_all(
        f"{axis}(?: is)?(?: {{LABELLED}}| shows| represents| title:?| label:?|[:,]"
        f"| ?=)? {title}{ends}?{step}?",
        f"{axis}(?P<title>){ends}{step}?",
        f"(?:(?<=[,.;:] )|(?<= with )|(?<= and ))(?P<title>(?:(?! and | with )[^.,:;‹]){{1,30}}) on {axis}"
        f"(?P<range>)(?P<step>)",
    ):
        result = _Axis(
            found.words("title") or result.title,
            span(found["range"]) if found["range"] else result.ends,
            number(found["step"]) if found["step"] else result.step,
        )
    return result


def _table(reading: Reading, example: str) -> list[tuple[str | None, list[Datum]]]:
    """Each series' name and data: one list, lists that each have a name, or names and values listed apart."""
    names = r"(?P<names>[^\W\d][^:;.‹]{1,200}?)"
    if found := reading.take(
        rf"(?:categories|labels|bars)(?: are| for|:)? {names}[;,.]? (?:and |with |have )?(?:the )?(?:values"
        rf"|heights|frequencies|counts)(?: are| of|:)? (?P<values>{{NUMS}})(?:,? respectively)?",
        rf"(?:^|(?<=; )){names}(?: (?:with|have) (?:values|heights|frequencies|counts)(?: of)?|:| are| =) "
        rf"(?P<values>{{NUM}}(?:{{AND}}{{NUM}})+)(?:,? respectively)?(?=\.|$)",
    ):
        labels, values = items(found, "names"), numbers(found["values"])
        if len(labels) != len(values) or not all(map(is_name, labels)):
            raise Declined(f"The names and the values do not pair up; list them as in '{example}'.")
        return [(None, list(map(Datum, labels, values, map(plain, tokens(found["values"])))))]
    if found := reading.take(
        r"(?:bars|sectors|slices)(?: of| with| heights?| sizes?|:)* (?P<all>{NUM}[%°]?(?:{AND}{NUM}[%°]?)+)"
    ):
        unit = max(re.findall("[%°]|$", found["all"]))
        return [
            (None, [Datum("", number(each), plain(each) + unit, unit=unit) for each in tokens(found["all"])])
        ]
    stated = reading.take("({INT}) (?:bars|sectors|slices|categories)", mark=";")
    reading.take("heights? of (?:the )?bars:", mark=";")
    while found := reading.peek(
        r"(?:the )?(?:[a-z]+ )?bar,? (?:{LABELLED}|for) (?=[^,.]+?,? (?:has a height of|reaches|goes up to)"
        r" ‹)"
    ):
        reading.drop(*found.match.span(), ";")
    while found := reading.peek(r",? (?:has a height of|reaches|goes up to)(?= ‹)"):
        reading.drop(*found.match.span(), " =")
    header = r"(?:^|(?<=[;.:] ))(?P<name>[\w‹› ]{1,24}?) ?(?::|\() ?(?=[^\W\d][\w ]{0,24}?:? ?[$£€]?‹)"
    table: list[tuple[str | None, list[Datum]]] = []
    if len(reading.find_all(header)) > 1:
        for piece in reading.split(header):
            found = piece.take(header)
            table.append((found.words("name") if found else None, take_data(piece)))
    else:
        table.append((None, take_data(reading)))
    if any(len(data) < 2 for _, data in table):
        raise Declined(f"The words do not give the chart's values; list them, as in '{example}'.")
    if any(
        [each.name.lower() for each in data] != [each.name.lower() for each in table[0][1]]
        for _, data in table
    ):
        raise Declined("The series do not have the same names in the same order; correct them.")
    if stated and number(stated[1]) != len(table[0][1]):
        reading.doubt(stated, f"{len(table[0][1])} values are listed, which is not the number stated")
    first, *others = (len(each.name.split()) for each in table[0][1])
    if first > max(others) + 1:
        reading.doubts.append(f'"{table[0][1][0].name}" was read as one name; put a colon before the list.')
    return table


def _like(table: list[tuple[str | None, list[Datum]]]) -> Datum:
    return max((each for _, data in table for each in data), key=lambda each: bool(each.unit or each.prefix))


def _bars(reading: Reading, x: _Axis, y: _Axis) -> BarChart:
    shown = reading.take(
        "(?:with )?(?:the )?values (?:shown|label+ed|written)(?: (?:on|above) (?:the|each) bars?)?"
    )
    table = _table(reading, "bar chart: cats 4, dogs 7")
    horizontal = reading.said("horizontal (?:bar|stacked|double)")
    names, values = (y, x) if horizontal else (x, y)
    if names.ends or names.step:
        names, values = (
            _Axis(names.title),
            replace(values, ends=values.ends or names.ends, step=values.step or names.step),
        )
    chart = BarChart(
        tuple(each.name for each in table[0][1]),
        tuple(Bars(tuple(each.value for each in data), name) for name, data in table),
        category_title=names.title,
        stacked=reading.said("stacked"),
        horizontal=horizontal,
        show_values=bool(shown),
        may_turn=not reading.said("vertical|column"),
    )
    return replace(chart, scale=values.scale(chart.ends(), _like(table)))


def _pie(reading: Reading) -> Pie:
    table = _table(reading, "pie chart: rent 50%, food 30%, other 20%")
    if len(table) > 1:
        raise Declined("A pie chart shows one series; describe each as its own figure.")
    data, like = table[0][1], _like(table)
    total = sum(each.value for each in data)
    shares = all(each.value < 1 for each in data) and not like.unit and not like.prefix
    whole = {"%": 100, "°": 360}.get(like.unit, 1 if shares else total)
    # Each share may have been rounded to a whole number.
    if abs(total - whole) > (0.011 if shares else min(len(data) / 2, 2)):
        raise Declined(f"The shares add up to {total:g}{like.unit}, not {whole:g}{like.unit}; correct them.")
    return Pie(tuple((f"{each.name} {each.text}".strip(), each.value) for each in data))


def _histogram(reading: Reading, x: _Axis, y: _Axis) -> Histogram:
    bins: list[tuple[float, ...]] = []
    if found := reading.take(
        "(?:with )?(?:bins|intervals|classes):? (?P<bins>{RANGE}(?:{AND}{RANGE})+)[;,]? (?:and |with )?"
        "(?:frequencies|counts|heights)(?: of| are|:)? (?P<counts>{NUMS})"
    ):
        ranges, counts = pairs(found["bins"]), numbers(found["counts"])
        if len(ranges) != len(counts):
            raise Declined("The intervals and the frequencies differ in number; correct them.")
        bins = [(*ends, many) for ends, many in zip(ranges, counts, strict=True)]
    else:
        each_bin = (
            r"{RANGE}(?: {UNIT}| [a-z]+s)?(?: ?[:=] ?| \(| has | with | is |,? frequency "
            r"|, (?={NUM}(?: ?;|\.?$))| ){NUM}(?! ?-)(?:(?<=›)\))?"
        )
        bins = [tuple(numbers(found[0])) for found in reading.take_all(each_bin)]
    if len(bins) < 2:
        raise Declined("The words do not give the histogram's values; list them, as in '0-10: 3, 10-20: 7'.")
    gaps = {round(b[0] - a[1], 9) for a, b in itertools.pairwise(bins)}
    if gaps not in ({0}, {1}) or any(low >= high or many < 0 for low, high, many in bins):
        raise Declined(
            "The histogram's intervals overlap or leave gaps, or a frequency is negative; correct them."
        )
    edges = (*(each[0] for each in bins), bins[-1][1] + max(gaps))
    if gaps == {1}:
        reading.notes.append("Each bar starts at the value under its left edge, and stops short of the next.")
    if len({round(high - low, 9) for low, high, _ in bins}) > 1:
        reading.doubts.append("The intervals differ in width; the heights are frequencies, not densities.")
    counts = [each[2] for each in bins]
    return Histogram(edges, tuple(counts), x.title, replace(y, title=y.title or "Frequency").scale(counts))


def _dots(reading: Reading, x: _Axis) -> DotPlot:
    values: list[float] = []
    for found in reading.take_all(
        "(?P<n>{INT}) (?:dots?|x'?s?|crosses|marks?) (?:at|above|over) (?P<at>{NUM})"
    ):
        values += [number(found["at"])] * min(round(number(found["n"])), 99)
    if ends := reading.take("{RANGE}"):
        x = replace(x, ends=span(ends[0]))
    if not values and (listed := reading.take("{NUM}(?:{AND}{NUM}){2,}")):
        values = numbers(listed[0])
    if not values:
        raise Declined(
            "The words do not give the dot plot's values; list them, as in 'dot plot: 1, 2, 2, 5'."
        )
    return DotPlot(tuple(values), x.scale(values, zero=False))


def _points(reading: Reading) -> list[XY]:
    if found := reading.take(
        "x(?: values)? ?[=:] ?(?P<x>{NUMS})[;,.]? (?:and )?y(?: values)? ?[=:] ?(?P<y>{NUMS})"
    ):
        xs, ys = numbers(found["x"]), numbers(found["y"])
        if len(xs) != len(ys):
            raise Declined("The x and y values differ in number; correct them.")
        return list(zip(xs, ys, strict=True))
    found = reading.take(
        "(?:(?:through|joining|connecting) (?:the )?(?:points )?)?{PAIRS}",
        "{NUM}, {NUM}(?:; (?:and )?{NUM}, {NUM})+",
    )
    return pairs(found[0]) if found else []


def _graph(reading: Reading, x: _Axis, y: _Axis, joined: bool, fit: bool) -> Plot:
    if points := _points(reading):
        reading.take("along the trend ?line")
        series = [Series(tuple(points), joined=joined and not fit, marked=True)]
        across, like = x.scale([a for a, _ in points], zero=False), None
    elif not joined:
        raise Declined("The words do not give the scatter plot's points; list them, as in '(1, 2), (3, 5)'.")
    else:
        table = _table(reading, "line graph: Mon 3, Tue 5, Wed 4")
        names, like = [each.name for each in table[0][1]], _like(table)
        places = [float(name) for name in names if re.fullmatch(r"\d{1,9}(\.\d+)?", name)]
        if len(places) < len(names) or sorted(set(places)) != places:
            places = [float(index) for index in range(len(names))]
        margin = (places[-1] - places[0]) / 10
        across = Scale(places[0] - margin, places[-1], x.title, names=tuple(zip(places, names, strict=True)))
        series = [
            Series(tuple(zip(places, (each.value for each in data), strict=True)), name, marked=True)
            for name, data in table
        ]
    up = y.scale([b for each in series for _, b in each.points], like, zero=joined)
    if fit:
        xs, ys = np.array(series[0].points).T
        if len(series) > 1 or not np.ptp(xs):
            raise Declined("A line of best fit needs one series with different x values; correct it.")
        slope = float(((xs - xs.mean()) * ys).sum() / ((xs - xs.mean()) ** 2).sum())
        ends = tuple((end, float(ys.mean() + slope * (end - xs.mean()))) for end in (across.low, across.high))
        series = [replace(series[0], joined=False), Series(ends)]
        reading.notes.append("The straight line is the least-squares fit to the points.")
    return Plot(across, up, tuple(series))
