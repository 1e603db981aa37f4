"""Each family over its documented range: the sheet passes the checker, and gives the values back."""

import itertools
import math
import os

import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

sampled = settings(max_examples=int(os.environ.get("DIAGRAM_EXAMPLES", "12")))
papers = st.sampled_from(["11.5x11", "letter", "a4"])
words = st.sampled_from(
    ["cats", "dogs", "fish", "rabbits", "ice cream", "Mon", "walk", "bus", "red", "other"]
)
pairs = st.tuples(st.integers(-6, 6), st.integers(-6, 6))


def bearing(start, end):
    return math.degrees(math.atan2(start[1] - end[1], end[0] - start[0])) % 360


def clean(feel, text, paper="11.5x11"):
    felt = feel(text, paper)
    assert felt.faults == []
    return felt


@sampled
@given(st.integers(-20, 20), st.integers(2, 20), st.data(), papers)
def test_a_point_lies_at_its_value_on_a_number_line(feel, low, span, data, paper):
    value = data.draw(st.integers(low * 4, (low + span) * 4)) / 4
    felt = clean(feel, f"number line from {low} to {low + span}, point at {value}", paper)
    [((x, _), solid)] = felt.points()
    assert solid and felt.scale(0)(x) == approx(value, abs=0.01)


@sampled
@given(st.integers(-4, 4), st.sampled_from(["<", "≤", ">", "≥"]), papers)
def test_an_inequality_runs_the_right_way_from_the_right_kind_of_end(feel, end, relation, paper):
    felt = clean(feel, f"number line from -5 to 5 showing x {relation} {end}", paper)
    [((x, _), solid)] = felt.points()
    assert felt.scale(0)(x) == approx(end, abs=0.01)
    assert solid == (relation in "≤≥")
    assert (shapely.LineString(felt.paths("data")[0]).centroid.x > x) == (relation in ">≥")


@sampled
@given(st.lists(pairs, min_size=1, max_size=4, unique=True), st.integers(6, 10), papers)
def test_points_lie_at_their_coordinates(feel, points, reach, paper):
    assume(all(math.dist(a, b) >= 2 for a, b in itertools.combinations(points, 2)))
    listed = ", ".join(f"{name}({x}, {y})" for name, (x, y) in zip("ABCD", points, strict=False))
    felt = clean(feel, f"coordinate plane from -{reach} to {reach} with points {listed}", paper)
    across, up = felt.scale(0), felt.scale(1)
    assert sorted((round(across(x), 1), round(up(y), 1)) for (x, y), _ in felt.points()) == sorted(points)


@sampled
@given(st.integers(-2, 2), st.integers(-3, 3), st.integers(-4, 4), papers)
def test_a_curve_satisfies_its_formula(feel, a, b, c, paper):
    assume(a == 0 or abs(c - b * b / 4 / a) % 20 > 0.7)
    felt = clean(feel, f"graph of y = {a}x^2 + {b}x + {c}, axes from -7 to 7", paper)
    across, up = felt.scale(0), felt.scale(1)
    points = [(across(x), up(y)) for path in felt.paths("data") for x, y in path]
    assert points and all(y == approx(a * x * x + b * x + c, abs=0.06) for x, y in points)


@pytest.mark.parametrize(
    ("formula", "gaps"),
    [
        ("1/(x - 0.37)", [0.37]),
        ("0.001/(x - 1.01) + 2", [1.01]),
        ("abs(x - 1)/(x - 1)", [1]),
        ("tan(x)", [math.pi / 2]),
    ],
)
def test_no_line_crosses_a_pole_or_a_jump(feel, formula, gaps):
    felt = feel(f"graph of y = {formula}, axes from -3 to 3")
    across, up = felt.scale(0), felt.scale(1)
    for path in felt.paths("data"):
        xs = [across(x) for x, _ in path]
        assert not any(min(xs) < gap - 0.02 and gap + 0.02 < max(xs) for gap in gaps)
        assert all(-3.01 < up(y) < 3.01 for _, y in path)


def test_a_hole_in_a_graph_is_an_open_circle(feel):
    felt = clean(feel, "graph of y = (x^2-1)/(x-1)")
    [((x, y), solid)] = felt.points()
    assert not solid and (felt.scale(0)(x), felt.scale(1)(y)) == approx((1, 2), abs=0.01)


@sampled
@given(st.integers(-2, 2), st.integers(-3, 3), st.sampled_from(["<", "≤", ">", "≥"]))
def test_an_inequality_is_shaded_on_its_own_side(feel, slope, offset, relation):
    assume(slope or offset)
    felt = clean(feel, f"graph of y {relation} {slope}x + {offset}")
    across, up = felt.scale(0), felt.scale(1)
    above = {up(y) > slope * across(x) + offset for (x, y), *_ in felt.paths("texture")}
    assert above == {relation in ">≥"}
    assert any(mark.dash for mark in felt.sheet.marks if mark.role == "data") == (relation in "<>")


