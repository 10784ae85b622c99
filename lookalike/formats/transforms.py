"""Changes to the data, each made only when it is asked for."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import BLOCK_BYTES, Json, Piece, Reading, Rows, Track, counted, listed
from lookalike.formats.resampling import MAX_GAP, resampled, usual_step
from lookalike.model.errors import InvalidInputError


def transformed(pieces: list[Piece], reading: Reading) -> list[Piece]:
    options = reading.options
    if reading.summary.layout == "long":
        pieces = [_with_values(track, reading) for piece in pieces for track in piece.tracks()]
    if options.rate or options.start is not None:
        pieces = [_with_time_axis(piece, reading) for piece in pieces]
    if codes := _missing_codes(options.missing):
        hits = [0]
        pieces = [_without(codes, piece, hits, reading) for piece in pieces]
        reading.note(f"--missing made gaps of {counted(hits[0], 'value')}.")
    if options.resample:
        pieces = [resampled(track, options.resample, reading) for piece in pieces for track in piece.tracks()]
    if options.fill:
        filled = (_filled(track, options.fill, reading) for piece in pieces for track in piece.tracks())
        pieces = list(reading.gathered(filled) if reading.summary.layout == "rows" else filled)
        reading.note(f"Gaps were filled: {options.fill}.")
    return pieces


def windows_of(pieces: list[Piece], length: int, reading: Reading) -> list[Piece]:
    """Those that hold a gap are left out."""
    step, skipped, spare = reading.options.step or length, [0], 0
    windows: list[Piece] = []
    for track in (track for piece in pieces for track in piece.tracks()):
        windows += _windows(track, length, step, skipped, reading)
        spare += track.length if track.length < length else (track.length - length) % step
    reading.note(f"Windows of {length:,} samples start every {step:,}.")
    if skipped[0]:
        reading.leave_out(f"{counted(skipped[0], 'window')} with a gap")
    if spare:
        reading.leave_out(f"{counted(spare, 'sample')} after the last whole window")
    if not windows:
        raise InvalidInputError(f"it has no window of {length:,} samples without a gap")
    return windows


def _with_time_axis(piece: Piece, reading: Reading) -> Piece:
    options = reading.options
    if piece.timed if isinstance(piece, Track) else piece.times is not None:
        raise InvalidInputError(
            "it has times of its own, so --rate and --start do not apply. Give --resample, or --time-column none"
        )
    if piece.rate and options.rate and not math.isclose(piece.rate, options.rate):
        raise InvalidInputError(f"its own rate is {piece.rate:g} Hz, so --rate does not apply. Give --resample")
    if not (rate := piece.rate or options.rate):
        raise InvalidInputError("it has no rate, so --start needs --rate")
    return replace(piece, rate=rate, start=piece.start if options.start is None else options.start)


def _missing_codes(words: list[str]) -> list[float]:
    codes = []
    for word in words:
        with suppress(ValueError):
            codes.append(float(word.replace(",", ".").replace("−", "-")))
    return codes


def _without(codes: list[float], piece: Piece, hits: list[int], reading: Reading) -> Piece:
    def cleared(values: NDArray[Any]) -> NDArray[Any]:
        with np.errstate(over="ignore"):
            is_code = np.isin(values, np.array(codes, values.dtype))
        hits[0] += int(is_code.sum())
        return np.where(is_code, np.nan, values)

    if isinstance(piece, Rows):
        return replace(piece, values=reading.spool.keep(cleared(np.asarray(piece.values))))
    return replace(piece, blocks=[reading.block(cleared(values), times) for values, times in piece.read()])


def _with_values(track: Track, reading: Reading) -> Track:
    """In long form, a series may have only some of the table's channels."""
    empty = np.isnan(np.asarray(track.blocks[0].values[:1]))[0]
    for values, _ in track.read() if empty.any() else ():
        empty &= np.isnan(values).all(axis=0)
    if not empty.any() or empty.all() or not track.channels:
        return track
    names = np.array(track.channels)
    reading.leave_out(f"channels with no values in some series: {listed(names[empty])}")
    metadata = dict(track.metadata)
    if "units" in metadata:
        metadata["units"] = np.array(metadata["units"])[~empty].tolist()
    blocks = [reading.block(values[:, ~empty], times) for values, times in track.read()]
    return replace(track, blocks=blocks, channels=names[~empty].tolist(), metadata=metadata)


