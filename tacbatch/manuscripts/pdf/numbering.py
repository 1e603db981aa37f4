"""Finds the page numbers that a book prints, for PDFs with no page labels."""

import re
from typing import NamedTuple

_NUMBER = re.compile(
    r"(?P<prefix>(?:\d{1,2}|[A-Z])[-–])?(?P<digits>[0-9]{1,4})"
    r"|(?P<roman>(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))"
)
_PAGE_OF = re.compile(
    r"(?i)(?:page|seite|pagina|página|strona|стор\.|стр\.)\s*(\d{1,4})\b|^(\d{1,4})\s*(?:/|of)\s*\d+$"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_NEIGHBOURS = 4


class Candidate(NamedTuple):
    """A number at the end of a line in a page's head or foot."""

    text: str
    series: tuple[str, int]  # its prefix or kind, and how far it runs ahead of the page's index
    alone: bool


def candidates(margins: str, index: int) -> list[Candidate]:
    found = []
    for line in margins.splitlines():
        words = line.strip(" -–—|•[]").split()
        if named := _PAGE_OF.search(line.strip()):
            words = [named[1] or named[2]]
        for word in dict.fromkeys(words[:1] + words[-1:]):
            if number := _NUMBER.fullmatch(word):
                value = int(number["digits"]) if number["digits"] else _from_roman(word)
                kind = number["prefix"] or ("roman" if number["roman"] else "")
                found.append(Candidate(word, (kind, value - index), len(words) == 1))
    return found


def _from_roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(
        -value if value < following else value
        for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def printed_number(pages: list[list[Candidate]], index: int) -> str | None:
    """The number that counts on from page to page. A page that prints none takes its place in the count."""
    nearby = pages[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    votes: dict[tuple[str, int], int] = {}
    for page in nearby:
        for series in dict.fromkeys(candidate.series for candidate in page):
            votes[series] = votes.get(series, 0) + 1
    if not votes:
        return None
    own = max(pages[index], key=lambda candidate: (votes[candidate.series], candidate.alone), default=None)
    (kind, lead), most = max(votes.items(), key=lambda vote: vote[1])
    if own and votes[own.series] > 1 and (own.alone or 2 * votes[own.series] >= most):
        return own.text
    if most > 1 and kind != "roman":
        # An unnumbered plate between two numbered pages puts the count after it out of step.
        beside = [
            {c.series for c in page if votes[c.series] > 1} for page in pages[max(0, index - 1) : index + 2]
        ]
        in_step = all((kind, lead) in series for series in beside if series)
        return f"{kind}{lead + index}" if in_step and lead + index > 0 else None
    alone = [candidate.text for candidate in pages[index] if candidate.alone]
    return alone[0] if len(alone) == 1 and len(pages) <= 2 else None
