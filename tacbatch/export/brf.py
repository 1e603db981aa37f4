"""BRF: upper-case North American ASCII braille, with CR LF after a line and a form feed after a page."""

from collections.abc import Iterable

from tacbatch.braille import to_ascii
from tacbatch.export.text import Rows


def write_brf(pages: Iterable[Rows]) -> bytes:
    return "".join("".join(to_ascii(row) + "\r\n" for row in page) + "\f" for page in pages).encode("ascii")
