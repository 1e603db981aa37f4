"""Names and parsing for Office XML. Strict files are read as Transitional and written back as Strict."""

import re
from functools import cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_TRANSITIONAL = "http://schemas.openxmlformats.org/"
_STRICT = "http://purl.oclc.org/ooxml/"
_MICROSOFT = "http://schemas.microsoft.com/office/"

NAMESPACES = {
    "w": _TRANSITIONAL + "wordprocessingml/2006/main",
    "r": _TRANSITIONAL + "officeDocument/2006/relationships",
    "m": _TRANSITIONAL + "officeDocument/2006/math",
    "a": _TRANSITIONAL + "drawingml/2006/main",
    "c": _TRANSITIONAL + "drawingml/2006/chart",
    "dgm": _TRANSITIONAL + "drawingml/2006/diagram",
    "pic": _TRANSITIONAL + "drawingml/2006/picture",
    "wp": _TRANSITIONAL + "drawingml/2006/wordprocessingDrawing",
    "mc": _TRANSITIONAL + "markup-compatibility/2006",
    "asvg": _MICROSOFT + "drawing/2016/SVG/main",
    "adec": _MICROSOFT + "drawing/2017/decorative",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
_STRICT_URIS = {
    NAMESPACES[prefix]: NAMESPACES[prefix].replace(_TRANSITIONAL, _STRICT).replace("/2006", "")
    for prefix in ("w", "r", "m", "a", "c", "dgm", "pic", "wp")
}
_TO_STRICT = {usual.encode(): strict.encode() for usual, strict in _STRICT_URIS.items()}
_FROM_STRICT = {strict: usual for usual, strict in _TO_STRICT.items()}
_URI_ATTRIBUTE = re.compile(rb"""(\s(?:xmlns(?::[\w.-]+)?|uri)=["'])(http://[^"'<>]+)""")


@cache
def qn(name: str) -> str:
    """ "w:p" as lxml spells it."""
    prefix, local = name.split(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def value(parent: Element | None, name: str) -> str | None:
    """The `w:val` of a child."""
    child = None if parent is None else parent.find(qn(name))
    return None if child is None else child.get(qn("w:val"))


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(qn("w:val")) not in ("0", "false", "off")


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,18}", text) else default


def parse(data: bytes | str) -> Element:
    """Raises ValueError for bad XML, and for a DTD, which Office never writes and nothing here follows."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, collect_ids=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise ValueError("is not well-formed XML") from error
    if root.getroottree().docinfo.doctype:
        raise ValueError("has a DTD, which Word does not allow")
    return root


def build(xml: str) -> Element:
    """An element from text that uses the usual prefixes without declaring them."""
    declarations = " ".join(
        f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items() if f"{prefix}:" in xml
    )
    return parse(f"<wrapper {declarations}>{xml}</wrapper>")[0]


def serialise(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def strict_uri(uri: str) -> str:
    return _STRICT_URIS[uri]


def as_transitional(xml: bytes) -> bytes:
    return _URI_ATTRIBUTE.sub(lambda found: found[1] + _FROM_STRICT.get(found[2], found[2]), xml)


def as_strict(xml: bytes) -> bytes:
    return _URI_ATTRIBUTE.sub(lambda found: found[1] + _TO_STRICT.get(found[2], found[2]), xml)
