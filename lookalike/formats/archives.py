"""The text formats of the classification and forecasting archives: .ts, .tsf and .arff."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lookalike.formats.pieces import Block, Json, NoSeriesError, Piece, Reading, Track
from lookalike.formats.tables.clock import read_dates
from lookalike.formats.tables.columns import plain_number
from lookalike.formats.tables.heading import Heading, Row
from lookalike.formats.tables.reading import read_table
from lookalike.formats.tables.records import batches_of
from lookalike.formats.tables.table import Batch, Table, Wanted
from lookalike.formats.text import lines_of
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError

_STEP_SECONDS = {"seconds": 1, "secondly": 1, "minutes": 60, "minutely": 60, "half_hourly": 1800, "hours": 3600}
_STEP_SECONDS |= {"hourly": 3600, "daily": 86400, "weekly": 604800}
_STEP_MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}
_NUMERIC = ("numeric", "real", "integer")


@dataclass
class _Header:
    tags: dict[str, str] = field(default_factory=dict)
    attributes: list[tuple[str, str]] = field(default_factory=list)  # names and types, but not a relational one's own

    def says(self, tag: str) -> bool:
        return self.tags.get(tag, "").lower().startswith("true")


def read_archive(path: Path, reading: Reading) -> list[Piece]:
    def data() -> tuple[_Header, Iterator[tuple[int, str]]]:
        lines = ((number, text) for number, text in lines_of(path, reading) if not text.startswith(("#", "%")))
        return _header_of(lines), lines

    header, lines = data()
    parse: Callable[[str, _Header, int, Reading], Track]
    if not header.attributes:
        reading.summary.format, parse = "ts", _ts_series
    elif header.tags.keys() & {"frequency", "horizon", "equallength"} or ".tsf" in path.name.lower():
        reading.summary.format, parse = "tsf", _tsf_series
    else:
        reading.summary.format, parse = "arff", _arff_series
        kinds = [kind for _, kind in header.attributes]
        if "relational" not in kinds and ("date" in kinds or reading.options.layout in ("columns", "long")):
            return read_table(_arff_table(header, lambda: data()[1], reading), reading)

    def tracks() -> Iterator[Track]:
        for row, (number, text) in enumerate(lines):
            try:
                yield parse(text, header, row, reading)
            except (ValueError, OverflowError, csv.Error) as error:
                raise InvalidInputError(f"line {number}: {error}") from None

    reading.summary.layout = "rows"
    if not (pieces := list(reading.gathered(tracks()))):
        raise InvalidInputError("it has a header and no series")
    return pieces


def _header_of(lines: Iterator[tuple[int, str]]) -> _Header:
    header, depth = _Header(), 0
    for number, text in lines:
        if not (found := re.fullmatch(r"@(\w+)\s*(.*)", text)):
            raise InvalidInputError(f"line {number} comes before @data, and does not begin with @")
        tag, rest = found[1].lower(), found[2]
        if tag == "data":
            return header
        if tag != "attribute":
            header.tags[tag], depth = rest, depth - (tag == "end")
            continue
        if not (attribute := re.fullmatch(r"""('[^']*'|"[^"]*"|[^\s{]+)\s*(\{|\w+).*""", rest)):
            raise InvalidInputError(f"line {number}: an attribute needs a name and a type")
        if not depth:
            header.attributes.append((attribute[1].strip("'\""), attribute[2].lower()))
        depth += attribute[2].lower() == "relational"
    raise NoSeriesError("it has no @data line")


def _numbers(cells: list[str]) -> NDArray[np.float64]:
    try:
        return np.array(["nan" if cell.strip() == "?" else cell for cell in cells], np.float64)
    except ValueError as error:
        raise ValueError(f"{str(error).rpartition(': ')[2][:80]} is not a number") from None


def _label(text: str) -> Any:
    text = text.strip(" '\"")
    return plain_number(float(text)) if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d\d?)?", text) else text


def _together(channels: list[NDArray[Any]]) -> NDArray[Any]:
    if len({len(each) for each in channels}) > 1:
        raise ValueError(f"its channels differ in length: {', '.join(str(len(each)) for each in channels[:10])}")
    return np.stack(channels, axis=1)


def _unpadded(values: NDArray[Any]) -> NDArray[Any]:
    present = np.flatnonzero(~np.isnan(values).all(axis=1))
    return values[: present[-1] + 1] if len(present) else values


