import json
import math
import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacbatch import diagrams
from tacbatch.errors import Declined

PHRASINGS = (Path(__file__).parent / "phrasings.txt").read_text(encoding="utf-8").splitlines()


def values(text):
    """The plain values that the words were read as."""
    graphic = diagrams.from_words(text)
    assert graphic.doubts == ()
    return graphic.parts[0].__self__


def test_every_listed_phrasing_is_drawn_with_no_doubt_or_error(feel):
    assert {text: faults for text in PHRASINGS if (faults := feel(text).faults)} == {}


@pytest.mark.parametrize(
    ("spoken", "value"),
    [
        ("negative seven", -7),
        ("minus 7", -7),
        ("−7", -7),
        ("twenty-seven point five", 27.5),
        ("one hundred and twelve", 112),
        ("1,250", 1250),
        ("three-fifths", 0.6),
        ("negative 1 and 3 fourths", -1.75),
        ("2½", 2.5),
        ("2 1/2", 2.5),
        ("two and a half", 2.5),
        ("negative 16 over 8", -2),
        ("1 and 2/3", 5 / 3),
        ("three quarterſ", 0.75),
        (".5", 0.5),
    ],
)
def test_numbers_are_read_however_they_are_written(spoken, value):
    assert [mark.value for mark in values(f"number line with a point at {spoken}").marks] == [value]


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("y = 3 - 2x", lambda x: 3 - 2 * x),
        ("y = 2x from -3 to 3", lambda x: 2 * x),
        ("y = 0.5x - 1 from x = -4 to x = 4", lambda x: x / 2 - 1),
        ("y = -x^2", lambda x: -(x**2)),
        ("y = x²/4 − 1", lambda x: x * x / 4 - 1),
        ("y = 1/2x + 3", lambda x: x / 2 + 3),
        ("y equals negative two-thirds x plus 1", lambda x: 1 - 2 * x / 3),
        ("y = 2(x - 1)(x + 1)", lambda x: 2 * x * x - 2),
        ("2x – 5y = 10", lambda x: (2 * x - 10) / 5),
        ("f(x) = |x - 2|", lambda x: abs(x - 2)),
        ("y = 2 sin 2x", lambda x: 2 * math.sin(2 * x)),
        ("y = 2^-x", lambda x: 2**-x),
        ("Y = X SQUARED MINUS 3", lambda x: x * x - 3),
    ],
)
def test_formulas_mean_what_they_say(formula, function):
    [series] = values(f"graph of {formula}").series
    assert [y for _, y in series.points] == pytest.approx([function(x) for x, _ in series.points])


def test_a_piecewise_function_stops_at_its_ends():
    plot = values("graph of y = x + 1 for x < 0 and y = x^2 for x >= 0")
    assert [(series.points[0][0], series.points[-1][0]) for series in plot.series] == [(-5, 0), (0, 5)]
    assert {spot.at: spot.symbol for spot in plot.spots} == {(0, 1): "ring", (0, 0): "dot"}
    assert plot.regions == ()


@pytest.mark.parametrize(
    "text",
    [
        "A bar chart: cats 4, dogs 7",
        "bar chart of favourite pets - cats: 4, dogs: 7",
        "This bar graph shows pets. cats has 4 votes and dogs has 7 votes.",
        "bar graph with four cats and seven dogs",
        "bar chart (cats = 4; dogs = 7)",
        "bar chart:\ncats 4\ndogs 7",
        "bar chart: cats 4 dogs 7",
        "column chart, categories cats and dogs with values 4 and 7",
    ],
)
def test_a_list_is_read_in_any_form(text):
    chart = values(text)
    assert (chart.categories, chart.series[0].values) == (("cats", "dogs"), (4, 7))


@pytest.mark.parametrize(
    ("time", "minutes"),
    [
        ("quarter past three", 195),
        ("a quarter to one", 45),
        ("half past 12", 30),
        ("twenty-five to 8", 455),
        ("15:05", 185),
        ("noon", 0),
        ("three forty-five", 225),
    ],
)
def test_times_are_read_as_they_are_said(time, minutes):
    assert values(f"clock showing {time}").minutes == minutes


