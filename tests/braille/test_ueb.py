"""The built-in uncontracted UEB. Expected braille is written in ASCII braille."""

import pickle
import re
import string
import unicodedata

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tacbatch.braille import BLANK, Untranslatable, from_ascii, get_code, is_braille, signs, to_ascii
from tacbatch.errors import Declined

UEB = get_code()


def ascii_braille(text):
    return to_ascii(UEB.translate(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Figure 3.2 The water cycle", ",FIGURE #C4B ,THE WATER CYCLE"),
        # Capitals
        ("DNA and DNAs", ",,DNA AND ,,DNA,'S"),
        ("NaCl pH", ",NA,CL P,H"),
        ("DO NOT 2 TOUCH, ever", ",,,DO NOT #B TOUCH1,' EVER"),
        ("PART 3B OF IT", ",,,PART #C;B OF IT,'"),
        # Numbers
        ("L4", ",L#D"),
        ("3a 3A 3k 3.a", "#C;A #C,A #CK #C4;A"),
        ("1,250.5 and .5", "#A1BEJ4E AND #4E"),
        ("p.7 wait...5", "P4#G WAIT444#E"),
        ("3-4", "#C-#D"),
        ("12\u202f500", '#AB"EJJ'),
        ("1 000 000", '#A"JJJ"JJJ'),
        ("Figure 3.2 3 cows", ",FIGURE #C4B #C COWS"),
        ("100 200 300", "#AJJ #BJJ #CJJ"),
        # Fractions
        ("2½", "#B#A/B"),
        ("½a", "#A/B;A"),
        ("3⁄16 ³⁄₁₆", "#C/AF #C/AF"),
        ("1/2", "#A_/#B"),
        # Levels: the indicator covers one item, and a number has already set grade 1 mode
        ("H₂O", ",H;5#B,O"),
        ("x²", "X;9#B"),
        ("x²³", "X;9#BC"),
        ("a²b", "A;9#B;B"),
        ("10³", "#AJ9#C"),
        ("10⁻³", '#AJ9<"-#C>'),
        ("s⁻¹", 'S;9;<"-#A>'),
        ("Na⁺", ',NA;9"6'),
        ("SO₄²⁻", ',,SO;5#D9<#B"->'),
        ("¹⁴C", ";9#AD,C"),
        ("xₙ₊₁", 'X;5;<N"6#A>'),
        # Quotation marks
        ('"a" and “b”.', "8A0 AND 8B04"),
        ("‘it’s the dogs’", ",8IT'S THE DOGS,0"),
        ("the dogs’ ’80s", "THE DOGS' '#HJS"),
        ('a 5" nail', "A #E,7 NAIL"),
        ('"Grade 5"', "8,GRADE #E0"),
        ("f(“x”)", 'F"<^8X0">'),
        ("a“b", "A^8B"),
        ("why? ?", "WHY8 ;8"),
        # Letters
        ("café Ñ", "CAF^/E ,^]N"),
        ("Æsop", ",A,^6ESOP"),
        ("Ω 2π ΔT", ",.W #B.P ,,.DT"),
        ("x̄ v⃗", "@-X V^:"),
        # Signs
        ("45°", "#DE^J"),
        ("x = 2 + 3 − 1", 'X "7 #B "6 #C "- #A'),
        ("2 × 3 ≠ 7 ÷ 1", '#B "8 #C "7@: #G "/ #A'),
        ("N·m", ',N"4M'),
        ("△ABC □ + 1", ';$#C:,,ABC ;$#D "6 #A'),
        ("a → b", "A ;\\O B"),
        ("① x", ";$=[#A X"),
        ("⠿⠁", "=A"),
    ],
)
def test_follows_the_rules(text, expected):
    assert ascii_braille(text) == expected


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("45º 45˚ 25⁰C 25 ºC 25℃", "45° 45° 25°C 25 °C 25°C"),
        ("5 \u2126 3 \u00b5m \u2206x 2 \u212b 9 \u212a", "5 Ω 3 μm Δx 2 Å 9 K"),
        ("butter\ufb02y \ufb01sh", "butterfly fish"),
        ("cafe\u0301 n\u0303", "café ñ"),
        ("\ufeffwa\u00adter\u200b cy\u2060cle\u200e", "water cycle"),
        ("a\u00a0b\u2009c\u3000d\te\nf", "a b c d e f"),
        ("x\u2011ray it´s itʼs", "x-ray it's it's"),
        ("2 ✕ 3 ∙ 4 ⩽ 𝑥 ＋ １", "2 × 3 · 4 ≤ x + 1"),
        ("5 ㎠ Ⅳ ϕ 30´", "5 cm² IV φ 30′"),
    ],
)
def test_print_as_people_type_it_gives_the_same_braille(typed, clean):
    assert UEB.translate(typed) == UEB.translate(clean)


