"""What the commands show on a terminal. Users' text is always printed as it is, never as markup."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from tacbatch.job.result import BookResult

MOST_ROWS = 40
LONGEST_CELL = 150
_COLOURS = {"draft": "green", "approved": "blue", "review": "yellow", "failed": "red", "error": "red"}
_URGENCY = ("failed", "review", "declined", "draft", "approved")

messages = Console(stderr=True, markup=False, highlight=False, emoji=False)
results = Console(markup=False, highlight=False, emoji=False)


def say(line: str, console: Console = messages) -> None:
    console.print(_plain(line), soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal) as bar:
        task = bar.add_task("Starting")
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]], console: Console = results) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold", no_wrap=heading in ("Id", "Status", "Route", "Kind"))
    for row in rows:
        cells = ["" if cell is None else _plain(str(cell)) for cell in row]
        table.add_row(*(Text(_shortened(cell), _COLOURS.get(cell, "")) for cell in cells))
    console.print(table)


def show_book(book: "BookResult") -> None:
    if book.error:
        say(f"Error: {book.error}")
        return
    figures = book.figures
    if len(figures) > MOST_ROWS:
        figures = sorted(figures, key=lambda figure: _URGENCY.index(figure.status))[:MOST_ROWS]
    if figures:
        rows = [
            (f.id, f"{f.label or ''} {f.caption}".strip()[:50], f.route, f.status, " ".join(f.reasons))
            for f in figures
        ]
        show_table(("Id", "Figure", "Route", "Status", "Why"), rows, messages)
    if len(figures) < len(book.figures):
        say(f"... and {len(book.figures) - len(figures)} more in art-log.csv.")
    for warning in book.warnings:
        say(f"Warning: {warning}")
    counts: Counter[str] = Counter(figure.status for figure in book.figures)
    summary = ", ".join(f"{counts[status]} {status}" for status in reversed(_URGENCY) if counts[status])
    changes = f"{len(book.new)} new, {len(book.changed)} changed, {len(book.gone)} gone"
    say(f"{book.manuscript.name}: {summary or 'no figures found'} ({changes}). Written to {book.folder}")


def _plain(text: str) -> str:
    """Without the control characters that would act on a terminal."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def _shortened(cell: str) -> str:
    return cell if len(cell) <= LONGEST_CELL else cell[: LONGEST_CELL - 1] + "…"
