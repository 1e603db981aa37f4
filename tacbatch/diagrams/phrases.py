"""Phrases that several families read in the same way: measures, and lists of names and values."""

import re
from dataclasses import dataclass

from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.vocabulary import METRES, length, number, pattern, plain
from tacbatch.errors import Declined

MAX_NAME_WORDS = 4
TOLERANCE = 0.02  # between a length that is given and one that the others imply, as authors round

# Words that show a would-be name to be part of a sentence.
_PROSE = """is are was were be has have had than about around approximately roughly nearly almost over under
    between from to by per not no which that it its each every then while but rises falls rose fell
    increases decreases increasing decreasing up down shows showing shown axis bar bars value values
    respectively with twice half more less fewer times million billion thousand"""
_SPOKEN = {" times ": " × ", " minus ": " − ", " squared": "²", " cubed": "³", "capital ": "", " an ": " a "}
_VALUE = (
    r"(?P<prefix>[$£€])? ?(?P<value>{NUM})(?P<unit> ?(?:%|°[CF]?|(?:[mck]?m|k?g|ml|hours?|hrs?|min(?:ute)?s?"
    r"|s|million|billion|thousand)\b))?"
)


@dataclass(frozen=True)
class Measure:
    """A label on a length or an angle, with its size if it is a number."""

    text: str
    size: float | None = None
    unit: str = ""

    @classmethod
    def of(cls, token: str) -> "Measure":
        size, unit = length(token.replace("°", "")) or (None, "")
        if size is not None and size <= 0:
            raise Declined(f"A length or angle cannot be {plain(token)}; correct it.")
        return cls(
            re.sub(r"(?<=\d)-(?=[a-z]{2})", " ", plain(token)), size and size * METRES.get(unit, 1), unit
        )


def sizes(*measures: Measure | None) -> list[float | None]:
    """The measures in one unit. A bare number among others takes their unit."""
    unit = next((each.unit for each in measures if each and each.unit), "")
    return [
        each.size * (1 if each.unit else METRES.get(unit, 1)) if each and each.size else None
        for each in measures
    ]


def text_of(measure: Measure | None) -> str | None:
    return measure.text if measure else None


def measures(text: str) -> list[Measure]:
    return [Measure.of(token) for token in pattern("{MEASURE}").findall(text)]


def take_measure(reading: Reading, names: str, adjectives: str = "(?!)") -> Measure | None:
    """Takes "radius 5 cm", "the radius of the base is labelled r", "5 cm radius" or "5 cm wide"."""
    found = reading.take(
        f"(?P<size>{{LENGTH}}) (?:{adjectives}|in (?:{names}))",
        f"(?:{names})(?: of (?:the|each) [a-z]+)?(?:{{IS}}{{LETTER}} ?=)?{{IS}}(?P<size>{{MEASURE}})(?!°)"
        f"(?: long)?",
        f"(?P<size>{{LENGTH}})[ -](?:{names})",
    )
    return Measure.of(found["size"]) if found else None


def take_dimensions(reading: Reading) -> list[Measure]:
    """Takes "4 cm by 3 cm" or "2 × 3 × 5"."""
    found = reading.take(
        "(?:measur(?:ing|es) |dimensions{IS})?(?P<all>(?:{LENGTH}|{TERM})"
        "(?: ?(?:by|×|x) ?(?:{TERM}|{LENGTH})){1,2})"
    )
    parts = re.split(r" ?(?:\bby\b|×| x(?= )) ?", found["all"]) if found else []
    unit = pattern("(?<=›) ?{UNIT}$").search(parts[-1]) if parts else None
    return [Measure.of(part + unit[0] if unit and part.endswith("›") else part) for part in parts]


def is_name(text: str, most: int = MAX_NAME_WORDS) -> bool:
    words = text.lower().split()
    return 0 < len(words) <= most and (len(words) == 1 or not set(words) & set(_PROSE.split()))


@dataclass(frozen=True)
class Datum:
    name: str
    value: float
    text: str = ""  # the value as it was written
    prefix: str = ""
    unit: str = ""  # a sign or a word


