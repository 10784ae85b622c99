"""The formats other than text tables and WFDB."""

import datetime
import json

import edfio
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lookalike.formats import edf, recordings
from lookalike.model.errors import InvalidInputError, LimitExceededError
from tests.formats.reading import read, seconds
from tests.formats.records import write_record

DAYS = pd.date_range("2024-03-01 10:00", periods=50, freq="D")
FRAME = pd.DataFrame(np.random.default_rng(0).normal(5, size=(50, 2)).round(3), DAYS.rename("when"), ["a", "b"])
WALKS = np.random.default_rng(1).normal(size=(20, 40)).cumsum(axis=1).astype(np.float32)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.xlsx", lambda path: FRAME.to_excel(path, startrow=2, startcol=1)),
        ("t.parquet", FRAME.to_parquet),
        ("t.parquet", FRAME.rename_axis(None).tz_localize("UTC").tz_convert("Asia/Tokyo").to_parquet),
        ("t.feather", FRAME.reset_index().to_feather),
        ("t.jsonl", lambda path: FRAME.reset_index().to_json(path, orient="records", lines=True, date_format="iso")),
        ("t.json.gz", lambda path: FRAME.reset_index().to_json(path, orient="records", date_format="iso", indent=1)),
        ("t.npy", lambda path: np.save(path, FRAME.to_records())),
        ("t.csv.bz2", FRAME.to_csv),
        ("t.zip", lambda path: FRAME.to_csv(path, compression={"method": "zip", "archive_name": "in/t.csv"})),
    ],
)
def test_one_table_in_every_format(tmp_path, name, write):
    write(tmp_path / name)
    series = read(tmp_path / name).only
    assert (series.id, series.channels, series.times.tolist()) == ("t", ["a", "b"], seconds(*DAYS))
    assert series.values.tolist() == FRAME.to_numpy().tolist()


def test_each_sheet_is_a_table(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"Read this": ["first"]}).to_excel(book, sheet_name="About", index=False)
        FRAME.to_excel(book, sheet_name="North")
        (-FRAME).to_excel(book, sheet_name="South")
    found = read(tmp_path / "t.xlsx")
    assert (list(found), 'sheet "About"' in found.said) == (["t/North", "t/South"], True)
    assert read(tmp_path / "t.xlsx", sheet="South")["t"].values.tolist() == (-FRAME).to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.npy", lambda path: np.save(path, WALKS)),
        ("t.npy", lambda path: np.save(path, np.asfortranarray(WALKS.astype(">f4")))),
        ("t.npz", lambda path: np.savez_compressed(path, WALKS)),
        ("t.parquet", pd.DataFrame(WALKS).to_parquet),
        ("t.parquet", pd.DataFrame({"values": list(WALKS)}).to_parquet),
        (
            "t.parquet",
            lambda path: pq.write_table(pa.table([pa.array(list(WALKS), pa.list_(pa.float32(), 40))], ["x"]), path),
        ),
    ],
)
def test_float32_rows_stay_float32(tmp_path, name, write):
    write(tmp_path / name)
    found = read(tmp_path / name)
    assert list(found) == [f"t:{row}" for row in range(20)]
    assert np.stack([each.values for each in found.values()]).tobytes() == WALKS.tobytes()


def test_a_wide_and_long_row_group_is_read_in_slabs(tmp_path, monkeypatch):
    monkeypatch.setattr("lookalike.formats.parquet.OPEN_PAGES_BYTES", 1000)
    monkeypatch.setattr("lookalike.formats.parquet.CELLS_A_BATCH", 200)
    ids = pd.Categorical([f"s{n:02}" for n in range(20)])
    pd.DataFrame(WALKS).add_prefix("t").assign(id=ids).to_parquet(tmp_path / "t.parquet", row_group_size=13)
    assert {name: each.values.tolist() for name, each in read(tmp_path / "t.parquet").items()} == dict(
        zip(ids, WALKS.tolist(), strict=True)
    )


def test_pickles_are_never_loaded(tmp_path):
    np.save(tmp_path / "t.npy", np.array([{}], object))
    with pytest.raises(InvalidInputError):
        read(tmp_path / "t.npy")


