"""The geometry of one sheet, worked out once for all the rules."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely

from tacbatch.drawing.model import XY, Path
from tacbatch.drawing.proximity import Pairs, Segments, cut_up, near_pairs
from tacbatch.sheets.dots import mark_dots, snap_run
from tacbatch.sheets.geometry import skeleton
from tacbatch.sheets.model import CLEARANCE, Mark, Run, Sheet

TOLERANCE = 0.02  # files hold rounded numbers
LEAST_GAP = CLEARANCE - TOLERANCE
SYMBOL_ROLES = ("point", "feature")
LABEL_ROLES = ("label", "code", "value", "axis-title")


class Survey:
    """What rises on a sheet. On an embosser, `ink` is the dots that it raises."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.profile = sheet, sheet.profile
        self.size, self.grid = sheet.profile.medium.braille, sheet.profile.medium.grid
        self.marks = [mark for mark in sheet.marks if mark.paths]
        runs = [snap_run(run, self.grid) if self.grid else run for run in sheet.runs]
        self.runs = [run for run in runs if run.cells or run.drawn]
        # Each mark rises for `radii` round its `ink`.
        self.skeletons = np.array([skeleton(mark) for mark in self.marks], dtype=object)
        self.ink, self.radii = self.skeletons, np.array([mark.width / 2 for mark in self.marks])
        if self.grid:
            self.ink = np.array(
                [shapely.multipoints(mark_dots(mark, self.grid)) for mark in self.marks], dtype=object
            )
            self.radii = np.full(len(self.marks), self.grid.dot / 2)
        shapely.prepare(self.ink)
        self._tree = shapely.STRtree(self.ink)
        self.boxes = np.array([self._space_of(run) for run in self.runs], dtype=object)

    def _space_of(self, run: Run) -> shapely.Geometry:
        """A run's whole cells, since a finger reads blank dots too; for a distorted run, its dots."""
        if run.drawn:
            return shapely.union_all([shapely.Point(x, y).buffer(size / 2, 4) for x, y, size in run.drawn])
        return shapely.box(*run.box(self.size))

    def near(self, geometry: shapely.Geometry, within: float) -> Iterator[tuple[int, float]]:
        """Each mark whose ink is less than `within` from a geometry, with that gap."""
        if not self.marks:
            return
        left, top, right, bottom = geometry.bounds
        pad = within + self.radii.max()
        found = np.sort(self._tree.query(shapely.box(left - pad, top - pad, right + pad, bottom + pad)))
        for index in found[
            shapely.dwithin(self.ink[found], geometry, np.maximum(within + self.radii[found], 0))
        ]:
            yield int(index), float(self.ink[index].distance(geometry) - self.radii[index])

    def with_role(self, *roles: str) -> list[int]:
        """The marks, outside the key, that have one of these roles."""
        return [index for index, mark in enumerate(self.marks) if mark.role in roles and mark.layer != "key"]

    def middle(self, index: int) -> XY:
        """The middle of a mark's bounds."""
        return middle(self.skeletons[index])

    @cached_property
    def paths(self) -> list[tuple[Path, int]]:
        """Every line and outline, with its mark's index. Textures and symbols have rules of their own."""
        return [
            (path if len(path) > 1 else path * 2, index)
            for index, mark in enumerate(self.marks)
            if mark.role not in ("texture", *SYMBOL_ROLES)
            for path in mark.paths
        ]

    @cached_property
    def network(self) -> tuple[Segments, Pairs]:
        """Those paths in segments, and the pairs that may be too near once they are raised."""
        segments = cut_up([path for path, _ in self.paths])
        radii = np.array([self.marks[index].width / 2 for _, index in self.paths])
        margin = 2 * self.profile.medium.slack + (self.grid.dot if self.grid else 0)
        return segments, near_pairs(segments, radii, LEAST_GAP + margin)

    @cached_property
    def owners(self) -> np.ndarray:
        """The mark of each segment."""
        return np.array([index for _, index in self.paths], dtype=np.intp)[self.network[0].path]


def middle(geometry: shapely.Geometry) -> XY:
    """The middle of a geometry's bounds."""
    left, top, right, bottom = geometry.bounds
    return place(((left + right) / 2, (top + bottom) / 2))


def between(one: shapely.Geometry, other: shapely.Geometry) -> XY:
    """The middle of the narrowest gap between two geometries."""
    return middle(shapely.shortest_line(one, other))


def place(point: XY | np.ndarray) -> XY:
    """A position for a finding."""
    return round(float(point[0]), 1), round(float(point[1]), 1)


def millimetres(length: float) -> str:
    """A measure that falls short, never rounded up to the limit that it misses."""
    return f"{max(np.floor(length * 10 + 1e-6) / 10, 0):.1f} mm"


def quoted(run: Run) -> str:
    """A run as a message names it."""
    text = run.text or run.cells
    return f"“{text if len(text) <= 30 else text[:29] + '…'}”"


def named(mark: Mark) -> str:
    """A mark as a message names it."""
    nouns = {"feature": "dot", "solid": "solid area", "hidden": "hidden edge", "lead": "lead line"}
    noun = nouns.get(mark.role) or (
        f"{mark.role} line" if mark.role in ("grid", "data", "detail") else mark.role
    )
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def named_pair(one: Mark, other: Mark) -> str:
    """Two marks, at the start of a message."""
    if named(one) == named(other):
        return f"Two {named(one).partition(' ')[2].replace('axis', 'axe')}s"
    return f"{named(one).capitalize()} and {named(other)}"
