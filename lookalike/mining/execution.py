"""Where an analysis runs its tasks, and how it is watched and stopped."""

import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from lookalike.kernels.threads import THREADS

Result = TypeVar("Result")

# A third of a query's share of a core. At the lowest priority, any busy program would starve a job.
_NICENESS = 5
_STOP_SECONDS = 0.1
_TASKS_A_WORKER = 4


class Executor(Protocol):
    """A task is a module-level function of arrays and numbers, so that it can run in another process."""

    @property
    def workers(self) -> int: ...

    @property
    def task_scale(self) -> int:
        """How many times as large as a thread's a task should be, for sending it to cost little beside its work."""

    def share(self, value: Any) -> Any:
        """Send a large argument to the workers once. Tasks that are given the result receive the value."""

    def submit(self, task: Callable[..., Result], /, *arguments: Any) -> Future[Result]: ...

    def submit_here(self, task: Callable[..., Result], /, *arguments: Any) -> Future[Result]:
        """For a task that gains nothing by leaving this process."""


def yield_to_queries() -> None:
    """Lower the calling thread's priority. Only Linux has one for each thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)


class LocalThreads(ThreadPoolExecutor):
    task_scale = 1

    def __init__(self, workers: int = THREADS) -> None:
        super().__init__(workers, "task", yield_to_queries)
        self.workers = workers

    def share(self, value: Any) -> Any:
        return value

    def submit_here(self, task: Callable[..., Result], /, *arguments: Any) -> Future[Result]:
        return self.submit(task, *arguments)


class StoppedError(Exception):
    """The analysis was cancelled, or its process is stopping."""


@dataclass
class Watch:
    """What another thread sees of an analysis, and how it stops it."""

    progress: float = 0.0
    best_so_far: Callable[[], Any] | None = None
    """Builds a partial result. It is called from other threads, at any time."""
    stop: threading.Event = field(default_factory=threading.Event)
    card_used: bool = False


@dataclass(frozen=True)
class Run:
    """An analysis under way, or one stage of it."""

    executor: Executor
    watch: Watch = field(default_factory=Watch)
    deadline: float = math.inf
    """On the monotonic clock. Only an anytime method heeds it."""
    span: tuple[float, float] = (0.0, 1.0)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    def stage(self, start: float, stop: float) -> "Run":
        """The part of this run between two fractions of its progress."""
        return replace(self, span=(self._overall(start), self._overall(stop)))

    def report(self, fraction: float) -> None:
        """Raises StoppedError once the run has been told to stop."""
        if self.watch.stop.is_set():
            raise StoppedError
        self.watch.progress = max(self.watch.progress, self._overall(fraction))

    def scale_for(self, tasks: int) -> int:
        """How many of so many tasks to make into one: as many as suit the executor, if each worker still gets a few."""
        return max(1, min(self.executor.task_scale, tasks // (_TASKS_A_WORKER * self.executor.workers)))

    def map(
        self, task: Callable[..., Result], arguments: Iterable[tuple[Any, ...]], count: int = 0
    ) -> Iterator[Result]:
        """Results in order, with few tasks under way, so that memory stays small. With `count`, it reports progress.

        `arguments` is read as late as possible, so it may depend on earlier results.
        """
        started: deque[Future[Result]] = deque()
        remaining = iter(arguments)
        first = list(islice(remaining, 2))
        submit = self.executor.submit if len(first) > 1 else self.executor.submit_here
        remaining, done = chain(first, remaining), 0
        try:
            while True:
                while len(started) < 2 * self.executor.workers and (each := next(remaining, None)) is not None:
                    started.append(submit(task, *each))
                if not started:
                    return
                while not started[0].done() and not wait([started[0]], _STOP_SECONDS).done:
                    self.report(0.0)
                result = started.popleft().result()
                done += 1
                self.report(done / count if count else 0.0)
                yield result
        finally:
            for future in started:
                future.cancel()

    def _overall(self, fraction: float) -> float:
        start, stop = self.span
        return start + (stop - start) * min(fraction, 1.0)
