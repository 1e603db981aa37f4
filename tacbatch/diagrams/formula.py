"""Finds equations and inequalities in a description, parses them, and evaluates them over arrays."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacbatch.diagrams.reading import Found, Reading
from tacbatch.diagrams.vocabulary import plain
from tacbatch.errors import Declined

MAX_LENGTH = 160  # characters. With float arithmetic alone, this bounds the time as well.
MAX_FORMULAS = 12

Values = NDArray[np.float64]
Node = tuple[Any, ...]  # an operation's name, then its operands

_FUNCTIONS: dict[str, Callable[[Values], Values]] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sqrt", "cbrt", "abs", "exp")},
    "ln": np.log,
    "log": np.log10,
}
_OPERATIONS: dict[str, Callable[..., Values]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "power": np.power,
    "negative": np.negative,
}
_GRAMMAR = rf"""
    start: sum (RELATION sum)+
    ?sum: product | sum "+" product -> add | sum "-" product -> subtract
    ?product: signed | product "*" signed -> multiply | product "/" signed -> divide
        | product factor -> multiply
    ?signed: factor | NUMBER -> number | raised | "-" signed -> negative | "+" signed
    raised: numeral "^" signed -> power
    ?factor: atom | atom "^" signed -> power
    ?atom: variable | "(" sum ")" | FUNCTION "(" sum ")" -> call | FUNCTION bare -> call
    ?bare: variable | numeral | numeral variable -> multiply
    numeral: NUMBER -> number
    variable: LETTER
    FUNCTION.2: /{"|".join(_FUNCTIONS)}/
    RELATION: /[<>]=?|=/
    NUMBER: /\d*\.?\d+/
    LETTER: /[a-zA-Zπθ]/
    %ignore " "
