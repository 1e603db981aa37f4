"""Engine pictures, measured on the finished sheet."""

import pytest
import shapely

import tacbatch
from tacbatch.export.svg import read_svg

TWELVE = [
    "a daisy",
    "three daisies",
    "a cow",
    "a spotted cow",
    "Top view of butterfly",
    "a butterfly (side view)",
    "a tree",
    "a naked tree",
    "a leaf",
    "a dog",
    "a turkey",
    "a deer (side view)",
]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")

    def draw(text):
        figure = tacbatch.draw(text, folder / "sheet.svg")
        return figure, read_svg((folder / "sheet.svg").read_bytes())

    return draw


def things(sheet, reach=2.5):
    """Each separate thing, filled in, from left to right."""
    paths = [path for mark in sheet.marks for path in mark.paths]
    raised = [shapely.LineString(path) if len(path) > 1 else shapely.Point(path[0]) for path in paths]
    parts = shapely.get_parts(shapely.union_all(shapely.buffer(raised, reach)))
    filled = shapely.get_parts(shapely.union_all([shapely.Polygon(part.exterior) for part in parts]))
    return sorted(filled, key=lambda thing: thing.bounds[0])


@pytest.mark.parametrize("text", TWELVE)
def test_the_papers_prompts_pass_every_check_with_closed_outlines(sheet, text):
    figure, drawn = sheet(text)
    assert (figure.status, figure.reasons) == ("draft", [])
    assert len(things(drawn)) == figure.subjects[0]["count"]
    body = max(things(drawn, reach=0.3), key=lambda thing: thing.area)
    assert body.buffer(-4).area > 400  # mm² inside an unbroken line


@pytest.mark.parametrize(
    ("text", "count"), [("three daisies", 3), ("7 apples", 7), ("twenty eggs", 20), ("two cats and a dog", 3)]
)
def test_a_count_is_exact(sheet, text, count):
    assert len(things(sheet(text)[1])) == count


def test_only_the_spotted_cow_has_texture(sheet):
    textured = [
        any(mark.role == "texture" for mark in sheet(text)[1].marks) for text in ("a cow", "a spotted cow")
    ]
    assert textured == [False, True]


def test_the_two_butterfly_views_differ(sheet):
    top, side = (things(sheet(f"a butterfly ({view} view)")[1])[0] for view in ("top", "side"))
    assert top.intersection(side).area / top.union(side).area < 0.6


def test_things_stand_where_the_words_put_them(sheet):
    egg, bus = things(sheet("a bus to the right of an egg")[1])
    assert egg.bounds[2] < bus.bounds[0]
    assert egg.bounds[2] - egg.bounds[0] < bus.bounds[2] - bus.bounds[0]
    assert len({round(thing.bounds[3]) for thing in things(sheet("six eggs in a row")[1])}) == 1
    upper, lower = sorted(things(sheet("a bus above an egg")[1]), key=lambda thing: thing.bounds[1])
    assert upper.bounds[3] < lower.bounds[1]
    assert upper.bounds[2] - upper.bounds[0] > lower.bounds[2] - lower.bounds[0]
