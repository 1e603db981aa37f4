"""Writes sheets into a document, each on a page of its own, at true size."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from xml.sax.saxutils import quoteattr

from docx.opc.constants import CONTENT_TYPE
from docx.shared import Mm

from tacbatch.figure import SVG, Insert, Page
from tacbatch.manuscripts.characters import clean
from tacbatch.manuscripts.docx import records, sections
from tacbatch.manuscripts.docx.cuts import BOOKMARK, BOOKMARK_END, Cutter, own_run, top_block
from tacbatch.manuscripts.docx.find import Found
from tacbatch.manuscripts.docx.markup import NAMESPACES, Element, build, qn
from tacbatch.manuscripts.docx.package import Package, Revision, UnreadablePart
from tacbatch.manuscripts.docx.records import Record
from tacbatch.manuscripts.docx.sections import SECTION, References
from tacbatch.manuscripts.docx.text import PPR, RPR, P, R, T

_CONTROL_TEXT_LIMIT = 64  # Word's limit on a content control's tag and title
_SVG_EXTENSION = "{96DAC541-7B7A-43D3-8B79-37D633B846F1}"
_DRAWING_ID = re.compile(rb"""<(?:\w+:)?docPr\s[^>]*?\bid=["'](\d+)""")
_STORY_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")
_MARKERS = {BOOKMARK, BOOKMARK_END, qn("w:proofErr"), qn("w:commentRangeEnd"), qn("w:permEnd")}
_NO_INK = _MARKERS | {P, R, T, qn("w:tab"), qn("w:br"), qn("w:lastRenderedPageBreak")}
# The kind of control that Word wraps cover pages in. LibreOffice 7.4 reads a control of no kind as plain
# text, and then prints the field codes of the headers that it meets inside.
_BUILDING_BLOCK = '<w:docPartObj><w:docPartGallery w:val="Custom 1"/></w:docPartObj>'
# One point high, so that it pushes nothing onto another page.
_TINY = (
    '<w:pPr><w:keepNext w:val="0"/><w:pageBreakBefore w:val="0"/><w:suppressLineNumbers/>'
    '<w:spacing w:before="0" w:after="0" w:line="20" w:lineRule="exact"/>'
    '<w:rPr><w:sz w:val="2"/></w:rPr></w:pPr>'
)


@dataclass
class _Item:
    """The pages of one content control."""

    id: str
    title: str
    pages: Sequence[Page]
    cuts: list[Record] = field(default_factory=list)