def _filled(track: Track, method: str, reading: Reading) -> Track:
    """Before a channel's first value and after its last, the nearest one is repeated."""
    anchors: list[list[tuple[float, float]]] = [[] for _ in range(track.shape[1])]  # each block's first and last

    def placed() -> Iterator[tuple[NDArray[Any], NDArray[Any] | None, NDArray[Any]]]:
        offset = 0
        for values, times in track.read():
            by_time = times is not None and method == "linear"
            yield values, times, times if times is not None and by_time else offset + np.arange(len(values))
            offset += len(values)

    for values, _, places in placed():
        for own, channel in zip(anchors, values.T, strict=True):
            present = np.flatnonzero(~np.isnan(channel))
            own += [(places[row], channel[row]) for row in (present[[0, -1]] if len(present) else ())]
    blocks = []
    for values, times, places in placed():
        values = values.copy()
        for own, channel in zip(anchors, values.T, strict=True):
            gaps = np.isnan(channel)
            if method not in ("linear", "previous"):
                channel[gaps] = float(method)
            elif own and gaps.any():
                known = np.concatenate([own, np.stack([places[~gaps], channel[~gaps]], axis=1)])
                at, heights = known[np.argsort(known[:, 0], kind="stable")].T
                before = np.maximum(np.searchsorted(at, places[gaps]) - 1, 0)
                channel[gaps] = np.interp(places[gaps], at, heights) if method == "linear" else heights[before]
        blocks.append(reading.block(values, times))
    return replace(track, blocks=blocks)


def _windows(track: Track, length: int, step: int, skipped: list[int], reading: Reading) -> Iterator[Rows]:
    labels = _Labeller(track.annotations, length)
    # Windows of one channel go together whatever each file calls it.
    channels = track.channels if len(track.channels) > 1 else []
    longest = MAX_GAP * usual_step(track)
    held, held_times, first, following = track.blocks[0].cut(0, 0).values, np.empty(0), 0, 0
    for values, times in track.read():
        held = values = np.concatenate([np.asarray(held), values])
        if times is not None:
            held_times = times = np.concatenate([held_times, times])
        starts = np.arange(following - first, len(values) - length + 1, step)
        gaps = np.concatenate([[0], np.cumsum(np.isnan(values).any(axis=1))])
        whole = gaps[starts + length] == gaps[starts]
        if times is not None:
            jumps = np.cumsum(np.diff(times, prepend=times[0]) > longest)
            whole &= jumps[starts + length - 1] == jumps[starts]
        skipped[0] += int((~whole).sum())
        count = max(1, BLOCK_BYTES // values[:length].nbytes)
        for some in np.split(starts[whole], range(count, int(whole.sum()), count)) if whole.any() else ():
            offsets = (some + first).tolist()
            metadata = [track.metadata | {"series": track.id, "offset": each} | labels.at(each) for each in offsets]
            if times is not None or track.rate:
                own = times[some] if times is not None else (track.start or 0) + (some + first) / (track.rate or 1)
                metadata = [row | {"time": time} for row, time in zip(metadata, own.tolist(), strict=True)]
            ids = [f"{track.id}:{offset}" for offset in offsets]
            yield reading.rows(ids, values[some[:, None] + np.arange(length)], metadata, channels=channels)
        following += len(starts) * step
        passed = min(following - first, len(values))
        held, held_times, first = values[passed:], held_times[passed:], first + passed


class _Labeller:
    """A window takes the label of its point nearest the centre, or else of the last span to cover the centre."""

    def __init__(self, annotations: list[Json], length: int) -> None:
        ordered = sorted(annotations, key=lambda each: each["offset"])
        self._points = [each for each in ordered if not each["length"]]
        self._spans = [each for each in ordered if each["length"]]
        self._at, self._starts = (np.array([each["offset"] for each in own]) for own in (self._points, self._spans))
        self._stops = self._starts + [each["length"] for each in self._spans]
        self._length = length

    def at(self, offset: int) -> Json:
        if not self._points and not self._spans:
            return {}
        centre = offset + self._length // 2
        low, high = np.searchsorted(self._at, (offset, offset + self._length))
        if low < high:
            return {"label": self._points[low + np.abs(self._at[low:high] - centre).argmin()]["label"]}
        covering = np.flatnonzero((self._starts <= centre) & (centre < self._stops))
        return {"label": self._spans[covering[-1]]["label"]} if len(covering) else {}
