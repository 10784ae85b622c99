"""Dates and times of day as people write them, a column at once."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lookalike.formats.tables.numbers import as_mask, matching

DAY = 86400
_MONTHS = (
    "jan ene gen",
    "feb fév",
    "mar mär mrz",
    "apr avr abr",
    "may mai mag",
    "jun giu juin",
    "jul lug juil",
    "aug aoû ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez déc dic",
)
_MONTH_OF = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_MONTH = rf"(?:{'|'.join(_MONTH_OF)})[a-zçéû]*"
_SHORT_MONTH = rf"(?:{'|'.join(_MONTH_OF)}|sept|janv|févr|mars|märz|ju[nl][eiy]|août)\.?"
# As a spreadsheet shows a month: Jan-20, or 20-Jan.
_MONTH_AND_YEAR = rf"^(?:(?P<month>{_SHORT_MONTH})[-/ ]'?(?P<year>\d\d)|(?P<first>\d\d?)-(?P<last>{_SHORT_MONTH}))$"
_WEEK_OR_DAY = r"^(?P<year>(?:1[89]|20)\d\d)(?:[- ]?w(?P<week>\d\d?)(?:-?(?P<weekday>[1-7]))?|-(?P<day>[0-3]\d\d))$"
# Hours ahead of UTC. Names that mean several things, such as CST and IST, are not here.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "eet": 2}
_ZONES |= {"eest": 3, "jst": 9, "edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_HALF = r" ?(?P<half>[ap](?:\. ?)?m\.?)?"
_DATE = (
    rf"^(?P<a>\d{{4}}|\d\d?|{_MONTH})[-/. ]+(?P<b>\d\d?|{_MONTH})(?:st|nd|rd|th)?[-/., ]+(?P<c>\d{{4}}|\d\d?)\.?"
    r"(?:(?:[t_:]|,? +(?:at |- )?)(?P<hour>\d\d?)(?:[:.h-](?P<minute>\d\d?)(?:[:.-](?P<second>\d\d?)"
    rf"(?:[.,:](?P<fraction>\d+))?)?)?{_HALF})?"
    r" ?(?:(?:utc|gmt)?(?P<sign>[+-])(?P<ahead>\d\d?):?(?P<past>\d\d)?(?: [a-z]+| \(.*\))?"
    rf"|(?P<zone>{'|'.join(_ZONES)}))?$"
)
# Other spellings, turned into one of the above.
_REWRITES = (
    (r"^\[(.*)\]$", r"\1"),
    (r"\[[a-z_/]+\]$", ""),
    (r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$", r"\1"),
    (rf"^(\d\d?)(?: de )?({_MONTH})(?: de )?(\d{{4}}|\d\d)\b", r"\1 \2 \3"),
    (r"^(\S+ \d\d:\d\d(?::\d\d)?) - .*$", r"\1"),
    (r"[\x{a0}\x{202f}]", " "),
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", ""),
    (r"^(\d\d?)(?:st|nd|rd|th) ", r"\1 "),
    (r"^(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]", r"\1-\2-\3"),
    (r"^(\d\d?:[\d:.]+(?: ?[ap]m)?),? (.*\d{4})$", r"\2 \1"),
    (rf"^({_MONTH} +\d\d?) ([\d:.]+(?: [a-z]+| [+-]\d{{4}})?) (\d{{4}})$", r"\1 \3 \2"),
    (r"^(\d{4})(\d\d)(\d\d)[t_ ](\d\d):?(\d\d):?(\d\d)", r"\1-\2-\3 \4:\5:\6"),
    (r"^(\d{4})(\d\d)(\d\d)[t_ ](\d\d):?(\d\d)", r"\1-\2-\3 \4:\5"),
    *((rf"^(?:(\d{{4}})[- ]?q{q + 1}|q{q + 1}[- ](\d{{4}}))$", rf"\1\2-{3 * q + 1}-1") for q in range(4)),
    (rf"^(\d{{4}})(?:[-/m](0?[1-9]|1[0-2])|[- ]({_MONTH}))$", r"\1-\2\3-1"),
    (rf"^(?:(0?[1-9]|1[0-2])[-/]|({_MONTH})[-/. ]+)(\d{{4}})$", r"\3-\1\2-1"),
    (_MONTH_AND_YEAR, r"\1\4 1 \2\3"),
)
_CLOCK = (
    r"^\[?(?:(?P<days>\d+) days?,? )?(?:(?P<hour>\d+):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:[.,](?P<fraction>\d+))?"
    rf"|(?P<dotted>\d\d?\.\d\d\.\d\d)){_HALF}\]?$"
)
_PLACES = {"dmy": "cba", "mdy": "cab", "ymd": "abc"}  # of the year, the month and the day
LAST_SHORT_YEAR = 49


class Dates(NamedTuple):
    seconds: NDArray[np.float64]  # since 1970; NaN where there is no date
    zoned: NDArray[np.bool_]  # the cell says how it stands to UTC


def look_like_dates(cells: pa.Array) -> NDArray[np.bool_]:
    return as_mask(_date_fields(cells).is_valid()) | matching(pc.utf8_lower(cells), _WEEK_OR_DAY)


def short_months(cells: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The months and the numbers of cells such as Jan-20."""
    fields = pc.extract_regex(pc.utf8_lower(cells), _MONTH_AND_YEAR).drop_null()
    month, year, first, last = fields.flatten()
    return pc.binary_join_element_wise(month, last, ""), pc.binary_join_element_wise(year, first, "")


