"""Splits text into words, and finds listed phrases among them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_WORD = re.compile(r"[-−]?\d+(?:[.,/]\d+)*\w*|[^\W\d]\w*(?:'\w*)?|(?<=\s)-(?=\s)|[^\s\-\"']")
_TYPED = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "&": " and "})


class Word(NamedTuple):
    text: str  # lower case
    start: int
    end: int


def tidy(text: str) -> str:
    """The same words whichever quotes, spaces, ligatures and invisible marks were typed."""
    visible = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).translate(_TYPED).split())


def split_words(text: str) -> list[Word]:
    """Words and punctuation. A hyphen inside a word counts as a space, and quotes are passed over."""
    return [Word(found[0].lower(), found.start(), found.end()) for found in _WORD.finditer(text)]


def listed(phrases: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in phrases.split(",") if phrase.strip()]


class Phrases(Generic[T]):
    """Phrases of one or more words, each with a meaning."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self._meanings = {
            tuple(word.text for word in split_words(key)): value for key, value in meanings.items()
        }
        self._longest = max(map(len, self._meanings), default=0)

    def match(self, words: Sequence[Word], at: int) -> tuple[T, int] | None:
        """The meaning of the longest phrase that starts at `at`, and where it ends."""
        texts = tuple(word.text for word in words[at : at + self._longest])
        for length in range(len(texts), 0, -1):
            if texts[:length] in self._meanings:
                return self._meanings[texts[:length]], at + length
        return None

    def first_in(self, words: Sequence[Word]) -> T | None:
        """The meaning of the first phrase anywhere in the words."""
        return next((found[0] for at in range(len(words)) if (found := self.match(words, at))), None)

    def skip(self, words: Sequence[Word], at: int) -> int:
        """Where the phrase at `at` ends, or `at` if none starts there."""
        found = self.match(words, at)
        return found[1] if found else at


def phrase_set(phrases: Iterable[str]) -> Phrases[str]:
    return Phrases({phrase: phrase for phrase in phrases})
