import json
import random
import subprocess
import sys

import pytest

from benchmarks.finding import score
from tacbatch.errors import BrokenArt, InputError
from tacbatch.manuscripts import limits, open_manuscript
from tests.manuscripts.pdf_files import image, pdf, saved, text, writer_of
from tests.manuscripts.sheets import inserts_for, sheet
from tests.manuscripts.word_files import XMLNS, docx, para, picture, unzipped, zipped

WORD = docx(para(picture()), para("Figure 1: A cow"), para("[Tactile: a hen]"))
PDF = pdf(image(72, 100) + text(72, 240, "Figure 1: A cow"), "")
OLD_WORD = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)


def with_document(xml):
    return zipped(unzipped(WORD) | {"word/document.xml": xml})


def locked():
    writer = writer_of("")
    writer.encrypt("secret")
    return saved(writer)


BAD_FILES = {
    "is empty": b"",
    "not a DOCX or PDF": b"Plain text",
    "old Word .doc": OLD_WORD,
    "file is encrypted": OLD_WORD + "EncryptedPackage".encode("utf-16-le"),
    "PDF is encrypted": locked(),
    "file is damaged or was cut short": WORD[:900],
    "PDF is damaged": b"%PDF-1.7\nand no more",
    "zip file is not a Word document": zipped({"content.xml": "<a/>"}),
    "Office file is not a Word document": with_document("<workbook/>"),
    "not well-formed": with_document("<w:document"),
    "document.xml is missing": zipped({n: p for n, p in unzipped(WORD).items() if n != "word/document.xml"}),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_one_line_with_its_name_cause_and_remedy(opened, cause):
    with pytest.raises(InputError, match=rf"^.*book\.docx: .*{cause}.*\. [A-Z].*$"):
        opened(BAD_FILES[cause], "book.docx")


def test_a_missing_file_or_a_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        open_manuscript(tmp_path / "gone.docx")
    with pytest.raises(InputError, match="not a file"):
        open_manuscript(tmp_path)


def test_content_counts_and_not_the_name(opened):
    assert [opened(PDF, "book.docx").suffix, opened(WORD, "book.pdf").suffix] == [".pdf", ".docx"]


def test_an_entity_is_never_read(opened, tmp_path):
    (tmp_path / "outside.txt").write_text("[Tactile: a secret]")
    declaration = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{(tmp_path / "outside.txt").as_uri()}">]>'
    body = "<w:body><w:p><w:r><w:t>&x;</w:t></w:r></w:p></w:body>"
    with pytest.raises(InputError, match="has a DTD"):
        opened(with_document(f"{declaration}<w:document {XMLNS}>{body}</w:document>"))


@pytest.mark.parametrize(
    ("limit", "data"),
    [
        ("FILE_BYTES", WORD),
        ("UNPACKED_BYTES", WORD),
        ("PART_BYTES", WORD),
        ("PARTS", WORD),
        ("PDF_PAGES", PDF),
    ],
    ids=lambda case: str(case)[:14],
)
def test_input_past_a_limit_is_refused(opened, monkeypatch, limit, data):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="past the limit"):
        opened(data)


@pytest.mark.parametrize("data", [WORD, PDF], ids=["docx", "pdf"])
def test_flipped_bytes_give_a_result_or_a_clear_error(opened, data):
    chance, outcomes = random.Random(1), set()
    for _ in range(60):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] = chance.randrange(256)
        try:
            manuscript = opened(bytes(damaged))
            manuscript.write(inserts_for(manuscript), [sheet()])
            outcomes.add(sum(len(manuscript.artwork(index)) for index in range(len(manuscript.figures))))
        except (InputError, BrokenArt):
            outcomes.add("refused")
    assert {1, "refused"} <= outcomes


def test_finding_figures_imports_nothing_heavy(tmp_path):
    (tmp_path / "a").write_bytes(WORD)
    (tmp_path / "b").write_bytes(PDF)
    script = (
        "import sys; from tacbatch.manuscripts import open_manuscript as o; o(sys.argv[1]); o(sys.argv[2]);"
        "print(*{'torch', 'numpy', 'cv2', 'pypdf', 'PIL'} & set(sys.modules))"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "a", tmp_path / "b"], capture_output=True, check=True
    )
    assert result.stdout.strip() == b""


def test_the_corpus_is_found_and_can_be_rendered_twice(shared, opened):
    corpus = shared / "manuscripts"
    for name, answers in json.loads((corpus / "expected.json").read_text(encoding="utf-8")).items():
        if "scan" in name:
            continue  # OCR is slow, and has its own test
        manuscript = open_manuscript(corpus / name)
        result = score(manuscript.figures, answers["figures"])
        assert result.expected == result.found == result.right == result.right_art, name
        assert opened(manuscript.write(inserts_for(manuscript), [sheet()])).figures == manuscript.figures, (
            name
        )