def look_like_clocks(cells: pa.Array) -> NDArray[np.bool_]:
    return matching(pc.utf8_lower(cells), _CLOCK)


def typed_seconds(cells: pa.Array) -> NDArray[np.float64]:
    """Of Arrow's dates, timestamps, times and durations."""
    if pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("s"))
    ticks = cells.view(pa.int32() if cells.type.bit_width == 32 else pa.int64())
    each_second = 1000 ** ("s", "ms", "us", "ns").index(cells.type.unit)
    count = (ticks.fill_null(0) if ticks.null_count else ticks).to_numpy()
    whole = count // each_second
    seconds: NDArray[np.float64] = whole + (count - whole * each_second) / each_second
    return np.where(as_mask(cells.is_valid()), seconds, np.nan) if cells.null_count else seconds


def iso_dates(cells: pa.Array) -> Dates | None:
    """The quick way, if every cell is typed or in ISO 8601."""
    if pa.types.is_temporal(cells.type):
        return Dates(typed_seconds(cells), np.full(len(cells), bool(getattr(cells.type, "tz", None))))
    for zone in (None, "UTC"):
        try:
            cells.slice(0, 1).cast(kind := pa.timestamp("ns", zone))  # Failing on every cell is slow.
            return iso_dates(cells.cast(kind))
        except pa.ArrowInvalid:
            continue
    return None


def parse_dates(cells: pa.Array, order: str | None, last_short_year: int = LAST_SHORT_YEAR) -> Dates:
    """`order` is for dates such as 01/02/03. Without it, they are NaN."""
    fields = _date_fields(cells)
    has = {name: matching(fields.field(name), ".") for name in ("sign", "zone", "hour")}
    named = {name: matching(fields.field(name), r"^\D") for name in "ab"}
    parts = {name: months_of(fields.field(name)) for name in "abc"}
    long_year = {name: matching(fields.field(name), r"^\d{4}") for name in "ac"}
    own = np.select(
        [long_year["a"], named["a"], named["b"] & (order != "ymd")], ["ymd", "mdy", "dmy"], default=order or ""
    )
    year, month, day = (
        np.select([own == each for each in _PLACES], [parts[places[part]] for places in _PLACES.values()], np.nan)
        for part in range(3)
    )
    year += np.where(long_year["a"] | long_year["c"], 0, np.where(year <= last_short_year, 2000, 1900))
    hour, minute, second = (_number(fields, name) for name in ("hour", "minute", "second"))
    ahead = (_number(fields, "ahead") * 60 + _number(fields, "past")) * np.where(_is(fields, "sign", "-"), -60, 60)
    ahead += np.nan_to_num(_looked_up(fields.field("zone"), _ZONES)) * 3600
    whole = calendar_seconds(year, month, day) + _hours(fields, hour) * 3600 + minute * 60 + second - ahead
    valid = as_mask(fields.is_valid()) & (hour <= 24) & (minute < 60) & (second <= 60)
    others = np.nan if valid.all() else _weeks_and_days(cells)
    return Dates(np.where(valid, whole + _fraction(fields), others), has["sign"] | has["zone"])


def _weeks_and_days(cells: pa.Array) -> NDArray[np.float64]:
    """ISO 8601's other dates: 2024-W01, 2024-W01-3 and 2024-366."""
    fields = pc.extract_regex(pc.utf8_lower(cells), _WEEK_OR_DAY)
    year, week, weekday, day = (_number(fields, name) for name in ("year", "week", "weekday", "day"))
    in_week = week_seconds(year, week) + np.maximum(weekday - 1, 0) * DAY
    return np.where(as_mask(fields.is_valid()), np.where(week > 0, in_week, year_day_seconds(year, day)), np.nan)


