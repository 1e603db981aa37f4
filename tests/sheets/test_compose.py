import math
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tacbatch import sheets
from tacbatch.braille import BLANK, NOTE_CLOSE, NOTE_OPEN, get_code
from tacbatch.drawing.model import Area, Arrow, Drawing, Graphic, KeyEntry, Label, Line, NeedsRoom, Point
from tacbatch.errors import Declined, MissingDependencyError
from tacbatch.sheets.dots import raised, snap
from tacbatch.sheets.geometry import shape, skeleton, strokes
from tests.sheets.kit import (
    CELL,
    CODE,
    MEDIA,
    SWELL,
    braille_gap,
    circle,
    compose,
    errors,
    marks,
    rectangle,
    runs,
)

BALL = Drawing(lines=(Line(circle(0, 0, 1)),))
SIZE = SWELL.medium.braille


def exact(*lines, **rest):
    return Drawing(lines=lines, exact=True, **rest)


def text_of(composition, role):
    return " ".join(run.text for sheet in composition.sheets for run in runs(sheet, role))


@pytest.mark.parametrize("paper", sheets.papers())
@pytest.mark.parametrize("medium", MEDIA)
def test_a_labelled_keyed_drawing_is_clean_on_every_profile(medium, paper):
    result = compose(CELL, "An animal cell.", sheets.load_profile(medium, paper))
    assert not errors(result.findings)
    assert not result.doubts
    assert set(result.labels) == {*(label.text for label in CELL.labels), *(entry.text for entry in CELL.key)}
    assert braille_gap(result.sheets[-1]) >= 3


def test_a_picture_fills_the_room_under_its_caption_from_the_left_margin():
    (sheet,) = compose(BALL, "A ball.").sheets
    left, top, right, bottom = skeleton(sheet.marks[0]).bounds
    assert sheet.runs[0].at == SWELL.cell_at(6, 2)
    assert left == pytest.approx(25, abs=1)
    assert top == pytest.approx(SWELL.cell_at(0, 4)[1], abs=1)
    assert right - left == pytest.approx(bottom - top) == pytest.approx(193, abs=4)


@pytest.mark.parametrize("words", [1, 30, 60, 150, 700])
def test_a_caption_of_any_length_is_kept_whole(words):
    caption = " ".join(f"Word{number}" for number in range(words))
    result = compose(BALL, caption)
    assert text_of(result, "caption") == caption
    assert BLANK.join(run.cells for sheet in result.sheets for run in sheet.runs) == CODE.translate(caption)
    assert [sheet.kind for sheet in result.sheets] == ["text"] * (len(result.sheets) - 1) + ["graphic"]
    assert skeleton(result.sheets[-1].marks[0]).bounds[2] > 125
    assert not result.findings


def test_a_word_longer_than_a_line_is_divided_and_not_cut():
    address = "https://example.org/" + "a1B2" * 30
    (sheet,) = compose(BALL, address).sheets
    assert "".join(run.text for run in sheet.runs) == address
    assert "".join(run.cells.removesuffix("⠐") for run in sheet.runs) == CODE.translate(address)
    assert not sheets.check(sheet)


def test_notes_follow_the_caption_between_their_indicators():
    (sheet,) = compose(BALL, "A ball.", notes=("Colour is left out.", "It is seen from the side.")).sheets
    note = runs(sheet, "note")
    assert note[0].cells.startswith(NOTE_OPEN)
    assert note[-1].cells.endswith(NOTE_CLOSE)
    assert [run.at for run in note] == [SWELL.cell_at(6, 3), SWELL.cell_at(4, 4)]


