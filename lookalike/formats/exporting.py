"""A collection as a file. Parquet and JSON Lines keep everything; CSV keeps what a table can."""

import csv
import gzip
import io
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import numpy as np
import orjson

from lookalike.formats.pieces import FORMULA_START, Json, distinct_names
from lookalike.formats.storing import Target
from lookalike.model import operations
from lookalike.model.collections import CollectionInfo, CollectionSettings
from lookalike.model.documents import dump_json
from lookalike.model.errors import ConflictError, InvalidInputError
from lookalike.model.series import Series

# A longer series goes on in the next record.
RECORD_VALUES = 1 << 20
_FORMATS = {"parquet": "parquet", "pq": "parquet", "jsonl": "jsonl", "ndjson": "jsonl", "csv": "csv"}
_FORMULA = re.compile(FORMULA_START)
_DATES = (1e8, 1e11)
_ROWS_A_WRITE = 50_000


def export(
    target: Target,
    path: Path,
    kind: str | None = None,
    filter: Json | None = None,
    overwrite: bool = False,
    progress: Callable[[float], None] | None = None,
) -> int:
    """Return how many series were written. The file appears only once it is whole; `-` is standard output."""
    extension = path.name.lower().removesuffix(".gz").rpartition(".")[2]
    if not (kind := _FORMATS.get(kind or ("jsonl" if str(path) == "-" else extension))):
        raise InvalidInputError("the format is parquet, jsonl or csv: end the file's name with one, or give --format")
    collection = target.ask(operations.GET_COLLECTION)
    total, count = target.ask(operations.COUNT_SERIES, filter=filter).count, 0

    def stretches() -> Iterator[Series]:
        nonlocal count
        for stretch in _stretches(target, collection, filter):
            count += not stretch.offset
            yield stretch
            if progress:
                progress((count - 1 + (stretch.offset + len(_values(stretch))) / stretch.length) / max(total, count))

    with _written(path, overwrite) as file:
        if kind == "csv":
            _write_csv(file, collection, _listed(target, filter, False), stretches())
        else:
            (_write_parquet if kind == "parquet" else _write_lines)(file, collection, stretches())
    return count


def _listed(target: Target, filter: Json | None, with_values: bool, **page: Any) -> Iterator[Series]:
    while True:
        found = target.ask(operations.LIST_SERIES, filter=filter, with_values=with_values, packed=True, **page)
        yield from found.series
        if found.cursor is None:
            return
        page["cursor"] = found.cursor


