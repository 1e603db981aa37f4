"""Finds the figures whose captions read in one direction, with the page turned to suit them."""

import re
from dataclasses import dataclass

from tacbatch.manuscripts import labels
from tacbatch.manuscripts.pdf import regions
from tacbatch.manuscripts.pdf.captions import Caption, Layout
from tacbatch.manuscripts.pdf.geometry import Box, union
from tacbatch.manuscripts.pdf.graphics import (
    Cluster,
    Graphic,
    clusters,
    fingerprint,
    has_shapes,
    is_raster,
    largest_image,
    turned,
)
from tacbatch.manuscripts.pdf.reading import HEAD_SHARE, MARGIN_SHARE, Mark, Region
from tacbatch.manuscripts.pdf.text import Line, TextLayer
from tacbatch.manuscripts.placeholders import may_hold_placeholder

_SMALLEST_PICTURE = 36  # points
_LONGEST_PLACEHOLDER = 40  # lines
_PROSE_IN_A_TINT = 3  # lines
_LONG_LINE = 45  # letters
_TEXT_SHARE = 0.25  # of a picture's area; more makes it a box of text

_CUT_OFF = "The caption may run on to the next page, where it was not followed. Check it against print."
_READ_BY_OCR = "The page is a scan, read by OCR. Check the caption against print."


@dataclass(frozen=True)
class Content:
    """An open page."""

    index: int
    bounds: Box
    display: int  # the quarter turns that a viewer gives it
    lines: list[Line]
    layer: TextLayer | None  # None where OCR has read the lines
    backdrop: list[Graphic]  # the images that a scan is made of


