"""Joins the placed characters of vector art into lines of text."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from tacbatch.artwork.words import Word, around, lowered, raised
from tacbatch.drawing.model import XY, Box

# Shares of the type size.
_CAPITAL = 0.7
_WIDEST_SPACE = 0.62
_SCRIPT_SHIFT = 0.1
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304"}  # TeX sets them apart


@dataclass(frozen=True)
class Letter:
    text: str
    box: Box
    origin: XY  # on the baseline
    size: float
    angle: float  # of the baseline, in radians clockwise
    spaced: bool  # a space comes before it
    guessed: bool = (
        False  # the file does not say which character it is, so `text` is only its code in the font
    )

    def span(self) -> tuple[float, float]:
        """Where it starts and stops along its baseline."""
        left, top, right, bottom = self.box
        along = [
            x * math.cos(self.angle) + y * math.sin(self.angle) for x in (left, right) for y in (top, bottom)
        ]
        return min(along), max(along)

    def drop(self, base: "Letter") -> float:
        """How far its baseline is below another's, as a share of that one's size."""
        dx, dy = np.subtract(self.origin, base.origin)
        return float(dy * math.cos(base.angle) - dx * math.sin(base.angle)) / max(base.size, 1)


def set_words(letters: list[Letter]) -> list[Word]:
    """Letters come in the order in which they were drawn, which within a label is reading order."""
    lines: list[list[Letter]] = []
    for letter in letters:
        if lines and _continues(lines[-1], letter):
            lines[-1].append(letter)
        else:
            lines.append([letter])
    return [_word(line) for line in lines]


def _continues(line: list[Letter], letter: Letter) -> bool:
    base = max(line, key=lambda other: other.size)
    gap = (letter.span()[0] - line[-1].span()[1]) / max(base.size, 1)
    leeway = 0.55 if letter.size < 0.9 * base.size else 0.25
    widest = _WIDEST_SPACE if letter.spaced or not letter.text.isdigit() else 0.4
    return abs(letter.angle - base.angle) < 0.1 and -0.8 < gap < widest and abs(letter.drop(base)) < leeway


def _word(line: list[Letter]) -> Word:
    base = max(line, key=lambda letter: letter.size)
    text = ""
    for letter in line:
        plain = letter.text
        if "\ufb00" <= plain <= "\ufb06" or plain >= "\U0001d400":  # ligatures and mathematical italics
            plain = unicodedata.normalize("NFKC", plain)
        if letter.size < 0.9 * base.size and abs(drop := letter.drop(base)) > _SCRIPT_SHIFT:
            text += lowered(plain) if drop > 0 else raised(plain).replace("∘", "°")
        else:
            text += " " * letter.spaced + plain
    text = re.sub(f"([{''.join(_ACCENTS)}])(\\w)", lambda found: found[2] + _ACCENTS[found[1]], text)
    box = around([letter.box for letter in line])
    doubt = "the PDF does not name one of its characters" if any(letter.guessed for letter in line) else None
    text = unicodedata.normalize("NFC", text.strip())
    return Word(text, box, _CAPITAL * base.size, doubt, turned=abs(base.angle) > 0.2)
