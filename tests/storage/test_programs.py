import os
import subprocess
import sys

import pytest

from lookalike.model.errors import UnavailableError
from lookalike.storage.programs import FOLDER_VARIABLE, Programs, find_programs


def install(folder, version, names=("postgres", "initdb")):
    folder.mkdir()
    for name in names:
        (folder / name).write_text(f"#!/bin/sh\necho '{name} (PostgreSQL) {version}'\n")
        (folder / name).chmod(0o755)
    return folder


def test_the_path_is_searched_past_old_and_incomplete_installations(tmp_path, monkeypatch):
    folders = [
        install(tmp_path / "old", "13.4"),
        install(tmp_path / "incomplete", "17.1", names=["postgres"]),
        install(tmp_path / "good", "14.2 (Homebrew)"),
        install(tmp_path / "newer", "77beta1"),
    ]
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    assert find_programs() == Programs(folders[2], 14)
    assert find_programs(major=77) == Programs(folders[3], 77)


def test_a_named_folder_is_the_only_one_tried(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(install(tmp_path / "old", "13.4")))
    with pytest.raises(UnavailableError, match=rf"14 or later; found 13 in .*old \({FOLDER_VARIABLE} is"):
        find_programs()


def test_the_modules_exit_status_says_whether_there_are_programs(tmp_path, monkeypatch):
    command = [sys.executable, "-m", "lookalike.storage.programs"]
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "bin"))
    assert subprocess.run(command, capture_output=True).returncode == 1
    install(tmp_path / "bin", "16.0")
    assert subprocess.check_output(command, text=True) == f"{tmp_path / 'bin'}\n"
