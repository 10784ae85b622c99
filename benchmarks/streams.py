"""Monitors through the server: how late many watches' events are, and how fast a profile and a sketch take samples."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

import lookalike
from benchmarks import data
from benchmarks.harness import Row, Server, Setup, duration, faster, race, serving, verdict
from benchmarks.sketches import drifting_rows, frequent_directions_seconds, growing_series, race_stumpi, sketch_error
from lookalike.mining import streams
from lookalike.model.stream_options import WatchOptions

_STREAMS, _RATE = 200, 360
_SECONDS, _HISTORY_SECONDS = 60, 600
_SENDERS = 8
_MAX_DISTANCE = 3
_SKETCH_ROWS, _SKETCH_LAST, _ROWS_AN_APPEND = 200_000, 10_000, 1000


def run(setup: Setup) -> Iterator[Row]:
    with serving(setup.folder) as server:
        yield from _batches(server)
        seconds, history = max(5, int(_SECONDS * setup.scale)), int(_HISTORY_SECONDS * setup.scale + 1) * _RATE
        for batched in True, False:
            yield _watches(server, seconds, history, batched)
        for name, values, history in growing_series(setup):
            yield _live_profile(server, name, values, history)
        for columns in 8, 64:
            yield _sketch(server, drifting_rows(max(int(_SKETCH_ROWS * setup.scale), 2 * _SKETCH_LAST), columns))


def _batches(server: Server) -> Iterator[Row]:
    sensors, rest = server.grpc.create_collection("sensors"), server.rest.collection("sensors")
    batches = [dict(enumerate(each)) for each in np.random.default_rng(0).normal(size=(30, _STREAMS, _RATE // 10))]
    with sensors.append_stream() as send:
        ours = {"gRPC stream": send, "gRPC": sensors.append_many, "REST": rest.append_many}
        apart = {"apart": lambda batch: [sensors.append(*each) for each in batch.items()]}
        timings = race(ours | apart, batches)
    for way in ours:
        work = f"a batch of {_STREAMS} appends of {_RATE // 10} samples, {way}"
        yield faster(work, timings[way].seconds, f"{_STREAMS} gRPC appends", timings["apart"].seconds)
    server.grpc.drop_collection("sensors")


def _signals(length: int) -> tuple[np.ndarray, np.ndarray]:
    """A shape, and streams that each repeat it about once a second, in noise."""
    rng, shape = np.random.default_rng(0), np.sinc(np.linspace(-6, 6, data.LENGTH))
    signals = rng.normal(0, 0.02, (_STREAMS, length)).astype(np.float32)
    for signal in signals:
        starts = rng.integers(data.LENGTH, 2 * _RATE - data.LENGTH, length // data.LENGTH).cumsum()
        signal[starts[starts <= length - data.LENGTH, None] + np.arange(data.LENGTH)] += shape
    return shape, signals


def _watches(server: Server, seconds: int, history: int, batched: bool) -> Row:
    """An event is late from when the append that completes it was due to be sent, until a following client has it."""
    shape, signals = _signals(history + seconds * _RATE)
    sensors, size = server.grpc.create_collection("sensors"), _RATE // 10 if batched else _RATE
    sensors.upsert(signals[:, :history], range(_STREAMS), rate=_RATE)
    options, raised_at = WatchOptions(query=shape, max_distance=_MAX_DISTANCE), {}
    for number, signal in enumerate(signals):
        sensors.create_watch(str(number), shape, _MAX_DISTANCE)
        for alarm in streams.start(options, 1, history - _RATE).feed(signal[history - _RATE :]):
            if alarm.offset + alarm.length > history:
                raised_at[number, alarm.offset] = alarm.raised_at
    assert not list(sensors.events())

    def due(number: int, offset: int) -> float:
        """Separate senders are spread evenly over the second."""
        return began + ((offset - history) // size + (not batched) * number / _STREAMS) * size / _RATE

    def wait_for(number: int, offset: int) -> None:
        time.sleep(max(0, due(number, offset) - time.perf_counter()))

    def send_apart(first: int) -> None:
        for offset in offsets:
            for number in range(first, _STREAMS, _SENDERS):
                wait_for(number, offset)
                sensors.append(str(number), signals[number, offset : offset + size], offset=offset)

    def follow() -> None:
        for event in islice(sensors.events(follow=True), len(raised_at)):
            arrived[int(event.series), event.offset] = time.perf_counter()

    offsets, arrived = range(history, signals.shape[1], size), {}
    (reader := threading.Thread(target=follow, daemon=True)).start()
    used, began = _processor_seconds(server), time.perf_counter() + 0.1
    if batched:
        with sensors.append_stream() as send:
            for offset in offsets:
                wait_for(0, offset)
                pieces = enumerate(signals[:, offset : offset + size])
                send({number: {"values": values, "offset": offset} for number, values in pieces})
    else:
        with ThreadPoolExecutor(_SENDERS) as senders:
            list(senders.map(send_apart, range(_SENDERS)))
    reader.join(60)
    cores = (_processor_seconds(server) - used) / (time.perf_counter() - began)
    assert arrived.keys() == raised_at.keys()
    late = [arrived[event] - due(event[0], position - 1) for event, position in raised_at.items()]
    median, worst = np.percentile(late, [50, 99])
    server.grpc.drop_collection("sensors")
    way = "one batch every 100 ms" if batched else "separate appends each second"
    work = f"{_STREAMS} watched streams of {_RATE} Hz, {way}: delay of {len(late):,} events, 99th percentile"
    facts = f"median {duration(median)}; the server and PostgreSQL use {cores:.2f} cores"
    return Row(work, duration(worst), facts, target=verdict("< 1 s", worst < 1))


def _processor_seconds(server: Server) -> float:
    total = 0.0
    for process in server.process, *server.process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _seconds_an_append(sensors: lookalike.Collection, pieces: np.ndarray, read: Callable[[], object]) -> float:
    """Each waits for its commit, and the time ends once the monitor's state has been read."""
    began = time.perf_counter()
    with sensors.append_stream() as send:
        for piece in pieces:
            send({"a": piece})
    read()
    return (time.perf_counter() - began) / len(pieces)


