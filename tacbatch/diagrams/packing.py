"""Arranges separate things in reading order."""

import math
from collections.abc import Sequence

from tacbatch.drawing.model import XY


def flow(sizes: Sequence[XY], width: float, gap: float) -> tuple[list[XY], float]:
    """Each thing's top left corner, in rows no wider than `width`, and the height that they take."""
    corners = []
    left = top = bottom = 0.0
    for across, down in sizes:
        if across > width:
            return [], math.inf
        if left + across > width:
            left, top = 0, bottom + gap
        corners.append((left, top))
        left, bottom = left + across + gap, max(bottom, top + down)
    return corners, bottom
