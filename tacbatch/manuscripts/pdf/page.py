"""Finds the figures on one page."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field

import pypdfium2 as pdfium

from tacbatch.figure import ArtKind
from tacbatch.manuscripts import labels, limits
from tacbatch.manuscripts.labels import Listing
from tacbatch.manuscripts.pdf import numbering, regions
from tacbatch.manuscripts.pdf.captions import Layout
from tacbatch.manuscripts.pdf.geometry import Box, union
from tacbatch.manuscripts.pdf.graphics import (
    Cluster,
    Graphic,
    clusters,
    fingerprint,
    has_shapes,
    is_raster,
    largest_image,
    page_graphics,
)
from tacbatch.manuscripts.pdf.text import Line, TextLayer
from tacbatch.manuscripts.placeholders import may_hold_placeholder

_LABELLED_LINE = re.compile(
    rf"^(?:\d+ )?\W{{0,3}}(?:\w+ )??(?:{labels.LABEL_WORD})\b\.? ?[\dA-Z:№]", re.I | re.M
)
_MARGIN_SHARE = 0.15  # of the page's height, where its number may be printed
_HEAD_SHARE = 0.09  # where a running head's logo or rule may be
_SCAN_SHARE = 0.8
_STAMP_LETTERS = 100  # a scan may carry this much real text, such as a library's stamp
_OUTLINED_TEXT_PATHS = 300
_SMALLEST_PICTURE = 36  # points
_LONGEST_PLACEHOLDER = 40  # lines
_PROSE_IN_A_TINT = 3  # lines

_READ_BY_OCR = "The page is a scan, read by OCR. Check the caption against print."


@dataclass(frozen=True)
class Region:
    """Where a figure's art is: a box in the unturned frame, and the quarter turns that make it upright."""

    page: int
    box: Box
    turns: int
    kind: ArtKind
    drawn: str  # a hash of its paths and images
    words: str  # its labels
    pixels: tuple[int, int]  # of its largest image

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(f"{self.drawn} {self.words}".encode(errors="replace")).hexdigest()


@dataclass
class Mark:
    """A caption, a picture or a stretch of text that may hold placeholders, before the whole book is known."""

    place: Box  # as the page is displayed
    text: str = ""  # its lines end in newlines
    region: Region | None = None
    labelled: bool = False
    doubts: list[str] = field(default_factory=list)


@dataclass
class PageReading:
    text: str
    numbers: list[numbering.Candidate]
    captions: list[Mark] = field(default_factory=list)
    pictures: list[Mark] = field(default_factory=list)
    passages: list[Mark] = field(default_factory=list)
    listing: Listing | None = None
    scanned: bool = False
    unreadable: bool = False  # a scan too large to read


