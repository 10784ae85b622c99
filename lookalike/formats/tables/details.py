"""Names and values above a table, such as a watch writes above an ECG."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from lookalike.formats.pieces import Reading, Track, listed
from lookalike.formats.tables.clock import read_dates
from lookalike.formats.tables.names import words_of

_RATE_NAME = re.compile(r"(sampl(e|ing) ?(rate|frequency|freq)|fs|abtastrate|messrate)( hz)?")
_RATE = re.compile(r"(?i)(\d+(?:[.,]\d+)?) ?(k?)(hz|hertz|sps|samples/s(ec(ond)?)?)?")
_START_NAME = re.compile(r"(recorded|recording|start) (date|time|at)|start|aufzeichnungsdatum")
# Whatever is not known to be impersonal is left out: a name or a birth date may be there, in any language.
_KEPT = ("classification", "device", "software version")


def described(track: Track, channels: int, details: Mapping[str, str], has_times: bool, reading: Reading) -> Track:
    """With its rate, start, unit and lead, where the details give them."""
    track, unused = replace(track, metadata=dict(track.metadata)), []
    for name, value in details.items():
        words = words_of(name)
        rate = _RATE.fullmatch(value) if _RATE_NAME.fullmatch(words) or value.lower().endswith("hertz") else None
        if rate and not has_times and (hertz := float(rate[1].replace(",", "."))):
            track.rate = hertz * (1000 if rate[2] else 1)
            reading.note(f"The rate, {track.rate:g} Hz, comes from above the table.")
        elif _START_NAME.fullmatch(words) and np.isfinite(start := read_dates(pa.array([value]), None).seconds[0]):
            track.start = float(start)
        elif words in ("unit", "units", "einheit") and channels == 1:
            track.metadata["units"] = [value]
        elif words in ("lead", "channel", "ableitung") and channels == 1 and not track.channels:
            track.channels = [value]
        elif reading.options.keep_header or words in _KEPT:
            track.metadata[name] = value
        else:
            unused.append(name)
    if unused:
        reading.leave_out(f"{listed(unused, 10)}: such details may be personal; --keep-header stores them")
    return track if track.rate else replace(track, start=None)
