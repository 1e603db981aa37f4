"""Reads a description by taking phrases out of it, so that what is never taken can be reported."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tacbatch.diagrams import vocabulary
from tacbatch.diagrams.vocabulary import pattern
from tacbatch.drawing.model import Drawing, Graphic, Room
from tacbatch.errors import Declined

MAX_QUOTE = 160
MAX_DOUBTS = 6
MAX_UNREAD = 0.6  # share of the telling words; past it, the drawing is not what the words describe

# Words that add nothing to a drawing. Any other word that is left over is a doubt.
_FILLER = """the an this that these those it its they them their there which is are was be been being has
    have having with and of on in at to as for by from also each both all shown show shows showing showed
    drawn draw display displays displaying depicts depicting illustrates illustrating illustrated image
    figure picture diagram illustration drawing sketch graphic model graph graphed graphs plotted plot
    labeled labelled label labels marked mark given representing represents represent represented indicated
    indicating simple plain basic tactile please using use used contains containing consisting consists made
    make here example"""
FILLER = frozenset(_FILLER.split())
# Each of these words may be idle, but together they ask for labels or marks that were never given.
_PARTS = "sides?|angles?|vertices|corners|edges"
_UNNAMED = f"(?:{_PARTS})(?: is| are)? (?:label+ed|marked)|(?:label+ed|marked) (?:{_PARTS})"
_TOKEN = re.compile(r"‹[^›]*›|[^\W_]+|->|[^\w\s.,;:!\"'()\[\]&-]")


@dataclass(frozen=True)
class _Text:
    """Rewritten text, with the span of the source that each character came from."""

    chars: str
    spans: list[tuple[int, int]]

    def __getitem__(self, part: slice) -> "_Text":
        return _Text(self.chars[part], self.spans[part])

    def replaced(self, changes: list[tuple[int, int, str]]) -> "_Text":
        chars, spans, done = [], [], 0
        for start, end, text in changes:
            chars += [self.chars[done:start], text]
            spans += self.spans[done:start] + [(self.spans[start][0], self.spans[end - 1][1])] * len(text)
            done = end
        return _Text("".join(chars) + self.chars[done:], spans + self.spans[done:])


def _rewritten(source: str) -> _Text:
    text = _Text(source, [(i, i + 1) for i in range(len(source))])
    for regex, rewrite in vocabulary.rewrites():
        changes = []
        for found in regex.finditer(text.chars):
            new = found.expand(rewrite) if isinstance(rewrite, str) else rewrite(found)
            if new != found[0]:
                changes.append((*found.span(), new))
        text = text.replaced(changes) if changes else text
    return text


@dataclass(frozen=True)
class Found:
    """A phrase that a pattern matched."""

    match: re.Match[str]
    text: _Text
    source: str

    def __getitem__(self, group: int | str) -> str:
        return self.match[group] or ""

    @property
    def position(self) -> int:
        return self.text.spans[self.match.start()][0]

    def words(self, group: int | str = 0) -> str:
        """A group as its author spelt it."""
        pieces, done = [], 0
        for start, end in self.text.spans[slice(*self.match.span(group))] if self[group] else ():
            if end > done:
                pieces.append(" " * (0 < done < start) + self.source[max(start, done) : end])
                done = end
        return " ".join("".join(pieces).split()).strip("\"“”'‘’ .,")


class Reading:
    """What is left of a description, and what has been learnt on the way."""

    def __init__(self, source: str, text: _Text | None = None) -> None:
        self.source = source
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self._whole = self._rest = _rewritten(source) if text is None else text
        self._pieces: list[Reading] = []

    def afresh(self) -> "Reading":
        return Reading(self.source, self._whole)

    def said(self, source: str) -> bool:
        """Whether the description had this phrase, taken since or not."""
        return bool(pattern(source).search(self._whole.chars))

    def peek(self, source: str) -> Found | None:
        match = pattern(source).search(self._rest.chars)
        return Found(match, self._rest, self.source) if match and match[0] else None

    def find_all(self, source: str) -> list[Found]:
        return [Found(match, self._rest, self.source) for match in pattern(source).finditer(self._rest.chars)]

    def take(self, *sources: str, mark: str = "") -> Found | None:
        """Takes out the first phrase that the first matching pattern finds."""
        found = next(filter(None, map(self.peek, sources)), None)
        if found:
            self.drop(*found.match.span(), mark)
        return found

    def take_all(self, *sources: str) -> list[Found]:
        """Takes out every phrase that the patterns find, and gives them in the order they were written."""
        taken = []
        for source in sources:
            while found := self.take(source):
                taken.append(found)
        return sorted(taken, key=lambda found: found.position)

    def drop(self, start: int, end: int, mark: str = "") -> None:
        """Closes up the text over a span. A `mark` stays in its place, to keep the two sides apart."""
        chars = self._rest.chars
        start -= chars[start - 1 : start] == " "
        end += chars[end : end + 1] == " "
        joined = start == 0 or chars[end : end + 1] in ("", ",", ".", ";")
        joint = mark + " " if mark and start else "" if joined or end - start == 1 else " "
        spans = self._rest.spans
        nothing = [(spans[start][0], spans[start][0])] * len(joint)
        self._rest = _Text(chars[:start] + joint + chars[end:], spans[:start] + nothing + spans[end:])

    def split(self, source: str) -> list["Reading"]:
        """Hands over the text from each match to the next. What precedes the first stays here."""
        starts = sorted({match.start() for match in pattern(source).finditer(self._rest.chars)})
        ends = [*starts[1:], len(self._rest.chars)]
        pieces = [Reading(self.source, self._rest[a:b]) for a, b in zip(starts, ends, strict=False)]
        for piece in pieces:
            piece.notes, piece.doubts = self.notes, self.doubts
        self._pieces += pieces
        self._rest = self._rest[: starts[0]] if starts else self._rest
        return pieces

    def rejoin(self) -> None:
        """Takes back what the pieces of a split have left."""
        for piece in self._pieces:
            piece.rejoin()
            self._rest = _Text(self._rest.chars + piece._rest.chars, self._rest.spans + piece._rest.spans)
            if self._rest.spans and not self._rest.chars.endswith(" "):
                self._rest = _Text(self._rest.chars + " ", [*self._rest.spans, self._rest.spans[-1]])
        self._pieces = []

    def opens_with(self, name: str, filler: str = "") -> bool:
        """Whether `name` is what the description is of, and not a thing within a scene. Only sizes, a colour
        and `filler` may come before it."""
        match = pattern(name).search(self._whole.chars)
        before = pattern("{LENGTH}|{COLOUR}|[×°]").sub(
            " ", self._whole.chars[: match.start()] if match else ""
        )
        return bool(match) and not any(True for _ in _telling(before, filler))

    def pass_over(self, name: str, filler: str) -> None:
        """For a shape's name with words that were not understood: "a square with a hole" is declined, and
        "a square meal" is left to others."""
        if self.said(f"(?:{name})s?(?: (?:with|that|which|has|is|inside|attached|{{SPLIT}})|[.,:])"):
            raise self.refusal(filler)

    def expect_one(self, name: str) -> None:
        """Declines words that bring in a second such thing, as "a circle in a circle" does."""
        if self.said(f"(?:^|a )(?:[a-z]+ )?(?:{name}) .*(?<![a-z])(?:a|another) (?:[a-z]+ )?(?:{name})"):
            raise Declined("The words do not fix a figure made of several shapes; supply its art.")

    def ignore_colour(self) -> None:
        """A single colour tells nothing apart, so it can go (SM-3)."""
        if len({colour.lower() for colour in pattern("{COLOUR}").findall(self._rest.chars)}) == 1:
            self.take_all("(?:in |colou?red (?=.*shaded))?{COLOUR}")

    def doubt(self, found: Found, why: str) -> None:
        self.doubts.append(f'{why}: "{_shortened(found.words())}".')

    def unread(self, filler: str = "") -> list[tuple[int, int]]:
        """The source's span for each telling word that was never taken."""
        self.rejoin()
        asked = [found.match.start() for found in self.find_all(_UNNAMED)]
        return [self._rest.spans[at] for at in (*_telling(self._rest.chars, filler), *asked)]

    def refusal(self, filler: str = "") -> Declined:
        """Says that the words left over are too many, or too central, for a drawing."""
        first = _shortened(next(self._clauses(self.unread(filler)), self.source))
        return Declined(f'These words were not understood, so no diagram is drawn: "{first}".')

    def finish(self, *parts: Callable[[Room], Drawing], filler: str = "") -> Graphic:
        """The graphic, with a doubt for each clause left over. `filler` adds a family's own idle words."""
        unread = self.unread(filler)
        if len(unread) > max(3, MAX_UNREAD * len(list(_telling(self._whole.chars, filler)))):
            raise self.refusal(filler)
        clauses = [f'"{_shortened(clause)}"' for clause in dict.fromkeys(self._clauses(unread))]
        doubts = [f"These words were not understood, so are not drawn: {clause}." for clause in clauses]
        if len(doubts) > MAX_DOUBTS:
            doubts[MAX_DOUBTS:] = [f"{len(doubts) - MAX_DOUBTS} more clauses were not understood."]
        return Graphic(parts, tuple(dict.fromkeys(self.notes)), tuple(dict.fromkeys(self.doubts + doubts)))

    def _clauses(self, unread: list[tuple[int, int]]) -> Iterator[str]:
        """Within each sentence, from the clause of the first unread word to that of the last."""
        for sentence in re.finditer(r"(?:[^.;\n]|\.(?=\S))+", self.source):
            inside = [at for at, _ in unread if sentence.start() <= at < sentence.end()]
            if inside:
                breaks = re.finditer(r"[,:] (?![^(]*\))", sentence[0])
                cuts = [sentence.start(), *(sentence.start() + cut.end() for cut in breaks), sentence.end()]
                start, end = max(c for c in cuts if c <= min(inside)), min(c for c in cuts if c > max(inside))
                yield " ".join(self.source[start:end].split()).strip(",:")


def _telling(chars: str, filler: str) -> Iterator[int]:
    """Where each word starts that could change the drawing."""
    idle = FILLER.union(filler.split())
    for token in _TOKEN.finditer(chars):
        word = token[0].lower()
        if word not in idle:
            yield token.start()


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_QUOTE else text[: MAX_QUOTE - 3] + "..."
