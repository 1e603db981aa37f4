"""Puts arrowheads on the lines that they belong to."""

from dataclasses import replace

import numpy as np
import shapely
from shapely.ops import substring

from tacbatch.artwork.markers import Head
from tacbatch.artwork.parts import Trace
from tacbatch.drawing.curves import Points, heading, length, trim


def with_heads(traces: list[Trace], heads: list[Head]) -> list[Trace]:
    """Give each head to the line that comes in behind it. A line with a head part-way along becomes two."""
    owned: dict[Trace, list[Head]] = {trace: [] for trace in traces}
    shapes = [trace.shape for trace in traces]
    for head in heads if traces else ():
        behind = shapely.points([head.tip - head.way * head.length * back for back in (1.1, 1.6)])
        gaps = shapely.distance(shapes, behind[:, None]).sum(0)
        if gaps.min() < 3 * head.length:
            owned[traces[int(gaps.argmin())]].append(head)
    return [piece for trace, own in owned.items() for piece in (_cut(trace, own) if own else [trace])]


def _cut(trace: Trace, heads: list[Head]) -> list[Trace]:
    shape = trace.shape
    cuts = []
    for head in heads:
        tip, behind = (
            shape.project(shapely.Point(head.tip - head.way * head.length * back)) for back in (0, 2)
        )
        cuts.append((tip, tip > behind if abs(tip - behind) > 1 else tip > shape.length / 2, head))
    cuts.sort(key=lambda cut: cut[0])
    overshoot = 0.6 * max(head.length for head in heads)
    pieces = []
    for before, after in zip([None, *cuts], [*cuts, None], strict=True):
        first = before[2] if before and not before[1] else None
        last = after[2] if after and after[1] else None
        start, stop = before[0] if before else 0, after[0] if after else shape.length
        if stop - start > (1 if first or last else overshoot):
            points = shapely.get_coordinates(substring(shape, start, stop))
            points = _to_tip(_to_tip(points, last)[::-1], first)[::-1]
            pieces.append(
                replace(
                    trace,
                    points=points,
                    heads=(first is not None, last is not None),
                    head_length=overshoot / 0.6,
                )
            )
    return pieces


def _to_tip(points: Points, head: Head | None) -> Points:
    """The skeleton wanders inside a head, so the shaft goes straight from its base to its tip."""
    if head is None:
        return points
    inside = head.length - float((head.tip - points[-1]) @ head.way)
    shaft = trim(points, 0, float(np.clip(inside, 0, 0.6 * length(points))))
    onward = heading(shaft, head.length)
    reach = float((head.tip - shaft[-1]) @ onward)
    straight_on = shaft[-1] + onward * reach
    return np.vstack(
        [shaft, straight_on if reach > 0 and np.hypot(*(straight_on - head.tip)) < 2.5 else head.tip]
    )
