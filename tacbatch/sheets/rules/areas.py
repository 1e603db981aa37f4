"""AR, PT and SW: how many kinds of thing there are, and whether each is large enough to know."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from tacbatch.sheets.model import Finding
from tacbatch.sheets.rules.survey import SYMBOL_ROLES, TOLERANCE, Survey, millimetres, named

MOST_KINDS = 5
SMALLEST_AREA, SMALLEST_GOOD_AREA = 36.0, 161.0  # the two readings of AR-2
TEXTURE_RIM = 1.6  # a texture stops this far short of the edge of its area
SMALLEST_POINT, SMALLEST_SYMBOL = 3.0, 6.0
WIDEST_SOLID = 15.0
LINE_ROLES = ("outline", "detail", "data", "axis", "hidden", "mark")


def kinds(survey: Survey) -> Iterator[Finding]:
    """AR-1: at most five textures, five line styles and five symbols."""
    for noun, roles in (("textures", ("texture",)), ("line styles", LINE_ROLES), ("symbols", ("point",))):
        indices = survey.with_role(*roles)
        marks = (survey.marks[index] for index in indices)
        # A line drawn in an editor has no named style, so its width and pattern are its style.
        found = {mark.kind or (round(mark.width, 1), tuple(map(round, mark.dash))) for mark in marks}
        if len(found) > MOST_KINDS:
            message = f"There are {len(found)} {noun}; a reader can tell {MOST_KINDS} apart."
            yield Finding("AR-1", "error", message, survey.middle(indices[-1]))


def textures(survey: Survey) -> Iterator[Finding]:
    """AR-2: a textured area is large enough. AR-6: its dots cannot be taken for braille."""
    for index in survey.with_role("texture"):
        mark, hull = survey.marks[index], survey.skeletons[index].convex_hull
        rim = TEXTURE_RIM + mark.width / 2
        area = hull.area + hull.length * rim * (1 if hull.area else 2) + math.pi * rim**2
        if area < SMALLEST_GOOD_AREA:
            least = area < SMALLEST_AREA - 0.5
            message = f"A textured area is about {area:.0f} mm²; it needs 36 mm², and is better at 161."
            yield Finding("AR-2", "error" if least else "warning", message, survey.middle(index))
        # An embosser has one size of dot, so there only their spacing differs.
        if not survey.grid and all(len(path) == 1 for path in mark.paths) and mark.width >= survey.size.dot:
            message = f"A texture's dots are {mark.width:.2f} mm across, like braille; use smaller ones."
            yield Finding("AR-6", "error", message, survey.middle(index))


def symbols(survey: Survey) -> Iterator[Finding]:
    """PT-2: a point is 3 mm across. PT-1: 6 mm, where it must be told from others by its shape."""
    by_shape = len({survey.marks[index].kind for index in survey.with_role("point")}) > 1
    for index in survey.with_role(*SYMBOL_ROLES):
        mark, box = survey.marks[index], np.array(survey.ink[index].bounds)
        size = float((box[2:] - box[:2]).max()) + 2 * survey.radii[index]
        rule, least = (
            ("PT-1", SMALLEST_SYMBOL) if by_shape and mark.role == "point" else ("PT-2", SMALLEST_POINT)
        )
        if size < least - TOLERANCE:
            message = f"{named(mark).capitalize()} is {millimetres(size)} across; it needs {least:g} mm."
            yield Finding(rule, "error", message, survey.middle(index))


def solids(survey: Survey) -> Iterator[Finding]:
    """SW-5: on swell paper, a large black area blisters."""
    for index, mark in enumerate(survey.marks if not survey.grid else ()):
        if mark.filled or mark.width > WIDEST_SOLID:
            core = shapely.buffer(survey.skeletons[index], (mark.width - WIDEST_SOLID) / 2)
            if not core.is_empty:
                message = f"A solid area over {WIDEST_SOLID:g} mm across may blister; use a texture."
                yield Finding("SW-5", "warning", message, survey.middle(index))


CHECKS = (kinds, textures, symbols, solids)
