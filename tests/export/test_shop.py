"""The shop's folder as a whole, and one figure's files."""

import io
import pickle
import subprocess
import sys
from dataclasses import replace

import pypdf
import pytest

from tacbatch import export, sheets
from tacbatch.braille import get_code
from tacbatch.errors import InputError
from tacbatch.export.calibration import calibration_sheet
from tacbatch.export.ink import clear_of_binding, extent

ANY_MEDIUM = ["pdf", "svg", "png", "brf", "pef", "ebraille"]


def keyed(shop, medium="swell", paper="11.5x11"):
    """A figure whose key has a sheet of its own."""
    graphic = shop.figure(medium, paper)[-1]
    return [replace(graphic, kind="key"), graphic]


def drawn_pages(data):
    return [page.get_contents() is not None for page in pypdf.PdfReader(io.BytesIO(data)).pages]


@pytest.mark.parametrize(
    ("medium", "names"),
    [
        ("swell", {"book.pdf", "calibration/sheet.pdf"}),
        ("index", {"index/0001-figure-3-1-graphic.prn", "calibration/sheet.prn"}),
        (
            "tiger",
            {"book.pdf", "braille29/book.pdf", "braille29/0001-figure-3-1-graphic.svg"}
            | {"calibration/sheet.pdf", "calibration/braille29.pdf"},
        ),
    ],
)
def test_each_medium_gets_its_own_format_a_test_sheet_and_a_ticket(shop, medium, names):
    figure = shop.figure(medium)[-1:]
    files = shop.files([figure])
    assert files.keys() == {*names, "ticket.txt"}
    ticket = " ".join(files["ticket.txt"].decode().split())
    facts = [figure[0].profile.medium.description, "292.1 mm wide", "Sheets: 1,", "100%", "1 approved"]
    assert all(fact in ticket for fact in [*facts, "never been tried on real hardware"])


def test_the_same_input_gives_the_same_bytes_in_another_process(shop):
    figures = [keyed(shop, "tiger")]
    settings, rendered = shop.render(figures, ANY_MEDIUM, docx=True)
    program = (
        "import pickle, sys; from tacbatch import export;"
        "sheets, places, settings = pickle.load(sys.stdin.buffer);"
        "done = [export.render_sheet(*pair, settings, 'alt', True) for pair in zip(sheets, places)];"
        "pickle.dump((done, export.shop_files(done, export.Book('b', 't'), settings)), sys.stdout.buffer)"
    )
    work = pickle.dumps((figures[0], [sheet.place for sheet in rendered], settings))
    again = pickle.loads(subprocess.check_output([sys.executable, "-c", program], input=work))
    assert again == (rendered, export.shop_files(rendered, export.Book("b", "t"), settings))


def test_print_pages_are_lettered_and_braille_pages_run_on(shop):
    brf = shop.files([shop.figure(), keyed(shop)], ["brf"], first_page=9)["book.brf"].decode()
    numbers = [(page.split()[2], page.split()[-1]) for page in brf.split("\f")[:-1]]
    assert numbers == [("#FEE", "#I"), ("A#FEE", "#AJ"), ("B#FEE", "#AA")]


def test_a_two_sided_book_has_blank_backs_and_the_sheets_alone_do_not(shop):
    figures = [shop.figure(), keyed(shop)]
    files = shop.files(figures, two_sided=True)
    assert drawn_pages(files["book.pdf"]) == [True, False, False, True, True, False]
    assert drawn_pages(export.sheets_pdf(shop.render(figures, two_sided=True)[1], "")) == [True] * 3
    assert b"Turn over each sheet marked left" in files["ticket.txt"]


@pytest.mark.parametrize("medium", ["swell", "tiger", "index"])
def test_a_left_hand_page_keeps_clear_of_the_binding_on_its_right(shop, medium):
    sheet = shop.stamped(shop.figure(medium, "a4")[0])
    left, _, right, _ = extent(clear_of_binding(sheet))
    binding, _, outer, _ = sheet.profile.paper.margins
    assert right < 210 - binding + 2 < extent(sheet)[2] and left >= outer


def test_a_reprint_keeps_its_numbers_and_names(shop):
    settings, rendered = shop.render([shop.figure(), shop.figure()], ["svg"])
    whole, reprint = (
        export.shop_files(part, export.Book("b", ""), settings) for part in (rendered, rendered[1:])
    )
    name = "svg/0002-figure-3-2-graphic.svg"
    assert [each for each in reprint if each.startswith("svg/")] == [name] and reprint[name] == whole[name]


