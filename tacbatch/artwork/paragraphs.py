"""Joins the lines of a label that print sets one under another."""

import re
from collections.abc import Sequence

import numpy as np
import shapely

from tacbatch.artwork import colours
from tacbatch.artwork.parts import Trace
from tacbatch.artwork.words import Word, joined

_LEADING = 2.15  # from the middle of one line to the next, at most, in capital heights


def paragraphs(words: Sequence[Word], traces: Sequence[Trace] = ()) -> list[Word]:
    lines = shapely.STRtree([trace.shape for trace in traces])
    stacks: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.centre[1]):
        for stack in stacks:
            gap = shapely.LineString([stack[-1].centre, word.centre])
            if _follows(stack[-1], word) and not len(lines.query(gap, "intersects")):
                stack.append(word)
                break
        else:
            stacks.append([word])
    return [
        joined(stack, re.sub(r"(?<=\w)-\n", "-", "\n".join(w.text for w in stack)).replace("\n", " "))
        for stack in stacks
    ]


def _follows(above: Word, word: Word) -> bool:
    height = max(above.height, word.height)
    if (
        above.turned
        or word.turned
        or not above.wordy
        or word.value is not None
        or re.search("[=→]", word.text)
    ):
        return False
    offsets = np.abs(
        [above.box[0] - word.box[0], above.centre[0] - word.centre[0], above.box[2] - word.box[2]]
    )
    # A panel's caption hangs from its letter, and a broken word goes on wherever the next line starts.
    runs_on = (
        re.search(r"^\([a-z]\) .{12}|[a-z]-$", above.text)
        and above.box[0] < word.box[0] < above.box[0] + 4 * height
    )
    return bool(
        (offsets.min() < 0.5 * height or runs_on)
        and 0.8 * height < word.centre[1] - above.centre[1] < _LEADING * height
        and min(above.height, word.height) > 0.62 * height
        and colours.same_ink(np.array(above.colour), np.array(word.colour))
    )
