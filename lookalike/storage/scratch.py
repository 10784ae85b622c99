"""A temporary folder with a short, plain path that any account can walk down to."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lookalike.model.errors import UnavailableError

PREFIX = "lookalike-postgres-"
# Not TMPDIR, which may itself be long or private.
PLACES = ("/tmp", "/var/tmp", "/run")


@contextmanager
def scratch_folder(*, for_programs: bool = False) -> Iterator[Path]:
    """An owner-only folder, removed on exit, or by a later call if this process is killed."""
    place = _choose_place(for_programs)
    _remove_abandoned(place)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=place))
    # The lock says "in use" to other servers, and to systemd's cleaner of old temporary files.
    with opened_folder(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def opened_folder(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _choose_place(for_programs: bool) -> Path:
    forbidden_flags = getattr(os, "ST_NOEXEC", 0) if for_programs else 0
    for place in PLACES:
        if os.access(place, os.W_OK | os.X_OK) and not os.statvfs(place).f_flag & forbidden_flags:
            return Path(place)
    purpose = "run programs from" if for_programs else "write to"
    raise UnavailableError(f"the private database needs to {purpose} one of {', '.join(PLACES)}, and cannot.")


def _remove_abandoned(place: Path) -> None:
    for folder in place.glob(f"{PREFIX}*"):
        with suppress(OSError):
            # An empty folder may be a new one that its maker is about to lock.
            if folder.lstat().st_uid == os.geteuid() and any(folder.iterdir()):
                with opened_folder(folder) as descriptor:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
