"""Drops the words that are about a picture rather than in it: credits, "A photo of", and the view."""

import re

from .english import english
from .words import Word, tidy

_CREDIT_WORDS = (
    r"(?:(?:photo(?:graph)?|image|picture|illustration|drawing|art(?:work)?)s?\s+)?"
    r"(?:(?:credits?|sources?|licen[cs]e|attribution)(?:\s+\w)?\s*:|courtesy\b|copyright\b|©|"
    r"(?:adapted|modified|reproduced|reprinted|redrawn)\s+(?:from|with|by)\b|used with permission|"
    r"public domain\b|cc[ -]?(?:by|0)\b)"
    r"|(?:photo(?:graph)?|image|picture|illustration|drawing|art(?:work)?)s?(?:\s+(?:by|from)\b|\s*:)"
)
_NEW_SENTENCE = (
    r"(?<=\w\w\.) (?:the|an?|its?|this|these|they|there|note|each) "  # not an initial, as in "J. Doe"
)
_BRACKETED_CREDIT = re.compile(rf"[(\[]\s*(?:{_CREDIT_WORDS})(?:[^()\[\]]|\([^()]*\))*[)\]]?", re.IGNORECASE)
_CLOSING_CREDIT = re.compile(
    rf"(?:(?<=[.!?;,|–—] )(?:{_CREDIT_WORDS})|©).*?(?={_NEW_SENTENCE}|$)", re.IGNORECASE
)
_ADDRESS = re.compile(r"\(?\b(?:https?://|www\.)\S+", re.IGNORECASE)


def without_credits(text: str) -> str:
    text = _ADDRESS.sub("", _BRACKETED_CREDIT.sub("", tidy(text)))
    return _CLOSING_CREDIT.sub("", text).strip()


def skip_framing(words: list[Word], at: int = 0) -> int:
    """Where the words start once "This is a simple drawing of" and the like have gone."""
    language = english()
    while True:
        start = language.openers.skip(words, at)
        start = _skip_picture_of(words, start)
        if start == at:
            return at
        at = start


def _skip_picture_of(words: list[Word], start: int) -> int:
    language = english()
    at = max(language.one.skip(words, start), language.definite.skip(words, start))
    while True:
        named = language.pictures.skip(words, at)
        if named > at and named < len(words):
            shown = named + 1 if words[named].text == ":" else language.shows.skip(words, named)
            if shown > named:
                return shown
        described = language.picture_kinds.skip(words, at)
        if described == at:
            return start
        at = described


def take_views(words: list[Word]) -> tuple[list[Word], list[str]]:
    """The words without "top view of", "(side view)" or "seen from above", and the views that they named."""
    kept: list[Word] = []
    views = []
    at = 0
    while at < len(words):
        found = english().views.match(words, at)
        following = words[found[1]].text if found and found[1] < len(words) else ""
        ends_clause = not following.isalnum() or following == "and"  # not "from the side of a hill"
        if not found or not (ends_clause or words[found[1] - 1].text == "view"):
            kept.append(words[at])
            at += 1
            continue
        views.append(found[0])
        at = found[1] + (following in ("of", ":") or (following in (",", "-") and not kept))
        while kept and kept[-1].text in (
            "a",
            "an",
            "the",
            "in",
            "shown",
            "drawn",
            "seen",
            ",",
            "-",
            "–",
            "—",
            ":",
        ):
            kept.pop()
        if kept and kept[-1].text == "(" and following == ")":
            kept.pop()
            at += 1
    return kept, views
