"""Growing and annotating a series."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.documents import quoted
from lookalike.model.errors import ConflictError, InvalidInputError
from lookalike.model.recordings import Annotate, Append, Appended
from lookalike.model.series import Changed
from lookalike.server.checks import (
    axes_of,
    check_annotations,
    check_continues,
    checked_block,
    encode_metadata,
    no_such_series,
)
from lookalike.server.context import Context
from lookalike.storage.annotations import add_annotations, remove_annotations
from lookalike.storage.catalog import CollectionRow, find_collection
from lookalike.storage.changes import next_batch
from lookalike.storage.chunks import TIME_CHANNEL, extend_recording
from lookalike.storage.copying import Copier
from lookalike.storage.database import Connection
from lookalike.storage.headers import Header
from lookalike.storage.keys import first_key
from lookalike.storage.reads import find_header
from lookalike.storage.values import Cut, read_cuts, read_times
from lookalike.storage.writes import rewrite_header


def append(context: Context, request: Append) -> Appended:
    """The index is left to the next query or the background, so the cost is that of the samples alone."""
    name = f"series {quoted(request.id)}"
    metadata = encode_metadata([request.metadata or {}])[0].decode()
    with context.database.transaction() as connection, Copier(connection) as copier:
        locked = find_collection(connection, request.collection, lock=True)
        if locked.settings.length:
            raise InvalidInputError(f"collection {quoted(request.collection)} has a length, so its series cannot grow")
        (values,) = checked_block(locked.settings, request.values[None], lambda _: name)
        stored = find_header(connection, locked.id, request.id)
        if stored:
            _check_description(locked, stored, request, name)
            header = stored._replace(metadata=metadata)
        else:
            key, axes = first_key(next_batch(connection)), axes_of(locked.settings, request, name)
            header = Header(key, key, request.id, 0, values.shape[1], values.itemsize, metadata, axes)
        check_continues(header, values, request.timestamps, name)
        offset = header.length if request.offset is None else request.offset
        held = _samples_held(connection, locked, header, offset, values, request.timestamps)
        check_annotations(request.annotations, max(header.length, offset + len(values)), name)
        if held < len(values):
            timestamps = None if request.timestamps is None else request.timestamps[held:]
            if timestamps is not None and header.length:
                (latest,) = read_times(connection, locked.settings, [(header, header.length - 1)])
                if timestamps[0] < latest:
                    raise ConflictError(f"{name} ends at time {latest!r}, later than {float(timestamps[0])!r}")
            header = extend_recording(connection, copier, header, values[held:], timestamps)
        elif not request.annotations and not request.metadata:
            return Appended(offset=offset, length=header.length, version=locked.version)
        add_annotations(connection, {header.recording: request.annotations})
        return Appended(
            offset=offset, length=header.length, version=rewrite_header(connection, locked, header, not stored)
        )


def annotate(context: Context, request: Annotate) -> Changed:
    with context.database.transaction() as connection:
        locked = find_collection(connection, request.collection, lock=True)
        header = find_header(connection, locked.id, request.id)
        if header is None:
            raise no_such_series(request.id, request.collection)
        check_annotations(request.annotations, header.length, f"series {quoted(request.id)}")
        if request.replace:
            remove_annotations(connection, header.recording)
        add_annotations(connection, {header.recording: request.annotations})
        version = rewrite_header(connection, locked, header._replace(metadata="{}"), is_new=False)
    return Changed(count=len(request.annotations), version=version)


def _check_description(collection: CollectionRow, header: Header, request: Append, name: str) -> None:
    axes = header.axes
    own = {
        "channels": collection.settings.channel_names(axes.names, header.channels),
        "rate": None if axes.timed else axes.rate,
        "start": axes.start or 0,
    }
    for field, value in own.items():
        if (given := getattr(request, field)) not in (None, [], value):
            raise ConflictError(f"{name} has {field} {value}, not {given}")


def _samples_held(
    connection: Connection,
    collection: CollectionRow,
    header: Header,
    offset: int,
    values: NDArray[Any],
    timestamps: NDArray[Any] | None,
) -> int:
    """How many of the samples the recording has already, from an earlier try."""
    if offset > header.length:
        raise ConflictError(
            f"series {quoted(header.id)} has {header.length} samples, so none can go at offset {offset}"
        )
    held = min(header.length - offset, len(values))
    parts = [(range(header.channels), values)] + (
        [] if timestamps is None else [(range(TIME_CHANNEL, 0), timestamps[:, None])]
    )
    for channels, given in parts if held else ():
        (stored,) = read_cuts(connection, collection.settings, [Cut(header, channels, offset, offset + held)])
        differs = ((stored != given[:held]) & ~(np.isnan(stored) & np.isnan(given[:held]))).any(axis=1)
        if differs.any():
            raise ConflictError(
                f"series {quoted(header.id)} has {header.length} samples, "
                f"and a different one at offset {offset + differs.argmax()}"
            )
    return held
