"""Each rule has a sheet that keeps it and one that breaks it, built without the layout code."""

import math
import re
from dataclasses import replace
from pathlib import Path

import pytest

from tacbatch.braille import NOTE_CLOSE, NOTE_OPEN
from tacbatch.sheets import Mark, Run, Sheet, check, load_profile
from tests.sheets.kit import CODE, SWELL, circle, errors, rectangle

SIZE = SWELL.medium.braille


def line(*points, role="outline", width=1.0, **rest):
    return Mark(role, (points,), width, **rest)


def dot(x, y, size=5.0, kind="dot"):
    return Mark("point", (((x, y),),), size, kind=kind)


def hatch(x, y, width, height, kind="stripes", **rest):
    paths = tuple(((x, y + height * row / 8), (x + width, y + height * row / 8)) for row in range(9))
    return Mark("texture", paths, 0.4, kind=kind, **rest)


def stipple(size):
    return Mark("texture", tuple(((30 + 4 * i, 60 + 4 * j),) for i in range(6) for j in range(6)), size)


def label(left, top, text="cat", role="label", cells=None, **rest):
    return Run(text, cells or CODE.translate(text), (left + SIZE.dot / 2, top + SIZE.dot / 2), role, **rest)


def text(cell, row, words="cat", role="caption", cells=None):
    return Run(words, cells or CODE.translate(words), SWELL.cell_at(cell - 1, row - 1), role)


def distorted(factor=1 + 0j, across=SIZE.dot, drop=0):
    run = label(30, 80)
    dots = [complex(x - 30, y - 80) * factor for x, y, _ in run.dots(SIZE)][drop:]
    return replace(run, drawn=tuple((30 + at.real, 80 + at.imag, across) for at in dots))


def key(*entries, opening=NOTE_OPEN, closing=NOTE_CLOSE, gap=4):
    runs = [text(7, 3, "Key:", "key", opening + CODE.translate("Key:"))]
    for row, code in enumerate(entries, 4):
        runs += [text(1, row, code, "key-code"), text(gap, row, "thing", "key")]
    return [*runs[:-1], replace(runs[-1], cells=runs[-1].cells + closing)]


def sample(row, width=25.0, height=12.5):
    x, y = SWELL.cell_at(0, row - 1)
    return hatch(x, y, width, height, layer="key")


def head(length, half_width):
    return line(
        (60, 80),
        (60 - length, 80 + half_width),
        (60 - length, 80 - half_width),
        (60, 80),
        role="arrowhead",
        width=0.4,
        filled=True,
    )


def lead(*points):
    return line(*points, role="lead", width=0.45, layer="leads")


