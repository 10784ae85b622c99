import numpy as np
import pytest

pytest.importorskip("numba_cuda", reason="numba-cuda is not installed (the gpu extra)")

from lookalike.kernels.cuda import Neighbours, ab_join, profile_tile, self_join
from lookalike.kernels.cuda.profile_kernel import Geometry
from lookalike.kernels.windows import describe_windows
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

HARD = hard_series(32)

both_scales = pytest.mark.parametrize("normalize", [True, False], ids=["normalised", "raw"])


@pytest.fixture
def constants():
    return {
        "profile_piece.GEOMETRIES": (Geometry(threads=3, patch=3, chunk=6),),
        "profile_piece._BLOCKS_PER_MULTIPROCESSOR": 2,
        "profile_piece._SETTLE_THREADS": 4,
    }


@pytest.fixture
def checked_self_join(simulate):
    def run(series, window, normalize=True, exclusion=None, **options):
        windows = describe_windows(series, window)
        found = simulate(self_join, windows, normalize=normalize, exclusion=exclusion, **options)
        truths = naive.self_join_distances(series, window, normalize, exclusion)
        for neighbours, distances in zip(found, truths, strict=True):
            assert naive.profile_error(neighbours, distances) < 1e-6
        return found.nearest

    return run


@both_scales
@pytest.mark.parametrize("name", HARD)
def test_self_joins_of_hard_series_equal_the_oracle(checked_self_join, name, normalize):
    checked_self_join(HARD[name], 5, normalize)


@both_scales
@pytest.mark.parametrize(("a", "b"), [("spikes", "flat stretches"), ("gaps", "large offset")])
def test_ab_joins_equal_the_oracle(simulate, a, b, normalize):
    a, b = HARD[a], HARD[b][:21]
    found = simulate(ab_join, describe_windows(a, 4), describe_windows(b, 4), normalize=normalize)
    assert naive.profile_error(found, naive.window_distances(a, b, 4, normalize)) < 1e-6


def test_the_geometry_used_on_a_card(checked_self_join, constants):
    constants.clear()
    checked_self_join(HARD["walk"], 6)


def test_neighbours_closer_than_rounding_can_tell_are_settled_exactly(checked_self_join):
    noise = np.random.default_rng(3).normal(size=30)
    checked_self_join(1e7 * np.sin(np.arange(30) * np.pi / 2) + 1e-3 * noise, 4, normalize=False)


def test_a_small_shape_repeated_in_noise_is_at_distance_zero(checked_self_join):
    series = HARD["noise"].copy()
    series[4:7] = series[20:23] = 5, 5.0001, 5.0002
    nearest = checked_self_join(series, 3)
    assert nearest.indices[[4, 20]].tolist() == [20, 4]
    assert nearest.distances[4] < 1e-12


def test_flat_windows_match_the_first_other_flat_window(checked_self_join):
    nearest = checked_self_join(np.repeat([4.0, 6.0, 4.0], 10), 4)
    assert nearest.distances[[0, 10, 26]].tolist() == [0, 0, 0]
    assert nearest.indices[[0, 10, 26]].tolist() == [2, 0, 0]


def test_windows_with_a_gap_have_no_neighbour(checked_self_join):
    nearest = checked_self_join([-2, 0, 2, np.nan, 2, 0, -2], 3)
    np.testing.assert_allclose(nearest.distances, [12**0.5, np.inf, np.inf, np.inf, 12**0.5])
    assert nearest.indices.tolist() == [4, -1, -1, -1, 0]


@pytest.mark.parametrize(("exclusion", "least"), [(None, 2), (0, 1), (3, 4)])
def test_neighbours_lie_outside_the_exclusion_zone(checked_self_join, exclusion, least):
    nearest = checked_self_join(np.arange(12.0), 4, normalize=False, exclusion=exclusion)
    assert set(np.abs(nearest.indices - np.arange(9))) == {least}


def test_a_window_as_long_as_the_series_has_no_neighbour(checked_self_join):
    assert checked_self_join(HARD["walk"], 32).indices.tolist() == [-1]


def test_a_join_beyond_the_budget_goes_in_pieces(checked_self_join):
    checked_self_join(HARD["spikes"], 5, memory_budget=2500)


def test_tiles_cover_exactly_their_cells_and_merge_in_any_order(simulate):
    a, b = HARD["walk"], HARD["noise"][:24]
    distances = naive.window_distances(a, b, 4)
    diagonals = np.arange(21) - np.arange(29)[:, None]
    merged = Neighbours.none(29)
    for rows, bands in [
        (range(10, 29), [range(3, 40), range(-40, -4)]),
        (range(10), [range(-40, 40)]),
        (range(10, 29), [range(-4, 3)]),
    ]:
        of_rows, of_columns = simulate(profile_tile, describe_windows(a, 4), describe_windows(b, 4), bands, rows=rows)
        covered = np.isin(diagonals, np.concatenate(bands)) & np.isin(np.arange(29), rows)[:, None]
        seen = np.where(covered, distances, np.inf)
        assert naive.profile_error(of_rows, seen[rows]) < 1e-6
        assert naive.profile_error(of_columns, seen.T) < 1e-6
        merged.improve(of_rows, rows.start)
    assert naive.profile_error(merged, distances) < 1e-6


@pytest.mark.parametrize(
    ("window", "bands", "options", "error", "message"),
    [
        (5, [range(9)], {}, ValueError, "cannot join windows of 4 samples"),
        (4, [range(0, 9, 2)], {}, ValueError, "consecutive diagonals"),
        (4, [range(9)], {"columns": range(30)}, ValueError, "not a run of the 29 windows"),
        (4, [range(9)], {"memory_budget": 100}, MemoryError, "one pair of windows needs"),
    ],
)
def test_bad_tiles_are_refused(simulate, window, bands, options, error, message):
    a, b = describe_windows(HARD["walk"], 4), describe_windows(HARD["walk"], window)
    with pytest.raises(error, match=message):
        simulate(profile_tile, a, b, bands, **options)
