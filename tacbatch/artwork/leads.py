"""Tells print's lead lines from the lines of the figure itself."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from tacbatch.artwork import colours
from tacbatch.artwork.ink import stroke_mask, strongest
from tacbatch.artwork.linework import trace_ink
from tacbatch.artwork.panels import Panel
from tacbatch.artwork.paragraphs import paragraphs
from tacbatch.artwork.parts import Parts, Trace
from tacbatch.artwork.words import Word
from tacbatch.drawing.curves import Points, at, heading, polygon
from tacbatch.drawing.skeleton import disc, grow, sample

_BLACK = 150  # the least darkness, of 255, of a lead line's ink


@dataclass(frozen=True)
class Lead:
    word: Word
    trace: Trace
    points: Points  # from the label to the part

    @property
    def target(self) -> np.ndarray:
        return np.asarray(self.points[-1])


def lift_leads(panel: Panel) -> tuple[Panel, list[Lead]]:
    """Take the black lead lines off a shaded picture before it is traced, or they tangle with what they
    cross."""
    rgb, mm = panel.rgb, panel.scale.mm
    black = 255 - strongest(rgb)
    dark = cv2.morphologyEx(black, cv2.MORPH_TOPHAT, np.ones((2 * panel.scale.widest + 1,) * 2, np.uint8))
    ink = stroke_mask(dark, panel.scale.grain, 80) & (cv2.dilate(black, disc(1)) > _BLACK)
    parts = trace_ink(ink, dark, rgb, panel.scale, panel.words, plain=False)
    words = paragraphs(panel.words, parts.traces)
    art = grow(
        cv2.morphologyEx(
            (strongest(255 - rgb) > 12).astype(np.uint8) & ~grow(ink, 2 * panel.scale.grain),
            cv2.MORPH_OPEN,
            disc(2),
        ),
        4 * mm,
    )
    leads = [
        lead
        for lead in _candidates(words, parts, mm)
        if sample(art, lead.target[None])[0]
        and (
            lead.trace.straight
            or lead.trace.heads != (False, False)
            or len(polygon(lead.points, 1.2 * mm)) < 4
        )
    ]
    if not any(lead.word.wordy for lead in leads):
        return panel, []
    arrows = [lead for lead in leads if any(lead.trace.heads)]
    if all(lead.trace.straight for lead in arrows) and len(arrows) < 3:  # likelier forces or flows
        leads = [lead for lead in leads if not any(lead.trace.heads)]
    leads = [lead for lead in leads if lead.word.wordy or not lead.trace.straight]
    leads = _one_source(leads)
    lifted = np.zeros(ink.shape, np.uint8)
    for lead in leads:
        cv2.polylines(
            lifted, [np.rint(lead.points).astype(np.int32)], False, (1,), round(lead.trace.width + 1)
        )
        if any(lead.trace.heads):
            size = lead.trace.head_length
            head = np.zeros_like(lifted)
            cv2.circle(
                head,
                at(lead.points[::-1], np.array([0.6 * size]))[0].astype(int).tolist(),
                round(0.8 * size),
                (1,),
                -1,
            )
            lifted |= head & ink
    hole = grow(lifted, panel.scale.grain + 1).astype(np.uint8)
    return replace(panel, rgb=cv2.inpaint(rgb, hole, 2, cv2.INPAINT_NS)), leads


def find_leads(words: list[Word], parts: Parts, mm: float) -> list[Lead]:
    """A line that might be either stays a line, with the label at its end: nothing is lost that way."""
    found = _candidates(words, parts, mm)
    own = {lead.trace for lead in found}
    art = [trace for trace in parts.traces if trace not in own]
    return _one_source([lead for lead in found if _points_at_a_part(lead, found, art, parts, words, mm)])


def _one_source(leads: list[Lead]) -> list[Lead]:
    """A label's leads start together. Others are parts of the drawing that happen to end near it."""
    ranked = sorted(leads, key=lambda lead: -lead.trace.colour.max() - 40 * (not lead.trace.straight))
    best = {lead.word: lead.points[0] for lead in ranked}
    return [lead for lead in leads if np.hypot(*(lead.points[0] - best[lead.word])) < 0.8 * lead.word.height]


