import numpy as np

from tests.cli.test_commands import run  # noqa: F401 - a fixture


def test_from_advice_to_a_switch_and_a_weighted_search(run, clients, name, tmp_path):  # noqa: F811
    run("collections", "create", name, "--length", 8, "--representation", "haar", "--tree", "rstar", "--no-normalize")
    values = np.random.default_rng(0).normal(size=(100, 8))
    clients["grpc"].collection(name).upsert(values, range(100))
    printed = run("advise", name, "--dimensions", 4, "--plot", tmp_path / "advice.html")
    assert all(word in printed for word in ("tightness", "dft-best", "Recommended"))
    assert "Recommended" in (tmp_path / "advice.html").read_text()
    assert run(*printed.split("To switch: lookalike")[1].split(), "--wait", "--json")["dimensions"] == 4
    (tmp_path / "weights").write_text("0 0 4 0 0 0 0 0")
    (match,) = run("search", name, "--id", 0, "-k", 1, "--weights", tmp_path / "weights", "--json")["matches"]
    assert match["distance"] == 2 * np.abs(values[1:, 2] - values[0, 2]).min()
    stored = run("represent", "--collection", name, "--id", 0, "--representation", "paa", "--json")
    assert stored["coefficients"] == values[0].tolist()


def test_a_file_as_coefficients_words_and_segments(run, tmp_path):  # noqa: F811
    (path := tmp_path / "values").write_text("9 7 3 5")
    assert "Coefficients: 6 2 1 -1" in run("represent", path, "--representation", "haar", "--no-normalize")
    assert "Word: dcab" in run("represent", path, "--representation", "sax", "--plot", tmp_path / "sax.html")
    assert "2 to 26" in run("represent", path, "--representation", "sax", "--alphabet", 99, status=1)
    assert run("words", path, "--window", 2, "--alphabet", 2).split() == ["offset", "word", "0", "ba", "2", "ab"]
    assert run("segments", path, "--max-error", 1, "--json")["stops"] == [3, 4]
    assert "slope" in run("segments", path, "--max-error", 1)
    assert "either values or id" in run("words", "--window", 2, status=1)


def test_paths_through_a_box(run, clients, name):  # noqa: F811
    run("collections", "create", name, "--channels", "x,y", "--representation", "boxes")
    clients["grpc"].collection(name).upsert([[[-4, 0], [4, 0]], [[9, 9]]], ["across", "away"], rate=1 / 8)
    assert run("passing", name, "--low", "-1,-1", "--high", "1,").split()[5:] == [
        "across",
        "0",
        "0:00:03.000",
        "0:00:05.000",
    ]
    assert run("passing", name, "--low", "-1,-1", "--high", "1,1", "--since", "0:06", "--json")["paths"] == []
    assert "between commas" in run("passing", name, "--low", "a", "--high", "1,1", status=1)
