"""Takes placeholders and page breaks out of the text, leaving a hidden bookmark, and puts them back."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import accumulate, count

from tacbatch.manuscripts.docx.markup import Element, build, qn
from tacbatch.manuscripts.docx.records import Record, pack, unpack
from tacbatch.manuscripts.docx.text import PPR, RPR, P, Piece, R, T

BOOKMARK, BOOKMARK_END, _NAME, _ID = (
    qn(f"w:{name}") for name in ("bookmarkStart", "bookmarkEnd", "name", "id")
)
_PREFIX = "_tacbatch"  # Word hides bookmarks that start with an underscore
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_MATHS, _SIMPLE_FIELD, _FIELD_MARK = qn("m:oMath"), qn("w:fldSimple"), qn("w:fldChar")
_REVISIONS = [qn(f"w:{name}") for name in ("ins", "del", "moveFrom", "moveTo", "rPrChange")]
_ANNOTATIONS = _REVISIONS + [
    qn(f"w:{name}")
    for name in (
        "commentReference",
        "moveFromRangeStart",
        "moveToRangeStart",
        "pPrChange",
        "sectPrChange",
        "tblPrChange",
        "trPrChange",
        "tcPrChange",
    )
]
_ANCHORED = [qn("mc:AlternateContent")] + [
    qn(f"w:{name}")
    for name in ("drawing", "pict", "object", "footnoteReference", "endnoteReference", "commentReference")
]


class Cutter:
    def __init__(self, body: Element) -> None:
        self._body = body
        # Bookmarks share their ids with comments and revisions.
        used = {note.get(name) for note in body.iter(BOOKMARK, *_ANNOTATIONS) for name in (_ID, _NAME)}
        self._ids: Iterator[int] = (n for n in count(1) if str(n) not in used and f"{_PREFIX}{n}" not in used)

    def cut(self, elements: list[Element], text: str) -> Record:
        number = next(self._ids)
        record = {"at": f"{_PREFIX}{number}", "text": text, "xml": pack(elements)}
        elements[0].addprevious(build(f'<w:bookmarkStart w:id="{number}" w:name="{record["at"]}"/>'))
        elements[0].addprevious(build(f'<w:bookmarkEnd w:id="{number}"/>'))
        for element in elements:
            element.getparent().remove(element)
        return record

    def cut_placeholder(self, paragraph: Element, pieces: list[Piece], start: int, end: int) -> Record | None:
        """Cut a span of the pieces' text. None if that would disturb a tracked change, field or equation.

        Later spans of a paragraph must be cut before earlier ones.
        """
        offsets = [0, *accumulate(len(piece.text) for piece in pieces)]
        covered = [
            (piece, offset)
            for piece, offset in zip(pieces, offsets, strict=False)
            if offset < end and offset + len(piece.text) > start and piece.source is not None
        ]
        (first, first_offset), (last, last_offset) = covered[0], covered[-1]
        units = [unit for unit in _units(paragraph) if unit.tag == R]
        in_runs = all(
            piece.source is not None and piece.source.getparent() in units for piece in (first, last)
        )
        if not (in_runs and _can_cut(_between(paragraph, first.source, last.source))):
            return None
        _split(last.source, end - last_offset)
        opening = (
            _split(first.source, start - first_offset) if start > first_offset else _isolate(first.source)
        )
        closing = opening if first is last else last.source
        elements = [
            unit
            for unit in _between(paragraph, opening, closing)
            if next(unit.iter(*_ANCHORED), None) is None
        ]
        if not elements:
            return None
        text = "".join(piece.text for piece in pieces)[start:end]
        return self.cut([paragraph] if self._would_be_empty(paragraph, elements) else elements, text)

    def _would_be_empty(self, paragraph: Element, elements: list[Element]) -> bool:
        """Whether the whole paragraph can go, so that no empty line or lone bullet is left."""
        if (
            paragraph.getparent() is not self._body
            or next(paragraph.iter(qn("w:sectPr"), *_REVISIONS), None) is not None
        ):
            return False
        rest = [
            child for child in paragraph if child not in elements and child.tag not in (PPR, qn("w:proofErr"))
        ]
        return all(
            child.tag == R
            and all(part.tag == RPR or (part.tag == T and not (part.text or "").strip()) for part in child)
            for child in rest
        )


def _between(paragraph: Element, first: Element, last: Element) -> list[Element]:
    """The runs, equations and simple fields from the one that holds `first` to the one that holds `last`."""
    units = list(_units(paragraph))
    return units[units.index(first.getparent()) : units.index(last.getparent()) + 1]


def _units(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag in (R, _MATHS, _SIMPLE_FIELD):
            yield child
        elif child.tag != PPR:
            yield from _units(child)


def _can_cut(units: list[Element]) -> bool:
    marks = [mark.get(qn("w:fldCharType")) for unit in units for mark in unit.iter(_FIELD_MARK)]
    depths = [0, *accumulate({"begin": 1, "end": -1}.get(mark, 0) for mark in marks)]
    tracked = (
        next(found, None)
        for unit in units
        for found in (unit.iter(*_REVISIONS), unit.iterancestors(*_REVISIONS))
    )
    return depths[-1] == min(depths) == 0 and all(revision is None for revision in tracked)


def _split(node: Element, offset: int) -> Element:
    """End the node's run `offset` characters into it. Returns the node that holds the rest of its text."""
    if node.tag == T and offset < len(node.text or ""):
        rest = deepcopy(node)
        node.text, rest.text = node.text[:offset], node.text[offset:]
        for part in (node, rest):
            part.set(_SPACE, "preserve")
        node.addnext(rest)
    following = node.getnext()
    return node if following is None else _isolate(following)


def _isolate(node: Element) -> Element:
    """Start a new run at the node, unless it is first in its run already."""
    run = node.getparent()
    if any(earlier.tag != RPR for earlier in node.itersiblings(preceding=True)):
        rest = run.makeelement(R, run.attrib)
        rest.extend([*map(deepcopy, run.iterchildren(RPR)), node, *node.itersiblings()])
        run.addnext(rest)
    return node


def own_run(node: Element) -> Element:
    """Give a run's child a run to itself."""
    _split(node, 0)
    return _isolate(node).getparent()


def put_back(cuts: list[tuple[Record, Element]], body: Element) -> None:
    """Restore each cut at its bookmark, or, if an editor has deleted that, before the block given with it."""
    ours = [mark for mark in body.iter(BOOKMARK) if mark.get(_NAME, "").startswith(_PREFIX)]
    starts = {mark.get(_NAME): mark for mark in reversed(ours)}
    restored = []
    for cut, fallback in cuts:
        elements, place = unpack(cut["xml"]), starts.pop(cut["at"], fallback)
        if place is fallback and not cut["text"]:
            continue
        if elements[0].tag == P:
            # Word processors move a bookmark that stands between paragraphs into one of them.
            block = top_block(place, body)
            trails = block is not place and any(
                run.find(T) is not None for run in place.itersiblings(R, preceding=True)
            )
            place = block.getnext() if trails else block
        elif place.getparent() is body:
            paragraph = build("<w:p/>")
            paragraph.extend(elements)
            elements = [paragraph]
        restored += [(place, element) for element in elements]
    for place, element in restored:
        place.addprevious(element)
    ids = {mark.get(_ID) for mark in ours}
    for mark in [*ours, *(end for end in body.iter(BOOKMARK_END) if end.get(_ID) in ids)]:
        mark.getparent().remove(mark)


def top_block(element: Element, body: Element) -> Element:
    while element.getparent() is not body:
        element = element.getparent()
    return element
