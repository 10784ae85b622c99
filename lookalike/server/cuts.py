"""Finding the stretch of a series that a request names."""

from collections.abc import Sequence

from lookalike.model.collections import CollectionSettings
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.server.checks import no_such_channel, no_such_series
from lookalike.storage.database import Connection
from lookalike.storage.headers import Header
from lookalike.storage.reads import find_header
from lookalike.storage.values import Cut


def find_cut(
    connection: Connection,
    collection: int,
    settings: CollectionSettings,
    series_id: str,
    offset: int | None,
    length: int | None,
    names: list[str],
    may_be_dropped: bool = False,
) -> tuple[Cut, list[str]]:
    """And the names of its channels. It is clipped to the samples that the series has kept."""
    header = find_header(connection, collection, series_id)
    if header is None:
        raise no_such_series(series_id, settings.name)
    known = settings.channel_names(header.axes.names, header.channels)
    if unknown := [name for name in names if name not in known]:
        raise no_such_channel(unknown[0], known)
    offset = header.kept_from if offset is None else offset
    if offset > header.length:
        raise InvalidInputError(
            f"offset {offset} is past the end of series {quoted(series_id)}, which has {header.length} samples"
        )
    stop = header.length if length is None else min(offset + length, header.length)
    if offset < header.kept_from >= stop and length != 0 and not may_be_dropped:
        raise dropped(header)
    start, stop = max(offset, header.kept_from), max(stop, header.kept_from)
    return Cut(header, list(map(known.index, names or known)), start, stop), names or known


def kept_part(header: Header, channels: Sequence[int]) -> Cut:
    return Cut(header, channels, header.kept_from, header.length)


def dropped(header: Header) -> InvalidInputError:
    return InvalidInputError(
        f"retention has dropped the samples of series {quoted(header.id)} before offset {header.kept_from}"
    )
