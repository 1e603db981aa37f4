"""Finds a printed legend: a stack or row of small samples, each just left of its words."""

from dataclasses import dataclass

import numpy as np
import shapely

from tacbatch.artwork import colours
from tacbatch.artwork.ink import patches, strongest
from tacbatch.artwork.panels import Panel
from tacbatch.artwork.parts import Dot, Fill, Parts, Report, Trace
from tacbatch.artwork.words import Word

Kind = type[Fill] | type[Trace] | type[Dot]


@dataclass(frozen=True, eq=False)
class Swatch:
    """One entry of a legend."""

    word: Word
    kind: Kind
    colour: np.ndarray
    place: shapely.Polygon
    dashed: bool = False


def take_legend(panel: Panel, words: list[Word], parts: Parts, report: Report) -> list[Swatch]:
    """The legend's entries. Its samples and its frame are removed from `parts`."""
    found = [swatch for word in words if (swatch := _swatch(panel, word, words))]

    def differ(a: Swatch, b: Swatch) -> bool:
        offsets = abs(a.word.box[0] - b.word.box[0]), abs(a.word.centre[1] - b.word.centre[1])
        near = (
            float(a.word.distance(b.place.centroid.coords[0]))
            < (16 if a.kind is b.kind is Fill else 7) * a.word.height
        )
        return (
            near
            and min(offsets) < 0.5 * a.word.height
            and (colours.difference(a.colour, b.colour) > 6 or a.dashed != b.dashed)
        )

    legend = [
        swatch for swatch in found if any(differ(swatch, other) or differ(other, swatch) for other in found)
    ]
    if not any(len(swatch.word.text) > 2 for swatch in legend):
        return []
    places = shapely.union_all([swatch.place for swatch in legend]).buffer(panel.scale.mm)
    every = parts.every
    gone = [part for part in every if places.contains(part.shape)]
    used = [
        s for s in legend if any(colours.difference(s.colour, p.colour) < 25 for p in every if p not in gone)
    ]
    if len(used) < max(2, len(legend) / 2):
        return []
    held = shapely.union_all([places, *(shapely.box(*swatch.word.box) for swatch in legend)]).envelope
    margin = held.buffer(3.5 * legend[0].word.height, join_style="mitre")
    gone += [
        p
        for p in every
        if margin.contains(p.shape) and p.shape.envelope.buffer(2 * panel.scale.mm).contains(held)
    ]
    parts.remove(gone, report)
    report.set_aside.append(places)
    return legend


def _swatch(panel: Panel, word: Word, words: list[Word]) -> Swatch | None:
    height, (_, middle) = word.height, word.centre
    before = [o.box[2] for o in words if o.box[2] < word.box[0] and abs(o.centre[1] - middle) < height]
    left, top = round(max(0, word.box[0] - 7 * height, *before)), max(0, round(middle - 1.5 * height))
    crop = panel.rgb[top : round(middle + 1.5 * height), left : round(word.box[0])]
    if word.turned or min(crop.shape[:2]) < 4:
        return None
    contrast = strongest(np.abs(crop - np.median(crop[:, -2], axis=0)))
    marks = [
        patch
        for patch in patches(contrast > max(22, 0.3 * contrast[len(crop) // 2].max()), (0.15 * height) ** 2)
        if abs(patch.centre[1] + top - middle) < 0.45 * height
        and min(patch.left, patch.top) > 0
        and patch.box[3] < len(crop)
    ]
    if not marks or crop.shape[1] - max(patch.box[2] for patch in marks) > 2.2 * height:
        return None
    main = max(marks, key=lambda patch: patch.box[2])
    core = crop[main.window][
        round(0.25 * main.height) : round(0.75 * main.height) + 1,
        round(0.25 * main.width) : round(0.75 * main.width) + 1,
    ]
    strong = main.of(crop)[main.of(contrast) >= np.percentile(main.of(contrast), 70)]
    boxed = main.mask[[2 % main.height, -3 % main.height]].mean() > 0.8 and main.height > 0.55 * height
    marks = [main] if boxed else marks
    place = shapely.box(
        min(m.left for m in marks) + left, main.top + top, main.box[2] + left, main.box[3] + top
    )
    if boxed:
        return Swatch(word, Fill, np.median(core.reshape(-1, 3), axis=0), place)
    long = place.bounds[2] - place.bounds[0] > 1.6 * max(main.height, 0.6 * height)
    return Swatch(word, Trace if long else Dot, np.median(strong, axis=0), place, len(marks) > 1)


def legend_name(
    colour: np.ndarray, legend: list[Swatch], kind: Kind = Fill, dashed: bool = False
) -> str | None:
    options = [swatch for swatch in legend if (swatch.kind is Fill) == (kind is Fill)]
    best = min(
        options, key=lambda s: colours.difference(s.colour, colour) + 12 * (s.dashed != dashed), default=None
    )
    if best is None:
        return None
    alike = colours.difference(best.colour, colour) < 18 or (
        kind is not Fill and colours.same_ink(best.colour, colour)
    )
    return best.word.text if alike else None