BASE = line((30, 100), (130, 100))
NOTE = CODE.translate("A note.")
SAMPLE_TEXT = text(6, 6, "wet", "key")
CASES = [
    # rule, level, what keeps it, what breaks it
    ("PG-2", "error", [line((30, 100), (267, 100))], [line((30, 100), (280, 100))]),
    ("PG-4", "error", [BASE], [line((15, 100), (130, 100))]),
    ("PG-6", "warning", [BASE], [line((100, 100), (180, 100))]),
    ("PG-7", "warning", [text(7, 3), line((30, 53), (90, 53))], [text(7, 3), line((30, 44), (90, 44))]),
    ("PG-8", "warning", [text(19, 3, role="title")], [text(3, 3, role="title")]),
    ("PG-9", "warning", [text(7, 3), BASE], [text(7, 20), BASE]),
    ("PG-11", "error", [line((30, 40), (30, 245))], [line((30, 40), (30, 256))]),
    ("PG-11", "error", [text(39, 25, "7", "braille-page")], [text(20, 25, "7", "braille-page")]),
    (
        "PG-13",
        "warning",
        [text(39, 1, "7", "print-page"), text(33, 1, role="figure-number")],
        [text(39, 1, "7", "print-page"), text(35, 1, role="figure-number")],
    ),
    ("PG-15", "warning", [text(7, 3), text(5, 4)], [text(1, 3)]),
    (
        "TN-1",
        "warning",
        [text(7, 3, role="note", cells=CODE.note("a"))],
        [text(2, 3, role="note", cells=CODE.note("a"))],
    ),
    (
        "TN-2",
        "error",
        [text(7, 3, role="note", cells=CODE.note("a"))],
        [text(7, 3, role="note", cells=NOTE + NOTE_CLOSE)],
    ),
    (
        "TN-2",
        "error",
        [text(7, 24, role="note", cells=NOTE_OPEN + NOTE)],
        [text(7, 3, role="note", cells=NOTE_OPEN + NOTE)],
    ),
    ("SP-1", "error", [BASE, line((30, 104), (130, 104))], [BASE, line((30, 103.9), (130, 103.9))]),
    ("SP-1", "error", [BASE, line((60, 100), (60, 140))], [BASE, line((60, 102.5), (60, 140))]),
    ("SP-1", "error", [line(*rectangle(30, 90, 60, 6))], [line(*rectangle(30, 90, 60, 3))]),
    (
        "SP-1",
        "error",
        [line(*circle(50, 90, 20)), line(*circle(90, 90, 20))],
        [line(*circle(50, 90, 20)), line(*circle(92, 90, 20))],
    ),
    ("SP-1", "error", [line(*circle(50, 90, 20))], [line(*circle(50, 90, 20)[:-1])]),
    ("SP-1", "warning", [BASE, line((30, 100), (130, 130))], [BASE, line((30, 100), (130, 105))]),
    (
        "SP-3",
        "error",
        [hatch(30, 60, 30, 30), hatch(64, 60, 30, 30, "mesh")],
        [hatch(30, 60, 30, 30), hatch(62, 60, 30, 30, "mesh")],
    ),
    (
        "SP-3",
        "error",
        [hatch(30, 60, 30, 30), line((60, 55), (60, 95))],
        [hatch(30, 60, 30, 30), line((45, 55), (45, 95))],
    ),
    (
        "AR-1",
        "error",
        [hatch(30 + 30 * n, 60, 20, 20, f"kind {n}") for n in range(5)],
        [hatch(30 + 30 * n, 60, 20, 20, f"kind {n}") for n in range(6)],
    ),
    ("AR-2", "error", [hatch(30, 60, 6, 6)], [hatch(30, 60, 2, 2)]),
    ("AR-2", "warning", [hatch(30, 60, 12, 12)], [hatch(30, 60, 6, 6)]),
    ("AR-6", "error", [stipple(0.9)], [stipple(1.3)]),
    ("PT-1", "error", [dot(30, 60, 6), dot(60, 60, 6, "ring")], [dot(30, 60, 5), dot(60, 60, 6, "ring")]),
    ("PT-2", "error", [dot(30, 60, 3)], [dot(30, 60, 2.5)]),
    ("PT-2", "error", [BASE, dot(60, 100)], [BASE, dot(60, 105)]),
    ("PT-2", "error", [dot(30, 60), dot(38, 60)], [dot(30, 60), dot(37, 60)]),
    ("PT-2", "error", [BASE, dot(60, 100)], [replace(BASE, role="grid"), dot(60, 100)]),
    ("LN-1", "error", [line((30, 60), (43, 60))], [line((30, 60), (39, 60))]),
    ("LN-1", "error", [BASE, line((60, 100), (60, 106))], [BASE, line((60, 110), (60, 116))]),
    ("LN-2", "error", [replace(BASE, dash=(7, 5))], [replace(BASE, dash=(2, 2))]),
    ("LN-3", "warning", [BASE], [replace(BASE, width=0.2)]),
    (
        "LN-4",
        "error",
        [replace(BASE, role="axis"), line((40, 60), (40, 140), role="grid", width=0.5)],
        [replace(BASE, role="axis"), line((40, 60), (40, 140), role="grid")],
    ),
    (
        "LN-4",
        "error",
        [BASE, lead((40, 100), (40, 125))],
        [replace(BASE, width=0.4), lead((40, 100), (40, 125))],
    ),
    ("LN-6", "warning", [replace(BASE, width=2.2)], [replace(BASE, width=3)]),
    (
        "LN-7",
        "error",
        [line((x, 60), (x, 99), role="grid") for x in (30, 40)],
        [line((x, 60), (x, 99), role="grid") for x in (30, 37)],
    ),
    (
        "LN-8",
        "warning",
        [BASE, line((60, 94), (60, 106), role="tick")],
        [BASE, line((60, 97), (60, 103), role="tick")],
    ),
    ("LD-1", "warning", [lead((30, 60), (55, 60))], [lead((30, 60), (40, 60))]),
    ("LD-1", "warning", [lead((30, 60), (55, 60))], [lead((30, 60), (42, 70), (55, 60))]),
    ("LD-2", "error", [lead((30, 60), (55, 60)), label(58.5, 57)], [lead((30, 60), (55, 60)), label(57, 57)]),
    ("LD-2", "error", [lead((30, 60), (55, 60)), label(58.5, 57)], [lead((30, 60), (55, 60)), label(90, 57)]),
    (
        "LD-3",
        "warning",
        [lead((30, 60), (55, 60)), lead((40, 70), (40, 95))],
        [lead((30, 60), (55, 60)), lead((40, 50), (40, 75))],
    ),
    ("AW-2", "warning", [head(8, 2.9)], [head(4, 1.4)]),
    ("AW-2", "warning", [head(8, 2.9)], [head(8, 4.4)]),
    ("LB-1", "error", [BASE, label(40, 103.5)], [BASE, label(40, 103.4)]),
    ("LB-1", "error", [label(30, 60), label(30, 70)], [label(30, 60), label(30, 68)]),
    ("LB-2", "warning", [BASE, label(40, 106, anchor=(45, 100))], [BASE, label(40, 110, anchor=(45, 100))]),
    ("LB-3", "error", [hatch(30, 60, 30, 30), label(63.5, 70)], [hatch(30, 60, 30, 30), label(40, 70)]),
    ("LB-4", "error", [label(30, 80)], [distorted(complex(math.cos(0.3), math.sin(0.3)))]),
    ("LB-9", "error", [label(30, 80)], [distorted(0.9, 0.9 * SIZE.dot)]),
    ("BG-1", "error", [label(30, 80)], [distorted(across=1.8)]),
    ("BG-1", "error", [label(30, 80)], [distorted(drop=1)]),
    (
        "SW-5",
        "warning",
        [line(*rectangle(30, 60, 10, 40), filled=True)],
        [line(*rectangle(30, 60, 40, 40), filled=True)],
    ),
    ("KY-1", "error", key("ak"), key("k")),
    ("KY-2", "error", key("ak"), key("ac")),
    ("KY-3", "error", [label(30, 80, "ak", "code")], [label(30, 80, "ak", "code", cells="⠰⠁⠅")]),
    ("KY-6", "error", key("ak", "al"), key("ak", "ak")),
    ("KY-7", "warning", [sample(4), text(1, 7, "ak", "key-code")], [sample(6), text(1, 4, "ak", "key-code")]),
    ("KY-8", "warning", key("ak", "bk"), key("bk", "ak")),
    ("KY-9", "error", [*key("ak"), label(30, 99, "ak", "code")], [*key("ak"), label(30, 99, "bk", "code")]),
    ("KY-11", "error", key("ak"), key("ak", opening="")),
    ("KY-11", "error", key("ak"), key("ak", closing="")),
    ("KY-12", "error", [sample(6), SAMPLE_TEXT], [sample(6, 12, 12.5), SAMPLE_TEXT]),
    ("KY-13", "warning", [sample(6), SAMPLE_TEXT], [sample(6), text(12, 6, "wet", "key")]),
    ("KY-14", "warning", key("ak"), key("ak", gap=7)),
]


