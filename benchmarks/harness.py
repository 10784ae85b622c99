"""A server in its own process, timing, and the table."""

import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import lookalike
from lookalike.model.local_server import running_server
from lookalike.storage.programs import find_programs

ROUNDS = 5
SPEED_HEADINGS = ("Work", "Lookalike", "Beside", "Ratio", "Target")
_LIBRARIES = (
    "numpy",
    "numba",
    "scipy",
    "faiss-cpu",
    "stumpy",
    "wildboar",
    "dtaidistance",
    "daisy-exact-search",
    "pyscamp",
    "tslearn",
    "pyarrow",
)
# Long enough for a library's idle threads to stop spinning.
_SETTLE_SECONDS = 0.3


class Setup(NamedTuple):
    folder: Path
    scale: float
    mitdb: Path


class Row(NamedTuple):
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""


class Server(NamedTuple):
    grpc: lookalike.Client
    rest: lookalike.Client
    process: psutil.Process
    start_seconds: float


@contextmanager
def serving(folder: Path, **variables: str) -> Iterator[Server]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOOKALIKE_")}
    environment["LOOKALIKE_POSTGRES_BIN"] = str(find_programs().folder)
    command = [
        sys.executable,
        "-m",
        "lookalike",
        "serve",
        "--data-dir",
        str(folder),
        "--port=0",
        "--grpc-port=0",
        "--log-level=warning",
    ]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment | variables) as process:
        try:
            process.stdout.readline()
            seconds = time.perf_counter() - started
            rest, grpc = (lookalike.connect(url, data_dir=folder) for url in running_server(folder))
            with rest, grpc:
                yield Server(grpc, rest, psutil.Process(process.pid), seconds)
        finally:
            process.terminate()


def wait_for_trees(collection: lookalike.Collection) -> None:
    while collection.info().index.merging:
        time.sleep(0.02)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


class Timing(NamedTuple):
    seconds: float  # the median
    answers: list[Any]


def race(rivals: Mapping[str, Callable[[Any], Any]], inputs: Sequence[Any], rounds: int = ROUNDS) -> dict[str, Timing]:
    """Call each rival once with each input. They take turns, so that a noisy moment falls on all of them."""
    runs: dict[str, list[tuple[float, Any]]] = {name: [] for name in rivals}
    step = -(-len(inputs) // rounds)
    for start in range(0, len(inputs), step):
        for name, call in rivals.items():
            time.sleep(_SETTLE_SECONDS)
            call(inputs[start - 1])  # Warm, but not on an input that is about to be timed.
            runs[name] += [timed(lambda: call(each)) for each in inputs[start : start + step]]  # noqa: B023
    return {
        name: Timing(statistics.median(seconds for seconds, _ in run), [answer for _, answer in run])
        for name, run in runs.items()
    }


def fastest(timings: Mapping[str, Timing], prefix: str) -> Timing:
    return min((timing for name, timing in timings.items() if name.startswith(prefix)), key=lambda t: t.seconds)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def verdict(target: str, met: bool) -> str:
    return target if met else f"{target}, **missed**"


def faster(work: str, ours: float, peer_name: str, peer: float, target: float | None = None) -> Row:
    goal = verdict(f"≥ {target:g}×", peer / ours >= target) if target else ""
    ratio = f"{peer / ours:.1f}× faster" if peer >= ours else f"{ours / peer:.2f}× the time"
    return Row(work, duration(ours), f"{peer_name} {duration(peer)}", ratio, goal)


def within(work: str, ours: float, base_name: str, base: float, target: float | None = None) -> Row:
    goal = verdict(f"≤ {target:g}×", ours / base <= target) if target else ""
    return Row(work, duration(ours), f"{base_name} {duration(base)}", f"{ours / base:.2f}× the time", goal)


def with_recall(peer_name: str, recall: float) -> str:
    return peer_name if recall == 1 else f"{peer_name} ({recall:.1%} recall)"


def print_table(rows: Iterable[Sequence[str]], headings: Sequence[str]) -> None:
    print()
    for row in chain([headings, ["---"] * len(headings)], rows):
        print(f"| {' | '.join(row)} |", flush=True)


def describe_machine() -> str:
    from llvmlite.binding import get_host_cpu_name

    libraries = ", ".join(f"{name} {found.version}" for name in _LIBRARIES for found in distributions(name=name))
    return (
        f"{os.cpu_count()} cores ({get_host_cpu_name()}), {psutil.virtual_memory().total >> 30} GiB, "
        f"Python {platform.python_version()}, PostgreSQL {find_programs().major}, {libraries}."
    )
