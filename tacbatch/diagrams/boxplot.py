"""Box plots, level, over one axis."""

from dataclasses import dataclass

from tacbatch.diagrams.axes import Scale, baseline, depth_below
from tacbatch.diagrams.sketch import EDGE, HALF_TICK, Sketch, box, require
from tacbatch.drawing.model import Drawing, Point, Room
from tacbatch.errors import Declined

MIN_BOX, MAX_BOX = 15.0, 30.0


@dataclass(frozen=True)
class Box:
    five: tuple[float, ...]  # minimum, lower quartile, median, upper quartile, maximum
    name: str | None = None
    outliers: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if len(self.five) != 5 or list(self.five) != sorted(self.five):
            raise Declined(
                "A box plot needs its minimum, lower quartile, median, upper quartile and maximum, "
                "each no less than the one before."
            )


@dataclass(frozen=True)
class BoxPlot:
    boxes: tuple[Box, ...]
    scale: Scale | None = None

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        values = [value for each in self.boxes for value in each.five + each.outliers]
        scale = self.scale or Scale.around(values, zero=False)
        spacing = (
            sketch.room.line_pitch + sketch.gap * 2
            if any(each.name for each in self.boxes)
            else sketch.gap * 2
        )
        free = room.height - depth_below(sketch, scale.title, sketch.gap * 5) - HALF_TICK - sketch.gap - EDGE
        height = min(MAX_BOX, free / len(self.boxes) - spacing)
        require(height >= MIN_BOX, f"{len(self.boxes)} box plots")
        axis = baseline(sketch, scale, (height + spacing) * len(self.boxes) + HALF_TICK + sketch.gap + 1)
        for index, each in enumerate(self.boxes):
            top = spacing + (height + spacing) * index
            middle = top + height / 2
            low, q1, median, q3, high = (axis.at(value) for value in each.five)
            sketch.shape(box(q1, top, q3 - q1, height))
            sketch.line([(median, top), (median, top + height)], "data")
            for end, hinge in ((low, q1), (high, q3)):
                if end != hinge:
                    sketch.line([(end, middle), (hinge, middle)])
                    sketch.line([(end, middle - HALF_TICK), (end, middle + HALF_TICK)], "tick")
            sketch.points += [Point((axis.at(value), middle)) for value in set(each.outliers)]
            if each.name:
                sketch.name(each.name, ((q1 + q3) / 2, top), (0, -1))
        return sketch.finish()
