"""Lays one drawing out in its room: its size, its marks, its labels and what its key must hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import shapely

from tacbatch.drawing.model import XY, Area, Box, Drawing, KeyEntry, Label
from tacbatch.drawing.simplify import Spacing, simplify
from tacbatch.errors import Declined
from tacbatch.sheets import textures
from tacbatch.sheets.clearing import clear_grid, clear_round_points, footprint
from tacbatch.sheets.fitting import fit, tidy
from tacbatch.sheets.geometry import CLEAR, bounds, enclose, moved_mark, moved_run, polygon, reach, widen
from tacbatch.sheets.keys import SAMPLE_SIZE
from tacbatch.sheets.labels import LEAD_LENGTHS, Placed, Placer
from tacbatch.sheets.lettering import Lettering, plain
from tacbatch.sheets.model import Mark, Medium, Profile, Run, Texture
from tacbatch.sheets.pens import (
    MOST_KINDS,
    Pens,
    enlarged_features,
    point_sizes,
    smallest_dot,
    symbol,
    with_dashes,
)
from tacbatch.sheets.text import Words

MOST_NAMED = 6  # labels quoted in one doubt


@dataclass
class Layout:
    """A drawing laid out, in its own coordinates."""

    marks: list[Mark]
    runs: list[Run]
    extent: Box
    heading: str | None
    scale: float | None  # None for an exact drawing
    labels: list[str] = field(default_factory=list)
    samples: list[tuple[list[Mark], str]] = field(
        default_factory=list
    )  # for the key, drawn on the first line
    codes: list[tuple[Words, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    unlabelled: int = 0

    @property
    def size(self) -> XY:
        """Its width and height."""
        return self.extent[2] - self.extent[0], self.extent[3] - self.extent[1]

    def moved_to(self, corner: XY, medium: Medium) -> tuple[list[Mark], list[Run]]:
        """Its marks and runs with their top left at `corner` (PG-6), moved by whole dots on an embosser."""
        dx, dy = corner[0] - self.extent[0], corner[1] - self.extent[1]
        if medium.grid:
            dx, dy = (math.ceil(shift / medium.grid.pitch - 1e-6) * medium.grid.pitch for shift in (dx, dy))
        return [moved_mark(mark, (dx, dy)) for mark in self.marks], [
            moved_run(run, (dx, dy)) for run in self.runs
        ]


def line_spacing(width: float, medium: Medium) -> float:
    """How far apart the centres of two lines must be to feel separate (SP-1)."""
    return CLEAR + 2 * reach(width, medium)


def lay_out(drawing: Drawing, room: XY, lettering: Lettering, profile: Profile, last_chance: bool) -> Layout:
    """Tries the labels as words, then as codes if words cost detail, or leave a label out or far away."""
    drawing = tidy(drawing, lettering)
    lettering.codebook.reserve(label.text for label in drawing.labels)
    best, strain = _attempt(drawing, room, lettering, profile, prefer_codes=False)
    if best.doubts and not last_chance:
        return best  # a whole sheet will serve it better than codes
    if strain and any(lettering.coded(label) for label in drawing.labels if label.side is None):
        coded, coded_strain = _attempt(drawing, room, lettering, profile, prefer_codes=True)
        if coded_strain < strain:
            return coded
    return best


def _attempt(
    drawing: Drawing, room: XY, lettering: Lettering, profile: Profile, prefer_codes: bool
) -> tuple[Layout, float]:
    """A layout, and how badly its labels fared."""
    medium = profile.medium
    layout = Layout([], [], (0, 0, 0, 0), drawing.heading, None)
    too_fine = False
    if not drawing.exact:
        drawing, layout.scale = fit(drawing, room, lettering, prefer_codes)
        simplified = simplify(drawing, _spacing(drawing, medium))
        drawing, too_fine = simplified.drawing, bool(simplified.doubts)
        layout.notes += simplified.notes
        layout.doubts += simplified.doubts
    pens = Pens(drawing, medium)
    if pens.exhausted:
        layout.doubts.append(
            f"It needs more than {MOST_KINDS} line styles, so some lines feel alike; merge some."
        )
    strokes = [
        *map(pens.line, drawing.lines),
        *(mark for arrow in drawing.arrows for mark in pens.arrow(arrow)),
    ]
    drawing = replace(drawing, points=tuple(enlarged_features(drawing.points, strokes, medium)))
    sizes = point_sizes(drawing.points, medium)
    points = [symbol(point, size, medium) for point, size in zip(drawing.points, sizes, strict=True)]
    grid = [mark for mark in strokes if mark.role == "grid"]
    heads = [mark for mark in strokes if mark.role == "arrowhead"]
    lines = clear_round_points(
        [mark for mark in strokes if mark.role not in ("grid", "arrowhead")], points, medium
    )

    boxes = [bounds(mark, reach(mark.width, medium)) for mark in [*strokes, *points]]
    boxes += [bounds(Mark("area", (area.outline,), 0), reach(0.9, medium)) for area in drawing.areas]
    if not boxes:
        raise Declined("Nothing in it is large enough to feel; supply larger or simpler art.")
    margin = reach(medium.weights["lead"], medium)  # a lead line may start at any anchor
    boxes += [bounds(Mark("lead", ((label.at,),), 0), margin) for label in drawing.labels]
    placer = Placer([*lines, *heads, *points], enclose(boxes), room, lettering)
    lost = placer.place_all(drawing, prefer_codes)
    leads = [Mark("lead", (p.lead,), medium.weights["lead"], layer="leads") for p in placer.placed if p.lead]
    leads = clear_round_points(leads, points, medium)

    if grid or drawing.areas:
        taken = [shapely.box(*placed.box) for placed in placer.placed] + [
            footprint(mark, medium) for mark in points
        ]
        keep_out = widen(shapely.union_all(taken), CLEAR)
        bars = shapely.union_all([polygon(area.outline) for area in drawing.areas if area.role == "bar"])
        hidden = keep_out.union(widen(bars, CLEAR + reach(medium.weights["outline"], medium)))
        grid = clear_grid(grid, hidden, [*lines, *heads, *leads], medium)
        layout.marks += _fill(drawing, [*grid, *lines, *heads, *leads], keep_out, medium, layout)
    layout.marks += with_dashes([*grid, *lines, *heads, *points, *leads], medium)
    layout.extent = placer.extent
    _record_labels(layout, placer.placed, lost, medium)
    _record_key(layout, drawing, pens, profile)
    long_leads = sum(math.dist(*p.lead) > LEAD_LENGTHS[-1] + 1 for p in placer.placed if p.lead)
    return layout, len(lost) + sum(p.blurred for p in placer.placed) / 2 + long_leads / 3 + too_fine


def _spacing(drawing: Drawing, medium: Medium) -> Spacing:
    pens = Pens(drawing, medium)
    lines = [*drawing.lines, *(arrow.shaft for arrow in drawing.arrows)]
    widest = max((pens.line(line).width for line in lines), default=medium.weights["outline"])
    dot = 2 * reach(smallest_dot(medium), medium)
    return Spacing(CLEAR, line_spacing(widest, medium), dot, medium.head_length)


def _palette(areas: Sequence[Area], medium: Medium) -> dict[int, Texture]:
    """The texture for each number. Small numbers keep theirs on every sheet of a figure (AR-4)."""
    numbers = sorted({area.texture for area in areas})
    if all(0 <= number < len(medium.textures) for number in numbers):
        return {number: medium.textures[number] for number in numbers}
    return dict(zip(numbers, medium.textures, strict=False))


def _fill(
    drawing: Drawing, lines: list[Mark], keep_out: shapely.Geometry, medium: Medium, layout: Layout
) -> list[Mark]:
    palette = _palette(drawing.areas, medium)
    areas = [(area, palette[area.texture]) for area in drawing.areas if area.texture in palette]
    if len(areas) < len(drawing.areas):
        layout.doubts.append(
            f"It needs more than {MOST_KINDS} textures, so some areas are smooth; merge some."
        )
        layout.notes.append("Some shaded areas are left smooth.")
    keyed = any(entry.kind == "texture" for entry in drawing.key)
    filling = textures.fill_areas(
        areas, lines, keep_out, medium, may_be_solid=not keyed and len(palette) == 1
    )
    if filling.unfilled:
        count = len(filling.unfilled)
        layout.doubts.append(
            f"{count} shaded {'area is' if count == 1 else 'areas are'} too small for a texture "
            "and left smooth; add labels, or use larger paper."
        )
        layout.notes.append("The smallest shaded areas are left smooth.")
    return filling.marks


def _record_labels(layout: Layout, placed: list[Placed], lost: list[Label], medium: Medium) -> None:
    # Reading order: by line of braille, then from the left.
    for each in sorted(
        placed, key=lambda each: (round(each.box[1] / medium.braille.line_pitch), each.box[0])
    ):
        layout.runs += each.runs(medium)
        layout.labels.append(plain(each.label))
        entry = (each.block.lines[0], plain(each.label))
        if each.block.coded and entry not in layout.codes:
            layout.codes.append(entry)
    if moved := [
        each.label for each in placed if each.displaced and each.label.role == "value" and not each.lead
    ]:
        layout.doubts.append(
            f"There was no room at its tick for {_quoted(moved)}; check where it now stands."
        )
    if lost:
        layout.unlabelled = len(lost)
        layout.doubts.append(f"There was no room for {_quoted(lost)}; split the figure, or use larger paper.")
        layout.notes.append(f"These labels are left out: {'; '.join(dict.fromkeys(map(plain, lost)))}.")


def _quoted(labels: Sequence[Label]) -> str:
    named = ", ".join(f"“{plain(label)}”" for label in labels[:MOST_NAMED])
    more = f" and {len(labels) - MOST_NAMED} more" if len(labels) > MOST_NAMED else ""
    return f"the label{'s' * (len(labels) > 1)} {named}{more}"


def _record_key(layout: Layout, drawing: Drawing, pens: Pens, profile: Profile) -> None:
    order = ("texture", "line", "symbol")  # KY-7
    for entry in sorted(drawing.key, key=lambda entry: order.index(entry.kind)):
        if sample := _sample(entry, drawing, pens, profile):
            layout.samples.append((sample, entry.text))
            layout.labels.append(" ".join(entry.text.split()))
        else:
            layout.doubts.append(
                f"The key entry “{entry.text}” is left out, as nothing on the sheet shows it."
            )


def _sample(entry: KeyEntry, drawing: Drawing, pens: Pens, profile: Profile) -> list[Mark]:
    """What stands before an entry in the key, as if on the sheet's first line (KY-12)."""
    medium, (left, top) = profile.medium, profile.origin
    width, height = SAMPLE_SIZE
    if medium.grid:
        width, height = (round(side / medium.grid.pitch - 0.01) * medium.grid.pitch for side in SAMPLE_SIZE)
    if entry.kind == "symbol":
        for point, size in zip(drawing.points, point_sizes(drawing.points, medium), strict=True):
            if point.symbol == entry.which:
                size = min(size, height)
                return [
                    symbol(replace(point, at=(left + width / 2, top + size / 2), role="point"), size, medium)
                ]
        return []
    if entry.kind == "line":
        level = top + medium.braille.dot_pitch
        mark = pens.sample(int(entry.which), ((left, level), (left + width, level)))
        return with_dashes([mark], medium) if mark else []
    texture = _palette(drawing.areas, medium).get(int(entry.which))
    return [textures.sample(texture, (left, top), (width, height), medium)] if texture else []
