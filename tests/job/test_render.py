import json
import shutil
import subprocess
from pathlib import Path

import docx
import numpy as np
import pypdf
import pypdfium2
import pytest
import skimage.data
from PIL import Image

import tacbatch

EXAMPLE = Path(__file__).parents[2] / "examples" / "life-on-the-farm.docx"
LINE = "number line from 0 to 5, point at 3"
FIELDS = "kind label caption alt page art id route status reasons subjects labels findings sheets credits"


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    before = EXAMPLE.read_bytes()
    result = tacbatch.render(EXAMPLE, tmp_path_factory.mktemp("farm"), jobs=1).books[0]
    assert EXAMPLE.read_bytes() == before
    return result


def test_the_example_takes_every_route_and_flags_only_what_it_should(farm):
    assert {figure.route for figure in farm.figures} == {"picture", "trace", "diagram", "none"}
    assert {figure.caption: figure.status for figure in farm.figures if figure.status != "draft"} == {
        "A caterpillar eating a nettle leaf.": "review",
        "The village market on a busy Saturday morning.": "declined",
    }


def test_a_side_root_is_not_taken_for_an_arrowhead(farm):
    [plant] = [figure for figure in farm.figures if figure.route == "trace"]
    assert sorted(plant.labels) == ["flower", "leaf", "root", "stem"]
    assert "arrowhead" not in (farm.folder / plant.sheets[0]).read_text("utf-8")


def test_the_manifest_keeps_the_interface(farm):
    manifest = json.loads((farm.folder / "manifest.json").read_bytes())
    assert (manifest["format"], manifest["manuscript"]) == (1, EXAMPLE.name)
    for figure, scanned in zip(manifest["figures"], tacbatch.scan(EXAMPLE)["figures"], strict=True):
        assert list(figure)[:15] == FIELDS.split()
        assert dict(list(figure.items())[:7]) == scanned
        assert bool(figure["reasons"]) == (figure["status"] != "draft")
        assert all((farm.folder / sheet).is_file() for sheet in figure["sheets"])
    daisies = next(figure for figure in manifest["figures"] if figure["caption"] == "three daisies")
    assert daisies["subjects"] == [{"name": "daisy", "count": 3}]


def test_drawn_placeholders_leave_the_text_and_captions_stay(farm):
    text = "\n".join(p.text for p in docx.Document(farm.folder / "life-on-the-farm.tactile.docx").paragraphs)
    assert "[Tactile" not in text
    assert "A spotted cow." in text


