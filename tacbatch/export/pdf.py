"""True-size vector PDF, in the one ink that rises.

Pages are drawn in DeviceGray black. A printer may mix RGB black from colours, which hold no carbon and stay
flat on swell paper (SW-3).
"""

import io
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, cast

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    EncodedStreamObject,
    FloatObject,
    NameObject,
    PdfObject,
)

from tacbatch.drawing.model import Path
from tacbatch.export.ink import Ink

POINTS_PER_MM = 72 / 25.4

# A dot is a filled circle: some printers drop a stroke that has no length.
_UNIT_DOT = (
    ".5 0 m .5 .276 .276 .5 0 .5 c -.276 .5 -.5 .276 -.5 0 c "
    "-.5 -.276 -.276 -.5 0 -.5 c .276 -.5 .5 -.276 .5 0 c f"
)


def content(ink: Ink, extra: str = "") -> bytes:
    """One page's compressed drawing. `extra` operators see millimetres, with y downwards."""
    scale, height = POINTS_PER_MM, ink.size[1] * POINTS_PER_MM
    operators = [f"q {scale:.7f} 0 0 {-scale:.7f} 0 {height:.4f} cm 0 g 0 G 1 J 1 j"]
    operators += [f"{_outline(paths)} f*" for paths in ink.fills]
    operators += [f"{width:.3f} w {_outline(paths)} S" for width, paths in ink.lines]
    operators += [f"q {d:.3f} 0 0 {d:.3f} {x:.3f} {y:.3f} cm {_UNIT_DOT} Q" for x, y, d in ink.dots]
    return zlib.compress("\n".join([*operators, extra, "Q"]).encode("ascii"), 3)


def _outline(paths: Iterable[Path]) -> str:
    return " ".join(
        f"{x:.3f} {y:.3f} {'l' if index else 'm'}" for path in paths for index, (x, y) in enumerate(path)
    )


def document(
    pages: Iterable[tuple[bytes | None, str | None]],
    size: tuple[float, float],
    title: str = "",
    resources: Mapping[str, Any] | None = None,
) -> bytes:
    """Join pages, each given as its `content` (None for a blank one) and its bookmark, if any."""
    writer = PdfWriter()
    for drawing, bookmark in pages:
        page = writer.add_blank_page(*(round(length * POINTS_PER_MM, 4) for length in size))
        if drawing is not None:
            stream = {"__streamdata__": drawing, "/Filter": NameObject("/FlateDecode")}
            encoded = EncodedStreamObject.initialize_from_dictionary(_named(stream))
            page.replace_contents(cast(EncodedStreamObject, encoded))
            page[NameObject("/Resources")] = _object(resources or {})
        if bookmark:
            writer.add_outline_item(title=bookmark, page_number=page)
    writer.root_object[NameObject("/ViewerPreferences")] = _object({"/PrintScaling": "/None"})
    writer.pdf_header = "%PDF-1.6"  # the first with PrintScaling
    writer.metadata = {"/Producer": "tacbatch", "/Title": title}
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def _named(entries: Mapping[str, Any]) -> dict[str, Any]:
    return {NameObject(key) if key.startswith("/") else key: value for key, value in entries.items()}


def _object(value: Any) -> PdfObject:
    """The PDF form of dictionaries, lists, names and numbers."""
    if isinstance(value, Mapping):
        return DictionaryObject(_named({key: _object(item) for key, item in value.items()}))
    if isinstance(value, list):
        return ArrayObject(map(_object, value))
    return NameObject(value) if isinstance(value, str) else FloatObject(value)
