import numpy as np
import pytest

from tacbatch.artwork.scales import find_rulers
from tacbatch.artwork.words import Word


def axes(figure, top=50, step=10, grid=True):
    """An upright scale from 0 at y = 300 to `top` at y = 50."""
    for value in range(0, top + 1, step):
        y = 300 - 250 * value / top
        figure.text(58, y, str(value), "rm", 14).line(
            (64, y), (450 if grid else 70, y), colour="silver" if grid else "black", width=1
        )
    return figure.line((70, 50), (70, 300), (450, 300))


def reader(drawing, axis):
    """Turns a place on the sheet into a value, by the sheet's own axis labels."""
    side = "below" if axis == 0 else "left"
    ticks = [
        (label.at[axis], float(label.text.replace("−", "-")))
        for label in drawing.labels
        if label.side == side and label.role == "value"
    ]
    return np.poly1d(np.polyfit(*zip(*ticks, strict=True), 1))


def test_grouped_bars_keep_their_values_names_and_legend(art, trace):
    figure = axes(art(560, 360))
    for x, name, values in ((100, "Spring", (20, 35)), (220, "Summer", (45, 10)), (340, "Autumn", (30, 25))):
        for offset, value, colour in zip((0, 40), values, ("steelblue", "orange"), strict=True):
            figure.box(x + offset, 300 - 5 * value, x + offset + 40, 299, colour, None)
        figure.text(x + 40, 316, name, size=14)
    for y, name, colour in ((100, "Boys", "steelblue"), (125, "Girls", "orange")):
        figure.box(470, y - 7, 484, y + 7, colour, None).text(492, y, name, "lm", 14)
    traced = trace(figure)
    drawing, value = traced.drawing, reader(traced.drawing, 1)
    tops = [
        value(min(y for _, y in area.outline))
        for area in sorted(drawing.areas, key=lambda area: area.outline[0])
    ]
    assert tops == pytest.approx([20, 35, 45, 10, 30, 25], abs=0.3)
    assert [entry.text for entry in drawing.key] == ["Boys", "Girls"]
    assert {"Spring", "Summer", "Autumn"} <= set(traced.composed.labels) and not traced.doubts


def test_a_line_graph_is_rebuilt_clear_of_its_grid_and_a_level_line_is_data(art, trace):
    figure = axes(art())
    for value in range(5):
        figure.text(70 + 95 * value, 316, str(2 * value), size=14).line(
            (70 + 95 * value, 50), (70 + 95 * value, 305), colour="silver", width=1
        )
    figure.line((70, 50), (70, 300), (450, 300)).text(260, 345, "Time in hours")
    figure.line((70, 275), (260, 100), (450, 225), colour="navy", width=3).line(
        (70, 175), (450, 175), colour="red", width=3
    )
    drawing = trace(figure).drawing
    x, y = reader(drawing, 0), reader(drawing, 1)
    level, peaked = sorted(
        (np.array(line.points) for line in drawing.lines if line.role == "data"),
        key=lambda p: np.ptp(p[:, 1]),
    )
    assert y(level[:, 1]) == pytest.approx(25, abs=0.4)
    summit = peaked[peaked[:, 1].argmin()]
    assert (x(summit[0]), y(summit[1])) == pytest.approx((4, 40), abs=0.5)
    assert "Time in hours" in [label.text for label in drawing.labels]


def test_a_pie_whose_label_disagrees_with_its_sector_is_doubted(art, trace):
    figure = art()
    for start, stop, colour in ((-90, 0, "gold"), (0, 180, "teal"), (180, 270, "orchid")):
        figure.pen.pieslice((360, 180, 1080, 900), start, stop, colour)
    traced = trace(figure.text(385, 70, "Rent 25%").text(240, 325, "Food 50%").text(85, 70, "Travel 45%"))
    assert traced.drawing.exact
    assert '"Travel 45%"' in traced.doubts and "Rent" not in traced.doubts


def row(*texts):
    return [Word(text, (90 + 100 * n, 200, 110 + 100 * n, 220), 20) for n, text in enumerate(texts)]


def test_arithmetic_mends_a_lost_minus_sign():
    (ruler,) = find_rulers(row("−4", "2", "0", "2", "4", "6"), np.zeros((300, 800)), 0)
    assert (len(ruler.words), ruler.value(200)) == (6, pytest.approx(-2))


@pytest.mark.parametrize("texts", [("1", "10", "100", "1000"), ("0", "10", "20", "70", "40", "50")])
def test_a_log_axis_or_a_wrong_value_is_no_even_scale(texts):
    assert find_rulers(row(*texts), np.zeros((300, 800)), 0) == []
