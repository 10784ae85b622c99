"""A dozen numbers that describe a series of any length. All but the first two ignore its level and spread."""

import math

import numpy as np
from scipy import fft, special

from lookalike.kernels.series import Floats, normalize_rows

NAMES = (
    "level",  # the mean
    "spread",  # the standard deviation
    "trend",  # the correlation with time
    "curvature",  # the correlation with a parabola
    "skewness",
    "tails",  # the logarithm of the kurtosis
    "autocorrelation",  # at a lag of one sample
    "memory",  # the lag at which autocorrelation first falls to 1/e, as a share of the length
    "periodicity",  # the highest autocorrelation after it first falls to 0
    "spectral_entropy",
    "permutation_entropy",  # of the order of three samples in a row
    "crossings",  # of the mean, for each sample
)


def describe(rows: Floats) -> Floats:
    """(rows, features) from (rows, length). A flat row has a level, and zeros for the rest."""
    length, shapes = rows.shape[1], rows.copy()
    normalize_rows(shapes)
    moved, squares = rows - rows[:, :1], shapes * shapes
    time = np.linspace(-1, 1, length)
    curves = np.stack([time, time * time])
    normalize_rows(curves)
    size = fft.next_fast_len(2 * length, real=True)
    power = np.abs(fft.rfft(shapes, size)) ** 2
    autocorrelation = fft.irfft(power, size)[:, : length + 1] / length
    autocorrelation[:, length] = 0
    fallen = np.logical_or.accumulate(autocorrelation <= 0, axis=1)
    columns = (
        rows[:, 0] + moved.mean(axis=1),
        (moved * shapes).mean(axis=1),
        *((shapes * curve).mean(axis=1) for curve in curves),
        (squares * shapes).mean(axis=1),
        np.log(np.maximum((squares * squares).mean(axis=1), 1)),
        autocorrelation[:, 1],
        _first_fall(autocorrelation, 1 / math.e) / length,
        (autocorrelation * fallen).max(axis=1),
        _entropy(power),
        _entropy(_order_counts(rows)),
        np.count_nonzero(np.diff(shapes > 1e-9, axis=1), axis=1) / length,
    )
    return np.stack(columns, axis=1)


def _first_fall(curves: Floats, level: float) -> Floats:
    """Between samples, so that it moves smoothly with the curve."""
    after, rows = (curves <= level).argmax(axis=1), np.arange(len(curves))
    drop = np.maximum(curves[rows, after - 1] - curves[rows, after], 1e-300)
    return np.where(after > 0, after - (level - curves[rows, after]) / drop, 0.0)


def _order_counts(rows: Floats) -> Floats:
    first, second, third = rows[:, :-2], rows[:, 1:-1], rows[:, 2:]
    orders = (first > second) + 2 * (second > third) + 4 * (first > third) + 8 * np.arange(len(rows))[:, None]
    # Two of the eight outcomes contradict themselves.
    return np.bincount(orders.ravel(), minlength=8 * len(rows)).reshape(-1, 8)[:, [0, 1, 2, 5, 6, 7]].astype(float)


def _entropy(amounts: Floats) -> Floats:
    """From 0, for all in one place, to 1."""
    shares = amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1e-300)
    return np.asarray(special.entr(shares).sum(axis=1) / math.log(amounts.shape[1]))
