import math
from dataclasses import replace

import numpy as np
import pytest

from lookalike.kernels.window_distances import pair_distances
from lookalike.kernels.windows import describe_windows
from lookalike.mining.execution import StoppedError
from lookalike.mining.profiles import Recording, check_join, check_many, check_self_join, profile, warm_up
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.profile_options import ProfileOptions
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

HARD = hard_series(700)

both_scales = pytest.mark.parametrize("normalize", [True, False], ids=["normalised", "raw"])


def profile_of(run, values, window, other=None, **options):
    other = None if other is None else Recording(np.asarray(other))
    return profile(Recording(np.asarray(values)), ProfileOptions(window=window, **options), run, other)


@both_scales
@pytest.mark.parametrize("window", [3, 16, 131])
@pytest.mark.parametrize("name", HARD)
def test_self_joins_of_hard_series_equal_the_oracle(run, small_tiles, name, window, normalize):
    found = profile_of(run, HARD[name], window, normalize=normalize)
    truths = naive.self_join_distances(HARD[name], window, normalize)
    for neighbours, distances in zip((found.nearest, found.left, found.right), truths, strict=True):
        assert naive.profile_error(neighbours, distances) < 1e-6
    assert not found.partial


@both_scales
@pytest.mark.parametrize("lengths", [(700, 700), (700, 12), (12, 700), (700, 200), (13, 12)])
@pytest.mark.parametrize(("a", "b"), [("spikes", "flat stretches"), ("gaps", "large offset"), ("walk", "fading")])
def test_ab_joins_equal_the_oracle(run, small_tiles, a, b, lengths, normalize):
    a, b = HARD[a][: lengths[0]], HARD[b][: lengths[1]]
    found = profile_of(run, a, 12, b, normalize=normalize)
    assert naive.profile_error(found.nearest, naive.window_distances(a, b, 12, normalize)) < 1e-6
    assert (found.left, found.right, found.done) == (None, None, 1)


def test_a_reversed_series_keeps_its_own_offsets_and_jumps(run):
    a, b = HARD["walk"][:200], HARD["noise"][:150].copy()
    b[30:50] = a[100:120][::-1]
    found = profile(Recording(a), ProfileOptions(window=20, reverse=True), run, Recording(b, [90]))
    distances = naive.window_distances(a, b[::-1], 20)[:, ::-1]
    distances[:, 71:90] = np.inf
    assert naive.profile_error(found.nearest, distances) < 1e-6
    assert found.nearest.of(100) == (30, 0)
    assert found.basis.lost_to_gaps == 19 / (181 + 131)


@both_scales
@pytest.mark.parametrize("window", [16, 140])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e7])
def test_exact_ties_go_to_the_smaller_index(run, small_tiles, normalize, scale, window):
    series = scale * np.tile(HARD["noise"][:37], 20)
    series[400] += scale
    found = profile_of(run, series, window, normalize=normalize)
    truths = naive.self_join_distances(series, window, normalize)
    for neighbours, distances in zip((found.nearest, found.left, found.right), truths, strict=True):
        np.testing.assert_array_equal(neighbours.indices, naive.profile(distances)[1])


@both_scales
def test_long_windows_are_as_accurate(run, normalize):
    series = np.random.default_rng(1).normal(size=9000).cumsum() + 1e8
    series[6000:8500] = series[100:2600]
    found, windows = profile_of(run, series, 2100, normalize=normalize).nearest, describe_windows(series, 2100)
    columns = np.arange(windows.total)
    for row in 0, 150, 3000, 6400, 6900:
        distances = pair_distances(windows, np.full_like(columns, row), columns, normalize)
        distances[np.abs(columns - row) <= 525] = np.inf
        assert found.of(row) == (distances.argmin(), pytest.approx(distances.min(), abs=1e-6))
        neighbour = series[found.indices[row] :][:2100]
        assert naive.distance(series[row:][:2100], neighbour, None, normalize) == pytest.approx(distances.min())


def test_ordinary_data_gives_stumpy_s_profile(run):
    stumpy = pytest.importorskip("stumpy")
    expected, found = stumpy.stump(HARD["walk"], 30), profile_of(run, HARD["walk"], 30)
    np.testing.assert_allclose(found.nearest.distances, expected.P_, atol=1e-7)
    for ours, theirs in (found.nearest, expected.I_), (found.left, expected.left_I_), (found.right, expected.right_I_):
        np.testing.assert_array_equal(ours.indices, theirs)


