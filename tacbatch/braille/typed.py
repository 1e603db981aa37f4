"""Print as people type it, reduced to one spelling of each sign before any code translates it."""

import re
import unicodedata
from functools import cache

# A space inside one number, as in 12 500. Only `tidy` writes it.
DIGIT_GROUP_SPACE = "\u202f"

_LOOK_ALIKES = {
    look_alike: sign
    for sign, look_alikes in {
        "-": "\u2010\u2011\u2043",
        "–": "\u2012",
        "−": "\u02d7➖",
        "+": "➕",
        "×": "✕✖⨯⨉",
        "÷": "➗",
        "·": "∙⋅\u2027",
        "/": "∕",
        "*": "∗",
        ":": "∶꞉",
        "~": "∼˜",
        "|": "∣",
        "’": "ʼ",
        "‘": "‛",
        "“": "‟",
        "′": "ʹ",
        "″": "ʺ",
        "°": "˚",
        "μ": "µ",
        "Δ": "∆",
        "Σ": "∑",
        "Π": "∏",
        "ε": "ɛ",
        "l": "ℓ",
        "h": "ℎ",
        "≤": "⩽≦",
        "≥": "⩾≧",
        "⊥": "⟂",
        "→": "⟶➔➙➜➝➞➡⭢",
        "←": "⟵⬅⭠",
        "↑": "⬆⭡",
        "↓": "⬇⭣",
        "↔": "⟷",
        "⇒": "⟹",
        "⇔": "⟺",
        "□": "☐◻⬜",
        "○": "◯⚪",
        "■": "◼⬛",
        "●": "⚫",
        "•": "▪",
        "✓": "✔",
        "⟨": "\u3008",
        "⟩": "\u3009",
    }.items()
    for look_alike in look_alikes
}

# Soft hyphens, joiners, direction marks and variation selectors put no ink on the page.
_INVISIBLE = re.compile("[\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
# Forms that differ from their expansion in looks alone. Superscripts, fractions and circled digits do not.
_SAME_MEANING = re.compile("<(compat|wide|narrow|small|square|isolated|initial|medial|final)>")
_PLAIN_TYPEFACE = re.compile("MATHEMATICAL (BOLD |ITALIC |SANS-SERIF |MONOSPACE )+(?!.*(SCRIPT|FRAKTUR))")
_KEPT_WHOLE = "…″‴№ĳĲ"

_DEGREE = re.compile(r"(?<=\d)º|(?<=\d )º(?=[CF]\b)|(?<=\d)[⁰ᵒ](?=[CF]\b)|(?<=\d )[⁰ᵒ](?=[CF]\b)")
_ACCENT_AS_APOSTROPHE = re.compile(r"(?<=[^\W\d_])[´`](?=[^\W\d_])")
_ACCENT_AS_PRIME = re.compile(r"(?<=\d)´(?![^\W\d_])")
_SPACED_NUMBER = re.compile(r"(?<![\w.,\-–])[0-9]{1,3}(?:[ \xa0\u2007\u2009\u202f][0-9]{3})+(?![0-9])")
_SPACE = re.compile(r"\s")


def tidy(text: str) -> str:
    """Give each sign its usual code point, and each space U+0020. Nothing that can be seen is lost."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        text = _ACCENT_AS_PRIME.sub("′", _DEGREE.sub("°", text))
    text = _ACCENT_AS_APOSTROPHE.sub("'", text)
    pieces = []
    start = 0
    for number in _SPACED_NUMBER.finditer(text):
        # Plain spaces also part a list such as 100 200 300, but no number in a list starts with a zero.
        if " " not in number[0] or " 0" in number[0]:
            pieces += [_respell(text[start : number.start()]), _SPACE.sub(DIGIT_GROUP_SPACE, number[0])]
            start = number.end()
    return "".join(pieces) + _respell(text[start:])


def _respell(text: str) -> str:
    return text if text.isascii() and text.isprintable() else "".join(map(_usual_form, text))


@cache
def _usual_form(character: str) -> str:
    if character.isspace():
        return " "
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    kind, *codes = unicodedata.decomposition(character).split() or [""]
    expands = _SAME_MEANING.match(kind) or _PLAIN_TYPEFACE.match(unicodedata.name(character, ""))
    # A lone accent expands to a space and a combining mark, which is another thing.
    if not expands or not codes or codes[0] == "0020" or character in _KEPT_WHOLE:
        return character
    return "".join(_usual_form(chr(int(code, 16))) for code in codes)
