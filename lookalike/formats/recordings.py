"""A WFDB record as whole recordings, with its beats and rhythms as annotations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.beats import BEAT_SYMBOLS, narrowed, rhythm_changes
from lookalike.formats.wfdb_records import Channel, Mark, Record, read_marks, read_signal


@dataclass(frozen=True)
class Recording:
    id: str
    values: NDArray[np.floating]
    """(samples, channels), in physical units."""
    channels: list[str]
    rate: float
    annotations: list[dict[str, Any]]
    metadata: dict[str, Any]


def read_recordings(record: Record) -> list[Recording]:
    """One for each rate among the record's channels."""
    rates = list(dict.fromkeys(each.rate for each in record.channels))
    recordings = []
    for rate in rates:
        own = [each for each in record.channels if each.rate == rate]
        signals = [read_signal(record, each) for each in own]
        recordings.append(
            Recording(
                id=record.name if len(rates) == 1 else f"{record.name}@{rate:g}",
                values=np.stack([narrowed(signal) for signal in signals], axis=1),
                channels=_distinct_names(own),
                rate=rate,
                annotations=_annotations(read_marks(record, own[0]), len(signals[0])),
                metadata={"record": record.name, "units": [each.units for each in own]},
            )
        )
    return recordings


def _annotations(marks: list[Mark], length: int) -> list[dict[str, Any]]:
    """Beats are points. Rhythms last until the next, and other marks are spans of one sample, so as not to vote."""
    marks = [mark for mark in marks if 0 <= mark.sample < length]
    rhythms = rhythm_changes(marks)
    stops = [*(sample for sample, _ in rhythms[1:]), length]
    annotations: list[dict[str, Any]] = [
        {"offset": sample, "length": stop - sample, "label": name, "metadata": {"kind": "rhythm"}}
        for (sample, name), stop in zip(rhythms, stops, strict=False)
        if name and stop > sample
    ]
    for mark in marks:
        if mark.symbol in BEAT_SYMBOLS:
            annotations.append({"offset": mark.sample, "length": 0, "label": mark.symbol, "metadata": {"kind": "beat"}})
        elif not rhythm_changes([mark]):
            metadata = {"kind": "mark", **({"note": mark.note} if mark.note else {})}
            annotations.append({"offset": mark.sample, "length": 1, "label": mark.symbol or "?", "metadata": metadata})
    return annotations


def _distinct_names(channels: list[Channel]) -> list[str]:
    names = [channel.name for channel in channels]
    return [f"{name} ({names[: i + 1].count(name)})" if name in names[:i] else name for i, name in enumerate(names)]