def _candidates(words: list[Word], parts: Parts, mm: float) -> list[Lead]:
    _part_forks(words, parts, mm)
    found = []
    for trace in parts.traces:
        if (
            trace.closed
            or trace.dashed
            or trace.border
            or all(trace.heads)
            or not 4 * mm < trace.length < 130 * mm
        ):
            continue
        options = [
            (float(word.distance(points[0])), word, points)
            for points, head in ((trace.points, trace.heads[0]), (trace.points[::-1], trace.heads[1]))
            for word in words
            if not head and _leaves(word, points)
        ]
        if options:
            _, word, points = min(options, key=lambda option: option[0])
            found.append(Lead(word, trace, points))
    return found


def _part_forks(words: list[Word], parts: Parts, mm: float) -> None:
    """Two leads from one label are traced as one V. Cut it at its point."""
    for trace in list(parts.traces):
        corners = polygon(trace.points, 1.2 * mm)
        if len(corners) == 3 and not any(trace.heads) and not trace.closed:
            halves = corners[1::-1], corners[1:]
            if heading(halves[0], mm) @ heading(halves[1], mm) > 0.3 and any(
                all(_leaves(word, half) for half in halves) for word in words
            ):
                parts.traces.remove(trace)
                parts.traces += [replace(trace, points=half) for half in halves]


def _leaves(word: Word, points: Points) -> bool:
    """Whether a line starts at a label and goes away from it."""
    if not (word.wordy or "=" in word.text) or word.distance(points[0]) > 1.25 * word.height:
        return False
    back = (
        points[0] + heading(points[::-1], 1.5 * word.height) * np.linspace(0, 2.5 * word.height, 8)[:, None]
    )
    return bool(
        word.distance(back).min() < 0.55 * word.height
        and word.distance(points[-1]) > word.distance(points[0]) + 0.4 * word.height
    )


def _points_at_a_part(
    lead: Lead, found: list[Lead], art: list[Trace], parts: Parts, words: list[Word], mm: float
) -> bool:
    trace, word = lead.trace, lead.word
    start, end = shapely.Point(lead.points[0]), shapely.Point(lead.target)
    plain_ink = any(colours.same_ink(trace.colour, np.array(ink)) for ink in (word.colour, (0, 0, 0)))
    if not plain_ink or trace.width > 2.2 * mm or any(other.shape.dwithin(start, 0.6 * mm) for other in art):
        return False
    if any(trace.heads):  # a lone straight arrow from a word is likelier a force or a flow
        fellows = [other for other in found if any(other.trace.heads)]
        to_a_word = any(
            other.distance(lead.target) < 1.2 * other.height for other in words if other is not word
        )
        return (
            not to_a_word
            and len(fellows) > 1
            and any(not other.trace.straight for other in fellows)
            and _all_lead_in(fellows, art, parts, mm)
        )
    if len(polygon(lead.points, 1.2 * mm)) > 3 or not word.wordy:
        return False
    met = [other for other in art if other.shape.dwithin(end, 2 * mm)]
    if any(fill.shape.dwithin(end, 1.5 * mm) for fill in parts.fills) or any(
        dot.shape.dwithin(end, dot.radius + 2 * mm) for dot in parts.dots
    ):
        return trace.length < 90 * mm or sum(other.trace.straight for other in found) > 2
    # A branch of a tree, a tick or a bracket's stem joins a straight line drawn with the same pen.
    same_pen = [
        o
        for o in met
        if colours.same_ink(o.colour, trace.colour)
        and o.width < 1.3 * trace.width
        and _straight_at(o, end, 12 * mm)
    ]
    joins_another = any(other is not lead and other.trace.shape.dwithin(end, mm) for other in found)
    if same_pen or joins_another or trace.length > 70 * mm:
        return False
    return bool(met) or any(
        other.closed and shapely.Polygon(other.points).buffer(0).contains(end)
        for other in art
        if len(other.points) > 3
    )


def _straight_at(trace: Trace, place: shapely.Point, reach: float) -> bool:
    along = trace.shape.project(place)
    ends = shapely.line_interpolate_point(
        trace.shape, np.clip([along - reach, along + reach], 0, trace.length)
    )
    return bool(
        shapely.LineString(shapely.get_coordinates(ends)).distance(trace.shape.interpolate(along))
        < reach / 60
    )


def _all_lead_in(arrows: list[Lead], art: list[Trace], parts: Parts, mm: float) -> bool:
    shapes = Parts(art, [], parts.fills).shapes
    return all(shapely.dwithin(shapes, shapely.Point(lead.target), 5 * mm).any() for lead in arrows)
