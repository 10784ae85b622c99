import math

import numpy as np
import pytest

pytest.importorskip("numba_cuda", reason="numba-cuda is not installed (the gpu extra)")

from lookalike.kernels.cuda import Batch, card_name, distance_matrix, pair_distances
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

both_scales = pytest.mark.parametrize("normalize", [True, False], ids=["normalised", "raw"])
both_metrics = pytest.mark.parametrize("band", [None, 2], ids=["euclidean", "dtw"])


@pytest.fixture
def rng():
    return np.random.default_rng(9)


@pytest.fixture
def side_by_side(simulate):
    """The distance from each series of one list to the series in the same place of another."""

    def run(ones, others, **options):
        pairs = [(index, index) for index in range(len(ones))]
        return simulate(pair_distances, Batch.of_series(ones), Batch.of_series(others), pairs, **options)

    return run


def naive_side_by_side(ones, others, band, normalize=True):
    return [naive.distance(one, other, band, normalize) for one, other in zip(ones, others, strict=True)]


def test_the_simulator_stays_in_its_own_process(simulate):
    assert simulate(card_name) == "CUDA simulator"
    assert card_name() != "CUDA simulator"


@both_scales
@both_metrics
def test_hard_series_equal_the_oracle(side_by_side, band, normalize):
    ones, others = ([one for one in hard_series(19, seed).values() if one.ndim == 1] for seed in (0, 1))
    found = side_by_side(ones, others, band=band, normalize=normalize)
    np.testing.assert_allclose(found, naive_side_by_side(ones, others, band, normalize), rtol=1e-9, atol=1e-12)


@both_scales
@both_metrics
def test_channels_are_scaled_apart_and_compared_together(side_by_side, rng, band, normalize):
    ones, others = rng.normal(size=(2, 2, 18, 3)) * [1, 100, 0] + [0, 1e6, 7]
    found = side_by_side(ones, others, band=band, normalize=normalize)
    np.testing.assert_allclose(found, naive_side_by_side(ones, others, band, normalize), rtol=1e-12)


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize("band", [0, 1, 9, 10**12])
def test_dtw_of_any_lengths_and_band_alone_or_in_teams(side_by_side, constants, rng, band, members):
    constants["dtw.TEAM_SIZES"] = (members,)
    lengths = [(1, 1), (1, 11), (18, 2), (8, 8), (17, 16), (9, 30), (41, 37)]
    ones, others = ([rng.normal(size=length) for length in side] for side in zip(*lengths, strict=True))
    found = side_by_side(ones, others, band=band, normalize=False)
    np.testing.assert_allclose(found, naive_side_by_side(ones, others, band, False), rtol=1e-12)


@pytest.mark.parametrize("members", [1, 2])
def test_a_narrow_band_wraps_round_its_ring(side_by_side, constants, rng, members):
    constants["dtw.TEAM_SIZES"] = (members,)
    ones, others = rng.normal(size=(2, 1, 90, 2)).cumsum(axis=2)
    np.testing.assert_allclose(side_by_side(ones, others, band=5), naive_side_by_side(ones, others, 5), rtol=1e-12)


@both_scales
def test_float32_dtw_keeps_its_digits_on_a_large_offset(side_by_side, rng, normalize):
    ones, others = rng.normal(size=(2, 3, 20)) + 1e8
    found = side_by_side(ones, others, band=3, normalize=normalize, dtype=np.float32)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, naive_side_by_side(ones, others, 3, normalize), rtol=1e-5)


def test_a_large_offset_leaves_exact_distances(simulate):
    points = Batch.of_series(np.array([[0, 0], [3, 4], [30, 40]]) + 1e6)
    assert simulate(pair_distances, points, points, [(0, 0), (0, 1), (0, 2)], normalize=False).tolist() == [
        0,
        5,
        50,
    ]


def test_the_band_widens_by_the_difference_in_length(side_by_side):
    short, long, early, late = [1, 2, 3], [1, 1, 2, 2, 3, 3], [0, 1, 0, 0], [0, 0, 1, 0]
    found = side_by_side([short, long, early], [long, short, late], band=0, normalize=False)
    assert found.tolist() == [0, 0, math.sqrt(2)]
    assert side_by_side([early], [late], band=1, normalize=False).tolist() == [0]


@both_metrics
def test_flat_windows_and_gaps_of_a_stretch(simulate, band):
    windows = Batch.of_windows([7] * 8 + [8, np.nan], [0, 4, 5, 6], 4)
    pairs = [(0, index) for index in range(4)]
    found = simulate(pair_distances, Batch.of_series([[7] * 4]), windows, pairs, band=band)
    np.testing.assert_allclose(found, [0, 0, 2, np.inf], rtol=1e-12)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_normalising_ignores_the_unit(side_by_side, rng, unit):
    series = rng.normal(size=(1, 9))
    assert side_by_side(series, series * unit)[0] < 1e-12


