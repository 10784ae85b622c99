"""Every feature through each interface, on a tiny and a large collection, with data that nothing was tuned to."""

import itertools
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.signal import lfilter

import lookalike
from benchmarks import data
from benchmarks.harness import Server, Setup, duration, serving, timed, wait_for_trees

HEADINGS = ("Feature", "Tiny: gRPC", "REST", "command", "Large: gRPC", "REST", "command")

_SERIES, _SAMPLES = 1_000_000, 25_000_000
_TINY_SERIES, _TINY_SAMPLES = 100, 4000
_BLOCK, _RECORDINGS = 250_000, 4
# Analyses whose cost is quadratic get this much of the large collections.
_STRETCH, _PART = 50_000, 1000
_MOST_ROUNDS, _ENOUGH_SECONDS = 9, 0.5


class Feature(NamedTuple):
    call: Callable[[lookalike.Collection, lookalike.Collection, int], Any]  # on series, recordings, and a round
    command: str  # with {series}, {recordings}, {query} and {offset}


def ringing(seed: int, *shape: int) -> np.ndarray:
    """Rare knocks on a damped resonator, over a little noise."""
    rng = np.random.default_rng(seed)
    knocks = rng.standard_normal(shape, np.float32)
    knocks *= np.where(rng.random(shape, np.float32) < 0.02, np.float32(20), np.float32(1))
    return lfilter(np.float32([1]), np.float32([1, -1.95, 0.96]), knocks)


_QUERIES = ringing(0, 100, data.LENGTH)
_FILTER = {"lot": 0}
_offsets = itertools.count()


def _job(kind: str) -> Feature:
    # A new stretch each time, or a stored profile would answer.
    return Feature(
        lambda _, recordings, turn: getattr(recordings, kind)("0", 64, offset=next(_offsets), length=_STRETCH).result(),
        f"{kind} {{recordings}} 0 --window 64 --offset {{offset}} --length {_STRETCH}",
    )


_FEATURES = {
    "search": Feature(lambda series, _, turn: series.search(_QUERIES[turn]), "search {series} {query}"),
    "search, DTW": Feature(
        lambda series, _, turn: series.search(_QUERIES[turn], metric="dtw"), "search {series} {query} --metric dtw"
    ),
    "search, filtered": Feature(
        lambda series, _, turn: series.search(_QUERIES[turn], filter=_FILTER),
        'search {series} {query} --filter {{"lot":0}}',
    ),
    "search, weighted": Feature(lambda series, _, turn: series.search(_QUERIES[turn], weights=np.abs(_QUERIES[0])), ""),
    "search, 100 queries": Feature(lambda series, *_: series.search_many(_QUERIES), ""),
    "classify": Feature(
        lambda series, _, turn: series.classify(_QUERIES[turn], field="lot"), "classify {series} {query} --field lot"
    ),
    "match": Feature(lambda _, recordings, turn: recordings.match(_QUERIES[turn]), "match {recordings} {query}"),
    "match, DTW": Feature(
        lambda _, recordings, turn: recordings.match(_QUERIES[turn], metric="dtw", band=12),
        "match {recordings} {query} --metric dtw --band 12",
    ),
    "get": Feature(lambda series, *_: series.get("7"), "series get {series} 7"),
    "list a page": Feature(lambda series, *_: series.page(limit=100), "series list {series} --limit 100"),
    "count, filtered": Feature(lambda series, *_: series.count(_FILTER), 'series count {series} --filter {{"lot":0}}'),
    "overview of a recording": Feature(
        lambda _, recordings, turn: recordings.overview("0"), "series overview {recordings} 0"
    ),
    "upsert one": Feature(
        lambda series, _, turn: series.upsert(_QUERIES[-1:], ["new"]), "series upsert {series} new {query}"
    ),
    "update metadata": Feature(
        lambda series, _, turn: series.update_metadata(["7"], {"seen": turn}),
        'series update {series} 7 --metadata {{"seen":1}}',
    ),
    "append": Feature(
        lambda _, recordings, turn: recordings.append("1", _QUERIES[-1]), "series append {recordings} 1 {query}"
    ),
    "represent": Feature(
        lambda series, *_: series.represent(None, "haar", id="7"), "represent {query} --representation haar"
    ),
    "advise": Feature(lambda series, *_: series.advise(), "advise {series}"),
    **{
        kind: _job(kind)
        for kind in ("profile", "motifs", "discords", "regimes", "chains", "snippets", "density", "rules")
    },
    "cluster": Feature(
        lambda series, *_: series.cluster(5, filter=_FILTER).result(), 'cluster {series} -k 5 --filter {{"lot":0}}'
    ),
    "diagnose": Feature(lambda series, *_: series.diagnose().result(), "diagnose {series}"),
    "a watch and its events": Feature(
        lambda _, recordings, turn: list(recordings.create_watch("2", _QUERIES[turn], 1).events()), "events"
    ),
}


