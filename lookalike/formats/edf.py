"""EDF, EDF+ and BDF: one recording for each rate."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import edfio
import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import BLOCK_BYTES, Json, NoSeriesError, Piece, Reading, Track, distinct_names
from lookalike.formats.signals import chosen_channels, id_at_rate
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.limits import MAX_LABEL_CHARACTERS

# Where the header gives its own size, its number of data records and its number of signals.
_HEADER_BYTES, _RECORDS, _SIGNALS = slice(184, 192), slice(236, 244), slice(252, 256)


def read_edf(path: Path, reading: Reading) -> list[Piece]:
    tracks: dict[float, Track] = {}
    marks: list[tuple[float, float, str]] = []
    first, seconds = None, 0.0
    with warnings.catch_warnings(action="ignore"):
        for part, onsets in _parts(path, reading):
            first = first or part
            start = _start_of(first)
            usable = _usable(part.signals, reading)
            for rate in (rates := list(dict.fromkeys(signal.sampling_frequency for signal in usable))):
                own = [signal for signal in usable if signal.sampling_frequency == rate]
                if rate not in tracks:
                    names = distinct_names(each.label or f"signal {part.signals.index(each)}" for each in own)
                    metadata = {"record": reading.name, "units": [each.physical_dimension for each in own]}
                    tracks[rate] = Track(id_at_rate(reading.name, rate, rates), [], names, metadata, rate, start)
                times = None
                if onsets is not None:
                    steps = np.arange(own[0].samples_per_data_record) / rate
                    times = np.floor(start or 0) + (onsets[:, None] + steps).ravel()
                tracks[rate].blocks.append(reading.block(np.stack(list(map(_physical, own)), axis=1), times))
            # Each part counts its annotations from its own first record.
            shift = seconds if onsets is None else onsets[0] + np.floor(start or 0)
            marks += [(each.onset + shift, each.duration or 0, each.text) for each in part.annotations]
            seconds += part.duration
    if not tracks or first is None:
        raise NoSeriesError(f"it has {len(marks):,} annotations and no signals")
    people = {"patient": first.local_patient_identification, "recording": first.local_recording_identification}
    if not reading.options.keep_header:
        reading.leave_out("the header's patient and recording fields: they may be personal; --keep-header stores them")
    for track in tracks.values():
        track.metadata |= people if reading.options.keep_header else {}
        track.annotations = _annotations(marks, track, reading)
        if track.timed:
            track.rate = track.start = None
    return list(tracks.values())


def _parts(path: Path, reading: Reading) -> Iterator[tuple[Any, NDArray[np.float64] | None]]:
    """A few data records at a time, each lot as a file of its own; with their onsets if the file has breaks."""
    with path.open("rb") as file:
        header = bytearray(file.read(256))
        count, promised = int(header[_SIGNALS]), int(header[_RECORDS])
        header += file.read(256 * count)
        is_bdf = header.startswith(b"\xff")
        sizes = [int(header[at : at + 8]) * (2 + is_bdf) for at in range(256 + 216 * count, 256 + 224 * count, 8)]
        records, rest = divmod(path.stat().st_size - len(header), sum(sizes))
        if records < promised or not records or (rest and promised < 0):
            raise InvalidInputError(
                f"it is cut short: its header promises {promised} data records, and it has {records}"
            )
        records = records if promised < 0 else promised
        labels = [header[at : at + 16] for at in range(256, 256 + 16 * count, 16)]
        clock = next((sum(sizes[:n]) for n, label in enumerate(labels) if label[1:15] == b"DF Annotations"), None)
        step = max(1, BLOCK_BYTES // 2 // sum(sizes))
        for done in range(0, records, step):
            reading.progress(done / records)
            data = file.read(min(step, records - done) * sum(sizes))
            header[_RECORDS] = b"%-8d" % (len(data) // sum(sizes))
            onsets = None
            if header[193:197] == b"DF+D" and clock is not None:
                stamps = (data[at : at + 40] for at in range(clock, len(data), sum(sizes)))
                onsets = np.array([float(re.split(b"\x14", stamp)[0]) for stamp in stamps])
            read = edfio.read_bdf if is_bdf else edfio.read_edf
            yield read(bytes(header) + data, header_encoding="latin-1"), onsets


def _usable(signals: tuple[Any, ...], reading: Reading) -> list[Any]:
    usable = []
    for number in chosen_channels([signal.label for signal in signals], reading):
        signal = signals[number]
        try:
            is_scaled = signal.digital_min != signal.digital_max and signal.physical_min != signal.physical_max
        except ValueError:
            is_scaled = False
        if is_scaled and signal.samples_per_data_record:
            usable.append(signal)
        else:
            reading.leave_out(f"channel {quoted(signal.label)}: its minimum equals its maximum, so it has no scale")
    return usable


def _physical(signal: Any) -> NDArray[Any]:
    """As float32 where that keeps the converter's levels well apart."""
    level = abs((signal.physical_max - signal.physical_min) / (signal.digital_max - signal.digital_min))
    is_narrow = max(abs(signal.physical_max), abs(signal.physical_min)) < min(level * 2**18, 1e30)
    return np.asarray(signal.data, np.float32 if is_narrow else np.float64)


def _start_of(part: Any) -> float | None:
    with suppress(ValueError):  # The date may be withheld.
        return datetime.combine(part.startdate, part.starttime, UTC).timestamp()
    return None


def _annotations(marks: list[tuple[float, float, str]], track: Track, reading: Reading) -> list[Json]:
    edges = np.array([(onset, onset + duration) for onset, duration, _ in marks]).reshape(-1, 2)
    if track.timed:
        half = 0.5 / (track.rate or 1)
        samples = sum(np.searchsorted(np.asarray(block.times), edges - half) for block in track.blocks)
    else:
        samples = np.rint(edges * (track.rate or 1)).astype(np.int64)
    annotations = [
        {"offset": start, "length": max(stop - start, int(duration > 0)), "label": text[:MAX_LABEL_CHARACTERS]}
        for (start, stop), (_, duration, text) in zip(np.clip(samples, 0, track.length).tolist(), marks, strict=True)
        if start < track.length and text
    ]
    if len(annotations) < len(marks):
        reading.leave_out("annotations that are empty or lie past the end")
    return annotations
