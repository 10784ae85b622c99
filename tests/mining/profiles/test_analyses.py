import numpy as np
import pytest

from lookalike.mining import profiles
from lookalike.mining.profiles import Recording
from lookalike.model import profile_options as options
from lookalike.model.errors import InvalidInputError
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

HARD = hard_series(500)
SHAPE = 6 * np.sin(np.linspace(0, 3, 30) ** 2)

both_scales = pytest.mark.parametrize("normalize", [True, False], ids=["normalised", "raw"])


def noise(length, seed=0):
    return np.random.default_rng(seed).normal(size=length)


def waves(*lengths):
    """Sine, square and sawtooth waves in turn, of period 40."""
    phases = [np.arange(length) / 40 % 1 for length in lengths]
    shapes = lambda phase: np.sin(2 * np.pi * phase), lambda phase: np.sign(0.3 - phase), lambda phase: 2 * phase - 1
    series = np.concatenate([shapes[number % 3](phase) for number, phase in enumerate(phases)])
    return series + 0.05 * noise(len(series))


@pytest.mark.parametrize("reverse", [False, True])
def test_a_comparison_finds_what_is_shared_and_what_each_has_alone(run, reverse):
    a, b = (np.sin(np.arange(length) / 3) + 0.1 * noise(length, length) for length in (900, 700))
    a[100:130], b[400:430] = SHAPE, SHAPE[::-1] if reverse else SHAPE
    a[600:630], b[50:80] = noise(30, 1), noise(30, 2)
    found = profiles.compare(Recording(a), Recording(b), options.CompareOptions(window=30, reverse=reverse), run)
    distances = naive.window_distances(a, b[::-1], 30)[:, ::-1] if reverse else naive.window_distances(a, b, 30)
    assert found.conserved[0] == (100, 400, pytest.approx(0))
    assert found.different[0].offset == distances.min(axis=1).argmax()
    assert found.different_in_other[0].offset == distances.min(axis=0).argmax()
    for pairs, table in (found.conserved, distances), (found.different, distances), (found[3], distances.T):
        assert [pair.distance for pair in pairs] == pytest.approx([table[pair[:2]] for pair in pairs], abs=1e-9)
        assert np.diff(sorted(pair.offset for pair in pairs)).min() >= 30
        assert len(pairs) == 3


@both_scales
@pytest.mark.parametrize("name", [*HARD, "copies"])
def test_each_conserved_pair_is_the_closest_that_overlaps_none_before_it(run, name, normalize):
    values = np.resize(noise(7), 500) if name == "copies" else HARD[name]
    a, b = values[:300], values[300:]
    given = options.CompareOptions(window=12, k=100, normalize=normalize, min_amplitude=0)
    distances = naive.window_distances(a, b, 12, normalize)
    for row, column, distance in profiles.compare(Recording(a), Recording(b), given, run).conserved:
        assert [distances[row, column], distances.min()] == pytest.approx([distance] * 2, abs=1e-6)
        distances[max(row - 11, 0) : row + 12] = distances[:, max(column - 11, 0) : column + 12] = np.inf
    assert np.isinf(distances).all()


@both_scales
def test_exact_copies_show_a_change_only_where_there_is_one(run, normalize):
    first, second = (np.resize(noise(40, seed), 4000) for seed in (1, 2))
    given = options.RegimeOptions(window=40, normalize=normalize)
    assert profiles.regimes(Recording(first), given, run).arc_curve.min() > 0.85
    found = profiles.regimes(Recording(np.r_[first, second]), given, run)
    np.testing.assert_allclose(found.boundaries, [4000], atol=40)


@pytest.mark.parametrize("flat_channels", [0, 2])
@pytest.mark.parametrize("channels", [1, 3])
def test_motifs_of_several_channels_are_not_padded_with_noise(run, channels, flat_channels):
    values = noise((2000, channels))
    for seed, places in enumerate([(200, 1500), (700, 1100)], 1):
        for place in places:
            values[place : place + 40] = 0.05 * values[place : place + 40] + noise((40, channels), seed)
    series = Recording(np.c_[values, np.ones((2000, flat_channels))])
    found = profiles.motifs(series, options.MotifOptions(window=40, k=4), run).motifs
    assert sorted(motif.offsets.tolist() for motif in found) == [[200, 1500], [700, 1100]]


