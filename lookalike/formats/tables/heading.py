"""What stands around a table's rows: titles, details, names, units, comments and totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lookalike.formats.pieces import NoSeriesError, Reading, counted, listed
from lookalike.formats.tables.dates import look_like_clocks, look_like_dates
from lookalike.formats.tables.names import is_time_name, is_unit
from lookalike.formats.tables.numbers import NULLS, as_mask, look_like_numbers, matching, with_nulls
from lookalike.formats.tables.table import Batch, Wanted, batch_of
from lookalike.model.errors import InvalidInputError

HEAD_ROWS = 400
FOOTER_ROWS = 30
_HEAD_COLUMNS = 64
_HEADER_ROWS = 4
_NULL, _NUMBER, _TIME, _TEXT = range(4)
_COMMENT = re.compile(r"\s*(#|%|//|```)")
_BAD_NUMBER = re.compile(r"\s*(\w* |[<>~≈] ?)?-?\d+[.,]\d+\S*\s*|[<>~≈]? ?-?\d+\S{0,2}")
_RULER = re.compile(r"\s*[-–—=][-–—=+\s]*")  # or units that are all dashes
_NOTE = re.compile(r"\D*[^\W\d]{3}|\(?\d+ rows?\b")
_TOTAL = re.compile(r"(?i)\W*((grand |sub)?totals?|sum|summe|gesamt\w*|average|avg|mean|mittelwert)\W*")
_STATISTIC = re.compile(r"(?i)\W*(min(imum)?|max(imum)?|median|count|std?\.? ?(dev)?|standard deviation)\W*")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """Up to the last cell that holds anything."""
        return next((place for place in range(len(self.cells), 0, -1) if self.cells[place - 1].strip()), 0)

    @property
    def is_comment(self) -> bool:
        return bool(self.cells and _COMMENT.match(self.cells[0]) and self.cells[0].strip() not in NULLS)


@dataclass
class Heading:
    first_line: int  # of the data
    names: list[str]
    units: list[str] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)
    header_rows: list[list[str]] = field(default_factory=list)


def find_heading(head: Sequence[Row], reading: Reading) -> Heading:
    """From a table's first rows. Its data begins where cells are of the kinds that its later rows have."""
    rows = [row for row in head if row.line > reading.options.skip_lines and row.width]
    if not rows:
        raise InvalidInputError("it is empty")
    kinds = _kinds_of(rows, reading.options.missing)
    is_data = np.array([not row.is_comment for row in rows])
    lower = np.flatnonzero(is_data & np.isin(kinds, (_NUMBER, _TIME)).any(axis=1))
    if not len(lower):
        if len(rows) == 1 and rows[0].width > 1 and max(map(len, rows[0].cells)) < 40:
            raise InvalidInputError("it has a header and no rows")
        raise NoSeriesError("it has no numbers")
    lower = lower[len(lower) // 2 :]
    width = median_low(len(rows[each].cells) for each in lower)
    usual = np.array([np.bincount(column[column > 0], minlength=1).argmax() for column in kinds[lower].T])
    typed = np.isin(usual, (_NUMBER, _TIME))
    fitting = (kinds == usual)[:, typed].sum(axis=1)
    clashing = ((kinds != usual) & (kinds != _NULL))[:, typed].sum(axis=1)
    if width == 1:
        is_data &= np.array([row.width == 1 for row in rows]) | ~(kinds == _TEXT).any(axis=1)
        # With nothing beside it, a bad first value could pass for the header.
        clashing *= [not _BAD_NUMBER.fullmatch(row.cells[0]) for row in rows]
    if rulers := [place for place, row in enumerate(rows) if _RULER.fullmatch("".join(row.cells))]:
        is_data[rulers[0]] &= not (rulers[0] and len(rulers) < 3 and _NUMBER not in kinds[rulers[0] - 1])

    if reading.options.header is None:
        start = _first_data_row(rows, is_data & (clashing == 0), is_data & (fitting >= clashing), fitting)
        may_be_header = not reading.bare_layout or kinds[start, 0] != _NUMBER
        if may_be_header and _counts_positions(rows[start:], kinds[start:], usual):
            reading.note(f"Line {rows[start].line} counts up, so it is the header; if not, give --no-header.")
            start += 1
    else:
        start = int(is_data.argmax()) + reading.options.header
    if start == len(rows):
        raise InvalidInputError("it has a header and no rows")
    heading = Heading(rows[start].line, [""] * max(width, len(rows[start].cells) * (width > 1)))
    if start and len(rows[start - 1].cells) == len(rows[start].cells) > 1:
        heading.names = [""] * len(rows[start].cells)
    above = rows[:start]
    if reading.options.header is not False:
        above = _take_names(
            heading,
            above,
            min(len(heading.names), max(rows[each].width for each in lower)),
            is_given=reading.options.header,
        )
    _take_details(heading, above, reading)
    return heading


def _kinds_of(rows: Sequence[Row], missing: Sequence[str] = ()) -> NDArray[Any]:
    width = min(_HEAD_COLUMNS, max(len(row.cells) for row in rows))
    padded = (row.cells[:width] + [""] * (width - len(row.cells)) for row in rows)
    words = [word for word in missing if not re.fullmatch(r"[-+\d.,]+", word)]
    cells = with_nulls(pa.array(chain.from_iterable(padded), pa.string()), words)
    kinds = np.where(as_mask(cells.is_valid()), _TEXT, _NULL)
    kinds[look_like_numbers(cells) | matching(cells, r"^[-+]?[\d.,]*\d( [^\d\s]{1,7}|°\w?)$")] = _NUMBER
    others = np.flatnonzero(kinds == _TEXT)
    kinds[others[look_like_dates(cells.take(others)) | look_like_clocks(cells.take(others))]] = _TIME
    return kinds.reshape(len(rows), width)


def _first_data_row(rows: Sequence[Row], clean: NDArray[Any], nearly: NDArray[Any], fitting: NDArray[Any]) -> int:
    full = np.flatnonzero(clean & (fitting > 0) & (2 * fitting >= np.median(fitting[len(fitting) // 2 :])))
    if not len(full):
        full = np.flatnonzero(nearly & (fitting > 0))
    if not len(full):
        raise NoSeriesError("it has no columns of numbers")
    start = int(full[0])
    # Rows just above that are all gaps, or have a bad cell, are data too: they must not pass for a title.
    while start and nearly[start - 1]:
        if len(rows[start - 1].cells) != len(rows[start].cells) and not (clean[start - 1] and fitting[start - 1]):
            break
        if not clean[start - 1] and (start == 1 or not nearly[start - 2]) and _is_numbered_header(rows[start - 1]):
            break
        start -= 1
    return start


def _is_numbered_header(row: Row) -> bool:
    """Such as "date,1,2,3" or "nm,400,410", whose numbers name channels."""
    return is_time_name(row.cells[0]) or sum(cell.strip().isdigit() for cell in row.cells) == len(row.cells) - 1 > 1


def _counts_positions(rows: Sequence[Row], kinds: NDArray[Any], usual: NDArray[Any]) -> bool:
    """Whether the first row is a header of positions or years, as pandas writes: 0,1,2 or id,2020,2021."""

    def numbers(row: Row, own: NDArray[Any]) -> list[float]:
        return [float(cell) for cell, kind in zip(row.cells, own, strict=False) if kind == _NUMBER]

    try:
        first, second = (np.array(numbers(row, own)) for row, own in zip(rows[:2], kinds, strict=False))
    except ValueError:
        return False
    if not np.isfinite([*first, *second]).all() or any(re.match(r"\s*\d+\.", cell) for cell in rows[0].cells):
        return False
    if not len(first) or (np.diff(first) != 1).any() or (kinds[0] == _TIME).any():
        return False
    if len(second) > 2 and (np.diff(second[-3:]) == 1).all():
        return False
    if kinds[0, 0] == _NULL and not rows[0].cells[0].strip() and (kinds[1:, 0] != _NULL).all():
        return bool(first[0] == 0 or len(first) > 2)
    stands_out = len(first) >= 16 or (second % 1).any() or (usual[0] == _TEXT and len(first) > 3)
    return bool(stands_out and (len(first) > 2 or first.tolist() == [0, 1]))


def _take_names(heading: Heading, above: list[Row], width: int, is_given: bool | None) -> list[Row]:
    """Return the rows that are not part of the header."""
    header: list[list[str]] = []
    rest, below = list(above), heading.first_line
    while rest and len(header) < (1 if is_given else _HEADER_ROWS):
        row = rest[-1]
        if row.is_comment and row.width < width and not header and any(not each.is_comment for each in rest):
            rest.pop()
            continue
        if row.cells[0].startswith("```") or (len(row.cells) == 1 < width and _RULER.fullmatch(row.cells[0])):
            below = rest.pop().line
            continue
        cells = [re.sub(r"\s+", " ", cell).strip(" '\"") for cell in row.cells]
        if row.is_comment and cells[0] != "#":
            cells[0] = _COMMENT.sub("", cells[0], 1).strip()
        elif row.is_comment and len(cells) > len(heading.names):
            del cells[0]
        is_detail = len(heading.names) == 1 and (row.width > 1 or re.search(r"[:=] ?\S", cells[0]))
        is_detail = is_detail or (row.width == 1 < width - 1 and not is_time_name(cells[0]))
        is_apart = below - row.line > 1 and (header or (width == 1 and not is_given))
        is_narrow = len(cells) < width - 1 or (len(cells) == 1 < width and not (width == 2 and not header))
        is_detail = is_detail or (bool(header) and row.width > max(len(heading.names), len(header[0])))
        if not is_given and (is_detail or is_apart or is_narrow or not any(cells)):
            break
        header.insert(0, cells)
        below = rest.pop().line
    if not header:
        return rest

    def merit(number: int) -> tuple[Any, ...]:
        names = set(header[number]) - {""}
        is_units = number > 0 and 2 * sum(map(is_unit, names)) >= len(names)
        return not is_units, 2 * len(names) > width, any(map(is_time_name, names)), len(names), number

    best = max(range(len(header)), key=merit)
    names = header[best]
    if len(names) == 1 < width:
        return above
    if len(names) == width - 1:
        names = ["", *names]  # R gives its column of row names no name.
    size = max(len(heading.names), Row(0, names).width)
    names, *lower = ([*cells, *[""] * size][:size] for cells in (names, *header[best + 1 :]))
    units = next((cells for cells in lower if any(map(is_unit, cells))), [])
    heading.units = ["" if _RULER.fullmatch(unit) else re.sub(r"^[(\[](.*)[)\]]$", r"\1", unit) for unit in units]
    for cells in lower:
        names = [name or (other if is_time_name(other) else "") for name, other in zip(names, cells, strict=True)]
        if is_time_name(cells[0]) and not any(cells[1:]):
            names[0] = cells[0]
    if best and len(set(names) - {""}) < sum(map(bool, names)):
        names = _in_groups(names, header[best - 1])
    heading.names, heading.header_rows = names, header
    return rest + above[len(above) - len(header) :][:best]


def _in_groups(names: list[str], groups: list[str]) -> list[str]:
    """Names that repeat, behind those of the merged cells above them."""
    joined, group = [], ""
    for name, own in zip(names, chain(groups, [""] * len(names)), strict=False):
        group = own or group
        joined.append(f"{group} {name}".strip() if name and names.count(name) > 1 else name)
    return joined


def _take_details(heading: Heading, above: Sequence[Row], reading: Reading) -> None:
    for row in above:
        cells = [cell.strip() for cell in row.cells[: row.width]]
        cells[0] = _COMMENT.sub("", cells[0], 1) if row.is_comment else cells[0]
        name, *values = re.split(r"\s*[:=]\s*", cells[0], maxsplit=1) + cells[1:]
        if value := ",".join(filter(None, values)):
            heading.details[name.strip()] = value
    if above:
        reading.leave_out(f"{_lines([row.line for row in above])}: above the table")


def _lines(numbers: Sequence[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {listed(numbers)}"


class Sieve:
    """Turns rows of text into batches, without those that are not data."""

    def __init__(self, heading: Heading, wanted: Wanted, reading: Reading) -> None:
        self._heading, self._wanted, self._reading = heading, wanted, reading
        self._headers = [[cell.casefold() for cell in row if cell] for row in heading.header_rows]
        self._aside: dict[str, tuple[int, int]] = {}  # how many of each kind, and the first one's line

    def set_aside(self, kind: str, line: int, count: int = 1) -> None:
        before, first = self._aside.get(kind, (0, line))
        self._aside[kind] = before + count, min(first, line)

    def report(self) -> None:
        for kind, (count, line) in self._aside.items():
            advice = '. With --missing "" they are gaps' * (kind == "blank row" and len(self._heading.names) == 1)
            self._reading.leave_out(f"{counted(count, kind)}, {'from' if count > 1 else 'on'} line {line}{advice}")

    def footer_size(self, rows: Sequence[Row]) -> int:
        """How many of the last rows are blank, totals or notes."""
        for size, row in enumerate(reversed(rows[-FOOTER_ROWS:])):
            cells = [cell.strip() for cell in row.cells if cell.strip()]
            if not cells or row.is_comment:
                kind = "comment" if cells else "blank row" if len(row.cells) > 1 else ""
            elif self._is_total(cells, rows) and _TIME not in _kinds_of([row]):
                kind = "row of totals"
            elif len(cells) == 1 < len(self._heading.names) and _NOTE.match(cells[0]):
                kind = "closing note"
            else:
                return size
            if kind:
                self.set_aside(kind, row.line)
        return len(rows[-FOOTER_ROWS:])

    def _is_total(self, cells: list[str], rows: Sequence[Row]) -> bool:
        """In long form, a series may be called "total", but then it has more rows than one."""
        if is_time_name(self._heading.names[0]) and (_STATISTIC.fullmatch(cells[0]) or _TOTAL.fullmatch(cells[0])):
            return True
        word = next(filter(_TOTAL.fullmatch, cells[:3]), "")
        is_id = self._heading.names[0] == "id" and word == cells[0] and word.islower()
        return bool(word) and not is_id and sum(word in map(str.strip, row.cells) for row in rows) == 1

    def batch(self, rows: Sequence[Row]) -> Batch:
        kept = [row for row in rows if self._is_data(row)]
        width = len(self._heading.names)
        if wide := [row for row in kept if len(row.cells) > width and row.width > width]:
            if not self._wanted.may_widen or any(self._heading.names):
                raise InvalidInputError(f"line {wide[0].line} has {wide[0].width} cells, and the table {width} columns")
            width = max(row.width for row in wide)
        columns = zip(*(row.cells[:width] + [""] * (width - len(row.cells)) for row in kept), strict=True)
        cells = batch_of([pa.array(column, pa.string()) for column in (columns if kept else [[]] * width)])
        return Batch(cells, lambda row: f"line {kept[row].line}", lambda: cells)

    def _is_data(self, row: Row) -> bool:
        cells = row.cells
        if not "".join(cells).strip():
            # A lone empty cell is in quotes, to tell it from a blank line.
            if "" in self._reading.options.missing or cells == [""] == [""] * len(self._heading.names):
                return True
            kind = "blank row"
        elif row.is_comment and (row.width < max(2, self._wanted.width) or cells[0][1:2] in " #0123456789"):
            kind = "comment" if row.width < self._wanted.width or not re.fullmatch(r"#\w+", cells[0]) else ""
        elif self._headers and not cells[0][:1].isdigit() and self._is_header(cells):
            kind = "repeated header"
        elif len(cells) < self._wanted.width:
            raise InvalidInputError(
                f"line {row.line} is cut short: it has {counted(len(cells), 'cell')}, "
                f"and the table {max(self._wanted.width, len(self._heading.names))} columns"
            )
        else:
            return True
        if kind:
            self.set_aside(kind, row.line)
        return not kind

    def _is_header(self, cells: list[str]) -> bool:
        return [text for cell in cells if (text := cell.strip(" '\"\ufeff").casefold())] in self._headers
