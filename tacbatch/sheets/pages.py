"""Puts rows of braille on sheets, and stamps sheets with their numbers.

The first and last line of every sheet are kept for the figure's number and the page numbers, stamped
at export. So no number changes where anything else lies.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from tacbatch.braille import Code
from tacbatch.sheets.geometry import moved_mark
from tacbatch.sheets.model import Mark, Profile, Run, Sheet
from tacbatch.sheets.text import Row, Transcriber, Words, paragraph

FIRST_LINE = 2  # after the stamped line and the blank one that follows a title (PG-8)
NUMBER_GAP = 3  # blank cells between a page number and other text (PG-13)
STAMPED_ROLES = ("figure-number", "print-page", "braille-page")


@dataclass(frozen=True)
class Note:
    """What the reader is told of a figure that has no sheet."""

    label: str | None  # as printed: "Figure 3.2"
    caption: str
    note: str
    print_page: str | None = None


def capacity(profile: Profile) -> int:
    """The lines of a sheet that are not kept for its numbers."""
    return profile.lines - FIRST_LINE - 1


def paginate(rows: Sequence[Row], lines: int) -> list[list[Row]]:
    """Rows by page. Rows that belong together stay so if a page can hold them, and no page starts blank."""
    pages: list[list[Row]] = [[]]
    for number, row in enumerate(rows):
        together = 1
        if number == 0 or not rows[number - 1].keep_with_next:
            while number + together < len(rows) and rows[number + together - 1].keep_with_next:
                together += 1
        if len(pages[-1]) + (together if together <= lines else 1) > lines:
            pages.append([])
        if pages[-1] or row.words:
            pages[-1].append(row)
    return [page for page in pages if page]


def set_rows(rows: Sequence[Row], profile: Profile, kind: str = "text") -> Sheet:
    """A sheet with rows from its first free line down."""
    runs: list[Run] = []
    marks: list[Mark] = []
    for line, row in enumerate(rows, FIRST_LINE):
        runs += [
            Run(words.text, words.cells, profile.cell_at(cell, line), role) for cell, words, role in row.words
        ]
        marks += [moved_mark(mark, (0, line * profile.medium.braille.line_pitch)) for mark in row.sample]
    return Sheet(profile, tuple(marks), tuple(runs), kind)


def notes_pages(notes: Iterable[Note], profile: Profile, code: Code) -> tuple[Sheet, ...]:
    """The caption and transcriber's note of each figure that has no sheet."""
    transcriber, rows = Transcriber(code), []
    for entry in notes:
        caption = " ".join(part for part in (entry.label, entry.caption) if part)
        note = f"Print page {entry.print_page}. {entry.note}" if entry.print_page else entry.note
        own = paragraph(transcriber.prose(caption), "caption", profile.cells)
        if note.strip():
            own += paragraph(transcriber.note(note), "note", profile.cells)
        rows += [replace(row, keep_with_next=number == 0 and len(own) > 1) for number, row in enumerate(own)]
        rows += [Row()] if own else []
    return tuple(set_rows(page, profile) for page in paginate(rows, capacity(profile)))


def stamp(
    sheet: Sheet,
    code: Code,
    label: str | None = None,
    print_page: str | None = None,
    continuation: int = 0,
    braille_page: int | None = None,
) -> Sheet:
    """Adds the figure's number and the page numbers (PG-11).

    `continuation` counts earlier sheets from the same print page, and gives the letter in a655 (PG-12).
    """
    profile, transcriber = sheet.profile, Transcriber(code)
    head: list[Run] = []
    foot: list[Run] = []
    free = profile.cells
    if print_page and (page := _print_page(print_page, continuation, transcriber, profile.cells // 2)):
        head.append(_flush_right(page, 0, "print-page", profile))
        free -= len(page.cells) + NUMBER_GAP
    if label and (title := _figure_number(label, transcriber, free)):
        cell = min((profile.cells - len(title.cells)) // 2, free - len(title.cells))
        head.insert(0, Run(title.text, title.cells, profile.cell_at(cell, 0), "figure-number"))
    if braille_page is not None:
        foot.append(
            _flush_right(transcriber.prose(str(braille_page)), profile.lines - 1, "braille-page", profile)
        )
    body = [run for run in sheet.runs if run.role not in STAMPED_ROLES]
    return replace(sheet, runs=(*head, *body, *foot))


def _flush_right(words: Words, line: int, role: str, profile: Profile) -> Run:
    return Run(words.text, words.cells, profile.cell_at(profile.cells - len(words.cells), line), role)


def _print_page(page: str, continuation: int, transcriber: Transcriber, room: int) -> Words | None:
    repeats, letter = divmod(continuation - 1, len(ascii_lowercase))
    prefix = ascii_lowercase[letter] * (repeats + 1) if continuation else ""
    number = transcriber.prose(page)
    cells = "".join(transcriber.english(letter).cells[-1] for letter in prefix) + number.cells
    return Words(prefix + number.text, cells) if number.cells and len(cells) <= room else None


def _figure_number(label: str, transcriber: Transcriber, room: int) -> Words | None:
    """The label, less its leading words if the line cannot hold them."""
    words = label.split()
    options = (transcriber.prose(" ".join(words[start:])) for start in range(len(words)))
    return next((option for option in options if 0 < len(option.cells) <= room), None)
