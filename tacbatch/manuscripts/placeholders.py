"""Finds the flags that authors type where a figure belongs: [Tactile: a cow], <<FIGURE 2.3>> and the like."""

import re
from dataclasses import dataclass

from tacbatch.manuscripts.characters import INVISIBLE, clean
from tacbatch.manuscripts.labels import LABEL_WORD, NUMBER, family_of, is_credit, number_of

MAX_LENGTH = 5000  # a longer bracket counts as never closed
UNCLOSED = "The placeholder has no closing bracket, so its wording may be cut short or run on."

_OPENERS = {"[[": "]]", "[": "]", "［": "］", "<<": ">>", "‹‹": "››", "«": "»", "《": "》"}
_VERB = (
    r"insert|place|put|add|вставити|вставить|вставте|вставьте|insérer|insérez|insertar|inserte|inserire"
    r"|inserisci|inserir|insira|wstaw|wstawić|hier"
)
_HERE = (
    r"(?:(?:goes|to\s++(?:go|come|appear))\s++)?(?:(?:about|near|around|approx\w*\.?|somewhere)\s++)?here"
    r"|to\s++come|tk|placeholder|(?:(?:etwa\s++)?hier\s++)?einfügen"
    r"|hier|ici|aqu[íi]|qui|tutaj|тут|здесь|сюди|сюда"
)
_TACTILE = r"tactile|taktil\w*|t[áa]c?til|tattile|тактильн\w+|tyflografika"
_NOUN = rf"{LABEL_WORD}|artwork|art(?!\.)|illo|figures|figs"
# Runs of spaces are matched possessively (*+), or a long one would take minutes to rule out.
_BODY = (
    rf"(?:(?P<verb>{_VERB})(?:\s*+:|\s)\s*+(?:(?:an?|the)\s++)?)?"
    rf"(?:(?P<tactile>{_TACTILE})(?:\s++(?:{_NOUN}))?|(?P<noun>{_NOUN}))(?![^\W\d])(?P<stop>\.?)\s*+"
    rf"(?P<numbers>(?:{NUMBER})(?:\s*+(?:,|&|and)\s*+(?:{NUMBER})){{0,9}})?"
    rf"(?:\s*+(?P<here>{_HERE})\b)?\s*+(?P<separator>[:：|–—―]|[-‐‑−]+\s|\.\s)?"
)
_START = re.compile(rf"(?P<open>{'|'.join(map(re.escape, _OPENERS))})\s*+{_BODY}", re.IGNORECASE)
_ORNAMENT = r"[\s\-–—_*=#<>(){}.]{0,200}"
_UNBRACKETED = re.compile(rf"{_ORNAMENT}{_BODY}{_ORNAMENT}", re.IGNORECASE)
_UNBRACKETED_HINT = re.compile(rf"\d\w? (?:{_HERE})\b|<(?:{_VERB})", re.IGNORECASE)
_UNBRACKETED_LENGTH = 200
_MAY_OPEN = re.compile(r"[\[［<‹«《]")
_NUMBERS = re.compile(NUMBER, re.IGNORECASE)
_BOUND = r"\s*+[-−–+]?[\w.∞π/]{1,12}\s*+"
# A half-open interval is one token, so that its bracket neither opens nor closes anything.
_BRACKETS = re.compile(
    rf"\[{_BOUND}[,;]{_BOUND}[)\[]|[(\]]{_BOUND}[,;]{_BOUND}\]|\]{_BOUND};{_BOUND}\[|[\[\]]"
)
_FRAMING = re.compile(r"^(?:of|showing)\s++|,?\s(?:(?:goes|about|near)\s)?here\.?$", re.IGNORECASE)
_QUOTED = re.compile(r"""["“„«‘']([^"“”„«»]+)["”“»’']""")


