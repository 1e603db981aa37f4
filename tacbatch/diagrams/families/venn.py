"""Venn diagrams of two or three sets."""

import re
from dataclasses import dataclass

import shapely

from tacbatch.diagrams.phrases import is_name, items
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import EDGE, Sketch, bounds, box, circle, polar, require
from tacbatch.diagrams.vocabulary import number, plain, tokens
from tacbatch.drawing.model import XY, Area, Drawing, Graphic, Label, Room
from tacbatch.errors import Declined

MIN_RADIUS, MAX_RADIUS = 45.0, 72.0
FILLER = "venn sets set circles circle overlapping intersecting blank empty"

Zone = frozenset[int]  # the sets that a region lies in


@dataclass(frozen=True)
class Venn:
    names: tuple[str, ...]
    contents: tuple[tuple[Zone, str], ...] = ()
    shaded: tuple[Zone, ...] = ()

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        three = len(self.names) == 3
        outside = dict(self.contents).get(Zone())
        row = room.label_height + 2 * sketch.gap
        border = 2 * sketch.gap * bool(outside)
        spare = row * (1 + three + bool(outside)) + border + 2 * EDGE
        radius = min(
            MAX_RADIUS,
            (room.width - border * 2 - 2 * EDGE) / 3.1,
            (room.height - spare) / (2.96 if three else 2),
        )
        require(radius >= MIN_RADIUS, "the Venn diagram")
        centres: list[XY] = [(0, 0), (radius * 1.1, 0), polar((0, 0), radius * 1.1, -60)][: len(self.names)]
        discs = [shapely.Polygon(circle(centre, radius)) for centre in centres]
        for index, (centre, name) in enumerate(zip(centres, self.names, strict=True)):
            sketch.line(circle(centre, radius))
            if name:
                edge = centre[0], centre[1] + radius * (1 if index == 2 else -1)
                sketch.pin(name, edge, "below" if index == 2 else "above", radius * (2 if index == 2 else 1))

        def region(zone: Zone) -> shapely.Polygon:
            others = shapely.union_all([disc for i, disc in enumerate(discs) if i not in zone])
            return shapely.intersection_all([discs[i] for i in zone]).difference(others)

        for zone, text in self.contents:
            if zone:
                (x, y), rim = shapely.maximum_inscribed_circle(region(zone), 0.2).coords
                wrapped = sketch.wrap(
                    text, 2 * shapely.Point(x, y).distance(shapely.Point(rim)) - 2 * sketch.gap
                )
                sketch.labels.append(Label(wrapped, (x, y), inside=True))
        sketch.areas += [Area(tuple(region(zone).exterior.coords)) for zone in self.shaded]
        if outside:
            left, top, right, bottom = bounds([xy for line in sketch.lines for xy in line.points])
            bottom += row * three
            sketch.shape(
                box(left - border, top - row - 1, right - left + 2 * border, bottom - top + 2 * row + 2)
            )
            sketch.pin(outside, (left - border, bottom + row / 2), "right", right - left)
        return sketch.finish()


def read(reading: Reading) -> Graphic | None:
    if not reading.said("venn"):
        return None
    stated = reading.take("(‹[23]›)[ -](?:(?:overlapping|intersecting) )?(?:circles?|sets?)")
    shading = reading.take(
        "(?:with )?(?:the )?(?P<what>intersection|overlap|union|[a-z] ?[∩∪] ?[a-z])(?: is)? shaded",
        "shad\\w+ (?:the )?(?P<what>intersection|overlap|union|[a-z] ?[∩∪] ?[a-z])",
    )
    names, contents = _listed_sets(reading)
    if not names:
        names, contents = _described_sets(reading)
    if not names and (reading.unread(FILLER) or not (stated or shading or reading.said("blank|empty"))):
        raise Declined(
            "The Venn diagram's sets are not named; add them, as in 'Venn diagram of cats and dogs'."
        )
    names = names or [""] * (round(number(stated[1])) if stated else 2)
    if len(names) not in (2, 3) or (stated and number(stated[1]) != len(names)):
        raise Declined("A Venn diagram needs two or three sets, each with a name; correct it.")
    zones = [Zone(i for i in range(len(names)) if bits >> i & 1) for bits in range(1, 2 ** len(names))]
    if shading and len(names) == 3 and re.search("[∩∪]", shading["what"]):
        reading.doubt(shading, "This is not drawn")
        shading = None
    shaded = [] if not shading else zones if re.search("union|∪", shading["what"].lower()) else zones[-1:]
    if contents and not any(names):
        raise Declined("The Venn diagram's sets are not named; add them.")
    return reading.finish(Venn(tuple(names), tuple(contents.items()), tuple(shaded)).draw, filler=FILLER)