@pytest.mark.parametrize("where", ["caption", "label", "key", "note", "title"])
def test_a_character_that_the_code_lacks_holds_the_figure_and_is_named(where):
    words = dict.fromkeys(["caption", "label", "key", "note", "title"], "cow") | {where: "cow 🐄"}
    drawing = replace(
        BALL, labels=(Label(words["label"], (0, 0), inside=True),), key=(KeyEntry("line", 0, words["key"]),)
    )
    result = compose(drawing, words["caption"], title=words["title"], notes=(words["note"],))
    assert any("U+1F404" in doubt and "--braille" in doubt for doubt in result.doubts)
    assert any("🐄" in run.text for sheet in result.sheets for run in sheet.runs)
    assert not errors(result.findings)


def test_an_exact_drawing_is_moved_and_never_scaled():
    (sheet,) = compose(exact(Line(rectangle(500, -70, 83, 41))), "A box.").sheets
    left, top, right, bottom = skeleton(sheet.marks[0]).bounds
    assert (right - left, bottom - top) == pytest.approx((83, 41))


def test_a_drawing_that_needs_the_whole_sheet_gets_it_and_one_that_needs_more_is_declined():
    def tall(height):
        def part(room):
            if room.height < height:
                raise NeedsRoom("it has too many rows")
            return exact(Line(rectangle(0, 0, 50, height - 2)))

        return sheets.compose(Graphic((part,)), None, "A tower.", SWELL, CODE)

    assert [sheet.kind for sheet in tall(210).sheets] == ["text", "graphic"]
    with pytest.raises(Declined, match="It has too many rows"):
        tall(400)
    with pytest.raises(Declined, match="larger paper"):
        compose(exact(Line(rectangle(0, 0, 400, 50))))


@pytest.mark.parametrize(
    "drawing",
    [Drawing(), Drawing(lines=(Line(((1, 1), (1, 1))),)), Drawing(lines=(Line(((0, 0), (math.nan, 1))),))],
)
def test_a_drawing_of_nothing_is_declined(drawing):
    with pytest.raises(Declined):
        compose(drawing)


def test_values_stay_aligned_with_their_ticks():
    ticks = [Line(((x, -6), (x, 6)), "tick") for x in (20, 60, 100)]
    values = [
        Label(text, (x, 6), "value", "below", numeric_indicator=False)
        for text, x in (("-1", 20), ("0", 60), ("10", 100))
    ]
    (sheet,) = compose(exact(Line(((0, 0), (120, 0)), "axis"), *ticks, labels=tuple(values))).sheets
    for tick, run, first_digit in zip(marks(sheet, "tick"), runs(sheet, "value"), (2, 0, 0), strict=True):
        assert run.at[0] + first_digit * SIZE.cell_pitch + SIZE.dot_pitch == pytest.approx(
            tick.paths[0][0][0]
        )
        assert "⠼" not in run.cells
    assert not sheets.check(sheet)


@pytest.mark.parametrize("side", ["above", "below", "left", "right", "centre"])
def test_the_room_says_exactly_where_a_pinned_label_goes(side):
    label, boxes = Label("two\nlong lines", (100, 50), side=side), []

    def part(room):
        boxes.append(room.label_box(label))
        return exact(Line(rectangle(0, 0, 200, 100)), labels=(label,))

    (sheet,) = sheets.compose(Graphic((part,)), None, "", SWELL, CODE).sheets
    (x, y), (first, second) = sheet.marks[0].paths[0][0], (run.box(SIZE) for run in sheet.runs)
    assert (first[0] - x, first[1] - y, second[2] - x, second[3] - y) == pytest.approx(boxes[-1])


@pytest.mark.parametrize(("width", "role", "leads"), [(80, "label", 0), (20, "code", 0), (8, "label", 1)])
def test_a_label_is_a_word_then_a_code_then_on_a_lead_line(width, role, leads):
    drawing = exact(
        Line(rectangle(0, 0, width, 30)), labels=(Label("Nucleus", (width / 2, 15), inside=True),)
    )
    result = compose(drawing)
    (sheet,) = result.sheets
    assert len(runs(sheet, role)) == 1
    assert len(marks(sheet, "lead")) == leads
    assert result.labels == ("Nucleus",)
    assert not result.findings


