import cv2
import numpy as np
import pytest
from PIL import Image

from tacbatch.artwork import Photograph
from tacbatch.errors import Declined


def photograph(width, height, grey=False):
    random = np.random.default_rng(1)
    scene = cv2.resize(
        random.uniform(30, 220, (9, 12, 1 if grey else 3)), (width, height), interpolation=cv2.INTER_CUBIC
    )
    grain = cv2.resize(random.normal(0, 7, (height // 3, width // 3)), (width, height))
    return Image.fromarray((scene + (grain if grey else grain[..., None])).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize("grey", [False, True])
def test_a_photograph_is_never_traced(art, trace, grey):
    figure = art()
    figure.image.paste(photograph(1440, 1080, grey))
    with pytest.raises(Photograph):
        trace(figure, "A diagram of a cow")


def test_a_photograph_beside_a_drawing_is_left_out_and_said_to_be(art, trace):
    figure = art().circle(340, 180, 120)
    figure.image.paste(photograph(480, 600), (60, 240))
    traced = trace(figure)
    assert (
        len(traced.drawing.lines) == 1
        and "photograph (left)" in traced.doubts
        and "photograph" in traced.notes
    )


def test_a_labelled_photograph_is_still_a_photograph(art, trace):
    figure = art()
    figure.image.paste(photograph(600, 600), (90, 240))
    with pytest.raises(Photograph):
        trace(
            figure.line((150, 150), (370, 40))
            .text(375, 40, "Petal", "lm")
            .line((150, 220), (370, 330))
            .text(375, 330, "Stem", "lm")
        )


def test_one_picture_of_two_that_cannot_be_drawn_is_named(art, trace):
    assert (
        "Picture 1 of 2 is left out. The art is blank" in trace([art(), art().circle(200, 180, 120)]).doubts
    )


def equation(art):
    return (
        art(260, 90)
        .text(70, 45, "2x + 7 =", size=24)
        .text(170, 25, "15", size=24)
        .line((150, 45), (190, 45))
        .text(170, 66, "4", size=24)
    )


def table(art):
    figure = art(400, 170)
    for (row, column), text in zip(
        np.ndindex(3, 3), ["Name", "Age", "Height", "Ann", "12", "150", "Ben", "14", "162"], strict=True
    ):
        figure.box(20 + 120 * column, 20 + 42 * row, 140 + 120 * column, 62 + 42 * row).text(
            80 + 120 * column, 41 + 42 * row, text
        )
    return figure


def qr_code(art):
    figure = art(200, 200)
    code = cv2.QRCodeEncoder.create().encode("a short address")
    figure.image.paste(Image.fromarray(code).resize((540, 540), Image.Resampling.NEAREST), (30, 30))
    return figure


def dialog(art):
    figure = art().box(20, 20, 460, 340, "gainsboro").text(120, 60, "Output folder")
    return (
        figure.box(230, 280, 320, 320, "white")
        .text(275, 300, "OK")
        .box(340, 280, 440, 320, "white")
        .text(390, 300, "Cancel")
    )


@pytest.mark.parametrize(
    ("draw", "needs"),
    [(equation, "maths code"), (table, "braille table"), (qr_code, "web address"), (dialog, "screenshot")],
)
def test_what_is_no_picture_is_declined_with_what_it_needs(art, trace, draw, needs):
    with pytest.raises(Declined, match=needs):
        trace(draw(art))
