"""Gathers rows by series and puts each series in time order, without holding a table in memory."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import Block, Reading, Track, counted, joined
from lookalike.formats.tables.clock import Clock
from lookalike.formats.tables.local_times import clock_change_in
from lookalike.model.errors import InvalidInputError

RUN_BYTES = 32 << 20
_SAMPLE_EVERY = 256


class Groups:
    """Rows are put away in runs that are sorted by series, so that each series is a stretch of each run."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._runs: list[Block] = []
        self._stretches: list[NDArray[np.int64]] = []  # rows of series, run, start and stop
        self._waiting: list[tuple[NDArray[Any], Block]] = []
        self._waiting_bytes = 0

    def add(self, codes: NDArray[Any] | None, values: NDArray[Any], times: NDArray[Any] | None) -> None:
        if codes is None:
            self._runs.append(self._reading.block(values, times))
            return
        self._waiting.append((codes, Block(values, times)))
        self._waiting_bytes += values.nbytes + 24 * len(values)
        if self._waiting_bytes > RUN_BYTES:
            self._close_run()

    def blocks(self) -> Iterator[tuple[int, list[Block]]]:
        """For each series, its rows in the table's order."""
        self._close_run()
        if not self._stretches:
            yield from [(0, self._runs)] if self._runs else []
            return
        stretches = np.concatenate(self._stretches)
        stretches = stretches[np.argsort(stretches[:, 0], kind="stable")]
        for own in np.split(stretches, np.flatnonzero(np.diff(stretches[:, 0])) + 1):
            yield int(own[0, 0]), [self._runs[run].cut(start, stop) for _, run, start, stop in own.tolist()]

    def _close_run(self) -> None:
        if not self._waiting:
            return
        codes = np.concatenate([own for own, _ in self._waiting])
        values, times = joined([block for _, block in self._waiting])
        if (codes[1:] < codes[:-1]).any():
            # NumPy sorts 16-bit numbers by radix.
            order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
            codes, values, times = codes[order], values.take(order, axis=0), None if times is None else times[order]
        starts = np.flatnonzero(np.diff(codes, prepend=-1))
        runs = np.full(len(starts), len(self._runs))
        self._stretches.append(np.stack([codes[starts], runs, starts, [*starts[1:], len(codes)]], axis=1))
        self._runs.append(self._reading.block(values, times))
        self._waiting, self._waiting_bytes = [], 0


class Orderer:
    def __init__(self, clock: Clock | None, is_local: bool, reading: Reading) -> None:
        self._clock, self._is_local, self._reading = clock, is_local, reading
        self._reversed = self._misplaced = 0

    def in_order(self, track: Track) -> Track:
        """Samples with the same time keep their order. Elapsed times that are even become a rate."""
        if not self._clock:
            return track
        if len(track.blocks) > 1 and track.length * (track.shape[1] + 1) < RUN_BYTES // 1024:
            track = replace(track, blocks=[self._reading.block(*joined(track.blocks))])
        rises, falls = _directions(track)
        if falls > 2 * rises:
            self._reversed += 1
            flipped = [self._reading.block(values[::-1], times[::-1]) for values, times in _timed(track)]
            track, falls = replace(track, blocks=flipped[::-1]), rises
        if falls:
            self._misplaced += falls
            self._check_clock_change(track)
            track = replace(track, blocks=list(self._sorted(track)))
            self._check_is_one_series(track)
        if self._clock.unit == "count":
            return replace(track, blocks=[Block(block.values) for block in track.blocks])
        return track if self._clock.is_dated else _with_rate(track)

    def report(self) -> None:
        if self._reversed:
            self._reading.note("The newest row came first, so the order was reversed.")
        if self._misplaced:
            self._reading.note(f"Time went back {counted(self._misplaced, 'time')}, so the rows were sorted by it.")

    def _check_clock_change(self, track: Track) -> None:
        before = np.empty(0)
        for times in _times_of(track) if self._is_local else ():
            if when := clock_change_in(before := np.concatenate([before[-10:], times])):
                raise InvalidInputError(
                    f"time goes back an hour to {when:%Y-%m-%d %H:%M}, as when clocks change. "
                    "Give --timezone, such as Europe/Berlin; with UTC, the rows are just sorted"
                )

    def _check_is_one_series(self, track: Track) -> None:
        repeats = sum(int((np.diff(times) == 0).sum()) for times in _times_of(track))
        if 3 * repeats > track.length and not self._reading.options.id_column:
            raise InvalidInputError(
                f"its times start again, and {repeats:,} of them repeat, as if it held several series. "
                "Give --id-column, with none if it is one series"
            )

    def _sorted(self, track: Track) -> Iterator[Block]:
        """Sorts each block, and then gathers one span of time after another from all of them."""
        runs, samples = [], []
        for values, times in _timed(track):
            order = np.argsort(times, kind="stable")
            runs.append(self._reading.block(values.take(order, axis=0), times := times[order]))
            samples.append(times[::_SAMPLE_EVERY].copy())
        if len(runs) == 1:
            yield runs[0]
            return
        step = max(1, RUN_BYTES // (8 * (track.shape[1] + 1)) // _SAMPLE_EVERY)
        bounds = np.unique([-np.inf, *np.sort(np.concatenate(samples))[step::step], np.inf])
        cuts = [np.searchsorted(np.asarray(run.times), bounds).tolist() for run in runs]
        for span in range(len(bounds) - 1):
            values, gathered = joined([run.cut(*own[span : span + 2]) for run, own in zip(runs, cuts, strict=True)])
            if gathered is not None and len(order := np.argsort(gathered, kind="stable")):
                yield self._reading.block(values.take(order, axis=0), gathered[order])


def _timed(track: Track) -> Iterator[tuple[NDArray[Any], NDArray[np.float64]]]:
    return ((values, times) for values, times in track.read() if times is not None)


def _times_of(track: Track) -> Iterator[NDArray[np.float64]]:
    return (np.asarray(block.times) for block in track.blocks)


def _directions(track: Track) -> tuple[int, int]:
    """How often time goes forward, and how often back."""
    ends, rises, falls = [], 0, 0
    for times in _times_of(track):
        rises += int(np.count_nonzero(times[1:] > times[:-1]))
        falls += int(np.count_nonzero(times[1:] < times[:-1]))
        ends.append((float(times[0]), float(times[-1])))
    joins = [after[0] - before[1] for before, after in pairwise(ends)]
    return rises + sum(step > 0 for step in joins), falls + sum(step < 0 for step in joins)


def _with_rate(track: Track) -> Track:
    first, last = track.time_at(0), track.time_at(-1)
    if first is None or last is None or not 1e-15 < (last - first) / max(1, track.length - 1) < 1e15:
        return track
    rate, offset = float(f"{(track.length - 1) / (last - first):.9g}"), 0
    rate = rate if rate >= 1 else 1 / float(f"{(last - first) / (track.length - 1):.9g}")
    for times in _times_of(track):
        if np.abs((times - first) * rate - np.arange(offset, offset + len(times))).max() > 1e-4:
            return track
        offset += len(times)
    return replace(track, blocks=[Block(block.values) for block in track.blocks], rate=rate, start=first)
