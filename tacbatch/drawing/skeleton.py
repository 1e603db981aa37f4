"""Turns an ink mask into centre lines that run on through their junctions."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, pairwise

import cv2
import numpy as np
from skimage.morphology import skeletonize

from tacbatch.drawing.curves import Points, heading, length, trim, unit

FREE = -1  # an end that meets nothing
_STRAIGHT_ON = np.cos(np.radians(42))  # two arms this well aligned are one line
_SHALLOW = np.cos(np.radians(65))
_SHALLOW_REACH = 7  # stroke widths that two lines share where they cross at a shallow angle


@dataclass
class Stroke:
    """Skeleton points, not yet smoothed, and the junction at each end."""

    points: Points
    start: int = FREE
    end: int = FREE
    closed: bool = False

    def reversed(self) -> "Stroke":
        return Stroke(self.points[::-1], self.end, self.start, self.closed)


def depth_of(mask: np.ndarray) -> np.ndarray:
    """Each pixel's distance from the paper."""
    padded = np.pad(mask, 1).astype(np.uint8)
    return cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_5)[1:-1, 1:-1]


def disc(radius: float) -> np.ndarray:
    reach = max(1, int(radius))
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    return (x * x + y * y <= max(radius, 1) ** 2 + 0.5).astype(np.uint8)


def grow(mask: np.ndarray, radius: float) -> np.ndarray:
    return cv2.dilate(mask.astype(np.uint8), disc(radius)) > 0


def sample(image: np.ndarray, points: Points) -> np.ndarray:
    """The pixels under some points. Pixel (0, 0) is centred on the point (0, 0)."""
    x, y = np.rint(points).astype(int).T
    return image[np.clip(y, 0, image.shape[0] - 1), np.clip(x, 0, image.shape[1] - 1)]


def stroke_width(skeleton: np.ndarray, depth: np.ndarray, percentile: float = 50) -> float:
    return max(1.0, 2 * float(np.percentile(depth[skeleton], percentile)) - 0.5) if skeleton.any() else 1.0


def thin(mask: np.ndarray) -> np.ndarray:
    # The default method eats diagonal strokes from their ends.
    return np.asarray(skeletonize(mask, method="lee"), bool)


def centre_lines(skeleton: np.ndarray, depth: np.ndarray, width: float) -> list[Stroke]:
    """Follow a skeleton, dropping the spurs that thinning leaves and carrying each line through junctions."""
    edges, places = _follow(skeleton)
    radius = sample(depth, places) if len(places) else np.zeros(0)
    edges = _splice(_prune(_splice(_prune(edges, radius, depth)), radius, depth))
    edges = _contract(_sharpen(edges, radius, width), radius, width)
    for edge in edges:
        limit = length(edge.points) / 3
        cuts = [0 if node == FREE else min(1.2 * radius[node], limit) for node in (edge.start, edge.end)]
        edge.points = trim(edge.points, *cuts)
    return _chain(edges, _straightest_pairs(edges, width))


def _follow(skeleton: np.ndarray) -> tuple[list[Stroke], Points]:
    """The runs of pixels between ends and junctions, and where each junction is."""
    padded = np.pad(skeleton, 1)
    row, flat = padded.shape[1], padded.ravel()
    pixels = np.flatnonzero(flat)
    links: dict[int, list[int]] = {pixel: [] for pixel in pixels.tolist()}
    for step in (1, row, row - 1, row + 1):
        joined = flat[pixels + step]
        if step not in (1, row):  # a diagonal counts only where no square step goes round it
            joined &= ~flat[pixels + row] & ~flat[pixels + step - row]
        for pixel in pixels[joined].tolist():
            links[pixel].append(pixel + step)
            links[pixel + step].append(pixel)
    stops = {pixel for pixel, near in links.items() if len(near) != 2}
    junctions = {pixel: n for n, pixel in enumerate(p for p, near in links.items() if len(near) > 2)}

    def place(run: list[int]) -> Points:
        y, x = np.divmod(np.array(run, int), row)
        return np.column_stack([x - 1.0, y - 1.0])

    edges = []
    for first in [*sorted(stops), *links]:
        while links[first]:
            run = [first]
            while len(run) == 1 or (run[-1] not in stops and run[-1] != first):
                following = links[run[-1]].pop()
                links[following].remove(run[-1])
                run.append(following)
            ends = junctions.get(first, FREE), junctions.get(run[-1], FREE)
            edges.append(Stroke(place(run), *ends, closed=first not in stops))
    return edges, place(list(junctions))


End = tuple[int, int]  # an edge's index, and 0 for its start or 1 for its end


def _arms(edges: list[Stroke]) -> dict[int, list[End]]:
    arms = defaultdict(list)
    for index, edge in enumerate(edges):
        for side, node in enumerate((edge.start, edge.end)):
            if node != FREE:
                arms[node].append((index, side))
    return arms


def _prune(edges: list[Stroke], radius: np.ndarray, depth: np.ndarray) -> list[Stroke]:
    """Drop branches that hardly leave the ink of the junction they start from."""

    def is_spur(edge: Stroke) -> bool:
        if edge.start == edge.end:
            return edge.start != FREE and length(edge.points) < 4 * radius[edge.start]
        if FREE not in (edge.start, edge.end):
            return False
        tip = sample(depth, edge.points[[0 if edge.start == FREE else -1]])[0]
        return length(edge.points) + tip < 2 * radius[max(edge.start, edge.end)] + 1

    spurs = [is_spur(edge) for edge in edges]
    for arms in _arms(edges).values():
        if all(spurs[index] for index, _ in arms):  # a small star is a mark of its own
            for index, _ in arms:
                spurs[index] = False
    return [edge for edge, spur in zip(edges, spurs, strict=True) if not spur]


