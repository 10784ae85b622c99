"""The checks of `lookalike doctor` that need no server."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from lookalike import migrations
from lookalike.storage import health
from lookalike.storage.catalog import CollectionRow, list_collections
from lookalike.storage.changes import changes_since
from lookalike.storage.database import Connection, snapshot

# PostgreSQL stops when it cannot write its log, which it takes in pieces of 16 MiB.
_LEAST_FREE_BYTES = 256 << 20


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "note", "problem"]
    detail: str


def check_disk(directory: Path) -> Finding:
    free = shutil.disk_usage(directory).free
    return Finding("disk", "ok" if free >= _LEAST_FREE_BYTES else "problem", f"{_size(free)} free in {directory}")


def check_database(connection: Connection, index_folder: Path | None) -> Iterator[Finding]:
    """With a folder, also the indexes that were saved there."""
    version, size, is_writable = health.describe_server(connection)
    yield Finding("database", "ok", f"PostgreSQL {version}, {_size(size)}")
    if not is_writable:
        yield Finding("database", "problem", "it is read-only, as a standby is")
    for name in health.settings_that_are_off(connection):
        risk = "deleted rows keep their space" if name == "autovacuum" else "a crash can lose acknowledged writes"
        yield Finding("database", "problem", f"{name} is off, so {risk}")

    revision, known = health.schema_revision(connection), migrations.revisions()
    if revision is None:
        yield Finding("schema", "note", "there is none yet; a server makes it when it starts")
    elif revision not in known:
        yield Finding("schema", "problem", f"revision {revision} was written by a newer Lookalike; upgrade this one")
    elif revision != known[-1]:
        yield Finding("schema", "note", f"revision {revision}; a server migrates it to {known[-1]} when it starts")
    else:
        yield Finding("schema", "ok", f"revision {revision}")
        with snapshot(connection):
            collections = list_collections(connection)
            yield from _check_rows(connection, collections)
            for collection in collections:
                if index_folder and collection.size and collection.settings.length and not collection.settings.shards:
                    yield _check_saved(connection, collection, index_folder / collection.uuid.hex)


def _check_rows(connection: Connection, collections: list[CollectionRow]) -> list[Finding]:
    problems = []
    for collection in collections:
        if (counts := health.count_rows(connection, collection.id)) != (collection.size, collection.size):
            detail = f"{collection.settings.name} should hold {collection.size:,} series, and has {counts[0]:,} rows"
            problems.append(Finding("rows", "problem", f"{detail} with {counts[1]:,} ids"))
    total = sum(collection.size for collection in collections)
    return problems or [Finding("rows", "ok", f"{total:,} series in {len(collections):,} collections")]


def _check_saved(connection: Connection, collection: CollectionRow, folder: Path) -> Finding:
    """Never a problem: the files are a cache."""
    from lookalike.index.files import load_view

    check, view = f"index {collection.settings.name}", load_view(folder)
    if view and changes_since(connection, collection, view.version, view.token):
        return Finding(
            check, "ok", f"its files pass their checksums, at version {view.version} of {collection.version}"
        )
    state = "from another history" if view else "damaged" if folder.exists() else "missing"
    return Finding(check, "note", f"its files are {state}; a server rebuilds them when it starts")


def _size(count: int) -> str:
    return f"{count / (1 << 30):,.1f} GiB" if count >= 1 << 30 else f"{count / (1 << 20):.0f} MiB"
