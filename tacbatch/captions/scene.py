"""Reads a caption for the things to draw, and accounts for every word that the picture will not show."""

import re
import textwrap
from dataclasses import dataclass
from itertools import permutations

from tacbatch.errors import Declined

from .english import english
from .framing import skip_framing, take_views, without_credits
from .mentions import MOST_COPIES, Mention, read_mention
from .vocabulary import Taught, Vocabulary
from .words import Word, split_words

MOST_KINDS = 6
_TURNED = {"right": "left", "below": "above"}
_SENTENCE_ENDS = (".", "!", "?", ";")


@dataclass(frozen=True)
class Item:
    name: str
    count: int
    drawing: Taught


@dataclass(frozen=True)
class Scene:
    items: tuple[Item, ...]  # left to right, or top to bottom
    place: str = ""  # "left" or "above" if the words put the first item there, "row" if all are in one
    view: str = ""  # the one that the words name
    notes: tuple[str, ...] = ()  # for the reader
    doubts: tuple[str, ...] = ()  # for the transcriber


def read_scene(caption: str, vocabulary: Vocabulary, requested: bool = True) -> Scene:
    """Raises Declined unless the words open with things that the engine knows.

    `requested` words ask for a picture, so a lone noun is that thing; in a caption it may be a name.
    """
    text = without_credits(caption)
    words, views = take_views(split_words(text))
    at = skip_framing(words)
    if not any(word.text.isalnum() for word in words[at:]):
        raise Declined("The words name nothing to draw. Say what the figure shows, or supply its art.")
    mentions, place, at = _read_list(text, words, at, vocabulary)
    rest = _left_over(text, words, english().closers.skip(words, at))
    _refuse_misreadings(text, words[at:], mentions, rest)

    notes: list[str] = []
    doubts: list[str] = []
    if len(set(views)) > 1 or (views and len(mentions) > 1):
        doubts.append("The words ask for views of several things, or several views. Check which is drawn.")
    view = views[0] if views else ""
    items = [_choose(mention, view, notes, doubts) for mention in mentions]
    if sum(item.count for item in items) > MOST_COPIES or len(items) > MOST_KINDS:
        raise Declined(
            f"A picture holds at most {MOST_COPIES} things, of {MOST_KINDS} kinds. Split the figure."
        )
    first = mentions[0]
    if not requested and not first.introduced and first.written.lower() in english().names:
        doubts.append(
            f"“{first.written}” may be a name, but is drawn as a {items[0].name}. Check that it is one."
        )
    for one, other in permutations(mentions, 2):  # "a computer and a mouse"
        both = split_words(f"{one.written} {other.written}")
        if vocabulary.nouns.skip(both, 0) == len(both):
            doubts.append(
                f"“{other.written}” may mean a {one.written} {other.written} here. Check the picture."
            )
    if rest:
        doubts.append(f"The picture leaves out “{textwrap.shorten(rest, 160, placeholder=' …')}”.")
        notes.append(f"Shown alone: {', '.join(map(describe, items))}.")
    if english().rows.first_in(words[: english().closers.skip(words, at)]):
        place = place or "row"
    if place in _TURNED:
        items.reverse()
    return Scene(tuple(items), _TURNED.get(place, place), view, tuple(notes), tuple(doubts))


def describe(item: Item) -> str:
    """ "cow" or "3 cows"."""
    return item.name if item.count == 1 else f"{item.count} {english().plurals(item.name)[0]}"


def _read_list(
    text: str, words: list[Word], at: int, vocabulary: Vocabulary
) -> tuple[list[Mention], str, int]:
    """The things named one after another, where the first goes, and where the list ends."""
    language = english()
    mentions = [read_mention(text, words, at, vocabulary)]
    while (at := mentions[-1].end) < len(words):
        start = at + (words[at].text == ",")
        place, start = language.joins.match(words, start) or ("and", start)
        if start == at or start == len(words) or (place != "and" and len(mentions) > 1):
            break
        if language.owners.match(words, start):  # "a snail and its shell"
            break
        try:
            mentions.append(read_mention(text, words, start, vocabulary))
        except Declined:
            if words[start - 1].text in ("and", "plus"):
                raise  # half of a list would pass for all of it
            break
        if place != "and":
            return mentions, place, mentions[-1].end
    return mentions, "", at


def _left_over(text: str, words: list[Word], at: int) -> str:
    spoken = [word for word in words[at:] if word.text[-1].isalnum()]
    return text[spoken[0].start :].rstrip(" .") if spoken else ""


def _refuse_misreadings(text: str, after: list[Word], mentions: list[Mention], rest: str) -> None:
    for word in after:
        if word.text in _SENTENCE_ENDS:
            break
        if word.text in english().negations or word.text == "or":
            raise Declined(f"“{word.text}” changes what the figure shows. Name only what should be drawn.")
    if explains := english().explanations.first_in(after):
        raise Declined(
            f"The words (“{explains}”) ask for more than a plain picture. Supply the figure's art."
        )
    if after and re.match(r"[\s,:×=(]*\d+\s*(?:[.,;)](?!\d)|$)", text[after[0].start :]):
        raise Declined(
            f"The number after “{mentions[-1].written}” may be a count. Put a count before its thing."
        )
    if rest and (unclear := next((mention for mention in mentions if mention.noun.ambiguous), None)):
        raise Declined(
            f"“{unclear.written}” has several meanings. Use a name that `tacbatch subjects` lists, alone."
        )
    in_sentence_case = any(word[0].islower() and len(word) > 3 for word in text.split())
    for mention in mentions:
        if mention.introduced or mention.noun.number != "one" or mention.attributes or mention.details:
            continue
        acts = bool(rest and after) and after[0].text in english().verbs_with_s | {"is", "has", "was"}
        capital = mention.written[0].isupper() and in_sentence_case and not text.startswith(mention.written)
        if acts or capital:
            raise Declined(
                f"“{mention.written}” reads as a name here. If the thing is meant, "
                f"write “a {mention.written.lower()}”."
            )


def _choose(mention: Mention, view: str, notes: list[str], doubts: list[str]) -> Item:
    """The nearest drawing, with a doubt and a note for each way in which it falls short of the words."""
    subject, language = mention.noun.subject, english()
    drawing = max(  # the first of equals, which is the usual one
        subject.drawings,
        key=lambda taught: (taught.attribute in mention.attributes, bool(view) and taught.view == view),
    )
    if drawing.attribute and drawing.attribute in map(language.opposites.get, mention.attributes):
        raise Declined(f"The picture engine can only draw the {subject.name} {drawing.attribute}.")
    missing = [word for word in mention.attributes if word != drawing.attribute] + mention.details
    if missing:
        doubts.append(f"The picture does not show that the {subject.name} is {', '.join(missing)}.")
        notes.append(f"Not shown: {', '.join(missing)}.")
    if view and view != drawing.view:
        drawn = f"{drawing.view} view" if drawing.view else "usual view"
        doubts.append(f"The engine has no {view} view of the {subject.name}, so its {drawn} is drawn.")
        notes.append("The view is changed.")
    if mention.count is None:
        doubts.append(f"The words do not say how many {mention.written.lower()} there are, so one is drawn.")
        notes.append(f"One {subject.name} is shown.")
    if mention.noun.ambiguous:
        sense = (
            "the everyday thing" if mention.written.lower().startswith(subject.name) else f"“{subject.name}”"
        )
        doubts.append(
            f"“{mention.written}” has several meanings, and is drawn as {sense}. Check that it fits."
        )
    return Item(subject.name, mention.count or 1, drawing)
