"""Exact diagrams, from words or from a chart's stored data."""

from tacbatch.drawing.model import Graphic


def from_words(text: str) -> Graphic | None:
    """The diagram that `text` describes, or None if it describes none.

    Raises `Declined` if it describes one but lacks or contradicts its values. Each clause that was not
    understood is quoted in the graphic's doubts.
    """
    from tacbatch.diagrams import words

    return words.read(text)


def from_chart(xml: bytes) -> Graphic:
    """The chart in a Word chart part. Raises `Declined`, or `BrokenArt` if the part is damaged."""
    from tacbatch.diagrams import wordchart

    return wordchart.read(xml)
