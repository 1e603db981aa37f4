"""Fraction circles, squares, bars and walls (PI-2)."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from tacbatch.diagrams.packing import flow
from tacbatch.diagrams.phrases import take_writing
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.sketch import EDGE, Sketch, arc, box, circle, no_room, polar, require, towards
from tacbatch.diagrams.vocabulary import ORDINALS, count, denominator, exact, number, pattern, plain, tokens
from tacbatch.drawing.model import XY, Drawing, Graphic, Label, Room
from tacbatch.errors import Declined

MAX_PARTS, MAX_WHOLES = 24, 10
MIN_PIECE = 10.0
BAR_HEIGHT = 26.0
APART = 12.0
FILLER = "fraction fractions equal equally same size sized identical long by lines area visual"

_ROUND = "circle|pizza|pie|cake|disc|disk"
_SHAPE = f"(?:{_ROUND}|square|rectangle|(?:chocolate )?bar|strip|(?:rectangular )?tile)"
_ADJECTIVE = "(?:long|undivided|identical|round|shaded|whole|large|fraction|equal|equally sized|same-sized?)"
_OPENING = " undivided round shaded whole large half out parts left rectangular"
_PIECES = "(?:parts?|pieces?|sections?|wedges?|slices?|sectors?|segments?|squares?|columns?|strips?)"
_SHADED = "(?:shaded|colou?red|filled|highlighted)(?: in)?"
_PART = r'(?:in )?part "?(?P<letter>[a-h])"?,?|(?:in )?\((?P<bracketed>[a-h])\),?'
_PLACE = "left|right|middle|top|bottom|first|second|third|fourth|last|other"
_WHICH = (
    f"(?:the (?:(?:{{INT}} )?{_SHAPE}s? (?:on|in|at) the (?:{_PLACE})|(?:{_PLACE})(?:[ -]hand)?(?: {{INT}})?"
    f"(?: {_SHAPE}s?)?(?! {_PIECES}| half))"
    f"|(?<![a-z] )‹1›(?= (?:is|has|fully|with))|(?<=[,:] )‹1›(?= fully| whole| completely))"
)


@dataclass(frozen=True)
class Whole:
    shape: str  # circle, square or bar
    parts: int = 1
    shaded: int = 0
    piece_name: str | None = None
    name: str | None = None
    length: Fraction = Fraction(1)  # of a bar, against the longest
    level: bool = False  # cut by level lines
    upright: bool = False  # cut by upright lines only
    squares: bool = False  # a bar whose parts are square


@dataclass(frozen=True)
class FractionModel:
    wholes: tuple[Whole, ...]
    heading: str | None = None

    def draw(self, room: Room) -> Drawing:
        for size in range(120, 39, -10):
            sketch = Sketch(room)
            extents = [self._extent(sketch, whole, size) for whole in self.wholes]
            corners, height = flow(extents, room.width - 2 * EDGE, APART)
            if height <= room.height - 2 * EDGE:
                for whole, corner in zip(self.wholes, corners, strict=True):
                    (_draw_circle if whole.shape == "circle" else _draw_box)(
                        sketch, whole, corner, self._body(room, whole, size)
                    )
                return sketch.finish(self.heading)
        raise no_room(f"{len(self.wholes)} shapes")

    def _body(self, room: Room, whole: Whole, size: float) -> XY:
        if whole.shape != "bar":
            return size, size
        widest = max(each.length for each in self.wholes)
        height = (
            size * 0.8 if whole.level else max(size / 4, 16) if len(self.wholes) > 1 else BAR_HEIGHT * 1.5
        )
        width = min(room.width - 2 * EDGE, 228) * float(whole.length / widest)
        side = min(width / whole.parts, size / 2)
        return (side * whole.parts, side) if whole.squares else (width, height)

    def _extent(self, sketch: Sketch, whole: Whole, size: float) -> XY:
        width, height = self._body(sketch.room, whole, size)
        if whole.shape == "bar":
            width = sketch.room.width - 2 * EDGE
        elif whole.shape == "circle" and whole.piece_name and whole.parts > 4:
            width, height = (
                width + 2 * (sketch.width(whole.piece_name) + sketch.gap),
                height + 2 * sketch.room.line_pitch,
            )
        return width, height + (sketch.gap + sketch.room.label_height) * bool(whole.name)


def _draw_circle(sketch: Sketch, whole: Whole, corner: XY, size: XY) -> None:
    radius, sweep = size[0] / 2, 360 / whole.parts
    require(radius * math.radians(sweep) >= MIN_PIECE * 1.3, f"a circle in {whole.parts} parts")
    outside = whole.piece_name and whole.parts > 4
    margin = (
        (sketch.width(whole.piece_name or "") + sketch.gap, sketch.room.line_pitch) if outside else (0, 0)
    )
    centre = corner[0] + margin[0] + radius, corner[1] + margin[1] + radius
    sketch.line(circle(centre, radius))
    for index in range(whole.parts):
        start = 90 * (1 + whole.level) - sweep * index
        if whole.parts > 1:
            sketch.line([centre, polar(centre, radius, start)], "detail")
        if index < whole.shaded:
            sketch.fill(
                [centre, *arc(centre, radius, start, start - sweep)]
                if whole.parts > 1
                else circle(centre, radius)
            )
        if whole.piece_name and outside:
            rim = polar(centre, radius, start - sweep / 2)
            sketch.name(whole.piece_name, rim, towards(centre, rim))
        elif whole.piece_name:
            at = polar(centre, radius * 0.55 * (whole.parts > 1), start - sweep / 2)
            sketch.labels.append(Label(whole.piece_name, at, inside=True))
    if whole.name:
        sketch.pin(whole.name, (centre[0], centre[1] + radius + margin[1]), "below")


def _draw_box(sketch: Sketch, whole: Whole, corner: XY, size: XY) -> None:
    rows = max(n for n in range(1, math.isqrt(whole.parts) + 1) if whole.parts % n == 0)
    rows = whole.parts if whole.level else rows if whole.shape == "square" and not whole.upright else 1
    columns = whole.parts // rows
    width, height = size[0] / columns, size[1] / rows
    require(min(width, height) >= MIN_PIECE, f"{whole.parts} parts")
    sketch.cells(corner, columns, rows, (width, height))
    crowded = whole.piece_name and sketch.width(whole.piece_name) + 2 * sketch.gap > width
    for index in range(whole.parts):
        left, top = corner[0] + width * (index % columns), corner[1] + height * (index // columns)
        if index < whole.shaded:
            sketch.fill(box(left, top, width, height))
        if whole.piece_name and not crowded:
            sketch.pin(whole.piece_name, (left + width / 2, top + height / 2), "centre")
    names = [whole.name, f"each part {whole.piece_name}" if crowded else None]
    if any(names):
        sketch.pin(", ".join(filter(None, names)), (corner[0] + size[0] / 2, corner[1] + size[1]), "below")


def read(reading: Reading) -> Graphic | None:
    named = f"fraction (?:{_SHAPE}|wall|model)s?"
    if not reading.said(f"{_SHAPE}s?|{named}") or not reading.said(
        f"{named}|{{SPLIT}}|{{FRACTION}}|{{PARTS}}|equal {_PIECES}|in {{INT}} {_PIECES}|(?:half|{_PIECES}) "
        f"(?:is |are )?{_SHADED}|{{INT}} (?:out )?of {{INT}}"
    ):
        return None
    if reading.said("attached|triangles?|semi-?circle|trapezoid"):
        return None
    if not reading.said(named) and not reading.opens_with(f"{_SHAPE}s?|{_PART}", FILLER + _OPENING):
        return None
    if reading.said("unequal|uneven|not equal|different sizes"):
        raise Declined("The words do not give the sizes of the unequal parts; supply the art.")
    reading.ignore_colour()
    take_writing(reading)
    models = []
    for piece in reading.split(_PART) or [reading]:
        heading = piece.take(_PART)
        wholes = _stated(piece) or _described(piece)
        if not wholes or (
            all(whole.parts == 1 and not whole.shaded for whole in wholes) and not piece.said("{FRACTION}")
        ):
            if not reading.said(named):
                return None
            raise Declined("The fraction is not given; add it, as in 'fraction circle showing 3/4'.")
        if len(wholes) > MAX_WHOLES:
            raise Declined(f"Over {MAX_WHOLES} shapes do not fit a sheet; split the figure.")
        models.append(
            FractionModel(
                tuple(wholes), f"Part {heading['letter'] or heading['bracketed']}" if heading else None
            )
        )
    if reading.said("pizza|pie|cake|chocolate"):
        reading.notes.append("The food is shown as a plain shape.")
    return reading.finish(*(model.draw for model in models), filler=FILLER)


def _shape(word: str) -> str:
    return "circle" if re.search(_ROUND, word.lower()) else "square" if "square" in word.lower() else "bar"


def _terms(token: str) -> tuple[int, int]:
    """A fraction's numerator and denominator as written, so that 2/4 keeps its four parts."""
    value = exact(token)
    bottom = count("‹" + token.rpartition("/")[2], MAX_PARTS, "parts") if "/" in token else value.denominator
    if not 0 <= value <= MAX_WHOLES or bottom > MAX_PARTS:
        raise Declined(
            f"{plain(token)} cannot be shown as shaded shapes; give a fraction from 0 to {MAX_WHOLES}."
        )
    return int(value * bottom), bottom