def week_seconds(year: NDArray[Any], week: NDArray[Any]) -> NDArray[np.float64]:
    """The Monday of an ISO week, which belongs to the year of its Thursday. 1970 began on a Thursday."""
    first_thursday = 1 + -(year_day_seconds(year, np.ones(len(year))) // DAY) % 7
    return year_day_seconds(year, first_thursday + 7 * (week - 1)) - 3 * DAY


def year_day_seconds(year: NDArray[Any], day: NDArray[Any]) -> NDArray[np.float64]:
    first, following = (calendar_seconds(each, *np.ones((2, len(year)))) for each in (year, year + 1))
    seconds = first + (day - 1) * DAY
    return np.where((seconds >= first) & (seconds < following), seconds, np.nan)


def parse_clocks(cells: pa.Array, has_minutes: bool = False) -> NDArray[np.float64]:
    """Seconds, from times of day and elapsed times. 1:02.5 has minutes, and 1:02 hours unless `has_minutes`."""
    if cells.type != pa.string():
        return typed_seconds(cells)
    text = pc.replace_substring_regex(pc.utf8_lower(cells), r"^(\d\d?)\.(\d\d)\.(\d\d)", r"\1:\2:\3")
    fields = pc.extract_regex(text, _CLOCK)
    hour, minute, second = (_number(fields, name) for name in ("hour", "minute", "second"))
    in_minutes = (has_minutes | _is(fields, "fraction", ".")) & ~_is(fields, "second", ".")
    whole = np.where(in_minutes, hour * 60 + minute, _hours(fields, hour) * 3600 + minute * 60 + second)
    valid = as_mask(fields.is_valid()) & (minute < 60) & (second <= 60)
    return np.where(valid, _number(fields, "days") * DAY + whole + _fraction(fields), np.nan)


def calendar_seconds(year: NDArray[Any], month: NDArray[Any], day: NDArray[Any]) -> NDArray[np.float64]:
    """NaN where there is no such day."""
    valid = (np.abs(year) < 1e4) & (month >= 1) & (month <= 12) & (day >= 1)
    valid &= (np.rint(year) == year) & (np.rint(month) == month) & (np.rint(day) == day)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("datetime64[M]")
    first, following = (each.astype("datetime64[D]").astype(np.int64) for each in (months, months + 1))
    return np.where(valid & (day <= following - first), (first + day - 1) * float(DAY), np.nan)


def months_of(cells: pa.Array) -> NDArray[np.float64]:
    """Whole numbers, and the numbers of months that are named."""
    digits = matching(cells, r"^\d+$")
    numbers = pc.if_else(digits, cells, "0").cast(pa.float64()).to_numpy(zero_copy_only=False)
    if digits.all():
        return np.array(numbers)
    names = pc.replace_substring_regex(pc.utf8_lower(cells), "^(jui.|...).*", r"\1")
    return np.where(digits, numbers, _looked_up(names, _MONTH_OF))


def _date_fields(cells: pa.Array) -> pa.StructArray:
    text = pc.utf8_lower(cells)
    fields = pc.extract_regex(text, _DATE)
    if fields.null_count > text.null_count:
        for pattern, replacement in _REWRITES:
            text = pc.replace_substring_regex(text, pattern, replacement)
        fields = pc.extract_regex(text, _DATE)
    return fields


def _looked_up(cells: pa.Array, known: dict[str, int]) -> NDArray[np.float64]:
    places = pc.index_in(cells, pa.array(list(known)))
    return np.asarray(pa.array(list(known.values()), pa.float64()).take(places).to_numpy(zero_copy_only=False))


def _is(fields: pa.StructArray, name: str, pattern: str) -> NDArray[np.bool_]:
    return matching(fields.field(name), pattern)


def _number(fields: pa.StructArray, name: str, prefix: str = "0") -> NDArray[np.float64]:
    digits = pc.binary_join_element_wise(prefix, fields.field(name).fill_null(""), "")
    return np.asarray(digits.cast(pa.float64()).to_numpy())


def _fraction(fields: pa.StructArray) -> NDArray[np.float64]:
    return _number(fields, "fraction", "0.")


def _hours(fields: pa.StructArray, hour: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(_is(fields, "half", "."), hour % 12 + 12 * _is(fields, "half", "p"), hour)
