"""Searches from many clients at once: alone, during writes, and during a job."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

import numpy as np

import lookalike
from benchmarks import data
from benchmarks.harness import Setup, duration, serving, timed, wait_for_trees
from benchmarks.truth import K, Truth

HEADINGS = ("Meanwhile", "Clients", "gRPC: a second, median, 99th", "REST: a second, median, 99th")

_SERIES = 1_000_000
_SECONDS = 3
_CHECKED = 200
_WRITE_SERIES, _WRITE_PAUSE_SECONDS = 100, 0.05


class Crowd(NamedTuple):
    rate: float
    seconds: list[float]
    answers: dict[int, Any]

    def describe(self) -> str:
        return f"{self.rate:,.0f}, {', '.join(map(duration, np.percentile(self.seconds, [50, 99])))}"


def crowd(calls: list[Callable[[int], Any]], seconds: float = _SECONDS) -> Crowd:
    """A thread for each call, which asks again as soon as it is answered. Each is given the number of a query."""
    numbers, times, answers = count(), [], {}

    def ask(call: Callable[[int], Any]) -> None:
        while time.perf_counter() < started + seconds:
            row = next(numbers) % data.QUERIES
            took, answers[row] = timed(lambda: call(row))  # noqa: B023
            times.append(took)

    started = time.perf_counter()
    with ThreadPoolExecutor(len(calls)) as clients:
        list(clients.map(ask, calls))
    return Crowd(len(times) / (time.perf_counter() - started), times, answers)


def run(setup: Setup) -> Iterator[list[str]]:
    _, series, queries = dataset = data.random_walks(int(_SERIES * setup.scale))
    truth = Truth(series, queries[:_CHECKED])
    with serving(setup.folder) as server:
        collection = server.grpc.create_collection("series", data.LENGTH)
        collection.upsert(series, dataset.ids)
        wait_for_trees(collection)
        transports = collection, server.rest.collection("series")
        activities = {
            "nothing": (_nothing, (1, 8, 64)),
            "a profile job": (_profiling, (1,)),
            "writes": (_writing, (1, 8, 64)),
        }
        for name, (activity, sizes) in activities.items():
            with activity(server.grpc):
                for clients in sizes:
                    found = [crowd([lambda row, own=own: own.search(queries[row], K)] * clients) for own in transports]
                    for each in found:
                        truth.require_exact([each.answers[row] for row in range(min(_CHECKED, len(each.answers)))])
                    yield [name, str(clients), *(each.describe() for each in found)]


@contextmanager
def _nothing(client: lookalike.Client) -> Iterator[None]:
    yield


@contextmanager
def _profiling(client: lookalike.Client) -> Iterator[None]:
    recordings = client.create_collection("recordings")
    recordings.append("long", np.random.default_rng(0).normal(size=2_000_000))
    job = recordings.profile("long", 256)
    while not job.progress:
        time.sleep(0.1)
    yield
    client.drop_collection("recordings")


@contextmanager
def _writing(client: lookalike.Client) -> Iterator[None]:
    """White noise, which is no query's neighbour, so the right answers stay the same."""
    stop, rng = threading.Event(), np.random.default_rng(5)

    def write() -> None:
        while not stop.wait(_WRITE_PAUSE_SECONDS):
            client.collection("series").upsert(rng.standard_normal((_WRITE_SERIES, data.LENGTH), np.float32))

    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(write)
        try:
            yield
        finally:
            stop.set()
        writing.result()
