import math
from itertools import combinations

import numpy as np
import pytest

from lookalike.kernels.windows import describe_windows
from lookalike.mining.profiles import Recording, discords, motifs, profile, rules
from lookalike.mining.profiles.closest import ClosestPairs
from lookalike.mining.profiles.results import Pair
from lookalike.model.profile_options import DiscordOptions, MotifOptions, ProfileOptions, RuleOptions
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

HARD = hard_series(600)
TIME = np.linspace(0, 1, 50)
WAVE, SAW = 8 * np.sin(4 * np.pi * TIME), 16 * (3 * TIME % 1 - 0.5)

both_scales = pytest.mark.parametrize("normalize", [True, False], ids=["normalised", "raw"])


def noise_with(length, *plants, seed=0):
    series = np.random.default_rng(seed).normal(size=length)
    for shape, offsets in plants:
        for offset in offsets:
            series[offset : offset + len(shape)] = shape + 0.1 * series[offset : offset + len(shape)]
    return series


@pytest.fixture(params=["quick", "quick, then full", "stored"])
def recording(request, monkeypatch, small_tiles, store, run):
    """Makes a recording that is searched in one of the three ways."""
    share = 1e6 if request.param == "quick" else 0.5
    for module in "repeats", "oddities":
        monkeypatch.setattr(f"lookalike.mining.profiles.{module}.QUICK_SHARE", share)
    monkeypatch.setattr("lookalike.mining.profiles.farthest._FIRST_DIAGONALS", 8)
    monkeypatch.setattr("lookalike.mining.profiles.farthest._FIRST_COLUMNS", 50)

    def make(values, window, normalize):
        if request.param == "stored":
            profile(Recording(values, store=store), ProfileOptions(window=window, normalize=normalize), run)
        return Recording(values, store=store)

    yield make
    assert not (request.param == "quick" and store)


@both_scales
@pytest.mark.parametrize("name", HARD)
def test_each_motif_is_the_closest_pair_left_with_all_its_occurrences(run, recording, name, normalize):
    options = MotifOptions(window=20, k=4, normalize=normalize, min_amplitude=0, max_distance=1e30)
    found = motifs(recording(HARD[name], 20, normalize), options, run).motifs
    distances, everywhere = naive.self_join_distances(HARD[name], 20, normalize)[0], np.arange(581)
    rows, allowed = naive.window_distances(HARD[name], HARD[name], 20, normalize), np.ones(581, bool)
    for motif in found:
        first, second = motif.offsets[:2]
        assert motif.distance == pytest.approx(distances[allowed][:, allowed].min(), abs=1e-6)
        assert motif.distance == pytest.approx(distances[first, second], abs=1e-6)
        np.testing.assert_allclose(motif.distances, rows[first, motif.offsets], atol=1e-6)
        assert allowed[motif.offsets].all()
        assert (motif.distances[2:] <= motif.radius + 1e-6).all()
        allowed &= np.abs(everywhere - motif.offsets[:, None]).min(axis=0) >= 20
        assert (rows[first, allowed] > motif.radius).all()
    assert len(found) == 4 or np.isinf(distances[allowed][:, allowed]).all()


@both_scales
@pytest.mark.parametrize("name", HARD)
def test_each_discord_is_the_farthest_window_left(run, recording, name, normalize):
    options = DiscordOptions(window=20, k=4, normalize=normalize, min_amplitude=0)
    found = discords(recording(HARD[name], 20, normalize), options, run).discords
    distances = naive.self_join_distances(HARD[name], 20, normalize)[0]
    left = np.nan_to_num(distances.min(axis=1), posinf=-1)
    assert len(found) == 4
    for discord in found:
        for distance in left.max(), left[discord.offset], distances[discord.offset, discord.neighbour]:
            assert discord.distance == pytest.approx(distance, rel=1e-9, abs=1e-6)
        left[max(discord.offset - 19, 0) : discord.offset + 20] = -1


