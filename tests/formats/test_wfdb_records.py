import shutil

import numpy as np
import pytest

from lookalike.formats.wfdb_records import choose_channel, find_records, read_signal
from lookalike.model.errors import InvalidInputError
from tests.formats.records import beats_of, write_marks, write_record

RAMP = np.arange(100)


def names(*paths):
    return [record.name for record in find_records(paths)]


def records_with(folder, *layouts):
    for number, layout in enumerate(layouts):
        write_record(folder / f"r{number}", dict.fromkeys(layout, RAMP), units={"ABP": "mmHg"})
    return find_records([folder])


def test_a_record_is_found_once_by_folder_file_or_bare_path(tmp_path, monkeypatch):
    path = write_record(tmp_path / "deep" / "er" / "a", {"II": RAMP})
    path.with_name("._a.hea").write_bytes(b"\0\5\x16\7")
    monkeypatch.chdir(tmp_path)
    ways = [tmp_path, path, path.with_suffix(".hea"), path.with_suffix(".dat"), path.relative_to(tmp_path)]
    assert [names(way) for way in ways] == [["a"]] * len(ways)
    assert names(*ways) == ["a"]


def test_records_of_one_name_are_told_apart_by_their_paths(tmp_path):
    for path in ("x/100", "y/z/100", "y/101"):
        write_record(tmp_path / path, {"II": RAMP})
    assert sorted(names(tmp_path)) == ["101", "x/100", "y/z/100"]


def test_segments_are_read_as_one_record_with_its_gaps(tmp_path):
    write_record(tmp_path / "one", {"V": -RAMP, "II": RAMP})
    write_record(tmp_path / "two", {"II": RAMP + 100})
    (tmp_path / "layout.hea").write_text("layout 2 360 0\n~ 0 1/mV 16 0 0 0 0 II\n~ 0 1/mV 16 0 0 0 0 V\n")
    (tmp_path / "whole.hea").write_text("whole/4 2 360 210\nlayout 0\none 100\n~ 10\ntwo 100\n")
    (record,) = find_records([tmp_path])
    assert record.name == "whole"
    expected = np.concatenate([RAMP, np.full(10, np.nan), RAMP + 100])
    np.testing.assert_array_equal(read_signal(record, record.channel("II")), expected)


def test_a_linked_header_is_read_beside_its_link(tmp_path):
    header = write_record(tmp_path / "records" / "a", {"II": RAMP}).with_suffix(".hea")
    header.symlink_to(header.rename(tmp_path / "object"))
    (record,) = find_records([header])
    assert read_signal(record, record.channel("II")).tolist() == RAMP.tolist()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (".", "no WFDB record"),
        ("absent", "absent: no such folder or record"),
        ("lone.dat", "lone.dat: it has no .hea header"),
    ],
)
def test_a_path_without_records_is_named(tmp_path, name, message):
    (tmp_path / "lone.dat").touch()
    with pytest.raises(InvalidInputError, match=message):
        find_records([tmp_path / name])


def test_a_path_that_wfdb_would_take_for_urls_is_refused(tmp_path):
    write_record(tmp_path / "a::b" / "r", {"II": RAMP})
    with pytest.raises(InvalidInputError, match="Rename it"):
        find_records([tmp_path])


@pytest.mark.parametrize(
    ("layouts", "expected"),
    [
        ([("MLII", "V1"), ("V5", "MLII")], "MLII"),
        ([("V5", "MLII"), ("MLII", "V5"), ("MLII", "V5")], "MLII"),
        ([("ABP", "II"), ("ABP", "II")], "II"),
        ([("i", "ii"), ("V", "II"), ("II",)], "II"),
    ],
)
def test_the_default_channel_is_the_commonest_first_lead_that_all_share(tmp_path, layouts, expected):
    assert choose_channel(records_with(tmp_path, *layouts), None) == expected


def test_a_channel_that_not_all_have_is_refused_with_what_there_is(tmp_path):
    records = records_with(tmp_path, ("I", "II"), ("V1",))
    with pytest.raises(InvalidInputError, match=r"share no channel: r0 \(with I, II\); r1 \(with V1\)"):
        choose_channel(records, None)
    with pytest.raises(InvalidInputError, match=r'no channel "II" in r1 \(with V1\)'):
        choose_channel(records, "II")


def test_format_212_keeps_its_signs_and_an_unnamed_channel_gets_a_name(tmp_path):
    (tmp_path / "a.hea").write_text("a 1 360 5\na.dat 212 1(0)\n")
    (tmp_path / "a.dat").write_bytes(bytes([0xFD, 0xFF, 0xFF, 0x00, 0x00, 0x02, 0x01, 0x08]))
    (record,) = find_records([tmp_path])
    assert read_signal(record, record.channel("signal 0")).tolist() == [-3, -1, 0, 2, -2047]


def test_windows_line_ends_odd_folders_and_an_unreadable_start_time_do_no_harm(tmp_path):
    path = write_record(tmp_path / "plain" / "a", {"II": RAMP})
    write_marks(path, [(50, "N")])
    header = path.with_suffix(".hea")
    header.write_bytes(header.read_bytes().replace(b" 100\n", b" 100 99:99:99\n").replace(b"\n", b"\r\n"))
    folder = shutil.move(path.parent, tmp_path / "My ECGs [2019] 100% é")
    assert beats_of(folder, "II", 4).values.tolist() == [[48, 49, 50, 51]]


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("a.hea", lambda text: b"\xef\xbb\xbf" + text, "a.hea: .* no byte-order mark"),
        ("a.hea", lambda text: b"", "a.hea: it is not a WFDB header"),
        ("a.hea", lambda text: text.replace(b"a 1 ", b"a 2 "), "a.hea: it promises 2 signals and lists 1"),
        ("a.hea", lambda text: text.replace(b"16x1", b"99x1"), "a.hea: unknown signal format '99'"),
        ("a.hea", lambda text: text.replace(b"a.dat", b"b.dat"), "a.hea: .*No such file.*b.dat"),
        ("a.dat", lambda data: data[:150], "a.hea: .*a.dat.* 150 bytes.* 200 bytes"),
        ("a.atr", lambda data: data[:-2], "a.atr: it is cut short"),
        ("a.atr", lambda data: b"<html>Not found</html>", "a.atr: .*not a WFDB annotation file"),
    ],
)
def test_a_damaged_record_is_refused_with_its_file_and_the_cause(tmp_path, file, damage, message):
    write_marks(write_record(tmp_path / "a", {"II": RAMP}), [(20, "N"), (50, "N")])
    (tmp_path / file).write_bytes(damage((tmp_path / file).read_bytes()))
    with pytest.raises(InvalidInputError, match=message):
        beats_of(tmp_path, "II", 4)
