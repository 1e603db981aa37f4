"""Reads a sheet's SVG, ours or an editor's. What is drawn counts, not what attributes claim."""

import re
from dataclasses import replace
from functools import reduce
from typing import get_args

import numpy as np
import shapely
from lxml import etree

from tacbatch.braille import BLANK, is_braille
from tacbatch.drawing.model import XY, LineRole, Path
from tacbatch.drawing.proximity import Floats
from tacbatch.errors import InputError
from tacbatch.export.svg_shapes import (
    PIXELS,
    Element,
    Painter,
    Shape,
    darkness,
    length,
    numbers,
    parse,
    view_matrix,
)
from tacbatch.sheets import geometry
from tacbatch.sheets.model import BrailleSize, Dot, Finding, Layer, Level, Mark, Paper, Profile, Run, Sheet
from tacbatch.sheets.profiles import DEFAULT_PAPER, load_medium, load_paper, media, papers

LARGEST_FILE = 20_000_000
FURTHEST = 6000.0  # mm from the page's corner
MOST_INK = 500_000.0  # mm of line
SAME_SIZE = 0.5  # mm, between a file's page and a paper
SAME_PLACE, SAME_DIAMETER = 0.08, 0.04  # mm: Illustrator rounds to a tenth of a point
SPECK = 0.02  # a shorter stroke is a dot
LARGEST_POINT = 14.0
WHITE, BLACK = 0.06, 0.94
# Millimetres to a pixel in CSS, Illustrator and old Inkscape; and a viewBox left in millimetres.
PIXEL_SIZES = (25.4 / 96, 25.4 / 72, 25.4 / 90, 1.0)
MARK_ROLES = (*get_args(LineRole), "texture", "point", "feature", "arrowhead", "lead", "solid")

_RUN_ID = re.compile(r"([a-z-]+)-\d+-x((?:[0-3][0-9a-f])+)")
_MARK_ID = re.compile(rf"({'|'.join(MARK_ROLES)})-\d+(?:-([a-z]+(?:-[a-z]+)*))?")


def read_svg(data: bytes, profile: Profile | None = None) -> Sheet:
    """The sheet that an SVG draws. With no profile, it is the built-in one that the file names or matches."""
    if len(data) > LARGEST_FILE:
        raise InputError(
            f"The file is over {LARGEST_FILE // 10**6} MB, too large for a sheet; delete any embedded image."
        )
    try:
        root = parse(data)
        to_page, size = _page(root, profile)
        reader = _Reader()
        for shape in Painter(root).shapes(to_page):
            reader.add(shape)
    except (etree.XMLSyntaxError, ValueError, IndexError, TypeError, AttributeError, OverflowError) as error:
        # The last four are how the path and transform parsers meet malformed data.
        cause = str(error) if isinstance(error, etree.XMLSyntaxError | ValueError) else ""
        raise InputError(
            f"It is not a readable SVG ({cause or 'a path is malformed'}); save it again as plain SVG."
        ) from error
    return reader.sheet(profile or _profile(root, size, reader), size)


def _page(root: Element, profile: Profile | None) -> tuple[Floats, XY]:
    """The transform to millimetres, and the page's size. Pixels have no fixed size, so a paper's decides."""
    box = numbers(root.get("viewBox", ""))
    given = [root.get(side, "%").strip().lower() for side in ("width", "height")]
    if any(side.endswith("%") for side in given):
        if len(box) != 4:
            raise ValueError("it has no width and height, and no viewBox")
        given = [str(side) for side in box[2:]]
    pixels = np.array([length(side) for side in given])
    if not (np.isfinite(pixels) & (pixels > 0)).all():
        raise ValueError("its page has no size")
    unit = 1 / PIXELS["mm"]
    if not given[0].endswith(("mm", "cm", "in", "pt", "pc")):
        known = [profile.paper] if profile else [load_paper(name) for name in papers()]
        unit = next(
            (size for size in PIXEL_SIZES if any(_is_size(paper, pixels * size) for paper in known)), unit
        )
    width, height = (pixels * unit).tolist()
    if len(box) != 4:
        return np.diag([unit, unit, 1.0]), (width, height)
    return view_matrix(root.get("viewBox"), width, height, root.get("preserveAspectRatio", "")), (
        width,
        height,
    )


def _is_size(paper: Paper, size: XY | Floats) -> bool:
    return bool(max(abs(paper.width - size[0]), abs(paper.height - size[1])) <= SAME_SIZE)