def _splice(edges: list[Stroke]) -> list[Stroke]:
    """Dissolve junctions that are left with one or two arms."""
    pairs = {}
    for arms in _arms(edges).values():
        if len(arms) == 2:
            pairs[arms[0]], pairs[arms[1]] = arms[1], arms[0]
        elif len(arms) == 1:
            index, side = arms[0]
            setattr(edges[index], ("start", "end")[side], FREE)
    return _chain(edges, pairs)


def _outward(edges: list[Stroke], arm: End, reach: float) -> Points:
    points = edges[arm[0]].points
    return -heading(points if arm[1] else points[::-1], reach)


def _sharpen(edges: list[Stroke], radius: np.ndarray, width: float) -> list[Stroke]:
    """Thinning makes a Y of a sharp corner. Run its two arms on to the tip of its stem instead."""
    stems = set()
    for node, arms in _arms(edges).items():
        if len(arms) != 3 or radius[node] > 1.3 * width:  # a blob's branches are no corner
            continue
        ways = {
            arm: unit(_outward(edges, arm, 1.5 * width) + _outward(edges, arm, 2.5 * width)) for arm in arms
        }
        for stem in arms:
            first, second = (arm for arm in arms if arm != stem)
            edge, opening = edges[stem[0]], np.hypot(*(ways[first] - ways[second]))
            if (
                FREE not in (edge.start, edge.end)
                or opening > 1.45
                or ways[stem] @ (ways[first] + ways[second]) > -0.9
            ):
                continue
            if length(edge.points) < max(2.2 * width, 3 * radius[node] / max(opening, 0.15)):
                for index, side in (first, second):
                    arm = edges[index].points[:: 1 if side else -1]
                    arm = np.vstack(
                        [trim(arm, 0, min(radius[node], length(arm) / 3)), edge.points[stem[1] - 1]]
                    )
                    edges[index].points = arm[:: 1 if side else -1]
                stems.add(stem[0])
                break
    return _splice([edge for index, edge in enumerate(edges) if index not in stems])


def _contract(edges: list[Stroke], radius: np.ndarray, width: float) -> list[Stroke]:
    """Make one junction of two that thinning has split."""
    arms = _arms(edges)
    merged: dict[int, int] = {}

    def root(node: int) -> int:
        while node in merged:
            node = merged[node]
        return node

    def forks(node: int, bridge: int) -> bool:
        others = [_outward(edges, arm, 4 * width) for arm in arms[node] if arm[0] != bridge]
        if len(others) != 2 or node in merged or node in merged.values():
            return False
        onward = -_outward(edges, next(arm for arm in arms[node] if arm[0] == bridge), 4 * width)
        return bool(others[0] @ others[1] > _SHALLOW and onward @ unit(others[0] + others[1]) > 0.9)

    kept = []
    for index, edge in enumerate(edges):
        if FREE not in (edge.start, edge.end) and root(edge.start) != root(edge.end):
            span = length(edge.points)
            if span < 0.9 * (radius[edge.start] + radius[edge.end]) or (
                span < _SHALLOW_REACH * width and forks(edge.start, index) and forks(edge.end, index)
            ):
                merged[root(edge.start)] = root(edge.end)
                continue
        kept.append(edge)
    joined = [Stroke(edge.points, root(edge.start), root(edge.end), edge.closed) for edge in kept]
    return [
        edge
        for edge in joined
        if edge.start == FREE or edge.start != edge.end or length(edge.points) > 3 * width
    ]


def _straightest_pairs(edges: list[Stroke], width: float) -> dict[End, End]:
    pairs: dict[End, End] = {}
    for arms in _arms(edges).values():
        way = {arm: _outward(edges, arm, 3 * width) for arm in arms}
        tip = {arm: edges[arm[0]].points[-arm[1]] for arm in arms}
        options = []
        for a, b in combinations(arms, 2):
            gap = tip[a] - tip[b]
            along = way[a] - way[b]
            sidestep = abs(gap[0] * along[1] - gap[1] * along[0]) / 2 / width
            if (alignment := -way[a] @ way[b]) > _STRAIGHT_ON and sidestep < 1.5:
                options.append((0.15 * sidestep - alignment, a, b))
        for _, a, b in sorted(options):
            if a not in pairs and b not in pairs:
                pairs[a], pairs[b] = b, a
    return pairs


def _chain(edges: list[Stroke], pairs: dict[End, End]) -> list[Stroke]:
    """Join edges end to end wherever `pairs` says so."""
    ends = [(index, side) for index in range(len(edges)) for side in (0, 1)]
    strokes, used = [], set()
    for first in [end for end in ends if end not in pairs] + ends:
        run, entry = [], first
        while entry[0] not in used:
            used.add(entry[0])
            run.append(edges[entry[0]].reversed() if entry[1] else edges[entry[0]])
            entry = pairs.get((entry[0], 1 - entry[1]), entry)
        if not run:
            continue
        points = [
            run[0].points,
            *(b.points[int((a.points[-1] == b.points[0]).all()) :] for a, b in pairwise(run)),
        ]
        if first in pairs:
            strokes.append(Stroke(np.vstack([*points, points[0][:1]]), closed=True))
        else:
            strokes.append(Stroke(np.vstack(points), run[0].start, run[-1].end, run[0].closed))
    return strokes
