import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from lookalike.kernels.windows import MAX_FALL, describe_windows
from tests.kernels.cuda.hard_series import hard_series
from tests.naive_elastic import as_channels

HARD = hard_series(200)


@pytest.mark.parametrize("window", [1, 3, 16, 67, 200])
@pytest.mark.parametrize("name", HARD)
def test_statistics_equal_those_of_each_window_alone(name, window):
    found = describe_windows(HARD[name], window)
    windows = sliding_window_view(as_channels(HARD[name]).T, window, axis=1)
    moved = windows - windows[..., :1]
    gaps = np.isnan(windows).any(axis=(0, 2))
    np.testing.assert_array_equal(found.gaps, gaps)
    deviations = moved.std(axis=2)[:, ~gaps]
    np.testing.assert_allclose(found.deviations[:, ~gaps], deviations, rtol=1e-12)
    assert (np.abs(found.mean_offsets - moved.mean(axis=2))[:, ~gaps] <= 1e-12 * deviations).all()
    assert found.falls.max() <= MAX_FALL


def test_a_spike_is_forgotten_as_it_leaves():
    found = describe_windows([1e9, 1, 2, 3, 1, 2, 3], 3)
    np.testing.assert_allclose(found.deviations[0, 1:], (2 / 3) ** 0.5, rtol=1e-15)
    assert found.restarts.tolist() == [False, True, False, False, False]


def test_a_jump_in_time_is_a_gap_only_for_the_windows_that_span_it():
    assert np.flatnonzero(describe_windows(np.arange(10), 3, jumps=[1, 6]).gaps).tolist() == [0, 4, 5]


def test_the_series_is_left_as_it_was():
    series = np.array([1, np.nan, 3, 4])
    describe_windows(series, 2)
    assert np.isnan(series[1])


@pytest.mark.parametrize("window", [0, 6])
def test_a_window_that_does_not_fit_is_refused(window):
    with pytest.raises(ValueError, match=f"a window of {window} does not fit"):
        describe_windows(np.ones(5), window)