def _stretches(target: Target, collection: CollectionInfo, filter: Json | None) -> Iterator[Series]:
    if collection.length:
        yield from _listed(target, filter, True)
        return
    short: list[str] = []
    for series in _listed(target, filter, False):
        step = max(1, RECORD_VALUES // len(series.channels))
        short += [series.id] * (is_short := series.length - series.kept_from <= step)
        if short and (not is_short or len(short) == 1000):
            yield from _whole(target, short)
            short = []
        if not is_short:
            yield from _in_steps(target, series, step)
    yield from _whole(target, short) if short else ()


def _whole(target: Target, ids: list[str]) -> Iterator[Series]:
    return (_counted_from(each, each.offset) for each in _listed(target, {"$id": {"$in": ids}}, True))


def _in_steps(target: Target, series: Series, step: int) -> Iterator[Series]:
    origin, offset = None, series.kept_from
    while offset < series.length:
        length = min(step, series.length - offset)
        stretch = target.ask(operations.GET_SERIES, id=series.id, offset=offset, length=length, packed=True)
        if stretch.length < series.length or (stretch.channels, stretch.start) != (series.channels, series.start):
            raise ConflictError(f'series "{series.id}" was replaced while it was being written; export again')
        if origin is None:
            origin = stretch.offset
        elif stretch.offset > offset:
            raise ConflictError(f'series "{series.id}" dropped samples before they were written; export again')
        else:
            stretch.annotations = [each for each in stretch.annotations if each.offset >= offset]
        offset += length
        yield _counted_from(stretch, origin)


def _counted_from(stretch: Series, origin: int) -> Series:
    """In a file, a series begins with the first sample that retention has kept. Its times stay as they are."""
    if origin:
        stretch.offset, stretch.length = stretch.offset - origin, stretch.length - origin
        stretch.start = (stretch.start or 0) + origin / stretch.rate if stretch.rate else None
        for each in stretch.annotations:
            each.offset, each.length = max(each.offset - origin, 0), each.length - max(origin - each.offset, 0)
    return stretch


@contextmanager
def _written(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.lexists(path) and not (overwrite and path.is_file()):
        raise InvalidInputError(f"{path} exists already" + "; give --overwrite" * path.is_file())
    try:
        with tempfile.TemporaryDirectory(prefix=".lookalike-", dir=path.parent) as folder:
            with ExitStack() as stack:
                file: Any = stack.enter_context(Path(folder, path.name).open("wb"))
                yield stack.enter_context(gzip.open(file, "wb", 6)) if path.suffix.lower() == ".gz" else file
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise InvalidInputError(f"cannot write {path}: {error.strerror}") from None


def _values(stretch: Series) -> Any:
    return stretch.values


def _settings(collection: CollectionInfo) -> Json:
    return {name: getattr(collection, name) for name in CollectionSettings.model_fields if name != "name"}


def _record(stretch: Series) -> Json:
    is_named = stretch.channels != ["0"]
    return {
        "id": stretch.id,
        "offset": stretch.offset,
        "dtype": _values(stretch).dtype.name,
        "channels": stretch.channels if is_named else None,
        "rate": stretch.rate,
        "start": stretch.start if stretch.rate else None,
        "metadata": None if stretch.offset else stretch.metadata or None,
        "annotations": [vars(each) for each in stretch.annotations] or None,
        # The shortest decimal of a float32 would be read back as a different float64.
        "values": np.ascontiguousarray(stretch.values, np.float64),
        "timestamps": None if stretch.timestamps is None else np.ascontiguousarray(stretch.timestamps),
    }


def _write_lines(file: IO[bytes], collection: CollectionInfo, stretches: Iterator[Series]) -> None:
    for number, stretch in enumerate(stretches):
        record = {name: value for name, value in _record(stretch).items() if value is not None}
        file.write(dump_json(record if number else record | {"settings": _settings(collection)}) + b"\n")


def _write_parquet(file: IO[bytes], collection: CollectionInfo, stretches: Iterator[Series]) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    from lookalike.formats.parquet import SETTINGS_KEY

    text, number = pa.string(), pa.float64()
    kinds = {"id": text, "offset": pa.int64(), "dtype": text, "channels": pa.list_(text), "rate": number}
    kinds |= {"start": number, "metadata": text, "annotations": text}
    kinds |= {"values": pa.list_(number), "timestamps": pa.list_(number)}
    schema = pa.schema(kinds, {SETTINGS_KEY: dump_json(_settings(collection))})
    with pyarrow.parquet.ParquetWriter(file, schema, use_dictionary=False, compression="zstd") as writer:
        waiting, size = [], 0
        for record in map(_record, stretches):
            texts = {name: dump_json(record[name]).decode() for name in ("metadata", "annotations") if record[name]}
            waiting.append(record | texts | {"values": record["values"].ravel()})
            if (size := size + record["values"].size + 100) >= RECORD_VALUES:
                writer.write_table(pa.Table.from_pylist(waiting, schema))
                waiting, size = [], 0
        if waiting:
            writer.write_table(pa.Table.from_pylist(waiting, schema))


def _write_csv(
    file: IO[bytes], collection: CollectionInfo, headers: Iterator[Series], stretches: Iterator[Series]
) -> None:
    """A row for each series if they have one length and one channel, and otherwise for each sample."""
    fields: dict[str, None] = {}
    channels: dict[str, None] = {}
    for series in headers:
        fields |= dict.fromkeys(series.metadata)
        channels |= dict.fromkeys(series.channels)
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    if collection.length and collection.channel_count == 1:
        names = distinct_names(["id", *map(str, range(collection.length)), *fields])
        writer.writerow(map(_as_text, [names[0], *names[1 + collection.length :], *range(collection.length)]))
        for each in stretches:
            writer.writerow([*(map(_as_text, [each.id, *map(each.metadata.get, fields)])), *_values(each).tolist()])
    else:
        shown = ["value"] if list(channels) == ["0"] else channels
        writer.writerow(map(_as_text, distinct_names(["id", "time", *shown])))
        for stretch in stretches:
            writer.writerows(_sample_rows(stretch, list(channels)))
    text.detach()


def _sample_rows(stretch: Series, channels: list[str]) -> Iterator[list[Any]]:
    values, name = _values(stretch).reshape(-1, len(stretch.channels)), _as_text(stretch.id)
    times = stretch.timestamps
    if times is None:
        times = (stretch.start or 0) + (stretch.offset + np.arange(len(values))) / (stretch.rate or 1)
    is_dated = _DATES[0] <= times[0] <= times[-1] < _DATES[1]
    for start in range(0, len(values), _ROWS_A_WRITE):
        own = values[start : start + _ROWS_A_WRITE]
        cells = np.full((len(own), len(channels)), None)
        cells[:, [channels.index(each) for each in stretch.channels]] = np.where(
            np.isnan(own), np.array(None), own.astype(float)
        )
        for time, row in zip(times[start : start + _ROWS_A_WRITE].tolist(), cells.tolist(), strict=True):
            yield [name, datetime.fromtimestamp(time, UTC).isoformat() if is_dated else time, *row]


def _as_text(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula, unless a quote comes first."""
    if isinstance(value, dict | list | bool):
        return orjson.dumps(value).decode()
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
