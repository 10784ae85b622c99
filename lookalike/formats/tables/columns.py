"""What kind of cells each column holds, judged from a sample of its rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lookalike.formats.pieces import FORMULA_START, Reading, listed
from lookalike.formats.tables import numbers
from lookalike.formats.tables.dates import look_like_clocks, look_like_dates, parse_dates, short_months
from lookalike.formats.tables.names import is_clock_name, is_plain_id_name, mentions_time
from lookalike.formats.tables.numbers import Style, matching, parse_numbers, plain_numbers, with_nulls
from lookalike.formats.tables.table import Batch, Table, Wanted
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.ingesting import NO_COLUMN

Kind = Literal["number", "date", "clock", "text", "blank"]

_CELLS_JUDGED = 2000


@dataclass(eq=False)
class Column:
    number: int
    name: str
    unit: str
    cells: pa.Array  # the sample
    missing: Sequence[str]  # the user's words for a gap
    kind: Kind = "text"
    style: Style = Style()  # noqa: RUF009
    doubtful: str | None = None  # a cell that may have a decimal mark or a thousands separator

    def __str__(self) -> str:
        return f"column {quoted(self.name) if self.name else self.number + 1}"

    @cached_property
    def sample(self) -> NDArray[np.float64]:
        return parse_numbers(self.cells, self.style, self.missing)[0].astype(np.float64)

    @cached_property
    def codes(self) -> NDArray[np.int64]:
        """Equal cells of the sample have equal codes."""
        return np.asarray(as_text(self.cells).dictionary_encode().indices.to_numpy(), np.int64)

    @property
    def distinct(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def is_whole(self) -> bool:
        return self.kind == "number" and bool((np.rint(self.sample) == self.sample).all())

    @property
    def is_code(self) -> bool:
        """Digits such as 007, which only look like a number."""
        return self.cells.type == pa.string() and self.is_whole and bool(matching(self.cells, r"^\s*0\d").any())

    def numbers_in(self, batch: Batch) -> NDArray[Any]:
        cells = batch.cells.column(self.number)
        values, bad = parse_numbers(cells, self.style, self.missing)
        if bad.any():
            raise self.refusal(batch, int(bad.argmax()), "a number", "If it stands for a gap, give it to --missing")
        return values

    def refusal(self, batch: Batch, row: int, expected: str, advice: str = "") -> InvalidInputError:
        cell = quoted(str(batch.as_written().column(self.number)[row].as_py()))
        return InvalidInputError(
            f"{batch.place(row)}: {cell} in {self} is not {expected}" + f". {advice}" * bool(advice)
        )

    def json_in(self, cells: pa.Array) -> list[Any]:
        """As metadata."""
        if self.kind == "number" and not self.is_code and cells.type == pa.string():
            values, bad = parse_numbers(cells, self.style, self.missing)
            if not bad.any() and not (np.abs(values) > 2**53).any():
                return [plain_number(value) for value in values.tolist()]
        if pa.types.is_floating(cells.type):
            return [plain_number(value) for value in cells.to_pylist()]
        if pa.types.is_integer(cells.type) or cells.type == pa.bool_():
            return list(cells.to_pylist())
        return [text or None for text in as_text(cells).to_pylist()]


def plain_number(value: float | None) -> int | float | None:
    return (
        None
        if value is None or not np.isfinite(value)
        else int(value)
        if value % 1 == 0 < 2**53 - abs(value)
        else value
    )


def as_text(cells: pa.Array) -> pa.Array:
    """With "" for a null."""
    if pa.types.is_nested(cells.type) or pa.types.is_binary(cells.type) or pa.types.is_fixed_size_binary(cells.type):
        cells = pa.array([None if each is None else str(each) for each in cells.to_pylist()], pa.string())
    text = pc.utf8_trim_whitespace(cells.cast(pa.string()).fill_null(""))
    if pc.any(pc.starts_with(text, "'")).as_py():
        text = pc.replace_substring_regex(text, f"^'({FORMULA_START})|^'(.*)'$", r"\1\2")
    return text


def describe(table: Table, sample: pa.RecordBatch, reading: Reading) -> list[Column]:
    missing = [word for word in reading.options.missing if not re.fullmatch(r"[-+\d.,eE]*", word)]
    names, units = ([*given, *[""] * sample.num_columns] for given in (table.names, table.units))
    columns = [Column(n, names[n], units[n], cells, missing) for n, cells in enumerate(sample.columns)]
    given = {"point": ".", "comma": ",", None: None}[reading.options.decimal]
    for column in columns:
        _judge(column, table.decimal == "." and given != ",")
    marks = {column.style.decimal for column in columns} - {None}
    is_bare = reading.bare_layout and not any(names)
    shared = given or (marks.pop() if len(marks) == 1 else None)
    for column in columns:
        mark = given or column.style.decimal or shared
        if not mark and "." in (column.doubtful or "") and (is_bare or not numbers.seem_grouped(column.cells)):
            mark = table.decimal
        column.style = column.style._replace(decimal=mark)
    return columns


def settle_decimal_marks(columns: Sequence[Column], table: Table) -> None:
    """Where the sample has only cells such as 1,234, look further down for one that shows what they mean."""
    unsettled = [column for column in columns if column.doubtful and not column.style.decimal]
    if not unsettled:
        return
    doubtful = str(unsettled[0].doubtful)
    shown = (
        numbers.decimal_marks(batch.cells.column(column.number), column.style.unit)[0]
        for batch in table.batches(Wanted(may_widen=True))
        for column in unsettled
    )
    mark = next(filter(None, shown), None)
    grouped = next((str(column.doubtful) for column in unsettled if numbers.seem_grouped(column.cells)), None)
    if not mark and grouped and (table.decimal or "?") not in grouped:
        mark = "," if "." in grouped else "."
    if not mark:
        raise InvalidInputError(
            f"{quoted(doubtful)} in {unsettled[0]} may have a decimal mark or a thousands separator. "
            "Give --decimal point or --decimal comma"
        )
    for each in columns:
        each.style = each.style._replace(decimal=each.style.decimal or mark)
        vars(each).pop("sample", None)


def pick(columns: Sequence[Column], names: Sequence[str], option: str) -> list[Column]:
    """By name, in either case, or else by number from 1."""

    def found(name: str) -> Iterator[Column]:
        yield from (column for column in columns if column.name == name)
        yield from (column for column in columns if column.name.casefold() == name.strip().casefold())
        yield from (column for column in columns if str(column.number + 1) == name)
        known = listed((quoted(column.name) if column.name else column.number + 1 for column in columns), 20)
        raise InvalidInputError(f"{option}: there is no column {quoted(name)}; the columns are {known}")

    return list(dict.fromkeys(next(found(name)) for name in names if name != NO_COLUMN))


def _judge(column: Column, expects_points: bool) -> None:
    cells, kind = column.cells, column.cells.type
    if pa.types.is_temporal(kind) and not pa.types.is_interval(kind):
        column.kind = "date" if pa.types.is_date(kind) or pa.types.is_timestamp(kind) else "clock"
    elif kind == pa.null():
        column.kind = "blank"
    elif (values := plain_numbers(cells)) is not None:
        column.kind = "number"
        if kind == pa.string() and (np.rint(values) != values).any() and expects_points:
            column.style = Style("." if _shows_point(values) else None)
            pointed = [] if column.style.decimal else cells.filter(matching(cells, r"\."))[:1].to_pylist()
            column.doubtful = next(iter(pointed), None)
        elif kind == pa.string() and not expects_points:
            mark, column.doubtful = numbers.decimal_marks(cells, "")
            column.style = Style(mark)
    elif kind == pa.string():
        _judge_text(column, with_nulls(cells, column.missing).drop_null())


def _shows_point(values: NDArray[Any]) -> bool:
    """Whether some value cannot be a whole number with points between its thousands."""
    sizes = np.abs(values[np.isfinite(values)])
    return bool(
        (sizes[np.rint(sizes) != sizes] < 1).any() or (np.round(sizes, 3) != sizes).any() or (sizes > 1e3).any()
    )


def _judge_text(column: Column, present: pa.Array) -> None:
    if not len(present):
        column.kind = "blank"
        return
    some = present.take(np.arange(0, len(present), 1 + len(present) // _CELLS_JUDGED))
    unit = numbers.common_unit(some)
    if 2 * numbers.look_like_numbers(some, unit).sum() >= len(some):
        mark, column.doubtful = numbers.decimal_marks(present, unit)
        column.kind, column.style, column.unit = "number", Style(mark, unit), column.unit or unit.strip()
    elif is_plain_id_name(column.name) and not mentions_time(column.name):
        return  # 2024-001 is a patient here
    elif 2 * look_like_clocks(some).sum() >= len(some):
        # 18.05.01 may be either.
        is_date = np.isfinite(parse_dates(some, "dmy").seconds).mean() > 0.9 and not is_clock_name(column.name)
        column.kind = "date" if is_date else "clock"
    elif 2 * look_like_dates(some).sum() >= len(some) and len(short_months(present)[0].unique()) != 1:
        # With one "month" only, gen-01 and gen-02 are names.
        column.kind = "date"
