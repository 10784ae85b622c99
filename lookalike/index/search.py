"""Filter, then verify: exact answers from an index and a function that fetches raw values."""

from collections import Counter
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lookalike.index.candidates import Scope, find_candidates
from lookalike.index.space import Space
from lookalike.kernels.candidates import Quota
from lookalike.kernels.card_pairs import contenders, doubt, rough_distances, still_useful
from lookalike.kernels.devices import Card, current_card
from lookalike.kernels.dtw import pair_dtw
from lookalike.kernels.search import CODES_READ, LEAVES_READ, Queries
from lookalike.kernels.series import Floats, pair_distances
from lookalike.kernels.tree import Slots

# Whatever the caller wants back with a hit. It begins with the series' id, so it breaks ties.
Record = TypeVar("Record", bound=tuple[Any, ...])

# Keys to their records and their values (series, length, channels), in the same order.
Fetch = Callable[[Slots], tuple[Sequence[Record], NDArray[Any]]]

# Bounds the memory of a search that the index cannot narrow, such as one among a million equal series.
_FETCH_VALUES = 1 << 20
_WINDOWS_A_STEP = 64


class Question(NamedTuple):
    values: NDArray[Any]  # (queries, length[, channels]), raw
    own_keys: Slots  # the stored series that each query is, or -1
    kin: NDArray[np.int32]  # the value that each query leaves out, where scopes have `kin`
    max_distance: float
    quota: Quota
    band: int | None = None  # for DTW
    weights: Floats | None = None  # (channels, length), for Euclidean distance


class Answers(NamedTuple, Generic[Record]):
    hits: list[list[tuple[float, Record, int]]]  # for each query, nearest first: distance, record, group
    leaves_read: list[int]
    codes_read: list[int]
    raw_reads: list[int]
    index_seconds: float
    fetch_seconds: float
    verify_seconds: float
    card_reads: int = 0  # of all the raw reads, those that the card measured


