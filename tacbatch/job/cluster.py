"""Hands books to Dask distributed, a book a task. Files travel with the task, so no disk is shared."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from tacbatch.errors import InputError, MissingDependencyError, TacbatchError
from tacbatch.resources import MODEL

from .book import book_folder, render_book
from .edits import JOURNAL, sheet_hashes
from .folder import CACHE, SOURCE, BookFolder
from .hashes import program_hash, sha256
from .manifest import FILE_NAME
from .plans import MODEL_FILES, Plan
from .result import BookResult, guarded
from .studio import Progress, Studio

CONNECT_SECONDS = 15
QUEUED_PER_WORKER = 2

Files = dict[str, bytes]


@dataclass(frozen=True)
class _Parcel:
    name: str
    manuscript: bytes
    plan: Plan
    model: Files  # empty for the model that every installation has
    folder: Files
    program: str


def render_on_cluster(
    address: str, paths: Sequence[Path], plans: Sequence[Plan], out: Path, progress: Progress
) -> list[BookResult]:
    try:
        import distributed
    except ImportError as error:
        raise MissingDependencyError(
            "--cluster needs Dask. Install tacbatch with its [cluster] extra."
        ) from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Check the address.") from error

    results: dict[Path, BookResult] = {}
    running: dict[Any, tuple[Path, BookFolder, Files, ExitStack]] = {}
    waiting = zip(paths, plans, strict=True)
    with client, ExitStack() as locks:

        def send(path: Path, plan: Plan) -> BookResult:
            lock = locks.enter_context(ExitStack())
            folder, _ = lock.enter_context(book_folder(path, out, progress))
            model = Path(plan.options.model)
            weights = {} if model == MODEL else {name: (model / name).read_bytes() for name in MODEL_FILES}
            parcel = _Parcel(path.name, path.read_bytes(), plan, weights, _contents(folder), program_hash())
            running[client.submit(_render_parcel, parcel, pure=False)] = path, folder, parcel.folder, lock
            return BookResult(path)

        def receive(future: Any, path: Path, folder: BookFolder, sent: Files) -> BookResult:
            result, files = future.result()
            _bring_home(folder, sent, files)
            return replace(result, manuscript=path, folder=folder.path)

        while len(results) < len(paths) or running:
            room = QUEUED_PER_WORKER * max(1, len(client.nthreads())) - len(running)
            for path, plan in islice(waiting, max(0, room)):
                results[path] = guarded(path, send, path, plan)
            progress("Rendering books", len(results) - len(running), len(paths))
            for future in (
                distributed.wait(list(running), return_when="FIRST_COMPLETED").done if running else ()
            ):
                path, folder, sent, lock = running.pop(future)
                with lock:
                    results[path] = guarded(path, receive, future, path, folder, sent)
    return [results[path] for path in paths]


def _render_parcel(parcel: _Parcel) -> tuple[BookResult, Files]:
    """Runs on a worker."""
    if parcel.program != program_hash():
        raise TacbatchError(
            "A worker has another version of tacbatch. Install the same one on every machine."
        )
    with tempfile.TemporaryDirectory() as scratch, Studio(jobs=1) as studio:
        source, model, folder = (BookFolder(Path(scratch) / name) for name in ("source", "model", "book"))
        for place, files in (
            (source, {parcel.name: parcel.manuscript}),
            (model, parcel.model),
            (folder, parcel.folder),
        ):
            for name, content in files.items():
                place.write(name, content)
        plan = replace(
            parcel.plan,
            options=replace(parcel.plan.options, model=str(model.path if parcel.model else MODEL)),
        )
        return render_book(source.path / parcel.name, folder, plan, studio, None), _contents(folder)


def _contents(folder: BookFolder) -> Files:
    return {
        name: folder.read(name) or b"" for name in folder.names("") if name not in (SOURCE, f"{CACHE}/lock")
    }


def _bring_home(folder: BookFolder, sent: Files, returned: Files) -> None:
    """In the order of a local run: the journal, the files, and the manifest last."""
    if sheet_hashes(folder) != {name: sha256(content) for name, content in sent.items() if _is_sheet(name)}:
        raise InputError(f"A sheet in {folder.path} was saved during this run. Run again to use it.")
    changed = {name: content for name, content in returned.items() if sent.get(name) != content}
    journal = [f"{sha256(content)} {name}".encode() for name, content in changed.items() if _is_sheet(name)]
    folder.write(JOURNAL, b"\n".join([*sent.get(JOURNAL, b"").splitlines(), *journal]))
    for name in sent.keys() - returned.keys() - {JOURNAL}:
        folder.delete(name)
    for name in sorted(changed.keys() - {JOURNAL}, key=lambda name: name == FILE_NAME):
        folder.write(name, changed[name])
    if JOURNAL not in returned:
        folder.delete(JOURNAL)


def _is_sheet(name: str) -> bool:
    return name.startswith("figures/") and name.endswith(".svg")
