"""Braille codes: the names that `--braille` takes, and what each does with captions, labels and notes."""

import difflib
import hashlib
import re
import unicodedata
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tacbatch.braille import louis, signs, ueb
from tacbatch.braille.cells import BLANK, from_ascii, is_braille
from tacbatch.braille.typed import DIGIT_GROUP_SPACE, tidy
from tacbatch.errors import Declined, InputError, MissingDependencyError

DEFAULT_CODE = "ueb1"
NOTE_OPEN = from_ascii(signs.NOTE_OPEN)
NOTE_CLOSE = from_ascii(signs.NOTE_CLOSE)
NUMERIC_INDICATOR = from_ascii(signs.NUMERIC)
GRADE_1_INDICATOR = from_ascii(signs.GRADE_1)


class NamedCode(NamedTuple):
    title: str
    table: str
    language: str
    script: str  # the first word of its letters' Unicode names


CODES = {
    "ueb1": NamedCode("UEB grade1", "en-ueb-g1.ctb", "en", "LATIN"),
    "ueb2": NamedCode("UEB grade2", "en-ueb-g2.ctb", "en", "LATIN"),
    "uk": NamedCode("Ukrainian", "uk.utb", "uk", "CYRILLIC"),
    "ru": NamedCode("Russian", "ru-litbrl.ctb", "ru", "CYRILLIC"),
    "pl": NamedCode("Polish", "Pl-Pl-g1.utb", "pl", "LATIN"),
    "vi": NamedCode("Vietnamese", "vi-vn-g0.utb", "vi", "LATIN"),
    "de": NamedCode("German Basisschrift", "de-g0.utb", "de", "LATIN"),
    "es": NamedCode("Spanish", "es-g1.ctb", "es", "LATIN"),
    "fr": NamedCode("French", "fr-bfu-comp6.utb", "fr", "LATIN"),
    "el": NamedCode("Greek", "el.ctb", "el", "GREEK"),
    "ar": NamedCode("Arabic", "ar-ar-g1.utb", "ar", "ARABIC"),
    "he": NamedCode("Hebrew", "he-IL.utb", "he", "HEBREW"),
    "hi": NamedCode("Hindi", "hi-in-g1.utb", "hi", "DEVANAGARI"),
    "ko": NamedCode("Korean", "ko-g1.ctb", "ko", "HANGUL"),
    "zh": NamedCode("Mandarin Chinese", "zhcn-g1.ctb", "zh", "CJK"),
}
_ALIASES = {"ueb": "ueb1", **{code.table.lower(): name for name, code in CODES.items()}}

_TYPED_MINUS = re.compile(r"^[-–](?=\.?[0-9])")
# Not a date (1/2/2020) or a pair of years (2019/20).
_TYPED_FRACTION = re.compile(r"(?<![\w/.,])(?:([0-9]+) )?([0-9]{1,3})/([0-9]{1,4})(?![0-9/]|[.,][0-9])")
_RAISE, _LOWER = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TYPED_POWER = re.compile(r"(?<=[\w)])\^(-?[0-9]+)(?![.,]?[0-9])")
_PLAIN_NUMBER = re.compile(r"[−+]?[0-9]+(?:[.,][0-9]+)*")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2}(?=[-_.])")
_LONGEST_NAMED_RUN = 2  # a note names this many characters in a row; more are called by their script


class Untranslatable(Declined):
    """Text holds a character that the code cannot braille. The message names it, and the way out."""

    def __init__(self, message: str, character: str = "") -> None:
        super().__init__(message)
        self.character = character