"""
_SPOKEN = {
    r" ?\bsquared": "^2",
    r" ?\bcubed": "^3",
    r" ?\b(?:raised )?to the(?: power(?: of)?)? ": "^",
    r"(?:\bthe )?\bsquare root of|√": "sqrt",
    r"(?:\bthe )?\bcube root of": "cbrt",
    r"(?:\bthe )?\babsolute value of": "abs",
    r"\btimes\b|×": "*",
    r"\b(?:divided by|over)\b": "/",
    r"\bnegative ": "-",
    r"\bminus\b": "-",
    r"\*\*": "^",
}
_WORD = (
    r"(?:raised )?to the(?: power(?: of)?)?(?= ‹| x\b)|squared|cubed|(?:the )?(?:(?:square|cube) root"
    r"|absolute value) of"
    rf"|times|divided by|over(?= ‹| x\b| \()|negative(?= [a-z]\b)|minus|(?:{'|'.join(_FUNCTIONS)})x?|xy"
    rf"|[fgh] of x"
)
_ITEM = (
    rf"(?:{{NUM}}|(?<![a-z])(?:{_WORD})(?![a-z])|{{LETTER}}|(?<=›)[a-z](?![a-z])|[π√^*/×+|)]|-(?!>)"
    rf"|\((?!{{NUM}} ?,))"
)
_RUN = rf"(?:{_ITEM} ?){{1,80}}+"
_RELATION = rf"{_RUN}(?:(?:[<>]=?|=) ?{_RUN})++"
# Said aloud, "1 over x plus 2" and "the square root of x plus 2" can each be bracketed in two ways.
_AMBIGUOUS = (
    r"(?:over|divided by|(?<![fgh]) of|to the) (?:‹[^›]*› ?)?[a-z] ?(?:[-+]|minus)|[-+s] ‹[^›]*› (?:divided"
    r"|over)"
)


@dataclass(frozen=True)
class Formula:
    """Expressions joined by relations: y = 2x, or −1 < x ≤ 4."""

    sides: tuple[Node, ...]
    relations: tuple[str, ...]
    text: str
    position: int

    @property
    def variables(self) -> list[str]:
        names = (node[1] for side in self.sides for node in walk(side) if node[0] == "variable")
        return list(dict.fromkeys(names))

    def excess(self, values: Mapping[str, ArrayLike], degrees: bool = False) -> Values:
        """The first side less the second."""
        return evaluate(("subtract", *self.sides[:2]), values, degrees)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for operand in node[1:]:
        if isinstance(operand, tuple):
            yield from walk(operand)


def evaluate(node: Node, values: Mapping[str, ArrayLike], degrees: bool = False) -> Values:
    """NaN or infinite wherever the expression has no real value."""

    def value(node: Node) -> Values:
        kind, *operands = node
        if kind in ("number", "variable"):
            return np.asarray(operands[0] if kind == "number" else values[operands[0]], float)
        if kind == "call":
            name, argument = operands[0], value(operands[1])
            return _FUNCTIONS[name](
                np.radians(argument) if degrees and name in ("sin", "cos", "tan") else argument
            )
        return _OPERATIONS[kind](*map(value, operands))

    with np.errstate(all="ignore"):
        return value(node)


@functools.cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _node(tree: Any) -> Node:
    first = tree.children[0]
    if tree.data == "number":
        return "number", float(first)
    if tree.data == "variable":
        constant = {"π": np.pi, "e": np.e}.get(str(first))
        return ("number", constant) if constant else ("variable", str(first))
    if tree.data == "call":
        return "call", str(first), _node(tree.children[1])
    return str(tree.data), *map(_node, tree.children)


def _parse(found: Found, text: str) -> Formula:
    from lark import LarkError

    if len(plain(text)) > MAX_LENGTH:
        raise Declined(f"A formula is over {MAX_LENGTH} characters long; shorten it.")
    for spoken, sign in _SPOKEN.items():
        text = re.sub(spoken, sign, text, flags=re.IGNORECASE)
    text = re.sub(r"\b([fgh]) of x", r"\1(x)", text)
    source = re.sub(r"‹(−?)(\d+)_(\d+/\d+)›", r"\1(\2+\3)", text)
    source = re.sub(r"^[a-z] ?\( ?[a-z] ?\)(?= ?[<>=])", "y", re.sub("[‹›]", "", source)).replace("−", "-")
    source = re.sub(r"\|([^|]+)\|", r"abs(\1)", source).replace("X", "x").replace("Y", "y")
    try:
        parts = _parser().parse(source).children
    except LarkError:
        raise Declined(
            f'The formula "{found.words()}" cannot be read; write it as in y = 2x^2 - 3.'
        ) from None
    label = re.sub(
        r"(?<=\d) (?=[a-z]\b)", "", re.sub(r"‹(−?\d+/\d+)› ?(?=[a-z])", r"(\1)", text).replace("› ", " ")
    )
    label = re.sub(r"(?<=\d) (?=[a-z]\b)", "", plain(label)).replace("-", "−").replace("*", "×")
    label = re.sub(r"\^([23])(?![\d./])", lambda power: "²³"[int(power[1]) - 2], label)
    return Formula(tuple(map(_node, parts[::2])), tuple(map(str, parts[1::2])), label, found.position)


def take_formulas(reading: Reading) -> list[Formula]:
    """Takes every equation and inequality out of a description."""
    formulas = []
    while reading.peek("[<>=]") and (found := reading.peek(_RELATION)):
        start, text = found.match.start(), found[0].rstrip()
        # Brackets and dashes of the sentence round the formula are not part of it.
        while text.count("(") != text.count(")") and (text[0] == "(" or text[-1] in "()"):
            opened = text[0] == "(" and text.count("(") > text.count(")") and text[-1] != "("
            start, text = (start + 1, text[1:]) if opened else (start, text[:-1].rstrip())
        if text[:1] == "(" and text[-1] == ")" and not re.search("[()]", text[1:-1]):
            start, text = start + 1, text[1:-1]
        formulas.append(_parse(found, text))
        reading.drop(start, start + len(text))
        if re.search(_AMBIGUOUS, text):
            reading.doubt(found, f"A spoken formula was read as {formulas[-1].text}; check its brackets")
        if len(formulas) > MAX_FORMULAS:
            raise Declined(f"The description has over {MAX_FORMULAS} formulas; split the figure.")
    return formulas
