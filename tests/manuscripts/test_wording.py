import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacbatch.manuscripts.characters import clean, from_symbol_font, scripted, text_doubts
from tacbatch.manuscripts.labels import read_label
from tacbatch.manuscripts.pdf.hyphens import Vocabulary
from tacbatch.manuscripts.placeholders import find_placeholders


@pytest.mark.parametrize(
    ("text", "word", "number", "caption"),
    [
        ("Figure 3.2: A cow", "Figure", "3.2", "A cow"),
        ("FIGURE 3–1 A cow", "FIGURE", "3–1", "A cow"),
        ("Figure\u00a03\u20111\u2003A cow", "Figure", "3-1", "A cow"),
        ("Fig. 1. A cow", "Fig.", "1", "A cow"),
        ("Fig.1.A cow", "Fig.", "1", "A cow"),
        ("Fig 1 | A cow", "Fig", "1", "A cow"),
        ("Figure 1 - A cow", "Figure", "1", "A cow"),
        ("Figure 1-A cow", "Figure", "1", "A cow"),
        ("Figure 1.– A cow", "Figure", "1", "A cow"),
        ("Figure 2b. A cow", "Figure", "2b", "A cow"),
        ("Figure 2B. A cow", "Figure", "2B", "A cow"),
        ("Figure A.1 A cow", "Figure", "A.1", "A cow"),
        ("Figure 4A.2 A cow", "Figure", "4A.2", "A cow"),
        ("Figure II.3: A cow", "Figure", "II.3", "A cow"),
        ("Figure IV. A cow", "Figure", "IV", "A cow"),
        ("Figure 5 3 cows", "Figure", "5", "3 cows"),
        ("Figure 5: -3 on a number line", "Figure", "5", "-3 on a number line"),
        ("Figure 5: .5 as a fraction", "Figure", "5", ".5 as a fraction"),
        ("Figure 5 (a) A cow. (b) A hen", "Figure", "5", "(a) A cow. (b) A hen"),
        ("▲ Figure 5 A cow", "Figure", "5", "A cow"),
        ("Supplementary Figure S1: A cow", "Supplementary Figure", "S1", "A cow"),
        ("Figure: A cow", "Figure", None, "A cow"),
        ("Abb. 4: Eine Kuh", "Abb.", "4", "Eine Kuh"),
        ("Рис. 2.1. Корова", "Рис.", "2.1", "Корова"),
        ("Мал. 7. Корова", "Мал.", "7", "Корова"),
        ("Рисунок А.1 – Корова", "Рисунок", "А.1", "Корова"),
        ("Figure n° 4 : Une vache", "Figure", "4", "Une vache"),
        ("Ilustración 4. Una vaca", "Ilustración", "4", "Una vaca"),
        ("Figura 4 Una mucca", "Figura", "4", "Una mucca"),
        ("Gráfico 4 – Uma vaca", "Gráfico", "4", "Uma vaca"),
        ("Rys. 4. Krowa", "Rys.", "4", "Krowa"),
        ("Ryc. 4. Krowa", "Ryc.", "4", "Krowa"),
    ],
)
def test_a_label_is_split_from_its_caption(text, word, number, caption):
    heading = read_label(text)
    assert (heading.word, heading.number, heading.text, heading.stands_alone) == (word, number, caption, True)


@pytest.mark.parametrize(
    "text",
    [
        "Figure 2 shows a cow.",
        "Figure 2.3 clearly illustrates the point.",
        "Figure 2 (left) shows a cow.",
        "Figure 2(a) shows a cow.",
        "Figure 2, which follows, has a cow.",
        "Figure 2 and Figure 3 differ.",
        "Figure 2's axes are swapped.",
        "Figure 2/3 of the way there.",
        "Figures 2 and 3 differ.",
        "Abbildung 2 zeigt eine Kuh.",
        "Рисунок 2 показывает корову.",
        "Figure out the area.",
        "Figure skating is a sport.",
        "Picture a cow in a field.",
        "Map 3 onto 5.",
        "Graph y = 2x.",
        "Photo: Getty Images",
        "Exhibit A: Terms of payment",
        "Illustrator 2024 was used.",
        "Table 1: Cows",
    ],
)
def test_prose_is_no_caption(text):
    heading = read_label(text)
    assert heading is None or not heading.stands_alone


