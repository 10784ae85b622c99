"""The one pool of threads that kernels are spread over."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

from numba import config

Item = TypeVar("Item")
Result = TypeVar("Result")

# numba counts the cores that this process may use, and obeys NUMBA_NUM_THREADS.
THREADS: int = config.NUMBA_NUM_THREADS

# Called before each item. It raises once the result is no longer wanted.
interruption: ContextVar[Callable[[], None]] = ContextVar("interruption", default=lambda: None)

_pool = ThreadPoolExecutor(THREADS, "kernel")


def spread(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map` on all cores. The caller works too, so calls may nest, and a busy pool holds nobody up."""
    check = interruption.get()
    if len(items) == 1:
        check()
        return [function(items[0])]
    results: dict[int, Result] = {}
    positions = iter(range(len(items)))

    def work() -> None:
        try:
            for position in positions:
                check()
                results[position] = function(items[position])
        finally:
            for _ in positions:  # After a failure, leave nothing for the others to start.
                pass

    helpers = [_pool.submit(copy_context().run, work) for _ in range(min(THREADS, len(items)) - 1)]
    try:
        work()
    finally:
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[position] for position in range(len(items))]
