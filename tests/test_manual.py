"""The manual's examples run as they are printed, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import tacbatch

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "model" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[0]


@pytest.fixture
def beside_the_example(tmp_path, monkeypatch):
    shutil.copy(ROOT / "examples" / "life-on-the-farm.docx", tmp_path)
    monkeypatch.chdir(tmp_path)


def test_the_settings_and_python_examples(beside_the_example):
    Path("tacbatch.toml").write_text(example("commands.md", "toml"), "utf-8")
    names = {}
    exec(example("commands.md", "python"), names)
    [book] = names["run"].books
    figures = {figure.label: figure for figure in book.figures}
    assert book.warnings == []
    assert (figures["4.7"].subjects, figures["4.7"].print_page) == ([{"name": "apple", "count": 3}], "52")
    assert "roots" in figures["4.3"].labels
    assert figures["4.6"].status == "declined"
    assert (book.folder / "shop" / "swell-a3" / "life-on-the-farm.brf").is_file()


def test_the_reviewing_example(beside_the_example, run_cli):
    for line in example("reviewing.md", "sh").splitlines():
        assert run_cli(*shlex.split(line)[1:]).returncode == 0, line
    statuses = {figure.label: figure.status for figure in tacbatch.render("life-on-the-farm.docx").figures}
    assert (statuses["4.1"], statuses["4.2"], statuses["4.5"]) == ("approved", "approved", "review")


@pytest.mark.parametrize(
    ("heading", "status"),
    [("What to write", "draft"), ("What is flagged", "review"), ("What is declined", "declined")],
)
def test_the_picture_examples(book, tmp_path, heading, status):
    section = (ROOT / "docs" / "pictures.md").read_text("utf-8").split(f"## {heading}")[1].split("## ")[0]
    wordings = [
        words
        for cell in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
        for words in cell.split("`")[1::2]
    ]
    run = tacbatch.render(book(*(f"[Tactile: {words}]" for words in wordings)), tmp_path / "out", jobs=1)
    assert len(wordings) > 5
    assert {figure.caption: figure.status for figure in run.figures} == dict.fromkeys(wordings, status)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
