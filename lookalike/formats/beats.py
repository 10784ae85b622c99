"""Cuts a window around each heartbeat of a WFDB record."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.wfdb_records import Channel, Mark, Record, read_marks, read_signal
from lookalike.model.errors import InvalidInputError

# PhysioNet's beat codes. The others mark rhythms, noise, flutter waves, comments and the like.
BEAT_SYMBOLS = frozenset("NLRBAaJSVrFejnE/fQ?")
RHYTHM_SYMBOL = "+"


@dataclass(frozen=True)
class Skipped:
    """How many marks gave no window, by reason."""

    not_beats: int
    repeated: int
    near_edge: int
    holding_gap: int


@dataclass(frozen=True)
class Beats:
    """One record's beats, in time order."""

    ids: list[str]
    values: NDArray[np.floating]
    """Shape (beats, length), in `units`, with each beat's own sample at index length // 2."""
    metadata: list[dict[str, str | int]]
    rate: float
    units: str
    detected: bool
    """No beats were annotated, so these come from the detector and have no label."""
    skipped: Skipped


def cut_beats(record: Record, channel: str, length: int) -> Beats:
    """Windows of `length` samples around the beats that are annotated, or else that are detected."""
    if length < 2:
        raise InvalidInputError(f"a beat needs at least 2 samples, not {length}.")
    lead = record.channel(channel)
    signal = read_signal(record, lead)
    marks = read_marks(record, lead)

    beat_marks = [mark for mark in marks if mark.symbol in BEAT_SYMBOLS]
    # A beat may be marked once for each lead. The first mark stands.
    labels = {mark.sample: mark.symbol for mark in reversed(beat_marks)}
    found = np.array(sorted(labels), np.int64) if labels else _detect(record, lead, signal)

    inside = found[(found >= length // 2) & (found - length // 2 <= len(signal) - length)]
    windows = _windows(narrowed(signal), inside - length // 2, length)
    whole = np.isfinite(windows).all(axis=1)
    samples: list[int] = inside[whole].tolist()

    metadata: list[dict[str, str | int]] = []
    for sample, rhythm in zip(samples, _rhythms_at(samples, marks), strict=True):
        row: dict[str, str | int] = {"record": record.name, "sample": sample, "channel": lead.name}
        if labels:
            row["label"] = labels[sample]
        if rhythm:
            row["rhythm"] = rhythm
        metadata.append(row)
    return Beats(
        ids=[f"{record.name}:{sample}" for sample in samples],
        values=windows[whole],
        metadata=metadata,
        rate=lead.rate,
        units=lead.units,
        detected=not labels,
        skipped=Skipped(
            not_beats=len(marks) - len(beat_marks),
            repeated=len(beat_marks) - len(labels),
            near_edge=len(found) - len(inside),
            holding_gap=len(inside) - len(samples),
        ),
    )


def _detect(record: Record, lead: Channel, signal: NDArray[np.float64]) -> NDArray[np.int64]:
    # SciPy's filters take longer to import than twenty annotated records take to cut.
    from lookalike.formats.beat_detection import LOWEST_RATE, detect_beats

    if lead.rate < LOWEST_RATE:
        raise InvalidInputError(
            f'{record.header} has no annotated beats, and its channel "{lead.name}" is sampled at '
            f"{lead.rate:g} Hz; detecting beats needs {LOWEST_RATE} Hz or more."
        )
    return detect_beats(signal, lead.rate)


def narrowed(signal: NDArray[np.float64]) -> NDArray[np.floating]:
    """As float32, unless that would merge two of the converter's levels."""
    with np.errstate(over="ignore", invalid="ignore"):
        levels = np.unique(signal[np.isfinite(signal)]).astype(np.float32)
        return signal.astype(np.float32) if np.isfinite(levels).all() and np.diff(levels).all() else signal


def _windows(signal: NDArray[np.floating], starts: NDArray[np.int64], length: int) -> NDArray[np.floating]:
    if length > len(signal):
        return np.empty((0, length), signal.dtype)
    return np.lib.stride_tricks.sliding_window_view(signal, length)[starts]


def rhythm_changes(marks: list[Mark]) -> list[tuple[int, str]]:
    """A rhythm lasts from its mark, whose note reads like "(AFIB", to the next."""
    return [
        (sample, note.strip("() "))
        for sample, symbol, note in marks
        if symbol == RHYTHM_SYMBOL and note.startswith("(")
    ]


def _rhythms_at(samples: list[int], marks: list[Mark]) -> list[str]:
    changes = rhythm_changes(marks)
    starts, names = [sample for sample, _ in changes], ["", *(name for _, name in changes)]
    return [names[bisect_right(starts, sample)] for sample in samples]
