"""The nearest series to a block of queries: in one view, and among what several views have found."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index import search as index
from lookalike.index.candidates import Scope
from lookalike.index.segment import count_bits
from lookalike.index.view import View
from lookalike.kernels.search import Rows
from lookalike.kernels.series import Floats
from lookalike.model.search import Search, SearchMany
from lookalike.server.attributes import Attributes, Column, Field
from lookalike.server.checks import no_such_field, no_such_series
from lookalike.server.replies import quota_of
from lookalike.server.series_replica import SeriesReplica
from lookalike.storage.database import Connection
from lookalike.storage.fetch import Fetched, fetch, values_of
from lookalike.storage.keys import NO_KEYS, Keys
from lookalike.storage.reads import keys_of_ids

# Raw values (queries, length[, channels]), or the ids of stored series.
Asked = NDArray[Any] | list[str]

_NO_COLUMN = np.zeros(0, np.int32)


class Block(NamedTuple):
    """Some of a request's queries, checked."""

    request: Search | SearchMany
    asked: Asked
    band: int | None
    weights: Floats | None


class Found(NamedTuple):
    answers: index.Answers[Fetched]
    queries: NDArray[Any]  # raw
    offsets: dict[bytes, int]  # by id, with `align`
    groups: dict[int, bytes]  # the value that each of the hits' groups stands for, with `group_by`
    series: int
    admitted: int
    version: int
    token: int


def find(replica: SeriesReplica, attributes: Attributes, connection: Connection, view: View, block: Block) -> Found:
    return _Finder(replica, attributes, connection, view, block).find()


def merged(block: Block, each: Sequence[Found]) -> Found:
    """Of views that have no series in common. Whatever is in the answer is also in the answer for its own view."""
    quota, _ = quota_of(block.request, 1)
    numbers: dict[bytes | None, int] = {}
    hits = [
        index.best_hits(
            [
                (distance, record, numbers.setdefault(found.groups.get(group), len(numbers)))
                for found in each
                for distance, record, group in found.answers.hits[query]
            ],
            quota,
        )
        for query in range(len(block.asked))
    ]
    return each[0]._replace(
        answers=index.side_by_side([found.answers for found in each])._replace(hits=hits),
        offsets={series_id: offset for found in each for series_id, offset in found.offsets.items()},
        groups={number: value for value, number in numbers.items() if value},
        series=sum(found.series for found in each),
        admitted=sum(found.admitted for found in each),
    )


class _Finder:
    def __init__(
        self, replica: SeriesReplica, attributes: Attributes, connection: Connection, view: View, block: Block
    ) -> None:
        self._collection, self._space, self._attributes = replica.id, replica.space, attributes
        self._connection, self._view, self._block, self._request = connection, view, block, block.request

    def find(self) -> Found:
        request, asked, band, weights = self._block
        view = self._view
        grouped = self._attributes.field(view, request.group_by) if request.group_by else None
        related = self._attributes.field(view, request.exclude_same) if request.exclude_same else None
        scopes = self._scopes(grouped, related)
        if isinstance(asked, list):
            values, own_keys, kin = self._stored_queries(asked, scopes, related)
        else:
            values, own_keys, kin = asked, np.full(len(asked), -1), np.zeros(len(asked), np.int32)
        quota, radius = quota_of(request, grouped.distinct if grouped else 1)
        question = index.Question(values, own_keys, kin, radius, quota, band, weights)
        if request.align:
            answers, windows = index.search_aligned(self._space, scopes, question, self._read)
            offsets = {record[0]: window for (_, record, _), window in zip(answers.hits[0], windows, strict=True)}
        else:
            answers, offsets = index.search(self._space, scopes, question, self._read), {}
        groups = {group: grouped.values[group] for hits in answers.hits for *_, group in hits} if grouped else {}
        admitted = sum([scope.admitted for scope in scopes])
        return Found(answers, values, offsets, groups, view.live, admitted, view.version, view.token)

    def _read(self, keys: Keys) -> tuple[list[Fetched], NDArray[Any]]:
        records, data = fetch(self._connection, self._collection, self._view.token, keys)
        return records, values_of(data, self._space.size)

    def _scopes(self, grouped: Field | None, related: Field | None) -> list[Scope]:
        """What the request admits from each segment."""
        parts = self._view.parts
        admitted, counts = [part.alive for part in parts], [part.live for part in parts]
        if self._request.filter:
            masks = self._attributes.masks(self._connection, self._view, self._request.filter)
            admitted = [alive & mask for alive, mask in zip(admitted, masks, strict=True)]
            counts = list(map(count_bits, admitted))
        groups, kin = (
            field.columns(self._connection, self._view) if field else [_NO_COLUMN] * len(parts)
            for field in (grouped, related)
        )
        return [
            Scope(part.segment, Rows(part.segment.keys, admitted[i], groups[i], kin[i]), counts[i])
            for i, part in enumerate(parts)
        ]

    def _stored_queries(
        self, ids: list[str], scopes: list[Scope], related: Field | None
    ) -> tuple[NDArray[Any], Keys, Column]:
        key_of = keys_of_ids(self._connection, self._collection, ids)
        if missing := [series_id for series_id in ids if series_id not in key_of]:
            self._read(NO_KEYS)  # If the view is stale, the name may stand for a collection that has the series.
            raise no_such_series(missing[0], self._request.collection)
        keys, kin = np.array([key_of[series_id] for series_id in ids]), np.zeros(len(ids), np.int32)
        values = self._read(keys)[1].reshape(len(ids), self._space.length, -1)
        if related:
            for scope in scopes:
                slots, here = scope.segment.slots_of(keys)
                kin[here] = scope.rows.kin[slots]
            if len(elsewhere := keys[kin == 0]):  # They may be in another shard.
                numbers = related.numbers_of(self._connection, elsewhere)
                kin[kin == 0] = [numbers.get(key, 0) for key in elsewhere.tolist()]
            if not kin.all():
                raise no_such_field(ids[(kin == 0).argmax()], self._request.exclude_same or "")
        return values, keys, kin
