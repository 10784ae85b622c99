"""The commands, run in this process against a real server."""

import json
import shutil
import sys

import numpy as np
import pytest

from lookalike.cli.main import main
from lookalike.formats.sample import SAMPLE_FOLDER
from tests.datasets import DATA, needs_data


@pytest.fixture
def run(server, server_directory, monkeypatch, capsys):
    monkeypatch.setenv("LOOKALIKE_DATA_DIR", str(server_directory))

    def command(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["lookalike", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        output = capsys.readouterr()
        assert stopped.value.code == status, output.err
        return json.loads(output.out) if "--json" in arguments else output.out + output.err

    return command


def test_a_collection_from_start_to_end(run, name, tmp_path, monkeypatch):
    assert run("collections", "create", name, "--length", 2, "--no-normalize", "--json")["normalize"] is False
    for series_id, text in {"a": "3 4", "b": "[6, 8]", "c": "0\n1\n"}.items():
        (tmp_path / "values").write_text(text)
        run("series", "upsert", name, series_id, tmp_path / "values", "--metadata", '{"n": 1}')
    run("series", "update", name, "b", "--metadata", '{"n": 2}')
    np.save(tmp_path / "query.npy", np.zeros(2))
    found = run("search", name, tmp_path / "query.npy", "--filter", '{"n": 1}', "--json")
    assert [(match["id"], match["distance"]) for match in found["matches"]] == [("c", 1), ("a", 5)]
    assert "read 2 raw rows" in run("search", name, "--id", "a", "--shapes")
    (tmp_path / "queries").write_text("0, 0\n6, 9\n")
    monkeypatch.setenv("LOOKALIKE_K", "1")
    results = run("search", name, tmp_path / "queries", "--many", "--json")["results"]
    assert [[match["id"] for match in result["matches"]] for result in results] == [["c"], ["b"]]
    assert run("series", "get", name, "a") == "3.0\n4.0\n"
    assert run("series", "delete", name, "--filter", '{"n": 1}', "--json")["count"] == 2
    assert run("series", "count", name) == "1\n"
    assert run("series", "list", name, "--json")["series"][0]["metadata"] == {"n": 2}
    assert name in run("collections")
    assert name in [each["name"] for each in run("collections", "--json", "list")["collections"]]
    run("collections", "drop", name)
    assert "there is no collection" in run("collections", "show", name, status=1)


@pytest.mark.parametrize("text", [b"\xef\xbb\xbf1,2,3\r\n", b"1\r\n2\r\n3\r\n\r\n", b"1\r2\r3", b" 1\t2  3e0"])
def test_a_query_file_as_people_save_it(run, clients, name, tmp_path, text):
    clients["grpc"].create_collection(name, 3, normalize=False).upsert([[1, 2, 3]], ["a"])
    (tmp_path / "query.csv").write_bytes(text)
    assert run("search", name, tmp_path / "query.csv", "--json")["matches"][0]["distance"] == 0


def test_users_text_cannot_control_the_terminal(run, clients, name):
    clients["grpc"].create_collection(name, 2).upsert([[1, 2]], ["\x1b[2J[bold]"], {"note": "\x9b\r"})
    output = run("series", "list", name)
    assert "\\x1b[2J[bold]" in output
    assert output.replace("\n", "").isprintable()


def test_ingest_is_repeatable_and_a_bad_record_stores_nothing(run, name, tmp_path):
    for folder in ("good", "short"):
        shutil.copytree(SAMPLE_FOLDER, tmp_path / folder)
    with (tmp_path / "short" / "208_excerpt.dat").open("r+b") as file:
        file.truncate(1000)
    assert "208_excerpt" in run("ingest", name, tmp_path / "short", "--beats", 256, status=1)
    run("collections", "show", name, status=1)
    first, second = (run("ingest", name, tmp_path, "--beats", 256, "--json", status=1) for _ in range(2))
    assert len(first["failed"]) == len(first["detected"]) == 1
    assert first["stored"] == second["replaced"] == int(run("series", "count", name)) > 450
    assert "holds series of 256, not 128" in run("ingest", name, tmp_path, "--beats", 128, status=1)


@needs_data
def test_mit_bih_beats_carry_their_labels_and_find_other_patients(run, name):
    summary = run("ingest", name, DATA / "mitdb", "--beats", 256, "--json")
    assert (summary["channel"], len(summary["records"]), summary["detected"]) == ("MLII", 20, [])
    (beat,) = run("series", "list", name, "--filter", '{"record": "119", "label": "V"}', "--limit", 1, "--json")[
        "series"
    ]
    assert {"record", "label", "rhythm"} <= set(beat["metadata"])
    options = ("--exclude-same", "record", "--group-by", "record", "--per-group", 2, "--json")
    found = run("search", name, "--id", beat["id"], *options)
    records = [match["metadata"]["record"] for match in found["matches"]]
    assert len(records) == 10
    assert "119" not in records
    assert max(map(records.count, records)) == 2
    other_lead = run("ingest", name, DATA / "mitdb" / "100", "--beats", 256, "--channel", "V5", status=1)
    assert "from channel MLII" in other_lead


def test_a_recording_from_start_to_end(run, name, tmp_path):
    run("collections", "create", name)
    for offset, text in {0: "0 1 5 1 0 0", 6: "0 2 9 2 0 0"}.items():
        (tmp_path / "values").write_text(text)
        run("series", "append", name, "a", tmp_path / "values", "--offset", offset, "--rate", 2, "--channel", "II")
    run("series", "annotate", name, "a", "V", "--offset", 8)
    stretch = ("--id", "a", "--offset", 0, "--length", 5)
    (match,) = run("match", name, *stretch, "-k", 1, "--metric", "dtw", "--since", 1, "--with-path", "--json")[
        "matches"
    ]
    assert (match["offset"], match["time"], match["channel"], match["path"][-1]) == (6, 3, "II", [4, 4])
    assert "II 6 (0:00:03.000)  V" in run("match", name, *stretch, "--with-annotation", '{"label": "V"}', "--shapes")
    assert run("classify", name, *stretch, "-k", 1, "--json")["label"] == "V"
    assert "Votes: V=1" in run("classify", name, *stretch, "-k", 1, "--focus", 1)
    assert run("series", "get", name, "a", "--offset", 7, "--length", 2) == "2.0\n9.0\n"
    assert run("series", "overview", name, "a", "--points", 2, "--json")["maximum"] == [5, 9]
    assert "II: from 0 to 9" in run("series", "overview", name, "a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0\nabout 2\n3", 'line 2: "about 2"'),
        ("0\n\n3", "blank row, on line 2"),
        ("1,5\n2,5", "decimal"),
        ("1 2\n3", "line 2 is cut short"),
    ],
)
def test_a_file_of_values_is_never_misread(run, name, tmp_path, text, cause):
    run("collections", "create", name)
    (tmp_path / "values").write_text(text)
    assert cause in run("series", "upsert", name, "a", tmp_path / "values", status=1)


