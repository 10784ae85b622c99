"""Finds WFDB records, and reads their channels and annotation marks."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import wfdb
from numpy.typing import NDArray
from wfdb.io.header import HeaderSyntaxError

from lookalike.formats.pieces import listed
from lookalike.model.errors import InvalidInputError

VOLTAGES = {"v", "mv", "uv", "μv"}
END_OF_MARKS = b"\0\0"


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
    frames: int | None = None
    comments: tuple[str, ...] = ()
    recorded: str | None = None  # the date and time, or only the time
    files: frozenset[Path] = frozenset()  # of its signals and segments
    annotator: str = "atr"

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
    records, failures = read_headers([header for path in paths for header in headers_at(path)])
    for failure in failures.values():
        raise failure
    if not records:
        raise InvalidInputError(f"no WFDB record (.hea file) in {listed(paths)}.")
    return records


def read_headers(headers: Sequence[Path]) -> tuple[list[Record], dict[Path, InvalidInputError]]:
    """The records, without those that are only segments of others; and what is wrong with each bad header."""
    found, failures, records = {}, {}, []
    for header in headers:
        try:
            found[header] = _parse(header)
        except InvalidInputError as error:
            failures[header] = error
    segments = {segment for header, fields in found.items() for segment in _segments(header, fields)}
    whole = [header for header in found if header not in segments]
    for name, header in zip(_distinct_names(whole) if whole else [], whole, strict=True):
        try:
            records.append(_describe(name, header, found[header]))
        except InvalidInputError as error:
            failures[header] = error
    return records, {header: error for header, error in failures.items() if header not in segments}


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
    return read_signals(record, [record.channels.index(channel)])[0]


def read_signals(record: Record, numbers: list[int], start: int = 0, stop: int | None = None) -> list[NDArray[Any]]:
    """Of some channels, between two frames."""
    with _reading(record.header):
        try:
            # The uniform layout would average a fast channel's samples over each frame.
            data = wfdb.read_record(record.header, layout="expanded", channels=numbers, start=start, stop=stop)
        except KeyError as error:
            raise ValueError(f"unknown signal format {error}") from error
    return [np.asarray(values, dtype=np.float64) for values in data.signals.values]


def read_marks(record: Record, channel: Channel) -> list[Mark]:
    """The marks in the record's annotation file, if there is one, in time order and in the channel's samples."""
    file = record.header.with_suffix(f".{record.annotator}")
    if not os.path.lexists(file):
        return []
    with _reading(file):
        # wfdb reads a cut-off download, or any other file, as far as it goes.
        if not file.read_bytes().endswith(END_OF_MARKS):
            raise ValueError("it is cut short or is not a WFDB annotation file: its end marker is missing")
        found = wfdb.read_annotations(file, annotator=record.annotator)
    # Marks count frames, unless their file states a rate of its own.
    samples = np.rint(found.sample * (channel.rate / (found.fs or record.frame_rate))).astype(np.int64)
    notes = (note.partition("\0")[0].strip() for note in found.aux_note)
    return sorted(map(Mark, samples.tolist(), found.symbol, notes), key=lambda mark: mark.sample)


def headers_at(path: Path) -> list[Path]:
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
        for name in _names_in(fields):
            if not re.fullmatch(r"[^/\\:*?\[]+", name) or name.startswith("."):
                raise ValueError(f"it names {name!r}, which is not a file beside it")
    return fields


def _names_in(fields: Any) -> list[str]:
    if isinstance(fields, wfdb.MultiSegmentHeader):
        return [f"{segment.name}.hea" for segment in fields.segments if segment.name != "~"]
    return [signal.file_name for signal in fields.signals if signal.file_name != "~"]


def _segments(header: Path, fields: Any) -> list[Path]:
    return list(map(header.with_name, _names_in(fields))) if isinstance(fields, wfdb.MultiSegmentHeader) else []


def _distinct_names(headers: list[Path]) -> list[str]:
    """Each file's name, or where that repeats, its path from the folder that holds them all."""
    uses = Counter(header.stem for header in headers)
    top = os.path.commonpath([header.parent for header in headers])
    return [
        header.stem if uses[header.stem] == 1 else header.relative_to(top).with_suffix("").as_posix()
        for header in headers
    ]


def _describe(name: str, header: Path, fields: Any) -> Record:
    rate, frames = float(fields.fs), fields.n_frames
    comments = tuple(text for comment in fields.comments or () if (text := comment.strip()))
    recorded = "T".join(part.isoformat() for part in (fields.base_date, fields.base_time) if part) or None
    names = _names_in(fields) + [name for each in _segments(header, fields) for name in _names_in(_parse(each))]
    if isinstance(fields, wfdb.MultiSegmentHeader):
        with _reading(header):
            fields = wfdb.read_multi_segment_headers(header).signal_header
    channels = tuple(
        Channel(signal.name or f"signal {index}", signal.units or "mV", rate * (signal.samples_per_frame or 1))
        for index, signal in enumerate(fields.signals if fields else ())
    )
    return Record(name, header, rate, channels, frames, comments, recorded, frozenset(map(header.with_name, names)))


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
    return "; ".join(f"{listed(names)} (with {channels})" for channels, names in groups.items())