def test_a_small_shape_repeated_in_noise_is_at_distance_zero(run):
    series = HARD["noise"].copy()
    series[40:43] = series[500:503] = 5, 5.0001, 5.0002
    nearest = profile_of(run, series, 3).nearest
    assert (nearest.of(40), nearest.of(500)) == ((500, 0), (40, 0))


def test_flat_windows_match_the_first_other_flat_window(run):
    nearest = profile_of(run, np.repeat([4.0, 6.0, 4.0], 10), 4).nearest
    assert [nearest.of(offset) for offset in (0, 10, 26)] == [(2, 0), (0, 0), (0, 0)]
    assert np.isfinite(nearest.distances).all()


def test_windows_with_a_gap_have_no_neighbour(run):
    found = profile_of(run, [-2, 0, 2, np.nan, 2, 0, -2], 3)
    np.testing.assert_allclose(found.nearest.distances, [12**0.5, np.inf, np.inf, np.inf, 12**0.5])
    assert found.nearest.indices.tolist() == [4, -1, -1, -1, 0]
    assert found.basis.lost_to_gaps == 0.6


def test_neighbours_lie_outside_the_exclusion_zone(run):
    assert np.abs(profile_of(run, np.arange(12.0), 4).nearest.indices - np.arange(9)).min() == 2


def test_past_its_deadline_a_profile_is_a_partial_upper_bound_and_is_not_kept(run, small_tiles, store):
    series, options = Recording(np.random.default_rng(2).normal(size=3000), store=store), ProfileOptions(window=20)
    partial = profile(series, options, replace(run, deadline=0))
    assert partial.partial
    assert partial.done == pytest.approx(2 * 256 / 2975, rel=0.05)
    assert run.watch.best_so_far().done == partial.done
    assert not store
    whole = profile(series, options, run)
    assert (whole.nearest.distances <= partial.nearest.distances + 1e-9).all()
    assert np.isfinite(partial.nearest.distances).all()
    assert run.watch.progress == 1


def test_a_stored_profile_is_reused_and_a_stopped_run_stops(run, store):
    series = Recording(HARD["walk"], store=store)
    first = profile(series, ProfileOptions(window=20), run)
    run.watch.stop.set()
    assert profile(series, ProfileOptions(window=20), run).nearest is first.nearest
    with pytest.raises(StoppedError):
        profile(series, ProfileOptions(window=20, normalize=False), run)


@pytest.mark.parametrize("length", range(3, 30))
def test_a_window_is_refused_exactly_when_none_has_a_neighbour(length):
    for window in range(3, length + 2):
        if length - window > math.ceil(window / 4):
            check_self_join(length, 1, window)
            assert window <= 4 * (length - 1) // 5
        else:
            with pytest.raises(InvalidInputError, match=f"a window of {window} is too long"):
                check_self_join(length, 1, window)
            assert window > 4 * (length - 1) // 5


@pytest.mark.parametrize(
    ("check", "error", "message"),
    [
        (lambda: ProfileOptions.parse({"window": 2}), InvalidInputError, "window: .* greater than or equal to 3"),
        (lambda: check_self_join(10**7, 1, 256), LimitExceededError, "pairs of windows"),
        (lambda: check_join(10**8, 300, 1, None), LimitExceededError, "values"),
        (lambda: check_join(1000, 30, 1, 31), InvalidInputError, "too long for a series of 30"),
        (lambda: check_many([100], 1, 5), InvalidInputError, "at least 2 series"),
    ],
)
def test_jobs_are_refused_from_their_sizes(check, error, message):
    with pytest.raises(error, match=message):
        check()


def test_joins_that_make_no_sense_are_refused(run):
    with pytest.raises(InvalidInputError, match="of 1 and of 3 channels"):
        profile_of(run, HARD["walk"], 9, HARD["three channels"])
    with pytest.raises(InvalidInputError, match="reverse needs another series"):
        profile_of(run, HARD["walk"], 9, reverse=True)


def test_warming_up_compiles_every_kernel_once():
    from lookalike.kernels import closest_pair, profile_side, profile_sweep, window_distances, windows

    warm_up()
    kernels = [closest_pair.join_leaves, closest_pair.segment_means, profile_side.settle]
    kernels += [profile_sweep.sweep, window_distances.distances_to, window_distances.pair_distances, windows.amplitudes]
    assert [len(kernel.signatures) for kernel in kernels] == [1] * len(kernels)
