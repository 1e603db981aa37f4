"""Chooses the family that a description belongs to."""

from tacbatch.drawing.model import Graphic


def read(text: str) -> Graphic | None:
    return None
