import numba
import numpy as np
import pytest

from lookalike.kernels.codes import code_bounds, decode, encode_queries, encode_rows
from tests import shapes


@numba.njit
def bounds_of(queries, rows, row):
    return code_bounds(queries, 0, rows, row)


@pytest.mark.parametrize("kind", shapes.KINDS)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e12), (1, 3e15), (1e-140, 0), (1e-200, 0), (1e80, -1e85)])
@pytest.mark.parametrize(("length", "channels"), [(1, 1), (33, 3), (256, 1)])
def test_the_distance_lies_between_the_bounds(kind, scale, offset, length, channels):
    series = (shapes.make(kind, np.random.default_rng(0), 40, length, channels) * scale + offset).mT.copy()
    query, rows = encode_queries(series[:1]), encode_rows(series)
    for row, distance in enumerate(np.sqrt(((series - series[0]) ** 2).sum(axis=(1, 2)))):
        lower, upper = bounds_of(query, rows, row)
        assert lower <= distance <= upper


def test_bounds_are_within_a_few_percent():
    series = shapes.make("walks", np.random.default_rng(1), 40, 256).mT.copy()
    query, rows = encode_queries(series[:1]), encode_rows(series)
    assert all(lower > 0.97 * upper for lower, upper in (bounds_of(query, rows, row) for row in range(1, 40)))


def test_the_longest_series_do_not_overflow_the_integer_sums():
    square_wave = np.resize([1.0, -1.0], (1, 1, 1 << 18))
    lower, upper = bounds_of(encode_queries(square_wave), encode_rows(-square_wave), 0)
    assert lower <= 1024 <= upper < lower + 1


def test_a_decoded_series_lies_within_its_error():
    series = shapes.make("walks", np.random.default_rng(2), 50, 70, 2).mT.copy()
    decoded, errors = decode(encode_rows(series))
    actual = np.sqrt(((decoded - series) ** 2).sum(axis=(1, 2)))
    np.testing.assert_allclose(errors, actual, rtol=1e-3)
    assert (actual <= errors).all()
