"""What rises on a sheet, in the three shapes that the PDF and PNG writers draw."""

from dataclasses import dataclass, replace

from tacbatch.drawing.model import Box, Path
from tacbatch.sheets.geometry import bounds, enclose, moved_mark, moved_run, strokes
from tacbatch.sheets.model import Dot, Sheet


@dataclass(frozen=True)
class Ink:
    size: tuple[float, float]  # of the paper
    lines: list[tuple[float, list[Path]]]  # a round pen's width, and what it draws
    fills: list[tuple[Path, ...]]  # even-odd
    dots: list[Dot]


def ink_of(sheet: Sheet) -> Ink:
    paper, size = sheet.profile.paper, sheet.profile.medium.braille
    ink = Ink((paper.width, paper.height), [], [], [dot for run in sheet.runs for dot in run.dots(size)])
    for mark in sheet.marks:
        if mark.filled:
            ink.fills.append(mark.paths)
        if mark.width > 0:
            paths = strokes(mark)
            ink.dots.extend((*path[0], mark.width) for path in paths if len(path) == 1)
            if lines := [path for path in paths if len(path) > 1]:
                ink.lines.append((mark.width, lines))
    return ink


def extent(sheet: Sheet) -> Box | None:
    """The box round everything that rises, or None on a blank sheet."""
    size = sheet.profile.medium.braille
    boxes = [bounds(mark, mark.width / 2) for mark in sheet.marks if mark.paths]
    boxes += [run.box(size) for run in sheet.runs if run.drawn is None and run.cells]
    drawn = (dot for run in sheet.runs for dot in run.drawn or ())
    boxes += [(x - d / 2, y - d / 2, x + d / 2, y + d / 2) for x, y, d in drawn]
    return enclose(boxes) if boxes else None


def clear_of_binding(sheet: Sheet) -> Sheet:
    """Move a left-hand page over, as it is bound along its right edge. Dots stay on the grid."""
    profile, box = sheet.profile, extent(sheet)
    if box is None:
        return sheet
    binding, _, outer, _ = profile.paper.margins
    wanted = profile.lines_box(0, 0)[2] - (profile.paper.width - binding)
    step = profile.medium.grid.pitch if profile.medium.grid else 1.0
    shift = min(wanted, box[0] - outer) // step * step
    if shift <= 0:
        return sheet
    marks = tuple(moved_mark(mark, (-shift, 0)) for mark in sheet.marks)
    runs = (
        replace(
            moved_run(run, (-shift, 0)), drawn=run.drawn and tuple((x - shift, y, d) for x, y, d in run.drawn)
        )
        for run in sheet.runs
    )
    return replace(sheet, marks=marks, runs=tuple(runs))
