"""Turns print's colours and weights into textures, line styles and symbols, with their key."""

from dataclasses import dataclass

import numpy as np
import shapely

from tacbatch.artwork import colours
from tacbatch.artwork.parts import Dot, Fill, Parts, Report, Trace
from tacbatch.artwork.words import Word, quoted
from tacbatch.artwork.zigzags import zigzags
from tacbatch.drawing.curves import as_path
from tacbatch.drawing.model import Area, KeyEntry, Point, Symbol
from tacbatch.drawing.outlines import area_of

MAX_KINDS = 5  # of texture, line style or symbol (AR-1)
_SYMBOLS: tuple[Symbol, ...] = ("dot", "square", "triangle", "cross", "ring")
_SAME_FILL = 11  # colour difference
_TEXTURE_MM = 4.6  # an area must hold a circle of this radius to be textured
_HEAVY = 1.8  # times the usual width


@dataclass(frozen=True)
class Swatch:
    """One entry of a printed legend."""

    word: Word
    sample: Fill | Trace | Dot
    colour: np.ndarray


def take_legend(words: list[Word], parts: Parts, mm: float, report: Report) -> list[Swatch]:
    """Remove a legend's samples from the parts: a stack or row of small marks, each just left of its words."""
    found = []
    for word in words:
        h = word.height
        slot = shapely.box(word.box[0] - 6.5 * h, word.centre[1] - 1.15 * h, word.box[0], word.centre[1] + 1.15 * h)
        near = [
            part
            for part in (*parts.fills, *parts.traces, *parts.dots)
            if slot.contains(part.shape) and abs(part.shape.centroid.y - word.centre[1]) < 0.5 * h
            and not any(other.box[2] < word.box[0] and abs(other.centre[1] - word.centre[1]) < h and other.box[0] > part.shape.bounds[2] for other in words)
        ]
        samples = [p for p in near if word.box[0] - p.shape.bounds[2] < 1.8 * h and not (isinstance(p, Trace) and (any(p.heads) or not p.runs_along(0)))]
        if samples and not word.turned:
            others = [t.shape for t in parts.traces if t not in near]
            if not shapely.dwithin(others, samples[0].shape, 0.8 * mm).any():
                found.append((Swatch(word, samples[0], samples[0].colour), near))

    def differs(a: Swatch, b: Swatch) -> bool:
        lined_up = min(abs(a.word.box[0] - b.word.box[0]), abs(a.word.centre[1] - b.word.centre[1])) < 0.5 * a.word.height
        looks = [(getattr(s.sample, "dashed", None), getattr(s.sample, "symbol", None)) for s in (a, b)]
        return lined_up and (colours.difference(a.colour, b.colour) > 8 or looks[0] != looks[1])

    legend = [(swatch, near) for swatch, near in found if any(differs(swatch, other) for other, _ in found)]
    gone = [part for _, near in legend for part in near]
    rest = [part for part in (*parts.fills, *parts.traces, *parts.dots) if part not in gone]
    used = [s for s, _ in legend if any(colours.difference(s.colour, part.colour) < 25 for part in rest)]
    if len(used) < max(2, len(legend) / 2) or not any(len(swatch.word.text) > 2 for swatch in used):
        return []
    held = shapely.union_all([shapely.box(*s.word.box) for s, _ in legend] + [part.shape for part in gone]).envelope
    margin = held.buffer(3.5 * legend[0][0].word.height)
    gone += [p for p in (*parts.traces, *parts.fills) if margin.contains(p.shape) and p.shape.envelope.buffer(mm).contains(held)]
    parts.remove(gone, report)
    return [swatch for swatch, _ in legend]


def drop_backdrop(parts: Parts, mm: float, report: Report) -> None:
    """Remove a tinted panel behind the whole figure. A drawn frame stays, as it may be a set or a container."""
    whole = shapely.box(*shapely.total_bounds(parts.shapes))
    for fill in list(parts.fills):
        filled = shapely.Polygon(fill.shape.exterior)
        if filled.area < 0.7 * whole.area or filled.area < 0.95 * filled.envelope.area:
            continue
        rim = filled.exterior.buffer(1.5 * mm)
        inner = [p for p in (*parts.traces, *parts.dots) if filled.contains(p.shape.centroid) and not p.shape.intersects(rim)]
        unlined = [t for t in parts.traces if t.border and rim.contains(t.shape)]
        if inner and (unlined or len(inner) > 2):
            parts.remove([fill, *unlined], report)
            report.set_aside.append(rim)


def legend_name(colour: np.ndarray, legend: list[Swatch], kind: type = Fill) -> str | None:
    options = [swatch for swatch in legend if isinstance(swatch.sample, kind)] or legend
    best = min(options, key=lambda swatch: colours.difference(swatch.colour, colour), default=None)
    if best is None:
        return None
    alike = colours.difference(best.colour, colour) < 18 or (kind is not Fill and colours.same_ink(best.colour, colour))
    return best.word.text if alike else None