@dataclass(frozen=True)
class Placeholder:
    """A flag at `text[start:end]`. One that calls out two figures gives two of these, with the same span."""

    start: int
    end: int
    word: str | None  # as typed, when there is a number
    family: str
    number: str | None
    wording: str
    tactile: bool = False  # it asks for a tactile graphic by name, so it cannot be a credit
    closed: bool = True


def may_hold_placeholder(text: str) -> bool:
    """A quick test of any amount of text, before it is worth splitting into paragraphs."""
    return _START.search(text) is not None or _UNBRACKETED_HINT.search(text) is not None


def find_placeholders(text: str) -> list[Placeholder]:
    """The placeholders of one paragraph, in order."""
    if len(text) <= _UNBRACKETED_LENGTH:
        line = _UNBRACKETED.fullmatch(text)
        if line and line["numbers"] and (line["here"] or (line["verb"] and "<" in text)):
            return _placeholders(line, 0, len(text), "", closed=True)
    if not _MAY_OPEN.search(text):
        return []
    places = [place for place, character in enumerate(text) if not INVISIBLE.match(character)]
    visible = INVISIBLE.sub("", text)
    heads = list(_START.finditer(visible))
    margins = len(visible) - len(visible.lstrip()), len(visible.rstrip().rstrip("."))
    found: list[Placeholder] = []
    reached = 0
    for position, head in enumerate(heads):
        if head.start() < reached:
            continue
        following = heads[position + 1].start() if position + 1 < len(heads) else len(visible)
        stop, end = _close(visible, head, following)
        wording = clean(visible[head.end() : stop])
        alone = head.start() <= margins[0] and end >= margins[1]
        if _is_request(head, wording, alone=alone, closed=stop < end):
            found += _placeholders(
                head, places[head.start()], places[end - 1] + 1, wording, closed=stop < end
            )
            reached = end
    return found


def _close(text: str, head: re.Match[str], following: int) -> tuple[int, int]:
    """Where the wording stops and where the flag ends. They are equal if it is never closed."""
    closer = _OPENERS[head["open"]]
    limit = min(following, head.end() + MAX_LENGTH)
    if closer == "]":
        depth = 1
        for token in _BRACKETS.finditer(text, head.end(), limit):
            depth += {"[": 1, "]": -1}.get(token[0], 0)
            if depth == 0:
                return token.start(), token.end()
        stop = text.rfind(closer, head.end(), limit)
    else:
        stop = text.find(closer, head.end(), limit)
    return (stop, stop + len(closer)) if stop >= 0 else (limit, limit)


def _is_request(head: re.Match[str], wording: str, *, alone: bool, closed: bool) -> bool:
    """Tell a request for a figure from a citation, a cross-reference, a credit or a quotation."""
    if head["verb"] or head["here"]:
        return True
    if head["tactile"]:
        return bool(head["separator"]) or alone
    if is_credit(wording) and not head["numbers"]:
        return False
    shouted = head["noun"].isupper()
    if head["open"] in "«《" and not (shouted or alone):
        return False
    if wording and head["separator"]:
        return bool(head["numbers"]) or head["separator"][0] != "."
    if not closed:
        return False
    if not head["numbers"]:
        return alone and (not wording or _FRAMING.match(wording) is not None)
    return alone or head["open"] not in "[［" or (shouted and not wording)


def _placeholders(head: re.Match[str], start: int, end: int, wording: str, closed: bool) -> list[Placeholder]:
    if not head["separator"]:
        wording = _FRAMING.sub("", wording).strip(" .")
    if quoted := _QUOTED.fullmatch(wording):
        wording = quoted[1].strip()
    noun = head["noun"] or "Figure"
    word = re.sub(r"(?i)(?<=fig)s$|(?<=figure)s$", "", noun) + head["stop"]
    numbers = [number_of(number) for number in _NUMBERS.findall(head["numbers"] or "")] or [None]
    return [
        Placeholder(
            start,
            end,
            word if number else None,
            family_of(noun),
            number,
            wording,
            bool(head["tactile"]),
            closed,
        )
        for number in numbers
    ]
