import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from lookalike.model.errors import UnavailableError
from lookalike.storage.programs import FOLDER_VARIABLE, Programs, find_programs


@pytest.fixture
def public():
    """A folder that other users can enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name).resolve()


def install(folder, version, names=("postgres", "initdb")):
    folder.mkdir()
    folder.chmod(0o755)
    for name in names:
        (folder / name).write_text(f"#!/bin/sh\necho '{name} (PostgreSQL) {version}'\n")
        (folder / name).chmod(0o755)
    return folder


def test_the_path_is_searched_past_old_and_incomplete_installations(public, monkeypatch):
    folders = [
        install(public / "old", "13.4"),
        install(public / "incomplete", "17.1", names=["postgres"]),
        install(public / "good", "14.2 (Homebrew)"),
        install(public / "newer", "77beta1"),
    ]
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    assert find_programs() == Programs(folders[2], 14)
    assert find_programs(major=77) == Programs(folders[3], 77)


def test_a_named_folder_is_the_only_one_tried(public, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(install(public / "old", "13.4")))
    with pytest.raises(UnavailableError, match=rf"14 or later; found 13 in .*old \({FOLDER_VARIABLE} is"):
        find_programs()


def test_the_modules_exit_status_says_whether_there_are_programs(public, monkeypatch):
    command = [sys.executable, "-m", "lookalike.storage.programs"]
    monkeypatch.setenv(FOLDER_VARIABLE, str(public / "bin"))
    assert subprocess.run(command, capture_output=True).returncode == 1
    install(public / "bin", "16.0")
    assert subprocess.check_output(command, text=True) == f"{public / 'bin'}\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root hands PostgreSQL to another user")
def test_root_passes_over_an_installation_that_no_other_user_can_reach(public, monkeypatch):
    hidden, reachable = install(public / "hidden", "77.0"), install(public / "reachable", "16.0")
    hidden.chmod(0o700)
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setenv("PATH", f"{hidden}{os.pathsep}{reachable}")
    assert find_programs().folder == reachable
    with pytest.raises(UnavailableError, match=r"77 in .*hidden \(which only root can reach\)"):
        find_programs(major=77)
