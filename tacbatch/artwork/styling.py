"""Turns print's colours and weights into textures, line styles and symbols, with their key."""

import re

import numpy as np
import shapely

from tacbatch.artwork import colours
from tacbatch.artwork.legends import Swatch, legend_name
from tacbatch.artwork.parts import Dot, Fill, Parts, Report, Trace
from tacbatch.artwork.words import quoted
from tacbatch.drawing.curves import as_path
from tacbatch.drawing.model import Area, KeyEntry, Point, Symbol
from tacbatch.drawing.outlines import area_of

MAX_KINDS = 5  # of texture, line style or symbol (AR-1)
_SYMBOLS: tuple[Symbol, ...] = ("dot", "square", "triangle", "cross", "ring")
_SAME_FILL = 11  # colour difference
_TEXTURE_MM = 4.6  # an area must hold a circle of this radius to be textured
_HEAVY = 1.8  # times the usual width


def drop_backdrop(parts: Parts, mm: float, report: Report) -> None:
    """Remove a tinted panel behind the whole figure.

    A drawn frame stays, as it may be a set or a container.
    """
    whole = shapely.box(*shapely.total_bounds(parts.shapes))
    for fill in list(parts.fills):
        filled = shapely.Polygon(fill.shape.exterior)
        if filled.area < 0.7 * whole.area or filled.area < 0.95 * filled.envelope.area:
            continue
        rim = filled.exterior.buffer(1.5 * mm)
        inner = [p for p in parts.marks if filled.contains(p.shape.centroid) and not p.shape.intersects(rim)]
        unlined = [t for t in parts.traces if t.border and rim.contains(t.shape)]
        if inner and (unlined or len(inner) > 2):
            parts.remove([fill, *unlined], report)
            report.set_aside.append(rim)


def textures(
    fills: list[Fill], legend: list[Swatch], context: str, mm: float, report: Report
) -> tuple[list[Area], list[KeyEntry]]:
    """One texture for each colour that covers enough to be felt."""
    if not fills:
        return [], []
    within = 4 if legend else _SAME_FILL
    values = colours.lab(np.array([fill.colour for fill in fills]))
    shaded = np.array([not fill.flat for fill in fills])
    values[shaded & (not legend), 0] = values[shaded & (not legend), 0].clip(None, 88)
    groups = colours.group(values, [fill.shape.area for fill in fills], within)
    areas: list[Area] = []
    key: list[tuple[KeyEntry, bool]] = []  # each texture, and whether the reader needs its name
    lost, small = [], []
    for number in range(max(groups) + 1):
        members = [fill for fill, group in zip(fills, groups, strict=True) if group == number]
        main = max(members, key=lambda fill: fill.shape.area)
        named = legend_name(main.colour, legend, Fill)
        name = named or colours.name(main.colour, shades=True)
        if not named and not main.flat and colours.difference(main.colour, np.full(3, 255)) < 14:
            continue  # the sheen of glass or metal
        merged = shapely.union_all(
            [fill.shape.buffer(0.5 * mm, join_style="mitre") for fill in members]
        ).buffer(-0.5 * mm, join_style="mitre")
        shapes = [shape for shape in shapely.get_parts(merged) if shape.area]
        roomy = [shape for shape in shapes if not shape.buffer(-_TEXTURE_MM * mm).is_empty]
        if (named or (main.flat and colours.name(main.colour) in context.lower()) or len(shapes) > 3) and sum(
            shape.area for shape in shapes if shape not in roomy
        ) > 150 * mm**2:
            small.append(name)
        if roomy and len(key) == MAX_KINDS:
            lost.append(name)
        elif roomy:
            areas += [area_of(shape.simplify(0.1 * mm), len(key)) for shape in roomy]
            key.append(
                (
                    KeyEntry("texture", len(key), name),
                    bool(named) or colours.name(main.colour) in context.lower(),
                )
            )
    if lost:
        report.doubts.append(
            f"Print has more colours than the {MAX_KINDS} textures a sheet can have; left smooth: "
            f"{quoted(lost)}."
        )
    if small:
        report.doubts.append(
            f"Some areas are too narrow for a texture and are left smooth: {quoted(small)}. "
            "Check that their colour means nothing."
        )
    return areas, [entry for entry, wanted in key if wanted]