def sheet_of(things, profile=SWELL):
    return Sheet(
        profile,
        tuple(t for t in things if isinstance(t, Mark)),
        tuple(t for t in things if isinstance(t, Run)),
    )


@pytest.mark.parametrize(("rule", "level", "good", "bad"), CASES, ids=[case[0] for case in CASES])
def test_rule(rule, level, good, bad):
    assert (rule, level) not in {(found.rule, found.level) for found in check(sheet_of(good))}
    broken = [found for found in check(sheet_of(bad)) if (found.rule, found.level) == (rule, level)]
    assert broken
    assert all(found.at is not None for found in broken)


def test_the_docs_list_exactly_the_rules_that_are_tested():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text().split("## Rules not checked")[0]
    listed = set(re.findall(r"^\| ([A-Z]{2}-\d+) ", page, re.MULTILINE))
    assert listed == {case[0] for case in CASES} | {"PG-1", "SW-3"}  # those two are in test_svg.py


@pytest.mark.parametrize("medium", ["swell", "tiger", "index"])
@pytest.mark.parametrize("degrees", [4, 10, 20, 45, 90, 150])
@pytest.mark.parametrize("back", [0, 30], ids=["meeting", "crossing"])
def test_lines_that_meet_are_no_error_at_any_angle(medium, degrees, back):
    dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    other = line((80 - back * dx, 100 - back * dy), (80 + 45 * dx, 100 + 45 * dy))
    assert not errors(check(sheet_of([BASE, other], load_profile(medium))))


