"""Renders vector art by way of PDF, and lifts out its exact text."""

import ctypes
import gzip
import io
import math
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageChops

from tacbatch.artwork.typeset import Letter, set_words
from tacbatch.artwork.words import Word
from tacbatch.drawing.model import Box
from tacbatch.errors import BrokenArt, MissingDependencyError
from tacbatch.figure import DOCX, EMF, PDF, SVG, WMF, Artwork

MEDIA_TYPES = (PDF, SVG, EMF, WMF, DOCX)
TRUE_SIZE = (PDF, DOCX)  # their own measurements are the printed ones

_MM_PER_POINT = 25.4 / 72
_SURVEY_PIXELS = 500
_MAX_SVG_BYTES = 50_000_000
_OFFICE_SECONDS = 120
_OFFICE_FILES = {
    EMF: ("emf", rb"\x01\0\0\0.{36} EMF"),
    WMF: ("wmf", rb"\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0"),
    DOCX: ("docx", b"PK"),
}
_OFFICE_SETTINGS = (
    '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
    '<item oor:path="/org.openoffice.Office.Common/Security/Scripting">'
    '<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item></oor:items>'
)
_LINK = re.compile(rb"""<(?:\w+:)?(?:image|use)\b[^>]*?href\s*=\s*["'](?!data:|#)""")


@dataclass(frozen=True)
class Rendering:
    image: Image.Image
    words: tuple[Word, ...] = ()
    pixel_mm: float | None = None
    frame_width: float | None = None  # in pixels, before blank margins were cut
    doubts: tuple[str, ...] = ()
    drawn: bool = False


def kept_box(box: Box, panel: Artwork) -> Box:
    """What Word's crop leaves of a box. A negative crop only adds blank paper."""
    left, top, right, bottom = box
    cuts = np.maximum(panel.crop, 0) * ([right - left, bottom - top] * 2)
    kept = left + cuts[0], top + cuts[1], right - cuts[2], bottom - cuts[3]
    if kept[0] >= kept[2] or kept[1] >= kept[3]:
        raise BrokenArt("The picture is cropped to nothing. Reset its crop in the manuscript.")
    return kept


def render(panel: Artwork, scale_for: Callable[[float, float], float], lift_text: bool = False) -> Rendering:
    """Render the inked part of the art, at the scale that `scale_for` gives for its width and height."""
    doubts: list[str] = []
    data = panel.data
    if panel.media_type == SVG:
        data, doubts = _from_svg(data)
    elif panel.media_type != PDF:
        data = _from_office(data, panel.media_type)
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > 1:
                doubts.append(f"The art has {len(document)} pages and only the first was drawn.")
            page = document[0]
            frame: Box = (0, 0, page.get_width(), page.get_height())
            if panel.media_type in (EMF, WMF):  # LibreOffice centres a metafile on a page of its own choosing
                frame = _inked(page, frame)
            frame = kept_box(frame, panel)
            box = _inked(page, frame)
            scale = scale_for(box[2] - box[0], box[3] - box[1])
            image = _draw(page, box, scale)
            drawn = not any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            image, words = _lift_text(page, box, scale, image) if lift_text else (image, ())
    except pdfium.PdfiumError as error:
        raise BrokenArt("The drawing is damaged or locked. Export it again as PDF or SVG.") from error
    return Rendering(image, words, _MM_PER_POINT / scale, (frame[2] - frame[0]) * scale, tuple(doubts), drawn)


def _draw(page: pdfium.PdfPage, box: Box, scale: float) -> Image.Image:
    width, height = page.get_size()
    size = [max(1, round(side * scale)) for side in (box[2] - box[0], box[3] - box[1])]
    bitmap = pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    placing = (round(length * scale) for length in (-box[0], -box[1], width, height))
    raw.FPDF_RenderPageBitmap(bitmap, page, *placing, 0, 0)
    return bitmap.to_pil().convert("RGB")


def _inked(page: pdfium.PdfPage, frame: Box) -> Box:
    scale = _SURVEY_PIXELS / max(frame[2] - frame[0], frame[3] - frame[1])
    found = ImageChops.invert(_draw(page, frame, scale)).getbbox()
    if not found:
        return frame
    box = np.add(found, (-2, -2, 2, 2)) / scale + frame[:2] * 2
    return (*np.maximum(box[:2], frame[:2]).tolist(), *np.minimum(box[2:], frame[2:]).tolist())


