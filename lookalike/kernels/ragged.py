"""Runs of different lengths, laid end to end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Slots = NDArray[np.int64]


def starts_of(sizes: Slots) -> Slots:
    return np.cumsum(sizes) - sizes


def members_of(sizes: Slots) -> tuple[Slots, Slots]:
    """For each member of each run: the run's number, and the member's place in it."""
    runs = np.arange(len(sizes)).repeat(sizes)
    return runs, np.arange(len(runs)) - starts_of(sizes)[runs]


def ceiling(numbers: Slots, divisor: int) -> Slots:
    return -(-numbers // divisor)


def join_records(pieces: Sequence[NDArray[Any]], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Several times quicker than `np.concatenate`, which compares the fields of each piece."""
    return np.frombuffer(bytearray().join([piece.view(np.uint8).data for piece in pieces]), dtype)


class Pool(NamedTuple):
    """Series of any lengths in one flat array, each laid out as (channels, length)."""

    values: NDArray[Any]
    starts: Slots
    lengths: Slots
    channels: int

    @property
    def size(self) -> int:
        return len(self.lengths)

    @property
    def even(self) -> bool:
        return bool((self.lengths == self.lengths[:1]).all())

    @property
    def block(self) -> NDArray[Any]:
        """An even pool as (series, channels, length)."""
        return self.values.reshape(self.size, self.channels, -1)

    def take(self, chosen: Slots) -> "Pool":
        lengths = self.lengths[chosen]
        sizes, starts = lengths * self.channels, self.starts[chosen]
        if len(sizes) and (sizes == sizes[0]).all():
            values = np.lib.stride_tricks.sliding_window_view(self.values, sizes[0])[starts].ravel()
        else:
            values = self.values[np.arange(sizes.sum()) + (starts - starts_of(sizes)).repeat(sizes)]
        return pool_of(values, lengths, self.channels)


def pool_of(values: NDArray[Any], lengths: Slots, channels: int) -> Pool:
    return Pool(values, starts_of(lengths) * channels, lengths, channels)


def even_pool(block: NDArray[Any]) -> Pool:
    """From (series, channels, length)."""
    return pool_of(block.ravel(), np.full(len(block), block.shape[2]), block.shape[1])