def test_the_arc_curve_follows_its_definition(run):
    found = profiles.regimes(Recording(HARD["walk"]), options.RegimeOptions(window=10), run)
    neighbours, places = naive.profile(naive.self_join_distances(HARD["walk"], 10)[0])[1], np.arange(491)
    low, high = np.minimum(places, neighbours), np.maximum(places, neighbours)
    expected = [min(((low <= x) & (x < high)).sum() / (2 * x * (491 - x) / 491), 1) for x in range(50, 441)]
    np.testing.assert_allclose(found.arc_curve, np.r_[np.ones(50), expected, np.ones(50)])
    assert found.boundaries.tolist() == [50 + np.argmin(expected)]


@pytest.mark.parametrize("window", [40, None])
def test_regimes_change_where_the_shape_does_and_not_at_a_gap(run, window):
    series = waves(2000, 1500, 2500)
    series[500:900] = np.nan
    found = profiles.regimes(Recording(series), options.RegimeOptions(window=window, k=3), run)
    np.testing.assert_allclose(found.boundaries, [2000, 3500], atol=60)
    assert found.basis.window == 40


def test_regimes_need_room_between_their_margins(run):
    assert profiles.regimes(Recording(noise(33)), options.RegimeOptions(), run).basis.window == 3
    with pytest.raises(InvalidInputError, match="too long for a series of 500 samples; use at most 45"):
        profiles.check_regimes(500, 1, 46)
    assert not len(profiles.regimes(Recording(noise(500)), options.RegimeOptions(window=46), run).boundaries)


def test_the_chain_is_the_longest_run_of_mutual_neighbours(run):
    _, left, right = (naive.profile(each)[1] for each in naive.self_join_distances(HARD["walk"], 12))

    def chain(start):
        return [start, *(chain(right[start]) if right[start] >= 0 and left[right[start]] == start else [])]

    found = profiles.chains(Recording(HARD["walk"]), options.ChainOptions(window=12, k=3), run).chains
    assert found[0].offsets.tolist() == max(map(chain, range(489)), key=len)
    assert all(each.offsets.tolist() == chain(each.offsets[0]) for each in found)
    assert np.abs(found[0].offsets - found[1].offsets[:, None]).min() >= 12
    first, *_, last = (HARD["walk"][offset:][:12] for offset in found[0].offsets)
    assert found[0].drift == pytest.approx(naive.distance(first, last))


def test_snippets_stand_for_each_behaviour_in_proportion(run, small_tiles):
    series = waves(2000, 1200, 807)
    series[:40] = np.nan
    found = profiles.snippets(Recording(series), options.SnippetOptions(window=40), run).snippets
    assert np.searchsorted([2000, 3200], [snippet.offset for snippet in found], "right").tolist() == [0, 1, 2]
    np.testing.assert_allclose([snippet.share for snippet in found], [0.5, 0.3, 0.2], atol=0.02)
    np.testing.assert_allclose(found[1].spans[0], [2000, 3200], atol=40)


@both_scales
@pytest.mark.parametrize("name", HARD)
def test_density_counts_neighbours_that_do_not_overlap(run, small_tiles, name, normalize):
    distances = naive.window_distances(HARD[name], HARD[name], 9, normalize)
    radius = 1.0001 * np.quantile(distances[np.isfinite(distances)], 0.1) + 1e-6
    expected, next_free = np.zeros((2, 492), int)
    for row, column in np.argwhere(distances <= radius).tolist():
        if abs(row - column) >= 9 and column >= next_free[row]:
            expected[row], next_free[row] = expected[row] + 1, column + 9
    given = options.DensityOptions(window=9, normalize=normalize, radius=radius, min_amplitude=0)
    np.testing.assert_array_equal(profiles.density(Recording(HARD[name]), given, run).counts, expected)


def test_the_default_radius_tells_common_from_rare(run):
    series = waves(2000)
    series[1000:1040] = noise(40)
    counts = profiles.density(Recording(series), options.DensityOptions(window=30), run).counts
    assert counts[1005] == 0
    assert 45 <= np.median(counts) <= 50


