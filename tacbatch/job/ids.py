"""Gives each figure an id that survives renumbering, moving, and a change to its words or its art."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from tacbatch.figure import Figure

from .hashes import stable_hash

ID_LENGTH = 8


@dataclass(frozen=True)
class Identity:
    """What a later run knows a figure by."""

    id: str
    words: str  # a hash of its caption; empty if it has none
    art: str  # a hash of its art; empty if it has none
    label: str | None
    ambiguous: bool = False  # its id, and so any edit or approval, may be another figure's


def identify(
    figures: Sequence[Figure], known: Sequence[Identity] = (), worked_on: frozenset[str] = frozenset()
) -> list[Identity]:
    """Matches figures to those of earlier runs by words and art, then by either alone.

    `worked_on` holds the ids that have an edit or a review.
    """
    fresh = [Identity("", _words_hash(figure), figure.art_hash, figure.label) for figure in figures]
    matched: dict[int, Identity] = {}
    keys: list[Callable[[Identity], Hashable]] = [
        lambda i: (i.words, i.art),
        lambda i: i.art,
        lambda i: i.words,
    ]
    for key in keys:
        taken = {identity.id for identity in matched.values()}
        waiting: dict[Hashable, tuple[list[int], list[Identity]]] = defaultdict(lambda: ([], []))
        for index, identity in enumerate(fresh):
            if index not in matched and key(identity):
                waiting[key(identity)][0].append(index)
        for identity in known:
            if identity.id not in taken and key(identity) in waiting:
                waiting[key(identity)][1].append(identity)
        for indexes, earlier in waiting.values():
            if (
                key is keys[0]
            ):  # twins draw alike, so which is which matters only once a person has told them apart
                unsure = len(indexes) != len(earlier) and any(old.id in worked_on for old in earlier)
            else:
                unsure = len(indexes) > 1 or len(earlier) > 1
            for index, old in _pair(indexes, earlier, fresh):
                new = fresh[index]
                matched[index] = Identity(old.id, new.words, new.art, new.label, unsure or old.ambiguous)

    taken = {identity.id for identity in known}
    copies: dict[str, int] = defaultdict(int)
    for index, new in enumerate(fresh):
        if index not in matched:
            name = stem = "f" + stable_hash(new.words, new.art)[: ID_LENGTH - 1]
            while name in taken:
                copies[stem] += 1
                name = f"{stem}-{copies[stem] + 1}"
            taken.add(name)
            matched[index] = Identity(name, new.words, new.art, new.label)
    return [matched[index] for index in range(len(figures))]


def _pair(indexes: list[int], earlier: list[Identity], fresh: list[Identity]) -> list[tuple[int, Identity]]:
    """In order; but when some came or went, those that kept their printed number go together first."""
    pairs = []
    if len(indexes) != len(earlier):
        by_label = {old.label: old for old in earlier if old.label}
        pairs = [(n, old) for n in indexes if (old := by_label.pop(fresh[n].label or "", None))]
    left = [index for index in indexes if index not in dict(pairs)]
    spare = [old for old in earlier if old not in dict(pairs).values()]
    return pairs + list(zip(left, spare, strict=False))


def _words_hash(figure: Figure) -> str:
    words = " ".join(unicodedata.normalize("NFC", figure.caption).split())
    return stable_hash(words)[:16] if words else ""
