import tracemalloc

import numpy as np
import pytest
import tslearn.metrics

from lookalike.kernels.cascade import make_cascade, offer, warp_batch
from lookalike.kernels.dtw import pair_dtw, warping_path
from tests import naive

ZERO = np.zeros(1, np.int64)


def one_channel(values):
    return np.array(values, np.float64)[None]


def dtw(one, other, band):
    return pair_dtw(one_channel(one)[None], one_channel(other)[None], ZERO, ZERO, band)[0]


def cascade_passes(query, candidate, band, radius):
    """Whether the envelope bounds let the candidate through to be warped."""
    cascade = make_cascade(one_channel(query), len(candidate), band)
    cascade.candidate[0, : len(candidate)] = (np.array(candidate) - cascade.centres) / cascade.unit
    offer(cascade, 0.0, float(radius), 0)
    return warp_batch(cascade, float(radius)) == 1


@pytest.mark.parametrize(("rows", "columns", "channels"), [(1, 1, 1), (40, 40, 1), (33, 20, 2), (7, 50, 3)])
@pytest.mark.parametrize("band", [0, 1, 5, 100])
def test_many_pairs_equal_the_naive_way_and_tslearn(rows, columns, channels, band):
    rng = np.random.default_rng(0)
    queries, others = rng.normal(size=(2, rows, channels)), rng.normal(size=(35, columns, channels))
    pairs = np.indices((2, 35)).reshape(2, -1)
    expected = np.concatenate([naive.distances(query, others, band) for query in queries])
    np.testing.assert_allclose(pair_dtw(queries.mT.copy(), others.mT.copy(), *pairs, band), expected, rtol=1e-12)
    peer = tslearn.metrics.dtw(queries[0], others[0], global_constraint="sakoe_chiba", sakoe_chiba_radius=band)
    assert peer == pytest.approx(expected[0], rel=1e-12)

    path = warping_path(queries[0].T.copy(), others[0].T.copy(), band)
    assert (path[0].tolist(), path[-1].tolist()) == ([0, 0], [rows - 1, columns - 1])
    assert set(map(tuple, np.diff(path, axis=0).tolist())) <= {(0, 1), (1, 0), (1, 1)}
    assert np.linalg.norm(queries[0][path[:, 0]] - others[0][path[:, 1]]) == pytest.approx(expected[0], rel=1e-12)


def test_the_band_widens_for_unequal_lengths():
    assert dtw([1, 2, 3], [1, 1, 2, 2, 3, 3], 0) == dtw([1, 1, 2, 2, 3, 3], [1, 2, 3], 0) == 0


def test_distance_never_rises_with_the_band():
    assert [dtw([0, 1, 0, 0], [0, 0, 1, 0], band) for band in range(3)] == [2**0.5, 0, 0]
    one, other = np.random.default_rng(1).normal(size=(2, 30))
    assert (np.diff([dtw(one, other, band) for band in range(35)]) <= 0).all()


def test_the_envelope_bound_is_neither_too_high_nor_too_low():
    assert cascade_passes([1, 2, 3], [1, 2, 3], 1, 0)
    assert cascade_passes([-1, -1, -1], [-5, -5, -5], 1, 48**0.5)
    assert not cascade_passes([-1, -1, -1], [-5, -5, -5], 1, 0.999 * 48**0.5)


def test_the_improved_bound_rules_out_what_lies_inside_the_envelope():
    assert not cascade_passes([0, 0, 9, 0, 0], [0, 0, 0, 0, 0], 1, 8.9)


def test_long_series_take_memory_in_proportion_to_their_length():
    one, other = np.random.default_rng(2).normal(size=(2, 20_000))
    dtw(one[:2], other[:2], 1)
    tracemalloc.start()
    distance = dtw(one, other, 500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0 < distance < np.linalg.norm(one - other)
    assert peak < 1000 * len(one)
