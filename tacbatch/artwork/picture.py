"""Brings art of every format to one form: pixels on white paper, with any exact text lifted out."""

import io
import math
import warnings
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageOps

from tacbatch.artwork import vector
from tacbatch.artwork.ink import Scale
from tacbatch.artwork.words import Word
from tacbatch.errors import BrokenArt
from tacbatch.figure import Artwork

MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "JPEG2000", "AVIF", "PPM")
_WORKING_AREA = 1_000_000  # pixels: about five to the millimetre on a finished sheet
_WORKING_SIDE = 1800
_MOST_ENLARGEMENT = 4
MARGIN = 24  # pixels of paper added round the art, so that lines on its edge have two sides
_SHEET = (225, 185)  # millimetres that a drawing can expect to fill


@dataclass(frozen=True)
class Picture:
    rgb: np.ndarray
    grain: float  # how many of these pixels one of the source's covers, and so how blurred its edges are
    words: tuple[Word, ...] = ()  # exact text, which `rgb` no longer shows
    printed_mm: float | None = None  # the size of a pixel in the book
    doubts: tuple[str, ...] = ()
    drawn: bool = False  # nothing but vector paths, so certainly no photograph

    @property
    def size(self) -> int:
        return int(max(self.rgb.shape[:2]))

    @property
    def scale(self) -> Scale:
        return Scale(pixels_per_mm(self.rgb.shape[1], self.rgb.shape[0]), self.grain)

    @property
    def art(self) -> np.ndarray:
        return self.rgb[MARGIN:-MARGIN, MARGIN:-MARGIN]


def pixels_per_mm(width: float, height: float) -> float:
    return max(width / _SHEET[0], height / _SHEET[1])


def open_picture(panel: Artwork) -> Picture:
    """The art as printed, at the resolution at which it is traced."""
    if panel.media_type in vector.MEDIA_TYPES:
        page = vector.render(panel, _working_scale, lift_text=True)
        image, scale = page.image, 1.0
    else:
        page = vector.Rendering(_crop(_decode(panel.data), panel))
        scale = min(_working_scale(*page.image.size), _MOST_ENLARGEMENT)
        image = page.image.resize(_scaled(page.image, scale), Image.Resampling.BICUBIC)
    printed = page.pixel_mm
    if panel.size_mm and panel.media_type not in vector.TRUE_SIZE:
        printed = panel.size_mm[0] / (page.frame_width or image.width)
    turned = _turn(image, panel)
    words = tuple(_moved(word, image.size, turned.size, panel) for word in page.words)
    rgb = np.array(ImageOps.expand(turned, MARGIN, "white"))
    return Picture(rgb, max(1.0, scale), words, printed, page.doubts, page.drawn)


def thumbnail(panel: Artwork, pixels: int) -> bytes:
    if panel.media_type in vector.MEDIA_TYPES:
        image = vector.render(panel, lambda width, height: pixels / max(width, height)).image
    else:
        image = _crop(_decode(panel.data), panel)
    image = _turn(image, panel)
    image.thumbnail((pixels, pixels))
    png = io.BytesIO()
    image.quantize(128, Image.Quantize.FASTOCTREE).save(png, "PNG")
    return png.getvalue()


def _working_scale(width: float, height: float) -> float:
    return float(min((_WORKING_AREA / (width * height)) ** 0.5, _WORKING_SIDE / max(width, height)))


def _scaled(image: Image.Image, scale: float) -> tuple[int, int]:
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


def _decode(data: bytes) -> Image.Image:
    too_large = f"The picture has over {MAX_PIXELS // 10**6} million pixels. Save it at a lower resolution."
    try:
        with warnings.catch_warnings(action="ignore"):
            # Naming the formats keeps Pillow from handing PostScript to Ghostscript.
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise BrokenArt(too_large)
            return _on_paper(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise BrokenArt(too_large) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise BrokenArt(
            "The picture is damaged, or in a format that cannot be read. Save it again as PNG, JPEG or SVG."
        ) from error


def _on_paper(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # more than eight bits of grey, which convert() would clip
        levels = np.asarray(image, np.float32)
        white = next((top for top in (1, 255, 65535) if levels.max() <= top), levels.max())
        image = Image.fromarray((levels.clip(0) * (255 / white)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _crop(image: Image.Image, panel: Artwork) -> Image.Image:
    left, top, right, bottom = vector.kept_box((0, 0, image.width, image.height), panel)
    return image.crop((int(left), int(top), math.ceil(right), math.ceil(bottom)))


def _turn(image: Image.Image, panel: Artwork) -> Image.Image:
    if panel.flip[0]:
        image = ImageOps.mirror(image)
    if panel.flip[1]:
        image = ImageOps.flip(image)
    return image.rotate(-panel.rotation, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def _moved(word: Word, before: tuple[int, int], after: tuple[int, int], panel: Artwork) -> Word:
    """Where a word lies once its picture is flipped, turned and given its margin."""
    left, top, right, bottom = word.box
    corners = np.array([(left, top), (right, top), (left, bottom), (right, bottom)]) - np.array(before) / 2
    cos, sin = math.cos(math.radians(panel.rotation)), math.sin(math.radians(panel.rotation))
    corners = (
        (corners * np.where(panel.flip, -1, 1)) @ [[cos, sin], [-sin, cos]] + np.array(after) / 2 + MARGIN
    )
    return replace(word, box=(*corners.min(0).tolist(), *corners.max(0).tolist()))
