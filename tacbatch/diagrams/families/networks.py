"""Reads flow charts, cycles, food chains, food webs and trees."""

import itertools
import math
import re
from dataclasses import dataclass, field

from tacbatch.diagrams.network import Network
from tacbatch.diagrams.phrases import is_name, items, take_subject
from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.vocabulary import count, numbers
from tacbatch.drawing.model import Graphic
from tacbatch.errors import Declined

MAX_NODES = 16
MAX_WORDS = 8  # in one box
FILLER = "stages steps arrows boxes chart following order"

_CHART = "[ -]?(?:chart|diagram)"
_KINDS = {
    "food": "food (?:chain|web)",
    "tree": (
        f"tree{_CHART}|(?:factor|family|probability|classification|decision|phylogenetic) tree|hierarchy"
        f"|org(?:ani[sz]ation(?:al)?)?{_CHART}"
    ),
    "cycle": r"(?:(?:[a-z]+ )?(?:life|water|rock|carbon|nitrogen|cell)[ -]?)?cycle(?: diagram)?",
    "flow": f"flow{_CHART}|process(?: diagram)?(?=:)",
}
_ARROW = r"(?:(?:-+|\() ?(?P<label>[a-z]{1,12})\)? )?->(?: \((?P<after>[a-z]{1,12})\))?"
_THEN = r"(?:,? (?:and )?then|,? followed by|,? (?:which )?(?:leads|goes|points) to|,? (?:which )?becomes)"
_NODE = r"[^,;:.]{1,70}?"


@dataclass
class _Links:
    nodes: list[str] = field(default_factory=list)
    links: list[tuple[int, int, str]] = field(default_factory=list)

    def node(self, name: str, fresh: bool = False) -> int:
        name = re.sub(
            r"(?i)^(?:and |then |back to |first,? |finally,? )*(?:(?:the|an?) (?=\w\w))?", "", name.strip()
        ).strip('"“” ')
        if not name:
            raise Declined("An arrow has nothing at one end; correct the description.")
        known = [each.lower().removesuffix("s") for each in self.nodes]
        if fresh or name.lower().removesuffix("s") not in known:
            self.nodes.append(name)
            if len(self.nodes) > MAX_NODES:
                raise Declined(f"Over {MAX_NODES} boxes do not fit a sheet; split the figure.")
            return len(self.nodes) - 1
        return known.index(name.lower().removesuffix("s"))

    def join(self, start: int, end: int, label: str = "") -> None:
        if start == end:
            raise Declined(f"An arrow from {self.nodes[start]} to itself cannot be drawn; supply the art.")
        if all(link[:2] != (start, end) for link in self.links):
            self.links.append((start, end, label))

    def chain(self, names: list[str]) -> None:
        for start, end in itertools.pairwise([self.node(name) for name in names]):
            self.join(start, end)


def read(reading: Reading) -> Graphic | None:
    kind = next((kind for kind, source in _KINDS.items() if reading.said(source)), None)
    if kind is None:
        return _bare_arrows(reading)
    if kind == "cycle" and not reading.said(
        "(?:life|water|rock|carbon|nitrogen|cell)[ -]?cycle|cycle(?: diagram| of [^:.]+)?:|->"
    ):
        return None
    graph = _Links()
    if reading.said("factor tree"):
        _factors(reading, graph)
    elif kind == "tree" and reading.said("coins?|toss(?:es)?|flips?") and not reading.said("->|branch\\w*"):
        _tosses(reading, graph)
    else:
        stated = reading.take(
            "(?:with |of |in )?({INT})[ -](?:stages?|steps?|boxes(?: (?:connected|joined) by arrows)?)"
        )
        take_subject(reading, _KINDS[kind])
        reading.take("(?:^|(?<=; ))(?:(?:the|with|stages|steps|of|in which|where)[ :,]+)+", mark=";")
        _statements(reading, graph, kind)
        if stated and graph.links and numbers(stated[1]) != [len(graph.nodes)]:
            reading.doubt(stated, f"{len(graph.nodes)} were understood, which is not the number stated")
    if not graph.links:
        raise Declined("The words do not list the diagram's parts; add them, as in 'egg -> larva -> adult'.")
    if (
        kind == "cycle"
        and len(graph.links) == len(graph.nodes) - 1
        and graph.links[-1][1] == len(graph.nodes) - 1
    ):
        graph.join(len(graph.nodes) - 1, 0)
    for name in graph.nodes:
        if len(name.split()) > MAX_WORDS or re.search(
            r"\b(?:is|are|with|which|arrows?|label+ed|shown|shows)\b(?!.*\?)", name.lower()
        ):
            reading.doubts.append(f'Check that all of this belongs in one box: "{name}".')
    if kind == "food":
        reading.notes.append("Each arrow points to the eater.")
    is_tree = kind == "tree" and sorted(end for _, end, _ in graph.links) == list(range(1, len(graph.nodes)))
    return reading.finish(Network(tuple(graph.nodes), tuple(graph.links), is_tree).draw, filler=FILLER)