def _profile(root: Element, size: XY, reader: "_Reader") -> Profile:
    medium, paper = root.get("data-medium"), root.get("data-paper")
    for noun, name, known in (("medium", medium, media()), ("paper", paper, papers())):
        if name is not None and name not in known:
            raise InputError(
                f"It was made for the {noun} {name!r}, which is not built in; give its file with --{noun}."
            )
    paper = paper or next((name for name in papers() if _is_size(load_paper(name), size)), DEFAULT_PAPER)
    if medium is None:  # the editor dropped our attributes, but each medium has its own size of dot
        across = [dot[2] for dots in reader.dots.values() for dot in dots] or [
            load_medium("swell").braille.dot
        ]
        medium = min(media(), key=lambda name: abs(load_medium(name).braille.dot - float(np.median(across))))
    return Profile(load_medium(medium), load_paper(paper))


class _Reader:
    """Gathers painted shapes into marks and runs."""

    def __init__(self) -> None:
        self.marks: list[Mark] = []
        self.dots: dict[tuple[Element, ...], list[Dot]] = {}  # by the run that they are in; () for loose ones
        self._typed: list[Run] = []
        self._faults: dict[str, Finding] = {}
        self._last_group: Element = None
        self._ink = 0.0

    def add(self, shape: Shape) -> None:
        if shape.tag in ("text", "flowRoot"):
            return self._add_text(shape)
        if shape.tag in ("image", "foreignObject"):
            return self._fault(
                "error", "An image is left out, as only lines rise; trace it, or delete it.", shape
            )
        style = shape.style
        if "url(" in style["fill"] + style["stroke"] + style.get("mask", "") + style.get("filter", ""):
            message = (
                "A pattern, gradient, mask or filter cannot be raised as it looks; turn it into plain paths."
            )
            self._fault("error", message, shape)
        fill, stroke = _paint(shape, "fill"), _paint(shape, "stroke")
        if shape.tag == "line" or "url(" in style["fill"]:
            fill = None
        width = length(style["stroke-width"]) * (
            1 / PIXELS["mm"] if style.get("vector-effect", "none") != "none" else shape.scale
        )
        stroke = stroke if width > 0 else None
        if any(paint is not None and WHITE < paint < BLACK for paint in (fill, stroke)):
            self._fault(
                "warning", "Something is grey or coloured; it will be raised as if it were black.", shape
            )
        filled, stroked = fill is not None and fill > WHITE, stroke is not None and stroke > WHITE
        owner = _run_of(shape)
        if (filled or stroked) and (owner or _layer(shape) == "braille"):
            dots = _dots(shape, width * stroked)
            if owner or all(across < 2.5 for *_, across in dots):
                return self.dots.setdefault(owner, []).extend(dots)
        paths = self._paths(shape, width)
        if fill is not None and not filled:
            self._erase(_region(paths, shape))
        if stroke is not None and not stroked and paths:
            self._erase(geometry.shape(Mark("", paths, width)))
        if paths and (filled or stroked):
            self._add_mark(shape, _mark(shape, paths, width * stroked, filled))
        return None

    def _paths(self, shape: Shape, width: float) -> tuple[Path, ...]:
        arrays = shape.paths()
        if not arrays:
            return ()
        points = np.concatenate(arrays)
        if not np.abs(points).max() + width < FURTHEST:
            raise ValueError("something lies metres from the page")
        paths = []
        for array in arrays:
            path = tuple(map(tuple, array.tolist()))
            size = geometry.length(array) if len(path) > 1 else 0.0
            self._ink += size
            paths.append(path if size > SPECK else path[:1])
        if self._ink > MOST_INK:
            raise ValueError(f"it holds over {MOST_INK / 1000:g} metres of line")
        return tuple(paths)

    def _add_mark(self, shape: Shape, mark: Mark) -> None:
        for clip in shape.clips:
            inside = shapely.union_all([_region(self._paths(part, 0), part) for part in clip])
            mark = _without(mark, shapely.box(-FURTHEST, -FURTHEST, FURTHEST, FURTHEST).difference(inside), 0)
        group = next((element for element in shape.lineage[:-1] if _role_of(element)), None)
        last = self.marks[-1] if self.marks else None
        if (
            last
            and group is not None
            and group is self._last_group
            and replace(last, paths=mark.paths) == mark
        ):
            self.marks[-1] = replace(last, paths=last.paths + mark.paths)
        elif mark.paths:
            self.marks.append(mark)
        self._last_group = group

    def _erase(self, region: shapely.Geometry) -> None:
        """White paint hides what is under it."""
        self.marks = [rest for mark in self.marks if (rest := _without(mark, region, mark.width / 2)).paths]
        for owner, dots in self.dots.items():
            self.dots[owner] = [dot for dot in dots if not shapely.contains_xy(region, dot[0], dot[1])]

    def _add_text(self, shape: Shape) -> None:
        spans = [span for span in shape.element.iterfind("{*}tspan") if span.get("y")] or [shape.element]
        for span in spans:
            text = "".join(span.itertext()).strip()
            x, y = ((numbers(span.get(name) or shape.element.get(name, "")) or [0.0])[0] for name in "xy")
            at = geometry.as_path(shape.to_page((x, y)))[0]
            if text and is_braille(cells := text.replace(" ", BLANK)):
                self._typed.append(Run(shape.element.get("data-print", ""), cells, at, "label"))
            elif text:
                message = (
                    f"The print “{text[:30]}” is left out, as it cannot be felt; type it as Unicode braille."
                )
                self._faults[message] = Finding("SW-3", "error", message, at)

    def _fault(self, level: Level, message: str, shape: Shape) -> None:
        if message not in self._faults:
            paths = shape.paths() if shape.tag not in ("image", "foreignObject") else []
            at = paths[0][:1] if paths else shape.to_page((shape.number("x"), shape.number("y")))
            self._faults[message] = Finding("SW-3", level, message, geometry.as_path(at)[0])

    def sheet(self, profile: Profile, size: XY) -> Sheet:
        braille, paper, faults = profile.medium.braille, profile.paper, list(self._faults.values())
        if not _is_size(paper, size):
            message = (
                f"The page is {size[0]:.1f} by {size[1]:.1f} mm; "
                f"{paper.name} is {paper.width:g} by {paper.height:g} mm."
            )
            faults.append(Finding("PG-1", "error", message, (0.0, 0.0)))
        runs = [_run(owner, dots, braille) for owner, dots in self.dots.items() if dots]
        # Typed braille stands on its baseline.
        runs += [
            replace(run, at=(run.at[0] + braille.dot / 2, run.at[1] - braille.height + braille.dot / 2))
            for run in self._typed
        ]
        has_art = any(mark.layer != "key" for mark in self.marks)
        kind = "graphic" if has_art else "key" if any(run.role == "key" for run in runs) else "text"
        return Sheet(profile, tuple(self.marks), tuple(runs), kind, tuple(faults))


