"""A table, from text, a spreadsheet, Parquet or a query. Its cells are typed, or text that is yet to be understood."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson
import pyarrow as pa

SAMPLE_ROWS = 20_000


class Batch(NamedTuple):
    cells: pa.RecordBatch
    place: Callable[[int], str]  # of a row, such as "line 7"
    as_written: Callable[[], pa.RecordBatch]  # before any text became numbers


class Wanted(NamedTuple):
    """What a layout asks of the rows."""

    numbers: Mapping[int, str | None] = {}  # columns that may come as numbers, each with its decimal mark
    width: int = 0  # a row with fewer cells is cut short
    may_widen: bool = False


@dataclass
class Table:
    names: list[str]  # "" where a column has none
    batches: Callable[[Wanted], Iterator[Batch]]  # from the top, each time
    units: list[str] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)  # names and values from above the table
    decimal: str | None = "."  # the mark in 1.234 where nothing else settles it


class SurpriseError(Exception):
    """A row goes against what the first ones suggested, so the table must be understood again with it in view."""

    def __init__(self, batch: Batch, row: int) -> None:
        self.cells = batch.as_written().slice(max(0, row - 100), SAMPLE_ROWS)


def batch_of(columns: list[Any]) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(columns, names=list(map(str, range(len(columns)))))


def typed_table(names: list[str], batches: Callable[[], Iterator[pa.RecordBatch]]) -> Table:
    def numbered(wanted: Wanted) -> Iterator[Batch]:
        first = 1
        for cells in batches():
            yield _numbered(batch_of(list(map(_plain, cells.columns, cells.schema))), first)
            first += len(cells)

    return Table(names, numbered)


def _numbered(cells: pa.RecordBatch, first: int) -> Batch:
    return Batch(cells, lambda row: f"row {first + row}", lambda: cells)


def _plain(column: pa.Array, described: pa.Field) -> pa.Array:
    # Arrow knows the type of pandas' periods only once pandas has shown it one.
    details = described.metadata or {}
    if details.get(b"ARROW:extension:name") == b"pandas.period":
        return _starts(column, orjson.loads(details[b"ARROW:extension:metadata"])["freq"])
    if getattr(column.type, "extension_name", None) == "pandas.period":
        return _starts(column.storage, column.type.freq)
    if isinstance(column, pa.ExtensionArray):
        column = pa.array([None if each is None else str(each) for each in column.to_pylist()], pa.string())
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    return column.cast(pa.string()) if column.type in (pa.large_string(), pa.string_view()) else column


def _starts(periods: pa.Array, frequency: str) -> pa.Array:
    import pandas as pd

    ordinals = periods.fill_null(pd.NaT.value).to_numpy()
    return pa.array(pd.PeriodIndex.from_ordinals(ordinals, freq=frequency).to_timestamp())
