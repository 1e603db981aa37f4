import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tacbatch.export.stl import write_stl
from tacbatch.sheets import Mark, Run, Sheet, load_profile

PROFILE = load_profile("swell", "letter")
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def facets(data):
    found = np.frombuffer(data, FACET, offset=84)
    assert len(found) == int.from_bytes(data[80:84], "little") and not data.startswith(b"solid")
    return found


def volume(data):
    return np.linalg.det(facets(data)["corners"].astype(float)).sum() / 6


def assert_closed(data):
    """Exactly two facets meet at each edge, and they agree on which side is out."""
    triangles = [list(map(tuple, corners)) for corners in facets(data)["corners"].tolist()]
    edges = Counter((corners[at - 1], corners[at]) for corners in triangles for at in range(3))
    assert set(edges.values()) == {1} and all((end, start) in edges for start, end in edges)
    assert np.isfinite(facets(data)["normal"]).all()


def test_admesh_finds_one_part_and_nothing_to_mend(shop, tool, tmp_path):
    (tmp_path / "a.stl").write_bytes(shop.render([shop.figure()], ["stl"])[1][0].parts["stl"])
    report = tool("admesh", "admesh", tmp_path / "a.stl", text=True, errors="replace").stdout
    counts = {name.strip(): int(count) for name, count in re.findall(r"([A-Za-z ]+):\s+(\d+)\s", report)}
    faults = ["Total disconnected facets", "Degenerate facets", "Facets reversed", "Backwards edges"]
    assert [counts[name] for name in ["Number of parts", *faults]] == [1, 0, 0, 0, 0]


def test_relief_has_its_stated_height_and_is_not_mirrored():
    square = ((20, 30), (30, 30), (30, 40), (20, 40), (20, 30))
    data = write_stl(Sheet(PROFILE, (Mark("point", (square,), 0, filled=True),)))
    corners = facets(data)["corners"].reshape(-1, 3)
    top = corners[corners[:, 2] == corners[:, 2].max()]
    assert top.min(axis=0) == pytest.approx([20, 279.4 - 40, 2.5], abs=0.01)
    assert volume(data) - volume(write_stl(Sheet(PROFILE))) == pytest.approx(100, abs=0.1)


def test_a_braille_dot_is_a_dome():
    corners = facets(write_stl(Sheet(PROFILE, runs=(Run("a", "⠁", (48, 48), "label"),))))["corners"].reshape(
        -1, 3
    )
    (apex,) = np.unique(corners[corners[:, 2] == corners[:, 2].max()], axis=0)
    assert apex == pytest.approx([48, 279.4 - 48, 2.1], abs=0.01)


# Whole millimetres near a corner, so that shapes often touch, overlap exactly or leave the plate.
PLACES = st.tuples(st.integers(-2, 26), st.integers(-2, 26))
MARKS = st.builds(
    lambda role, path, width, filled: Mark(
        role, ((*path, path[0]) if filled else tuple(path),), width, filled
    ),
    st.sampled_from(["outline", "texture", "arrowhead"]),
    st.lists(PLACES, min_size=1, max_size=5),
    st.sampled_from([0, 1, 2]),
    st.booleans(),
)
RUNS = st.builds(Run, st.just(""), st.sampled_from(["⠁", "⠿⠿"]), PLACES, st.just("label"))


CORNER_TO_CORNER = [
    Mark("point", (((at, at), (at + 5, at), (at + 5, at + 5), (at, at + 5), (at, at)),), 0, True)
    for at in (5, 10)
]


@example(CORNER_TO_CORNER, [])
@given(st.lists(MARKS, max_size=4), st.lists(RUNS, max_size=2))
@settings(max_examples=40)
def test_the_solid_is_closed_whatever_an_edit_leaves(marks, runs):
    data = write_stl(Sheet(PROFILE, tuple(marks), tuple(runs)))
    assert_closed(data)
    assert volume(data) > 215 * 279 * 1.5
