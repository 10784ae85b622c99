"""Writes small WFDB records for the tests."""

import numpy as np
import wfdb

from lookalike.formats.beats import cut_beats
from lookalike.formats.wfdb_records import find_records

MISSING = -32768


def write_record(path, channels, *, rate=360, units=None):
    """Format 16 at gain 1, so that a stored value is its physical value. Longer channels are faster."""
    path.parent.mkdir(parents=True, exist_ok=True)
    frames = min(map(len, channels.values()))
    columns = [np.asarray(values, "<i2").reshape(frames, -1) for values in channels.values()]
    np.hstack(columns).tofile(f"{path}.dat")
    lines = [f"{path.name} {len(channels)} {rate} {frames}"]
    for name, column in zip(channels, columns, strict=True):
        unit = (units or {}).get(name, "mV")
        lines.append(f"{path.name}.dat 16x{column.shape[1]} 1(0)/{unit} 16 0 0 0 0 {name}")
    path.with_suffix(".hea").write_text("\n".join(lines) + "\n")
    return path


def write_marks(path, marks, *, rate=None):
    """Marks are (sample, symbol) or (sample, symbol, note)."""
    samples, symbols, notes = zip(*((*mark, "")[:3] for mark in marks), strict=True)
    annotation = wfdb.Annotation(
        path.name, "atr", np.array(samples), symbol=list(symbols), aux_note=list(notes), fs=rate
    )
    wfdb.write_annotations(path.with_suffix(".atr"), annotation)


def beats_of(path, channel, length, **options):
    (record,) = find_records([path])
    return cut_beats(record, channel, length, **options)


def samples_of(beats):
    return np.array([row["sample"] for row in beats.metadata])
