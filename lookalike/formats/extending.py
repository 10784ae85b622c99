"""`--append`: finds where a file's samples belong in the stored series. The server compares the overlap."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lookalike.formats.pieces import BLOCK_BYTES, Block, Json, Reading, Track
from lookalike.formats.storing import Target, description_of, in_channel_order, samples_of, with_last
from lookalike.model import operations
from lookalike.model.documents import quoted
from lookalike.model.errors import ConflictError
from lookalike.model.recordings import AppendPart
from lookalike.model.series import Series

# In steps: how far from a series' own grid a sample may be.
_TOLERANCE = 0.01
_LONGEST_PADDING = 100_000_000


def extend(target: Target, track: Track, stored: Series, reading: Reading, sent: Callable[[int], None]) -> int:
    """Return how many of the samples the series had already."""
    name = f"series {quoted(track.id)}"
    if track.shape[1] != len(stored.channels):
        raise ConflictError(f"{name} has {len(stored.channels)} channels, and the file {track.shape[1]}")
    track = next(in_channel_order(track, stored.channels, name, reading).tracks())
    first, stored_first = track.time_at(0), target.time_at(stored, 0 if stored.rate else stored.kept_from)
    if first is None or stored_first is None:
        if first != stored_first:
            raise ConflictError(f"{name} has {'no ' * (first is not None)}times, unlike the file")
        offset = 0
    elif first < stored_first and stored.kept_from and not stored.rate:
        offset, track = _around_kept(_with_timestamps(track, reading), target, stored, name)
    elif first < stored_first - (_TOLERANCE / stored.rate if stored.rate else 0):
        raise ConflictError(f"{name} starts later than the file, and can only grow at its end. Give --replace")
    elif stored.rate:
        offset, track = _on_grid(track, stored, stored.rate, name, reading)
    else:
        track = _with_timestamps(track, reading)
        is_later = first > (target.time_at(stored, stored.length - 1) or 0)
        places, lowest = range(stored.length), stored.kept_from
        offset = (
            stored.length
            if is_later
            else bisect_left(places, first, lowest, key=lambda at: target.time_at(stored, at) or 0)
        )
    held = min(stored.length - offset, track.length)
    try:
        if reading.options.dry_run:
            _compare(target, track, offset, held, stored.kept_from)
        else:
            _send(target, replace(track, rate=None, annotations=_after(track.annotations, held)), offset, sent)
    except ConflictError as error:
        advice = ". Without times, a file must repeat the series from its start; --rate and --start place it elsewhere"
        raise ConflictError(f"{error}{advice * (first is None)}") from None
    return held


def _on_grid(track: Track, stored: Series, rate: float, name: str, reading: Reading) -> tuple[int, Track]:
    """With NaN for the samples between the series' end and the file's start."""
    start = stored.start or 0
    offset = done = round(((track.time_at(0) or 0) - start) * rate)
    for values, times in _with_timestamps(track, reading).read():
        if np.abs((np.asarray(times) - start) * rate - np.arange(done, done := done + len(values))).max() > _TOLERANCE:
            raise ConflictError(f"{name} has {rate:g} samples a second from {start:g}, and the file's times differ")
    blocks = [Block(block.values) for block in track.blocks]
    missing = max(0, offset - stored.length)
    if missing * track.shape[1] > _LONGEST_PADDING:
        raise ConflictError(f"{name} ends {missing:,} samples before the file starts, which is too long a gap")
    gap = np.full((min(missing, BLOCK_BYTES // 64), track.shape[1]), np.nan, np.float32)
    padding = [Block(gap[: missing - done]) for done in range(0, missing, max(1, len(gap)))]
    annotations = [each | {"offset": each["offset"] + missing} for each in track.annotations]
    return offset - missing, replace(track, blocks=padding + blocks, annotations=annotations)


def _around_kept(track: Track, target: Target, stored: Series, name: str) -> tuple[int, Track]:
    """For a file that starts among the timestamps that retention has dropped. The series' last time places it."""
    last, places = target.time_at(stored, stored.length - 1) or 0, range(stored.length)
    own = bisect_left(places, last, stored.kept_from, key=lambda at: target.time_at(stored, at) or 0)
    earlier = sum(int(np.searchsorted(np.asarray(times), last)) for _, times in track.read())
    if earlier > own or earlier == track.length:
        raise ConflictError(f"{name} has dropped its earliest samples, and the file does not lead up to its end")
    return own - earlier, track


def _with_timestamps(track: Track, reading: Reading) -> Track:
    if track.timed:
        return track
    blocks, offset = [], 0
    for block in track.blocks:
        times = (track.start or 0) + np.arange(offset, offset := offset + len(block.values)) / (track.rate or 1)
        blocks.append(Block(block.values, reading.spool.keep(times)))
    return replace(track, blocks=blocks, rate=None)


def _after(annotations: list[Json], held: int) -> list[Json]:
    """The overlap has its annotations already."""
    return [
        each | {"offset": max(held, each["offset"]), "length": each["length"] - max(0, held - each["offset"])}
        for each in annotations
        if each["offset"] + max(each["length"], 1) > held
    ]


def _send(target: Target, track: Track, offset: int, sent: Callable[[int], None]) -> None:
    def part(number: int, fields: Json) -> AppendPart:
        fields["annotations"] = [each | {"offset": each["offset"] + offset} for each in fields["annotations"]]
        sent(fields["values"].size)
        return AppendPart.parse(fields if number else fields | description_of(track) | {"offset": offset})

    numbered = enumerate(with_last(samples_of(track), collection=target.name, id=track.id))
    parts = (part(*each) for each in numbered)
    target.calls.stream(operations.APPEND_PARTS, next(parts), parts)


def _compare(target: Target, track: Track, offset: int, held: int, kept_from: int) -> None:
    """What the server would find."""
    stop = offset + held
    for values, times in track.read():
        if (count := min(len(values), stop - offset)) <= 0:
            return
        if (dropped := min(max(kept_from - offset, 0), count)) == count:
            offset += count
            continue
        values, times = values[dropped:], None if times is None else times[dropped:]
        offset, count = offset + dropped, count - dropped
        stored = target.ask(operations.GET_SERIES, id=track.id, offset=offset, length=count, packed=True)
        own = np.reshape(np.asarray(stored.values), (count, -1))
        differs = ((own != values[:count]) & ~(np.isnan(own) & np.isnan(values[:count]))).any(axis=1)
        differs |= times is not None and stored.timestamps != times[:count]
        if differs.any():
            raise ConflictError(
                f"series {quoted(track.id)} has a different sample at offset {offset + differs.argmax()}"
            )
        offset += count
