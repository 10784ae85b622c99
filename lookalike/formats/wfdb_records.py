"""Finds WFDB records, and reads their channels and annotation marks."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import wfdb
from numpy.typing import NDArray
from wfdb.io.header import HeaderSyntaxError

from lookalike.model.errors import InvalidInputError

VOLTAGES = {"v", "mv", "uv", "μv"}
END_OF_MARKS = b"\0\0"
NAMES_SHOWN = 5


class Channel(NamedTuple):
    name: str
    units: str
    rate: float
    """Samples a second: the record's frame rate times this channel's samples a frame."""


class Mark(NamedTuple):
    """One annotation: a beat, a change of rhythm, a note on noise and so on."""

    sample: int
    symbol: str
    note: str


@dataclass(frozen=True)
class Record:
    """What a record's header says."""

    name: str
    header: Path
    frame_rate: float
    channels: tuple[Channel, ...]

    def has(self, name: str) -> bool:
        return bool(self._channels_named(name))

    def channel(self, name: str) -> Channel:
        """The first channel of that name, preferring the exact spelling."""
        _require_channel([self], name)
        return min(self._channels_named(name), key=lambda channel: channel.name != name)

    def _channels_named(self, name: str) -> list[Channel]:
        # Databases write both "II" and "ii".
        return [channel for channel in self.channels if channel.name.casefold() == name.casefold()]


def find_records(paths: Sequence[Path]) -> list[Record]:
    """The records in these folders, files and extensionless record paths. Reads headers only."""
    found = {header: _parse(header) for path in paths for header in _headers_at(path)}
    segments = {
        header.with_name(f"{segment.name}.hea")
        for header, fields in found.items()
        if isinstance(fields, wfdb.MultiSegmentHeader)
        for segment in fields.segments
    }
    headers = [header for header in found if header not in segments]
    if not headers:
        raise InvalidInputError(f"no WFDB record (.hea file) in {_listed(map(str, paths))}.")
    names = _distinct_names(headers)
    return [_describe(name, header, found[header]) for name, header in zip(names, headers, strict=True)]


def choose_channel(records: Sequence[Record], channel: str | None) -> str:
    """The name of a channel that every record has: the one asked for, or else the commonest first lead."""
    if channel is not None:
        _require_channel(records, channel)
        return channel

    names = {own.name for record in records for own in record.channels}
    shared = {name for name in names if all(record.has(name) for record in records)}
    if not shared:
        raise InvalidInputError(
            f"the records share no channel: {_inventory(records)}. Ingest those that share one together."
        )
    # A monitor may list pressure or breathing before its first lead.
    first_leads = Counter(
        min(
            (own for own in record.channels if own.name in shared),
            key=lambda own: own.units.casefold() not in VOLTAGES,
        ).name
        for record in records
    )
    return first_leads.most_common(1)[0][0]


def read_signal(record: Record, channel: Channel) -> NDArray[np.float64]:
    """Every sample of one channel, in physical units, with NaN for a gap."""
    index = record.channels.index(channel)
    with _reading(record.header):
        try:
            # The uniform layout would average a fast channel's samples over each frame.
            data = wfdb.read_record(record.header, layout="expanded", channels=[index])
        except KeyError as error:
            raise ValueError(f"unknown signal format {error}") from error
    return np.asarray(data.signals.values[0], dtype=np.float64)


def read_marks(record: Record, channel: Channel) -> list[Mark]:
    """The marks in the record's .atr file, if there is one, in time order and in the channel's samples."""
    file = record.header.with_suffix(".atr")
    if not os.path.lexists(file):
        return []
    with _reading(file):
        # wfdb reads a cut-off download, or any other file, as far as it goes.
        if not file.read_bytes().endswith(END_OF_MARKS):
            raise ValueError("it is cut short or is not a WFDB annotation file: its end marker is missing")
        found = wfdb.read_annotations(file, annotator="atr")
    # Marks count frames, unless their file states a rate of its own.
    samples = np.rint(found.sample * (channel.rate / (found.fs or record.frame_rate))).astype(np.int64)
    notes = (note.partition("\0")[0].strip() for note in found.aux_note)
    return sorted(map(Mark, samples.tolist(), found.symbol, notes), key=lambda mark: mark.sample)


def _headers_at(path: Path) -> list[Path]:
    with _reading(path):
        if path.is_dir():
            # macOS leaves a "._" twin beside each file in archives and on foreign disks.
            headers = sorted(header for header in path.rglob("*.hea") if not header.name.startswith("."))
        else:
            headers = [Path(f"{path}.hea"), *([path.with_suffix(".hea")] if path.is_file() else [])]
            headers = [header for header in headers if header.is_file()][:1]
            if not headers:
                raise ValueError("it has no .hea header" if path.exists() else "no such folder or record")
    # wfdb would fetch whatever looks like a URL. A linked header stays beside its signal files.
    return [header.parent.resolve() / header.name for header in headers]


def _parse(header: Path) -> Any:
    with _reading(header):
        if "::" in str(header):
            raise ValueError('wfdb takes "::" in a path for a chain of URLs. Rename it.')
        try:
            fields = wfdb.read_header(header)
        except (HeaderSyntaxError, IndexError) as error:  # The latter for a file with no lines.
            raise ValueError(
                f"it is not a WFDB header, which is plain text with no byte-order mark ({error})"
            ) from error
        if isinstance(fields, wfdb.SingleSegmentHeader) and len(fields.signals) != fields.n_signals:
            raise ValueError(f"it promises {fields.n_signals} signals and lists {len(fields.signals)}")
    return fields


def _distinct_names(headers: list[Path]) -> list[str]:
    """Each file's name, or where that repeats, its path from the folder that holds them all."""
    uses = Counter(header.stem for header in headers)
    top = os.path.commonpath([header.parent for header in headers])
    return [
        header.stem if uses[header.stem] == 1 else header.relative_to(top).with_suffix("").as_posix()
        for header in headers
    ]


def _describe(name: str, header: Path, fields: Any) -> Record:
    rate = float(fields.fs)
    if isinstance(fields, wfdb.MultiSegmentHeader):
        with _reading(header):
            fields = wfdb.read_multi_segment_headers(header).signal_header
    channels = tuple(
        Channel(signal.name or f"signal {index}", signal.units or "mV", rate * (signal.samples_per_frame or 1))
        for index, signal in enumerate(fields.signals if fields else ())
    )
    return Record(name, header, rate, channels)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        # wfdb warns of fields that beats do not need, such as a start time that it cannot parse.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except Exception as error:  # A damaged file draws errors of every type from wfdb.
        raise InvalidInputError(f"cannot read {file}: {error}") from error


def _require_channel(records: Sequence[Record], name: str) -> None:
    if lacking := [record for record in records if not record.has(name)]:
        raise InvalidInputError(f'there is no channel "{name}" in {_inventory(lacking)}.')


def _inventory(records: Sequence[Record]) -> str:
    groups: dict[str, list[str]] = {}
    for record in records:
        channels = ", ".join(sorted(channel.name for channel in record.channels)) or "no channels"
        groups.setdefault(channels, []).append(record.name)
    return "; ".join(f"{_listed(names)} (with {channels})" for channels, names in groups.items())


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    rest = f" and {len(every) - NAMES_SHOWN} more" if len(every) > NAMES_SHOWN else ""
    return ", ".join(every[:NAMES_SHOWN]) + rest
