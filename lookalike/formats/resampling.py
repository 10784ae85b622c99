"""Puts a series on an even grid: by means where that is much coarser than its own, or else along straight lines."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import BLOCK_BYTES, Json, Reading, Track
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_RECORDING_SAMPLES

# A collection's default: a longer jump, in usual steps, is a gap.
MAX_GAP = 10
_USUAL_STEP_SAMPLES = 1000
# In steps of the grid. A date in float64 is only good to a fraction of a microsecond.
_TOLERANCE = 1e-3

Placed = Iterator[tuple[NDArray[Any], NDArray[np.float64]]]


def usual_step(track: Track) -> float:
    """As the server finds it. Infinite where there is none."""
    if not track.timed:
        return 1 / track.rate if track.rate else math.inf
    _, times = next(replace(track, blocks=[block.cut(0, _USUAL_STEP_SAMPLES) for block in track.blocks[:99]]).read())
    steps = np.diff(np.asarray(times)[:_USUAL_STEP_SAMPLES])
    return float(np.median(steps[steps > 0])) if steps.any() else math.inf


def resampled(track: Track, rate: float, reading: Reading) -> Track:
    first, last = track.time_at(0), track.time_at(-1)
    if first is None or last is None:
        raise InvalidInputError("it has no times, so --resample needs --rate")
    step = usual_step(track) * rate
    by_means = step <= 0.5 + _TOLERANCE
    # Timestamps go on a grid of round times, so that two files of one series share it.
    rounded = math.floor(first * rate + _TOLERANCE) if by_means else math.ceil(first * rate - _TOLERANCE)
    start = rounded * float(f"{1 / rate:.15g}") if track.timed and rounded <= last * rate else first
    length = math.floor((last - start) * rate + _TOLERANCE) + 1
    if length > MAX_RECORDING_SAMPLES:
        raise LimitExceededError(f"--resample would give {length:,} samples; the limit is {MAX_RECORDING_SAMPLES:,}")
    reading.spool.check(8 * length * track.shape[1])

    def placed() -> Placed:
        """With each sample's place on the grid."""
        offset = 0
        for values, times in track.read():
            places = (offset + np.arange(len(values))) * step if times is None else (times - start) * rate
            nearest = np.rint(places)
            yield values, np.where(np.abs(places - nearest) <= _TOLERANCE, nearest, places)
            offset += len(values)

    def means() -> Placed:
        return _means((values, np.floor(places) if by_means else places) for values, places in placed())

    dtype = track.blocks[-1].values.dtype
    on_grid = _interpolated(means(), length, 1 if by_means else MAX_GAP * step)
    blocks = [reading.block(values.astype(dtype, copy=False)) for values in on_grid]
    reading.note(f"Resampled to {rate:g} Hz, {'by the mean of each step' if by_means else 'along straight lines'}.")
    annotations = _moved(track.annotations, (places for _, places in placed()), length, by_means)
    return replace(track, blocks=blocks, rate=rate, start=start, annotations=annotations)


def _means(placed: Placed) -> Placed:
    """One sample for each place: the mean of the values there. A place may run on into the next block."""
    carried = None
    for values, places in placed:
        starts = np.flatnonzero(np.diff(places, prepend=-np.inf))
        present = ~np.isnan(values)
        sums = np.add.reduceat(np.where(present, values, 0).astype(np.float64), starts)
        parts = [sums, np.add.reduceat(present.astype(np.int64), starts), places[starts]]
        if carried and carried[2][0] == places[0]:
            parts[0][:1] += carried[0]
            parts[1][:1] += carried[1]
        elif carried:
            parts = [np.concatenate(pair) for pair in zip(carried, parts, strict=True)]
        carried = [each[-1:] for each in parts]
        yield _divided(*(each[:-1] for each in parts))
    if carried:
        yield _divided(*carried)


def _divided(sums: NDArray[Any], counts: NDArray[Any], places: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    return np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0), places


def _interpolated(placed: Placed, length: int, longest: float) -> Iterator[NDArray[Any]]:
    """No line is drawn across a gap."""
    done, before = 0, None
    for values, places in placed:
        if not len(places):
            continue
        if before:
            values, places = np.concatenate([before[0], values]), np.concatenate([before[1], places])
        before = values[-1:], places[-1:]
        stop, count = min(length, math.floor(places[-1]) + 1), max(1, BLOCK_BYTES // values[:1].nbytes)
        for start in range(done, stop, count):
            grid = np.arange(start, min(start + count, stop))
            right = np.searchsorted(places, grid)
            left = np.where(places[right] == grid, right, np.maximum(right - 1, 0))
            span = places[right] - places[left]
            share = np.divide(grid - places[left], span, out=np.zeros(len(grid)), where=span > 0)
            share[span > longest] = np.nan
            yield values[left] + share[:, None] * (values[right] - values[left])
        done = max(done, stop)


def _moved(annotations: list[Json], places: Iterator[NDArray[Any]], length: int, by_means: bool) -> list[Json]:
    if not annotations:
        return []
    ends = np.array([(each["offset"], each["offset"] + max(each["length"], 1) - 1) for each in annotations])
    moved, offset = np.full(ends.shape, length - 1), 0
    for own in places:
        inside = (ends >= offset) & (ends < offset + len(own))
        moved[inside] = np.floor(own[ends[inside] - offset] + 0.5 * (not by_means))
        offset += len(own)
    return [
        each | {"offset": first, "length": (last - first + 1) * bool(each["length"])}
        for each, (first, last) in zip(annotations, moved.clip(0, length - 1).tolist(), strict=True)
    ]
