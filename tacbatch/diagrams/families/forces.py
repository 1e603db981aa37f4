"""Free-body diagrams and vectors."""

import itertools
import math
import re
from dataclasses import dataclass

from tacbatch.diagrams.axes import printed
from tacbatch.diagrams.geometry import Corner, Figure, at_angle
from tacbatch.diagrams.phrases import is_name
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import between
from tacbatch.diagrams.vocabulary import number, plain
from tacbatch.drawing.model import XY, Graphic
from tacbatch.errors import Declined

BODY = 0.2  # half the side of the box, where the longest arrow is 1
SHORTEST = 0.35
MAX_ARROWS = 6
FILLER = (
    "force forces vector vectors arrow arrows acting acts pointing points directed magnitude act free body "
    "pulling pushing"
)

_COMPASS = {
    "east": 0,
    "north": 90,
    "west": 180,
    "south": 270,
    "northeast": 45,
    "northwest": 135,
    "southwest": 225,
    "southeast": 315,
}
_WAYS = {"right": 0, "forward": 0, "up": 90, "left": 180, "backward": 180, "down": 270} | _COMPASS
_WAY = (
    r"(?:(?:north|south)[ -]?(?:east|west)|east|north|west|south|right|left|up|down|forward|backward)"
    r"(?:wards?|s)?"
)
_SIZE = r"(?P<size>{NUM}) ?(?P<unit>(?-i:k?N)|newtons?|m/s(?:\^‹2›)?|km/h|mph|{UNIT})"
_BODIES = (
    "box|block|book|crate|object|ball|car|sled(?:ge)?|cart|mass|boat|plane|aircraft|skydiver|parachutist"
    "|rocket|trolley"
)
_NAMES = (
    r"(?:(?:applied|normal|reaction|friction(?:al)?|gravitational|driving|drag|buoyant|spring|pushing"
    r"|pulling|net|resultant|normal reaction) force"
    r"|force of (?:gravity|friction)|(?:air|water) resistance|normal reaction|(?:kinetic |static )?friction"
    r"|weight|gravity|normal|reaction|tension|thrust|drag|lift"
    r"|upthrust|buoyancy|push|pull|applied|velocity|(?-i:F_?\w{0,4}|mg|[A-EG-Za-z]\d?(?![\w'])))"
)


@dataclass(frozen=True)
class _Arrow:
    name: str
    angle: float
    size: float | None = None
    unit: str = ""
    slanted: bool = False  # the words give its angle, so it is marked

    @property
    def label(self) -> str:
        return f"{self.name} {f'{printed(self.size)} {self.unit}' if self.size else ''}".strip()


def read(reading: Reading) -> Graphic | None:
    free_body = reading.said("free[ -]body|forces? diagram|forces (?:acting )?on") or (
        reading.said("{NUM} ?(?:(?-i:N)|newtons?)")
        and reading.opens_with(f"{_BODIES}|forces?", FILLER + " kg")
    )
    if not free_body and not reading.opens_with("vectors?|x-y axis", FILLER + " displacement velocity"):
        return None
    if not free_body and not reading.said("{NUM}|vector diagram"):
        return None
    incline = reading.take(
        "(?:(?:resting|at rest|sliding down) )?(?:on )?(?:an? )?(?P<angle>{NUM})° (?:incline|slope|ramp"
        "|inclined plane)",
        "(?:(?:resting|at rest) )?(?:on )?(?:an? )?(?:incline|slope|ramp|inclined plane)(?: inclined)?"
        "(?: at| of)? (?P<angle>{NUM})°",
    )
    slope = number(incline["angle"]) if incline else 0
    if (reading.peek("incline|slope(?=:)|ramp") and not incline) or not 0 <= slope <= 70:
        raise Declined("The slope needs an angle of up to 70°; add it, as in 'on a 30° incline'.")
    body = reading.take(
        f"(?P<mass>{{NUM}} ?kg )?(?P<body>{_BODIES})(?! force)(?: (?:resting|at rest|sitting))?"
        f"(?: on (?:a|the) (?:table|floor|ground|(?:flat |level |horizontal )?surface))?"
    )
    joined = reading.take("(?:added |drawn |placed )?(?:head|tip|nose)[ -]to[ -]tail|then|addition")
    resultant = reading.take(
        "(?:(?:and|with) )?(?:their |the )?(?:resultant|sum)(?: vector)?(?: (?P<name>{CAPITAL}))?(?! force)"
        "(?!{IS}‹)"
    )
    axes = reading.take("(?:an )?x-y axis is shown for reference")
    stated = reading.take("({INT}) (?:forces|vectors|arrows)")
    arrows = _arrows(reading, slope)
    if not arrows:
        if not reading.said("free[ -]body|(?:force|vector)s? diagram"):
            return None
        raise Declined("The words give no arrows with directions; add them, as in 'weight 10 N down'.")
    if len(arrows) > MAX_ARROWS or len({each.unit for each in arrows} - {""}) > 1:
        raise Declined(f"A diagram can show up to {MAX_ARROWS} arrows, all in one unit; split the figure.")
    if stated and number(stated[1]) != len(arrows):
        reading.doubt(stated, f"{len(arrows)} were understood, which is not the number stated")
    longest = max(each.size or 0 for each in arrows)
    lengths = [each.size / longest if each.size else 0.7 for each in arrows]
    figure = Figure()
    if resultant or joined:
        if not all(each.size for each in arrows):
            raise Declined("Vectors cannot be added without their sizes; add them.")
        _head_to_tail(figure, arrows, lengths, (resultant["name"] or "resultant") if resultant else None)
    else:
        if min(lengths) < SHORTEST or 0 < sum(each.size is None for each in arrows) < len(arrows):
            reading.notes.append("The arrows are not to scale.")
            lengths = [SHORTEST + (1 - SHORTEST) * length for length in lengths]
        _from_one_place(figure, arrows, lengths, slope if body or free_body else None)
    if body:
        reading.notes.append(
            f"The {plain(body['mass'])} {body['body']} is shown as a square.".replace("  ", " ")
        )
    if axes and not figure.corners:
        reading.doubt(axes, "This is not drawn")
    return reading.finish(figure.draw, filler=FILLER)


