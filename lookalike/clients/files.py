"""Files in, and files out."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lookalike.clients.base import CollectionBase, Json
from lookalike.clients.transport import Transport
from lookalike.model.errors import InvalidInputError

if TYPE_CHECKING:
    from lookalike.model.ingesting import Summary

Progress = Callable[[str, float], None]


class Files(CollectionBase):
    def ingest(self, *sources: Any, **options: Any) -> "Summary":
        """Store the series in files, folders, patterns, pandas objects or arrays, and say what was understood.

        Args:
            sql: With `database`, a PostgreSQL address: a query whose rows are read like a table's.
            strict: Raise if anything failed, once the rest is stored. If False, the summary's `failed` tells.
            progress: Is told what is going on, and the share that is done.
            options: Those of `lookalike ingest`, such as `layout="rows"`, `missing=-200`, `append` and `dry_run`.
        """
        return ingest(self._transport, self.name, *sources, **options)

    def export(
        self,
        path: str | os.PathLike[str],
        filter: Json | None = None,
        *,
        format: str | None = None,
        overwrite: bool = False,
        progress: Callable[[float], None] | None = None,
    ) -> int:
        """Write the series that pass a filter to a .parquet, .jsonl or .csv file, and return how many."""
        from lookalike.formats.exporting import export
        from lookalike.formats.storing import Target

        return export(Target(self._transport, self.name), Path(path), format, filter, overwrite, progress)


def ingest(
    transport: Transport | None,
    collection: str,
    *sources: Any,
    sql: str | None = None,
    database: str | None = None,
    strict: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> "Summary":
    """Makes the collection if need be. A dry run needs no transport."""
    from lookalike.formats.ingesting import Ingestion
    from lookalike.formats.sources import memory_source, query_source
    from lookalike.model.ingesting import ReadOptions

    chosen = ReadOptions.parse({name: value for name, value in options.items() if value is not None})
    given = [each for source in sources for each in (source if isinstance(source, list | tuple) else [source])]
    paths = [each for each in given if isinstance(each, str | os.PathLike)]
    others = [memory_source(each) for each in given if hasattr(each, "ndim")]
    if len(paths) + len(others) < len(given):
        raise InvalidInputError("a source is a path, a pattern, a pandas object or a NumPy array")
    if sql and not database:
        raise InvalidInputError("--sql needs the address of its database, in --from or LOOKALIKE_FROM")
    others += [query_source(database, sql)] if sql and database else []
    if not paths and not others:
        raise InvalidInputError("give a file, a folder, a pattern or --sql")
    with Ingestion(transport, collection, chosen, progress) as ingestion:
        summary = ingestion.run(paths, others)
        if strict:
            ingestion.raise_failures()
    return summary
