import zipfile

import pytest
from pytest import approx

from tacbatch import diagrams
from tacbatch.errors import BrokenArt, Declined

TRANSITIONAL = "http://schemas.openxmlformats.org/drawingml/2006/chart"
STRICT = "http://purl.oclc.org/ooxml/drawingml/chart"


def cells(tag, values, code="General"):
    points = "".join(
        f'<pt idx="{i}"><v>{value}</v></pt>' for i, value in enumerate(values) if value is not None
    )
    kind = "str" if any(isinstance(value, str) for value in values) else "num"
    form = f"<formatCode>{code}</formatCode>" * (kind == "num")
    return (
        f"<{tag}><{kind}Ref><{kind}Cache>{form}<ptCount "
        f'val="{len(values)}"/>{points}</{kind}Cache></{kind}Ref></{tag}>'
    )


def series(values, names=("a", "b", "c"), name="One", code="General", more=""):
    return f"<ser>{cells('tx', [name])}{more}{cells('cat', names)}{cells('val', values, code)}</ser>"


def chart(kind, body, axis="", namespace=TRANSITIONAL):
    axes = f'<catAx><axId val="1"/></catAx><valAx><axId val="2"/>{axis}</valAx>'
    plot = f'<{kind}>{body}<axId val="1"/><axId val="2"/></{kind}>'
    return (
        f'<chartSpace xmlns="{namespace}"><chart><plotArea>{plot}{axes}</plotArea></chart></chartSpace>'
    ).encode()


def tops(felt):
    return [felt.scale(1)(ring.bounds[1]) for ring in felt.rings()]


@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
def test_bars_take_the_stored_values_in_both_dialects(feel, namespace):
    felt = feel(chart("barChart", series([4.3, 2.5, 7]), namespace=namespace))
    assert felt.faults == [] and tops(felt) == approx([4.3, 2.5, 7], abs=0.01)


def test_a_blank_cell_leaves_a_gap_and_moves_nothing(feel):
    felt = feel(chart("barChart", series([4, None, 7])))
    assert tops(felt) == approx([4, 7], abs=0.01)
    assert felt.rings()[1].centroid.x == approx(felt.label("c").centroid.x, abs=4)
    assert len(feel(chart("lineChart", series([1, 2, None, 4, 5], "abcde"))).paths("data")) == 2


@pytest.mark.parametrize(
    ("grouping", "expected"), [("stacked", [1, 4, 2, 4]), ("percentStacked", [25, 100, 50, 100])]
)
def test_stacks_add_up(feel, grouping, expected):
    body = f'<grouping val="{grouping}"/>' + series([1, 2], "ab") + series([3, 2], "ab", "Two")
    felt = feel(chart("barChart", body))
    assert tops(felt) == approx(expected, abs=0.05) and {"One", "Two"} <= felt.labels


def test_level_bars_run_upwards_as_in_word(feel):
    felt = feel(chart("barChart", '<barDir val="bar"/>' + series([1, 2, 3])))
    assert felt.label("a").centroid.y > felt.label("c").centroid.y
    assert [felt.scale(0)(ring.bounds[2]) for ring in felt.rings()] == approx([3, 2, 1], abs=0.01)


def test_shares_stored_as_fractions_are_labelled_as_percentages(feel):
    felt = feel(chart("barChart", series([0.1, 0.25, 0.4], code="0%")))
    assert tops(felt) == approx([10, 25, 40], abs=0.05) and "40%" in felt.labels


def test_date_categories_are_written_as_dates(feel):
    body = f"<ser>{cells('cat', [45292, 45323], 'mmm-yy')}{cells('val', [1, 2])}</ser>"
    assert {"Jan 2024", "Feb 2024"} <= feel(chart("barChart", body)).labels


def test_a_pie_gives_each_share(feel):
    assert feel(chart("pieChart", series([1, 1, 2]))).labels == {"a 25%", "b 25%", "c 50%"}


def test_scattered_points_lie_at_their_values(feel):
    body = f"<ser><spPr><ln><noFill/></ln></spPr>{cells('xVal', [1, 4, 6])}{cells('yVal', [3, 9, 5])}</ser>"
    felt = feel(chart("scatterChart", body))
    found = [value for (x, y), _ in felt.points() for value in (felt.scale(0)(x), felt.scale(1)(y))]
    assert found == approx([1, 3, 4, 9, 6, 5], abs=0.01) and not felt.paths("data")


def test_many_bars_are_split_over_sheets_with_a_note():
    graphic = diagrams.from_chart(chart("barChart", series(range(1, 21), [f"n{i}" for i in range(20)])))
    assert len(graphic.parts) == 2 and "same scale" in graphic.notes[0]


@pytest.mark.parametrize(
    ("xml", "doubt"),
    [
        (chart("lineChart", series([1, 2, 3], more="<trendline/>")), "trend line"),
        (chart("barChart", series([1, 2, 3], more="<errBars/>")), "error bars"),
        (chart("barChart", series([1, 20, 300]), '<scaling><logBase val="10"/></scaling>'), "logarithmic"),
        (chart("barChart", series([1, 2, 9]), '<scaling><max val="5"/></scaling>'), "cut off"),
    ],
)
def test_what_is_not_drawn_as_in_print_is_a_doubt(xml, doubt):
    assert doubt in " ".join(diagrams.from_chart(xml).doubts)


@pytest.mark.parametrize(
    ("xml", "reason"),
    [
        (chart("radarChart", series([1, 2, 3])), "radar"),
        (chart("barChart", series([None] * 3)), "no values"),
        (chart("pieChart", series([1, -2, 3])), "above zero"),
        (chart("barChart", series([1, 2, 3]) * 6), "5 series"),
        (chart("barChart", series([1]).replace('ptCount val="1"', 'ptCount val="999999999"')), "10,000"),
        (
            chart("barChart", series([1, 2, 3])).replace(b"<catAx>", b"<lineChart><ser/></lineChart><catAx>"),
            "mixes",
        ),
    ],
)
def test_a_chart_with_no_true_tactile_form_is_declined(xml, reason):
    with pytest.raises(Declined, match=reason):
        diagrams.from_chart(xml)


def test_a_damaged_chart_is_broken_art():
    with pytest.raises(BrokenArt):
        diagrams.from_chart(chart("barChart", series([1, 2, 3]))[:-9])


def test_an_external_entity_is_not_read(feel, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    doctype = f'<!DOCTYPE chartSpace [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    assert "secret" not in " ".join(feel(doctype + chart("barChart", series([1, 2], ["a&e;", "b"]))).labels)


@pytest.mark.parametrize("paper", ["11.5x11", "letter"])
@pytest.mark.parametrize("name", ["strict-charts", "guide-chart-and-figure-list"])
def test_real_charts_pass_the_checker(feel, shared, name, paper):
    with zipfile.ZipFile(shared / "manuscripts" / "docx" / f"{name}.docx") as package:
        felt = feel(package.read("word/charts/chart1.xml"), paper)
    assert felt.faults == []
    assert max(tops(felt)) == approx(5 if name == "strict-charts" else 1321, rel=0.002)
