"""The words that all families share: numbers, points, ranges, lists and measures.

A description is first rewritten in one spelling. Every number, however it was written, becomes a token
in angle quotes: "negative two and three fifths" is ‹−2_3/5›. Patterns then name the shared phrases in
braces, as {NUM} or {RANGE}.
"""

import functools
import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from tacbatch.errors import Declined

MAX_DIGITS = 18

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
CARDINALS = {word: i for i, word in enumerate(_SMALL.split())}
CARDINALS |= {word: 20 + 10 * i for i, word in enumerate(_TENS.split())}
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
ORDINALS = {word: i + 1 for i, word in enumerate(_ORDINALS.split())}
PARTS = {word: n for word, n in ORDINALS.items() if n > 2}
PARTS |= {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000}

METRES = {
    "mm": 0.001,
    "cm": 0.01,
    "m": 1,
    "km": 1000,
    "in": 0.0254,
    "ft": 0.3048,
    "yd": 0.9144,
    "mi": 1609.344,
}
_LONG_UNITS = {"millim": "mm", "centim": "cm", "met": "m", "kilom": "km", "inch": "in", "f": "ft", "y": "yd"}

_PHRASES = {
    "NUM": "‹[^›]*+›",
    "INT": r"‹\d+›",
    "FRACTION": r"‹[\d_]+/\d+›",
    "AND": r"(?: ?[,;] ?(?:and )?| and | & )",
    "NUMS": "{NUM}(?:{AND}(?:at )?{NUM})*",
    "PAIR": r"\( ?{NUM} ?[,;] ?{NUM} ?\)",
    "PAIRS": "{PAIR}(?:(?:{AND}| ?){PAIR})*",
    "RANGE": (
        r"(?:between {NUM} and {NUM}|(?:from )?{NUM} ?(?:°[CF]? ?)?(?:up to|to|through|thru|-|\.\.+) ?{NUM})"
    ),
    "STEP": "(?:(?:in|with|at|by) )?(?:(?:steps?|increments?|intervals?|scale)(?: size)?(?: of| =|:)?"
    "|(?:count(?:ing|s)?|go(?:ing|es) up|scaled|marked|numbered) (?:by|in)|by(?= {NUM}'?s)|every) {NUM}"
    "(?:'?s| units?)?"
    "(?! ?(?:to|-) ?‹)",
    "PARTS": f"(?:{'|'.join(PARTS)})s",
    "LABELLED": "(?:label+ed|marked|named|called)(?: as| with| by)?,?",
    "COLOUR": (
        "(?:(?:light|dark|pale|bright) )?(?:red|blue|green|yellow|orange|purple|pink|gr[ae]y|black|white"
        "|brown)"
    ),
    "LETTER": r"(?<![\w'])[a-zα-ω]\d?'?(?![\w'])(?!-[a-z]{2})",
    "CAPITAL": r"(?<![\w'])(?-i:[A-Z])'?(?![\w'])",
    "QUOTED": '"[^"]{1,60}"',
    "NAME": "(?:{QUOTED}|{LETTER})",
    "UNIT": (
        r"(?:(?:milli|centi|kilo)?met(?:er|re)s?|inch(?:es)?|f[eo]{2}t|yards?|miles?|units?|[mck]?m|ft|yd|mi"
        r"|in(?! (?!and\b|by\b|x\b|long|wide|high|tall)[a-z]))(?![a-z])"
    ),
    "LENGTH": "{NUM}(?:[ -]?{UNIT})?",
    "TERM": r"(?:{NUM}[a-zπ](?![a-z])|{LETTER}|(?:{NUM} ?)?√ ?{NUM})(?: ?[-+] ?{NUM})?(?: {UNIT})?",
    "MEASURE": r"(?:{QUOTED}|{TERM}|{LENGTH}|\?)",
    "IS": (
        "(?:,? (?:is|are|of|as|each|both|all|equal to|measur(?:es?|ing)|lengths?|given|{LABELLED})| ?[=:])*"
        "(?:,(?= ‹))? ?"
    ),
    "DIRECTION": "(?:left|right|up|down)(?:wards?)?",
    "SPLIT": "(?:divided|split|cut|partitioned|sliced|segmented|separated|broken)(?: up| equally| evenly)?",
}


