"""A native Word chart, drawn from the data stored in its chart part (Transitional or Strict)."""

import math
import re
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from lxml import etree
from lxml.etree import _Element as Element

from tacbatch.diagrams.axes import Scale, printed
from tacbatch.diagrams.bars import BarChart, Bars
from tacbatch.diagrams.pie import Pie
from tacbatch.diagrams.plot import Plot, Series
from tacbatch.drawing.model import Graphic
from tacbatch.errors import BrokenArt, Declined

MAX_POINTS = 10_000  # in one series
MAX_MARKED = 15  # symbols on one joined line; more would hide it
BARS = {"barChart", "bar3DChart"}
PIES = {"pieChart", "pie3DChart", "doughnutChart", "ofPieChart"}
LINES = {"lineChart", "line3DChart", "areaChart", "area3DChart"}
LAST_DATE = 2_958_465  # 31 December 9999, as a serial number


def _find(element: Element | None, path: str) -> Element | None:
    """Matches by local name, since the two dialects differ only in their namespaces."""
    return None if element is None else element.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def _setting(element: Element | None, path: str, default: str = "") -> str:
    found = _find(element, path)
    return default if found is None else found.get("val", "1")


def _is_on(element: Element | None, path: str) -> bool:
    return _setting(element, path) in ("1", "true")


def _number(text: str | None) -> float:
    """NaN for a blank cell or an error such as #N/A."""
    try:
        value = float(text or "")
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def _text(element: Element | None) -> str | None:
    """The words of a title or a series name, typed or taken from a cell."""
    if element is None:
        return None
    lines = ["".join(run.text or "" for run in line.iter("{*}t")) for line in element.iter("{*}p")]
    return " ".join(" ".join(lines + [cell.text or "" for cell in element.iter("{*}v")]).split()) or None


def _cells(element: Element | None) -> list[str]:
    """The cached cells of a range, with "" for blanks. The levels of nested categories are joined."""
    if element is None:
        return []
    found = [(int(cell.get("idx", "0")), cell) for cell in element.iter("{*}pt")]
    stated = next((int(count.get("val", "0")) for count in element.iter("{*}ptCount")), 0)
    count = max([stated] + [index + 1 for index, _ in found])
    if count > MAX_POINTS:
        raise Declined(f"A series has over {MAX_POINTS:,} points; chart a summary of the data.")
    cells = [""] * count
    for depth, level in enumerate(list(element.iter("{*}lvl")) or [element]):
        texts = {int(cell.get("idx", "0")): cell.findtext("{*}v") or "" for cell in level.iter("{*}pt")}
        text = ""
        for index in range(count):
            text = texts.get(index, text if depth else "")
            cells[index] = " ".join(f"{text} {cells[index]}".split())
    return cells


def _format(element: Element | None) -> str:
    return "" if element is None else next((code.text or "" for code in element.iter("{*}formatCode")), "")


def _is_date(code: str) -> bool:
    return bool(re.search("[dmy]", re.sub(r'\[.*?]|".*?"|\\.|General', "", code), re.IGNORECASE))


