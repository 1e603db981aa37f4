"""Reads from their shapes the signs that OCR misses: plus, minus, equals and fraction bars."""

import re
from itertools import combinations

import numpy as np

from tacbatch.artwork.glyphs import Glyph
from tacbatch.artwork.words import ATOM, Word, around, joined


def with_signs(words: list[Word], loose: list[Glyph]) -> tuple[list[Word], list[Glyph]]:
    """The words with the signs among `loose` read into them, and the marks so used."""
    if not words:
        return words, []
    usual = float(np.median([word.height for word in words]))
    bars = [glyph for glyph in loose if glyph.is_bar]
    words, used = list(words), []
    for bar in bars:
        if parts := _fraction(bar, words):
            terms = [f"({part.text})" if re.search("[ +−-]", part.text) else part.text for part in parts]
            words = [word for word in words if word not in parts] + [joined(parts, "/".join(terms))]
            used.append(bar)
    for pair in combinations([bar for bar in bars if 0.4 * usual < bar.width < 1.3 * usual], 2):
        offset = np.abs(pair[0].centre - pair[1].centre)
        if offset[0] < 0.1 * usual and offset[1] < 0.5 * usual:
            sign = Word("=", around([bar.box for bar in pair]), usual)
            sides = [word for word in words if _beside(word, sign) or _beside(sign, word)]
            if len(sides) == 2 and not all(ATOM.fullmatch(word.text) for word in sides):
                words.append(sign)
                used += pair
    pluses = [glyph for glyph in loose if _is_plus(glyph) and 0.35 * usual < glyph.height < 1.3 * usual]
    if len(pluses) < 6 or len(pluses) < len(words):  # many more would be plotted points
        words += [Word("+", glyph.box, usual) for glyph in pluses]
        used += pluses
    widths = [word.width for word in words if word.text == "+"]
    for bar in bars:  # a lone bar is a minus only where a plus of its size shows that signs are about
        alone = all(
            np.hypot(*(bar.centre - other.centre)) > 2.2 * bar.width for other in bars if other is not bar
        )
        if (
            alone
            and any(0.7 < bar.width / width < 1.25 for width in widths)
            and not any(bar is g for g in used)
        ):
            words.append(Word("−", bar.box, usual))
            used.append(bar)
    return _joined_at_equals(words), used


def _is_plus(glyph: Glyph) -> bool:
    rows, columns = glyph.mask.mean(1), glyph.mask.mean(0)
    centred = all(
        line.max() > 0.9 and abs(np.flatnonzero(line > 0.9).mean() / max(1, len(line) - 1) - 0.5) < 0.12
        for line in (rows, columns)
    )
    return centred and 0.8 < glyph.width / glyph.height < 1.25 and glyph.area < 0.5 * glyph.mask.size


def _fraction(bar: Glyph, words: list[Word]) -> list[Word]:
    over = [
        word
        for word in words
        if abs(word.centre[0] - bar.centre[0]) < 0.3 * word.height
        and word.width < bar.width + 0.3 * word.height
    ]
    above = [word for word in over if -2 < bar.top - word.box[3] < 0.8 * word.height]
    below = [word for word in over if -2 < word.box[1] - bar.box[3] < 0.9 * word.height]
    if (
        len(above) == len(below) == 1
        and bar.width < max(above[0].width, below[0].width) + 1.2 * above[0].height
    ):
        return above + below
    return []


def _beside(first: Word, second: Word) -> bool:
    height = max(first.height, second.height)
    return (
        -0.3 * height < second.box[0] - first.box[2] < 1.25 * height
        and abs(first.centre[1] - second.centre[1]) < 0.45 * height
    )


def _joined_at_equals(words: list[Word]) -> list[Word]:
    done: list[Word] = []
    for word in sorted(words, key=lambda word: word.box[0]):
        before = [other for other in done if "=" in (other.text[-1], word.text[0]) and _beside(other, word)]
        if before:
            done.remove(before[0])
            word = joined([before[0], word], f"{before[0].text} {word.text}")
        done.append(word)
    return done
