"""The bytes that an Index V4 or V5 embosser takes: one job a sheet, in four-dot graphics mode."""

import numpy as np

from tacbatch.drawing.model import Box
from tacbatch.errors import InputError
from tacbatch.sheets.model import Grid, Profile

HARD_MARGIN = 5.0  # the embosser counts from here, and raises nothing outside it

_DOT_WIDTH = 1.6
_PITCH_CODES = {2.0: 0, 2.5: 1, 1.6: 2}
_BAND = 4  # rows of dots to a line of the job
_BAND_BITS = np.array([1, 2, 4, 8], np.uint8)
_NO_DOTS = b"@"
_GRAPHICS_ON, _GRAPHICS_OFF, _END_OF_JOB = b"\x1b\x07", b"\x1b\x06", b"\x1a"

# The header gives the page's size in cells and lines of text, even for a graphic.
_CELL_PITCH, _CELL_GAP = 6.0, 3.5
_LINE_PITCH, _LINE_GAP = 10.0, 5.0


def grid_of(profile: Profile) -> Grid:
    """The profile's grid, which must be one that the embosser has."""
    grid = profile.medium.grid
    if grid is None or grid.pitch not in _PITCH_CODES or grid.inset != HARD_MARGIN:
        raise InputError(
            f"The medium {profile.medium.name} does not suit an Index embosser: under [grid], "
            f"set pitch to 1.6, 2.0 or 2.5, and inset to {HARD_MARGIN}."
        )
    return grid


def reach(profile: Profile) -> Box:
    """The part of the paper that a job can mark."""
    pitch, paper = grid_of(profile).pitch, profile.paper
    width, height = (length - 2 * HARD_MARGIN - _DOT_WIDTH for length in (paper.width, paper.height))
    columns, rows = width / pitch // 2 * 2, height / pitch // _BAND * _BAND
    return HARD_MARGIN, HARD_MARGIN, HARD_MARGIN + columns * pitch, HARD_MARGIN + rows * pitch


def write_index(raised: np.ndarray, profile: Profile) -> bytes:
    """A job from a sheet's dots, by row and column. The margins are in the dots, so the header sets none."""
    cells = int((profile.paper.width - 2 * HARD_MARGIN + _CELL_GAP) / _CELL_PITCH)
    lines = int((profile.paper.height - 2 * HARD_MARGIN + _LINE_GAP) / _LINE_PITCH)
    pitch = _PITCH_CODES[grid_of(profile).pitch]
    header = f"\x1bDTM0,BI0,FO0,MI1,DP1,TD0,GD{pitch},PN0,CH{cells},LP{lines},LS50,BT0;".encode()
    padded = np.pad(raised, ((0, -len(raised) % _BAND), (0, 0)))
    bands = _BAND_BITS @ padded.reshape(-1, _BAND, raised.shape[1]) + ord(_NO_DOTS)
    # Blank bands at the foot are left out: they could run over the end of the page and feed another.
    body = b"\r\n".join(band.tobytes().rstrip(_NO_DOTS) for band in bands).rstrip(b"\r\n") + b"\r\n"
    return header + _GRAPHICS_ON + body + _GRAPHICS_OFF + _END_OF_JOB