class View:
    def __init__(self, content: Content, turns: int, graphics: list[Graphic]) -> None:
        self._content, self._turns = content, turns
        upright = [line for line in content.lines if line.turns == turns]
        heads = [line.box for line in upright if (h := labels.read_label(line.text)) and h.form != "prose"]
        art = regions.without_frames(clusters(turned(graphics, turns)), heads)
        self._captions = Layout(upright, content.layer, art).captions()
        art = [part for cluster in art for part in regions.divided(cluster, self._captions)]
        self._layout = layout = Layout(upright, content.layer, art)

        fixed = {line for caption in self._captions for line in caption.lines}
        self._prose = [line for line in layout.prose() if line not in fixed]
        fixed.update(self._prose)
        underlined = [line.box.grown(3) for line in fixed]
        art = [cluster for cluster in art if not any(box.holds(cluster.box) for box in underlined)]
        for cluster in art:
            cluster.is_boxed_text = layout.holds_prose(cluster.box) and not has_shapes(cluster.members)
        loose = [line.box for line in upright if line not in fixed]
        # A credit may stand between art and its caption, and is part of neither.
        credits = layout.blocks_under_art(labels.is_credit)
        walls = [line.box for line in self._prose if line not in credits]
        self._free = regions.assign(self._captions, art, walls, loose)
        fixed |= credits
        for caption in self._captions:
            if caption.art and caption.heading:
                caption.lines += layout.second_column(caption, _extent(caption.art))
                fixed.update(caption.lines)
        self._walls = [line.box for line in fixed]
        self._loose = [
            (line.box.turned(turns - line.turns), line) for line in content.lines if line not in fixed
        ]

    def left_over(self) -> list[Graphic]:
        """The graphics that no caption took, in the unturned frame."""
        return turned([graphic for cluster in self._free for graphic in cluster.members], -self._turns)

    def captions(self) -> list[Mark]:
        return [self._caption(c) for c in self._captions if c.heading and (c.art or c.certain)]

    def _caption(self, caption: Caption) -> Mark:
        mark = self._mark(caption.lines)
        mark.labelled = True
        if caption.art:
            others = [
                cluster.box for other in self._captions if other is not caption for cluster in other.art
            ]
            mark.region = self._region(caption.art, caption.lines, others)
        box, page = caption.box, self._content.bounds.turned(self._turns)
        text_block = page.grown(-HEAD_SHARE * page.height)
        tops = [line.box.top for line in self._prose if text_block.gaps(line.box)[1] < 0]
        ends_page = all(top < box.top for top in tops)
        mark.at_edge = ends_page or all(top > box.top for top in tops)
        mark.doubts += caption.doubts
        if ends_page and caption.is_unfinished and box.bottom > page.bottom - MARGIN_SHARE * page.height:
            mark.doubts.append(_CUT_OFF)
        return mark

    def pictures(self) -> list[Mark]:
        """The art that no label took. A mark has text if a sentence under it seems to be its caption."""
        groups = [group for group in regions.pictures(self._free, self._walls) if self._is_picture(group)]
        marks = []
        for group in groups:
            lines = self._layout.unlabelled_caption(_extent(group))
            marks.append(
                self._mark(lines)
                if lines
                else Mark(_extent(group).turned(self._content.display - self._turns))
            )
            marks[-1].region = self._region(
                group, lines, [_extent(other) for other in groups if other is not group]
            )
        return marks

    def _is_picture(self, art: list[Cluster]) -> bool:
        """Whether it is large enough, and is neither a table nor a box of text."""
        box = _extent(art)
        if min(box.width, box.height) < _SMALLEST_PICTURE:
            return False
        held = [line for line in self._layout.lines if box.grown(2).holds(line.box)]
        wordy = sum(len(line.text) > _LONG_LINE for line in held) >= _PROSE_IN_A_TINT
        if wordy or sum(line.box.area for line in held) > _TEXT_SHARE * box.area:
            return False
        return has_shapes([graphic for cluster in art for graphic in cluster.members])

    def passages(self) -> list[Mark]:
        """Each line that may open a placeholder, with the lines that it takes to close it."""
        passages = []
        taken = {line for caption in self._captions if caption.art for line in caption.lines}
        for line in self._layout.lines:
            if line in taken or not (re.search(r"[\[［<‹«《]", line.text) or may_hold_placeholder(line.text)):
                continue
            passage = [line]
            while len(passage) < _LONGEST_PLACEHOLDER and _is_open(" ".join(part.text for part in passage)):
                below = self._layout.next_to(passage[-1], 1)
                if below is None:
                    break
                passage.append(below)
            if may_hold_placeholder(" ".join(part.text for part in passage)):
                taken.update(passage)
                mark = self._mark(passage)
                # Text before it keeps a citation that has wrapped, "[Figure 2].", from standing alone.
                mark.text = "… " * self._layout.continues_paragraph(line) + mark.text
                passages.append(mark)
        return passages

    def _mark(self, lines: list[Line]) -> Mark:
        content = self._content
        text = "\n".join(content.layer.read(line) if content.layer else line.text for line in lines)
        place = union(line.box for line in lines).turned(content.display - self._turns)
        return Mark(place, text, doubts=[_READ_BY_OCR] if content.backdrop else [])

    def _region(self, art: list[Cluster], caption: list[Line], others: list[Box]) -> Region:
        box, words = regions.with_labels(
            art,
            caption[0].box if caption else None,
            [(place, line) for place, line in self._loose if line not in caption],
            self._walls + [line.box for line in caption],
            others,
        )
        members = [graphic for cluster in art for graphic in cluster.members] + self._content.backdrop
        return Region(
            self._content.index,
            box.turned(-self._turns) & self._content.bounds,
            self._turns,
            "raster" if is_raster(art) else "vector",
            fingerprint(members),
            " ".join(sorted(line.text for line in words)),
            largest_image(members),
        )


def _extent(art: list[Cluster]) -> Box:
    return union(cluster.box for cluster in art)


def _is_open(text: str) -> bool:
    return any(
        text.count(opener) > text.count(closer) for opener, closer in ("[]", "［］", "«»", ("<<", ">>"))
    )
