"""Things to count: rows, groups, arrays, ten-frames, tallies and equation mats (EG-1)."""

import math
import re
from dataclasses import dataclass, field, replace

from tacbatch.diagrams.families.grids import take_size
from tacbatch.diagrams.packing import flow
from tacbatch.diagrams.phrases import take_writing
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.sketch import EDGE, Sketch, box, no_room
from tacbatch.diagrams.vocabulary import count, number, numbers, pattern
from tacbatch.drawing.model import XY, Drawing, Graphic, KeyEntry, Point, Room, Symbol
from tacbatch.errors import Declined

SIZES = (12.0, 9.0)  # of a counter: the second only where the first does not fit
BETWEEN, APART = 7.0, 20.0  # counters; groups
FRAME_MARGIN = 12.0
MAX_COUNTERS, MAX_GROUPS = 120, 12
ENVELOPE = (34.0, 24.0)
KINDS: tuple[Symbol, ...] = ("dot", "ring", "square", "triangle")
FILLER = "counter counters dots dot horizontal circular round equal arranged total altogether array"

_THING = "(?:counter circles|counters?|dots?|circles?|squares?|triangles?|chips?|discs?|objects?|items?)"
_SET = (
    "(?P<n>{INT}) (?:circular |round |small )?(?P<kind>(?:{COLOUR}|positive|negative|solid|filled|open"
    "|hollow|empty) )?"
    f"(?P<thing>{_THING}|(?<=[a-z] )(?=and ‹))(?:(?: in a row)?,? representing (?P<sign>positive|negative)"
    f" counters)?"
)
_FRAME = r"(?P<size>‹10›|‹5›|tens)[ -]?frames?"


@dataclass(frozen=True)
class Group:
    """Counters in rows of `across`. None stands for an empty cell of a frame."""

    symbols: tuple[Symbol | None, ...]
    across: int
    ringed: bool = False
    framed: bool = False
    envelopes: int = 0
    under_last: bool = False  # its row starts under the last group of the row above


@dataclass(frozen=True)
class Counters:
    rows: tuple[tuple[Group, ...], ...]
    key: tuple[KeyEntry, ...] = ()

    def draw(self, room: Room) -> Drawing:
        # Print's rows are kept whole if any size of counter allows it.
        for wrap, size in ((wrap, size) for wrap in (False, True) for size in SIZES):
            sketch = Sketch(room)
            sketch.key += self.key
            placed: list[tuple[Group, XY]] = []
            top = 0.0
            for row in self.rows:
                extents = [_extent(group, size) for group in row]
                indent = (
                    max(0, placed[-1][1][0] - BETWEEN * row[0].ringed) if placed and row[0].under_last else 0
                )
                corners, height = flow(extents, room.width - 2 * EDGE - indent, APART)
                wrapped = any(y for _, y in corners) and not all(
                    group.ringed or group.framed for group in row
                )
                # Bare counters stay level with those in a box beside them.
                drop = BETWEEN * any(group.ringed for group in row)
                placed += [
                    (group, (indent + x, top + y + drop * (not group.ringed)))
                    for group, (x, y) in zip(row, corners, strict=False)
                ]
                top += (math.inf if wrapped and not wrap else height) + APART
            if top - APART <= room.height - 2 * EDGE:
                for group, corner in placed:
                    _draw_group(sketch, group, corner, size)
                return sketch.finish()
        raise no_room("so many counters")


def _pitch(group: Group, size: float) -> float:
    return size + (FRAME_MARGIN if group.framed else BETWEEN)


def _extent(group: Group, size: float) -> XY:
    pitch = _pitch(group, size)
    spare = 0 if group.framed else (BETWEEN if group.ringed else -BETWEEN)
    width = min(group.across, len(group.symbols)) * pitch + spare
    height = math.ceil(len(group.symbols) / group.across) * pitch + spare
    if group.envelopes:
        rows = math.ceil(group.envelopes / 2)
        return max(width, min(group.envelopes, 2) * (ENVELOPE[0] + BETWEEN) + BETWEEN), height + rows * (
            ENVELOPE[1] + BETWEEN
        )
    return width, height


