"""From files, queries and pandas objects to a collection, and back."""

import csv
import gzip
import io
import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import psycopg
import pytest
import urllib3
from psycopg.conninfo import make_conninfo

from lookalike.formats.sample import SAMPLE_FOLDER
from lookalike.model.errors import ConflictError, InvalidInputError, NotFoundError
from tests.formats.reading import seconds

RANDOM = np.random.default_rng(0)
WALKS = RANDOM.normal(size=(30, 40)).cumsum(axis=1)
HOURS = pd.date_range("2024-03-01", periods=3000, freq="h", name="time")
FRAME = pd.DataFrame(RANDOM.normal(size=(3000, 2)), HOURS, ["a", "b"])


@pytest.fixture
def client(clients):
    return clients["grpc"]


@pytest.fixture
def put(client, name):
    return lambda *sources, **options: client.ingest(name, *sources, **options)


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr("lookalike.formats.pieces.BLOCK_BYTES", 1)
    monkeypatch.setattr("lookalike.formats.exporting.RECORD_VALUES", 1500)


def everything(collection):
    def plain(value):
        return (value.dtype, value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value

    return [{name: plain(value) for name, value in vars(each).items()} for each in collection.series(with_values=True)]


def test_rows_of_one_shape_make_a_collection_to_search(db, name, tmp_path):
    for part, rows in (("a_TRAIN", WALKS[:20]), ("a_TEST", WALKS[20:])):
        np.savetxt(tmp_path / f"{part}.tsv", np.c_[np.arange(len(rows)) % 2, rows], delimiter="\t")
    for other in ("README.txt", ".hidden.csv", "plot.png"):
        (tmp_path / other).write_text("1 2 3")
    dry = db.ingest(name, tmp_path, dry_run=True)
    with pytest.raises(NotFoundError):
        db.collection(name)
    first, again = (db.ingest(name, tmp_path) for _ in range(2))
    assert (dry.stored, dry.length, dry.files, len(dry.no_series)) == (30, 40, first.files, 2)
    assert (first.replaced, again.replaced, db.collection(name).count()) == (0, 30, 30)
    (match,) = db.collection(name).search(WALKS[21], 1).matches
    assert (match.id, match.metadata) == ("a_TEST:1", {"label": 1})


@pytest.mark.parametrize("second", [WALKS[:, :35], np.where(WALKS > 9, np.nan, WALKS)], ids=["shorter", "gaps"])
def test_rows_that_differ_or_have_gaps_become_recordings(put, tmp_path, second):
    np.save(tmp_path / "a.npy", WALKS)
    np.save(tmp_path / "b.npy", second)
    summary = put(str(tmp_path / "*.npy"))
    assert (summary.length, summary.stored, len(summary.notes)) == (None, 60, 1)


def test_a_bad_file_and_a_taken_id_fail_and_the_others_load(put, client, name, tmp_path):
    for path, text in {
        "a/x.csv": "v\n1\n2\n",
        "b/x.csv": "v\n3\n4\n",
        "bad.csv": "v\n1\n2\noops\n",
        "r.hea": "?",
    }.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    summary = put(tmp_path, tmp_path / "absent.csv", strict=False)
    messages = "\n".join(summary.failed.values())
    assert len(summary.failed) == 4
    assert all(part in messages for part in ('b/x.csv: it would take the id "x"', "bad.csv: line 4", "no such file"))
    assert client.collection(name).get("x").values.tolist() == [1, 2]
    with pytest.raises(InvalidInputError, match=r"bad\.csv"):
        put(tmp_path, path_ids=True)
    assert client.collection(name).ids() == ["a/x.csv", "b/x.csv", "x"]


def test_a_later_command_replaces_a_corrected_file_but_not_with_another_of_its_name(put, client, name):
    put(WALKS)
    corrected = WALKS.copy()
    corrected[:, 5] = 0
    assert put(corrected).replaced == 30
    for other in (-WALKS, np.concatenate([WALKS[:1], -WALKS[1:]])):
        with pytest.raises(ConflictError, match="--replace"):
            put(other)
    assert client.collection(name).get("data:0").values.tolist() == corrected[0].tolist()
    assert put(-WALKS, replace=True).replaced == 30


def test_an_interrupted_file_leaves_nothing(put, client, name, small_parts):
    def interrupt(doing, share):
        if doing.startswith("Storing") and share > 0.8:
            raise RuntimeError("stop")

    with pytest.raises(RuntimeError, match="stop"):
        put(FRAME, progress=interrupt)
    assert client.collection(name).count() == 0
    put(FRAME)
    assert client.collection(name).get("data").values.tolist() == FRAME.to_numpy().tolist()


@pytest.mark.parametrize("options", [{}, {"resample": "1h"}], ids=["timestamps", "rate"])
def test_append_passes_over_the_overlap_and_names_a_conflict(put, client, name, small_parts, options):
    frame = FRAME.assign(state=np.where(np.arange(3000) // 500 == 2, "hot", ""))
    options = options | {"labels": "state", "id": "pump"}
    put(frame[:1200], **options)
    with pytest.raises(ConflictError, match="--append"):
        put(frame[1000:2500], **options)
    changed = frame[1000:2500].copy()
    changed.iloc[150, 0] = 7
    for dry_run in (True, False):
        with pytest.raises(ConflictError, match="offset 1150"):
            put(changed, append=True, dry_run=dry_run, **options)
    for part in (frame[1000:2500][["b", "a", "state"]], frame[1000:2500], frame):
        put(part, append=True, **options)
    stored = client.collection(name).get("pump")
    assert stored.values.tolist() == FRAME.to_numpy().tolist()
    assert [(each.offset, each.length) for each in stored.annotations] == [(1000, 200), (1200, 300)]
    put(frame[:10].shift(3005, freq="h"), append=True, **options)
    assert client.collection(name).get("pump").length == 3010 + 5 * ("resample" in options)
    assert put(frame[5:9], replace=True, **options).replaced == 1


def test_append_without_times_needs_the_series_from_its_start(put, client, name):
    put(np.arange(5.0))
    put(np.arange(8.0), append=True)
    with pytest.raises(ConflictError, match="--start"):
        put(np.arange(8.0, 12), append=True)
    assert client.collection(name).get("data").values.tolist() == list(range(8))


@pytest.mark.parametrize("file", ["out.parquet", "out.jsonl", "out.jsonl.gz"])
@pytest.mark.parametrize("length", [None, 40])
def test_export_then_ingest_gives_back_everything(client, name, tmp_path, small_parts, file, length):
    source = client.create_collection(name, length, normalize=False)
    metadata = {"big": 2**62, "text": "=é\n", "deep": {"list": [1.5, None]}, "rate": "x", "id": 1}
    source.upsert(WALKS.astype(np.float32), [f"{n:03}" for n in range(30)], metadata)
    marks = [{"offset": 3, "length": 2000, "label": "span", "metadata": {"by": "x"}}, {"offset": 39, "label": "V"}]
    source.upsert(
        [[-0.0, 5e-324, *WALKS[0, 2:]]], [" a,b "], rate=1 / 3, start=-1.25, channels=["II"], annotations=[marks]
    )
    if not length:
        gappy = FRAME.where(FRAME < 2)
        source.append("timed", gappy, annotations=[*marks, {"offset": 2999, "label": "end"}], metadata={"n": 1})
        source.append("plain", FRAME["a"].to_numpy(np.float32))
    assert source.export(tmp_path / file) == source.count()
    with pytest.raises(InvalidInputError, match="exists already"):
        source.export(tmp_path / file)
    client.ingest(f"{name}-copy", tmp_path / file)
    copy = client.collection(f"{name}-copy")
    assert everything(copy) == everything(source)
    assert (copy.info().length, copy.info().normalize) == (length, False)


@pytest.mark.parametrize("length", [None, 40])
def test_csv_keeps_formulas_as_text_and_values_exact(client, name, tmp_path, length):
    source = client.create_collection(name, length)
    ids = ["'=quoted", "+1", "=SUM(A1)", "@x"]
    source.upsert(WALKS[:4], ids, {"=name": "-cmd", "n": -1}, **({} if length else {"rate": 2, "start": 1.7e9}))
    source.export(tmp_path / "out.csv")
    cells = [cell for row in csv.reader((tmp_path / "out.csv").read_text().splitlines()) for cell in row]
    assert all(float(cell) < 0 for cell in cells if cell.startswith(("=", "+", "-", "@")))
    client.ingest(f"{name}-copy", tmp_path / "out.csv")
    copied = list(client.collection(f"{name}-copy").series(with_values=True))
    assert ([each.id for each in copied], [each.values.tolist() for each in copied]) == (ids, WALKS[:4].tolist())
    assert copied[0].metadata == ({"=name": "-cmd", "n": -1} if length else {})


def test_pandas_objects_bring_their_names_and_times(db, name):
    rows = db.create_collection(name, 40)
    index = [f"w{n:02}" for n in range(30)]
    rows.upsert(
        pd.DataFrame(WALKS, index), metadata=pd.DataFrame({"n": range(30), "x": WALKS[:, 0], "day": HOURS[:30]})
    )
    (match,) = rows.search(pd.Series(WALKS[3], dtype="Float64"), 1).matches
    assert (match.id, match.metadata["x"], match.metadata["day"][:13]) == ("w03", WALKS[3, 0], "2024-03-01T03")
    recordings = db.create_collection(f"{name}-recordings")
    recordings.append("a", FRAME[:5].tz_localize("UTC").tz_convert("Asia/Tokyo").astype("Float64").shift())
    recordings.upsert([FRAME[:5].shift()], ["b"])
    for stored in recordings.series(with_values=True):
        assert (stored.channels, stored.timestamps.tolist()) == (["a", "b"], seconds(*HOURS[:5]))
        np.testing.assert_array_equal(stored.values, FRAME[:5].shift())


def test_the_rows_of_a_query(put, client, name, new_database):
    url = new_database()
    with psycopg.connect(url, autocommit=True) as own:
        own.execute("""
            CREATE TABLE readings AS SELECT n % 2 AS device_id, to_timestamp(1700000000 + n / 2) AS at,
            nullif(n, 4)::numeric / 10 AS level, n::real AS flow FROM generate_series(0, 99) AS n ORDER BY random()
        """)
        put(sql="SELECT * FROM readings WHERE 'a%' LIKE 'a%';", database=url)
        put(sql="SELECT 'whole' AS id, ARRAY[0.1, 2, 3] AS values, 5 AS size", database=url)
        for query in (
            "WITH d AS (DELETE FROM readings RETURNING *) SELECT * FROM d",
            "SELECT 1; COMMIT; DELETE FROM readings",
        ):
            with pytest.raises(InvalidInputError):
                put(sql=query, database=url)
        assert own.execute("SELECT count(*) FROM readings").fetchone() == (100,)
    even, whole = client.collection(name).get("0"), client.collection(name).get("whole")
    assert (even.channels, even.timestamps.tolist()) == (["level", "flow"], list(range(1700000000, 1700000050)))
    np.testing.assert_array_equal(even.values, [[n / 10 if n != 4 else np.nan, n] for n in range(0, 100, 2)])
    assert (whole.values.tolist(), whole.metadata) == ([0.1, 2, 3], {"size": 5})
    for bad in (make_conninfo(url, password="hunter2", dbname="absent"), "postgres://u:hunter2%@", "pg://u:hunter2"):
        assert "hunter2" not in put(sql="SELECT 1", database=bad, strict=False).model_dump_json()


@pytest.fixture
def upload(server, name):
    def send(body, query, key=server.key):
        url = f"{server.addresses.rest}/v1/collections/{name}/files?{query}"
        return urllib3.request("POST", url, body=body, headers={"Authorization": f"Bearer {key}"}, timeout=60)

    return send


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def test_an_upload_is_read_like_a_file(upload, client, name, server):
    body = FRAME.fillna(0).to_csv(sep=";", decimal=",").encode("utf-16")
    assert upload(body, "name=a.csv", key="wrong").status == 401
    dry = upload(body, "name=../../a.csv&dry_run=true&missing=-200&missing=-9").json()
    assert (dry["files"][0]["path"], dry["files"][0]["first_series"][0]["channels"]) == ("a.csv", ["a", "b"])
    assert name not in [each.name for each in client.collections()]
    assert upload(body, "name=a.csv").json()["stored"] == 1
    assert client.collection(name).get("a").values.tolist() == FRAME.to_numpy().tolist()
    record = zipped({f"in/{path.name}": path.read_bytes() for path in SAMPLE_FOLDER.glob("208*")})
    assert upload(record, "name=ecg.zip").json()["files"][0]["path"] == "ecg.zip/in/208_excerpt.hea"
    refused = upload(b"v\n1\n2\nx\n", "name=b.csv")
    assert (refused.status, refused.json()["detail"][:13]) == (400, "b.csv: line 4")
    assert [upload(b"1\n2\n", query).status for query in ("name=..", "sql=SELECT+1", "window=x")] == [400] * 3
    document = urllib3.request("GET", f"{server.addresses.rest}/openapi.json").json()
    assert "layout" in json.dumps(document["paths"]["/v1/collections/{collection}/files"])


def test_an_upload_can_do_only_what_its_key_can(upload, client, name):
    def key(permission, collection):
        return client.create_key(f"{name}-{permission}-{collection}", permission, collections=[collection]).key

    writer = key("write", name)
    assert [upload(b"1\n2\n", "", each).status for each in (key("read", name), key("write", "x"), writer)] == [403] * 3
    client.create_collection(name)
    assert upload(b"1\n2\n", "", writer).json()["stored"] == 1


def test_an_upload_has_limits_and_reaches_no_other_file(upload, tmp_path, monkeypatch):
    monkeypatch.setattr("lookalike.server.rest.uploads.MAX_UPLOAD_BYTES", 100_000)
    monkeypatch.setattr("lookalike.server.rest.uploads.MAX_UNPACKED_BYTES", 100_000)
    large = b"1\n" * 60_000
    endless = {"r.hea": "r/2 1 360 900000000\nl 0\n~ 900000000\n", "l.hea": "l 1 360 0\n~ 0 1/mV 16 0 0 0 0 II\n"}
    for body in (large, gzip.compress(large), zipped({"a.csv": large}), zipped(endless)):
        assert upload(body, "").status == 413
    shutil.copy(SAMPLE_FOLDER / "208_excerpt.dat", tmp_path / "secret.dat")
    header = f"r 1 360 100\n{tmp_path}/secret.dat 212 200 11 0 0 0 0 II\n"
    assert upload(header, "name=r.hea").status == 400
    upload(zipped({f"{'../' * 9}{tmp_path}/escaped.csv": "1\n2\n", f"{tmp_path}/escaped.csv": "1\n2\n"}), "name=a.zip")
    assert not (tmp_path / "escaped.csv").exists()


def test_a_constant_channel_does_not_make_other_data_a_new_version(put, client, name):
    put(FRAME.assign(flag=0.0))
    with pytest.raises(ConflictError, match="holds other data"):
        put((FRAME + 1).assign(flag=0.0))
    assert client.collection(name).get("data").values[:, 0].tolist() == FRAME["a"].tolist()


def test_a_query_may_give_numerics_that_are_not_numbers(put, client, name, new_database):
    put(sql="SELECT unnest(ARRAY[0.1, 'NaN', NULL, 2]) AS v", database=new_database())
    np.testing.assert_array_equal(client.collection(name).get("query").values, [0.1, np.nan, np.nan, 2])
