"""Where each sheet falls in the bound book, and the numbers that it carries there."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tacbatch.errors import InputError

LAST_FIRST_PAGE = 9999


@dataclass(frozen=True)
class Entry:
    """One figure's sheets, or the notes pages."""

    id: str
    label: str | None  # "Figure 3.2"
    print_page: str | None
    kinds: tuple[str, ...]  # each Sheet's kind, in order


@dataclass(frozen=True)
class Place:
    """One sheet's place in the book."""

    figure: str  # its Entry's id
    sheet: int  # which of that Entry's sheets
    kind: str
    label: str | None
    print_page: str | None
    continuation: int  # how many sheets of its print page come before it: 1 gives a655 (PG-12)
    number: int  # its braille page
    left_hand: bool  # it is bound turned over, to face the next sheet


def paginate(entries: Iterable[Entry], first_page: int = 1, two_sided: bool = False) -> tuple[Place, ...]:
    """Put every sheet in order and number it.

    Each sheet has a leaf to itself (PG-17). In a two-sided book the blank side counts as a page too (PG-11),
    so right-hand pages are odd and left-hand ones even.
    """
    if not 1 <= first_page <= LAST_FIRST_PAGE:
        raise InputError(f"The first braille page must be from 1 to {LAST_FIRST_PAGE}, not {first_page}.")
    places: list[Place] = []
    earlier: Counter[str | None] = Counter()
    first_leaf = first_page // 2
    for entry in entries:
        for sheet, left_hand in _binding_order(entry.kinds):
            count = len(places)
            number = 2 * (first_leaf + count) + 1 + left_hand if two_sided else first_page + count
            continuation = earlier[entry.print_page] if entry.print_page else 0
            earlier[entry.print_page] += 1
            kind = entry.kinds[sheet]
            places.append(
                Place(entry.id, sheet, kind, entry.label, entry.print_page, continuation, number, left_hand)
            )
    return tuple(places)


def _binding_order(kinds: Sequence[str]) -> list[tuple[int, bool]]:
    """Each sheet's index, and whether it is a left-hand page."""
    order: list[tuple[int, bool]] = []
    keys: list[int] = []
    for index, kind in enumerate(kinds):
        if kind == "key":
            keys.append(index)
            continue
        if kind == "graphic" and len(keys) > 1:  # KY-10: a long key follows its graphic
            order += [(index, True), *((key, False) for key in keys)]
        else:  # KY-9
            order += [*((key, kind == "graphic") for key in keys), (index, False)]
        keys = []
    return order + [(key, False) for key in keys]
