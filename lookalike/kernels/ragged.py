"""Runs of different lengths, laid end to end."""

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
