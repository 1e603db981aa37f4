"""Sets print as lines of braille. Nothing is cut short, and no character is dropped."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tacbatch.braille import BLANK, NOTE_CLOSE, NOTE_OPEN, Code, Untranslatable
from tacbatch.sheets.model import Mark

FIRST_INDENT, RUNOVER_INDENT = 6, 4  # "7-5", for captions and notes (PG-15, TN-1)
HEADING_MARGIN = 3  # blank cells either side of a centred heading
LINE_CONTINUATION = "⠐"
HYPHEN = "⠤"
PREFIXES = "⠈⠐⠠⠘⠨⠰⠸⠼"  # cells that mean nothing without the next one


@dataclass(frozen=True)
class Words:
    """Print, with its braille."""

    text: str
    cells: str


@dataclass(frozen=True)
class Row:
    """One line of a page: words by their first cell, and a key's sample, drawn as if on the first line."""

    words: tuple[tuple[int, Words, str], ...] = ()  # cell, words, role
    sample: tuple[Mark, ...] = ()
    keep_with_next: bool = False


class Transcriber:
    """Brailles one figure's text. A sign that the code lacks becomes a note that names it, and a doubt."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.doubts: list[str] = []

    def prose(self, text: str) -> Words:
        """The book's own words."""
        return self._attempt(self.code.translate, text)

    def english(self, text: str) -> Words:
        """Our words."""
        return self._attempt(self.code.english, text)

    def note(self, text: str) -> Words:
        """A transcriber's note, between its indicators (TN-2)."""
        words = self.english(text)
        return Words(words.text, NOTE_OPEN + words.cells + NOTE_CLOSE)

    def label(self, text: str, numeric_indicator: bool = True) -> Words:
        """Words that stand alone on the graphic."""
        return self._attempt(lambda line: self.code.label(line, numeric_indicator=numeric_indicator), text)

    def _attempt(self, translate: Callable[[str], str], text: str) -> Words:
        text = " ".join(word for word in text.translate(_BREAKS).split(" ") if word)
        try:
            return Words(text, translate(text).strip(BLANK))
        except Untranslatable as error:
            if str(error) not in self.doubts:
                self.doubts.append(str(error))
            return Words(text, self.code.salvage(text).strip(BLANK))


# A no-break or thin space is left for the code, which knows one that groups digits.
_BREAKS = str.maketrans(dict.fromkeys("\t\n\v\f\r\x85\u2028\u2029", " "))


def unbrailled(text: str, code: Code) -> tuple[str, ...]:
    """Why `code` cannot braille all of `text`; nothing if it can."""
    transcriber = Transcriber(code)
    transcriber.prose(text)
    return tuple(transcriber.doubts)


def paragraph(
    words: Words, role: str, cells: int, first: int = FIRST_INDENT, runover: int = RUNOVER_INDENT
) -> list[Row]:
    """Rows for a paragraph on a page `cells` wide, with its two indents."""
    lines = wrap(words, cells - first, cells - runover)
    return [Row(((runover if number else first, line, role),)) for number, line in enumerate(lines)]


def heading(words: Words, cells: int) -> list[Row]:
    """Rows for a centred heading (PG-8)."""
    width = cells - 2 * HEADING_MARGIN
    return [
        Row((((cells - len(line.cells)) // 2, line, "title"),), keep_with_next=True)
        for line in wrap(words, width, width)
    ]


def wrap(words: Words, first: int, later: int) -> list[Words]:
    """Lines of at most `first` cells, then `later`. Only a word longer than a line is divided."""
    lines: list[Words] = []
    for word in split(words):
        if lines and len(lines[-1].cells) + 1 + len(word.cells) <= (later if len(lines) > 1 else first):
            lines[-1] = Words(f"{lines[-1].text} {word.text}".strip(), lines[-1].cells + BLANK + word.cells)
        else:
            lines.extend(_divide(word, later if lines else first, later))
    return lines


def split(words: Words) -> list[Words]:
    """Each braille word with its print.

    The whole text is translated at once, as capitals and quotes span words. Where a code adds or closes up
    spaces, the print is shared out by position, so all of it is still there, in order.
    """
    printed, brailled = words.text.split(), [cells for cells in words.cells.split(BLANK) if cells]
    if len(printed) == len(brailled):
        return [Words(text, cells) for text, cells in zip(printed, brailled, strict=True)]
    if not brailled:
        return []
    owners = [number for number, cells in enumerate(brailled) for _ in cells + BLANK]
    shares: list[list[str]] = [[] for _ in brailled]
    position, total = 0, sum(len(text) + 1 for text in printed)
    for text in printed:
        shares[owners[(position + len(text) // 2) * len(owners) // total]].append(text)
        position += len(text) + 1
    return [Words(" ".join(share), cells) for share, cells in zip(shares, brailled, strict=True)]


def _divide(word: Words, first: int, later: int) -> Iterator[Words]:
    """Pieces of a word that fit their lines: after a hyphen, or else with the continuation sign."""
    text, cells, room = word.text, word.cells, first
    while len(cells) > room:
        stop = cells.rfind(HYPHEN, room // 2, room) + 1
        sign = "" if stop else LINE_CONTINUATION
        stop = stop or len(cells[: room - 1].rstrip(PREFIXES)) or room - 1
        share = round(len(text) * stop / len(cells))
        yield Words(text[:share], cells[:stop] + sign)
        text, cells, room = text[share:], cells[stop:], later
    yield Words(text, cells)