@dataclass
class _Chart:
    root: Element
    area: Element
    plot: Element
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def series(self) -> list[Element]:
        return sorted(self.plot.iterfind("{*}ser"), key=lambda each: int(_setting(each, "order", "0")))

    def axis(self, which: int) -> Element | None:
        """The plot's category or x axis (0), or its value axis (1)."""
        ids = [each.get("val") for each in self.plot.iterfind("{*}axId")][which : which + 1]
        axes = (each for each in self.area if str(each.tag).endswith("Ax"))
        return next((each for each in axes if [_setting(each, "axId")] == ids), None)

    def title(self, which: int) -> str | None:
        return _text(_find(self.axis(which), "title/tx"))

    def shows(self, what: str) -> bool:
        labels = [_find(each, "dLbls") for each in self.series]
        return any(_is_on(_find(self.plot, "dLbls") if own is None else own, what) for own in labels)

    def date(self, serial: float, code: str) -> str:
        epoch = date(1904, 1, 1) if _is_on(self.root, "date1904") else date(1899, 12, 30)
        if not 1 <= serial < LAST_DATE - 1462 or "h" in code.lower():
            raise Declined("The chart's categories are times of day; give them as text in the chart's data.")
        day = epoch + timedelta(serial)
        parts = {"d": str(day.day), "m": day.strftime("%b"), "y": str(day.year)}
        return " ".join(
            text for letter, text in parts.items() if letter in re.sub(r"\[.*?]", "", code.lower())
        )

    def table(self) -> tuple[list[str], list[tuple[float, ...]]]:
        """The categories, and each series' value for each."""
        columns = [[_number(cell) for cell in _cells(_find(each, "val"))] for each in self.series]
        if all(math.isnan(value) for column in columns for value in column):
            raise Declined("The chart stores no values; open it in Word, refresh its data and save again.")
        source = next((cat for each in self.series if (cat := _find(each, "cat")) is not None), None)
        count = max(map(len, columns))
        names = _cells(source)[:count]
        if code := _format(source):
            dated = _is_date(code)
            numbers = [_number(name) for name in names]
            names = [
                name if math.isnan(value) else self.date(value, code) if dated else printed(value)
                for name, value in zip(names, numbers, strict=True)
            ]
        names += [""] * (count - len(names))
        rows = [column + [math.nan] * (count - len(column)) for column in columns]
        while all(math.isnan(row[count - 1]) for row in rows) and not names[count - 1]:
            count -= 1
        if _setting(self.plot, "grouping") == "percentStacked":
            totals = [
                sum(abs(v) for v in cells if not math.isnan(v)) or 1 for cells in zip(*rows, strict=True)
            ]
            rows = [[value / total for value, total in zip(row, totals, strict=True)] for row in rows]
        names = [name or str(index + 1) for index, name in enumerate(names[:count])]
        return names, [tuple(value * self.factor(1) for value in row[:count]) for row in rows]

    def number_format(self, which: int) -> str:
        if which and _setting(self.plot, "grouping") == "percentStacked":
            return "0%"
        own = _find(self.axis(which), "numFmt")
        if own is not None and own.get("sourceLinked") not in ("1", "true"):
            return own.get("formatCode", "")
        sources = (_find(self.series[0], name) for name in (("val", "yVal") if which else ("xVal",)))
        return "".join(map(_format, sources))

    def factor(self, which: int) -> float:
        """Percentages are stored as shares of one."""
        return 100 if "%" in re.sub(r'".*?"|\\.', "", self.number_format(which)) else 1

    def scale(self, which: int, values: list[float], zero: bool) -> Scale:
        axis, code = self.axis(which), self.number_format(which)
        if _find(axis, "scaling/logBase") is not None:
            self.doubts.append("Print has a logarithmic axis, and the sheet a linear one.")
        if _setting(axis, "scaling/orientation") == "maxMin":
            self.notes.append("An axis that runs backwards in print runs forwards here.")
        if _is_date(code):
            self.doubts.append("An axis of dates or times is numbered in days; relabel it.")
        values = [value for value in values if not math.isnan(value)]
        if not values:
            raise Declined("The chart stores no values; open it in Word, refresh its data and save again.")
        # Word, too, leaves zero off an axis whose values are all far from it.
        scale = Scale.around(values, self.title(which), zero or min(values) < max(values) * 5 / 6)
        low, high, step = (
            _number(_setting(axis, path)) * self.factor(which)
            for path in ("scaling/min", "scaling/max", "majorUnit")
        )
        currency = re.search("[$£€¥]", re.sub(r"\[\$(.?)-.*?]", r"\1", code))
        scale = replace(
            scale,
            low=scale.low if math.isnan(low) else low,
            high=scale.high if math.isnan(high) else high,
            step=step if step > 0 else None,
            prefix=currency[0] if currency else "",
            suffix="%" * ("%" in code),
        )
        if not all(map(scale.holds, values)):
            self.doubts.append("Some values lie beyond the chart's fixed axis and are cut off, as in print.")
        return scale


def _bar_chart(chart: _Chart) -> Graphic:
    names, rows = chart.table()
    bars = BarChart(
        tuple(names),
        tuple(Bars(row, _text(_find(each, "tx"))) for row, each in zip(rows, chart.series, strict=True)),
        category_title=chart.title(0),
        stacked=_setting(chart.plot, "grouping") in ("stacked", "percentStacked"),
        horizontal=_setting(chart.plot, "barDir") == "bar",
        show_values=chart.shows("showVal"),
    )
    if bars.horizontal != (_setting(chart.axis(0), "scaling/orientation") == "maxMin"):
        flipped = tuple(Bars(each.values[::-1], each.name) for each in bars.series)
        bars = replace(bars, categories=bars.categories[::-1], series=flipped)
    if bars.stacked and bars.show_values and len(rows) > 1:
        chart.doubts.append("Print gives the value of each part of a stack; the sheet gives only its total.")
    scale = chart.scale(1, [round(end, 9) for end in bars.ends()], zero=True)
    if len(rows) == 1 and not scale.title:
        scale = replace(scale, title=bars.series[0].name)
    return replace(bars, scale=scale).graphic()


def _pie_chart(chart: _Chart) -> Graphic:
    names, rows = chart.table()
    if len(rows) > 1 and etree.QName(chart.plot).localname == "doughnutChart":
        raise Declined("A doughnut chart of several rings cannot be read by touch; use a pie for each ring.")
    sectors = [(name, value) for name, value in zip(names, rows[0], strict=True) if value and value == value]
    if empty := [name for name in names if name not in dict(sectors)]:
        chart.notes.append(f"These have no share of the pie: {', '.join(empty)}.")
    total = sum(value for _, value in sectors)
    if chart.shows("showVal") and not chart.shows("showPercent"):
        unit = "%" * ("%" in chart.number_format(1))
        labels = [f"{name} {printed(round(value, 6))}{unit}" for name, value in sectors]
    else:
        labels = [f"{name} {math.floor(100 * value / (total or 1) + 0.5)}%" for name, value in sectors]
    sizes = (value for _, value in sectors)
    start = _number(_setting(chart.plot, "firstSliceAng", "0"))
    return Graphic((Pie(tuple(zip(labels, sizes, strict=True)), 0 if math.isnan(start) else start).draw,))