def _stated(reading: Reading) -> list[Whole]:
    """Models that are given by their fractions: "fraction bars showing 2/3 and 3/4"."""
    if found := reading.take(
        "fraction (?:wall|strips|bars|tiles)(?: (?:showing|for|of|with)|:|,)* "
        "(?P<whole>(?:a |‹1› )?wholes?{AND})?(?P<parts>{PARTS}(?:{AND}{PARTS})*)"
    ):
        bottoms = [1] * bool(found["whole"] or "wall" in found[0]) + [
            denominator(w) for w in pattern("{PARTS}").findall(found["parts"])
        ]
        return [Whole("bar", n, piece_name=f"1/{n}" if n > 1 else "1") for n in bottoms]
    if found := reading.take(
        f"(?P<n>{{INT}}) (?:out )?of (?P<of>{{INT}}) (?:equal )?{_PIECES} of a (?P<shape>{_SHAPE})"
        f"(?: is| are)? (?P<how>{_SHADED})"
    ):
        return [_shade(Whole(_shape(found["shape"])), found)]
    if reading.said(f"{{SPLIT}}|{_PIECES}(?<!square)(?<!strip)(?<!squares)(?<!strips)|label+ed"):
        return []
    fractions = r"(?P<values>(?:{FRACTION}|half)(?:(?:{AND}| ?= ?| vs\.? | with | to ){FRACTION})*)"
    shape = (
        f"(?:(?P<count>{{INT}}) )?(?:fraction )?(?P<shape>{_SHAPE}|(?<=fraction )model)s?(?: model| diagram)?"
    )
    link = (
        "(?:,|:| with| showing| shows| to show| for| of| representing| comparing| that is| is| shaded"
        "| the fractions?| equivalent fractions)*"
    )
    wholes: list[Whole] = []
    for found in reading.take_all(
        f"{shape}{link} {fractions}(?: of it)?(?: is)?(?: {_SHADED})?",
        f"{fractions}(?:(?: {_SHADED})? (?:of|on|as|shown (?:on|as|with)|using)| {_SHADED}) "
        f"(?:an? |the )?{shape}"
        f"(?:,? (?:is )?{_SHADED})?",
    ):
        values = tokens(re.sub("(?i)half", "‹1/2›", found["values"]))
        before = len(wholes)
        for token in values:
            top, bottom = _terms(token)
            shares = [bottom] * (top // bottom) + [top % bottom] * bool(top % bottom or not top)
            name = plain(token) if len(values) > 1 and len(shares) == 1 else None
            wholes += [Whole(_shape(found["shape"]), bottom, share, name=name) for share in shares]
        if found["count"] and count(found["count"], MAX_WHOLES, "shapes") != len(wholes) - before:
            reading.doubt(
                found, f"The fractions take {len(wholes) - before} shapes, which is not the number stated"
            )
    return wholes


def _described(reading: Reading) -> list[Whole]:
    """Models that are given by their looks. Each new mention of a shape starts a new group of them."""
    mention = (
        f"(?:(?<!the )(?<!in )(?<!first )(?<!last )(?<!into )(?P<count>{{INT}}) |an? |another |^"
        f"|(?<=[.:] )(?!{_SHAPE} (?:on|in|at) the))(?P<kinds>(?:{_ADJECTIVE},? )*)(?P<shape>{_SHAPE})s?"
        f"(?! (?:is |are )?{_SHADED}(?<!e shaded))"
    )
    wholes: list[Whole] = []
    # Bars are always drawn one below another.
    reading.take_all(
        f"(?:below|under(?:neath)?) (?:it|that|this) is(?= (?:a|another) (?:{_ADJECTIVE} )*(?:rectang|bar"
        f"|strip))"
    )
    for piece in reading.split(mention):
        found = piece.take(mention)
        if not found:
            continue
        first = Whole(_shape(found["shape"]), shaded=int("shaded" in found["kinds"]))
        group = [first] * count(found["count"], MAX_WHOLES, "shapes")
        twin = piece.take("of the same size and shape") or "identical" in found["kinds"]
        chosen = range(len(group))
        for clause in piece.split(
            rf"^|(?<=\. )|(?<=, and )(?={_WHICH})|(?<=, )(?={_WHICH})|(?<= and )(?={_WHICH})"
        ):
            chosen = _apply(clause, group, chosen)
        piece.rejoin()
        if first.shape == "bar" and len(group) == 1:
            group = [_sized(group[0], wholes[-1] if wholes and twin else None)]
        wholes += group
    return wholes


def _sized(bar: Whole, twin: Whole | None) -> Whole:
    """A tile is as long as its labels say."""
    name = bar.piece_name or (bar.name if bar.parts == 1 else None)
    if not name or not re.fullmatch(r"[1-9]\d?(/[1-9]\d?)?", name):
        return replace(bar, length=twin.length) if twin else bar
    length = Fraction(name) * bar.parts if "/" in name else Fraction(1)
    if twin and twin.length != length:
        raise Declined("The labels of two identical bars add up to different amounts; correct them.")
    return replace(bar, length=length, piece_name=name, name=bar.name if bar.piece_name else None)


def _chosen(found: Found | None, total: int) -> range:
    if not found:
        return range(total)
    place = pattern(_PLACE).findall(found[0].lower()) or ["first"]
    many = count(found[0], MAX_WHOLES, "shapes")
    first = {"left": 0, "top": 0, "middle": total // 2}.get(
        place[0], ORDINALS.get(place[0], total - many + 1) - 1
    )
    if first < 0 or first + many > total:
        raise Declined(f'There are not enough shapes for "{found.words()}"; correct the description.')
    return range(first, first + many)


def _apply(clause: Reading, group: list[Whole], chosen: range) -> range:
    """Changes the shapes that one clause speaks of: those last `chosen`, unless it names others."""
    changes: dict[str, Any] = {}
    cut = "(?: (?P<way>vertically and horizontally|vertically|horizontally))?"
    if found := clause.take(
        f"{{SPLIT}}{cut}(?: down the cent(?:er|re))?(?:, creating| into| in) "
        f"(?:(?P<count>{{INT}}) (?:equal(?:ly)?(?:[ -]sized?)? |identical )?{_PIECES}|(?P<both>{{FRACTION}})"
        f"|(?P<word>{{PARTS}}|half))",
        f"(?:(?:with|in|of|has) )?(?P<way>)(?P<count>{{INT}}) (?:equal {_PIECES}|{_PIECES}(?=,| with))"
        f"(?P<both>)(?P<word>)",
        "(?:in|showing) (?P<way>)(?P<count>)(?P<both>)(?P<word>{PARTS})",
    ):
        top, bottom = _terms(found["both"]) if found["both"] else (0, 0)
        parts = (
            denominator(found["word"])
            if found["word"]
            else bottom or count(found["count"], MAX_PARTS, "parts")
        )
        if top != bottom or not 0 < parts <= MAX_PARTS:
            raise Declined(f'A shape cannot be cut like this: "{found.words()}".')
        changes |= {
            "parts": parts,
            "level": found["way"] == "horizontally",
            "upright": found["way"] == "vertically",
            "squares": found[0].endswith("squares"),
        }
    if found := clause.take(
        f"each(?: of (?:the|these)(?: {{INT}})?)?(?: {_PIECES})?(?: is)? {{LABELLED}} (?P<name>{{QUOTED}}"
        f"|{{LENGTH}})",
        f"{{LABELLED}} (?P<name>{{QUOTED}}|{{NUM}}) in each {_PIECES}",
    ):
        changes["piece_name"] = plain(found["name"])
    if found := clause.take("{LABELLED} (?P<name>{QUOTED}|{NUM}|ones)"):
        changes["name"] = "1" if found["name"] == "ones" else plain(found["name"])
    which = clause.take(_WHICH)
    of = (
        f"(?: (?:out )?of (?:the |its |them ?|these )?(?P<of>{{INT}})?)? ?(?:{_PIECES} )?"
        f"(?:of (?:which |them )?)?"
    )
    shading = clause.take(
        f"(?:all )?(?P<n>{{NUM}}|half){of}(?:is |are )?(?P<how>{_SHADED}|white|unshaded|not shaded)",
        f"(?P<how>{_SHADED}|shade)(?: in)? (?P<n>{{NUM}}){of}(?:{_PIECES})?",
        f"(?P<n>)(?P<of>)(?:(?:each|every|all(?: the)?|both(?= {_PIECES})) (?:{_PIECES} )?|fully "
        f"|completely )(?:is |are )?"
        f"(?P<how>{_SHADED})",
        f"(?P<n>none|no){of}(?:is |are )?(?P<how>{_SHADED})",
        *[f"(?P<n>)(?P<of>)(?:is|are) (?P<how>{_SHADED})"] * bool(which),
    )
    if which or clause.said("each|both|all(?! ‹)"):
        chosen = _chosen(which, len(group))
    if (
        which
        and (word := pattern(_SHAPE).search(which[0].removesuffix("s")))
        and _shape(word[0]) != group[0].shape
    ):
        clause.doubt(which, "This is a different shape from those first named, and is drawn like them")
    if which and not changes and not shading:
        clause.doubt(which, "What is said of this was not understood")
    for index in chosen:
        whole = replace(group[index], **changes)
        whole = replace(whole, shaded=whole.parts) if group[index].shaded == group[index].parts else whole
        total = number(shading["n"]) if shading and shading["n"][1:-1].isdigit() and not which else 0
        if whole.parts * (len(chosen) - 1) < total <= whole.parts * len(chosen) and len(chosen) > 1:
            # More parts than one shape has: they are counted across all of them.
            group[index] = replace(
                whole, shaded=min(whole.parts, round(total) - whole.parts * (index - chosen[0]))
            )
        else:
            group[index] = _shade(whole, shading) if shading else whole
    if shading and shading["how"].lower() in ("white", "unshaded", "not shaded") and len(group) > 1:
        clause.doubt(shading, "The words do not say whether the other shapes are shaded")
    return chosen


def _shade(whole: Whole, found: Found) -> Whole:
    text = re.sub("(?i)half", "‹1/2›", found["n"])
    parts = count(found["of"], MAX_PARTS, "parts") if found["of"] else whole.parts
    if "/" in text and whole.parts == 1:
        parts = _terms(text)[1]
    amount = exact(text) * (parts if "/" in text else 1) if tokens(text) else 0 if text else parts
    if whole.parts not in (1, parts) or amount != int(amount) or not 0 <= amount <= parts or not parts:
        raise Declined(f'A shape in {whole.parts} parts does not fit "{found.words()}"; correct one of them.')
    if (found[0].lower().startswith("all") and amount != parts) or (
        found[0].startswith("both") and parts != 2
    ):
        raise Declined(f'A shape in {parts} parts does not fit "{found.words()}"; correct one of them.')
    bare = found["how"].lower() in ("white", "unshaded", "not shaded")
    return replace(whole, parts=parts, shaded=parts - int(amount) if bare else int(amount))
