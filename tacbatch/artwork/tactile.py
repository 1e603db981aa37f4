"""Turns the traced parts and words of one panel into a Drawing, in pixels."""

from collections.abc import Sequence

import numpy as np

from tacbatch.artwork import styling
from tacbatch.artwork.leads import Lead, find_leads
from tacbatch.artwork.legends import Swatch
from tacbatch.artwork.naming import labels_for
from tacbatch.artwork.paragraphs import paragraphs
from tacbatch.artwork.parts import Parts, Report, Trace
from tacbatch.artwork.words import Word, quoted
from tacbatch.drawing.curves import as_path
from tacbatch.drawing.model import Arrow, Drawing, Line


def drawing_of(
    parts: Parts,
    words: list[Word],
    legend: list[Swatch],
    context: str,
    mm: float,
    report: Report,
    painted: bool = False,
    leads: Sequence[Lead] = (),
) -> Drawing:
    words = paragraphs(words, parts.traces)
    found = find_leads([word for word in words if word not in [lead.word for lead in leads]], parts, mm)
    parts.remove([lead.trace for lead in found], report)
    leads = [*leads, *found]
    for trace in parts.traces:
        if (
            not painted
            and trace.role == "outline"
            and trace.length < 14 * mm
            and trace.straight
            and not trace.border
        ):
            trace.role = "mark"  # layout spares these, where it would prune a stub
    areas, key = styling.textures(parts.fills, legend, context, mm, report)
    if not painted:
        key += styling.style_lines(parts.traces, parts.fills, legend, context, mm, report)
    points, point_key = styling.symbols(parts.dots, legend, mm, report)
    key += point_key
    if unused := [
        swatch.word.text for swatch in legend if swatch.word.text not in [entry.text for entry in key]
    ]:
        report.doubts.append(
            f"These entries of the print legend match nothing on the sheet: {quoted(unused)}."
        )
    if any(entry.text not in [swatch.word.text for swatch in legend] for entry in key):
        report.notes.append("The key gives the colors used in print.")
    return Drawing(
        lines=tuple(_line(trace, trace.points) for trace in parts.traces if not any(trace.heads)),
        areas=tuple(areas),
        points=tuple(points),
        arrows=tuple(
            Arrow(_line(trace, trace.points if trace.heads[1] else trace.points[::-1]), all(trace.heads))
            for trace in parts.traces
            if any(trace.heads)
        ),
        labels=tuple(labels_for(words, leads, parts, mm)),
        key=tuple(key),
    )


def _line(trace: Trace, points: np.ndarray) -> Line:
    return Line(as_path(points), trace.role, trace.dashed, trace.style)
