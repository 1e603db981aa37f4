"""Reads the labels in a picture, corroborates them, and lifts them out of it."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from tacbatch import ocr
from tacbatch.artwork import spelling
from tacbatch.artwork.glyphs import (
    Glyph,
    Run,
    absorb,
    by_level,
    complete_turned,
    find_runs,
    isolated,
    part_subscript,
    rows_of,
    split,
    stuck_letters,
)
from tacbatch.artwork.ink import darkness, erase, ground_of, stroke_mask
from tacbatch.artwork.picture import Picture
from tacbatch.artwork.signs import with_signs
from tacbatch.artwork.words import Word, around, lowered, raised
from tacbatch.drawing.model import Box
from tacbatch.drawing.skeleton import grow
from tacbatch.errors import Declined

MAX_LINES = 130  # of text: more would never fit a sheet and its key, and takes long to read
_MAX_LOOSE = 60  # marks that the detector missed, tried one by one
_SURE = 0.85
_ELEMENT = r"(?:Cl|CI|Br|[CHONSPFIBRco0])[\d₀-₉]?"
_BONDED = re.compile(rf"[-=≡]*(?:{_ELEMENT})+(?:[-=≡]+(?:{_ELEMENT})+)*[-=≡]*")
_VALUES = re.compile(r"(?!\d{1,3}( \d{3})+$)[-−]?[\d.,]*\d( ?[-−][\d.,]*\d(?= ?[-−])| [-−]?[\d.,]*\d)+")
_LIKE_A_MARK = re.compile(
    r"[^\w+?]*[Il1iroO0DvVxXLTJY7UuCcnΛΔΓA<>+]?[^\w+?]*|[wWvVmMN]{2,}|[oO0]{2,}|[Il|]{2,}"
)


@dataclass(frozen=True)
class Text:
    words: list[Word]
    unread: list[Box]  # marks that look like text and stay in the picture
    rgb: np.ndarray  # the picture without its words
    share: float  # of the picture's marks, the part that was text


@dataclass(frozen=True)
class _Reading:
    run: Run
    text: str
    confidence: float
    rival: str | None = None  # what another pass made of it, unless the passes agreed
    touching: bool = False  # some of its letters touch a line


def read_text(picture: Picture, context: str) -> Text:
    """`context` is the caption and alt text."""
    marks = stroke_mask(darkness(picture.rgb, ground_of(picture.rgb, picture.scale)), picture.grain, 45)
    exact_only = picture.drawn and bool(picture.words)
    runs, loose = find_runs(picture, marks, detect=not exact_only)
    if exact_only and sum(_is_stray_letter(glyph, list(picture.words)) for glyph in loose) > 1:
        exact_only = False  # some of its text is outlines
        runs, loose = find_runs(picture, marks, detect=True)
    if len(runs) + len(picture.words) > MAX_LINES:
        raise Declined(
            f"The art holds over {MAX_LINES} pieces of text, more than a sheet and its key can carry. "
            "It needs a transcriber to select from it, or to braille it as text."
        )
    runs, loose = complete_turned(runs, loose)
    for run in runs:
        loose = absorb(run, loose)
    readings, unread = [], []
    while runs:
        run = runs.pop()
        reading = _read(run, picture.rgb)
        if len(pieces := _pieces(reading)) > 1 or (pieces and len(pieces[0].glyphs) < len(run.glyphs)):
            runs += pieces
        elif _is_text(reading, context):
            readings.append(reading)
        else:
            loose += run.glyphs
            solid = any(glyph.is_blob for glyph in run.glyphs) or (
                not run.glyphs and reading.confidence < 0.7
            )
            if spelling.tokens(reading.text) and not _LIKE_A_MARK.fullmatch(reading.text) and not solid:
                unread.append(run.box)
    heights = [reading.run.height for reading in readings] + [word.height for word in picture.words]
    usual = float(np.median(heights)) if heights else None
    if not exact_only:
        readings += _read_loose(loose, readings, usual, picture, context, unread)
    capital = [r.run.height for r in readings if re.search("[A-BD-NP-RTY0-9bdhkl]", r.text)]
    words = [*picture.words, *(_word(reading, capital, context, picture.rgb) for reading in readings)]
    taken = {id(glyph) for reading in readings for glyph in reading.run.glyphs}
    words, signs = with_signs(words, [glyph for glyph in loose if id(glyph) not in taken])

    letters = np.zeros(marks.shape, bool)
    for glyph in signs:
        glyph.paint(letters)
    for reading in readings:
        for glyph in reading.run.glyphs:
            glyph.paint(letters)
        if reading.touching:
            letters |= stuck_letters(reading.run, marks.shape)
    spare = marks & ~grow(letters, 0.8 * picture.grain + 0.7)
    spare = (
        grow(cv2.morphologyEx(spare.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)), 1)
        & ~letters
    )
    spare &= _reaches_out(spare, grow(letters, 1.6 * picture.grain + 2.5))
    unread += [glyph.box for glyph in loose if _is_stray_letter(glyph, words)]
    unread = [
        box for box in unread if not letters[int(box[1]) : int(box[3]), int(box[0]) : int(box[2])].any()
    ]
    exact = sum(word.width * word.height for word in picture.words) / 3
    share = (exact + letters.sum()) / max(1, exact + (letters | marks).sum())
    words = [
        replace(word, doubt="nothing was read after its =")
        if word.text.endswith("=") and word not in picture.words
        else word
        for word in words
    ]
    words.sort(key=lambda word: (word.box[1], word.box[0]))
    return Text(words, unread, erase(picture.rgb, letters, picture.grain, spare), float(share))


def _reaches_out(marks: np.ndarray, near: np.ndarray) -> np.ndarray:
    """The marks that go beyond the letters' surroundings, and so are not their haloes."""
    count, parts = cv2.connectedComponents(marks.astype(np.uint8))
    return np.asarray((np.bincount(parts[marks & ~near], minlength=count) > 0)[parts.astype(int)])


