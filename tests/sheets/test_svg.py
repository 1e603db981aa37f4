import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
import shapely
from lxml import etree

from tacbatch import sheets
from tacbatch.drawing.model import Drawing, Label, Line
from tacbatch.errors import InputError
from tacbatch.export.svg import read_svg, write_svg
from tacbatch.sheets.geometry import shape, skeleton
from tests.sheets.kit import CELL, MEDIA, SWELL, compose, errors, rectangle

BOX = compose(
    Drawing(lines=(Line(rectangle(0, 0, 80, 60)),), labels=(Label("lid", (80, 30)),), exact=True), "A box."
).sheets[0]
RICH = compose(CELL, "A cell.", sheets.load_profile(paper="a3")).sheets[0]


def edited(old, new, sheet=BOX):
    text = write_svg(sheet).decode()
    assert re.search(old, text)
    return read_svg(re.sub(old, new, text, count=1, flags=re.DOTALL).encode())


def with_added(markup):
    return edited(r'</g>\n<g id="leads"', f'<g fill="none" stroke="#000">{markup}</g></g><g id="leads"')


def rules(sheet):
    return {found.rule for found in errors(sheets.check(sheet))}


def assert_same(read, sheet, tolerance=0.01):
    assert (read.profile, read.kind, read.faults) == (sheet.profile, sheet.kind, ())
    assert [(run.cells, run.role, run.drawn) for run in read.runs] == [
        (run.cells, run.role, None) for run in sheet.runs
    ]
    assert [run.at for run in read.runs] == [pytest.approx(run.at, abs=tolerance) for run in sheet.runs]
    layers = ("art", "leads", "key")
    for got, wanted in zip(
        read.marks, sorted(sheet.marks, key=lambda mark: layers.index(mark.layer)), strict=True
    ):
        assert (got.role, got.kind, got.layer, got.filled) == (
            wanted.role,
            wanted.kind,
            wanted.layer,
            wanted.filled,
        )
        assert (got.width, *got.dash) == pytest.approx((wanted.width, *wanted.dash), abs=tolerance)
        assert shapely.hausdorff_distance(skeleton(got), skeleton(wanted)) < 3 * tolerance


def test_the_file_keeps_its_contract():
    root = etree.fromstring(write_svg(RICH))
    assert (root.get("width"), root.get("height"), root.get("viewBox")) == ("297mm", "420mm", "0 0 297 420")
    assert [group.get("id") for group in root] == ["art", "leads", "key", "braille"]
    assert all(len(group) and all(child.get("data-role") for child in group) for group in root)
    assert [(run.get("data-print"), run.get("data-braille")) for run in root[3]] == [
        (r.text, r.cells) for r in RICH.runs
    ]
    assert not root.findall(".//{*}text")


@pytest.mark.parametrize("medium", MEDIA)
def test_a_sheet_reads_back_as_it_was_written(medium):
    for sheet in compose(CELL, "A cell.", sheets.load_profile(medium)).sheets:
        read = read_svg(write_svg(sheet))
        assert_same(read, sheet)
        assert write_svg(read) == write_svg(sheet)
        assert sheets.check(read) == sheets.check(sheet)


def test_print_stays_text():
    text = "\"/><script>&amp; 'x' \x07"
    sheet = replace(BOX, runs=(replace(BOX.runs[0], text=text),))
    assert read_svg(write_svg(sheet)).runs[0].text == text.replace("\x07", "\ufffd")


@pytest.fixture
def inkscape(tmp_path):
    if not shutil.which("inkscape"):
        pytest.skip("needs Inkscape")

    def save(sheet, actions):
        (tmp_path / "in.svg").write_bytes(write_svg(sheet))
        command = ["inkscape", "in.svg", f"--actions={actions};export-filename:out.svg;export-do"]
        home = {"HOME": str(tmp_path), "INKSCAPE_PROFILE_DIR": str(tmp_path)}
        subprocess.run(
            command, cwd=tmp_path, env=os.environ | home, capture_output=True, check=True, timeout=120
        )
        saved = (tmp_path / "out.svg").read_bytes()
        assert b"sodipodi" in saved
        return read_svg(saved)

    return save