@sampled
@given(st.integers(2, 12), st.data(), papers)
def test_a_fraction_circle_has_equal_sectors_and_the_right_number_shaded(feel, parts, data, paper):
    shaded = data.draw(st.integers(0, parts))
    felt = clean(feel, f"circle divided into {parts} equal parts, {shaded} shaded", paper)
    centre = felt.rings()[0].centroid.coords[0]
    spokes = sorted(bearing(*path) for path in felt.paths("detail"))
    assert [b - a for a, b in itertools.pairwise(spokes)] == approx([360 / parts] * (parts - 1), abs=0.1)
    sectors = {(90 - bearing(centre, path[0])) % 360 // (360 / parts) for path in felt.paths("texture")}
    assert len(sectors) == shaded


@sampled
@given(st.integers(2, 12), st.data(), papers)
def test_a_fraction_bar_is_shaded_to_its_fraction(feel, parts, data, paper):
    shaded = data.draw(st.integers(1, parts))
    felt = clean(feel, f"fraction bar showing {shaded}/{parts}", paper)
    left, _, right, _ = felt.rings()[0].bounds
    assert len(felt.paths("detail")) == parts - 1
    assert (
        len({int((path[0][0] - left) / (right - left) * parts) for path in felt.paths("texture")}) == shaded
    )


@sampled
@given(st.integers(1, 10), st.integers(1, 10), st.data(), papers)
def test_a_grid_has_its_rows_columns_and_shaded_squares(feel, rows, columns, data, paper):
    shaded = data.draw(st.integers(0, rows * columns))
    felt = clean(feel, f"{rows} by {columns} grid with {shaded} squares shaded", paper)
    left, top, right, bottom = felt.rings()[0].bounds
    cell = (right - left) / columns
    assert (bottom - top) / cell == approx(rows)
    assert len({((x - left) // cell, (y - top) // cell) for (x, y), *_ in felt.paths("texture")}) == shaded


@sampled
@given(st.integers(10, 30), st.integers(10, 30), papers)
def test_a_tape_is_cut_in_the_ratio_of_its_parts(feel, first, second, paper):
    felt = clean(feel, f"bar model: parts {first} and {second}, whole {first + second}", paper)
    left, _, right, _ = felt.rings()[0].bounds
    assert (felt.paths("detail")[0][0][0] - left) / (right - left) == approx(
        first / (first + second), abs=0.01
    )


@sampled
@given(st.tuples(*[st.integers(3, 12)] * 3), papers)
def test_a_triangle_has_the_shape_of_its_sides(feel, sides, paper):
    a, b, c = sorted(sides)
    assume(a + b > c and math.acos((b * b + c * c - a * a) / (2 * b * c)) > math.radians(14))
    felt = clean(feel, "triangle ABC with AB = {} cm, BC = {} cm and CA = {} cm".format(*sides), paper)
    corners = [shapely.Point(xy) for xy in felt.rings()[0].exterior.coords[:3]]
    named = [min(corners, key=felt.label(name).distance) for name in "ABC"]
    drawn = [named[i].distance(named[(i + 1) % 3]) for i in range(3)]
    assert [side / drawn[0] for side in drawn] == approx([side / sides[0] for side in sides], rel=0.01)


@sampled
@given(st.integers(15, 345), papers)
def test_an_angle_measures_what_it_says(feel, size, paper):
    felt = clean(feel, f"an angle of {size} degrees", paper)
    assert sorted(bearing(path[0], path[-1]) for path in felt.paths("outline")) == approx([0, size], abs=0.1)


@sampled
@given(st.integers(2, 10), st.integers(2, 10), papers)
def test_a_rectangle_keeps_its_proportions(feel, width, height, paper):
    left, top, right, bottom = clean(feel, f"rectangle {width} cm by {height} cm", paper).rings()[0].bounds
    assert (right - left) / (bottom - top) == approx(width / height)


@sampled
@given(st.integers(2, 6), st.integers(2, 6), st.integers(2, 6), papers)
def test_solids_carry_their_measures_and_a_cuboids_face_is_true(feel, a, b, c, paper):
    felt = clean(feel, f"cuboid {a} m by {b} m by {c} m", paper)
    left, top, right, bottom = felt.rings()[0].bounds
    assert (right - left) / (bottom - top) == approx(a / c)
    assert len(felt.paths("hidden")) == 3
    for solid in ("cylinder", "cone"):
        assert clean(feel, f"{solid} with radius {a} m and height {b + 6} m", paper).labels == {
            f"{a} m",
            f"{b + 6} m",
        }


@sampled
@given(st.integers(1, 6), st.integers(1, 8), papers)
def test_each_group_holds_its_counters(feel, groups, each, paper):
    felt = clean(feel, f"{groups} groups of {each} counters", paper)
    counters = [shapely.Point(xy) for xy, _ in felt.points()]
    assert [sum(map(ring.contains, counters)) for ring in felt.rings()] == [each] * groups


@sampled
@given(st.integers(0, 20), papers)
def test_ten_frames_fill_in_order(feel, many, paper):
    felt = clean(feel, f"two ten frames showing {many}", paper)
    counters = [shapely.Point(xy) for xy, _ in felt.points()]
    assert [sum(map(ring.contains, counters)) for ring in felt.rings()] == [min(many, 10), max(many - 10, 0)]


@sampled
@given(st.integers(1, 999), papers)
def test_base_ten_blocks_add_up_to_their_number(feel, number, paper):
    sides = [
        (r - left, b - t)
        for left, t, r, b in (
            ring.bounds for ring in clean(feel, f"base-ten blocks showing {number}", paper).rings()
        )
    ]
    assert min(map(min, sides)) >= 10 - 1e-6
    assert sum(10 ** sum(side > 11 for side in pair) for pair in sides) == number


@sampled
@given(st.dictionaries(words, st.integers(5, 100), min_size=2, max_size=7), papers)
def test_each_bar_is_as_long_as_its_value(feel, data, paper):
    felt = clean(feel, "bar chart: " + ", ".join(f"{name} {value}" for name, value in data.items()), paper)
    bars = [ring.bounds for ring in felt.rings()]
    level = len({round(bar[0]) for bar in bars}) == 1
    ends = [felt.scale(0)(bar[2]) if level else felt.scale(1)(bar[1]) for bar in bars]
    assert ends == approx(list(data.values()), abs=0.05)


@sampled
@given(st.dictionaries(words, st.integers(2, 10), min_size=2, max_size=6), papers)
def test_each_sector_has_its_share_of_the_pie(feel, data, paper):
    felt = clean(feel, "pie chart: " + ", ".join(f"{name} {value}" for name, value in data.items()), paper)
    turns = [*sorted(round(90 - bearing(*path), 6) % 360 for path in felt.paths("detail")), 360]
    assert [b - a for a, b in itertools.pairwise(turns)] == approx(
        [360 * v / sum(data.values()) for v in data.values()], abs=0.1
    )


@sampled
@given(st.lists(st.integers(1, 10), min_size=2, max_size=6), papers)
def test_line_graphs_and_histograms_give_their_values_back(feel, values, paper):
    felt = clean(
        feel, "line graph: " + ", ".join(f"{2000 + i}: {value}" for i, value in enumerate(values)), paper
    )
    assert [felt.scale(1)(y) for (_, y), _ in felt.points()] == approx(values, abs=0.01)
    felt = clean(
        feel, "histogram: " + ", ".join(f"{i * 5}-{i * 5 + 5}: {n}" for i, n in enumerate(values)), paper
    )
    assert [felt.scale(1)(ring.bounds[1]) for ring in felt.rings()] == approx(values, abs=0.01)


@sampled
@given(st.lists(st.integers(0, 20), min_size=5, max_size=5, unique=True), papers)
def test_a_box_plot_stands_over_its_five_numbers(feel, five, paper):
    five.sort()
    felt = clean(feel, "box plot: min {}, Q1 {}, median {}, Q3 {}, max {}".format(*five), paper)
    places = {round(felt.scale(0)(x), 1) for path in felt.paths("outline", "data") for x, _ in path}
    assert sorted(places) == five


@sampled
@given(st.integers(40, 100), st.sampled_from([5, 10]), st.sampled_from([-1.5, -1, 0, 0.5, 1, 2]), papers)
def test_a_normal_curve_peaks_at_its_mean_and_is_shaded_past_the_cut(feel, mean, spread, z, paper):
    cut = mean + z * spread
    felt = clean(
        feel, f"normal curve with mean {mean} and standard deviation {spread}, shaded above {cut}", paper
    )
    across = felt.scale(0)
    assert across(min(felt.paths("data")[0], key=lambda xy: xy[1])[0]) == approx(mean, abs=0.1)
    assert cut < min(across(path[0][0]) for path in felt.paths("texture")) < cut + spread / 2


@sampled
@given(st.lists(words, min_size=3, max_size=6, unique=True), st.sampled_from(["flow chart", "cycle"]), papers)
def test_each_arrow_leads_from_one_box_to_the_next(feel, names, kind, paper):
    felt = clean(feel, f"{kind}: " + " -> ".join(names), paper)
    boxes = felt.rings()
    assert len(boxes) == len(names)
    shafts = [path for path in felt.paths("outline") if path[0] != path[-1]]

    def nearest(end):
        return min(range(len(boxes)), key=lambda i: boxes[i].distance(shapely.Point(end)))

    expected = [(i, (i + 1) % len(names)) for i in range(len(names) - (kind != "cycle"))]
    assert sorted((nearest(path[0]), nearest(path[-1])) for path in shafts) == expected


@sampled
@given(st.lists(st.integers(1, 99), min_size=4, max_size=4, unique=True), papers)
def test_each_count_lies_in_its_region_of_a_venn_diagram(feel, counts, paper):
    text = "Venn diagram of cats and dogs: cats only {}, both {}, dogs only {}, neither {}".format(*counts)
    felt = clean(feel, text, paper)
    cats, dogs = sorted(
        (ring for ring in felt.rings() if len(ring.exterior.coords) > 5), key=felt.label("cats").distance
    )
    inside = [(cats.contains(felt.label(str(n))), dogs.contains(felt.label(str(n)))) for n in counts]
    assert inside == [(True, False), (True, True), (False, True), (False, False)]


@sampled
@given(st.lists(st.integers(190, 200), min_size=2, max_size=6, unique=True), papers)
def test_a_timeline_is_to_scale(feel, decades, paper):
    felt = clean(feel, "timeline: " + "; ".join(f"{decade}0 a new invention" for decade in decades), paper)
    ys, times = sorted(path[0][1] for path in felt.paths("tick")), sorted(decades)
    assert [(y - ys[0]) / (ys[-1] - ys[0]) for y in ys] == approx(
        [(t - times[0]) / (times[-1] - times[0]) for t in times]
    )


@sampled
@given(st.tuples(*[st.integers(4, 10)] * 4), papers)
def test_force_arrows_are_as_long_as_their_forces(feel, forces, paper):
    felt = clean(feel, "free-body diagram: {} N right, {} N up, {} N left, {} N down".format(*forces), paper)
    shafts = sorted(
        (path for path in felt.paths("outline") if path[0] != path[-1]), key=lambda path: bearing(*path)
    )
    lengths = [math.dist(*path) + felt.profile.medium.head_length for path in shafts]
    assert [bearing(*path) for path in shafts] == approx([0, 90, 180, 270], abs=0.1)
    assert [length / lengths[0] for length in lengths] == approx(
        [force / forces[0] for force in forces], rel=0.04
    )


@sampled
@given(st.integers(2, 4), st.sampled_from(["series", "parallel"]), papers)
def test_a_circuit_has_a_loop_for_each_branch(feel, resistors, kind, paper):
    felt = clean(feel, f"{kind} circuit with a cell and {resistors} resistors", paper)
    assert len(felt.rings()) == resistors
    wires = [shapely.LineString(path).buffer(4) for path in felt.paths("detail", "outline", "mark")]
    whole = shapely.union_all(wires + felt.rings())
    assert len(whole.interiors) == (resistors if kind == "parallel" else 1)


@sampled
@given(st.integers(1, 12), st.integers(0, 59), papers)
def test_the_hands_of_a_clock_point_to_its_time(feel, hour, minute, paper):
    felt = clean(feel, f"clock showing {hour}:{minute:02}", paper)
    short, long = sorted(felt.paths("data", "detail"), key=lambda path: math.dist(path[0], path[-1]))
    for hand, turn in ((short, hour * 30 + minute / 2), (long, minute * 6)):
        assert math.remainder(90 - bearing(hand[0], hand[-1]) - turn, 360) == approx(0, abs=0.1)
    assert bearing(short[0], felt.label("3").centroid.coords[0]) % 359 == approx(0, abs=2)


@sampled
@given(st.integers(-10, 40), papers)
def test_a_thermometer_is_filled_to_its_reading(feel, reading, paper):
    felt = clean(feel, f"thermometer from -10 to 40 °C showing {reading}", paper)
    assert felt.scale(1)(felt.paths("data")[0][0][1]) == approx(reading, abs=0.02)


@sampled
@given(st.integers(4, 28), papers)
def test_a_ruler_is_at_true_size(feel, halves, paper):
    felt = clean(feel, f"ruler from 0 to 15 cm with a pencil {halves / 2} cm long", paper)
    left, _, right, _ = min(felt.rings(), key=lambda ring: ring.area).bounds
    assert right - left == approx(halves * 5)
    assert (felt.scale(0)(left), felt.scale(0)(right)) == approx((0, halves / 2), abs=0.01)