def _recognise(image: np.ndarray, angle: float, margin: float, stretch: float = 1) -> tuple[str, float]:
    if angle in (90, -90):
        image = np.ascontiguousarray(np.rot90(image, round(angle / 90)))
    elif angle:
        side = round(float(np.hypot(*image.shape[:2])))
        turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), angle, 1)
        turn[:, 2] += (side - np.array(image.shape[1::-1])) / 2
        image = cv2.warpAffine(image, turn, (side, side), borderValue=(255, 255, 255))
        left, top, width, height = cv2.boundingRect((image[..., 0] < 128).astype(np.uint8))
        image = image[top : top + height + 1, left : left + width + 1]
    if margin:
        pad = round(margin * max(image.shape[0], min(image.shape[1], 4 * image.shape[0]) / 2))
        image = cv2.copyMakeBorder(
            image, pad, pad, 2 * pad, 2 * pad, cv2.BORDER_CONSTANT, value=(255, 255, 255)
        )
    return ocr.recognise(cv2.resize(image, None, fx=stretch, fy=1))


def _read(run: Run, rgb: np.ndarray) -> _Reading:
    """Read the run's marks alone, then the picture as printed there, and twice more if those differ."""
    pad = 0 if run.found else 0.22 * run.height
    left, top, right, bottom = (
        round(side) for side in np.add(run.found or run.box, (-pad, -pad, pad, pad)).clip(0)
    )
    printed = rgb[top : bottom + 1, left : right + 1]
    if not run.glyphs:
        (text, confidence), (again, _) = (_recognise(printed, run.angle, 0, stretch) for stretch in (1, 1.3))
        return _Reading(run, text, confidence, None if _agree(text, again) else again, touching=True)
    alone = isolated(run, rgb)
    first = _recognise(alone, run.angle, 0.16)
    if run.angle == -90 and first[1] < _SURE:
        angles = {-90: first, 90: _recognise(alone, 90, 0.16), 0: _recognise(alone, 0, 0.16)}
        run.angle = max(angles, key=lambda angle: angles[angle][1])
        first = angles[int(run.angle)]
    second = _recognise(alone, run.angle, 0.3, 1.25) if run.angle % 90 else _recognise(printed, run.angle, 0)
    if _agree(first[0], second[0]):
        return _Reading(run, first[0], max(first[1], second[1]))
    if run.stuck and len(_core(second[0])) > len(_core(first[0])) and second[1] > 0.6 and not run.angle % 90:
        again = _recognise(printed, run.angle, 0, 1.3)[0]
        if _agree(second[0], again) and stuck_letters(run, rgb.shape[:2]).sum() > 0.08 * run.height**2:
            return _Reading(run, second[0], second[1], None if second[1] > _SURE else first[0], touching=True)
    passes = [first, second, _recognise(alone, run.angle, 0.3, 1.3), _recognise(alone, run.angle, 0.08, 0.85)]
    votes = Counter(_core(text) for text, _ in passes)
    text, confidence = max(
        passes,
        key=lambda reading: (bool(reading[0]), votes[_core(reading[0])], reading is not second, reading[1]),
    )
    rival = next(other for other, _ in passes if not _agree(other, text))
    return _Reading(run, text, confidence, None if votes[_core(text)] > 2 and confidence > _SURE else rival)


