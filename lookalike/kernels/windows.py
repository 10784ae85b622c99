"""What a matrix profile needs to know about every window of a series, in time linear in its length.

A rolling sum remembers a spike long after the spike has left the window. Here no sample is ever subtracted:
each window is the end of one block of `window` samples merged with the start of the next, and both parts
are measured from a sample inside the window. So spikes and large offsets cost no digits, and a flat
window's deviation is exactly 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# A covariance carried along a diagonal keeps the rounding error of the largest windows that it has passed.
# Once deviations have fallen this many times from their peak, it is worked out afresh.
MAX_FALL = 64.0

# No fastmath: reordering these subtractions would bring back the cancellation that they avoid.
_ordered_kernel = njit(nogil=True, cache=True, error_model="numpy")


class Windows(NamedTuple):
    """Every window of one series. Arrays are (channels, windows) unless they say otherwise.

    Summed products of centred values, the covariance, move from windows (i − 1, j − 1) to (i, j) by adding
    `half_changes[i] * centred_ends[j] + half_changes[j] * centred_ends[i]`. That is the update of SCAMP
    (Zimmerman and others, 2019). It must start afresh wherever either window is one of the `restarts`.
    """

    window: int
    values: Floats  # (channels, samples), with each NaN replaced by a neighbour
    mean_offsets: Floats  # the mean less the window's first value, which keeps its digits at any level
    deviations: Floats  # population deviations
    half_changes: Floats
    centred_ends: Floats
    falls: Floats  # (windows,) the peak deviation since the last restart, over this window's
    restarts: NDArray[np.bool_]  # (windows,)
    gaps: NDArray[np.bool_]  # (windows,) true where the window matches nothing

    @property
    def total(self) -> int:
        return len(self.gaps)

    @property
    def channels(self) -> int:
        return len(self.values)

    @property
    def typical_level(self) -> Floats:
        """(channels,) Raw means are measured from this, so that they keep their digits on a large offset."""
        sample = np.sort(self.values[:, :: -(-self.values.shape[1] // 101)])
        return sample[:, sample.shape[1] // 2].copy()

    def section(self, span: range) -> "Windows":
        """A view of consecutive windows."""
        values = self.values[:, span.start : span.stop + self.window - 1]
        per_window: list[Any] = [array[..., span.start : span.stop] for array in self[2:]]
        return Windows(self.window, values, *per_window)

    def packed(self) -> "Windows":
        """In contiguous arrays, which the CPU's kernels need."""
        arrays: list[Any] = [np.ascontiguousarray(array) for array in self[1:]]
        return Windows(self.window, *arrays)


def describe_windows(series: ArrayLike, window: int, jumps: ArrayLike = ()) -> Windows:
    """Describe the windows of `series`, which is (samples[, channels]) with NaN for gaps.

    `jumps` lists the samples that follow a jump in time. A window that spans one holds a gap too.
    """
    values = np.array(np.atleast_2d(np.asarray(series).T), dtype=np.float64, order="C")
    if values.ndim != 2 or not 1 <= window <= values.shape[1]:
        raise ValueError(f"a window of {window} does not fit a series of shape {np.shape(series)}")
    total = values.shape[1] - window + 1
    gaps = _fill_gaps(values, window)
    for jump in np.asarray(jumps, dtype=np.int64):
        gaps[max(jump - window + 1, 0) : max(jump, 0)] = True

    mean_offsets, deviations, half_changes, centred_ends = np.zeros((4, len(values), total))
    for channel, samples in enumerate(values):
        _measure(samples, window, mean_offsets[channel], deviations[channel])
        _find_steps(samples, window, mean_offsets[channel], half_changes[channel], centred_ends[channel])
    falls, restarts = _find_restarts(deviations)
    return Windows(window, values, mean_offsets, deviations, half_changes, centred_ends, falls, restarts, gaps)


@_ordered_kernel
def amplitudes(samples: Floats, window: int) -> Floats:
    """Each window's maximum less its minimum, from the end of one block and the start of the next."""
    total = len(samples) - window + 1
    highs, lows = np.empty(total), np.empty(total)
    for block in range(0, total, window):
        high = low = samples[block + window - 1]
        for start in range(block + window - 1, block - 1, -1):
            high, low = max(high, samples[start]), min(low, samples[start])
            if start < total:
                highs[start], lows[start] = high, low
        high = low = samples[block + window - 1]
        for start in range(block, min(block + window, total)):
            high, low = max(high, samples[start + window - 1]), min(low, samples[start + window - 1])
            highs[start] = max(highs[start], high) - min(lows[start], low)
    return highs


@_ordered_kernel
def _fill_gaps(values: Floats, window: int) -> NDArray[np.bool_]:
    """Mark the windows that hold a NaN, and replace it so that an update can run through them."""
    gaps = np.zeros(values.shape[1] - window + 1, dtype=np.bool_)
    for samples in values:
        filler = 0.0
        for value in samples:
            if not np.isnan(value):
                filler = value
                break
        marked = 0
        for position in range(len(samples)):
            if np.isnan(samples[position]):
                samples[position] = filler
                gaps[max(marked, position - window + 1) : position + 1] = True
                marked = position + 1
            filler = samples[position]
    return gaps


@_ordered_kernel
def _measure(samples: Floats, window: int, mean_offsets: Floats, deviations: Floats) -> None:
    """Welford's update outward from each block's boundary, then Chan's merge of the two parts."""
    total = len(deviations)
    shares = 1.0 / np.arange(1, window + 1)
    means_before = np.zeros(window)
    squares_before = np.zeros(window)
    for boundary in range(0, total + window - 1, window):
        anchor = samples[boundary]
        for count in range(1, min(window, boundary + 1)):
            change = (samples[boundary - count] - anchor) - means_before[count - 1]
            step = change * shares[count - 1]
            means_before[count] = means_before[count - 1] + step
            squares_before[count] = squares_before[count - 1] + change * (change - step)

        mean = squares = 0.0
        for count in range(1, min(window, len(samples) - boundary) + 1):
            change = (samples[boundary + count - 1] - anchor) - mean
            step = change * shares[count - 1]
            mean += step
            squares += change * (change - step)
            before = window - count
            start = boundary - before
            if start >= 0:
                between = means_before[before] - mean
                shift = between * before * shares[-1]
                mean_offsets[start] = (anchor - samples[start]) + (mean + shift)
                merged = squares + squares_before[before] + between * shift * count
                deviations[start] = np.sqrt(merged * shares[-1])


@_ordered_kernel
def _find_steps(samples: Floats, window: int, mean_offsets: Floats, half_changes: Floats, centred_ends: Floats) -> None:
    for start in range(1, len(mean_offsets)):
        entering = samples[start + window - 1]
        half_changes[start] = (entering - samples[start - 1]) / 2
        centred_ends[start] = (entering - samples[start]) - mean_offsets[start] - mean_offsets[start - 1]


@_ordered_kernel
def _find_restarts(deviations: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    falls = np.ones(deviations.shape[1])
    restarts = np.zeros(deviations.shape[1], dtype=np.bool_)
    for channel in deviations:
        peak = 0.0
        for start, deviation in enumerate(channel):
            if deviation * MAX_FALL < peak:
                restarts[start] = True
                peak = deviation
            elif deviation < peak:
                falls[start] = max(falls[start], peak / deviation)
            else:
                peak = deviation
    return falls, restarts