@both_scales
@pytest.mark.parametrize("window", [5, 100, 300])
def test_the_tree_finds_the_profile_s_lowest_pair_among_many_leaves(run, window, normalize):
    series = np.random.default_rng(window).normal(size=12_000).cumsum()
    nearest = profile(Recording(series), ProfileOptions(window=window, normalize=normalize), run).nearest
    search = ClosestPairs(describe_windows(series, window), normalize, 1e10)
    pair = search.find(np.arange(len(nearest.indices)), Pair(-1, -1, math.inf), run)
    assert pair == pytest.approx((nearest.distances.argmin(), *nearest.of(nearest.distances.argmin())), abs=1e-9)


def test_two_planted_shapes_are_two_motifs_and_noise_does_not_pad_the_list(run):
    series = noise_with(3000, (WAVE, [200, 1500]), (SAW, [800, 2600]))
    for k in 2, 5:
        found = motifs(Recording(series), MotifOptions(window=50, k=k), run).motifs
        offsets = sorted(motif.offsets.tolist() for motif in found)
        np.testing.assert_allclose(offsets, [[200, 1500], [800, 2600]], atol=2)


def test_a_motif_comes_with_all_its_occurrences(run):
    found = motifs(Recording(noise_with(4000, (WAVE, range(100, 3900, 300)))), MotifOptions(window=50), run)
    assert [sorted(motif.offsets) for motif in found.motifs] == [list(range(100, 3900, 300))]


@both_scales
@pytest.mark.parametrize("ripple", [0, 1e-4])
def test_flat_stretches_are_no_motif(run, normalize, ripple):
    series = noise_with(3000, (WAVE, [200, 2700]))
    series[500:2300] = 3 + ripple * np.resize([0, 1, 1, 0, 2], 1800)
    series[498:500] = series[2300:2302] = 7
    options = MotifOptions(window=50, k=1, normalize=normalize)
    assert motifs(Recording(series), options, run).motifs[0].offsets.tolist() == [200, 2700]
    unfloored = motifs(Recording(series), options.model_copy(update={"min_amplitude": 0}), run)
    assert unfloored.motifs[0].distance == 0


@pytest.mark.parametrize("values", [np.ones(100), np.full(100, np.nan)], ids=["flat", "gaps"])
def test_a_series_with_no_shape_has_no_motif_or_discord_of_shape(run, values):
    for window in 10, None:
        assert motifs(Recording(values), MotifOptions(window=window), run).motifs == []
        assert discords(Recording(values), DiscordOptions(window=window, normalize=True), run).discords == []


def test_both_kinds_of_discord_are_marked_and_never_overlap(run):
    series = np.sin(np.arange(4000) * np.pi / 25) + 0.02 * noise_with(4000)
    series[1000:1050] = series[1000:1050] ** 3 * np.sign(series[1000:1050])
    series[2000:3000] *= 1 + np.hanning(1000) ** 4 * np.linspace(0, 60, 1000)
    found = discords(Recording(series), DiscordOptions(window=50, k=3), run).discords
    assert [discord.normalized for discord in found] == [True, False] * 3
    assert abs(found[0].offset - 1000) < 50
    assert 2200 < found[1].offset < 2800
    assert min(abs(one.offset - other.offset) for one, other in combinations(found, 2)) >= 50


def test_a_fault_of_both_kinds_is_listed_once(run):
    series = np.sin(np.arange(2000) * np.pi / 25) + 0.02 * noise_with(2000)
    series[700] = 9
    found = discords(Recording(series), DiscordOptions(window=50, k=1), run).discords
    assert [(abs(discord.offset - 700) < 50, discord.both_kinds) for discord in found] == [(True, True), (False, False)]


def test_a_rule_counts_how_often_one_motif_follows_another(run):
    starts = np.arange(100, 6000, 600)
    followers = starts[:8] + 50 + [20, 30, 40, 25, 35, 30, 28, 33]
    found = rules(Recording(noise_with(6200, (WAVE, starts), (SAW, followers))), RuleOptions(window=50), run).rules
    assert [(rule.support, rule.confidence, rule.lag) for rule in found] == [(8, 0.8, 30)]
    np.testing.assert_array_equal(found[0].antecedent_offsets, starts[:8])
    np.testing.assert_array_equal(found[0].consequent_offsets, followers)
    assert found[0].lift == pytest.approx(0.8 / (8 * 101 / 6151))
