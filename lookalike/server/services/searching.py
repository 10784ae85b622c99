"""Whole-series search."""

from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.index import search as index
from lookalike.index.candidates import Scope
from lookalike.index.segment import count_bits
from lookalike.index.view import View
from lookalike.kernels.devices import device_name
from lookalike.kernels.search import Rows
from lookalike.kernels.series import Floats
from lookalike.kernels.threads import THREADS, spread
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_ALIGNMENTS
from lookalike.model.search import OneQuery, Search, SearchMany, SearchOptions, SearchResult, SearchResults
from lookalike.server.attributes import Column
from lookalike.server.checks import Naming, checked_block, checked_query, checked_weights, no_such_field, no_such_series
from lookalike.server.context import Context
from lookalike.server.replicas import Indexes
from lookalike.server.replies import Budget, as_given, checked_band, extra_bytes, path_between, quota_of
from lookalike.server.series_replica import SeriesReplica
from lookalike.server.services.matching import search_unequal
from lookalike.storage.database import Connection
from lookalike.storage.fetch import Fetched, fetch, values_of
from lookalike.storage.keys import NO_KEYS, Keys, unpack_keys
from lookalike.storage.reads import keys_of_ids

# Raw values (queries, length[, channels]), or the ids of stored series.
Asked = NDArray[Any] | list[str]

# A block of queries shares one statement, and is what a thread takes at a time.
_BLOCK_QUERIES = 64
_BLOCK_RESULTS = 16_384
_NO_COLUMN = np.zeros(0, np.int32)


def search(context: Context, request: Search) -> SearchResult:
    asked = [request.id or ""] if request.query is None else request.query[None]
    return context.replicas.run(
        request.collection, lambda indexes: _search(indexes, request, asked, lambda _: "query")
    )[0]


def search_many(context: Context, request: SearchMany) -> SearchResults:
    asked = request.ids if request.queries is None or not len(request.queries) else request.queries
    results = context.replicas.run(
        request.collection, lambda indexes: _search(indexes, request, asked, "query {}".format)
    )
    return SearchResults(results=results)