def test_a_power_of_zero_is_not_a_degree():
    assert ascii_braille("10⁰") == "#AJ9#J"


@pytest.mark.parametrize("character", ["😀", "\ufffd", "\0", "\uf0b0", "ℝ", "ё", "\u0301", "\ud800"])
def test_a_character_with_no_sign_is_named_not_dropped(character):
    with pytest.raises(Untranslatable, match=f"U\\+{ord(character):04X}") as caught:
        UEB.translate(f"a {character} b")
    carried = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(carried, Declined)
    assert (carried.character, str(carried)) == (character, str(caught.value))


def test_salvage_puts_a_note_where_the_sign_was():
    assert to_ascii(UEB.salvage("a 😀 b")) == "A @.<GRINNING FACE@.> B"
    assert to_ascii(UEB.salvage("The word вода тут.")) == ",THE WORD @.<,CYRILLIC TEXT@.>4"


@given(st.text())
@settings(max_examples=300)
def test_any_text_is_salvaged_as_six_dot_cells(text):
    assert is_braille(UEB.salvage(text))


def test_no_visible_character_vanishes():
    for character in map(chr, range(0x21, 0x2800)):
        if unicodedata.category(character)[0] in "LNPS":
            try:
                assert UEB.translate(character).strip(BLANK), character
            except Untranslatable as error:
                assert error.character


def test_ascii_braille_is_one_character_a_cell():
    assert from_ascii(" A=") == "⠀⠁⠿"
    with pytest.raises(ValueError, match="six-dot"):
        to_ascii("⡳")


# Where liblouis 3.24 lacks the sign, or gives one that UEB does not. docs/braille.md lists them.
UNLIKE_LIBLOUIS = set("“”’⟨⟩·‴∴∫↔↕⇒⇐⇔□△○●▱⁄№〃")


def test_each_sign_agrees_with_liblouis(liblouis):
    for sign in {*signs.SYMBOLS, *signs.LETTERS, *signs.LIGATURES, *"éÀçÑüÅčōŭ½⅞≠∉"} - UNLIKE_LIBLOUIS:
        assert UEB.translate(sign) == liblouis("en-ueb-g1.ctb", sign), sign


WORDS = st.text(string.ascii_letters + "éÉñΩπ", min_size=1, max_size=5) | st.text(
    "ABCK", min_size=1, max_size=3
)
NUMBERS = st.from_regex(r"[0-9]{1,3}([.,][0-9]{1,3})?[a-kA-K%°]?", fullmatch=True)
JOINED = st.tuples(WORDS | NUMBERS, st.sampled_from("-/+=×—:"), WORDS | NUMBERS).map("".join)
WRAPPERS = st.sampled_from(["{}", "{}", "{}.", "{},", "{};", "{}!", "({})", "[{}]", "“{}”", "‘{}’", "${}"])
TOKENS = st.builds(str.format, WRAPPERS, WORDS | NUMBERS | JOINED)
LIBLOUIS_FAULTS = (
    r"\d \d",  # it joins any two numbers into one
    r"\d\S*[^\W\d]:[^\W\d]",  # it may repeat a grade 1 indicator after a number
    r"[sS]’",  # it takes this closing quotation mark for an apostrophe
)


@given(st.lists(TOKENS, min_size=1, max_size=7).map(" ".join))
@settings(max_examples=400)
def test_sentences_agree_with_liblouis(liblouis, text):
    expected = liblouis("en-ueb-g1.ctb", text)
    assume(not any(re.search(pattern, text) for pattern in LIBLOUIS_FAULTS))
    assume(not (from_ascii(",,,") in expected and re.search(r"\d[A-J]", text)))  # its 3B then reads as 32
    assert UEB.translate(text) == expected
