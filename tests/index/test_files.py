import dataclasses

import numpy as np
import pytest

from lookalike.index import files
from lookalike.index.files import load_view, save_view
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.segment import encode
from lookalike.index.space import Space
from lookalike.index.view import View, merge
from tests import shapes


def a_view(representation="svd", tree="packed"):
    space = Space(16, 1, True, False, representation, 4, tree)
    values = shapes.make("walks", np.random.default_rng(0), 200, 16)
    sealed = merge(space, [encode(space, np.arange(190), values[:190])]).without(np.array([3, 4]))
    return View(7, 99, (sealed,), encode(space, np.arange(190, 200), values[190:]))


def contents(piece):
    if dataclasses.is_dataclass(piece):
        return type(piece), [contents(getattr(piece, field.name)) for field in dataclasses.fields(piece) if field.init]
    return (type(piece), list(map(contents, piece))) if isinstance(piece, tuple) else piece


@pytest.mark.parametrize("recipe", [*zip(REPRESENTATIONS), ("sax", "rstar")], ids=" ".join)
def test_a_view_comes_back_as_it_was(tmp_path, recipe):
    view = a_view(*recipe)
    save_view(tmp_path, view)
    loaded = load_view(tmp_path)
    assert (loaded.version, loaded.token, loaded.tail.live, loaded.sealed[0].live) == (7, 99, 10, 188)
    np.testing.assert_equal(contents(loaded.sealed[0].segment), contents(view.sealed[0].segment))


@pytest.mark.parametrize("damage", ["flip", "truncate", "empty", "remove"])
def test_any_damage_to_any_file_is_noticed(tmp_path, damage):
    save_view(tmp_path, a_view())
    for path in list(tmp_path.iterdir()):
        whole = path.read_bytes()
        for position in (0, 17, 30, len(whole) // 2, len(whole) - 1):
            path.unlink(missing_ok=True)
            if damage != "remove":
                flipped = whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :]
                path.write_bytes({"flip": flipped, "truncate": whole[:position], "empty": b""}[damage])
            assert load_view(tmp_path) is None
        path.write_bytes(whole)
    assert load_view(tmp_path)


def test_files_of_another_format_are_not_used(tmp_path, monkeypatch):
    save_view(tmp_path, a_view())
    monkeypatch.setattr(files, "FORMAT", files.FORMAT + 1)
    assert load_view(tmp_path) is None


def test_saving_removes_the_files_of_earlier_views(tmp_path):
    save_view(tmp_path, a_view())
    save_view(tmp_path, a_view())
    assert len(list(tmp_path.iterdir())) == 3
