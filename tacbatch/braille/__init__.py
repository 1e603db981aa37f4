"""Print to braille."""

from tacbatch.braille.cells import BLANK, from_ascii, is_braille, to_ascii
from tacbatch.braille.codes import (
    CODES,
    DEFAULT_CODE,
    NOTE_CLOSE,
    NOTE_OPEN,
    Code,
    Untranslatable,
    get_code,
)

__all__ = [
    "BLANK",
    "CODES",
    "DEFAULT_CODE",
    "NOTE_CLOSE",
    "NOTE_OPEN",
    "Code",
    "Untranslatable",
    "from_ascii",
    "get_code",
    "is_braille",
    "to_ascii",
]
