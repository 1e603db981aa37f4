"""Tiger sheets whose braille is text in the Braille29 font, which the driver embosses as true braille.

The font is proprietary, so it is named and never embedded.
"""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from tacbatch.braille import to_ascii
from tacbatch.errors import InputError
from tacbatch.export import pdf
from tacbatch.export.ink import ink_of
from tacbatch.export.svg import write_svg
from tacbatch.sheets.model import Profile, Run, Sheet

FONT = "Braille29"

_SIZE = 29 / pdf.POINTS_PER_MM
_PITCHES = (2.54, 6.35)  # of its dots and cells
_DOT_1 = (1.92, -5.59)  # from a glyph's origin
_COLOUR = (6, 7, 8)  # the near-black in which the driver expects braille
_SVG = "{http://www.w3.org/2000/svg}"

PDF_RESOURCES = {
    "/Font": {
        f"/{FONT}": {
            "/Type": "/Font",
            "/Subtype": "/TrueType",
            "/BaseFont": f"/{FONT}",
            "/Encoding": "/WinAnsiEncoding",
            "/FirstChar": 32,
            "/LastChar": 95,
            "/Widths": [1000 * _PITCHES[1] / _SIZE] * 64,
            "/FontDescriptor": {
                "/Type": "/FontDescriptor",
                "/FontName": f"/{FONT}",
                "/Flags": 33,  # fixed pitch, Latin characters
                "/FontBBox": [0, -258, 621, 735],
                "/ItalicAngle": 0,
                "/Ascent": 735,
                "/Descent": -258,
                "/CapHeight": 735,
                "/StemV": 100,
            },
        }
    }
}


def require_fit(profile: Profile) -> None:
    size = profile.medium.braille
    if (size.dot_pitch, size.cell_pitch) != _PITCHES:
        raise InputError(
            f"The medium {profile.medium.name} does not suit a Tiger embosser: under [braille], "
            f"set dot_pitch to {_PITCHES[0]} and cell_pitch to {_PITCHES[1]}."
        )


def _without_text(sheet: Sheet) -> Sheet:
    """Braille that an edit moved dot by dot stays as dots."""
    return replace(sheet, runs=tuple(run for run in sheet.runs if run.drawn is not None))


def _text(sheet: Sheet) -> Iterator[tuple[Run, float, float]]:
    """Each run, with the start of its baseline."""
    for run in sheet.runs:
        if run.drawn is None:
            yield run, run.at[0] - _DOT_1[0], run.at[1] - _DOT_1[1]


def pdf_content(sheet: Sheet) -> bytes:
    colour = " ".join(f"{channel / 255:.4f}" for channel in _COLOUR)
    lines = (
        f"1 0 0 -1 {x:.3f} {y:.3f} Tm <{to_ascii(run.cells).encode().hex()}> Tj" for run, x, y in _text(sheet)
    )
    text = f"BT {colour} rg /{FONT} {_SIZE:.5f} Tf {' '.join(lines)} ET"
    return pdf.content(ink_of(_without_text(sheet)), text)


def svg(sheet: Sheet) -> bytes:
    root = etree.fromstring(write_svg(_without_text(sheet)))
    style = {"font-family": FONT, "font-size": f"{_SIZE:.5f}", "fill": f"rgb{_COLOUR}", "stroke": "none"}
    (group,) = root.iterfind(f"{_SVG}g[@id='braille']")
    for run, x, y in _text(sheet):
        text = etree.SubElement(group, f"{_SVG}text", style, x=f"{x:.3f}", y=f"{y:.3f}")
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        text.set("data-braille", run.cells)
        text.set("data-role", run.role)
        text.text = to_ascii(run.cells)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
