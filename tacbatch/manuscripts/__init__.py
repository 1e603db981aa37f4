"""Finds the figures of a DOCX or PDF manuscript, and writes their sheets back into it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from tacbatch.errors import InputError
from tacbatch.figure import Artwork, Figure, Insert, Page
from tacbatch.manuscripts import limits

_ZIP = b"PK"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")  # old .doc files, and encrypted .docx files
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_PDF_HEADER_REACH = 1024  # readers allow this many stray bytes before "%PDF-"


class Manuscript(Protocol):
    """An open manuscript. Our own output opens as the manuscript it was made from."""

    suffix: str  # ".docx" or ".pdf", by content
    figures: tuple[Figure, ...]
    warnings: tuple[str, ...]

    def artwork(self, index: int) -> tuple[Artwork, ...]:
        """The panels of a figure's print art, read on demand. Raises BrokenArt."""

    def write(self, inserts: Sequence[Insert], notes: Sequence[Page]) -> bytes:
        """The manuscript with each figure's sheets in place, and the notes pages at its end."""


def open_manuscript(path: Path | str) -> Manuscript:
    """Read a DOCX or PDF, told apart by content. Raises InputError for a file that cannot be used."""
    path = Path(path)
    try:
        return _open(_read(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except RecursionError as error:
        raise InputError(f"{path}: its content is nested too deeply to read. Export it again.") from error


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise limits.exceeded(f"the file is larger than {limits.FILE_BYTES // limits.MB:,} MB")
        if not path.is_file():
            raise InputError("this is not a file. Name a .docx or .pdf file.")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise InputError("there is no such file. Check the name and the folder.") from error
    except OSError as error:
        raise InputError(
            f"the file cannot be read ({error.strerror}). Check its permissions, and close it elsewhere."
        ) from error


def _open(data: bytes) -> Manuscript:
    if not data:
        raise InputError("the file is empty. Save or download it again.")
    if data.startswith(_ZIP):
        from tacbatch.manuscripts.docx.manuscript import DocxManuscript

        return DocxManuscript(data)
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED_STREAM in data:
            raise InputError("the file is encrypted. Open it in Word, remove the password and save it again.")
        raise InputError(
            "this is an old Word .doc file, or an encrypted one. Open it in Word or LibreOffice "
            "and save it as .docx with no password."
        )
    if b"%PDF-" in data[:_PDF_HEADER_REACH]:
        from tacbatch.manuscripts.pdf.manuscript import PdfManuscript

        return PdfManuscript(data)
    raise InputError("the file is damaged, or is not a DOCX or PDF. Save it again as .docx or .pdf.")