@functools.cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiles a pattern that may name shared phrases. It ignores case, and never matches part of a word.

    The word "a" in a pattern is the article.
    """
    while (expanded := re.sub(r"\{([A-Z]+)}", lambda name: _PHRASES[name[1]], source)) != source:
        source = expanded
    source = re.sub(r"(?<![\w\[\\-])a(?=[ |)])", "an", source)
    edge = r"(?:(?<![^\W_])|(?![^\W_]))"
    return re.compile(f"{edge}(?:{source}){edge}", re.IGNORECASE)


def exact(token: str) -> Fraction:
    digits = token.strip('‹›" ')
    if len(digits) > MAX_DIGITS or re.search("/0+$", digits):
        raise Declined(f"{plain(digits)[:30]} is not a number that can be drawn; correct it.")
    size = sum((Fraction(part) for part in digits.lstrip("−").split("_")), Fraction())
    return -size if digits[0] == "−" else size


def tokens(text: str) -> list[str]:
    return re.findall("‹[^›]*›", text)


def numbers(text: str) -> list[float]:
    return [float(exact(token)) for token in tokens(text)]


def number(text: str) -> float:
    return numbers(text)[0]


def count(text: str, most: int, what: str) -> int:
    """The whole number in `text`; one if it has none, as in "a circle"."""
    value = number(text) if tokens(text) else 1
    if value != round(value) or not 0 <= value <= most:
        raise Declined(f"{value:g} {what} cannot be drawn; give a whole number, at most {most}.")
    return round(value)


def pairs(text: str) -> list[tuple[float, float]]:
    values = numbers(text)
    return list(zip(values[::2], values[1::2], strict=True))


def span(text: str) -> tuple[float, float]:
    low, high = sorted(numbers(text)[:2])
    return low, high


def denominator(word: str) -> int:
    return PARTS[word.lower().removesuffix("s")]


def length(text: str) -> tuple[float, str] | None:
    """The size and unit of a measure that is a plain number, and None for one such as "x + 3"."""
    found = pattern("({NUM})[ -]?({UNIT})?").fullmatch(text.strip('"., '))
    if not found:
        return None
    unit = (found[2] or "").lower()
    unit = next((short for stem, short in _LONG_UNITS.items() if unit.startswith(stem)), unit[:2])
    return number(found[1]), unit if unit in METRES else ""


def plain(text: str) -> str:
    """Rewritten text as a label."""
    text = re.sub("[‹›]", "", re.sub(r"(?<=\d)_", " ", text.strip('" ').rstrip(".,")))
    return text.replace("<=", "≤").replace(">=", "≥").replace(" - ", " − ")


def _spelt(found: re.Match[str]) -> str:
    whole, _, decimals = found[0].lower().partition(" point ")
    total = group = 0
    for word in re.findall("[a-z]+", whole):
        if word == "hundred":
            group = max(group, 1) * 100
        elif word == "thousand":
            total, group = max(group, 1) * 1000, 0
        else:
            group += CARDINALS.get(word, 0)
    return (
        str(total + group) + ("." if decimals else "") + "".join(str(CARDINALS[w]) for w in decimals.split())
    )


def _vulgar(found: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")


def _mixed(found: re.Match[str]) -> str:
    return f"‹{found[1]}_{found[2]}/{found[3]}›" if int(found[2]) < int(found[3]) else found[0]


def _spoken_fraction(found: re.Match[str]) -> str:
    top, bottom = found["top"] or "1", denominator(found["part"])
    if found["whole"] and top[0] != "−" and int(top) < bottom:
        return f"‹{found['whole']}_{top}/{bottom}›"
    return f"{found['lead'] or ''}‹{top}/{bottom}›"


_DIGIT = "(?:{})".format("|".join(list(CARDINALS)[:10]))
_PART = "(?:{})s?".format("|".join(PARTS))
_UNDER_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ]{_DIGIT}\b)?(?!-(?:first|second|{_PART}))"
    rf"|{'|'.join(_SMALL.split())})\b"
)
_UNDER_1000 = (
    rf"(?:(?:{_UNDER_100}|a)[- ]hundred\b(?! square| grid| chart| block| flat)"
    rf"(?:(?: and)?[- ]{_UNDER_100}(?![- ](?:hundred|tens?|ones?)\b))?|{_UNDER_100})"
)
_SIGNS = {
    **dict.fromkeys("“”„«»‹›″", '"'),
    **dict.fromkeys("‘’′`", "'"),
    **dict.fromkeys("−–‐‑‒", "-"),
    **dict.fromkeys("→⇒⟶➔➜", " -> "),
    **dict.fromkeys("º˚", "°"),
    **{"ſ": "s", "ı": "i", "İ": "I", "\u212a": "K"},  # patterns would match these as plain letters
    **dict.fromkeys("\u00ad\u200b\ufeff", ""),
    **{"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "²": "^2", "³": "^3", "⁴": "^4", "—": " - ", "…": ".."},
    **{"·": "*", "÷": "/", "⁄": "/", "\u2126": "Ω", "℃": "°C", "℉": "°F", "∠": " angle ", "△": " triangle "},
}
_RELATIONS = {"less": "<", "fewer": "<", "smaller": "<", "greater": ">", "more": ">", "bigger": ">"}

# Readers compare these words as text, so they are put in lower case.
_COMPARED = """left right above below top bottom first second last both by bracket parenthesis vertically
    horizontally ones squares dots points wall angles the line mean back to from which is are eaten
    times squared cubed over of minus negative sin cos tan sqrt abs ln log"""
# The article becomes "an", so that any "a" that is left is a name.
_ARTICLE = (
    r"(?:(?<!labelled )(?<!labeled )(?<!marked )(?<!point )(?<!side )(?<!vector )(?<![<>=+] )\b(?-i:a)"
    r"|(?:^|(?<=[.:;(] )|(?<=\())A(?! ‹[^›]*›(?:[%,;]|$)| only\b)|(?<=[A-Z]{2} )(?-i:A)(?= (?-i:[A-Z]{3})))"
    r"(?= (?!(?:and|or|is|at|on|in|to|as|are|with|has|by|times|minus|squared)\b)[\w‹\"])"
)

Rewrite = str | Callable[[re.Match[str]], str]
_REWRITES: tuple[tuple[str, Rewrite], ...] = (
    (f"(?-i:[{''.join(_SIGNS)}])", lambda found: _SIGNS[found[0]]),
    ("[¼-¾⅐-⅞]", _vulgar),
    (r"(?<=[^\s:;,.])[ \t]*[\r\n]+(?=\s*\S)", "; "),
    (r"\s{2,}|[^\S ]", " "),
    (r"(?<!\w)'([^']{1,60})'(?!\w)", r'"\1"'),
    (r" ?(?:-+|=)> ?", " -> "),
    (rf"\b(?:{_UNDER_1000}(?: thousand(?:(?: and)? {_UNDER_1000})?)?)(?: point(?: {_DIGIT}\b)+)?", _spelt),
    (
        r"(?<![\d,.(])[1-9]\d{0,2}(?:,\d{3}|(?:,\d{3})*,000(?:,\d{3})*)(?![\d]|,\d)",
        lambda f: f[0].replace(",", ""),
    ),
    (r"(?<=\d) ?[x×] ?(?=\d)|(?<=\d)-by-(?=\d)", " × "),
    (r"\bnegative[ -](?=\.?\d)|(?<![\w)%°|\]-])-(?=\.?\d)", "−"),
    (r"(^|\b(?:from|to|at|and|of|is|than|equals|showing|shows|reading|reads) |[(,=:] ?)minus (?=\d)", r"\1−"),
    (r"\bpositive (?=\d)", ""),
    (r"(?<![\w.])(?a:−?(?:\d+/\d+(?!\.\d)|\d*\.\d+|\d+))(?!\d|st\b|nd\b|rd\b|th\b)", r"‹\g<0>›"),
    (r"(?<=\.\.)(?a:\d+(?:\.\d+)?)", r"‹\g<0>›"),
    (r"‹(−?\d+)› over ‹(\d+)›", r"‹\1/\2›"),
    # "1 and 2/3" is one number, unless it follows a plural or ends a list.
    (
        r"(?<!between )(?<![^i]s )(?<!s at )(?<!s of )(?<! are )(?:(?<!, )|(?=‹[^›]*› and ‹[^›]*›,))"
        r"‹(−?[1-9]\d{0,8})› and ‹(\d{1,9})/(\d{1,9})›",
        _mixed,
    ),
    (r"(?<!\^)‹(−?[1-9]\d{0,8})› ‹(\d{1,9})/(\d{1,9})›", _mixed),
    (
        rf"(?P<lead>‹(?P<whole>−?[1-9]\d{{0,8}})› and )?(?:‹(?P<top>−?\d{{1,9}})›[ -]|\ba (?(lead)|(?={_PART}"
        rf"(?: of| is| shaded|[.,;]|$))))(?P<part>{_PART})\b",
        _spoken_fraction,
    ),
    (
        r"\b(?:which )?(?:is |are )?(less|fewer|smaller|greater|more|bigger) than( or equal to)?\b",
        lambda found: _RELATIONS[found[1].lower()] + "=" * bool(found[2]),
    ),
    (r"\b(?:equals|is equal to)\b", "="),
    (r"\bplus\b", "+"),
    (r"(?<=›)[ -]?(?:degrees?\b|deg\b|°)", "°"),
    (r"(?<=›) ?(?:per ?cent\b|%)", "%"),
    (r'"?\bordered pair (‹[^›]*›) ?, ?(‹[^›]*›)(?: ?")?', r"(\1, \2)"),
    (rf"\b(?:{'|'.join(_COMPARED.split())})\b", lambda found: found[0].lower()),
    (_ARTICLE, "an"),
    (r"\bpi\b", "π"),
    (r"\btheta\b", "θ"),
)


@functools.cache
def rewrites() -> list[tuple[re.Pattern[str], Rewrite]]:
    """The steps, in order, that put a description into one spelling."""
    return [(re.compile(source, re.IGNORECASE), rewrite) for source, rewrite in _REWRITES]
