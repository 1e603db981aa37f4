"""Redraws each picture in docs/diagrams.md from the words beside it.

python benchmarks/diagrams_gallery.py
"""

import io
import re
from pathlib import Path

import cairosvg
from PIL import Image, ImageOps

from tacbatch import sheets
from tacbatch.braille import DEFAULT_CODE, get_code
from tacbatch.diagrams import from_words
from tacbatch.export.svg import write_svg

PAGE = Path(__file__).parents[1] / "docs" / "diagrams.md"
ROW = re.compile(r"^\| [^|]+ \| `([^`]+)` \| !\[[^]]*]\(([^)]+)\) \|$", re.MULTILINE)
PIXELS = 440  # across the whole sheet
GREYS = 4


def main():
    profile, code = sheets.load_profile("swell", "11.5x11"), get_code(DEFAULT_CODE)
    for words, file in ROW.findall(PAGE.read_text(encoding="utf-8")):
        composition = sheets.compose(from_words(words), None, "", profile, code)
        if composition.doubts or any(finding.level == "error" for finding in composition.findings):
            raise SystemExit(f"This example is not a clean draft: {words}")
        png = cairosvg.svg2png(
            write_svg(composition.sheets[-1]), output_width=PIXELS, background_color="white"
        )
        sheet = Image.open(io.BytesIO(png)).convert("L")
        raised = ImageOps.expand(sheet.crop(ImageOps.invert(sheet).getbbox()), 6, "white")
        (PAGE.parent / file).parent.mkdir(exist_ok=True)
        raised.quantize(GREYS).save(PAGE.parent / file, optimize=True, bits=2)


if __name__ == "__main__":
    main()
