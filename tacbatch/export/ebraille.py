"""eBraille 1.0: an EPUB of Unicode braille that reflows, with each tactile sheet as an SVG image."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree
from lxml.builder import ElementMaker

from tacbatch.braille import DEFAULT_CODE, Code, get_code
from tacbatch.export.metadata import DUBLIN_CORE, Book, one_line
from tacbatch.export.text import Paragraph

_XHTML_NS = "http://www.w3.org/1999/xhtml"
_EPUB_NS = "http://www.idpf.org/2007/ops"
_OPF_NS = "http://www.idpf.org/2007/opf"
_CONTAINER_NS = "urn:oasis:names:tc:opendocument:xmlns:container"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_HTML = ElementMaker(namespace=_XHTML_NS, nsmap={None: _XHTML_NS, "epub": _EPUB_NS})
_OPF = ElementMaker(namespace=_OPF_NS, nsmap={None: _OPF_NS, "dc": DUBLIN_CORE})
_DC = ElementMaker(namespace=DUBLIN_CORE, nsmap={"dc": DUBLIN_CORE})
_OCF = ElementMaker(namespace=_CONTAINER_NS, nsmap={None: _CONTAINER_NS})

_PACKAGE_TYPE = "application/oebps-package+xml"
_MEDIA_TYPES = {"html": "application/xhtml+xml", "svg": "image/svg+xml", "css": "text/css"}
_PACKAGE, _CONTENTS, _TEXT, _STYLES = "package.opf", "index.html", "figures.html", "braille.css"
_CSS = b"""\
h1, .title { text-align: center; }
.caption, .note { margin: 0 0 0 4ch; text-indent: 2ch; }
.key { margin: 0 0 0 2ch; text-indent: -2ch; }
"""


@dataclass(frozen=True)
class Part:
    """One sheet."""

    kind: str
    paragraphs: tuple[Paragraph, ...]
    svg: bytes  # empty where nothing but text is raised


@dataclass(frozen=True)
class Section:
    """One figure, or the notes pages."""

    label: str | None
    parts: Sequence[Part]


def write_ebraille(sections: Sequence[Section], book: Book, code: Code) -> bytes:
    files = {_STYLES: _CSS}
    bodies, links = [], []
    for number, section in enumerate(sections, 1):
        heading = _heading(section, code)
        body = _HTML.section(_HTML.h1(heading), id=f"figure-{number}")
        for sheet, part in enumerate(section.parts, 1):
            body.extend(_HTML.p(paragraph.cells, {"class": paragraph.role}) for paragraph in part.paragraphs)
            if part.svg:
                name = f"graphics/{number}-{sheet}.svg"
                files[name] = part.svg
                alt = (
                    code.english("Key to graphic: " if part.kind == "key" else "Tactile graphic: ") + heading
                )
                body.append(_HTML.figure(_HTML.img(src=name, alt=alt)))
        bodies.append(body)
        links.append(_HTML.li(_HTML.a(heading, href=f"{_TEXT}#figure-{number}")))
    contents = _HTML.nav(_HTML.ol(*links), {f"{{{_EPUB_NS}}}type": "toc"}, role="doc-toc")
    publication = _HTML.link(rel="publication", href=_PACKAGE, type=_PACKAGE_TYPE)
    files[_CONTENTS] = _html(book, code, publication, [contents])
    files[_TEXT] = _html(book, code, _HTML.link(rel="stylesheet", href=_STYLES), bodies)
    root_file = _OCF.rootfile({"full-path": _PACKAGE, "media-type": _PACKAGE_TYPE})
    return _zip(
        {
            "mimetype": b"application/epub+zip",
            "META-INF/container.xml": _xml(_OCF.container(_OCF.rootfiles(root_file), version="1.0")),
            _PACKAGE: _package(list(files), book, code),
            **files,
        }
    )


def _heading(section: Section, code: Code) -> str:
    if section.label:
        return code.salvage(section.label)
    if not any(part.svg for part in section.parts):
        return code.english("Notes")
    captions = (each.cells for part in section.parts for each in part.paragraphs if each.role == "caption")
    return next(captions, code.english("Picture"))


def _language(code: Code) -> str:
    language, *region = code.language.split("-")
    return "-".join([language, "Brai", *(tag for tag in region[:1] if len(tag) == 2)])


def _html(book: Book, code: Code, link: etree._Element, body: list[etree._Element]) -> bytes:
    head = _HTML.head(_HTML.title(code.salvage(book.name)), link)
    root = _HTML.html(head, _HTML.body(*body), {_LANG: _language(code)}, lang=_language(code))
    return _xml(root, doctype="<!DOCTYPE html>")


def _package(names: list[str], book: Book, code: Code) -> bytes:
    systems = [code.title] if code.language.startswith("en") else [code.title, get_code(DEFAULT_CODE).title]
    properties = [
        ("a11y:brailleCellType", "6"),
        *(("a11y:brailleSystem", system) for system in systems),
        ("a11y:completeTranscription", "false"),
        ("a11y:producer", "tacbatch"),
        ("a11y:tactileGraphics", "SVG" if any(name.endswith(".svg") for name in names) else "none"),
        ("dcterms:dateCopyrighted", book.date),
        ("dcterms:modified", f"{book.date}T00:00:00Z"),
    ]
    metadata = _OPF.metadata(
        _DC.identifier(book.identifier, id="book"),
        _DC.title(book.name),
        _DC.creator(one_line(book.author) or "Unknown"),
        _DC.date(book.date),
        _DC.format("eBraille 1.0"),
        _DC.language(_language(code)),
        *(_OPF.meta(value, property=name) for name, value in properties),
    )
    ids = {name: name.replace("/", "-") for name in names}
    items = {
        name: _OPF.item({"media-type": _MEDIA_TYPES[name.rpartition(".")[2]]}, id=ids[name], href=name)
        for name in names
    }
    items[_CONTENTS].set("properties", "nav")
    parts = metadata, _OPF.manifest(*items.values()), _OPF.spine(_OPF.itemref(idref=ids[_TEXT]))
    return _xml(_OPF.package(*parts, {"unique-identifier": "book"}, version="3.0"))


def _xml(root: etree._Element, doctype: str | None = None) -> bytes:
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True, doctype=doctype)


def _zip(files: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in files.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), data, method)  # a bare ZipInfo has a fixed date
    return output.getvalue()
