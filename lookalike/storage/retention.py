"""Dropping recordings' oldest samples.

A series' `kept_from` hides them from every read at once. Their chunks are deleted once they are wholly before it,
and no monitor could need them to replay.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from lookalike.model.collections import CollectionSettings
from lookalike.storage.bigints import Bigints
from lookalike.storage.chunks import CHUNK_SAMPLES, TIME_CHANNEL, read_chunks
from lookalike.storage.database import Connection, prepared
from lookalike.storage.headers import Header
from lookalike.storage.keys import RECORDING_ID, Keys
from lookalike.storage.reads import headers_of_keys

_FIRST_TIMES_READ, _TIMES_A_READ = 64, 1 << 21
_SERIES_A_READ = 1000


def retained(connection: Connection, settings: CollectionSettings, headers: Sequence[Header]) -> list[Header]:
    """With `kept_from` as the settings now have it. It never goes back, and the latest sample is always kept."""
    if not settings.has_retention:
        return list(headers)
    seconds, firsts = settings.keep_seconds, []
    for header in headers:
        kept = min(header.length - header.kept_from, settings.keep_samples or header.length)
        if seconds and header.axes.rate and not header.axes.timed:
            # 0.07 seconds at 100 Hz are 7 samples, though their product is a little more.
            kept = max(1, math.ceil(min(kept, seconds * header.axes.rate * (1 - 1e-15))))
        firsts.append(header.length - kept)
    if seconds and (timed := [number for number, header in enumerate(headers) if header.axes.timed]):
        spans = np.array([(headers[number].recording, firsts[number], headers[number].length) for number in timed])
        for number, first in zip(timed, _first_younger(connection, spans, seconds).tolist(), strict=True):
            firsts[number] = first
    return [header._replace(kept_from=first) for header, first in zip(headers, firsts, strict=True)]


def overgrown(connection: Connection, settings: CollectionSettings, keys: Keys) -> Iterator[Header]:
    """Those of the series that hold more than the settings keep, as `retained` gives them, without their metadata."""
    for start in range(0, len(keys) if settings.has_retention else 0, _SERIES_A_READ):
        headers = headers_of_keys(connection, keys[start : start + _SERIES_A_READ])
        for before, after in zip(headers, retained(connection, settings, headers), strict=True):
            if after.kept_from > before.kept_from:
                yield after._replace(metadata="{}")


def discard_dropped(connection: Connection, collection: int, ids: Sequence[str]) -> None:
    """Delete the chunks and annotations that these series have dropped. What another is deleting is left to it.

    A monitor that has yet to notice that its series was replaced may need all of the new one.
    """
    statement = f"""
        WITH series AS MATERIALIZED (
            SELECT owner, channels, kept_from, least(kept_from, (
                SELECT min(CASE WHEN recording <> owner THEN 0 WHEN error IS NULL THEN needs_from END)
                FROM lookalike_monitors WHERE collection = %(in)s AND series = wanted AND NOT deleted
            )) AS needed_from
            FROM unnest(%(ids)b::text[]) AS wanted, LATERAL (
                SELECT {RECORDING_ID} AS owner, channels, kept_from FROM lookalike_series
                WHERE collection = %(in)s AND id = wanted OFFSET 0
            ) AS found WHERE kept_from > 0
        ), marks AS (
            DELETE FROM lookalike_annotations WHERE ctid = ANY(ARRAY(
                SELECT place FROM series, LATERAL (
                    SELECT ctid AS place FROM lookalike_annotations
                    WHERE recording = owner AND start < kept_from AND start + length <= kept_from FOR UPDATE SKIP LOCKED
                ) AS mark
            ))
        )
        DELETE FROM lookalike_chunks WHERE ctid = ANY(ARRAY(
            SELECT place FROM series, generate_series({TIME_CHANNEL}, channels - 1) AS own, LATERAL (
                SELECT ctid AS place FROM lookalike_chunks
                WHERE recording = owner AND channel = own AND number < needed_from / {CHUNK_SAMPLES}
                FOR UPDATE SKIP LOCKED
            ) AS chunk
        ))
    """
    if ids:
        prepared(connection, statement, {"in": collection, "ids": list(ids)})


def discard_replayed(connection: Connection) -> None:
    """Delete what was kept only for monitors that have since moved on, or ended."""
    statement = """
        SELECT collection, array_agg(DISTINCT series) FROM lookalike_monitors monitor
        WHERE (SELECT kept_from FROM lookalike_series WHERE collection = monitor.collection AND id = monitor.series) > 0
        GROUP BY collection
    """
    for collection, ids in connection.execute(statement).fetchall():
        discard_dropped(connection, collection, ids)


def trim_unpublished(connection: Connection, collection: int, settings: CollectionSettings, keys: Keys) -> None:
    """For series that nobody else sees yet, so that they can keep their keys."""
    if headers := list(overgrown(connection, settings, keys)):
        statement = """
            UPDATE lookalike_series AS series SET kept_from = given.kept_from
            FROM unnest(%b, %b) AS given (key, kept_from) WHERE series.key = given.key
        """
        connection.execute(statement, [Bigints(each) for each in np.array([(h.key, h.kept_from) for h in headers]).T])
        discard_dropped(connection, collection, [header.id for header in headers])


def _first_younger(connection: Connection, spans: Keys, seconds: float) -> Keys:
    """In each (recording, start, stop), the first sample that is less than so much older than the last.

    It reads on from the start, ever further, so it costs about as much as the samples that it passes.
    """
    recordings, starts, stops = spans.T.copy()
    clocks = np.full(len(spans), TIME_CHANNEL)
    latest = read_chunks(connection, recordings, clocks, stops - 1, stops)
    unsettled, step = np.arange(len(spans)), _FIRST_TIMES_READ
    while len(unsettled):
        sizes = np.minimum(stops[unsettled] - starts[unsettled], min(step, _TIMES_A_READ // len(unsettled) + 1))
        own = starts[unsettled]
        times = read_chunks(connection, recordings[unsettled], clocks[unsettled], own, own + sizes)
        old = np.add.reduceat(
            latest[unsettled].repeat(sizes) - times >= seconds, sizes.cumsum() - sizes, dtype=np.int64
        )
        starts[unsettled] += old
        unsettled, step = unsettled[old == sizes], 8 * step
    return np.asarray(starts)
