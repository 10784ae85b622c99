"""Tables as people save them."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from lookalike.formats import spool, text
from lookalike.formats.numbers import read_values
from lookalike.formats.pieces import NoSeriesError
from lookalike.formats.tables import ordering
from lookalike.model.errors import InvalidInputError
from tests.formats.reading import read, seconds

NAN = np.nan
CLEAN = "time,°C,flow\n2024-03-01 10:00:00,1234.5,3\n2024-03-02 11:00:00,-2.25,4000\n2024-03-13 12:30:00,0.5,5\n"
TIMES = seconds("2024-03-01T10:00", "2024-03-02T11:00", "2024-03-13T12:30")
HEADER, *ROWS = CLEAN.splitlines()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / name, **options)

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    """A few hundred rows then take the paths of a file that is larger than memory."""
    monkeypatch.setattr(text, "BLOCK_BYTES", 1024)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 0)
    monkeypatch.setattr(ordering, "RUN_BYTES", 4096)
    monkeypatch.setattr("lookalike.formats.pieces.BLOCK_BYTES", 1024)


def lines(*rows):
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        gzip.compress(CLEAN.encode()),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234").replace("4000", "4.000"),
        CLEAN.replace("1234.5", '"1,234.5"').replace("4000", '"4,000"').replace("-2.25", "(2.25)"),
        CLEAN.replace("1234.5", "$1234.50").replace("-2.25", "−$2.25"),
        lines(*('"' + row.replace(",", '", "') + '"' for row in [HEADER, *ROWS])),
        lines("Pump report", "Exported,2024-04-01", "", HEADER, "UTC,K,l/min", *ROWS),
        lines("Pump report,,", ",,", ",Readings,", HEADER, "-,-,-", *ROWS),
        lines("# made by a logger", f"# {HEADER}", ROWS[0], "# restarted", *ROWS[1:]),
        lines(HEADER, ROWS[0], "", ",,", "  ", HEADER, *ROWS[1:], ",,", "Total,1232.75,4008", "Source: the logger"),
        lines(HEADER, *ROWS[::-1]),
        lines("TOA5,logger,1,2,3,4", HEADER, "TS,K,l/min", ",Avg,Smp", *ROWS),
        lines(HEADER, "----+----+----", *ROWS, "(3 rows)").replace(",", " | "),
        lines(HEADER, ROWS[1], ROWS[0], ROWS[2]),
        lines(f",{HEADER}", *(f"{number},{row}" for number, row in enumerate(ROWS))),
        lines(HEADER, *(f"{number},{row}" for number, row in enumerate(ROWS, 1))),
        lines(f"id,{HEADER},note", *(f'{n + 7},{row},"say ""{n}"",\nthen stop"' for n, row in enumerate(ROWS))),
    ],
)
def test_every_way_of_saving_a_table_gives_the_same_series(saved, content):
    series = saved(content).only
    assert (series.id, series.channels, series.times.tolist()) == ("t", ["°C", "flow"], TIMES)
    assert series.values.tolist() == [[1234.5, 3], [-2.25, 4000], [0.5, 5]]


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


@pytest.mark.parametrize(
    ("content", "message", "option", "values"),
    [
        ("date,v\n01/02/2024,1\n02/01/2024,2\n", "--date-order dmy or mdy", {"date_order": "mdy"}, [1, 2]),
        ("date,v\n01/02/2024,1\n02/01/2024,2\n", "day first or month first", {"date_order": "dmy"}, [2, 1]),
        ("a;b\n1,234;5\n2,345;6\n", "--decimal", {"decimal": "comma"}, [[1.234, 5], [2.345, 6]]),
        ("a;b\n1.234;5\n2.345;6\n", "--decimal", {"decimal": "comma"}, [[1234, 5], [2345, 6]]),
        ("1,5\n2,5\n", "--decimal comma", {"decimal": "comma"}, [1.5, 2.5]),
        ("time,v\n45352.5,1\n45353.5,2\n", "--time-unit excel", {"time_unit": "excel"}, [1, 2]),
        ("time,v\n3,1\n1,2\n4,3\n2,4\n", "--time-column", {"time_column": "time"}, [2, 4, 1, 3]),
        ("v\n1\n2\nERR\n4\n", 'line 4: "ERR" in column "v".*--missing', {"missing": "ERR"}, [1, 2, NAN, 4]),
        ("v\n1\ninf\n4\n", "line 3.*--missing inf", {"missing": "inf"}, [1, NAN, 4]),
        ("t,k,v\n0,7,1\n0,8,2\n1,7,3\n1,8,5\n", "--id-column", {"id_column": "none", "channel": "v"}, [1, 2, 3, 5]),
    ],
)
def test_what_is_not_plain_names_the_option_that_settles_it(saved, content, message, option, values):
    with pytest.raises(InvalidInputError, match=message):
        saved(content)
    np.testing.assert_array_equal(saved(content, **option).only.values, values)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("time,v\n", "no rows"),
        (CLEAN + "2024-03-14 10:00:00,1", "line 5 is cut short"),
        (CLEAN + "2024-03-14 10:00:00,1,2,3", "line 5 has 4 cells"),
        (CLEAN.replace("03-02", "02-31"), "line 3.*not a date"),
        (CLEAN.replace("1234.5", "about 3"), 'line 2: "about 3"'),
        (CLEAN.replace("-2.25", '"-2.25'), "line 3: a quote is never closed"),
        ("about 1.5\n2.5\n3.5\n", "line 1"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
    ],
)
def test_a_bad_file_is_named_with_its_line(saved, content, message):
    with pytest.raises(InvalidInputError, match=message):
        saved(content)


def test_empty_cells_and_null_words_are_gaps_and_codes_are_only_named(saved):
    found = saved("a,b\nnull,NA\n1,\n#N/A,2\nnan,nan\n3,-9999\n4,3\n")
    np.testing.assert_array_equal(found.only.values, [[NAN] * 2, [1, NAN], [NAN, 2], [NAN] * 2, [3, -9999], [4, 3]])
    assert (found.summary.missing_codes, found.summary.missing_values, found.summary.gaps) == ({"-9999": 1}, 6, 1)


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("1 2 3", [1, 2, 3]),
        ("1,2,3\n", [1, 2, 3]),
        ("  1.5e+00\n -2.0e+00\n", [1.5, -2]),
        ('v\n1\n""\n3\n\n', [1, NAN, 3]),
        ("Wert\n1,5\n2,5\n", [1.5, 2.5]),
        ("-0,05\n2,5\n", [-0.05, 2.5]),
        (",0\n0,1.5\n1,2.5\n", [1.5, 2.5]),
        ("v\n21.5 °C\n22 °C\n", [21.5, 22]),
        ("0.00  5\n0.01  7\n0.02 \t6\n0.03  1\n", [5, 7, 6, 1]),
    ],
)
def test_a_single_channel(saved, content, values):
    np.testing.assert_array_equal(saved(content).only.values, values)


def test_names_that_repeat_are_told_apart(saved):
    assert saved("x,x,y\n1,2,3\n4,5,7\n").only.channels == ["x", "x (2)", "y"]
    assert saved(",left,,right\nt,x,y,x\n0,1,2,3\n1,4,5,7\n").only.channels == ["left x", "y", "right x"]
    stock = saved("Price,Close,High\nTicker,AB,AB\nDate,,\n2024-01-02,1.5,2\n2024-01-03,2.5,3\n").only
    assert (stock.channels, stock.times.tolist()) == (["Close", "High"], seconds("2024-01-02", "2024-01-03"))


@pytest.mark.parametrize("comma", [False, True])
def test_a_watch_export_gives_its_rate_and_lead_but_not_its_wearer(saved, comma):
    numbers = str.maketrans(".", "," if comma else ".")
    content = lines(
        *("Name,Jo Bloggs", 'Date of Birth,"Jan 2, 1970"', "Recorded Date,2024-03-01 11:00:00 +0100"),
        *("Classification,Sinus Rhythm", "Symptoms,", "Software Version,1.90", 'Device,"Watch6,2"'),
        *(f"Sample Rate,{'512.508'.translate(numbers)} hertz", "", "", "Lead,Lead I", "Unit,µV", ""),
        *["-12.345".translate(numbers), "7.25".translate(numbers), "100.125".translate(numbers)] * 20,
    )
    found = saved(content)
    series = found.only
    assert (series.rate, series.start, series.channels) == (512.508, TIMES[0], ["Lead I"])
    assert series.values.tolist() == [-12.345, 7.25, 100.125] * 20
    assert series.metadata == {
        "Classification": "Sinus Rhythm",
        "Software Version": "1.90",
        "Device": "Watch6,2",
        "units": ["µV"],
    }
    assert "Name, Date of Birth" in found.said
    assert "Bloggs" not in found.summary.model_dump_json()
    assert saved(content, keep_header=True).only.metadata["Name"] == "Jo Bloggs"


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
    ("names", "first", "second", "ids"),
    [
        ("sensor", "NA", "b", ["NA", "b"]),
        ("id", "007", "7", ["007", "7"]),
        ("room", "hall", "attic", ["hall", "attic"]),
        ("store", "1", "2", ["1", "2"]),
        ("site,variable", "a,x", "a,y", ["a/x", "a/y"]),
    ],
)
@pytest.mark.parametrize("order", ["by id", "by time", "newest first", "shuffled"])
def test_long_form_in_any_order(saved, small_blocks, names, first, second, ids, order):
    rows = [(own, 1_700_000_000 + 60 * n, n + shift) for own, shift in ((first, 0), (second, 0.5)) for n in range(1200)]
    if order != "by id":
        rows.sort(key=lambda row: row[1], reverse=order == "newest first")
    if order == "shuffled":
        np.random.default_rng(0).shuffle(rows)
    found = saved(lines(f"{names},time,value", *(",".join(map(str, row)) for row in rows)))
    assert sorted(found) == sorted(ids)
    for series_id, shift in zip(ids, (0, 0.5), strict=True):
        assert found[series_id].values.tolist() == (np.arange(1200) + shift).tolist()
        assert found[series_id].times.tolist() == list(range(1_700_000_000, 1_700_072_000, 60))


@pytest.mark.parametrize(("header", "key"), [([], False), (["id,variable,time,value"], True)])
def test_long_form_without_a_header_or_with_a_key_for_each_row(saved, header, key):
    found = saved(lines(*header, *(f"{n}," * key + f"{'ab'[n % 2]},{n // 2},{n % 5}.5" for n in range(8))))
    assert (list(found), found["b"].values.tolist(), found["b"].rate) == (["a", "b"], [1.5, 3.5, 0.5, 2.5], 1)


def test_series_at_uneven_times_are_told_apart_by_time_starting_again(saved):
    rows = (f"{room},{3 * n + own},{n % 2}" for own, room in enumerate("ab") for n in range(6))
    found = saved(lines("room,time,v", *rows))
    assert [each.times[0] for each in found.values()] == [0, 1]


@pytest.mark.parametrize("content", ["0 1 2\n3 1 0.5\n", "0,1\n0.5,2\n", "1\t2\t3\n4\t5\t6\n"])
def test_a_bare_query_keeps_every_row_and_column(tmp_path, content):
    (tmp_path / "q").write_text(content)
    expected = np.loadtxt(io.StringIO(content.replace(",", " "))).tolist()
    assert [read_values(tmp_path / "q", many).array.tolist() for many in (False, True)] == [expected] * 2


def test_text_that_is_the_same_within_a_series_is_metadata_and_other_text_is_named(saved):
    found = saved("id,town,t,state,v\na,Ulm,0,on,1\na,Ulm,1,off,2\nb,Ayr,0,on,3\nb,Ayr,1,on,4\n")
    assert [each.metadata for each in found.values()] == [{"town": "Ulm"}, {"town": "Ayr"}]
    assert 'column "state": it holds text' in found.said


def test_what_only_shows_deep_in_a_file(saved, small_blocks):
    def table(header, row, **options):
        return saved(lines(header, *map(row, range(400))), **options)

    days = pd.date_range("2024-02-01", periods=400, freq="h")
    assert table("date,v", lambda n: f"{days[n]:%d/%m/%Y %H:%M},{n}").only.times.tolist() == seconds(*days)
    assert table("a;b", lambda n: f"{n * 3};{n if n < 399 else '0,5'}").only.values[-1].tolist() == [1197, 0.5]
    assert table("a;b", lambda n: f"{n * 3};{'1,250' if n < 399 else '0,5'}").only.values[0].tolist() == [0, 1.25]
    late = table("a,b,c", lambda n: f"{n * 3},{n if n > 390 else ''},{'hot' * (n > 395)}")
    assert (late.only.channels, late.only.values[-1].tolist()) == (["a", "b"], [1197, 399])
    assert 'column "c"' in late.said
    with pytest.raises(InvalidInputError, match='line 301: "x" in column "b"'):
        table("a,b", lambda n: f"{n * 3},{'x' if n == 299 else n}")
    accented = lines("id,t,v", *(f"{'a' if n < 390 else 'café'},{n},1" for n in range(400)))
    assert list(saved(accented.encode("cp1252"))) == ["a", "café"]


def test_labels_become_points_and_spans(saved):
    content = "t,v,anomaly,state\n3,4,1.0,run\n0,1,0.0,idle\n1,2,1.0,idle\n2,3,0.0,\n4,5,1.0,run\n"
    series = saved(content, labels=["anomaly", "state"], time_column="t").only
    assert series.values.tolist() == [1, 2, 3, 4, 5]
    marks = [(each["offset"], each["length"], each["label"]) for each in series.annotations]
    assert marks == [(1, 0, "anomaly"), (3, 2, "anomaly"), (0, 2, "idle"), (3, 2, "run")]


def as_csv(frame, **options):
    return frame.to_csv(**options)


WALKS = np.random.default_rng(1).normal(size=(40, 30)).cumsum(axis=1)
CLASSES = np.arange(40) % 3


@pytest.mark.parametrize(
    ("content", "ids", "label"),
    [
        (as_csv(pd.DataFrame(WALKS), header=False, index=False), "t:1", None),
        (as_csv(pd.DataFrame(WALKS), index=False), "t:1", None),
        (as_csv(pd.DataFrame(WALKS)), "t:1", None),
        (as_csv(pd.DataFrame(WALKS, CLASSES), header=False, sep="\t"), "t:1", 1),
        (as_csv(pd.DataFrame(WALKS).assign(y=CLASSES), header=False, index=False), "t:1", 1),
        (as_csv(pd.DataFrame(WALKS).add_prefix("V").assign(target=CLASSES), index=False), "t:1", 1),
        (as_csv(pd.DataFrame(WALKS, [f"{n:03}" for n in range(40)]).rename_axis("id")), "001", None),
        (as_csv(pd.DataFrame(WALKS, [f"s{n}" for n in range(40)]), header=False), "s1", None),
    ],
    ids=range(8),
)
def test_a_series_in_each_row(saved, content, ids, label):
    found = saved(content)
    assert [each.values.tolist() for each in found.values()] == WALKS.tolist()
    assert found[ids].metadata.get("label") == label


def test_a_bare_matrix_needs_its_layout_unless_that_shows(saved):
    def matrix(values, **options):
        np.savetxt(buffer := io.BytesIO(), values)
        return saved(buffer.getvalue(), **options)

    noise = np.random.default_rng(2).normal(size=(200, 20))
    with pytest.raises(InvalidInputError, match="--layout rows or --layout columns"):
        matrix(noise)
    assert len(matrix(noise, layout="rows")) == 200
    assert matrix(noise, layout="columns").only.values.tolist() == noise.tolist()
    assert matrix(noise.cumsum(axis=0)).only.values.shape == (200, 20)
    assert matrix(noise[:, :3]).only.values.shape == (200, 3)


def test_rows_of_different_lengths_and_rows_under_dates(saved):
    ragged = saved("1.5,2\n1,2,3,4.5,5,6,7\n4,5.5,6,7,8,9\n1,2,3,4,5,6.5,7,8,9\n", layout="rows", labels="none")
    assert [len(each.values) for each in ragged.values()] == [2, 6, 7, 9]
    wide = saved("Country,Lat,1/30/20,1/31/20,2/1/20\nPeru,-9.2,1,2,4\nChad,15.5,0,0,1\n")
    assert (wide["Peru"].values.tolist(), wide["Peru"].metadata) == ([1, 2, 4], {"Lat": -9.2})
    assert wide["Chad"].times.tolist() == seconds("2020-01-30", "2020-01-31", "2020-02-01")
    assert saved("name,2020,2021,2022\nPeru,1.5,2,4\nChad,0,0,1\n")["Peru"].times[0] == seconds("2020")[0]


@pytest.mark.parametrize("content", ["Some words about it.\nAnd some more.\n", "name,rows,size\na,1,2\nb,3,9\n"])
def test_a_file_of_something_else_holds_no_series(saved, content):
    with pytest.raises(NoSeriesError):
        saved(content)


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


@pytest.mark.parametrize("whole", ["-200", "100", "999"])
@pytest.mark.parametrize("gap", ["", "NA", "1"])
def test_a_whole_number_among_three_decimals_does_not_make_them_thousands(saved, whole, gap):
    cells = ["8.234", whole, "9.345", gap, "7.456", "4.567", "5.678"]
    series = saved(lines("time,v", *(f"{row},{cell}" for row, cell in enumerate(cells)))).only
    assert series.values[:3].tolist() == [8.234, int(whole), 9.345]


def test_points_that_may_part_thousands_are_not_guessed(saved):
    cells = ["1.234", "987", "1.002", "1.450", "1.100", "1.321"]
    content = lines("Zeit\tv", *(f"{row}\t{cell}" for row, cell in enumerate(cells)))
    with pytest.raises(InvalidInputError, match="--decimal"):
        saved(content)
    assert saved(content.replace("\t", ";")).only.values[:2].tolist() == [1234, 987]


def taking_turns(name, keys, levels=(0, 0), even=False):
    rng = np.random.default_rng(0)
    times, which = np.arange(80) if even else rng.integers(1, 60, 80).cumsum(), rng.integers(2, size=80)
    values = (rng.normal(size=80) + np.take(levels, which)).tolist()
    rows = (f"{1_700_000_000 + t},{keys[k]},{v!r}" for t, k, v in zip(times, which, values, strict=True))
    return lines(f"time,{name},v", *rows), [v for k, v in zip(which, values, strict=True) if k == 0]


@pytest.mark.parametrize(
    ("name", "keys", "levels", "even"),
    [
        ("cow", ["daisy", "bella"], (0, 0), False),
        ("cow", ["daisy", "bella"], (0, 50), True),
        ("zip", ["00501", "01002"], (0, 0), False),
        ("node", ["1", "2"], (0, 50), False),
        ("sensor", ["1", "2"], (0, 0), False),
    ],
)
def test_series_that_take_turns_are_never_merged(saved, name, keys, levels, even):
    content, first = taking_turns(name, keys, levels, even)
    with pytest.raises(InvalidInputError, match=f'"{name}".*--id-column'):
        saved(content)
    assert saved(content, id_column=[name])[keys[0]].values.tolist() == first
    assert len(saved(content, id_column=["none"])) == 1


@pytest.mark.parametrize(("name", "even"), [("status", False), ("wind", True)])
def test_text_that_describes_samples_parts_nothing(saved, name, even):
    assert len(saved(taking_turns(name, ["a", "b"], even=even)[0]).only.values) == 80


def test_a_second_id_or_a_counter_tells_series_apart(saved):
    content, first = taking_turns("name,host", ["cpu,a", "cpu,b"])
    assert saved(content)["cpu/a"].values.tolist() == first
    found = saved(lines("cow,step,v", *(f"{cow},{step},{step}.5" for cow in "ab" for step in range(9))))
    assert (list(found), found["b"].values[0]) == (["a", "b"], 0.5)


def test_statistics_below_a_table_are_left_out_but_a_series_called_total_is_not(saved):
    assert saved(CLEAN + "Min,-2.25,3\nMax,1234.5,4000\nAverage,1,2\n").only.times.tolist() == TIMES
    found = saved(lines("metric,time,v", *(f"{name},{t},{t}.5" for name in ("used", "total") for t in range(5))))
    assert found["total"].values.tolist() == [0.5, 1.5, 2.5, 3.5, 4.5]


def test_sensors_that_are_polled_in_a_ring_are_never_merged_but_weekdays_are_no_sensors(saved):
    with pytest.raises(InvalidInputError, match="--id-column"):
        saved(lines("time,cow,v", *(f"{t},{'xyz'[t % 3]},{t}.5" for t in range(30))))
    days = pd.date_range("2024-01-01", periods=70)
    assert len(saved(lines("date,d,v", *(f"{day:%F,%a},1.5" for day in days))).only.values) == 70


@pytest.mark.parametrize("cells", [["1.5,", "2.5,"], ["1.234", "987", "1.002", "1.451", "1.101", "1.321"]])
def test_a_bare_query_has_decimal_points_and_any_name(tmp_path, cells):
    (tmp_path / "notes.txt").write_text(lines(*cells))
    assert read_values(tmp_path / "notes.txt").array.tolist() == [float(cell.rstrip(",")) for cell in cells]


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
