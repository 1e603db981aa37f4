"""Mends the mistakes that OCR makes with confidence, from the letters' shapes and the figure's own words."""

import re
import unicodedata

SAME_IN_BOTH_CASES = "cosuvwxzCOSUVWXZ"
_ALIKE = str.maketrans(
    {"I": "l", "1": "l", "|": "l", "0": "o", "O": "o", "í": "i", "ì": "i"}
    | {c: c.lower() for c in "CSUVWXZPK"}
)
_TOKEN = re.compile(r"[^\W_]+")
_MENDS = (
    (r"\bl(?=[b-df-hj-km-np-tv-xz][a-z]|on(?![deg])|od[ia])", "I"),  # no word starts "ln" or "lr"
    (r"(?<=[a-z])I(?=[a-z]|\b)", "l"),
    (r"(?:(?<=\bH)|(?<=[A-Z][a-z])|(?<=\b[CKP])|(?<=[₂₃₅]))CI", "Cl"),
    (r"\bCI(?=[₂⁻])", "Cl"),
    (r"(?<=\d)[Oo](?=[\dOo]|$)|(?<![^\W\d])[Oo](?=\.\d)", "0"),
    (r"(?<![\w)])[-–—](?= ?[\d.])", "−"),
    (r"(?<=^−) ", ""),
    (r"(?<=\d)[º⁰](?=[CF]?$)", "°"),
    (r"(?<=\d)Ω", " Ω"),
    (r"\s*([=<>≤≥→])\s*", r" \1 "),
    (r"\s+", " "),
)


def flat(text: str) -> str:
    """Text as two readings are compared: without scripts, spaces or the kind of dash."""
    return re.sub(r"\s", "", re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text)))


def skeleton(text: str) -> str:
    """The same for all texts that differ only in letters that look alike."""
    return flat(text).translate(_ALIKE)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


def mend(text: str, context: str) -> str:
    """Prefer the figure's own spelling of a word that differs only in look-alike letters, then likely
    spellings."""
    known = set(tokens(context))
    spellings = {skeleton(word): word for word in sorted(known | {word.capitalize() for word in known})}
    for pattern, replacement in _MENDS:
        text = re.sub(pattern, replacement, text)

    def respell(found: re.Match[str]) -> str:
        word = found[0]
        other = spellings.get(skeleton(word), word)
        keep = len(word) < 3 or word.isdigit() or word.lower() == other.lower() or flat(word) != word
        return word if keep else other[0].upper() + other[1:] if word[0].isupper() else other

    return _TOKEN.sub(respell, text).strip()


def in_context(text: str, context: str) -> bool:
    """Whether the figure's words hold every word of a label. A lone letter or short number proves nothing."""
    known = {word.casefold() for word in tokens(context)}
    words = tokens(text)
    return any(len(word) > 2 for word in words) and all(word.casefold() in known for word in words)
