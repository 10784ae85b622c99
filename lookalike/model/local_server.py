"""How a client finds the server that runs on a data directory, and its key.

The server writes its addresses to a file that it keeps locked. A file without the lock was left by a server
that has gone, and anyone may have its ports by now.
"""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lookalike.model.errors import UnavailableError

DEFAULT_HOST, DEFAULT_PORT, DEFAULT_GRPC_PORT = "127.0.0.1", 8750, 8751
DEFAULT_JOBS = 4
KEY_FILE = "admin.key"

_ADDRESS_FILE = "lookalike-server.json"
# A client that looks at the file holds a shared lock for a moment.
_LOCK_TRIES, _LOCK_PAUSE_SECONDS = 20, 0.01


class Addresses(NamedTuple):
    rest: str
    grpc: str


class Claim(NamedTuple):
    file: BinaryIO

    def announce(self, addresses: Addresses, fingerprint: str | None) -> None:
        self.file.write(json.dumps(addresses._asdict() | {"fingerprint": fingerprint}).encode())


@contextmanager
def claim(directory: Path) -> Iterator[Claim]:
    """Be the only server on a data directory."""
    descriptor = os.open(directory / _ADDRESS_FILE, os.O_RDWR | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "r+b", buffering=0) as file:
        for _ in range(_LOCK_TRIES):
            if _try_lock(file, fcntl.LOCK_EX):
                break
            time.sleep(_LOCK_PAUSE_SECONDS)
        else:
            raise UnavailableError(f"another server is using {directory}; stop it, or choose another --data-dir")
        file.truncate()
        yield Claim(file)


def running_server(directory: Path) -> Addresses | None:
    announced = _announced(directory)
    return Addresses(announced["rest"], announced["grpc"]) if announced else None


def server_fingerprint(directory: Path) -> str | None:
    """The SHA-256 of the running server's certificate, if it has one."""
    return _announced(directory).get("fingerprint")


def _announced(directory: Path) -> dict[str, str]:
    try:
        with (directory / _ADDRESS_FILE).open("rb") as file:
            return {} if _try_lock(file, fcntl.LOCK_SH) else dict(json.load(file))
    except (OSError, ValueError):
        return {}


def stored_key(directory: Path) -> str | None:
    try:
        return (directory / KEY_FILE).read_text().strip() or None
    except FileNotFoundError:
        return None


def _try_lock(file: BinaryIO, kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
