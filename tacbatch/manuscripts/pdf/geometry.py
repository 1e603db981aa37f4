"""Boxes in points, with y growing downwards, in a frame turned so that some text reads left to right."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def __or__(self, other: "Box") -> "Box":
        return Box(
            min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3])
        )

    def __and__(self, other: "Box") -> "Box":
        """Has a negative width or height if they do not meet."""
        return Box(
            max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3])
        )

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def meets(self, other: "Box") -> bool:
        return self[0] <= other[2] and other[0] <= self[2] and self[1] <= other[3] and other[1] <= self[3]

    def holds(self, other: "Box") -> bool:
        return self[0] <= other[0] and self[1] <= other[1] and other[2] <= self[2] and other[3] <= self[3]

    def gaps(self, other: "Box") -> tuple[float, float]:
        """The space between them, across and down. Each is negative where they overlap that way."""
        shared = self & other
        return -shared.width, -shared.height

    def turned(self, quarters: int) -> "Box":
        """The same place after the page is turned clockwise."""
        box = self
        for _ in range(quarters % 4):
            box = Box(-box.bottom, box.left, -box.top, box.right)
        return box

    def flipped(self) -> "Box":
        """Between the unturned frame and PDF's own left, bottom, right, top."""
        return Box(self.left, -self.bottom, self.right, -self.top)


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
