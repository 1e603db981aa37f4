import io
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from docx.shared import Mm
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The third-party manuscripts and figures, which keep their own licences and so are not in this tree."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the third-party test corpus in ../shared")
    return folder


@pytest.fixture
def book(tmp_path):
    """Saves a DOCX with one paragraph for each text, or a picture for each bytes, and returns its path."""

    def save(*paragraphs, name="book.docx"):
        document = docx.Document()
        for paragraph in paragraphs:
            if isinstance(paragraph, bytes):
                document.add_picture(io.BytesIO(paragraph), width=Mm(100))
            else:
                document.add_paragraph(paragraph)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        document.save(path)
        return path

    return save


@pytest.fixture
def run_cli(tmp_path):
    """Runs the command in a process of its own, in the test's folder."""

    def run(*arguments, python=()):
        command = [sys.executable, *python, "-m", "tacbatch", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run
