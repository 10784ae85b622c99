"""Labelled points and spans."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from lookalike.model.documents import dump_json
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_REPLY_BYTES
from lookalike.model.samples import NewAnnotation
from lookalike.storage.conditions import filter_sql
from lookalike.storage.database import Connection, one_row, prepared
from lookalike.storage.keys import Keys, unpack_keys

# What one takes as Python objects on its way into a reply.
_ANNOTATION_BYTES = 1000
# PostgreSQL spells numbers out in full, so 4 KiB of metadata can come to this.
_LARGEST_BYTES = 1 << 20


def add_annotations(connection: Connection, by_recording: Mapping[int, Sequence[NewAnnotation]]) -> None:
    rows = {
        (recording, each.offset, each.length, each.label): dump_json(each.metadata or {}).decode()
        for recording, annotations in by_recording.items()
        for each in annotations
    }
    if rows:
        statement = """
            INSERT INTO lookalike_annotations (recording, start, length, label, metadata)
            SELECT * FROM unnest(%b::bigint[], %b::bigint[], %b::bigint[], %b::text[], %b::text[]::jsonb[])
            ON CONFLICT (recording, start, length, label) DO UPDATE SET metadata = excluded.metadata
        """
        connection.execute(statement, [*map(list, zip(*rows, strict=True)), list(rows.values())])


def remove_annotations(connection: Connection, recording: int) -> None:
    connection.execute("DELETE FROM lookalike_annotations WHERE recording = %s", (recording,))


def annotations_over(connection: Connection, stretches: Sequence[tuple[int, int, int]]) -> list[list[dict[str, Any]]]:
    """For each (recording, start, stop), those that overlap it, in order."""
    statement = """
        SELECT place, start, length, label, metadata::text,
               sum(%s + octet_length(metadata::text)) OVER (ROWS UNBOUNDED PRECEDING) AS size
        FROM unnest(%b::bigint[], %b::bigint[], %b::bigint[]) WITH ORDINALITY AS stretch (owner, low, high, place),
        LATERAL (SELECT * FROM lookalike_annotations WHERE recording = owner AND start >= low AND start < high
                 UNION ALL
                 SELECT span.* FROM generate_series(1, 8) AS digits,
                 LATERAL (SELECT * FROM lookalike_annotations
                          WHERE recording = owner AND length > 0 AND length(to_hex(length)) = digits
                          AND start > low - (1::bigint << 4 * digits) AND start < low OFFSET 0) AS span
                 WHERE start + length > low
                 OFFSET 0) AS overlapping
    """
    found: list[list[tuple[int, int, str, str]]] = [[] for _ in stretches]
    columns = [[stretch[column] for stretch in stretches] for column in range(3)]
    # One row past the limit is enough to refuse the reply.
    statement = f"SELECT * FROM ({statement}) AS sized WHERE size <= %s LIMIT %s"
    limits = (MAX_REPLY_BYTES + _LARGEST_BYTES, MAX_REPLY_BYTES // _ANNOTATION_BYTES + 1)
    for place, start, length, label, metadata, size in prepared(
        connection, statement, (_ANNOTATION_BYTES, *columns, *limits)
    ):
        if size > MAX_REPLY_BYTES:
            raise LimitExceededError(f"the reply's annotations would pass the limit of {MAX_REPLY_BYTES} bytes")
        found[place - 1].append((start, length, label, metadata))
    return [
        [
            {"offset": start, "length": length, "label": label, "metadata": orjson.loads(metadata)}
            for start, length, label, metadata in sorted(own)
        ]
        for own in found
    ]


def annotated_stretches(connection: Connection, recordings: Keys, filter: dict[str, Any]) -> tuple[Keys, Keys, Keys]:
    """The recording, start and stop of each annotation that passes a filter on its `label` and its metadata."""
    condition = filter_sql(filter)
    statement = f"""
        SELECT coalesce(string_agg(int8send(recording) || int8send(start) || int8send(stop), ''), '')
        FROM (SELECT recording, start, start + greatest(length, 1) AS stop, label AS id,
                     metadata || jsonb_build_object('label', label) AS metadata
              FROM lookalike_annotations WHERE recording = ANY(%b::bigint[])) AS annotation
        WHERE {condition.text}
    """
    packed = one_row(connection, statement, (np.unique(recordings).tolist(), *condition.parameters))[0]
    owners, starts, stops = unpack_keys(packed).reshape(-1, 3).T
    return owners, starts, stops
