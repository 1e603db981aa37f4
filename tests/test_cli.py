import json
import zipfile

import pytest
import torch

LINE = "number line from 0 to 5, point at 3"
OLD_WORD = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)


@pytest.mark.parametrize(
    "arguments", [["--help"], ["scan", "book.docx", "--json"], ["subjects"], ["render", "book.docx"]]
)
def test_what_needs_no_picture_imports_no_torch(book, run_cli, arguments):
    book(f"[Tactile: {LINE}]")
    run = run_cli(*arguments, python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "typer" in imported
    assert "torch" not in imported


def test_scan_prints_json_alone_on_stdout(book, run_cli):
    book("Figure 3.2 A cow")
    [figure] = json.loads(run_cli("scan", "book.docx", "--json").stdout)["figures"]
    assert (figure["kind"], figure["label"], figure["caption"], figure["art"]) == (
        "caption",
        "3.2",
        "A cow",
        "none",
    )


def test_render_reports_on_stderr_and_strict_turns_a_decline_into_a_failure(book, run_cli, tmp_path):
    book(f"[Tactile: {LINE}]", "Figure 1. A [bold]quark[/red]")
    run = run_cli("render", "book.docx")
    assert (run.returncode, run.stdout) == (0, "")
    assert "1 draft, 1 declined (2 new, 0 changed, 0 gone)" in run.stderr
    assert "[bold]" in run.stderr
    assert (tmp_path / "tactile" / "book" / "book.tactile.docx").is_file()
    assert run_cli("render", "book.docx", "--strict").returncode == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"PK\x03\x04 cut short", "damaged"),
        (OLD_WORD, ".doc file"),
        (OLD_WORD + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ],
)
def test_a_bad_manuscript_gets_one_line_and_no_output(run_cli, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "book.docx").write_bytes(content)
    run = run_cli("render", "book.docx")
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert cause in run.stderr
    assert not (tmp_path / "tactile").exists()


@pytest.mark.parametrize(
    "option",
    [
        ("--medium", "clay"),
        ("--paper", "a9"),
        ("--braille", "morse"),
        ("--format", "gif"),
        ("--model", "nowhere"),
        ("--route", "magic"),
    ],
)
def test_a_bad_option_is_named_before_any_work(book, run_cli, tmp_path, option):
    run = run_cli("render", book("[Tactile: a cow]"), *option)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert option[1] in run.stderr
    assert not (tmp_path / "tactile").exists()


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a CUDA device")
def test_a_missing_device_exits_3(book, run_cli):
    run = run_cli("render", book("[Tactile: a cow]"), "--device", "cuda")
    assert run.returncode == 3
    assert "--device cpu" in run.stderr


def test_draw_follows_the_suffix_and_check_measures_the_sheet(run_cli, tmp_path):
    for name in ("line.svg", "line.ebrl"):
        assert run_cli("draw", LINE, "-o", name).returncode == 0
    assert zipfile.is_zipfile(tmp_path / "line.ebrl")
    assert run_cli("check", "line.svg").returncode == 0
    crowded = '<path d="M40 230H100M40 232H100" fill="none" stroke="#000" stroke-width="1"/></svg>'
    (tmp_path / "line.svg").write_text(
        (tmp_path / "line.svg").read_text("utf-8").replace("</svg>", crowded), "utf-8"
    )
    run = run_cli("check", "line.svg", "--json")
    assert run.returncode == 1
    assert "SP-1" in [finding["rule"] for finding in json.loads(run.stdout)["sheets"][0]["findings"]]


def test_subjects_finds_a_word_by_its_plural_or_another_name(run_cli):
    assert run_cli("subjects", "daisies").stdout.startswith("daisy")
    assert run_cli("subjects", "Ladybug").stdout.startswith("ladybird")
    assert run_cli("subjects", "mitochondrion").stdout == ""
