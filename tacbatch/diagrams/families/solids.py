"""Cubes, cuboids, cylinders, cones, spheres, pyramids and prisms, with hidden edges dashed (GE-1)."""

import math

from tacbatch.diagrams.geometry import NOT_TO_SCALE, Figure, ellipse, proportions
from tacbatch.diagrams.phrases import (
    TOLERANCE,
    Measure,
    measures,
    sizes,
    take_dimensions,
    take_measure,
    take_writing,
    text_of,
)
from tacbatch.diagrams.reading import Reading
from tacbatch.drawing.model import XY, Graphic
from tacbatch.errors import Declined

SQUASH = 0.36  # of a level circle
DEPTH = (0.42, 0.32)  # how one unit of depth moves a point
FILLER = "geometric shape solid d dimensional right circular hidden edges dashed outline"

_SOLID = (
    "box(?=,?(?: measuring)? {LENGTH}(?: long| by| ×))|"
    "cube|cuboid|rectangular (?:prism|solid|box)|cylinder|cone|sphere|triangular prism"
    "|square(?:[ -]based)? pyramid|pyramid(?= with a square base)"
)


def read(reading: Reading) -> Graphic | None:
    if not reading.opens_with(_SOLID, FILLER) or not (found := reading.peek(_SOLID)):
        return None
    kind = found[0].lower()
    reading.expect_one(kind)
    reading.ignore_colour()
    reading.take("‹3›[ -]?(?:d|dimensional)")
    take_writing(reading)
    figure = Figure()
    if kind in ("cylinder", "cone", "sphere"):
        _round(reading, figure, kind)
    elif "pyramid" in kind:
        _pyramid(reading, figure)
    else:
        _prism(reading, figure, kind)
    reading.take_all(kind)
    if reading.unread(FILLER) and not figure.names:
        reading.pass_over(_SOLID, FILLER)
        return None
    reading.notes.append("Dashed lines are hidden edges, or lines inside the solid.")
    return reading.finish(figure.draw, filler=FILLER)


def _scaled(reading: Reading, given: list[float | None], usual: list[float]) -> list[float]:
    drawn, true = proportions(given, usual, 3)
    reading.notes += [NOT_TO_SCALE] * (not true)
    return drawn


def _behind(point: XY, depth: float) -> XY:
    return point[0] + DEPTH[0] * depth, point[1] + DEPTH[1] * depth


def _prism(reading: Reading, figure: Figure, kind: str) -> None:
    """`given` is the width of the front, the depth, and the height."""
    given: list[Measure | None] = [*take_dimensions(reading)]
    if found := reading.take("(?:sides|edges){IS}({MEASURE}{AND}{MEASURE}{AND}{MEASURE})"):
        given = [*measures(found[1])]
    if len(given) == 2 or (kind == "cube" and len(set(given)) > 1):
        raise Declined(f"These are not the three dimensions of a {kind}; correct them.")
    if not given and kind == "cube":
        edge = take_measure(
            reading, "(?:each |all |‹3› )?(?:sides?|edges?)(?: lengths?)?|length", "on each side"
        )
        bare = None if edge else reading.take("({LENGTH})(?= cube)")
        given = [Measure.of(bare[1]) if bare else edge] * 3
    elif not given:
        long, wide = (
            take_measure(reading, "length", "long"),
            take_measure(reading, "width|breadth|base", "wide"),
        )
        deep, high = take_measure(reading, "depth", "deep"), take_measure(reading, "height", "high|tall")
        if long and wide and deep and high:
            raise Declined(f"A {kind} has only three dimensions; correct it.")
        given = [long or wide, deep, high or (wide if long else None)] if deep else [long, wide, high]
        given = [given[1], given[0], given[2]] if kind == "triangular prism" and not deep else given
    width, depth, height = _scaled(
        reading, sizes(*given), [1, 1, 1] if kind == "cube" else [1, 1.5 if "tri" in kind else 0.7, 0.7]
    )
    front: list[XY] = [(0, 0), (width, 0), (width, height), (0, height)]
    if kind == "triangular prism":
        front[2:] = [(width / 2, height)]
    # The depth is foreshortened further where a hidden edge would run close beside a front one.
    depth *= max(
        (1, 0.8, 0.65),
        key=lambda share: min(
            abs(depth * share * DEPTH[0] - width), abs(depth * share * DEPTH[1] - height), 0.09
        ),
    )
    back = [_behind(corner, depth) for corner in front]
    figure.polygon(front)
    figure.line(front[1], *back[1:], front[-1])
    if len(front) == 4:
        figure.line(front[2], back[2])
    for end in (front[0], back[1], back[-1]):
        figure.line(back[0], end, role="hidden", dashed=True)
    texts = [each.text if each else None for each in given]
    figure.name_side(texts[0], front[0], front[1])
    figure.name_side(texts[1], front[1], back[1])
    if len(front) == 4:
        figure.name_side(texts[2], front[3], front[0])
    elif texts[2]:
        figure.line((-0.1, 0), (-0.1, height), role="mark")
        figure.name_side(texts[2], (-0.1, height), (-0.1, 0))
        reading.notes.append("The line at the left gives the height of the triangle.")


