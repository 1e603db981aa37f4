"""What a manuscript holds, and what is written back into it."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["caption", "placeholder", "picture"]
ArtKind = Literal["raster", "vector", "chart", "shapes", "none"]
Route = Literal["edited", "trace", "diagram", "picture", "none"]
Status = Literal["draft", "review", "declined", "failed", "approved"]

PDF = "application/pdf"
SVG = "image/svg+xml"
EMF = "image/emf"
WMF = "image/wmf"
CHART = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


@dataclass(frozen=True)
class Figure:
    """One figure as the manuscript gives it."""

    kind: Kind
    label: str | None  # the printed number without its word: "3.2"
    caption: str  # the text after the label; for a placeholder, its wording
    alt: str | None = None
    page: int | None = None  # 1-based page of a PDF
    art: ArtKind = "none"
    label_word: str | None = None  # as printed: "Figure", "Abb."
    print_page: str | None = None  # the number printed on its page
    art_hash: str = ""  # changes when the art does, and only then; empty without art
    request: str | None = None  # a placeholder's own wording, when it was joined to a caption
    doubts: tuple[str, ...] = ()  # sentences on what is uncertain; any makes a drawn figure `review`


@dataclass(frozen=True)
class Artwork:
    """One panel of a figure's print art, as plain bytes that a worker can take.

    A region of a PDF comes as a one-page PDF cropped to it, Word shapes as a DOCX that holds only them,
    and a native chart as its chart part.
    """

    media_type: str
    data: bytes
    size_mm: tuple[float, float] | None = None  # as printed
    crop: tuple[float, float, float, float] = (0, 0, 0, 0)  # shares cut from left, top, right, bottom
    rotation: float = 0  # degrees clockwise, after cropping and flipping
    flip: tuple[bool, bool] = (False, False)  # left to right, top to bottom


@dataclass(frozen=True)
class Page:
    """A finished sheet, stamped with its numbers, ready to go into a manuscript."""

    width_mm: float
    height_mm: float
    alt: str
    pdf: bytes  # one page
    svg: bytes = b""  # DOCX only
    png: bytes = b""  # DOCX only: the fallback, good enough to emboss


@dataclass(frozen=True)
class Insert:
    """The pages of one drawn figure."""

    index: int  # the figure's place in the manuscript's list
    id: str
    title: str  # "Figure 3.2 A cow", for bookmarks
    pages: tuple[Page, ...]
