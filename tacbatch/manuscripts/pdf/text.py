"""A page's text layer as positioned lines. Only captions are read a character at a time, which is slow."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tacbatch.manuscripts.characters import UNKNOWN, Script, from_symbol_font, join_scripts
from tacbatch.manuscripts.labels import read_label
from tacbatch.manuscripts.pdf.geometry import Box

LINE_END_HYPHEN = "\x02"
_HYPHEN_OR_UNMAPPED = "\ufffe"  # what pdfium's running text has for both
# A carriage return by itself is TeX's code for the "fl" ligature.
_WORD = re.compile(r"(?:[^ \r\n\t\x02\ufffe]+|\r(?!\n))+[\x02\ufffe]?|[\x02\ufffe]")
ASCENT, DESCENT = 0.75, 0.2
_WIDEST_SPACE, _WIDE_SPACE, _THIN_SPACE = 2.0, 0.8, 0.2  # in ems
_SCRIPT_SIZE, _SCRIPT_SHIFT = 0.88, 0.1
_BOLD_WEIGHT = 600
# TeX prints an accent as a character of its own, before its letter.
_ACCENTS = dict(
    zip(
        "¨´`ˆ˜¯˘˙˚˝ˇ¸˛",
        "\u0308\u0301\u0300\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(rf"(?!(?<!\w)[`´])([{''.join(_ACCENTS)}])([A-Za-zı])")  # but not an opening quote


@dataclass(eq=False, slots=True)
class Line:
    """A stretch of words on one baseline. Its box is in the frame that `turns` makes upright."""

    text: str
    box: Box
    size: float
    turns: int = 0
    start: int = 0  # its characters in the text layer
    end: int = 0

    @property
    def baseline(self) -> float:
        return self.box.bottom - DESCENT * self.size


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


class TextLayer:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self.text: str = self._page.get_text_range(errors="replace")
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self._matrix = raw.FS_MATRIX()

    def within(self, box: Box) -> str:
        return str(self._page.get_text_bounded(*box.flipped(), errors="replace"))

    @cached_property
    def _characters(self) -> str:
        """One character for each of pdfium's indices, which its running text does not always give."""
        count = self._page.count_chars()
        if len(self.text) == count:
            return self.text
        codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(count))
        return "".join(chr(code) if 0 < code <= 0x10FFFF else UNKNOWN for code in codes)

    def _font(self, index: int) -> tuple[float, int]:
        """A character's printed size, and the quarter turns that make it upright."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        size = raw.FPDFText_GetFontSize(self._raw, index) * math.hypot(matrix.c, matrix.d)
        turns = (
            round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
            if math.isfinite(matrix.a + matrix.b)
            else 0
        )
        if (
            abs(size) < 3
        ):  # some bitmap fonts have no true size, so it is judged from the tallest letter nearby
            nearby = range(index, min(index + 12, len(self._characters)))
            size = 1.4 * max(self._box(near, turns).height for near in nearby)
        return max(abs(size), 1), turns

    def _origin(self, index: int, turns: int) -> tuple[float, float]:
        x, y = self._numbers[:2]
        raw.FPDFText_GetCharOrigin(self._raw, index, x, y)
        return _upright(x.value, y.value, turns)

    def _box(self, index: int, turns: int) -> Box:
        left, right, bottom, top = self._numbers
        raw.FPDFText_GetCharBox(self._raw, index, left, right, bottom, top)
        return Box(left.value, -top.value, right.value, -bottom.value).turned(turns)

    def lines(self) -> list[Line]:
        """In the order that the page draws them."""
        characters = self._characters
        lines = []
        start = end = turns = 0
        left = right = baseline = size = 0.0

        def finish() -> None:
            if end:
                box = Box(left, baseline - ASCENT * size, max(left, right), baseline + DESCENT * size)
                lines.append(Line(" ".join(characters[start:end].split()), box, size, turns, start, end))

        for word in _WORD.finditer(characters):
            first, after = word.span()
            x, y = self._origin(first, turns)
            gap = x - right
            if not (end and abs(y - baseline) < 0.1 * size and -size < gap < _WIDE_SPACE * size):
                word_size, word_turns = self._font(first)
                reach = max(size, word_size)
                level = end and word_turns == turns and abs(y - baseline) < 0.55 * reach
                close = level and -1.5 * reach < gap < _WIDEST_SPACE * reach
                if not close or (
                    gap >= _WIDE_SPACE * reach
                    and _breaks(characters[start:end], characters[first : first + 40])
                ):
                    finish()
                    start, size, turns = first, word_size, word_turns
                    left, baseline = self._origin(first, turns)
                    right = left
                elif word_size > size and end - start <= 2:  # the line opened with a footnote mark
                    size, baseline = word_size, y
            end = after
            right = max(right, self._box(after - 1, turns)[2])
        finish()
        return lines

    def is_invisible(self) -> bool:
        """Whether this is the hidden text that an OCR program has laid over a scan."""
        words = [word.start() for word in _WORD.finditer(self._characters)]
        objects = [raw.FPDFText_GetTextObject(self._raw, index) for index in words[:: len(words) // 9 + 1]]
        modes = [raw.FPDFTextObj_GetTextRenderMode(handle) for handle in objects if handle]
        return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2

    def face(self, index: int) -> tuple[bytes, bool]:
        """A character's font, and whether it is bold."""
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        heavy = raw.FPDFText_GetFontWeight(self._raw, index) >= _BOLD_WEIGHT
        return name.value, heavy or re.search(rb"(?i)bold|black|demi|-bd|bx\d", name.value) is not None

    def read(self, line: Line) -> str:
        """A line's exact text: scripts in Unicode, accents on their letters, unknown characters marked."""
        indices = range(line.start, line.end)
        unmapped = {index for index in indices if raw.FPDFText_HasUnicodeMapError(self._raw, index) == 1}
        # An old TeX font maps nothing, but apart from its ligatures its codes are ASCII.
        is_ascii = len(unmapped) > len(line.text.replace(" ", "")) / 2
        pieces: list[tuple[Script | None, str]] = []
        for index in indices:
            character = self._characters[index]
            if character in (LINE_END_HYPHEN, _HYPHEN_OR_UNMAPPED):
                hyphen = index == line.end - 1 and raw.FPDFText_IsHyphen(self._raw, index) == 1
                pieces.append((None, "-" if hyphen else UNKNOWN))
            elif index in unmapped and character != " " and not (is_ascii and " " < character <= "~"):
                pieces.append((None, UNKNOWN))
            elif character == "\n":  # pdfium breaks the line at a script
                gap = self._origin(index + 1, line.turns)[0] - self._box(index - 2, line.turns).right
                pieces += [(None, " ")] if gap > _THIN_SPACE * line.size else []
            elif character in " \t\xa0":
                pieces.append((None, " "))
            elif character != "\r":
                if "\uf000" < character < "\uf100" and b"Symbol" in self.face(index)[0]:
                    character = from_symbol_font(character)
                pieces.append((self._script(index, line), character))
        text = join_scripts(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return _LOOSE_ACCENT.sub(_accented, text).replace(f"{UNKNOWN}→", "↦").replace("/∈", "∉")

    def _script(self, index: int, line: Line) -> Script | None:
        shift = (self._origin(index, line.turns)[1] - line.baseline) / line.size
        if abs(shift) < _SCRIPT_SHIFT or self._font(index)[0] > _SCRIPT_SIZE * line.size:
            return None
        return "subscript" if shift > 0 else "superscript"


def _accented(found: re.Match[str]) -> str:
    composed = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return composed if len(composed) == 1 else found[0]


def _breaks(so_far: str, following: str) -> bool:
    """Whether a wide space ends a line: after a margin's line number, or before a second caption."""
    label = read_label(following)
    return so_far.isdigit() or (label is not None and label.form in ("separated", "titled"))