def test_counters_that_are_only_separated_get_no_box(feel):
    felt = feel("A row of 7 counters. Two circles are separated from the following 5 circles.")
    assert (len(felt.points()), felt.rings(), felt.faults) == (7, [], [])


def test_an_end_between_ticks_is_labelled_as_it_was_written(feel):
    assert "11/12" in feel("number line from 0 to 4 showing x ≤ 11/12").labels


def test_both_arms_of_a_parabola_reach_the_edge_beside_an_axis(feel):
    felt = feel("parabola with vertex (2, 5) through (3.1, 0), axes from -10 to 10")
    [path] = felt.paths("data")
    assert [felt.scale(1)(end[1]) for end in (path[0], path[-1])] == pytest.approx([-10, -10], abs=0.1)


def test_a_row_of_counters_starts_under_the_group_that_it_pairs_with(feel):
    felt = feel(
        "A row of 7 counters. The first 4 are separated from the last 3. Below the last 3 is a row of 3 "
        "counters."
    )
    xs = [round(x) for (x, _), _ in felt.points()]
    assert [xs.count(x) for x in sorted(set(xs))] == [1, 1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize(
    "text",
    [
        "three daisies",
        "a clock",
        "a tree",
        "a ruler",
        "a kite",
        "a cow standing in a circle of stones",
        "Two cows standing in a circle.",
        "an ice cream cone",
        "a square meal",
        "a boy on a cycle",
        "a ladybird with 7 dots",
        "two dogs in a row",
        "a slice of pie",
        "a thermometer in a beaker of water at 20 °C",
        "Mitosis is divided into four stages",
        "The Earth's axis is tilted",
        "2H2 + O2 → 2H2O",
        "Structure of a plant cell",
        "",
    ],
)
def test_words_that_are_no_diagram_are_left_to_others(text):
    assert diagrams.from_words(text) is None


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("number line from 0 to 10, with the even numbers circled", "with the even numbers circled"),
        ("number line from 0 to 10, no point at 3", "no point at 3"),
        ("number line from 0 to 10, with a point marked", "with a point marked"),
        ("bar chart: cats 4, dogs about twice as many, fish 3", "dogs about twice as many"),
        ("bar chart with three bars: red 5, blue 3", "three bars"),
        ("circle in 8 parts, 3 shaded red and 2 shaded blue", "2 shaded blue"),
        ("right triangle with legs 3 and 4, all angles marked", "all angles marked"),
        ("graph of y = x^2, with a tangent at x = 1", "at x = 1"),
        ("graph of y equals 1 over x plus 2", "check its brackets"),
        ("triangle ABC with angle A = 30°, BC = 6 and AC = 10", "Two different triangles"),
        ("the rock cycle showing igneous, sedimentary and metamorphic rock", "order of this list"),
        ("10 counters, 4 crossed out", "4 crossed out"),
        ("Two squares, each divided into 4 parts. The circle on the right has 1 shaded.", "different shape"),
    ],
)
def test_what_is_left_over_is_a_doubt_that_quotes_it(text, quoted):
    assert quoted in " ".join(diagrams.from_words(text).doubts)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("line through (0,0), (1,1) and (2,5)", "not on one line"),
        ("triangle with sides 1, 2 and 9", "make no triangle"),
        ("pie chart: A 70%, B 70%", "140%"),
        ("right triangle with legs 5 and 12 and hypotenuse 14", "do not agree"),
        ("triangle with angles 100°, 50° and 60°", "180°"),
        ("number line from 0 to 5, point at 9", "9 is not on"),
        ("number line showing x < 5, open circle at 5, shaded to the right", "do not agree"),
        ("graph of y <= -x + 4, shaded above the line", "shading does not fit"),
        ("coordinate plane from -5 to 5 with the point (7, 1)", "beyond the ends"),
        ("coordinate plane from -5 to 5 with points plotted", "not understood"),
        ("a parabola with its vertex at (1, 2)", "do not fix the parabola"),
        ("circle divided into 4 equal parts, 6 shaded", "does not fit"),
        ("rectangle partitioned into 2 unequal parts, 1 shaded", "unequal"),
        ("a circle in a circle", "several shapes"),
        ("ten frame with 12 counters", "do not fit"),
        ("bar model: parts 12 and 8, whole 25", "do not add up"),
        ("bar chart of favourite colours", "do not give the chart's values"),
        ("box plot 5, 3, 7, 9, 12", "no less than"),
        ("normal curve with the upper tail shaded", "where the shading starts"),
        ("the water cycle", "do not list"),
        ("a circuit with a battery and two resistors", "series or in parallel"),
        ("free-body diagram with friction", "no direction"),
        ("clock showing 25:70", "not a time"),
        ("graph of y = sin(100x)", "too often"),
        ("graph of y = 9^9^9^9", "beyond the ends"),
        ("graph of y = __import__('os').getcwd()", "no points or equation"),
        ("graph of y = " + "x + " * 60 + "1", "160 characters|cannot be read"),
        ("number line from 0 to 10. " + "It is shown. " * 400, "4,000 characters"),
        ("number line showing x ≥ -1/0", "not a number|cannot be drawn"),
        ("rectangle ABCD AC", "its own name"),
    ],
)
def test_missing_or_contradictory_values_are_declined_with_the_reason(text, reason):
    with pytest.raises(Declined, match=reason):
        diagrams.from_words(text)


