"""Six-dot cells, as Unicode braille and as the North American ASCII braille of BRF files."""

BLANK = "\u2800"

# Cell n is U+2800 + n, where bits 0 to 5 of n are dots 1 to 6.
CELLS = "".join(chr(ord(BLANK) + dots) for dots in range(64))
ASCII_CELLS = " A1B'K2L@CIF/MSP\"E3H9O6R^DJG>NTQ,*5<-U8V.%[$+X!&;:4\\0Z7(_?W]#Y)="

_SIX_DOT = frozenset(CELLS)
_TO_ASCII = str.maketrans(CELLS, ASCII_CELLS)
_FROM_ASCII = str.maketrans(ASCII_CELLS, CELLS)


def is_braille(text: str) -> bool:
    """Whether the text holds six-dot cells and nothing else."""
    return _SIX_DOT.issuperset(text)


def to_ascii(cells: str) -> str:
    """Write cells in upper-case ASCII braille."""
    if not is_braille(cells):
        raise ValueError(f"not six-dot braille: {cells!r}")
    return cells.translate(_TO_ASCII)


def from_ascii(text: str) -> str:
    """Read upper-case ASCII braille."""
    return text.translate(_FROM_ASCII)
