import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacbatch import sheets
from tacbatch.braille import BLANK, to_ascii
from tacbatch.errors import InputError
from tacbatch.sheets.text import Transcriber, wrap
from tests.sheets.kit import CELL, CODE, MEDIA, SWELL, compose, errors, runs

BLANK_SHEET = sheets.Sheet(SWELL)


@pytest.mark.parametrize(
    ("continuation", "expected"), [(0, "#FEE"), (1, "A#FEE"), (2, "B#FEE"), (27, "AA#FEE")]
)
def test_further_sheets_of_a_print_page_take_a_letter(continuation, expected):
    (run,) = sheets.stamp(BLANK_SHEET, CODE, print_page="655", continuation=continuation).runs
    assert to_ascii(run.cells) == expected
    assert run.at == SWELL.cell_at(40 - len(expected), 0)


@pytest.mark.parametrize("paper", ["11.5x11", "a4"])
@pytest.mark.parametrize("medium", MEDIA)
@pytest.mark.parametrize("label", ["Figure 3.2", "Supplementary Illustration A.12.345", "Рис. 3"])
def test_any_number_fits_the_space_kept_for_it(medium, paper, label):
    for sheet in compose(CELL, "A cell.", sheets.load_profile(medium, paper)).sheets:
        stamped = sheets.stamp(sheet, CODE, label, "1234", 3, 9999)
        assert sheets.check(stamped) == sheets.check(sheet)
        assert stamped.runs[2:-1] == sheet.runs
        assert stamped.runs[0].text.endswith(label.split()[-1])


def test_stamping_again_replaces_the_numbers():
    once = sheets.stamp(BLANK_SHEET, CODE, "Figure 1", "4", 0, 1)
    assert sheets.stamp(once, CODE, braille_page=2) == sheets.stamp(BLANK_SHEET, CODE, braille_page=2)


def test_notes_pages_keep_every_caption_and_note():
    notes = [
        sheets.Note(f"Figure {n}", "A photograph of a harbour. " * n, "It has no graphic.", "12")
        for n in range(1, 30)
    ]
    pages = sheets.notes_pages(notes, SWELL, CODE)
    expected = " ".join(f"{note.label} {note.caption}Print page 12. {note.note}" for note in notes)
    assert " ".join(run.text for page in pages for run in page.runs) == expected
    assert not [found for page in pages for found in sheets.check(page)]
    assert sheets.notes_pages([], SWELL, CODE) == ()


def test_notes_pages_name_what_the_code_lacks_and_go_on():
    (page,) = sheets.notes_pages(
        [sheets.Note(None, "A cow 🐄", "No graphic."), sheets.Note(None, "A pig", "")], SWELL, CODE
    )
    first, second = runs(page, "caption")
    assert CODE.note("cow") in first.cells
    assert second.text == "A pig"
    assert "U+1F404" in sheets.unbrailled("A cow 🐄", CODE)[0]
    assert sheets.unbrailled("A pig", CODE) == ()


@given(st.text("abZ19 .-,²°\n\u00a0", max_size=120), st.integers(8, 40))
def test_wrapping_keeps_every_cell_and_every_character(text, width):
    words = Transcriber(CODE).prose(text)
    lines = wrap(words, width, width)
    assert all(0 < len(line.cells) <= width for line in lines)
    assert "".join("".join(line.text for line in lines).split()) == "".join(text.split())
    assert "".join(line.cells for line in lines).translate(
        {0x2800: None, 0x2810: None}
    ) == words.cells.replace(BLANK, "").replace("⠐", "")


@pytest.mark.parametrize("medium", MEDIA)
def test_the_usual_sheet_holds_40_cells_by_25_lines(medium):
    profile = sheets.load_profile(medium)
    assert (profile.cells, profile.lines, profile.name) == (40, 25, f"{medium}-11.5x11")


def test_a_user_can_add_a_medium_and_a_paper(tmp_path):
    medium, paper = tmp_path / "index25.toml", tmp_path / "square.toml"
    medium.write_text('like = "index"\n[grid]\npitch = 2.5\n[braille]\ndot_pitch = 2.5\ncell_pitch = 7.5\n')
    paper.write_text("width = 300\nheight = 300\n", encoding="utf-8-sig")
    profile = sheets.load_profile(str(medium), str(paper))
    assert (profile.name, profile.medium.device, profile.cells) == ("index25-square", "index", 35)
    assert not errors(compose(CELL, "A cell.", profile).findings)


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("paper", "widht = 200", "did you mean width"),
        ("paper", 'width = "20 cm"', "must be a number"),
        ("paper", "width = 11.5", "holds"),
        ("paper", "width = 90000", "millimetres"),
        ("paper", "margins = 10", r"\[margins\]"),
        ("paper", "width =", "not valid TOML"),
        ("medium", 'like = "braillo"', "`like` must be one of"),
        ("medium", 'like = "tiger"\n[braille]\ncell_pitch = 6.0', "multiple of grid pitch"),
        ("medium", 'device = "tiger"', "needs a grid"),
        ("medium", "[braille]\ndot = 0", "zero"),
        ("medium", 'textures = "soft"', "coarse, fine"),
    ],
)
def test_a_faulty_profile_is_refused_with_the_remedy(tmp_path, kind, content, message):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(InputError, match=message):
        sheets.load_profile(**{kind: str(tmp_path / "mine.toml")})


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="index, swell, tiger"):
        sheets.load_profile("braillo")
    assert sheets.load_profile("Tiger", "A4").name == "tiger-a4"
