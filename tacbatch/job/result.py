"""What a run tells its caller."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tacbatch.errors import TacbatchError

from .manifest import Record


@dataclass
class BookResult:
    manuscript: Path
    folder: Path | None = None
    figures: list[Record] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)  # ids, against the last run
    changed: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    drawn: int = 0  # figures that were not in the cache
    strict: bool = False
    error: TacbatchError | None = None  # why the book could not be rendered

    @property
    def exit_code(self) -> int:
        if self.error:
            return self.error.exit_code
        bad = ("failed", "review", "declined") if self.strict else ("failed",)
        return int(any(figure.status in bad for figure in self.figures))


@dataclass
class RunResult:
    books: list[BookResult]

    @property
    def figures(self) -> list[Record]:
        return [figure for book in self.books for figure in book.figures]

    @property
    def exit_code(self) -> int:
        return max(book.exit_code for book in self.books)


def guarded(path: Path, work: Callable[..., BookResult], *arguments: object) -> BookResult:
    """The work's result, or its failure as the book's `error`."""
    try:
        return work(*arguments)
    except TacbatchError as error:
        return BookResult(path, error=error)
    except Exception as error:  # a fault of ours that this book brings out must not cost the others
        fault = TacbatchError(
            f"{path}: tacbatch failed on this book ({error!r}). Save it again, or report this."
        )
        fault.__cause__ = error
        return BookResult(path, error=fault)
