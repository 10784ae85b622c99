"""Finding the stretch of a series that a request names."""

from lookalike.model.collections import CollectionSettings
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.server.checks import no_such_channel, no_such_series
from lookalike.storage.database import Connection
from lookalike.storage.reads import find_header
from lookalike.storage.values import Cut


def find_cut(
    connection: Connection,
    collection: int,
    settings: CollectionSettings,
    series_id: str,
    offset: int,
    length: int | None,
    names: list[str],
) -> tuple[Cut, list[str]]:
    """And the names of its channels. It stops at the series' end."""
    header = find_header(connection, collection, series_id)
    if header is None:
        raise no_such_series(series_id, settings.name)
    known = settings.channel_names(header.axes.names, header.channels)
    if unknown := [name for name in names if name not in known]:
        raise no_such_channel(unknown[0], known)
    if offset > header.length:
        raise InvalidInputError(
            f"offset {offset} is past the end of series {quoted(series_id)}, which has {header.length} samples"
        )
    stop = header.length if length is None else min(offset + length, header.length)
    return Cut(header, list(map(known.index, names or known)), offset, stop), names or known
