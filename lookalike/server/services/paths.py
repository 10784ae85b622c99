"""Which paths pass through a region."""

import numpy as np
import orjson

from lookalike.index.paths.passing import Region, find_passes
from lookalike.index.recordings.shelf import Shelf
from lookalike.index.segment import unpack_mask
from lookalike.index.sifters.paths import EVERYWHERE
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.limits import MAX_RESULTS
from lookalike.model.paths import FindPassing, Passing
from lookalike.server.context import Context
from lookalike.server.path_replica import PathReplica
from lookalike.server.replies import Budget
from lookalike.storage.database import Connection
from lookalike.storage.reads import headers_of_keys, keys_by_id


def passing_through(context: Context, request: FindPassing) -> Passing:
    return context.replicas.run(
        request.collection,
        lambda indexes: indexes.recordings.in_snapshot(lambda *state: _find(request, indexes.recordings, *state)),
    )


def _find(request: FindPassing, replica: PathReplica, connection: Connection, shelf: Shelf) -> Passing:
    settings, channels = replica.settings, len(request.low)
    held = [settings.channel_count] if settings.channels or settings.length else np.unique(shelf.recordings["channels"])
    if len(held) and channels not in held:
        raise InvalidInputError(
            f"the box has {channels} coordinate{'s' * (channels > 1)}; the series of collection "
            f"{quoted(settings.name)} have {' or '.join(map(str, held))}"
        )
    admitted = np.ones(shelf.live, np.bool_)
    if shelf.live and request.filter:
        admitted = unpack_mask(replica.attributes.masks(connection, shelf, request.filter)[0], shelf.live)
    low, high = (
        np.nan_to_num(np.array([*corner, time], np.float64), nan=side * EVERYWHERE).clip(-EVERYWHERE, EVERYWHERE)
        for corner, time, side in ((request.low, request.since, -1), (request.high, request.until, 1))
    )
    atlas, region = (
        replica.atlas(connection, shelf, channels),
        Region(low, high, request.samples_only, settings.max_gap),
    )
    passes, boxes, samples_read = find_passes(shelf, atlas, admitted, region, replica.reader(connection))

    keys = shelf.recordings["key"][passes.slots]
    headers = headers_of_keys(connection, keys_by_id(connection, keys)[: request.limit or MAX_RESULTS])
    Budget().spend(len(headers), sum(len(header.id) + len(header.metadata) for header in headers))
    facts = dict(zip(keys.tolist(), zip(*(column.tolist() for column in passes[1:]), strict=True), strict=True))
    paths = [
        {"id": header.id, "metadata": orjson.loads(header.metadata)}
        | dict(zip(("offset", "entered", "left"), facts[header.key], strict=True))
        for header in headers
    ]
    stats = {"series": shelf.live, "boxes": boxes, "samples_read": samples_read}
    return Passing.model_validate(
        {"paths": paths, "truncated": len(keys) > len(paths), "version": shelf.version, "stats": stats}
    )
