from dataclasses import replace

import numpy as np
import pytest
import shapely

from tacbatch.drawing.model import Area, Arrow, Drawing, Label, Line, Point
from tacbatch.drawing.simplify import Spacing, simplify
from tests.sheets.kit import circle, compose, errors, rectangle

SPACING = Spacing(clear=3.1, lines=4.4, dot=3.2, head=8.0)
BODY = circle(50, 50, 50, 96)


def simplified(*paths, **rest):
    return simplify(Drawing(lines=tuple(map(Line, paths)), **rest), SPACING)


def lines(result):
    return [shapely.LineString(line.points) for line in result.drawing.lines]


def enclosed(result):
    """The areas that the raised lines close in, largest first."""
    ink = shapely.union_all(lines(result)).buffer(0.65)
    return sorted(
        (shapely.Polygon(hole).area for part in shapely.get_parts(ink) for hole in part.interiors),
        reverse=True,
    )


def test_a_clean_drawing_is_left_as_it_is():
    drawing = Drawing(lines=(Line(BODY), Line(((0, 50), (100, 50)), "detail")))
    result = simplify(drawing, SPACING)
    assert (result.drawing, result.loss, result.notes, result.doubts) == (drawing, 0, (), ())


@pytest.mark.parametrize("missing", [1, 2])
def test_a_break_in_an_outline_is_closed(missing):
    assert enclosed(simplified(BODY[:-missing])) == [pytest.approx(7650, rel=0.02)]


def test_a_wide_opening_stays_open():
    assert enclosed(simplified(BODY[:-6])) == []


def test_a_line_that_nearly_reaches_another_is_joined_to_it():
    assert len(enclosed(simplified(BODY, ((2, 50), (97, 50))))) == 2


def test_a_short_line_that_stands_off_is_drawn_back_and_not_joined():
    body, hand = lines(simplified(BODY, ((80, 50), (96.5, 50))))
    assert body.distance(hand) >= 4.4


def test_specks_and_stubs_go_without_a_doubt():
    result = simplified(BODY, ((30, 30), (32, 31)), ((100, 50), (102, 50)))
    assert [line.points for line in result.drawing.lines] == [BODY]
    assert not result.doubts


@pytest.mark.parametrize(
    "eye",
    [
        {"lines": (Line(BODY), Line(circle(30, 30, 2)))},
        {"points": (Point((30, 30)),)},
        {"areas": (Area(circle(30, 30, 2)),)},
    ],
)
def test_an_eye_is_kept_as_a_dot(eye):
    drawing = simplify(Drawing(**{"lines": (Line(BODY),)} | eye), SPACING).drawing
    assert [(point.at, point.role) for point in drawing.points] == [(pytest.approx((30, 30)), "feature")]
    assert (len(drawing.lines), drawing.areas) == (1, ())


def test_an_eye_near_the_outline_moves_inwards_and_leaves_it_closed():
    result = simplified(BODY, points=(Point((3, 50)),))
    assert 5.3 < result.drawing.points[0].at[0] < 8
    assert result.drawing.lines[0].points == BODY


def test_near_parallel_lines_are_eased_apart_and_stay_straight():
    result = simplified(((0, 0), (60, 0)), ((0, 2.5), (60, 2.5)))
    one, other = lines(result)
    assert one.distance(other) >= 4.4
    assert max(np.ptp(np.array(line.coords)[:, 1]) for line in (one, other)) < 0.01
    assert not result.doubts


def test_a_thin_limb_is_widened_and_stays_closed():
    result = simplified(((0, 0), (60, 0), (60, 30), (32, 30), (32, 70), (29, 70), (29, 30), (0, 30), (0, 0)))
    across = lines(result)[0].intersection(shapely.LineString([(0, 50), (60, 50)]))
    assert across.bounds[2] - across.bounds[0] >= 4.4
    assert len(enclosed(result)) == 1


