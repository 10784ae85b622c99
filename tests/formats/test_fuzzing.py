"""Damaged text is read or refused, and never trips a parser; and any table that is saved comes back."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lookalike.model.errors import InvalidInputError
from tests.formats.reading import read, seconds

SEEDS = [
    'Report\n\n"time";a;b\ns;mV;mV\n01.02.2024 10:00;1,5;2\n13.02.2024 10:00;;1.002,5\nTotal;1,5;2\n',
    "id,Date,Time,v\na,1 Jan 2024,1:00 PM,1.5\nb,1 Jan 2024,1:00 PM,null\na,2 Jan 2024,1:00 PM,3\n",
    "id,2020,2021,2022\na,1.5,2,3\nb,2,,4\n",
    "year,month,ts,v\n2024,1,1700000000,1\n2024,2,1700000060,2\n",
    "1\t0.5\t0.25\t1\t2\t3\t4\t5\t6\t7\n2\t0.1\t0.2\t1.5\t2\t3\t4\t5\t6\tNaN\n",
    "Name,A\nSample Rate,512 hertz\n\nUnit,uV\n\n1.5\n2.5\n",
    "@problemName a\n@timeStamps true\n@classLabel true x\n@data\n(2007-01-01 00:00:00,1),(2007-01-01 00:01:00,?):x\n",
    "@attribute series_name string\n@attribute start date\n@frequency monthly\n@data\nT1:1972-01-01 00-00-00:1,2\n",
    "@relation r\n@attribute a relational\n@attribute x numeric\n@end a\n@attribute c {p}\n@data\n'1,2\\n3,4',p\n",
    '{"id":"a","values":[1,2],"timestamps":[0,1],"annotations":[{"label":"x"}]}\n{"id":"b","values":[[1,2]]}\n',
    '{"t":0,"v":{"a":1}}\n{"t":1,"v":{"a":null}}\n',
]
PIECES = [*",;\t\n\r \"'#@:.-()[]{}0e?", "", "nan", "inf", "1e999", "\0", "é", "2024-01-01", "99999999999999999999"]
QUICK = settings(deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("seed", SEEDS, ids=range(len(SEEDS)))
@settings(QUICK, max_examples=60)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES)), max_size=4))
def test_damaged_text_is_read_or_refused(tmp_path, seed, edits):
    for share, size, piece in edits:
        place = int(share * len(seed))
        seed = seed[:place] + piece + seed[place + size :]
    (tmp_path / "t").write_text(seed)
    try:
        found, cause = read(tmp_path / "t"), None
    except InvalidInputError as error:
        found, cause = {}, error.__cause__
    assert cause is None
    for series in found.values():
        assert len(series.values)
        assert series.times is None or (np.diff(series.times) >= 0).all()


@settings(QUICK, max_examples=100)
@given(
    rows=st.lists(st.tuples(*[st.floats(-1e30, 1e30) | st.none()] * 2), min_size=2, max_size=8),
    delimiter=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_saved_table_comes_back_bit_for_bit(tmp_path, rows, delimiter, mark, quoting, line_end, encoding):
    rows = [*rows, (0.5, 0.25)]
    days = pd.date_range("2024-01-30", periods=len(rows))
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    writer.writerow(["date", "µV", "b"])
    for day, row in zip(days, rows, strict=True):
        writer.writerow([f"{day:%m/%d/%Y}", *("" if each is None else repr(each).replace(".", mark) for each in row)])
    (tmp_path / "t").write_bytes(text.getvalue().encode(encoding))
    series = read(tmp_path / "t").only
    assert (series.channels, series.times.tolist()) == (["µV", "b"], seconds(*days))
    np.testing.assert_array_equal(series.values, np.array(rows, float))
