"""The one way from files to a collection, for the command line, the Python client and uploads."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from lookalike.formats.extending import extend
from lookalike.formats.pieces import NoSeriesError, Piece, Reading, Rows, counted
from lookalike.formats.readers import plainly_failing
from lookalike.formats.replacing import check_replacing
from lookalike.formats.sources import Finder, Source
from lookalike.formats.spool import Spool
from lookalike.formats.storing import Calls, Target, fitted
from lookalike.formats.survey import survey
from lookalike.formats.transforms import transformed, windows_of
from lookalike.model import operations
from lookalike.model.collections import CollectionInfo, CreateCollection
from lookalike.model.documents import quoted
from lookalike.model.errors import ConflictError, InvalidInputError, LookalikeError, NotFoundError
from lookalike.model.ingesting import FileSummary, ReadOptions, Summary
from lookalike.model.limits import MAX_SERIES_SIZE

# Given what is going on, and how much of the whole is done.
Progress = Callable[[str, float], None]


class _File(NamedTuple):
    number: int
    reading: Reading
    pieces: list[Piece]


class Ingestion:
    """Each file is stored whole or not at all, and a bad one does not stop the others."""

    def __init__(
        self,
        calls: Calls | None,
        collection: str,
        options: ReadOptions,
        progress: Progress | None = None,
        limit: int | None = None,
    ) -> None:
        """A dry run needs no `calls`. `limit` is the most bytes that a file may unpack to."""
        name = CreateCollection.parse({"name": collection}).name
        self.summary = Summary(collection=name, dry_run=options.dry_run)
        self._errors: list[LookalikeError] = []
        self._options, self._progress = options, progress or (lambda doing, share: None)
        self._target = Target(calls, name) if calls else None
        self._cleanup, self._limit = ExitStack(), limit
        self._spool = self._cleanup.enter_context(Spool(limit))
        self.finder = Finder(options, self.summary, self._spool, self._cleanup)
        self._collection: CollectionInfo | None = None
        self._exists, self._claims, self._count = False, _Claims(), 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def raise_failures(self) -> None:
        """If any file failed, or none held a series."""
        summary = self.summary
        empty = [f"{path} holds no series: {reason}" for path, reason in summary.no_series.items() if not summary.files]
        if messages := [*summary.failed.values(), *empty]:
            kind = next(map(type, [*self.finder.errors, *self._errors]), InvalidInputError)
            raise kind(
                "\n".join(messages[:20]) + f"\n{summary.stored:,} other series were stored" * bool(summary.files)
            )

    def run(self, paths: Sequence[str | os.PathLike[str]] = (), others: Sequence[Source] = ()) -> Summary:
        if self._target:
            with suppress(NotFoundError):
                self._collection, self._exists = self._target.ask(operations.GET_COLLECTION), True
        sources = [*self.finder.find(paths), *others]
        self._count = len(sources)
        self._check_request(sources)
        # A new collection gets a length only if every file has series of that length, so they wait until that is known.
        waiting: list[_File] = []
        for number, source in enumerate(sources):
            with self._failures_of(source.label):
                waiting.append(self._read(number, source))
                self._collection = self._collection or self._new_collection(waiting, is_last=False)
            if self._collection:
                self._store_all(waiting)
        if waiting:
            self._collection = self._new_collection(waiting, is_last=True)
            self._store_all(waiting)
        self.summary.length = self._collection.length if self._collection else None
        return self.summary

    def _check_request(self, sources: list[Source]) -> None:
        options, held = self._options, self._collection
        length = options.beats or options.window
        if held and length and held.length != length and (options.beats or held.length):
            raise InvalidInputError(
                f"collection {quoted(held.name)} holds series of {held.length or 'any length'}, not {length}"
            )
        if held and held.length and options.append:
            raise InvalidInputError(f"collection {quoted(held.name)} has a length, so its series cannot grow")
        records = [source.record for source in sources if source.record]
        if options.beats and records:
            from lookalike.formats.wfdb_records import choose_channel

            lead = self.summary.channel = choose_channel(records, next(iter(options.channel), None))
            names, leads = [each.name for each in records], sorted({each.channel(lead).name for each in records})
            # A beat's id names no lead, so another lead's beat would be overwritten.
            others = {"record": {"$in": names}, "channel": {"$nin": leads}}
            for other in (
                self._target.ask(operations.LIST_SERIES, filter=others, limit=1).series if self._target and held else ()
            ):
                raise InvalidInputError(
                    f'collection "{self.summary.collection}" holds record {other.metadata["record"]} from channel '
                    f"{other.metadata.get('channel')}; use another collection for {leads[0]}"
                )

    @contextmanager
    def _failures_of(self, label: str) -> Iterator[None]:
        try:
            yield
        except NoSeriesError as error:
            self.summary.no_series[label] = self.finder.shown(error)
        except (InvalidInputError, ConflictError) as error:
            message = self.finder.shown(error)
            message = message if label in message[: len(label) + 20] else f"{label}: {message}"
            self._errors.append(error)
            self.summary.failed[label] = "\n".join(filter(None, [self.summary.failed.get(label), message]))

    def _read(self, number: int, source: Source) -> _File:
        options = self._options
        reading = Reading(options.id or source.name, options, self._spool, FileSummary(path=source.label))
        reading.limit = self._limit
        reading.length = self._collection.length if self._exists and self._collection and not options.window else None
        reading.progress = lambda share: self._progress(f"Reading {source.label}", (number + share / 2) / self._count)
        reading.progress(0)
        with plainly_failing():
            pieces = transformed(source.read(reading), reading)
            survey(pieces, found := reading.summary)
            if not found.series or found.missing_values == found.values:
                raise NoSeriesError("it has no values")
            if options.window:
                pieces = windows_of(pieces, options.window, reading)
                survey(pieces, cut := FileSummary(path=""))
                found.series, found.values, found.first_series = cut.series, cut.values, cut.first_series
        self._claims.take(pieces, source.label, across_files=not options.append)
        reading.name = options.id or source.name
        return _File(number, reading, pieces)

    def _new_collection(self, files: list[_File], is_last: bool) -> CollectionInfo | None:
        """None while a later file might still change it."""
        options, name = self._options, self.summary.collection
        is_cut = bool(options.window or options.beats)
        if (settings := files[0].reading.settings) and not (is_cut or options.resample or options.append):
            return CollectionInfo(**vars(CreateCollection.parse(settings | {"name": name})))
        recordings = CollectionInfo(name=name)
        first, latest = files[0].pieces[0], files[-1]
        (length, channels), found = first.shape, latest.reading.summary
        if not is_cut:
            if options.append or found.layout != "rows":
                return recordings
            is_alike = all((each.shape, each.channels) == (first.shape, first.channels) for each in latest.pieces)
            if not is_alike or found.missing_values or length * channels > MAX_SERIES_SIZE:
                reason = "have gaps; --fill closes them" if is_alike and found.missing_values else "differ in shape"
                self.summary.notes.append(f"The collection holds recordings, for match, since the series {reason}.")
                return recordings
            if not is_last:
                return None
        fields = {"name": name, "length": length, "channels": first.channels or channels}
        return CollectionInfo(**vars(CreateCollection.parse(fields)))

    def _store_all(self, files: list[_File]) -> None:
        while files:
            file = files.pop(0)
            with self._failures_of(file.reading.summary.path):
                self._store(*file)
        self._spool.clear()

    def _store(self, number: int, reading: Reading, pieces: list[Piece]) -> None:
        assert self._collection
        summary, found, collection = self.summary, reading.summary, self._collection
        pieces = [fitted(piece, collection, reading) for piece in pieces]
        if collection.channels:  # They need not be sent with each series, which is much quicker.
            pieces = [replace(piece, channels=[]) for piece in pieces]
        done = 0

        def sent(values: int) -> None:
            nonlocal done
            done += values
            self._progress(f"Storing {found.path}", (number + 0.5 + min(1, done / found.values) / 2) / self._count)

        target = self._target or Target(_NoCalls(), collection.name)
        is_new, is_dry, before = not self._exists, self._options.dry_run, summary.stored
        if is_new and not is_dry:
            settings = {name: getattr(collection, name) for name in CreateCollection.model_fields if name != "exist_ok"}
            target.calls.call(operations.CREATE_COLLECTION, CreateCollection.parse(settings | {"exist_ok": True}))
            self._exists = True
        fresh = self._extend(target, pieces, reading, sent) if self._options.append and not is_new else pieces
        if not (is_new or self._options.append or self._options.replace or self._options.beats):
            check_replacing(target, pieces, reading)
        if found.path in summary.failed and not fresh and summary.stored == before:
            return
        if fresh:
            stored = target.load(fresh, sent, is_dry)
            summary.stored, summary.replaced = summary.stored + stored.stored, summary.replaced + stored.replaced
            if is_dry and not is_new:
                summary.replaced += sum(1 for _ in target.stored(each for piece in fresh for each in _ids_of(piece)))
        summary.files.append(found)
        summary.records.append(reading.name)
        summary.samples += found.values
        summary.rates = sorted({*summary.rates, *(each.rate for each in pieces if each.rate)})
        for track in pieces[: 1 if found.format == "wfdb" else None]:
            summary.labels.update(each["label"] for each in getattr(track, "annotations", ()) if not each["length"])

    def _extend(
        self, target: Target, pieces: list[Piece], reading: Reading, sent: Callable[[int], None]
    ) -> list[Piece]:
        """Return the series that are not there yet. A conflict in one series does not stop the others."""
        tracks = {track.id: track for piece in pieces for track in piece.tracks()}
        extended = held = added = 0
        for stored in list(target.stored(tracks)):
            with self._failures_of(reading.summary.path):
                track = tracks.pop(stored.id)
                own = extend(target, track, stored, reading, sent)
                extended, held, added = extended + 1, held + own, added + track.length - own
        if extended:
            reading.note(f"{counted(added, 'sample')} extended {extended:,} series; {held:,} were there already.")
        if tracks:
            reading.note(f"{len(tracks):,} series had no stored one to extend, and began anew; --id names one.")
        self.summary.stored += extended
        return list(tracks.values())


class _NoCalls:
    """For a dry run without a server."""

    def call(self, *arguments: Any) -> Any:
        raise NotFoundError("there is no server")

    stream = call


class _Claims:
    """The ids that files have taken, as hashes: there may be many millions."""

    def __init__(self) -> None:
        self._hashes, self._owners = np.empty(0, np.int64), np.empty(0, np.int32)
        self._labels: list[str] = []

    def take(self, pieces: list[Piece], label: str, across_files: bool) -> None:
        def id_with(wanted: int) -> str:
            return quoted(next(each for piece in pieces for each in _ids_of(piece) if hash(each) == wanted))

        own = np.sort(np.fromiter(map(hash, chain.from_iterable(map(_ids_of, pieces))), np.int64))
        if (repeats := own[1:] == own[:-1]).any():
            raise InvalidInputError(f"two of its series have the id {id_with(own[repeats.argmax()])}. Give --id-column")
        if not across_files:
            return
        places = np.searchsorted(self._hashes, own)
        if len(self._hashes) and (taken := self._hashes.take(places, mode="clip") == own).any():
            other = self._labels[self._owners[places[taken.argmax()]]]
            raise InvalidInputError(
                f"it would take the id {id_with(own[taken.argmax()])}, as {other} does. "
                "Give --path-ids to tell files of one name apart, or --append if one continues the other"
            )
        self._hashes, self._owners = (
            np.insert(self._hashes, places, own),
            np.insert(self._owners, places, len(self._labels)),
        )
        self._labels.append(label)


def _ids_of(piece: Piece) -> list[str]:
    return piece.names()[0] if isinstance(piece, Rows) else [piece.id]
