"""What each inserted paragraph remembers, so that a later run can take the sheets out again.

A record is JSON in an ADDIN field, which Word keeps and never shows, as it does a reference manager's data.
A content control's tag would not serve: it holds 64 characters. This is a stored format. Later releases
may add keys, and must go on reading these:

    format    1
    id        the figure's id, or "notes"
    closes    true in the paragraph that ends the print section before a run of sheets
    section   with the last of a run of sheets, the XML of the section settings that the run changed
    cuts      what left the running text: {"at": bookmark, "text": wording, "xml": its runs or paragraph}
"""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any
from xml.sax.saxutils import escape

from lxml import etree

from tacbatch.errors import InputError
from tacbatch.manuscripts.docx.markup import NAMESPACES, Element, build, qn
from tacbatch.manuscripts.docx.text import P

Record = dict[str, Any]

FORMAT = 1
TAG = "tacbatch:"
_FIELD = "ADDIN tacbatch "
_KEPT_PREFIXES = {prefix: NAMESPACES[prefix] for prefix in ("w", "r", "m")}


def field(record: Record) -> str:
    """The runs that hold a record."""
    code = escape(f" {_FIELD}{json.dumps({'format': FORMAT, **record}, ensure_ascii=False)} ")
    return (
        '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        f'<w:r><w:instrText xml:space="preserve">{code}</w:instrText></w:r>'
        '<w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def find_records(body: Element) -> Iterator[tuple[Element, Record]]:
    """Our paragraphs, in order, each with its record."""
    for code in list(body.iter(qn("w:instrText"))):
        if not (code.text or "").lstrip().startswith(_FIELD):
            continue
        paragraph = next(code.iterancestors(P))
        text = "".join(part.text or "" for part in paragraph.iter(qn("w:instrText")))  # Word may split it
        try:
            record, _ = json.JSONDecoder().raw_decode(text.partition(_FIELD)[2])
            newer = record["format"] > FORMAT
        except (ValueError, TypeError, KeyError) as error:
            raise altered() from error
        if newer:
            raise InputError(
                "its sheets were written by a later release of tacbatch. Upgrade, or use the original."
            )
        yield paragraph, record


def altered() -> InputError:
    return InputError(
        "the sheets that an earlier run wrote into it are damaged. Render the original manuscript."
    )


def pack(elements: list[Element]) -> str:
    """Elements as XML with our own prefixes, so that it reads the same in a Strict or a re-saved file."""
    holder = etree.Element("holder", nsmap=_KEPT_PREFIXES)
    holder.extend(deepcopy(element) for element in elements)
    known = tuple(f"{{{uri}}}" for uri in (*_KEPT_PREFIXES.values(), "http://www.w3.org/XML/1998/namespace"))
    for node in list(holder.iterdescendants()):
        node.tail = None
        if not str(node.tag).startswith(known):
            node.getparent().remove(node)
        for name in [name for name in node.attrib if not name.startswith(known) or "rsid" in name]:
            del node.attrib[name]
    etree.cleanup_namespaces(holder, top_nsmap=_KEPT_PREFIXES)
    return etree.tostring(holder, encoding="unicode").partition(">")[2].removesuffix("</holder>")


def unpack(xml: str) -> list[Element]:
    return list(build(f"<w:body>{xml}</w:body>"))