class Code(ABC):
    """A braille code. Every method gives six-dot Unicode cells, with U+2800 for a space."""

    def __init__(self, name: str, title: str, language: str, version: str) -> None:
        self.name = name
        self.title = title
        self.language = language
        self.version = version  # differs where the same name could give other cells

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return get_code, (self.name,)

    @abstractmethod
    def _cells(self, text: str) -> str:
        """Translate tidied text, or raise UnknownSign."""

    def translate(self, text: str) -> str:
        text = tidy(text)
        try:
            return self._cells(text)
        except ueb.UnknownSign as unknown:
            character = unknown.args[0]
            raise Untranslatable(self._explain(character, text), character) from None

    def label(self, text: str, *, numeric_indicator: bool = True) -> str:
        """Translate text that stands alone on a graphic, with no sentence to say how it should be read."""
        text = _TYPED_MINUS.sub("−", tidy(text).strip())
        if isinstance(self, _Uncontracted):
            text = _TYPED_FRACTION.sub(_set_as_fraction, text)
        if len(text) == 1 and text.isascii() and text.isalpha() and isinstance(self, _Uncontracted):
            return (GRADE_1_INDICATOR if text.islower() else "") + from_ascii(ueb.translate(text))  # LB-6
        cells = self.translate(text)
        if not numeric_indicator and _PLAIN_NUMBER.fullmatch(text):  # NI-1
            return cells.replace(NUMERIC_INDICATOR, "", 1)
        return cells

    def key_code(self, code: str) -> str:
        """Translate a key's code: a number as usual (KY-5), letters as one bare cell each (KY-3)."""
        if code.isdigit():
            return self.translate(code)
        return "".join(self.translate(letter)[-1] for letter in code.lower())

    def english(self, text: str) -> str:
        """Translate our own words, which are English in any book. Print that they quote keeps its code."""
        if self.language.startswith("en"):
            return self.translate(text)
        english = get_code(DEFAULT_CODE)
        runs = groupby(tidy(text).split(" "), english._can_braille)
        return BLANK.join((english if fits else self).translate(" ".join(words)) for fits, words in runs)

    def note(self, text: str) -> str:
        """Translate a transcriber's note, and put it between its indicators (TN-2)."""
        return NOTE_OPEN + self.english(text) + NOTE_CLOSE

    def salvage(self, text: str) -> str:
        """Translate what can be, with a transcriber's note in place of each stretch that cannot."""
        text = tidy(text)
        if self._can_braille(text):
            return self._cells(text)
        known = {character for character in set(text) if self._can_braille(character)}
        unknown = re.escape("".join(set(text) - known)) or "^ "
        pieces = re.split(f"([{unknown}](?:[{unknown} ]*[{unknown}])?)", text)
        return "".join(
            self._cells(piece) if self._can_braille(piece) else self.note(_describe(piece))
            for piece in pieces
        )

    def _can_braille(self, text: str) -> bool:
        try:
            self._cells(text)
        except ueb.UnknownSign:
            return False
        return True

    def _explain(self, character: str, text: str) -> str:
        shown = f"“{character}” " if character.isprintable() else ""
        name = unicodedata.name(character, "unnamed")
        fault = (
            f"The braille code {self.name} has no sign for {shown}(U+{ord(character):04X}, {name.lower()})"
        )
        for other, named in CODES.items():
            if other == DEFAULT_CODE or (name.startswith(named.script) and other != self.name):
                try:
                    if get_code(other)._can_braille(text):
                        return f"{fault}; use --braille {other} ({named.title})."
                except MissingDependencyError:
                    if named.script != "LATIN":
                        return f"{fault}; install liblouis and try --braille {other} ({named.title})."
                except InputError:
                    continue  # this liblouis lacks that table
        return f"{fault}; reword the text, or give --braille a liblouis table that has it."


def _with_powers(text: str) -> str:
    """x^2 as x², which is what its typist means."""
    return _TYPED_POWER.sub(lambda typed: typed[1].translate(_RAISE), text)


def _set_as_fraction(typed: re.Match[str]) -> str:
    return f"{typed[1] or ''}{typed[2].translate(_RAISE)}⁄{typed[3].translate(_LOWER)}"


def _describe(stretch: str) -> str:
    names = [unicodedata.name(character, "unknown sign").lower() for character in stretch if character != " "]
    if len(names) <= _LONGEST_NAMED_RUN:
        return ", ".join(names)
    return f"{names[0].split()[0].title()} text" if stretch[0].isalpha() else f"{len(names)} print signs"


class _Uncontracted(Code):
    """Uncontracted UEB, which needs no library."""

    def _cells(self, text: str) -> str:
        return from_ascii(ueb.translate(_with_powers(text)))


