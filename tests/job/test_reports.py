import csv
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

MARKUP = '=1+1, "é" <script>document.title = "run"</script>'


@pytest.fixture
def folder(book, render, edit, line_art):
    path = book("Figure 1. clock showing 3:00", f"Figure 2. {MARKUP}", line_art(), "Figure 3. A house")
    edit(render(path, medium="tiger"), line="M2 230H100")
    return render(path, medium="tiger").folder


def test_the_art_log_opens_as_text_in_a_spreadsheet(folder):
    content = (folder / "art-log.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert [row["figure"] for row in rows] == ["Figure 1", "Figure 2", "Figure 3"]
    assert (rows[1]["caption"], rows[1]["status"]) == (f"'{MARKUP}", "declined")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_proof_is_offline_accessible_and_works_by_keyboard(folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(offline=True), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "proof.html").as_uri())
        assert Axe().run(page).response["violations"] == []
        assert page.title() == "Proof: book.docx"
        assert MARKUP in page.locator("h2").nth(1).text_content()
        assert page.locator(".print img").count() == 1
        assert page.locator("article").first.locator(".mark.error").count() >= 1

        for key in ["Tab"] * 4 + ["Space"]:
            page.keyboard.press(key)
        assert page.get_by_role("status").text_content() == "Showing 2 of 3 figures."
        assert page.locator("article.declined").is_hidden()
        assert page.locator("img.dots").first.is_hidden()
        for key in ["Tab"] * 4 + ["Space"]:
            page.keyboard.press(key)
        expect(page.locator("img.dots").first).to_be_visible()
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