def _draw_group(sketch: Sketch, group: Group, corner: XY, size: float) -> None:
    pitch, (left, top) = _pitch(group, size), corner
    inset = pitch / 2 if group.framed else size / 2 + BETWEEN * group.ringed
    if group.framed:
        sketch.cells(corner, group.across, len(group.symbols) // group.across, (pitch, pitch))
    elif group.ringed:
        sketch.shape(box(left, top, *_extent(group, size)))
    for index in range(group.envelopes):
        x, y = (
            start + BETWEEN + step * (side + BETWEEN)
            for start, step, side in zip(corner, divmod(index, 2)[::-1], ENVELOPE, strict=True)
        )
        sketch.shape(box(x, y, *ENVELOPE))
        sketch.line([(x, y), (x + ENVELOPE[0] / 2, y + ENVELOPE[1] * 0.6), (x + ENVELOPE[0], y)], "detail")
        top = y + ENVELOPE[1]
    for index, symbol in enumerate(group.symbols):
        row, column = divmod(index, group.across)
        if symbol:
            sketch.points.append(
                Point((left + inset + column * pitch, top + inset + row * pitch), symbol, size=size)
            )


@dataclass(frozen=True)
class Tally:
    marks: int

    def draw(self, room: Room) -> Drawing:
        sketch, pitch, height = Sketch(room), 8.0, 26.0
        bundles = [min(5, self.marks - done) for done in range(0, self.marks, 5)]
        corners, _ = flow([(pitch * 4, height)] * len(bundles), room.width - 2 * EDGE, APART)
        for marks, (left, top) in zip(bundles, corners, strict=True):
            for x in (left + pitch * (i + 0.5) for i in range(min(marks, 4))):
                sketch.line([(x, top), (x, top + height)])
            if marks == 5:
                sketch.line([(left, top + height * 0.8), (left + pitch * 4, top + height * 0.2)])
        return sketch.finish()


@dataclass
class _Kinds:
    """Gives each colour or sign its own symbol."""

    names: list[str] = field(default_factory=list)

    def symbols(self, found: Found) -> list[Symbol | None]:
        kind, thing = (found["sign"] or found["kind"]).strip().lower(), found["thing"].lower()
        many = count(found["n"], MAX_COUNTERS, "counters")
        if kind in ("open", "hollow", "empty"):
            return ["ring"] * many
        if not kind or kind in ("solid", "filled"):
            return [next((each for each in KINDS if thing.startswith(each)), "dot")] * many
        if kind not in self.names:
            self.names.append(kind)
        if len(self.names) > len(KINDS):
            raise Declined(
                f"Over {len(KINDS)} kinds of counter cannot be told apart by touch; split the figure."
            )
        return [self._symbol(kind)] * many

    def _symbol(self, kind: str) -> Symbol:
        return (
            "ring" if kind == "negative" else "dot" if kind == "positive" else KINDS[self.names.index(kind)]
        )

    def key(self) -> tuple[KeyEntry, ...]:
        telling = len(self.names) > 1 or {"positive", "negative"} & set(self.names)
        return tuple(KeyEntry("symbol", self._symbol(kind), kind) for kind in self.names if telling)


def read(reading: Reading) -> Graphic | None:
    if found := reading.take(
        "tally(?: marks?)?(?: showing| for| of|:)*(?: the number)? (?P<n>{INT})", "(?P<n>{INT}) tally marks?"
    ):
        marks = count(found["n"], 60, "tally marks")
        return reading.finish(Tally(marks).draw) if marks else None
    if reading.said(
        "geoboard|grid|{SPLIT} into (?!‹2› (?:sides|parts)|a group|{INT} (?:equal )?groups"
        "|(?:equal )?groups)|shaded|{PAIR}|radius|diameter"
    ):
        return None
    kinds = _Kinds()
    take_writing(reading)
    exact = reading.said(
        f"counters?|{_FRAME}|array|{{INT}} [a-z]+ (?:{{SPLIT}}|shared)(?: equally)? (?:into|between|among)"
        f" {{INT}}"
    )
    if not exact and not reading.opens_with(
        f"{_THING}|rows?|groups?", FILLER + " solid filled open hollow small"
    ):
        return None
    if reading.said(_FRAME):
        rows = _frames(reading, kinds)
    elif reading.said("envelopes?") and reading.said("counters?"):
        rows = _mat(reading, kinds)
    else:
        rows = _groups(reading) or _array(reading) or _rows(reading, kinds)
    symbols = [symbol for row in rows for group in row for symbol in group.symbols]
    if not symbols or (
        not exact and reading.unread(FILLER) and not reading.said("dots?|representing|groups")
    ):
        return None
    if len(symbols) > MAX_COUNTERS:
        raise Declined(f"Over {MAX_COUNTERS} counters do not fit a sheet; split the figure.")
    if len(kinds.names) > 1 and reading.said("{COLOUR} (?:squares?|triangles?)"):
        raise Declined("Shapes that differ in both form and colour cannot be keyed; use one or the other.")
    reading.take(
        f"(?:=|making|makes|total of) ‹{sum(map(bool, symbols))}›",
        f"‹{sum(map(bool, symbols))}›(?: {_THING})? (?:in (?:all|total)|altogether)",
    )
    return reading.finish(Counters(tuple(map(tuple, rows)), kinds.key()).draw, filler=FILLER)


def _frames(reading: Reading, kinds: _Kinds) -> list[list[Group]]:
    groups: list[Group] = []
    loose = reading.take(
        f"(?:below|under(?:neath)?|beside it|outside),? {_SET}",
        f"{_SET} (?:below|outside|beside it|underneath|left over)",
        f"(?P<n>{{INT}}) (?:more|extra) (?P<kind>)(?P<thing>{_THING})(?P<sign>)",
    )
    mention = f"(?:(?P<frames>{{INT}}|double) )?(?:(?:full|empty|blank) )?{_FRAME}"
    lead = reading.take(f"^{_SET} (?:in|on)")
    for piece in reading.split(mention):
        found = piece.take(mention)
        assert found
        cells = 5 if found["size"] == "‹5›" else 10
        frames = 2 if found["frames"].lower() == "double" else count(found["frames"], 6, "frames")
        filled = [
            symbol
            for each in ([lead] if lead else []) + piece.take_all(_SET)
            for symbol in kinds.symbols(each)
        ]
        if not filled and (
            bare := piece.take(
                "(?:the number )?({INT})(?: (?:cells|squares|boxes|spaces))?(?: filled(?: in)?)?"
            )
        ):
            filled += [KINDS[0]] * count(bare[1], 60, "counters")
        elif not filled and piece.said("full|filled"):
            piece.take("full|filled")
            filled += [KINDS[0]] * cells * frames
        elif not filled and piece.unread(FILLER + " empty blank"):
            raise Declined("The number in the frame is not given; add it, as in 'ten frame showing 7'.")
        piece.take("empty|blank")
        if not found["frames"] and found[0].lower().endswith("s"):
            frames = math.ceil(len(filled) / cells) or 2
        if len(filled) > cells * frames:
            raise Declined(f"{len(filled)} counters do not fit {cells * frames} cells; add a frame.")
        filled += [None] * (cells * frames - len(filled))
        groups += [Group(tuple(filled[i : i + cells]), 5, framed=True) for i in range(0, len(filled), cells)]
        lead = None
    return [groups, [Group(tuple(kinds.symbols(loose)), 5)]] if loose else [groups]


def _mat(reading: Reading, kinds: _Kinds) -> list[list[Group]]:
    """An equation modelled with envelopes and counters on the two sides of a mat."""
    if reading.said("circled|removed|arrow|second workspace|groups"):
        raise Declined("The words describe several steps on a mat; describe each step as its own figure.")
    reading.take(r"(?:workspace )?divided (?:in half vertically|into ‹2› (?:sides|parts))")
    reading.take("the content of the left side = the content of the right side")
    reading.take_all(
        "(?:each )?containing an unknown(?: but equal)? number of counters", "below it|next to it"
    )
    side = "(?:on )?the (?:left|right|first|second) (?:side|part)"
    groups = {}
    for piece in reading.split(rf"^|(?<=\. )|(?<=, )(?={side})|(?<= and )(?={side})"):
        if not (which := piece.take(side)):
            continue
        envelopes = piece.take("(?:{INT} )?envelopes?")
        symbols = [symbol for each in piece.take_all(_SET) for symbol in kinds.symbols(each)]
        many = count(envelopes[0], 6, "envelopes") if envelopes else 0
        groups[bool(re.search("right|second", which[0].lower()))] = Group(
            tuple(symbols), 3, ringed=True, envelopes=many
        )
    if len(groups) != 2 or not all(group.symbols or group.envelopes for group in groups.values()):
        raise Declined("The words do not say what is on each side of the mat; add it.")
    reading.notes.append("Each side of the mat is a box. A rectangle with a flap is an envelope.")
    return [[groups[False], groups[True]]]


def _stands_for(reading: Reading, found: Found) -> Symbol:
    """Real things are shown as plain counters."""
    thing = found["thing"].strip().lower()
    if thing and not pattern(_THING).fullmatch(thing):
        reading.notes.append(f"The {thing} are shown as dots.")
    return next((each for each in KINDS if thing.startswith(each)), "dot")


def _groups(reading: Reading) -> list[list[Group]]:
    things = r"(?P<thing> (?!groups|rows|is\b|has\b|tens|ones)[a-z]+s)?"
    reading.take_all(*["{COLOUR}"] * (len(reading.find_all("{COLOUR}")) == 1 and reading.said("groups")))
    groups = []
    for found in reading.take_all(
        f"(?P<groups>{{INT}}) (?:equal )?(?:groups?|sets?),? (?:of|with|each with|each of) "
        f"(?P<each>{{INT}}){things}(?: in each(?: group)?| each)?",
        f"(?P<all>{{INT}}){things},? (?:(?:{{SPLIT}}|shared(?: equally)?|arranged|sorted|put) )?(?:into|in"
        f"|between|among) "
        "(?:(?P<groups>{INT}) (?:equal )?groups(?! of)|(?:equal )?groups of (?P<each>{INT}))",
    ):
        total = count(found.match.groupdict().get("all") or "", MAX_COUNTERS, "counters")
        many, each = (
            count(found["groups"], MAX_GROUPS, "groups"),
            count(found["each"], MAX_COUNTERS, "counters"),
        )
        if not many or not each or (not (found["groups"] and found["each"]) and total % (many * each)):
            raise Declined(f'The counters do not make equal groups: "{found.words()}".')
        many, each = many if found["groups"] else total // each, each if found["each"] else total // many
        across = each if each < 4 else math.ceil(each / 2) if each <= 10 else 5
        groups += [Group((_stands_for(reading, found),) * each, max(across, 1), ringed=True)] * many
    if groups:
        reading.notes.append("Each group is in a box.")
    return [groups] if groups else []


def _array(reading: Reading) -> list[list[Group]]:
    thing = reading.peek(f"(?P<thing>{_THING})") or reading.peek(
        r"(?:array of|rows of {INT})(?P<thing> (?!rows)[a-z]+s)"
    )
    if not reading.said("array") and (
        not thing or thing["thing"].lower().startswith("square") or not reading.said("rows")
    ):
        return []
    if reading.peek(_SET + ".*" + re.sub(r"\?P<\w+>", "?:", _SET)):
        return []
    word = re.escape(thing["thing"].strip()) if thing else _THING
    reading.take_all(*["{COLOUR}"] * (len(reading.find_all("{COLOUR}")) == 1))
    if not (size := take_size(reading, word)):
        return []
    reading.take(f"(?:‹{size[0] * size[1]}› )?{word}")
    return [[Group((_stands_for(reading, thing) if thing else "dot",) * size[0] * size[1], size[0])]]


def _rows(reading: Reading, kinds: _Kinds) -> list[list[Group]]:
    """Rows of counters, each perhaps parted or partly ringed."""
    stated = reading.take(f"({{INT}}) rows(?: of {_THING})?(?=[.:])")
    start = (
        r"(?:the (?:first|second|third|top|bottom) row (?:shows|has|of|is)|(?:a|‹1›) (?:horizontal )?row of"
        r"|below (?:it|them|the [^.]{1,40}?) (?:is|are))"
    )
    rows: list[list[Group]] = []
    for piece in reading.split(f"^|{start}(?= (?:a row of )?‹)(?<!is a row of)"):
        piece.take_all(start)
        sets: list[list[Symbol | None]] = []
        while (
            found := piece.peek(
                f"(?<!first )(?<!last )(?<!these )(?<!by )(?<!following )(?<!other ){_SET}(?! are separated)"
            )
        ) and len(sets) < MAX_GROUPS:
            piece.drop(*found.match.span())
            sets.append(kinds.symbols(found))
        symbols = [symbol for each in sets for symbol in each]
        if not symbols:
            continue
        lined = piece.said("rows?|line") or bool(rows)
        across = len(symbols) if lined or len(symbols) <= 6 else 5 if len(symbols) <= 30 else 10
        piece.take("in a (?:horizontal |single )?(?:row|line)")
        if piece.take("(?:placed|scattered|arranged) randomly|scattered"):
            piece.notes.append("The counters, scattered in print, are in rows.")
        rows.append(
            _parted(piece, Group(tuple(symbols), across))
            if len(sets) == 1
            else [Group(tuple(each), min(len(each), across)) for each in sets if each]
        )
        if under := piece.afresh().peek("^below the last ({INT})"):
            if len(rows) < 2 or len(rows[-2][-1].symbols) != number(under[1]):
                piece.doubt(under, "This row is drawn at the left, as no such group was found")
            else:
                rows[-1][0] = replace(rows[-1][0], under_last=True)
    if stated and number(stated[1]) != len(rows):
        reading.doubt(stated, f"{len(rows)} rows were understood, which is not the number stated")
    return rows


def _parted(piece: Reading, row: Group) -> list[Group]:
    total = len(row.symbols)
    things = f"(?: (?:positive|negative))?(?: {_THING})?"
    cut = piece.take(
        f"(?:the first )?{{INT}}{things} are (?:circle[ds] and are )?separated from the (?:last|following"
        f"|other) {{INT}}{things}",
        f"grouped by {{INT}}{things} followed by {{INT}}{things}",
        "separated into a group of {INT} and a group of {INT}",
    )
    first = round(numbers(cut[0])[0]) if cut else total
    if cut and (sum(numbers(cut[0])) != total or not 0 < first < total):
        raise Declined(f'A row of {total} does not fit "{cut.words()}"; correct one of them.')
    rings = [bool(cut and "and are separated" in cut[0]), False]
    if piece.peek("the entire (?:second )?row is circled") and not cut:
        rings[0] = bool(piece.take("the entire (?:second )?row is circled"))
    elif not cut and (
        found := piece.take(f"(?:the (?P<end>first|last) |these )(?P<n>{{INT}}){things} (?:are|is) circled")
    ):
        many = count(found["n"], total, "circled counters")
        if not found["end"] and many != total:
            raise Declined(f'A row of {total} does not fit "{found.words()}"; correct one of them.')
        first, rings = (
            (total - many, [False, True]) if found["end"].lower() == "last" else (many, [True, False])
        )
    if any(rings):
        piece.notes.append("Circled counters are in a box.")
    parts = (row.symbols[:first], row.symbols[first:])
    return [replace(row, symbols=part, ringed=ring) for part, ring in zip(parts, rings, strict=True) if part]
