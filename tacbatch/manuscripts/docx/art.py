"""Says what each drawing in a document is: pictures, a chart or shapes, how large, and how described."""

import hashlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tacbatch.figure import ArtKind
from tacbatch.manuscripts.characters import clean
from tacbatch.manuscripts.docx.markup import Element, integer, local_name, qn
from tacbatch.manuscripts.docx.package import Package, Relationship
from tacbatch.manuscripts.docx.text import Paragraph, chosen, object_program

EMU_PER_MM = 36_000
ICON_MM = 12.5  # nothing that fits in half an inch is a figure
_RULE_MM = 3
_ANGLE_UNITS, _CROP_UNITS, _VML_FRACTION = 60_000, 100_000, 65_536
_MM_PER_UNIT = {
    "pt": 25.4 / 72,
    "in": 25.4,
    "cm": 10,
    "mm": 1,
    "pc": 25.4 / 6,
    "px": 25.4 / 96,
    "": 25.4 / 96,
}
_VECTOR_SUFFIXES = (".emf", ".wmf", ".emz", ".wmz", ".svg", ".eps", ".pdf")
_VML_SHAPES = {"shape", "rect", "roundrect", "oval", "line", "polyline", "curve", "arc", "image"}
_PLAIN_GEOMETRY = {"rect", "roundRect", "roundrect", "line", "straightConnector1"}
_DOCUMENT_OBJECTS = ("Word.", "Excel.Sheet", "Package", "Acro", "Forms.")
_FILE_NAME = re.compile(
    r"(?:[a-z]:\\|/|https?://|cid:)\S.*|[^.,]*\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|eps|pdf|webp)", re.I
)
_NAMED_DECORATION = re.compile(
    r"(?<![^\W\d_])(?:logo\w*|логотип\w*|icon|bullet|divider|watermark|decorative)(?![^\W\d_])", re.I
)
_DECORATION_WORDS = 6  # a longer description that mentions a logo describes a figure
_VOLATILE = re.compile(r"id|name|descr|title|alt|spid|gfxdata|anchorId|editId")


@dataclass(frozen=True)
class Image:
    """A picture or chart part, and how the document shows it."""

    link: Relationship | None
    size_mm: tuple[float, float] | None
    crop: tuple[float, float, float, float] = (0, 0, 0, 0)
    rotation: float = 0
    flip: tuple[bool, bool] = (False, False)
    fallback: Relationship | None = None  # the bitmap kept beside an SVG

    @property
    def kind(self) -> ArtKind:
        if self.link and self.link.kind == "chart":
            return "chart"
        return "vector" if self.link and self.link.target.lower().endswith(_VECTOR_SUFFIXES) else "raster"

    @property
    def area(self) -> float:
        return math.prod(self.size_mm or (0,))


@dataclass(eq=False)
class Art:
    """One drawing. Shapes that only hold a caption or a picture are not counted among its `shapes`."""

    drawing: Element
    paragraph: Paragraph
    size_mm: tuple[float, float]
    offset_mm: tuple[float, float] | None  # None unless it floats
    images: list[Image]
    shapes: list[Element]
    alt: str | None
    marked_decorative: bool

    @property
    def kind(self) -> ArtKind:
        covered = sum(image.area for image in self.images)
        if self.shapes and covered <= math.prod(self.size_mm) / 2:
            return "shapes"
        return max(self.images, key=lambda image: image.area).kind

    @property
    def is_loose_shape(self) -> bool:
        """A shape by itself, which may be one stroke of a diagram or a mark over a picture."""
        return not self.images and len(self.shapes) == 1 and local_name(self.shapes[0]) != "relIds"

    @property
    def is_plain(self) -> bool:
        """Only boxes and rules, as a sidebar or a cover's banner is."""
        return not self.images and all(map(_is_plain, self.shapes))

    @property
    def is_tiny(self) -> bool:
        return 0 < max(self.size_mm) <= ICON_MM or (bool(self.images) and 0 < min(self.size_mm) < _RULE_MM)

    def fingerprint(self, package: Package) -> str:
        """Depends on what is drawn, and not on where it stands, its size or its description."""
        facts: list[object] = [
            (_link_fingerprint(image.link, package), image.crop, image.rotation, image.flip)
            for image in self.images
        ]
        for shape in self.shapes:
            facts.append("".join(shape.itertext("{*}t", with_tail=False)))  # however it is split into runs
            for node in (shape, *_own_nodes(shape)):
                for name, setting in sorted(node.items()):
                    if name.startswith(qn("r:")):
                        facts.append(_link_fingerprint(package.related.get(setting), package))
                    elif not _VOLATILE.fullmatch(name.rpartition("}")[2]):
                        facts.append((name, setting))
        return hashlib.sha256(repr(facts).encode()).hexdigest()


