"""The data directory, for a server and for commands that work beside one or in its absence."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lookalike.model.errors import UnavailableError
from lookalike.model.local_server import Claim, claim, running_server
from lookalike.storage.cluster import PrivateCluster, reaching
from lookalike.storage.database import Database


@contextmanager
def occupying(directory: Path) -> Iterator[Claim]:
    """Make it if need be, and keep every other server out."""
    with ExitStack() as stack:
        with explaining(directory):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            if directory.stat().st_uid not in (0, os.geteuid()):
                raise PermissionError("it belongs to another user, who could read or replace the key")
            claimed = stack.enter_context(claim(directory))
        yield claimed


@contextmanager
def explaining(directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(f"cannot use the data directory {directory}: {error}") from None


def has_private_database(directory: Path) -> bool:
    with explaining(directory):
        return (directory / "postgres" / "data").exists()


@contextmanager
def visiting(directory: Path, url: str | None, *, create: bool = False) -> Iterator[Database]:
    """The database at a URL, or else the private one, which is started if no server runs it. It is not migrated."""
    with ExitStack() as stack:
        if not url:
            is_served = running_server(directory)
            if not has_private_database(directory) and (is_served or not create):
                raise UnavailableError(f"{directory} has no private database; set LOOKALIKE_DATABASE_URL or --data-dir")
            if is_served:
                _, url = stack.enter_context(reaching(directory / "postgres"))
            else:
                stack.enter_context(occupying(directory))
                url = stack.enter_context(PrivateCluster(directory / "postgres")).url
        yield Database(url)
