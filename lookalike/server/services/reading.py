"""Getting, listing, counting and plotting series."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.index.segment import count_bits
from lookalike.index.view import View
from lookalike.model.collections import CollectionSettings
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_REPLY_BYTES
from lookalike.model.recordings import GetOverview, Overview
from lookalike.model.samples import Annotation
from lookalike.model.series import Count, CountSeries, GetSeries, ListSeries, Page, Series
from lookalike.server.context import Context
from lookalike.server.cuts import find_cut, kept_part
from lookalike.server.replicas import Indexes
from lookalike.server.replies import as_given
from lookalike.storage import reads
from lookalike.storage.annotations import annotations_over
from lookalike.storage.catalog import find_collection
from lookalike.storage.chunks import TIME_CHANNEL
from lookalike.storage.database import Connection
from lookalike.storage.values import Cut, read_cuts, read_times

_PAGE_BYTES = 16 << 20
_OVERVIEW_VALUES_A_READ = 1 << 21


def get_series(context: Context, request: GetSeries) -> Series:
    def read(connection: Connection) -> Series:
        settings, cut, _ = _named_cut(connection, request)
        return _with_values(connection, settings, [cut])[0]

    return context.database.read_snapshot(read)


def list_series(context: Context, request: ListSeries) -> Page:
    def read(connection: Connection) -> Page:
        collection = find_collection(connection, request.collection)
        if request.only_ids:
            ids = reads.list_ids(connection, collection.id, request.filter, request.cursor or "", request.limit + 1)
            return Page(ids=ids[: request.limit], cursor=ids[-2] if len(ids) > request.limit else None)
        headers, more = reads.list_headers(
            connection, collection.id, request.filter, request.cursor or "", request.limit, _PAGE_BYTES
        )
        cuts = [kept_part(header, range(header.channels)) for header in headers]
        if request.with_values:
            fitting = sum(total <= _PAGE_BYTES for total in accumulate(header.nbytes for header in headers)) or 1
            series, more = _with_values(connection, collection.settings, cuts[:fitting]), more or fitting < len(cuts)
        else:
            series = [Series.model_validate(_describe(collection.settings, cut)) for cut in cuts]
        return Page(series=series, cursor=series[-1].id if more else None)

    return context.database.read_snapshot(read)


def count_series(context: Context, request: CountSeries) -> Count:
    def read(connection: Connection) -> int:
        collection = find_collection(connection, request.collection)
        return reads.count_series(connection, collection.id, request.filter) if request.filter else collection.size

    def from_masks(indexes: Indexes) -> int:
        """The index remembers which series pass a filter, for searches too."""
        if (replica := indexes.series) is None or indexes.sharded:
            return context.database.read(read)

        def count(connection: Connection, view: View) -> int:
            masks = replica.attributes.masks(connection, view, request.filter or {})
            return sum(count_bits(part.alive & mask) for part, mask in zip(view.parts, masks, strict=True))

        return replica.in_snapshot(count)

    return Count(
        count=context.replicas.run(request.collection, from_masks) if request.filter else context.database.read(read)
    )


def get_overview(context: Context, request: GetOverview) -> Overview:
    def read(connection: Connection) -> Overview:
        settings, cut, names = _named_cut(connection, request)
        buckets = min(request.points, cut.stop - cut.start)
        _check_size(16 * buckets * len(names))
        offsets = cut.start + np.arange(buckets) * (cut.stop - cut.start) // max(buckets, 1)
        extremes = np.full((2, buckets, len(names)), np.nan)
        step = max(1, _OVERVIEW_VALUES_A_READ // len(names))
        for start in range(cut.start, cut.stop, step):
            (values,) = read_cuts(connection, settings, [cut._replace(start=start, stop=min(start + step, cut.stop))])
            touched = slice(np.searchsorted(offsets, start, "right") - 1, np.searchsorted(offsets, start + len(values)))
            for known, extreme in zip(extremes[:, touched], (np.fmin, np.fmax), strict=True):
                extreme(known, extreme.reduceat(values, np.maximum(offsets[touched] - start, 0)), out=known)
        times = read_times(connection, settings, [(cut.header, offset) for offset in offsets.tolist()])
        stretch = (cut.header.recording, cut.start, cut.stop)
        marks = annotations_over(connection, [stretch])[0] if request.with_annotations and buckets else []
        return Overview(
            offsets=offsets.tolist(),
            times=None if None in times else np.array(times),
            channels=names,
            minimum=as_given(extremes[0]),
            maximum=as_given(extremes[1]),
            annotations=_one_a_bucket(marks, offsets),
        )

    return context.database.read_snapshot(read)


def _one_a_bucket(marks: list[dict[str, Any]], offsets: NDArray[Any]) -> list[Annotation]:
    buckets = np.searchsorted(offsets, [mark["offset"] for mark in marks], "right").tolist()
    longest: dict[tuple[int, str], int] = {}
    for number, (bucket, mark) in enumerate(zip(buckets, marks, strict=True)):
        # Spans that began before the stretch are in no bucket, and all stay.
        place = (bucket or -number, mark["label"])
        if mark["length"] > marks[longest.setdefault(place, number)]["length"]:
            longest[place] = number
    return [Annotation.model_validate(marks[number]) for number in sorted(longest.values())]


def _named_cut(connection: Connection, request: GetSeries) -> tuple[CollectionSettings, Cut, list[str]]:
    collection = find_collection(connection, request.collection)
    place = (request.id, request.offset, request.length, request.channels, isinstance(request, GetOverview))
    return collection.settings, *find_cut(connection, collection.id, collection.settings, *place)


def _check_size(size: int) -> None:
    if size > MAX_REPLY_BYTES:
        raise LimitExceededError(
            f"the reply would have {size} bytes; the limit is {MAX_REPLY_BYTES}. Read a stretch at a time"
        )


def _describe(settings: CollectionSettings, cut: Cut) -> dict[str, Any]:
    header, axes = cut.header, cut.header.axes
    names = settings.channel_names(axes.names, header.channels)
    return {
        "id": header.id,
        "length": header.length,
        "kept_from": header.kept_from,
        "metadata": orjson.loads(header.metadata),
        "offset": cut.start,
        "channels": [names[channel] for channel in cut.channels],
        "rate": None if axes.timed else axes.rate,
        "start": axes.start,
        "annotations": [],
    }


def _with_values(connection: Connection, settings: CollectionSettings, cuts: Sequence[Cut]) -> list[Series]:
    _check_size(
        sum(
            header._replace(kept_from=start, length=stop, channels=len(own)).nbytes for header, own, start, stop in cuts
        )
    )
    timed = [cut._replace(channels=[TIME_CHANNEL]) for cut in cuts if cut.header.axes.timed]
    times = iter(read_cuts(connection, settings, timed))
    annotations = annotations_over(connection, [(cut.header.recording, cut.start, cut.stop) for cut in cuts])
    return [
        Series.model_validate(
            _describe(settings, cut)
            | {
                "values": as_given(values),
                "timestamps": next(times)[:, 0] if cut.header.axes.timed else None,
                "annotations": marks,
            }
        )
        for cut, values, marks in zip(cuts, read_cuts(connection, settings, cuts), annotations, strict=True)
    ]