def test_inkscape_moving_everything_there_and_back_changes_nothing(inkscape):
    actions = (
        "select-all:no-groups;object-to-path;transform-translate:37,11;"
        "select-clear;select-all:no-layers;transform-translate:-37,-11"
    )
    assert_same(inkscape(RICH, actions), RICH)


def test_inkscape_edits_are_read_and_checked(inkscape):
    label, caption = (etree.fromstring(write_svg(BOX))[3][index].get("id") for index in (1, 0))
    actions = (
        f"select-by-id:{label};transform-translate:-20,0;"
        f"select-clear;select-by-id:{caption};transform-rotate:5"
    )
    read = inkscape(BOX, actions)
    assert read.runs[1].at == pytest.approx((BOX.runs[1].at[0] - 20 * 25.4 / 96, BOX.runs[1].at[1]), abs=0.01)
    assert rules(read) == {"LB-1", "LB-4"}


def test_strokes_that_inkscape_turned_into_outlines_rise_the_same_and_still_pass(inkscape):
    read = inkscape(BOX, "select-by-id:outline-1-solid;object-stroke-to-path")
    assert read.marks[0].filled
    assert shapely.hausdorff_distance(shape(read.marks[0]), shape(BOX.marks[0])) < 0.05
    assert not sheets.check(read)


def in_illustrators_manner(sheet, size):
    """Points for units, classes for styles, rounded numbers, and no data attributes."""
    scale = 72 / 25.4
    root = etree.fromstring(write_svg(sheet))
    styles = []
    for element in root.iter():
        for name in [name for name in element.attrib if name.startswith("data-")]:
            del element.attrib[name]
        for name in {"d", "cx", "cy", "r", "stroke-width", "stroke-dasharray"} & set(element.attrib):
            element.set(name, re.sub(r"[\d.]+", lambda n: f"{float(n[0]) * scale:.2f}", element.get(name)))
        if paint := [name for name in element.attrib if name.startswith(("fill", "stroke"))]:
            element.set("class", f"st{len(styles)}")
            styles.append(
                f".st{len(styles)}{{{';'.join(f'{name}:{element.attrib.pop(name)}' for name in paint)}}}"
            )
    etree.SubElement(root, "style").text = "\n".join(styles)
    width, height = (
        f"{side * scale:.2f}" for side in (sheet.profile.paper.width, sheet.profile.paper.height)
    )
    root.attrib.clear()
    root.attrib.update(
        {"viewBox": f"0 0 {width} {height}"}
        | ({"width": width + size, "height": height + size} if size else {})
    )
    return etree.tostring(root)


@pytest.mark.parametrize("size", ["", "px", "pt"])
@pytest.mark.parametrize("medium", ["swell", "tiger"])
def test_a_file_in_illustrators_manner_keeps_its_true_size_and_its_roles(medium, size):
    sheet = compose(CELL, "A cell.", sheets.load_profile(medium, "letter")).sheets[-1]
    assert_same(read_svg(in_illustrators_manner(sheet, size)), sheet)


def test_a_page_of_another_size_is_an_error():
    assert "PG-1" not in rules(edited(r'width="292.1mm" height="279.4mm"', 'width="11.5in" height="11in"'))
    assert {"PG-1", "LB-9"} <= rules(
        edited(r'width="292.1mm" height="279.4mm"', 'width="219mm" height="209.5mm"')
    )


@pytest.mark.parametrize(
    ("markup", "bounds"),
    [
        ('<rect x="40" y="150" width="30" height="20" rx="4"/>', (40, 150, 70, 170)),
        ('<ellipse cx="50" cy="160" rx="20" ry="10"/>', (30, 150, 70, 170)),
        ('<polygon points="40,150 70,150 55,170"/>', (40, 150, 70, 170)),
        ('<line x1="0" x2="10" transform="translate(40 150) rotate(90) scale(2)"/>', (40, 150, 40, 170)),
        ('<path d="m40,160c0-20 30-20 30,0"/>', (40, 145, 70, 160)),
        ('<path d="M40 160a15 15 0 0030 0"/>', (40, 160, 70, 175)),
        ('<defs><path id="p" d="M0 0h30"/></defs><use href="#p" x="40" y="150"/>', (40, 150, 70, 150)),
        (
            '<clipPath id="c"><rect x="40" width="30" height="200"/></clipPath>'
            '<path clip-path="url(#c)" d="M0 150H200"/>',
            (40, 150, 70, 150),
        ),
    ],
)
def test_added_shapes_are_read_where_they_are_drawn(markup, bounds):
    _, added = with_added(markup).marks
    assert skeleton(added).bounds == pytest.approx(bounds, abs=0.03)


