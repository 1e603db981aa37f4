"""What an engine can draw, read from its folder without torch."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tacbatch.errors import InputError

from .english import english
from .words import Phrases, split_words, tidy

FORMAT = 1
AMBIGUOUS, UNCOUNTED = "?", "~"  # marks before a word in a drawing's list of other names

Number = Literal["one", "many", "either", "uncounted"]


@dataclass(frozen=True)
class Taught:
    """One drawing that the engine has learnt."""

    prompt: str
    attribute: str
    view: str
    credit: str


@dataclass(frozen=True)
class Subject:
    name: str
    also: tuple[str, ...]
    drawings: tuple[Taught, ...]  # the usual one first

    def words(self) -> list[str]:
        """Its name and its other names, without their marks."""
        return list(dict.fromkeys(word.lstrip(AMBIGUOUS + UNCOUNTED) for word in (self.name, *self.also)))

    def summary(self) -> str:
        """Such as "cow: side view; spotted, side view (also: dairy cow)"."""
        kinds = [", ".join(filter(None, (d.attribute, d.view and f"{d.view} view"))) for d in self.drawings]
        drawn = ": " + "; ".join(kind or "plain" for kind in kinds) if any(kinds) else ""
        others = self.words()[1:]
        return self.name + drawn + (f" (also: {', '.join(others)})" if others else "")


@dataclass(frozen=True)
class Noun:
    """One way to write a subject."""

    subject: Subject
    number: Number
    ambiguous: bool  # the word often means something else


class Vocabulary:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.subjects = tuple(subjects)
        nouns: dict[str, Noun] = {}
        uncounted: dict[str, Noun] = {}
        for subject in subjects:
            for marked in (subject.name, *subject.also):
                word, ambiguous = marked.lstrip(AMBIGUOUS + UNCOUNTED), marked.startswith(AMBIGUOUS)
                if marked.startswith(UNCOUNTED):
                    # "Traffic lights" may be one thing, or be counted; "grapes" are only ever one bunch.
                    counted = word in english().plurals(subject.name)
                    uncounted[word] = Noun(subject, "either" if counted else "uncounted", False)
                    continue
                plurals = english().plurals(word)
                nouns.update(dict.fromkeys(plurals, Noun(subject, "many", ambiguous)))
                nouns[word] = Noun(subject, "either" if word in plurals else "one", ambiguous)
        self.nouns = Phrases(nouns | uncounted)

    def search(self, text: str) -> list[Subject]:
        """The subjects with `text` in one of their names, or that it names in the plural."""
        text = tidy(text).lower()
        named = self.nouns.match(split_words(text), 0)
        return [
            subject
            for subject in self.subjects
            if any(text in word for word in subject.words())
            or (named and named[0].subject is subject and named[1] == len(split_words(text)))
        ]


def load_vocabulary(model: Path) -> Vocabulary:
    try:
        return _parse((model / "vocabulary.json").read_bytes())
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise unusable_model(model, error) from error


def unusable_model(model: Path, cause: Exception) -> InputError:
    return InputError(
        f"{model} is not a usable model ({cause}). Give --model a whole folder made by `tacbatch train`."
    )


@functools.lru_cache(maxsize=4)
def _parse(content: bytes) -> Vocabulary:
    data = json.loads(content)
    if data["format"] != FORMAT:
        raise ValueError(f"it has format {data['format']}, from a newer tacbatch")
    rows: dict[str, list[dict]] = {}
    for row in data["drawings"]:
        rows.setdefault(row["name"], []).append(row)
    return Vocabulary(
        [
            Subject(
                name,
                tuple(word for row in drawings for word in row["also"]),
                tuple(
                    Taught(row["prompt"], row["attribute"], row["view"], data["credits"][row["source"]])
                    for row in drawings
                ),
            )
            for name, drawings in rows.items()
        ]
    )