def _lift_text(
    page: pdfium.PdfPage, box: Box, scale: float, image: Image.Image
) -> tuple[Image.Image, tuple[Word, ...]]:
    letters = _letters(page, box, scale)
    if not letters:
        return image, ()
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(text, False)
    bare = _draw(page, box, scale)
    shown = np.array(ImageChops.difference(image, bare).convert("L")) > 24
    visible = []
    for letter in letters:
        left, top, right, bottom = (max(0, round(side)) for side in letter.box)
        if shown[top : bottom + 1, left : right + 1].any():  # not a scan's hidden text, nor covered over
            visible.append(letter)
            patch = (
                max(0, left - 3),
                max(0, top - 3),
                min(image.width, right + 3),
                min(image.height, bottom + 3),
            )
            image.paste(bare.crop(patch), patch)
    return image, tuple(set_words(visible))


def _letters(page: pdfium.PdfPage, box: Box, scale: float) -> list[Letter]:
    """The characters within `box`.

    Glyphs with no text behind them stay in the picture, to be read or traced.
    """
    text = page.get_textpage()
    width, height = (round(side * scale) for side in page.get_size())
    to_pixels = pdfium.PdfPosConv(page, (round(-box[0] * scale), round(-box[1] * scale), width, height, 0))
    letters = []
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
        if "\uf721" <= character <= "\uf7ff":  # Adobe's private codes for small capitals
            character = chr(ord(character) - 0xF700)
        if raw.FPDFText_IsHyphen(text, index):
            character = "-"
        if unicodedata.category(character)[0] in "CZ" or character in "•●◦○�":
            continue
        left, bottom, right, top = text.get_charbox(index)
        xs, ys = zip(to_pixels.to_bitmap(left, top), to_pixels.to_bitmap(right, bottom), strict=True)
        if not (
            0 <= sum(xs) / 2 <= (box[2] - box[0]) * scale and 0 <= sum(ys) / 2 <= (box[3] - box[1]) * scale
        ):
            continue
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetMatrix(text, index, matrix)
        size = raw.FPDFText_GetFontSize(text, index) * math.hypot(matrix.c, matrix.d) * scale
        angle = math.radians(page.get_rotation()) - math.atan2(matrix.b, matrix.a)
        origin = to_pixels.to_bitmap(x.value, y.value)
        spaced = index > 0 and raw.FPDFText_GetUnicode(text, index - 1) == ord(" ")
        guessed = raw.FPDFText_HasUnicodeMapError(text, index) == 1
        place = min(xs), min(ys), max(xs), max(ys)
        letters.append(Letter(character, place, origin, size, angle, spaced, guessed))
    return letters


def _from_svg(data: bytes) -> tuple[bytes, list[str]]:
    try:
        import cairosvg
    except OSError as error:
        raise MissingDependencyError(
            "SVG art needs the Cairo library: install libcairo2, or cairo."
        ) from error
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_MAX_SVG_BYTES + 1)
        if len(data) > _MAX_SVG_BYTES:
            raise ValueError(f"it is over {_MAX_SVG_BYTES // 10**6} MB")
        # Without unsafe=True, cairosvg opens nothing but data: addresses and expands no entity.
        pdf = cairosvg.svg2pdf(bytestring=data or b" ", parent_width=800, parent_height=600)
    except Exception as error:  # cairosvg has no error type of its own
        raise BrokenArt(
            f"The SVG cannot be drawn ({error}). Save it again as plain SVG, PDF or PNG."
        ) from error
    doubts = []
    if _LINK.search(data):
        doubts.append(
            "The SVG links to another file, which was not opened: embed it, or check what is missing."
        )
    if b"foreignObject" in data:
        doubts.append("The SVG holds HTML text, which is not drawn: check the labels against print.")
    return pdf, doubts


@lru_cache(maxsize=4)  # a figure is previewed as well as traced
def _from_office(data: bytes, media_type: str) -> bytes:
    suffix, signature = _OFFICE_FILES[media_type]
    kind = "Word shapes" if media_type == DOCX else f"{suffix.upper()} art"
    failed = BrokenArt(f"The {kind} cannot be drawn. Put the figure in the manuscript as SVG or PNG.")
    if not re.match(signature, data, re.DOTALL):  # LibreOffice goes by content, and would open anything
        raise failed
    program = shutil.which("soffice") or shutil.which(
        "soffice", path="/Applications/LibreOffice.app/Contents/MacOS"
    )
    if not program:
        raise BrokenArt(
            f"Drawing {kind} needs LibreOffice: install it, put `soffice` on the PATH and run again."
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "user").mkdir()
        (folder / "user" / "registrymodifications.xcu").write_text(_OFFICE_SETTINGS)
        (source := folder / f"art.{suffix}").write_bytes(data)
        command = [program, f"-env:UserInstallation={folder.as_uri()}", "--headless", "--convert-to", "pdf"]
        try:
            subprocess.run([*command, "--outdir", name, source], capture_output=True, timeout=_OFFICE_SECONDS)
            return source.with_suffix(".pdf").read_bytes()
        except (OSError, subprocess.TimeoutExpired) as error:
            raise failed from error
