"""How the pages added to a PDF are known again. This is a stored format, which later releases must read.

Each added page has a `/Tacbatch` entry, `<< /Format 1 /Id (figure id) /HadLabels true >>`, and so has the
bookmark that holds theirs.
"""

import ctypes

import pypdfium2 as pdfium
import pypdfium2.raw as raw

MARK = "/Tacbatch"
FORMAT = 1
BOOKMARKS_TITLE = "Tactile graphics"


def may_hold_sheets(data: bytes, document: pdfium.PdfDocument) -> bool:
    """A quick test, since pdfium cannot read the marks. Another program's save may have compressed them."""
    title = ctypes.create_string_buffer(f"{BOOKMARKS_TITLE}\0".encode("utf-16-le"))
    return MARK.encode() in data or bool(
        raw.FPDFBookmark_Find(document, ctypes.cast(title, raw.FPDF_WIDESTRING))
    )