def test_a_wedge_is_followed_across_lines_that_join_end_to_end():
    pieces = [line((30 + 7 * n, 100 + 1.4 * n), (37 + 7 * n, 101.4 + 1.4 * n)) for n in range(8)]
    assert not check(sheet_of([BASE, *pieces]))


def test_a_finding_is_placed_where_the_fault_is():
    (found,) = check(sheet_of([BASE, line((60, 102.5), (60, 140))]))
    assert math.dist(found.at, (60, 101.2)) < 0.2
    assert "1.5 mm" in found.message


def test_an_embosser_is_checked_on_its_dots():
    index = load_profile("index")
    x = index.medium.grid.position(20)
    # 4.6 mm between centres leaves 3.2 mm as drawn, but can snap to two columns: 4 mm, leaving 2.6.
    apart = [line((x + shift, 60), (x + shift, 120), width=1.4) for shift in (0.8, 5.4)]
    close = [line((x + shift, 60), (x + shift, 120), width=1.4) for shift in (-0.3, 4.3)]
    assert not errors(check(sheet_of(apart, index)))
    assert not errors(check(sheet_of(close, SWELL)))
    assert [found.rule for found in errors(check(sheet_of(close, index)))][:1] == ["SP-1"]


def test_many_faults_of_one_kind_are_counted_and_not_all_listed():
    found = check(sheet_of([dot(30 + 10 * n, 60, 2) for n in range(20)]))
    assert len(found) == 8
    assert "12 more" in found[-1].message


def test_an_empty_sheet_has_no_findings():
    assert check(Sheet(SWELL)) == ()


def test_a_mass_of_lines_is_one_error_and_braille_on_it_is_still_found():
    mass = [line((30, 60 + n / 10), (230, 60 + n / 10)) for n in range(900)]
    found = errors(check(sheet_of([*mass, label(40, 58)])))
    assert ["too many" in each.message for each in found if each.rule == "SP-1"] == [True]
    assert "LB-1" in {each.rule for each in found}


def test_many_spokes_meet_at_a_hub_without_error():
    assert not errors(check(sheet_of([line((90, 120), end) for end in circle(90, 120, 60, 30)[:-1]])))
