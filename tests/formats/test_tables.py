"""Tables as people save them."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from lookalike.formats.numbers import read_values
from lookalike.formats.pieces import NoSeriesError
from lookalike.model.errors import InvalidInputError
from tests.formats.reading import seconds

NAN = np.nan
CLEAN = "time,°C,flow\n2024-03-01 10:00:00,1234.5,3\n2024-03-02 11:00:00,-2.25,4000\n2024-03-13 12:30:00,0.5,5\n"
TIMES = seconds("2024-03-01T10:00", "2024-03-02T11:00", "2024-03-13T12:30")
HEADER, *ROWS = CLEAN.splitlines()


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


@pytest.mark.parametrize("content", ["0 1 2\n3 1 0.5\n", "0,1\n0.5,2\n", "1\t2\t3\n4\t5\t6\n"])
def test_a_bare_query_keeps_every_row_and_column(tmp_path, content):
    (tmp_path / "q").write_text(content)
    expected = np.loadtxt(io.StringIO(content.replace(",", " "))).tolist()
    assert [read_values(tmp_path / "q", many).array.tolist() for many in (False, True)] == [expected] * 2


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


@pytest.mark.parametrize("cells", [["1.5,", "2.5,"], ["1.234", "987", "1.002", "1.451", "1.101", "1.321"]])
def test_a_bare_query_has_decimal_points_and_any_name(tmp_path, cells):
    (tmp_path / "notes.txt").write_text(lines(*cells))
    assert read_values(tmp_path / "notes.txt").array.tolist() == [float(cell.rstrip(",")) for cell in cells]