def _link_fingerprint(link: Relationship | None, package: Package) -> str:
    if link is None:
        return "missing"
    return link.target if link.external else package.fingerprint(link.target)


def describe(drawing: Element, paragraph: Paragraph, package: Package, frames: set[Element]) -> Art | None:
    """None if it draws nothing. `frames` are the text boxes that hold captions, placeholders or art."""
    nodes = list(_own_nodes(drawing))
    if local_name(drawing) == "drawing":
        art = _drawingml(drawing, nodes, paragraph, package)
    else:
        art = _vml(drawing, nodes, paragraph, package)
    art.shapes = [shape for shape in art.shapes if frames.isdisjoint(shape.iter("{*}txbxContent"))]
    return art if art.images or art.shapes else None


def floating_offset(drawing: Element) -> tuple[float, float] | None:
    """Where a drawing stands relative to its anchor, in millimetres. None if it is in line with text."""
    for frame in drawing.iterchildren("{*}*"):
        if local_name(frame) == "anchor":
            x, y = (frame.findtext(f"{{*}}position{axis}/{{*}}posOffset") for axis in "HV")
            return integer(x) / EMU_PER_MM, integer(y) / EMU_PER_MM
        if _vml_style(frame).get("position") == "absolute":
            return _vml_lengths(_vml_style(frame), "margin-left", "margin-top")
    return None


def _own_nodes(parent: Element) -> Iterator[Element]:
    """Its descendants, short of what its text boxes hold and of legacy copies."""
    for node in parent.iterchildren("{*}*"):
        name = local_name(node)
        if name not in ("txbxContent", "shapetype"):
            yield node
            yield from _own_nodes(chosen(node) if name == "AlternateContent" else node)


def _drawingml(drawing: Element, nodes: list[Element], paragraph: Paragraph, package: Package) -> Art:
    first = {local_name(node): node for node in reversed(nodes)}
    size = _extent(first.get("extent")) or (0, 0)
    grouped = not first.keys().isdisjoint(("wgp", "wpc", "lockedCanvas"))
    images, shapes = [], []
    for node in nodes:
        name = local_name(node)
        picture_filled = name == "wsp" and node.find("{*}spPr/{*}blipFill") is not None
        if name == "pic" or picture_filled:
            images.append(_picture(node, package, _size_in_group(node) if grouped else size))
        elif name == "chart":
            images.append(Image(package.related.get(node.get(qn("r:id"))), size))
        elif name in ("wsp", "sp", "cxnSp", "relIds"):
            shapes.append(node)
    described = [node for node in nodes if local_name(node) in ("docPr", "cNvPr")]
    alt = _alt([node.get(name) for name in ("descr", "title") for node in described])
    marked = "decorative" in first and first["decorative"].get("val") in ("1", "true")
    name = first["docPr"].get("name", "") if "docPr" in first else ""
    marked = marked or _named_decoration(name, *(node.get("descr", "") for node in described[:1]))
    return Art(drawing, paragraph, size, floating_offset(drawing), images, shapes, alt, marked)


def _extent(node: Element | None) -> tuple[float, float] | None:
    return (
        None if node is None else (integer(node.get("cx")) / EMU_PER_MM, integer(node.get("cy")) / EMU_PER_MM)
    )


def _size_in_group(member: Element) -> tuple[float, float]:
    width, height = _extent(member.find("{*}spPr/{*}xfrm/{*}ext")) or (0, 0)
    for group in member.iterancestors("{*}wgp", "{*}grpSp"):
        outer, inner = (
            _extent(group.find(f"{{*}}grpSpPr/{{*}}xfrm/{{*}}{name}")) for name in ("ext", "chExt")
        )
        if outer and inner and all(inner):
            width, height = width * outer[0] / inner[0], height * outer[1] / inner[1]
    return width, height


