"""Slow, obvious float64 DTW and matrix profiles, which every fast path must equal."""

import math

import numpy as np


def as_channels(series):
    series = np.asarray(series, dtype=np.float64)
    return series.reshape(len(series), -1)


def normalized(series):
    """Each channel to mean 0 and population deviation 1. A flat channel becomes zeros."""
    series = as_channels(series)
    # Moving the series first changes nothing in exact arithmetic, and saves the mean's digits.
    series = series - series[0]
    centred = series - series.mean(axis=0)
    flat = series.max(axis=0) == series.min(axis=0)
    return centred / np.where(flat, 1.0, centred.std(axis=0))


def dtw(one, other, band):
    one, other = as_channels(one), as_channels(other)
    back = band + max(len(one) - len(other), 0)
    ahead = band + max(len(other) - len(one), 0)
    totals = np.full((len(one) + 1, len(other) + 1), np.inf)
    totals[0, 0] = 0.0
    for row in range(len(one)):
        costs = np.square(one[row] - other).sum(axis=1)
        for column in range(max(row - back, 0), min(row + ahead + 1, len(other))):
            before = min(totals[row, column], totals[row, column + 1], totals[row + 1, column])
            totals[row + 1, column + 1] = costs[column] + before
    return math.sqrt(totals[-1, -1])


def distance(one, other, band=None, normalize=True):
    """Euclidean without a band, DTW with one. A series with a gap matches nothing."""
    prepare = normalized if normalize else as_channels
    one, other = prepare(one), prepare(other)
    if np.isnan(one).any() or np.isnan(other).any():
        return math.inf
    return math.sqrt(np.square(one - other).sum()) if band is None else dtw(one, other, band)


def window_distances(a, b, window, normalize=True):
    """The distance from every window of `a` (rows) to every window of `b` (columns)."""
    prepare = normalized if normalize else as_channels
    rows, columns = (
        np.array([prepare(series[start : start + window]).ravel() for start in range(len(series) - window + 1)])
        for series in (a, b)
    )
    distances = np.array([np.sqrt(np.square(columns - row).sum(axis=1)) for row in rows])
    return np.where(np.isnan(distances), np.inf, distances)


def self_join_distances(series, window, normalize=True, exclusion=None):
    """`window_distances` as the nearest, the left and the right neighbours see it: ∞ where barred."""
    if exclusion is None:
        exclusion = math.ceil(window / 4)
    distances = window_distances(series, series, window, normalize)
    rows, columns = np.indices(distances.shape)
    left = np.where(rows - columns > exclusion, distances, np.inf)
    right = np.where(columns - rows > exclusion, distances, np.inf)
    return np.minimum(left, right), left, right


def profile(distances):
    """Each row's least distance and its column, or ∞ and −1."""
    least = distances.min(axis=1)
    return least, np.where(np.isinf(least), -1, distances.argmin(axis=1))


def profile_error(found, distances):
    """How far a profile is from the truth, in its distances or in those of the neighbours that it names.

    Either of two tied neighbours is right. Beyond a distance of 1,000 the error is counted for each 1,000.
    """
    reported, indices = found
    least, true_indices = profile(distances)
    alone = true_indices < 0
    if not (np.array_equal(indices < 0, alone) and np.array_equal(np.isposinf(reported), alone)):
        return math.inf
    rows = np.flatnonzero(~alone)
    errors = np.maximum(np.abs(reported[rows] - least[rows]), distances[rows, indices[rows]] - least[rows])
    return float(np.max(errors / np.maximum(least[rows] / 1000, 1.0), initial=0.0))