def test_a_book_with_nothing_to_emboss_still_gets_its_ticket():
    settings = export.Settings(sheets.load_profile(), get_code(), tuple(ANY_MEDIUM))
    files = export.shop_files([], export.Book("b", ""), settings)
    assert files.keys() == {"ticket.txt", "calibration/sheet.pdf"} and b"Sheets:  0" in files["ticket.txt"]
    assert export.sheets_pdf([], "") == b""


@pytest.mark.parametrize("medium", ["swell", "index"])
def test_a_layout_wider_than_its_paper_is_refused_not_clipped(shop, medium):
    narrow = shop.figure(medium, "a4")
    wide = [replace(sheet, profile=narrow[0].profile) for sheet in shop.figure(medium)]
    files = shop.files([narrow, wide], ["brf"])
    assert files["book.brf"].count(b"\f") == len(narrow)
    assert b"LEFT OUT\nFigure 3.2: Part of a sheet lies outside" in files["ticket.txt"]
    with pytest.raises(InputError, match="outside"):
        export.figure_files(wide, "a.pdf", "", narrow[0].profile, get_code())


def test_an_unknown_character_is_named_and_never_embossed_as_hex(shop):
    brf = shop.files([shop.figure(caption="A 😀 lake")], ["brf"])["book.brf"]
    assert b"@.<GRINNING FACE@.>" in brf and b"X" not in brf


@pytest.mark.parametrize("medium", sheets.media())
@pytest.mark.parametrize("paper", sheets.papers())
def test_the_calibration_sheet_keeps_the_rules_and_shows_every_texture(medium, paper):
    sheet = calibration_sheet(sheets.load_profile(medium, paper))
    assert [finding for finding in sheets.check(sheet) if finding.level == "error"] == []
    assert len({mark.kind for mark in sheet.marks if mark.role == "texture"}) == len(
        sheet.profile.medium.textures
    )
    assert any(set(run.cells) == {"⠿"} and len(run.cells) > 20 for run in sheet.runs)


def test_paper_too_small_for_the_calibration_sheet_does_not_stop_the_book():
    profile = sheets.load_profile()
    card = replace(profile, paper=replace(profile.paper, width=148, height=105))
    files = export.shop_files([], export.Book("b", ""), export.Settings(card, get_code()))
    assert list(files) == ["ticket.txt"] and b"too small" in files["ticket.txt"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"formats": ("ebraile",)}, "did you mean ebraille"),
        ({"formats": ("index",)}, "--medium index"),
        ({"formats": ("tiger",)}, "--medium tiger"),
        ({"dpi": 50_000}, "resolution"),
    ],
)
def test_impossible_settings_are_refused_with_the_remedy(options, says):
    with pytest.raises(InputError, match=says):
        export.Settings(sheets.load_profile(), get_code(), **options)


@pytest.mark.parametrize(
    ("name", "names", "start"),
    [
        ("cow.PDF", ["cow.PDF"], b"%PDF"),
        ("cow.v2.png", ["cow.v2.key.png", "cow.v2.png"], b"\x89PNG"),
        ("cow.svg", ["cow.key.svg", "cow.svg"], b"<"),
        ("cow.prn", ["cow.key.prn", "cow.prn"], b"\x1bD"),
        ("cow.brf", ["cow.brf"], b"\r\n"),
        ("cow.pef", ["cow.pef"], b"<?xml"),
        ("cow.ebrl", ["cow.ebrl"], b"PK"),
    ],
)
def test_one_figures_format_follows_the_suffix(shop, name, names, start):
    figure = keyed(shop, "index")
    files = export.figure_files(figure, name, "A cow", figure[0].profile, get_code())
    assert list(files) == names and files[name].startswith(start)


def test_the_names_of_editable_sheets_never_change():
    names = export.sheet_names("a/cow.svg", ["text", "key", "graphic", "key", "graphic"])
    assert names == [f"a/cow{tag}.svg" for tag in (".text", ".key", "", ".key-2", ".graphic-2")]


def test_an_unknown_suffix_lists_the_known_ones():
    with pytest.raises(InputError, match=r"\.pdf, \.svg"):
        export.format_for("cow.jpg", sheets.load_profile())


def test_naming_the_formats_loads_no_heavy_library():
    program = "import sys, tacbatch.export; print({'numpy', 'pypdf', 'cairocffi'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
