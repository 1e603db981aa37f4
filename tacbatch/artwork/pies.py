"""Reads a pie chart's sectors and names."""

import re
from itertools import pairwise

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from tacbatch.artwork import colours
from tacbatch.artwork.legends import legend_name, take_legend
from tacbatch.artwork.panels import Panel
from tacbatch.artwork.paragraphs import paragraphs
from tacbatch.artwork.parts import Parts, Report
from tacbatch.artwork.words import Word, quoted
from tacbatch.diagrams.pie import MAX_SECTORS, Pie
from tacbatch.drawing.skeleton import sample

_STEPS = 1440
_SHARE = re.compile(r"(\d+(?:[.,]\d+)?) ?%")
_SLIVER = 1.5  # per cent: a sector whose sides are too close to feel apart


def read_pie(panel: Panel, parts: Parts, report: Report) -> Pie | None:
    """None unless a disc of coloured sectors is all there is, and each sector has one name."""
    mm = panel.scale.mm
    parts, own = Parts(list(parts.traces), list(parts.dots), list(parts.fills)), Report()
    if not any(word.wordy or "%" in word.text for word in panel.words) or len(parts.fills) < 2:
        return None
    legend = take_legend(panel, panel.words, parts, own)
    disc = shapely.union_all([fill.shape for fill in parts.fills]).convex_hull
    radius, centre = float(shapely.minimum_bounding_radius(disc)), np.array(disc.centroid.coords[0])
    if (
        radius < 25 * mm
        or disc.area < 0.96 * np.pi * radius**2
        or sum(any(t.heads) for t in parts.traces) > 1
    ):
        return None
    sectors = _sectors(panel.rgb, centre, radius)
    if not 1 < len(sectors) <= MAX_SECTORS:
        return None
    words = paragraphs([word for word in panel.words if word not in [swatch.word for swatch in legend]])
    texts = [[legend_name(colour, legend) or ""] for _, _, colour in sectors]
    left = _assign(words, sectors, texts, parts, centre, radius, mm)
    names = [" ".join(filter(None, parts_of_name)) for parts_of_name in texts]
    if not all(names):
        return None
    sizes = [(stop - start) / 3.6 for start, stop, _ in sectors]
    printed = [
        float(found[1].replace(",", ".")) if (found := _SHARE.search(name)) else None for name in names
    ]
    if wrong := [
        name
        for name, size, share in zip(names, sizes, printed, strict=True)
        if share is not None and abs(share - size) > 1.5
    ]:
        report.doubts.append(
            f"These labels disagree with the size of their sector in print: {quoted(wrong)}."
        )
    if thin := [name for name, size in zip(names, sizes, strict=True) if size < _SLIVER]:
        report.doubts.append(
            f"The sector for {quoted(thin)} is too thin to feel as an area: "
            "check that its label makes it clear."
        )
    if left:
        report.doubts.append(
            f"These words beside the pie chart are not on the sheet: {quoted([word.text for word in left])}."
        )
    report.notes.append("The colors of the sectors are omitted.")
    return Pie(tuple(zip(names, sizes, strict=True)), sectors[0][0])


def _bearing(offset: np.ndarray) -> float:
    return float(np.degrees(np.arctan2(offset[0], -offset[1])) % 360)


def _sectors(rgb: np.ndarray, centre: np.ndarray, radius: float) -> list[tuple[float, float, np.ndarray]]:
    """Each sector's first and last bearing and its colour; none if the colours are not the same at every
    radius."""
    angles = np.linspace(0, 2 * np.pi, _STEPS, endpoint=False)
    ways = np.column_stack([np.sin(angles), -np.cos(angles)])
    rings = np.array(
        [sample(rgb, centre + share * radius * ways) for share in (0.35, 0.55, 0.75, 0.85, 0.9, 0.95)], float
    )
    ring = np.median(rings[2:], axis=0)
    if (np.abs(rings - ring).max(2) < 30).mean(1).min() < 0.85:
        return []
    lab = colours.lab(ring)
    runs = [[0]]
    for index in range(1, _STEPS):
        if np.linalg.norm(lab[index] - lab[runs[-1][len(runs[-1]) // 2]]) > 9:
            runs.append([])
        runs[-1].append(index)
    found = [(run[0], run[-1] + 1, np.median(ring[run], axis=0)) for run in runs if len(run) > 2]
    if (
        len(found) > 1
        and found[0][0] == 0
        and found[-1][1] == _STEPS
        and colours.difference(found[0][2], found[-1][2]) < 9
    ):
        found[0] = (found.pop()[0] - _STEPS, *found[0][1:])

    def is_divider(index: int) -> bool:
        """A thin run that is colourless, or a blend or shade of its neighbours."""
        start, stop, colour = found[index]
        sides = [found[index - 1][2], found[(index + 1) % len(found)][2]]
        blends = [
            shade * (share * sides[0] + (1 - share) * sides[1])
            for share in np.linspace(0, 1, 5)
            for shade in (0.6, 0.8, 1)
        ]
        return stop - start < 12 and (
            np.ptp(colour) < 30 or min(colours.difference(colour, blend) for blend in blends) < 20
        )

    found = [sector for index, sector in enumerate(found) if not is_divider(index)]
    for index in range(len(found) - 1, 0, -1):  # a thin sector's colour wavers
        if max(f[1] - f[0] for f in found[index - 1 : index + 1]) < 12:
            found[index - 1] = (found[index - 1][0], *found.pop(index)[1:])
    if not found:
        return []
    cuts = [(a[1] + b[0]) / 2 for a, b in pairwise([(0, found[-1][1] - _STEPS), *found])]
    cuts.append(cuts[0] + _STEPS)
    return [
        (a * 360 / _STEPS, b * 360 / _STEPS, sector[2])
        for (a, b), sector in zip(pairwise(cuts), found, strict=True)
    ]


def _assign(
    words: list[Word],
    sectors: list[tuple[float, float, np.ndarray]],
    texts: list[list[str]],
    parts: Parts,
    centre: np.ndarray,
    radius: float,
    mm: float,
) -> list[Word]:
    """Add each word to the sector that it lies in, or else is led to or beside. Returns the words left."""

    def misses(place: np.ndarray) -> list[float]:
        bearing = _bearing(place - centre)
        return [max(0, abs((bearing - (a + b) / 2 + 180) % 360 - 180) - (b - a) / 2) for a, b, _ in sectors]

    outside = []
    for word in words:
        if np.hypot(*(word.centre - centre)) < radius:
            texts[int(np.argmin(misses(word.centre)))].append(word.text)
        else:
            outside.append(word)
    costs = []
    for word in outside:
        place = word.centre
        for trace in parts.traces:
            for points in (trace.points, trace.points[::-1]):
                if (
                    word.distance(points[0]) < 1.3 * word.height
                    and np.hypot(*(points[0] - centre)) > radius + mm
                ):
                    meeting = shapely.get_coordinates(
                        trace.shape.intersection(shapely.Point(centre).buffer(radius + mm).exterior)
                    )
                    place = meeting[0] if len(meeting) else points[-1]
        costs.append(misses(place))
    pairs = zip(*linear_sum_assignment(np.reshape(costs, (-1, len(sectors)))), strict=True)
    matched = {word: sector for word, sector in pairs if costs[word][sector] < 12}
    for word, sector in matched.items():
        texts[sector].insert(0, outside[word].text)
    return [word for index, word in enumerate(outside) if index not in matched]
