"""What must stay bounded: under a soak of writes and deletes, and under requests at and past the limits."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc
import numpy as np
import psutil
import psycopg
import pytest
import urllib3

from lookalike import InvalidInputError, OverloadedError
from lookalike.model import operations
from lookalike.model.limits import MAX_BATCH_QUERIES, MAX_MESSAGE_BYTES, MAX_QUERY_SIZE, MAX_RESULTS
from lookalike.proto import lookalike_pb2
from lookalike.storage import changes, jobs
from tests.faults.processes import IS_LONG, rounds
from tests.faults.workload import IDS, LENGTH, Workload

# Beyond what the server has when it is idle.
ROOM_BYTES = 3 << 30


def one(connection, statement):
    return connection.execute(statement).fetchone()[0]


def test_a_soak_of_writes_and_deletes(serve, new_database, wait_until):
    server = serve(url := new_database()).start()
    workload, process, sizes = Workload(server, jobs=True), psutil.Process(server.process.pid), []
    with psycopg.connect(url, autocommit=True) as connection:
        for _ in rounds(0.25, least=4):
            workload.write(8 if IS_LONG else 4)
            # Time passes, and so does what is done only every minute or ten: trimming, and autovacuum.
            connection.execute("UPDATE lookalike_jobs SET finished = finished - interval '20 days'")
            connection.execute("UPDATE lookalike_changes SET at = at - interval '5 days'")
            for job in list(workload.jobs.unchecked):
                workload.jobs.finish(server.clients[0], job)
            jobs.trim_jobs(connection)
            changes.trim_log(connection)
            connection.execute("VACUUM lookalike_series, lookalike_chunks, lookalike_changes")
            sizes.append((process.memory_info().rss, process.num_fds(), process.num_threads()))
            print("bytes, descriptors and threads:", *sizes[-1])
        workload.check()

        live = sum(len(writer.stored) for writer in workload.series)
        samples = len(workload.writers[2].stored) // 8
        assert one(connection, "SELECT count(*) FROM lookalike_series") == live + 2
        assert one(connection, "SELECT count(*) FROM lookalike_chunks") == 25 + -(-samples // 1000)
        # Room for the live rows and those of a round or two: no snapshot of the server's keeps dead ones.
        assert one(connection, "SELECT pg_table_size('lookalike_series')") < 400 * 2 * IDS * 8
        assert one(connection, "SELECT count(*) FROM pg_stat_activity WHERE xact_start < now() - interval '5 s'") == 0
        assert one(connection, "SELECT count(*) FROM lookalike_jobs") < workload.jobs.acknowledged
        assert one(connection, "SELECT count(*) FROM lookalike_changes WHERE at < now() - interval '7 days'") <= 3
        wait_until(lambda: one(connection, "SELECT count(*) FROM procrastinate_jobs") == 0)
    series = server.clients[0].collection("series")
    wait_until(lambda: not series.info().index.merging)
    assert series.info().index.bytes < 600 * live
    assert len(list(server.directory.glob("index/*/*"))) < 12
    growth = np.max(sizes[len(sizes) // 2 :], axis=0) - np.max(sizes[: len(sizes) // 2], axis=0)
    assert (growth < (100 << 20, 20, 20)).all(), sizes


def filling(before, item, after):
    """A body as large as any may be."""
    return before + item * ((MAX_MESSAGE_BYTES - len(before + after)) // len(item)) + after


BODIES = {
    "too large": ("series/series", lambda: b" " * (MAX_MESSAGE_BYTES + 1)),
    "numbers": ("series/search", lambda: filling(b'{"query":[', b"0.5,", b"1]}")),
    "empty lists": ("series/search/many", lambda: filling(b'{"queries":[', b"[],", b"[]]}")),
    "empty objects": ("series/series", lambda: filling(b'{"series":[', b"{},", b"{}]}")),
    "wrong ids": ("series/series/delete", lambda: filling(b'{"ids":[', b"null,", b"null]}")),
    "tiny series": ("series/series", lambda: filling(b'{"series":[', b'{"values":[1]},', b"1]}")),
    "a long string among numbers": ("series/search", lambda: b'{"query":["%b"%b]}' % (b"x" * 50_000, b",0" * 50_000)),
    "unknown fields": (
        "series/search",
        lambda: b"{%b}" % b",".join(b'"%x":0' % each for each in range(MAX_MESSAGE_BYTES // 13)),
    ),
    "a long filter": ("series/series/count", lambda: filling(b'{"filter":{"a":{"$in":[', b"0,", b"0]}}}")),
    "nesting": ("series/series/count", lambda: filling(b'{"filter":', b"[", b"}")),
    "metadata": ("series/series", lambda: filling(b'{"series":[{"values":[1],"metadata":{"a":[', b"0,", b"0]}}]}")),
}
# Repeated end to end, each is one message with a long list.
MESSAGES = [
    ("Upsert", lookalike_pb2.UpsertRequest(series=[{"values": {"values": [1]}}])),
    ("DeleteSeries", lookalike_pb2.DeleteSeriesRequest(ids=["ab"])),
]
SLOW_BODIES = ("numbers", "unknown fields", "metadata", "a long filter", "empty lists", "nesting")


@pytest.mark.skipif(sys.platform != "linux", reason="capping another process's memory needs Linux")
def test_requests_at_and_past_the_limits_under_a_memory_cap(serve, new_database):
    server = serve(new_database()).start()
    workload, process = Workload(server), psutil.Process(server.process.pid)
    workload.write(2)
    key = [("authorization", f"Bearer {server.key}")]
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + ROOM_BYTES,) * 2)

    with (
        ThreadPoolExecutor(4) as pool,
        urllib3.connection_from_url(server.addresses.rest, maxsize=4, retries=False) as http,
    ):
        for name, (path, make) in BODIES.items():
            if name in SLOW_BODIES and not IS_LONG:
                continue
            request = ("POST", f"/v1/collections/{path}", make(), None, dict(key))
            replies = [each.result() for each in [pool.submit(http.request, *request) for _ in range(4)]]
            assert {reply.status for reply in replies} <= {400, 413, 429}, name
            assert all(json.loads(reply.data)["detail"] for reply in replies)

        address, options = server.addresses.grpc.removeprefix("grpc://"), [("grpc.enable_http_proxy", 0)]
        with grpc.insecure_channel(address, options) as channel:
            for rpc, member in MESSAGES if IS_LONG else MESSAGES[:1]:
                send = partial(channel.unary_unary(f"/{operations.SERVICE}/{rpc}").future, metadata=key)
                message = filling(b"", member.SerializeToString(), b"")
                codes = {each.code().name for each in [send(message) for _ in range(4)]}
                assert codes <= {"RESOURCE_EXHAUSTED", "INVALID_ARGUMENT"}, rpc

        def attempt(call):
            try:
                return call()
            except (InvalidInputError, OverloadedError) as error:
                return error

        series, analysed = (server.clients[1].collection(name) for name in ("series", "analysed"))
        queries = np.random.default_rng(0).normal(size=(MAX_BATCH_QUERIES, LENGTH))
        calls = [
            lambda: series.search(queries[0], MAX_RESULTS, with_values=True, with_path=True, metric="dtw"),
            lambda: series._ask(operations.SEARCH_MANY, {"queries": queries, "k": MAX_RESULTS}),
            lambda: analysed.match(np.resize(queries, MAX_QUERY_SIZE)),
            lambda: analysed.match(queries[0], MAX_RESULTS, exclusion=0, with_values=True),
        ]
        outcomes = list(pool.map(attempt, calls if IS_LONG else calls[:1] * 4))
        assert len(outcomes[0].matches) == series.count()
    assert process.is_running()
    workload.write(2)
    workload.check()
