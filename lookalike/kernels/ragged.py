"""Runs of different lengths, laid end to end."""

from collections.abc import Sequence
from typing import Any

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
