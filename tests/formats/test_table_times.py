"""The times of a table, however they are written."""

import pandas as pd
import pytest

from lookalike.model.errors import InvalidInputError
from tests.formats.reading import seconds
from tests.formats.test_tables import TIMES, lines


@pytest.mark.parametrize(
    ("names", "spelling"),
    [
        *(
            ("when", spelling)
            for spelling in (
                *("%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%y %H:%M:%S,0"),
                *("%d-%b-%y %H:%M", '"%B %d, %Y %I:%M:%S %p"', "%a %b %d %H:%M:%S %Y", "[%H:%M:%S.000 %d/%m/%Y]"),
                *("%Y%m%dT%H%M%S", "%Y年%m月%d日 %H:%M", "%Y-%m-%d %H:%M:%S UTC"),
            )
        ),
        ("Date;Time", "%d/%m/%Y;%H.%M.%S"),
        ("Time;Date", "%I:%M %p;%Y%m%d"),
        ("year;month;day;hour;minute", "%Y;%b;%d;%H;%M"),
        ("date;hour;minute", "%Y-%m-%d;%H;%M"),
        ("timestamp", "%Y%m%d%H%M%S"),
    ],
)
def test_dates_in_other_spellings(saved, names, spelling):
    dates = pd.to_datetime(TIMES, unit="s").strftime(spelling)
    series = saved(lines(f"{names};v", *(f"{date};{n}" for n, date in enumerate(dates)))).only
    assert (series.times.tolist(), series.values.tolist()) == (TIMES, [0, 1, 2])


@pytest.mark.parametrize(
    ("name", "times"),
    [
        *(("ts", [int(time) * 1000**power for time in TIMES]) for power in range(4)),
        ("Date", [time / 86400 + 25569 for time in TIMES]),
        ("time", ["2024-03-01T12:00+02:00", "2024-03-02 06:00:00 -0500", "13 Mar 2024 13:30 CET"]),
    ],
)
def test_dates_as_numbers_and_with_offsets(saved, name, times):
    assert saved(lines(f"{name},v", *(f"{time},1.5" for time in times))).only.times.tolist() == TIMES


@pytest.mark.parametrize(
    ("name", "times", "rate", "start"),
    [
        ("Time (ms)", [8, 12, 16, 20], 250, 0.008),
        ("t", [0, 0.1, 0.2, 0.3], 10, 0),
        ("Elapsed", ["0:59.98", "0:59.99", "1:00.00", "1:00.01"], 100, 59.98),
        ("clock", ["23:58:00", "23:59:00", "00:00:00", "00:01:00"], 1 / 60, 86280),
    ],
)
def test_even_elapsed_times_become_a_rate(saved, name, times, rate, start):
    series = saved(lines(f"{name},v", *(f"{time},{n % 2}" for n, time in enumerate(times)))).only
    assert (series.rate, series.start, series.channels) == (rate, start, ["v"])


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("step", ["15min", "1h"])
@pytest.mark.parametrize("day", ["2024-03-30", "2024-10-26"])
def test_clock_changes(saved, day, step, newest_first):
    true = pd.date_range(day, periods=200, freq=step, tz="UTC")
    rows = list(enumerate(true.tz_convert("Europe/Berlin")))[:: -1 if newest_first else 1]
    naive = lines("time,v", *(f"{time:%Y-%m-%d %H:%M},{n}" for n, time in rows))
    for found in (saved(naive, timezone="Europe/Berlin"), saved(lines("time,v", *(f"{t},{n}" for n, t in rows)))):
        assert found.only.times.tolist() == seconds(*true.tz_convert(None))
        assert found.only.values.tolist() == list(range(200))
    if (day, step) == ("2024-10-26", "15min"):
        with pytest.raises(InvalidInputError, match="--timezone"):
            saved(naive)


