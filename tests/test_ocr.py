import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tacbatch import ocr


def test_lines_come_from_the_top_with_their_boxes():
    page = Image.new("RGB", (480, 160), "white")
    for y, text in ((20, "Figure 3.2 A spotted cow"), (100, "Cows eat grass")):
        ImageDraw.Draw(page).text((30, y), text, "black", ImageFont.load_default(28))
    first, second = ocr.read(np.array(page), 480)
    assert (first.text, second.text) == ("Figure 3.2 A spotted cow", "Cows eat grass")
    assert 15 < first.box[0] < 35 and first.box[3] < second.box[1]


def test_a_blank_page_has_no_text():
    assert ocr.read(np.full((64, 64, 3), 255, np.uint8), 64) == []