def _search(indexes: Indexes, request: Search | SearchMany, asked: Asked, name: Naming) -> list[SearchResult]:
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

    if not isinstance(asked, list):
        settings = replica.settings
        if request.align and asked.shape[1] > replica.space.length:
            if asked.shape[1] - replica.space.length >= MAX_ALIGNMENTS:
                raise LimitExceededError(f"{name(0)} has more than {MAX_ALIGNMENTS} alignments, which is the limit")
            settings = settings.model_copy(update={"length": asked.shape[1]})
        asked = checked_block(settings, asked, name, "Use align for a longer query, or match to search inside series.")
    step = max(1, min(_BLOCK_QUERIES, _BLOCK_RESULTS // request.most_results, -(-len(asked) // THREADS)))
    step = 1 if request.align else step

    def search_block(start: int) -> list[SearchResult]:
        some = asked[start : start + step]
        return replica.answer(
            lambda connection, view: _Block(replica, connection, view, request).answer(some, weights, budget)
        )

    return [result for block in spread(search_block, range(0, len(asked), step)) for result in block]


class _Block:
    """Some queries, answered from one view."""

    def __init__(
        self, replica: SeriesReplica, connection: Connection, view: View, request: Search | SearchMany
    ) -> None:
        self._replica, self._connection, self._view, self._request = replica, connection, view, request
        self._space = space = replica.space
        self._band = checked_band(request, request.band_for(space.length), space.length, space.length, space.channels)

    def answer(self, asked: Asked, weights: Floats | None, budget: Budget) -> list[SearchResult]:
        request, space, most = self._request, self._space, self._request.most_results
        scopes, groups = self._scopes()
        if isinstance(asked, list):
            values, own_keys, kin = self._stored_queries(asked, scopes)
        else:
            values, own_keys, kin = asked, np.full(len(asked), -1), np.zeros(len(asked), np.int32)
        quota, radius = quota_of(request, groups)
        question = index.Question(values, own_keys, kin, radius, quota, self._band, weights)
        offsets: list[int] = []
        if request.align:
            answers, offsets = index.search_aligned(space, scopes, question, self._read)
        else:
            answers = index.search(space, scopes, question, self._read)

        records = [record for hits in answers.hits for _, record, _ in hits[:most]]
        extra = extra_bytes(request, space.length, space.channels)
        budget.spend(len(records), sum([len(id_) + len(metadata) + extra for id_, metadata, _ in records]))
        data = iter(self._fetch(unpack_keys(b"".join([key for *_, key in records])))[1] if extra else ())
        share = 1000 / len(answers.hits)
        common = {
            "series": self._view.live,
            "admitted": sum([scope.admitted for scope in scopes]),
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
            for match, offset in zip(matches, offsets, strict=False):
                match["offset"] = offset
            for match in matches if extra else ():
                self._add_extras(match, values[query], next(data))
            stats = common | {
                "leaves_read": answers.leaves_read[query],
                "code_reads": answers.codes_read[query],
                "raw_reads": answers.raw_reads[query],
            }
            result = {"matches": matches, "truncated": len(hits) > most, "version": self._view.version, "stats": stats}
            results.append(SearchResult.model_validate(result))
        return results

    def _fetch(self, keys: Keys) -> tuple[list[Fetched], list[bytes]]:
        return fetch(self._connection, self._replica.id, self._view.token, keys)

    def _read(self, keys: Keys) -> tuple[list[Fetched], NDArray[Any]]:
        records, data = self._fetch(keys)
        return records, values_of(data, self._space.size)

    def _scopes(self) -> tuple[list[Scope], int]:
        """What the request admits from each segment, and the number of groups."""
        request, attributes, parts = self._request, self._replica.attributes, self._view.parts
        admitted, counts = [part.alive for part in parts], [part.live for part in parts]
        if request.filter:
            masks = attributes.masks(self._connection, self._view, request.filter)
            admitted = [alive & mask for alive, mask in zip(admitted, masks, strict=True)]
            counts = list(map(count_bits, admitted))
        (groups, distinct), (kin, _) = (
            attributes.columns(self._connection, self._view, field) if field else ([_NO_COLUMN] * len(parts), 1)
            for field in (request.group_by, request.exclude_same)
        )
        scopes = [
            Scope(part.segment, Rows(part.segment.keys, admitted[i], groups[i], kin[i]), counts[i])
            for i, part in enumerate(parts)
        ]
        return scopes, distinct

    def _stored_queries(self, ids: list[str], scopes: list[Scope]) -> tuple[NDArray[Any], Keys, Column]:
        key_of = keys_of_ids(self._connection, self._replica.id, ids)
        if missing := [series_id for series_id in ids if series_id not in key_of]:
            self._fetch(NO_KEYS)  # If the view is stale, the name may stand for a collection that has the series.
            raise no_such_series(missing[0], self._request.collection)
        keys, kin = np.array([key_of[series_id] for series_id in ids]), np.zeros(len(ids), np.int32)
        values = self._read(keys)[1].reshape(len(ids), self._space.length, -1)
        if field := self._request.exclude_same:
            for scope in scopes:
                slots, here = scope.segment.slots_of(keys)
                kin[here] = scope.rows.kin[slots]
            if not kin.all():
                raise no_such_field(ids[kin.argmin()], field)
        return values, keys, kin

    def _add_extras(self, match: dict[str, Any], query: NDArray[Any], data: bytes) -> None:
        space, offset = self._space, match.get("offset", 0)
        values = values_of([data], space.size).reshape(space.length, -1)
        if self._request.with_values:
            match["values"] = as_given(values)
        if self._request.with_path:
            (window,), (other,) = space.prepare(query[offset : offset + space.length]), space.prepare(values)
            match["path"] = [(offset + i, j) for i, j in path_between(window, other, self._band)]
