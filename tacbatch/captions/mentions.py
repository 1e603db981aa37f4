"""Reads one noun phrase, such as "three big spotted cows". Every word of it has to be known."""

import re
from dataclasses import dataclass, field

from tacbatch.errors import Declined

from .english import english
from .vocabulary import Noun, Vocabulary
from .words import Word

MOST_COPIES = 20


@dataclass
class Mention:
    noun: Noun
    written: str  # the subject's name as typed
    count: int | None  # None for "cows" and "some cows"
    introduced: bool  # by "a", "the" or a count
    end: int
    attributes: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)


def read_mention(text: str, words: list[Word], start: int, vocabulary: Vocabulary) -> Mention:
    language = english()
    at, count, several = _read_quantity(words, start, vocabulary)
    introduced = at > start
    attributes, details = [], []
    while True:
        named = vocabulary.nouns.match(words, at)
        if language.compounds.skip(words, at) > at or _plural_compound(words, at, vocabulary):
            raise _unknown(text, words, start)
        hyphenated = named and re.match(r"-\w", text[words[named[1] - 1].end :])  # "a ladder-like molecule"
        if named and not hyphenated and _ends_name(words, named[1], named[0], counted=count is not None):
            break
        if found := language.attributes_before.match(words, at):
            attributes.append(found[0])
        elif found := language.details.match(words, at):
            details.append(found[0])
        elif not (found := language.plain.match(words, at)):
            raise _unknown(text, words, start)
        at = found[1] + (found[1] < len(words) and words[found[1]].text in (",", "and"))

    noun, end = named
    written = text[words[at].start : words[end - 1].end]
    if count is not None and not 1 <= count <= MOST_COPIES:
        raise Declined(f"A picture holds 1 to {MOST_COPIES} things, and the words ask for {count}.")
    if _disagrees(noun, count, several):
        raise Declined(
            f"“{text[words[start].start : words[end - 1].end]}” does not say how many to draw. "
            f"Write “a {noun.subject.name}” or “two {language.plurals(noun.subject.name)[0]}”."
        )
    if count is None and (noun.number == "uncounted" or (noun.number != "many" and not several)):
        count = 1
    while found := language.attributes_after.match(words, end):
        if found[1] < len(words) and words[found[1]].text in ("of", "on", "in"):
            break  # "with spots of mud"
        attributes.append(found[0])
        end = found[1]
    return Mention(noun, written, count, introduced, end, attributes, details)


def _read_quantity(words: list[Word], at: int, vocabulary: Vocabulary) -> tuple[int, int | None, bool]:
    """Where the quantity ends, the count if it gives one, and whether it means more than one."""
    language = english()
    article = max(language.one.skip(words, at), language.definite.skip(words, at))
    named = vocabulary.nouns.match(words, article)
    if named and named[1] > article + 1:  # "a pair of scissors", "a bunch of grapes", "a four-leaf clover"
        return article, 1 if language.one.match(words, at) else None, False
    start = at
    at = max(language.groups.skip(words, at), language.several.skip(words, at))
    several = at > start
    at = language.definite.skip(words, at)
    if counted := language.counts.match(words, at):
        return counted[1], counted[0], several
    if at < len(words) and words[at].text.isdecimal() and len(words[at].text) < 10:
        return at + 1, int(words[at].text), several
    if one := language.one.match(words, at):
        return one[1], 1, several
    return at, None, several


def _plural_compound(words: list[Word], at: int, vocabulary: Vocabulary) -> bool:
    """Whether the words are a listed compound in the plural: "flying foxes"."""
    named = vocabulary.nouns.match(words, at + 1)
    if not named:
        return False
    return any(
        english().compounds.match([words[at], Word(word, 0, 0)], 0) for word in named[0].subject.words()
    )


def _ends_name(words: list[Word], at: int, noun: Noun, counted: bool) -> bool:
    """Whether what follows shows that the name is whole: "a horse runs", but not "a horse chestnut"."""
    if at == len(words):
        return True
    language, following = english(), words[at].text
    if not following[-1].isalnum():
        return following not in ("/", "+", "=") and not following.endswith("'")
    if following in language.ends or following in language.negations or language.joins.match(words, at):
        return True
    takes_object = any(kind.match(words, at + 1) for kind in (language.one, language.owners))
    if following.endswith(("ing", "s")) and takes_object and counted:  # "a turkey spreads its tail"
        return True
    goes_on = at + 1 < len(words) and words[at + 1].text.isalnum()
    if noun.number == "one":  # "dog walks" may be a plural noun; "a dog walks" cannot
        return following in language.verbs_with_s and (counted or goes_on)
    if noun.number == "many":
        return following in language.verbs | language.noun_verbs or (following == "can" and goes_on)
    return goes_on and following in language.verbs | language.verbs_with_s


def _disagrees(noun: Noun, count: int | None, several: bool) -> bool:
    if noun.number == "uncounted":
        return count is not None and count > 1
    if noun.number == "one":
        return several or (count or 1) > 1
    return noun.number == "many" and count == 1


def _unknown(text: str, words: list[Word], start: int) -> Declined:
    end = start + 1
    while (
        end < min(len(words), start + 8)
        and words[end].text[0].isalnum()
        and words[end].text not in english().ends
    ):
        end += 1
    phrase = text[words[start].start : words[end - 1].end]
    return Declined(
        f"“{phrase}” is not something that the picture engine knows. "
        "Supply line art for it, or name a thing that `tacbatch subjects` lists."
    )