@pytest.mark.parametrize("symbol", ["dot", "ring", "square", "triangle", "cross"])
def test_a_symbol_is_labelled_beside_it(symbol):
    (sheet,) = compose(exact(points=(Point((0, 0), symbol),), labels=(Label("A", (0, 0)),))).sheets
    assert 3 <= shape(sheet.marks[0]).distance(shapely.box(*sheet.runs[0].box(SIZE))) <= 6.35
    assert len(sheet.marks) == 1


def test_codes_are_distinct_sorted_and_the_same_on_every_part():
    names = ["Carbon dioxide", "Cacao", "Cedar", "Calcium", "25 000"]
    boxes = exact(
        *(Line(rectangle(30 * n, 0, 22, 22)) for n in range(5)),
        labels=tuple(
            Label(name, (30 * n + 11, 11), side="centre", max_width=15) for n, name in enumerate(names)
        ),
    )
    parts = (lambda room: boxes, lambda room: replace(boxes, labels=boxes.labels[::-1], heading="Later"))
    result = sheets.compose(Graphic(parts), None, "Boxes.", SWELL, CODE)
    first, second = ([run.text for run in runs(sheet, "key-code", "key")][1:] for sheet in result.sheets)
    assert first == second
    assert first[::2] == sorted(set(first[::2]))
    assert sorted(first[1::2]) == sorted(names)
    assert all(
        code[0] == name[0].lower()
        for code, name in zip(first[::2], first[1::2], strict=True)
        if name[0].isalpha()
    )
    assert not result.findings


def test_a_key_that_does_not_fit_goes_on_the_facing_sheet():
    drawing = exact(
        Line(rectangle(0, 0, 200, 200)),
        areas=(Area(rectangle(0, 0, 200, 200)),),
        key=(KeyEntry("texture", 0, "sea"),),
    )
    result = compose(drawing, "A map.")
    assert [sheet.kind for sheet in result.sheets] == ["key", "graphic"]
    assert result.sheets[0].marks[0].kind == marks(result.sheets[1], "texture")[0].kind


def test_a_label_with_no_room_is_named_in_a_doubt_and_a_note():
    labels = tuple(Label(f"Part {number}", (0, 0)) for number in range(30))
    result = compose(exact(points=(Point((0, 0)),), labels=labels))
    missing = {label.text for label in labels} - set(result.labels)
    assert missing
    assert any("no room" in doubt for doubt in result.doubts)
    assert all(text in text_of(result, "note") for text in missing)


def test_the_grid_gives_way_to_points_labels_and_data_but_the_axis_does_not():
    grid = [Line(((n, 0), (n, 100)), "grid") for n in range(20, 101, 20)] + [
        Line(((0, n), (100, n)), "grid") for n in range(0, 81, 20)
    ]
    drawing = exact(
        *grid,
        Line(((0, 0), (0, 100), (100, 100)), "axis"),
        Line(((0, 100), (100, 10)), "data"),
        points=(Point((40, 20)),),
        labels=(Label("P", (40, 20)),),
    )
    (sheet,) = compose(drawing).sheets
    others = shapely.union_all([shape(mark) for mark in sheet.marks if mark.role in ("data", "point")])
    assert min(shape(mark).distance(others) for mark in marks(sheet, "grid")) >= 3
    assert skeleton(marks(sheet, "axis")[0]).length == pytest.approx(200)
    assert not sheets.check(sheet)


def test_an_open_circle_on_a_line_is_hollow():
    (sheet,) = compose(exact(Line(((0, 0), (80, 0)), "axis"), points=(Point((40, 0), "ring"),))).sheets
    centre = skeleton(marks(sheet, "point")[0]).centroid
    assert min(shape(mark).distance(centre) for mark in sheet.marks) > 2
    assert not sheets.check(sheet)


