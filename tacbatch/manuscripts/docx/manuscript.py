"""A Word manuscript."""

from collections.abc import Sequence

from tacbatch.errors import InputError
from tacbatch.figure import Artwork, Insert, Page
from tacbatch.manuscripts.collector import collector_paused
from tacbatch.manuscripts.docx.find import find_figures
from tacbatch.manuscripts.docx.markup import qn
from tacbatch.manuscripts.docx.package import Package
from tacbatch.manuscripts.docx.panels import panels
from tacbatch.manuscripts.docx.restore import remove_sheets
from tacbatch.manuscripts.docx.write import Writer


class DocxManuscript:
    suffix = ".docx"

    @collector_paused()
    def __init__(self, data: bytes) -> None:
        self._package = Package(data)
        self._document = self._package.xml(self._package.main)
        body = self._document.find(qn("w:body"))
        if body is None:
            raise InputError("this Office file is not a Word document. Save the manuscript as .docx or .pdf.")
        self._stale_links = remove_sheets(body, self._package)
        self._found, warnings = find_figures(body, self._package)
        self.figures = tuple(found.figure for found in self._found)
        self.warnings = tuple(warnings)

    def artwork(self, index: int) -> tuple[Artwork, ...]:
        return panels(self._found[index].art, self._package)

    @collector_paused()
    def write(self, inserts: Sequence[Insert], notes: Sequence[Page]) -> bytes:
        if not (inserts or notes or self._stale_links):
            return self._package.data
        return Writer(self._package, self._document, self._stale_links).write(self._found, inserts, notes)
