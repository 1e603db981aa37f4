import pytest

import tacbatch
from tacbatch.job.options import options_from

LINE = "number line from 0 to 5, point at 3"


def settings(tmp_path, text, **given):
    (tmp_path / "tacbatch.toml").write_bytes(text.encode())
    return options_from(given, tmp_path / "book.docx")


def test_the_command_wins_over_the_book_and_the_book_over_the_file(tmp_path):
    text = 'paper = "a4"\nmedium = "tiger"\ndpi = 100\n[books."book.docx"]\nmedium = "index"\ndpi = 200\n'
    options = settings(tmp_path, text + '[books."other.docx"]\npaper = "a3"', dpi=600, paper=None)
    assert (options.paper, options.medium, options.dpi) == ("a4", "index", 600)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    assert settings(tmp_path, '\ufefffirst-page = 3\r\nformat = "brf"\r\n') == settings(
        tmp_path, 'first_page = 3\nformat = ["brf"]'
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('papr = "a4"', "Did you mean 'paper'"),
        ('[figures."3.2"]\nwordng = "a cow"', "Did you mean 'wording'"),
        ("[figures.3.2]\nomit = true", "needs quotes"),
        ('route = "pictures"', "Did you mean 'picture'"),
        ('strict = "yes"', "true or false"),
        ("jobs = -1", "negative"),
        ("figures = 3", "must hold tables"),
        ("paper = a4", "cannot be read"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(tmp_path, text, message):
    with pytest.raises(tacbatch.InputError, match=message):
        settings(tmp_path, text)


def test_overrides_change_their_own_figures(book, render, tmp_path):
    path = book("Figure 1. Hours worked", "Figure 2. bar chart: cats 4, dogs 7", f"Figure 3. {LINE}")
    (tmp_path / "tacbatch.toml").write_text(
        f"""
        figures.1 = {{ wording = "{LINE}", print_page = 655 }}
        figures.2.labels = {{ cats = "hens" }}
        figures.3.omit = true
        figures.4.omit = true
        """
    )
    result = render(path)
    worded, renamed, omitted = result.figures
    assert (worded.route, worded.caption, worded.print_page) == ("diagram", "Hours worked", "655")
    assert "hens" in renamed.labels
    assert "cats" not in renamed.labels
    assert (omitted.status, omitted.sheets) == ("declined", [])
    assert "'4'" in result.warnings[0]
