"""The liblouis library, through ctypes."""

import ctypes
from contextlib import suppress
from functools import cache

from tacbatch.errors import InputError, MissingDependencyError

_LIBRARY_NAMES = (
    "liblouis.so.20",
    "liblouis.so",
    "liblouis.dylib",
    "/opt/homebrew/lib/liblouis.dylib",
    "/usr/local/lib/liblouis.dylib",
    "liblouis.dll",
)
_INSTALL = (
    "install it with `apt install liblouis20 liblouis-data` or `brew install liblouis`, "
    "or use the built-in `--braille ueb1`"
)
_UNICODE_DOTS = 4 | 64  # the modes dotsIO and ucBrl, which bypass any display table
_LOG_OFF = 60000
_MOST_CELLS_A_CHARACTER = 16

# What every table is made to give for a character it lacks, in place of a hex escape or a stand-in cell.
UNDEFINED = "⣿⣀⣿"
_UNDEFINED_RULE = b"undefined 12345678-78-12345678"


@cache
def _library() -> ctypes.CDLL:
    for name in _LIBRARY_NAMES:
        with suppress(OSError):
            library = ctypes.PyDLL(name)  # holds the GIL, as liblouis is not thread-safe
            library.lou_setLogLevel(_LOG_OFF)
            library.lou_version.restype = library.lou_getTableInfo.restype = ctypes.c_char_p
            return library
    raise MissingDependencyError(f"This braille code needs the liblouis library: {_INSTALL}.")


def version() -> str:
    return _library().lou_version().decode()


class Table:
    """A translation table, named by its file. Make each one once: liblouis locks a table on first use."""

    def __init__(self, name: str) -> None:
        self._library = _library()
        self._name = name.encode()
        self._width = self._library.lou_charSize()
        self._encoding = f"utf-{8 * self._width}-le"
        if not self._library.lou_compileString(self._name, _UNDEFINED_RULE):
            if not self._library.lou_checkTable(b"braille-patterns.cti"):
                raise MissingDependencyError(f"liblouis is installed without its tables: {_INSTALL}.")
            raise InputError(f"liblouis has no usable table named {name!r}")

    def info(self, key: str) -> str:
        """A field of the table's metadata, or nothing."""
        return (self._library.lou_getTableInfo(self._name, key.encode()) or b"").decode(errors="replace")

    def translate(self, text: str) -> str:
        source = text.encode(self._encoding, "surrogatepass")
        length = len(source) // self._width
        read, written = ctypes.c_int(length), ctypes.c_int((length + 1) * _MOST_CELLS_A_CHARACTER)
        cells = ctypes.create_string_buffer(written.value * self._width)
        done = self._library.lou_translateString(
            self._name, source, ctypes.byref(read), cells, ctypes.byref(written), None, None, _UNICODE_DOTS
        )
        if not done or read.value < length:  # it stops at NUL, and says nothing
            return UNDEFINED
        return ctypes.string_at(cells, written.value * self._width).decode(self._encoding)
