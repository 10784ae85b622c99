"""Known answers in public data, with default settings. The counts are what is found today, misses included."""

import json

import numpy as np
import pandas as pd
import pytest

from lookalike.mining.profiles import Recording, compare, discords, regimes, shapelets
from lookalike.model.profile_options import CompareOptions, DiscordOptions, RegimeOptions, ShapeletOptions
from tests import naive_elastic as naive
from tests.datasets import DATA, needs_data, ucr_set

pytestmark = needs_data


def loaded(pattern):
    return Recording(np.loadtxt(next(DATA.glob(pattern))))


def discord_spans(run, name, **options):
    """The first and last time of each discord of a NAB series."""
    table = pd.read_csv(DATA / "nab" / name)
    found = discords(Recording(table.value.to_numpy(float)), DiscordOptions(k=5, **options), run)
    return [(table.timestamp[each.offset], table.timestamp[each.offset + found.basis.window - 1]) for each in found[1]]


def test_two_songs_share_a_bass_line(run):
    songs = loaded("matrix_profile/mfcc_queen.csv"), loaded("matrix_profile/mfcc_vanilla_ice.csv")
    assert compare(*songs, CompareOptions(window=500), run).conserved[0][:2] == (904, 288)


def test_taxi_discords_are_holidays_and_a_blizzard(run):
    days = {time[:10] for span in discord_spans(run, "realKnownCause/nyc_taxi.csv") for time in span}
    assert days >= {"2014-07-04", "2014-11-02", "2014-11-27", "2014-12-25", "2015-01-01", "2015-01-27"}


@pytest.mark.parametrize(
    ("window", "normalize", "expected"), [(48, True, 9), (48, False, 15), (48, None, 16), (None, None, 17)]
)
def test_five_discords_of_each_kind_find_most_of_nab_s_eighteen_anomalies(run, window, normalize, expected):
    hits = []
    for name, anomalies in json.loads((DATA / "nab" / "combined_windows.json").read_text()).items():
        spans = discord_spans(run, name, window=window, normalize=normalize)
        hits += [any(first <= stop and last >= start[:19] for first, last in spans) for start, stop in anomalies]
    assert len(hits) == 18
    assert sum(hits) >= expected


@pytest.mark.parametrize(
    ("number", "start", "stop", "period"),
    [("001", 52000, 52620, 210), ("135", 4187, 4199, 183), ("136", 3198, 3309, 183)],
)
def test_the_top_discord_is_the_labelled_anomaly(run, number, start, stop, period):
    found = discords(loaded(f"ucr_anomaly/{number}_*"), DiscordOptions(k=1), run)
    assert found.basis.window == pytest.approx(period, abs=2)
    assert start - period < found.discords[0].offset < stop


@pytest.mark.parametrize(
    ("name", "window", "change"), [("Tilt", 210, 25000), ("Tilt", None, 25000), ("Pig", None, 7501)]
)
def test_blood_pressure_changes_where_it_was_made_to(run, name, window, change):
    found = regimes(loaded(f"segmentation/floss/{name}*"), RegimeOptions(window=window), run)
    assert found.boundaries.tolist() == [pytest.approx(change, abs=found.basis.window)]


def test_regimes_find_most_of_the_segmentation_benchmark_s_changes(run):
    hits = []
    for name, _, *changes in (line.split(",") for line in (DATA / "segmentation/tssb/desc.txt").read_text().split()):
        if changes:
            series = loaded(f"segmentation/tssb/{name}.txt")
            found = regimes(series, RegimeOptions(k=len(changes) + 1), run).boundaries
            hits += [np.abs(found - int(change)).min() <= 0.03 * series.length for change in changes]
    assert len(hits) == 16
    assert sum(hits) >= 13


def test_a_shapelet_of_gunpoint_holds_on_series_that_it_has_not_seen(run):
    train, test = ucr_set("GunPoint")
    groups = [[Recording(row[1:]) for row in train if row[0] == label] for label in (1, 2)]
    found = shapelets(*groups, ShapeletOptions(), run)
    best = found.shapelets[0]
    shape = groups[best.group][best.series].values[best.offset :][: found.basis.window]
    near = [naive.window_distances(shape, row[1:], len(shape)).min() <= best.threshold for row in test]
    assert np.mean(near == (test[:, 0] == best.group + 1)) > 0.9
