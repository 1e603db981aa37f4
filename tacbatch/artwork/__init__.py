"""Adapts a book's own print art. The image libraries load only when art is traced or previewed."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from tacbatch.drawing.model import Graphic
from tacbatch.errors import Declined, InputError
from tacbatch.figure import EMF, PDF, SVG, WMF, Artwork

__all__ = ["Photograph", "load_artwork", "preview", "trace"]

_VECTOR_TYPES = {".svg": SVG, ".svgz": SVG, ".pdf": PDF, ".emf": EMF, ".wmf": WMF}


class Photograph(Declined):
    """The art is a photograph, whose edges would mean nothing by touch."""


def trace(panels: Sequence[Artwork], caption: str, alt: str | None, print_size: bool = False) -> Graphic:
    """Turn a figure's art into a graphic. Raises Declined or BrokenArt.

    `print_size` keeps the art at the size at which it is printed, for a figure that the reader must measure.
    """
    from tacbatch.artwork.adapt import adapt

    return adapt(panels, f"{caption} {alt or ''}".strip(), print_size).graphic


def load_artwork(path: Path | str) -> Artwork:
    """Take an image file as a figure's art."""
    path = Path(path)
    media_type = (
        _VECTOR_TYPES.get(path.suffix.lower()) or mimetypes.guess_type(path.name)[0] or "image/unknown"
    )
    try:
        return Artwork(media_type, path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read the art {path}: {error.strerror}. Check the path.") from error


def preview(panel: Artwork, pixels: int) -> bytes:
    """A small PNG of the art as printed, at most `pixels` on its longer side. Raises BrokenArt."""
    from tacbatch.artwork.picture import thumbnail

    return thumbnail(panel, pixels)
