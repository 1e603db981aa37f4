"""Art of our own drawing, through the whole route."""

import numpy as np
import pytest
import shapely

from tacbatch.errors import Declined


def extent(points):
    return np.ptp(np.array(points), axis=0)


def test_a_triangle_has_straight_sides_a_dashed_height_and_its_labels(art, trace):
    figure = art().shape((40, 300), (440, 300), (170, 40)).dashes((170, 44), (170, 298))
    traced = trace(figure.text(240, 322, "12 cm").text(200, 190, "7 cm"))
    (outline,) = [line for line in traced.drawing.lines if not line.dashed]
    (height,) = [line for line in traced.drawing.lines if line.dashed]
    triangle = shapely.Polygon(outline.points)
    assert len(outline.points) < 7 and triangle.area == pytest.approx(triangle.envelope.area / 2, rel=0.02)
    assert shapely.LineString(height.points).distance(shapely.Point(traced.label("7 cm").at)) < 2
    assert traced.label("12 cm").at[1] == pytest.approx(max(y for _, y in outline.points), abs=2)
    assert not traced.doubts


@pytest.mark.parametrize("solid", [True, False])
def test_arrows_keep_their_heads_and_their_direction(art, trace, solid):
    figure = (
        art().box(180, 130, 300, 230).arrow((300, 180), (440, 180), solid).arrow((240, 130), (170, 30), solid)
    )
    drawing = trace(figure).drawing
    ways = sorted(
        tuple(np.sign(np.round(np.subtract(a.shaft.points[-1], a.shaft.points[0]) / 40)))
        for a in drawing.arrows
    )
    assert ways == [(-1, -1), (1, 0)]
    assert len(drawing.lines) == 1 and not drawing.points


def test_solid_and_hollow_points_stay_distinct_and_corners_are_neither(art, trace):
    figure = art(480, 200).line((20, 60), (460, 60), (60, 170))
    figure.circle(140, 60, 6, "black").circle(280, 60, 7, "white")
    assert [point.symbol for point in sorted(trace(figure).drawing.points, key=lambda p: p.at)] == [
        "dot",
        "ring",
    ]


def test_shaded_cells_get_a_texture_and_the_rest_stay_smooth(art, trace):
    figure = art(480, 140)
    for cell in range(4):
        figure.box(40 + 100 * cell, 20, 140 + 100 * cell, 120, "skyblue" if cell < 3 else None)
    drawing = trace(figure).drawing
    whole = extent([point for line in drawing.lines for point in line.points]).prod()
    assert sum(shapely.Polygon(area.outline).area for area in drawing.areas) / whole == pytest.approx(
        0.75, abs=0.03
    )


def test_a_lead_line_is_no_part_of_the_drawing_and_its_label_names_where_it_ends(art, trace):
    figure = art().circle(190, 180, 140, "khaki").circle(190, 180, 40, "plum")
    traced = trace(figure.line((385, 60), (200, 170), width=1.3).text(390, 52, "Nucleus", "lm"))
    label = traced.label("Nucleus")
    inner = min(
        (shapely.Polygon(area.outline) for area in traced.drawing.areas), key=lambda shape: shape.area
    )
    assert label.lead and inner.contains(shapely.Point(label.at))
    assert all(line.points[0] == line.points[-1] for line in traced.drawing.lines)


def test_the_branches_of_a_tree_are_not_taken_for_lead_lines(art, trace):
    figure = art().line((240, 330), (70, 60)).line((240, 330), (410, 60)).line((325, 195), (240, 60))
    for x, name in ((70, "Frog"), (240, "Lizard"), (410, "Bird")):
        figure.text(x, 44, name)
    drawing = trace(figure).drawing
    assert not any(label.lead for label in drawing.labels)
    lines = shapely.MultiLineString([line.points for line in drawing.lines])
    assert lines.length / extent(shapely.get_coordinates(lines))[0] == pytest.approx(798 / 340, rel=0.04)


def test_colour_that_sets_lines_apart_becomes_a_keyed_style(art, trace):
    figure = art().shape((40, 40), (440, 40), (440, 320), (40, 320))
    drawing = trace(
        figure.line((40, 40), (440, 320), colour="red", width=4).line((440, 40), (40, 320))
    ).drawing
    (entry,) = drawing.key
    (styled,) = [line for line in drawing.lines if line.style == entry.which]
    assert "red" in entry.text and np.prod(np.subtract(styled.points[-1], styled.points[0])) > 0