@pytest.mark.parametrize(
    ("text", "number", "wording"),
    [
        ("[Tactile: a spotted cow]", None, "a spotted cow"),
        ("Look at [ TACTILE\u00a0:\u202fa\u2009cow ] now.", None, "a cow"),
        ("[Tac\u200btile: “a cow”]", None, "a cow"),
        ("[tactile graphic – a cow]", None, "a cow"),
        ("［Tactile：a cow］", None, "a cow"),
        ("[[Tactile: a cow]]", None, "a cow"),
        ("[Figure 2.3: a cow]", "2.3", "a cow"),
        ("[Fig. 2.3. A cow]", "2.3", "A cow"),
        ("[Figure 2.3 A cow]", "2.3", "A cow"),
        ("[Image: a cow]", None, "a cow"),
        ("[ART: a cow]", None, "a cow"),
        ("[Insert Figure 2.3 here]", "2.3", ""),
        ("[INSERT FIGURE 2.3 ABOUT HERE]", "2.3", ""),
        ("[Figure 2.3 near here]", "2.3", ""),
        ("[Insert Figure 2.3 here: a cow]", "2.3", "a cow"),
        ("[Insert a picture of a cow here]", None, "a cow"),
        ("[Insert image here]", None, ""),
        ("[Abbildung 2 hier einfügen]", "2", ""),
        ("<<FIGURE 2.3>>", "2.3", ""),
        ("as here <<Figure 2.3>> and", "2.3", ""),
        ("«FIGURE 2.3»", "2.3", ""),
        ("<<Figure 1: x > 3>>", "1", "x > 3"),
        ("------ Insert Figure 4 about here ------", "4", ""),
        ("(Figure 4 here)", "4", ""),
        ("[Tactile: interval [2, 5)]", None, "interval [2, 5)"),
        ("[Tactile: interval (2, 5]] and [7]", None, "interval (2, 5]"),
        ("[Tactile: interval [−2.5, ∞)] and [7]", None, "interval [−2.5, ∞)"),
        ("[Tactile: interval [2, 5] on a line]", None, "interval [2, 5] on a line"),
        ("[Tactile: interval ]2 ; 5[]", None, "interval ]2 ; 5["),
        ("[Tactile: a graph of [H+] over time] [3]", None, "a graph of [H+] over time"),
        ("[Tactile: the point (2, 5]", None, "the point (2, 5"),
        ("[Tactile: a sign that says stop here]", None, "a sign that says stop here"),
    ],
)
def test_placeholder_forms(text, number, wording):
    [found] = find_placeholders(text)
    assert (found.number, found.wording, found.closed) == (number, wording, True)


@pytest.mark.parametrize(
    "text",
    [
        "Cows graze [12] and [Smith 2020].",
        "The tumour grew [Figure 2].",
        "The tumour grew [Figure 2a, b].",
        "As said [see Figure 2].",
        "It is law [Art. 5: GDPR].",
        "[Article 5: scope]",
        "[Insert Table 1 here]",
        "[Insert name here]",
        "[Image: Getty Images]",
        "[Photo: © A. Smith]",
        "[Image credit: NASA]",
        "He felt it [tactile feedback] at once.",
        "Натисніть «Рисунок 2» у меню.",
        "[Wikimedia Commons] Image from Wikimedia Commons.",
        "Insert Figure 2 into your report.",
        "[Figure 1](figure1.png)",
    ],
)
def test_other_brackets_are_no_placeholders(text):
    assert find_placeholders(text) == []


def test_one_flag_can_call_out_two_figures():
    assert [(p.word, p.number) for p in find_placeholders("[Insert Figures 2 and 3 here]")] == [
        ("Figure", "2"),
        ("Figure", "3"),
    ]


def test_an_unclosed_placeholder_stops_at_the_next():
    found = find_placeholders("[Tactile: a cow [Tactile: a hen]")
    assert [(p.wording, p.closed) for p in found] == [("a cow", False), ("a hen", True)]


@pytest.mark.parametrize(
    ("text", "script", "written"),
    [
        ("2", "subscript", "₂"),
        ("n+1 ", "superscript", "ⁿ⁺¹ "),
        ("th", "superscript", "th"),
        ("f", "subscript", "_f"),
    ],
)
def test_scripts(text, script, written):
    assert scripted(text, script) == written


def test_doubtful_characters_are_named():
    assert text_doubts("H₂O in my_file") == []
    assert "v_f" in text_doubts("the speed v_f")[0]
    assert "butter\ufffdy" in text_doubts(clean("a butter\x1cy"))[0]


def test_symbol_font():
    assert from_symbol_font("abW\uf0b0\uf0b4\uf0ae\uf0a3\uf0d6~") == "αβΩ°×→≤√∼"


TOKENS = [
    *"[]<>«»():.,-–; \t\n\u200b\xad",
    "<<",
    ">>",
    "Figure",
    "fig",
    "Tactile",
    "Insert",
    "here",
    "2",
    "3.1",
    "a",
    "İ",
]
texts = st.lists(st.sampled_from(TOKENS) | st.text(max_size=3), max_size=25).map("".join)


@given(texts)
def test_any_text_gives_placeholders_in_order_and_in_bounds(text):
    spans = list(dict.fromkeys((found.start, found.end) for found in find_placeholders(text)))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= start < end <= len(text) for start, end in spans)


@given(texts)
def test_any_caption_is_the_end_of_its_text(text):
    heading = read_label(f"Figure {text}")
    assert heading is None or clean(f"Figure {text}").endswith(heading.text)


@given(st.text("abc XYZ,.()", max_size=30), st.from_regex(r"[a-z]{3,8}( [a-z]{1,8}){0,4}", fullmatch=True))
def test_a_placeholder_is_found_in_any_sentence(around, wording):
    text = f"{around}[Tactile: {wording}]{around}"
    [found] = find_placeholders(text)
    assert (text[found.start : found.end], found.wording) == (f"[Tactile: {wording}]", wording)


@pytest.mark.parametrize("opening", ["[Insert", "[Figure 1", "Figure 1", "[Image of"])
@pytest.mark.parametrize("filler", [" ", ",", "ß"])
def test_a_long_run_of_one_character_does_not_stall_the_parsers(opening, filler):
    """Backtracking once made these take hours, so a relapse shows as a suite that does not end."""
    text = f"{opening}{filler * 100_000} [Tactile: a cow]"
    assert find_placeholders(text)[-1].wording == "a cow"
    assert Vocabulary([text]).join(f"{text} cow-\nshed")[0].endswith("cowshed")
    assert (read_label(text) is None) == opening.startswith("[")
