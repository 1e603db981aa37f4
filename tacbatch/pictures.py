"""The picture route's last step: the engine's ink for each thing in a scene becomes one Graphic.

The network draws each thing once. Layout repeats it, so a count is always exact.
"""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacbatch.captions.scene import Item, Scene, describe
from tacbatch.drawing.model import Drawing, Graphic, Room
from tacbatch.drawing.placing import bounds, moved
from tacbatch.drawing.vectorise import vectorise

GAP_MM = 12.0  # between two things, so that a finger can count them
PATCHES = {"spotted": "spots", "striped": "stripes"}


def picture_graphic(scene: Scene, inks: Mapping[str, NDArray[np.bool_]]) -> Graphic:
    """`inks` holds the engine's picture for each item's prompt."""
    drawings = [vectorise(inks[item.drawing.prompt]) for item in scene.items]
    notes = [
        note for item, drawing in zip(scene.items, drawings, strict=True) for note in _notes(item, drawing)
    ]
    if len(scene.items) > 1:
        notes = [f"In reading order: {', '.join(map(describe, scene.items))}.", *notes]
    views = {item.drawing.view for item in scene.items}
    if len(views) == 1 and (view := views.pop()) not in ("", scene.view):
        notes = [f"{view.capitalize()} view.", *notes]  # SM-4
    groups = [[drawing] * item.count for item, drawing in zip(scene.items, drawings, strict=True)]
    part = functools.partial(_arrange, groups, scene.place)
    return Graphic((part,), (*dict.fromkeys(notes), *scene.notes), scene.doubts)


def _notes(item: Item, drawing: Drawing) -> list[str]:
    patches = PATCHES.get(item.drawing.attribute)
    return [f"The {patches} are textured."] if patches and drawing.areas else []


def _arrange(groups: Sequence[Sequence[Drawing]], place: str, room: Room) -> Drawing:
    """A grid of equal cells, in the shape that makes the things largest."""
    things = [drawing for group in groups for drawing in group]
    boxes = [bounds(drawing) for drawing in things]
    width, height = (max(box[axis + 2] - box[axis] for box in boxes) for axis in (0, 1))

    def scale_of(cells: list[tuple[int, int]]) -> float:
        columns, rows = (max(cell[axis] for cell in cells) + 1 for axis in (0, 1))
        across = (room.width - GAP_MM * (columns - 1)) / (columns * width)
        return min(across, (room.height - GAP_MM * (rows - 1)) / (rows * height))

    counts = [len(group) for group in groups]
    cells = max((_cells(counts, place, wrap) for wrap in range(len(things), 0, -1)), key=scale_of)
    gap = GAP_MM / max(scale_of(cells), 0.05)
    placed = []
    for drawing, (left, _, right, bottom), (column, row) in zip(things, boxes, cells, strict=True):
        # Centred, and standing on the bottom of its cell.
        shift = column * (width + gap) + (width - left - right) / 2, row * (height + gap) + height - bottom
        placed.append(moved(drawing, functools.partial(np.add, shift)))
    return Drawing(
        lines=tuple(line for drawing in placed for line in drawing.lines),
        areas=tuple(area for drawing in placed for area in drawing.areas),
        points=tuple(replace(point, role="feature") for drawing in placed for point in drawing.points),
    )


def _cells(counts: Sequence[int], place: str, wrap: int) -> list[tuple[int, int]]:
    """Each thing's column and row, with `wrap` to a row. Placed groups never share a row, or a column."""
    if place in ("", "row"):
        wrap = sum(counts) if place else wrap
        return [(index % wrap, index // wrap) for index in range(sum(counts))]
    cells: list[tuple[int, int]] = []
    first = 0
    for count in counts:
        cells += [(index % wrap, first + index // wrap) for index in range(count)]
        first += math.ceil(count / wrap)
    return cells if place == "above" else [(row, column) for column, row in cells]
