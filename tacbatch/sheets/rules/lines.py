"""LN, LD and AW: the length, width and pattern of lines, lead lines and arrowheads."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import shapely

from tacbatch.drawing.proximity import joined_groups, norm
from tacbatch.sheets.geometry import length
from tacbatch.sheets.model import Finding, Mark
from tacbatch.sheets.rules.survey import (
    LABEL_ROLES,
    SYMBOL_ROLES,
    TOLERANCE,
    Survey,
    between,
    millimetres,
    named,
    place,
)

PRIMARY_ROLES = ("outline", "data", "axis")
SHORTEST_LINE = 12.5
DASHES = (6.0, 10.0)
THINNEST, WIDEST = 0.35, 2.2
STRENGTH = ("grid", "axis", "data")
LEAST_GRID_PITCH = 9.5  # 3/8 in, the smaller reading of LN-7
TICK = 12.0  # 6 mm each side
LEAD_LENGTHS = (19.0, 38.1)  # 3/4 to 1.5 in
LEAD_REACH = 8.0  # from a lead line's end to its label
HEAD_ANGLES, SHORTEST_HEAD = (30.0, 45.0), 6.0


def lengths(survey: Survey) -> Iterator[Finding]:
    """LN-1: a primary line, with all that it is joined to, is 12.5 mm long."""
    if not survey.paths:
        return
    segments, pairs = survey.network
    groups = joined_groups(segments, pairs)[segments.path]
    totals = np.bincount(groups, segments.lengths)
    for group in np.unique(groups[totals[groups] < SHORTEST_LINE]):
        (members,) = np.nonzero(groups == group)
        marks = [survey.marks[owner] for owner in survey.owners[members]]
        primary = next((mark for mark in marks if mark.role in PRIMARY_ROLES and not mark.filled), None)
        line = shapely.multilinestrings(
            shapely.linestrings(np.stack([segments.starts, segments.ends], axis=1)[members])
        )
        # A line between two points, or broken to give one its ring, is felt as part of something longer.
        beside = (
            survey.marks[index].role for index, _ in survey.near(line, 4.0 + 2 * survey.profile.medium.slack)
        )
        if primary and totals[group] + primary.width < SHORTEST_LINE and "point" not in beside:
            message = f"{named(primary).capitalize()} is {millimetres(totals[group] + primary.width)} long"
            yield Finding(
                "LN-1", "error", f"{message}; a line needs 12.5 mm.", place(segments.starts[members[0]])
            )


def widths(survey: Survey) -> Iterator[Finding]:
    """LN-2: dashes and their gaps. LN-3, LN-6: a line is wide enough to rise, yet felt as one edge."""
    for index, mark in enumerate(survey.marks):
        if mark.filled or mark.role in SYMBOL_ROLES or all(len(path) == 1 for path in mark.paths):
            continue
        name = named(mark).capitalize()
        if not survey.grid and not THINNEST <= mark.width <= WIDEST + TOLERANCE:
            rule, fault = (
                ("LN-3", "too fine to rise") if mark.width < THINNEST else ("LN-6", "felt as two edges")
            )
            yield Finding(
                rule,
                "warning",
                f"{name} is {mark.width:.2f} mm wide, and may be {fault}.",
                survey.middle(index),
            )
        if len(mark.dash) >= 2 and mark.dash[0] > mark.width / 2:  # shorter, and it is a dotted line
            ends = survey.grid.dot if survey.grid else mark.width
            dash, gap = mark.dash[0] + ends, mark.dash[1] - ends
            if (
                not DASHES[0] - TOLERANCE <= dash <= DASHES[1] + TOLERANCE
                or not 0.3 * dash <= gap <= 0.75 * dash
            ):
                message = f"{name} has {millimetres(dash)} dashes and {millimetres(gap)} gaps"
                yield Finding(
                    "LN-2", "error", f"{message}; use 6 to 10 mm, and half that.", survey.middle(index)
                )


def strengths(survey: Survey) -> Iterator[Finding]:
    """LN-4: grid lines are weaker than axes, axes than data, and lead lines are the weakest."""

    def plain(*roles: str) -> list[int]:
        return [index for index in survey.with_role(*roles) if not survey.marks[index].filled]

    def width(index: int) -> float:
        return survey.marks[index].width

    for weaker, stronger in combinations(STRENGTH, 2):
        weak, strong = plain(weaker), [index for index in plain(stronger) if not survey.marks[index].dash]
        weak = [index for index in weak if survey.marks[index].kind in ("", "solid")]
        if weak and strong and width(widest := max(weak, key=width)) >= width(min(strong, key=width)):
            name, other = (named(survey.marks[index]) for index in (widest, strong[0]))
            message = f"{name.capitalize()} is as strong as {other}; make it finer."
            yield Finding("LN-4", "error", message, survey.middle(widest))
    others = plain(*STRENGTH, "outline", "detail", "tick", "hidden", "mark")
    for lead in plain("lead") if others else ():
        if width(lead) > width(min(others, key=width)) + TOLERANCE:
            yield Finding(
                "LN-4", "error", "A lead line is not the weakest line on the sheet.", survey.middle(lead)
            )


def grid_pitch(survey: Survey) -> Iterator[Finding]:
    """LN-7: grid lines are 10 mm apart. LN-8: ticks are 12.5 mm long."""
    paths = [path for index in survey.with_role("grid") for path in survey.marks[index].paths]
    ends = np.array([(path[0], path[-1]) for path in paths]).reshape(-1, 2, 2)
    for axis in (0, 1):
        straight = ends[np.abs(ends[:, 0, axis] - ends[:, 1, axis]) < 0.2]
        low, high = straight[..., 1 - axis].min(axis=1), straight[..., 1 - axis].max(axis=1)
        apart = straight[:, None, 0, axis] - straight[:, 0, axis]
        overlap = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
        close = (apart > 0.5) & (apart < LEAST_GRID_PITCH) & (overlap > 1)
        if close.any():
            message = f"Grid lines {millimetres(apart[close].min())} apart feel like a texture; use 10 mm."
            yield Finding("LN-7", "error", message, place(straight[close.any(axis=1).argmax()].mean(axis=0)))
    ticks = survey.with_role("tick")
    longest = max(
        (length(path) + survey.marks[i].width for i in ticks for path in survey.marks[i].paths), default=TICK
    )
    if longest < TICK:
        message = f"The longest tick is {millimetres(longest)}; a tick should be 12.5 mm long."
        yield Finding("LN-8", "warning", message, survey.middle(ticks[0]))


def leads(survey: Survey) -> Iterator[Finding]:
    """LD-1: a lead line is straight and 20 to 37.5 mm long. LD-2: it leads to a label. LD-3: no two cross."""
    indices = survey.with_role("lead")
    labels = survey.boxes[np.array([run.role in LABEL_ROLES for run in survey.runs], dtype=bool)]
    for index in indices:
        paths, at = survey.marks[index].paths, survey.middle(index)
        ends = [paths[0][0], paths[-1][-1]]
        span = math.dist(*ends)
        if sum(map(length, paths)) > 1.02 * span:
            yield Finding("LD-1", "warning", "A lead line is not straight.", at)
        elif not LEAD_LENGTHS[0] <= span <= LEAD_LENGTHS[1]:
            yield Finding(
                "LD-1", "warning", f"A lead line is {millimetres(span)} long, not 20 to 37.5 mm.", at
            )
        if not shapely.dwithin(
            labels, shapely.MultiPoint(ends), LEAD_REACH + 2 * survey.profile.medium.slack
        ).any():
            yield Finding("LD-2", "error", "A lead line does not end at a label.", at)
    for one, other in combinations(survey.skeletons[indices], 2):
        if one.crosses(other):
            yield Finding("LD-3", "warning", "Two lead lines cross.", between(one, other))


def arrowheads(survey: Survey) -> Iterator[Finding]:
    """AW-2: a head is 6 mm long, with a tip of 30 to 45 degrees."""
    for index in survey.with_role("arrowhead"):
        if shape := _head(survey.marks[index]):
            size, angle = shape
            if size < SHORTEST_HEAD or not HEAD_ANGLES[0] - 1 <= angle <= HEAD_ANGLES[1] + 1:
                message = f"An arrowhead is {millimetres(size)} long with a tip of {angle:.0f} degrees"
                yield Finding(
                    "AW-2", "warning", f"{message}; use 6 mm or more, and 30 to 45.", survey.middle(index)
                )


def _head(mark: Mark) -> tuple[float, float] | None:
    """The length and tip angle of a triangular head, whose tip is opposite its shortest side."""
    corners = np.array(list(dict.fromkeys(mark.paths[0])))
    if len(corners) != 3:
        return None
    tip = norm(np.roll(corners, 1, axis=0) - np.roll(corners, 2, axis=0)).argmin()
    one, other = np.delete(corners, tip, axis=0) - corners[tip]
    return float(norm(one + other)) / 2, math.degrees(
        math.acos(np.clip(one @ other / (norm(one) * norm(other)), -1, 1))
    )


CHECKS = (lengths, widths, strengths, grid_pitch, leads, arrowheads)
