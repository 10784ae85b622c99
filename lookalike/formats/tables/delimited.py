"""CSV and its relatives. Arrow parses each block, unless the block has rows that need a closer look."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lookalike.formats.pieces import Piece, Reading
from lookalike.formats.tables.dates import look_like_dates
from lookalike.formats.tables.heading import FOOTER_ROWS, HEAD_ROWS, Heading, Row, Sieve, find_heading
from lookalike.formats.tables.layout import ARCHIVE_NAME
from lookalike.formats.tables.numbers import NULLS, as_mask, look_like_numbers, matching, trimmed, with_nulls
from lookalike.formats.tables.reading import read_table
from lookalike.formats.tables.table import Batch, Table, Wanted, batch_of
from lookalike.formats.text import Lines, blocks_of
from lookalike.model.errors import InvalidInputError

# A comma comes late, because it may be a decimal one.
_DELIMITERS = "\t;|, "
_NO_DELIMITER = "\x1f"
_PARSERS = 2


def read_delimited(path: Path, reading: Reading) -> list[Piece]:
    return read_table(_table_in(path, reading), reading)


def _table_in(path: Path, reading: Reading) -> Table:
    first = next(blocks_of(path, reading))
    lines = first.data.decode().split("\n", HEAD_ROWS + reading.options.skip_lines)[:-1]
    stated = re.fullmatch(r'"?sep=(.)"?\W*', lines[0]) if lines else None
    skipped = max(reading.options.skip_lines, bool(stated))
    delimiter = reading.options.delimiter or (stated[1] if stated else _delimiter_of(lines[skipped:], reading))
    head = list(islice(_rows_of(_from_line(first, skipped + 1), delimiter, lenient=True), HEAD_ROWS))
    heading = find_heading(head, reading)
    if (
        first.last
        and len(only := [row for row in head if row.width]) == 1
        and not any(heading.names)
        and _is_bare(only[0], reading)
    ):
        return _one_line(only[0])
    table = Table(heading.names, partial(_batches, path, reading, delimiter, heading), heading.units, heading.details)
    table.decimal = None if delimiter == ";" else "."
    return table


def _is_bare(row: Row, reading: Reading) -> bool:
    cells = with_nulls(pa.array(row.cells[:2])).drop_null()
    is_row = reading.options.layout == "rows" or (ARCHIVE_NAME.search(reading.name) and not reading.bare_layout)
    return not is_row and bool(look_like_numbers(cells).all())


def _one_line(row: Row) -> Table:
    """A line of numbers is one series, however long."""
    cells = batch_of([pa.array(row.cells[: row.width])])
    return Table([""], lambda _: iter([Batch(cells, lambda cell: f"line {row.line}, cell {cell + 1}", lambda: cells)]))


def _delimiter_of(lines: list[str], reading: Reading) -> str:
    """The first that most of the lower lines have. A sniffer fails on titles, and takes decimal commas."""
    lines = [line.strip(" ") for line in lines if line.strip() and not line.lstrip().startswith(("#", "%"))]
    numeric = [line for line in lines if re.search(r"\d", line)]
    lower = numeric[len(numeric) // 2 :]
    bare = [re.sub(r'"[^"]*"', "q", line) for line in numeric[-max(len(lower), 3) :]]
    for delimiter in _DELIMITERS:
        if delimiter == "," and _are_decimal_commas(lines, lower, reading):
            continue
        if 2 * sum(delimiter in (line if delimiter != "\t" else line.lstrip()) for line in bare) > len(bare):
            return " " if delimiter == "\t" and _is_aligned(bare) else delimiter
    return " " if len(lines) > 1 and all(re.fullmatch(r"[-+\d.e ]+", line) for line in lines) else _NO_DELIMITER


def _is_aligned(lines: list[str]) -> bool:
    """Tabs and spaces both stand between plain numbers."""
    return all(re.fullmatch(r"[-+\d.eE\s]+", line) for line in lines) and not (
        look_like_dates(pa.array([lines[0].split("\t")[0]])).any() or not re.search(r"\d +[-\d]", lines[0])
    )


def _are_decimal_commas(lines: list[str], lower: list[str], reading: Reading) -> bool:
    """Whether rows such as 1,5 hold one number each."""
    number = r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?"
    if reading.options.decimal or not all(re.fullmatch(rf"{number}( +{number})*", line) for line in lower):
        return reading.options.decimal == "comma" and not any('"' in line for line in lower)
    rows = [line for line in lines if re.fullmatch(rf"{number}( +{number})*", line)]
    if len(rows) == 1 == len(lines) or not any("," in line for line in rows):
        return " " in rows[0] if rows else False
    if any(" " in line or "," not in line or re.search(r",0\d|^-0,", line) for line in rows):
        return True
    if above := lines[: lines.index(rows[0])]:
        return "," not in above[-1] or len(above) > 3
    raise InvalidInputError(
        f"rows such as {rows[0]} may hold two numbers, or one with a decimal comma. "
        "Give --delimiter , or --decimal comma, or write decimal points"
    )


def _from_line(block: Lines, line: int) -> Lines:
    if line <= block.first:
        return block
    *passed, data = block.data.split(b"\n", line - block.first)
    return Lines(data, block.first + len(passed), block.last)


def _rows_of(block: Lines, delimiter: str, lenient: bool = False) -> Iterator[Row]:
    lines = block.split() if block.data else []
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    line = block.first
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\n") and reader.line_num == len(lines) and not lenient:
                raise csv.Error("a quote is never closed")
            if delimiter == _NO_DELIMITER and cells and re.match(r"[^\W\d].*?[,;\t]", cells[0]):
                cells = next(csv.reader(io.StringIO(re.sub(r"[;\t]", ",", cells[0], count=1))))
            yield Row(line, cells if cells != [""] or '"' in lines[line - block.first] else [])
            line = block.first + reader.line_num
    except csv.Error as error:
        raise InvalidInputError(f"line {line}: {error}") from None


def _batches(path: Path, reading: Reading, delimiter: str, heading: Heading, wanted: Wanted) -> Iterator[Batch]:
    sieve = Sieve(heading, wanted, reading)
    parse = _Parser(delimiter, heading, wanted)

    def finished(block: Lines, parsing: Future[pa.RecordBatch | None]) -> Batch:
        if (cells := parsing.result()) is None:
            return sieve.batch(list(_rows_of(block, delimiter)))
        closely = cache(lambda: Sieve(heading, wanted, reading).batch(list(_rows_of(block, delimiter))))
        return Batch(cells, lambda row: closely().place(row), lambda: closely().cells)

    with ThreadPoolExecutor(_PARSERS, "csv") as parsers:
        under_way: deque[tuple[Lines, Future[pa.RecordBatch | None]]] = deque()
        for block in blocks_of(path, reading):
            block = _from_line(block, heading.first_line)
            block = _without_footer(block, delimiter, sieve) if block.last else block
            under_way.append((block, parsers.submit(parse, block.data)))
            # Only a look at the top comes without wishes, and it needs no more than the first block.
            if len(under_way) > 2 * _PARSERS * bool(wanted.numbers):
                yield finished(*under_way.popleft())
        while under_way:
            yield finished(*under_way.popleft())
    sieve.report()


def _without_footer(block: Lines, delimiter: str, sieve: Sieve) -> Lines:
    data = block.data
    while data:
        *_, tail = ends = data[:-1].rsplit(b"\n", FOOTER_ROWS)[-FOOTER_ROWS:]
        first = block.first + data.count(b"\n") - len(ends)
        rows = [next(_rows_of(Lines(line + b"\n", at), delimiter, True)) for at, line in enumerate(ends, first)]
        size = 0 if tail.count(b'"') % 2 else sieve.footer_size(rows)
        data = data[: len(data) - sum(len(line) + 1 for line in ends[len(ends) - size :])]
        if size < FOOTER_ROWS:
            break
    return block._replace(data=data)


class _Parser:
    """Gives None for a block with blank rows, comments or anything else that is not a plain row."""

    def __init__(self, delimiter: str, heading: Heading, wanted: Wanted) -> None:
        names = list(map(str, range(len(heading.names))))
        self._names, self._first_names = names, [row[0].casefold() for row in heading.header_rows if row[0]]
        self._parsing = pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False)
        self._is_spaced = delimiter == " "
        mark = "," if "," in wanted.numbers.values() else "."
        numbers = {name: pa.float64() for name in names if (wanted.numbers.get(int(name), "?") or mark) == mark}
        self._conversions = [
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()) | types, null_values=NULLS, decimal_point=mark
            )
            for types in ([numbers, {}] if numbers else [{}])
        ]

    def __call__(self, data: bytes) -> pa.RecordBatch | None:
        reading = pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=self._names)
        if self._is_spaced and (b"\t" in data or b"  " in data):
            data = b"\n".join(b" ".join(line.split()) for line in data.split(b"\n"))
        for conversion in self._conversions:
            try:
                table = pyarrow.csv.read_csv(pa.BufferReader(data), reading, self._parsing, conversion)
            except pa.ArrowInvalid:
                continue
            if len(batches := table.to_batches()) == 1 and self._is_plain(batches[0], b'"' in data):
                return batches[0]
        return None

    def _is_plain(self, cells: pa.RecordBatch, has_quotes: bool) -> bool:
        blank = np.ones(len(cells), bool)
        for number in range(cells.num_columns):
            column = cells.column(number)
            if column.type != pa.string():
                blank &= as_mask(column.is_null()) if column.null_count else False
            else:
                # A row that is not data shows in a column of numbers, if there is one.
                if not number and (self._may_be_aside(column) if self._is_all_text(cells) else _has_comment(column)):
                    return False
                blank &= pa.compute.binary_length(trimmed(column)).to_numpy() == 0
            if not blank.any():
                break
        texts = (column for column in cells.columns if column.type == pa.string()) if has_quotes else ()
        # Arrow keeps the quotes of a cell that has a space before them, and lets one that is never closed pass.
        return not blank.any() and not any(
            matching(column.slice(0, 100), r'^ +"').any() or column[-1].as_py().endswith("\n") for column in texts
        )

    def _is_all_text(self, cells: pa.RecordBatch) -> bool:
        return pa.float64() not in cells.schema.types

    def _may_be_aside(self, column: pa.Array) -> bool:
        names = pa.array(self._first_names, pa.string())
        is_header = pa.compute.is_in(pa.compute.utf8_lower(trimmed(column)), names)
        return bool(as_mask(is_header).any() or matching(column, r"^\s*(#|%|//|```)").any())


def _has_comment(column: pa.Array) -> bool:
    return bool(as_mask(pa.compute.starts_with(column, "#")).any())
