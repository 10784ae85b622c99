"""Full-length integer codes whose error is known.

Each channel of a series is rounded to `origin + step * code`, and the norm of the rounding error is kept. By
the triangle inequality the true distance between two series lies within their errors of the distance between
their codes, which takes one integer dot product. Stored series get 8 bits a value and queries 15.

A series costs its length, rounded up to a multiple of 32, plus 32 bytes, for each channel.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import inline, kernel, minus
from lookalike.kernels.lanes import DOT_STRIDE, integer_dot
from lookalike.kernels.series import Floats, extremes

# `total` and `squares` sum the code and its squares; `error` is counted in steps.
SCALE = np.dtype([("origin", "f8"), ("step", "f8"), ("squares", "f8"), ("total", "i4"), ("error", "f4")])

# Smaller differences have squares that underflow, so bounds do not rely on them.
NEGLIGIBLE = 1e-150
_ROUNDING = 1e-14


class Codes(NamedTuple):
    values: NDArray[np.signedinteger[Any]]  # (series, channels, padded length); the padding is zero
    scales: NDArray[np.void]  # (series, channels) of SCALE
    length: int


def encode_rows(series: Floats) -> Codes:
    return _encode(series, np.int8, 127)


def encode_queries(series: Floats) -> Codes:
    # One of the dot product's int32 sums takes a sixteenth of the products.
    no_overflow = (2**31 - 1) // (127 * (series.shape[2] // 16 + 2))
    return _encode(series, np.int16, min(16383, no_overflow))


def _encode(series: Floats, dtype: type[np.signedinteger[Any]], top_code: int) -> Codes:
    count, channels, length = series.shape
    padded = -(-length // DOT_STRIDE) * DOT_STRIDE
    codes = Codes(np.zeros((count, channels, padded), dtype), np.empty((count, channels), SCALE), length)
    _round_to_codes(series, top_code, codes.values, codes.scales)
    return codes


@kernel
def _round_to_codes(series: Floats, top_code: int, values: NDArray[Any], scales: NDArray[Any]) -> None:
    for row in range(series.shape[0]):
        for channel in range(series.shape[1]):
            samples, code = series[row, channel], values[row, channel]
            low, high = extremes(samples)
            origin = minus(high, minus(high, low) / 2)
            step = max(minus(high, origin) / top_code, minus(origin, low) / top_code, NEGLIGIBLE)
            per_step = 1 / step
            total = squares = error = 0.0
            for i in range(samples.size):
                exact = minus(samples[i], origin) * per_step
                rounded = np.rint(exact)
                code[i] = np.int32(rounded)
                total += rounded
                squares += rounded * rounded
                error += (exact - rounded) ** 2
            scale = scales[row, channel]
            scale.origin, scale.step, scale.squares, scale.total = origin, step, squares, total
            scale.error = math.sqrt(error) * (1 + 1e-6) + 1e-6


@kernel
def decode(codes: Codes) -> tuple[Floats, Floats]:
    """The series that the codes stand for, and how far each may lie from its original."""
    count, channels = codes.scales.shape
    series, errors = np.empty((count, channels, codes.length)), np.empty(count)
    for row in range(count):
        error = 0.0
        for channel in range(channels):
            scale, code, samples = (
                codes.scales[row, channel],
                codes.values[row, channel],
                series[row, channel],
            )
            origin, step = scale.origin, scale.step
            for i in range(samples.size):
                samples[i] = origin + step * code[i]
            error += (scale.error * step) ** 2
        errors[row] = math.sqrt(error) + NEGLIGIBLE
    return series, errors


@inline
def code_bounds(queries: Codes, query: int, rows: Codes, row: int) -> tuple[float, float]:
    """A lower and an upper bound on the distance between a query and a stored series."""
    channels, padded = rows.values.shape[1:]
    squared = magnitude = error = 0.0
    for channel in range(channels):
        ours, theirs = queries.scales[query, channel], rows.scales[row, channel]
        dot = integer_dot(
            queries.values,
            (query * channels + channel) * padded,
            rows.values,
            (row * channels + channel) * padded,
            padded,
        )
        shift = minus(ours.origin, theirs.origin)
        energy = rows.length * shift**2 + ours.step**2 * ours.squares + theirs.step**2 * theirs.squares
        drift = ours.step * ours.total - theirs.step * theirs.total
        squared += energy + 2 * (shift * drift - ours.step * theirs.step * dot)
        magnitude += energy
        error += (ours.error * ours.step + theirs.error * theirs.step) ** 2
    error = math.sqrt(error) + NEGLIGIBLE
    margin = _ROUNDING * channels * magnitude
    return math.sqrt(max(squared - margin, 0.0)) - error, math.sqrt(squared + margin) + error
