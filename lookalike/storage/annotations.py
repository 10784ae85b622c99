"""Labelled points and spans."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from lookalike.model.documents import dump_json
from lookalike.model.samples import NewAnnotation
from lookalike.storage.conditions import filter_sql
from lookalike.storage.database import Connection, one_row
from lookalike.storage.keys import Keys, unpack_keys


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
        SELECT place, start, length, label, metadata::text
        FROM unnest(%b::bigint[], %b::bigint[], %b::bigint[]) WITH ORDINALITY AS stretch (owner, low, high, place),
        LATERAL (SELECT * FROM lookalike_annotations WHERE recording = owner AND start >= low AND start < high
                 UNION ALL
                 SELECT * FROM (SELECT * FROM lookalike_annotations
                                WHERE recording = owner AND length > 0 AND start + length > low OFFSET 0) AS unfinished
                 WHERE start < low
                 OFFSET 0) AS overlapping
        ORDER BY place, start, length, label
    """
    found: list[list[dict[str, Any]]] = [[] for _ in stretches]
    if stretches:
        columns = list(map(list, zip(*stretches, strict=True)))
        for place, start, length, label, metadata in connection.execute(statement, columns, binary=True).fetchall():
            found[place - 1].append(
                {"offset": start, "length": length, "label": label, "metadata": orjson.loads(metadata)}
            )
    return found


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