@pytest.mark.parametrize(
    "hiding", ['display="none"', 'style="opacity:0"', 'visibility="hidden"', 'stroke="none"']
)
def test_what_is_hidden_does_not_rise(hiding):
    assert len(with_added(f'<g {hiding}><path d="M40 150h50"/></g>').marks) == 1


def test_white_paint_erases_what_is_under_it():
    (mark,) = with_added('<rect x="40" y="40" width="20" height="20" fill="#fff" stroke="none"/>').marks
    assert shape(mark).intersection(shapely.box(40.1, 40, 59.9, 60)).is_empty
    assert skeleton(mark).length == pytest.approx(280 - 21.3, abs=0.1)


def test_an_editors_arrowhead_rises():
    marker = '<marker id="m" orient="auto"><path d="M0-3 8 0 0 3z" fill="context-stroke"/></marker>'
    *_, head = with_added(f'{marker}<path d="M40 150v30" marker-end="url(#m)"/>').marks
    assert (head.role, skeleton(head).bounds) == ("arrowhead", pytest.approx((37, 180, 43, 188)))


def test_typed_unicode_braille_becomes_true_size_dots():
    read = with_added('<text x="40" y="150" font-size="3"><tspan x="40" y="150">⠉⠕⠺</tspan></text>')
    assert (read.runs[-1].cells, read.runs[-1].box(SWELL.medium.braille)[::3]) == (
        "⠉⠕⠺",
        pytest.approx((40, 150)),
    )
    assert not rules(read)


@pytest.mark.parametrize(
    "markup",
    [
        '<text x="40" y="150">cow</text>',
        '<image href="cow.png" width="9" height="9"/>',
        '<rect width="9" height="9" fill="url(#p)"/>',
    ],
)
def test_what_cannot_rise_is_an_error(markup):
    assert "SW-3" in rules(with_added(markup))


def test_a_deleted_dot_or_a_false_attribute_is_caught():
    assert rules(edited(r"<circle cx[^>]*>", "")) == {"BG-1"}
    assert rules(edited(r'data-braille="⠠', 'data-braille="⠿')) == {"BG-1"}
    assert rules(edited(r'<g id="braille"', '<g id="braille" transform="scale(1.03)"')) >= {"LB-9"}


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"%PDF-1.7",
        b"<html/>",
        b"<svg/>",
        b'<svg viewBox="0 0 828 792"><path d="M 0 0 C 1" stroke="#000"/></svg>',
        b'<svg viewBox="0 0 828 792"><path d="M0 0 1e30 0" stroke="#000"/></svg>',
        b'<svg viewBox="0 0 828 792"><g id="a"><use href="#a"/></g></svg>',
        b'<svg viewBox="0 0 828 792"><use href="other.svg#a"/></svg>',
    ],
)
def test_a_file_that_is_no_sheet_is_refused(data):
    with pytest.raises(InputError, match="save it again"):
        read_svg(data)


def test_an_entity_does_not_pull_in_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("other")
    doctype = f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(InputError):
        read_svg(f'{doctype}<svg viewBox="0 0 828 792"><text>&x;</text></svg>'.encode())


def test_a_sheet_for_a_users_own_medium_asks_for_it(tmp_path):
    (tmp_path / "mine.toml").write_text("[braille]\ndot = 1.3\n")
    profile = sheets.load_profile(str(tmp_path / "mine.toml"))
    data = write_svg(replace(BOX, profile=profile))
    with pytest.raises(InputError, match="--medium"):
        read_svg(data)
    assert not rules(read_svg(data, profile))
