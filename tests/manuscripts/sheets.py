"""Stand-ins for finished sheets: a frame 10 mm inside the page's edge."""

import io
from functools import cache

from PIL import Image, ImageDraw
from pypdf import PdfWriter

from tacbatch.figure import Insert, Page

SIZE_MM = (292.1, 279.4)
FRAME_MM = 10


@cache
def sheet(alt="A sheet"):
    width, height = SIZE_MM
    scale = 5
    image = Image.new("1", (round(width * scale), round(height * scale)), 1)
    frame = [FRAME_MM * scale, FRAME_MM * scale, (width - FRAME_MM) * scale, (height - FRAME_MM) * scale]
    ImageDraw.Draw(image).rectangle(frame, outline=0, width=scale)
    png, pdf, writer = io.BytesIO(), io.BytesIO(), PdfWriter()
    image.save(png, "PNG")
    writer.add_blank_page(width / 25.4 * 72, height / 25.4 * 72)
    writer.write(pdf)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}">'
        f'<rect x="10.5" y="10.5" width="{width - 21}" height="{height - 21}" '
        'fill="none" stroke="black"/></svg>'
    )
    return Page(width, height, alt, pdf.getvalue(), svg.encode(), png.getvalue())


def inserts_for(manuscript, pages=1, only=None):
    return [
        Insert(
            index, f"id{index}", f"Figure {figure.label} {figure.caption}", (sheet(f"Sheet {index}"),) * pages
        )
        for index, figure in enumerate(manuscript.figures)
        if only is None or index in only
    ]