def _bare_arrows(reading: Reading) -> Graphic | None:
    """Three or more short names joined by arrows. Anything else with arrows may be a chemical equation."""
    name = r"[^\W\d](?-i:[a-z]+)(?: [a-z]+| {NUM}){0,2}"
    if not (found := reading.take(rf"^{name}(?: -> {name}){{2,}}\.?$")):
        return None
    graph = _Links()
    _arrows(reading, found, graph, "flow")
    return reading.finish(Network(tuple(graph.nodes), tuple(graph.links)).draw)


def _statements(reading: Reading, graph: _Links, kind: str) -> None:
    found: Found | None
    start, end = r"(?:^|(?<=[;.:,] ))(?:and )?", r"(?=[;]|\.(?: |$)|$)"
    if reading.said("->"):
        for found in reading.take_all(rf"{start}[^;:.,]+->(?:[^;.,]|,(?![^;.,]*->))+"):
            _arrows(reading, found, graph, kind)
        return
    more = (
        rf"(?P<many>{_NODE}(?:, {_NODE})*?)(?:{end}|(?=(?:, and|,| and) (?:the )?\w+(?: (?!and )\w+)? "
        rf"(?:(?:is|are) )?(?:eats?|eaten|branch|split|divide|ha(?:s|ve)|include)))"
    )
    verbs = {
        "food": r"(?:(?:is|are) )?(?P<back>eaten by)|eats?|feeds? on",
        "tree": (
            r"(?P<back>(?:branch(?:es)?|splits?|divides?|(?:is|are) divided) (?:in)?to|(?:has|have|with) "
            r"(?:children|branches)|includes?)"
        ),
    }
    if kind == "food" and (
        found := reading.take(rf"{start}{_NODE}(?:,? (?:which )?(?:is |are )?eaten by {_NODE}){{2,}}{end}")
    ):
        graph.chain(re.split(r",? (?:which )?(?:is |are )?eaten by ", found.words()))
    for found in (
        reading.take_all(rf"{start}(?P<one>{_NODE}) (?:{verbs[kind]}):? {more}") if kind in verbs else ()
    ):
        for name in items(found, "many"):
            ends = (found.words("one"), name) if found["back"] else (name, found.words("one"))
            graph.chain(list(ends))
    if graph.links or kind == "tree" or reading.said("food web"):
        return
    if found := reading.take(rf"{start}{_NODE}(?:{_THEN} {_NODE})+{end}"):
        graph.chain(re.split(f"(?i){_THEN} ", found.words()))
    elif (
        len(
            steps := reading.find_all(r"(?:step )?{INT}[.):] (?P<name>[^‹;.]+?)(?=[,;.]? ?(?:(?:step )?‹|$))")
        )
        > 1
    ):
        graph.chain([step.words("name") for step in steps])
        for step in reversed(steps):
            reading.drop(*step.match.span())
    elif (
        found := reading.peek(rf"(?:^|(?<=; ))(?:from )?{_NODE}(?: to {_NODE}){{2,}}{end}")
        or reading.peek(rf"(?:^|(?<=; ))(?!(?:an?|the|this is an);){_NODE}(?:, {_NODE})+(?=\.|$)")
        or reading.peek(rf"(?:^|(?<=; ))(?!(?:an?|the|this is an);){_NODE}(?:; {_NODE})+(?=\.|$)")
    ):
        names = (
            items(found)
            if re.search("[,;]", found[0])
            else re.split(" to ", found.words().removeprefix("from "))
        )
        if len(names) > 2 - (kind == "food") and all(
            is_name(name.replace("back to ", ""), MAX_WORDS if kind == "flow" else 3) for name in names
        ):
            reading.drop(*found.match.span())
            graph.chain(names)
            if reading.said("(?:rock|carbon|nitrogen) cycle") or not reading.said(
                ":|(?:life|water)[ -]?cycle|food chain|from|stages|steps"
            ):
                reading.doubt(found, "The arrows follow the order of this list, which may not be meant")