def _core(text: str) -> str:
    """Without the punctuation at either end, which a tick or lead line in the crop adds."""
    return re.sub(r"^\W+(?=\w)|(?<=\w)\W+$", "", spelling.skeleton(text))


def _agree(first: str, second: str) -> bool:
    return _core(first) == _core(second)


def _pieces(reading: _Reading) -> list[Run]:
    """What a run is really made of, if it is not one label: atoms between bonds, or several values."""
    run, text = reading.run, spelling.flat(reading.text)
    if run.angle:
        rows = rows_of(run) if abs(run.angle) == 90 and (reading.confidence < _SURE or text.isdigit()) else []
        return rows if len(rows) > 2 and all(row.height > 1.15 * row.glyphs[0].width for row in rows) else []
    bars = [glyph for glyph in run.glyphs if glyph.is_bar and glyph.width > 0.6 * run.height]
    if bars and re.search("[CHONc]", text) and _BONDED.fullmatch(text):
        atoms = [glyph for glyph in run.glyphs if not any(glyph is bar for bar in bars)]
        return split(Run(atoms), sorted(bar.centre[0] for bar in bars))
    columns = run.columns()
    if len(columns) > 1 and _VALUES.fullmatch(reading.text):
        gaps = [(b[0] - a[2], b[0]) for a, b in pairwise(columns)]
        if max(gaps)[0] > 0.4 * run.height:
            return split(run, [max(gaps)[1]])
    return []


def _is_text(reading: _Reading, context: str) -> bool:
    run, text = reading.run, reading.text
    if not re.search(r"[\w?]", text):
        return False
    if not run.glyphs:  # every letter touches a line, as the teeth of a resistor do
        return reading.confidence > _SURE and reading.rival is None and not _LIKE_A_MARK.fullmatch(text)
    if not reading.touching and all(glyph.is_blob or glyph.is_dash for glyph in run.glyphs):
        # A plain upright bar is a letter only where the figure's words name it.
        return text in ("I", "II", "III") and text in spelling.tokens(context) and reading.confidence > _SURE
    if _LIKE_A_MARK.fullmatch(text):
        return (
            reading.confidence > 0.7 and all(map(_is_typed, run.glyphs)) and _is_written(run, text, context)
        )
    return reading.confidence > (0.3 if len(text) > 3 else 0.5)


def _is_typed(glyph: Glyph) -> bool:
    """It has the weight of a letter and stands clear, unlike a scrap of outline or an arrow."""
    return (
        glyph.clear and glyph.area > 0.15 * glyph.mask.size and glyph.weight / max(glyph.mask.shape) > 0.055
    )


