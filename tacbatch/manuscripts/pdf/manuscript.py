"""A PDF manuscript. pdfium reads it; pypdf, which is slower to import and to parse, only writes."""

import io
import logging
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tacbatch.errors import BrokenArt, InputError
from tacbatch.figure import PDF, Artwork, Insert, Page
from tacbatch.manuscripts import limits
from tacbatch.manuscripts.collector import collector_paused
from tacbatch.manuscripts.pdf.find import find_figures
from tacbatch.manuscripts.pdf.marks import may_hold_sheets

if TYPE_CHECKING:
    from pypdf import PdfReader

Result = TypeVar("Result")

_MM_PER_POINT = 25.4 / 72
_DAMAGED = "the PDF is damaged or was cut short. Export or download it again."
_RESTRICTED = (
    "The PDF opens with no password but restricts editing. The copy with sheets has no such restriction."
)

# pypdf reports each flaw that it mends. They are no use to our users, and would break into the progress bar.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class PdfManuscript:
    suffix = ".pdf"

    def __init__(self, data: bytes) -> None:
        self._data = data
        document = _load(data)
        restricted = raw.FPDF_GetSecurityHandlerRevision(document) != -1
        if restricted:
            self._data = _rewritten(data)
        if may_hold_sheets(self._data, document):
            from tacbatch.manuscripts.pdf.write import remove_sheets

            self._data = self._with_pypdf(remove_sheets)
            document.close()
            document = _load(self._data)
        self._found, warnings = find_figures(document)
        self._pages = len(document)
        document.close()
        self.figures = tuple(found.figure for found in self._found)
        self.warnings = (*warnings, *[_RESTRICTED] * restricted)

    @collector_paused()
    def _with_pypdf(self, action: Callable[[bytes], Result]) -> Result:
        """pdfium forgives more damage than pypdf does, so its copy of the file gets a second try."""
        try:
            return action(self._data)
        except Exception:  # pypdf meets bad input with almost any exception
            try:
                return action(_rewritten(self._data))
            except Exception as error:
                raise InputError(_DAMAGED) from error

    @cached_property
    def _reader(self) -> "PdfReader":
        from tacbatch.manuscripts.pdf.write import open_reader

        return self._with_pypdf(lambda data: open_reader(data, self._pages))

    def artwork(self, index: int) -> tuple[Artwork, ...]:
        from tacbatch.manuscripts.pdf.write import cut_out

        panels = []
        for region in self._found[index].art:
            limits.check_pixels(*region.pixels)
            try:
                data = cut_out(self._reader, region)
            except Exception as error:
                raise BrokenArt(f"Page {region.page + 1} of the PDF is damaged. Export it again.") from error
            upright = region.box.turned(region.turns)
            panels.append(Artwork(PDF, data, (upright.width * _MM_PER_POINT, upright.height * _MM_PER_POINT)))
        return tuple(panels)

    def write(self, inserts: Sequence[Insert], notes: Sequence[Page]) -> bytes:
        from tacbatch.manuscripts.pdf.write import add_sheets

        drawn = sorted((insert for insert in inserts if insert.pages), key=lambda insert: insert.index)
        if not (drawn or notes):
            return self._data
        placed = [(self._found[insert.index].after, insert) for insert in drawn]
        return self._with_pypdf(lambda data: add_sheets(data, self._pages, placed, notes))


def _load(data: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                "the PDF is encrypted. Save a copy with no password: "
                "qpdf --password=... --decrypt IN.pdf OUT.pdf"
            ) from error
        raise InputError(_DAMAGED) from error
    if len(document) > limits.PDF_PAGES:
        raise limits.exceeded(f"the PDF has more than {limits.PDF_PAGES:,} pages")
    return document


def _rewritten(data: bytes) -> bytes:
    buffer = io.BytesIO()
    document = _load(data)
    document.save(buffer, flags=raw.FPDF_REMOVE_SECURITY)
    document.close()
    # pdfium makes up a new file identifier each time, and the same input must give the same bytes.
    body, keyword, trailer = buffer.getvalue().rpartition(b"trailer")
    return body + keyword + re.sub(rb"/ID\s*\[[^\]]*\]", b"", trailer)
