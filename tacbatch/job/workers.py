"""Single-threaded worker processes, started only when there is enough work to repay starting them."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import islice
from typing import TypeVar

import loky

T = TypeVar("T")
R = TypeVar("R")

START_SECONDS = 2.5  # work worth less than this is quicker done at once
QUEUED_PER_WORKER = 8  # keeps workers busy past one slow figure, without holding a whole book's art in memory
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


class Workers:
    def __init__(self, jobs: int) -> None:
        self._count = jobs or loky.cpu_count()
        self._asked = 0.0
        self._pool: loky.ProcessPoolExecutor | None = None

    def map(
        self,
        work: Callable[[T], R],
        items: Iterable[T],
        seconds: float,
        crashed: Callable[[], R] | None = None,
    ) -> Iterator[R]:
        """Results in order. `seconds` guesses the cost. An item that kills its worker gives `crashed()`."""
        self._asked += seconds  # many small books add up
        if self._count == 1 or self._asked < START_SECONDS:
            yield from map(work, items)
            return
        waiting = iter(items)
        queue: deque[tuple[T, Future[R]]] = deque()
        while True:
            room = QUEUED_PER_WORKER * self._count - len(queue)
            queue.extend((item, self._submit(work, item)) for item in islice(waiting, room))
            if not queue:
                return
            item, future = queue.popleft()
            if isinstance(future.exception(), BrokenExecutor):
                future = self._alone(work, item)
                queue = deque((other, self._submit(work, other)) for other, _ in queue)
            yield crashed() if crashed and isinstance(future.exception(), BrokenExecutor) else future.result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def _alone(self, work: Callable[[T], R], item: T) -> "Future[R]":
        """A dead worker fails every item in flight, so only a run alone shows which was the cause."""
        self.close()
        future = self._submit(work, item)
        if future.exception():
            self.close()
        return future

    def _submit(self, work: Callable[[T], R], item: T) -> "Future[R]":
        if self._pool is None:
            # The timeout ends workers whose parent was killed.
            self._pool = loky.ProcessPoolExecutor(
                self._count, timeout=30, initializer=_start, env=_ONE_THREAD
            )
        try:
            return self._pool.submit(work, item)
        except BrokenExecutor as error:
            broken: Future[R] = Future()
            broken.set_exception(error)
            return broken


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