def _series(chart: _Chart, element: Element, points: list[tuple[float, float]], joined: bool) -> Series:
    if _setting(chart.root, "chart/dispBlanksAs") == "span" or not joined:
        points = [(x, y) for x, y in points if not math.isnan(y)]
    elif _setting(chart.root, "chart/dispBlanksAs") == "zero":
        points = [(x, 0 if math.isnan(y) else y) for x, y in points]
    name = _text(_find(element, "tx")) or f"Series {chart.series.index(element) + 1}"
    marked = _setting(element, "marker/symbol") != "none" and len(points) <= MAX_MARKED
    return Series(tuple(points), name if len(chart.series) > 1 else None, joined, marked)


def _graph(chart: _Chart, x: Scale, series: list[Series]) -> Graphic:
    y = chart.scale(1, [y for each in series for _, y in each.points], zero=False)
    if len(series) == 1 and not y.title:
        y = replace(y, title=_text(_find(chart.series[0], "tx")))
    if chart.shows("showVal"):
        chart.notes.append("The values that print writes beside the points are left out.")
    return Graphic((Plot(x, y, tuple(series)).draw,))


def _line_chart(chart: _Chart) -> Graphic:
    names, rows = chart.table()
    if _setting(chart.plot, "grouping") in ("stacked", "percentStacked"):
        for index in range(1, len(rows)):
            pairs = zip(rows[index - 1], rows[index], strict=True)
            rows[index] = tuple(sum(value for value in pair if not math.isnan(value)) for pair in pairs)
        chart.notes.append("The lines are stacked: each adds its own values to the line below it.")
    if "area" in etree.QName(chart.plot).localname:
        chart.notes.append("The shading under each line is left out.")
    places = [float(index) for index in range(len(names))]
    if str(getattr(chart.axis(0), "tag", "")).endswith("dateAx"):
        days = [_number(cell) for cell in _cells(_find(chart.series[0], "cat"))][: len(names)]
        places = days if len(days) == len(names) and sorted(set(days)) == days else places
    margin = (places[-1] - places[0]) / 10 or 1
    x = Scale(places[0] - margin, places[-1], chart.title(0), names=tuple(zip(places, names, strict=True)))
    series = [
        _series(chart, each, list(zip(places, row, strict=True)), _find(each, "spPr/ln/noFill") is None)
        for each, row in zip(chart.series, rows, strict=True)
    ]
    return _graph(chart, x, series)


def _scatter_chart(chart: _Chart) -> Graphic:
    series = []
    for each in chart.series:
        ys = [_number(cell) * chart.factor(1) for cell in _cells(_find(each, "yVal"))]
        xs = [_number(cell) * chart.factor(0) for cell in _cells(_find(each, "xVal"))]
        if not xs or _find(each, "xVal/strRef") is not None:
            xs = [float(index + 1) for index in range(len(ys))]
        joined = _setting(chart.plot, "scatterStyle") != "marker" and _find(each, "spPr/ln/noFill") is None
        points = [(x, y) for x, y in zip(xs, ys, strict=False) if not math.isnan(x)]
        series.append(_series(chart, each, points, joined))
    return _graph(chart, chart.scale(0, [x for each in series for x, _ in each.points], zero=False), series)


def read(xml: bytes) -> Graphic:
    try:
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
        return _draw(root)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise BrokenArt(f"The chart's data is damaged ({error}); insert the chart again.") from error


def _draw(root: Element) -> Graphic:
    area = _find(root, "chart/plotArea")
    plots = [] if area is None else [each for each in area if _find(each, "ser") is not None]
    if area is None or not plots:
        raise Declined("The chart stores no series that can be read; supply it as a picture.")
    kind = etree.QName(plots[0]).localname
    if len(plots) > 1:
        raise Declined("The chart mixes kinds of chart or has two value axes; split it into separate charts.")
    if kind not in BARS | PIES | LINES | {"scatterChart"}:
        name = kind.removesuffix("Chart")
        raise Declined(f"A {name} chart has no tactile form here; use a bar, line, pie or scatter chart.")
    chart = _Chart(root, area, plots[0])
    if title := _text(_find(root, "chart/title/tx")):
        chart.notes.append(f"Chart title: {title}")
    if "3D" in kind or kind in ("doughnutChart", "ofPieChart"):
        chart.notes.append("The chart is redrawn in its plain, flat form.")
    for part, name in (("trendline", "trend line"), ("errBars", "error bars")):
        if any(_find(each, part) is not None for each in chart.series):
            chart.doubts.append(f"The chart's {name} could not be drawn from its stored data.")
    if _find(root, "userShapes") is not None:
        chart.doubts.append("Shapes or text boxes laid over the chart are left out.")
    draw = _bar_chart if kind in BARS else _pie_chart if kind in PIES else _line_chart
    graphic = _scatter_chart(chart) if kind == "scatterChart" else draw(chart)
    return Graphic(graphic.parts, (*chart.notes, *graphic.notes), tuple(chart.doubts))
