"""A sheet's running braille, without the labels that mean nothing away from their graphic."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass

from tacbatch.braille import BLANK
from tacbatch.sheets.keys import CODE_RUNOVER, SAMPLE_RUNOVER
from tacbatch.sheets.model import Run, Sheet
from tacbatch.sheets.pages import STAMPED_ROLES
from tacbatch.sheets.text import HYPHEN, LINE_CONTINUATION, RUNOVER_INDENT

Rows = tuple[str, ...]

_ON_THE_GRAPHIC = ("label", "code", "value", "axis-title")
_RUNOVER_CELLS = {
    "caption": (RUNOVER_INDENT,),
    "note": (RUNOVER_INDENT,),
    "key": (CODE_RUNOVER, SAMPLE_RUNOVER),
}


@dataclass(frozen=True)
class Paragraph:
    role: str
    cells: str


def _position(run: Run, sheet: Sheet) -> tuple[int, int]:
    """The nearest line and cell."""
    (left, top), size = sheet.profile.origin, sheet.profile.medium.braille
    line, cell = (run.at[1] - top) / size.line_pitch, (run.at[0] - left) / size.cell_pitch
    return max(round(line), 0), max(round(cell), 0)


def _lines(sheet: Sheet) -> dict[int, str]:
    lines: dict[int, str] = defaultdict(str)
    for run in sorted(
        (run for run in sheet.runs if run.role not in _ON_THE_GRAPHIC), key=lambda run: _position(run, sheet)
    ):
        line, cell = _position(run, sheet)
        before = lines[line] + BLANK if lines[line] else ""
        lines[line] = before.ljust(cell, BLANK) + run.cells
    return lines


def text_pages(sheet: Sheet) -> tuple[Rows, ...]:
    """The sheet's text, line for line. Only an edit can leave too much for one page; it is never cut."""
    profile, lines = sheet.profile, _lines(sheet)
    rows: list[str] = []
    for line in range(max(lines, default=-1) + 1):
        spaced = lines.get(line, "").replace(BLANK, " ")
        rows += [row.replace(" ", BLANK) for row in textwrap.wrap(spaced, profile.cells)] or [""]
    if len(rows) > profile.lines:
        rows = [row for row in rows if row]
    return tuple(tuple(rows[at : at + profile.lines]) for at in range(0, len(rows) or 1, profile.lines))


def paragraphs(sheet: Sheet) -> tuple[Paragraph, ...]:
    """The sheet's prose with its lines joined again, for a display of any width."""
    found: list[Paragraph] = []
    last_line, last_cells = -1, ""
    for run in sheet.runs:
        if run.role in (*_ON_THE_GRAPHIC, *STAMPED_ROLES):
            continue
        role = "key" if run.role == "key-code" else run.role
        line, cell = _position(run, sheet)
        runs_over = line == last_line + 1 and (role == "title" or cell in _RUNOVER_CELLS.get(role, ()))
        if not (found and found[-1].role == role and (line == last_line or runs_over)):
            found.append(Paragraph(role, run.cells))
        elif runs_over and BLANK not in last_cells and last_cells.endswith((HYPHEN, LINE_CONTINUATION)):
            found[-1] = Paragraph(role, found[-1].cells.removesuffix(LINE_CONTINUATION) + run.cells)
        else:
            found[-1] = Paragraph(role, found[-1].cells + BLANK + run.cells)
        last_line, last_cells = line, run.cells
    return tuple(found)