def test_a_coloured_stretch_of_a_line_is_keyed_or_doubted(art, trace):
    figure = art().circle(240, 180, 150)
    figure.pen.arc((270, 90, 1170, 990), 180, 300, "red", 9)
    traced = trace(figure)
    assert "red" in traced.doubts + "".join(entry.text for entry in traced.drawing.key)


def test_a_resistor_and_a_cell_are_enlarged(art, trace):
    teeth = [(222 + 6 * n, 60 + 8 * (-1) ** n) for n in range(6)]
    figure = art().line(
        (236, 300), (60, 300), (60, 60), (219, 60), *teeth, (255, 60), (420, 60), (420, 300), (243, 300)
    )
    traced = trace(figure.line((236, 286), (236, 314)).line((243, 293), (243, 307), width=3))
    wire, *plates = sorted(traced.drawing.lines, key=lambda line: -len(line.points))
    top = np.array([point for point in wire.points if point[1] < extent(wire.points)[1] / 2])
    assert (np.diff(np.sign(np.diff(top[:, 1]))) != 0).sum() >= 6
    assert abs(plates[0].points[0][0] - plates[1].points[0][0]) / extent(wire.points)[0] > 1.5 * 7 / 360
    assert "enlarged" in traced.notes and not traced.drawing.arrows


def test_a_formula_keeps_its_atoms_bonds_and_lone_pairs(art, trace):
    figure = art(360, 120)
    for x, atom in ((90, "O"), (180, "C"), (270, "S")):
        figure.text(x, 60, atom, size=30)
    for x in (110, 200):
        figure.line((x, 56), (x + 50, 56)).line((x, 64), (x + 50, 64))
    figure.circle(85, 38, 2.4, "black").circle(95, 38, 2.4, "black")
    traced = trace(figure, "A Lewis structure with an oxygen atom.")
    assert [label.text for label in sorted(traced.drawing.labels, key=lambda label: label.at)] == [
        "O",
        "C",
        "S",
    ]
    assert (len(traced.drawing.lines), len(traced.drawing.points)) == (4, 2)
    assert not [finding for finding in traced.composed.findings if finding.level == "error"]


def test_lettered_panels_get_a_sheet_each(art, trace):
    figure = (
        art(520, 260).circle(130, 110, 85).box(320, 30, 490, 195).text(130, 228, "(a)").text(405, 228, "(b)")
    )
    first, second = trace(figure).drawings
    assert (first.heading, second.heading) == ("(a)", "(b)")
    assert len(first.lines[0].points) > 20 and len(second.lines[0].points) == 5


def test_things_to_count_stay_on_one_sheet(art, trace):
    figure = art(480, 120)
    for x in range(60, 480, 90):
        figure.circle(x, 60, 32, "tomato")
    assert len(trace(figure).drawing.areas) == 5


def test_dense_art_is_split_after_an_overview(art, trace):
    figure = art(900, 720)
    for row, column in np.ndindex(4, 5):
        for inset in (0, 11):
            figure.box(
                20 + 175 * column + inset,
                20 + 175 * row + inset,
                170 + 175 * column - inset,
                170 + 175 * row - inset,
            )
    figure.line((10, 95), (890, 95))
    traced = trace(figure)
    assert [d.heading for d in traced.drawings] == [
        "Overview",
        "Top left",
        "Top right",
        "Bottom left",
        "Bottom right",
    ]
    assert "too dense" in traced.doubts


def test_print_size_is_exact(art, trace):
    drawing = trace(art().box(40, 40, 440, 240).artwork(size_mm=(120, 90)), print_size=True).drawing
    assert drawing.exact and extent(drawing.lines[0].points) == pytest.approx((100, 50), abs=0.3)


def test_print_size_needs_a_known_size_that_fits(art, trace):
    figure = art().box(40, 40, 440, 240)
    with pytest.raises(Declined, match="size is unknown"):
        trace(figure, print_size=True)
    with pytest.raises(Declined, match="larger paper"):
        trace(figure.artwork(size_mm=(480, 360)), print_size=True)
