"""What is kept of a page once it is closed."""

import hashlib
from dataclasses import dataclass, field

from tacbatch.figure import ArtKind
from tacbatch.manuscripts.labels import Listing
from tacbatch.manuscripts.pdf.geometry import Box
from tacbatch.manuscripts.pdf.numbering import Candidate

HEAD_SHARE = 0.09  # of a page's height, where its running head or foot is
MARGIN_SHARE = 0.15  # the most that a margin takes


@dataclass(frozen=True)
class Region:
    """Where a figure's art is: a box in the unturned frame, and the quarter turns that make it upright."""

    page: int
    box: Box
    turns: int
    kind: ArtKind
    drawn: str  # a hash of its paths and images
    words: str  # its labels
    pixels: tuple[int, int]  # of its largest image

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(f"{self.drawn} {self.words}".encode(errors="replace")).hexdigest()


@dataclass(eq=False)
class Mark:
    """A caption, a picture, or a passage that may hold placeholders."""

    place: Box  # as the page is displayed
    text: str = ""  # its lines end in newlines
    region: Region | None = None
    labelled: bool = False
    doubts: list[str] = field(default_factory=list)
    at_edge: bool = False  # it is a caption with no running text above it, or none below


@dataclass
class PageReading:
    text: str
    numbers: list[Candidate]
    captions: list[Mark] = field(default_factory=list)
    pictures: list[Mark] = field(default_factory=list)
    passages: list[Mark] = field(default_factory=list)
    listing: Listing | None = None
    scanned: bool = False
    unreadable: bool = False  # it is damaged, or is a scan too large to read
