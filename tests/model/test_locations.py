import os
import sys

import pytest

from lookalike.model import locations
from lookalike.model.errors import UnavailableError
from lookalike.model.locations import default_data_directory


@pytest.fixture
def fallback(tmp_path, monkeypatch):
    """Where the data goes once neither a home nor root's own place is usable."""
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOME", str(tmp_path / "file" / "home"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr(locations, "ROOT_DATA_DIRECTORY", tmp_path / "file" / "lookalike")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return tmp_path / f"lookalike-{os.geteuid()}"


@pytest.mark.skipif(sys.platform != "linux", reason="the folders are Linux's")
def test_a_users_data_lies_at_home_and_roots_outside_it_and_nothing_is_made(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr(locations, "ROOT_DATA_DIRECTORY", tmp_path / "var/lib/lookalike")
    expected = "var/lib/lookalike" if os.geteuid() == 0 else ".local/share/lookalike"
    assert default_data_directory() == tmp_path / expected
    assert list(tmp_path.iterdir()) == []


def test_without_a_home_the_same_temporary_directory_is_given_each_time(fallback):
    assert default_data_directory() == fallback
    fallback.mkdir(mode=0o700)
    assert default_data_directory() == fallback


def test_a_temporary_directory_that_others_can_open_is_refused(fallback):
    fallback.mkdir()
    fallback.chmod(0o755)
    with pytest.raises(UnavailableError, match="only you can open"):
        default_data_directory()


def test_a_link_in_place_of_the_temporary_directory_is_refused(fallback, tmp_path):
    fallback.symlink_to(tmp_path)
    with pytest.raises(UnavailableError, match="only you can open"):
        default_data_directory()