def _paint(shape: Shape, name: str) -> float | None:
    paint = shape.style[name]
    if numbers(shape.style.get(f"{name}-opacity", "")) == [0]:
        return None
    return darkness(shape.style["color"] if paint.lower() == "currentcolor" else paint)


def _layer(shape: Shape) -> str:
    names = (element.get("id", "").split("_")[0] for element in shape.lineage)
    return next((name for name in names if name in ("art", "leads", "key", "braille")), "art")


def _role_of(element: Element) -> tuple[str, str] | None:
    """The role and kind that an element declares."""
    if role := element.get("data-role"):
        return role, element.get("data-kind", "")
    named = _MARK_ID.match(element.get("id", ""))
    return (named[1], named[2] or "") if named else None


def _run_of(shape: Shape) -> tuple[Element, ...]:
    """The lineage of the run that a shape is part of. A clone of a run has another."""
    for depth, element in enumerate(shape.lineage, 1):
        if element.get("data-braille") is not None or _RUN_ID.match(element.get("id", "")):
            return shape.lineage[:depth]
    return ()


def _dots(shape: Shape, stroke: float) -> list[Dot]:
    if shape.tag == "circle":
        (a, c, e), (b, d, f), _ = shape.matrix.tolist()
        x, y = shape.number("cx"), shape.number("cy")
        dots = [(a * x + c * y + e, b * x + d * y + f, 2 * shape.number("r") * shape.scale + stroke)]
    else:
        dots = []
        for path in shape.paths():
            x, y = ((path.min(axis=0) + path.max(axis=0)) / 2).tolist()
            dots.append((x, y, float(np.ptp(path, axis=0).mean()) + stroke))
    if not all(abs(value) < FURTHEST for dot in dots for value in dot):
        raise ValueError("something lies metres from the page")
    return [dot for dot in dots if dot[2] > 0]


def _run(lineage: tuple[Element, ...], dots: list[Dot], size: BrailleSize) -> Run:
    """A run where its dots are. If they are not its cells at true size, it keeps them as drawn."""
    attributes = lineage[-1].attrib if lineage else {}
    named = _RUN_ID.match(attributes.get("id", ""))
    from_id = "".join(chr(ord(BLANK) + cell) for cell in bytes.fromhex(named[2])) if named else ""
    cells = attributes.get("data-braille", from_id).replace(" ", BLANK)
    cells = cells if is_braille(cells) else ""
    anchor = numbers(attributes.get("data-anchor", ""))
    drawn, true = np.array(dots), np.array(size.centres(cells, (0, 0))).reshape(-1, 2)
    corner = drawn[:, :2].min(axis=0) - (true.min(axis=0) if len(true) else 0)
    intact = len(drawn) == len(true) and np.abs(drawn[:, 2] - size.dot).max() <= SAME_DIAMETER
    if intact:
        corner = (drawn[:, :2] - true).mean(axis=0)
        misses = np.abs(true[:, None] + corner - drawn[:, :2]).max(axis=2).min(axis=1)
        intact = misses.max() <= SAME_PLACE
    x, y = corner.round(4).tolist()
    return Run(
        attributes.get("data-print", ""),
        cells,
        (x, y),
        attributes.get("data-role") or (named[1] if named else "label"),
        (anchor[0], anchor[1]) if len(anchor) == 2 else None,
        None if intact else tuple(dots),
    )