def _ts_series(text: str, header: _Header, row: int, reading: Reading) -> Track:
    # A timestamp's own colons stand inside brackets.
    parts = re.findall(r"(?:\([^)]*\)|[^:])+", text) if header.says("timestamps") else text.split(":")
    metadata: Json = {}
    if header.says("classlabel") or header.says("targetlabel"):
        if len(parts) < 2:
            raise ValueError("it has no label after a colon")
        classes, label = header.tags.get("classlabel", "").lower().split()[1:], parts.pop()
        if classes and label.strip().lower() not in classes:
            raise ValueError(f"its label, {quoted(label)}, is not one that @classLabel lists")
        metadata["label" if header.says("classlabel") else "target"] = _label(label)
    if (channels := header.tags.get("dimensions", "")).isdigit() and int(channels) != len(parts):
        raise ValueError(f"it has {len(parts)} channels, and @dimensions says {channels}")
    times = None
    if header.says("timestamps"):
        pairs = [re.findall(r"\(([^)]*),([^,)]*)\)", part) for part in parts]
        if not all(pairs) or any(len(own) != part.count("(") for own, part in zip(pairs, parts, strict=True)):
            raise ValueError("it must hold pairs such as (2024-01-31 10:00:00,1.5)")
        stamps = [[stamp.strip() for stamp, _ in own] for own in pairs]
        if any(own != stamps[0] for own in stamps):
            raise ValueError("its channels have different timestamps")
        is_count = re.fullmatch(r"-?[\d.]+", stamps[0][0])
        times = _numbers(stamps[0]) if is_count else read_dates(pa.array(stamps[0]), None).seconds
        if not np.isfinite(times).all() or (np.diff(times) < 0).any():
            raise ValueError("its timestamps must be numbers or ISO dates, in order")
        values = _together([_numbers([value for _, value in own]) for own in pairs])
    else:
        values = _together([_numbers(part.split(",")) for part in parts])
    length = header.tags.get("serieslength", "")
    if header.says("equallength") and length.isdigit() and int(length) != len(values):
        raise ValueError(f"it has {len(values)} samples, and @seriesLength says {length}")
    return Track(reading.row_ids(row, 1)[0], [Block(values, times)], metadata=metadata)


def _tsf_series(text: str, header: _Header, row: int, reading: Reading) -> Track:
    *cells, numbers = text.split(":")
    if len(cells) != len(header.attributes):
        raise ValueError(f"it has {len(cells)} attributes before its values, not {len(header.attributes)}")
    values = _numbers(numbers.split(","))[:, None]
    track = Track(reading.row_ids(row, 1)[0], [Block(values)])
    frequency = header.tags.get("frequency", "").lower()
    every, _, unit = frequency.partition("_") if frequency[:1].isdigit() else ("1", "", frequency)
    for (name, kind), cell in zip(header.attributes, cells, strict=True):
        if name == "series_name":
            (track.id,) = reading.own_ids([cell])
        elif kind != "date" or unit not in _STEP_SECONDS | _STEP_MONTHS:
            track.metadata[name] = _label(cell) if kind == "numeric" else cell
        else:
            start = np.datetime64(datetime.strptime(cell.strip(), "%Y-%m-%d %H-%M-%S"), "s")
            if unit in _STEP_SECONDS:
                track.rate, track.start = 1 / (max(1, int(every)) * _STEP_SECONDS[unit]), float(start.astype(np.int64))
            else:
                month = start.astype("datetime64[M]")
                times = month + np.arange(len(values)) * _STEP_MONTHS[unit] + (start - month)
                track.blocks = [Block(values, times.astype(np.int64).astype(np.float64))]
    track.metadata |= {tag: _label(header.tags[tag]) for tag in ("frequency", "horizon") if tag in header.tags}
    return track


def _arff_cells(text: str, header: _Header) -> list[str]:
    count = len(header.attributes)
    if text.startswith("{"):  # Sparse: whatever is not given is 0.
        given = dict(pair.strip().partition(" ")[::2] for pair in text.strip("{}").split(","))
        return [given.get(str(number), "0") for number in range(count)]
    cells = text.split(",")
    if "'" in text or '"' in text:
        cells = [cell.strip("'\" ") for cell in re.findall(r"""\s*('[^']*'|"[^"]*"|[^,]*)\s*,""", f"{text},")]
    if len(cells) != count:
        raise InvalidInputError(f"it has {len(cells)} cells, and the header {count} attributes")
    return cells


def _arff_series(text: str, header: _Header, row: int, reading: Reading) -> Track:
    cells = [(*each, cell) for each, cell in zip(header.attributes, _arff_cells(text, header), strict=True)]
    name, kind, _ = cells[-1]
    metadata: Json = {}
    if kind != "relational" and (kind not in _NUMERIC or name.lower() in ("target", "class", "label")):
        metadata["target" if kind in _NUMERIC else "label"] = _label(cells.pop()[2])
    if relational := [cell for _, kind, cell in cells if kind == "relational"]:
        channels = [_numbers(line.split(",")) for cell in relational for line in cell.split("\\n")]
    else:
        channels = [_numbers([cell for _, kind, cell in cells if kind in _NUMERIC])]
    if not len(channels[0]):
        raise NoSeriesError("it has no numeric attributes")
    own = ("relational",) if relational else _NUMERIC
    metadata |= {name: _label(cell) for name, kind, cell in cells if kind not in own and cell != "?"}
    return Track(reading.row_ids(row, 1)[0], [Block(_unpadded(_together(channels)))], metadata=metadata)


def _arff_table(header: _Header, lines: Callable[[], Iterator[tuple[int, str]]], reading: Reading) -> Table:
    names = [name for name, _ in header.attributes]

    def row(number: int, text: str) -> Row:
        try:
            return Row(number, _arff_cells(text, header))
        except InvalidInputError as error:
            raise InvalidInputError(f"line {number}: {error}") from None

    def batches(wanted: Wanted) -> Iterator[Batch]:
        return batches_of((row(*line) for line in lines()), Heading(1, names), wanted, reading)

    return Table(names, batches)
