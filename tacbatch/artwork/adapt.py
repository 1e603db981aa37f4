"""The tracing route: sort the art, read it, split it, then rebuild or trace each panel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import cv2
import numpy as np

from tacbatch.artwork import fidelity, sorting, styling
from tacbatch.artwork.charts import rebuild
from tacbatch.artwork.circuits import part_plates
from tacbatch.artwork.crowding import PAINTED_MM2, SHADED_MM2, Part, fit_to_sheets, is_pale, shading
from tacbatch.artwork.fidelity import Match, where
from tacbatch.artwork.formulas import formula
from tacbatch.artwork.leads import lift_leads
from tacbatch.artwork.legends import take_legend
from tacbatch.artwork.linework import trace_parts
from tacbatch.artwork.naming import atoms_among, mark_scales
from tacbatch.artwork.panels import Panel, split_panels, without_frame
from tacbatch.artwork.parts import Fill, Report
from tacbatch.artwork.picture import Picture, open_picture
from tacbatch.artwork.points import drop_knots
from tacbatch.artwork.reading import read_text
from tacbatch.artwork.tactile import drawing_of
from tacbatch.artwork.words import quoted
from tacbatch.drawing.model import Drawing, Graphic, NeedsRoom, Room
from tacbatch.drawing.placing import bounds, moved
from tacbatch.errors import Declined
from tacbatch.figure import Artwork

T = TypeVar("T")

MAX_SHEETS = 16
_MAX_TRACES = 900
_LEAST_FOR_A_SCENE = 0.72  # of its linework, for an illustration that has no labels to guide the reader


@dataclass(frozen=True)
class Adaptation:
    graphic: Graphic
    kept: float  # the share of the print's linework that was traced
    invented: float  # the share of the tracing that follows nothing in print


@dataclass(frozen=True)
class _Traced:
    name: str | None
    parts: list[Part]
    report: Report
    match: Match


def adapt(artworks: Sequence[Artwork], context: str, print_size: bool = False) -> Adaptation:
    """`context` is the figure's caption and alt text."""
    cv2.setNumThreads(1)
    report = Report()
    if not artworks:
        raise Declined("The figure has no art to trace. Add its picture to the manuscript.")
    traced = _each(
        artworks,
        lambda art: _trace_picture(open_picture(art), context, print_size, report),
        "Picture",
        report,
    )
    parts: list[Part] = []
    for number, panel in enumerate(traced, 1):
        heading = panel.name or (f"Part {number} of {len(traced)}" if len(traced) > 1 else None)
        parts += [partial(_headed, part, heading) for part in panel.parts]
        report.notes += panel.report.notes
        report.doubts += [f"{heading}: {doubt}" if heading else doubt for doubt in panel.report.doubts]
    if len(parts) > MAX_SHEETS:
        raise Declined(
            f"The figure would take {len(parts)} sheets. It needs a transcriber to choose what to show."
        )
    if len(traced) > 1:
        report.notes.insert(0, f"The figure's {len(traced)} parts are on separate pages, not to one scale.")
    graphic = Graphic(tuple(parts), tuple(dict.fromkeys(report.notes)), tuple(dict.fromkeys(report.doubts)))
    weights = [panel.match.edges + 1 for panel in traced]
    kept, invented = np.average([(p.match.kept, p.match.invented) for p in traced], axis=0, weights=weights)
    return Adaptation(graphic, float(kept), float(invented))


def _each(
    items: Sequence[T], trace: Callable[[T], list[_Traced]], noun: str, report: Report
) -> list[_Traced]:
    """Trace what can be traced and say what is left out. If nothing can be, the first refusal stands."""
    traced, refusals = [], []
    for number, item in enumerate(items, 1):
        try:
            traced += trace(item)
        except Declined as refusal:
            refusals.append(refusal)
            report.doubts.append(f"{noun} {number} of {len(items)} is left out. {refusal}")
            report.notes.append(f"{noun} {number} of {len(items)} in print is omitted.")
    if not traced:
        raise refusals[0]
    return traced


def _headed(part: Part, heading: str | None, room: Room) -> Drawing:
    drawing = part(room)
    return replace(drawing, heading=", ".join(filter(None, (heading, drawing.heading))) or None)


