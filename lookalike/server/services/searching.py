"""Whole-series search."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.index.candidates import Scope
from lookalike.index.search import Answers, Question
from lookalike.index.search import search as search_index
from lookalike.index.segment import count_bits
from lookalike.index.view import View
from lookalike.kernels.candidates import Quota
from lookalike.kernels.search import Rows
from lookalike.kernels.threads import THREADS, spread
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError, NotFoundError
from lookalike.model.limits import MAX_BATCH_RESULTS, MAX_REPLY_BYTES
from lookalike.model.search import Search, SearchMany, SearchOptions, SearchResult, SearchResults
from lookalike.server.attributes import Column
from lookalike.server.checks import checked_block, no_such_series
from lookalike.server.context import Context
from lookalike.server.replica import ReplacedError, Replica
from lookalike.server.services.reading import as_given
from lookalike.storage.database import Connection
from lookalike.storage.fetch import Fetched, fetch, values_of
from lookalike.storage.keys import NO_KEYS, Keys
from lookalike.storage.reads import keys_of_ids

Result = TypeVar("Result")

# Raw values (queries, length, channels), or the ids of stored series.
Asked = NDArray[Any] | list[str]

# A block of queries shares one statement, and is what a thread takes at a time.
_BLOCK_QUERIES = 64
_BLOCK_RESULTS = 16_384
_NO_COLUMN = np.zeros(0, np.int32)


def search(context: Context, request: Search) -> SearchResult:
    def run(replica: Replica) -> SearchResult:
        asked: Asked = [request.id or ""]
        if request.query is not None:
            asked = checked_block(replica.settings, request.query[None], lambda _: "query")
        return _search_block(replica, request, asked, _Budget())[0]

    return _on_replica(context, request.collection, run)


def search_many(context: Context, request: SearchMany) -> SearchResults:
    def run(replica: Replica) -> SearchResults:
        asked: Asked = request.ids
        if request.queries is not None and len(request.queries):
            asked = checked_block(replica.settings, request.queries, lambda row: f"query {row}")
        step = max(1, min(_BLOCK_QUERIES, _BLOCK_RESULTS // request.most_results, -(-len(asked) // THREADS)))
        budget = _Budget()
        blocks = spread(
            lambda start: _search_block(replica, request, asked[start : start + step], budget),
            range(0, len(asked), step),
        )
        return SearchResults(results=[result for block in blocks for result in block])

    return _on_replica(context, request.collection, run)


def _on_replica(context: Context, name: str, run: Callable[[Replica], Result]) -> Result:
    """The collection is looked up only if the one last known by that name fails the request."""
    replica = context.replicas.known(name) or context.replicas.current(name)
    while True:
        try:
            return run(replica)
        except (ReplacedError, InvalidInputError, NotFoundError) as error:
            tried, replica = replica, context.replicas.current(name)
            if replica is tried and not isinstance(error, ReplacedError):
                raise


class _Budget:
    """What one reply may hold."""

    def __init__(self) -> None:
        self._matches = self._bytes = 0

    def spend(self, records: list[Fetched], with_values: bool) -> None:
        self._matches += len(records)
        self._bytes += sum([len(id_) + len(metadata) + len(data) * with_values for id_, metadata, data in records])
        if self._matches > MAX_BATCH_RESULTS or self._bytes > MAX_REPLY_BYTES:
            raise LimitExceededError(
                f"the reply would pass the limit of {MAX_BATCH_RESULTS} matches or {MAX_REPLY_BYTES} bytes; "
                "ask for fewer, or send fewer queries at a time"
            )


def _search_block(replica: Replica, options: SearchOptions, asked: Asked, budget: _Budget) -> list[SearchResult]:
    def work(connection: Connection, view: View) -> tuple[Answers[Fetched], View, list[Scope]]:
        def read(keys: Keys) -> tuple[list[Fetched], NDArray[Any]]:
            rows = fetch(connection, replica.id, view.token, keys)
            return rows, values_of(rows, replica.space.size)

        scopes, groups = _scopes(replica, connection, view, options)
        # One more than the limit shows whether a range was cut.
        k = options.most_results + (options.k is None and options.max_distance is not None)
        quota = Quota(k, (options.per_group or 1) if options.group_by else k, groups)
        radius = math.inf if options.max_distance is None else options.max_distance
        own_keys, kin = np.full(len(asked), -1), np.zeros(len(asked), np.int32)
        if isinstance(asked, list):
            key_of = keys_of_ids(connection, replica.id, asked)
            if missing := [series_id for series_id in asked if series_id not in key_of]:
                read(NO_KEYS)
                raise no_such_series(missing[0], options.collection)
            own_keys = np.array([key_of[series_id] for series_id in asked])
            values = read(own_keys)[1]
            if options.exclude_same:
                kin = _kin_of(scopes, own_keys, asked, options.exclude_same)
        else:
            values = asked
        question = Question(values, own_keys, kin, radius, quota)
        return search_index(replica.space, scopes, question, read), view, scopes

    answers, view, scopes = replica.answer(work)
    budget.spend([hit[1] for hits in answers.hits for hit in hits], options.with_values)
    return _results(replica, options, answers, view, sum([scope.admitted for scope in scopes]))


def _scopes(replica: Replica, connection: Connection, view: View, options: SearchOptions) -> tuple[list[Scope], int]:
    """What the options admit from each segment, and the number of groups."""
    parts = view.parts
    admitted, counts = [part.alive for part in parts], [part.live for part in parts]
    if options.filter:
        masks = replica.attributes.masks(connection, view, options.filter)
        admitted = [alive & mask for alive, mask in zip(admitted, masks, strict=True)]
        counts = list(map(count_bits, admitted))

    def columns(name: str | None) -> tuple[list[Column], int]:
        if name is None:
            return [_NO_COLUMN] * len(parts), 1
        field = replica.attributes.field(name, view)
        return field.columns(connection, view), field.distinct

    (groups, distinct), (kin, _) = columns(options.group_by), columns(options.exclude_same)
    scopes = [
        Scope(part.segment, Rows(part.segment.keys, admitted[i], groups[i], kin[i]), counts[i])
        for i, part in enumerate(parts)
    ]
    return scopes, distinct


def _kin_of(scopes: list[Scope], keys: Keys, ids: list[str], field: str) -> Column:
    kin = np.zeros(len(keys), np.int32)
    for scope in scopes:
        slots, here = scope.segment.slots_of(keys)
        kin[here] = scope.rows.kin[slots]
    if not kin.all():
        raise InvalidInputError(f"exclude_same: series {quoted(ids[kin.argmin()])} has no field {quoted(field)}")
    return kin


def _results(
    replica: Replica, options: SearchOptions, answers: Answers[Fetched], view: View, admitted: int
) -> list[SearchResult]:
    space, most = replica.space, options.most_results
    share = 1000 / len(answers.hits)
    common = {
        "series": sum([part.live for part in view.parts]),
        "admitted": admitted,
        "index_ms": answers.index_seconds * share,
        "fetch_ms": answers.fetch_seconds * share,
        "verify_ms": answers.verify_seconds * share,
    }
    results = []
    for query, hits in enumerate(answers.hits):
        matches = [
            {"id": record[0], "distance": distance, "metadata": orjson.loads(record[1])}
            for distance, record, _ in hits[:most]
        ]
        if options.with_values:
            for match, (_, record, _) in zip(matches, hits, strict=False):
                match["values"] = as_given(values_of([record], space.size).reshape(-1, space.channels))
        stats = common | {
            "leaves_read": answers.leaves_read[query],
            "code_reads": answers.codes_read[query],
            "raw_reads": answers.raw_reads[query],
        }
        result = {"matches": matches, "truncated": len(hits) > most, "version": view.version, "stats": stats}
        results.append(SearchResult.model_validate(result))
    return results