def test_a_command_acts_only_on_the_data_directory_that_it_names(run, server, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKALIKE_URL", server.addresses.rest)
    monkeypatch.setenv("LOOKALIKE_API_KEY", server.key)
    assert "no server is running on" in run("collections", "--data-dir", tmp_path, status=1)


@needs_data
def test_whole_records_keep_their_channels_rates_and_annotations(run, name):
    run("ingest", name, DATA / "mitdb" / "119", DATA / "wfdb" / "03700181")
    listed = {each["id"]: (each["channels"], each["rate"]) for each in run("series", "list", name, "--json")["series"]}
    assert listed == {
        "119": (["MLII", "V1"], 360),
        "03700181@500": (["MCL1"], 500),
        "03700181@125": (["ABP", "RESP"], 125),
    }
    stretch = run("series", "get", name, "119", "--length", 600, "--json")
    assert [(each["label"], each["length"] > 0) for each in stretch["annotations"]] == [
        ("N", True),
        ("N", False),
        ("V", False),
    ]
    options = ("--id", "119", "--offset", 143, "--length", 720, "--channel", "MLII", "--json")
    assert run("classify", name, *options)["label"] == "V"


def test_ingest_says_what_it_understood_and_search_reads_the_same_files(run, name, tmp_path, monkeypatch):
    table = ["Datum;b;a;Notiz", *(f"{day:02}.01.2024;{day % 5},5;{day * 7 % 11};x{day}" for day in range(1, 30))]
    (tmp_path / "pump.csv").write_text("\n".join(table).replace(";3;", ";-200;"))
    said = run("ingest", name, tmp_path / "pump.csv", "--dry-run")
    assert all(part in said for part in ("29 samples of b, a, every 1 d", "day first", '"Notiz"', "--missing -200"))
    with (tmp_path / "pump.csv").open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        assert run("ingest", name, "-", "--id", "pump", "--missing", -200, "--json")["files"][0]["missing_values"] == 3
    turned = (";".join(row.split(";")[place] for place in (0, 2, 1)) for row in [table[0], *table[4:9]])
    (query := tmp_path / "query.csv").write_text("\n".join(turned))
    assert "--read" in run("match", name, query, status=1)
    (match,) = run("match", name, query, "--read", "date-order=dmy", "-k", 1, "--json")["matches"]
    assert (match["offset"], match["distance"]) == (3, 0)
    assert run("export", name, tmp_path / "out.parquet", "--json")["series"] == 1
    assert run("export", name, "-", "--format", "csv").startswith("id,time,b,a")


def test_batches_of_appends_and_retention(run, name, tmp_path):
    run("collections", "create", name, "--keep-samples", 3)
    (tmp_path / "batches").write_text('{"a": [1, 2], "b": [[1, 2]]}\n\n{"a": {"values": [2, 3, null], "offset": 1}}\n')
    assert "2 batches" in run("series", "append-many", name, tmp_path / "batches", "--rate", 2)
    assert run("series", "get", name, "a") == "2.0\n3.0\nnan\n"
    (tmp_path / "batches").write_text('{"a": [5]}\n{"a": [6], "b": [7]}\n')
    assert 'line 2: series "b"' in run("series", "append-many", name, tmp_path / "batches", status=1)
    assert "latest 3 samples" in run("collections", "retain", name)
    assert run("collections", "retain", name, "--keep-seconds", 0.5, "--json")["keep_seconds"] == 0.5
    assert run("series", "get", name, "a") == "5.0\n"
    assert "keeps all" in run("collections", "retain", name, "--keep-all")
    run("collections", "drop", name)