def _read_loose(
    loose: list[Glyph],
    found: list[_Reading],
    usual: float | None,
    picture: Picture,
    context: str,
    unread: list[Box],
) -> list[_Reading]:
    """Read the lone letters and digits that the detector misses."""
    low, high = (0.5 * usual, 1.6 * usual) if usual else (5 * picture.grain, picture.size / 9)
    seeds = [g for g in loose if low < g.height < high and g.width < 1.8 * g.height and _is_typed(g)]
    # A needle or a tick reads as 1, so a 1 needs other numbers for company.
    numbered = re.search(r"\d", context + "".join(reading.text for reading in found))
    inks = [reading.run.colour for reading in found]
    readings = []
    for seed in sorted((g for g in seeds if not g.is_blob and not g.is_dash), key=lambda g: -g.height)[
        :_MAX_LOOSE
    ]:
        if not any(seed is glyph for glyph in loose):
            continue
        run = Run([seed], detected=False)
        loose = absorb(run, [glyph for glyph in loose if glyph is not seed])
        reading = _read(run, picture.rgb)
        familiar = not inks or any(np.abs(ink - run.colour).max() < 70 for ink in inks)
        if not _LIKE_A_MARK.fullmatch(reading.text):
            if reading.confidence > 0.6 and _is_text(reading, context):
                readings.append(reading)
            elif usual and familiar and reading.text.isalnum():
                unread.append(run.box)
        elif familiar and reading.rival is None and reading.confidence > 0.93 and _is_text(reading, context):
            readings += [reading] if reading.text != "1" or numbered else []
    return readings


def _with_scripts(reading: _Reading, rgb: np.ndarray) -> tuple[str, bool]:
    """The text with its subscripts and superscripts, and whether the first reading had missed one."""
    symbol = re.match(r"[A-PR-Za-eh-ik-or-xzα-ω]\w?\s*(=|$)", reading.text)
    stretches = by_level(part_subscript(reading.run) if symbol else reading.run)
    if len(stretches) == 1 or len(stretches) > 9 or "%" in reading.text:
        return reading.text, False
    parts = [_recognise(isolated(run, rgb), 0, 0.2)[0] for _, run in stretches]
    parts = [
        "−" if level and all(g.is_bar for g in run.glyphs) else part
        for part, (level, run) in zip(parts, stretches, strict=True)
    ]
    whole = spelling.flat(reading.text)
    extra = len(spelling.flat("".join(parts))) - len(whole)
    on_the_line = "".join(part for part, (level, _) in zip(parts, stretches, strict=True) if not level)
    if extra and spelling.skeleton(on_the_line) != spelling.skeleton(whole):
        return reading.text, symbol is not None and len(spelling.flat(symbol[0]).rstrip("=")) == 1
    if symbol and not all(parts):
        return reading.text, True
    letters = iter(whole)
    text = ""
    for index, (part, (level, run)) in enumerate(zip(parts, stretches, strict=True)):
        if not extra:  # the whole line gives each character more context
            part = "".join(c if c == " " else next(letters) for c in unicodedata.normalize("NFKC", part))
        elif level and part == "0" and run.box[2] - run.box[0] > 0.85 * run.height:
            part = "o"
        elif level and part in tuple(spelling.SAME_IN_BOTH_CASES):
            part = part.lower()
        if index and not level and run.box[0] - stretches[index - 1][1].box[2] > 0.3 * reading.run.height:
            text += " "
        part = "−" if level and part == "~" else part
        text += (part, lowered(part), raised(part))[level]
    return text, extra > 0


def _is_written(run: Run, text: str, context: str) -> bool:
    """Whether a shape that could be drawn or typed, such as O, is typed."""
    glyph = max(run.glyphs, key=lambda glyph: glyph.area)
    if text in ("o", "O", "0"):  # a plotted ring is as wide as it is tall
        named = text in spelling.tokens(context) or "oxygen" in context.lower()
        return glyph.width < (1.0 if named else 0.93) * glyph.height
    if text in ("1", "l", "I", "i"):
        return glyph.width < 0.7 * glyph.height and glyph.weight < 0.3 * glyph.height
    return True