@both_metrics
def test_only_the_listed_windows_of_a_long_stretch_need_to_fit(simulate, rng, band):
    stretch, query = rng.normal(size=100_000).astype(np.float32), rng.normal(size=12)
    offsets = [99_988, 5, 0, 5, 40_000]
    pairs = [(0, index) for index in range(5)]
    batches = Batch.of_series([query]), Batch.of_windows(stretch, offsets, 12)
    found = simulate(pair_distances, *batches, pairs, band=band, memory_budget=30_000)
    expected = [naive.distance(query, stretch[offset : offset + 12], band) for offset in offsets]
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    one_window = Batch.of_windows(stretch, offsets[:1], 12)
    found = simulate(distance_matrix, one_window, batches[0], band=band, memory_budget=30_000)
    np.testing.assert_allclose(found, [expected[:1]], rtol=1e-12)


def test_pairs_beyond_the_budget_go_in_pieces(simulate, rng):
    queries, candidates = rng.normal(size=(2, 40)), rng.normal(size=(6, 40))
    pairs = np.column_stack([rng.integers(2, size=9), rng.integers(6, size=9)])
    found = simulate(pair_distances, Batch.of_series(queries), Batch.of_series(candidates), pairs, memory_budget=2000)
    np.testing.assert_allclose(found, naive_side_by_side(queries[pairs[:, 0]], candidates[pairs[:, 1]], None))


@pytest.mark.parametrize(
    ("rows", "columns", "band", "budget"),
    [(3, 4, 2, None), (4, None, 2, None), (5, None, None, None), (3, 3, None, 1000), (5, None, None, 1100)],
)
def test_all_pairs_equal_the_oracle(simulate, rng, rows, columns, band, budget):
    ones = rng.normal(size=(rows, 20))
    others = ones if columns is None else rng.normal(size=(columns, 20))
    batches = Batch.of_series(ones), None if columns is None else Batch.of_series(others)
    found = simulate(distance_matrix, *batches, band=band, memory_budget=budget)
    expected = [[naive.distance(one, other, band) for other in others] for one in ones]
    np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_no_pairs_give_no_distances(simulate):
    none, some = Batch.of_series([]), Batch.of_series(np.ones((2, 5)))
    assert simulate(pair_distances, some, none, []).shape == (0,)
    assert simulate(distance_matrix, some, none, band=1).shape == (2, 0)


@pytest.mark.parametrize(
    ("candidate", "pairs", "options", "error", "message"),
    [
        (np.ones(6), [(0, 0)], {}, ValueError, "equal lengths, not 5 and 6"),
        (np.ones((5, 2)), [(0, 0)], {}, ValueError, "1 and 2 channels"),
        (np.ones(5), [(0, 1)], {}, ValueError, "candidate indices run from 1 to 1"),
        (np.ones(5), [(-1, 0)], {}, ValueError, "query indices run from -1"),
        (np.ones(5), [0, 0], {}, ValueError, "two columns"),
        (np.ones(5), [(0, 0)], {"band": -1}, ValueError, "band must be 0 or more"),
        (np.ones(5), [(0, 0)], {"dtype": np.int32}, ValueError, "float32 or float64"),
        (np.ones(5), [(0, 0)], {"band": 1, "memory_budget": 500}, MemoryError, "one pair needs"),
    ],
)
def test_bad_requests_are_refused(simulate, candidate, pairs, options, error, message):
    with pytest.raises(error, match=message):
        simulate(pair_distances, Batch.of_series([np.ones(5)]), Batch.of_series([candidate]), pairs, **options)


@pytest.mark.parametrize("offset", [-1, 7])
def test_a_window_outside_its_stretch_is_refused(offset):
    with pytest.raises(ValueError, match=f"series 1 has 4 samples from offset {offset}"):
        Batch.of_windows(np.ones(10), [0, offset], 4)


@pytest.mark.parametrize("window", [3, 100])
def test_a_selection_keeps_its_series_and_drops_other_samples(rng, window):
    stretch, offsets = np.arange(5000.0), rng.integers(4900, size=60)
    chosen = Batch.of_windows(stretch, offsets, window).select(np.arange(0, 60, 2))
    expected = offsets[::2, None] + np.arange(window)
    np.testing.assert_array_equal(chosen.values[chosen.starts[:, None] + np.arange(window), 0], expected)
    assert len(chosen.values) == len(np.unique(expected))
