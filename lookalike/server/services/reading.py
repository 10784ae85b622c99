"""Getting, listing and counting series."""

from itertools import accumulate
from typing import Any

import orjson
from numpy.typing import NDArray

from lookalike.model.series import Count, CountSeries, GetSeries, ListSeries, Page, Series
from lookalike.server.checks import no_such_series
from lookalike.server.context import Context
from lookalike.storage import reads
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection

_PAGE_BYTES = 16 << 20


def get_series(context: Context, request: GetSeries) -> Series:
    def read(connection: Connection) -> Series:
        header = reads.find_header(connection, find_collection(connection, request.collection).id, request.id)
        if header is None:
            raise no_such_series(request.id, request.collection)
        return _series(header, reads.read_values(connection, [header])[0])

    return context.database.read_snapshot(read)


def list_series(context: Context, request: ListSeries) -> Page:
    def read(connection: Connection) -> Page:
        collection = find_collection(connection, request.collection)
        headers, more = reads.list_headers(
            connection, collection.id, request.filter, request.cursor or "", request.limit, _PAGE_BYTES
        )
        if request.with_values:
            fitting = sum(total <= _PAGE_BYTES for total in accumulate(header.nbytes for header in headers)) or 1
            headers, more = headers[:fitting], more or fitting < len(headers)
            series = list(map(_series, headers, reads.read_values(connection, headers)))
        else:
            series = [_series(header, None) for header in headers]
        return Page(series=series, cursor=series[-1].id if more else None)

    return context.database.read_snapshot(read)


def count_series(context: Context, request: CountSeries) -> Count:
    def read(connection: Connection) -> int:
        collection = find_collection(connection, request.collection)
        return reads.count_series(connection, collection.id, request.filter) if request.filter else collection.size

    return Count(count=context.database.read(read))


def as_given(values: NDArray[Any]) -> NDArray[Any]:
    """(length, channels), or (length) for one channel."""
    return values[:, 0] if values.shape[1] == 1 else values


def _series(header: reads.Header, values: NDArray[Any] | None) -> Series:
    return Series(
        id=header.id,
        length=header.length,
        metadata=orjson.loads(header.metadata),
        values=None if values is None else as_given(values),
    )
