"""Turns the characters that documents store into the text that their readers see."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Literal

Script = Literal["subscript", "superscript"]

UNKNOWN = "\ufffd"
INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\uf8ff\ufffc-\uffff]")
_ALREADY_RAISED = "°′″‴'’*†‡®™©"
_SCRIPTS: dict[Script, dict[str, str]] = {
    "subscript": dict(
        zip("0123456789+-−–=()aehijklmnoprstuvxβγρφχ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ", strict=True)
    ),
    "superscript": dict(
        zip(
            "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ◦∘" + _ALREADY_RAISED,
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ°°" + _ALREADY_RAISED,
            strict=True,
        )
    ),
}
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "er", "re", "ème"}

# The Symbol font's two printable ranges, from code 0x20 and from code 0xA0.
_SYMBOL_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_SYMBOL_CODES = (
    dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)) | {0xF1: "⟩", 0xF2: "∫"}
)
_SYMBOL_PRIVATE_BASE = 0xF000  # Word also stores them in this private range
_SYMBOL = _SYMBOL_CODES | {_SYMBOL_PRIVATE_BASE + code: sign for code, sign in _SYMBOL_CODES.items()}


def clean(text: str) -> str:
    """Ligatures expanded, accents composed, one space between words, and unreadable characters marked."""
    text = _UNREADABLE.sub(UNKNOWN, INVISIBLE.sub("", text)).translate(_LIGATURES)
    return " ".join(unicodedata.normalize("NFC", text).split())


def letters(text: str) -> str:
    """Only the letters and digits, for comparing two printings of the same words."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def from_symbol_font(text: str) -> str:
    return text.translate(_SYMBOL)


def scripted(text: str, script: Script) -> str:
    """Lowered or raised text in Unicode's own forms (H₂O), or as v_f and e^(iπ) where it has none."""
    core = text.strip()
    if not core or (script == "superscript" and core in _ORDINAL_ENDINGS):
        return text
    forms = _SCRIPTS[script]
    if all(character in forms for character in core):
        return text.replace(core, "".join(forms[character] for character in core))
    sign = "_" if script == "subscript" else "^"
    return text.replace(core, sign + (core if len(core) == 1 else f"({core})"))


def join_scripts(pieces: Iterable[tuple[Script | None, str]]) -> str:
    """Join pieces of text, some of them lowered or raised."""
    groups = (
        (script, "".join([text for _, text in same])) for script, same in groupby(pieces, itemgetter(0))
    )
    return "".join([scripted(text, script) if script else text for script, text in groups])


# A whole-number power, typed as x^2, is brailled as one, and so is left out.
_SPELT_SCRIPT = re.compile(
    r"\S{0,12}(?:\^(?!-?[0-9]+(?![.,]?[0-9]))\S{1,12}|_\([^)]{1,12}\)|(?<![^\W_]{2})_\w\b)"
)


def text_doubts(text: str) -> list[str]:
    """What a transcriber should check in cleaned text before it is brailled."""
    doubts = []
    if UNKNOWN in text:
        word = next(word for word in text.split() if UNKNOWN in word)
        doubts.append(
            f"The file does not say which character is printed in “{word}”. Check it against print."
        )
    if spelt := _SPELT_SCRIPT.search(text):
        doubts.append(
            f"A subscript or superscript is written on the line in “{spelt[0]}”. Check its braille."
        )
    return doubts