def _mark(shape: Shape, paths: tuple[Path, ...], width: float, filled: bool) -> Mark:
    name = _layer(shape)
    layer: Layer = "leads" if name == "leads" else "key" if name == "key" else "art"
    roles = [declared for element in shape.lineage if (declared := _role_of(element))]
    role, kind = next((role for role in reversed(roles) if role[1]), roles[-1] if roles else ("", ""))
    if shape.is_marker:
        role, kind = "arrowhead", ""
    if filled and (dots := _as_dots(paths, width)):
        return Mark(role or "point", tuple((centre,) for centre in dots[0]), dots[1], layer=layer, kind=kind)
    if filled and not (region := _region(paths, shape)).is_empty:
        plain = len(paths) == 1 and paths[0][0] == paths[0][-1] and shapely.Polygon(paths[0]).is_valid
        return Mark(
            role or "solid",
            paths if plain else geometry.rings_of(region),
            width,
            True,
            layer=layer,
            kind=kind,
        )
    dash = [size * shape.scale for size in numbers(shape.style.get("stroke-dasharray", ""))]
    dash = dash * (1 + len(dash) % 2) if dash and min(dash) >= 0 and sum(dash) > 0 else []
    if shape.style.get("stroke-linecap", "butt") == "butt":  # our pen is round, and adds its width to a dash
        dash = [size + (width if number % 2 else -min(width, size)) for number, size in enumerate(dash)]
    role = role or ("lead" if layer == "leads" else "outline")
    return Mark(role, paths if width else (), round(width, 4), dash=tuple(dash), layer=layer, kind=kind)


def _as_dots(paths: tuple[Path, ...], width: float) -> tuple[list[XY], float] | None:
    """The centres and diameter of filled paths that are all small circles of one size."""
    centres, radii = [], []
    for path in paths:
        if len(path) < 8:
            return None
        points = np.array(path[:-1])
        # The circle that fits best: x² + y² = 2ax + 2by + c.
        offsets = points - points[0]
        fit = np.linalg.lstsq(np.column_stack([2 * offsets, np.ones(len(points))]), (offsets**2).sum(axis=1))[
            0
        ]
        centres.append(points[0] + fit[:2])
        radii += np.hypot(*(points - centres[-1]).T).tolist()
    across = round(2 * float(np.mean(radii)) + width, 3)
    if (
        np.ptp(radii) > SAME_PLACE
        or across > LARGEST_POINT + SAME_DIAMETER
        or len(set(map(tuple, np.round(centres, 1)))) < len(centres)
    ):
        return None
    return list(geometry.as_path(np.round(centres, 4))), across


def _region(paths: tuple[Path, ...], shape: Shape) -> shapely.Geometry:
    """What a fill covers."""
    rings = [path for path in paths if len(set(path)) > 2]
    regions = [geometry.polygon(ring) for ring in rings]
    if not rings or shape.style.get("fill-rule") == "evenodd":
        return reduce(shapely.symmetric_difference, regions, shapely.Polygon())
    # Under the non-zero rule, a ring that runs the other way from one round it is a hole.
    region, turns = shapely.Polygon(), [shapely.LinearRing(ring).is_ccw for ring in rings]
    order = sorted(range(len(rings)), key=lambda index: -regions[index].area)
    for count, index in enumerate(order):
        around = [outer for outer in order[:count] if regions[outer].contains(regions[index])]
        winding = sum(1 if turns[ring] else -1 for ring in [*around, index])
        region = region.union(regions[index]) if winding else region.difference(regions[index])
    return region


def _without(mark: Mark, region: shapely.Geometry, margin: float) -> Mark:
    if mark.filled:
        body = geometry.skeleton(mark)
        return (
            replace(mark, paths=geometry.rings_of(body.difference(region)))
            if body.intersects(region)
            else mark
        )
    dots = tuple(path for path in mark.paths if len(path) == 1 and not shapely.contains_xy(region, *path[0]))
    lines = geometry.cut(
        replace(mark, paths=tuple(path for path in mark.paths if len(path) > 1)), region.buffer(margin)
    )
    return replace(mark, paths=lines.paths + dots)
