"""A Word manuscript."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tacbatch.errors import InputError
from tacbatch.figure import Artwork, Insert, Page
from tacbatch.manuscripts.collector import collector_paused
from tacbatch.manuscripts.docx.find import Found, find_figures
from tacbatch.manuscripts.docx.markup import Element, qn
from tacbatch.manuscripts.docx.package import Package
from tacbatch.manuscripts.docx.panels import panels
from tacbatch.manuscripts.docx.restore import remove_sheets
from tacbatch.manuscripts.docx.write import Writer


class _Reading(NamedTuple):
    document: Element  # without an earlier run's sheets
    stale_links: set[str]  # the relationships that those sheets used
    found: list[Found]
    warnings: list[str]


class DocxManuscript:
    suffix = ".docx"

    def __init__(self, data: bytes) -> None:
        self._package = Package(data)
        self.figures = tuple(found.figure for found in self._reading.found)
        self.warnings = tuple(self._reading.warnings)

    @cached_property
    @collector_paused()
    def _reading(self) -> _Reading:
        document = self._package.xml(self._package.main)
        body = document.find(qn("w:body"))
        if body is None:
            raise InputError("this Office file is not a Word document. Save the manuscript as .docx or .pdf.")
        return _Reading(document, remove_sheets(body, self._package), *find_figures(body, self._package))

    def artwork(self, index: int) -> tuple[Artwork, ...]:
        return panels(self._reading.found[index].art, self._package)

    @collector_paused()
    def write(self, inserts: Sequence[Insert], notes: Sequence[Page]) -> bytes:
        document, stale_links, found, _ = self._reading
        if not (inserts or notes or stale_links):
            return self._package.data
        del self._reading  # writing changes the tree, which costs less to read again when needed than to copy
        return Writer(self._package, document, stale_links).write(found, inserts, notes)
