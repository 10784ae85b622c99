"""Which columns tell the time, and how."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lookalike.formats.pieces import Reading
from lookalike.formats.tables import dates
from lookalike.formats.tables.columns import Column, as_text, pick
from lookalike.formats.tables.dates import DAY, Dates
from lookalike.formats.tables.names import (
    date_part_of,
    is_id_name,
    is_time_name,
    mentions_time,
    offset_in,
    time_unit_in,
    words_of,
)
from lookalike.formats.tables.numbers import as_mask, matching, parse_numbers, with_nulls
from lookalike.formats.tables.table import Table, Wanted
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.ingesting import SECONDS_IN

_PART_SECONDS = {"hour": 3600, "minute": 60, "second": 1, "millisecond": 0.001}
# Counts since 1970 that fall between 1973 and 2128, by unit.
_EPOCH_SECONDS = (1e8, 5e9)
# The days that a spreadsheet counts up to 1970, and up to 2064.
_SERIAL_DAYS = (25569, 60000)
_DATE_WORDS = {"date", "datetime", "datum", "fecha", "ds", "day", "period", "yyyymm", "yyyymmdd"}
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


@dataclass
class Clock:
    parts: dict[str, Column]  # by role: date, clock, number, or year to second
    unit: str = "s"  # of the number; or excel, digits (20240131) or count
    order: str | None = None
    is_dated: bool = False
    explanation: str = ""
    last_short_year: int = dates.LAST_SHORT_YEAR
    ahead: int | None = None  # of UTC, where the header says so
    columns: list[Column] = field(init=False)

    def __post_init__(self) -> None:
        self.columns = list(self.parts.values())

    def __str__(self) -> str:
        return " and ".join(map(str, self.columns))

    def read(self, cells: Sequence[pa.Array]) -> Dates:
        """From a cell of each of its columns."""
        given = dict(zip(self.parts, cells, strict=True))
        seconds, zoned = np.zeros(len(cells[0])), np.zeros(len(cells[0]), bool)

        def number(role: str) -> NDArray[np.float64]:
            if role not in given:
                return np.ones(len(seconds))
            if role == "month" and self.parts[role].kind == "text":
                return dates.months_of(as_text(given[role]))
            return parse_numbers(given[role], self.parts[role].style)[0].astype(np.float64, copy=False)

        if "date" in given:
            seconds, zoned = read_dates(given["date"], self.order, self.last_short_year)
        elif "week" in given:
            seconds = dates.week_seconds(number("year"), number("week"))
        elif "day of year" in given:
            seconds = dates.year_day_seconds(number("year"), number("day of year"))
        elif "year" in given:
            seconds = dates.calendar_seconds(
                number("year"), number("month") + 3 * (number("quarter") - 1), number("day")
            )
        elif "number" in given:
            seconds = in_seconds(number("number"), self.unit)
            zoned |= self.unit not in ("excel", "digits")
        if "clock" in given:
            seconds = seconds + dates.parse_clocks(_present(given["clock"]), self._counts_minutes)
        for role in filter(given.__contains__, _PART_SECONDS):
            seconds = seconds + number(role) * _PART_SECONDS[role]
        if self.ahead is None:
            return Dates(seconds, zoned)
        return Dates(np.where(zoned, seconds, seconds - self.ahead), np.ones_like(zoned))

    @property
    def _counts_minutes(self) -> bool:
        column = self.parts["clock"]
        return bool(re.search(r"(?i)(?<![:\w])(mm?|min):(ss?|sec)", f"{column.name} {column.unit}"))

    @property
    def period(self) -> int:
        """After which times with no date start again. A spreadsheet may save only 59:58.0 of each."""
        cells = self.parts["clock"].cells
        return 3600 if cells.type == pa.string() and matching(cells, r"^[0-5]\d:\d\d[.,]\d+$").all() else DAY

    def sample(self) -> NDArray[np.float64]:
        return self.read([column.cells for column in self.columns]).seconds


def read_dates(cells: pa.Array, order: str | None, last_short_year: int = dates.LAST_SHORT_YEAR) -> Dates:
    if (quick := dates.iso_dates(cells)) or (quick := dates.iso_dates(cells := _present(cells))):
        return quick
    # A column of dates beside one of times, or in long form, repeats each many times.
    encoded = cells.dictionary_encode("encode")
    places = encoded.indices.to_numpy()
    return Dates(*(each[places] for each in dates.parse_dates(encoded.dictionary, order, last_short_year)))


def is_absent(cells: pa.Array, missing: Sequence[str] = ()) -> NDArray[np.bool_]:
    return as_mask(_present(cells, missing).is_null(nan_is_null=True))


def find_clock(columns: Sequence[Column], table: Table, reading: Reading) -> Clock | None:
    options = reading.options
    candidates = pick(columns, options.time_column, "--time-column") if options.time_column else columns
    is_given = bool(options.time_column)
    parts = _parts_among(candidates, is_given, has_ids=any(is_id_name(each.name) for each in columns))
    if unused := [each for each in candidates if is_given and each not in parts.values()]:
        cell = quoted(str(unused[0].cells[0].as_py()))
        raise InvalidInputError(f"--time-column: {unused[0]} holds {cell}, which is no date or time that can be read")
    if not parts:
        return None
    clock = Clock(parts, is_dated=bool(parts.keys() & {"date", "year"}))
    if "date" in parts:
        clock.order = options.date_order or date_order(parts["date"], table)
        clock.explanation = _ORDER_NAMES.get(clock.order or "", "")
        _settle_century(clock)
    elif "number" in parts:
        _settle_unit(clock, options.time_unit)
    elif "week" in parts:
        clock.explanation = "as the Mondays of ISO weeks"
    if clock.is_dated and not options.timezone:
        clock.ahead = offset_in(" ".join(f"{column.name} {column.unit}" for column in clock.columns))
    return clock


def _settle_century(clock: Clock) -> None:
    """Short years that run from 49 on to 50 are of one century."""
    seconds = clock.sample()
    years = set(seconds[np.isfinite(seconds)].astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970)
    while 1950 in years and 2000 + clock.last_short_year in years:
        clock.last_short_year -= 1


def numeric_clock(column: Column, unit: str | None) -> Clock:
    _settle_unit(clock := Clock({"number": column}), unit)
    return clock


def date_order(column: Column, table: Table | None) -> str | None:
    """The only one that all the dates can have, which may take a look at the whole table."""
    if column.cells.type == pa.string():
        _check_short_months(column)
    numeric = r"^\D*(?:\d\d?:[\d:.]+ )?\d\d?[-/. ]+\d\d?[-/. ]+"
    if column.cells.type != pa.string() or not matching(column.cells, numeric).any():
        return None
    cells = _present(column.cells).drop_null()
    readings = {order: dates.parse_dates(cells, order).seconds for order in _ORDER_NAMES}
    fewest = min(np.isnan(each).sum() for each in readings.values())
    possible = [order for order, each in readings.items() if np.isnan(each).sum() == fewest]
    spans = {order: np.ptp(np.nan_to_num(readings[order], nan=np.nanmin([*readings[order], 0]))) for order in possible}
    # Most dates with a year of two digits can be read year first, but then the years leap about.
    if len(possible) > 1 and (matching(cells, numeric + r"\d{4}").any() or spans.get("ymd", 0) > min(spans.values())):
        possible = [order for order in possible if order != "ymd"]
    for batch in table.batches(Wanted(may_widen=True)) if table and len(possible) > 1 else ():
        cells = _present(batch.cells.column(column.number)).drop_null().unique()
        failures = {order: np.isnan(dates.parse_dates(cells, order).seconds).sum() for order in possible}
        possible = [order for order in possible if failures[order] == min(failures.values())]
        if len(possible) == 1:
            break
    if len(possible) > 1:
        raise InvalidInputError(
            f"dates such as {quoted(cells[-1].as_py())} in {column} could be "
            f"{' or '.join(_ORDER_NAMES[order] for order in possible)}. Give --date-order {' or '.join(possible)}"
        )
    _check_half_converted(column, possible[0])
    return possible[0]


def _check_half_converted(column: Column, order: str) -> None:
    """A spreadsheet of another locale converts the first twelve days, the wrong way round, and no others."""
    cells = _present(column.cells).drop_null()
    is_converted, seconds = matching(cells, r"^\d{4}-"), dates.parse_dates(cells, order).seconds
    steps = np.diff(seconds)
    is_early = matching(cells, r"^\d{4}-\d\d-(0\d|1[012])")
    if is_converted.any() and (is_early == is_converted).all() and (steps > 0).any() and (steps < 0).any():
        raise InvalidInputError(
            f"{column} mixes dates such as {quoted(cells[int(is_converted.argmax())].as_py())} and "
            f"{quoted(cells[int(is_converted.argmin())].as_py())}, out of order, as when a spreadsheet has swapped "
            f"days and months. If they are right, give --date-order {order}"
        )


def _check_short_months(column: Column) -> None:
    """Jan-20 is a month if the months move on faster than the numbers do."""
    months, numbers = dates.short_months(cells := _present(column.cells).unique().drop_null())
    changes = [pa.compute.not_equal(each[1:], each[:-1]).true_count for each in (months, numbers)]
    if changes[1] and changes[0] <= changes[1]:
        raise InvalidInputError(
            f"dates such as {quoted(cells[-1].as_py())} in {column} could be months, or days without a year. "
            "Give --date-order ymd for months, or --time-column none to take the rows in their order"
        )


def _present(cells: pa.Array, missing: Sequence[str] = ()) -> pa.Array:
    return with_nulls(cells, missing) if cells.type == pa.string() else cells


def _parts_among(columns: Sequence[Column], is_given: bool, has_ids: bool) -> dict[str, Column]:
    named: dict[str, Column] = {}
    for column in columns:
        role = date_part_of(column.name)
        if role and (column.kind == "number" or (role, column.kind) == ("month", "text")):
            named.setdefault(role, column)
    clocks = [column for column in columns if column.kind == "clock"]
    clock = {"clock": max(clocks, key=lambda each: is_time_name(each.name))} if clocks else {}
    of_day = clock or _leading(named, list(_PART_SECONDS))
    if clock and (thousandths := named.get("millisecond")) and clock["clock"].distinct < 0.75 * len(thousandths.cells):
        follows = thousandths.number == clock["clock"].number + 1 and thousandths.is_whole
        of_day = clock | ({"millisecond": thousandths} if follows and thousandths.sample.max() < 1000 else {})
    date = _main_date([column for column in columns if column.kind == "date"])
    if date and date.distinct == 1 and not (of_day or is_given):
        # The day of a recording, beside its elapsed times.
        timers = [each for each in columns if each.kind == "number" and each.name and each.distinct > 1]
        date = None if any(_counts_time(each, columns, has_ids) for each in timers) else date
    if date:
        is_whole_days = not (np.nan_to_num(read_dates(date.cells, "dmy").seconds) % DAY).any()
        is_whole_days &= not (np.nan_to_num(read_dates(date.cells, "mdy").seconds) % DAY).any()
        return {"date": date} | (of_day if is_whole_days else {})
    if (
        "year" in named
        and ((named["year"].sample >= 1000) & (named["year"].sample < 3000)).any()
        and named["year"].is_whole
    ):
        calendar = _leading(named, ["year", "month", "day"])
        if "day" in named and not named.keys() & {"month", "week"} and named["day"].sample.max() > 31:
            named["day of year"] = named["day"]
        finer = ["day of year", *([] if "month" in calendar else ["week", "quarter"])]
        if "day" not in calendar and (role := next((each for each in finer if each in named), None)):
            calendar = {"year": named["year"], role: named[role]}
        return calendar | (of_day if calendar.keys() & {"day", "day of year"} else {})
    counts = [each for each in columns if each.kind == "number" and (is_given or _counts_time(each, columns, has_ids))]
    if days := [each for each in counts if _DATE_WORDS & set(words_of(each.name).split()) or (is_given and clock)]:
        return {"number": days[0]} | (of_day if "day" not in named or days[0] is named["day"] else {})
    if counts and (not clock or epoch_unit(counts[0].sample)):
        return {"number": max(counts, key=lambda each: bool(epoch_unit(each.sample)))}
    for column in columns if not clock and not is_given else ():
        if column.kind == "text" and is_time_name(column.name) and matching(column.cells, r"\d").all():
            raise InvalidInputError(
                f"{column} holds {quoted(str(column.cells[0].as_py()))}, which is no date or time that can be read. "
                "Give --time-column none to take the rows in their order"
            )
    return clock


def _leading(named: dict[str, Column], roles: list[str]) -> dict[str, Column]:
    return {role: named[role] for place, role in enumerate(roles) if named.keys() >= set(roles[: place + 1])}


def _main_date(columns: Sequence[Column]) -> Column | None:
    if len(columns) < 2:
        return next(iter(columns), None)
    varying = [column for column in columns if column.distinct > 1] or columns
    named = [column for column in varying if is_time_name(column.name)] or varying
    if len(named) > 1 and not is_time_name(named[0].name):
        raise InvalidInputError(f"{named[0]} and {named[1]} both hold dates. Give --time-column")
    return max(named, key=lambda column: column.distinct)


def _counts_time(column: Column, columns: Sequence[Column], has_ids: bool) -> bool:
    if (column.number and not column.name) or sum(each.kind in ("number", "blank") for each in columns) < 2:
        return False
    if column.name and not is_time_name(column.name):
        # By such a name alone, it might hold any other count.
        steps = np.diff(column.sample) if mentions_time(column.name) else np.empty(0)
        is_steady = steps.any() and 5 * min((steps > 0).sum(), (steps < 0).sum()) <= len(steps)
        is_only = not any(is_time_name(each.name) for each in columns)
        return bool(
            is_steady and is_only and epoch_unit(column.sample) and np.ptp(column.sample) < column.sample.min() / 2
        )
    values = column.sample[~np.isnan(column.sample)]
    steps = np.diff(values)
    if column.name == "T" and not epoch_unit(values) and len(steps) and not 0 <= values[0] <= abs(steps[0]):
        return False  # a temperature
    if not column.name:
        # Only the first column of a narrow table, and only if it can hardly be anything else.
        if len(values) < 4 or len(columns) > 16 or not ((steps > 0).all() or (steps < 0).all()):
            return False
        return bool(epoch_unit(values)) or (np.ptp(steps) < abs(steps[0]) / 2 and not column.is_whole)
    is_plain = column.name == "t" or words_of(column.name) not in (
        "t",
        "ts",
        "dt",
        "ms",
        "period",
        "hours",
        "days",
        "minutes",
    )
    may_restart = has_ids or any(each.kind == "text" for each in columns)
    is_orderly = min((steps > 0).sum(), (steps < 0).sum()) <= len(steps) / (5 if may_restart else 50)
    if is_orderly and (is_plain or has_ids or 2 * (steps != 0).sum() > len(steps)):
        return True
    if epoch_unit(values) or (has_ids and (is_plain or column.is_whole)):
        return True
    if words_of(column.name) in ("time", "timestamp", "date"):
        raise InvalidInputError(
            f"the numbers in {column} are in no order. Give it to --time-column to sort by it, "
            "or give --time-column none if it is a channel"
        )
    return False


def epoch_unit(values: NDArray[Any]) -> str | None:
    middle = np.median(values[~np.isnan(values)]) if not np.isnan(values).all() else 0
    low, high = _EPOCH_SECONDS
    return next((unit for unit in ("s", "ms", "us", "ns") if low <= middle * SECONDS_IN[unit] < high), None)


def _settle_unit(clock: Clock, given: str | None) -> None:
    column = clock.parts["number"]
    values = column.sample[~np.isnan(column.sample)]
    stated = given or time_unit_in(column.unit) or time_unit_in(column.name)
    is_date_name = bool(_DATE_WORDS & set(words_of(column.name).split())) or "clock" in clock.parts
    is_serial = ((values >= _SERIAL_DAYS[0]) & (values < _SERIAL_DAYS[1])).all()
    if not given and column.is_whole and np.isfinite(_from_digits(values)).all() and (is_date_name or values[0] > 1e7):
        is_epoch = epoch_unit(values) and not is_date_name and len(np.unique(values)) < 3
        stated = stated if is_epoch or (stated and (values[0] < 1e5 or not is_date_name)) else "digits"
    elif not stated and is_serial and is_date_name:
        stated = "excel"
    elif not stated and is_serial:
        raise InvalidInputError(
            f"times such as {values[0]:g} in {column} could be a spreadsheet's dates. "
            "Give --time-unit excel, or s if they are seconds"
        )
    clock.unit = stated or epoch_unit(values) or "s"
    clock.is_dated = clock.unit in ("excel", "digits") or clock.unit == epoch_unit(values)
    explanations = {"excel": "as a spreadsheet's dates", "digits": "as the digits of dates"}
    clock.explanation = explanations.get(clock.unit) or f"in {clock.unit}{' since 1970' * clock.is_dated}"
    clock.explanation += "; --time-unit gives another unit" * (not stated and not clock.is_dated)


def in_seconds(values: NDArray[np.float64], unit: str) -> NDArray[np.float64]:
    if unit == "digits":
        return _from_digits(values)
    if unit == "excel":
        return np.round((values - _SERIAL_DAYS[0]) * DAY, 3)  # which is all that a spreadsheet shows
    size = SECONDS_IN.get(unit, 1.0)
    return values * size if size >= 1 else values / round(1 / size)


def _from_digits(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of 2024, 202401, 20240131, and so on down to 20240131235959."""
    with np.errstate(all="ignore"):
        digits = np.floor(np.log10(values)) + 1
        full = values * 10 ** (14 - digits) + np.select([digits == 4, digits == 6], [101e6, 1e6])
        year, month, day, hour, minute, second = (full // 100**place % 100 for place in range(5, -1, -1))
        year = full // 1e10
        valid = (digits % 2 == 0) & (digits >= 4) & (digits <= 14) & (year >= 1800) & (year <= 2100)
        valid &= (hour <= 24) & (minute < 60) & (second < 60)
        return np.where(valid, dates.calendar_seconds(year, month, day) + hour * 3600 + minute * 60 + second, np.nan)
