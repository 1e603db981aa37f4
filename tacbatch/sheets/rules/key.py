"""KY: letter codes, and the order and setting of a key."""

from collections.abc import Iterator
from itertools import pairwise

from tacbatch.braille import BLANK, NOTE_CLOSE, NOTE_OPEN
from tacbatch.sheets.model import Finding
from tacbatch.sheets.rules.page import cell_and_line
from tacbatch.sheets.rules.survey import Survey, millimetres, place, quoted

CODE_CELLS = (2, 3)
LOWER_DOTS = 0b100100  # dots 3 and 6
NUMERIC_INDICATOR, GRADE_1_INDICATOR = "⠼", "⠰"
SAMPLE_SIZE = (25.0, 12.5)
SAMPLE_SHORTFALL = 5.5  # a texture's last row or column may stand this far inside its sample
OPENING_CELL, SAMPLE_TEXT_CELL = 7, 6


def codes(survey: Survey) -> Iterator[Finding]:
    """KY-1 to KY-3: a code's cells. KY-6: one meaning each. KY-9: a key on the sheet has all its codes."""
    listed = [run for run in survey.runs if run.role == "key-code"]
    for run in (run for run in survey.runs if run.role in ("code", "key-code")):
        name, at = f"The code {quoted(run)}", place(run.at)
        if run.cells.startswith(GRADE_1_INDICATOR):
            yield Finding("KY-3", "error", f"{name} has a grade 1 indicator.", at)
        elif len(run.cells) not in CODE_CELLS:
            yield Finding("KY-1", "error", f"{name} has {len(run.cells)} cells, not 2 or 3.", at)
        elif not any((ord(cell) - ord(BLANK)) & LOWER_DOTS for cell in run.cells):
            yield Finding("KY-2", "error", f"{name} has neither dot 3 nor dot 6.", at)
        same = [entry for entry in listed if entry.cells == run.cells]
        if run.role == "key-code" and same[0] is not run:
            yield Finding("KY-6", "error", f"{name} is in the key twice.", at)
        if not same and any(other.role == "key" for other in survey.runs):
            yield Finding("KY-9", "error", f"{name} is not in the key.", at)


def order(survey: Survey) -> Iterator[Finding]:
    """KY-7: textures, lines, symbols, then codes. KY-8: letter codes in alphabetical order."""
    ranks = {"texture": 0, "point": 2}
    entries = [
        (survey.middle(i)[::-1], ranks.get(mark.role, 1), "")
        for i, mark in enumerate(survey.marks)
        if mark.layer == "key"
    ]
    entries += [
        (run.at[::-1], 3 + run.cells.startswith(NUMERIC_INDICATOR), run.text)
        for run in survey.runs
        if run.role == "key-code"
    ]
    for (_, rank, text), (at, next_rank, next_text) in pairwise(sorted(entries)):
        if next_rank < rank:
            yield Finding(
                "KY-7",
                "warning",
                "The key is not in the order textures, lines, symbols, codes.",
                place(at[::-1]),
            )
        elif rank == next_rank == 3 and next_text and next_text < text:
            yield Finding(
                "KY-8", "warning", f"The code “{next_text}” is out of alphabetical order.", place(at[::-1])
            )


def setting(survey: Survey) -> Iterator[Finding]:
    """KY-11: the key is a note that opens in cell 7. KY-12: samples. KY-13, KY-14: where text starts."""
    runs = [run for run in survey.runs if run.role in ("key", "key-code")]
    if runs and survey.sheet.kind == "graphic":  # on other sheets, a key may run on
        if (
            not runs[0].cells.startswith(NOTE_OPEN)
            or round(cell_and_line(runs[0], survey)[0]) != OPENING_CELL
        ):
            yield Finding(
                "KY-11", "error", "The key does not open in cell 7 with a note indicator.", place(runs[0].at)
            )
        if not runs[-1].cells.endswith(NOTE_CLOSE):
            yield Finding(
                "KY-11", "error", "The key does not close with a note indicator.", place(runs[-1].at)
            )
    for code, text in pairwise(runs):
        blanks = cell_and_line(text, survey)[0] - cell_and_line(code, survey)[0] - len(code.cells)
        if code.role == "key-code" and (abs(blanks - 1) > 0.2 or abs(text.at[1] - code.at[1]) > 1):
            message = f"The code {quoted(code)} is not followed by one blank cell and its text."
            yield Finding("KY-14", "warning", message, place(code.at))
    for index, mark in enumerate(survey.marks):
        if mark.layer != "key":
            continue
        left, top, right, bottom = survey.ink[index].bounds
        width, height = (side + 2 * survey.radii[index] for side in (right - left, bottom - top))
        short = SAMPLE_SHORTFALL if mark.role == "texture" else 1.5 + survey.profile.medium.slack
        if mark.role != "point" and (
            width < SAMPLE_SIZE[0] - short or (mark.role == "texture" and height < SAMPLE_SIZE[1] - short)
        ):
            message = f"A sample in the key is {millimetres(width)} by {millimetres(height)}"
            wanted = "a texture needs 25 by 12.5 mm" if mark.role == "texture" else "a line needs 25 mm"
            yield Finding("KY-12", "error", f"{message}; {wanted}.", survey.middle(index))
        level = [
            run for run in runs if abs(run.at[1] - top + survey.radii[index]) < survey.size.line_pitch / 2
        ]
        if not any(round(cell_and_line(run, survey)[0]) == SAMPLE_TEXT_CELL for run in level):
            yield Finding(
                "KY-13",
                "warning",
                "A sample in the key has no text beside it in cell 6.",
                survey.middle(index),
            )


CHECKS = (codes, order, setting)