class _Contracted(_Uncontracted):
    """Contracted UEB. liblouis contracts the prose; maths and science, which it garbles, are spelt out."""

    _PROSE = "!-~“”‘’«»–—…£€¢©®°À-ÅÇ-ÏÑ-ÖÙ-Ýà-åç-ïñ-öù-ýÿ"
    _IN_WORD = "[^ \\-–—]"
    # liblouis also joins two numbers that a space parts, and among capitals lets 3B read as 32.
    _OURS = re.compile(
        f"((?<!{_IN_WORD}){_IN_WORD}*(?:[^{_PROSE} ]|[0-9][.,]?[A-J]){_IN_WORD}*|(?<=[0-9]) (?=[0-9]))"
    )

    def _cells(self, text: str) -> str:
        pieces = self._OURS.split(ueb.direct_quotes(_with_powers(text)))
        table = _table(CODES[self.name].table)
        pieces[::2] = [table.translate(prose) if prose else "" for prose in pieces[::2]]
        pieces[1::2] = [from_ascii(ueb.spell(word)) for word in pieces[1::2]]
        return "".join(pieces)


class _Liblouis(Code):
    """Any six-dot liblouis table."""

    # Typographers' marks that a table may know only in their typewriter form.
    _TYPEWRITER = (("“”„«»", '"'), ("‘’", "'"), ("–—−", "-"), ("…", "..."), (DIGIT_GROUP_SPACE, " "))

    def __init__(self, name: str, title: str, language: str, version: str, table: louis.Table) -> None:
        super().__init__(name, title, language, version)
        self._table = table
        self._has_sign = cache(self._probe)
        self._stand_ins = str.maketrans(
            {mark: plain for marks, plain in self._TYPEWRITER for mark in marks if not self._has_sign(mark)}
            | {DIGIT_GROUP_SPACE: " "}
        )

    def _probe(self, character: str) -> bool:
        cells = self._table.translate(character)
        # Marks and some letters only change their neighbours, but a sign that gives no dots is lost.
        may_vanish = unicodedata.category(character)[0] in "LMZ"
        return is_braille(cells) and (may_vanish or bool(cells.strip(BLANK)))

    def _cells(self, text: str) -> str:
        text = text.translate(self._stand_ins)
        cells = self._table.translate(text) if text else ""
        lacking = [character for character in text if not self._has_sign(character)]
        if not is_braille(cells):
            raise ueb.UnknownSign((lacking or text)[0])
        for character in lacking:
            if not self._table.translate(character).strip(BLANK):
                raise ueb.UnknownSign(character)
        return cells


_table = cache(louis.Table)


@cache
def get_code(name: str = DEFAULT_CODE) -> Code:
    """The code with a name from CODES, or that of a liblouis table's file."""
    key = name.strip().lower()
    key = _ALIASES.get(key, key)
    if key in CODES and key != name:
        return get_code(key)
    named = CODES.get(key)
    if named and key == DEFAULT_CODE:
        return _Uncontracted(key, named.title, named.language, "built-in")
    table = _open_table(named.table if named else name)
    version = f"liblouis {louis.version()}"
    if named and key == "ueb2":
        return _Contracted(key, named.title, named.language, version)
    if named:
        return _Liblouis(key, named.title, named.language, version, table)
    if table.info("dots") == "8" or not is_braille(table.translate("1A").replace(louis.UNDEFINED, "")):
        raise InputError(f"{name} is an eight-dot table, and sheets hold six-dot braille: choose another.")
    if not is_braille(table.translate("1")):
        raise InputError(f"{name} is only part of a braille code, as it has no digits: choose a whole table.")
    with suppress(OSError):  # a user's own table can change under one name
        version += " " + hashlib.sha256(Path(name).read_bytes()).hexdigest()
    prefix = _LANGUAGE_PREFIX.match(Path(name).name.lower())
    language = table.info("language") or table.info("locale") or (prefix[0] if prefix else "und")
    return _Liblouis(name, table.info("display-name") or Path(name).name, language, version, table)


def _open_table(name: str) -> louis.Table:
    if "." in name:
        with suppress(InputError):
            return _table(name)
    close = difflib.get_close_matches(name.lower(), CODES, n=1)
    hint = f"did you mean {close[0]}? Use" if close else "use"
    choices = f"{', '.join(CODES)}, or the file name of a liblouis table"
    raise InputError(f"Unknown braille code {name!r}: {hint} one of {choices}.")
