"""Uncontracted Unified English Braille. Text comes in tidied, and goes out in ASCII braille."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

from tacbatch.braille import signs
from tacbatch.braille.cells import is_braille, to_ascii
from tacbatch.braille.typed import DIGIT_GROUP_SPACE, tidy

PASSAGE_WORDS = 3  # this many capitalised words in a row share one indicator

_OPENERS = "([{“‘«\"'"
_DASHES = "-–—―"
_QUOTE = re.compile('["“”‘’]')
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_PLAIN_DIGITS = str.maketrans(_RAISED + _LOWERED, "0123456789" * 2)
_FRACTION = re.compile(f"([0-9]+|[{_RAISED}]+)⁄([0-9]+|[{_LOWERED}]+)|([{_RAISED}]+)/([{_LOWERED}]+)")
_NUMBER = re.compile(f"[.,]?[0-9](?:[.,{DIGIT_GROUP_SPACE}]*[0-9])*")
_DIGIT_CELLS = str.maketrans({**signs.DIGITS, DIGIT_GROUP_SPACE: signs.NUMERIC_SPACE})
_READ_AS_DIGITS = frozenset("ABCDEFGHIJ")
_LEVELS = {"<super>": signs.SUPERSCRIPT, "<sub>": signs.SUBSCRIPT}
_STRUCK = "\N{COMBINING LONG SOLIDUS OVERLAY}"


class UnknownSign(Exception):
    """The character in `args[0]` has no braille."""


def translate(text: str) -> str:
    return spell(direct_quotes(text))


def spell(text: str) -> str:
    """Translate text whose quotation marks are settled."""
    words = text.split(" ")
    braille = [_word(word) for word in words]
    for first, last in _capital_passages(words):
        braille[first] = _word(words[first], passage=True, opens_passage=True)
        braille[first + 1 : last + 1] = [_word(word, passage=True) for word in words[first + 1 : last + 1]]
        braille[last] += signs.CAPITALS_END
    return " ".join(braille)


def direct_quotes(text: str) -> str:
    """Settle what each mark is, since print uses one for quotation and apostrophe, or for inches."""
    double_open = single_open = False

    def settle(match: re.Match[str]) -> str:
        nonlocal double_open, single_open
        mark = match[0]
        before, after = text[match.start() - 1 : match.start()] or " ", text[match.end() :][:1] or " "
        if mark == '"' and not (before == " " and after == " "):
            starts_word = before in " " + _OPENERS or (before in _DASHES + ":=/" and not double_open)
            if starts_word and after != " ":
                mark = "“"
            elif before != " " and not after.isalnum() and (double_open or not before.isdigit()):
                mark = "”"
        elif mark in "‘’":
            within_word = before.isalnum() and after.isalpha()
            closes_nothing = mark == "’" and (not single_open or before == " ")
            mark = "'" if within_word or closes_nothing else mark
        double_open = mark == "“" or (double_open and mark != "”")
        single_open = mark == "‘" or (single_open and mark != "’")
        return mark

    return _QUOTE.sub(settle, text)


def _capital_passages(words: list[str]) -> list[tuple[int, int]]:
    """The first and last word of each passage. A word with no letters neither counts nor breaks one."""
    cases = [(index, case) for index, case in enumerate(map(_is_capitalised, words)) if case is not None]
    runs = (list(run) for capitalised, run in groupby(cases, lambda pair: pair[1]) if capitalised)
    return [(run[0][0], run[-1][0]) for run in runs if len(run) >= PASSAGE_WORDS]


@lru_cache(maxsize=1 << 14)
def _is_capitalised(word: str) -> bool | None:
    cases = [character.isupper() for character in word if character.isalpha()]
    return all(cases) if cases else None


@lru_cache(maxsize=1 << 14)
def _word(word: str, *, passage: bool = False, opens_passage: bool = False) -> str:
    writer = _WordWriter(passage, opens_passage)
    writer.write(word)
    return "".join(writer.braille)


@cache
def _letter(character: str) -> str | None:
    """A letter's braille with its accents, and without its capital."""
    small = character.lower()
    if small in signs.LIGATURES:
        return signs.LIGATURE.join(signs.LIGATURES[small])
    base, *accents = list(unicodedata.normalize("NFD", small))
    if base not in signs.LETTERS or not all(accent in signs.ACCENTS for accent in accents):
        return None
    return "".join(signs.ACCENTS[accent] for accent in accents) + signs.LETTERS[base]


@cache
def _level(character: str) -> str | None:
    """The level indicator of a raised or lowered character."""
    if character in signs.SYMBOLS:
        return None
    return _LEVELS.get(unicodedata.decomposition(character).partition(" ")[0])


