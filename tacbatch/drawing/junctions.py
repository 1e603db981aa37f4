"""Makes smoothed lines meet exactly where their strokes did."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely

from tacbatch.drawing.curves import Points, cross, heading, unit
from tacbatch.drawing.skeleton import FREE, Stroke

_SWING = 2.0  # pixels


def reconnect(
    strokes: Sequence[Stroke], fitted: Sequence[Points], width: float, borders: Sequence[Points] = ()
) -> list[Points]:
    """Run each end that stopped at a junction on to the line it met there, or to the other ends.

    `fitted` holds each stroke's smoothed path. A free end that stops just short of one of `borders` joins it.
    """
    paths = [path.copy() for path in fitted]
    shapes = np.array([shapely.LineString(path) for path in (*paths, *borders)], object)
    tree = shapely.STRtree(shapes)
    groups = defaultdict(list)
    for index, stroke in enumerate(strokes):
        for tip, node in ((0, stroke.start), (-1, stroke.end)):
            if node != FREE:
                groups[node].append((index, tip))
            elif borders and not stroke.closed:
                _run_on(paths, index, tip, shapes[len(paths) :], 2 * width)
    for ends in groups.values():
        stopping = {index for index, _ in ends}
        loose = []
        for index, tip in ends:
            near = tree.query(shapely.Point(paths[index][tip]), "dwithin", 2.5 * width)
            passing = shapes[sorted(set(near.tolist()) - stopping)]
            if not _run_on(paths, index, tip, passing, 2.5 * width):
                loose.append((index, tip))
        if len(loose) == 1:  # it met itself, as the loop of a 9 does
            index, tip = loose[0]
            rest = _without_end(paths[index], tip, 4 * width)
            _run_on(paths, index, tip, rest, 2.5 * width)
        elif loose:
            meeting = _common_point([paths[index][:: 1 if tip else -1] for index, tip in loose], width)
            for index, tip in loose:
                _move_end(paths, index, tip, meeting)
    return paths


def _without_end(path: Points, tip: int, reach: float) -> np.ndarray:
    rest = shapely.difference(shapely.LineString(path), shapely.Point(path[tip]).buffer(reach / 8))
    parts = shapely.get_parts(rest)
    away = path[tip] - heading(path[:: 1 if tip else -1], reach / 4) * reach / 4
    own = shapely.Point(away).buffer(reach / 4)
    remains = shapely.difference(parts, own)
    return remains[~shapely.is_empty(remains)]


def _run_on(paths: list[Points], index: int, tip: int, targets: np.ndarray, reach: float) -> bool:
    end = paths[index][tip]
    spot = shapely.Point(end)
    targets = targets[shapely.dwithin(targets, spot, reach)]
    if not len(targets):
        return False
    way = heading(paths[index][:: 1 if tip else -1], reach / 2)
    ray = shapely.LineString([end - way * reach / 4, end + way * reach * 1.6])
    hits = shapely.get_coordinates(shapely.intersection(targets, ray))
    if not len(hits):
        hits = shapely.get_coordinates(shapely.shortest_line(targets, spot))[::2]
    _move_end(paths, index, tip, hits[np.hypot(*(hits - end).T).argmin()])
    return True


def _move_end(paths: list[Points], index: int, tip: int, to: np.ndarray) -> None:
    path = paths[index][:: 1 if tip else -1]
    keep = len(path) - 1
    while keep > 1 and (to - path[keep - 1]) @ (path[keep] - path[keep - 1]) <= 0:
        keep -= 1
    # Replacing the end would swing a long straight side round, so a step sideways is added to it instead.
    if abs(cross(to - path[keep], unit(path[keep] - path[keep - 1]))) > _SWING:
        step = path[keep] - path[keep - 1]
        back = max(0.0, float((path[keep] - to) @ unit(step))) + 2 * _SWING
        path = np.vstack([path[:keep], path[keep] - step * min(0.5, back / np.hypot(*step))])
        keep += 1
    paths[index] = np.vstack([path[:keep], to])[:: 1 if tip else -1]


def _common_point(paths: list[Points], width: float) -> np.ndarray:
    """The point nearest to all the paths' onward directions, held near their ends."""
    ends = np.array([path[-1] for path in paths])
    pull = 0.02 * np.eye(2)
    weights = [np.eye(2) - np.outer(way, way) + pull for way in (heading(path, 2 * width) for path in paths)]
    point = np.linalg.solve(
        sum(weights), sum(weight @ end for weight, end in zip(weights, ends, strict=True))
    )
    return point if np.hypot(*(point - ends.mean(0))) < 3 * width else ends.mean(0)
