"""Deleting series and changing their metadata."""

import numpy as np

from lookalike.model.documents import repeated_id
from lookalike.model.series import Changed, DeleteSeries, Selection, UpdateMetadata
from lookalike.server.checks import encode_metadata, no_such_series
from lookalike.server.context import Context
from lookalike.storage import reads, writes
from lookalike.storage.catalog import CollectionRow, find_collection
from lookalike.storage.database import Connection
from lookalike.storage.keys import Keys


def delete_series(context: Context, request: DeleteSeries) -> Changed:
    context.followers.before_removing(request.collection, None if request.filter else set(request.ids))
    with context.database.transaction() as connection:
        locked, keys, _ = _lock_and_select(connection, request)
        version = writes.delete_series(connection, locked, keys := np.unique(keys))
    context.replicas.changed(request.collection)
    return Changed(count=len(keys), version=version)


def update_metadata(context: Context, request: UpdateMetadata) -> Changed:
    if len(set(request.ids)) < len(request.ids):
        raise repeated_id(request.ids)
    rows = request.metadata if isinstance(request.metadata, list) else [request.metadata]
    metadata = [text.decode() for text in encode_metadata(rows)]
    with context.database.transaction() as connection:
        locked, keys, missing = _lock_and_select(connection, request)
        if missing:
            raise no_such_series(missing[0], request.collection)
        version = writes.update_metadata(connection, locked, keys, metadata, request.replace)
    context.replicas.changed(request.collection)
    return Changed(count=len(keys), version=version)


def _lock_and_select(connection: Connection, request: Selection) -> tuple[CollectionRow, Keys, list[str]]:
    """The collection, the keys that the request chooses, and its ids that are not there."""
    locked = find_collection(connection, request.collection, lock=True)
    if request.filter:
        return locked, reads.keys_in_collection(connection, locked.id, request.filter), []
    key_of = reads.keys_of_ids(connection, locked.id, request.ids)
    keys = np.array([key_of[series_id] for series_id in request.ids if series_id in key_of], np.int64)
    return locked, keys, [series_id for series_id in request.ids if series_id not in key_of]
