"""Ties each caption to its art, by where the two stand."""

from collections import defaultdict
from collections.abc import Iterable

from tacbatch.manuscripts import labels
from tacbatch.manuscripts.docx.art import Art, floating_offset
from tacbatch.manuscripts.docx.captions import Caption
from tacbatch.manuscripts.docx.markup import Element, integer, qn, value
from tacbatch.manuscripts.docx.text import TC, TR, P, Paragraph

BEFORE, AFTER = -1, 1
BLANKS_TO_FLOATING_ART = 30  # authors clear room for floating art with empty paragraphs
_BLANKS_BETWEEN_PANELS = 2
_PARAGRAPHS_TO_ANCHOR = 4
_SHORT_LINE = 60

_FAR_ART = "Its art does not stand next to the caption. Check that they belong together."
_SHARED_ART = (
    "Several captions share these pictures, and it is not clear which is whose. Check them against print."
)


class Binder:
    def __init__(self, paragraphs: list[Paragraph], arts: list[Art], captions: list[Caption]) -> None:
        self._paragraphs = paragraphs
        self._captions = captions
        self._held: dict[Paragraph, list[Art]] = defaultdict(list)
        for art in arts:
            self._held[art.paragraph].append(art)
        self._captioned = {
            paragraph
            for caption in captions
            for paragraph in paragraphs[caption.first.index : caption.last.index + 1]
        }
        self._by_element = {paragraph.element: paragraph for paragraph in paragraphs}
        self._starting_at = {caption.first.index: caption for caption in captions}
        self._claimed: set[Art] = set()

    def bind(self) -> set[Art]:
        """Fill in each caption's art. Returns the art that found a caption."""
        for group in self._groups(self._captions):
            self._bind_in_place(group)
        self._bind_in_tables()
        self._bind_neighbours(self._groups(c for c in self._captions if not c.art))
        for caption in self._captions:
            if not caption.art and caption.certain and not caption.listed:
                self._bind_anchored_nearby(caption)
        return self._claimed

    @staticmethod
    def _groups(captions: Iterable[Caption]) -> list[list[Caption]]:
        """Captions that stand at one place: in one paragraph, or in text boxes anchored to one."""
        groups = defaultdict(list)
        for caption in captions:
            groups[caption.first.host or caption.first].append(caption)
        return list(groups.values())

    def _free(self, arts: Iterable[Art]) -> list[Art]:
        return [art for art in arts if art not in self._claimed]

    def _claim(self, group: list[Caption], arts: list[Art]) -> None:
        arts = self._free(arts)
        self._claimed.update(arts)
        pictures = [art for art in arts if not art.is_loose_shape]
        if len(group) == 1 or not pictures:
            group[0].art += arts
        elif all(art.offset_mm for art in pictures) and all(c.first.box is not None for c in group):
            for art in arts:
                min(group, key=lambda caption: _distance(art, caption.first.box)).art.append(art)
        else:
            if all(art.offset_mm for art in pictures):
                pictures.sort(key=lambda art: art.offset_mm or (0, 0))
            for place, art in enumerate(pictures):
                group[place * len(group) // len(pictures)].art.append(art)
            for caption in group if len(pictures) != len(group) or len(arts) > len(pictures) else ():
                caption.doubts += (_SHARED_ART,)

    def _bind_in_place(self, group: list[Caption]) -> None:
        """Art in the caption's own paragraph, frame or shape group, or anchored with its text box."""
        host = group[0].first.host
        if host is None:
            own = _substantial(self._held.get(group[0].first, []))
            if own:
                self._claim(self._next_owner(group) or group, own)
            return
        by_box: dict[Element, list[Caption]] = defaultdict(list)
        for caption in group:
            by_box[caption.first.box].append(caption)
        for box, boxed in by_box.items():
            inside = [self._by_element[p] for p in box.iter(P) if p in self._by_element]
            framed = [art for paragraph in inside for art in self._held.get(paragraph, [])]
            self._claim(boxed, framed + [art for art in self._held.get(host, []) if art.drawing is box])
        if unbound := [caption for caption in group if not caption.art]:
            self._claim(unbound, _substantial(self._free(self._held.get(host, []))))

    def _next_owner(self, group: list[Caption]) -> list[Caption]:
        """In "picture / Figure 1, picture / Figure 2", the picture that ends a caption is the next one's."""
        caption = group[0]
        if len(group) > 1 or not caption.first.text_first or not (caption.art or self._walk(group, BEFORE)):
            return []
        index = caption.last.index + 1
        while index < len(self._paragraphs) and not (
            self._paragraphs[index].text.strip() or self._paragraphs[index].drawings
        ):
            index += 1
        following = self._starting_at.get(index)
        return (
            [following] if following and (following.first.text_first or not following.first.drawings) else []
        )

    def _bind_in_tables(self) -> None:
        """Art in the caption's cell, else, in a row of captions, in the cell above or below it."""
        cells = defaultdict(list)
        for caption in self._captions:
            if caption.first.cell is not None:
                cells[caption.first.cell].append(caption)
        rows = defaultdict(list)
        for cell, captions in cells.items():
            if len(captions) == 1 and not captions[0].art:
                self._claim(captions, _substantial(self._art_within(cell)))
                if not captions[0].art:
                    rows[next(cell.iterancestors(TR), None)].append(captions[0])
        tables = defaultdict(list)
        for row, captions in rows.items():
            if row is not None:
                tables[row.getparent()].append((row, captions))
        for table_rows in tables.values():
            options = [
                [
                    (c, self._cell_art(row, c, side, len(captions) == 1))
                    for row, captions in table_rows
                    for c in captions
                ]
                for side in (BEFORE, AFTER, 0)
            ]
            for caption, arts in max(options, key=lambda pairs: sum(bool(arts) for _, arts in pairs)):
                self._claim([caption], arts)

    def _art_within(self, container: Element) -> list[Art]:
        inside = (self._by_element.get(element) for element in container.iter(P))
        return self._free(art for paragraph in inside if paragraph for art in self._held.get(paragraph, []))

    def _cell_art(self, row: Element, caption: Caption, side: int, alone: bool) -> list[Art]:
        """The art in the caption's column of the next row to that side. Side 0 is its own row."""
        if side == 0:
            return _substantial(self._art_within(row)) if alone else []
        start, end = next((span for cell, span in _columns(row) if cell is caption.first.cell), (0, 0))
        arts: list[Art] = []
        for other in row.itersiblings(TR, preceding=side == BEFORE):
            cells = [cell for cell, span in _columns(other) if span[0] < end and span[1] > start]
            inside = [self._by_element[p] for cell in cells for p in cell.iter(P) if p in self._by_element]
            found = _substantial([art for cell in cells for art in self._art_within(cell)])
            if any(p in self._captioned for p in inside) or not (found or all(map(_is_filler, inside))):
                break
            arts = found + arts if side == BEFORE else arts + found
        return arts

    def _bind_neighbours(self, groups: list[list[Caption]]) -> None:
        """Art just before or after. Where captions and art alternate, the side that pairs off most wins."""
        chains: list[list[tuple[list[Caption], dict[int, list[Art]]]]] = []
        for group in groups:
            sides = {side: self._walk(group, side) for side in (BEFORE, AFTER)}
            if chains and not set(chains[-1][-1][1][AFTER]).isdisjoint(sides[BEFORE]):
                chains[-1].append((group, sides))
            else:
                chains.append([(group, sides)])
        leanings = [
            sum((bool(sides[AFTER]) - bool(sides[BEFORE])) * (1 + group[0].certain) for group, sides in chain)
            for chain in chains
        ]
        habit = sum(leanings)
        for chain, leaning in zip(chains, leanings, strict=True):
            preferred = AFTER if (leaning or habit) > 0 else BEFORE
            for side in (preferred, -preferred):
                for group, sides in sorted(chain, key=lambda link: not link[0][0].certain):
                    if not any(caption.art for caption in group):
                        self._claim(group, sides[side])

    def _walk(self, group: list[Caption], side: int) -> list[Art]:
        """The unbroken run of art on one side, past blank lines, credits and panel captions."""
        start = group[0].first.host or (group[0].first if side == BEFORE else group[-1].last)
        arts: list[Art] = []
        blanks = 0
        index = start.index + side
        while 0 <= index < len(self._paragraphs):
            paragraph = self._paragraphs[index]
            index += side
            if paragraph in self._captioned and paragraph.host is not start:
                break
            held = self._held.get(paragraph, [])
            if any(art in self._claimed for art in held):
                break
            filler = _is_filler(paragraph) or paragraph.host is not None
            found = held if filler else [art for art in _substantial(held) if not arts or art.is_loose_shape]
            if not filler and side == AFTER and len(paragraph.text) > _SHORT_LINE:
                found = [art for art in found if art.offset_mm]
            if found:
                inline = any(art.offset_mm is None and not art.is_loose_shape for art in found)
                if arts and inline and blanks > _BLANKS_BETWEEN_PANELS and paragraph.cell is None:
                    break
                arts = found + arts if side == BEFORE else arts + found
                blanks = 0
            elif paragraph.host is None:
                blanks += 1
            if not filler or blanks > BLANKS_TO_FLOATING_ART:
                break
        return _substantial(arts) or [art for art in arts if art.images and _is_filler(art.paragraph)]

    def _bind_anchored_nearby(self, caption: Caption) -> None:
        """Floating art may be anchored a few paragraphs away, and a heading may come well before its art."""
        start = caption.first.host or caption.first
        for side in (BEFORE, AFTER):
            for step in range(1, _PARAGRAPHS_TO_ANCHOR + 1):
                index = (start.index if side == BEFORE else caption.last.index) + side * step
                if not 0 <= index < len(self._paragraphs):
                    break
                paragraph = self._paragraphs[index]
                if paragraph in self._captioned or paragraph.role == "heading":
                    break
                announced = side == AFTER and start.role == "heading"
                arts = _substantial(self._free(self._held.get(paragraph, [])))
                if arts := [art for art in arts if art.offset_mm or announced or caption.first.host]:
                    self._claim([caption], arts)
                    caption.doubts += (_FAR_ART,)
                    return


def _substantial(arts: list[Art]) -> list[Art]:
    """Without icons and logos, and empty if only a rule or a text box or two are left."""
    arts = [
        art
        for art in arts
        if art.is_loose_shape or not (art.is_tiny or (art.marked_decorative and art.offset_mm))
    ]
    return [] if len(arts) <= 2 and all(art.is_plain and art.is_loose_shape for art in arts) else arts


def _is_filler(paragraph: Paragraph) -> bool:
    """Whether it can stand between a picture and its caption."""
    text = paragraph.text.strip()
    return len(text) <= 1 or labels.is_credit(text) or labels.is_panel_caption(text)


def _columns(row: Element) -> list[tuple[Element, tuple[int, int]]]:
    """Each cell, with the grid columns that it spans."""
    spans = []
    column = integer(value(row.find(qn("w:trPr")), "w:gridBefore"))
    for cell in row.iter(TC):
        if next(cell.iterancestors(TR)) is row:
            width = integer(value(cell.find(qn("w:tcPr")), "w:gridSpan"), 1)
            spans.append((cell, (column, column + width)))
            column += width
    return spans


def _distance(art: Art, box: Element) -> float:
    """From a floating picture's foot to a floating caption's head, in millimetres."""
    (x, y), (left, top) = art.offset_mm or (0, 0), floating_offset(box) or (0, 0)
    return abs(x - left) + abs(y + art.size_mm[1] - top)
