"""BG and LB: the size of braille, and the space round it."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from tacbatch.drawing.proximity import norm
from tacbatch.sheets.model import BrailleSize, Finding, Run
from tacbatch.sheets.rules.survey import (
    LABEL_ROLES,
    LEAST_GAP,
    TOLERANCE,
    Survey,
    between,
    middle,
    millimetres,
    named,
    place,
    quoted,
)

FURTHEST_LABEL = 6.35  # a quarter of an inch, the larger reading of LB-1
ON_PART = 1.5
SIZE_TOLERANCE = 0.02  # as a share
TILT_TOLERANCE = math.radians(1)


def clearance(survey: Survey) -> Iterator[Finding]:
    """LB-1, LB-3, LD-2: nothing raised within 3 mm of braille."""
    for run, box in zip(survey.runs, survey.boxes, strict=True):
        for index, gap in survey.near(box, LEAST_GAP):
            mark = survey.marks[index]
            rule = {"texture": "LB-3", "lead": "LD-2"}.get(mark.role, "LB-1")
            message = f"The braille {quoted(run)} is {millimetres(gap)} from {named(mark)}; it needs 3 mm."
            yield Finding(rule, "error", message, between(box, survey.ink[index]))
    if survey.runs:
        for one, other in shapely.STRtree(survey.boxes).query(survey.boxes, "dwithin", LEAST_GAP).T.tolist():
            if one < other:
                first, second = survey.boxes[one], survey.boxes[other]
                names = " and ".join(quoted(survey.runs[index]) for index in (one, other))
                apart = millimetres(first.distance(second))
                message = f"The braille {names} are {apart} apart; they need 3 mm."
                yield Finding("LB-1", "error", message, between(first, second))


def attachment(survey: Survey) -> Iterator[Finding]:
    """LB-1, LB-2: a label is within 6 mm of the line or point it names, or has a lead line."""
    labels: dict[tuple[float, float], list[int]] = {}
    for number, run in enumerate(survey.runs):
        if run.role in LABEL_ROLES and run.role != "axis-title" and run.anchor:
            labels.setdefault(run.anchor, []).append(number)
    for anchor, numbers in labels.items():
        parts = [index for index, _ in survey.near(shapely.Point(anchor), ON_PART)]
        parts = [index for index in parts if survey.marks[index].role not in ("texture", "grid")]
        label = shapely.union_all(survey.boxes[numbers])
        if parts and not any(index in parts for index, _ in survey.near(label, FURTHEST_LABEL)):
            gap = min(survey.ink[index].distance(label) - survey.radii[index] for index in parts)
            if not any(
                survey.marks[index].role == "lead" for index, _ in survey.near(label, FURTHEST_LABEL + 2)
            ):
                message = f"The label {quoted(survey.runs[numbers[0]])} is {millimetres(gap)} from its part"
                yield Finding(
                    "LB-2", "warning", f"{message}; move it within 6 mm or add a lead line.", middle(label)
                )


def geometry(survey: Survey) -> Iterator[Finding]:
    """BG-1, LB-4, LB-9: braille is level, at the medium's size, and has the dots that it claims."""
    for run in survey.sheet.runs:
        if run.drawn is not None:
            rule, fault = _distortion(run, survey.size)
            yield Finding(rule, "error", f"The braille {quoted(run)} {fault}.", place(run.at))


def _distortion(run: Run, size: BrailleSize) -> tuple[str, str]:
    drawn, true = np.array(run.drawn).reshape(-1, 3), np.array(size.centres(run.cells, (0, 0))).reshape(-1, 2)
    if len(drawn) == len(true) > 0:
        actual, wanted = drawn[:, :2] - drawn[:, :2].mean(axis=0), true - true.mean(axis=0)
        # The one turn and scale that best take the true dots to the drawn ones.
        fit = np.vdot(wanted @ (1, 1j), actual @ (1, 1j)) / (wanted**2).sum() if len(true) > 1 else 1 + 0j
        rigid = (
            norm(actual - np.column_stack([(turned := fit * (wanted @ (1, 1j))).real, turned.imag])).max()
            < 0.3
        )
        if rigid and abs(np.angle(fit)) > TILT_TOLERANCE:
            return (
                "LB-4",
                f"is turned by {abs(math.degrees(np.angle(fit))):.0f} degrees; braille must be level",
            )
        if abs(abs(fit) - 1) > SIZE_TOLERANCE / 4 and (
            rigid or abs(drawn[0, 2] / size.dot - 1) > SIZE_TOLERANCE
        ):
            return "LB-9", f"is scaled to {abs(fit):.1%}; move braille, and never resize it"
        if rigid and (error := np.abs(drawn[:, 2] - size.dot)).max() > TOLERANCE:
            return "BG-1", f"has dots {drawn[error.argmax(), 2]:.2f} mm across, not {size.dot:g} mm"
    return (
        "BG-1",
        "has dots out of place, missing or added; put them back, or type it again as Unicode braille",
    )


CHECKS = (clearance, attachment, geometry)
