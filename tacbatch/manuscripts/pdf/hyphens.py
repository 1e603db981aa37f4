"""Joins a caption's lines, deciding from the book's own words whether a hyphen at a line's end belongs."""

import re
from functools import cached_property

_WORDS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<!\w)(\w*+)[-‐\xad]\n(\w*)")
_HYPHENATED_PREFIXES = {
    "self",
    "non",
    "well",
    "half",
    "cross",
    "two",
    "three",
    "four",
    "left",
    "right",
    "x",
    "y",
    "z",
}
_SUSPENDED = {"and", "or", "und", "oder"}  # "short- and long-term"


class Vocabulary:
    def __init__(self, page_texts: list[str]) -> None:
        self._page_texts = page_texts

    @cached_property
    def _words(self) -> set[str]:
        """Every word that the book prints whole, on one line."""
        tokens = set(" ".join(self._page_texts).replace("-\r\n", "\x02").casefold().split())
        whole = (token for token in tokens if "\x02" not in token and "\ufffe" not in token)
        return {word for token in whole for word in _WORDS.findall(token)}

    def join(self, text: str) -> tuple[str, list[str]]:
        """Text whose lines end in newlines as one line, and doubts about its hyphens."""
        doubts = []

        def mend(broken: re.Match[str]) -> str:
            head, tail = broken[1], broken[2]
            closed, hyphenated = head + tail, f"{head}-{tail}"
            if not head or tail in _SUSPENDED:
                return f"{head}- {tail}"
            if "\xad" in broken[0] or closed.casefold() in self._words:
                return closed
            if not (closed.isalpha() and tail.islower()) or head.casefold() in _HYPHENATED_PREFIXES:
                return hyphenated
            if hyphenated.casefold() in self._words:
                return hyphenated
            if min(len(head), len(tail)) > 2 and {head.casefold(), tail} <= self._words:
                doubts.append(f"“{hyphenated}” is broken over two lines. Check whether it keeps its hyphen.")
                return hyphenated
            return closed

        return _BROKEN.sub(mend, text).replace("\n", " "), doubts
