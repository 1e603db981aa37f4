"""Letter codes for labels that do not fit, and the key to them and to textures, lines and symbols."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from string import ascii_lowercase

from tacbatch.braille import BLANK, NOTE_CLOSE, NOTE_OPEN, Untranslatable
from tacbatch.sheets.model import Mark, Profile
from tacbatch.sheets.text import FIRST_INDENT, Row, Transcriber, Words, paragraph

KEY_HEADING = "Key:"  # KY-11
LOWER_DOTS = 0b100100  # dots 3 and 6
SHORTFORMS = frozenset(
    "ab ac af ag al bl cd ei fr gd hm ll lr pd qk sd td tm tn wd xf xs yr".split()  # noqa: SIM905
)
SAMPLE_SIZE = (25.0, 12.5)  # KY-12
SAMPLE_INDENT, SAMPLE_RUNOVER = 5, 7  # KY-13
CODE_RUNOVER = 2  # KY-14


def has_lower_dot(cells: str) -> bool:
    """Whether a finger can tell how high on the line these cells stand (KY-2)."""
    return any((ord(cell) - ord(BLANK)) & LOWER_DOTS for cell in cells)


class Codebook:
    """The codes of one figure. A label keeps its code on every sheet (KY-6)."""

    def __init__(self, transcriber: Transcriber) -> None:
        self._transcriber = transcriber
        self._codes: dict[str, Words] = {}
        self._taken: set[str] = set()

    def reserve(self, texts: Iterable[str]) -> None:
        """Keeps codes from reading as any of these labels."""
        self._taken |= {self._cells(text.lower()) for text in texts if len(text) <= 3 and text.isalpha()}

    def code(self, text: str) -> Words:
        """A label's code: two cells that start with its first letter, or three if those run out (KY-1)."""
        if text not in self._codes:
            self._codes[text] = next(
                Words(letters, cells)
                for letters in self._options(text)
                if letters not in SHORTFORMS
                and has_lower_dot(cells := self._cells(letters))
                and cells not in self._taken
            )
            self._taken.add(self._codes[text].cells)
        return self._codes[text]

    def _cells(self, letters: str) -> str:
        with suppress(Untranslatable):
            return self._transcriber.code.key_code(letters)
        return "".join(self._transcriber.english(letter).cells[-1] for letter in letters)

    def _options(self, text: str) -> Iterator[str]:
        words = [letters for word in text.lower().split() if (letters := "".join(filter(self._usable, word)))]
        letters = "".join(words) or "n"  # for "number"
        initials = "".join(word[0] for word in words[1:])
        yield from (letters[0] + second for second in initials + letters[1:] + ascii_lowercase)
        yield from (letters[0] + "".join(rest) for rest in product(ascii_lowercase, repeat=2))

    def _usable(self, character: str) -> bool:
        """Whether a character is a letter of one cell, so that its code reads as it does."""
        if character.isascii() or not character.isalpha():
            return character.isalpha()
        with suppress(Untranslatable):
            return len(self._transcriber.code.translate(character)) == 1
        return False


def key_rows(
    samples: Sequence[tuple[Sequence[Mark], str]],
    codes: Sequence[tuple[Words, str]],
    transcriber: Transcriber,
    profile: Profile,
) -> list[Row]:
    """A key: samples in the order given, then codes alphabetically (KY-7, KY-8), in one note (KY-11)."""
    entries: list[tuple[Sequence[Mark] | Words, str]] = [*samples]
    entries += sorted(codes, key=lambda entry: entry[0].text)
    if not entries:
        return []
    opening = transcriber.english(KEY_HEADING)
    rows = [
        Row(((FIRST_INDENT, Words(opening.text, NOTE_OPEN + opening.cells), "key"),), keep_with_next=True)
    ]
    for number, (sign, text) in enumerate(entries, 1):
        words = transcriber.label(text)
        if number == len(entries):
            words = Words(words.text, words.cells + NOTE_CLOSE)
        if isinstance(sign, Words):
            own = paragraph(words, "key", profile.cells, len(sign.cells) + 1, CODE_RUNOVER)
            own[0] = Row(((0, sign, "key-code"), *own[0].words))
        else:
            own = paragraph(words, "key", profile.cells, SAMPLE_INDENT, SAMPLE_RUNOVER)
            own[0] = replace(own[0], sample=tuple(replace(mark, layer="key") for mark in sign))
            if len(own) == 1 and sign[0].role in ("texture", "point"):
                own.append(Row())  # these samples are two lines high
        rows += [replace(row, keep_with_next=row is not own[-1]) for row in own]
    return rows