def test_an_arrowhead_has_its_tip_at_the_end_and_is_joined_to_its_shaft():
    (sheet,) = compose(exact(arrows=(Arrow(Line(((0, 0), (60, 0))), both_ends=True),))).sheets
    whole = shapely.union_all([shape(mark) for mark in sheet.marks])
    assert whole.geom_type == "Polygon"
    assert whole.bounds[2] - whole.bounds[0] == pytest.approx(60.45, abs=0.1)


@pytest.mark.parametrize("length", [16, 33, 100, 171])
def test_a_dashed_line_is_inked_at_both_ends(length):
    (sheet,) = compose(exact(Line(((0, 0), (length, 0)), dashed=True))).sheets
    dashes = strokes(sheet.marks[0])
    assert len(dashes) > 1
    assert dashes[-1][-1][0] - dashes[0][0][0] == pytest.approx(length, abs=0.01)
    assert not sheets.check(sheet)


@pytest.mark.parametrize("medium", MEDIA)
def test_five_textures_and_five_line_styles_all_differ_and_have_samples(medium):
    drawing = exact(
        *(Line(((0, 50 + 15 * n), (150, 50 + 15 * n)), "data", style=n) for n in range(5)),
        areas=tuple(Area(rectangle(35 * n, 0, 35, 35), texture=n) for n in range(5)),
        key=tuple(KeyEntry(kind, n, f"{kind} {n}") for kind in ("line", "texture") for n in range(5)),
    )
    result = compose(drawing, profile=sheets.load_profile(medium))
    key, graphic = result.sheets
    assert len({mark.kind for mark in graphic.marks}) == 10
    assert [mark.kind for mark in key.marks] == [mark.kind for mark in graphic.marks]
    assert not errors(result.findings)
    assert not result.doubts


def test_a_sixth_texture_or_a_tiny_keyed_area_is_a_doubt():
    six = exact(areas=tuple(Area(rectangle(35 * n, 0, 35, 35), texture=n) for n in range(6)))
    tiny = exact(
        Line(rectangle(0, 0, 60, 60)),
        areas=(Area(rectangle(20, 20, 2, 2)),),
        key=(KeyEntry("texture", 0, "ore"),),
    )
    assert "more than 5 textures" in compose(six).doubts[0]
    assert "too small for a texture" in compose(tiny).doubts[0]


@pytest.mark.parametrize("medium", ["tiger", "index"])
def test_everything_lands_on_the_embossers_grid(medium):
    sheet = compose(CELL, "A cell.", sheets.load_profile(medium)).sheets[-1]
    grid, snapped = sheet.profile.medium.grid, snap(sheet)
    dots = {path[0] for mark in snapped.marks for path in mark.paths}
    dots |= {dot[:2] for run in sheet.runs for dot in run.dots(sheet.profile.medium.braille)}
    assert all(value == pytest.approx(grid.position(grid.index(value))) for dot in dots for value in dot)
    rows, columns = raised(sheet).nonzero()
    assert set(zip(columns, rows, strict=True)) == {(grid.index(x), grid.index(y)) for x, y in dots}


places = st.tuples(st.integers(0, 100), st.integers(0, 80))
drawings = st.builds(
    Drawing,
    lines=st.lists(
        st.builds(
            Line,
            st.lists(places, min_size=2, max_size=4).map(tuple),
            st.sampled_from(["outline", "detail", "data", "grid"]),
            st.booleans(),
        ),
        max_size=4,
    ).map(lambda lines: (Line(rectangle(0, 0, 100, 80)), *lines)),
    areas=st.lists(
        st.builds(Area, st.lists(places, min_size=3, max_size=4).map(tuple), texture=st.integers(0, 4)),
        max_size=2,
    ).map(tuple),
    points=st.lists(st.builds(Point, places, st.sampled_from(["dot", "ring", "square"])), max_size=2).map(
        tuple
    ),
    arrows=st.lists(st.builds(Arrow, st.builds(Line, st.tuples(places, places))), max_size=1).map(tuple),
    labels=st.lists(
        st.builds(
            Label,
            st.sampled_from(["a", "B", "12", "stem", "Left ventricle"]),
            places,
            side=st.sampled_from([None, None, "below", "left", "centre"]),
            inside=st.booleans(),
            lead=st.booleans(),
        ),
        min_size=1,
        max_size=5,
    ).map(tuple),
    exact=st.booleans(),
)


