import numpy as np
import pytest

from tacbatch import ocr
from tacbatch.artwork import fidelity, spelling
from tacbatch.artwork.ink import Scale
from tacbatch.artwork.parts import Parts, Trace
from tacbatch.artwork.picture import open_picture
from tacbatch.artwork.reading import read_text


def test_lone_letters_signs_scripts_and_turned_titles_are_read_and_lifted_out(art):
    figure = art().text(120, 60, "P", size=22).text(300, 60, "-12", size=22)
    figure.text(120, 200, "CO", "rs", 22).text(121, 205, "2", "ls", 14).text(300, 200, "m", "rs", 22).text(
        301, 191, "3", "ls", 14
    )
    title = art(200, 30).text(100, 15, "Temperature (°C)").image.rotate(90, expand=True)
    figure.image.paste(title, (30, 300))
    text = read_text(open_picture(figure.artwork()), "")
    assert {word.text for word in text.words} == {"P", "−12", "CO₂", "m³", "Temperature (°C)"}
    assert text.rgb.min() > 215


def test_a_label_that_two_passes_read_differently_is_named(art, trace, monkeypatch):
    readings = iter(["Qd", "PO"] * 9)
    monkeypatch.setattr(ocr, "recognise", lambda line: (next(readings), 0.99))
    assert '"Qd" (also read as "PO")' in trace(art().circle(200, 180, 120).text(400, 180, "Qd")).doubts


@pytest.mark.parametrize(
    ("read", "context", "meant"),
    [
        ("lon-ion", "", "Ion-ion"),
        ("long", "", "long"),
        ("Solution of HCI", "", "Solution of HCl"),
        ("95% CI", "", "95% CI"),
        ("1O", "", "10"),
        ("-4", "", "−4"),
        ("1-23", "", "1-23"),
        ("Ce1l wall", "The cell wall is rigid.", "Cell wall"),
    ],
)
def test_confident_mistakes_are_mended(read, context, meant):
    assert spelling.mend(read, context) == meant


def test_lost_and_invented_linework_are_measured_and_placed():
    rgb = np.full((400, 400, 3), 255, np.uint8)
    rgb[49:52, 50:350] = rgb[349:352, 50:350] = 0
    top, middle = (Trace(np.array([(50.0, y), (350, y)]), 3, np.zeros(3)) for y in (50, 200))
    match = fidelity.compare(rgb, Parts([top, middle]), Scale(4, 1))
    assert (match.kept, match.invented) == pytest.approx((0.5, 0.5), abs=0.02)
    lost, invented = fidelity.doubts_about(match, [], rgb.shape)
    assert "Only 50%" in lost and "bottom" in lost and "follow nothing" in invented
