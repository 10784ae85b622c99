"""A batch's numbers and ids."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lookalike.formats.pieces import Reading
from lookalike.formats.tables.columns import Column, as_text
from lookalike.formats.tables.numbers import decimal_marks, parse_numbers
from lookalike.formats.tables.table import Batch, SurpriseError
from lookalike.model.errors import InvalidInputError
from lookalike.model.limits import MAX_MAGNITUDE


def wanted_numbers(columns: Sequence[Column]) -> dict[int, str | None]:
    return {column.number: column.style.decimal for column in columns if not column.style.unit}


def values_of(batch: Batch, columns: Sequence[Column], reading: Reading) -> NDArray[Any]:
    """(rows, columns)."""
    cells = batch.cells.select([column.number for column in columns])
    if set(cells.schema.types) in ({pa.float64()}, {pa.float32()}):
        values: NDArray[Any] = cells.to_tensor(null_to_nan=True, row_major=False).to_numpy()
    else:
        values = np.stack([_numbers(batch, column) for column in columns], axis=1)
    if (
        not -MAX_MAGNITUDE
        <= float(np.fmin.reduce(values, None))
        <= float(np.fmax.reduce(values, None))
        <= MAX_MAGNITUDE
    ):
        refused = np.abs(values.astype(np.float64)) > MAX_MAGNITUDE
        for word in reading.options.missing:
            refused &= np.abs(values) != (np.inf if "inf" in word.lower() else np.nan)
        if refused.any():
            row, place = divmod(int(refused.argmax()), len(columns))
            advice = "If infinity stands for a gap, give --missing inf"
            raise columns[place].refusal(batch, row, f"a finite number within ±{MAX_MAGNITUDE:g}", advice)
        values = np.where(np.isinf(values), np.nan, values)
    return values


def ids_of(batch: Batch, columns: Sequence[Column]) -> pa.Array:
    parts = [as_text(batch.cells.column(column.number)) for column in columns]
    ids = pc.binary_join_element_wise(*parts, "/") if len(parts) > 1 else parts[0]
    if (row := pc.index(ids, "/" * (len(parts) - 1)).as_py()) >= 0:
        raise InvalidInputError(f"{batch.place(row)} has no id in {columns[0]}. Give --id-column")
    return ids


def _numbers(batch: Batch, column: Column) -> NDArray[Any]:
    cells = batch.cells.column(column.number)
    if column.style.decimal is None and cells.type == pa.string():
        bad = parse_numbers(cells, column.style, column.missing)[1]
        # Only whole numbers were in the sample.
        if bad.any() and any(decimal_marks(cells.slice(int(bad.argmax()), 1), column.style.unit)):
            raise SurpriseError(batch, int(bad.argmax()))
    return column.numbers_in(batch)
