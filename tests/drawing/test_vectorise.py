import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tacbatch.drawing.curves import circle, fit
from tacbatch.drawing.model import Drawing
from tacbatch.drawing.vectorise import vectorise


def paper():
    return np.zeros((256, 256), np.uint8)


def stroked(*paths, closed=False):
    return cv2.polylines(paper(), [np.array(path, np.int32) for path in paths], closed, 1, 4)


def test_blank_paper_gives_an_empty_drawing():
    assert vectorise(paper()) == Drawing()


@given(st.floats(0, np.pi))
def test_a_straight_stroke_at_any_angle_is_one_straight_centre_line(angle):
    reach = 100 * np.array([np.cos(angle), np.sin(angle)])
    ends = [128 - reach, 128 + reach]
    (line,) = vectorise(stroked(ends)).lines
    assert len(line.points) == 2
    assert shapely.hausdorff_distance(shapely.LineString(line.points), shapely.LineString(ends)) < 4


def test_a_circle_stays_round_and_closed():
    (line,) = vectorise(cv2.circle(paper(), (128, 128), 80, 1, 4)).lines
    assert line.points[0] == line.points[-1]
    assert np.hypot(*(np.array(line.points) - 128).T) == pytest.approx(80, abs=0.7)


def test_a_triangle_keeps_exactly_its_three_corners():
    corners = [(30, 220), (225, 200), (100, 30)]
    (line,) = vectorise(stroked(corners, closed=True)).lines
    assert len(line.points) == 4
    assert shapely.hausdorff_distance(shapely.MultiPoint(line.points), shapely.MultiPoint(corners)) < 2.5


@pytest.mark.parametrize("rise", [100, 50, 25])
def test_lines_run_through_a_crossing(rise):
    drawing = vectorise(stroked([(28, 128 - rise), (228, 128 + rise)], [(28, 128 + rise), (228, 128 - rise)]))
    assert [len(line.points) for line in drawing.lines] == [2, 2]
    assert all(shapely.LineString(line.points).length > 195 for line in drawing.lines)


def test_a_branch_ends_on_the_line_it_meets():
    bar, stem = vectorise(stroked([(20, 60), (230, 60)], [(120, 60), (150, 220)])).lines
    assert shapely.LineString(bar.points).distance(shapely.LineString(stem.points)) < 0.05


@pytest.mark.parametrize("radius", [18, 60])
def test_a_patch_is_an_outlined_area_and_an_eye_is_a_dot(radius):
    ink = stroked([(10, 10), (245, 10), (245, 245), (10, 245)], closed=True)
    cv2.circle(ink, (150, 150), radius, 1, -1)
    cv2.circle(ink, (50, 50), 5, 1, -1)
    drawing = vectorise(ink)
    (area,) = drawing.areas
    assert shapely.Polygon(area.outline).area == pytest.approx(np.pi * (radius - 1.5) ** 2, rel=0.12)
    assert area.outline in [line.points for line in drawing.lines]
    assert [point.at for point in drawing.points] == [(50, 50)]


@given(st.integers(0, 10_000), st.floats(0.2, 0.8))
def test_any_mask_gives_finite_lines(seed, share):
    noise = cv2.resize(np.random.default_rng(seed).random((10, 10)), (48, 48), interpolation=cv2.INTER_CUBIC)
    for line in vectorise(noise < share).lines:
        assert len(line.points) > 1
        assert np.isfinite(line.points).all()


def test_a_square_patch_is_outlined():
    """Cropped, it has ink in its first corner, on which potrace-py loops for ever."""
    ink = stroked([(10, 10), (245, 10), (245, 245), (10, 245)], closed=True)
    ink[100:130, 100:130] = 1
    (area,) = vectorise(ink).areas
    assert shapely.Polygon(area.outline).area == pytest.approx(27**2, rel=0.15)


@pytest.mark.parametrize("thickness", [3, 4, 5, 6])
def test_an_exactly_diagonal_stroke_is_not_eaten(thickness):
    y, x = np.mgrid[:256, :256]
    (line,) = vectorise((x - y >= 0) & (x - y < thickness) & (x + y > 100) & (x + y < 400)).lines
    assert shapely.LineString(line.points).length > 200


def test_many_strokes_meet_without_a_blot():
    ways = [np.array([np.cos(turn), np.sin(turn)]) for turn in np.arange(3) * np.pi / 3]
    drawing = vectorise(stroked(*([128 - 100 * way, 128 + 100 * way] for way in ways)))
    assert not drawing.areas
    assert sum(shapely.LineString(line.points).length for line in drawing.lines) == pytest.approx(
        600, rel=0.03
    )


def test_a_path_there_and_back_is_not_closed_into_a_circle():
    arc = circle(np.zeros(2), 60, 0, 0.5)
    assert np.ptp(fit(np.vstack([arc, arc[::-1]]), 4, closed=True), axis=0).max() < 35
