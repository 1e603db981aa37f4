"""Snaps a sheet to an embosser's grid. The checker measures these dots, and the exports raise them."""

from dataclasses import replace

import numpy as np
import shapely

from tacbatch.drawing.placing import as_path
from tacbatch.drawing.proximity import Bools, Floats, Ints, norm, ragged_range
from tacbatch.sheets.geometry import bounds, skeleton, strokes
from tacbatch.sheets.model import Grid, Mark, Run, Sheet

SPARSE_BELOW = 0.5  # a line thinner than this many pitches takes every second dot
CORNER_LEGS = 1.5  # a vertex between edges of this many pitches gets a dot, so that corners stay sharp
ROUNDING = 1e-3  # in pitches: a line on the border of two squares takes the same one after saving and reading


def snap(sheet: Sheet) -> Sheet:
    """The sheet with each mark as single dots, and its braille on the grid. Swell paper needs no change."""
    grid = sheet.profile.medium.grid
    if grid is None:
        return sheet
    marks = tuple(_dotted(mark, grid) for mark in sheet.marks)
    return replace(sheet, marks=marks, runs=tuple(snap_run(run, grid) for run in sheet.runs))


def raised(sheet: Sheet, braille: bool = True) -> Bools:
    """Which of the grid's dots rise, by row and column. The sheet's medium must have a grid."""
    medium, paper = sheet.profile.medium, sheet.profile.paper
    grid = medium.grid
    if grid is None:
        raise ValueError(f"{medium.name} has no grid of dots")
    columns, rows = (
        int((side - 2 * grid.inset) / grid.pitch + ROUNDING) for side in (paper.width, paper.height)
    )
    places = [mark_dots(mark, grid) for mark in sheet.marks]
    if braille:
        places += [
            np.array(snap_run(run, grid).dots(medium.braille)).reshape(-1, 3)[:, :2] for run in sheet.runs
        ]
    column, row = _nearest(_in_pitches(np.concatenate([np.empty((0, 2)), *places]), grid)).T
    on_page = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
    bitmap = np.zeros((rows, columns), dtype=bool)
    bitmap[row[on_page], column[on_page]] = True
    return bitmap


def snap_points(points: Floats, grid: Grid | None) -> Floats:
    """The nearest place on the grid to each point."""
    return points if grid is None else _in_millimetres(_nearest(_in_pitches(points, grid)), grid)


def snap_run(run: Run, grid: Grid) -> Run:
    """A run moved, as a whole, to the grid."""
    x, y = snap_points(np.array(run.at), grid).tolist()
    if run.drawn is None:
        return replace(run, at=(x, y))
    centres = snap_points(np.array(run.drawn).reshape(-1, 3)[:, :2], grid).tolist()
    return replace(run, at=(x, y), drawn=tuple((left, top, grid.dot) for left, top in centres))


def mark_dots(mark: Mark, grid: Grid) -> Floats:
    """The centre of each dot that a mark raises."""
    cells = [_filled(mark, grid)] if mark.filled else []
    paths = () if mark.filled and len(cells[0]) and mark.width < grid.dot else strokes(mark)
    if spots := [path[0] for path in paths if len(path) == 1]:
        cells.append(_discs(_in_pitches(np.array(spots), grid), mark.width, grid))
    if lines := [path for path in paths if len(path) > 1]:
        points = _in_pitches(np.array([point for path in lines for point in path]), grid)
        last = np.cumsum([len(path) for path in lines]) - 1
        joined = np.ones(len(points) - 1, dtype=bool)
        joined[last[:-1]] = False
        sparse = mark.width < SPARSE_BELOW * grid.pitch and mark.role != "texture"
        cells.append(_crossings(points[:-1][joined], points[1:][joined], mark.width / grid.pitch, sparse)[1])
        long_leg = np.concatenate([[True], ~joined | (norm(np.diff(points, axis=0)) >= CORNER_LEGS), [True]])
        corner = long_leg[:-1] & long_leg[1:]
        corner[[0, *last, *(last[:-1] + 1)]] = True
        cells.append(_nearest(points[corner]))
    found = np.concatenate([np.empty((0, 2), dtype=np.intp), *cells])
    unique = np.unique(found[:, 0] + 1j * found[:, 1])
    return _in_millimetres(np.column_stack([unique.real, unique.imag]), grid)


