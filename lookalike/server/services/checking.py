"""Comparing this server's indexes of a collection with its rows."""

import numpy as np

from lookalike.index.recordings.shelf import Shelf
from lookalike.index.segment import encode, take_codes, unpack_mask
from lookalike.index.space import Space
from lookalike.index.view import View
from lookalike.model.checks import CheckIndex, IndexCheck
from lookalike.model.search import Search
from lookalike.server.context import Context
from lookalike.server.replicas import Indexes
from lookalike.server.services.searching import search
from lookalike.storage.catalog import CollectionRow, find_collection
from lookalike.storage.database import Connection
from lookalike.storage.fetch import fetch, values_of
from lookalike.storage.health import lengths_of_series
from lookalike.storage.keys import NO_KEYS, Keys

_SAMPLED_VALUES = 1 << 23
_VALUES_A_READ = 1 << 20


def check_index(context: Context, request: CheckIndex) -> IndexCheck:
    def check(indexes: Indexes) -> IndexCheck:
        if not (series := indexes.series):
            return indexes.recordings.in_snapshot(check_shelf)
        if indexes.sharded:
            # A search answers only if the shards hold as many series as the database.
            query = np.random.default_rng(0).normal(size=(series.space.length, series.space.channels))
            result = search(context, Search(collection=request.collection, query=query, max_distance=0))
            return IndexCheck(version=result.version, series=result.stats.series)
        found = series.in_snapshot(lambda connection, view: check_view(connection, view, series.space))
        if indexes.recordings.state:
            found.problems += indexes.recordings.in_snapshot(check_shelf).problems
        return found

    def check_view(connection: Connection, view: View, space: Space) -> IndexCheck:
        collection = find_collection(connection, request.collection)
        stored, _ = lengths_of_series(connection, collection.id)
        held = np.concatenate([NO_KEYS, *(each.keys[unpack_mask(alive, len(each))] for each, alive, _ in view.parts)])
        keys = np.intersect1d(stored, held)
        if not request.full and len(keys) > (most := _SAMPLED_VALUES // max(space.size, 256)):
            keys = np.sort(np.random.default_rng().choice(keys, most, replace=False))
        unlike = _count_unlike(connection, collection, view, space, keys)
        problems = _problems("search", held, stored, unlike)
        return IndexCheck(version=view.version, series=len(stored), compared=len(keys), problems=problems)

    def check_shelf(connection: Connection, shelf: Shelf) -> IndexCheck:
        stored, lengths = lengths_of_series(connection, find_collection(connection, request.collection).id)
        _, here, there = np.intersect1d(shelf.recordings["key"], stored, return_indices=True)
        unlike = int((shelf.recordings["length"][here] != lengths[there]).sum())
        problems = _problems("match", shelf.recordings["key"], stored, unlike)
        return IndexCheck(version=shelf.version, series=len(stored), problems=problems)

    return context.replicas.run(request.collection, check)


def _count_unlike(connection: Connection, collection: CollectionRow, view: View, space: Space, keys: Keys) -> int:
    unlike, step = 0, max(1, min(_VALUES_A_READ // space.size, 4096))
    for some in (keys[start : start + step] for start in range(0, len(keys), step)):
        _, data = fetch(connection, collection.id, view.token, some)
        fresh = encode(space, some, values_of(data, space.size)).segment.codes
        for segment, _, _ in view.parts:
            slots, places = segment.slots_of(some)
            ours, theirs = take_codes(segment.codes, slots), take_codes(fresh, places)
            # Another processor may have saved the index, and have rounded a half the other way.
            steps = np.abs(ours.values.astype(np.int16) - theirs.values).max(axis=2)
            shifts = sum(np.abs(ours.scales[name] - theirs.scales[name]) for name in ("origin", "step"))
            unlike += int((~((steps <= 1) & (shifts <= 1e-6 * theirs.scales["step"]))).any(axis=1).sum())
    return unlike


def _problems(index: str, held: Keys, stored: Keys, unlike: int) -> list[str]:
    shared = len(np.intersect1d(held, stored))
    counts = {
        "lacks {:,} of the stored series": len(stored) - shared,
        "holds {:,} series that the database does not": len(held) - shared,
        "differs from the database in {:,} series": unlike,
    }
    return [f"the index for {index} {text.format(count)}" for text, count in counts.items() if count]
