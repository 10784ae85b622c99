"""Bottom-up segmentation into straight lines (Keogh, Chu, Hart and Pazzani, 2001)."""

import heapq

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, kernel, minus
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

# The columns of a segment's line. The level is its mean less its first value, so that an offset costs no precision.
LEVEL, SLOPE, SQUARES = range(3)


@kernel
def merge_into_lines(values: Floats, joined: NDArray[np.bool_], max_error: float) -> tuple[Slots, Floats]:
    """Merge the cheapest neighbours while any can be. `joined[i]` says whether samples i and i + 1 may share a line.

    At each segment's first sample, gives its stop and its line. Elsewhere the stop is 0.
    """
    size = values.size
    stops, before, lines = np.arange(1, size + 1), np.arange(-1, size - 1), np.zeros((size, 3))
    heap = [(_pair_priority(values, i), i, i + 2) for i in range(size - 1) if joined[i]]
    heapq.heapify(heap)
    while heap:
        _, start, stop = heapq.heappop(heap)
        middle = stops[start]
        if not 0 < middle < stop or stops[middle] != stop:
            continue
        merged = _merged(values, lines, start, middle, stop)
        if merged[SQUARES] > max_error**2:
            continue
        lines[start, LEVEL], lines[start, SLOPE], lines[start, SQUARES] = merged
        stops[start], stops[middle] = stop, 0
        if stop < size:
            before[stop] = start
        for left, right in ((before[start], start), (start, stop)):
            if left >= 0 and right < size and joined[right - 1]:
                heapq.heappush(heap, (_merged(values, lines, left, right, stops[right])[SQUARES], left, stops[right]))
    return stops, lines


@helper
def _pair_priority(values: Floats, i: int) -> float:
    """Any two samples fit a line. They wait as long as it would take to add a third, so no pair straddles a step."""
    step, least = minus(values[i + 1], values[i]), np.inf
    for other in (i - 1, i + 1):
        if 0 <= other < values.size - 1:
            squares = (minus(values[other + 1], values[other]) - step) ** 2 / 6
            least = squares if squares < least else least
    return least


@helper
def _merged(values: Floats, lines: Floats, start: int, middle: int, stop: int) -> tuple[float, float, float]:
    """The squared error is that of the parts, and of their lines from the new one: no sum cancels another."""
    left, right, size = float(middle - start), float(stop - middle), float(stop - start)
    left_spread, right_spread, spread = (left**3 - left) / 12, (right**3 - right) / 12, (size**3 - size) / 12
    rise, mix = minus(values[middle], values[start]) + lines[middle, LEVEL] - lines[start, LEVEL], left * right / size
    slope = (left_spread * lines[start, SLOPE] + right_spread * lines[middle, SLOPE] + mix * size / 2 * rise) / spread
    squares = lines[start, SQUARES] + lines[middle, SQUARES] + mix * (rise - slope * size / 2) ** 2
    squares += left_spread * (lines[start, SLOPE] - slope) ** 2 + right_spread * (lines[middle, SLOPE] - slope) ** 2
    return lines[start, LEVEL] + rise * right / size, slope, squares if size > 2 else 0.0