def style_lines(
    traces: list[Trace], fills: list[Fill], legend: list[Swatch], context: str, mm: float, report: Report
) -> list[KeyEntry]:
    """Give a style to each colour or weight that sets some lines apart from others like them."""
    edges = shapely.union_all(
        [f.shape.boundary for f in fills if f.shape.area > 1.2 * mm * f.shape.length]
    ).buffer(1.5 * mm)
    for tint in (trace.tinted for trace in traces if trace.tinted is not None and not trace.border):
        report.doubts.append(
            f"Part of a line is {colours.name(tint)} in print, and feels the same as the rest: "
            "check that the colour means nothing."
        )
    keyed = any(swatch.kind is Trace for swatch in legend)
    lines = [
        t
        for t in traces
        if not t.border and t.role not in ("axis", "tick") and t.length > 7 * mm and (keyed or not t.dashed)
    ]
    lines = [t for t in lines if t.shape.intersection(edges).length < 0.6 * t.length]
    if not lines:
        return []
    weights = [trace.length for trace in lines]
    inks = colours.group(colours.tint(np.array([trace.colour for trace in lines])), weights, 0.36)
    usual = float(np.percentile([t.width for t in lines], 20, weights=weights, method="inverted_cdf"))
    thinnest = {ink: min(t.width for t, i in zip(lines, inks, strict=True) if i == ink) for ink in inks}
    kinds: dict[tuple[int, bool, bool], list[Trace]] = {}
    for trace, ink in zip(lines, inks, strict=True):
        kinds.setdefault(
            (ink, not keyed and trace.width > _HEAVY * max(usual, thinnest[ink]) + 1, trace.dashed), []
        ).append(trace)
    # The plain line goes to the commonest ink, and black counts double.
    amounts = np.bincount(inks, [t.length * (1 + (np.ptp(t.colour) < 30)) for t in lines])
    plain, *rest = sorted(
        kinds.items(), key=lambda item: (-amounts[item[0][0]], -sum(t.length for t in item[1]))
    )
    key: list[KeyEntry] = []
    styles: dict[int, int] = {}  # by ink
    for (ink, heavy, dashed), own in (plain, *rest):
        colour = max(own, key=lambda trace: trace.length).colour
        named = legend_name(colour, legend, Trace, dashed) if keyed else None
        heavy = heavy or min(trace.width for trace in own) > _HEAVY * usual
        name = named or f"{'thick ' * heavy}{colours.name(colour)} line"
        name = f"very {name}" if not named and name in [entry.text for entry in key] else name
        said = colours.name(colour) in context.lower() or (heavy and re.search("thick|heavy|bold", context))
        others = [trace for trace in lines if trace not in own]
        wanted = own is not plain[1] and _is_confusable(
            own, others, mm * (0.3 if said else 1), ink == plain[0][0]
        )
        if (
            wanted and ink == plain[0][0] and not (named or said)
        ):  # weight alone: the thinner lines are weaker
            for trace in plain[1] if heavy else own:
                trace.role = "mark"
            continue
        if not (named or wanted) and ink in styles:  # too little to set apart from the rest of its colour
            for trace in own:
                trace.style = styles[ink]
            continue
        if not (named or wanted):
            tinted = [t for t in own if not any(t.heads) and t.role == "outline"]
            if ink != plain[0][0] and np.ptp(colour) > 60 and sum(t.length for t in tinted) > 25 * mm:
                report.doubts.append(
                    f"Some short lines are {colours.name(colour)} in print and plain on the sheet: "
                    "check that the colour means nothing."
                )
            continue
        style = 0 if own is plain[1] else 1 + max((int(entry.which) for entry in key), default=0)
        if style >= MAX_KINDS - any(trace.dashed for trace in traces):
            report.doubts.append(
                f'Print has more kinds of line than a sheet can have: "{name}" feels like a plain line.'
            )
            continue
        for trace in own:
            trace.style = style
        if ink != plain[0][0]:
            styles.setdefault(ink, style)
        key.append(KeyEntry("line", style, name))
    if key and not keyed and colours.name(plain[1][0].colour) not in ("black", "gray"):
        key.insert(0, KeyEntry("line", 0, f"{colours.name(plain[1][0].colour)} line"))
    return key


def _is_confusable(own: list[Trace], others: list[Trace], mm: float, same_ink: bool) -> bool:
    """Whether only their look sets these lines apart.

    A head does that for an arrow, and its shape for a lone mark.
    """
    for headed in (False, True):
        these, those = ([t for t in group if any(t.heads) == headed] for group in (own, others))
        size, rest = (
            sum(t.length for t in these if not t.closed or len(own) == 1),
            sum(t.length for t in those),
        )
        # Black is the ordinary ink, unless there is much of it.
        ordinary = np.ptp(own[0].colour) < 30 and not same_ink and size < 0.5 * rest
        if (
            size > (110 if same_ink else 50) * mm
            and rest > 30 * mm
            and not ordinary
            and max(t.length for t in these) > 22 * mm
        ):
            return True
    return False


def symbols(
    dots: list[Dot], legend: list[Swatch], mm: float, report: Report
) -> tuple[list[Point], list[KeyEntry]]:
    """Points of different colours get different shapes."""
    solid = [dot for dot in dots if dot.symbol != "ring"]
    groups = (
        colours.group(
            colours.lab(np.array([dot.colour for dot in solid]).reshape(-1, 3)), [1] * len(solid), 42
        )
        if solid
        else []
    )
    kinds: dict[tuple[int, Symbol], list[Dot]] = {}
    for dot, group in zip(solid, groups, strict=True):
        kinds.setdefault((group, dot.symbol), []).append(dot)
    points = [Point(as_path(dot.at[None])[0], "ring") for dot in dots if dot.symbol == "ring"]
    free = [symbol for symbol in _SYMBOLS if not (symbol == "ring" and points)]
    keyed = len(set(groups)) > 1
    key = []
    for (_, shape), own in sorted(kinds.items()):
        name = legend_name(own[0].colour, legend, Dot)
        symbol = shape if shape in free or not keyed or not free else free[0]
        if keyed and not free:
            report.doubts.append(
                "Print has more kinds of point than a sheet can have: "
                f"the {colours.name(own[0].colour)} ones share a symbol."
            )
        elif keyed or name:
            key.append(KeyEntry("symbol", symbol, name or f"{colours.name(own[0].colour)} point"))
        free = [other for other in free if other != symbol]
        points += [
            Point(
                as_path(dot.at[None])[0],
                symbol,
                size=size if (size := round(1.7 * dot.radius / mm)) > 7 else None,
            )
            for dot in own
        ]
    return points, key


def rim(fill: Fill) -> Trace:
    return Trace(np.array(fill.shape.exterior.coords), 3, fill.colour, border=True)