def _picture(node: Element, package: Package, size: tuple[float, float]) -> Image:
    def link(blip: Element | None) -> Relationship | None:
        return (
            None if blip is None else package.related.get(blip.get(qn("r:embed")) or blip.get(qn("r:link")))
        )

    bitmap, svg = link(node.find(".//{*}blip")), link(node.find(".//{*}svgBlip"))
    cut, transform = node.find(".//{*}srcRect"), node.find("{*}spPr/{*}xfrm")
    left, top, right, bottom = (
        0.0 if cut is None else _share(cut.get(side, ""), _CROP_UNITS) for side in "ltrb"
    )
    turn = {} if transform is None else transform.attrib
    return Image(
        svg or bitmap,
        size if all(size) else None,
        (left, top, right, bottom),
        integer(turn.get("rot")) / _ANGLE_UNITS % 360,
        (turn.get("flipH") in ("1", "true"), turn.get("flipV") in ("1", "true")),
        bitmap if svg else None,
    )


def _measure(text: str) -> tuple[float, str]:
    found = re.fullmatch(r"\s*(-?(?:\d{1,12}(?:\.\d*)?|\.\d+))\s*([a-z%]*)\s*", text, re.ASCII)
    return (float(found[1]), found[2]) if found else (0.0, "")


def _share(text: str, whole: int) -> float:
    """A crop as a share of the picture. A negative one only pads it."""
    amount, unit = _measure(text)
    return max(0.0, amount / {"%": 100, "f": _VML_FRACTION}.get(unit, whole))


def _vml_style(node: Element) -> dict[str, str]:
    settings = (setting.partition(":") for setting in node.get("style", "").split(";"))
    return {name.strip(): setting.strip() for name, _, setting in settings}


def _vml_lengths(style: dict[str, str], across: str, down: str) -> tuple[float, float]:
    x, y = (
        amount * _MM_PER_UNIT.get(unit, 0)
        for amount, unit in (_measure(style.get(name, "")) for name in (across, down))
    )
    return x, y


def _vml(drawing: Element, nodes: list[Element], paragraph: Paragraph, package: Package) -> Art:
    members = [node for node in nodes if local_name(node) in _VML_SHAPES and node.get(qn("o:hr")) is None]
    outer = next((node for node in nodes if local_name(node) == "group"), members[0] if members else drawing)
    style = _vml_style(outer)
    size = _vml_lengths(style, "width", "height")
    images, shapes = [], []
    for member in members:
        data = member.find(qn("v:imagedata"))
        link_id = (
            None
            if data is None
            else data.get(qn("r:id")) or data.get(qn("r:href")) or data.get(qn("o:relid"))
        )
        if data is None or link_id is None:
            # The frame of a drawing canvas is a picture with no image.
            shapes += [] if member.get("type", "").endswith("t75") else [member]
            continue
        own = _vml_style(member)
        left, top, right, bottom = (
            _share(data.get(f"crop{side}", ""), 1) for side in ("left", "top", "right", "bottom")
        )
        turn, unit = _measure(own.get("rotation", ""))
        images.append(
            Image(
                package.related.get(link_id),
                size if member is outer and all(size) else None,
                (left, top, right, bottom),
                turn / (_VML_FRACTION if unit == "fd" else 1) % 360,
                ("x" in own.get("flip", ""), "y" in own.get("flip", "")),
            )
        )
    alt = _alt([outer.get("alt"), outer.get("title")])
    marked = object_program(drawing).startswith(_DOCUMENT_OBJECTS) or _named_decoration(outer.get("alt", ""))
    return Art(drawing, paragraph, size, floating_offset(drawing), images, shapes, alt, marked)


def _alt(descriptions: list[str | None]) -> str | None:
    """The first that is more than the file name which Word leaves there."""
    texts = (clean(text) for text in descriptions if text)
    return next((text for text in texts if re.search(r"\w", text) and not _FILE_NAME.fullmatch(text)), None)


def _named_decoration(*names: str) -> bool:
    # Word's own guess, "Icon Description automatically generated", is given to any line drawing.
    return any(
        len(name.split()) <= _DECORATION_WORDS
        and _NAMED_DECORATION.search(name)
        and not is_machine_guess(name)
        for name in names
    )


def is_machine_guess(alt: str) -> bool:
    return re.search(r"(?i)description automatically generated|AI-generated content may be", alt) is not None


def _is_plain(shape: Element) -> bool:
    geometry = shape.find("{*}spPr/{*}prstGeom")
    if geometry is not None:
        return geometry.get("prst") in _PLAIN_GEOMETRY
    return local_name(shape) in _PLAIN_GEOMETRY or shape.get("type", "").endswith(("t202", "t32", "t136"))
