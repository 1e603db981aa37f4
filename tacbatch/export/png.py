"""Black and white PNG at a stated resolution, with no grey edges to rise by half (SW-3)."""

import struct
import sys
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from tacbatch.drawing.model import Path
from tacbatch.export.cairo import require_renderer
from tacbatch.export.ink import Ink

MM_PER_INCH = 25.4

# Cairo packs pixels in the machine's bit order, 1 for ink. PNG packs them from the top bit, 0 for black.
_BITS = np.unpackbits(
    np.arange(256, dtype=np.uint8), bitorder="little" if sys.byteorder == "little" else "big"
)
_CAIRO_TO_PNG = (~np.packbits(_BITS)).tobytes()


def write_png(ink: Ink, dpi: int) -> bytes:
    cairo, scale = require_renderer(), dpi / MM_PER_INCH
    width, height = (round(length * scale) for length in ink.size)
    surface = cairo.ImageSurface(cairo.FORMAT_A1, width, height)
    pen = cairo.Context(surface)
    pen.scale(scale, scale)
    pen.set_antialias(cairo.ANTIALIAS_NONE)
    pen.set_line_cap(cairo.LINE_CAP_ROUND)
    pen.set_line_join(cairo.LINE_JOIN_ROUND)
    pen.set_fill_rule(cairo.FILL_RULE_EVEN_ODD)
    for outline in ink.fills:
        _trace(pen, outline)
        pen.fill()
    for pen_width, paths in ink.lines:
        pen.set_line_width(pen_width)
        for path in paths:  # one at a time: Cairo is slow to untangle many
            _trace(pen, [path])
            pen.stroke()
    for x, y, diameter in ink.dots:
        pen.arc(x, y, diameter / 2, 0, 2 * np.pi)
        pen.fill()
    surface.flush()
    packed = np.frombuffer(bytes(surface.get_data()).translate(_CAIRO_TO_PNG), np.uint8).reshape(height, -1)
    return _encode(packed[:, : (width + 7) // 8], width, dpi)


def _trace(pen: Any, paths: Iterable[Path]) -> None:
    for path in paths:
        pen.new_sub_path()
        for x, y in path:
            pen.line_to(x, y)


def _encode(rows: np.ndarray, width: int, dpi: int) -> bytes:
    """Write packed rows as they are. Pillow would unpack them first, which takes longer than the drawing."""
    per_metre = round(dpi * 1000 / MM_PER_INCH)
    unfiltered = np.pad(rows, ((0, 0), (1, 0)))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, len(rows), 1, 0, 0, 0, 0),  # one bit of grey
        b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1),
        b"IDAT" + zlib.compress(unfiltered.tobytes(), 3),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
