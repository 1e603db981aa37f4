import os
import signal

import distributed
import pytest

import tacbatch


@pytest.fixture
def cluster(tmp_path):
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, local_directory=tmp_path
    ) as started:
        yield started


def test_a_cluster_that_loses_a_worker_gives_the_local_output(book, cluster, contents, edit, tmp_path):
    paths = [book(f"Figure 1. clock showing {hour}:00", name=f"books/{hour}.docx") for hour in range(1, 6)]
    for out in ("here", "there"):
        edit(tacbatch.render(paths[0], tmp_path / out).books[0])
    (tmp_path / "books" / "bad.docx").write_bytes(b"")
    victims = [next(iter(cluster.workers.values())).pid]

    def kill_one(stage, *_):
        if stage == "Rendering books" and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    here = tacbatch.render(tmp_path / "books", tmp_path / "here")
    there = tacbatch.render(
        tmp_path / "books", tmp_path / "there", cluster=cluster.scheduler_address, progress=kill_one
    )
    assert not victims
    assert (there.figures, there.exit_code) == (here.figures, 2)
    assert there.figures[0].route == "edited"
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
