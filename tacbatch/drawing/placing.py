"""Moves, measures and cuts whole drawings."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from tacbatch.drawing.model import Area, Arrow, Box, Drawing, Line, Path


def as_path(points: ArrayLike) -> Path:
    """An array of points as plain tuples, unrounded."""
    return tuple(map(tuple, np.asarray(points, dtype=float).tolist()))


def moved(drawing: Drawing, move: Callable[[np.ndarray], np.ndarray]) -> Drawing:
    """The drawing with `move` applied to each of its arrays of x, y rows."""

    def path(points: Path) -> Path:
        return as_path(move(np.array(points, float)))

    def line(old: Line) -> Line:
        return replace(old, points=path(old.points))

    return replace(
        drawing,
        lines=tuple(map(line, drawing.lines)),
        arrows=tuple(replace(arrow, shaft=line(arrow.shaft)) for arrow in drawing.arrows),
        areas=tuple(
            replace(area, outline=path(area.outline), holes=tuple(path(hole) for hole in area.holes if hole))
            for area in drawing.areas
        ),
        points=tuple(replace(point, at=path((point.at,))[0]) for point in drawing.points),
        labels=tuple(
            replace(label, at=path((label.at,))[0], near=label.near and path((label.near,))[0])
            for label in drawing.labels
        ),
    )


def bounds(drawing: Drawing) -> Box:
    """The box round everything raised but the labels."""
    paths = [line.points for line in drawing.lines] + [arrow.shaft.points for arrow in drawing.arrows]
    paths += [area.outline for area in drawing.areas] + [(point.at,) for point in drawing.points]
    points = np.array([point for path in paths for point in path] or [(0, 0)], float)
    return (*points.min(0).tolist(), *points.max(0).tolist())


def clipped(drawing: Drawing, box: Box) -> Drawing:
    """What lies within a box. An arrow that loses its head becomes a line."""
    window = shapely.box(*box)

    def pieces(line: Line) -> list[Line]:
        parts = shapely.get_parts(shapely.clip_by_rect(shapely.LineString(line.points), *box))
        return [replace(line, points=tuple(part.coords)) for part in parts if part.length]

    lines = [piece for line in drawing.lines for piece in pieces(line)]
    arrows = []
    for arrow in drawing.arrows:
        for piece in pieces(arrow.shaft):
            tail = arrow.both_ends and piece.points[0] == arrow.shaft.points[0]
            if piece.points[-1] == arrow.shaft.points[-1]:
                arrows.append(Arrow(piece, tail))
            elif tail:
                arrows.append(Arrow(replace(piece, points=piece.points[::-1])))
            else:
                lines.append(piece)
    areas = [
        Area(
            tuple(part.exterior.coords),
            tuple(tuple(hole.coords) for hole in part.interiors),
            area.texture,
            area.role,
        )
        for area in drawing.areas
        for part in shapely.get_parts(
            shapely.Polygon(area.outline, area.holes).buffer(0).intersection(window)
        )
        if part.area
    ]
    return replace(
        drawing,
        lines=tuple(lines),
        arrows=tuple(arrows),
        areas=tuple(areas),
        points=tuple(point for point in drawing.points if window.intersects(shapely.Point(point.at))),
        labels=tuple(label for label in drawing.labels if window.intersects(shapely.Point(label.at))),
    )