def test_a_doubled_line_becomes_one_and_both_regions_stay_closed():
    result = simplified(rectangle(0, 0, 50, 50), rectangle(51, 0, 50, 50))
    assert (
        len(shapely.get_parts(shapely.union_all(lines(result)) & shapely.LineString([(40, 25), (60, 25)])))
        == 1
    )
    assert len([area for area in enclosed(result) if area > 2000]) == 2


def test_dense_hatching_is_thinned_with_a_doubt_and_a_note():
    hatching = [((x, 0), (x, 60)) for x in np.arange(1.5, 60, 1.5)]
    result = simplified(rectangle(0, 0, 60, 60), *hatching)
    assert result.loss > 0.4
    assert "merged or left out" in result.doubts[0]
    assert result.notes
    assert not errors(compose(Drawing(lines=result.drawing.lines, exact=True)).findings)


def test_losing_one_line_of_a_labelled_diagram_is_a_doubt():
    bond = [((30, 50), (50, 50)), ((30, 51), (50, 51))]
    assert not simplified(BODY, *bond).doubts
    assert simplified(BODY, *bond, labels=(Label("ring", (100, 50)),)).doubts


def test_a_label_follows_its_line_and_one_whose_part_goes_is_named():
    labels = (Label("wall", (30, 2.5)), Label("pore", (30, 40)))
    result = simplified(((0, 0), (60, 0)), ((0, 2.5), (60, 2.5)), ((29, 40), (31, 40)), labels=labels)
    assert lines(result)[1].distance(shapely.Point(result.drawing.labels[0].at)) < 0.01
    assert "“pore”" in result.doubts[0]


def test_lines_that_carry_values_never_move():
    data = Line(((0, 0), (60, 0)), "data")
    result = simplify(Drawing(lines=(data, Line(((0, 2.5), (80, 2.5))))), SPACING)
    assert result.drawing.lines[0] == data
    assert shapely.distance(*lines(result)) >= 4.4


def test_an_arrow_stops_short_of_its_target():
    result = simplified(BODY, arrows=(Arrow(Line(((140, 50), (100, 50)))),))
    assert 104.4 <= result.drawing.arrows[0].shaft.points[-1][0] < 105.5


def test_a_dense_grid_keeps_every_third_line():
    grid = tuple(Line(((x, 0), (x, 40)), "grid") for x in range(0, 40, 4))
    result = simplify(Drawing(lines=grid), SPACING)
    assert result.drawing.lines == grid[::3]
    assert result.notes == ("Some grid lines are left out.",)


def test_a_head_in_the_course_of_a_line_stays_joined_to_it():
    arrow = Arrow(Line(((0, 0), (40, 0))))
    assert simplified(((40, 0), (80, 0)), arrows=(arrow,)).drawing.arrows == (arrow,)


@pytest.mark.parametrize("apart", [2, 4.5, 6])
def test_lines_and_other_arrows_make_room_for_an_arrow_and_its_head(apart):
    arrows = (Arrow(Line(((0, 0), (40, 0)))), Arrow(Line(((20, -3), (-30, -3)))))
    drawing = simplified(((-30, apart), (70, apart)), arrows=arrows).drawing
    assert [len(arrow.shaft.points) for arrow in drawing.arrows] == [2, 2]
    assert not errors(compose(replace(drawing, exact=True)).findings)


def test_losing_most_of_the_spots_is_a_doubt():
    spots = tuple(Area(circle(50 + dx, 50 + dy, 0.4)) for dx in (0, 1.7) for dy in (0, 1.7))
    assert not simplified(BODY, areas=spots[:1]).doubts
    assert "spots" in simplified(BODY, circle(51, 51, 4), areas=spots).doubts[0]


def test_close_congruence_ticks_are_parted_and_all_kept():
    ticks = tuple(Line(((x, -2.5), (x, 2.5)), "mark") for x in (29, 31.5))
    result = simplify(Drawing(lines=(Line(((0, 0), (60, 0))), *ticks)), SPACING)
    assert [line.length for line in lines(result)[1:]] == pytest.approx([5, 5])
    assert not errors(compose(replace(result.drawing, exact=True)).findings)
