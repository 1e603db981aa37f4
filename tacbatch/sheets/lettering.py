"""The ways to write a label in braille, and the place of a pinned one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tacbatch.drawing.model import XY, Box, Label
from tacbatch.sheets.geometry import CLEAR, reach
from tacbatch.sheets.keys import Codebook
from tacbatch.sheets.model import Medium
from tacbatch.sheets.text import Transcriber, Words, split, wrap

WIDEST_LINE = 20  # cells in one line of a label (GR-3)
MOST_LINES = 3  # a label that needs more goes in the key
LONGEST_UNCODED = 3  # a label of so few cells gains nothing from a code
MINUS = "⠐⠤"


@dataclass(frozen=True)
class Block:
    """One way to write a label: left-aligned lines (LB-4), and the space they take."""

    lines: tuple[Words, ...]
    size: XY
    coded: bool = False


class Lettering:
    """Writes labels in braille, and knows the place of a pinned one."""

    def __init__(self, transcriber: Transcriber, medium: Medium, cells: int) -> None:
        self.transcriber = transcriber
        self.medium = medium
        self.codebook = Codebook(transcriber)
        self._cells = cells
        # A pinned label clears the strongest line it usually names, wherever the grid puts the two.
        self.gap = CLEAR + 0.4 + reach(medium.weights["axis" if medium.grid else "data"], medium)

    def as_written(self, label: Label) -> Block:
        """The label with only the line breaks that it asks for, or that the page forces."""
        lines = (self.transcriber.label(line, label.numeric_indicator) for line in label.text.split("\n"))
        return self._block([part for line in lines for part in self._fitted(line)])

    def _fitted(self, line: Words) -> list[Words]:
        return (
            wrap(line, self._cells, self._cells)
            if len(line.cells) > self._cells or not line.cells
            else [line]
        )

    def shapes(self, label: Label) -> list[Block]:
        """The ways to write a label in full, widest first."""
        written = self.as_written(label)
        whole = self.transcriber.label(label.text, label.numeric_indicator)
        longest = max(len(word.cells) for word in split(whole))
        blocks = (
            {len(written.lines): written} if written.size[0] <= self.medium.braille.width(WIDEST_LINE) else {}
        )
        for cells in range(longest, min(len(whole.cells), WIDEST_LINE + 1)):
            lines = wrap(whole, cells, cells)
            if len(lines) <= MOST_LINES and len(lines) not in blocks:
                blocks[len(lines)] = self._block(lines)
        return [blocks[count] for count in sorted(blocks)]

    def coded(self, label: Label) -> list[Block]:
        """The label as a code, unless that would be no shorter."""
        written = self.as_written(label)
        if len(written.lines) == 1 and len(written.lines[0].cells) <= LONGEST_UNCODED:
            return []
        return [replace(self._block([self.codebook.code(plain(label))]), coded=True)]

    def preferred(self, label: Label) -> Block:
        """The label as written, or as a code if that is wider than it may be."""
        written = self.as_written(label)
        if label.max_width is not None and written.size[0] > label.max_width:
            return (self.coded(label) or [written])[0]
        return written

    def _block(self, lines: Sequence[Words]) -> Block:
        size = self.medium.braille
        width = size.width(max(len(line.cells) for line in lines)) if lines else 0.0
        return Block(tuple(lines), (width, max(len(lines) - 1, 0) * size.line_pitch + size.height))

    def pinned_box(self, label: Label, block: Block | None = None) -> Box:
        """Where a pinned label belongs (GR-2, GR-3, NL-1)."""
        block = block or self.preferred(label)
        (x, y), (width, height), size = label.at, block.size, self.medium.braille
        left, top = x - width / 2, y - height / 2
        if label.side in ("left", "right"):
            left = x + self.gap if label.side == "right" else x - self.gap - width
        elif label.side in ("above", "below"):
            top = y + self.gap if label.side == "below" else y - self.gap - height
            if label.role == "axis-title":
                left = x
            elif label.role == "value" and block.lines:
                signed = not label.numeric_indicator and block.lines[0].cells.startswith(MINUS)
                left = x - size.dot / 2 - size.dot_pitch - signed * len(MINUS) * size.cell_pitch
        return left, top, left + width, top + height


def plain(label: Label) -> str:
    """A label's print, on one line."""
    return " ".join(label.text.split())
