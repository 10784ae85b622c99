"""Refusing samples that the index would have no room for."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from lookalike.model.base import Request
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_INDEX_BYTES
from lookalike.server.replicas import Replicas

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# What docs/limits.md gives for each kind of index, rounded up.
_BYTES_A_VALUE, _BYTES_A_SERIES = 2.5, 160
_MEASURE_SECONDS = 1


def index_limit() -> int:
    """By default half the memory: the rest is for merges, jobs, requests and PostgreSQL."""
    sizes = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text()))
    return MAX_INDEX_BYTES or int(min(sizes)) // 2


class IndexRoom:
    def __init__(self, replicas: Replicas, limit: int) -> None:
        self._replicas, self._limit = replicas, limit
        self._arriving: dict[int, float] = {}
        # Measuring takes a look at every collection, so in between, all that was taken counts as held.
        self._at_most, self._measured_at = 0.0, -math.inf

    @contextmanager
    def taking(self) -> Iterator[None]:
        """Around a request whose parts go through `take`."""
        try:
            yield
        finally:
            self._arriving.pop(threading.get_ident(), None)

    def take(self, request: Request) -> None:
        if not (size := _index_bytes(fields := vars(request))) or self._replicas.is_sharded(
            fields.get("collection", "")
        ):
            return
        self.take_bytes(size)

    def take_bytes(self, size: float) -> None:
        own = threading.get_ident()
        self._arriving[own] = self._arriving.get(own, 0) + size
        self._at_most += size
        if self._at_most <= self._limit and time.monotonic() < self._measured_at + _MEASURE_SECONDS:
            return
        held = self._replicas.index_bytes()
        self._at_most, self._measured_at = held + sum(self._arriving.copy().values()), time.monotonic()
        if self._at_most > self._limit:
            raise LimitExceededError(
                f"the indexes hold {held:,} bytes, and this would take them past the limit of {self._limit:,}. "
                "Delete series, or give the server more memory or a higher LOOKALIKE_MAX_INDEX_BYTES"
            )


def series_bytes(values: int, series: int) -> int:
    """In the index of a collection with a length."""
    return values + _BYTES_A_SERIES * series


def _index_bytes(fields: dict[str, Any]) -> float:
    """Of a request that stores series, or of any of its members."""
    members = [*(fields.get("series") or ()), *(fields.get("appends") or ()), fields.get("continuation")]
    size = sum(_BYTES_A_VALUE * each.values.size + _BYTES_A_SERIES for each in members if each)
    if (values := fields.get("values")) is not None:
        size += _BYTES_A_VALUE * values.size
    if batch := fields.get("batch"):
        size += series_bytes(batch.values.size, len(batch.values))
    return float(size)
