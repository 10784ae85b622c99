"""Clocks, tables and inputs that every section shares."""

import importlib
import statistics
import time
from collections.abc import Callable
from types import ModuleType

import numpy as np
from numba import cuda
from numpy.typing import NDArray

REPEATS = 5


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """The median wall time after one warm-up. `work` must return with its answer on the host."""
    work()
    return statistics.median(timed(work)[0] for _ in range(repeats))


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def kernel_seconds(launch: Callable[[], object]) -> float:
    """The median time on the card, between two events, after one warm-up."""
    events = [cuda.event() for _ in range(REPEATS + 1)]
    for event in events:
        launch()
        event.record()
    events[-1].synchronize()
    return statistics.median(map(cuda.event_elapsed_time, events, events[1:])) / 1000


def walks(*shape: int, seed: int = 0, dtype: type = np.float32) -> NDArray[np.floating]:
    """Random walks: one, or (series, length[, channels])."""
    steps = np.random.default_rng(seed).standard_normal(shape, dtype=dtype)
    return steps.cumsum(axis=min(1, len(shape) - 1))


def peer(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"\n{name} is not installed, so it is not timed.")
        return None


def require(what: str, error: float, limit: float) -> str:
    if not error <= limit:
        raise SystemExit(f"WRONG ANSWER: {what} is off by {error:.3g}; the limit is {limit:.3g}")
    return f"{error:.0e}"


def relative_error(found: NDArray[np.floating], expected: NDArray[np.floating]) -> float:
    if not np.array_equal(np.isinf(found), np.isinf(expected)):
        return np.inf
    finite = np.isfinite(expected)
    return float(np.max(np.abs(found[finite] - expected[finite]) / np.maximum(expected[finite], 1), initial=0))


def table(title: str, *headings: str) -> None:
    print(f"\n## {title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def duration(elapsed: float) -> str:
    return f"{elapsed:.3g} s" if elapsed >= 0.9995 else f"{elapsed * 1000:.3g} ms"