@given(drawings, st.sampled_from(MEDIA))
@settings(max_examples=60)
def test_no_braille_comes_within_3_mm_of_anything_and_no_label_is_lost_silently(drawing, medium):
    result = compose(drawing, "A caption.", sheets.load_profile(medium))
    assert braille_gap(result.sheets[-1]) >= 3
    assert not {"LB-1", "LB-3", "LD-2", "PG-2", "PG-4", "PG-11"} & {
        found.rule for found in errors(result.findings)
    }
    assert len(result.labels) == len(drawing.labels) or any("no room" in doubt for doubt in result.doubts)


def test_a_composition_is_plain_data_and_repeatable():
    assert pickle.loads(pickle.dumps(compose(CELL, "A cell."))) == compose(CELL, "A cell.")


def test_importing_sheets_needs_only_numpy_and_shapely():
    heavy = "{'scipy', 'skimage', 'cv2', 'torch', 'lxml', 'PIL', 'cairosvg'}"
    program = f"import sys, tacbatch.sheets; print({heavy} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
        == "set()\n"
    )


def test_close_plotted_dots_shrink_to_keep_their_rings():
    (sheet,) = compose(exact(points=(Point((0, 0)), Point((7, 0)), Point((7, 0))))).sheets
    assert [mark.width for mark in sheet.marks] == pytest.approx([3.9, 3.9])
    assert not sheets.check(sheet)


def test_a_lead_line_into_a_narrow_region_ends_clear_of_its_walls():
    drawing = exact(Line(rectangle(0, 0, 9, 60)), labels=(Label("tube", (7.5, 30), inside=True),))
    result = compose(drawing)
    assert result.labels == ("tube",)
    assert not result.findings


def test_separate_labels_do_not_stack_as_the_lines_of_one():
    labels = (Label("left wall", (0, 20), near=(-40, 20)), Label("inner wall", (0, 30), near=(-40, 30)))
    (sheet,) = compose(exact(Line(((0, 0), (0, 60))), labels=labels)).sheets
    assert shapely.distance(*(shapely.box(*run.box(SIZE)) for run in sheet.runs)) >= 7


def test_codes_and_keys_in_another_script_use_its_letters():
    try:
        ukrainian = get_code("uk")
    except MissingDependencyError:
        pytest.skip("needs liblouis")
    drawing = exact(Line(rectangle(0, 0, 20, 30)), labels=(Label("Ядро клітини", (10, 15), inside=True),))
    result = compose(drawing, "Клітина.", code=ukrainian)
    assert [(run.text, run.cells) for run in runs(result.sheets[0], "code")] == [
        ("як", ukrainian.translate("як"))
    ]
    assert not result.findings
    assert not result.doubts
    assert "--braille uk" in compose(drawing, "Клітина.").doubts[0]


@pytest.mark.parametrize(("radius", "role"), [(4, "solid"), (12, "texture")])
def test_a_small_spot_is_solid_and_a_large_one_textured(radius, role):
    result = compose(exact(Line(circle(0, 0, radius)), areas=(Area(circle(0, 0, radius)),)))
    assert [mark.role for mark in result.sheets[0].marks] == [role, "outline"]
    assert not result.findings


def test_a_drawing_that_simplifying_widens_is_scaled_down_and_not_declined():
    fence = Drawing(lines=tuple(Line(((x, 0), (x, 40))) for x in (0, 2.6, 5.2, 234.8, 237.4, 240)))
    result = compose(fence, profile=sheets.load_profile("index"))
    assert not errors(result.findings)