def test_json_lines_of_whole_series(tmp_path):
    records = [
        {"id": 7, "values": [1, None, 3], "site": "a", "offset": 5},
        {"id": "b", "values": [[1, 2], [3, 4]], "metadata": {"n": 1}, "rate": 2, "start": "2024-03-01T00:00Z"},
    ]
    (path := tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, records)))
    found = read(path)
    np.testing.assert_array_equal(found["7"].values, [1, np.nan, 3])
    assert (found["7"].metadata, found["b"].metadata) == ({"site": "a", "offset": 5}, {"n": 1})
    assert (found["b"].values.shape, found["b"].start) == ((2, 2), seconds("2024-03-01")[0])
    path.write_text(path.read_text() + '\n\n{"id": "c", "values": [1, "x"]}')
    with pytest.raises(InvalidInputError, match="line 4: 'x'"):
        read(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [("1,2:3,4,5:a", "line 4: its channels differ"), ("1,x:a", "line 4: 'x'"), ("1,2:3,4", "line 4: its label")],
)
def test_a_bad_line_of_a_ts_file_is_named(tmp_path, data, message):
    (tmp_path / "t.ts").write_text(f"@problemName t\n@classLabel true a b\n@data\n{data}\n")
    with pytest.raises(InvalidInputError, match=message):
        read(tmp_path / "t.ts")


def write_edf(path):
    wave = np.sin(np.arange(4000) / 7)
    signals = [edfio.EdfSignal(wave, 100, label=label, physical_dimension="uV") for label in ("good", "blank")]
    marks = [edfio.EdfAnnotation(1.5, None, "arousal"), edfio.EdfAnnotation(30, 30, "Sleep stage W")]
    recording = edfio.Recording(startdate=datetime.date(2024, 3, 1))
    edfio.Edf(
        signals, patient=edfio.Patient(name="Bloggs"), recording=recording, data_record_duration=4, annotations=marks
    ).write(path)
    data = bytearray(path.read_bytes())
    lowest = 256 + 3 * 120 + 8
    data[lowest : lowest + 8] = data[lowest + 24 : lowest + 32]
    path.write_bytes(data)
    return wave, data


@pytest.mark.parametrize("block_bytes", [1, 1 << 20])
def test_edf(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(edf, "BLOCK_BYTES", block_bytes)
    wave, data = write_edf(path := tmp_path / "t.edf")
    found = read(path)
    series = found.only
    assert (series.rate, series.start, series.channels) == (100, seconds("2024-03-01")[0], ["good"])
    np.testing.assert_allclose(series.values, wave, atol=1e-4)
    assert [tuple(each.values()) for each in series.annotations] == [(150, 0, "arousal"), (3000, 1000, "Sleep stage W")]
    assert 'channel "blank"' in found.said
    assert "Bloggs" not in str(series.metadata)

    path.write_bytes(data.replace(b"EDF+C", b"EDF+D").replace(b"+36\x14\x14", b"+96\x14\x14"))
    broken = read(path).only
    assert (broken.times[[3599, 3600]] - series.start).round(3).tolist() == [35.99, 96]
    assert broken.annotations[0]["offset"] == 150
    path.write_bytes(data[:-10])
    with pytest.raises(InvalidInputError, match="cut short"):
        read(path)


def test_a_long_wfdb_record_is_read_in_stretches(tmp_path, monkeypatch):
    path = write_record(tmp_path / "r", {"I": np.arange(1000), "II": -np.arange(1000)})
    monkeypatch.setattr(recordings, "VALUES_A_READ", 300)
    assert read(path).only.values.tolist() == [[n, -n] for n in range(1000)]
    assert read(path, channel="ii").only.channels == ["II"]


@pytest.mark.parametrize("cell", ["XFD1048576", "CM1000000", "C1000000"])
def test_a_small_workbook_with_a_cell_far_from_the_others_is_refused(tmp_path, monkeypatch, cell):
    monkeypatch.setattr("lookalike.formats.tables.records._MOST_WORKBOOK_BYTES", 100 << 20)
    with pd.ExcelWriter(tmp_path / "t.xlsx", engine="openpyxl") as book:
        FRAME.to_excel(book, sheet_name="data")
        book.sheets["data"][cell] = 1
    with pytest.raises(LimitExceededError, match="stray cell"):
        read(tmp_path / "t.xlsx")


PAIRS = [[1_700_000_000, 1.5], [1_700_000_060, 2.5]]


@pytest.mark.parametrize(
    "document",
    [
        {"data": {"resultType": "matrix", "result": [{"metric": {}, "values": [[t, str(v)] for t, v in PAIRS]}]}},
        [{"target": "up", "datapoints": [pair[::-1] for pair in PAIRS]}],
        {"prices": [[1000 * t, v] for t, v in PAIRS]},
        {"values": [v for _, v in PAIRS], "timestamps": [1000 * t for t, _ in PAIRS]},
    ],
)
def test_the_json_of_monitoring_systems(tmp_path, document):
    (tmp_path / "t.json").write_text(json.dumps(document))
    series = read(tmp_path / "t.json").only
    assert np.column_stack([series.times, series.values]).tolist() == PAIRS


def test_the_index_of_a_frame_is_no_channel(tmp_path):
    FRAME.to_period("D").to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").only.times.tolist() == seconds(*DAYS.normalize())
    FRAME.set_axis(np.arange(50) ** 2).to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").only.channels == ["a", "b"]
