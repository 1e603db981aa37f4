"""A Sheet as an editable SVG in millimetres, which needs no font."""

import re
from collections.abc import Sequence
from xml.sax.saxutils import quoteattr

from tacbatch.braille import BLANK
from tacbatch.drawing.model import Path
from tacbatch.export.svg_reader import read_svg
from tacbatch.sheets.model import BrailleSize, Mark, Run, Sheet

__all__ = ["read_svg", "write_svg"]

FORMAT = 1
PATHS_PER_ELEMENT = 400  # renderers and editors slow down on longer path data
_PEN = 'stroke-linecap="round" stroke-linejoin="round"'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_svg(sheet: Sheet) -> bytes:
    """The sheet at true size, pure black, with four groups: art, leads, key and braille."""
    profile = sheet.profile
    width, height = _number(profile.paper.width), _number(profile.paper.height)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}" data-format="{FORMAT}" '
        f"data-medium={_quoted(profile.medium.name)} data-paper={_quoted(profile.paper.name)}>",
    ]
    for layer in ("art", "leads", "key"):
        marks = (
            _mark(mark, n) for n, mark in enumerate(sheet.marks, 1) if mark.layer == layer and mark.paths
        )
        lines += [f'<g id="{layer}" {_PEN}>', *marks, "</g>"]
    runs = (_run(run, number, profile.medium.braille) for number, run in enumerate(sheet.runs, 1))
    lines += ['<g id="braille" fill="#000">', *runs, "</g>", "</svg>", ""]
    return "\n".join(lines).encode()


def _mark(mark: Mark, number: int) -> str:
    # Some editors keep ids and drop data attributes, so an id says what they do.
    name = f"{mark.role}-{number}" + (f"-{mark.kind}" if mark.kind else "")
    role = f"data-role={_quoted(mark.role)}"
    what = f"id={_quoted(name)} {role}" + (f" data-kind={_quoted(mark.kind)}" if mark.kind else "")
    if len(mark.paths) == 1 and len(mark.paths[0]) == 1:
        x, y = map(_number, mark.paths[0][0])
        return f'<circle {what} cx="{x}" cy="{y}" r="{_number(mark.width / 2)}" fill="#000" stroke="none"/>'
    # Paint is on each element, since what an editor makes from it would inherit a group's.
    fill = 'fill="#000" fill-rule="evenodd"' if mark.filled else 'fill="none"'
    pen = f'{fill} stroke="#000" stroke-width="{_number(mark.width)}"'
    if mark.dash:
        pen += f' stroke-dasharray="{" ".join(f"{size:.5g}" for size in mark.dash)}"'
    if mark.filled or len(mark.paths) <= PATHS_PER_ELEMENT:
        return f'<path {what} {pen} d="{_data(mark.paths)}"/>'
    starts = range(0, len(mark.paths), PATHS_PER_ELEMENT)
    parts = "".join(f'<path {role} d="{_data(mark.paths[at : at + PATHS_PER_ELEMENT])}"/>' for at in starts)
    return f"<g {what} {pen}>{parts}</g>"


def _data(paths: Sequence[Path]) -> str:
    """Path data. A dot is a stroke too short to see, since some renderers skip one of no length."""
    pieces = []
    for path in paths:
        closed = len(path) > 3 and path[0] == path[-1]
        points = "L".join(f"{_number(x)} {_number(y)}" for x, y in path[: -1 if closed else None])
        pieces.append(f"M{points}{'Z' if closed else 'h.001' if len(path) == 1 else ''}")
    return "".join(pieces)


def _run(run: Run, number: int, size: BrailleSize) -> str:
    name = f"{run.role}-{number}-x{bytes(ord(cell) - ord(BLANK) for cell in run.cells).hex()}"
    anchor = f' data-anchor="{_number(run.anchor[0])} {_number(run.anchor[1])}"' if run.anchor else ""
    dots = "".join(
        f'<circle cx="{_number(x)}" cy="{_number(y)}" r="{_number(across / 2)}"/>'
        for x, y, across in run.dots(size)
    )
    return (
        f"<g id={_quoted(name)} data-role={_quoted(run.role)} data-print={_quoted(run.text)} "
        f'data-braille="{run.cells}"{anchor}>{dots}</g>'
    )


def _number(value: float) -> str:
    return f"{round(value, 3) + 0.0:.7g}"


def _quoted(text: str) -> str:
    return quoteattr(_NOT_XML.sub("\ufffd", text), {'"': "&quot;"})
