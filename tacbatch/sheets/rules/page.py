"""PG and TN: the page, its margins, and the order and indents of its text."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np
import shapely

from tacbatch.braille import NOTE_CLOSE, NOTE_OPEN
from tacbatch.sheets.model import Finding, Run
from tacbatch.sheets.rules.survey import (
    LABEL_ROLES,
    LEAST_GAP,
    Survey,
    middle,
    millimetres,
    named,
    place,
    quoted,
)

MARGIN_ALLOWANCE = 3.5  # PG-4 gives no figure, and a graphic may overhang the text by this much
STAMPED = ("figure-number", "print-page", "braille-page")
ORDER = {"caption": 0, "note": 1, "key": 2, "key-code": 2}
CAPTION_CELLS = (7, 5)


def cell_and_line(run: Run, survey: Survey) -> tuple[float, float]:
    """Where a run starts on the page's grid of cells, counting from 1."""
    x, y = survey.profile.origin
    return (run.at[0] - x) / survey.size.cell_pitch + 1, (run.at[1] - y) / survey.size.line_pitch + 1


def _extents(survey: Survey) -> Iterator[tuple[str, np.ndarray, Run | None]]:
    """Each raised thing's name and bounds."""
    grown = shapely.bounds(survey.ink) + survey.radii[:, None] * (-1, -1, 1, 1) if survey.marks else ()
    for mark, box in zip(survey.marks, grown, strict=True):
        yield named(mark).capitalize(), box, None
    for run, box in zip(survey.runs, shapely.bounds(survey.boxes), strict=True):
        yield f"The braille {quoted(run)}", box, run


def margins(survey: Survey) -> Iterator[Finding]:
    """PG-2, PG-4: all lies within the page's cells and lines. PG-11: the lines for its numbers are free."""
    profile = survey.profile
    left, top, right, bottom = profile.lines_box(0, profile.lines - 1)
    head, foot = top + survey.size.height + LEAST_GAP, bottom - survey.size.height - LEAST_GAP
    for name, box, run in _extents(survey):
        at = place(np.clip((box[:2] + box[2:]) / 2, 0, (profile.paper.width, profile.paper.height)))
        if (over := left - box[0]) > MARGIN_ALLOWANCE:
            yield Finding("PG-4", "error", f"{name} runs {millimetres(over)} into the binding margin.", at)
        elif (over := max(box[2] - right, box[3] - bottom, top - box[1])) > MARGIN_ALLOWANCE:
            page = f"{profile.cells} cells by {profile.lines} lines"
            yield Finding("PG-2", "error", f"{name} runs {millimetres(over)} outside the page's {page}.", at)
        elif not (run and run.role in STAMPED) and (box[1] < head or box[3] > foot):
            line = "first" if box[1] < head else "last"
            yield Finding(
                "PG-11", "error", f"{name} is within 3 mm of the {line} line, which is kept for numbers.", at
            )


def numbers(survey: Survey) -> Iterator[Finding]:
    """PG-11: page numbers end the first and last line. PG-13: three blank cells beside them."""
    for run in survey.runs:
        if run.role not in ("print-page", "braille-page"):
            continue
        cell, line = cell_and_line(run, survey)
        wanted = 1 if run.role == "print-page" else survey.profile.lines
        if abs(line - wanted) > 0.2 or abs(cell + len(run.cells) - 1 - survey.profile.cells) > 0.2:
            message = f"The page number {quoted(run)} does not end in the last cell of line {wanted}."
            yield Finding("PG-11", "error", message, place(run.at))
        for other in survey.runs:
            start, other_line = cell_and_line(other, survey)
            if other is not run and abs(other_line - line) < 0.5 and cell - start - len(other.cells) < 2.8:
                message = f"There are under three blank cells between {quoted(other)} and the page number."
                yield Finding("PG-13", "warning", message, place(run.at))


def graphic_position(survey: Survey) -> Iterator[Finding]:
    """PG-6: the graphic starts at the left margin. PG-7, PG-9: it follows the text, after a blank line."""
    parts = [ink for ink, mark in zip(survey.ink, survey.marks, strict=True) if mark.layer != "key"]
    parts += [box for box, run in zip(survey.boxes, survey.runs, strict=True) if run.role in LABEL_ROLES]
    if not parts:
        return
    left, top, *_ = shapely.total_bounds(parts)
    if (inset := left - survey.profile.origin[0]) > 2 * survey.size.cell_pitch:
        yield Finding(
            "PG-6",
            "warning",
            f"The graphic starts {millimetres(inset)} from the left margin.",
            place((left, top)),
        )
    text = [run for run in survey.runs if run.role in (*ORDER, "title")]
    if not text:
        return
    last = max(text, key=lambda run: run.at[1])
    if last.at[1] > top:
        yield Finding("PG-9", "warning", f"{quoted(last)} does not come before the graphic.", place(last.at))
    elif top - last.box(survey.size)[3] < survey.size.line_pitch:
        yield Finding("PG-7", "warning", "There is no blank line above the graphic.", place((left, top)))


def text(survey: Survey) -> Iterator[Finding]:
    """PG-8: titles are centred. PG-9: caption, note, key. PG-15, TN-1: captions and notes are set 7-5."""
    for run, box in zip(survey.runs, survey.boxes, strict=True):
        cell, _ = cell_and_line(run, survey)
        if run.role == "title" and abs(2 * (cell - 1) + len(run.cells) - survey.profile.cells) > 2.2:
            yield Finding("PG-8", "warning", f"The title {quoted(run)} is not centred.", middle(box))
        if run.role in ("caption", "note") and min(abs(cell - wanted) for wanted in CAPTION_CELLS) > 0.2:
            rule = "PG-15" if run.role == "caption" else "TN-1"
            yield Finding(
                rule, "warning", f"{quoted(run)} starts in neither cell 7 nor cell 5.", place(run.at)
            )
    if survey.sheet.kind != "text":  # a notes page holds many captions
        blocks = sorted((run for run in survey.runs if run.role in ORDER), key=lambda run: run.at[1])
        for before, after in pairwise(blocks):
            if ORDER[after.role] < ORDER[before.role]:
                message = f"The {after.role} comes after the {before.role.removesuffix('-code')}."
                yield Finding("PG-9", "warning", message, place(after.at))


def note_indicators(survey: Survey) -> Iterator[Finding]:
    """TN-2: a note opens and closes with its indicators, unless it runs on from or to another sheet."""
    body = [run for run in survey.runs if run.role not in (*STAMPED, "title")]
    for role, group in groupby(body, lambda run: run.role):
        runs = list(group)
        if role != "note":
            continue
        continued = runs[0] is body[0] and round(cell_and_line(runs[0], survey)[0]) == CAPTION_CELLS[1]
        continues = runs[-1] is body[-1] and cell_and_line(runs[-1], survey)[1] > survey.profile.lines - 1.5
        if not continued and not runs[0].cells.startswith(NOTE_OPEN):
            yield Finding(
                "TN-2", "error", "A transcriber's note lacks its opening indicator.", place(runs[0].at)
            )
        if not continues and not runs[-1].cells.endswith(NOTE_CLOSE):
            yield Finding(
                "TN-2", "error", "A transcriber's note lacks its closing indicator.", place(runs[-1].at)
            )


CHECKS = (margins, numbers, graphic_position, text, note_indicators)
