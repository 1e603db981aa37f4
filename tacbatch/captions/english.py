"""The English word lists, and the inflections that rules can make."""

import functools
import re
import tomllib

from tacbatch.resources import TEMPLATES

from .words import Phrases, listed, phrase_set


class English:
    """`templates/words/en.toml`, whose comments say what each list is for."""

    def __init__(self) -> None:
        data = tomllib.loads((TEMPLATES / "words" / "en.toml").read_text(encoding="utf-8"))

        def phrases(key: str) -> Phrases[str]:
            return phrase_set(listed(data[key]))

        def meanings(lists: dict[str, str]) -> Phrases[str]:
            return Phrases({phrase: meaning for meaning, text in lists.items() for phrase in listed(text)})

        self.one, self.definite, self.several = phrases("one"), phrases("definite"), phrases("several")
        self.groups = phrase_set(
            f"{a}{group} of" for group in listed(data["groups"]) for a in ("a ", "the ", "")
        )
        self.pictures, self.picture_kinds = phrases("pictures"), phrases("picture_kinds")
        self.shows, self.openers, self.closers = phrases("shows"), phrases("openers"), phrases("closers")
        self.details, self.plain, self.compounds = phrases("details"), phrases("plain"), phrases("compounds")
        self.rows, self.explanations, self.owners = (
            phrases("rows"),
            phrases("explanations"),
            phrases("owners"),
        )
        self.counts: Phrases[int] = Phrases(data["counts"])
        self.views, self.joins = meanings(data["views"]), meanings(data["joins"])
        attributes = data["attributes"].items()
        self.attributes_before = meanings({name: forms["before"] for name, forms in attributes})
        self.attributes_after = meanings({name: forms.get("after", "") for name, forms in attributes})
        self.opposites: dict[str, str] = {name: forms.get("opposite", "") for name, forms in attributes}
        self.negations, self.names = set(listed(data["negations"])), set(listed(data["names"]))
        self.verbs, self.noun_verbs = set(listed(data["verbs"])), set(listed(data["noun_verbs"]))
        every_verb = self.verbs | self.noun_verbs
        self.verbs_with_s = {_with_s(verb) for verb in every_verb} | {"goes"}
        self.ends = {*listed(data["ends"]), *listed(data["participles"])}
        self.ends |= {form for verb in every_verb for form in _with_ing(verb)}
        self._plurals = {word: listed(forms) for word, forms in data["plurals"].items()}

    def plurals(self, name: str) -> list[str]:
        """Every plural of a subject's name, the usual one first: "pairs of scissors"."""
        head, of, rest = name.partition(" of ")
        before, word = re.split(r"(?=[^ -]+$)", head, maxsplit=1)
        return [before + form + of + rest for form in self._plurals.get(word, [_with_s(word)])]


@functools.cache
def english() -> English:
    return English()


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _with_ing(verb: str) -> tuple[str, ...]:
    """The right spelling is among these, and the others are not words."""
    return (
        verb + "ing",
        verb + verb[-1] + "ing",
        verb.removesuffix("e") + "ing",
        verb.removesuffix("ie") + "ying",
    )
