import json
import shutil
from pathlib import Path

import pytest

import tacbatch

LINE = "number line from 0 to 5, point at 3"
CLOCK = "clock showing 3:00"


def test_an_edit_is_checked_and_used_in_every_output(book, render, edit):
    first = render(book(f"Figure 1. {LINE}"))
    before = (first.folder / "book.sheets.pdf").read_bytes()
    path, saved = edit(first)
    second = render(first.manuscript)
    assert (second.figures[0].route, second.figures[0].status) == ("edited", "draft")
    assert second.changed == [first.figures[0].id]
    assert path.read_bytes() == saved
    assert (first.folder / "book.sheets.pdf").read_bytes() != before

    edit(first, line="M40 232H100")
    [figure] = render(first.manuscript).figures
    assert figure.status == "review"
    assert "SP-1" in figure.reasons[0]


def test_an_edit_outlives_its_figure_and_is_used_when_it_returns(book, render, edit):
    path, saved = edit(render(book(f"Figure 1. {LINE}")))
    without = render(book(f"Figure 1. {CLOCK}"))
    assert path.read_bytes() == saved
    assert path.name in without.warnings[0]
    back = render(book(f"Figure 1. {CLOCK}", f"Figure 2. {LINE}"))
    assert [figure.route for figure in back.figures] == ["diagram", "edited"]
    assert (path.read_bytes(), back.warnings) == (saved, [])


def test_an_edit_is_kept_and_flagged_when_its_caption_changes(book, render, edit, line_art):
    path, saved = edit(render(book(line_art(), "Figure 1. A house")))
    for _ in range(2):
        [figure] = render(book(line_art(), "Figure 1. A cottage")).figures
        assert (figure.route, figure.status, path.read_bytes()) == ("edited", "review", saved)
        assert "has changed since it was edited" in figure.reasons[0]


def test_an_edit_survives_the_loss_of_the_manifest_and_the_cache(book, render, edit):
    first = render(book(f"Figure 1. {LINE}", f"Figure 2. {CLOCK}"))
    path, saved = edit(first)
    (first.folder / "manifest.json").unlink()
    shutil.rmtree(first.folder / ".cache")
    assert [figure.route for figure in render(first.manuscript).figures] == ["edited", "diagram"]
    assert path.read_bytes() == saved


def test_deleting_an_edit_draws_the_figure_again(book, render, edit):
    first = render(book(f"Figure 1. {LINE}"))
    path, _ = edit(first)
    render(first.manuscript)
    path.unlink()
    assert render(first.manuscript).figures == first.figures


def test_an_unreadable_edit_fails_its_figure_and_is_kept(book, render):
    first = render(book(f"Figure 1. {LINE}", f"Figure 2. {CLOCK}"))
    path = first.folder / first.figures[0].sheets[0]
    path.write_text("<svg")
    second = render(first.manuscript)
    assert ([figure.status for figure in second.figures], second.exit_code) == (["failed", "draft"], 1)
    assert path.read_text() == "<svg"


def test_a_sheet_made_for_a_declined_figure_is_used(book, render):
    first = render(book("Figure 1. A mitochondrion"))
    tacbatch.draw(LINE, first.folder / "figures" / "swell-11.5x11" / f"{first.figures[0].id}.svg")
    for page in (1, 2):  # a new page number makes the second run do its work again
        assert render(first.manuscript, first_page=page).figures[0].route == "edited"


def test_another_paper_names_the_edit(book, render, edit):
    first = render(book(f"Figure 1. {LINE}"))
    path, saved = edit(first)
    [figure] = render(first.manuscript, paper="a3").figures
    assert (figure.route, figure.status) == ("diagram", "review")
    assert first.figures[0].sheets[0] in figure.reasons[0]
    assert render(first.manuscript).figures[0].route == "edited"
    assert path.read_bytes() == saved


def test_an_approval_survives_renumbering_and_lapses_with_an_edit(book, render, edit):
    first = render(book(f"Figure 1. {LINE}"))
    [approved] = tacbatch.approve(first.folder, [first.figures[0].id], by="transcriber")
    assert approved.review["by"] == "transcriber"
    assert json.loads((first.folder / "manifest.json").read_bytes())["figures"][0]["status"] == "approved"
    assert "Approved by transcriber" in (first.folder / "proof.html").read_text("utf-8")

    moved = render(book(f"Figure 1. {CLOCK}", f"Figure 2. {LINE}"))
    assert [figure.status for figure in moved.figures] == ["draft", "approved"]
    assert render(moved.manuscript, paper="a3").figures[1].status == "draft"
    render(moved.manuscript)

    edit(moved, 1)
    with pytest.raises(tacbatch.InputError, match="has changed since it was checked"):
        tacbatch.approve(first.folder, ["2"])
    lapsed = render(moved.manuscript).figures[1]
    assert lapsed.status == "review"
    assert "since transcriber approved it" in lapsed.reasons[0]


def test_an_objection_holds_a_figure_until_it_is_approved(book, render, edit):
    first = render(book(f"Figure 1. {LINE}"))
    tacbatch.reject(first.folder, "1", "The point is too faint.")
    edit(first)
    [held] = render(first.manuscript).figures
    assert held.status == "review"
    assert held.reasons[0].endswith("The point is too faint.")
    tacbatch.approve(first.folder, ["1"])
    assert render(first.manuscript).figures[0].status == "approved"


def test_a_mistaken_approval_records_nothing(book, render):
    first = render(book(f"Figure 1. {LINE}", "Figure 2. A mitochondrion"))
    for names, message in ((["1", "7"], "no figure '7'"), (["1", "2"], "no sheet")):
        with pytest.raises(tacbatch.InputError, match=message):
            tacbatch.approve(first.folder, names)
    assert not (first.folder / "reviews.json").exists()


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"format": 99}', "newer tacbatch")])
@pytest.mark.parametrize("name", ["manifest.json", "reviews.json"])
def test_stored_work_that_cannot_be_read_is_never_overwritten(book, render, name, content, message):
    first = render(book(f"Figure 1. {LINE}"))
    (first.folder / name).write_text(content)
    with pytest.raises(tacbatch.InputError, match=message):
        render(first.manuscript)
    assert (first.folder / name).read_text() == content


def test_a_folder_stored_in_format_1_opens_whole(book, render, tmp_path):
    shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "out" / "book")
    [figure] = render(book(f"Figure 1. {LINE}")).figures
    assert (figure.route, figure.status, figure.review["by"]) == ("edited", "approved", "transcriber")
