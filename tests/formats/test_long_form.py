"""Tables that hold several series, with one sample in each row."""

import numpy as np
import pandas as pd
import pytest

from lookalike.model.errors import InvalidInputError
from tests.formats.test_tables import CLEAN, TIMES, lines


def taking_turns(name, keys, levels=(0, 0), even=False):
    rng = np.random.default_rng(0)
    times, which = np.arange(80) if even else rng.integers(1, 60, 80).cumsum(), rng.integers(2, size=80)
    values = (rng.normal(size=80) + np.take(levels, which)).tolist()
    rows = (f"{1_700_000_000 + t},{keys[k]},{v!r}" for t, k, v in zip(times, which, values, strict=True))
    return lines(f"time,{name},v", *rows), [v for k, v in zip(which, values, strict=True) if k == 0]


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


def test_text_that_is_the_same_within_a_series_is_metadata_and_other_text_is_named(saved):
    found = saved("id,town,t,state,v\na,Ulm,0,on,1\na,Ulm,1,off,2\nb,Ayr,0,on,3\nb,Ayr,1,on,4\n")
    assert [each.metadata for each in found.values()] == [{"town": "Ulm"}, {"town": "Ayr"}]
    assert 'column "state": it holds text' in found.said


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