class Writer:
    """Makes one output from a document that holds no sheets, changing it in place."""

    def __init__(self, package: Package, document: Element, stale_links: set[str]) -> None:
        self._package = package
        self._document = document
        self._body = self._document.find(qn("w:body"))
        self._revision = Revision(package)
        self._revision.remove(stale_links)
        self._cutter = Cutter(self._body)
        self._drawing_ids = self._free_drawing_ids()
        self._blank_ids: dict[str, str] = {}
        self._sheets = count(1)

    def write(self, figures: list[Found], inserts: Sequence[Insert], notes: Sequence[Page]) -> bytes:
        blocks = list(self._body)
        drawn = {insert.index: insert for insert in inserts if insert.pages}
        items = {
            index: _Item(drawn[index].id, drawn[index].title, drawn[index].pages) for index in sorted(drawn)
        }
        self._cut_placeholders(figures, items)
        after: dict[int, list[_Item]] = defaultdict(list)
        for index, item in items.items():
            after[figures[index].after].append(item)
        if notes:
            after[len(blocks) - 1].append(_Item("notes", "Transcriber's notes", notes))
        if after:
            self._insert(self._places(blocks, after))
        return self._revision.save(self._document)

    def _free_drawing_ids(self) -> Iterator[int]:
        """Renumber any drawing that shares its id, which Word calls corruption, and yield unused ids."""
        taken: set[int] = set()
        for link in self._package.related.values():
            if link.kind in _STORY_PARTS:
                try:
                    taken.update(map(int, _DRAWING_ID.findall(self._package.read(link.target))))
                except UnreadablePart:
                    continue  # saving reports it if it is there but damaged
        drawings = list(self._body.iter(qn("wp:docPr")))
        own = [node for node in drawings if next(node.iterancestors(qn("mc:Fallback")), None) is None]
        used = {str(number) for number in taken} | {node.get("id") for node in drawings}
        free = (number for number in count(1) if str(number) not in used)
        seen = {str(number) for number in taken}
        for node in own:
            if node.get("id") in seen:
                node.set("id", str(next(free)))
            seen.add(node.get("id"))
        return free

    def _cut_placeholders(self, figures: list[Found], items: dict[int, _Item]) -> None:
        """A flag that calls out several figures stays until all of them are drawn."""
        waiting = {flag for index, found in enumerate(figures) if index not in items for flag in found.flags}
        owners = {
            flag: item
            for index, item in items.items()
            for flag in figures[index].flags
            if flag not in waiting
        }
        twins = {
            paragraph: [
                dict(zip(paragraph.iter(), twin.iter(), strict=True)) for twin in _stored_copies(paragraph)
            ]
            for paragraph in {flag.paragraph.element for flag in owners}
        }
        for flag in sorted(owners, key=lambda flag: (flag.paragraph.index, flag.start), reverse=True):
            for legacy, twin in enumerate(twins[flag.paragraph.element]):
                pieces = [piece._replace(source=twin.get(piece.source)) for piece in flag.paragraph.pieces]
                if cut := self._cutter.cut_placeholder(
                    twin[flag.paragraph.element], pieces, flag.start, flag.end
                ):
                    # Word makes the legacy copy afresh when it saves, so its wording need not be kept.
                    owners[flag].cuts.append(cut | {"text": ""} if legacy else cut)

    def _places(self, blocks: list[Element], after: dict[int, list[_Item]]) -> dict[Element, list[_Item]]:
        """The element that each run of sheets goes before, chosen so that no page is left blank."""
        if not len(self._body) or self._body[-1].tag != SECTION:
            self._body.append(build("<w:sectPr/>"))
        places: dict[Element, list[_Item]] = {}
        waiting: list[_Item] = []
        for index, block in enumerate(blocks):
            present = block.getparent() is self._body and block.tag != SECTION
            if waiting and present and not _is_blank(block):
                self._cut_page_break(block, waiting[-1])
                places[block], waiting = waiting, []
            elif waiting and present:
                self._cut_page_break(block, waiting[-1])
            waiting += after.get(index, [])
        if waiting:
            places[self._body[-1]] = waiting
        return places

    def _cut_page_break(self, block: Element, item: _Item) -> None:
        """The sheet's section break does the work of a page break that would follow it."""
        for node in list(block.iterfind(f"{R}/*")) if block.tag == P else ():
            if node.tag == qn("w:br") and node.get(qn("w:type")) == "page":
                item.cuts.append(self._cutter.cut([own_run(node)], ""))
            elif node.tag not in (RPR, qn("w:lastRenderedPageBreak")) and (
                node.tag != T or (node.text or "").strip()
            ):
                return

    def _insert(self, places: dict[Element, list[_Item]]) -> None:
        blocks = list(self._body)
        holders = {top_block(section, self._body) for section in self._body.iter(SECTION)}
        ends = [sections.section_ends(block) if block in holders else [] for block in blocks[:-1]] + [
            [blocks[-1]]
        ]
        upcoming = iter([section for block_ends in ends for section in block_ends])
        section = next(upcoming)
        inherited: References = {}
        started = False  # whether the current section has any content yet
        for block, block_ends in zip(blocks, ends, strict=True):
            if block in places:
                self._interrupt(block, places[block], section, inherited, started)
                started = False
            for _ in block_ends:
                inherited |= sections.references(section)
                section = next(upcoming, section)
            if block.tag not in _MARKERS and block.tag != SECTION:
                started = not block_ends or list(block.iter(P))[-1:] != [
                    block_ends[-1].getparent().getparent()
                ]

    def _interrupt(
        self, before: Element, items: list[_Item], section: Element, inherited: References, started: bool
    ) -> None:
        """Put a run of sheets before a block, in the section that `section` describes."""
        saved = records.pack([section])
        at_end = before is section
        for item in items:
            title, tag = (
                quoteattr(clean(text)[:_CONTROL_TEXT_LIMIT]) for text in (item.title, records.TAG + item.id)
            )
            control = build(
                f"<w:sdt><w:sdtPr><w:alias w:val={title}/><w:tag w:val={tag}/>{_BUILDING_BLOCK}</w:sdtPr>"
                "<w:sdtContent/></w:sdt>"
            )
            if started and item is items[0]:
                control[1].append(_paragraph({"id": item.id, "closes": True}, deepcopy(section)))
            for number, page in enumerate(item.pages, 1):
                last = item is items[-1] and number == len(item.pages)
                record: Record = {"id": item.id}
                record |= {"cuts": item.cuts} if number == 1 and item.cuts else {}
                record |= {"section": saved} if last else {}
                own = sections.sheet_section(page, self._blanks())
                control[1].append(_paragraph(record, None if last and at_end else own, self._picture(page)))
            before.addprevious(control)
        if at_end:
            self._body.replace(section, own)  # a last print section with nothing in it would be a blank page
        else:
            sections.resume(section, inherited, interrupted=started)

    def _blanks(self) -> dict[str, str]:
        """The ids of an empty header and an empty footer."""
        types = {"header": ("hdr", CONTENT_TYPE.WML_HEADER), "footer": ("ftr", CONTENT_TYPE.WML_FOOTER)}
        for kind, (root, content_type) in types.items() if not self._blank_ids else ():
            xml = self._package.serialise(build(f"<w:{root}><w:p>{_TINY}</w:p></w:{root}>"))
            self._blank_ids[kind] = self._revision.add(f"{kind}-tacbatch.xml", kind, content_type, xml)
        return self._blank_ids

    def _picture(self, page: Page) -> str:
        """Anchored to the page's corner: an inline picture would be shifted or clipped."""
        name = f"tacbatch-{next(self._sheets)}"
        bitmap = self._revision.add(f"media/{name}.png", "image", CONTENT_TYPE.PNG, page.png)
        vector = self._revision.add(f"media/{name}.svg", "image", SVG, page.svg)
        number = next(self._drawing_ids)
        size = f'cx="{Mm(page.width_mm)}" cy="{Mm(page.height_mm)}"'
        corner = '<wp:position{0} relativeFrom="page"><wp:posOffset>0</wp:posOffset></wp:position{0}>'
        return (
            '<w:r><w:drawing><wp:anchor distT="0" distB="0" distL="0" distR="0" simplePos="0" '
            'relativeHeight="251658240" behindDoc="0" locked="1" layoutInCell="1" allowOverlap="1">'
            f'<wp:simplePos x="0" y="0"/>{corner.format("H")}{corner.format("V")}<wp:extent {size}/>'
            '<wp:effectExtent l="0" t="0" r="0" b="0"/><wp:wrapNone/>'
            f'<wp:docPr id="{number}" name="{name}" descr={quoteattr(clean(page.alt))}/>'
            '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1" noResize="1"/>'
            "</wp:cNvGraphicFramePr>"
            f'<a:graphic><a:graphicData uri="{NAMESPACES["pic"]}"><pic:pic>'
            f'<pic:nvPicPr><pic:cNvPr id="{number}" name="{name}"/><pic:cNvPicPr/></pic:nvPicPr>'
            f'<pic:blipFill><a:blip r:embed="{bitmap}"><a:extLst><a:ext uri="{_SVG_EXTENSION}">'
            f'<asvg:svgBlip r:embed="{vector}"/></a:ext></a:extLst></a:blip>'
            "<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
            '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"
        )


def _stored_copies(paragraph: Element) -> list[Element]:
    """The paragraph, and its legacy copy if it is in a text box that Word stores twice."""
    choice = next(paragraph.iterancestors(qn("mc:Choice")), None)
    fallback = None if choice is None else choice.getparent().find(qn("mc:Fallback"))
    if choice is None or fallback is None:
        return [paragraph]
    legacy = dict(zip(choice.iter(P), fallback.iter(P), strict=False)).get(paragraph)
    same = legacy is not None and [(n.tag, n.text) for n in legacy.iter()] == [
        (n.tag, n.text) for n in paragraph.iter()
    ]
    return [paragraph, legacy] if same else [paragraph]


def _paragraph(record: Record, section: Element | None, picture: str = "") -> Element:
    paragraph = build(f"<w:p>{_TINY}{picture}{records.field(record)}</w:p>")
    if section is not None:
        section.tail = None
        paragraph[0].append(section)
    return paragraph


def _is_blank(block: Element) -> bool:
    """Whether it prints nothing."""
    content = (node for child in block if child.tag != PPR for node in (child, *child) if node.tag != RPR)
    return block.tag in _NO_INK and all(
        node.tag in _NO_INK and not (node.text or "").strip() for node in content
    )
