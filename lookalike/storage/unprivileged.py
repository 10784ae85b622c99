"""What root needs in order to run PostgreSQL, which refuses to run as root.

The server runs under a user id that no account has, so that no account can reach its files or its
processes. Only initdb, which insists on a user with a name, briefly borrows an account.
"""

import errno
import os
import pwd
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from lookalike.model.errors import UnavailableError

INITDB_ACCOUNTS = ("postgres", "nobody")
# Neither Debian nor systemd hands these out, and they fit a rootless container's 65,536 ids.
SPARE_IDS = range(65520, 65532)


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


def others_can_run(program: Path) -> bool:
    try:
        trial = subprocess.run([program, "--version"], capture_output=True, **as_user(spare_user_id()))
    except OSError as error:
        if error.errno == errno.EACCES:
            return False
        raise UnavailableError(
            f"PostgreSQL refuses to run as root, and this root cannot become another user: {error.strerror}. "
            "Run as an ordinary user, or use --database-url."
        ) from error
    return trial.returncode == 0
