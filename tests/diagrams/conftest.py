"""Reads values back from a finished sheet, using only its raised marks and its braille runs."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
import shapely

from tacbatch import braille, diagrams, sheets


def value_of(text):
    digits = re.sub(r"[^\d./ -]", "", text.replace("−", "-"))
    return float(sum(map(Fraction, digits.lstrip("-").split())) * (-1 if digits[0] == "-" else 1))


@dataclass
class Felt:
    composition: sheets.Composition
    profile: sheets.Profile

    @property
    def sheet(self):
        return next(sheet for sheet in self.composition.sheets if sheet.kind == "graphic")

    @property
    def faults(self):
        errors = [
            f"{each.rule} {each.message}" for each in self.composition.findings if each.level == "error"
        ]
        return errors + list(self.composition.doubts)

    @property
    def labels(self):
        return set(self.composition.labels)

    def paths(self, *roles):
        return [
            path
            for mark in self.sheet.marks
            if mark.role in roles and mark.layer == "art"
            for path in mark.paths
        ]

    def points(self):
        """The centre of each point symbol, and whether it is solid, from left to right."""
        marks = [mark for mark in self.sheet.marks if mark.role == "point" and mark.layer == "art"]
        boxes = [
            (shapely.MultiPoint(mark.paths[0]).bounds, mark.filled or len(mark.paths[0]) == 1)
            for mark in marks
        ]
        return sorted((((a + c) / 2, (b + d) / 2), solid) for (a, b, c, d), solid in boxes)

    def rings(self):
        return [shapely.Polygon(path) for path in self.paths("outline") if path[0] == path[-1]]

    def textured(self, region):
        return any(region.contains(shapely.Point(path[0])) for path in self.paths("texture"))

    def label(self, text):
        run = next(run for run in self.sheet.runs if run.text == text and run.role not in ("caption", "note"))
        return shapely.box(*run.box(self.profile.medium.braille))

    def scale(self, axis):
        """The value at each x (0) or y (1), fitted to the lines that end at the braille values."""
        lines = self.paths("tick", "grid", "axis")
        ends = [
            end for path in lines if abs(path[0][axis] - path[-1][axis]) < 0.01 for end in (path[0], path[-1])
        ]
        size, sure = self.profile.medium.braille, {}
        for run in (run for run in self.sheet.runs if run.role == "value"):
            _, top, right, bottom = run.box(size)
            # GR-2: the tick is over the right dots of the first cell, or of the first after a minus.
            column = run.at[0] + size.dot_pitch + 2 * size.cell_pitch * (run.cells[0] == "⠐")
            for x, y in ends:
                level = abs(y - (top + bottom) / 2) < 1 and 0 < x - right < 6.5
                if level if axis else abs(x - column) < 1 and 0 < top - y < 6.5:
                    sure[value_of(run.text)] = (x, y)[axis]
        assert len(sure) >= 2
        slope, offset = np.polyfit(list(sure.values()), list(sure), 1)
        assert all(
            math.isclose(slope * at + offset, value, abs_tol=abs(slope) * 0.05) for value, at in sure.items()
        )
        return lambda at: slope * at + offset


@pytest.fixture(scope="session")
def feel():
    def compose(source, paper="11.5x11", medium="swell"):
        graphic = diagrams.from_chart(source) if isinstance(source, bytes) else diagrams.from_words(source)
        profile = sheets.load_profile(medium, paper)
        code = braille.get_code(braille.DEFAULT_CODE)
        return Felt(sheets.compose(graphic, None, "A diagram", profile, code), profile)

    return compose
