"""The threads that run requests, and the bound on how many may wait for one."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

_thread = threading.local()


def is_overflow() -> bool:
    """Whether this thread's work found its lane full, and must be refused."""
    return getattr(_thread, "overflow", False)


class Lane(ThreadPoolExecutor):
    """gRPC submits to it without asking, so work that finds it full goes to one thread that only refuses."""

    def __init__(self, name: str, threads: int, depth: int) -> None:
        super().__init__(threads, name)
        self._room = threads + depth
        self._taken: set[Future[Any]] = set()
        self._overflow = ThreadPoolExecutor(1, f"{name}-overflow", setattr, (_thread, "overflow", True))

    @property
    def load(self) -> int:
        """Running and waiting."""
        return len(self._taken)

    def submit(self, function: Callable[..., Result], /, *arguments: Any, **options: Any) -> Future[Result]:
        if len(self._taken) >= self._room:
            return self._overflow.submit(function, *arguments, **options)
        self._taken.add(future := super().submit(function, *arguments, **options))
        future.add_done_callback(self._taken.discard)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures)
        self._overflow.shutdown(wait, cancel_futures=cancel_futures)