def _trace_picture(picture: Picture, context: str, print_size: bool, report: Report) -> list[_Traced]:
    if print_size and not picture.printed_mm:
        raise Declined(
            "The art's printed size is unknown, so it cannot be drawn for measuring. "
            "Trace it from the manuscript."
        )
    doubts = list(picture.doubts)
    photographs = sorting.photographs_in(picture, context)
    sorting.refuse_by_look(picture, context)
    for left, top, right, bottom in photographs:
        picture.rgb[int(top) - 4 : int(bottom) + 5, int(left) - 4 : int(right) + 5] = 255
        doubts.append(
            f"A photograph ({where(np.array([left + right, top + bottom]) / 2, (), picture.rgb.shape)}) "
            "is left out: describe it."
        )
    if negative := bool(np.median(picture.art[::4, ::4].mean(2)) < 55 and _has_dark_edge(picture)):
        picture.art[:] = 255 - picture.art
        doubts.append(
            "Print is light on dark and was traced in negative: check any colours that the key names."
        )
    text = read_text(picture, context)
    sorting.refuse_screen(text.words, negative and text.share > 0.4)
    whole = without_frame(Panel(text.rgb, text.words, picture.scale), context, report)
    panels = [whole] if print_size else split_panels(whole, report)
    if len(panels) > MAX_SHEETS:
        raise Declined(
            f"The figure has {len(panels)} panels. It needs a transcriber to choose which to show."
        )
    printed_mm = picture.printed_mm if print_size else None
    traced = _each(
        panels, lambda panel: [_trace_panel(panel, context, text.share, printed_mm)], "Panel", report
    )
    if text.unread:
        places = dict.fromkeys(
            where(np.add(box[:2], box[2:]) / 2, text.words, text.rgb.shape) for box in text.unread
        )
        doubts.append(
            "Marks that look like text could not be read, and are drawn as lines: "
            f"{'; '.join(list(places)[:5])}."
        )
    if len(text.words) > len(picture.words) and any("\u0400" <= letter < "\u0530" for letter in context):
        doubts.append(
            f"OCR cannot read Cyrillic: retype the labels {quoted([word.text for word in text.words])}."
        )
    report.doubts += doubts
    report.notes += ["A photograph is omitted."] * bool(photographs)
    return traced


def _has_dark_edge(picture: Picture) -> bool:
    """A dark ground runs to the picture's edge, where a large dark shape does not."""
    grey = picture.art.mean(2)
    return bool(np.median(np.concatenate([grey[[0, -1]].ravel(), grey[:, [0, -1]].ravel()])) < 110)


def _trace_panel(panel: Panel, context: str, text_share: float, printed_mm: float | None) -> _Traced:
    report, mm = Report(), panel.scale.mm
    shaded = shading(panel)
    painted = shaded > PAINTED_MM2 and not (shaded < 2 * PAINTED_MM2 and is_pale(panel))
    panel, leads = lift_leads(panel) if shaded > SHADED_MM2 else (panel, [])
    parts = trace_parts(panel.rgb, panel.scale, panel.words, painted)
    if len(parts.traces) > _MAX_TRACES:
        raise Declined(
            "The art has far too many lines to be read by touch. It needs redrawing by a specialist."
        )
    if shaded > 3 * SHADED_MM2:
        drop_knots(parts, mm)
    if parts.shapes:
        styling.drop_backdrop(parts, mm, report)
    chart = None if painted or printed_mm or leads else rebuild(panel, parts, context, report)
    if chart:
        sheets, match, words = chart.parts, chart.match, chart.words
    else:
        legend = take_legend(panel, panel.words, parts, report)
        if (classes := sum(swatch.kind is Fill for swatch in legend)) > styling.MAX_KINDS + 1:
            raise Declined(
                f"The art has {classes} keyed colours, and a sheet can have {styling.MAX_KINDS} textures. "
                "It needs a transcriber to merge the classes, or to draw them on several sheets."
            )
        words = [word for word in panel.words if word not in [swatch.word for swatch in legend]]
        match = fidelity.compare(panel.rgb, parts, panel.scale, report.set_aside)
        mark_scales(parts, words, mm)
        bonded = bool(atoms_among(words, parts))
        sorting.refuse_text(panel.words, text_share, parts, mm, context, bonded)
        if not parts.shapes:
            raise Declined(
                "No lines or shapes were found in the art. It needs a description, or a clearer picture."
            )
        if painted:
            report.notes.append("Shading and fine detail are omitted.")
            report.doubts.append(
                "The art is a shaded illustration, reduced to its bold lines and main shapes: "
                "check that each part can be followed."
            )
        elif not printed_mm and (part_plates(parts.traces, mm) or parts.redrawn):
            report.notes.append("Some symbols are enlarged.")
        drawing = drawing_of(parts, words, legend, context, mm, report, painted, leads)
        if printed_mm:
            sheets = [partial(_at_print_size, drawing, printed_mm)]
        else:
            sheets = [partial(formula, drawing)] if bonded else fit_to_sheets(drawing, mm, report)
        if (
            len(panel.words) < 3
            and not any(word.wordy for word in panel.words)
            and shaded > SHADED_MM2
            and (len(sheets) > 1 or match.kept < _LEAST_FOR_A_SCENE)
        ):
            raise Declined(
                "The art is a detailed illustration that tracing cannot simplify truthfully. "
                "It needs a description, or a line drawing of its subject."
            )
        words = panel.words
    report.doubts += fidelity.doubts_about(match, panel.words, panel.rgb.shape)
    if unsure := [f'"{word.text}" ({word.doubt})' for word in words if word.doubt]:
        report.doubts.append(f"Check these labels against print: {'; '.join(dict.fromkeys(unsure))}.")
    return _Traced(panel.name, sheets, report, match)


def _at_print_size(drawing: Drawing, pixel_mm: float, room: Room) -> Drawing:
    drawing = replace(moved(drawing, lambda points: points * pixel_mm), exact=True)
    left, top, right, bottom = bounds(drawing)
    if right - left > room.width or bottom - top > room.height:
        raise NeedsRoom(
            f"At its printed size of {right - left:.0f} x {bottom - top:.0f} mm the figure does not fit "
            "the sheet; use larger paper."
        )
    return drawing
