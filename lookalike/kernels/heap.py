"""A binary heap of boxes, nearest first.

An entry is a bound's float32 bits above a box's number, so one integer comparison orders two entries.
"""

import numpy as np

from lookalike.kernels.jit import inline
from lookalike.kernels.tree import Slots


@inline
def bound_of(entry: int) -> np.float32:
    return np.int32(entry >> 32).view(np.float32)


@inline
def push(heap: Slots, size: int, bound: float, number: int) -> None:
    entry = np.int64(np.float32(max(bound, 0.0)).view(np.int32)) << 32 | number
    while size and heap[(size - 1) >> 1] > entry:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = entry


@inline
def pop(heap: Slots, size: int) -> int:
    top, last, hole = heap[0], heap[size - 1], 0
    while 2 * hole + 2 < size:
        child = 2 * hole + 1
        child += heap[child + 1] < heap[child]
        if heap[child] >= last:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = last
    return np.int64(top & 0xFFFFFFFF)  # type: ignore[return-value]
