"""The zip of parts that a DOCX is. Parts are unpacked only on demand, so a broken one harms only its user."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from urllib.parse import unquote

from docx.opc.packuri import PackURI
from lxml import etree

from tacbatch.errors import InputError
from tacbatch.manuscripts import limits
from tacbatch.manuscripts.docx import markup
from tacbatch.manuscripts.docx.markup import Element

CONTENT_TYPES = "[Content_Types].xml"
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    ValueError,
    OSError,
    OverflowError,
)
_ENCRYPTED_FLAG = 1
_FIXED_TIME = (1980, 1, 1, 0, 0, 0)
_COMPRESSED_ALREADY = (".png", ".jpg", ".jpeg", ".gif", ".xlsx", ".docx")
_NO_RELATIONSHIPS = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_ART_FOLDERS = ("media/", "charts/", "embeddings/")


class UnreadablePart(Exception):
    """A part is missing from the zip, or cannot be unpacked."""


@dataclass(frozen=True)
class Relationship:
    type: str
    target: str  # a part's name, or an address that is never followed
    external: bool

    @property
    def kind(self) -> str:
        """The last word of its type: "image", "header"."""
        return self.type.rpartition("/")[2]


def damaged(cause: str) -> InputError:
    return InputError(f"the file is damaged ({cause}). Open it in Word or LibreOffice and save it again.")


def relationships_name(part: str) -> str:
    return PackURI(f"/{part}").rels_uri.membername


class Package:
    def __init__(self, data: bytes) -> None:
        self.data = data
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise InputError("the file is damaged or was cut short. Save or download it again.") from error
        entries = self._zip.infolist()
        _check_limits(entries)
        # Part names ignore letter case.
        self._entries = {
            entry.filename.lower(): entry for entry in entries if not entry.filename.endswith("/")
        }
        self.strict = False
        main = [r for r in self.relationships("").values() if r.kind == "officeDocument"]
        if not main:
            raise InputError("this zip file is not a Word document. Save the manuscript as .docx or .pdf.")
        self.main = main[0].target
        self.strict = main[0].type.startswith(markup.strict_uri(markup.NAMESPACES["r"]))
        self.related = self.relationships(self.main)
        self.content_types = self.xml(CONTENT_TYPES)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def names(self) -> list[str]:
        return [entry.filename for entry in self._entries.values()]

    def read(self, name: str) -> bytes:
        try:
            entry = self._entries[name.lower()]
            with self._zip.open(entry) as part:
                return part.read(entry.file_size + 1)  # a size that lies cannot unpack past the limits
        except KeyError as error:
            raise UnreadablePart(f"{name} is missing") from error
        except _ZIP_ERRORS as error:
            raise UnreadablePart(f"{name} cannot be unpacked") from error

    def fingerprint(self, name: str) -> str:
        """Stands for a part's content without unpacking it."""
        entry = self._entries.get(name.lower())
        return f"{entry.CRC:08x}-{entry.file_size}" if entry else "missing"

    def xml(self, name: str) -> Element:
        """A part that the manuscript cannot do without."""
        try:
            data = self.read(name)
            return markup.parse(markup.as_transitional(data) if self.strict else data)
        except UnreadablePart as error:
            raise damaged(str(error)) from error
        except ValueError as error:
            raise damaged(f"{name} {error}") from error

    def related_xml(self, kind: str) -> Element | None:
        """The main document's styles, numbering or the like, if it has them."""
        names = (r.target for r in self.related.values() if r.kind == kind and r.target in self)
        return next(map(self.xml, names), None)

    def relationships(self, part: str) -> dict[str, Relationship]:
        if relationships_name(part) not in self:
            return {}
        found = {}
        for link in self.xml(relationships_name(part)).iterchildren("{*}Relationship"):
            external = link.get("TargetMode") == "External"
            target = link.get("Target", "")
            if not external:
                target = PackURI.from_rel_ref(f"/{posixpath.dirname(part)}", target).membername
                target = target if target in self else unquote(target)
            found[link.get("Id", "")] = Relationship(link.get("Type", ""), target, external)
        return found

    def serialise(self, root: Element) -> bytes:
        xml = markup.serialise(root)
        return markup.as_strict(xml) if self.strict else xml

    def excerpt(self, document: Element, link_ids: set[str]) -> bytes:
        """A small package: this main document, these of its relationships, and no link to the outside."""
        parts = {self.main: self.serialise(document)}
        pending = [""]
        while pending:
            part = pending.pop()
            kept = {
                link_id: link
                for link_id, link in (self.related if part == self.main else self.relationships(part)).items()
                if (link_id in link_ids if part == self.main else part or link.target == self.main)
                and not link.external
                and link.target in self
            }
            links = markup.parse(_NO_RELATIONSHIPS)
            for link_id, link in kept.items():
                target = posixpath.relpath(f"/{link.target}", f"/{posixpath.dirname(part)}")
                _append(links, "Relationship", Id=link_id, Type=link.type, Target=target)
                if link.target not in parts or not part:
                    parts.setdefault(link.target, b"" if not part else self.read(link.target))
                    pending.append(link.target)
            if kept:
                parts[relationships_name(part)] = markup.serialise(links)
        types = self.content_types.makeelement(self.content_types.tag, nsmap=self.content_types.nsmap)
        for declared in self.content_types.iterchildren("{*}*"):
            if declared.get("Extension") or declared.get("PartName", "").lstrip("/") in parts:
                types.append(deepcopy(declared))
        return _zipped({CONTENT_TYPES: markup.serialise(types), **parts}.items())


