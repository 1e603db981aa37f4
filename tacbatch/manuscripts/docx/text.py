"""Reads a document's paragraphs as they would print with every tracked change accepted."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tacbatch.manuscripts.characters import UNKNOWN, Script, from_symbol_font, join_scripts
from tacbatch.manuscripts.docx import maths
from tacbatch.manuscripts.docx.markup import Element, integer, is_on, qn, value
from tacbatch.manuscripts.docx.package import Package
from tacbatch.manuscripts.docx.styles import Numbering, Role, Styles, spell_number

P, R, T, TC, TR, TBL = (qn(f"w:{name}") for name in ("p", "r", "t", "tc", "tr", "tbl"))
PPR, RPR, VAL = qn("w:pPr"), qn("w:rPr"), qn("w:val")
TEXT_BOX = "{*}txbxContent"  # Strict files give it another namespace
_STYLE, _RUN_STYLE, _FONTS, _ASCII = qn("w:pStyle"), qn("w:rStyle"), qn("w:rFonts"), qn("w:ascii")
_VERTICAL, _VANISH, _SYMBOL = qn("w:vertAlign"), qn("w:vanish"), qn("w:sym")
_FIELD_MARK, _FIELD_CODE, _SIMPLE_FIELD = qn("w:fldChar"), qn("w:instrText"), qn("w:fldSimple")
_ALTERNATIVES, _MATHS, _CONTROL = qn("mc:AlternateContent"), qn("m:oMath"), qn("w:sdt")
_DRAWINGS = {qn("w:drawing"), qn("w:pict"), qn("w:object")}
_DELETED = qn("w:del")
_REMOVED = {_DELETED, qn("w:moveFrom")}
_BLOCK_WRAPPERS = {_CONTROL, *(qn(f"w:{name}") for name in ("sdtContent", "customXml", "ins", "moveTo"))}
_SIGNS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
}
_UNDERSTOOD_CHOICES = {"wps", "wpg", "wpc", "wp14", "w14", "a14", "v"}
_EQUATION_OBJECTS = ("Equation", "MathType", "opendocument.Math", "LibreOffice.Math")
# Word turns a typed "-->" and its like into these Wingdings characters.
_AUTOCORRECT_ARROWS = {"\uf0e0": "→", "\uf0df": "←", "\uf0e8": "⇒", "\uf0e7": "⇐", "\uf0f3": "⇔"}

_EQUATION_OBJECT = "The text holds an equation object, which cannot be read as text. Check it against print."
_COMPLEX_MATHS = "The text holds an equation that was rewritten on one line. Check it against print."


class Piece(NamedTuple):
    """Text from one child of a run, or from one equation."""

    text: str
    source: Element | None  # None for a number that was counted here
    script: Script | None = None
    hidden: bool = False


def spell(pieces: list[Piece]) -> str:
    """Join pieces, with their subscripts and superscripts in Unicode."""
    return join_scripts([(piece.script, piece.text) for piece in pieces])


@dataclass(eq=False, slots=True)
class Paragraph:
    element: Element
    index: int  # in reading order
    block: int  # the child of the body that holds it
    role: Role
    cell: Element | None
    host: "Paragraph | None"  # the paragraph that anchors its text box
    box: Element | None  # the drawing that holds that text box
    text: str = ""
    pieces: list[Piece] = field(default_factory=list)
    drawings: list[Element] = field(default_factory=list)
    sequence: tuple[str, int] | None = (
        None  # its first SEQ field's name, and the piece that follows the number
    )
    text_first: bool = False  # its drawings come after some of its text
    refers: bool = False  # it opens with a cross-reference
    doubts: tuple[str, ...] = ()

    @property
    def runs_on(self) -> bool:
        """Whether a tracked deletion joins it to the next paragraph."""
        return self.element.find(f"{PPR}/{RPR}/{qn('w:del')}") is not None

    @property
    def is_italic(self) -> bool:
        runs = [run for run in self.element.iter(R) if (run.findtext(T) or "").strip()]
        return bool(runs) and all(is_on(run.find(f"{RPR}/{qn('w:i')}")) for run in runs)

    @property
    def is_centred(self) -> bool:
        return value(self.element.find(PPR), "w:jc") == "center"


@dataclass
class _Field:
    code: str = ""
    result_from: int | None = None  # the piece where its result starts; None while the code is being read

    @property
    def is_contents(self) -> bool:
        return self.code.split()[:1] == ["TOC"]


class TextReader:
    """One pass over the body. A text box's paragraphs follow the paragraph that anchors it."""

    def __init__(self, body: Element, package: Package) -> None:
        self._body = body
        # lxml finds the few elements that matter much faster than Python can ask every paragraph and run.
        self._style_ids: dict[Element, str | None] = {}
        self._formatted: set[Element] = set()
        self._deleted_rows: set[Element] = set()
        for setting in body.iter(_STYLE, _FONTS, _RUN_STYLE, _VANISH, _VERTICAL, _DELETED):
            tag = setting.tag
            if tag == _STYLE:
                self._style_ids[setting.getparent().getparent()] = setting.get(VAL)
            elif tag == _DELETED:
                self._deleted_rows.add(setting.getparent().getparent())
            elif tag != _FONTS or setting.get(_ASCII) == "Symbol":
                self._formatted.add(setting.getparent())
        self._styles = Styles(package)
        self._numbering = Numbering(package, self._styles)
        self._paragraphs: list[Paragraph] = []
        self._fields: list[_Field] = []
        self._block = 0
        self._headings = [0] * 9
        self._sequences: Counter[str] = Counter()
        self._sequence_chapters: dict[str, list[int]] = {}

    def read(self) -> list[Paragraph]:
        for block, child in enumerate(self._body):
            self._block = block
            self._read_block(child, None, None, None)
        return self._paragraphs

    def _read_block(
        self, node: Element, cell: Element | None, host: Paragraph | None, box: Element | None
    ) -> None:
        tag = node.tag
        if tag == P:
            self._read_paragraph(node, cell, host, box)
            return
        if tag == TC:
            cell = node
        elif tag == TR:
            if node in self._deleted_rows:
                return
        elif tag == _ALTERNATIVES:
            node = chosen(node)
        elif tag != TBL and tag not in _BLOCK_WRAPPERS:
            return
        for child in node:
            self._read_block(child, cell, host, box)

    def _read_paragraph(
        self, element: Element, cell: Element | None, host: Paragraph | None, box: Element | None
    ) -> None:
        style_id = self._style_ids.get(element)
        role = self._styles.role(style_id)
        if role == "heading" and (level := self._styles.heading_level(style_id)):
            self._headings[level - 1 :] = [self._headings[level - 1] + 1] + [0] * (9 - level)
        paragraph = Paragraph(element, len(self._paragraphs), self._block, role, cell, host, box)
        self._paragraphs.append(paragraph)
        if label := self._numbering.next_label(element, style_id):
            paragraph.pieces.append(Piece(label, None))
            paragraph.role = "figure caption"
        for open_field in self._fields:
            open_field.result_from = 0  # a field that was never finished must not swallow the book
            if open_field.is_contents:
                paragraph.role = "contents"
        self._read_inline(element, paragraph)
        pieces = paragraph.pieces
        is_plain = len(pieces) == 1 and not (pieces[0].script or pieces[0].hidden)
        paragraph.text = (
            pieces[0].text if is_plain else spell([piece for piece in pieces if not piece.hidden])
        )
        for drawing in paragraph.drawings:
            for text_box in drawing.iter(TEXT_BOX):
                if next(text_box.iterancestors(*_DRAWINGS)) is drawing:
                    for child in text_box:
                        self._read_block(child, None, paragraph, drawing)

    def _read_inline(self, parent: Element, paragraph: Paragraph) -> None:
        for node in parent:
            tag = node.tag
            if tag == R:
                self._read_run(node, paragraph)
            elif tag == PPR or tag in _REMOVED:
                continue
            elif tag == _SIMPLE_FIELD:
                simple = _Field(node.get(qn("w:instr"), ""), len(paragraph.pieces))
                self._read_inline(node, paragraph)
                self._finish_field(simple, paragraph)
            elif tag == _MATHS:
                paragraph.pieces.append(Piece(maths.linear(node), node))
                paragraph.doubts += () if maths.is_faithful(node) else (_COMPLEX_MATHS,)
            elif len(node):
                self._read_inline(chosen(node) if tag == _ALTERNATIVES else node, paragraph)

    def _read_run(self, run: Element, paragraph: Paragraph) -> None:
        script, hidden, symbolic = None, False, False
        for node in run:
            tag = node.tag
            text = None
            if tag == T:
                text = from_symbol_font(node.text or "") if symbolic else node.text
            elif tag == RPR:
                if node in self._formatted:
                    script, hidden, symbolic = self._run_format(node)
            elif tag in _SIGNS:
                text = _SIGNS[tag]
            elif tag == _FIELD_MARK:
                self._mark_field(node.get(qn("w:fldCharType")), paragraph)
            elif tag == _FIELD_CODE and self._fields:
                self._fields[-1].code += node.text or ""
            elif tag == _SYMBOL:
                text = _symbol(node)
            elif tag == _ALTERNATIVES:
                self._read_run(chosen(node), paragraph)
            elif tag in _DRAWINGS:
                if object_program(node).startswith(_EQUATION_OBJECTS):
                    text = UNKNOWN
                    paragraph.doubts += (_EQUATION_OBJECT,)
                else:
                    paragraph.text_first |= not paragraph.drawings and any(
                        p.text.strip() for p in paragraph.pieces
                    )
                    paragraph.drawings.append(node)
            if text and (not self._fields or all(f.result_from is not None for f in self._fields)):
                paragraph.pieces.append(Piece(text, node, script, hidden))

    def _run_format(self, properties: Element) -> tuple[Script | None, bool, bool]:
        """Its script, whether it is hidden, and whether it is set in the Symbol font."""
        alignment, hidden, symbolic = None, False, False
        for setting in properties.iterchildren(_RUN_STYLE, _FONTS, _VANISH, _VERTICAL):
            tag = setting.tag
            if tag == _FONTS:
                symbolic = setting.get(_ASCII) == "Symbol"
            elif tag == _VERTICAL:
                alignment = setting.get(VAL)
            elif tag == _VANISH:
                hidden = is_on(setting)
            else:
                inherited = self._styles.inherited(setting.get(VAL), "w:rPr", "w:vertAlign")
                alignment = None if inherited is None else inherited.get(VAL)
        return alignment if alignment in ("subscript", "superscript") else None, hidden, symbolic

    def _mark_field(self, mark: str | None, paragraph: Paragraph) -> None:
        if mark == "begin":
            self._fields.append(_Field())
        elif mark == "separate" and self._fields:
            self._fields[-1].result_from = len(paragraph.pieces)
            if self._fields[-1].is_contents:
                paragraph.role = "contents"
        elif mark == "end" and self._fields:
            self._finish_field(self._fields.pop(), paragraph)

    def _finish_field(self, finished: _Field, paragraph: Paragraph) -> None:
        kind, name, *_ = [*finished.code.split(), "", ""]
        start = len(paragraph.pieces) if finished.result_from is None else finished.result_from
        stored = "".join(piece.text for piece in paragraph.pieces[start:]).strip()
        counted = ""
        match kind.upper():
            case "SEQ":
                counted = self._count(name.casefold(), finished.code, stored)
            case "STYLEREF" if level := re.search("[1-9]", finished.code):
                counted = ".".join(map(str, self._headings[: int(level[0])]))
            case "REF" if start == 0:
                paragraph.refers = True
            case "PAGEREF" if paragraph.refers and "\t" in spell(paragraph.pieces):
                paragraph.role = "contents"
        if counted and not stored:
            paragraph.pieces.append(Piece(counted, None))
        if kind.upper() == "SEQ" and counted and paragraph.sequence is None:
            paragraph.sequence = name, len(paragraph.pieces)

    def _count(self, name: str, code: str, stored: str) -> str:
        """Advance a SEQ field's counter as Word would, and spell its number."""
        switches = dict(re.findall(r"\\([a-z*])\s*(\w*)", re.sub(r"\\\*\s*MERGEFORMAT", "", code)))
        chapter = self._headings[: integer(switches.get("s"))]
        if self._sequence_chapters.get(name, chapter) != chapter:
            self._sequences[name] = 0
        self._sequence_chapters[name] = chapter
        following = self._sequences[name] + ("c" not in switches)
        self._sequences[name] = integer(stored, integer(switches.get("r"), following))
        return "" if "h" in switches else spell_number(self._sequences[name], switches.get("*", ""))


def chosen(alternatives: Element) -> Element:
    """The one branch to read of content that Word stores twice."""
    for branch in alternatives:
        if set(branch.get("Requires", "").split()) <= _UNDERSTOOD_CHOICES:
            return branch
    return alternatives[0] if len(alternatives) else alternatives


def object_program(drawing: Element) -> str:
    """The program that made an embedded object, or "" for any other drawing."""
    embedded = next(drawing.iterchildren(qn("o:OLEObject"), qn("w:objectEmbed")), None)
    return "" if embedded is None else embedded.get("ProgID") or embedded.get(qn("w:progId")) or ""


def _symbol(node: Element) -> str:
    code = node.get(qn("w:char"), "")
    if not re.fullmatch("[0-9A-Fa-f]{2,4}", code):
        return UNKNOWN
    font, character = node.get(qn("w:font"), ""), chr(int(code, 16))
    if font == "Symbol":
        return from_symbol_font(character)
    return _AUTOCORRECT_ARROWS.get(character, UNKNOWN) if "dings" in font else character
