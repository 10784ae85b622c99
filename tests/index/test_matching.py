"""The index of recordings alone, with values read from memory."""

import numpy as np
import pytest

from lookalike.index.recordings import correlator, verifying
from lookalike.index.recordings.matching import find_matches
from lookalike.index.recordings.shelf import RECORDING, Arrivals, Shelf
from lookalike.index.recordings.tasks import Lines, Question, Runs, Task, narrowed, runs_on
from lookalike.kernels.candidates import Quota
from lookalike.kernels.tiles import Wanted
from tests import naive

NO_KEYS = np.zeros(0, np.int64)
KINDS = ("walk", "noise", "gaps", "flats", "spikes", "levels")


def recording(kind, rng, length, channels=1):
    noise = rng.normal(size=(length, channels))
    walk = noise.cumsum(axis=0)
    stretches = rng.random((length // 150 + 1, channels)).repeat(150, axis=0)[:length]
    match kind:
        case "walk":
            return walk
        case "noise":
            return noise
        case "gaps":
            return np.where((rng.random(noise.shape) < 0.0005) | (stretches < 0.02), np.nan, walk)
        case "flats":
            return np.where(stretches < 0.3, stretches, walk)
        case "spikes":
            return walk + 1e9 * (rng.random(noise.shape) < 0.001)
        case "levels":
            return noise * 10 ** (6 * stretches - 3) + 1e5 * stretches


def reader(stored):
    def read(recordings, channels, starts, stops):
        spans = zip(recordings["recording"], channels, starts, stops, strict=True)
        return np.concatenate([stored[number][start:stop, channel] for number, channel, start, stop in spans])

    return read


def advance(shelf, stored, numbers, died=NO_KEYS, version=0):
    rows = [(version * 1000 + n, n, *stored[n].shape, 0, 0, np.nan, np.nan, False, 0) for n in numbers]
    return shelf.advanced(version, version, Arrivals(np.array(rows, RECORDING), (), 10, reader(stored)), died)


def assert_exact(
    shelf, stored, query, normalize=True, band=None, k=10, exclusion=None, amplitude=(0, np.inf), **options
):
    """Recording n is in group n % 2."""
    length, numbers = len(query), shelf.recordings["recording"]
    exclusion = -(-length // 4) if exclusion is None else exclusion
    slots = np.arange(len(numbers))
    lines = Lines(slots, np.tile(np.arange(query.shape[1]), (len(slots), 1)), numbers % 2, slots * 0)
    task = Task(
        naive.prepare(query, normalize).T.copy(), Wanted(length, normalize, *map(float, amplitude)), band, exclusion
    )
    runs = runs_on(slots, slots * 0, shelf.recordings["length"] - length + 1)
    question = Question(
        lines, [task], runs, options.get("max_distance", np.inf), Quota(k, options.get("per_group", k), 2)
    )
    found = find_matches(shelf, question, reader(stored), lambda slots: numbers[slots])

    profiles = {number: naive.window_distances(query, stored[number], normalize, band) for number in numbers.tolist()}
    for number, profile in profiles.items():
        if len(profile):
            ranges = np.ptp(np.lib.stride_tricks.sliding_window_view(stored[number], length, axis=0), axis=2)
            profile[~((ranges >= amplitude[0]) & (ranges <= amplitude[1])).all(axis=1)] = np.nan
    group = (lambda place: place[0] % 2) if "per_group" in options else None
    expected = naive.matches(profiles, exclusion, k=k, group=group, **options)
    places = zip(numbers[found.lines].tolist(), found.offsets.tolist(), strict=True)
    pairs = list(zip(found.distances.tolist(), places, strict=True))
    naive.assert_same_answer(pairs, expected, lambda place: profiles[place[0]][place[1]], scale=100.0 * normalize)
    return found


@pytest.mark.parametrize("normalize", [True, False], ids=["normalised", "raw"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("length", "band"), [(3, None), (17, None), (47, None), (130, None), (250, None), (5, 1), (70, 4), (20, 50)]
)
def test_matches_equal_brute_force(length, band, kind, normalize, monkeypatch):
    if length == 250:
        monkeypatch.setattr(correlator, "_FFT_COST", 0)
    rng = np.random.default_rng(length)
    for scale, offset, channels in [(1, 0, 1), (1, 1e8, 2), (1e-40, 0, 1)]:
        sizes = (2, length, 999, 1000, 2500, 5500)
        stored = [recording(kind, rng, size, channels) * scale + offset for size in sizes]
        shelf = advance(Shelf.empty(), stored, range(len(stored)))
        taken = (
            np.nan_to_num(stored[4][990 : 990 + length], nan=offset) + scale * rng.normal(size=(length, channels)) / 10
        )
        for query in (taken, recording("walk", rng, length, channels) * scale + offset):
            assert_exact(shelf, stored, query, normalize, band, k=int(rng.integers(1, 12)))


@pytest.mark.parametrize("band", [None, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"k": 100_000},
        {"k": 100_000, "max_distance": 3.0},
        {"exclusion": 0},
        {"exclusion": 3000},
        {"exclusion": 7000},
        {"exclusion": 1000, "k": 99},
        {"exclusion": 20, "k": 99, "per_group": 70},
        {"per_group": 2},
        {"per_group": 3, "k": 4},
        {"amplitude": (12, 14)},
        {"amplitude": (0, 5)},
    ],
    ids=str,
)
def test_options_equal_brute_force(options, band, monkeypatch):
    monkeypatch.setattr(verifying, "_READ_VALUES", 2000)
    rng = np.random.default_rng(0)
    stored = [recording(kind, rng, 7000) for kind in ("walk", "gaps", "walk", "spikes")]
    assert_exact(advance(Shelf.empty(), stored, range(4)), stored, recording("walk", rng, 60), band=band, **options)


@pytest.mark.parametrize("band", [None, 2])
@pytest.mark.parametrize("normalize", [True, False])
def test_among_endless_ties_the_first_few_are_read(band, normalize, monkeypatch):
    monkeypatch.setattr(verifying, "_READ_VALUES", 2000)
    stored = [np.full((30_000, 1), 7.0)] * 2
    found = assert_exact(advance(Shelf.empty(), stored, [1, 0]), stored, stored[0][:8], normalize, band, k=3)
    assert (found.offsets.tolist(), found.lines.tolist()) == ([0, 3, 6], [1, 1, 1])
    assert found.raw_reads < 5000


@pytest.mark.parametrize(("length", "band"), [(16, None), (256, None), (3000, None), (64, 3)])
def test_nearly_every_window_is_ruled_out_unread(length, band):
    rng = np.random.default_rng(1)
    stored = [recording("walk", rng, 20_000) + 1e6 for _ in range(3)]
    shelf = advance(Shelf.empty(), stored, range(3))
    found = assert_exact(shelf, stored, recording("walk", rng, length), band=band, k=3)
    assert found.raw_reads < 600
    assert length == 16 or found.decoded < 30_000
    assert shelf.nbytes / 60_000 < 2.6


@pytest.mark.parametrize("seed", range(4))
def test_matches_equal_brute_force_after_any_run_of_appends_and_deletes(seed):
    rng = np.random.default_rng(seed)
    whole = [recording(kind, rng, 60_000, 2) for kind in ("walk", "gaps", "spikes")]
    stored, shelf = [each[:0] for each in whole], Shelf.empty()
    for version in range(1, 30):
        number = int(rng.integers(3))
        died, older = shelf.recordings["key"][shelf.recordings["recording"] == number], (shelf, list(stored))
        if rng.random() < 0.1:
            stored[number], shelf = whole[number][:0], advance(shelf, stored, [], died, version)
        else:
            stored[number] = whole[number][: len(stored[number]) + rng.choice([1, 7, 1000, 1500])]
            shelf = advance(shelf, stored, [number], died, version)
        query = np.nan_to_num(whole[number][max(len(older[1][number]) - 30, 0) :][:60])
        assert_exact(shelf, stored, query, k=3)
        assert_exact(*older, query, k=3)
        assert shelf.nbytes <= 3.2 * sum(each.size for each in stored) + 2000


def test_runs_narrow_to_what_is_inside_all_and_outside_any():
    def runs(*pairs):
        return Runs(*np.array(pairs).T)

    result = narrowed(runs((0, 50), (60, 90)), [runs((40, 70), (5, 20), (10, 30))], [runs((8, 9), (65, 99))])
    assert list(zip(*result, strict=True)) == [(5, 8), (9, 30), (40, 50), (60, 65)]


@pytest.mark.parametrize("band", [None, 3])
@pytest.mark.parametrize("exclusion", [9000, 10**9])
def test_a_wide_exclusion_reads_little_though_fewer_than_k_matches_exist(exclusion, band):
    rng = np.random.default_rng(2)
    stored = [recording("walk", rng, 20_000) for _ in range(2)]
    shelf = advance(Shelf.empty(), stored, range(2))
    assert assert_exact(shelf, stored, recording("walk", rng, 60), band=band, exclusion=exclusion).raw_reads < 15_000


@pytest.mark.parametrize("band", [None, 2])
def test_from_a_flat_query_everything_ties_and_the_first_few_are_read(band):
    stored = [recording("noise", np.random.default_rng(3), 100_000)]
    task = Task(np.zeros((1, 8)), Wanted(8, True, 0.0, np.inf), band, 2)
    zero = np.zeros(1, np.int64)
    question = Question(Lines(zero, zero[None], zero, zero), [task], Runs(zero, zero + 99_993), np.inf, Quota(3, 3, 1))
    found = find_matches(advance(Shelf.empty(), stored, [0]), question, reader(stored), lambda slots: slots)
    assert (found.offsets.tolist(), set(found.distances)) == ([0, 3, 6], {8**0.5})
    assert found.raw_reads < 5000


def test_a_spike_blurs_only_the_windows_near_it():
    rng = np.random.default_rng(4)
    stored = [recording("walk", rng, 40_000)]
    stored[0][::4000] = 99_999
    assert (
        assert_exact(advance(Shelf.empty(), stored, [0]), stored, recording("walk", rng, 64), band=3).raw_reads < 15_000
    )