@both_scales
def test_the_consensus_is_the_window_of_least_radius(run, normalize):
    series = [noise(length, length).cumsum() for length in (90, 140, 20, 200, 75, 110)]
    series[1][50] = np.nan
    given = options.ConsensusOptions(window=14, normalize=normalize)
    found = profiles.consensus([Recording(values) for values in series], given, run)
    tables = [[naive.window_distances(a, b, 14, normalize) for b in series] for a in series]
    radii = [np.max([table.min(axis=1) for table in row], axis=0) for row in tables]
    assert found.radius == pytest.approx(min(map(min, radii))) == radii[found.series][found.offset]
    rows = [table[found.offset] for table in tables[found.series]]
    assert found.offsets.tolist() == [row.argmin() for row in rows]
    np.testing.assert_allclose(found.distances, [row.min() for row in rows], atol=1e-9)
    assert found.distances[found.series] == 0
    assert found.basis.lost_to_gaps == 14 / sum(len(values) - 13 for values in series)


def test_a_recording_of_gaps_has_no_consensus(run):
    with pytest.raises(InvalidInputError, match="no consensus"):
        profiles.consensus([Recording(noise(50)), Recording(np.full(50, np.nan))], options.ConsensusOptions(), run)


@pytest.mark.parametrize("window", [30, None])
def test_a_shapelet_separates_the_group_that_holds_it(run, window):
    plain, marked = ([noise(120 + number, seed + number) for number in range(12)] for seed in (0, 100))
    for number, values in enumerate(marked):
        values[5 * number :][:30] += SHAPE
    groups = ([Recording(values) for values in group] for group in (plain, marked))
    found = profiles.shapelets(*groups, options.ShapeletOptions(window=window), run)
    best, window = found.shapelets[0], found.basis.window
    assert (best.group, best.gain, best.accuracy) == (1, 1, 1)
    shape = marked[best.series][best.offset :][:window]
    near = [naive.window_distances(shape, values, window).min() <= best.threshold for values in plain + marked]
    assert near == [False] * 12 + [True] * 12


def test_shapelets_need_two_groups(run):
    with pytest.raises(InvalidInputError, match="both groups, which have 2 and 0"):
        profiles.shapelets([Recording(noise(50))] * 2, [], options.ShapeletOptions(), run)


@pytest.mark.parametrize("period", [7, 48, 365])
def test_with_no_window_the_period_is_chosen_and_reported(run, period):
    series = np.resize(noise(period).cumsum(), 6000) + 0.2 * noise(6000) + np.linspace(0, 3, 6000)
    basis = profiles.profile(Recording(series), options.ProfileOptions(), run).basis
    assert basis.window == period == max(basis.tried, key=lambda trial: trial.score).window
    assert len(basis.tried) > 3


@pytest.mark.parametrize("kind", ["missing", "jumps"])
def test_a_chosen_window_fits_between_the_gaps(run, kind):
    whole, gaps = np.sin(np.arange(4000) * np.pi / 100) + 0.1 * noise(4000), np.arange(50, 4000, 50)
    holed = whole.copy()
    holed[gaps] = np.nan
    broken, whole = Recording(holed) if kind == "missing" else Recording(whole, gaps), Recording(whole[::-1])
    for found in (
        profiles.discords(broken, options.DiscordOptions(), run),
        profiles.compare(whole, broken, options.CompareOptions(), run),
        profiles.consensus([whole, broken], options.ConsensusOptions(), run),
        profiles.shapelets([broken], [broken._replace(values=broken.values**2)], options.ShapeletOptions(), run),
    ):
        assert max(trial.window for trial in found.basis.tried) <= 26
        assert found.basis.lost_to_gaps < 0.52


@pytest.mark.parametrize("length", [5, 6, 13, 40, 200])
@pytest.mark.parametrize("kind", ["noise", "flat", "gaps"])
@pytest.mark.parametrize("name", ["Profile", "Regime", "Chain", "Snippet", "Density", "Rule", "Discord"])
def test_any_series_that_fits_gets_a_window_and_an_answer(run, name, kind, length):
    analysis = getattr(profiles, name.lower(), None) or getattr(profiles, f"{name.lower()}s")
    values = {"noise": noise(length), "flat": np.ones(length), "gaps": np.full(length, np.nan)}[kind]
    basis = analysis(Recording(values), getattr(options, f"{name}Options")(), run).basis
    assert 3 <= basis.window < length
    assert basis.lost_to_gaps == (kind == "gaps")
