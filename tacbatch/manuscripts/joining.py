"""Makes one list of figures from the captions, placeholders and pictures that either reader saw."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from tacbatch.figure import Figure
from tacbatch.manuscripts.characters import letters, text_doubts
from tacbatch.manuscripts.labels import Heading, Listing
from tacbatch.manuscripts.placeholders import UNCLOSED, Placeholder

ArtT = TypeVar("ArtT")
FlagT = TypeVar("FlagT")

_SAME_OPENING = 25  # letters that two printings of one caption must share
_NAMES_IN_WARNING = 8


@dataclass
class Sighting(Generic[ArtT, FlagT]):
    """A figure, with what its reader needs to fetch its art and to place its sheets."""

    figure: Figure
    order: tuple[int, float]  # its place in the document
    after: int  # its sheets follow this top-level block or page
    family: str = "figure"
    art: list[ArtT] = field(default_factory=list)
    flags: list[FlagT] = field(default_factory=list)  # the placeholders that its sheets replace
    listed: Listing | None = None  # it stands in a list of figures or of credits
    beside: "Sighting[ArtT, FlagT] | None" = None  # for a placeholder, the caption next to it

    @property
    def key(self) -> tuple[str, str]:
        return self.family, re.sub(r"\W", ".", self.figure.label or "").casefold()

    @property
    def name(self) -> str:
        return f"{self.figure.label_word or 'Figure'} {self.figure.label}"

    def doubt(self, *sentences: str) -> None:
        self.figure = replace(self.figure, doubts=tuple(dict.fromkeys((*self.figure.doubts, *sentences))))


def caption_figure(heading: Heading) -> Figure:
    return Figure("caption", heading.number, heading.text, label_word=heading.word or None)


def placeholder_figure(placeholder: Placeholder) -> Figure:
    doubts = () if placeholder.closed else (UNCLOSED,)
    return Figure(
        "placeholder", placeholder.number, placeholder.wording, label_word=placeholder.word, doubts=doubts
    )


def join(sightings: list[Sighting[ArtT, FlagT]]) -> tuple[list[Sighting[ArtT, FlagT]], list[str]]:
    """The figures in document order, and warnings about orphans and repeated numbers."""
    sightings = sorted(sightings, key=lambda sighting: sighting.order)
    callouts = [sighting for sighting in sightings if sighting.figure.kind == "placeholder"]
    pictures = [sighting for sighting in sightings if sighting.figure.kind == "picture"]
    captions = _without_echoes([sighting for sighting in sightings if sighting.figure.kind == "caption"])
    unjoined, called = _join_callouts(callouts, captions)

    warnings = []
    orphans = [callout for callout in unjoined if callout.figure.label and not callout.figure.caption]
    for orphan in orphans:
        orphan.doubt(f"{orphan.name} is called out, but no caption in this file has that number.")
    if orphans:
        warnings.append(f"Called out, but with no caption in this file: {_names(orphans)}.")
    uncalled = [c for c in captions if c.figure.label and not c.art and id(c) not in called]
    if uncalled and (orphans or called):
        warnings.append(f"Captioned, but with no art and no callout: {_names(uncalled)}.")

    figures = sorted([*captions, *unjoined, *pictures], key=lambda sighting: sighting.order)
    for same in _by_number(figures).values():
        if len(same) > 1:
            warnings.append(
                f"{len(same)} figures are numbered {same[0].name}. Each is kept as its own figure."
            )
    for sighting in figures:
        sighting.doubt(*text_doubts(f"{sighting.figure.caption} {sighting.figure.request or ''}"))
    return figures, warnings


def _by_number(sightings: list[Sighting[ArtT, FlagT]]) -> dict[tuple[str, str], list[Sighting[ArtT, FlagT]]]:
    groups = defaultdict(list)
    for sighting in sightings:
        if sighting.figure.label:
            groups[sighting.key].append(sighting)
    return groups


def _without_echoes(captions: list[Sighting[ArtT, FlagT]]) -> list[Sighting[ArtT, FlagT]]:
    """Drop entries that only repeat a figure given elsewhere, as lists of figures, legends and credits do."""
    echoes = {id(caption) for caption in captions if caption.listed == "credits" and not caption.art}
    for same in _by_number([caption for caption in captions if id(caption) not in echoes]).values():
        # The entry to keep has art, or failing that stands outside any list.
        originals = [c for c in same if c.art] or [c for c in same if not c.listed]
        by_opening = {letters(c.figure.caption)[:_SAME_OPENING]: c for c in originals if c.art}
        for caption in same:
            if caption.art or not originals:
                continue
            opening = letters(caption.figure.caption)[:_SAME_OPENING]
            original = by_opening.get(opening) or by_opening.pop("", None)
            if original and len(caption.figure.caption) > len(original.figure.caption) and not caption.listed:
                original.figure = replace(original.figure, caption=caption.figure.caption)
                original.doubt(*caption.figure.doubts)
            if original or caption.listed:
                echoes.add(id(caption))
    return [caption for caption in captions if id(caption) not in echoes]


def _join_callouts(
    callouts: list[Sighting[ArtT, FlagT]], captions: list[Sighting[ArtT, FlagT]]
) -> tuple[list[Sighting[ArtT, FlagT]], set[int]]:
    """Give each callout to its caption. Returns those left over, and the ids of the captions that got one."""
    by_number = _by_number(captions)
    kept = {id(caption) for caption in captions}
    called: set[int] = set()
    unjoined = []
    first_with_number: dict[tuple[str, str], Sighting[ArtT, FlagT]] = {}
    for callout in callouts:
        if callout.figure.label:
            same = by_number.get(callout.key) or by_number.get(("figure", callout.key[1]), [])
            if callout.key not in by_number and callout.family not in ("image", "illustration"):
                same = []
            caption = _caption_for(callout, same, called)
        else:
            caption = callout.beside if id(callout.beside) in kept and _describes(callout) else None
        if caption is not None:
            _absorb(caption, callout, first=id(caption) not in called)
            called.add(id(caption))
        elif callout.key in first_with_number and not callout.figure.caption:
            first_with_number[callout.key].flags += callout.flags
        elif (earlier := first_with_number.get(callout.key)) and not earlier.figure.caption:
            earlier.figure = replace(earlier.figure, caption=callout.figure.caption)
            earlier.flags += callout.flags
        else:
            unjoined.append(callout)
            if callout.figure.label:
                first_with_number[callout.key] = callout
    return unjoined, called


def _caption_for(
    callout: Sighting[ArtT, FlagT], same: list[Sighting[ArtT, FlagT]], called: set[int]
) -> Sighting[ArtT, FlagT] | None:
    """Where chapters repeat a number, the caption beside the callout, or else the next one after it."""
    if len(same) > 1:
        if any(caption is callout.beside for caption in same):
            return callout.beside
        callout.doubt(
            f"Several captions are numbered {callout.name}. Check that the callout got the right one."
        )
    free = [caption for caption in same if id(caption) not in called]
    if not free:
        # A second flag with its own wording asks for another figure, which keeps the repeated number.
        return same[-1] if same and not (callout.figure.caption and same[-1].figure.request) else None
    return next((caption for caption in free if caption.order > callout.order), free[-1])


def _describes(callout: Sighting[ArtT, FlagT]) -> bool:
    """Whether an unnumbered placeholder stands in for the missing art of the caption next to it."""
    caption = callout.beside
    if caption is None or caption.art or caption.flags or caption.figure.request:
        return False
    wanted, printed = (_content_words(sighting.figure.caption) for sighting in (callout, caption))
    return not callout.figure.caption or not caption.figure.caption or bool(wanted & printed)


def _content_words(text: str) -> set[str]:
    words = {word.removesuffix("s") for word in re.findall(r"[^\W\d]{3,}", text.casefold())}
    return words - {"the", "and", "with", "for", "from", "that", "thi", "two", "three", "one"}


def _absorb(caption: Sighting[ArtT, FlagT], callout: Sighting[ArtT, FlagT], first: bool) -> None:
    wording = callout.figure.caption
    if not caption.figure.caption:
        caption.figure = replace(caption.figure, caption=wording)
    elif wording:
        caption.figure = replace(caption.figure, request=wording)
    caption.doubt(*callout.figure.doubts)
    caption.flags += callout.flags
    if first and callout.beside is not caption:
        caption.order, caption.after = callout.order, callout.after
        caption.figure = replace(caption.figure, print_page=callout.figure.print_page)
    elif first:
        caption.after = max(caption.after, callout.after)


def _names(sightings: list[Sighting[ArtT, FlagT]]) -> str:
    return listed([sighting.name for sighting in sightings])


def decoration_warning(names: list[str]) -> str:
    return f"Taken for decoration (logos, icons, bullets), and given no sheet: {listed(names)}."


def listed(names: list[str]) -> str:
    more = len(names) - _NAMES_IN_WARNING
    return "; ".join(names[:_NAMES_IN_WARNING]) + (f"; and {more} more" if more > 0 else "")
