"""Turns finished sheets into files. Every function is pure: it takes values and gives bytes."""

from importlib import import_module
from typing import TYPE_CHECKING

from tacbatch.export.cairo import require_renderer
from tacbatch.export.formats import DEFAULT_DPI, FORMATS, SUFFIXES, Settings, format_for, sheet_names
from tacbatch.export.metadata import Book
from tacbatch.export.pages import Entry, Place, paginate

if TYPE_CHECKING:
    from tacbatch.export.render import Rendered, render_sheet
    from tacbatch.export.shop import figure_files, sheets_pdf, shop_files

__all__ = [
    "DEFAULT_DPI",
    "FORMATS",
    "SUFFIXES",
    "Book",
    "Entry",
    "Place",
    "Rendered",
    "Settings",
    "figure_files",
    "format_for",
    "paginate",
    "render_sheet",
    "require_renderer",
    "sheet_names",
    "sheets_pdf",
    "shop_files",
]

# These need numpy, shapely and pypdf, so each loads when it is first used.
_HEAVY = {
    "Rendered": "render",
    "render_sheet": "render",
    "figure_files": "shop",
    "sheets_pdf": "shop",
    "shop_files": "shop",
}


def __getattr__(name: str) -> object:
    if name not in _HEAVY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HEAVY[name]}"), name)
