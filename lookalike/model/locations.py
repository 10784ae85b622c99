"""Where a server keeps its files unless told otherwise. The client looks there for the local key."""

import os
import stat
from contextlib import suppress
from pathlib import Path

import platformdirs

from lookalike.model.errors import UnavailableError

ROOT_DATA_DIRECTORY = Path("/var/lib/lookalike")


def default_data_directory() -> Path:
    """The user's data directory, or a temporary one for a user with no usable home. Creates nothing."""
    with suppress(RuntimeError, OSError):  # No home directory, or one that cannot be entered.
        usual = ROOT_DATA_DIRECTORY if os.geteuid() == 0 else platformdirs.user_data_path("lookalike")
        if _is_usable(usual):
            return usual
    return _temporary_data_directory()


def _is_usable(directory: Path) -> bool:
    if not directory.is_absolute():
        return False
    nearest = next(path for path in (directory, *directory.parents) if path.exists())
    if nearest.stat().st_uid not in (0, os.geteuid()):
        return False
    # Data that exists is never passed over for an empty directory elsewhere.
    return nearest == directory or (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK))


def _temporary_data_directory() -> Path:
    # /var/tmp comes before /tmp because it outlives a reboot.
    places = (os.environ.get("TMPDIR", ""), "/var/tmp")
    parent = next((place for place in places if os.access(place, os.W_OK | os.X_OK)), "/tmp")
    directory = Path(parent).absolute() / f"lookalike-{os.geteuid()}"
    with suppress(FileNotFoundError):
        found = directory.lstat()
        # Anyone can take a name in a temporary folder first.
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
            raise UnavailableError(
                f"there is no usable home directory, and {directory} is not a directory that only you "
                "can open. Name a data directory with LOOKALIKE_DATA_DIR."
            )
    return directory