class _WordWriter:
    """Writes the signs between two spaces, which is as far as any mode but a capitalised passage reaches."""

    def __init__(self, passage: bool, opens_passage: bool) -> None:
        self.braille: list[str] = []
        self._passage = passage
        self._opens_passage = opens_passage
        self._numeric = False  # a to j would read as digits here
        self._grade_1 = False  # set by a number, until a hyphen or dash

    def write(self, text: str) -> None:
        at = 0
        while at < len(text):
            if _letter(text[at]):
                at = self._letters(text, at)
            elif fraction := _FRACTION.match(text, at):
                self._fraction(*filter(None, fraction.groups()))
                at = fraction.end()
            elif (number := _NUMBER.match(text, at)) and not self._is_punctuation(text, at):
                self._number(number[0].translate(_DIGIT_CELLS))
                at = number.end()
            elif _level(text[at]):
                at = self._script(text, at)
            else:
                self._symbol(text, at)
                at += 1

    def _is_punctuation(self, text: str, at: int) -> bool:
        """Whether a stop or comma before a digit ends what precedes it, as in `p.7`, or starts a decimal."""
        return (
            text[at] in ".," and at > 0 and (text[at - 1].isalpha() or text[at - 1] in ".," or self._numeric)
        )

    def _sign(self, braille: str) -> None:
        self.braille.append(braille.removeprefix(signs.GRADE_1) if self._grade_1 else braille)
        self._numeric = False

    def _number(self, digits: str) -> None:
        self.braille.append(signs.NUMERIC + digits)
        self._numeric = self._grade_1 = True

    def _fraction(self, *parts: str) -> None:
        self._number(signs.FRACTION_LINE.join(parts).translate(_PLAIN_DIGITS).translate(_DIGIT_CELLS))

    def _letters(self, text: str, start: int) -> int:
        letters: list[tuple[bool, str]] = []
        at = start
        while at < len(text):
            character = text[at]
            if braille := _letter(character):
                letters.append((character.isupper(), braille))
            elif character in signs.ACCENTS:
                letters[-1] = (letters[-1][0], signs.ACCENTS[character] + letters[-1][1])
            else:
                break
            at += 1
        written = self._capitalise(letters)
        if self._numeric and written[0] in _READ_AS_DIGITS:
            written = signs.GRADE_1 + written
        self.braille.append(written)
        self._numeric = False
        return at

    def _capitalise(self, letters: list[tuple[bool, str]]) -> str:
        if self._passage:
            opening = signs.CAPITAL_PASSAGE if self._opens_passage else ""
            self._opens_passage = False
            return opening + "".join(braille for _, braille in letters)
        written = ending = ""
        for capital, group in groupby(letters, lambda letter: letter[0]):
            run = [braille for _, braille in group]
            if not capital:
                written += ending + "".join(run)
            elif len(run) > 1:
                written += signs.CAPITAL_WORD + "".join(run)
                ending = signs.CAPITALS_END
            else:
                written += signs.CAPITAL + run[0].replace(signs.LIGATURE, signs.CAPITAL + signs.LIGATURE)
                ending = ""
        return written

    def _script(self, text: str, start: int) -> int:
        """Write a superscript or subscript. Its indicator covers one item, so more are grouped."""
        level = _level(text[start]) or ""
        end = start
        while end < len(text) and _level(text[end]) == level:
            end += 1
        plain = unicodedata.normalize("NFKC", text[start:end])
        for character, item in zip(text[start:end], plain, strict=False):
            if not (item in signs.DIGITS or item in signs.SYMBOLS or _letter(item)):
                raise UnknownSign(character)
        grouped = len(plain) > 1 and not plain.isdigit()
        self._sign(level)
        if grouped:
            self._sign(signs.GROUP_OPEN)
        self.write(plain)
        if grouped:
            self._sign(signs.GROUP_CLOSE)
        return end

    def _symbol(self, text: str, at: int) -> None:
        character, before, after = text[at], text[:at], text[at + 1 :]
        if character in ".," and self._numeric:
            self.braille.append(signs.SYMBOLS[character])
        elif character in signs.SYMBOLS:
            self._sign(_in_context(character, before, after))
            self._grade_1 &= character not in _DASHES
        elif character in signs.MARKS_OVER and before[-1:].isalpha():
            self._sign(signs.MARKS_OVER[character])
        elif is_braille(character):
            self.braille.append(to_ascii(character))
        elif unicodedata.decomposition(character).startswith("<circle>"):
            self._circled(character, ends_word=not after)
        elif fraction := _FRACTION.fullmatch(unicodedata.normalize("NFKC", character)):
            self._fraction(fraction[1], fraction[2])
        elif (parts := unicodedata.normalize("NFD", character))[1:] == _STRUCK and tidy(
            parts[0]
        ) in signs.SYMBOLS:
            self._sign(signs.SYMBOLS[tidy(parts[0])] + signs.STRUCK_THROUGH)
        else:
            raise UnknownSign(character)

    def _circled(self, character: str, ends_word: bool) -> None:
        inside = unicodedata.normalize("NFKC", character)
        if not inside.isascii():
            raise UnknownSign(character)
        self._sign(signs.SHAPES["○"] + signs.ENCLOSING)
        self.write(inside)
        if not ends_word:
            self._sign(signs.SHAPE_END)


def _in_context(symbol: str, before: str, after: str) -> str:
    """A symbol's braille, kept apart from the other signs that its cells stand for in that place."""
    braille = signs.SYMBOLS[symbol]
    starts_word = not before.rstrip(_OPENERS) or before.rstrip(_OPENERS)[-1] in _DASHES
    if symbol == "?" and starts_word:
        return signs.GRADE_1 + braille
    if symbol in ",;:!?" and before[-1:].isalpha() and after[:1].isalpha():
        return signs.GRADE_1 + braille
    if (symbol == "“" and not (starts_word and after)) or (symbol == "”" and not before):
        return signs.SPECIFIC_QUOTES[symbol]
    if symbol in signs.SHAPES and after:
        return braille + signs.SHAPE_END
    return braille
