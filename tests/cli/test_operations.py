"""doctor, backup and restore, by the steps in docs/operations.md."""

import shutil
import signal
import subprocess

import numpy as np
import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import lookalike
from lookalike.kernels.devices import Card
from tests.cli.test_commands import run  # noqa: F401
from tests.migrations.first_contents import numbers, write
from tests.migrations.test_first_schema import everything


@pytest.fixture(autouse=True)
def _own_signals(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)


@pytest.fixture
def command(request):
    return request.getfixturevalue("run")


def statuses(report, *wanted):
    return {each["check"]: each["detail"] for each in report["findings"] if each["status"] in wanted}


def test_back_up_restore_and_move(command, start_server, new_database, tmp_path, monkeypatch):
    first, second, live, stopped = (tmp_path / each for each in ("first", "second", "live.dump", "stopped.dump"))
    with start_server(first, None) as (_, client):
        write(client)
        key, job = client.create_key("ward").key, client.collection("recordings").motifs("gappy", 20)
        motifs, before = job.result().motifs, everything(client)
        command("backup", live, "--data-dir", first)
        client.collection("plain").upsert(numbers(30, 1, 16), ["late"])
        after = everything(client)
        assert "exists already" in command("backup", live, "--data-dir", first, status=1)
        assert "nothing in it was changed" in command("restore", live, "--data-dir", first, status=1)
        assert everything(client) == after
    assert live.stat().st_mode & 0o777 == 0o600

    assert "7 collections, with 77 series" in command("restore", live, "--data-dir", second)
    with start_server(second, None) as (server, client), lookalike.connect(server.addresses.rest, key) as ward:
        assert everything(ward) == before
        assert client.job(job.id).result().motifs == motifs

    command("backup", stopped, "--data-dir", first)
    assert not (first / "postgres" / "data" / "postmaster.pid").exists()
    url, seen, real_run = make_conninfo(new_database(), password="hush-hush"), [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda line, **options: seen.append(line) or real_run(line, **options))
    monkeypatch.setenv("LOOKALIKE_DATABASE_URL", url)
    command("restore", stopped)
    assert "pg_restore" in str(seen)
    assert "hush-hush" not in str(seen)
    with start_server(first, url) as (_, client):
        assert everything(client) == after


def test_a_failed_backup_or_restore_leaves_nothing(command, server, new_database, tmp_path):
    own, url = make_conninfo(**server.context.database.settings), new_database()
    assert "no private database" in command("backup", tmp_path / "a", "--data-dir", tmp_path / "none", status=1)
    assert "nothing to back up" in command("backup", tmp_path / "a", "--database-url", url, status=1)
    assert "cannot write" in command("backup", tmp_path / "none" / "a", "--database-url", own, status=1)
    assert "cannot read" in command("restore", tmp_path / "a", "--data-dir", tmp_path / "none", status=1)
    assert list(tmp_path.iterdir()) == []

    command("backup", whole := tmp_path / "whole", "--database-url", own)
    for name, data, cause in (("cut", whole.read_bytes()[:-200], "pg_restore failed"), ("sql", b"--", "not written")):
        (tmp_path / name).write_bytes(data)
        assert cause in command("restore", tmp_path / name, "--database-url", url, status=1)
    command("restore", whole, "--database-url", url)


def test_the_doctor_finds_rows_that_were_changed_behind_the_servers_back(command, start_server, new_database, tmp_path):
    url = new_database()
    doctor = ("doctor", "--data-dir", tmp_path, "--database-url", url)
    with start_server(tmp_path, url) as (_, client), psycopg.connect(url, autocommit=True) as connection:
        write(client)
        client.create_collection("packed", 8).upsert(np.random.default_rng(0).normal(size=(3000, 8)), range(3000))
        client.collection("plain").match([1, 2, 3])
        assert "All is well" in command(*doctor)
        connection.execute("""
            UPDATE lookalike_series SET data = substring(data FROM 9) || substring(data FOR 8) WHERE id = '2999';
            UPDATE lookalike_series SET length = 7 WHERE id = 'gappy';
            DELETE FROM lookalike_series WHERE id = 'flat';
            UPDATE lookalike_series SET key = 1 WHERE id = 'a'
        """)
        report = command(*doctor, "--full", "--json", status=1)
    assert not report["ok"]
    assert [(each["check"], each["detail"]) for each in report["findings"] if each["status"] == "problem"] == [
        ("index packed", "the index for search differs from the database in 1 series"),
        ("index plain", "the index for search holds 1 series that the database does not"),
        ("index plain", "the index for match holds 1 series that the database does not"),
        ("index recordings", "the index for match differs from the database in 1 series"),
        ("index toasted", "the index for search lacks 1 of the stored series"),
        ("index toasted", "the index for search holds 1 series that the database does not"),
        ("rows", "plain should hold 40 series, and has 39 rows with 39 ids"),
    ]


def test_the_doctor_works_while_the_server_is_down(command, start_server, tmp_path):
    with start_server(tmp_path, None) as (_, client):
        client.create_collection("c", 2).upsert([[1, 2]])
    report = command("doctor", "--data-dir", tmp_path, "--json", status=1)
    assert list(statuses(report, "problem", "note")) == ["server"]
    assert list(statuses(report, "ok")) == ["disk", "database", "schema", "rows", "index c", "device"]
    shutil.rmtree(tmp_path / "index")
    assert "missing" in statuses(command("doctor", "--data-dir", tmp_path, "--json", status=1), "note")["index c"]
    assert not (tmp_path / "postgres" / "data" / "postmaster.pid").exists()


def test_the_doctor_tries_the_device(command, monkeypatch):
    def broken(card):
        raise OSError("the driver is too old")

    # The shared server may hold whatever other tests have left, so its indexes are not asked about.
    monkeypatch.setattr(lookalike.Client, "collections", lambda client: [])
    assert statuses(command("doctor", "--device=cpu", "--json"), "ok")["device"] == "the CPU"
    pytest.importorskip("numba_cuda")
    monkeypatch.setattr(Card, "open", lambda card: False)
    assert "no usable GPU" in statuses(command("doctor", "--json"), "ok")["device"]
    assert "device" in statuses(command("doctor", "--device=cuda", "--json", status=1), "problem")
    monkeypatch.setattr(Card, "open", broken)
    assert "too old" in statuses(command("doctor", "--json", status=1), "problem")["device"]


def test_the_doctor_names_what_is_wrong_with_a_database_and_changes_nothing(command, new_database, tmp_path):
    def examine(url):
        return command("doctor", "--data-dir", tmp_path / "none", "--database-url", url, "--json", status=1)

    url = new_database()
    report = examine(make_conninfo(url, options="-c synchronous_commit=off"))
    assert "synchronous_commit is off" in statuses(report, "problem")["database"]
    assert "none yet" in statuses(report, "note")["schema"]
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE lookalike_schema AS SELECT '9999' AS version_num")
    assert "newer Lookalike" in statuses(examine(url), "problem")["schema"]
    report = examine(make_conninfo(url, dbname="absent", password="hush-hush"))
    assert "does not exist" in statuses(report, "problem")["database"]
    assert "hush-hush" not in str(report)
    assert not (tmp_path / "none").exists()
