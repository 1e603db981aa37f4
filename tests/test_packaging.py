"""The wheel and a git install each run the main job, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def wheel(folder):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git(_):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git])
def test_an_installed_copy_runs_the_main_job(book, tmp_path, source):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, source(tmp_path)], check=True)
    installed = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}, "check": True}
    where = "from tacbatch.resources import MODEL; print(MODEL)"
    found = subprocess.run([sys.executable, "-c", where], capture_output=True, text=True, **installed)
    assert Path(found.stdout.strip()) == site / "tacbatch" / "model"

    subprocess.run([site / "bin" / "tacbatch", "render", book("[Tactile: a cow]")], **installed)
    [figure] = json.loads((tmp_path / "tactile" / "book" / "manifest.json").read_bytes())["figures"]
    assert (figure["route"], figure["status"]) == ("picture", "draft")