def _word(reading: _Reading, capitals: list[float], context: str, rgb: np.ndarray) -> Word:
    run, text = reading.run, reading.text
    columns = run.columns()
    missed = False
    if not run.angle and not reading.touching:
        text, missed = _with_scripts(reading, rgb)
    text = spelling.mend(text.strip("•·_|'`"), context) or text
    doubt = None
    if (
        reading.rival is not None
        and not _agree(reading.rival, text)
        and not spelling.in_context(text, context)
    ):
        doubt = f'also read as "{reading.rival}"' if reading.rival else "read in only one pass"
    elif reading.confidence < 0.7 and not spelling.in_context(text, context):
        doubt = "hard to read"
    elif sum(map(text.count, "([")) != sum(map(text.count, ")]")) and len(text) > 2 and run.angle:
        doubt = "its brackets do not match"
    elif missed and (text.isascii() or not set(spelling.tokens(text)) <= set(spelling.tokens(context))):
        doubt = "its subscript or superscript is hard to read"
    elif not run.angle and _has_more_marks(text, columns, run.height):
        doubt = "print has more marks than were read"
    height = run.height
    if columns and not run.angle and re.fullmatch(f"[{spelling.SAME_IN_BOTH_CASES}][^A-Za-z]*", text):
        letter, sure = _case_of(text[0], columns[0][3] - columns[0][1], capitals, context)
        text, doubt = letter + text[1:], doubt or (None if sure else "capital or small letter")
    if re.fullmatch("[acemnorsuvwxz]+", text):
        height *= 1.35
    box = run.box
    if reading.touching and run.found:
        inset = 0.15 * min(run.found[2] - run.found[0], run.found[3] - run.found[1])
        box = around([tuple(np.add(run.found, (inset, inset, -inset, -inset))), *(g.box for g in run.glyphs)])
    return Word(text, box, height, doubt, tuple(run.colour.round().astype(int).tolist()), bool(run.angle))


def _case_of(letter: str, height: float, capitals: list[float], context: str) -> tuple[str, bool]:
    """Tell c from C by its height beside the other labels, or else by the figure's words."""
    share = height / float(np.median(capitals)) if capitals else None
    named = [case for case in (letter.lower(), letter.upper()) if case in spelling.tokens(context)]
    if share is not None and not 0.82 < share < 0.92:
        case = letter.lower() if share < 0.87 else letter.upper()
        return (case, True) if not named or case in named else (named[0], False)
    return (named[0], True) if len(named) == 1 else (letter, False)


def _has_more_marks(text: str, columns: list[Box], height: float) -> bool:
    """A lost sign or decimal point changes a number, and both passes can lose it."""
    apart = 1 + sum(
        b[0] - a[2] > 0.03 * height and b[2] - b[0] + b[3] - b[1] > 0.2 * height for a, b in pairwise(columns)
    )
    figures = re.search(r"\d", text) and not re.search(r"[a-z]{4}", text)
    return bool(re.search(r"(?<!\d)0 \d", text)) or (
        bool(figures)
        and apart > len(spelling.flat(text)) + 2 * text.count("%") + text.count('"') + text.count("Ω")
    )


def _is_stray_letter(glyph: Glyph, words: list[Word]) -> bool:
    """An intricate mark of a label's size and ink, hard by that label."""
    beside = [
        word
        for word in words
        if word.distance(glyph.centre) < 1.4 * word.height and 0.6 < glyph.height / word.height < 1.8
    ]
    if (
        not any(np.abs(glyph.colour - word.colour).max() < 60 for word in beside)
        or glyph.is_blob
        or glyph.is_dash
    ):
        return False
    return glyph.area > 0.15 * glyph.mask.size and glyph.weight < 0.22 * glyph.height