def test_credits_name_the_figures_that_need_them(farm):
    assert "CC BY-SA 4.0" in (credits := (farm.folder / "credits.txt").read_text("utf-8"))
    assert "Figure 4.2" in credits  # the turkey
    assert "Figure 4.1" not in credits  # our own cow


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_every_sheet_is_at_true_size_in_libreoffice(farm, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--convert-to", "pdf", farm.folder / "life-on-the-farm.tactile.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    def ink_boxes(path):
        pages = [page for page in pypdfium2.PdfDocument(path) if round(page.get_width()) == 828]
        inks = [np.nonzero(page.render(scale=2, grayscale=True).to_numpy().squeeze() < 128) for page in pages]
        return np.array([[axis.min(), axis.max()] for ink in inks for axis in ink]) * 25.4 / 144

    in_word = ink_boxes(tmp_path / "life-on-the-farm.tactile.pdf")
    assert len(in_word) == 2 * len(pypdf.PdfReader(farm.folder / "life-on-the-farm.sheets.pdf").pages)
    assert np.abs(in_word - ink_boxes(farm.folder / "life-on-the-farm.sheets.pdf")).max() < 0.6  # mm


def test_an_art_brief_gets_no_made_up_picture(shared, render):
    result = render(shared / "manuscripts" / "docx" / "chemistry-art-brief-ch05.docx")
    assert [figure.status for figure in result.figures] == ["declined"] * 4


def test_a_declined_placeholder_stays_and_gets_a_notes_page(book, render):
    result = render(book("[Tactile: a mitochondrion]"))
    assert "“a mitochondrion”" in result.figures[0].reasons[0]
    assert (
        docx.Document(result.folder / "book.tactile.docx").paragraphs[0].text == "[Tactile: a mitochondrion]"
    )
    assert len(pypdf.PdfReader(result.folder / "book.sheets.pdf").pages) == 1


def test_a_character_that_cannot_be_brailled_is_named_with_the_code_that_serves(book, render):
    [figure] = render(book("Figure 1. A cow (корова)")).figures
    assert figure.status == "review"
    assert any("к" in reason and "--braille uk" in reason for reason in figure.reasons)


def test_art_wins_over_words_unless_the_route_says_otherwise(book, render, line_art):
    path = book(line_art(), "Figure 1. A cow")
    assert render(path).figures[0].route == "trace"
    assert render(path, route="picture").figures[0].subjects == [{"name": "cow", "count": 1}]
    assert render(path, route="diagram").figures[0].status == "declined"


def test_a_photograph_is_replaced_only_by_a_known_subject_and_flagged(tmp_path):
    Image.fromarray(skimage.data.chelsea()).save(tmp_path / "photo.jpg")
    cat = tacbatch.draw("A cat", tmp_path / "cat.svg", tmp_path / "photo.jpg")
    assert (cat.route, cat.status) == ("picture", "review")
    assert "photograph" in cat.reasons[0]
    assert tacbatch.draw("Basalt", tmp_path / "rock.svg", tmp_path / "photo.jpg").status == "declined"
    assert not (tmp_path / "rock.svg").exists()


def test_an_unchanged_rerun_draws_nothing_and_a_change_draws_only_itself(book, render, contents):
    first = render(book(f"Figure 1. {LINE}", "Figure 2. clock showing 3:00"))
    before = contents(first.folder)
    again = render(first.manuscript)
    assert (first.drawn, again.drawn, again.figures) == (2, 0, first.figures)
    assert contents(first.folder) == before

    changed = render(book("Figure 1. clock showing 4:00", f"Figure 2. {LINE}"))
    assert (changed.drawn, changed.gone, changed.changed) == (1, [first.figures[1].id], [])
    assert changed.new == [changed.figures[0].id]
    assert changed.figures[1].id == first.figures[0].id
    assert not (first.folder / first.figures[1].sheets[0]).exists()


def test_a_deleted_output_comes_back(book, render, contents):
    first = render(book(f"[Tactile: {LINE}]"))
    before = contents(first.folder)
    for name in (first.figures[0].sheets[0], "book.sheets.pdf", "manifest.json"):
        (first.folder / name).unlink()
        render(first.manuscript)
        assert contents(first.folder) == before


def test_the_bytes_do_not_depend_on_the_number_of_jobs(book, tmp_path, contents, line_art):
    path = book(line_art(), "Figure 1. A house", line_art(120), "Figure 2. A hut", "[Tactile: two cows]")
    for jobs in (1, 2):
        tacbatch.render(path, tmp_path / str(jobs), jobs=jobs)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_folder_is_searched_and_a_bad_book_does_not_stop_the_rest(book, tmp_path):
    book(f"[Tactile: {LINE}]", name="books/year 3/ch1.docx")
    book("[Tactile: clock showing 3:00]", name="books/рік 4/ch1.docx")
    (tmp_path / "books" / "bad.docx").write_bytes(b"")
    (tmp_path / "books" / "~$ch1.docx").write_bytes(b"lock")
    for _ in range(2):  # the second run must not take the first's output for manuscripts
        run = tacbatch.render(tmp_path / "books", tmp_path / "books" / "out", jobs=1)
        assert [result.folder and result.folder.name for result in run.books] == [None, "ch1", "ch1-2"]
    assert "empty" in str(run.books[0].error)
    assert run.exit_code == 2
    alone = tacbatch.render(tmp_path / "books" / "рік 4" / "ch1.docx", tmp_path / "books" / "out")
    assert alone.books[0].folder.name == "ch1-2"


def test_the_shop_gets_only_the_chosen_figures(book, render):
    path = book(f"Figure 1. {LINE}", "Figure 2. clock showing 3:00", "Figure 3. clock showing 4:00")
    folder = render(path, format="png").folder

    def shop_pages():
        return sorted(file.name for file in folder.glob("shop/*/png/*"))

    everything = shop_pages()
    tacbatch.approve(folder, ["2"])
    render(path, format="png", approved_only=True)
    assert shop_pages() == everything[1:2]
    render(path, format="png", reprint=["3"])
    assert shop_pages() == everything[2:]
    with pytest.raises(tacbatch.InputError, match="no figure '9'"):
        render(path, reprint=["9"])


def test_a_typed_power_needs_no_review_unless_braille_cannot_raise_it(book, render):
    plain, spelt = render(book("[Tactile: y = x^2 - 4]", "[Tactile: y = 2^x]")).figures
    assert (plain.status, spelt.status) == ("draft", "review")
