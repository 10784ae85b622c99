"""Parquet and Arrow files."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet

from lookalike.formats.listed_series import read_typed
from lookalike.formats.pieces import Piece, Reading

SETTINGS_KEY = b"lookalike"
CELLS_A_BATCH = 1 << 20
# While a column is read, Arrow holds its dictionary or a page, of up to about this size, three times over.
_PAGE_BYTES = 1 << 20
OPEN_PAGES_BYTES = 64 << 20
_MOST_SLABS = 100


def read_parquet(path: Path, reading: Reading) -> list[Piece]:
    with pa.OSFile(bytes(path)) as source:
        # Without a buffer, a row group is read whole, and one may be the whole file.
        file = pyarrow.parquet.ParquetFile(source, buffer_size=1 << 16, pre_buffer=False)
        reading.spool.check(sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)))
        reading.settings = orjson.loads((file.schema_arrow.metadata or {}).get(SETTINGS_KEY, b"{}"))

        def batches() -> Iterator[pa.RecordBatch]:
            done = size = 0
            for number in range(file.num_row_groups):
                for cells in _row_group(file, number):
                    reading.progress((done := done + len(cells)) / file.metadata.num_rows)
                    reading.spool.check(size := size + cells.nbytes)
                    yield cells

        return _read_with_index(file.schema_arrow, batches, reading)


def read_arrow(path: Path, reading: Reading) -> list[Piece]:
    with pa.OSFile(bytes(path)) as source:
        file = pa.ipc.open_file(source)
        numbers = range(file.num_record_batches)
        return _read_with_index(file.schema, lambda: map(file.get_batch, numbers), reading)


def _row_group(file: pyarrow.parquet.ParquetFile, number: int) -> Iterator[pa.RecordBatch]:
    """One that is both wide and long is read a few columns at a time, into temporary files."""
    group, names = file.metadata.row_group(number), file.schema_arrow.names
    chunks = [group.column(place) for place in range(group.num_columns)]
    step = max(1, CELLS_A_BATCH * group.num_rows // max(1, sum(chunk.num_values for chunk in chunks)))
    count = min(_MOST_SLABS, sum(min(each.total_uncompressed_size, _PAGE_BYTES) for each in chunks) // OPEN_PAGES_BYTES)
    if not count or len(set(names)) < len(chunks):
        yield from file.iter_batches(step, [number])
        return
    width = -(-len(names) // (count + 1))
    slabs = [names[start : start + width] for start in range(0, len(names), width)]

    def side_by_side(parts: tuple[pa.RecordBatch, ...]) -> pa.RecordBatch:
        return pa.RecordBatch.from_arrays([column for part in parts for column in part.columns], names=names)

    # A look at the top of the table takes only this one.
    is_top = not number
    if is_top:
        yield side_by_side(tuple(next(file.iter_batches(step, [number], slab)) for slab in slabs))
    with ExitStack() as stack:
        folder, readers = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lookalike-"))), []
        for place, slab in enumerate(slabs):
            schema = pa.schema(map(file.schema_arrow.field, slab))
            with pa.ipc.new_stream(path := str(folder / str(place)), schema) as writer:
                for cells in islice(file.iter_batches(step, [number], slab), is_top, None):
                    writer.write_batch(cells)
            readers.append(pa.ipc.open_stream(stack.enter_context(pa.OSFile(path))))
        yield from map(side_by_side, zip(*readers, strict=True))


def _read_with_index(
    schema: pa.Schema, batches: Callable[[], Iterator[pa.RecordBatch]], reading: Reading
) -> list[Piece]:
    """pandas writes an index without a name last. It is read as in pandas' CSV, where it comes first."""
    if (place := schema.get_field_index("__index_level_0__")) < 0:
        return read_typed(schema, batches, reading)
    order = [place, *(each for each in range(len(schema)) if each != place)]
    moved = schema.remove(place).insert(0, schema.field(place).with_name(""))
    return read_typed(moved, lambda: (cells.select(order) for cells in batches()), reading)
