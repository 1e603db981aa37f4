"""What the files say about the book as a whole."""

import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

DUBLIN_CORE = "http://purl.org/dc/elements/1.1/"

_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class Book:
    stem: str  # its files are named after this
    title: str
    two_sided: bool = False  # as it was paginated
    author: str = ""
    date: str = "1980-01-01"  # the manuscript's own, so that the same input gives the same bytes
    statuses: Mapping[str, str] = field(default_factory=dict)  # by figure id, for the job ticket

    @property
    def name(self) -> str:
        return one_line(self.title) or one_line(self.stem) or "Untitled"

    @property
    def identifier(self) -> str:
        return uuid.uuid5(uuid.NAMESPACE_URL, f"tacbatch:{one_line(self.stem)}:{self.name}").urn


def one_line(text: str) -> str:
    """Text as XML, a PDF's title and a line of the ticket can all hold it."""
    return _UNPRINTABLE.sub(" ", text).strip()
