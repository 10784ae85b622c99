import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from lookalike.kernels.neighbours import Neighbours
from lookalike.kernels.profile import profile_tile
from lookalike.kernels.window_distances import distances_to
from lookalike.kernels.windows import amplitudes, describe_windows
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

HARD = hard_series(330)

both_scales = pytest.mark.parametrize("normalize", [True, False], ids=["normalised", "raw"])


@both_scales
@pytest.mark.parametrize("name", HARD)
def test_a_tile_covers_exactly_its_cells(name, normalize):
    rng = np.random.default_rng(len(name))
    a, b = HARD[name], HARD[name][::-1][:250]
    for window in 3, 8, 41:
        distances = naive.window_distances(a, b, window, normalize)
        diagonals = np.arange(distances.shape[1]) - np.arange(len(distances))[:, None]
        for _ in range(5):
            rows, columns = (range(*np.sort(rng.choice(total + 1, 2, replace=False))) for total in distances.shape)
            bands = [range(start, start + rng.integers(1, 120)) for start in rng.integers(-330, 250, 4)]
            found = profile_tile(
                describe_windows(a, window),
                describe_windows(b, window),
                bands,
                rows=rows,
                columns=columns,
                normalize=normalize,
            )
            covered = np.isin(diagonals, np.concatenate(bands))
            inside = np.zeros_like(covered)
            inside[rows.start : rows.stop, columns.start : columns.stop] = True
            seen = np.where(covered & inside, distances, np.inf)
            assert naive.profile_error(found[0], seen[rows]) < 1e-6
            assert naive.profile_error(found[1], seen.T[columns]) < 1e-6


def test_what_is_known_comes_back_unless_it_is_beaten():
    windows, band = describe_windows(HARD["walk"], 10), [range(4, 321)]
    right, left = profile_tile(windows, windows, band)
    known = Neighbours(right.distances * np.resize([0.5, 2], 321), np.full(321, 7))
    found, unwanted = profile_tile(windows, windows, band, known=(known, Neighbours.unwanted(321)))
    np.testing.assert_array_equal(found.indices[:316], np.where(np.arange(316) % 2, right.indices[:316], 7))
    assert (unwanted.indices == -1).all()
    assert (left.indices[4:] >= 0).all()
    assert (known.indices == 7).all()


def test_what_is_known_must_fit_the_tile():
    windows = describe_windows(HARD["walk"], 10)
    with pytest.raises(ValueError, match="must cover the tile"):
        profile_tile(windows, windows, [range(9)], known=(Neighbours.none(3), Neighbours.none(321)))


@both_scales
@pytest.mark.parametrize("name", HARD)
def test_distances_to_one_window_equal_the_oracle(name, normalize):
    expected = naive.window_distances(HARD[name][200:220], HARD[name], 20, normalize)[0][5:300]
    for limit in np.inf, 1.0001 * np.median(expected) + 1e-9:
        found = distances_to(describe_windows(HARD[name], 20), 200, 5, 300, normalize, limit)
        np.testing.assert_allclose(found, np.where(expected <= limit, expected, np.inf), rtol=1e-12, atol=1e-9)


@pytest.mark.parametrize("window", [1, 3, 64, 165, 330])
def test_amplitudes_are_those_of_each_window_alone(window):
    expected = np.ptp(sliding_window_view(HARD["spikes"], window), axis=1)
    np.testing.assert_array_equal(amplitudes(HARD["spikes"], window), expected)
