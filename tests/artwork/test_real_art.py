"""Real figures whose meaning a plain tracer loses without any sign of it."""

import json

import numpy as np
import pytest
import shapely

from tacbatch import artwork
from tacbatch.manuscripts import open_manuscript


@pytest.fixture
def figure(shared, trace):
    def run(number):
        folder = shared / "figures" / "art"
        entry = json.loads((folder / "art.json").read_text("utf-8"))[number - 1]
        return trace(artwork.load_artwork(folder / entry["file"]), f"{entry['caption']} {entry['alt']}")

    return run


@pytest.fixture
def in_manuscript(shared, trace):
    def run(name, label):
        manuscript = open_manuscript(shared / "manuscripts" / name)
        index, found = next(pair for pair in enumerate(manuscript.figures) if pair[1].label == label)
        return trace(manuscript.artwork(index), found.caption)

    return run


def test_all_six_resistors_stay_zigzags_and_none_is_read_as_a_letter(figure):
    drawing = figure(2).drawing
    slopes = np.vstack([np.abs(np.diff(line.points, axis=0)) for line in drawing.lines])
    assert (slopes.min(1) > 20).sum() >= 6 * 3
    assert sorted(label.text[:2] for label in drawing.labels) == [
        "+",
        "R₁",
        "R₂",
        "R₃",
        "R₄",
        "R₅",
        "R₆",
        "V",
        "−",
    ]


def test_a_small_c_stays_small(figure):
    assert {label.text for label in figure(4).drawing.labels} == {"15", "c", "8"}


def test_arrowheads_and_plotted_points_survive(figure):
    drawing = figure(12).drawing
    assert sum(1 + arrow.both_ends for arrow in drawing.arrows) == 2
    ticks = [label.at[0] for label in drawing.labels if label.text in ("3", "5")]
    assert sorted(point.at[0] for point in drawing.points) == pytest.approx(sorted(ticks), abs=4)


def test_the_shaded_eye_is_few_lines_and_is_flagged(figure):
    traced = figure(15)
    assert len(traced.drawing.lines) < 40 and "shaded illustration" in traced.doubts


def test_the_pale_delivery_tube_joins_the_flask_to_the_trough(figure):
    lines = shapely.MultiLineString([line.points for line in figure(18).drawing.lines])
    left, top, right, bottom = lines.bounds
    gap = left + 0.35 * (right - left)  # between the flask and the trough
    assert lines.intersects(shapely.LineString([(gap, top), (gap, bottom)]))


def test_the_parabola_is_clear_of_its_grid(figure):
    drawing = figure(24).drawing
    curve = [arrow for arrow in drawing.arrows if arrow.shaft.role == "data"]
    assert sum(1 + arrow.both_ends for arrow in curve) == 2 and not any(arrow.shaft.dashed for arrow in curve)
    assert len(drawing.points) == 2
    dashed_x = np.median([x for line in drawing.lines if line.dashed for x, _ in line.points])
    assert min(drawing.points, key=lambda point: point.at[1]).at[0] == pytest.approx(dashed_x, abs=1)


def test_the_thin_slice_is_drawn_and_named(figure):
    traced = figure(26)
    assert sum(len(line.points) == 2 for line in traced.drawing.lines) == 5
    assert '"Change in inventories (0.6%)" is too thin' in traced.doubts


def test_qd_is_not_read_upside_down(figure):
    assert "Qd" in figure(27).composed.labels


def test_neighbouring_bar_names_are_not_fused(figure):
    assert {"conejillo de indias", "pez dorado"} <= {
        " ".join(text.split()) for text in figure(28).composed.labels
    }


@pytest.mark.parametrize("number", [37, 38, 39, 40])
def test_photographs_are_refused_without_their_words(shared, number):
    (path,) = (shared / "figures" / "art").glob(f"{number}-*")
    with pytest.raises(artwork.Photograph):
        artwork.trace([artwork.load_artwork(path)], "", None)


def test_ion_keeps_its_capital(in_manuscript):
    labels = in_manuscript("docx/chemistry-textbook-ch10.docx", "10.1").composed.labels
    assert any(text.startswith("Ion-ion") for text in labels)


def test_dotted_hydrogen_bonds_are_broken_lines(in_manuscript):
    drawing = in_manuscript("docx/chemistry-textbook-ch10.docx", "10.2").drawing
    assert sum(line.dashed for line in drawing.lines) >= 9


def test_the_thick_red_edges_of_a_spanning_tree_are_keyed(in_manuscript):
    drawing = in_manuscript("pdf/latex-textbook-chapter.pdf", "7.1").drawing
    (entry,) = drawing.key
    assert entry.text == "thick red line" and sum(line.style == entry.which for line in drawing.lines) == 6


def test_thirteen_unlettered_panels_get_a_sheet_each(in_manuscript):
    traced = in_manuscript("pdf/latex-textbook-chapter.pdf", "7.6")
    assert len(traced.drawings) == 13 and "check their order" in traced.doubts
