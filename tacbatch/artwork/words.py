"""Text found in art, and how its pieces join into labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tacbatch.drawing.model import Box

_LOWERED = str.maketrans("0123456789+−-=()aeoxhklmnpstijruv", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ")
_RAISED = str.maketrans("0123456789+−-=()nixyabkmt", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱˣʸᵃᵇᵏᵐᵗ")
ATOM = re.compile(r"(?:(?:Cl|Br|Si|Xe|Na|Mg|Al|[CHONSPFIBR])[\d₀-₉]*)+[⁺⁻]?")  # or a group, such as CH₃
_NUMBER = re.compile(r"([−–-]?)([$€£]?)([−–-]?)(\d{1,3}(?:[, ]\d{3})+|\d*[.,]?\d+)([%°]?)")


@dataclass(frozen=True)
class Word:
    """A run of print text: a line, or the lines of one label."""

    text: str
    box: Box
    height: float  # of its capitals
    doubt: str | None = None  # why its reading is not to be trusted
    colour: tuple[int, ...] = (0, 0, 0)
    turned: bool = False  # it does not run from left to right

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.box[0] + self.box[2], self.box[1] + self.box[3]]) / 2

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def wordy(self) -> bool:
        """It holds a word, not just symbols and numbers."""
        return bool(re.search(r"[^\W\d_]{3}", self.text))

    @property
    def value(self) -> float | None:
        found = _NUMBER.fullmatch(self.text)
        if not found:
            return None
        digits = found[4]
        grouped = re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", digits)
        number = float(re.sub("[, ]", "", digits) if grouped else digits.replace(",", ".").replace(" ", "."))
        return -number if found[1] or found[3] else number

    def distance(self, points: np.ndarray) -> np.ndarray:
        """From the box to a point, or to each of many."""
        outside = np.maximum(
            np.maximum(np.subtract(self.box[:2], points), np.subtract(points, self.box[2:])), 0
        )
        return np.hypot(outside[..., 0], outside[..., 1])


def lowered(text: str) -> str:
    """As a subscript. A character that Unicode cannot lower stays on the line."""
    return text.translate(_LOWERED)


def raised(text: str) -> str:
    return text.translate(_RAISED)


def around(boxes: Sequence[Box]) -> Box:
    corners = np.array(boxes, float)
    return (*corners[:, :2].min(0).tolist(), *corners[:, 2:].max(0).tolist())


def joined(words: Sequence[Word], text: str) -> Word:
    doubt = next((word.doubt for word in words if word.doubt), None)
    return replace(words[0], text=text, box=around([word.box for word in words]), doubt=doubt)


def quoted(texts: Sequence[str], most: int = 12) -> str:
    """A list for a message."""
    texts = list(dict.fromkeys(texts))
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(f'"{text}"' for text in texts[:most]) + more
