"""Flattens an SVG to the shapes it paints: styles resolved, transforms applied, curves cut into lines."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from lxml import etree

from tacbatch.drawing.proximity import Floats

Element = Any  # lxml has no types
Style = dict[str, str]

MOST_ELEMENTS = 200_000
DEEPEST = 100
CURVE_TOLERANCE = 0.02  # mm
PIXELS = {
    "": 1.0,
    "px": 1.0,
    "pt": 96 / 72,
    "pc": 16.0,
    "in": 96.0,
    "mm": 96 / 25.4,
    "cm": 96 / 2.54,
    "em": 16.0,
}
INHERITED = frozenset(
    "fill fill-rule fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap "  # noqa: SIM905
    "visibility color marker-start marker-end".split()
)
OWN = frozenset(("display", "opacity", "clip-path", "mask", "filter", "vector-effect"))
SHAPES = ("path", "line", "polyline", "polygon", "rect", "circle", "ellipse")
CONTAINERS = ("svg", "g", "a", "switch")
FOREIGN = ("text", "flowRoot", "image", "foreignObject")
DEFAULTS = {"fill": "black", "stroke": "none", "stroke-width": "1", "color": "black"}

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_OUR_PATH = re.compile(r"(?:M-?[\d.]++ -?[\d.]++(?:L-?[\d.]++ -?[\d.]++)*+(?:Z|h\.001)?)++")
_REFERENCE = re.compile(r"#([^)'\"\s]+)")


@dataclass(frozen=True)
class Shape:
    """One painted element, in millimetres on the page."""

    element: Element
    lineage: tuple[Element, ...]  # what contains it as painted, outermost first, then itself
    style: Style
    matrix: Floats  # from its own units to the page
    clips: tuple[list["Shape"], ...] = ()
    is_marker: bool = False

    @property
    def tag(self) -> str:
        """Its element's name."""
        return tag_of(self.element)

    @property
    def scale(self) -> float:
        """Millimetres to one of its own units."""
        (a, c, _), (b, d, _), _ = self.matrix.tolist()
        return math.sqrt(abs(a * d - b * c))

    def to_page(self, points: Any) -> Floats:
        """Points in its own units, on the page."""
        return np.asarray(points, dtype=float).reshape(-1, 2) @ self.matrix[:2, :2].T + self.matrix[:2, 2]

    def number(self, attribute: str) -> float:
        """One of its lengths, in its own units."""
        return length(self.element.get(attribute, "0"))

    def paths(self) -> list[Floats]:
        """Its outline on the page. A closed path ends where it starts."""
        points, stops = _flatten(self)
        return np.split(self.to_page(points), stops[:-1]) if stops else []


def tag_of(element: Element) -> str:
    """An element's name, without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def numbers(text: str) -> list[float]:
    """The numbers in an attribute."""
    return [float(number) for number in _NUMBER.findall(text)]


def length(text: str) -> float:
    """A length in CSS pixels, which are also an element's own units."""
    try:
        return float(text)
    except ValueError:
        if text.strip() == "100%":  # a background that covers the page
            return 5000.0
        number = _NUMBER.match(text.strip())
        unit = text.strip()[number.end() :].strip().lower() if number else "?"
        if not number or unit not in PIXELS:
            raise ValueError(f"the length {text!r} is not in mm, cm, in, pt or px") from None
        return float(number[0]) * PIXELS[unit]


def view_matrix(view_box: str | None, width: float, height: float, aspect: str = "") -> Floats:
    """The transform that fits a viewBox into a viewport."""
    box = numbers(view_box or "")
    if len(box) != 4 or min(box[2:]) <= 0:
        return np.eye(3)
    across, down = width / box[2], height / box[3]
    if aspect.strip() != "none":
        across = down = min(across, down)
    left, top = (width - box[2] * across) / 2 - box[0] * across, (height - box[3] * down) / 2 - box[1] * down
    return np.array([[across, 0, left], [0, down, top], [0, 0, 1]])


