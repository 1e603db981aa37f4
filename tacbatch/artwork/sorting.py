"""Sorts out the art that must not be traced: photographs, codes, screenshots, tables and typeset text."""

import re
from collections import Counter

import cv2
import numpy as np
import shapely

from tacbatch.artwork import Photograph
from tacbatch.artwork.ink import Patch, patches, strongest
from tacbatch.artwork.parts import Parts
from tacbatch.artwork.picture import MARGIN, Picture
from tacbatch.artwork.words import Word
from tacbatch.drawing.model import Box
from tacbatch.errors import Declined

_SURVEY_SIDE = 400
_SAYS_PHOTO = re.compile(r"\b(photo(graph)?s?|micrographs?|x-rays?|foto\w*|фото\w*)\b", re.I)
_SAYS_DRAWN = re.compile(
    r"\b(illustrations?|drawings?|diagrams?|schematic|cartoon|sketch|map|model|graph)\b", re.I
)
_SAYS_SCREEN = re.compile(r"\b(screen ?(shot|capture|grab)s?|dialog(ue)? box|calculator screen)\b", re.I)
_SAYS_TABLE = re.compile(r"\b(table|tabla|tabelle|tableau)\b", re.I)
_CONTROLS = re.compile(
    r"\b(OK|Cancel|Browse|Apply|Close|Help|File|Edit|View|Save|Search|Home|Options|Settings|Tools|Window)\b|[A-Z]:\\|https?:|www\."
)


