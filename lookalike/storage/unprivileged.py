"""What root needs in order to run PostgreSQL, which refuses to run as root.

The server runs under a user id that no account has, so that no account can reach its files or its
processes. Only initdb, which insists on a user with a name, briefly borrows an account.
"""

import os
import pwd
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lookalike.model.errors import UnavailableError
from lookalike.storage.programs import Programs
from lookalike.storage.scratch import scratch_folder

INITDB_ACCOUNTS = ("postgres", "nobody")
# Neither Debian nor systemd hands these out, and they fit a rootless container's 65,536 ids.
SPARE_IDS = range(65520, 65532)

# An installation may share its folders with a whole conda environment, so only these parts are copied.
NEEDED_MODULES = ("plpgsql.*", "dict_snowball.*")
NEEDED_SHARED_FILES = ("*", "extension/plpgsql*", "timezone/**/*", "timezonesets/*", "tsearch_data/*")


def initdb_user_id() -> int:
    for name in INITDB_ACCOUNTS:
        with suppress(KeyError):
            return pwd.getpwnam(name).pw_uid
    raise UnavailableError(
        f"as root, making the private database needs an account named {' or '.join(INITDB_ACCOUNTS)}. "
        "Run as an ordinary user, or use --database-url."
    )


def spare_user_id() -> int:
    for user_id in SPARE_IDS:
        try:
            pwd.getpwuid(user_id)
        except KeyError:
            return user_id
    raise UnavailableError(f"every user id from {SPARE_IDS[0]} to {SPARE_IDS[-1]} belongs to an account.")


def hand_over(folder: Path, user_id: int) -> None:
    """Changes the owner of everything in a folder: its own last, so that it vouches for the rest."""
    for _, folders, files, descriptor in os.fwalk(folder.resolve()):
        for name in (*folders, *files):
            os.chown(name, user_id, spare_user_id(), dir_fd=descriptor, follow_symlinks=False)
    os.chown(folder, user_id, spare_user_id())


def as_user(user_id: int) -> dict[str, Any]:
    """The arguments with which `subprocess` leaves root's user and groups behind."""
    return {"user": user_id, "group": spare_user_id(), "extra_groups": []}


@contextmanager
def reachable_programs(programs: Programs) -> Iterator[Programs]:
    """The programs themselves if other users can run them, or else a temporary copy.

    An inherited descriptor would not do, since PostgreSQL resolves the real path of its own program.
    """
    if _runs_unprivileged(programs):
        yield programs
        return
    with scratch_folder(for_programs=True) as scratch:
        yield _copy(programs, scratch)


def _runs_unprivileged(programs: Programs) -> bool:
    command = [str(programs.folder / "initdb"), "--version"]
    try:
        return subprocess.run(command, capture_output=True, **as_user(spare_user_id())).returncode == 0
    except PermissionError:
        return False


def _copy(programs: Programs, scratch: Path) -> Programs:
    executables = [programs.folder / "postgres", programs.folder / "initdb"]
    modules, shared = map(Path, _output(programs.folder / "pg_config", "--pkglibdir", "--sharedir"))
    files = [
        *executables,
        *(path for pattern in NEEDED_MODULES for path in modules.glob(pattern)),
        *(path for pattern in NEEDED_SHARED_FILES for path in shared.glob(pattern) if path.is_file()),
    ]
    # PostgreSQL finds its files relative to its program, so the copy keeps their layout.
    prefix = Path(os.path.commonpath(files))
    copies = {scratch / path.relative_to(prefix): path for path in files}
    library_folder = scratch / "libraries"
    for line in _output("ldd", *executables):
        if library := re.fullmatch(r"\s*([^/\s]+) => (/.*) \(0x\w+\)", line):
            copies[library_folder / library[1]] = Path(library[2])

    for target, source in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    for path in (*scratch.rglob("*"), scratch):
        path.chmod(0o755)
    return replace(
        programs, folder=scratch / programs.folder.relative_to(prefix), library_folder=library_folder
    )


def _output(*command: str | Path) -> list[str]:
    return os.fsdecode(subprocess.run(command, capture_output=True, check=True).stdout).splitlines()
