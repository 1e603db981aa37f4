"""Records approvals and objections, and brings the manifest, log and proof up to date with them."""

import getpass
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from tacbatch.errors import InputError

from . import manifest, reviews
from .cache import OutcomeCache
from .finished import last_finished
from .folder import BookFolder
from .hashes import content_hash, source_hash
from .manifest import Manifest, Record
from .options import suggest
from .outcome import Outcome
from .reports import art_log, report_files


def approve(book: str | os.PathLike[str], figures: Sequence[str], by: str | None = None) -> list[Record]:
    """Sign figures off, each named by its id or printed number."""
    return _review(Path(book), figures, "approved", by, "")


def reject(book: str | os.PathLike[str], figure: str, note: str, by: str | None = None) -> Record:
    """Hold a figure in `review` until it is approved."""
    if not note.strip():
        raise InputError("An objection needs a note. Say what is wrong with the figure.")
    return _review(Path(book), [figure], "rejected", by, note.strip())[0]


def _review(
    path: Path, names: Sequence[str], verdict: Literal["approved", "rejected"], by: str | None, note: str
) -> list[Record]:
    if not (path / manifest.FILE_NAME).is_file():
        raise InputError(f"{path} has no manifest.json. Name a book's own folder, such as tactile/book.")
    folder = BookFolder(path)
    with folder.locked():
        book, given = manifest.read_manifest(path), reviews.Reviews(path)
        assert book is not None
        records = [_find(book, name) for name in names]
        at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        for record in records:
            if verdict == "approved":
                _require_unchanged(folder, book, record)
            given.add(
                reviews.Review(
                    record.id, book.profile, record.content, verdict, by or getpass.getuser(), at, note
                )
            )
            given.judge(record, book.profile)
        folder.write(reviews.FILE_NAME, given.to_bytes())
        folder.write(manifest.FILE_NAME, book.to_bytes())
        for name, content in _reports(folder, book).items():
            folder.write(name, content)
    return records


def _find(book: Manifest, name: str) -> Record:
    found = [record for record in book.figures if name in (record.id, record.label)]
    if not found:
        raise InputError(
            f"{book.manuscript} has no figure {name!r}. {suggest(name, (r.id for r in book.figures))}"
        )
    if len(found) > 1:
        raise InputError(f"Several figures are numbered {name}. Use an id: {', '.join(r.id for r in found)}.")
    if not found[0].sheets:
        raise InputError(
            f"Figure {name} is {found[0].status} and has no sheet to review. Get it drawn first."
        )
    return found[0]


def _require_unchanged(folder: BookFolder, book: Manifest, record: Record) -> None:
    identity = next(identity for identity in book.identities if identity.id == record.id)
    source = source_hash(identity.words, identity.art, book.braille)
    if content_hash(source, [folder.read(name) or b"" for name in record.sheets]) != record.content:
        raise InputError(
            f"{record.id} has changed since it was checked. Run `tacbatch render`, then approve it."
        )


def _reports(folder: BookFolder, book: Manifest) -> dict[str, bytes]:
    """The proof's pictures come from the cache. Without them it is left for the next render."""
    finished, cache = last_finished(folder), OutcomeCache(folder, book.profile)
    outcomes = [cache.get(key) or Outcome() for key in (finished.keys if finished else ())]
    if [len(outcome.sheets) for outcome in outcomes] == [len(record.sheets) for record in book.figures]:
        return report_files(book, outcomes)
    return {"art-log.csv": art_log(book.figures)}
