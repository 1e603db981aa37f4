"""Compares, groups and names print colours."""

import colorsys
from collections.abc import Sequence

import cv2
import numpy as np

_HUES = (
    (14, "red"),
    (40, "orange"),
    (68, "yellow"),
    (165, "green"),
    (188, "teal"),
    (255, "blue"),
    (300, "purple"),
    (340, "pink"),
    (361, "red"),
)


def lab(colours: np.ndarray) -> np.ndarray:
    rgb = np.asarray(colours, np.float32)
    return cv2.cvtColor(rgb.reshape(-1, 1, 3) / 255, cv2.COLOR_RGB2Lab).reshape(rgb.shape)


def difference(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.linalg.norm(lab(a) - lab(b)))


def tint(colours: np.ndarray) -> np.ndarray:
    """A line's colour apart from its strength, which is lower for a thin line than a thick one of the same
    ink."""
    ink = 255 - np.asarray(colours, float)
    ink = ink / np.maximum(ink.max(-1, keepdims=True), 40)
    return np.asarray(ink - ink.mean(-1, keepdims=True))


def same_ink(a: np.ndarray, b: np.ndarray) -> bool:
    return bool(np.linalg.norm(tint(a) - tint(b)) < 0.3)


def group(values: np.ndarray, weights: Sequence[float], within: float) -> list[int]:
    """Number the groups of near values, from the weightiest down."""
    seeds: list[np.ndarray] = []
    found = np.zeros(len(values), int)
    for index in np.argsort(-np.asarray(weights), kind="stable"):
        gaps = [float(np.linalg.norm(values[index] - seed)) for seed in seeds]
        if not gaps or min(gaps) > within:
            seeds.append(values[index])
            gaps.append(0)
        found[index] = np.argmin(gaps)
    order = np.argsort(-np.bincount(found, weights), kind="stable") if len(found) else found
    return list(np.argsort(order)[found].tolist())


def name(colour: np.ndarray, shades: bool = False) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(np.asarray(colour) / 255))
    if saturation * value < 0.07 or value < 0.2:
        base = "black" if value < 0.36 else "white" if value > 0.96 else "gray"
    else:
        base = next(word for limit, word in _HUES if hue * 360 < limit)
        base = "brown" if base in ("orange", "yellow") and value < 0.68 else base
    lightness = lab(colour)[0]
    if shades and base not in ("black", "white"):
        return f"light {base}" if lightness > 75 else f"dark {base}" if lightness < 40 else base
    return base