def run(setup: Setup) -> Iterator[list[str]]:
    np.save(query := setup.folder / "query.npy", _QUERIES[-1])
    sizes = {"tiny": (_TINY_SERIES, _TINY_SAMPLES), "large": (int(_SERIES * setup.scale), int(_SAMPLES * setup.scale))}
    with serving(folder := setup.folder / "server") as server:
        loads = [timed(lambda name=name: _store(server, name, *sizes[name]))[0] for name in sizes]
        yield [
            f"store {sizes['large'][0]:,} series and {sizes['large'][1]:,} samples",
            duration(loads[0]),
            "",
            "",
            duration(loads[1]),
            "",
            "",
        ]
        for title, feature in _FEATURES.items():
            yield [title, *(cell for name in sizes for cell in _cells(server, feature, name, folder, query))]
        yield ["the server's memory", "", "", "", f"{server.process.memory_info().rss / 1e9:.2f} GB", "", ""]


def _store(server: Server, name: str, count: int, samples: int) -> None:
    series, recordings = server.grpc.create_collection(name, data.LENGTH), server.grpc.create_collection(f"{name}-long")
    nearest, lots = np.inf, -(-count // _PART)
    for start in range(0, count, _BLOCK):
        rows = range(start, min(start + _BLOCK, count))
        block = ringing(1 + start, len(rows), data.LENGTH)
        series.upsert(block, rows, [{"lot": row % lots} for row in rows])
        products = data.normalised(block, np.float64) @ data.normalised(_QUERIES[:1], np.float64)[0]
        nearest = min(nearest, np.sqrt(2 * data.LENGTH - 2 * products.max()))
    for number in range(_RECORDINGS):
        recordings.append(str(number), ringing(number, samples // _RECORDINGS))
    wait_for_trees(series)
    if abs(series.search(_QUERIES[0], 1).matches[0].distance - nearest) > 1e-6:
        raise AssertionError("the search differs from brute force")


def _cells(server: Server, feature: Feature, name: str, folder: Path, query: Path) -> Iterator[str]:
    turns = iter(range(len(_QUERIES)))
    for client in (server.grpc, server.rest):
        collections = client.collection(name), client.collection(f"{name}-long")
        yield _median(lambda: feature.call(*collections, next(turns)))  # noqa: B023

    def command() -> None:
        fields = {"series": name, "recordings": f"{name}-long", "query": query, "offset": next(_offsets)}
        words = [word.format_map(fields) for word in feature.command.split()]
        subprocess.run(
            [sys.executable, "-m", "lookalike", *words, "--data-dir", folder], stdout=subprocess.DEVNULL, check=True
        )

    yield _median(command, warm=False) if feature.command else ""


def _median(call: Callable[[], Any], warm: bool = True) -> str:
    """The first call is left out, unless it is so slow that one is enough."""
    times = [timed(call)[0]]
    while warm and times[0] < 10 and len(times) < _MOST_ROUNDS and sum(times[1:]) < _ENOUGH_SECONDS:
        times.append(timed(call)[0])
    return duration(statistics.median(times[1:] or times))