def _zipped(parts: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in parts:
            entry = zipfile.ZipInfo(name, _FIXED_TIME)
            entry.create_system = 0
            packed = name.lower().endswith(_COMPRESSED_ALREADY)
            archive.writestr(entry, data, zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _check_limits(entries: list[zipfile.ZipInfo]) -> None:
    if len(entries) > limits.PARTS:
        raise limits.exceeded(f"the file has more than {limits.PARTS:,} parts")
    if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
        raise limits.exceeded(f"the file unpacks to more than {limits.UNPACKED_BYTES // limits.MB:,} MB")
    if any(entry.file_size > limits.PART_BYTES for entry in entries):
        raise limits.exceeded(
            f"one part of the file unpacks to more than {limits.PART_BYTES // limits.MB} MB"
        )
    if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
        raise InputError("the file is an encrypted zip. Save the manuscript again with no password.")


class Revision:
    """A changed copy of a package. Every part that is not touched keeps its bytes."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._types = deepcopy(package.content_types)
        self._links_name = relationships_name(package.main)
        self._links = (
            package.xml(self._links_name) if self._links_name in package else markup.parse(_NO_RELATIONSHIPS)
        )
        self._removed: set[str] = set()
        self._added: dict[str, bytes] = {}
        self._ids = set(package.related)

    def remove(self, link_ids: set[str]) -> None:
        """Drop these relationships of the main document, and the parts that only they lead to."""
        related = self._package.related
        still_used = {link.target.lower() for link_id, link in related.items() if link_id not in link_ids}
        targets = {related[link_id].target.lower() for link_id in link_ids if link_id in related} - still_used
        self._removed |= targets | {relationships_name(target) for target in targets}
        self._ids -= link_ids
        for link in list(self._links):
            if link.get("Id") in link_ids:
                self._links.remove(link)
        for declared in list(self._types):
            if declared.get("PartName", "").lstrip("/").lower() in self._removed:
                self._types.remove(declared)

    def add(self, target: str, kind: str, content_type: str, data: bytes) -> str:
        """Add a part at `target`, relative to the main document. Returns its relationship's id."""
        stem, suffix = posixpath.splitext(target)
        folder = posixpath.dirname(self._package.main)
        while self._holds(posixpath.join(folder, stem + suffix)):
            stem += "x"
        name = posixpath.join(folder, stem + suffix)
        link_id = f"rIdTacbatch{len(self._added) + 1}"
        while link_id in self._ids:
            link_id += "x"
        self._ids.add(link_id)
        self._added[name] = data
        base = markup.NAMESPACES["r"]
        base = markup.strict_uri(base) if self._package.strict else base
        _append(self._links, "Relationship", Id=link_id, Type=f"{base}/{kind}", Target=stem + suffix)
        _append(self._types, "Override", PartName=f"/{name}", ContentType=content_type)
        return link_id

    def _holds(self, name: str) -> bool:
        return name in self._added or (name in self._package and name.lower() not in self._removed)

    def save(self, document: Element) -> bytes:
        return _zipped(self._parts(document))

    def _parts(self, document: Element) -> Iterator[tuple[str, bytes]]:
        changed = {
            CONTENT_TYPES: markup.serialise(self._types),
            self._package.main: self._package.serialise(document),
            self._links_name: markup.serialise(self._links),
        }
        yield from changed.items()
        skipped = self._removed | {name.lower() for name in changed}
        for name in self._package.names():
            if name.lower() in skipped:
                continue
            try:
                yield name, self._package.read(name)
            except UnreadablePart as error:
                if not any(folder in name for folder in _ART_FOLDERS):
                    raise damaged(str(error)) from error
                yield name, b""  # its figure has failed already, and the rest of the book goes on
        yield from self._added.items()


def _append(root: Element, name: str, **attributes: str) -> None:
    etree.SubElement(root, etree.QName(etree.QName(root).namespace, name), attributes)
