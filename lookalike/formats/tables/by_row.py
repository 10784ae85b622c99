"""A table with a series in each row."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import Json, Piece, Reading, Rows, counted
from lookalike.formats.tables.columns import Column
from lookalike.formats.tables.layout import Plan
from lookalike.formats.tables.table import Batch, Table, Wanted
from lookalike.formats.tables.values import ids_of, values_of, wanted_numbers


def read_rows(table: Table, plan: Plan, reading: Reading) -> list[Piece]:
    # Without a header, rows may differ in length.
    is_ragged = not any(table.names)
    wanted = Wanted(wanted_numbers(plan.values), 0 if is_ragged else plan.values[-1].number + 1, is_ragged)
    width, like = len(table.names), plan.values[0]
    plan.values = [column for column in plan.values if column.number < width]
    pieces: list[Piece] = []
    count = empty = 0
    for batch in table.batches(wanted):
        if not len(batch.cells):
            continue
        more = [
            Column(n, "", "", like.cells, like.missing, style=like.style) for n in range(width, batch.cells.num_columns)
        ]
        values = values_of(batch, plan.values + more, reading)
        ids = reading.own_ids(ids_of(batch, plan.ids).to_pylist()) if plan.ids else reading.row_ids(count, len(values))
        own = list(unpadded(ids, values, _metadata(batch, plan), plan.row_times, reading))
        empty += len(values) - sum(len(rows.values) for rows in own)
        pieces += own
        count += len(values)
    if empty:
        reading.leave_out(f"{counted(empty, 'row')} with no values")
    return pieces


def unpadded(
    ids: list[str], values: NDArray[Any], metadata: list[Json] | None, times: NDArray[Any] | None, reading: Reading
) -> Iterator[Rows]:
    """Gaps at the end of a row only pad a short series to the table's width."""
    if not np.isnan(values[:, -1]).any():
        yield reading.rows(ids, values, metadata, times=times)
        return
    present = ~np.isnan(values)
    lengths = np.where(present.any(axis=1), values.shape[1] - present[:, ::-1].argmax(axis=1), 0)
    if lengths.min() < lengths.max():
        reading.note("Empty cells at the end of a row were taken for padding, so the series differ in length.")
    for length in np.unique(lengths[lengths > 0]):
        rows = np.flatnonzero(lengths == length)
        own = [metadata[row] for row in rows] if metadata else None
        own_times = None if times is None else times[:length]
        yield reading.rows([ids[row] for row in rows], values[rows, :length], own, times=own_times)


def _metadata(batch: Batch, plan: Plan) -> list[Json] | None:
    fields = dict(zip(["label"], plan.labels, strict=False))
    for column in (*plan.labels[1:], *plan.metadata):
        name = column.name or f"column {column.number + 1}"
        fields[name if name not in fields else f"{name} ({column.number + 1})"] = column
    if not fields:
        return None
    rows = zip(*(column.json_in(batch.cells.column(column.number)) for column in fields.values()), strict=True)
    return [{name: value for name, value in zip(fields, row, strict=True) if value is not None} for row in rows]