@given(st.sampled_from(PHRASINGS), st.sampled_from([". There is also a 47.", ". An owl sits beside it."]))
def test_an_extra_number_or_thing_never_passes_unnoticed(text, extra):
    try:
        graphic = diagrams.from_words(text.rstrip(".") + extra)
    except Declined:
        return
    assert graphic is None or graphic.doubts


def test_mangled_descriptions_raise_only_declined():
    chooser, outcomes = random.Random(5), set()
    odd = [
        "0",
        "-1",
        "0.0001",
        "9" * 30,
        "1/0",
        "½",
        "٣",
        "x",
        "(",
        ")",
        '"',
        ",",
        ":",
        "->",
        "°",
        "\n",
        "İ",
        "=",
        "^",
    ]
    for _ in range(1500):
        words = re.findall(r"\w+|.", chooser.choice(PHRASINGS))
        for _ in range(chooser.randint(1, 3)):
            at, other = chooser.randrange(len(words)), chooser.choice(PHRASINGS)
            words[at] = chooser.choice(
                [chooser.choice(odd), words[at].upper(), other[chooser.randrange(len(other)) :]]
            )
        try:
            outcomes.add(diagrams.from_words("".join(words)) is None)
        except Declined:
            outcomes.add("declined")
    assert outcomes == {True, False, "declined"}


def test_a_graphic_can_cross_a_process_boundary():
    for text in PHRASINGS[::7]:
        graphic = diagrams.from_words(text)
        assert pickle.loads(pickle.dumps(graphic)).notes == graphic.notes


def test_other_words_load_no_library_and_no_diagram_loads_torch():
    script = (
        "import sys; from tacbatch.diagrams import from_words; from_words('three daisies');"
        "assert not {'numpy', 'shapely', 'lark'} & set(sys.modules); from_words('graph of y = x^2');"
        "assert not {'torch', 'sympy', 'scipy', 'igraph'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_only_diagrams_in_the_census_are_drawn_without_doubt(shared):
    rows = map(json.loads, (shared / "figures" / "census.jsonl").read_text(encoding="utf-8").splitlines())
    drawn = []
    for row, text in ((row, row[field]) for row in rows for field in ("caption", "alt") if row[field]):
        try:
            graphic = diagrams.from_words(text)
        except Declined:
            continue
        drawn += [row] * bool(graphic and not graphic.doubts)
    assert len(drawn) >= 12
    assert [row["id"] for row in drawn if row["route"] != "D" and not row["alt_conflict"]] == []
