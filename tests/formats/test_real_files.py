"""What each of the real files gives."""

import numpy as np
import pandas as pd
import pytest
import wfdb

from lookalike.clients.files import ingest
from tests.datasets import DATA, needs_data, ucr_set
from tests.formats.reading import read, seconds

pytestmark = needs_data


def test_every_file_loads_or_is_named_as_holding_no_series():
    everything = [path for path in DATA.iterdir() if path.name not in ("ucr", "mitdb")]
    everything += [*DATA.glob("ucr/*_TRAIN*"), *DATA.glob("ucr/*.csv"), *DATA.glob("mitdb/[1R][0E][0C]*")]
    summary = ingest(None, "all", everything, dry_run=True, path_ids=True)
    assert {path.rpartition("/")[2] for path in summary.no_series} == {
        *("SOURCES.md", "RECORDS", "DataSummary.csv", "desc.txt", "combined_labels.json", "combined_windows.json"),
        *("SC4001EC-Hypnogram.edf", "test_edfann.edf"),
    }
    published = pd.read_csv(DATA / "ucr" / "DataSummary.csv", index_col="Name")
    for file in summary.files:
        if "/ucr/" in file.path:
            row = published.loc[file.path.rpartition("/")[2].partition("_")[0]]
            assert (file.series, file.first_series[0].length) == (row["Train "], int(row["Length"]))
        elif "/segmentation/" in file.path or "/ucr_anomaly/" in file.path:
            assert (file.series, file.values) == (1, len(np.loadtxt(file.path)))
    assert {file.path.rpartition("/")[2]: list(file.missing_codes) for file in summary.files if file.missing_codes} == {
        "air_quality_semicolon_decimal_comma.csv": ["-200"]
    }


@pytest.mark.parametrize(
    ("name", "shape", "first_time", "last_time", "first_value"),
    [
        ("csv_exports/air_quality_semicolon_decimal_comma.csv", (9357, 13), "2004-03-10T18", "2005-04-04T14", 2.6),
        ("csv_exports/melbourne_daily_min_temperatures.csv", (3650,), "1981-01-01", "1990-12-31", 20.7),
        ("csv_exports/physionet_apnea_a01_two_row_header.csv", (1000,), 0, 9_990_000, -0.06),
        ("csv_exports/physionet_fetal_ecg_quoted_times.csv", (10000, 6), 0, 9_999_000, -0.041),
        (
            "csv_exports/skab_valve1_0_semicolon.csv",
            (1147, 10),
            "2020-03-09T10:14:33",
            "2020-03-09T10:34:32",
            0.0265878,
        ),
        ("csv_exports/yahoo_4063T_utc_offsets.csv", (667, 8), "2022-01-03T15", "2024-09-19T15", 4050),
        ("csv_exports/yahoo_msft_2003.csv", (65, 6), "2003-06-19", "2003-09-19", 26.09),
        ("nab/realKnownCause/nyc_taxi.csv", (10320,), "2014-07-01", "2015-01-31T23:30", 10844),
        (
            "nab/realKnownCause/machine_temperature_system_failure.csv",
            (22695,),
            "2013-12-02T21:15",
            "2014-02-19T15:25",
            73.96732207,
        ),
        ("nab/realTraffic/speed_7578.csv", (1127,), "2015-09-08T11:39", "2015-09-17T14:05", 73),
    ],
)
def test_exports(name, shape, first_time, last_time, first_value):
    series = read(DATA / name).only
    assert (series.values.shape, series.values.flat[0]) == (shape, first_value)
    assert series.times[[0, -1]].tolist() == seconds(first_time, last_time)


def test_a_long_export_keeps_its_nulls_and_repeated_timestamps():
    path = DATA / "csv_exports" / "grafana_long_format.csv"
    found = read(path)
    for name, rows in pd.read_csv(path, sep=";").groupby("Series"):
        np.testing.assert_array_equal(found[name].values, rows["Value"])
    assert (len(found), found.summary.repeated_timestamps) == (4, 4800)


@pytest.mark.parametrize(
    "name", ["ucr/GunPoint_TRAIN.tsv.gz", "ts_formats/GunPoint_TRAIN.ts", "ts_formats/GunPoint_TRAIN.arff"]
)
def test_one_data_set_in_three_formats(name):
    table, found = ucr_set("GunPoint")[0], read(DATA / name)
    assert list(found) == [f"GunPoint_TRAIN:{row}" for row in range(50)]
    assert [each.metadata for each in found.values()] == [{"label": int(label)} for label in table[:, 0]]
    np.testing.assert_allclose([each.values for each in found.values()], table[:, 1:], atol=1e-6)


def test_the_archives_other_shapes():
    def own(name):
        return list(read(DATA / "ts_formats" / name).values())

    for ts, arff in zip(own("BasicMotions_TRAIN.ts"), own("BasicMotions_TRAIN.arff"), strict=True):
        assert (ts.values.shape, ts.values.tolist(), ts.metadata) == ((100, 6), arff.values.tolist(), arff.metadata)
    assert len({len(each.values) for each in own("PickupGestureWiimoteZ_TRAIN.ts")}) > 10
    assert sum(np.isnan(each.values).sum() for each in own("DodgerLoopDay_TRAIN.ts")) == 236
    assert own("Covid3Month_TRAIN.ts")[-1].metadata == {"target": 0.005509641873278237}
    assert own("UnitTestTimeStamps_TRAIN.ts")[1].times[-1] == seconds("2007-01-01T01:39")[0]
    yearly = own("m1_yearly_dataset.tsf")[0]
    assert (yearly.id, yearly.values[0], yearly.times[:2].tolist()) == ("T1", 3600, seconds("1972", "1973"))


@pytest.mark.parametrize("header", sorted(DATA.glob("wfdb/*.hea")), ids=lambda path: path.stem)
def test_wfdb_varieties_in_stretches_equal_the_library_at_once(header, monkeypatch):
    whole = wfdb.read_record(header, layout="expanded").signals.values
    monkeypatch.setattr("lookalike.formats.recordings.VALUES_A_READ", sum(map(len, whole)) // 3)
    found = read(header)
    channels = [channel for each in found.values() for channel in each.values.reshape(len(each.values), -1).T]
    for own, expected in zip(sorted(channels, key=len), sorted(whole, key=len), strict=True):
        np.testing.assert_allclose(own, expected, rtol=1e-7)


def test_header_comments_and_units_are_kept():
    metadata = read(DATA / "wfdb" / "a103l.hea").only.metadata
    assert metadata == {"record": "a103l", "comments": ["Asystole", "False alarm"], "units": ["mV", "mV", "NU"]}
