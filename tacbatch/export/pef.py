"""PEF 1.0: pages of Unicode braille, which state their own size."""

from collections.abc import Iterable

from lxml import etree
from lxml.builder import ElementMaker

from tacbatch.export.metadata import DUBLIN_CORE, Book
from tacbatch.export.text import Rows
from tacbatch.sheets.model import Profile

NAMESPACE = "http://www.daisy.org/ns/2008/pef"

_PEF = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE, "dc": DUBLIN_CORE})
_DC = ElementMaker(namespace=DUBLIN_CORE, nsmap={"dc": DUBLIN_CORE})


def write_pef(pages: Iterable[Rows], book: Book, profile: Profile) -> bytes:
    meta = _PEF.meta(
        _DC.format("application/x-pef+xml"), _DC.identifier(book.identifier), _DC.title(book.name)
    )
    volume = _PEF.volume(
        _PEF.section(*(_PEF.page(*map(_PEF.row, page)) for page in pages)),
        cols=str(profile.cells),
        rows=str(profile.lines),
        rowgap="0",
        duplex="true" if book.two_sided else "false",
    )
    root = _PEF.pef(_PEF.head(meta), _PEF.body(volume), version="2008-1")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
