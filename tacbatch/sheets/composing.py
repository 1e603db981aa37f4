"""Makes a figure's sheets: caption, transcriber's note, key, then the graphic (PG-9)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tacbatch.braille import Code
from tacbatch.drawing.model import XY, Drawing, Graphic, NeedsRoom, Room
from tacbatch.errors import Declined
from tacbatch.sheets.keys import key_rows
from tacbatch.sheets.layout import Layout, lay_out, line_spacing
from tacbatch.sheets.lettering import Lettering
from tacbatch.sheets.model import Composition, Finding, Profile, Sheet
from tacbatch.sheets.pages import FIRST_LINE, capacity, paginate, set_rows
from tacbatch.sheets.rules import check
from tacbatch.sheets.text import Row, Transcriber, heading, paragraph

LEAST_SHARED_HEIGHT = 120.0  # with less under the text, a drawing is made for a whole sheet
LEAST_SHARED_SCALE = 0.85  # of its size on a sheet of its own, for a drawing that is flawed either way
MOST_REFITS = 3
OVERRUN = (3.0, 1.0)  # how far a drawing may pass its room: into the margin, and towards the page number

Part = Callable[[Room], Drawing]


@dataclass(frozen=True)
class _Option:
    """One way to put a part on sheets."""

    layout: Layout
    sheets: list[Sheet]
    findings: list[Finding]

    @property
    def flaws(self) -> tuple[int, int, int]:
        errors = sum(finding.level == "error" for finding in self.findings)
        return self.layout.unlabelled, errors, len(self.layout.doubts)


def compose(graphic: Graphic, title: str | None, caption: str, profile: Profile, code: Code) -> Composition:
    """Lays a figure out and checks it. Raises Declined if a part does not fit even on a sheet of its own."""
    composer = _Composer(profile, code, title)
    sheets: list[Sheet] = []
    findings: list[Finding] = []
    labels: list[str] = []
    doubts, notes = list(graphic.doubts), list(graphic.notes)
    if not graphic.parts:
        raise Declined("There is nothing in it to draw; supply its art, or describe it.")
    for number, part in enumerate(graphic.parts):
        option = composer.best(part, *((caption, graphic.notes) if number == 0 else ("", ())))
        findings += [replace(finding, sheet=finding.sheet + len(sheets)) for finding in option.findings]
        sheets += option.sheets
        labels += option.layout.labels
        doubts += option.layout.doubts
        notes += option.layout.notes
    doubts += composer.transcriber.doubts
    return Composition(
        tuple(sheets),
        tuple(labels),
        tuple(findings),
        tuple(dict.fromkeys(doubts)),
        tuple(dict.fromkeys(notes)),
    )


class _Composer:
    """Chooses, for each part, between sharing a sheet with its text and having one to itself (KY-9)."""

    def __init__(self, profile: Profile, code: Code, title: str | None) -> None:
        self.profile = profile
        self.transcriber = Transcriber(code)
        self._lettering = Lettering(self.transcriber, profile.medium, profile.cells)
        self._title = self._heading(title)[: capacity(profile) // 4]
        self._rest_of_title = self._heading(title)[len(self._title) :]

    def best(self, part: Part, caption: str, notes: Sequence[str]) -> _Option:
        shared = self._shared(part, caption, notes)
        if shared and not any(shared.flaws):
            return shared
        if shared and len(shared.sheets) == 1 and not self._preamble(shared.layout, caption, notes):
            return shared  # it has the whole sheet already
        try:
            alone = self._alone(part, caption, notes)
        except NeedsRoom as error:
            if shared:
                return shared
            reason = str(error).rstrip(".") or "It is too large for one sheet"
            raise Declined(f"{reason[0].upper()}{reason[1:]}.") from error
        return shared if shared and shared.flaws <= alone.flaws and not _larger(alone, shared) else alone

    def _shared(self, part: Part, caption: str, notes: Sequence[str]) -> _Option | None:
        """The graphic under its text, made smaller if its key or notes turn out to need the lines."""
        used = self._lines_before(None, caption, notes)
        for _ in range(MOST_REFITS):
            if used is None or self._room(used)[1] < LEAST_SHARED_HEIGHT:
                return None
            try:
                layout = self._lay_out(part, used, alone=used == len(self._over_graphic([], None)))
            except NeedsRoom:
                return None
            if option := self._under_text(layout, caption, notes):
                return option
            if layout.doubts:
                return None  # less room would not mend it
            needed = self._lines_before(layout, caption, notes)
            used = needed if needed is not None and needed > used else None
        return None

    def _alone(self, part: Part, caption: str, notes: Sequence[str]) -> _Option:
        """The graphic made for a whole sheet, with its text on the sheet before unless both fit on one."""
        layout = self._lay_out(part, len(self._over_graphic([], None)))
        above = self._over_graphic([], layout)
        if not self._fits(layout, len(above)):
            layout = self._lay_out(part, len(above))
        if not self._fits(layout, len(above)):
            width, height = layout.size
            raise NeedsRoom(
                f"It needs {width:.0f} by {height:.0f} mm, which this paper lacks; use larger paper"
            )
        return self._under_text(layout, caption, notes) or self._finish(
            layout, self._pages(layout, caption, notes), above
        )

    def _under_text(self, layout: Layout, caption: str, notes: Sequence[str]) -> _Option | None:
        used = self._lines_before(layout, caption, notes)
        if used is None or not self._fits(layout, used):
            return None
        *earlier, last = self._pages(layout, caption, notes) or [[]]
        return self._finish(layout, earlier, self._over_graphic(last, layout))

    def _finish(self, layout: Layout, pages: list[list[Row]], above: list[Row]) -> _Option:
        profile = self.profile
        sheets = [set_rows([*self._over_graphic([], None), *page], profile, _kind(page)) for page in pages]
        top = set_rows(above, profile, "graphic")
        left, y, *_ = profile.lines_box(FIRST_LINE + len(above), profile.lines - 2)
        marks, runs = layout.moved_to((left, y), profile.medium)
        sheets.append(replace(top, marks=(*marks, *top.marks), runs=(*top.runs, *runs)))
        findings = [
            replace(found, sheet=number) for number, sheet in enumerate(sheets) for found in check(sheet)
        ]
        return _Option(layout, sheets, findings)

    def _preamble(self, layout: Layout | None, caption: str, notes: Sequence[str]) -> list[Row]:
        cells = self.profile.cells
        rows = self._rest_of_title + paragraph(self.transcriber.prose(caption), "caption", cells)
        if note := " ".join(dict.fromkeys([*notes, *(layout.notes if layout else ())])).strip():
            rows += paragraph(self.transcriber.note(note), "note", cells)
        if layout and (key := key_rows(layout.samples, layout.codes, self.transcriber, self.profile)):
            if len(key) <= self._page_lines():  # a key that can be on one sheet is
                key = [*(replace(row, keep_with_next=True) for row in key[:-1]), key[-1]]
            rows += [Row(), *key] if rows else key
        return rows

    def _page_lines(self) -> int:
        return capacity(self.profile) - len(self._over_graphic([], None))

    def _pages(self, layout: Layout | None, caption: str, notes: Sequence[str]) -> list[list[Row]]:
        return paginate(self._preamble(layout, caption, notes), self._page_lines())

    def _lines_before(self, layout: Layout | None, caption: str, notes: Sequence[str]) -> int | None:
        """The lines above a graphic that follows its text; None if that would part it from its key."""
        *earlier, last = self._pages(layout, caption, notes) or [[]]
        return (
            None if any(_kind(page) == "key" for page in earlier) else len(self._over_graphic(last, layout))
        )

    def _over_graphic(self, text: list[Row], layout: Layout | None) -> list[Row]:
        """The title, some text and the part's heading, each followed by a blank line (PG-7, PG-8)."""
        rows: list[Row] = []
        for block in (self._title, text, self._heading(layout.heading if layout else None)):
            rows += [*block, Row()] if block and (block[-1].words or _kind(block) == "key") else block
        return rows

    def _heading(self, text: str | None) -> list[Row]:
        return heading(self.transcriber.prose(text or ""), self.profile.cells)

    def _room(self, used: int) -> XY:
        left, top, right, bottom = self.profile.lines_box(FIRST_LINE + used, self.profile.lines - 2)
        grid = self.profile.medium.grid
        step = grid.pitch if grid else 0.0  # a graphic moves by whole dots
        return right - left - step, bottom - top - step

    def _fits(self, layout: Layout, used: int) -> bool:
        (width, height), (room_width, room_height) = layout.size, self._room(used)
        return width <= room_width + OVERRUN[0] and height <= room_height + OVERRUN[1]

    def _lay_out(self, part: Part, used: int, alone: bool = True) -> Layout:
        """A part in the room under `used` lines, asked for again with less if it overruns."""
        medium, lettering, size = self.profile.medium, self._lettering, self._room(used)
        room = Room(
            *size,
            label_height=medium.braille.height,
            label_width=lambda label: lettering.preferred(label).size[0],
            label_box=lettering.pinned_box,
            gap=lettering.gap,
            spacing=line_spacing(medium.weights["outline"], medium) + 0.1,
            line_pitch=medium.braille.line_pitch,
            point_size=medium.point_size,
            head_length=medium.head_length,
        )
        for _ in range(MOST_REFITS):
            drawing = part(room)
            # Simplifying can ease a scaled drawing outwards, so that one is scaled to the lesser room.
            within = size if drawing.exact else (room.width, room.height)
            layout = lay_out(drawing, within, lettering, self.profile, alone)
            wider, higher = (max(need - side, 0) for need, side in zip(layout.size, size, strict=True))
            room = replace(room, width=room.width - wider, height=room.height - higher)
            if self._fits(layout, used) or min(room.width, room.height) <= 0:
                break
        return layout


def _kind(page: Sequence[Row]) -> str:
    return "key" if any(role == "key" for row in page for *_, role in row.words) else "text"


def _larger(alone: _Option, shared: _Option) -> bool:
    scale, whole = shared.layout.scale, alone.layout.scale
    return scale is not None and whole is not None and scale < LEAST_SHARED_SCALE * whole
