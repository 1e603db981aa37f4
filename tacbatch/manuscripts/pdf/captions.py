"""Finds captions among a page's lines, and where each one ends."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from tacbatch.manuscripts import labels
from tacbatch.manuscripts.labels import Heading
from tacbatch.manuscripts.pdf.geometry import Box, union
from tacbatch.manuscripts.pdf.graphics import Cluster
from tacbatch.manuscripts.pdf.text import Line, TextLayer

_TABLE_HEAD = re.compile(r"\S+\s+[A-Z]?[\dIVX][\d.\-–IVX]*\s*(?:$|[.:|–—]|\s[^\Wa-z])")
_SENTENCE_END = re.compile(r"[.!?:][\s\"”’)\]]*$")
_TIGHT, _LOOSE, _DOUBLE = 1.45, 1.9, 2.7  # the distance between baselines, in ems
_PROSE_LETTERS = 35
_WORDS_IN_A_SENTENCE = 4
_MOST_LINES = 60


@dataclass(eq=False)
class Caption:
    lines: list[Line]
    heading: Heading | None  # None for a table's caption, which is here to keep its table from other figures
    certain: bool = False  # it is a caption even if no art is found for it
    art: list[Cluster] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return union(line.box for line in self.lines)

    @property
    def is_unfinished(self) -> bool:
        """Whether its last line is a full one that stops in mid-sentence."""
        last = self.lines[-1].text
        return len(last) > 2 * _PROSE_LETTERS and not _SENTENCE_END.search(last)


class Layout:
    """The lines of a page that read in one direction. `layer` is None where OCR has read them."""

    def __init__(self, lines: list[Line], layer: TextLayer | None, art: list[Cluster]) -> None:
        self.lines = lines
        self._layer = layer
        self._art = [cluster.box for cluster in art if not cluster.is_rule]
        self._size_tolerance = 0.06 if layer else 0.35

    @cached_property
    def _body(self) -> tuple[float, float]:
        """The running text's size, and the distance between its baselines in ems."""
        prose = [line for line in self.lines if len(line.text) >= _PROSE_LETTERS]
        sizes = Counter(round(line.size, 1) for line in prose)
        pitches = Counter(round((b.baseline - a.baseline) / a.size, 1) for a, b in pairwise(prose))
        usual = (pitch for pitch, times in pitches.most_common() if 0.9 < pitch < _DOUBLE)
        return (sizes.most_common(1)[0][0] if sizes else 0), next(usual, 1.2)

    def same_size(self, one: float, other: float) -> bool:
        return abs(one - other) <= self._size_tolerance * max(one, other)

    def in_art(self, line: Line) -> bool:
        return any(box.grown(2).holds(line.box) for box in self._art)

    def holds_prose(self, box: Box) -> bool:
        outer = box.grown(2)
        return any(len(line.text) >= _PROSE_LETTERS and outer.holds(line.box) for line in self.lines)

    def next_to(self, line: Line, side: int) -> Line | None:
        """The nearest line above (-1) or below (1) in the same column, if it is within reach."""
        baseline, box = line.baseline, line.box
        near = (
            other
            for other in self.lines
            if other.box[0] < box[2]
            and box[0] < other.box[2]
            and 0.6 < side * (other.baseline - baseline) / line.size < _DOUBLE
        )
        return min(
            near, key=lambda o: (round(abs(o.baseline - baseline) / line.size * 2), o.box.left), default=None
        )

    def _art_between(self, upper: Line, lower: Line) -> bool:
        gap = Box(lower.box.left, upper.box.bottom, lower.box.right, lower.box.top)
        return any(box.meets(gap) and not box.grown(2).holds(lower.box) for box in self._art)

    def continues_paragraph(self, line: Line) -> bool:
        """Whether it starts a line only because a sentence such as “…is shown in Figure 1.” wrapped."""
        above = self.next_to(line, -1)
        if above is None or not self.same_size(above.size, line.size) or self._art_between(above, line):
            return False
        if (line.baseline - above.baseline) / line.size > self._body[
            1
        ] * 1.12 or line.box.left > above.box.left + 3 * line.size:
            return False
        if (
            len(above.text) < _PROSE_LETTERS * 0.7
            or labels.is_panel_caption(above.text)
            or labels.is_credit(above.text)
        ):
            return False
        before = self.next_to(above, -1)
        margin = max(other.box.right for other in (line, above, before) if other)
        return _wrapped(above, line, margin) and not _SENTENCE_END.search(above.text)

    def stands_out(self, line: Line) -> bool:
        """Whether its label is set apart from running text, by weight or by size."""
        if self._layer is None:
            return False
        return self._layer.face(line.start)[1] or not self.same_size(line.size, self._body[0] or line.size)

    def captions(self) -> list[Caption]:
        found = []
        taken: set[Line] = set()
        for line in self.lines:
            if line in taken:
                continue
            heading = labels.read_label(line.text)
            if heading is None and not _is_table_head(line):
                continue
            if (heading and heading.form == "prose") or self.continues_paragraph(line):
                continue
            lines = self.block(line)
            taken.update(lines)
            if not self._is_list_entry(lines):
                found.append(
                    Caption(lines, heading, heading is not None and self._is_certain(heading, lines))
                )
        return found

    def _is_certain(self, heading: Heading, lines: list[Line]) -> bool:
        if heading.form == "bare":
            return len(lines) > 1 and heading.family == "figure" and self.stands_out(lines[0])
        if labels.is_credit(heading.text) or not heading.stands_alone:
            return False
        return heading.form == "separated" or self.stands_out(lines[0]) or self._layer is None

    def _beside(self, line: Line) -> Line | None:
        """The next stretch of text along the same baseline."""
        level = (
            o
            for o in self.lines
            if o.box.left >= line.box.right
            and o is not line
            and abs(o.baseline - line.baseline) < line.size / 3
        )
        return min(level, key=lambda other: other.box.left, default=None)

    def _is_list_entry(self, lines: list[Line]) -> bool:
        """Whether it ends in leader dots or a page number."""
        last = lines[-1]
        beside = self._beside(last)
        numbered = beside is not None and beside.text.isdigit() and last.end <= beside.start <= last.end + 2
        return (numbered and not self._art) or any(labels.ends_in_page_number(line.text) for line in lines)

    def block(self, first: Line) -> list[Line]:
        """A caption's lines: all of it, and none of the next paragraph."""
        lines = [first]
        label = labels.read_label(first.text)
        beside = self._beside(first) if label and not label.text else None
        if (
            beside
            and beside.box.left - first.box.right < 6 * first.size
            and not labels.read_label(beside.text)
        ):
            lines.append(beside)
        while (
            len(lines) < _MOST_LINES and (below := self.next_to(lines[-1], 1)) and self._follows(lines, below)
        ):
            lines.append(below)
        return lines

    def _follows(self, lines: list[Line], below: Line) -> bool:
        """Whether the line below goes on with the caption."""
        first, last = lines[0], lines[-1]
        if len(below.text) < 2 or self._art_between(last, below) or self.in_art(below) != self.in_art(last):
            return False
        if _starts_caption(below, first, last):
            return False
        pitch = (below.baseline - last.baseline) / last.size
        body_size, body_pitch = self._body
        in_body_type = self.same_size(below.size, body_size)
        label = labels.read_label(last.text) if len(lines) == 1 else None
        if label and not label.text:  # the label has a line to itself
            is_title = not in_body_type or not self.next_to(below, 1) or len(below.text) < 2 * _PROSE_LETTERS
            return is_title and pitch <= max(_LOOSE, body_pitch * 1.1)
        if not self.same_size(last.size, below.size):  # a legend in smaller type under a title
            set_close = pitch < _TIGHT or (pitch < _LOOSE and not in_body_type)
            return 0.8 * last.size < below.size < last.size and set_close and not _is_finished(last)
        flush_right = abs(below.box.right - last.box.right) < last.size / 2
        if below.box.left < first.box.left - 4 * last.size and not (_centred(last, below) or flush_right):
            return False
        if last.size < body_size and not in_body_type:  # small type is enough to tell it from the text
            return pitch <= max(self._widest_pitch(lines), _TIGHT if _is_finished(last) else _LOOSE)
        return self._follows_in_body_type(lines, below, pitch)

    def _widest_pitch(self, lines: list[Line]) -> float:
        """How far below, in ems, the caption's next line can be."""
        last = lines[-1]
        if len(lines) > 1 and lines[-2].baseline < last.baseline - 1:
            return max((last.baseline - lines[-2].baseline) / last.size * 1.2, 0 if self._layer else _TIGHT)
        return max(_TIGHT, self._body[1] * 1.1)

    def _follows_in_body_type(self, lines: list[Line], below: Line, pitch: float) -> bool:
        """Only the shape of the lines tells such a caption from the next paragraph."""
        last, finished = lines[-1], _is_finished(lines[-1])
        margin = max(line.box.right for line in (*lines, below))
        if not (_wrapped(last, below, margin) and last.box.width > below.box.width * 0.6):
            return (
                pitch <= _TIGHT
                and _centred(last, below)
                and not finished
                and below.box.width < 1.5 * last.box.width
            )
        if not finished and below.text[:1].islower() and len(lines) == 1:
            return True
        indent = (below.box.left - last.box.left) / last.size
        opens_paragraph = (
            indent > 0.8 and below.box.right > last.box.right - last.size and (len(lines) > 1 or indent < 4)
        )
        return pitch <= self._widest_pitch(lines) and not (finished and opens_paragraph)

    def unlabelled_caption(self, art: Box) -> list[Line]:
        """A sentence in small type, close under a picture and centred on it or flush with it."""
        if self._layer is None or not self._body[0]:
            return []
        band = Box(art.left, art.bottom, art.right, art.bottom + 2.5 * self._body[0])
        for line in sorted(
            (line for line in self.lines if band.meets(line.box)), key=lambda line: line.baseline
        ):
            centred = abs(line.box.left + line.box.right - art.left - art.right) < 4 * line.size
            aligned = centred or abs(line.box.left - art.left) < line.size / 2
            small = line.size < self._body[0] and not self.same_size(line.size, self._body[0])
            if (
                aligned
                and small
                and len(line.text.split()) >= _WORDS_IN_A_SENTENCE
                and line.text[0].isupper()
            ):
                lines = self.block(line)
                sentence = _SENTENCE_END.search(lines[-1].text) and not labels.is_credit(line.text)
                return lines if sentence and not labels.read_label(line.text) else []
        return []

    def second_column(self, caption: Caption, art: Box) -> list[Line]:
        """The rest of a caption that runs on in a second column under wide art."""
        first, last = caption.lines[0], caption.lines[-1]
        top = self._beside(first)
        if top is None or top in caption.lines or labels.read_label(top.text) or self.in_art(top):
            return []
        under = art.bottom <= top.box.top and top.box.left + top.box.width / 2 < art.right
        distinct = not self.same_size(top.size, self._body[0]) or not _SENTENCE_END.search(last.text)
        if len(caption.lines) < 2 or not (under and distinct and self.same_size(top.size, last.size)):
            return []
        return self.block(top)[: len(caption.lines)]

    def prose(self) -> list[Line]:
        """The running text, headings and code, which no figure's region may cover."""
        outside = [line for line in self.lines if line.size > 0.8 * self._body[0] and not self.in_art(line)]
        panel_captions = self.blocks_under_art(labels.is_panel_caption)
        outside = [line for line in outside if line not in panel_captions]
        long = {line for line in outside if len(line.text) >= _PROSE_LETTERS}
        # Text that stands level with art may be a column of its labels.
        clear = {line for line in outside if all(box.gaps(line.box)[1] > 0 for box in self._art)}
        margins = Counter(round(line.box.left) for line in long)
        columns = Counter(round(line.box.left) for line in clear if len(line.text) > 3)

        def is_prose(line: Line) -> bool:
            left = round(line.box.left)
            if line in clear and columns[left] > 2:
                return True
            if line in long:
                return margins[left] > 1 or not self._by_art(line)
            in_body_type = len(line.text) > 3 and line.size >= 0.95 * self._body[0]
            return margins[left] > 1 and in_body_type and not self._by_art(line)

        return list(filter(is_prose, outside))

    def blocks_under_art(self, opens: Callable[[str], bool]) -> set[Line]:
        """The lines of each block that stands just under a drawing and opens in a certain way."""
        heads = [
            line
            for line in self.lines
            if self._under_art(line) and opens(line.text) and not self.in_art(line)
        ]
        return {line for head in heads for line in self.block(head)}

    def _under_art(self, line: Line) -> bool:
        above = Box(line.box.left, line.box.top - 4 * line.size, line.box.right, line.box.top)
        return any(box.meets(above) for box in self._art)

    def _by_art(self, line: Line) -> bool:
        """Whether it is close enough to a drawing, and narrow enough, to be its title or an axis label."""
        near = line.box.grown(2 * line.size)
        return any(
            box.meets(near) and box.grown(2 * line.size).gaps(line.box)[0] <= -line.box.width
            for box in self._art
        )


def _is_finished(line: Line) -> bool:
    return _SENTENCE_END.search(line.text) is not None and not line.text.endswith(":")


def _centred(line: Line, other: Line) -> bool:
    return abs(other.box.left + other.box.right - line.box.left - line.box.right) < line.size


def _is_table_head(line: Line) -> bool:
    return labels.names_other_item(line.text) and _TABLE_HEAD.match(line.text) is not None


def _starts_caption(line: Line, first: Line, above: Line) -> bool:
    """Whether it is another caption, and not a mention that has wrapped within a hanging indent."""
    label = labels.read_label(line.text)
    if label is None or label.form not in ("separated", "titled"):
        return _is_table_head(line)
    hangs = line.box.left > first.box.left + 1 and _wrapped(above, line, max(first.box.right, line.box.right))
    return _is_finished(above) or not hangs


def _wrapped(line: Line, following: Line, margin: float) -> bool:
    """Whether the next line's first word would not have fitted at the end of this one."""
    word = following.text.partition(" ")[0]
    word_width = following.box.width * (len(word) + 2) / max(len(following.text), 1)
    return line.box.right + word_width + line.size > margin
