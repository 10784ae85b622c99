"""A WFDB record as whole recordings, with its beats and rhythms as annotations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lookalike.formats.beats import BEAT_SYMBOLS, narrowed, rhythm_changes
from lookalike.formats.pieces import NoSeriesError, Piece, Reading, Track, distinct_names
from lookalike.formats.signals import chosen_channels, id_at_rate
from lookalike.formats.wfdb_records import Mark, Record, read_marks, read_signals

VALUES_A_READ = 4 << 20


def read_recordings(record: Record, reading: Reading) -> list[Piece]:
    """One for each rate among the record's channels."""
    numbers = chosen_channels([each.name for each in record.channels], reading)
    if not numbers:
        raise NoSeriesError("it has no signals")
    channels = [record.channels[number] for number in numbers]
    rates = list(dict.fromkeys(each.rate for each in channels))
    places = {rate: [place for place, each in enumerate(channels) if each.rate == rate] for rate in rates}
    shared = {"record": record.name, "comments": list(record.comments), "recorded": record.recorded}
    tracks = {
        rate: Track(
            id_at_rate(reading.name, rate, rates),
            [],
            distinct_names(channels[place].name for place in own),
            {name: value for name, value in shared.items() if value} | {"units": [channels[n].units for n in own]},
            rate,
        )
        for rate, own in places.items()
    }
    for start, stop in _stretches(record, [each.rate for each in channels]):
        reading.progress(start / (record.frames or 1))
        signals = read_signals(record, numbers, start, stop)
        for rate, own in places.items():
            tracks[rate].blocks.append(reading.block(np.stack([narrowed(signals[place]) for place in own], axis=1)))
    for rate, track in tracks.items():
        track.annotations = _annotations(read_marks(record, channels[places[rate][0]]), track.length)
    return list(tracks.values())


def _stretches(record: Record, rates: Sequence[float]) -> list[tuple[int, int | None]]:
    """In frames."""
    step = max(1, int(VALUES_A_READ * record.frame_rate / sum(rates)))
    starts = range(0, record.frames or 1, step)
    return list(zip(starts, [*starts[1:], None], strict=True))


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
