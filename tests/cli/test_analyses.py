"""The commands that submit and follow jobs."""

# ruff: noqa: F811

import numpy as np
import pytest

from tests.cli.test_commands import run  # noqa: F401
from tests.shapes import planted, three_kinds


@pytest.fixture(scope="module")
def recordings(clients):
    collection = clients["grpc"].create_collection("commanded")
    series = [planted(900, {0: range(50, 800, 200), 1: range(100, 800, 200)}, 30, seed) for seed in range(3)]
    marks = [[{"offset": 0, "length": 900, "label": "rest\x1b[2J"}]] * 3
    collection.upsert(series, ["a", "b", "c"], [{"label": 1}, {"label": 2}, {"label": 2}], rate=10, annotations=marks)
    return collection


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("profile a --other b --reverse --no-normalize --budget 9", "871 of 871 windows"),
        ("motifs a -k 2 --offset 10", "[rest\\x1b[2J]"),
        ("discords a", "level"),
        ("compare a b --other-offset 5", "only in the other"),
        ("regimes a -k 2", "arc curve"),
        ("chains a", "drift"),
        ("snippets a", "share"),
        ("density a --radius 3", "Radius 3"),
        ("rules a --max-lag 60", "confidence"),
        ("shapelets --label 1 --label 2", "accuracy"),
        ("consensus --id a --id c", "Its radius is"),
    ],
)
def test_each_analysis_prints_a_report_or_json(run, recordings, command, expected):
    kind, *arguments = [*command.split(), "--window", 30]
    report = run(kind, recordings.name, *arguments)
    assert expected in report
    assert "0% of windows were lost to gaps" in report
    assert run(kind, recordings.name, *arguments, "--json")["window"] == 30


def test_a_detached_job_is_followed_by_its_id(run, recordings, tmp_path):
    job = run("profile", recordings.name, "a", "-w", 25, "--detach").strip()
    result = run("jobs", "result", job, "--json", "--plot", tmp_path / "plot.html")
    assert result["indices"] == recordings.profile("a", 25).result().indices.tolist()
    assert result["left_distances"][0] is None
    assert "Matrix profile" in (tmp_path / "plot.html").read_text()
    assert "window=25" in run("jobs", "show", job)
    assert job in run("jobs", "--collection", recordings.name)
    assert run("jobs", "--json", "cancel", job)["state"] == "succeeded"
    assert "not cluster" in run("jobs", "vectors", job, status=1)
    run("jobs", "delete", job)
    assert "there is no job" in run("jobs", "show", job, status=1)


def test_clusters_from_start_to_end(run, clients, name, tmp_path):
    clients["grpc"].create_collection(name, 32).upsert(
        three_kinds([32] * 30), range(30), [{"kind": n % 3} for n in range(30)]
    )
    assert "NMI 1.000" in run("cluster", name, "--against", "kind")
    result = run("cluster", name, "-k", 3, "--method", "spiral", "--json")
    np.save(tmp_path / "new.npy", three_kinds([32] * 3, seed=1))
    assigned = run("jobs", "assign", result["job"], tmp_path / "new.npy", "--json")
    assert assigned["clusters"] == [result["labels"][each] for each in "012"]
    assert len(run("jobs", "vectors", result["job"]).splitlines()) == 31
    assert run("distances", name, "--filter", '{"kind": 0}', "--metric", "msm", "--json")["matrix"][9][9] == 0
    assert "first of 30 series" in run("distances", name)
    assert "contrast" in run("diagnose", name)


def test_monitors_from_start_to_end(run, recordings, tmp_path):
    np.save(tmp_path / "shape.npy", recordings.get("a", 50, 30).values)
    watching = ("monitors", "watch", recordings.name, "a", tmp_path / "shape.npy")
    trial = run(*watching, "--backtest", "--events", 4, "--json")
    assert [event["offset"] for event in trial["events"]] == [50, 250, 450, 650]
    assert "needs --backtest" in run(*watching, "--events", 4, status=1)
    watch = run(*watching, "--max-distance", trial["threshold"], "--events-from", 300, "--json")["id"]
    assert [line.split("  at ")[1].split()[0] for line in run("events", "--monitor", watch).splitlines()] == [
        "450",
        "650",
    ]

    live = run("monitors", "profile", recordings.name, "a", "-w", 30, "--json")["id"]
    assert "odd in" in run("monitors", "show", live, "--plot", tmp_path / "live.html")
    sketch = run("monitors", "sketch", recordings.name, "a", "--last", 100, "--window", 8, "--json")["id"]
    assert len(run("monitors", "show", sketch, "--json")["sketch"]["matrix"][0]) == 8
    assert "principal component" in run("monitors", "show", sketch)
    for monitor in (watch, live, sketch):
        assert monitor in run("monitors", "--collection", recordings.name)
        run("monitors", "delete", monitor)
    assert run("webhooks") == "There are no webhooks.\n"
