"""Growing and annotating a series."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.documents import quoted
from lookalike.model.errors import ConflictError, InvalidInputError
from lookalike.model.recordings import Annotate, Append, Appended, AppendPart
from lookalike.model.series import Changed
from lookalike.server.checks import (
    axes_of,
    check_annotations,
    check_continues,
    checked_block,
    encode_metadata,
    no_such_series,
    until_last,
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
    return append_parts(context, iter([AppendPart.model_construct(**vars(request), last=True)]))


def append_parts(context: Context, parts: Iterator[AppendPart]) -> Appended:
    """The index is left to the next query or the background, so the cost is that of the samples alone."""
    parts = until_last(parts, "collection", "id")
    first = next(parts)
    with context.database.transaction() as connection, Copier(connection) as copier:
        locked = find_collection(connection, first.collection, lock=True)
        if locked.settings.length:
            raise InvalidInputError(f"collection {quoted(first.collection)} has a length, so its series cannot grow")
        stored = find_header(connection, locked.id, first.id)
        header = stored or _new_header(connection, locked, first)
        start = stop = header.length if first.offset is None else first.offset
        metadata: dict[str, Any] = {}
        annotated = False
        for part in chain([first], parts):
            if part is not first and part.offset is not None:
                raise InvalidInputError("only the first part of an append may have an offset")
            header = _add_samples(connection, copier, locked, header, part, stop)
            add_annotations(connection, {header.recording: part.annotations})
            stop, annotated, metadata = (
                stop + len(part.values),
                annotated or bool(part.annotations),
                metadata | (part.metadata or {}),
            )
        version = locked.version
        if header is not stored or annotated or metadata:
            version = rewrite_header(connection, locked, header, not stored, encode_metadata([metadata])[0].decode())
        return Appended(offset=start, length=header.length, version=version)


def _new_header(connection: Connection, collection: CollectionRow, first: Append) -> Header:
    name, key = f"series {quoted(first.id)}", first_key(next_batch(connection))
    _, _, channels = checked_block(collection.settings, first.values[None], lambda _: name).shape
    return Header(
        key, key, first.id, 0, channels, first.values.itemsize, "{}", axes_of(collection.settings, first, name)
    )


def _add_samples(
    connection: Connection, copier: Copier, collection: CollectionRow, header: Header, part: Append, offset: int
) -> Header:
    name, settings = f"series {quoted(header.id)}", collection.settings
    (values,) = checked_block(settings, part.values[None], lambda _: f"{name}, counting from sample {offset},")
    _check_description(collection, header, part, name)
    check_continues(header, values, part.timestamps, name)
    held = _samples_held(connection, collection, header, offset, values, part.timestamps)
    check_annotations(part.annotations, max(header.length, offset + len(values)), name)
    if held == len(values):
        return header
    timestamps = None if part.timestamps is None else part.timestamps[held:]
    if timestamps is not None and header.length:
        (latest,) = read_times(connection, settings, [(header, header.length - 1)])
        if timestamps[0] < latest:
            raise ConflictError(f"{name} ends at time {latest!r}, later than {float(timestamps[0])!r}")
    header = extend_recording(connection, copier, header, values[held:], timestamps, settings.max_gap)
    copier.finish()
    return header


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
        version = rewrite_header(connection, locked, header, is_new=False)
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
            row = int(differs.argmax())
            what = "time " * (channels[0] == TIME_CHANNEL)
            raise ConflictError(
                f"series {quoted(header.id)} has {header.length} samples, and a different one at offset "
                f"{offset + row}: {what}{stored[row, :8].tolist()}, not {given[row, :8].tolist()}"
            )
    return held
