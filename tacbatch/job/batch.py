"""Renders any number of manuscripts. A bad one does not stop the rest."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tacbatch import export
from tacbatch.errors import InputError

from .book import book_folder, render_book
from .manifest import FILE_NAME
from .options import options_from
from .plans import Plan, plans_for
from .result import BookResult, RunResult, guarded
from .studio import Progress, Studio

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_OUR_OWN = (".tactile", ".sheets")


def render(
    path: Paths,
    out: str | os.PathLike[str] = "tactile",
    *,
    cluster: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> RunResult:
    """Render manuscripts, or folders of them, into `out`. The options are those of `tacbatch.toml`.

    A lone bad manuscript raises its TacbatchError. Among several, it is that book's `error`.
    """
    paths = find_manuscripts(path)
    plans = plans_for([options_from(options, manuscript) for manuscript in paths])
    export.require_renderer()
    with Studio(plans[0].options.jobs, progress) as studio:
        if cluster:
            from .cluster import render_on_cluster

            books = render_on_cluster(cluster, paths, plans, Path(out), studio.progress)
        else:
            for plan in plans:
                studio.painter(Path(plan.options.model), plan.options.device)
            books = [
                guarded(path, _render_here, path, Path(out), plan, studio)
                for path, plan in zip(paths, plans, strict=True)
            ]
    for book, plan in zip(books, plans, strict=True):
        book.strict = plan.options.strict
    if len(books) == 1 and books[0].error:
        raise books[0].error
    return RunResult(books)


def find_manuscripts(given: Paths) -> list[Path]:
    """Searches folders at every depth, less Word's lock files, hidden files and our own output."""
    found: list[Path] = []
    for path in map(Path, [given] if isinstance(given, str | os.PathLike) else given):
        if not path.is_dir():
            found.append(path)
            continue
        inside = [file for file in sorted(path.rglob("*")) if _is_manuscript(file, path)]
        if not inside:
            raise InputError(f"{path} holds no .docx or .pdf file. Name a manuscript, or a folder of them.")
        found += inside
    if len(found) > 1:  # `*.docx` takes in Word's lock files too
        found = [path for path in found if not path.name.startswith("~$")]
    if not found:
        raise InputError("No manuscript was given. Name a .docx or .pdf file, or a folder of them.")
    return list({path.resolve(): path for path in found}.values())


def _is_manuscript(file: Path, top: Path) -> bool:
    parts = file.relative_to(top).parts
    return (
        file.suffix.lower() in (".docx", ".pdf")
        and not any(part.startswith((".", "~$")) for part in parts)
        and not file.stem.endswith(_OUR_OWN)
        and not any(folder.name == "shop" and (folder.parent / FILE_NAME).exists() for folder in file.parents)
        and file.is_file()
    )


def _render_here(path: Path, out: Path, plan: Plan, studio: Studio) -> BookResult:
    with book_folder(path, out, studio.progress) as (folder, manuscript):
        return render_book(path, folder, plan, studio, manuscript)