def take_data(reading: Reading) -> list[Datum]:
    """Takes a list such as "cats 4, dogs: 7" or "40% rent, 25% food". An item that is prose stays unread."""
    start, end = (
        r"(?:^|(?<=[,;:.] )|(?<=[,;(])|(?<= and ))(?:and )?",
        r"(?= ?(?:[,;)]|\.(?:[ ;]|$)|$| and ))",
    )
    name = (
        r"(?P<name>(?!and )(?:[^\W\d][\w'&/-]*|{QUOTED}|{NUM}(?:-{NUM}|\+|s)?)"
        r"(?: (?:[^\W\d][\w'&/-]*|&|{NUM})){0,4}?)"
    )
    joins = r"(?: ?[:=] ?|, (?=[$£€]?‹[^›]*›%?(?:;|\.?$))| - | \(| (?:at|with|has|had|is|was|got|scored) | )"
    forms = (
        rf"{start}{name}{joins}{_VALUE}(?:(?<=[›%])\))?(?P<counted> (?:[a-z]{{2,}}s|people|children"
        rf"|(?<=‹1› )(?!and )[a-z]{{3,}}))?{end}",
        rf"(?:{start}|(?<=› ))(?P<name>[^\W\d]+) {_VALUE}(?P<counted>)(?= [^\W\d]+ ‹[^›]*›|\.?$)",
        rf"{start}{_VALUE} (?:(?:for|on|in|like|chose|prefer) )?{name}(?P<counted>){end}",
    )
    candidates = [[each for each in reading.find_all(form) if is_name(each["name"])] for form in forms]
    found = max(candidates, key=len)
    counted = {each["counted"].strip().lower().removesuffix("s") for each in found} - {""}
    if len(counted) > 1 or not all(is_name(f"some {word}") for word in counted):
        found = [each for each in found if not each["counted"]]
    for each in reversed(found):
        reading.drop(*each.match.span())
    data = [
        Datum(
            each.words("name"),
            number(each["value"]),
            plain(each["prefix"] + each["value"] + each["unit"]),
            each["prefix"],
            each["unit"].strip() or max((other["counted"].strip() for other in found), key=len),
        )
        for each in found
    ]
    if len({each.unit for each in data} - {""}) > 1 or len({each.prefix for each in data} - {""}) > 1:
        raise Declined("The values are in different units; give them all in one.")
    if len({each.name.lower() for each in data}) < len(data):
        raise Declined(
            "A name has two values; give each name once, or name each series, as in 'boys: ...; girls: ...'."
        )
    return data


def items(found: Found, group: int | str = 0) -> list[str]:
    """The members of a list, as their author spelt them."""
    text = found.words(group)
    parts = re.split(r"[,;](?!\d{3}\b) ?(?:and )?", text)
    if len(parts) == 1 or not re.search(r"[,;] ?and ", text):
        parts[-1:] = re.split(" and | & ", parts[-1], maxsplit=1)
    return [part.strip('"“” ') for part in parts if part.strip()]


def take_writing(reading: Reading) -> None:
    """Moves what print writes beside the drawing into a note."""
    place = "(?:below|above|beside|beneath|under(?:neath)?|next to) (?:it|this|that|the [a-z]+(?: line)?)"
    for found in reading.take_all(
        f"(?:{place},? |(?=it then))(?:it (?:then )?(?:says|reads)(?: that)?|(?:is|are) the (?:statement"
        f"|equation|formula|words?|text)s?"
        "(?: modell?ed by the counters)?|is(?= (?:volume|surface area):)):? (?P<text>(?:[^.]|\\.(?! |$))+)"
    ):
        text = found["text"]
        for spoken, sign in _SPOKEN.items():
            text = text.replace(spoken, sign)
        reading.notes.append("Print also has: " + re.sub(r"(?<=\d) (?=[b-z]\b)", "", plain(text)))


def take_subject(reading: Reading, kind: str) -> str | None:
    """Takes the name of the diagram and what it is of: "bar chart of favourite pets:". The caption, which
    is brailled whole, already tells the reader that."""
    link = "of|for|showing|shows that|shows|comparing|compares|titled|entitled|about|on"
    asks = (
        r"with|without|and (?:an?|the)|except|not?|but|line|arrows?|highlight\w*|shaded|label\w*|sorted|order"
    )
    found = reading.take(
        rf"(?:{kind}),? (?:(?:{link}) )?(?P<subject>{{QUOTED}}) ?[:,.]?",
        rf"(?:{kind}),? (?:{link}) (?P<subject>(?:(?! - |(?<![a-z])(?:{asks})\b)(?:[^‹:.;,>]"
        rf"|(?:(?<=in )|(?<=class )|(?<=year )|(?<=grade ))‹\d+›)){{1,90}}+)(?:[:.;]| -(?= )"
        rf"|,(?= from |[^,]*[‹>])"
        rf"|(?<= )(?=with ))",
        rf"(?:{kind})(?P<subject>)(?: (?:{link}|with|{{SPLIT}} into))?(?: ?[:,.]| -(?= ))?",
        mark=";",
    )
    return found.words("subject") or None if found else None
