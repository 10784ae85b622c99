"""NumPy's files and pandas objects."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lookalike.formats.listed_series import read_typed
from lookalike.formats.pieces import BLOCK_BYTES, NoSeriesError, Piece, Reading, Track
from lookalike.formats.spool import Kept, OnDisk
from lookalike.formats.tables.by_row import unpadded
from lookalike.formats.tables.layout import direction_of, unclear_layout
from lookalike.model.arrays import as_array
from lookalike.model.errors import InvalidInputError

_CELLS_A_BATCH = 1 << 20
# Wider than this, a matrix that shows nothing else follows the client's own order: (series, length).
_WIDE = 32


def read_npy(path: Path, reading: Reading) -> list[Piece]:
    mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    if mapped.dtype.names or not mapped.flags.c_contiguous or not mapped.size or not mapped.ndim:
        return read_array(mapped, reading)
    with path.open("rb") as file:
        return read_array(OnDisk(file.fileno, mapped.offset, mapped.shape, mapped.dtype), reading)


def read_npz(path: Path, reading: Reading) -> list[Piece]:
    """Each array by itself, under its own name if there are several."""
    pieces: list[Piece] = []
    with np.load(path, allow_pickle=False) as arrays:
        for name in arrays.files:
            own = replace(reading, name=f"{reading.name}/{name}" if len(arrays.files) > 1 else reading.name)
            try:
                pieces += read_array(arrays[name], own)
            except NoSeriesError as error:
                reading.leave_out(f'array "{name}": {error}')
    return pieces


def read_array(array: Kept, reading: Reading) -> list[Piece]:
    """(length), (length, channels), (series, length) or (series, length, channels)."""
    if names := array.dtype.names:
        table = pa.table({name: np.asarray(array)[name].ravel() for name in names})
        return read_typed(table.schema, lambda: iter(table.to_batches(_CELLS_A_BATCH // len(names))), reading)
    if array.dtype.kind not in "biuf" or not 1 <= len(array.shape) <= 3 or not math.prod(array.shape):
        raise NoSeriesError(f"it is an array of {array.dtype} with shape {array.shape}")
    layout: str | None = {1: "columns", 3: "rows"}.get(len(array.shape)) or reading.options.layout
    if len(array.shape) == 2 and not (layout := layout or reading.bare_layout):
        count, width = array.shape
        layout = direction_of(np.asarray(array[: max(16, _CELLS_A_BATCH // width)]), reading.length, count)
        if not layout and width < _WIDE:
            raise unclear_layout(width)
    reading.summary.layout = layout = layout or "rows"
    step = max(1, BLOCK_BYTES // (8 * math.prod(array.shape[1:])))

    def blocks() -> Iterator[tuple[int, NDArray[Any]]]:
        for start in range(0, len(array), step):
            reading.progress(start / len(array))
            yield start, as_array(np.array(array[start : start + step]))

    if layout != "rows":
        return [Track(reading.name, [reading.block(values.reshape(len(values), -1)) for _, values in blocks()])]
    if len(array.shape) == 3:
        reading.note(f"Its shape, {array.shape}, was taken for (series, length, channels).")
        return [reading.rows(reading.row_ids(start, len(values)), values) for start, values in blocks()]
    return [
        rows
        for start, values in blocks()
        for rows in unpadded(reading.row_ids(start, len(values)), values, None, None, reading)
    ]


def read_frame(frame: Any, reading: Reading) -> list[Piece]:
    """A pandas Series or DataFrame. Its index counts as a column, unless it only numbers the rows."""
    if frame.ndim == 1:
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    import pandas as pd

    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    try:
        columns = [pa.array(frame.iloc[:, number], from_pandas=True) for number in range(len(names))]
    except pa.ArrowException as error:
        raise InvalidInputError(f"a column holds values of several kinds: {error}") from None
    table = pa.Table.from_arrays(columns, names=names)
    return read_typed(table.schema, lambda: iter(table.to_batches(1 + _CELLS_A_BATCH // (1 + len(names)))), reading)
