"""`lookalike ingest` of a large file, beside pyarrow's read of it and a bare COPY of its values."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import psycopg
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.bare_copy import copy_rows, encode_rows
from benchmarks.harness import Row, Setup, serving, timed, verdict, within
from lookalike.storage.cluster import PrivateCluster

_FILE_BYTES = 10**9
_MEMORY_BYTES = 10**9
_LENGTH = 256
_CHANNELS = 8
_VALUES_A_WRITE = 1 << 22
# A recording is copied in pieces that fill a page, as Lookalike keeps it.
_PIECE = 1000
# `getrusage` would count this process too, which the command starts as a copy of.
_PEAK_MEMORY = "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"


def run(setup: Setup) -> Iterator[Row]:
    for shape, make in ((f"series of {_LENGTH}", _rows), (f"a recording of {_CHANNELS} channels", _recording)):
        for kind in ("csv", "parquet"):
            path = setup.folder / f"data.{kind}"
            last = _write(path, make, int(_FILE_BYTES * setup.scale))
            peer = _read_and_copy(setup.folder / "round", path, _LENGTH if make is _rows else _PIECE)
            stored, searchable, memory = _ingest(setup.folder / "round", path, last, is_rows=make is _rows)
            work = f"{path.stat().st_size / 1e6:,.0f} MB of {'CSV' if kind == 'csv' else 'Parquet'}, {shape}"
            yield within(f"{work}, until stored", stored, "pyarrow and a bare COPY", peer)
            yield within(f"{work}, until a search answers", searchable, "pyarrow and a bare COPY", peer, 2)
            goal = verdict("< 1,000 MB", memory < _MEMORY_BYTES)
            yield Row(f"{work}, the client's peak memory", f"{memory / 1e6:,.0f} MB", target=goal)
            path.unlink()


def _rows(random: np.random.Generator, part: int) -> pa.Table:
    values = random.normal(size=(_VALUES_A_WRITE // _LENGTH, _LENGTH)).cumsum(axis=1).round(6)
    ids = pa.array([f"s{part}-{row}" for row in range(len(values))])
    return pa.table([ids, *values.T], ["id", *(f"t{position}" for position in range(_LENGTH))])


def _recording(random: np.random.Generator, part: int) -> pa.Table:
    values = random.normal(size=(_VALUES_A_WRITE // _CHANNELS, _CHANNELS)).cumsum(axis=0).round(6)
    times = np.datetime64("2024-01-01", "ms") + 4 * (part * len(values) + np.arange(len(values)))
    return pa.table([times, *values.T], ["time", *(f"lead {letter}" for letter in "abcdefgh"[:_CHANNELS])])


def _write(path: Path, make: Callable[[np.random.Generator, int], pa.Table], size: int) -> np.ndarray:
    """Return the last values written."""
    random = np.random.default_rng(0)
    table = make(random, part := 0)
    writer = pyarrow.csv.CSVWriter if path.suffix == ".csv" else pyarrow.parquet.ParquetWriter
    with writer(path, table.schema) as file:
        file.write_table(table)
        while path.stat().st_size < size:
            file.write_table(table := make(random, part := part + 1))
    return np.stack(table.columns[1:], axis=1)


def _afresh(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    os.sync()


def _read_and_copy(folder: Path, path: Path, piece: int) -> float:
    """Turning the table into COPY's rows is not timed."""
    _afresh(folder)
    read = pyarrow.csv.read_csv if path.suffix == ".csv" else pyarrow.parquet.read_table
    reading, table = timed(lambda: read(path))
    numbers = [column.to_numpy() for column in table.columns if column.type != pa.string()]
    values = np.stack([each.view(np.float64) for each in numbers], axis=int(piece == _LENGTH)).ravel()
    del table, numbers
    rows = encode_rows(values[: len(values) // piece * piece].view(f"V{8 * piece}"))
    with PrivateCluster(folder) as cluster, psycopg.connect(cluster.url, autocommit=True) as connection:
        connection.execute("CREATE TABLE bare (id bigint, data bytea)")
        connection.execute("ALTER TABLE bare ALTER data SET STORAGE PLAIN")
        return reading + timed(lambda: copy_rows(connection, "bare", rows))[0]


def _ingest(folder: Path, path: Path, last: np.ndarray, is_rows: bool) -> tuple[float, float, int]:
    """From the start of the command, in a process of its own."""
    _afresh(folder)
    program = f"from lookalike.cli.main import main\ntry: main()\nfinally: {_PEAK_MEMORY}"
    with serving(folder) as server:
        command = [sys.executable, "-c", program, "ingest", "data", str(path), "--data-dir", str(folder)]
        storing, done = timed(lambda: subprocess.run(command, capture_output=True, text=True, check=True))
        collection = server.grpc.collection("data")
        if is_rows:
            searching, found = timed(lambda: collection.search(last[-1], 1, with_values=True))
        else:
            query = last[-_LENGTH:, 0]
            searching, found = timed(lambda: collection.match(query, 1, channels="lead a", with_values=True))
    if not np.array_equal(found.matches[0].values, last[-1] if is_rows else query):
        raise AssertionError("the file's last values were not found")
    return storing, storing + searching, 1024 * int(done.stdout.split()[-1])
