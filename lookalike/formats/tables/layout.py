"""What part each column plays. Where the table does not make that plain, the error names the option that does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lookalike.formats.pieces import NoSeriesError, Reading, counted
from lookalike.formats.tables import names
from lookalike.formats.tables.clock import Clock, date_order, find_clock, numeric_clock, read_dates
from lookalike.formats.tables.columns import Column, describe, pick, settle_decimal_marks
from lookalike.formats.tables.dates import look_like_clocks, look_like_dates, parse_clocks
from lookalike.formats.tables.grouping import find_ids, is_set_by
from lookalike.formats.tables.table import Table
from lookalike.model.errors import InvalidInputError
from lookalike.model.ingesting import NO_COLUMN
from lookalike.model.limits import MAX_CHANNELS

# Fewer columns than this hardly make a series; and more than this are rarely channels that have only numbers.
_FEW_COLUMNS, _MANY_COLUMNS = 8, 64
ARCHIVE_NAME = re.compile(r"_(TRAIN|TEST)\b")
_NUMBERED = re.compile(r"(\D*?)(\d+(?:\.\d+)?)(\D*)")


@dataclass
class Plan:
    by_row: bool
    values: list[Column]
    ids: list[Column] = field(default_factory=list)
    clock: Clock | None = None
    labels: list[Column] = field(default_factory=list)
    metadata: list[Column] = field(default_factory=list)
    left_out: dict[Column, str] = field(default_factory=dict)
    row_times: NDArray[np.float64] | None = None  # where the header has the times of each row's values


def understand(table: Table, sample: pa.RecordBatch, reading: Reading) -> Plan:
    options = reading.options
    columns = describe(table, sample, reading)
    settle_decimal_marks(columns, table)
    labels, ids = pick(columns, options.labels, "--labels"), pick(columns, options.id_column, "--id-column")
    chosen = pick(columns, options.channel, "--channel")
    free = [column for column in columns if column not in (*labels, *ids)]
    numeric = [column for column in chosen or free if column.kind in ("number", "blank")]
    if not chosen and not any(column.kind == "number" for column in numeric):
        raise NoSeriesError("it has no column of numbers")
    run, is_timed = _run_of_positions(numeric)
    if reading.bare_layout and not any(table.names) and not options.layout and len(numeric) == len(columns):
        is_rows = reading.bare_layout == "rows" and len(columns) > 1
        label = _bare_label(columns, reading) if is_rows and ARCHIVE_NAME.search(reading.name) else None
        trailing = {each: "it is empty" for each in columns[-1:] if each.kind == "blank" and not is_rows}
        return Plan(is_rows, [each for each in columns if each not in (label, *trailing)], left_out=trailing)

    if options.layout == "rows" or (not options.layout and is_timed and not options.time_column):
        return _rows_plan(free, chosen or run or numeric, ids, labels, is_timed and not chosen, reading)
    clock = find_clock([column for column in free if column not in chosen], table, reading)
    if not (options.layout or clock or chosen or options.time_column) and _holds_rows(free, run, ids, labels, reading):
        return _rows_plan(free, run or numeric, ids, labels, False, reading)
    return _columns_plan(free, Plan(False, chosen, ids, clock, labels), reading)


def direction_of(values: NDArray[Any], length: int | None, count: int) -> str | None:
    """Whether a bare matrix has its series in rows or in columns, if its size or its smoothness shows that."""
    width = values.shape[1]
    if width == 1 or (count == length != width):
        return "columns"
    if width == length or width > MAX_CHANNELS or count == 1:
        return "rows"
    if width <= _FEW_COLUMNS and count >= 4 * width:
        return "columns"
    if min(count, width) < _FEW_COLUMNS:
        return "rows" if width >= max(_MANY_COLUMNS, 4 * count) else "columns" if width <= 3 and count > width else None
    with np.errstate(all="ignore"):
        values = np.nan_to_num(values[:1000].astype(np.float64), nan=0, posinf=0, neginf=0)
        centred = values - values.mean(axis=0)
        down, along = _smoothness(centred), _smoothness((centred - centred.mean(axis=1, keepdims=True)).T)
    if along > 0.6 and down < 0.4 and width >= 2 * _FEW_COLUMNS:
        return "rows"
    return "columns" if down > 0.8 and along < 0.6 and count >= 4 * width else None


def unclear_layout(width: int) -> InvalidInputError:
    return InvalidInputError(
        f"its rows of {width:,} numbers may each be a series, or a sample of {counted(width, 'channel')}. "
        "Give --layout rows or --layout columns"
    )


def _smoothness(centred: NDArray[np.float64]) -> float:
    """The usual correlation of a value with the one below it."""
    return float(np.median(np.nan_to_num((centred[1:] * centred[:-1]).sum(axis=0) / (centred**2).sum(axis=0))))


def _run_of_positions(numeric: Sequence[Column]) -> tuple[list[Column], bool]:
    """The columns whose names count up, as t1, t2, t3 do, or are times; and whether they are times."""
    titles = pa.array([column.name for column in numeric], pa.string())
    for is_time in (look_like_dates(titles), look_like_clocks(titles)) if any(titles.to_pylist()) else ():
        if is_time.sum() >= 3:
            return [column for column, own in zip(numeric, is_time, strict=True) if own], True
    families: dict[tuple[str, str], list[tuple[float, Column]]] = {}
    for column in numeric:
        if found := _NUMBERED.fullmatch(column.name):
            families.setdefault((found[1], found[3]), []).append((float(found[2]), column))
    family = max(families.values(), key=len, default=[])
    if len(family) < max(3, len(numeric) / 2):
        return [], False
    run = [column for _, column in sorted(family, key=lambda member: member[0])]
    return run, all(re.fullmatch(r"(18|19|20)\d\d", column.name) for column in run)


def _holds_rows(
    free: Sequence[Column], run: Sequence[Column], ids: Sequence[Column], labels: Sequence[Column], reading: Reading
) -> bool:
    """For a table without times."""
    numeric = [column for column in free if column.kind == "number"]
    count, is_named = len(numeric[0].cells), any(column.name for column in free)
    keys = [each for each in ids or free if (ids or each.kind == "text" or each.is_code) and each.distinct == count > 1]
    if is_named and not run:
        if keys and len(numeric) > 1 and (ids or names.is_id_name(keys[0].name)):
            raise NoSeriesError(
                f"it has no times, and {keys[0]} gives each row a name of its own. "
                "If each row is a series give --layout rows, and if each column is a channel, --layout columns"
            )
        return False
    if run and names.is_channel_name(re.sub(r"\d", " ", run[0].name)):
        return False
    width = len(run or numeric)
    if keys and not is_named and width < _FEW_COLUMNS and width != reading.length:
        raise NoSeriesError("its rows have a name and only a few numbers. If each is a series, give --layout rows")
    direction = direction_of(np.stack([each.sample for each in run or numeric], axis=1), reading.length, count)
    is_labelled = bool(labels or any(names.is_label_name(each.name) for each in free) or _bare_label(free, reading))
    is_labelled |= any(names.is_plain_id_name(each.name) and each.distinct == count for each in free)
    if keys or (is_labelled and width > _FEW_COLUMNS and direction != "columns") or ARCHIVE_NAME.search(reading.name):
        return width > 2
    if not direction and run:
        is_time = names.is_time_name(re.sub(r"\d", " ", run[0].name))
        direction = "rows" if width >= _MANY_COLUMNS or is_time else "columns" if width <= _FEW_COLUMNS else None
    if not direction:
        raise unclear_layout(width)
    return direction == "rows"


def _bare_label(columns: Sequence[Column], reading: Reading) -> Column | None:
    """In a table with no header: the first or the last column, if it holds classes and the others measurements."""
    if any(column.name for column in columns) or NO_COLUMN in reading.options.labels or len(columns) < 3:
        return None
    first, last, count = columns[0], columns[-1], len(columns[0].cells)
    if len(columns) == reading.length:
        return None
    if first.is_whole and (ARCHIVE_NAME.search(reading.name) or len(columns) - 1 == reading.length):
        return first
    for edge, inner in ((first, columns[1:-1]), (last, columns[-2:0:-1])):
        # A column of zeros is more likely where every series starts, or its padding.
        is_classes = edge.is_whole and (edge.distinct < count or count < 10) and edge.sample.any()
        if is_classes and not any(each.is_whole for each in inner[:3]):
            return edge
    return None


def _rows_plan(
    free: Sequence[Column], values: list[Column], ids: list[Column], labels: list[Column], timed: bool, reading: Reading
) -> Plan:
    count, left_out = len(values[0].cells), {}
    if not reading.options.id_column:
        ids = [
            column
            for column in free
            if (names.is_id_name(column.name) or column.kind == "text" or (column.kind == "date" and timed))
            and not names.is_label_name(column.name)
            and column.distinct == count
        ]
        ids = sorted(ids, key=lambda column: not names.is_id_name(column.name))[:1]
    if not reading.options.labels:
        labels = [each for each in free if names.is_label_name(each.name) and each not in ids][:1]
        bare = [each for each in free if each.kind == "text" and not each.name and each not in ids]
        bare = bare or [each for each in [_bare_label([each for each in free if each not in ids], reading)] if each]
        labels = labels or bare[:1]
    for column in free[:1]:
        if not ids and (column.name or any(each.name for each in free)) and _is_counter(column):
            left_out[column] = "it counts the rows"
    taken = {*ids, *labels, *left_out}
    values = [column for column in values if column not in taken]
    taken.update(values)
    others = [column for column in free if column not in taken and (column.name or column.kind != "blank")]
    plan = Plan(True, values, ids, None, labels, others, left_out)
    if not values:
        raise NoSeriesError("it has no column of numbers")
    if timed:
        _take_row_times(plan, reading)
    return plan


def _take_row_times(plan: Plan, reading: Reading) -> None:
    titles = pa.array([re.sub(r"^(\d{4})$", r"\1-01-01", column.name) for column in plan.values])
    order = reading.options.date_order or date_order(Column(0, "the header", "", titles, ()), None)
    times = read_dates(titles, order).seconds if look_like_dates(titles).all() else parse_clocks(titles)
    if np.isnan(times).any():
        raise InvalidInputError(f"the name of {plan.values[int(np.isnan(times).argmax())]} is no date or time")
    places = np.argsort(times, kind="stable")
    plan.values, plan.row_times = [plan.values[place] for place in places], times[places]


def _is_counter(column: Column) -> bool:
    if not names.is_counter_name(column.name) or not column.is_whole or len(column.cells) < 2:
        return False
    steps = np.diff(column.sample)
    return bool(2 * max((steps == 1).sum(), (steps == -1).sum()) > len(steps))


def _columns_plan(free: Sequence[Column], plan: Plan, reading: Reading) -> Plan:
    is_chosen, is_named = bool(plan.values), any(column.name for column in free)
    free = [each for each in free if each not in plan.values and not (plan.clock and each in plan.clock.columns)]
    if not reading.options.id_column and reading.options.layout != "columns":
        plan.ids = find_ids(free, plan.clock, spare=len(plan.values), insist=reading.options.layout == "long")
    free = [column for column in free if column not in plan.ids]
    if plan.ids and not plan.clock and not reading.options.time_column:
        counters = [each for each in free if each.name and names.is_counter_name(each.name) and each.is_whole]
        plan.clock = Clock({"number": counters[0]}, "count") if counters else None
        if not is_named and len(free) > 1 and _rises_in_each_series(free[0], plan.ids[0]):
            plan.clock, counters = numeric_clock(free[0], reading.options.time_unit), [free[0]]
        free = [column for column in free if column not in counters[:1]]
    numeric = sum(column.kind == "number" for column in free)
    for column in free:
        is_index = is_named and not column.name and not column.number and column.is_whole
        if column.kind == "blank":
            plan.left_out[column] = "it is empty"
        elif column.kind != "number" or (
            numeric > 1 and names.is_plain_id_name(column.name) and not _is_counter(column)
        ):
            if is_set_by(column, plan.ids):
                plan.metadata.append(column)
            else:
                plan.left_out[column] = (
                    "it holds text; see --labels and --id-column"
                    if column.kind == "text"
                    else "it holds other times or ids"
                )
        elif column.name == "table" and any(
            each.name == "_time" for each in (plan.clock.columns if plan.clock else ())
        ):
            plan.left_out[column] = "it numbers the tables of an InfluxDB result"
        elif is_chosen:
            plan.left_out[column] = "it was not asked for"
        elif numeric > 1 and (
            is_index or (_is_counter(column) and (is_named or (len(column.cells) >= 16 and not column.number)))
        ):
            plan.left_out[column] = "it counts the rows"
        elif numeric > 1 and plan.clock and plan.clock.is_dated and _repeats_time(column):
            plan.left_out[column] = "it holds part of the time again"
        else:
            plan.values.append(column)
    if not plan.values:
        raise NoSeriesError("it has no column of numbers besides its times and ids")
    if len(plan.values) > MAX_CHANNELS:
        raise InvalidInputError(f"it has {len(plan.values):,} channels; the limit is {MAX_CHANNELS}. Try --layout rows")
    return plan


def _rises_in_each_series(column: Column, ids: Column) -> bool:
    order = np.argsort(ids.codes, kind="stable")
    steps = np.diff(column.sample[order])[np.diff(ids.codes[order]) == 0]
    return column.kind == "number" and len(steps) > 1 and bool((steps > 0).all() or (steps < 0).all())


def _repeats_time(column: Column) -> bool:
    return names.words_of(column.name) in ("year", "month", "day", "hour", "minute", "timestamp", "epoch", "unix")