def _listed_sets(reading: Reading) -> tuple[list[str], dict[Zone, str]]:
    """Reads "A = {1, 2}, B = {2, 3}", and works out what each region holds."""
    sets = {
        found.words("name"): items(found, "all")
        for found in reading.take_all(r"(?P<name>[^\W\d]\w*) ?[=:] ?\{(?P<all>[^}]*)\}")
    }
    universe = next((sets.pop(name) for name in ("U", "ξ", "universal") if name in sets), [])
    contents: dict[Zone, list[str]] = {}
    for member in dict.fromkeys(member for members in (*sets.values(), universe) for member in members):
        if universe and member not in universe:
            raise Declined(f"{member} is in a set but not in the universal set; correct it.")
        zone = Zone(i for i, members in enumerate(sets.values()) if member in members)
        contents.setdefault(zone, []).append(member)
    return list(sets), {zone: ", ".join(members) for zone, members in contents.items()}


def _described_sets(reading: Reading) -> tuple[list[str], dict[Zone, str]]:
    """Reads "of cats and dogs: cats only 5, both 3, dogs only 7, neither 2"."""
    named = r"circle is {LABELLED} (?P<name>[^.,;]{1,30}?)(?=[.,;]|$| and the)"
    placed = [
        found.words("name")
        for side in ("left", "right", "bottom")
        if (found := reading.take(f"the {side} {named}"))
    ]
    found = (
        None
        if placed
        else reading.take(
            r"(?:of|for|comparing|with|showing|label+ed|diagram[:,]?)(?: (?:sets|circles|label+ed))* "
            r"(?!with|of"
            r"|for|comparing|showing|label|sets|circles)"
            r"(?P<names>(?:(?!only|both)[^:;.(]){1,80}? and (?:(?! with |only)[^:;.,(]){1,30})(?=[:;.,(]"
            r"| with "
            r"|$)"
        )
    )
    names = items(found, "names") if found else placed
    if not all(is_name(name) for name in names):
        raise Declined("The Venn diagram's sets were not understood; name them, as in 'of cats and dogs:'.")
    if not names and (listed := reading.take(r"(?<=[,:] )[^\W\d]\w* and [^\W\d]\w*(?=[,;:.]|$)")):
        names = items(listed)
    if not names:
        own = reading.find_all(r"(?<![\w›] )(?P<name>[^\W\d]\w*(?: \w+)?) only")
        names = [each.words("name") for each in own or reading.find_all(r"only (?P<name>[^\W\d]\w*)")]
    zones: dict[str, Zone] = {"neither|none|outside": Zone()}
    zones[
        "(?:in )?(?:both|the (?:overlap|middle|intersection)|overlap|middle|intersection)"
        if len(names) == 2
        else "all(?: ‹3›)?"
    ] = Zone(range(len(names)))
    spelt = [re.sub(r"\d+", r"‹\g<0>›", re.escape(name)).replace(r"\ ", " ") for name in names]
    for i, j in ((i, j) for i in range(len(names)) for j in range(len(names)) if i != j and len(names) == 3):
        zones[f"{spelt[i]} and {spelt[j]} only|only {spelt[i]} and {spelt[j]}"] = Zone((i, j))
    zones |= {f"{name} only|only {name}|just {name}": Zone([i]) for i, name in enumerate(spelt)}
    anywhere = "|".join(zones)
    contents = {}
    for source, zone in zones.items():
        if found := reading.take(
            f"(?:(?<![a-z›] )|(?<=with )|(?<=and ))(?P<what>{{NUM}}) (?:(?:in|like|have|play|are|own) )?"
            f"(?:{source})",
            f"(?:{source})(?: ?[:=] ?| has | is | contains | )"
            f"(?P<what>(?:(?!(?:,| and)? (?:{anywhere})\\b)[^;.]){{1,80}})",
        ):
            contents[zone] = (
                plain(found["what"])
                if len(tokens(found["what"])) == 1 and found["what"][0] == "‹"
                else found.words("what")
            )
            if re.search(r"›.*[a-z]|\b(?:with|shaded|label|circle)", found["what"]):
                reading.doubt(found, "Check that all of this belongs in one region")
    return names, contents
