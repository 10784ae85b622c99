"""Sends what was read to a collection, through whatever calls the operations."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, Protocol

import numpy as np

from lookalike.formats.pieces import BLOCK_BYTES, Block, Json, Piece, Reading, Rows, Track, listed
from lookalike.model import operations
from lookalike.model.collections import CollectionInfo
from lookalike.model.documents import dump_json, quoted
from lookalike.model.errors import ConflictError, InvalidInputError
from lookalike.model.operations import Answered, Asked, Operation
from lookalike.model.series import LoadPart, NewSeries, Series, Stored

_PART_SERIES = 4096
_PART_ANNOTATIONS = 50_000


class Calls(Protocol):
    """A client's transport, or the server's own way in."""

    def call(self, operation: Operation[Asked, Answered], request: Asked) -> Answered: ...

    def stream(self, operation: Operation[Asked, Answered], first: Asked, rest: Iterable[Asked]) -> Answered: ...


class Target:
    """A collection."""

    def __init__(self, calls: Calls, name: str) -> None:
        self.calls, self.name = calls, name

    def ask(self, operation: Operation[Any, Answered], **fields: Any) -> Answered:
        return self.calls.call(operation, operation.request.parse(fields | {"collection": self.name}))

    def stored(self, ids: Iterable[str]) -> Iterator[Series]:
        """Those that are there, without their values."""
        remaining = iter(ids)
        while some := list(islice(remaining, 1000)):
            cursor = None
            while True:
                page = self.ask(operations.LIST_SERIES, filter={"$id": {"$in": some}}, cursor=cursor)
                yield from page.series
                if (cursor := page.cursor) is None:
                    break

    def time_at(self, series: Series, offset: int) -> float | None:
        if series.rate:
            return (series.start or 0) + offset / series.rate
        times = self.ask(operations.GET_SERIES, id=series.id, offset=offset, length=1, packed=True).timestamps
        return None if times is None else float(times[0])

    def load(self, pieces: list[Piece], sent: Callable[[int], None], dry_run: bool) -> Stored:
        """All or nothing."""
        parts = (LoadPart.parse(part) for part in with_last(_parts(pieces, sent), collection=self.name))
        if dry_run:
            return Stored(stored=sum(len(part.series) + len(part.batch.ids if part.batch else ()) for part in parts))
        return self.calls.stream(operations.LOAD, next(parts), parts)


def with_last(parts: Iterator[Json], **shared: Any) -> Iterator[Json]:
    held = next(parts)
    for part in parts:
        yield held | shared
        held = part
    yield held | shared | {"last": True}


def samples_of(track: Track) -> Iterator[Json]:
    """A message's worth at a time, each with the annotations that start in it."""
    waiting = sorted(track.annotations, key=lambda each: each["offset"])
    starts, done, offset = [each["offset"] for each in waiting], 0, 0
    for values, times in track.read():
        count = int(np.searchsorted(starts[done:], offset + len(values))) if waiting else 0
        cuts = sorted(
            {0, *(start - offset for start in starts[done : done + count : _PART_ANNOTATIONS][1:]), len(values)}
        )
        for start, stop in pairwise(cuts):
            end = done + int(np.searchsorted(starts[done:], offset + stop)) if count else done
            own = None if times is None else times[start:stop]
            yield {"values": values[start:stop], "timestamps": own, "annotations": waiting[done:end]}
            done = end
        offset += len(values)


def description_of(track: Track) -> Json:
    start = track.start if track.rate else None
    return {"id": track.id, "metadata": track.metadata, "channels": track.channels, "rate": track.rate, "start": start}


def fitted(piece: Piece, collection: CollectionInfo, reading: Reading) -> Piece:
    """As the collection holds its series, or else an error that says what would make it fit."""
    (length, channels), name = piece.shape, quoted(collection.name)
    if collection.length and length != collection.length:
        advice = f". Give --window {collection.length} to cut them" * (length > collection.length)
        raise InvalidInputError(f"collection {name} holds series of {collection.length}, not {length}{advice}")
    if collection.length and reading.summary.missing_values and not reading.options.window:
        raise InvalidInputError(f"it has gaps, which collection {name} cannot hold, since it has a length. Give --fill")
    if (collection.length or collection.channels) and channels != collection.channel_count:
        raise InvalidInputError(
            f"it has {channels} channels, and collection {name} holds series of {collection.channel_count}. "
            "--channel picks some"
        )
    if collection.channels == list(map(str, range(channels))):
        return replace(piece, channels=[])
    return in_channel_order(piece, collection.channels, f"collection {name}", reading)


def in_channel_order(piece: Piece, names: list[str], owner: str, reading: Reading) -> Piece:
    if not names or not piece.channels or piece.channels == names:
        return piece
    folded = [name.casefold() for name in piece.channels]
    if sorted(folded) != sorted(name.casefold() for name in names) or len(set(folded)) < len(folded):
        raise ConflictError(f"its channels are {listed(piece.channels, 20)}, and {owner} has {listed(names, 20)}")
    order = [folded.index(name.casefold()) for name in names]
    if isinstance(piece, Rows):
        return replace(piece, values=reading.spool.keep(np.asarray(piece.values)[:, :, order]), channels=names)
    metadata = dict(piece.metadata)
    if isinstance(units := metadata.get("units"), list) and len(units) == len(order):
        metadata["units"] = [units[place] for place in order]
    blocks: list[Block] = [reading.block(values[:, order], times) for values, times in piece.read()]
    return replace(piece, blocks=blocks, channels=names, metadata=metadata)


def _parts(pieces: list[Piece], sent: Callable[[int], None]) -> Iterator[Json]:
    waiting: list[NewSeries] = []
    size = 0
    for piece in pieces:
        if isinstance(piece, Rows) and piece.times is None and not piece.rate and not piece.channels:
            yield from _batches(piece, sent)
            continue
        for track in piece.tracks():
            messages = samples_of(track)
            first = next(messages)
            try:
                waiting.append(NewSeries.parse(first | description_of(track)))
            except InvalidInputError as error:
                raise type(error)(f"series {quoted(track.id)}: {error}") from None
            size += 2 * first["values"].nbytes + len(dump_json(track.metadata)) + 100 * len(first["annotations"])
            sent(first["values"].size)
            if len(first["values"]) < track.length or size > BLOCK_BYTES or len(waiting) == _PART_SERIES:
                yield {"series": waiting}
                waiting, size = [], 0
            for message in messages:
                yield {"continuation": message}
                sent(message["values"].size)
    if waiting:
        yield {"series": waiting}


def _batches(rows: Rows, sent: Callable[[int], None]) -> Iterator[Json]:
    (ids, metadata), (length, channels) = rows.names(), rows.shape
    row_bytes = length * channels * rows.values.dtype.itemsize + (len(dump_json(metadata[0])) if metadata else 0)
    if row_bytes > 4 * BLOCK_BYTES:
        yield from _parts(list(rows.tracks()), sent)
        return
    parts = max(-(-len(ids) // _PART_SERIES), round(len(ids) * row_bytes / BLOCK_BYTES))
    for start in range(0, len(ids), step := -(-len(ids) // parts)):
        own = slice(start, start + step)
        values = np.asarray(rows.values[own])
        yield {"batch": {"ids": ids[own], "values": values, "metadata": metadata and metadata[own]}}
        sent(values.size)
