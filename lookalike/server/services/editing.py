"""Deleting series and changing their metadata."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lookalike.model.documents import dump_json, repeated_id
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_METADATA_BYTES
from lookalike.model.series import Changed, DeleteSeries, UpdateMetadata
from lookalike.server.checks import no_such_series
from lookalike.server.context import Context
from lookalike.storage import reads, writes
from lookalike.storage.catalog import find_collection


def delete_series(context: Context, request: DeleteSeries) -> Changed:
    with context.database.transaction() as connection:
        locked = find_collection(connection, request.collection, lock=True)
        if request.filter:
            keys = reads.keys_in_collection(connection, locked.id, request.filter)
        else:
            keys = np.fromiter(reads.keys_of_ids(connection, locked.id, request.ids).values(), np.int64)
        version = writes.delete_series(connection, locked, keys)
    context.replicas.changed(request.collection)
    return Changed(count=len(keys), version=version)


def update_metadata(context: Context, request: UpdateMetadata) -> Changed:
    if len(set(request.ids)) < len(request.ids):
        raise repeated_id(request.ids)
    rows = request.metadata if isinstance(request.metadata, list) else [request.metadata]
    metadata = [text.decode() for text in encode_metadata(rows)]
    with context.database.transaction() as connection:
        locked = find_collection(connection, request.collection, lock=True)
        if request.filter:
            keys = reads.keys_in_collection(connection, locked.id, request.filter)
        else:
            key_of = reads.keys_of_ids(connection, locked.id, request.ids)
            try:
                keys = np.array([key_of[series_id] for series_id in request.ids])
            except KeyError as missing:
                raise no_such_series(missing.args[0], request.collection) from None
        version = writes.update_metadata(connection, locked, keys, metadata, request.replace)
    context.replicas.changed(request.collection)
    return Changed(count=len(keys), version=version)


def encode_metadata(rows: Iterable[dict[str, Any]]) -> list[bytes]:
    encoded = list(map(dump_json, rows))
    if (size := max(map(len, encoded))) > MAX_METADATA_BYTES:
        raise LimitExceededError(f"a series has {size} bytes of metadata; the limit is {MAX_METADATA_BYTES}")
    return encoded
