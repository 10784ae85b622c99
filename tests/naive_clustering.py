"""Slow, obvious float64 versions of what clustering computes."""

import math

import numpy as np

from tests.naive_elastic import as_channels


def msm(one, other, cost, band=None):
    one, other = as_channels(one), as_channels(other)
    band = max(len(one), len(other)) if band is None else band
    back, ahead = band + max(len(one) - len(other), 0), band + max(len(other) - len(one), 0)

    def split(value, before, opposite):
        between = (np.minimum(before, opposite) <= value) & (value <= np.maximum(before, opposite))
        return cost + np.where(between, 0, np.minimum(abs(value - before), abs(value - opposite))).sum()

    totals = np.full((len(one) + 1, len(other) + 1), np.inf)
    totals[0, 0] = 0
    for i in range(len(one)):
        for j in range(max(i - back, 0), min(i + ahead + 1, len(other))):
            totals[i + 1, j + 1] = min(
                totals[i, j] + np.abs(one[i] - other[j]).sum(),
                totals[i, j + 1] + split(one[i], one[i - 1], other[j]),
                totals[i + 1, j] + split(other[j], other[j - 1], one[i]),
            )
    return totals[-1, -1]


def shape_distance(one, other):
    products = sum(np.correlate(a, b, "full") for a, b in zip(one.T, other.T, strict=True))
    return 1 - max(products.max(), 0) / math.sqrt(np.square(one).sum() * np.square(other).sum())


def quartic_minimum(p, q):
    best = min(np.roots([1, 0, p, q]).real, key=lambda x: x**4 / 4 + p * x**2 / 2 + q * x)
    return best if q else abs(best)


def descend(similarities, known, vectors):
    """One sweep over (series, dimensions), fitting the entries of a full matrix where `known` is true."""
    vectors = vectors.copy()
    for dimension in range(vectors.shape[1]):
        for i in range(len(vectors)):
            vectors[i, dimension] = 0
            residuals, others = similarities[i] - vectors @ vectors[i], vectors[:, dimension] * known[i]
            vectors[i, dimension] = quartic_minimum(others @ others - residuals[i], -(residuals @ others))
    return vectors
