"""Records that each hold a whole series as a list, as `export` writes them: in Parquet, JSON or a query's rows."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from numpy.typing import NDArray

from lookalike.formats.pieces import Block, Json, Piece, Reading, Track, joined
from lookalike.formats.tables.clock import epoch_unit, in_seconds, read_dates
from lookalike.formats.tables.columns import as_text
from lookalike.formats.tables.reading import read_table
from lookalike.formats.tables.table import typed_table
from lookalike.model.arrays import DTYPES, as_array
from lookalike.model.errors import InvalidInputError
from lookalike.model.samples import DescribedSamples

_VALUES_NAMES = ("values", "target", "series", "data", "signal")
_TIMES_NAMES = ("timestamps", "times", "time", "timestamp")
_ID_NAMES = ("id", "series_id", "item_id", "unique_id")
_OWN_FIELDS = ("metadata", "channels", "rate", "start", "annotations", "offset", "length", "dtype", "settings")


def read_typed(schema: pa.Schema, batches: Callable[[], Iterator[pa.RecordBatch]], reading: Reading) -> list[Piece]:
    """Arrow's rows: whole series if a column holds lists of numbers, and otherwise a table."""
    lists = [field.name for field in schema if _holds_numbers(field.type) and field.name not in _TIMES_NAMES]
    if not lists or (reading.options.layout or "rows") != "rows":
        return read_table(typed_table(schema.names, batches), reading)
    reading.summary.layout = "rows"
    names, first = _value_fields(lists, reading), 0
    pieces: list[Piece] = []
    # Only a long series, which is not plain, goes on in the next row.
    for is_plain, run in groupby(filter(len, batches()), lambda cells: _is_plain(cells, names)):
        if is_plain:
            for cells in run:
                pieces.append(_plain_rows(cells, names[0], first, reading))
                first += len(cells)
        else:
            records = (each for cells in run for each in _records(cells))
            counted = ((f"row {(first := first + 1)}", first - 1, record) for record in records)
            pieces += read_records(counted, names, reading)
    return pieces


def list_fields(record: Json, reading: Reading) -> list[str]:
    """Those that hold a JSON record's values, if it is a whole series."""
    lists = [
        name
        for name, value in record.items()
        if name not in (*_TIMES_NAMES, *_OWN_FIELDS)
        and ((isinstance(value, list) and value and not isinstance(value[0], str | dict)) or name == "values")
    ]
    return _value_fields(lists, reading) if lists else []


def read_records(records: Iterable[tuple[str, int, Json]], names: list[str], reading: Reading) -> list[Piece]:
    """Each comes with its place and its number."""

    def tracks() -> Iterator[Track]:
        latest: Track | None = None
        for place, number, record in records:
            try:
                offset, track = _track(record, number, names, reading)
                if offset and not (
                    latest and (latest.id, latest.length, latest.timed) == (track.id, offset, track.timed)
                ):
                    raise ValueError(f"it goes on from sample {offset} of a series that does not end there")
            except (ValueError, TypeError) as error:
                raise InvalidInputError(f"{place}: {error}") from None
            if offset and latest:
                latest.blocks.append(reading.block(*joined(track.blocks)))
                latest.annotations += track.annotations
                continue
            yield from [latest] if latest else []
            latest = track
        yield from [latest] if latest else []

    reading.summary.layout = "rows"
    return list(reading.gathered(tracks()))


def _value_fields(lists: list[str], reading: Reading) -> list[str]:
    chosen = [name for name in reading.options.channel if name in lists]
    return chosen or [name for name in _VALUES_NAMES if name in lists][:1] or lists


def _holds_numbers(kind: pa.DataType) -> bool:
    inner = getattr(kind, "value_type", None) if pa.types.is_nested(kind) else None
    return inner is not None and (pa.types.is_floating(inner) or pa.types.is_integer(inner) or _holds_numbers(inner))


def _id_field(fields: Iterable[str], reading: Reading) -> str | None:
    known = list(fields)
    given = [name for name in reading.options.id_column if name != "none"]
    if given and given[0] not in known:
        raise InvalidInputError(f'--id-column: there is no field "{given[0]}"')
    return next((name for name in reading.options.id_column or _ID_NAMES if name in known), None)


def _is_plain(cells: pa.RecordBatch, names: list[str]) -> bool:
    """Nothing but ids, simple fields, and flat lists of one length."""
    values = cells.column(names[0])
    if len(names) > 1 or values.null_count or pa.types.is_nested(values.type.value_type):
        return False
    others = [field for field in cells.schema if field.name != names[0]]
    if any(field.name in _OWN_FIELDS or pa.types.is_nested(field.type) for field in others):
        return False
    lengths = pa.compute.list_value_length(values).to_numpy()
    return bool(lengths.min() == lengths.max() > 0)