class Painter:
    """Walks one document in painting order."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._by_id = {element.get("id"): element for element in root.iterfind(".//*[@id]")}
        self._rules = _stylesheet(root)
        self._visited = 0

    def shapes(self, to_page: Floats) -> Iterator[Shape]:
        """Every visible shape, text and image."""
        return self._visit(self._root, Shape(None, (), DEFAULTS, to_page))

    def _visit(self, element: Element, parent: Shape) -> Iterator[Shape]:
        tag = tag_of(element)
        if tag not in (*SHAPES, *CONTAINERS, *FOREIGN, "use") or element.get("requiredExtensions"):
            return
        self._visited += 1
        if self._visited > MOST_ELEMENTS or len(parent.lineage) > DEEPEST:
            raise ValueError(f"it has over {MOST_ELEMENTS:,} elements, or they nest without end")
        style = self._style(element, parent.style)
        if style.get("display") == "none" or numbers(style.get("opacity", "1")) == [0]:
            return
        matrix = parent.matrix @ _transform(given) if (given := element.get("transform")) else parent.matrix
        shape = Shape(element, (*parent.lineage, element), style, matrix, parent.clips, parent.is_marker)
        if (clip := self._referred(style.get("clip-path"))) is not None:
            inner = Shape(clip, shape.lineage, DEFAULTS, matrix @ _transform(clip.get("transform", "")))
            shape = replace(shape, clips=(*shape.clips, list(self._children(clip, inner))))
        if tag == "use":
            yield from self._use(shape)
        elif tag in CONTAINERS:
            nested = tag == "svg" and element is not self._root
            yield from self._children(element, _viewport(shape, element) if nested else shape)
        elif style.get("visibility", "visible") == "visible":
            yield shape
            if "marker-start" in style or "marker-end" in style:
                yield from self._markers(shape)

    def _children(self, element: Element, shape: Shape) -> Iterator[Shape]:
        for child in element:
            yield from self._visit(child, shape)

    def _use(self, shape: Shape) -> Iterator[Shape]:
        link = shape.element.get("href") or shape.element.get("{http://www.w3.org/1999/xlink}href")
        if (target := self._referred(link)) is None or not link.startswith("#"):
            raise ValueError(f"it uses {link!r}, which is not in the file")
        if tag_of(target) == "symbol":
            return self._children(target, _viewport(shape, target))
        return self._visit(
            target, replace(shape, matrix=shape.matrix @ _shift(shape.number("x"), shape.number("y")))
        )

    def _markers(self, shape: Shape) -> Iterator[Shape]:
        """What an editor has put on the ends of a line, such as arrowheads."""
        points, _ = _flatten(shape)
        for name, tip, behind in (("marker-start", 0, 1), ("marker-end", -1, -2)):
            marker = self._referred(shape.style.get(name))
            if marker is None or len(points) < 2 or shape.is_marker:
                continue
            orient, (dx, dy) = marker.get("orient", "0"), np.subtract(points[tip], points[behind])
            turn = math.degrees(math.atan2(dy, dx)) + 180 * (tip == 0 and orient == "auto")
            size = length(shape.style["stroke-width"]) if marker.get("markerUnits") != "userSpaceOnUse" else 1
            width, height = (length(marker.get(side, "3")) for side in ("markerWidth", "markerHeight"))
            size *= view_matrix(marker.get("viewBox"), width, height)[0, 0]
            own = _transform(
                f"rotate({turn if orient.startswith('auto') else numbers(orient)[0]:f}) scale({size:f})"
            )
            back = _shift(-length(marker.get("refX", "0")), -length(marker.get("refY", "0")))
            matrix = shape.matrix @ _shift(*points[tip]) @ own @ back
            yield from self._children(
                marker, replace(shape, style=self._style(marker, DEFAULTS), matrix=matrix, is_marker=True)
            )

    def _referred(self, link: str | None) -> Element | None:
        found = _REFERENCE.search(link or "")
        return self._by_id.get(found[1]) if found else None

    def _style(self, element: Element, inherited: Style) -> Style:
        declared = {name: value for name, value in element.items() if name in INHERITED or name in OWN}
        declared |= self._rules.get(element, {})
        declared |= _declarations(element.get("style", ""))
        # A mask or filter on a group changes all that is in it.
        kept = {
            name: value
            for name, value in inherited.items()
            if name in INHERITED or name in ("mask", "filter")
        }
        return kept | {name: value.strip() for name, value in declared.items() if value.strip() != "inherit"}


def _viewport(shape: Shape, inner: Element) -> Shape:
    box = numbers(inner.get("viewBox", "")) or [0.0] * 4
    width, height = shape.number("width") or box[2], shape.number("height") or box[3]
    view = view_matrix(inner.get("viewBox"), width, height, inner.get("preserveAspectRatio", ""))
    return replace(shape, matrix=shape.matrix @ _shift(shape.number("x"), shape.number("y")) @ view)


def _shift(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], dtype=float)


def _transform(text: str) -> Floats:
    from svgelements import Matrix  # only edited files need it

    matrix = Matrix(text)
    return np.array([[matrix.a, matrix.c, matrix.e], [matrix.b, matrix.d, matrix.f], [0, 0, 1]], dtype=float)


def _declarations(text: str) -> Style:
    pairs = (declaration.partition(":") for declaration in text.split(";"))
    return {name.strip().lower(): value.replace("!important", "") for name, _, value in pairs if value}


def _stylesheet(root: Element) -> dict[Element, Style]:
    """The styles that the document's own CSS gives each element."""
    css = "".join("".join(style.itertext()) for style in root.iter("{*}style"))
    if not css.strip():
        return {}
    import cssselect2
    import tinycss2

    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue  # as a browser does
            for selector in selectors:
                matcher.add_selector(selector, _declarations(tinycss2.serialize(rule.content)))
    return {
        wrapper.etree_element: {
            name: value for match in matcher.match(wrapper) for name, value in match[-1].items()
        }
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    }


