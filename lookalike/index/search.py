"""Filter, then verify: exact answers from an index and a function that fetches raw values."""

from collections import Counter
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lookalike.index.candidates import Scope, find_candidates
from lookalike.index.space import Space
from lookalike.kernels.candidates import Quota
from lookalike.kernels.search import CODES_READ, LEAVES_READ, Queries
from lookalike.kernels.series import pair_distances
from lookalike.kernels.tree import Slots

# Whatever the caller wants back with a hit. It begins with the series' id, so it breaks ties.
Record = TypeVar("Record", bound=tuple[Any, ...])

# Keys to their records and their values (series, length, channels), in the same order.
Fetch = Callable[[Slots], tuple[Sequence[Record], NDArray[Any]]]

# Bounds the memory of a search that the index cannot narrow, such as one among a million equal series.
_FETCH_VALUES = 1 << 20


class Question(NamedTuple):
    values: NDArray[Any]  # (queries, length[, channels]), raw
    own_keys: Slots  # the stored series that each query is, or -1
    kin: NDArray[np.int32]  # the value that each query leaves out, where scopes have `kin`
    max_distance: float
    quota: Quota


class Answers(NamedTuple, Generic[Record]):
    hits: list[list[tuple[float, Record, int]]]  # for each query, nearest first: distance, record, group
    leaves_read: list[int]
    codes_read: list[int]
    raw_reads: list[int]
    index_seconds: float
    fetch_seconds: float
    verify_seconds: float


def search(space: Space, scopes: Sequence[Scope], question: Question, fetch: Fetch[Record]) -> Answers[Record]:
    """`fetch` is called at least once, even for no keys, so that it can check the index's version."""
    started = perf_counter()
    series, quota = space.prepare(question.values), question.quota
    count = len(series)
    radii, work = np.full(count, question.max_distance), np.zeros((count, 3), np.int64)
    candidates = find_candidates(scopes, series, Queries(question.own_keys, question.kin, radii, work), quota)
    filtered = perf_counter()

    hits: list[list[tuple[float, Record, int]]] = [[] for _ in range(count)]
    raw_reads, fetch_seconds = [0] * count, 0.0
    step = max(1, _FETCH_VALUES // space.size)
    for start in range(0, max(1, len(candidates)), step):
        piece = candidates[start : start + step]
        before = perf_counter()
        records, values = fetch(piece["key"])
        fetch_seconds += perf_counter() - before
        query_of = piece["query"].astype(np.int64)
        rows = space.prepare(values).reshape(-1, space.size)
        distances = pair_distances(series.reshape(count, -1), rows, query_of, np.arange(len(piece)))
        verified = zip(distances.tolist(), records, piece["group"].tolist(), strict=True)
        for query, hit in zip(query_of.tolist(), verified, strict=True):
            raw_reads[query] += 1
            if hit[0] <= question.max_distance:
                hits[query].append(hit)
                if len(hits[query]) > 2 * quota.k + step:
                    hits[query] = _best(hits[query], quota)
    hits = [_best(each, quota) for each in hits]
    leaves_read, codes_read = work[:, LEAVES_READ].tolist(), work[:, CODES_READ].tolist()
    verify_seconds = perf_counter() - filtered - fetch_seconds
    return Answers(hits, leaves_read, codes_read, raw_reads, filtered - started, fetch_seconds, verify_seconds)


def _best(hits: list[tuple[float, Record, int]], quota: Quota) -> list[tuple[float, Record, int]]:
    hits.sort()
    if quota.per_group >= quota.k:
        return hits[: quota.k]
    taken: Counter[int] = Counter()
    best = []
    for hit in hits:
        taken[hit[2]] += 1
        if taken[hit[2]] <= quota.per_group:
            best.append(hit)
    return best[: quota.k]