def _plain_rows(cells: pa.RecordBatch, name: str, first: int, reading: Reading) -> Piece:
    values = as_array(cells.column(name).flatten().to_numpy(zero_copy_only=False)).reshape(len(cells), -1)
    id_field = _id_field(cells.schema.names, reading)
    ids = (
        reading.own_ids(as_text(cells.column(id_field)).to_pylist()) if id_field else reading.row_ids(first, len(cells))
    )
    others = cells.drop_columns([name, *filter(None, [id_field])])
    return reading.rows(ids, values, list(map(_as_json, others.to_pylist())) if others.num_columns else None)


def _records(cells: pa.RecordBatch) -> Iterator[Json]:
    def cells_of(column: pa.Array) -> list[Any]:
        if not _holds_numbers(column.type) or pa.types.is_nested(column.type.value_type):
            return list(column.to_pylist())
        lengths = pa.compute.list_value_length(column).fill_null(0).to_numpy()
        lists = np.split(column.flatten().to_numpy(zero_copy_only=False), np.cumsum(lengths)[:-1])
        return [each if len(each) else None for each in lists]

    return (dict(zip(cells.schema.names, row, strict=True)) for row in zip(*map(cells_of, cells.columns), strict=True))


def _as_json(fields: Json) -> Json:
    plain = {name: value for name, value in fields.items() if value is not None}
    if all(type(value) in (str, int, bool) for value in plain.values()):
        return plain
    return dict(orjson.loads(orjson.dumps(plain, default=str, option=orjson.OPT_SERIALIZE_NUMPY)))


def _with_seconds(values: NDArray[Any], times: Any, is_named: bool, reading: Reading) -> tuple[NDArray[Any], Any]:
    """Monitoring systems write times since 1970 in any unit, and often in a pair with each value."""
    for place in (0, 1) if times is None and values.shape[1] == 2 and not is_named else ():
        own = values[:, place]
        if epoch_unit(own) and (np.diff(own) > 0).all() and own[-1] < 2 * own[0]:
            reading.note("Each pair of numbers was taken for a time and a value.")
            values, times = values[:, [1 - place]], own
            break
    if times is None or not len(times) or not isinstance(times[0], int | float | np.number):
        return values, times
    times = np.asarray(times, np.float64)
    return values, in_seconds(times, reading.options.time_unit or epoch_unit(times) or "s")


def _track(record: Json, number: int, names: list[str], reading: Reading) -> tuple[int, Track]:
    fields = {name: value for name, value in record.items() if value is not None}
    if absent := [name for name in names if name not in fields]:
        raise ValueError(f'it has no "{absent[0]}"')
    arrays = [as_array(fields.pop(name)) for name in names]
    channels = fields.pop("channels", None) or (names if len(names) > 1 else [])
    values = np.stack(arrays, axis=1) if len(arrays) > 1 else arrays[0]
    if not values.size or values.ndim > 2:
        raise ValueError(f"its values have shape {values.shape}; expected (length) or (length, channels)")
    values = values.reshape(-1, values.shape[1] if values.ndim == 2 else len(channels) or 1)
    if fields.get("dtype") in DTYPES:
        values = values.astype(DTYPES[fields.pop("dtype")], copy=False)
    if channels and len(channels) != values.shape[1]:
        raise ValueError(f"it has {len(channels)} names for {values.shape[1]} channels")
    times = next((fields.pop(name) for name in _TIMES_NAMES if isinstance(fields.get(name), list | np.ndarray)), None)
    if times is not None and len(times) and isinstance(times[0], str):
        times = read_dates(pa.array(times), reading.options.date_order).seconds
    elif "dtype" not in record:  # An export says exactly what it holds.
        values, times = _with_seconds(values, times, bool(channels), reading)
    for name in ("metadata", "annotations", "settings"):
        if isinstance(fields.get(name), str) and fields[name].startswith(("{", "[")):
            fields[name] = orjson.loads(fields[name])
    if isinstance(fields.get("settings"), dict) and "normalize" in fields["settings"]:
        reading.settings = fields.pop("settings")
    # Under other names, these two are the user's own fields.
    offset = int(fields.pop("offset", 0)) if "dtype" in record or "length" in record else 0
    if "offset" in record:
        fields.pop("length", None)
    id_field = _id_field(fields, reading)
    (series_id,) = reading.own_ids([str(fields.pop(id_field))]) if id_field else reading.row_ids(number, 1)
    own = fields.pop("metadata") if isinstance(fields.get("metadata"), dict) else {}
    axes: Json = {
        name: fields.pop(name) for name in ("rate", "start") if "rate" in record and record["rate"] and name in fields
    }
    annotations = fields.pop("annotations", [])
    if axes or times is not None or annotations:
        checked = DescribedSamples.parse({"values": values, "timestamps": times, "annotations": annotations, **axes})
        axes, times = {"rate": checked.rate, "start": checked.start}, checked.timestamps
        annotations = [vars(each) for each in checked.annotations]
    if channels == list(map(str, range(len(channels)))):
        channels = []
    metadata = dict(chain(_as_json(fields).items(), own.items()))
    return offset, Track(series_id, [Block(values, times)], list(channels), metadata, annotations=annotations, **axes)
