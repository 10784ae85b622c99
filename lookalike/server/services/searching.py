"""Whole-series search."""

from typing import Any

import orjson
from numpy.typing import NDArray

from lookalike.index.space import Space
from lookalike.kernels.devices import device_name
from lookalike.kernels.threads import THREADS, spread
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_ALIGNMENTS, MAX_BATCH_RESULTS
from lookalike.model.search import OneQuery, Search, SearchMany, SearchOptions, SearchResult, SearchResults
from lookalike.server.blocks import Asked, Block, Found, find
from lookalike.server.checks import Naming, checked_block, checked_query, checked_weights
from lookalike.server.context import Context
from lookalike.server.replicas import Indexes
from lookalike.server.replies import Budget, as_given, checked_band, extra_bytes, path_between
from lookalike.server.series_replica import SeriesReplica
from lookalike.server.services.matching import search_unequal
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection
from lookalike.storage.fetch import fetch, values_of
from lookalike.storage.keys import NO_KEYS, unpack_keys

# A block of queries shares one statement, and is what a thread takes at a time.
_BLOCK_QUERIES = 64
_BLOCK_RESULTS = 16_384


def search(context: Context, request: Search) -> SearchResult:
    asked = [request.id or ""] if request.query is None else request.query[None]
    return context.replicas.run(
        request.collection, lambda indexes: _search(context, indexes, request, asked, lambda _: "query")
    )[0]


def search_many(context: Context, request: SearchMany) -> SearchResults:
    asked = request.ids if request.queries is None or not len(request.queries) else request.queries
    results = context.replicas.run(
        request.collection, lambda indexes: _search(context, indexes, request, asked, "query {}".format)
    )
    return SearchResults(results=results)


def _search(
    context: Context, indexes: Indexes, request: Search | SearchMany, asked: Asked, name: Naming
) -> list[SearchResult]:
    replica, budget = indexes.series, Budget()
    weights = None if request.weights is None else checked_weights(indexes.recordings.settings, request.weights)
    if replica is None:
        if request.align:
            raise InvalidInputError("align is for a collection with a length; use match to search inside series")
        options = {field: getattr(request, field) for field in SearchOptions.model_fields}
        each = [
            {"id": one} if isinstance(one, str) else {"query": checked_query(one, name(row))}
            for row, one in enumerate(asked)
        ]
        return spread(
            lambda one: search_unequal(indexes.recordings, OneQuery.model_construct(**options, **one), budget), each
        )

    is_plain = request.max_distance is None and not (request.filter or request.group_by or request.exclude_same)
    if is_plain and len(asked) * request.most_results > MAX_BATCH_RESULTS:
        # The reply's size is then known beforehand, so one that is too large is refused before any work.
        stored = context.database.read(lambda connection: find_collection(connection, request.collection)).size
        Budget().spend(len(asked) * min(request.most_results, stored - isinstance(asked, list)), 0)

    space = replica.space
    if not isinstance(asked, list):
        settings = replica.settings
        if request.align and asked.shape[1] > space.length:
            if asked.shape[1] - space.length >= MAX_ALIGNMENTS:
                raise LimitExceededError(f"{name(0)} has more than {MAX_ALIGNMENTS} alignments, which is the limit")
            settings = settings.model_copy(update={"length": asked.shape[1]})
        asked = checked_block(settings, asked, name, "Use align for a longer query, or match to search inside series.")
    threads = 1 if indexes.sharded else THREADS
    step = max(1, min(_BLOCK_QUERIES, _BLOCK_RESULTS // request.most_results, -(-len(asked) // threads)))
    step = 1 if request.align else step

    # What a worker is sent holds only its block's queries.
    bare = request.model_copy(update={"query": None} if isinstance(request, Search) else {"queries": None, "ids": []})
    band = checked_band(request, request.band_for(space.length), space.length, space.length, space.channels)

    def search_block(start: int) -> list[SearchResult]:
        block = Block(bare, asked[start : start + step], band, weights)

        def reply(connection: Connection, found: Found) -> list[SearchResult]:
            return _results(replica, connection, block, found, budget)

        if indexes.sharded:
            return context.replicas.shards.search(replica, block, reply)
        return replica.answer(
            lambda connection, view: reply(connection, find(replica, replica.attributes, connection, view, block))
        )

    starts = range(0, len(asked), step)
    blocks = map(search_block, starts) if indexes.sharded else spread(search_block, starts)
    return [result for block in blocks for result in block]


def _results(
    replica: SeriesReplica, connection: Connection, block: Block, found: Found, budget: Budget
) -> list[SearchResult]:
    request, space, answers, most = block.request, replica.space, found.answers, block.request.most_results
    records = [record for hits in answers.hits for _, record, _ in hits[:most]]
    extra = extra_bytes(request, space.length, space.channels)
    budget.spend(len(records), sum([len(id_) + len(metadata) + extra for id_, metadata, _ in records]))
    keys = unpack_keys(b"".join([key for *_, key in records])) if extra else NO_KEYS
    data = iter(fetch(connection, replica.id, found.token, keys)[1] if extra else ())
    share = 1000 / len(answers.hits)
    common = {
        "series": found.series,
        "admitted": found.admitted,
        "index_ms": answers.index_seconds * share,
        "fetch_ms": answers.fetch_seconds * share,
        "verify_ms": answers.verify_seconds * share,
        "device": device_name(answers.card_reads),
    }
    results = []
    for query, hits in enumerate(answers.hits):
        matches = [
            {"id": record[0], "distance": distance, "metadata": orjson.loads(record[1])}
            for distance, record, _ in hits[:most]
        ]
        for match in matches if request.align else ():
            match["offset"] = found.offsets[match["id"]]
        for match in matches if extra else ():
            _add_extras(match, space, block, found.queries[query], next(data))
        stats = common | {
            "leaves_read": answers.leaves_read[query],
            "code_reads": answers.codes_read[query],
            "raw_reads": answers.raw_reads[query],
        }
        result = {"matches": matches, "truncated": len(hits) > most, "version": found.version, "stats": stats}
        results.append(SearchResult.model_validate(result))
    return results


def _add_extras(match: dict[str, Any], space: Space, block: Block, query: NDArray[Any], data: bytes) -> None:
    offset, values = match.get("offset", 0), values_of([data], space.size).reshape(space.length, -1)
    if block.request.with_values:
        match["values"] = as_given(values)
    if block.request.with_path:
        (window,), (other,) = space.prepare(query[offset : offset + space.length]), space.prepare(values)
        match["path"] = [(offset + i, j) for i, j in path_between(window, other, block.band)]