def _pyramid(reading: Reading, figure: Figure) -> None:
    reading.take("with a square base")
    high = take_measure(reading, "(?<!slant )height", "high|tall")
    edge = take_measure(reading, "(?:base )?(?:sides?|edges?)(?: lengths?)?|base")
    side, height = _scaled(reading, sizes(edge, high), [1, 1])
    near: list[XY] = [(0, 0), (side, 0)]
    far = [_behind(corner, side) for corner in near]
    foot = _behind((side / 2, 0), side / 2)
    apex = foot[0], foot[1] + max(height, side * 0.7)
    reading.notes += [NOT_TO_SCALE] * (height < side * 0.7)
    figure.line(apex, *near, far[1], apex, near[1])
    for end in (near[0], far[1], apex):
        figure.line(far[0], end, role="hidden", dashed=True)
    figure.name_side(text_of(edge), *near)
    if high:
        figure.line(apex, foot, role="detail", dashed=True)
        figure.dots.append(foot)
        figure.names.append((high.text, (foot[0], foot[1] + side * 0.25), (-1, 0)))


def _round(reading: Reading, figure: Figure, kind: str) -> None:
    radius, diameter = (
        take_measure(reading, "(?:base )?radius"),
        take_measure(reading, "(?:base )?diameter", "across|wide"),
    )
    slant = take_measure(reading, "slant(?: height| length)?") if kind == "cone" else None
    high = take_measure(reading, "height|length", "high|tall|long") if kind != "sphere" else None
    r, d, s, h = sizes(radius, diameter, slant, high)
    if r and d and not math.isclose(2 * r, d, rel_tol=TOLERANCE):
        raise Declined("The diameter is not twice the radius; correct one of them.")
    r = r or (d and d / 2)
    if s and (
        s <= max(r or 0, h or 0) or (r and h and not math.isclose(math.hypot(r, h), s, rel_tol=TOLERANCE))
    ):
        raise Declined("The cone's radius, height and slant height do not agree; correct one of them.")
    h = h or (math.sqrt(s * s - r * r) if s and r else None)
    width, height = _scaled(reading, [r and 2 * r, h], [1, 1.15])
    if height < width * 0.55:
        height = width * 0.55
        reading.notes.append(NOT_TO_SCALE)
    r, centre = width / 2, (0.0, height if kind == "cylinder" else 0)
    figure.line(*ellipse((0, 0), r, 180, 360, SQUASH), role="detail" if kind == "sphere" else "outline")
    figure.line(*ellipse((0, 0), r, 0, 180, SQUASH), role="hidden", dashed=True)
    if kind == "sphere":
        figure.line(*ellipse((0, 0), r))
    elif kind == "cylinder":
        figure.line(*ellipse(centre, r, squash=SQUASH))
        figure.line((-r, 0), (-r, height))
        figure.line((r, 0), (r, height))
        figure.name_side(text_of(high), (r, 0), (r, height))
    else:
        figure.line((-r, 0), (0, height), (r, 0))
        figure.name_side(text_of(slant), (r, 0), (0, height))
        if high:
            figure.line((0, height), (0, 0), role="detail", dashed=True)
            figure.names.append((high.text, (0, r * SQUASH + height * 0.14), (-1, 0)))
    if across := radius or diameter:
        figure.line((0 if radius else -r, centre[1]), (r, centre[1]), role="detail")
        figure.dots.append(centre)
        figure.names.append((across.text, (r * 0.35, centre[1]), (0, 1 if kind == "cylinder" else -1)))
    if radius and diameter:
        reading.doubts.append("The radius is labelled, and the diameter is not.")
