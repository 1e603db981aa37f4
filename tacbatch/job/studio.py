"""Draws figures with what a whole run shares: its workers and its engine."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from types import TracebackType

from .outcome import Outcome
from .painter import Painter
from .routing import Order, Task, draw_figure, draw_order
from .workers import Workers

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and how much there is

# Rough costs, which decide only whether workers are worth starting.
ART_SECONDS = 1.2
WORDS_SECONDS = 0.02
SHEET_SECONDS = 0.06


class Studio:
    def __init__(self, jobs: int, progress: Progress | None = None) -> None:
        self.workers = Workers(jobs)
        self.progress: Progress = progress or (lambda *_: None)
        self._painters: dict[tuple[Path, str], Painter] = {}

    def __enter__(self) -> "Studio":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.workers.close()

    def painter(self, model: Path, device: str) -> Painter:
        if (model, device) not in self._painters:
            self._painters[model, device] = Painter(model, device)
        return self._painters[model, device]

    def draw(
        self, tasks: Iterable[tuple[int, Task]], seconds: float, painter: Painter
    ) -> Iterator[tuple[int, Outcome]]:
        """Each numbered task's outcome. Pictures come last, as the engine takes all their prompts at once."""
        numbers: list[int] = []

        def bare() -> Iterator[Task]:
            for number, task in tasks:
                numbers.append(number)
                yield task

        orders: dict[int, Order] = {}
        for place, result in enumerate(self.workers.map(draw_figure, bare(), seconds, _crashed)):
            if isinstance(result, Order):
                orders[numbers[place]] = result
            else:
                yield numbers[place], result
        painter.paint(prompt for order in orders.values() for prompt in _prompts(order))
        filled = (replace(order, inks=painter.paint(_prompts(order))) for order in orders.values())
        yield from zip(
            orders, self.workers.map(draw_order, filled, len(orders) * SHEET_SECONDS, _crashed), strict=True
        )


def _prompts(order: Order) -> list[str]:
    return [item.drawing.prompt for item in order.scene.items]


def _crashed() -> Outcome:
    reason = "Drawing it crashed its worker or used up the memory. Save its art again as a smaller PNG."
    return Outcome(failed=True, reasons=[reason])
