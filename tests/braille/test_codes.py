"""Choosing a code, and what each does with labels, keys and notes."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacbatch.braille import CODES, Untranslatable, get_code, is_braille, to_ascii
from tacbatch.errors import InputError


@pytest.fixture(params=["ueb1", "ueb2"])
def ueb(request):
    if request.param != "ueb1":
        request.getfixturevalue("liblouis")
    return get_code(request.param)


@pytest.mark.parametrize(
    ("text", "numeric_indicator", "expected"),
    [
        ("a", True, ";A"),  # LB-6
        ("B", True, ",B"),
        ("12", True, "#AB"),  # NI-2
        ("12", False, "AB"),  # NI-1
        ("-2.5", False, '"-B4E'),
        ("L4", False, ",L#D"),  # without the indicator this would read as Ld
        ("2x", False, "#BX"),
        ("½", False, "#A/B"),
        ("3/4", False, "#C/D"),
        ("-1 3/4", True, '"-#A#C/D'),
        ("2019/20", True, "#BJAI_/#BJ"),
        ("1/2/20", True, "#A_/#B_/#BJ"),
        ("x^2", True, "X;9#B"),
    ],
)
def test_labels(ueb, text, numeric_indicator, expected):
    assert to_ascii(ueb.label(text, numeric_indicator=numeric_indicator)) == expected


def test_key_codes_are_bare_cells_or_numbers(ueb):
    assert [to_ascii(ueb.key_code(code)) for code in ("ab", "St", "12")] == ["AB", "ST", "#AB"]


def test_a_note_has_its_indicators():
    assert to_ascii(get_code().note("Not shown.")) == "@.<,NOT SHOWN4@.>"


@pytest.mark.usefixtures("liblouis")
class TestThroughLiblouis:
    @pytest.mark.parametrize(
        ("text", "expected"),
        [
            ("Figure 3.2 The water cycle", ",FIGURE #C4B ,! WAT] CYCLE"),
            ("the H₂O-based x² and 10⁻³", '! ,H;5#B,O-BAS$ X;9#B & #AJ9<"-#C>'),
            ("Figure 3 12 cows", ",FIGURE #C #AB C[S"),
            ("MAP OF AREA 3B", ",,,MAP ( >EA,' #C,B"),
            ("x-½ of b", ";X-#A/B ( ;B"),
            ('"the H₂O"', "8! ,H;5#B,O0"),
        ],
    )
    def test_contracted_ueb_keeps_maths_and_science(self, text, expected):
        assert to_ascii(get_code("ueb2").translate(text)) == expected

    def test_ukrainian_letters_are_all_cells(self):
        assert get_code("uk").translate("ґ і ї є й") == "⠻⠀⠽⠀⠹⠀⠜⠀⠯"

    def test_ukrainian_apostrophes_agree(self):
        assert len({get_code("uk").translate(f"п{mark}ять") for mark in "'’ʼ"}) == 1

    def test_notes_are_english_and_quote_in_the_books_code(self):
        uk, english = get_code("uk"), get_code()
        assert uk.note("Not shown.") == english.note("Not shown.")
        assert uk.english("Left out: вода") == english.translate("Left out: ") + uk.translate("вода")

    @pytest.mark.parametrize(
        ("code", "text", "character", "serves"),
        [
            ("ueb1", "Їжак", "Ї", "uk"),
            ("ueb2", "ї", "ї", "uk"),  # liblouis's UEB table takes this for a Latin letter
            ("uk", "H₂O", "₂", "ueb1"),
            ("ueb1", "水", "水", "zh"),
        ],
    )
    def test_the_message_names_a_code_that_serves(self, code, text, character, serves):
        with pytest.raises(Untranslatable, match=f"“{character}”.*--braille {serves} "):
            get_code(code).translate(text)
        assert get_code(serves).translate(text)

    @pytest.mark.parametrize("name", [*CODES, "cs-g1.ctb", "en-us-g2.ctb"])
    @pytest.mark.parametrize("character", ["😀", "\0"])
    def test_no_table_escapes_replaces_or_drops_an_unknown_character(self, name, character):
        with pytest.raises(Untranslatable) as caught:
            get_code(name).translate(f"1 {character} 2")
        assert caught.value.character == character

    @given(st.text(), st.sampled_from(["ueb2", "uk"]))
    def test_any_text_is_salvaged_as_six_dot_cells(self, text, name):
        assert is_braille(get_code(name).salvage(text))

    def test_a_code_has_one_name_and_crosses_processes(self):
        assert get_code("UK") is get_code("uk.utb") is pickle.loads(pickle.dumps(get_code("uk")))

    def test_a_users_own_table_serves_and_its_content_is_in_the_version(self, tmp_path):
        versions = set()
        for name, dots, cell in [("one.utb", "1", "⠁"), ("two.utb", "12", "⠃")]:
            (tmp_path / name).write_text(f"space \\s 0\ndigit 1 2\nletter a {dots}\n")
            code = get_code(str(tmp_path / name))
            assert code.translate("a") == cell
            versions.add(code.version)
        assert len(versions) == 2

    @pytest.mark.parametrize(
        ("name", "says"),
        [
            ("none.ctb", "Unknown"),
            (".", "Unknown|part of"),
            ("unicode.dis", "part of"),
            ("en-us-comp8.ctb", "eight-dot"),
        ],
    )
    def test_an_unusable_table_is_refused(self, name, says):
        with pytest.raises(InputError, match=says):
            get_code(name)


def test_a_misspelt_code_suggests_the_right_one():
    with pytest.raises(InputError, match="did you mean ueb2"):
        get_code("ueb-2")


def test_without_liblouis_ueb1_works_and_other_codes_say_what_to_install():
    program = """
from tacbatch.braille import louis, get_code
louis._LIBRARY_NAMES = ()
print(len(get_code().translate("H₂O")))
for attempt in (lambda: get_code("ueb2"), lambda: get_code().translate("вода")):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
"""
    cells, missing, untranslatable = subprocess.check_output(
        [sys.executable, "-c", program], text=True
    ).splitlines()
    assert cells == "8"
    assert missing.startswith("MissingDependencyError") and "apt install liblouis20" in missing
    assert (
        untranslatable.startswith("Untranslatable")
        and "install liblouis and try --braille uk" in untranslatable
    )
