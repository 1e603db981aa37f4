"""The sheet that a shop embosses first, to check scale, braille, line strengths and textures."""

from functools import partial

from tacbatch import sheets
from tacbatch.braille import get_code
from tacbatch.drawing.model import Area, Drawing, Graphic, Label, Line, LineRole, Room
from tacbatch.sheets.model import Profile, Sheet

_RULER = 100.0
_FULL_CELL = "⠿"
_LINES: tuple[LineRole, ...] = ("grid", "hidden", "axis", "outline", "data")
_LINE_START, _LINE_END = 15.0, 65.0
_SWATCH, _SWATCH_GAP = 26.0, 9.0
_BAND_GAP = 12.0
_MOST_TEXTURES = 5  # AR-1


def ruler_length(profile: Profile) -> float:
    """About 100 mm, and a whole number of an embosser's dots."""
    grid = profile.medium.grid
    return round(round(_RULER / grid.pitch) * grid.pitch, 2) if grid else _RULER


def calibration_sheet(profile: Profile) -> Sheet:
    """Laid out like any figure, to meet the device as the book will. Raises Declined on very small paper."""
    graphic = Graphic((partial(_drawing, ruler_length(profile), len(profile.medium.textures)),))
    return sheets.compose(graphic, "Test sheet", "", profile, get_code()).sheets[-1]


def _drawing(ruler: float, textures: int, room: Room) -> Drawing:
    lines = [Line(((ruler, 0), (0, 0), (0, ruler)), "axis")]
    cells = _FULL_CELL
    while room.label_width(Label(cells + _FULL_CELL, (0, 0))) < room.width - _BAND_GAP:
        cells += _FULL_CELL
    labels = [
        Label(cells, (0, -_BAND_GAP / 2), "axis-title", "above"),
        Label(f"{ruler:g} mm", (ruler, 0), side="right"),
    ]
    for row, role in enumerate(_LINES, 1):
        y = row * ruler / (len(_LINES) + 0.5)
        lines.append(Line(((_LINE_START, y), (_LINE_END, y)), role))
        labels.append(Label(role, (_LINE_END, y), side="right"))
    areas = []
    top, bottom = ruler + _BAND_GAP, ruler + _BAND_GAP + _SWATCH
    for texture in range(min(textures, _MOST_TEXTURES)):
        left = texture * (_SWATCH + _SWATCH_GAP)
        square = ((left, top), (left + _SWATCH, top), (left + _SWATCH, bottom), (left, bottom), (left, top))
        lines.append(Line(square))
        areas.append(Area(square, texture=texture))
    return Drawing(tuple(lines), tuple(areas), labels=tuple(labels), exact=True)
