"""Writers that remember what was acknowledged, and hold a server to that and to brute force."""

import copy
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from lookalike import UnavailableError
from lookalike.model import operations
from lookalike.model.series import LoadPart
from tests import naive

LENGTH, IDS = 32, 3000


class Writer:
    """Owns some of a collection. A write that got no answer must later be found whole, or not at all."""

    def __init__(self, number, stored):
        self.name, self.rng = f"w{number}", np.random.default_rng(number)
        self.stored, self.in_doubt, self.acknowledged = stored, None, 0

    def step(self, client):
        collection = client.collection(self.collection)
        self.settle(collection)
        self.in_doubt, send = self.plan(collection)
        send()
        self.stored, self.in_doubt = self.in_doubt, None
        self.acknowledged += 1
        self.check_answers(collection)

    def settle(self, collection):
        if self.in_doubt is not None:
            collection.delete(["none"])  # Waits for the lock of a commit that is still under way.
            if self.read(collection) == self.in_doubt:
                self.stored = self.in_doubt
            self.in_doubt = None
            self.check_rows(collection)

    def check_rows(self, collection):
        is_whole = self.read(collection) == self.stored
        assert is_whole, f"the rows of {self.name} are not what was acknowledged"

    def check(self, client):
        collection = client.collection(self.collection)
        self.settle(collection)
        self.check_rows(collection)
        self.check_answers(collection)


class SeriesWriter(Writer):
    """Writes of 1,500 series make the index merge. `stored` maps an id to its values' bytes and its lot."""

    collection = "series"

    def __init__(self, number):
        super().__init__(number, {})

    def plan(self, collection):
        kind = self.rng.choice(["upsert", "load", "delete", "relabel"], p=[0.35, 0.35, 0.2, 0.1])
        count, lot = 1500 if kind == "load" else self.rng.choice([1, 30, 600]), int(self.rng.integers(9))
        ids = [f"{self.name}-{each}" for each in self.rng.choice(IDS, count, replace=False)]
        values, metadata = self.rng.normal(size=(count, LENGTH)).cumsum(axis=1), {"writer": self.name, "lot": lot}
        if kind == "delete":
            return {each: self.stored[each] for each in self.stored.keys() - ids}, lambda: collection.delete(ids)
        if kind == "relabel":
            changed = {each: (self.stored[each][0], lot) for each in self.stored.keys() & ids}
            return self.stored | changed, lambda: collection.update_metadata(changed, metadata)
        after = self.stored | {each: (row.tobytes(), lot) for each, row in zip(ids, values, strict=True)}
        if kind == "upsert":
            return after, lambda: collection.upsert(values, ids, metadata)
        parts = [
            LoadPart.parse({"collection": self.collection, "batch": batch, "last": start == 1000})
            for start in (0, 500, 1000)
            for batch in [{"ids": ids[start:][:500], "values": values[start:][:500], "metadata": [metadata] * 500}]
        ]
        return after, lambda: collection._transport.stream(operations.LOAD, parts[0], parts[1:])

    def read(self, collection):
        found = collection.series({"writer": self.name}, with_values=True)
        return {each.id: (each.values.tobytes(), each.metadata["lot"]) for each in found}

    def check_answers(self, collection):
        check_search(collection, self.stored, self.rng, {"writer": self.name})


def check_search(collection, stored, rng, filter=None):
    query, band = rng.normal(size=LENGTH).cumsum(), [None, 2][rng.integers(2)]
    found = collection.search(query, 10, filter=filter, metric="dtw" if band else None, band=band)
    rows = np.frombuffer(b"".join(values for values, _ in stored.values())).reshape(-1, LENGTH, 1)
    rows = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
    distances = dict(zip(stored, naive.distances(naive.prepare(query), rows, band).tolist(), strict=True))
    expected = naive.select([(distance, each) for each, distance in distances.items()])
    naive.assert_same_answer(naive.pairs(found), expected, distances.get)


