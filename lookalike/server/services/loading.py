"""Upserts, in one message or as a stream."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.segment import Part, encode
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.samples import Samples
from lookalike.model.series import LoadPart, NewSeries, Stored, Upsert
from lookalike.server.checks import (
    axes_of,
    check_annotations,
    check_continues,
    checked_block,
    encode_metadata,
    until_last,
)
from lookalike.server.context import Context
from lookalike.server.replica import ReplacedError
from lookalike.server.series_replica import SeriesReplica
from lookalike.storage.copying import Copier
from lookalike.storage.headers import Axes, Header
from lookalike.storage.large_load import LargeLoad
from lookalike.storage.load import Load

_LARGE_LOAD = 100_000


def upsert(context: Context, request: Upsert) -> Stored:
    return load(context, iter([LoadPart.model_construct(**vars(request), last=True)]))


def load(context: Context, parts: Iterator[LoadPart]) -> Stored:
    parts = until_last(parts, "collection")
    first = next(parts)
    with ExitStack() as afterwards:
        with context.database.transaction() as connection, Copier(connection) as copier:
            kind = LargeLoad if context.replicas.is_sharded(first.collection) else Load
            rows = kind(connection, copier, first.collection)
            indexes = context.replicas.of(rows.collection)
            replica = None if indexes.sharded else indexes.series
            intake = _Intake(rows, replica)
            if replica:
                with suppress(ReplacedError):  # Publishing will find that out too.
                    replica.catch_up()
                replica.staged[rows.batch] = intake.encoded
                afterwards.callback(replica.staged.pop, rows.batch)
            for part in chain([first], parts):
                intake.take(part)
            if not rows.collection.settings.length:
                context.followers.before_removing(first.collection, rows)
            replaced, version = rows.publish()
        context.replicas.changed(first.collection)
    if len(rows) >= _LARGE_LOAD:
        context.database.settle()
    return Stored(stored=len(rows), replaced=replaced, version=version, ids=intake.made_ids)


class _Intake:
    """Checks each part, copies it to the database, and encodes it for the index."""

    def __init__(self, rows: Load, replica: SeriesReplica | None) -> None:
        self.encoded: list[Part] = []
        self.made_ids: list[str] = []
        self._rows, self._replica, self._settings = rows, replica, rows.collection.settings
        self._latest: Header | None = None
        self._latest_time = -np.inf

    def take(self, part: LoadPart) -> None:
        if part.continuation:
            self._continue(part.continuation)
        if (batch := part.batch) and len(batch.values):
            block = checked_block(
                self._settings, batch.values, lambda row: self._name(batch.ids and batch.ids[row], row)
            )
            self._store(batch.ids or [self._make_id() for _ in block], [block], batch.metadata or [{}] * len(block))
        if part.series:
            self._take_series(part.series)

    def _take_series(self, series: Sequence[NewSeries]) -> None:
        names = [self._name(each.id, row) for row, each in enumerate(series)]
        blocks: list[NDArray[Any]] = []
        start = 0
        for _, run in groupby(series, lambda each: (each.values.shape, each.values.dtype)):
            block = np.stack([each.values for each in run])
            blocks.append(checked_block(self._settings, block, names[start : start + len(block)].__getitem__))
            start += len(block)
        for each, name in zip(series, names, strict=True):
            check_annotations(each.annotations, len(each.values), name)
        axes = [axes_of(self._settings, each, name) for each, name in zip(series, names, strict=True)]
        ids = [each.id or self._make_id() for each in series]
        by_key = dict(
            zip(self._store(ids, blocks, [each.metadata or {} for each in series], axes), series, strict=True)
        )
        timestamps = {key: each.timestamps for key, each in by_key.items() if each.timestamps is not None}
        self._rows.add_extras(timestamps, {key: each.annotations for key, each in by_key.items() if each.annotations})
        self._latest_time = -np.inf if series[-1].timestamps is None else series[-1].timestamps[-1]

    def _name(self, series_id: Any, row: int) -> str:
        return f"series {quoted(series_id) if series_id else len(self._rows) + row}"

    def _make_id(self) -> str:
        self.made_ids.append(uuid.uuid4().hex)
        return self.made_ids[-1]

    def _store(
        self,
        ids: Sequence[str],
        blocks: Sequence[NDArray[Any]],
        metadata: Sequence[dict[str, Any]],
        axes: Sequence[Axes] = (),
    ) -> list[int]:
        keys = self._rows.add(ids, blocks, encode_metadata(metadata), axes)
        if self._replica:
            values = blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
            self.encoded.append(encode(self._replica.space, keys, values))
        else:
            key, (_, length, channels) = int(keys[-1]), blocks[-1].shape
            self._latest = Header(
                key, key, ids[-1], length, channels, blocks[-1].itemsize, "", axes[-1] if axes else Axes()
            )
        return list(keys.tolist())

    def _continue(self, samples: Samples) -> None:
        if self._latest is None:
            raise InvalidInputError("a continuation needs a recording before it, in a collection without a length")
        name = f"series {quoted(self._latest.id)}"
        place = f"{name}, counting from sample {self._latest.length},"
        (values,) = checked_block(self._settings, samples.values[None], lambda _: place)
        check_continues(self._latest, values, samples.timestamps, name)
        check_annotations(samples.annotations, self._latest.length + len(values), name)
        if samples.timestamps is not None:
            if samples.timestamps[0] < self._latest_time:
                raise InvalidInputError(f"{name}: timestamp {self._latest.length} is earlier than the one before it")
            self._latest_time = samples.timestamps[-1]
        self._latest = self._rows.extend(self._latest, values, samples.timestamps)
        self._rows.add_extras({}, {self._latest.key: samples.annotations})
