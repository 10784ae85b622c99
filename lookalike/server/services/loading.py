"""Upserts, in one message or as a stream."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.segment import Part, encode
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_RECORDING_BYTES
from lookalike.model.series import LoadPart, Stored, Upsert
from lookalike.server.checks import checked_block
from lookalike.server.context import Context
from lookalike.server.replica import Replica
from lookalike.server.services.editing import encode_metadata
from lookalike.storage.copying import Copier
from lookalike.storage.load import Load

_LARGE_LOAD = 100_000


def upsert(context: Context, request: Upsert) -> Stored:
    return load(context, iter([LoadPart.model_construct(**vars(request), last=True)]))


def load(context: Context, parts: Iterator[LoadPart]) -> Stored:
    first = next(parts, None)
    if first is None:
        raise InvalidInputError("the stream is empty")
    with ExitStack() as afterwards:
        with context.database.transaction() as connection, Copier(connection) as copier:
            rows = Load(connection, copier, first.collection)
            replica = context.replicas.of(rows.collection) if rows.collection.settings.length else None
            intake = _Intake(rows, replica)
            if replica:
                replica.catch_up()
                replica.staged[rows.batch] = intake.encoded
                afterwards.callback(replica.staged.pop, rows.batch)
            ended = False
            for part in chain([first], parts):
                if ended or part.collection != first.collection:
                    raise InvalidInputError('all parts of a load name one collection, and none follows "last"')
                intake.take(part)
                ended = part.last
            # A client that dies can look like one that has finished.
            if not ended:
                raise InvalidInputError('the stream ended before a part with "last" set, so nothing was stored')
            replaced, version = rows.publish()
        context.replicas.changed(first.collection)
    if len(rows) >= _LARGE_LOAD:
        context.database.settle()
    return Stored(stored=len(rows), replaced=replaced, version=version, ids=intake.made_ids)


class _Intake:
    """Checks each part, copies it to the database, and encodes it for the index."""

    def __init__(self, rows: Load, replica: Replica | None) -> None:
        self.encoded: list[Part] = []
        self.made_ids: list[str] = []
        self._rows, self._replica, self._settings = rows, replica, rows.collection.settings
        self._latest_id, self._latest_bytes = "", 0
        self._latest_values: NDArray[Any] | None = None

    def take(self, part: LoadPart) -> None:
        if part.continuation is not None:
            self._continue(part.continuation)
        if part.batch and len(part.batch.values):
            ids = part.batch.ids or [self._make_id() for _ in part.batch.values]
            block = self._checked(part.batch.values, ids, bool(part.batch.ids), len(self._rows))
            self._store(ids, [block], part.batch.metadata or [{}] * len(ids))
        if part.series:
            ids = [series.id or self._make_id() for series in part.series]
            blocks: list[NDArray[Any]] = []
            start = 0
            for (_, _, named), run in groupby(part.series, lambda s: (s.values.shape, s.values.dtype, bool(s.id))):
                block = np.stack([series.values for series in run])
                blocks.append(self._checked(block, ids[start : start + len(block)], named, len(self._rows) + start))
                start += len(block)
            self._store(ids, blocks, [series.metadata or {} for series in part.series])

    def _make_id(self) -> str:
        self.made_ids.append(uuid.uuid4().hex)
        return self.made_ids[-1]

    def _checked(self, block: NDArray[Any], ids: Sequence[str], named: bool, first: int) -> NDArray[Any]:
        return checked_block(self._settings, block, lambda row: f"series {quoted(ids[row]) if named else first + row}")

    def _store(self, ids: Sequence[str], blocks: Sequence[NDArray[Any]], rows: Sequence[dict[str, Any]]) -> None:
        keys = self._rows.add(ids, blocks, encode_metadata(rows))
        if self._replica:
            values = blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
            self.encoded.append(encode(self._replica.space, keys, values))
        else:
            self._latest_id, self._latest_values = ids[-1], blocks[-1][-1]
            self._latest_bytes = self._latest_values.nbytes

    def _continue(self, samples: NDArray[Any]) -> None:
        if self._latest_values is None:
            raise InvalidInputError("a continuation needs a recording before it, in a collection without a length")
        name = f"the continuation of series {quoted(self._latest_id)}"
        values = checked_block(self._settings, samples[None], lambda _: name)[0]
        if (values.dtype, values.shape[1]) != (self._latest_values.dtype, self._latest_values.shape[1]):
            raise InvalidInputError(f"{name} differs from its start in dtype or channels")
        self._latest_bytes += values.nbytes
        if self._latest_bytes > MAX_RECORDING_BYTES:
            raise LimitExceededError(
                f"series {quoted(self._latest_id)} has more than {MAX_RECORDING_BYTES} bytes, which is the limit"
            )
        self._rows.continue_recording(values)