def search(space: Space, scopes: Sequence[Scope], question: Question, fetch: Fetch[Record]) -> Answers[Record]:
    """`fetch` is called at least once, even for no keys, so that it can check the index's version."""
    started = perf_counter()
    series, quota = space.prepare(question.values), question.quota
    count = len(series)
    radii, work = np.full(count, question.max_distance), np.zeros((count, 3), np.int64)
    candidates = find_candidates(
        scopes, series, Queries(question.own_keys, question.kin, radii, work), quota, question.band, question.weights
    )
    filtered = perf_counter()

    hits: list[list[tuple[float, Record, int]]] = [[] for _ in range(count)]
    raw_reads, fetch_seconds, card, card_reads = [0] * count, 0.0, current_card(), 0
    step = max(1, _FETCH_VALUES // space.size)
    for start in range(0, max(1, len(candidates)), step):
        piece = candidates[start : start + step]
        before = perf_counter()
        records, values = fetch(piece["key"])
        fetch_seconds += perf_counter() - before
        query_of, rows = piece["query"].astype(np.int64), space.prepare(values)
        if card and (near := _screened(card, series, rows, query_of, piece["group"], question)) is not None:
            distances, card_reads = np.full(len(rows), np.nan), card_reads + len(rows)
            distances[near] = _measured(series, rows[near], query_of[near], question, space.normalize)
            card = still_useful(card, len(rows), len(near))
        else:
            distances = _measured(series, rows, query_of, question, space.normalize)
        verified = zip(distances.tolist(), records, piece["group"].tolist(), strict=True)
        for query, hit in zip(query_of.tolist(), verified, strict=True):
            raw_reads[query] += 1
            if hit[0] <= question.max_distance:
                hits[query].append(hit)
                if len(hits[query]) > 2 * quota.k + step:
                    hits[query] = best_hits(hits[query], quota)
    hits = [best_hits(each, quota) for each in hits]
    leaves_read, codes_read = work[:, LEAVES_READ].tolist(), work[:, CODES_READ].tolist()
    verify_seconds = perf_counter() - filtered - fetch_seconds
    seconds = filtered - started, fetch_seconds, verify_seconds
    return Answers(hits, leaves_read, codes_read, raw_reads, *seconds, card_reads)


def _measured(queries: Floats, rows: Floats, query_of: Slots, question: Question, normalized: bool) -> Floats:
    if question.weights is None:
        return true_distances(queries, rows, query_of, question.band, normalized)
    return np.asarray(np.sqrt(((rows - queries[query_of]) ** 2 * question.weights).sum(axis=(1, 2))))


def _screened(
    card: Card, queries: Floats, rows: Floats, query_of: Slots, groups: Slots, question: Question
) -> Slots | None:
    """The rows that the card cannot rule out; or None where the CPU should measure them all."""
    if card.always and question.weights is not None:
        queries, rows = queries * np.sqrt(question.weights), rows * np.sqrt(question.weights)
    rough = rough_distances(card, queries, rows, query_of, question.band, question.quota.k * len(queries))
    if rough is None:
        return None
    doubts = doubt(rough, queries[0].size, np.abs(queries).max())
    return contenders(rough, doubts, query_of, groups, question.quota, question.max_distance)


def true_distances(queries: Floats, rows: Floats, query_of: Slots, band: int | None, normalized: bool) -> Floats:
    """From each row to its query, in float64. Both are prepared, as (series, channels, length)."""
    size, length, row_of = queries[0].size, rows.shape[2], np.arange(len(rows))
    distances: Floats
    if band is None:
        distances = pair_distances(queries.reshape(-1, size), rows.reshape(-1, size), query_of, row_of)
    else:
        distances = pair_dtw(queries, rows, query_of, row_of, band)
    if normalized and queries.shape[2] == length and np.count_nonzero(queries) <= queries.size - size:
        # From a flat query every channel is at 0 or √length exactly, so ids break the ties, not rounding.
        flat = np.count_nonzero(queries, axis=(1, 2))[query_of] == 0
        distances[flat] = np.sqrt(length * np.rint(distances[flat] ** 2 / length))
    return distances


def best_hits(hits: list[tuple[float, Record, int]], quota: Quota) -> list[tuple[float, Record, int]]:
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


def side_by_side(each: Sequence[Answers[Record]]) -> Answers[Record]:
    """The work, with no hits, of searches for the same queries that ran at once. The times are the slowest's."""
    slowest = max(each, key=lambda answers: answers.index_seconds + answers.fetch_seconds + answers.verify_seconds)
    counts = np.sum([(answers.leaves_read, answers.codes_read, answers.raw_reads) for answers in each], axis=0).tolist()
    card_reads = sum(answers.card_reads for answers in each)
    return slowest._replace(
        hits=[], leaves_read=counts[0], codes_read=counts[1], raw_reads=counts[2], card_reads=card_reads
    )


def search_aligned(
    space: Space, scopes: Sequence[Scope], question: Question, fetch: Fetch[Record]
) -> tuple[Answers[Record], list[int]]:
    """For one query that is longer than the series: each series at the window of the query that suits it best.

    Also gives each hit's window. Whatever is in the answer is also in the answer for its own best window.
    """
    windows = sliding_window_view(question.values[0], space.length, axis=0).mT
    # The middle goes first, alone: it is likely to be good, and its radius then prunes for the others.
    offsets = sorted(range(len(windows)), key=lambda offset: abs(2 * offset + 1 - len(windows)))
    step = max(1, min(_WINDOWS_A_STEP, _FETCH_VALUES // space.size))
    best: dict[Any, tuple[float, int, Record, int]] = {}
    hits: list[tuple[float, Record, int]] = []
    steps: list[Answers[Record]] = []
    for some in (offsets[:1], *(offsets[start : start + step] for start in range(1, len(offsets), step))):
        radius = hits[-1][0] if len(hits) == question.quota.k else question.max_distance
        own_keys, kin = question.own_keys.repeat(len(some)), question.kin.repeat(len(some))
        own = question._replace(values=windows[some], own_keys=own_keys, kin=kin, max_distance=radius)
        steps.append(search(space, scopes, own, fetch))
        for offset, found in zip(some, steps[-1].hits, strict=True):
            for distance, record, group in found:
                best[record[0]] = min(entry := (distance, offset, record, group), best.get(record[0], entry))
        hits = best_hits([(distance, record, group) for distance, _, record, group in best.values()], question.quota)
        steps[-1].hits.clear()
    _, *counts, index_seconds, fetch_seconds, verify_seconds, card_reads = zip(*steps, strict=True)
    leaves_read, codes_read, raw_reads = ([sum(map(sum, each))] for each in counts)
    seconds = sum(index_seconds), sum(fetch_seconds), sum(verify_seconds)
    totals = Answers([hits], leaves_read, codes_read, raw_reads, *seconds, sum(card_reads))
    return totals, [best[record[0]][1] for _, record, _ in hits]