def _flatten(shape: Shape) -> tuple[list[tuple[float, float]], list[int]]:
    """A shape's points in its own units, and the index at which each of its paths stops."""
    data = _path_data(shape)
    points: list[tuple[float, float]] = []
    stops = []
    if _OUR_PATH.fullmatch(data):
        for piece in data.replace("h.001", "").split("M")[1:]:
            start, values = len(points), iter(map(float, piece.rstrip("Z").replace("L", " ").split()))
            points += zip(values, values, strict=True)
            points += points[start : start + piece.endswith("Z")]
            stops.append(len(points))
        return points, stops
    import svgelements

    for subpath in svgelements.Path(data).as_subpaths():
        start = len(points)
        for segment in subpath:
            if len(points) == start and not isinstance(segment, svgelements.Move):
                points.append((segment.start.x, segment.start.y))
            if isinstance(segment, svgelements.Curve):
                points += map(
                    tuple, np.array(segment.npoint(_steps(segment, shape.scale)), dtype=float).tolist()
                )
            points.append((segment.end.x, segment.end.y))
        if len(subpath) == 1 and isinstance(subpath[0], svgelements.Move):
            del points[start:]  # a move alone paints nothing
        else:
            stops.append(len(points))
    return points, stops


def _steps(curve: Any, scale: float) -> Floats:
    """Where to cut a curve, between its ends, so that chords stay within the tolerance."""
    rough = np.array(curve.npoint(np.linspace(0, 1, 9)), dtype=float) * scale
    sag = np.hypot(*((rough[:-2] + rough[2:]) / 2 - rough[1:-1]).T).max()  # of a chord across a quarter of it
    return np.linspace(0, 1, min(math.ceil(4 * math.sqrt(sag / CURVE_TOLERANCE)), 400) + 2)[1:-1]


def _path_data(shape: Shape) -> str:
    tag, size = shape.tag, shape.number
    if tag == "path":
        return str(shape.element.get("d", ""))
    if tag == "line":
        return f"M{size('x1')},{size('y1')} {size('x2')},{size('y2')}"
    if tag in ("polyline", "polygon"):
        points = shape.element.get("points", "").strip()
        return f"M {points}{'z' * (tag == 'polygon')}" if points else ""
    import svgelements

    if tag == "rect":
        rx, ry = size("rx") or size("ry"), size("ry") or size("rx")
        return str(svgelements.Rect(size("x"), size("y"), size("width"), size("height"), rx, ry).d())
    rx, ry = (size("r"), size("r")) if tag == "circle" else (size("rx"), size("ry"))
    return str(svgelements.Ellipse(size("cx"), size("cy"), rx, ry).d())


@cache
def darkness(paint: str) -> float | None:
    """From 0 for white to 1 for black; None for no paint."""
    if paint in ("none", "transparent"):
        return None
    if paint in ("#000", "black", "context-stroke", "context-fill") or paint.startswith("url("):
        return 1.0
    from svgelements import Color

    colour = Color(paint)
    return (
        None
        if colour.value is None or colour.alpha == 0
        else 1 - min(colour.red, colour.green, colour.blue) / 255
    )


def parse(data: bytes) -> Element:
    """The root of an SVG. Nothing outside the file is fetched."""
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(data, parser)
    if tag_of(root) != "svg":
        raise ValueError(f"its root is <{tag_of(root)}>, not <svg>")
    return root
