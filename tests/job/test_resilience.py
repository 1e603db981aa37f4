import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tacbatch
from tacbatch.job import routing
from tacbatch.job.workers import Workers

LINE = "number line from 0 to 5, point at 3"


class Killed(BaseException):
    pass


def test_a_stop_before_any_one_write_loses_nothing(book, render, edit, contents, monkeypatch, tmp_path):
    first = render(book(f"Figure 1. {LINE}", "Figure 2. clock showing 3:00", "Figure 3. clock showing 5:00"))
    edit(first)
    tacbatch.approve(first.folder, ["2"])
    path = book("Figure 1. clock showing 4:00", f"Figure 2. {LINE}", "Figure 3. clock showing 3:00")
    start = shutil.copytree(first.folder, tmp_path / "start")
    assert [figure.status for figure in render(path).figures] == ["draft", "draft", "approved"]
    expected, replace = contents(first.folder), Path.replace

    for allowed in range(100):
        shutil.rmtree(first.folder)
        shutil.copytree(start, first.folder)
        left = iter(range(allowed))

        def stopping(self, target, left=left):
            if next(left, None) is None:
                raise Killed
            return replace(self, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", stopping)
            try:
                render(path)
                break
            except Killed:
                pass
        render(path)
        assert contents(first.folder) == expected, allowed
    assert allowed > 8


def test_a_stopped_runs_sheets_are_not_taken_for_edits(book, render, monkeypatch, tmp_path):
    path = book("Figure 1. Hours")
    (tmp_path / "tacbatch.toml").write_text('figures.1.wording = "clock showing 3:00"')
    render(path)
    (tmp_path / "tacbatch.toml").write_text('figures.1.wording = "clock showing 4:00"')
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("tacbatch.job.manifest.Manifest.to_bytes", lambda _: (_ for _ in ()).throw(Killed()))
        render(path)
    (tmp_path / "tacbatch.toml").write_text(f'figures.1.wording = "{LINE}"')
    assert render(path).figures[0].route == "diagram"


def test_a_full_disk_is_named_and_leaves_the_last_output_whole(book, render, contents, monkeypatch):
    first = render(book(f"Figure 1. {LINE}"))
    before = contents(first.folder)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(tacbatch.InputError, match="No space left"):
        render(book("Figure 1. clock showing 3:00"))
    after = contents(first.folder)
    assert all(after[name] == before[name] for name in before if not name.startswith(".cache"))


def test_two_runs_on_one_folder_give_one_runs_output(book, run_cli, contents, tmp_path):
    path = book(*(f"Figure {hour}. clock showing {hour}:00" for hour in range(1, 9)))
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda out: run_cli("render", path, "-o", out), ["both", "both", "one"]))
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert contents(tmp_path / "both") == contents(tmp_path / "one")


def test_a_fault_in_one_figure_fails_it_alone_and_is_tried_again(book, render, monkeypatch):
    path, real = book(f"Figure 1. {LINE}", "Figure 2. clock showing 3:00"), routing.diagrams.from_words
    with monkeypatch.context() as patch:
        patch.setattr(routing.diagrams, "from_words", lambda text: 1 / 0 if text == LINE else real(text))
        assert [figure.status for figure in render(path).figures] == ["failed", "draft"]
    assert [figure.status for figure in render(path).figures] == ["draft", "draft"]


def test_an_item_that_kills_its_worker_costs_only_itself():
    workers = Workers(2)
    try:
        found = workers.map(lambda n: os._exit(1) if n == 3 else n, range(30), 99, lambda: "crashed")
        assert list(found) == [0, 1, 2, "crashed", *range(4, 30)]
    finally:
        workers.close()