class PageReader:
    def __init__(self, page: pdfium.PdfPage, index: int) -> None:
        self._page, self._index = page, index
        self._bounds = Box(*page.get_bbox()).flipped()
        self._display = page.get_rotation() // 90
        self._text = TextLayer(page)
        self._layer: TextLayer | None = self._text
        self._graphics = page_graphics(page, self._bounds)
        self._backdrop: list[Graphic] = []

    def read(self) -> PageReading:
        text = self._text.text
        narrow, wide = self._margins(_HEAD_SHARE), self._margins(_MARGIN_SHARE)
        edges = [
            self._text.within(one).strip() or self._text.within(other)
            for one, other in zip(narrow, wide, strict=True)
        ]
        reading = PageReading(text, numbering.candidates("\n".join(edges), self._index))
        lines = self._read_scan(reading) if self._looks_scanned() else None
        self._graphics = [graphic for graphic in self._graphics if not self._is_furniture(graphic)]
        flagged = may_hold_placeholder(reading.text)
        openings = reading.text.splitlines()
        reading.listing = next(filter(None, map(labels.listing_under, openings[:4])), None)
        drawn = any(min(g.box.width, g.box.height) > 8 for g in self._graphics) or len(self._graphics) > 50
        if not (flagged or drawn or _LABELLED_LINE.search(reading.text)):
            return reading
        lines = [
            line for line in lines or self._text.lines() if self._bounds.turned(line.turns).meets(line.box)
        ]
        self._find(lines, reading, flagged)
        return reading

    def _margins(self, share: float) -> list[Box]:
        """The head and the foot of the page as it is displayed."""
        left, top, right, bottom = shown = self._bounds.turned(self._display)
        depth = share * shown.height
        return [
            box.turned(-self._display)
            for box in (Box(left, top, right, top + depth), Box(left, bottom - depth, right, bottom))
        ]

    def _looks_scanned(self) -> bool:
        """Whether its art, and perhaps its text, can only be found in its pixels."""
        covered = sum(graphic.box.area for graphic in self._graphics if graphic.is_image) / max(
            self._bounds.area, 1
        )
        if len(self._text.text.strip()) >= _STAMP_LETTERS or _LABELLED_LINE.search(self._text.text):
            return covered >= _SCAN_SHARE and self._text.is_invisible()
        bare = not self._text.text.strip()
        return covered >= (_SCAN_SHARE / 4 if bare else _SCAN_SHARE) or (
            bare and len(self._graphics) > _OUTLINED_TEXT_PATHS
        )

    def _read_scan(self, reading: PageReading) -> list[Line]:
        from tacbatch.manuscripts.pdf.scans import Scan

        reading.scanned = True
        width, height = largest_image(self._graphics)
        if width * height > limits.PIXELS:
            reading.unreadable, self._graphics = True, []
            return []
        scan = Scan(self._page, self._bounds)
        if self._text.is_invisible():
            lines = self._text.lines()
        else:
            self._layer, lines = None, scan.lines()
            reading.text = "\n".join(line.text for line in lines)
            margins = [box.turned(self._display) for box in self._margins(_MARGIN_SHARE)]
            in_margins = [line.text for line in lines if any(margin.meets(line.box) for margin in margins)]
            reading.numbers = numbering.candidates("\n".join(in_margins), self._index)
        self._backdrop, self._graphics = self._graphics, scan.graphics(lines)
        return lines

    def _is_furniture(self, graphic: Graphic) -> bool:
        """A page's tint or border, or something that lies wholly in its head or foot."""
        box, page = graphic.box, self._bounds
        if box.area > _SCAN_SHARE * page.area:
            return not graphic.is_image or len(self._text.text) > 10 * _STAMP_LETTERS
        if self._display:
            box, page = box.turned(self._display), page.turned(self._display)
        depth = _HEAD_SHARE * (page[3] - page[1])
        return (box[3] < page[1] + depth or box[1] > page[3] - depth) and (
            graphic.is_image or box[2] - box[0] > page.width / 3
        )

    def _find(self, lines: list[Line], reading: PageReading, flagged: bool) -> None:
        letters: Counter[int] = Counter()
        for line in lines:
            letters[line.turns] += len(line.text)
        main = max(letters, key=letters.__getitem__, default=self._display)
        sideways = {line.turns for line in lines if line.turns != main and labels.read_label(line.text)}
        graphics = self._graphics
        for turns in [*sorted(sideways), main]:
            framed = [g._replace(box=g.box.turned(turns)) for g in graphics] if turns else graphics
            left_over = self._find_upright(lines, turns, framed, reading, flagged, last=turns == main)
            graphics = (
                [g._replace(box=g.box.turned(-turns)) for cluster in left_over for g in cluster.members]
                if turns != main
                else []
            )

    def _find_upright(
        self,
        lines: list[Line],
        turns: int,
        graphics: list[Graphic],
        reading: PageReading,
        flagged: bool,
        last: bool,
    ) -> list[Cluster]:
        """Find the figures whose captions read in one direction. Returns the art that is left."""
        upright = [line for line in lines if line.turns == turns]
        art = clusters(graphics)
        layout = Layout(upright, self._layer, art)
        heads = [line.box for line in upright if (h := labels.read_label(line.text)) and h.form != "prose"]
        if any(cluster.box.grown(2).holds(box) for cluster in art for box in heads):
            art = regions.without_frames(graphics, heads)
            layout = Layout(upright, self._layer, art)
        captions = layout.captions()
        art = [part for cluster in art for part in regions.divided(cluster, captions)]
        layout = Layout(upright, self._layer, art)
        in_captions = {line for caption in captions for line in caption.lines}
        prose = [line for line in layout.prose() if line not in in_captions]
        art = [c for c in art if not any(line.box.grown(3).holds(c.box) for line in (*prose, *in_captions))]
        for cluster in art:
            cluster.is_boxed_text = layout.holds_prose(cluster.box) and not has_shapes(cluster.members)
        fixed = {*prose, *in_captions}
        free = regions.assign(
            captions, art, [line.box for line in prose], [line.box for line in upright if line not in fixed]
        )
        for caption in captions:
            if caption.art and caption.heading:
                caption.lines += layout.second_column(caption, union(cluster.box for cluster in caption.art))

        fixed.update(line for caption in captions for line in caption.lines)
        walls = [line.box for line in fixed]
        loose = [(line.box.turned(turns - line.turns), line) for line in lines if line not in fixed]
        for caption in captions:
            if caption.heading and (caption.art or caption.certain):
                others = [cluster.box for other in captions if other is not caption for cluster in other.art]
                region = (
                    self._region(caption.art, caption.box, loose, walls, others, turns)
                    if caption.art
                    else None
                )
                reading.captions.append(self._mark(caption.lines, region, labelled=True))
                reading.captions[-1].doubts += caption.doubts
        groups = regions.pictures(free, walls) if last else []
        for group in groups:
            others = [union(cluster.box for cluster in other) for other in groups if other is not group]
            large = [box for box in others if min(box.width, box.height) >= _SMALLEST_PICTURE]
            self._add_picture(group, layout, loose, walls, large, turns, reading)
        if flagged:
            on_art = {line for caption in captions if caption.art for line in caption.lines}
            reading.passages += self._passages([line for line in upright if line not in on_art], layout)
        return free

    def _mark(self, lines: list[Line], region: Region | None = None, labelled: bool = False) -> Mark:
        text = "\n".join(self._layer.read(line) if self._layer else line.text for line in lines)
        place = union(line.box for line in lines).turned(self._display - lines[0].turns)
        return Mark(place, text, region, labelled, [_READ_BY_OCR] if self._backdrop else [])

    def _region(
        self,
        art: list[Cluster],
        caption: Box | None,
        loose: list[tuple[Box, Line]],
        walls: list[Box],
        others: list[Box],
        turns: int,
    ) -> Region:
        box, words = regions.with_labels(art, caption, loose, walls, others)
        members = [graphic for cluster in art for graphic in cluster.members]
        members += self._backdrop
        text = " ".join(sorted(line.text for line in words))
        return Region(
            self._index,
            box.turned(-turns) & self._bounds,
            turns,
            "raster" if is_raster(art) else "vector",
            fingerprint(members),
            text,
            largest_image(members),
        )

    def _add_picture(
        self,
        art: list[Cluster],
        layout: Layout,
        loose: list[tuple[Box, Line]],
        walls: list[Box],
        others: list[Box],
        turns: int,
        reading: PageReading,
    ) -> None:
        """Art with no label is a figure if it is large enough, and is neither a table nor a box of text."""
        box = union(cluster.box for cluster in art)
        members = [graphic for cluster in art for graphic in cluster.members]
        if min(box.width, box.height) < _SMALLEST_PICTURE:
            return
        held = [line for line in layout.lines if box.grown(2).holds(line.box)]
        if (
            sum(len(line.text) > 45 for line in held) >= _PROSE_IN_A_TINT
            or sum(line.box.area for line in held) > 0.25 * box.area
        ):
            return
        if not has_shapes(members):
            return
        lines = layout.unlabelled_caption(box)
        region = self._region(
            art,
            lines[0].box if lines else None,
            [p for p in loose if p[1] not in lines],
            walls + [line.box for line in lines],
            others,
            turns,
        )
        if lines:
            reading.captions.append(self._mark(lines, region))
        else:
            reading.pictures.append(Mark(box.turned(self._display - turns), region=region))

    def _passages(self, lines: list[Line], layout: Layout) -> list[Mark]:
        """Each line that may open a placeholder, with the lines that it takes to close it."""
        passages = []
        taken: set[Line] = set()
        for line in lines:
            if line in taken or not (re.search(r"[\[［<‹«《]", line.text) or may_hold_placeholder(line.text)):
                continue
            passage = [line]
            while len(passage) < _LONGEST_PLACEHOLDER and _is_open(" ".join(part.text for part in passage)):
                below = layout.next_to(passage[-1], 1)
                if below is None:
                    break
                passage.append(below)
            if may_hold_placeholder(" ".join(part.text for part in passage)):
                taken.update(passage)
                mark = self._mark(passage)
                # Text before it keeps a citation that has wrapped, "[Figure 2].", from standing alone.
                mark.text = "… " * layout.continues_paragraph(line) + mark.text
                passages.append(mark)
        return passages


def _is_open(text: str) -> bool:
    return any(
        text.count(opener) > text.count(closer) for opener, closer in ("[]", "［］", "«»", ("<<", ">>"))
    )
