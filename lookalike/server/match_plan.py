"""From a request to what the index of recordings is asked: which lines, which forms of the query, which windows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.recordings.shelf import Shelf
from lookalike.index.recordings.tasks import Lines, Question, Runs, Task, narrowed, resampled, runs_on
from lookalike.index.recordings.timeline import samples_between
from lookalike.index.segment import unpack_mask
from lookalike.kernels.ragged import members_of, starts_of
from lookalike.kernels.series import Floats, normalize_rows
from lookalike.kernels.tiles import Wanted
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_QUERY_SIZE, MAX_RECORDING_SAMPLES, SHORTEST_QUERY
from lookalike.model.matching import FindMatches
from lookalike.model.search import OneQuery
from lookalike.server.checks import checked_query, no_such_channel, no_such_field
from lookalike.server.cuts import dropped, find_cut
from lookalike.server.recording_replica import RecordingReplica
from lookalike.server.replies import checked_band, quota_of
from lookalike.storage.annotations import annotated_stretches
from lookalike.storage.database import Connection
from lookalike.storage.keys import Keys
from lookalike.storage.values import Cut, read_cuts

# Rates that were estimated from timestamps, and agree this well, are taken to be the same.
_ESTIMATED_RATE_ERROR = 0.15


class Query(NamedTuple):
    values: NDArray[Any]  # (length, channels), raw
    names: list[str]  # of its channels, or for a bare query of one, of those to search; or none
    rate: float | None
    source: Cut | None


class Planner:
    def __init__(self, replica: RecordingReplica, connection: Connection, shelf: Shelf) -> None:
        self._replica, self._connection, self._shelf = replica, connection, shelf
        self._settings = replica.settings
        self.lacking_channels = 0

    def inside_series(self, request: FindMatches) -> tuple[Question, Query]:
        query = self._query(request, request.offset, request.length, request.channels, request.rate)
        length, channels = query.values.shape
        if length < SHORTEST_QUERY:
            raise InvalidInputError(f"query has {length} values; match needs at least {SHORTEST_QUERY}")
        lines, group_count = self._lines(request, query)
        recordings = self._shelf.recordings[lines.slots]
        ratios = np.nan_to_num(recordings["rate"] / (query.rate or np.nan), nan=1)
        estimated = recordings["timed"] | bool(query.source and query.source.header.axes.timed and not request.rate)
        ratios[estimated & (np.abs(ratios - 1) < _ESTIMATED_RATE_ERROR)] = 1
        kept = self._shelf.kept_lengths[lines.slots]
        lengths = np.rint(np.minimum(length * ratios, kept + 1)).astype(np.int64)
        usable = (lengths >= SHORTEST_QUERY) & (lengths <= kept)
        lines, recordings, lengths = lines.take(usable), recordings[usable], lengths[usable]

        normalize = self._settings.normalize if request.normalize is None else request.normalize
        amplitudes = (request.min_amplitude or 0.0, np.inf if request.max_amplitude is None else request.max_amplitude)
        band, exclusion = request.band_for(length), -(-length // 4) if request.exclusion is None else request.exclusion
        distinct, task_of = np.unique(lengths, return_inverse=True)
        tasks = []
        for own in distinct.tolist():
            if own * channels > MAX_QUERY_SIZE:
                raise LimitExceededError(
                    f"at a recording's rate the query has {own * channels} values; the limit is {MAX_QUERY_SIZE}"
                )
            own_band = checked_band(request, band and -(-band * own // length), own, own, channels)
            shape = prepared(resampled(query.values, own), normalize)
            tasks.append(
                Task(
                    shape,
                    Wanted(own, normalize, *amplitudes),
                    own_band,
                    min(-(-exclusion * own // length), MAX_RECORDING_SAMPLES),
                )
            )

        numbers = np.arange(len(lengths))
        inside, outside = self._narrowings(request, lines, lengths)
        if query.source:
            own_lines = numbers[
                (recordings["key"] == query.source.header.key) & (lines.channels == query.source.channels).all(axis=1)
            ]
            start = np.full(len(own_lines), query.source.start)
            outside.append(runs_on(own_lines, start - exclusion, start + exclusion + 1))
        runs = narrowed(runs_on(numbers, recordings["kept_from"], recordings["length"] - lengths + 1), inside, outside)
        quota, radius = quota_of(request, group_count)
        return Question(lines._replace(tasks=task_of), tasks, runs, radius, quota), query

    def whole_series(self, request: OneQuery) -> tuple[Question, Query]:
        """Each recording is one window, of its own length."""
        query = self._query(request, None, None, [], None)
        length, channels = query.values.shape
        lines, group_count = self._lines(request, query, whole=True)
        if query.source:
            others = self._shelf.recordings["key"][lines.slots] != query.source.header.key
            lines = lines.take(others)
        distinct, task_of = np.unique(self._shelf.kept_lengths[lines.slots], return_inverse=True)
        if request.metric != "dtw" and (unequal := distinct[distinct != length]).size:
            raise InvalidInputError(
                f"query has {length} values; collection {quoted(self._settings.name)} holds a series of {unequal[0]}. "
                'Use metric "dtw" to compare unequal lengths, or match to search inside series.'
            )
        normalize, band = self._settings.normalize, request.band_for(length)
        shape = prepared(query.values, normalize)
        tasks = [
            Task(shape, Wanted(own, normalize, 0.0, np.inf), checked_band(request, band, length, own, channels), 0)
            for own in distinct.tolist()
        ]
        numbers, firsts = np.arange(len(task_of)), self._shelf.recordings["kept_from"][lines.slots]
        quota, radius = quota_of(request, group_count)
        return Question(
            lines._replace(tasks=task_of), tasks, runs_on(numbers, firsts, firsts + 1), radius, quota
        ), query

    def _query(
        self, request: OneQuery, offset: int | None, length: int | None, names: list[str], rate: float | None
    ) -> Query:
        if request.query is not None:
            values = checked_query(request.query, "query")
            if names and values.shape[1] not in (1, len(names)):
                raise InvalidInputError(f"query has {values.shape[1]} channels, and channels names {len(names)}")
            return Query(values, names, rate, None)
        cut, names = find_cut(
            self._connection, self._replica.id, self._settings, request.id or "", offset, length, names
        )
        name = f"the query, from series {quoted(cut.header.id)}"
        if offset is not None and offset < cut.start:
            raise dropped(cut.header)
        if cut.stop - cut.start < (length or 1):
            raise InvalidInputError(f"{name}, runs past its end: it has {cut.header.length} samples")
        if (cut.stop - cut.start) * len(names) > MAX_QUERY_SIZE:
            raise LimitExceededError(f"{name}, has more than {MAX_QUERY_SIZE} values, which is the limit")
        (values,) = read_cuts(self._connection, self._settings, [cut])
        return Query(checked_query(values, f"{name},"), names, rate or cut.header.axes.rate, cut)

    def _lines(self, request: OneQuery, query: Query, whole: bool = False) -> tuple[Lines, int]:
        """And the number of groups. All are in task 0."""
        shelf, width = self._shelf, query.values.shape[1]
        layout_of = shelf.recordings["layout"]
        choices = [_choices(layout, query.names, width, whole) for layout in shelf.layouts]
        in_use = np.unique(layout_of).tolist()
        known = list(
            dict.fromkeys([*self._settings.channels, *(name for number in in_use for name in shelf.layouts[number])])
        )
        if known and (unknown := [name for name in query.names if name not in known]):
            raise no_such_channel(unknown[0], known)
        if in_use and not query.names and not any(choices[number] for number in in_use):
            raise InvalidInputError(f"query has {width} channel{'s' * (width > 1)}, and no series has exactly as many")
        admitted, groups, group_count = self._admitted(request, query)
        counts = np.array([len(each) for each in choices], np.int64)
        self.lacking_channels = int(np.count_nonzero(admitted & (counts[layout_of] == 0)))
        slots, place = members_of(counts[layout_of] * admitted)
        table = np.array([choice for each in choices for choice in each], np.int64).reshape(-1, width)
        return Lines(slots, table[starts_of(counts)[layout_of[slots]] + place], groups[slots], slots * 0), group_count

    def _admitted(self, request: OneQuery, query: Query) -> tuple[NDArray[np.bool_], Keys, int]:
        count, attributes = len(self._shelf.recordings), self._replica.attributes
        admitted, groups, group_count = np.ones(count, np.bool_), np.zeros(count, np.int64), 1
        if count and request.filter:
            admitted = unpack_mask(attributes.masks(self._connection, self._shelf, request.filter)[0], count)
        if request.exclude_same and query.source:
            (kin,), _ = attributes.columns(self._connection, self._shelf, request.exclude_same)
            (own,) = kin[self._shelf.recordings["key"] == query.source.header.key]
            if not own:
                raise no_such_field(query.source.header.id, request.exclude_same)
            admitted &= kin != own
        if count and request.group_by:
            (column,), group_count = attributes.columns(self._connection, self._shelf, request.group_by)
            groups = column.astype(np.int64)
        return admitted, groups, group_count

    def _narrowings(self, request: FindMatches, lines: Lines, lengths: Keys) -> tuple[list[Runs], list[Runs]]:
        """Runs that a window must start in, and runs that it must not."""
        inside: list[Runs] = []
        outside: list[Runs] = []
        if request.since is not None or request.until is not None:
            since, until = (
                (-np.inf if request.since is None else request.since),
                (np.inf if request.until is None else request.until),
            )
            slots, slot_of = np.unique(lines.slots, return_inverse=True)
            starts, stops = samples_between(self._shelf, slots, since, until, self._replica.reader(self._connection))
            inside.append(runs_on(np.arange(len(lengths)), starts[slot_of], stops[slot_of] - lengths + 1))
        owners = self._shelf.recordings["recording"][lines.slots]
        order = owners.argsort()
        for filter, runs in ((request.with_annotation, inside), (request.without_annotation, outside)):
            if filter is not None:
                recordings, starts, stops = annotated_stretches(self._connection, owners, filter)
                firsts, ends = (np.searchsorted(owners, recordings, side, order) for side in ("left", "right"))
                annotation, place = members_of(ends - firsts)
                line = order[firsts[annotation] + place]
                runs.append(runs_on(line, starts[annotation] - lengths[line] + 1, stops[annotation]))
        return inside, outside


def _choices(layout: Sequence[str], names: Sequence[str], width: int, whole: bool) -> list[list[int]]:
    """The sets of a recording's channels that a query of so many channels is compared with."""
    if width == 1 and not whole:
        return [[number] for number, name in enumerate(layout) if not names or name in names]
    if (whole or not names) and len(layout) != width:
        return []
    if not names:
        return [list(range(width))]
    return [list(map(layout.index, names))] if set(names) <= set(layout) else []


def prepared(values: NDArray[Any], normalize: bool) -> Floats:
    """(channels, length), from (length, channels)."""
    series = np.array(values.T, np.float64, order="C")
    if normalize:
        normalize_rows(series)
    return series