def _live_profile(server: Server, name: str, values: np.ndarray, history: int) -> Row:
    peer, sensors = race_stumpi(values, history), server.grpc.create_collection("sensors")
    sensors.append("a", values[:history])
    live = sensors.create_live_profile("a", peer.options.window, threshold=peer.options.threshold)
    sensors.append("a", peer.pieces[: peer.peer_pieces].ravel())
    while live.info().behind:
        time.sleep(0.1)
    np.testing.assert_allclose(live.state(k=1).distances, peer.peer_distances, atol=1e-4)
    ours = _seconds_an_append(sensors, peer.pieces[peer.peer_pieces :], lambda: live.state(k=1))
    assert not live.info().behind
    server.grpc.drop_collection("sensors")
    work = f"live profile with events, {name}, {history:,} points, appends of {peer.pieces.shape[1]}, gRPC stream"
    return faster(work, ours, "stumpi at its best", peer.peer_seconds, 10)


def _sketch(server: Server, rows: np.ndarray) -> Row:
    with threadpool_limits(1, "blas"):
        peer = frequent_directions_seconds(rows) * _ROWS_AN_APPEND
    pieces = rows[: len(rows) - len(rows) % _ROWS_AN_APPEND].reshape(-1, _ROWS_AN_APPEND, rows.shape[1])
    sensors = server.grpc.create_collection("sensors")
    sensors.append("a", pieces[0])
    sketch = sensors.create_sketch("a", last=_SKETCH_LAST)
    sketch.state()
    ours = _seconds_an_append(sensors, pieces[1:], sketch.state)
    assert sketch_error(np.vstack(pieces)[-_SKETCH_LAST:], sketch.matrix()) <= 0.05
    server.grpc.drop_collection("sensors")
    work = f"default sketch, last {_SKETCH_LAST:,} of {rows.shape[1]} columns, {_ROWS_AN_APPEND:,} rows, stored too"
    return faster(work, ours, "numpy Frequent Directions, in process", peer)
