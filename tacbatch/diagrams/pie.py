"""Pie charts: true angles, no shading, and every name outside the rim (PI-1, PI-3)."""

from dataclasses import dataclass

from tacbatch.diagrams.sketch import EDGE, Sketch, circle, polar, require, towards
from tacbatch.drawing.model import Drawing, Room
from tacbatch.errors import Declined

MAX_SECTORS = 12
MIN_RADIUS, MAX_RADIUS = 45.0, 75.0


@dataclass(frozen=True)
class Pie:
    """Sectors as (label, size), clockwise from the top."""

    sectors: tuple[tuple[str, float], ...]
    start: float = 0  # degrees clockwise from the top

    def __post_init__(self) -> None:
        if not self.sectors or not all(size > 0 for _, size in self.sectors):
            raise Declined("Every sector of a pie chart needs a value above zero; correct the values.")
        if len(self.sectors) > MAX_SECTORS:
            raise Declined(f"A pie chart of over {MAX_SECTORS} sectors cannot be read by touch; use a table.")

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        limit = room.width / 2 - MIN_RADIUS - sketch.gap - EDGE
        names = [sketch.wrap(name, min(limit, 60)) for name, _ in self.sectors]
        margin = min(limit, max(sketch.width(name) for name in names)) + sketch.gap + EDGE
        headroom = max(sketch.height(name) for name in names) + sketch.gap + sketch.room.line_pitch
        radius = min(MAX_RADIUS, room.width / 2 - margin, room.height / 2 - headroom)
        require(radius >= MIN_RADIUS - 0.01, "the pie chart")
        centre = (margin + radius, headroom + radius)
        sketch.line(circle(centre, radius))
        total = sum(size for _, size in self.sectors)
        angle = 90 - self.start
        for name, (_, size) in zip(names, self.sectors, strict=True):
            sweep = 360 * size / total
            if len(self.sectors) > 1:
                sketch.line([centre, polar(centre, radius, angle)], "detail")
            if name:
                rim = polar(centre, radius, angle - sweep / 2)
                sketch.name(name, rim, towards(centre, rim))
            angle -= sweep
        return sketch.finish()