def _arrows(reading: Reading, slope: float) -> list[_Arrow]:
    reading.take("(?:free[ -]body|forces?|vectors?) diagram(?: of| for)?(?: an?| the)?:?")
    reading.take_all("points upward from the x-axis is")
    arrows = []
    for piece in reading.split(
        r"^|(?<=[,;.:] )(?!(?<=: )(?=‹)(?<=\w: )|and has|at |pointing|acting|directed|to the)"
        r"|(?<= and )(?!has |has an |direction|an angle|angle)|(?<= with )"
    ):
        angle, slanted = _direction(piece, slope)
        size = piece.peek(_SIZE) or piece.peek("(?:magnitude|length){IS}(?P<size>{NUM})(?P<unit>)")
        if size and angle is not None:
            piece.drop(*size.match.span())
        name = piece.peek(_NAMES)
        word = name[0].lower() if name else ""
        if angle is None and (
            fixed := 270 if re.search("weight|gravit|^mg", word) else 90 + slope if "normal" in word else None
        ):
            angle = fixed
            if size := piece.peek(_SIZE):
                piece.drop(*size.match.span())
        if angle is None:
            vague = size or (name if len(word) > 2 else piece.peek("a (?:force|arrow|vector)(?! diagram)"))
            if vague:
                raise Declined(f'"{vague.words()}" has no direction; add it.')
            continue
        if size and number(size["size"]) <= 0:
            raise Declined("An arrow's size must be above zero; correct it.")
        names = [each.words() for each in piece.take_all(_NAMES)]
        piece.take("=")
        unit = (
            "N" if size and size["unit"].lower().startswith("newton") else plain(size["unit"]) if size else ""
        )
        if names or size:
            arrows.append(
                _Arrow(" ".join(names), angle % 360, number(size["size"]) if size else None, unit, slanted)
            )
        if not is_name(" ".join(names) or "x", 3) or not (names or size):
            piece.doubts.append("A direction was given with no clear name or size; check the arrows.")
    return arrows


def _way(word: str) -> float:
    word = re.sub("[ -]", "", word.lower())
    return next(
        float(angle)
        for name, angle in sorted(_WAYS.items(), key=lambda each: -len(each[0]))
        if word.startswith(name)
    )


def _direction(piece: Reading, slope: float) -> tuple[float | None, bool]:
    if found := piece.take(f"(?:at )?(?P<by>{{NUM}})° (?P<to>{_WAY}) of (?P<from>{_WAY})"):
        turn = (_way(found["to"]) - _way(found["from"])) % 360
        if turn not in (90, 270):
            raise Declined(f'"{found.words()}" is not a direction; correct it.')
        return _way(found["from"]) + number(found["by"]) * (1 if turn == 90 else -1), True
    if found := piece.take("(?:on |at )?(?:a )?bearing(?: of)? ({NUM})°?"):
        return 90 - number(found[1]), False
    if found := piece.take(
        "(?:(?:and )?has )?(?:at )?(?:(?:an )?(?:angle|direction)(?: of)? )?(?P<by>{NUM})°"
        "(?: (?P<side>above|below|to|from|with) (?:the )?(?:horizontal|(?:positive )?x[ -]axis))?"
    ):
        angle = number(found["by"]) * (-1 if found["side"] == "below" else 1)
        return (180 - angle if piece.take("(?:to the )?left") else angle), True
    if found := piece.take("(up|down) (?:along )?the (?:slope|incline|ramp|plane)"):
        return slope + 180 * (found[1].lower() == "down"), False
    if piece.take("perpendicular to the (?:slope|incline|ramp|plane|surface)"):
        return slope + 90, False
    found = piece.take(f"(?:to the |due |straight |vertically |horizontally )?({_WAY})")
    return (_way(found[1]) if found else None), False