class RecordingWriter(Writer):
    """Appends to one recording, and now and then starts it afresh. `stored` is its values' bytes."""

    collection = "recordings"

    def __init__(self, number):
        super().__init__(number, b"")

    def plan(self, collection):
        values, held = self.rng.normal(size=self.rng.choice([40, 1300])), len(self.stored) // 8
        if held > 20_000:
            return values.tobytes(), lambda: collection.upsert([values], [self.name])
        return self.stored + values.tobytes(), lambda: collection.append(self.name, values, offset=held)

    def read(self, collection):
        return collection.get(self.name).values.tobytes() if collection.count({"$id": self.name}) else b""

    def check_answers(self, collection):
        query = self.rng.normal(size=16)
        found = collection.match(query, 3, filter={"$id": self.name})
        expected = naive.matches({self.name: naive.window_distances(query, np.frombuffer(self.stored))}, 4, k=3)
        assert [match.offset for match in found.matches] == [offset for _, (_, offset) in expected]
        np.testing.assert_allclose([match.distance for match in found.matches], [each for each, _ in expected])


class JobSubmitter:
    """No two profiles are alike, so none is found stored. Each is too long to be run at once."""

    values = np.random.default_rng(0).normal(size=25_000)

    def __init__(self):
        self.unchecked, self.acknowledged = {}, 0

    def step(self, client):
        window, length = 8 + self.acknowledged % 50, len(self.values) - self.acknowledged // 50
        job, deadline = client.collection("analysed").profile("noise", window, length=length), time.monotonic() + 1
        self.unchecked[job.id] = window, self.values[:length]
        self.acknowledged += 1
        while job.info().finished is None and time.monotonic() < deadline:
            time.sleep(0.05)
        if job.info().finished:
            self.finish(client, job.id)

    def check(self, client):
        for job in self.unchecked:
            client.job(job)

    def finish(self, client, job):
        (window, values), profile = self.unchecked[job], client.job(job).result(timeout=120)
        offset, exclusion = int(job, 16) % (len(values) - window), -(-window // 4)
        distances = naive.window_distances(values[offset : offset + window], values)
        distances[max(0, offset - exclusion) : offset + exclusion + 1] = np.inf
        np.testing.assert_allclose(profile.distances[offset], distances.min(), rtol=1e-6)
        del self.unchecked[job]


class Workload:
    """Each writer keeps to one transport, and to one of the servers."""

    def __init__(self, *servers, jobs=False):
        self.servers, self.rng = servers, np.random.default_rng(99)
        self.series, self.jobs = [SeriesWriter(number) for number in range(2 * len(servers))], JobSubmitter()
        self.writers = [*self.series, RecordingWriter(9), *([self.jobs] if jobs else [])]
        self.refusals = []
        client = servers[0].clients[0]
        client.create_collection("series", LENGTH)
        client.create_collection("recordings")
        client.create_collection("analysed").append("noise", JobSubmitter.values)

    @contextmanager
    def running(self):
        done = threading.Event()

        def work(number, writer):
            while not done.is_set():
                try:
                    writer.step(self.servers[number // 2 % len(self.servers)].clients[number % 2])
                except UnavailableError as error:
                    self.refusals.append(str(error))
                    done.wait(0.05)

        with ThreadPoolExecutor(len(self.writers)) as pool:
            self._threads = [pool.submit(work, *each) for each in enumerate(self.writers)]
            try:
                yield
            finally:
                done.set()
        for thread in self._threads:
            thread.result()

    def advance(self, writes=2, writers=None):
        """While it is running: until each writer has had so many more writes acknowledged."""
        goals = [(writer, writer.acknowledged + writes) for writer in writers or self.writers if writer != self.jobs]
        self.until(lambda: all(writer.acknowledged >= goal for writer, goal in goals))

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, self.refusals[-3:]
            for thread in self._threads:
                assert not thread.done(), thread.result()
            time.sleep(0.01)

    def write(self, writes=4):
        with self.running():
            self.advance(writes)

    def check(self):
        """While it is not running."""
        for server in self.servers:
            client = server.clients[self.rng.integers(2)]
            for writer in self.writers:
                writer.check(client)
            stored = {name: row for writer in self.series for name, row in writer.stored.items()}
            assert client.collection("series").info().count == len(stored)
            for _ in range(5):
                check_search(client.collection("series"), stored, self.rng)
            for name in ("series", "recordings"):
                assert client.check_index(name, full=True).problems == []

    def remember(self):
        """Gives a function that takes the writers back to this moment, as a restore takes the database."""
        earlier = [copy.copy(writer.stored) for writer in self.writers]

        def go_back():
            for writer, stored in zip(self.writers, earlier, strict=True):
                writer.stored, writer.in_doubt = stored, None

        return go_back
