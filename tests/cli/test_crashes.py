"""Jobs and monitors through kill -9 of real processes."""

import json

import numpy as np
import psycopg

import lookalike
from tests.cli.test_processes import ANY_PORTS, command
from tests.server.test_monitors import SHAPE, STARTS, VALUES, WINDOW, pieces


def test_a_job_outlives_its_killed_worker(tmp_path, wait_until):
    with (
        command("serve", "--data-dir", tmp_path, "--jobs=0", *ANY_PORTS, until="ready"),
        lookalike.connect(data_dir=tmp_path) as client,
    ):
        client.create_collection("c").append("a", np.random.default_rng(0).normal(size=600_000))
        job = client.collection("c").profile("a", 50, budget=1)
        with command("worker", "--data-dir", tmp_path, until="ready") as (worker, _):
            wait_until(lambda: job.state == "running")
            worker.kill()
        with command("worker", "--data-dir", tmp_path, until="ready"):
            assert job.result(timeout=90).done > 0


def test_monitors_give_the_batch_answer_with_a_kill_between_appends(tmp_path, new_database):
    url, rows = new_database(), np.column_stack([VALUES, np.roll(VALUES, 3)])
    serve = ("serve", "--data-dir", tmp_path, "--database-url", url, *ANY_PORTS)
    kinds = {
        "watch": {"query": SHAPE, "max_distance": 0.3},
        "profile": {"window": WINDOW, "threshold": 4.0},
        "sketch": {"last": 200, "reference": 90, "threshold": 4.0, "method": "swor"},
    }
    for number, (start, stop) in enumerate(pieces(len(rows), 3, seed=1)):
        with command(*serve, until="ready") as (process, _), lookalike.connect(data_dir=tmp_path) as client:
            collection = client.create_collection("c", exist_ok=True)
            collection.append("a", rows[start:stop])
            if not number:
                collection.create_watch("a", **kinds["watch"], channels="0", events_from=0)
                collection.create_live_profile("a", **kinds["profile"], channels="0", events_from=0)
                collection.create_sketch("a", **kinds["sketch"], events_from=0)
            if number != 2:
                list(client.events())
            # One orderly stop, so that there is a checkpoint for the later crashes to go back to.
            process.terminate() if number == 0 else process.kill()
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT count(checkpoint) FROM lookalike_monitors").fetchone() == (3,)

    with command(*serve, until="ready"), lookalike.connect(data_dir=tmp_path) as client:
        events = list(client.events())
        for kind, options in kinds.items():
            batch = (
                client.collection("c")
                .backtest("a", **{kind: options}, channels=None if kind == "sketch" else "0")
                .result()
            )
            assert batch.events
            assert [event.offset for event in events if event.kind == kind] == [event.offset for event in batch.events]
        with command("events", "--follow", "--json", "--data-dir", tmp_path, until=f'"cursor":{len(events)},') as (
            _,
            lines,
        ):
            assert [json.loads(line)["offset"] for line in lines if '"watch"' in line] == STARTS