@pytest.mark.parametrize(
    ("names", "cells", "dates"),
    [
        ("Month", ["Dec-19", "Jan-20", "Feb-20"], ["2019-12-01", "2020-01-01", "2020-02-01"]),
        ("Month", ["19-Dec", "20-Jan", "20-Feb"], ["2019-12-01", "2020-01-01", "2020-02-01"]),
        ("Month", ["Nov-49", "Dec-49", "Jan-50"], ["1949-11-01", "1949-12-01", "1950-01-01"]),
        ("week", ["2020-W01", "2020W53", "2024-W01-3"], ["2019-12-30", "2020-12-28", "2024-01-03"]),
        ("year,week", ["2020,53", "2021,1", "2026,1"], ["2020-12-28", "2021-01-04", "2025-12-29"]),
        ("year,quarter", ["2020,3", "2020,4", "2021,1"], ["2020-07-01", "2020-10-01", "2021-01-01"]),
        ("YEAR,DOY", ["2024,60", "2024,366", "2025,1"], ["2024-02-29", "2024-12-31", "2025-01-01"]),
        ("date", ["2024-060", "2024-366"], ["2024-02-29", "2024-12-31"]),
        ("date", ["1 juin 2024", "1 juil. 2024", "2 de agosto de 2024"], ["2024-06-01", "2024-07-01", "2024-08-02"]),
        ("date", ["01JAN2024", "02JAN2024:10:00:00"], ["2024-01-01", "2024-01-02T10"]),
        ("date", ["13/01/2024 3:00 a. m.", "13/01/2024 3:00 p. m."], ["2024-01-13T03", "2024-01-13T15"]),
        ("time", ["2024-06-01T10:00+02:00[Europe/Paris]", "2024-06-01T11:00Z"], ["2024-06-01T08", "2024-06-01T11"]),
        ('"Date Time, GMT-05:30"', ["01/13/24 10:00 AM", "01/13/24 11:00"], ["2024-01-13T15:30", "2024-01-13T16:30"]),
        ("created_utc", ["1704067200", "1704070800"], ["2024-01-01T00", "2024-01-01T01"]),
        ("YYYYMMDD,HH", ["20240101,23", "20240101,24"], ["2024-01-01T23", "2024-01-02"]),
        (
            "date,time,ms",
            ["2024-01-01,10:00:00,0", "2024-01-01,10:00:00,500"],
            ["2024-01-01T10", "2024-01-01T10:00:00.5"],
        ),
    ],
)
def test_months_weeks_and_rarer_spellings(saved, names, cells, dates):
    series = saved(lines(f"{names},v", *(f"{cell},{row}" for row, cell in enumerate(cells)))).only
    assert (series.times.tolist(), series.values.tolist()) == (seconds(*dates), list(range(len(cells))))


def test_what_only_looks_like_a_time(saved):
    with pytest.raises(InvalidInputError, match="days without a year"):
        saved(lines("day,v", "30-Jan,1", "31-Jan,2", "1-Feb,3"))
    with pytest.raises(InvalidInputError, match='line 3: "2021-W53"'):
        saved(lines("week,v", "2021-W52,1", "2021-W53,2"))
    assert list(saved(lines("time,id,v", *(f"{t},gen-0{n},1" for t in range(3) for n in (1, 2))))) == [
        "gen-01",
        "gen-02",
    ]
    assert saved(lines("T,p", "20,1", "20.5,2", "21,3")).only.channels == ["T", "p"]


@pytest.mark.parametrize(
    ("name", "cells", "times"),
    [
        ("Time (mm:ss)", ["00:59", "01:00", "01:01"], [59, 60, 61]),
        ("Time", ["59:59.0", "00:00.0", "00:01.0"], [3599, 3600, 3601]),
        ("Time (ms since start)", [0, 500, 1000], [0, 0.5, 1]),
    ],
)
def test_elapsed_times_keep_their_unit_and_order(saved, name, cells, times):
    series = saved(lines(f"{name},v", *(f"{cell},{row}" for row, cell in enumerate(cells)))).only
    assert (series.times.tolist(), series.values.tolist()) == (times, [0, 1, 2])


def test_dates_that_a_spreadsheet_has_half_swapped_are_refused(saved):
    with pytest.raises(InvalidInputError, match="swapped"):
        saved(lines("date,v", "2024-11-01,1", "2024-12-01,2", "13/01/2024,3", "14/01/2024,4"))


def test_ids_and_constant_dates_are_no_times(saved):
    found = saved(lines("time,patient_id,v", *(f"{t},2024-00{n},1" for n in (1, 2) for t in range(5))))
    assert list(found) == ["2024-001", "2024-002"]
    series = saved(lines("date,time_s,v", *(f"2024-01-01,{t / 10},{t}" for t in range(50)))).only
    assert (series.rate, series.metadata, series.channels) == (10, {"date": "2024-01-01"}, ["v"])


def test_days_without_a_month_are_those_of_the_year(saved):
    assert saved(lines("year,day,v", "2024,31,1", "2024,32,2")).only.times.tolist() == seconds(
        "2024-01-31", "2024-02-01"
    )
