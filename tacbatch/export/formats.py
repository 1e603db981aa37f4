"""The formats that a shop can ask for, and which of them suit which medium."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

from tacbatch.errors import InputError

if TYPE_CHECKING:
    from tacbatch.braille import Code
    from tacbatch.sheets.model import Profile

FORMATS = {
    "pdf": "the sheets as true-size vector pages, in black alone",
    "svg": "one numbered SVG a sheet",
    "png": "one black and white bitmap a sheet",
    "brf": "captions, keys and notes in North American ASCII braille, without the graphics",
    "pef": "captions, keys and notes in Unicode braille, without the graphics",
    "ebraille": "captions, keys, notes and graphics for a braille display (eBraille 1.0)",
    "stl": "one solid a sheet, for 3-D printing and thermoform masters",
    "index": "one embosser job a sheet, for Index V4 and V5",
    "braille29": "Tiger sheets whose braille is text in the Braille29 font",
}
SUFFIXES = {
    ".pdf": "pdf",
    ".svg": "svg",
    ".png": "png",
    ".brf": "brf",
    ".pef": "pef",
    ".ebrl": "ebraille",
    ".stl": "stl",
    ".prn": "index",
}
DEFAULT_DPI = 300
DPI_RANGE = (72, 1200)

_OWN_FORMATS = {"swell": ("pdf",), "tiger": ("pdf", "braille29"), "index": ("index",)}
_NEEDS_DEVICE = {"index": "index", "braille29": "tiger"}


@dataclass(frozen=True)
class Settings:
    """What to make of every sheet."""

    profile: "Profile"
    code: "Code"
    formats: tuple[str, ...] = ()  # asked for beside the medium's own
    dpi: int = DEFAULT_DPI

    def __post_init__(self) -> None:
        if not DPI_RANGE[0] <= self.dpi <= DPI_RANGE[1]:
            raise InputError(
                f"The resolution must be from {DPI_RANGE[0]} to {DPI_RANGE[1]} dpi, not {self.dpi}."
            )
        for name in self.names:
            _require_suited(name, self.profile)

    @property
    def own(self) -> tuple[str, ...]:
        """The formats that the medium is always given in, the one to emboss first."""
        return _OWN_FORMATS[self.profile.medium.device]

    @property
    def names(self) -> tuple[str, ...]:
        """Every format to write, in a fixed order."""
        return (*self.own, *sorted({_known(name) for name in self.formats} - set(self.own)))


def format_for(file_name: str, profile: "Profile") -> str:
    """The format that a file's suffix asks for."""
    suffix = PurePath(file_name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"Cannot tell the format of {file_name}: end its name with {', '.join(SUFFIXES)}.")
    _require_suited(SUFFIXES[suffix], profile)
    return SUFFIXES[suffix]


def sheet_names(file_name: str, kinds: Sequence[str]) -> list[str]:
    """Name a figure's sheets: its first graphic is cow.svg, beside cow.key.svg or cow.graphic-2.svg.

    People's edited sheets are found by these names, so they must never change.
    """
    path, main = PurePath(file_name), kinds.index("graphic") if "graphic" in kinds else 0
    names = []
    for at, kind in enumerate(kinds):
        earlier = kinds[:at].count(kind)
        tag = f"{kind}-{earlier + 1}" if earlier else kind
        names.append(
            file_name if at == main else file_name.removesuffix(path.suffix) + f".{tag}{path.suffix}"
        )
    return names


def _known(name: str) -> str:
    """A format's name, given that or its suffix in any letter case."""
    plain = name.strip().lower().removeprefix(".")
    plain = SUFFIXES.get(f".{plain}", plain)
    if plain in FORMATS:
        return plain
    if plain in _OWN_FORMATS:
        raise InputError(f"{plain} is a medium, whose files are always written: use --medium {plain}.")
    close = difflib.get_close_matches(plain, FORMATS, n=1)
    hint = f"did you mean {close[0]}? The" if close else "the"
    raise InputError(f"Unknown format {name!r}: {hint} formats are {', '.join(FORMATS)}.")


def _require_suited(name: str, profile: "Profile") -> None:
    device = _NEEDS_DEVICE.get(name)
    if device and device != profile.medium.device:
        raise InputError(f"The {name} format needs sheets laid out for that embosser: add --medium {device}.")
    if name == "index":
        from tacbatch.export.index import grid_of

        grid_of(profile)
    elif name == "braille29":
        from tacbatch.export.braille29 import require_fit

        require_fit(profile)