def _mark_angle(figure: Figure, arrow: _Arrow, tail: XY, reach: float) -> None:
    """Marks the angle from a dashed level line, where the words give one."""
    if arrow.slanted and arrow.angle % 90:
        level, along = at_angle(0, reach, tail), at_angle(arrow.angle, reach, tail)
        figure.line(tail, level, role="detail", dashed=True)
        below = arrow.angle > 270
        figure.corners.append(
            Corner(
                tail,
                *((along, level) if below else (level, along)),
                f"{printed(360 - arrow.angle if below else arrow.angle)}°",
            )
        )


def _from_one_place(figure: Figure, arrows: list[_Arrow], lengths: list[float], slope: float | None) -> None:
    """Arrows from the sides of a square, or with no `slope` from one point."""
    if slope is None:
        figure.dots.append((0, 0))
    else:
        figure.polygon([at_angle(slope + 45 + 90 * i, BODY * math.sqrt(2)) for i in range(4)])
    if slope:
        contact = at_angle(slope - 90, BODY)
        foot, top = at_angle(slope, -1.3, contact), at_angle(slope, 0.9, contact)
        figure.line(top, foot, (foot[0] + 0.7, foot[1]), role="detail")
        figure.corners.append(Corner(foot, (foot[0] + 0.7, foot[1]), top, f"{printed(slope)}°"))
    several = sum(each.slanted for each in arrows) > 1
    for arrow, length in zip(arrows, lengths, strict=True):
        twins = [each for each in arrows if each.angle == arrow.angle]
        if len(twins) > (1 if slope is None or (arrow.angle - slope) % 90 else 2):
            raise Declined(
                "Arrows in one direction would hide each other; combine them, or add them head to tail."
            )
        off = math.radians((arrow.angle - (slope or 0) + 45) % 90 - 45)
        tail = at_angle(arrow.angle, 0 if slope is None else BODY / math.cos(off))
        if len(twins) == 2:
            tail = at_angle(arrow.angle + 90, BODY * (0.6 if arrow is twins[0] else -0.6), tail)
        tip = at_angle(arrow.angle, length, tail)
        figure.rays.append((tail, tip, False))
        crowded = arrow.slanted and (several or slope is not None)
        label = arrow.label + f" at {printed(arrow.angle)}°" * crowded
        figure.names.append((label, tip, at_angle(arrow.angle, 1)))
        if not crowded:
            _mark_angle(figure, arrow, tail, 0.6)
    if several and slope is None and all(each.angle for each in arrows):
        figure.line((0, 0), (0.8, 0), role="detail", dashed=True)


def _head_to_tail(figure: Figure, arrows: list[_Arrow], lengths: list[float], resultant: str | None) -> None:
    if min(lengths) < 0.15 or any((a.angle - b.angle) % 360 == 180 for a, b in itertools.pairwise(arrows)):
        raise Declined("One of the vectors would be hidden by the others; supply the art.")
    points: list[XY] = [(0, 0)]
    for arrow, length in zip(arrows, lengths, strict=True):
        points.append(at_angle(arrow.angle, length, points[-1]))
    middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)

    def name(text: str, tail: XY, tip: XY) -> None:
        left = (tip[0] - tail[0]) * (middle[1] - tail[1]) - (tip[1] - tail[1]) * (middle[0] - tail[0]) >= 0
        figure.name_side(text, *((tail, tip) if left else (tip, tail)))

    for arrow, tail, tip in zip(arrows, points, points[1:], strict=False):
        figure.rays.append((tail, tip, False))
        name(arrow.label + f" at {printed(arrow.angle)}°" * arrow.slanted, tail, tip)
    if resultant:
        if len({each.angle for each in arrows}) == 1 or math.hypot(*points[-1]) < 0.15:
            raise Declined("The resultant would be hidden by the vectors; supply the art.")
        # Its head is part of the way along, clear of the last vector's.
        figure.rays.append((points[0], between(points[0], points[-1], 0.62), False))
        figure.line(points[0], points[-1])
        name(resultant, points[0], points[-1])