def photographs_in(picture: Picture, context: str) -> list[Box]:
    """The photographs set into a drawing. Raises Photograph if they are most of it."""
    zoom = min(1 / picture.grain, _SURVEY_SIDE / max(picture.art.shape[:2]))
    size = [max(1, round(side * zoom)) for side in picture.art.shape[1::-1]]
    small = cv2.resize(picture.art, size, interpolation=cv2.INTER_AREA)
    step = strongest(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    grainy = grey != cv2.medianBlur(grey, 3)
    inked = strongest(255 - small) > 17
    body = cv2.morphologyEx(inked.astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    lit = (cv2.erode(body, np.ones((5, 5), np.uint8)) > 0) & (strongest(small) > 24)
    said_photo, said_drawn = bool(_SAYS_PHOTO.search(context)), bool(_SAYS_DRAWN.search(context))

    def is_photograph(patch: Patch) -> bool:
        inner = patch.of(lit)
        if inner.sum() < 0.012 * lit.size + 50:
            return False
        steps = patch.of(step)[inner]
        flat, soft = (steps <= 3).mean(), ((steps > 3) & (steps < 48)).mean()
        noise = patch.of(grainy)[inner].mean()
        tones = np.sort(np.bincount((patch.of(small)[inner] // 8) @ [1024, 32, 1]))
        plain = tones[-3:].sum() / tones.sum()  # a drawing's three commonest colours cover most of it
        if said_photo and flat < 0.55 and soft > 0.3:
            return True
        if (
            patch.area > 0.8 * patch.mask.size or patch.area > 0.5 * body.size
        ):  # a rectangle, or most of the art
            return bool(
                flat < 0.45 and soft > 0.3 and plain < 0.5 and (noise > 0.25 or (soft > 0.6 and plain < 0.15))
            )
        return bool(flat < 0.12 and soft > 0.65 and noise > 0.3 and not said_drawn)

    found = (
        [] if picture.drawn else [patch for patch in patches(body, 0.02 * body.size) if is_photograph(patch)]
    )
    rest = inked.copy()
    for patch in found:
        rest[patch.window] = False
    pictured = sum(patch.mask.size for patch in found)
    # Labels and lead lines round a photograph are no drawing, and nor are its own paler parts.
    drawn = max(
        (p.mask.size for p in patches(rest) if not any(_touches(p, photo) for photo in found)), default=0
    )
    if found and (pictured > 0.55 * body.size or drawn < 0.2 * pictured):
        raise Photograph(
            "The art is a photograph or a painting, whose edges would mean nothing by touch. "
            "It needs a description, or a line drawing of its subject."
        )
    return [tuple((np.array(patch.box) / zoom + MARGIN).tolist()) for patch in found]


def _touches(a: Patch, b: Patch) -> bool:
    return bool(shapely.box(*a.box).dwithin(shapely.box(*b.box), 1))


def refuse_by_look(picture: Picture, context: str) -> None:
    """The checks that need no text read."""
    grey = cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2GRAY)
    if np.ptp(picture.art.reshape(-1, 3)[::3], axis=0).max() < 16 and not picture.words:
        raise Declined(
            "The art is blank. If it should show something, put the picture in the manuscript again."
        )
    if _SAYS_SCREEN.search(context):
        raise _screenshot()
    if _is_qr_code(grey):
        raise Declined("The art is a QR code. It needs its web address in braille, not a graphic.")


def _is_qr_code(grey: np.ndarray) -> bool:
    """Three like squares, each with a solid square in its middle, among many small blocks."""
    contours, family = cv2.findContours((grey < 128).astype(np.uint8), cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    finders = []
    for index, contour in enumerate(contours):
        if (hole := family[0, index, 2]) >= 0 and (core := family[0, hole, 2]) >= 0:
            _, _, width, height = cv2.boundingRect(contour)
            areas = np.array([cv2.contourArea(contours[i]) for i in (index, hole, core)]) / (width * height)
            if abs(width / height - 1) < 0.12 and np.abs(areas - (1, 25 / 49, 9 / 49)).max() < 0.13:
                finders.append(width)
    return len(finders) >= 3 and len(contours) > 20 and (grey < 128).mean() > 0.08


def _screenshot() -> Declined:
    return Declined("The art is a screenshot. It needs its text and controls transcribed, not a graphic.")


def refuse_screen(words: list[Word], terminal: bool) -> None:
    controls = {found[0] for word in words for found in _CONTROLS.finditer(word.text)}
    if (
        terminal
        or len(controls) > 2
        or {"OK", "Cancel"} <= controls
        or any(control.endswith(":\\") for control in controls)
        or (len(controls) > 1 and len(words) > 8)
    ):
        raise _screenshot()


def refuse_text(
    words: list[Word], share: float, parts: Parts, mm: float, context: str, formula: bool
) -> None:
    """Decline art that is text with at most a few rules. `share` is the part of its marks that are text."""
    if formula or not words:
        return
    height = float(np.median([word.height for word in words]))
    drawn = [t for t in parts.traces if t.length > 2.5 * height]
    ruled = all(not any(t.heads) and _is_square(t.points) for t in drawn) and len(parts.dots) < 3
    if ruled and _is_table(words, parts, height, bool(_SAYS_TABLE.search(context))):
        raise Declined("The art is a table. It needs transcribing as a braille table, not a graphic.")
    bars = all(t.runs_along(0) and not any(t.heads) for t in drawn) and not any(
        t.role == "axis" for t in parts.traces
    )
    prose = (
        share > 0.5
        and sum(len(word.text) for word in words) > 150
        and len(drawn) < len(words) / 2
        and not any(any(t.heads) for t in drawn)
    )
    shapes = [fill for fill in parts.fills if fill.shape.area > 4 * height**2]
    if (
        (bars and share > 0.35 and len(parts.dots) < 3 and not shapes)
        or (share > 0.72 and len(parts.dots) < 3 and len(shapes) < 2)
        or prose
    ):
        text = " ".join(word.text for word in words)
        if len(re.findall(r"[\d=+−×÷<>/()]", text)) > 0.2 * len(text.replace(" ", "")):
            raise Declined(
                "The art is typeset mathematics. It needs transcribing in a braille maths code, "
                "not a graphic."
            )
        raise Declined("The art is mostly text. It needs transcribing as braille text, not a graphic.")


def _is_square(points: np.ndarray) -> bool:
    sides = np.abs(np.diff(points, axis=0))
    return bool(sides.min(1).sum() < 0.04 * sides.max(1).sum())


def _is_table(words: list[Word], parts: Parts, height: float, said: bool) -> bool:
    """Text in rows and columns that nearly fills a grid of full-width rules."""
    if not parts.traces:
        return False
    corners = np.vstack([trace.points for trace in parts.traces])
    low, high = corners.min(0), corners.max(0)
    rules = [t for t in parts.traces if t.runs_along(0) and t.length > 0.9 * (high[0] - low[0])]
    inside = [word for word in words if (word.centre > low).all() and (word.centre < high).all()]
    rows = Counter(
        np.cumsum(np.diff(sorted(word.centre[1] for word in inside), prepend=-1e9) > 0.6 * height).tolist()
    )
    full = [count for count in rows.values() if count > 1]
    if said:
        return bool(rules) and len(inside) > 3 and len(inside) > 0.7 * len(words)
    return (
        bool(rules)
        and len(full) > 1
        and sum(full) > max(5, 0.8 * len(words))
        and (high[1] - low[1]) < 4.5 * height * len(rows)
    )
