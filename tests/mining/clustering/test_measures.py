"""Each kernel, and each step that is built on one, equals its naive version."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lookalike.kernels.dtw import warping_path
from lookalike.kernels.elastic import aligned_sums
from lookalike.kernels.medoids import swap_medoids
from lookalike.kernels.ragged import pool_of
from lookalike.kernels.spiral import descend, quartic_minimum
from lookalike.mining.clustering import Extent, check_distances, distances
from lookalike.mining.clustering.eigenvectors import leading_eigenvectors
from lookalike.mining.clustering.features import NAMES, describe
from lookalike.mining.clustering.measures import Measure, nearest_of_few, square
from lookalike.mining.clustering.neighbours import nearest_label, neighbour_graph
from lookalike.mining.clustering.spiral import ring_offsets, ring_similarities
from lookalike.model.cluster_options import DistanceOptions
from lookalike.model.errors import InvalidInputError, LimitExceededError
from tests import naive_clustering, naive_elastic


def walks(count, shortest, longest, channels=1, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(each, channels)).cumsum(axis=0) for each in rng.integers(shortest, longest + 1, count)]


def pooled(series, dtype=np.float32):
    values = np.concatenate([each.T.ravel() for each in series]).astype(dtype)
    return pool_of(values, np.array([len(each) for each in series]), series[0].shape[1])


def matrix_of(series, run, normalize=False, **options):
    return distances(series, DistanceOptions(**options), run, normalize=normalize, detrend=False)


def every_pair(series, measure):
    return np.array([[measure(one, other) for other in series] for one in series])


@pytest.mark.parametrize(("shortest", "longest", "channels"), [(9, 9, 1), (9, 9, 2), (1, 12, 1), (4, 10, 3)])
@pytest.mark.parametrize("band", [0, 2, 40])
def test_elastic_distances(run, shortest, longest, channels, band):
    series = walks(13, shortest, longest, channels)
    for metric, cost, naive in (
        ("dtw", None, lambda a, b: naive_elastic.dtw(a, b, band)),
        ("msm", 0.3, lambda a, b: naive_clustering.msm(a, b, 0.3, band)),
    ):
        expected = every_pair(series, naive)
        np.testing.assert_allclose(matrix_of(series, run, metric=metric, band=band, cost=cost), expected, rtol=1e-12)
        np.testing.assert_allclose(square(Measure(metric, band, 0.3), pooled(series), run), expected, atol=1e-4)


def test_repeating_a_value_costs_one_split(run):
    series = [np.array(each, float)[:, None] for each in ((1, 2, 2, 3), (1, 2, 3), (10,), (10, 10, 10, 10))]
    matrix = matrix_of(series, run, metric="msm", cost=0.5)
    assert (matrix[0, 1], matrix[2, 3]) == (0.5, 1.5)


def test_the_default_band_is_a_tenth(run):
    series = walks(4, 21, 21)
    expected = every_pair(series, lambda a, b: naive_elastic.distance(a, b, 3))
    np.testing.assert_allclose(matrix_of(series, run, normalize=True, metric="dtw"), expected, atol=1e-12)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation"])
def test_lockstep_distances(run, metric):
    series, extra = np.array(walks(600, 30, 30, 2)), {"p": 3} if metric == "minkowski" else {}
    rows = series.reshape(600, -1)
    expected = cdist(rows, rows, "cityblock" if metric == "manhattan" else metric, **extra)
    np.testing.assert_allclose(matrix_of(series, run, metric=metric, **extra), expected, atol=1e-10)


@pytest.mark.parametrize("metric", ["euclidean", "dtw", "minkowski"])
def test_a_large_offset_costs_nothing(run, metric):
    series = np.array([(0, 0), (3, 4), (30, 40)])[:, :, None] + 1e6
    assert matrix_of(series, run, metric=metric)[0].tolist() == [0, 5, 50]


def test_a_spike_in_one_series_leaves_the_high_powers_of_others(run):
    series = np.array([(0, 0), (3, 3), (1e15, 0)])[:, :, None]
    np.testing.assert_allclose(matrix_of(series, run, metric="minkowski", p=32)[0], [0, 3 * 2 ** (1 / 32), 1e15])


@pytest.mark.parametrize(("metric", "apart"), [("euclidean", 2), ("dtw", 2), ("cosine", 1), ("correlation", 1)])
def test_flat_series_and_gaps_have_distances(run, metric, apart):
    series = np.array([(7, 7, 7, 7), (1, 1, 1, 1), (1, 3, 2, 5), (1, np.nan, 2, 5)])[:, :, None]
    matrix = matrix_of(series, run, normalize=True, metric=metric)
    np.testing.assert_allclose(matrix[[0, 3]], [(0, 0, apart, np.inf), (np.inf, np.inf, np.inf, 0)])


def test_what_has_no_matrix_is_refused(run):
    assert matrix_of([], run).shape == (0, 0)
    with pytest.raises(InvalidInputError, match=r"one length.*dtw"):
        matrix_of(walks(5, 3, 9), run)
    with pytest.raises(InvalidInputError, match="channels"):
        matrix_of([np.ones((4, 1)), np.ones((4, 2))], run)
    with pytest.raises(LimitExceededError, match=r"100,000 series.*graph"):
        check_distances(DistanceOptions(), Extent(100_000, 8, 8))


def test_two_long_series_need_no_table(run):
    bumps = [np.exp(-(((np.arange(20_000) - middle) / 100) ** 2))[:, None] for middle in (9000, 9050)]
    assert matrix_of(bumps, run, metric="dtw", band=60)[0, 1] < 1e-9 < matrix_of(bumps, run)[0, 1]


def test_shape_distance(run):
    series = [naive_elastic.normalized(each) for each in walks(12, 19, 19, 2)]
    expected = every_pair(series, naive_clustering.shape_distance)
    np.testing.assert_allclose(square(Measure("shape"), pooled(series), run), expected, atol=1e-5)


@pytest.mark.parametrize(("shortest", "channels"), [(14, 1), (5, 2)])
def test_aligned_sums_follow_the_warping_paths(shortest, channels):
    series, rng = walks(150, shortest, 14, channels), np.random.default_rng(1)
    labels, weights = rng.integers(3, size=150), rng.uniform(1, 2, 150)
    expected = [np.zeros((2, channels, len(centre))) for centre in series[:3]]
    for label, member, weight in zip(labels, series, weights, strict=True):
        for i, j in warping_path(series[label].T.copy(), member.T.copy(), 2):
            expected[label][:, :, i] += weight * np.stack([member[j], np.ones(channels)])
    found = aligned_sums(pooled(series[:3]), pooled(series), labels, np.arange(150), weights, 2)
    np.testing.assert_allclose(found, np.hstack([each.reshape(2, -1) for each in expected]), atol=1e-3)


@pytest.mark.parametrize(("shortest", "longest", "channels"), [(200, 200, 1), (5, 5, 3), (40, 40, 2), (10, 20, 1)])
@pytest.mark.parametrize("band", [0, 4, 30])
def test_the_neighbour_graph_is_exact(run, shortest, longest, channels, band):
    series = walks(400, shortest, longest, channels)
    series[:14] = [np.zeros((longest, channels))] * 14
    series[20] = series[20] + 1000
    measure, pool = Measure("dtw", band), pooled(series)
    found, reported, to_anchors = neighbour_graph(measure, pool, 10, np.array([50, 20]), run)
    truth = square(measure, pooled(series, np.float64), run)
    np.testing.assert_allclose(to_anchors, truth[:, [50, 20]], rtol=1e-4)
    np.fill_diagonal(truth, np.inf)
    np.testing.assert_allclose(np.take_along_axis(truth, found, 1), np.sort(truth)[:, :10], rtol=1e-4)
    np.testing.assert_allclose(reported, np.sort(truth)[:, :10], rtol=1e-4)
    chosen = nearest_label(measure, pool.take(np.arange(300, 400)), pool.take(np.arange(300)), np.arange(300), run)
    np.testing.assert_allclose(truth[np.arange(300, 400), chosen], truth[300:, :300].min(axis=1), rtol=1e-4)


def test_skipping_leaves_of_one_label_changes_no_label(run):
    series = np.array(walks(3000, 16, 16))
    labels, measure = np.digitize(series[:2000].mean(axis=(1, 2)), [-1, 1]), Measure("dtw", 2)
    references, queries = pooled(series[:2000]), pooled(series[2000:])
    expected = labels[nearest_of_few(measure, queries, references, run)[0]]
    assert nearest_label(measure, queries, references, labels, run).tolist() == expected.tolist()


def test_the_quartic_is_minimised():
    for p, q in [(-4, 0), (4, 0), (0, 0), (0, 8), (1e6, 1e-3), *np.random.default_rng(0).normal(0, 3, (200, 2))]:
        assert quartic_minimum.py_func(p, q) == pytest.approx(naive_clustering.quartic_minimum(p, q), rel=1e-7)


@pytest.mark.parametrize("count", [2, 7, 40, 201])
def test_descent_is_cyclic_coordinate_descent_on_the_sampled_similarities(run, count):
    series, offsets = walks(count, 12, 12), ring_offsets(count, np.random.default_rng(0))
    energies = np.square(series).sum(axis=(1, 2))
    full = (energies[:, None] + energies - matrix_of(series, run, metric="dtw", band=2) ** 2) / 2
    known = np.isin((np.arange(count) - np.arange(count)[:, None]) % count, offsets)
    assert (known == known.T).all()
    assert (known.sum() - count) / 2 >= min(10 * count * math.log(count), count * (count - 1) / 2)
    similarities = ring_similarities(Measure("dtw", 2), pooled(series), offsets, run)
    # From zeros, rounding would choose between roots that are equally good.
    found = np.random.default_rng(0).standard_normal((2, count), np.float32)
    expected = found.T.astype(float)
    for _ in range(2):
        found, expected = descend(similarities, offsets, found), naive_clustering.descend(full, known, expected)
    np.testing.assert_allclose(found.T @ found, expected @ expected.T, atol=2e-4 * energies.max())


def test_no_swap_improves_settled_medoids():
    rng = np.random.default_rng(0)
    points, weights, medoids = rng.normal(size=(60, 2)), rng.uniform(1, 5, 60), np.arange(4)
    matrix = cdist(points, points).astype(np.float32)
    for _ in range(10):
        medoids = swap_medoids(matrix, weights, medoids, 0, 60)
    swapped = [matrix[[*np.delete(medoids, out), new]].min(axis=0) @ weights for out in range(4) for new in range(60)]
    assert matrix[medoids].min(axis=0) @ weights == pytest.approx(min(swapped))


def test_eigenvectors_span_a_repeated_eigenvalue(run):
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(rng.normal(size=(300, 300)))[0]
    matrix = basis * np.array([1, 1, 1, 0.999, *np.linspace(0.99, -1, 296)]) @ basis.T
    values, found = leading_eigenvectors(matrix.__matmul__, 300, 4, rng, run)
    np.testing.assert_allclose(values, [1, 1, 1, 0.999])
    np.testing.assert_allclose(found @ found.T, basis[:, :4] @ basis[:, :4].T, atol=1e-3)


def test_features_of_known_series():
    time = np.arange(400.0)
    rows = [5 + 0 * time, 3 * time, 10 + 2 * np.sin(time * np.pi / 20), np.random.default_rng(0).normal(size=400)]
    flat, ramp, wave, noise = (dict(zip(NAMES, each, strict=True)) for each in describe(np.array(rows)))
    assert list(flat.values()) == [5] + [0] * 11
    assert (ramp["trend"], ramp["curvature"], ramp["permutation_entropy"]) == pytest.approx((1, 0, 0), abs=1e-9)
    expected = {"level": 10, "spread": 2**0.5, "skewness": 0, "tails": math.log(1.5), "crossings": 0.05}
    expected |= {"autocorrelation": math.cos(math.pi / 20), "periodicity": 0.9, "memory": 0.019}
    assert {name: wave[name] for name in expected} == pytest.approx(expected, abs=2e-3)
    assert min(noise["spectral_entropy"], noise["permutation_entropy"]) > 0.9 > 0.3 > wave["spectral_entropy"]
