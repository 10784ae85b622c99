"""Tables of Python values: spreadsheets, JSON records and the rows of a query."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from lookalike.formats.pieces import NoSeriesError, Piece, Reading, listed
from lookalike.formats.tables.heading import HEAD_ROWS, Heading, Row, Sieve, find_heading
from lookalike.formats.tables.reading import read_table
from lookalike.formats.tables.sheets import read_sheets
from lookalike.formats.tables.table import Batch, Table, Wanted
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError

_CELLS_A_BATCH = 500_000
_MOST_WORKBOOK_BYTES = 4 << 30


def cell_text(value: Any) -> str:
    """Numbers keep every bit."""
    if isinstance(value, float):
        # An exponent shows that the point is a decimal one, whatever cells of text beside it have.
        return str(int(value)) if value.is_integer() else f"{value!r}e0" if 1 < abs(value) < 1e3 else repr(value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return "" if value is None else value.isoformat() if isinstance(value, date | time) else str(value)


def batches_of(rows: Iterator[Row], heading: Heading, wanted: Wanted, reading: Reading) -> Iterator[Batch]:
    sieve = Sieve(heading, wanted, reading)
    while some := list(islice(rows, max(1, _CELLS_A_BATCH // len(heading.names)))):
        yield sieve.batch(some)
    sieve.report()


def read_workbook(path: Path, reading: Reading) -> list[Piece]:
    """With several sheets of series, each one's name goes into its ids."""
    only, most_bytes = reading.options.sheet, reading.limit or _MOST_WORKBOOK_BYTES
    if (sheets := read_sheets(path, only, most_bytes)) is None:
        raise LimitExceededError(
            f"its sheets, up to their last cells, need more memory than {most_bytes} bytes, which is the limit. "
            "Clear any stray cell far from the table, or save it as CSV"
        )
    if only and only not in sheets:
        raise InvalidInputError(f"there is no sheet {quoted(only)}; the sheets are {listed(map(quoted, sheets), 20)}")
    tables = {}
    for name in [only] if only else sheets:
        try:
            tables[name] = _sheet_table(sheets[name] or [], reading)
        except InvalidInputError as error:
            if len(sheets) == 1 or only:
                raise
            reading.leave_out(f"sheet {quoted(name)}: {error}")
    pieces: list[Piece] = []
    stem = reading.name
    for name, table in tables.items():
        reading.name = f"{stem}/{name}" if len(tables) > 1 else stem
        try:
            pieces += read_table(table, reading)
        except NoSeriesError as error:
            reading.leave_out(f"sheet {quoted(name)}: {error}")
        except InvalidInputError as error:
            raise type(error)(
                f"sheet {quoted(name)}: {error}" + ". --sheet reads just one" * (len(tables) > 1)
            ) from None
    if not pieces:
        raise NoSeriesError("; ".join(reading.summary.left_out) or "it has no sheets")
    return pieces


def _sheet_table(cells: list[list[Any]], reading: Reading) -> Table:
    def rows(start: int, stop: int) -> Iterator[Row]:
        return (Row(line + 1, list(map(cell_text, cells[line][margin:]))) for line in range(start, stop))

    filled = (next((place for place, cell in enumerate(row) if cell != ""), len(row)) for row in cells)
    margin = min(filled, default=0)
    heading = find_heading(list(rows(0, min(len(cells), HEAD_ROWS + reading.options.skip_lines))), reading)
    footer = Sieve(heading, Wanted(), reading)
    stop = len(cells) - footer.footer_size(list(rows(max(heading.first_line - 1, len(cells) - HEAD_ROWS), len(cells))))
    footer.report()

    def batches(start: int, wanted: Wanted) -> Iterator[Batch]:
        return batches_of(rows(start, stop), heading, wanted, reading)

    return Table(heading.names, partial(batches, heading.first_line - 1), heading.units, heading.details)
