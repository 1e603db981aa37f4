"""Measures a tracing against its print's edges, which an edge detector finds without the tracer's help."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from tacbatch.artwork.ink import Scale, patches
from tacbatch.artwork.parts import Parts
from tacbatch.artwork.words import Word
from tacbatch.drawing.curves import Points, at, resample
from tacbatch.drawing.outlines import covered
from tacbatch.drawing.skeleton import grow, sample

LEAST_KEPT = 0.85
MOST_INVENTED = 0.08
_PLAIN, _FAINT = 30, 9  # steps in a channel: an edge that must be kept, and one that can excuse a line
_NOTICEABLE_MM = 5  # of edge lost in one place


@dataclass(frozen=True)
class Match:
    kept: float  # the share of the print's edges that the tracing follows
    invented: float  # the share of the tracing that follows none
    edges: int  # in pixels, to weigh one panel against another
    losses: tuple[Points, ...]  # the middle of each stretch that is lost, longest first


def compare(rgb: np.ndarray, parts: Parts, scale: Scale, set_aside: Sequence[shapely.Geometry] = ()) -> Match:
    """`set_aside` is print that is left out on purpose, such as a grid."""
    slack = 0.55 * scale.mm + scale.grain
    smooth = cv2.GaussianBlur(rgb, (0, 0), 0.5 * scale.grain + 0.4)
    gain = 3.2 / (0.55 * scale.grain + 0.6)  # Sobel's response to a step of one level, once blurred
    edges = cv2.Canny(smooth, 0.7 * _PLAIN * gain, _PLAIN * gain, L2gradient=True) > 0
    faint = cv2.Canny(smooth, _FAINT * gain / 2, _FAINT * gain / 2, L2gradient=True) > 0
    drawn = np.zeros(edges.shape, np.uint8)
    for trace in parts.traces:
        cv2.polylines(
            drawn, [np.rint(trace.points).astype(np.int32)], False, (1,), round(trace.width + 2 * slack)
        )
        for points, head in zip((trace.points, trace.points[::-1]), trace.heads, strict=True):
            if head:
                reach = trace.head_length
                cv2.circle(
                    drawn,
                    at(points, np.array([0.6 * reach]))[0].astype(int).tolist(),
                    round(0.85 * reach + slack),
                    (1,),
                    -1,
                )
    for corner in (
        point for t in parts.traces if len(t.points) < 30 for point in t.points[1 - t.closed : -1]
    ):
        cv2.circle(
            drawn, corner.astype(int).tolist(), round(2 * scale.mm), (1,), -1
        )  # print mitres its corners
    for dot in parts.dots:
        cv2.circle(drawn, dot.at.astype(int).tolist(), round(1.5 * dot.radius + slack), (1,), -1)
    excused = covered(
        shapely.get_parts([shape.buffer(slack) for shape in (*set_aside, *parts.redrawn)]), edges.shape
    )
    edges &= ~excused | (drawn > 0)
    lost = edges & (drawn == 0)
    support = cv2.distanceTransform((~faint).astype(np.uint8), cv2.DIST_L2, 3) * ~excused
    astray = [
        sample(support, resample(t.points)) > t.width / 2 + 2 * slack for t in parts.traces if not t.dashed
    ]
    stretches = sorted(
        ((int(p.of(lost).sum()), p) for p in patches(grow(lost, scale.mm))), key=lambda pair: -pair[0]
    )
    return Match(
        1 - float(lost.sum() / max(1, edges.sum())),
        float(np.concatenate([[False], *astray]).mean()),
        int(edges.sum()),
        tuple(patch.centre for size, patch in stretches if size > _NOTICEABLE_MM * scale.mm),
    )


def where(point: np.ndarray, words: Sequence[Word], shape: tuple[int, ...]) -> str:
    """A place, in words that a transcriber can find it by."""
    across, down = np.clip(np.asarray(point) * 3 // shape[1::-1], 0, 2).astype(int)
    part = f"{('top', '', 'bottom')[down]} {('left', '', 'right')[across]}".strip() or "centre"
    nearest = min(words, key=lambda word: float(word.distance(point)), default=None)
    near = nearest and nearest.distance(point) < max(shape) / 8
    return f'{part}, near "{nearest.text}"' if nearest and near else part


def doubts_about(match: Match, words: Sequence[Word], shape: tuple[int, ...]) -> list[str]:
    places = list(dict.fromkeys(where(place, words, shape) for place in match.losses))
    listed = "; ".join(places[:4]) + ("; and elsewhere" if len(places) > 4 else "")
    doubts = []
    if match.kept < LEAST_KEPT:
        doubts.append(
            f"Only {match.kept:.0%} of the print's linework was traced. Compare with print: "
            f"{listed or 'throughout'}."
        )
    elif places:
        doubts.append(f"Marks in print were not traced: {listed}.")
    if match.invented > MOST_INVENTED:
        doubts.append(
            f"{match.invented:.0%} of the traced lines follow nothing in print: delete any that mislead."
        )
    return doubts
