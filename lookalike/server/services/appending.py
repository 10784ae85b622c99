"""Growing and annotating series."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any

from lookalike.model.documents import quoted, repeated_id
from lookalike.model.errors import ConflictError, InvalidInputError
from lookalike.model.recordings import Addition, Annotate, Append, Appended, AppendedMany, AppendMany, AppendPart
from lookalike.model.samples import NewAnnotation
from lookalike.model.series import Changed
from lookalike.server.append_checks import check_description, check_times, not_yet_held, series_name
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
from lookalike.server.convoys import Convoys
from lookalike.storage.annotations import add_annotations, remove_annotations
from lookalike.storage.catalog import CollectionRow, find_collection
from lookalike.storage.changes import next_batch
from lookalike.storage.chunks import CHUNK_SAMPLES, Growth, extend_recordings
from lookalike.storage.database import Connection, Database
from lookalike.storage.headers import Header
from lookalike.storage.keys import first_key
from lookalike.storage.reads import find_headers
from lookalike.storage.retention import discard_dropped, retained
from lookalike.storage.writes import rewrite_headers

_convoys: Convoys[Sequence[Addition], AppendedMany] = Convoys()


def append(context: Context, request: Append) -> Appended:
    return _only(_append_each(context.database, request.collection, [request]))


def append_many(context: Context, request: AppendMany) -> AppendedMany:
    return _append_each(context.database, request.collection, request.appends)


def append_parts(context: Context, parts: Iterator[AppendPart]) -> Appended:
    parts = until_last(parts, "collection", "id")
    first = next(parts)
    with context.database.transaction() as connection:
        growing = _Growing(connection, first.collection, [first])
        for part in chain([first], parts):
            if part is not first and part.offset is not None:
                raise InvalidInputError("only the first part of an append may have an offset")
            growing.add([part])
        return _only(*growing.publish([1]))


def annotate(context: Context, request: Annotate) -> Changed:
    with context.database.transaction() as connection:
        locked = find_collection(connection, request.collection, lock=True)
        header = find_headers(connection, locked.id, [request.id]).get(request.id)
        if header is None:
            raise no_such_series(request.id, request.collection)
        check_annotations(request.annotations, header.length, series_name(header.id))
        if request.replace:
            remove_annotations(connection, header.recording)
        add_annotations(connection, {header.recording: (kept := _of_kept_samples(request.annotations, header))})
        version = rewrite_headers(connection, locked, [header], next_batch(connection))
    return Changed(count=len(kept), version=version)


def _append_each(database: Database, collection: str, additions: Sequence[Addition]) -> AppendedMany:
    def commit(requests: Sequence[Sequence[Addition]]) -> list[AppendedMany]:
        with database.transaction() as connection:
            growing = _Growing(connection, collection, together := [*chain(*requests)])
            growing.add(together)
            return growing.publish(list(map(len, requests)))

    if len(ids := {each.id for each in additions}) < len(additions):
        raise repeated_id([each.id for each in additions])
    return _convoys.run((database, collection), additions, ids, commit)


def _only(done: AppendedMany) -> Appended:
    return Appended(offset=done.offsets[0], length=done.lengths[0], version=done.version)


class _Growing:
    """Appends to distinct recordings, in one transaction. Each step is a few statements, however many they are.

    The index is left to the next query or the background, so the cost is that of the samples alone.
    """

    def __init__(self, connection: Connection, collection: str, firsts: Sequence[Addition]) -> None:
        self._connection, self._locked = connection, find_collection(connection, collection, lock=True)
        self._settings = self._locked.settings
        if self._settings.length:
            raise InvalidInputError(f"collection {quoted(collection)} has a length, so its series cannot grow")
        stored = find_headers(connection, self._locked.id, [each.id for each in firsts])
        self._headers = [stored.get(each.id) or self._new_header(number, each) for number, each in enumerate(firsts)]
        self._starts = [
            header.length if each.offset is None else each.offset
            for header, each in zip(self._headers, firsts, strict=True)
        ]
        self._stops = self._starts.copy()
        # By each changed recording's number: the metadata to merge into its own.
        self._changed: dict[int, dict[str, Any]] = {}

    def add(self, additions: Sequence[Addition]) -> None:
        """The next samples of each recording, in the same order."""
        given = list(map(self._checked, self._headers, additions, self._stops))
        fresh = not_yet_held(self._connection, self._locked, given, self._stops)
        check_times(self._connection, self._locked, list(fresh.values()))
        extended = extend_recordings(self._connection, list(fresh.values()), self._settings.max_gap)
        for number, header in zip(fresh, extended, strict=True):
            self._headers[number] = header
        marks = {}
        for number, (header, each) in enumerate(zip(self._headers, additions, strict=True)):
            self._stops[number] += len(each.values)
            if each.annotations:
                marks[header.recording] = _of_kept_samples(each.annotations, header)
            if number in fresh or each.annotations or each.metadata:
                self._changed.setdefault(number, {}).update(each.metadata or {})
        add_annotations(self._connection, marks)

    def publish(self, sizes: Sequence[int]) -> list[AppendedMany]:
        """For requests of so many recordings each. Each one that changes anything has a version of its own."""
        version, lengths, results = self._locked.version, [each.length for each in self._headers], []
        for start, stop in pairwise(accumulate(sizes, initial=0)):
            version += not self._changed.keys().isdisjoint(range(start, stop))
            results.append(AppendedMany(offsets=self._starts[start:stop], lengths=lengths[start:stop], version=version))
        if self._changed:
            self._store(self._locked._replace(version=version - 1))
        return results

    def _store(self, locked: CollectionRow) -> None:
        grown = [
            self._headers[number]._replace(metadata=encode_metadata([metadata])[0].decode())
            if metadata
            else self._headers[number]
            for number, metadata in self._changed.items()
        ]
        kept = retained(self._connection, self._settings, grown)
        rewrite_headers(self._connection, locked, kept, self._batch)
        past_a_chunk = [
            after.id
            for before, after in zip(grown, kept, strict=True)
            if after.kept_from // CHUNK_SAMPLES > before.kept_from // CHUNK_SAMPLES
        ]
        discard_dropped(self._connection, locked.id, past_a_chunk)

    @cached_property
    def _batch(self) -> int:
        return next_batch(self._connection)

    def _new_header(self, number: int, first: Addition) -> Header:
        name, key = series_name(first.id), first_key(self._batch) + number
        _, _, channels = checked_block(self._settings, first.values[None], lambda _: name).shape
        return Header(
            key, key, first.id, 0, channels, first.values.itemsize, "{}", axes_of(self._settings, first, name)
        )

    def _checked(self, header: Header, given: Addition, offset: int) -> Growth:
        name = series_name(header.id)
        values = checked_block(self._settings, given.values[None], lambda _: f"{name}, counting from sample {offset},")[
            0
        ]
        if given.channels or given.rate or given.start is not None:
            check_description(self._locked, header, given, name)
        check_continues(header, values, given.timestamps, name)
        if offset > header.length:
            raise ConflictError(f"{name} has {header.length} samples, so none can go at offset {offset}")
        check_annotations(given.annotations, max(header.length, offset + len(values)), name)
        return Growth(header, values, given.timestamps)


def _of_kept_samples(annotations: Sequence[NewAnnotation], header: Header) -> list[NewAnnotation]:
    return [each for each in annotations if each.offset + (each.length or 1) > header.kept_from]