def _arrows(reading: Reading, found: Found, graph: _Links, kind: str) -> None:
    """One run of arrows. The last may point to a list, as in "animals -> birds, fish"."""
    text = re.sub(r" ?(?:-+>|=>|[→⇒⟶➔➜]) ?", " -> ", found.words())
    *steps, last = re.split(_ARROW, text, flags=re.IGNORECASE)
    ends = re.split(", (?:and )?", last)
    if len(ends) > 1 and kind != "tree" and not reading.said("food web"):
        reading.doubt(found, "The last arrow was drawn to each thing listed after it")
    previous, label = None, ""
    for name, before, after in zip(steps[::3], steps[1::3], steps[2::3], strict=True):
        node = graph.node(name)
        if previous is not None:
            graph.join(previous, node, label)
        previous, label = node, before or after or ""
    assert previous is not None
    for name in ends:
        graph.join(previous, graph.node(name), label)


def _factors(reading: Reading, graph: _Links) -> None:
    """A factor tree follows the splits given. Where none is, it takes out the least prime each time."""
    splits = {}
    for found in reading.take_all(
        "{INT} ?(?:=|->|(?:splits?|branch(?:es)?) into|into) ?{INT} ?(?:×|and|,) ?{INT}"
    ):
        whole, left, right = map(round, numbers(found[0]))
        if whole != left * right or min(left, right) < 2:
            raise Declined(f'These are not factors: "{found.words()}".')
        splits[whole] = left
    named = reading.take("{INT}")
    reading.take_all("factor tree|prime factors?")
    if not (named or splits):
        return
    root = count(named[0], 10**6, "to factorise") if named else next(iter(splits))
    if not splits:
        reading.notes.append("At each step the least prime factor is taken out.")
    waiting, used = [(root, graph.node(str(root)))], set()
    for value, node in waiting:
        least = next((n for n in range(2, math.isqrt(value) + 1) if value % n == 0), None)
        if factor := splits.get(value) if splits else least:
            used.add(value)
            for part in (factor, value // factor):
                waiting.append((part, graph.node(str(part), fresh=True)))
                graph.join(node, waiting[-1][1])
    if splits.keys() - used:
        raise Declined(f"{min(splits.keys() - used)} is not in the factor tree of {root}; correct it.")


def _tosses(reading: Reading, graph: _Links) -> None:
    found = reading.take(
        "(?P<n>‹[123]›) (?:fair )?(?:coin (?:toss(?:es)?|flips?)|(?:tosses|flips) of a (?:fair )?coin|coins)",
        "coin(?: tossed| flipped)? (?P<n>twice|‹[23]› times)",
    )
    if not found:
        return
    reading.take_all(f"{_KINDS['tree']}|probability|tossing|flipping|outcomes")
    level = [graph.node("start")]
    for _ in range(2 if found["n"].lower() == "twice" else count(found["n"], 3, "tosses")):
        parents, level = level, []
        for parent, side in itertools.product(parents, "HT"):
            level.append(graph.node(side, fresh=True))
            graph.join(parent, level[-1])
    reading.notes.append("H is heads and T is tails.")
