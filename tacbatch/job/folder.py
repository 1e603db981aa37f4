"""A book's output folder: finding it, locking it, and changing its files so that a kill loses nothing."""

import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tacbatch.errors import InputError

from .hashes import sha256

CACHE = ".cache"  # safe to delete
SOURCE = ".manuscript"  # the path of the manuscript that the folder belongs to
_UNFINISHED = ".tacbatch-part"


def write_file(path: Path, content: bytes, durable: bool = True) -> None:
    """The file is afterwards either whole and new, or as it was. `durable` holds through a power cut too."""
    unfinished = path.with_name(f".{sha256(os.fsencode(path.name))[:16]}{_UNFINISHED}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("wb") as file:
                file.write(content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror}). Free some space, close the file elsewhere, "
            "or choose a folder that you can write to; then run again."
        ) from error


class BookFolder:
    """Paths are relative to the folder, with forward slashes."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, manuscript: Path, out: Path) -> "BookFolder":
        """`out/book`, or `out/book-2` when that is another book's. A moved manuscript keeps its folder."""
        vacant = []
        for number in itertools.count(1):
            folder = cls(out / (manuscript.stem + (f"-{number}" if number > 1 else "")))
            if (recorded := folder.read(SOURCE)) is None:
                break
            owner = Path(os.path.normpath(folder.path.resolve() / os.fsdecode(recorded)))
            if owner.exists() and owner.samefile(manuscript):
                return folder
            if not owner.exists() and owner.name == manuscript.name:
                vacant.append(folder)
        return vacant[0] if vacant else folder

    def claim(self, manuscript: Path) -> None:
        self.write(SOURCE, self._way_to(manuscript))

    def belongs_to(self, manuscript: Path) -> bool:
        return self.read(SOURCE) == self._way_to(manuscript)

    def _way_to(self, manuscript: Path) -> bytes:
        """Relative where it can be, so that a project can be moved whole."""
        there, here = manuscript.resolve(), self.path.resolve()
        return os.fsencode(os.path.relpath(there, here) if there.anchor == here.anchor else there)

    @contextmanager
    def locked(self, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One run at a time; a second waits for the first."""
        with writing(self.path):
            (self.path / CACHE).mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / CACHE / "lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                waiting()
                lock.acquire()
        try:
            for left_by_a_kill in self.path.rglob(f"*{_UNFINISHED}"):
                left_by_a_kill.unlink()
            yield
        finally:
            lock.release()

    def read(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if path.is_file() else None

    def write(self, name: str, content: bytes) -> None:
        if self.read(name) != content:
            write_file(self.path / name, content, durable=not name.startswith(CACHE))

    def delete(self, name: str) -> None:
        with writing(self.path / name):
            (self.path / name).unlink(missing_ok=True)

    def names(self, inside: str, pattern: str = "*") -> list[str]:
        """The files under a subfolder, at any depth."""
        found = (self.path / inside).rglob(pattern)
        return sorted(path.relative_to(self.path).as_posix() for path in found if path.is_file())
