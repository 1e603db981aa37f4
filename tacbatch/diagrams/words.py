"""Chooses the family that a description belongs to."""

import functools
import importlib
import re

from tacbatch.drawing.model import Graphic
from tacbatch.errors import Declined

MAX_CHARACTERS = 4000

_CHART = r"[ -]?(?:chart|graph|plot|diagram)s?"
# Each family's module, and the words without which it is not asked. The first to answer wins.
FAMILIES = {
    "distributions": (
        r"box[ -]?plots?|box[ -](?:and|&)[ -]whiskers?|normal (?:distribution|curve)"
        r"|bell[ -](?:shaped )?curve"
    ),
    "number_line": r"number[ -]?lines?",
    "charts": (
        rf"(?:bar|column|pie|line|scatter|dot|circle){_CHART}|histogram|scatter(?:gram)?|graph titled"
        rf"|time graph"
    ),
    "venn": "venn",
    "timeline": "time[ -]?line",
    "networks": (
        rf"flow{_CHART}|food (?:chain|web)|(?:life)?cycle|trees?|process|hierarchy|(?:org\w*){_CHART}"
        rf"|\w*(?= ?(?:-+>|=>|→))"
    ),
    "circuits": r"circuits?|in (?:series|parallel)",
    "instruments": r"clock(?:face)?|thermometer|ruler",
    "plane": (
        r"coordinates?|co-ordinates?|cartesian|x[ -]?y|ax[ie]s|graph\w*|plot\w*|parabola|quadrant|slope"
        r"|gradient"
        r"|y(?= ?[=<>≤≥])|y equals|[fgh](?=\(x)|(?<=\()\W?[\d./]+ ?, ?\W?\d+"
    ),
    "forces": r"free[ -]body|forces?|vectors?|\d+ ?n|newtons",
    "blocks": r"base[ -](?:ten|10)|dienes|place[ -]value|rods?|tens",
    "tapes": r"(?:tape|strip) diagram|bar model|area model",
    "counters": (
        r"counters?|dots?|groups?|(?:ten|five|10|5)s?[ -]?frames?|array|tally|rows?|circles|squares"
        r"|triangles"
    ),
    "grids": r"grid|geoboard|rows|hundreds?[ -]square",
    "fractions": (
        r"fractions?|[¼-¾⅐-⅞]|\d+/\d+|half|halves|quarters?|\w+(?:th|rd)s?|shaded?|colou?red|divided|split"
        r"|cut|partitioned|sliced|equal"
    ),
    "solids": r"cube|cuboid|cylinder|cone|sphere|prism|pyramid|solid|box",
    "triangles": r"triangle|△\w*",
    "shapes": (
        r"square|rectangle|oblong|parallelogram|rhombus|trapez\w+|kite|quadrilateral|\w+gon"
        r"|(?:semi-?)?circle|oval|ellipse"
    ),
    "angles": r"angles?|∠\w*|(?:parallel|perpendicular|intersecting) lines|segment|ray",
}


@functools.cache
def _cue(family: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{FAMILIES[family]})(?![a-z])")


def read(text: str) -> Graphic | None:
    opening = " ".join(text[: MAX_CHARACTERS + 1].lower().split())
    families = [family for family in FAMILIES if _cue(family).search(opening)]
    if not families:
        return None
    from tacbatch.diagrams.reading import Reading

    reading = Reading(text[:MAX_CHARACTERS])
    for family in families:
        graphic: Graphic | None = importlib.import_module(f"{__package__}.families.{family}").read(
            reading.afresh()
        )
        if graphic and len(text) > MAX_CHARACTERS:
            raise Declined(f"The description is over {MAX_CHARACTERS:,} characters long; shorten it.")
        if graphic:
            return graphic
    return None