def segment_dots(starts: Floats, ends: Floats, width: float, grid: Grid) -> tuple[Ints, Floats]:
    """The dots that may lie under each segment of a line: which segment, and where."""
    starts, ends = _in_pitches(starts, grid), _in_pitches(ends, grid)
    edges, cells = _crossings(starts, ends, width / grid.pitch, sparse=False)
    each = np.arange(len(starts))
    cells = np.concatenate([cells, _nearest(starts), _nearest(ends)])
    return np.concatenate([edges, each, each]), _in_millimetres(cells, grid)


def _dotted(mark: Mark, grid: Grid) -> Mark:
    paths = tuple((centre,) for centre in as_path(mark_dots(mark, grid)))
    return replace(mark, paths=paths, width=grid.dot, filled=False, dash=())


def _in_pitches(points: Floats, grid: Grid) -> Floats:
    return (points - grid.inset) / grid.pitch - 0.5


def _in_millimetres(cells: Ints | Floats, grid: Grid) -> Floats:
    return grid.inset + (cells + 0.5) * grid.pitch


def _nearest(points: Floats) -> Ints:
    return np.floor(points + 0.5 + ROUNDING).astype(np.intp)


def _crossings(starts: Floats, ends: Floats, width: float, sparse: bool) -> tuple[Ints, Ints]:
    """A dot, or a stack for a wide line, wherever an edge crosses a column (or a row, if it is steep)."""
    steep = (np.abs(ends - starts) @ (-1, 1) > ROUNDING)[:, None]
    starts, ends = np.where(steep, starts[:, ::-1], starts), np.where(steep, ends[:, ::-1], ends)
    low = np.ceil(np.minimum(starts[:, 0], ends[:, 0]) - ROUNDING).astype(np.intp)
    high = np.floor(np.maximum(starts[:, 0], ends[:, 0]) + ROUNDING).astype(np.intp)
    edge, step = ragged_range(np.maximum(high - low + 1, 0))
    major = low[edge] + step
    if sparse:
        edge, major = edge[major % 2 == 0], major[major % 2 == 0]
    run, rise = (ends - starts)[edge].T
    minor = starts[edge, 1] + (major - starts[edge, 0]) * rise / np.where(np.abs(run) < ROUNDING, np.inf, run)
    stack = max(int(width + 0.5), 1)
    layers = [np.column_stack([major, _nearest(minor + layer - (stack - 1) / 2)]) for layer in range(stack)]
    return np.tile(edge, stack), np.concatenate(
        [np.where(steep[edge], layer[:, ::-1], layer) for layer in layers]
    )


def _discs(centres: Floats, diameter: float, grid: Grid) -> Ints:
    radius = max(diameter - grid.dot, 0) / 2 / grid.pitch + 0.05
    steps = np.arange(-int(radius), int(radius) + 1)
    offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    return (_nearest(centres)[:, None] + offsets[np.hypot(*offsets.T) <= radius]).reshape(-1, 2)


def _filled(mark: Mark, grid: Grid) -> Ints:
    (left, top), (right, bottom) = _nearest(_in_pitches(np.reshape(bounds(mark, 0), (2, 2)), grid))
    cells = np.stack(np.meshgrid(np.arange(left, right + 1), np.arange(top, bottom + 1)), axis=-1).reshape(
        -1, 2
    )
    x, y = _in_millimetres(cells, grid).T
    return cells[shapely.intersects_xy(skeleton(mark).buffer(mark.width / 2), x, y)]