def textures(fills: list[Fill], legend: list[Swatch], context: str, mm: float, report: Report) -> tuple[list[Area], list[KeyEntry]]:
    """One texture for each colour that covers enough to be felt."""
    if not fills:
        return [], []
    within = 4 if legend else _SAME_FILL
    values = colours.lab(np.array([fill.colour for fill in fills]))
    shaded = np.array([not fill.flat for fill in fills])
    values[shaded & (not legend), 0] = values[shaded & (not legend), 0].clip(None, 88)
    groups = colours.group(values, [fill.shape.area for fill in fills], within)
    areas: list[Area] = []
    key, lost, small = [], [], []
    for number in range(max(groups) + 1):
        members = [fill for fill, group in zip(fills, groups, strict=True) if group == number]
        main = max(members, key=lambda fill: fill.shape.area)
        named = legend_name(main.colour, legend, Fill)
        name = named or colours.name(main.colour, shades=True)
        if not named and not main.flat and colours.difference(main.colour, np.full(3, 255)) < 14:
            continue  # the sheen of glass or metal
        merged = shapely.union_all([fill.shape.buffer(0.5 * mm, join_style="mitre") for fill in members]).buffer(-0.5 * mm, join_style="mitre")
        shapes = [shape for shape in shapely.get_parts(merged) if shape.area]
        roomy = [shape for shape in shapes if not shape.buffer(-_TEXTURE_MM * mm).is_empty]
        if main.flat and sum(shape.area for shape in shapes if shape not in roomy) > 150 * mm**2:
            small.append(name)
        if roomy and len(key) == MAX_KINDS:
            lost.append(name)
        elif roomy:
            areas += [area_of(shape.simplify(0.1 * mm), len(key)) for shape in roomy]
            key.append((KeyEntry("texture", len(key), name), bool(named) or colours.name(main.colour) in context.lower()))
    if lost:
        report.doubts.append(f"Print has more colours than the {MAX_KINDS} textures a sheet can have; left smooth: {quoted(lost)}.")
    if small:
        report.doubts.append(f"Some areas are too narrow for a texture and are left smooth: {quoted(small)}. Check that their colour means nothing.")
    return areas, [entry for entry, wanted in key if wanted]


def style_lines(traces: list[Trace], fills: list[Fill], legend: list[Swatch], mm: float, report: Report) -> list[KeyEntry]:
    """Give a style to each colour or weight that sets some lines apart from the rest."""
    edges = shapely.union_all([fill.shape.boundary for fill in fills]).buffer(1.5 * mm)
    lines = [t for t in traces if not t.border and t.role not in ("axis", "tick", "grid") and t.length > 12 * mm and not zigzags(t.points, mm)]
    lines = [t for t in lines if (legend or not t.dashed) and _stands_out(t, edges)]
    if not lines:
        return []
    weights = [trace.length for trace in lines]
    inks = colours.group(colours.tint(np.array([trace.colour for trace in lines])), weights, 0.36)
    usual = float(np.percentile([t.width for t in lines], 20, weights=weights, method="inverted_cdf"))
    kinds: dict[tuple[int, bool], list[Trace]] = {}
    for trace, ink in zip(lines, inks, strict=True):
        kinds.setdefault((ink, trace.width > _HEAVY * usual + 1), []).append(trace)
    large = [(kind, own) for kind, own in kinds.items() if sum(t.length for t in own) > 30 * mm]
    large.sort(key=lambda item: (colours.name(item[1][0].colour) not in ("black", "gray"), item[0][1], item[0][0]))
    if len(large) < 2 and not legend:
        return []
    key = []
    for style, ((_, heavy), own) in enumerate(large):
        colour = max(own, key=lambda trace: trace.length).colour
        named = legend_name(colour, legend, Trace) if any(not isinstance(s.sample, Fill) for s in legend) else None
        name = named or f"{'thick ' * heavy}{colours.name(colour)} line"
        if style >= MAX_KINDS - any(trace.dashed for trace in traces):
            report.doubts.append(f'Print has more kinds of line than a sheet can have: "{name}" feels like a plain line.')
            continue
        for trace in own:
            trace.style = style
        if named or style:
            key.append(KeyEntry("line", style, name))
    return key


def _stands_out(trace: Trace, edges: shapely.Geometry) -> bool:
    """It is a line in its own right: not the rim of a fill, nor a lone arrow, which its head sets apart."""
    return bool(trace.shape.intersection(edges).length < 0.6 * trace.length)


def symbols(dots: list[Dot], legend: list[Swatch], report: Report) -> tuple[list[Point], list[KeyEntry]]:
    """Points of different colours get different shapes."""
    solid = [dot for dot in dots if dot.symbol != "ring"]
    groups = colours.group(colours.lab(np.array([dot.colour for dot in solid]).reshape(-1, 3)), [1] * len(solid), 42) if solid else []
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
            report.doubts.append(f"Print has more kinds of point than a sheet can have: the {colours.name(own[0].colour)} ones share a symbol.")
        elif keyed or name:
            key.append(KeyEntry("symbol", symbol, name or f"{colours.name(own[0].colour)} point"))
        free = [other for other in free if other != symbol]
        points += [Point(as_path(dot.at[None])[0], symbol) for dot in own]
    return points, key


def rim(fill: Fill) -> Trace:
    return Trace(np.array(fill.shape.exterior.coords), 3, fill.colour, border=True)
