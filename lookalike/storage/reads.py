"""Reading series, and asking about their metadata."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from lookalike.storage.conditions import field_sql, filter_sql
from lookalike.storage.database import Connection, one_row, prepared
from lookalike.storage.headers import HEADER_COLUMNS, Header, parse_header
from lookalike.storage.keys import GATHERED_KEYS, IN_RANGES, RECORDING_ID, Keys, Ranges, unpack_keys

# A FROM clause for the rows of an array of ids. OFFSET 0 keeps the planner on one index lookup for each.
WITH_IDS = """
    unnest(%b::text[]) AS wanted,
    LATERAL (SELECT key, id, metadata FROM lookalike_series WHERE collection = %s AND id = wanted OFFSET 0) AS series
"""


def find_header(connection: Connection, collection: int, series_id: str) -> Header | None:
    statement = f"SELECT {HEADER_COLUMNS} FROM lookalike_series WHERE collection = %s AND id = %s"
    return next(map(parse_header, prepared(connection, statement, (collection, series_id))), None)


def find_headers(connection: Connection, collection: int, ids: Sequence[str]) -> dict[str, Header]:
    """For those of the ids that are there, without their metadata."""
    statement = f"""
        SELECT coalesce(json_agg(json_build_array(
            key, {RECORDING_ID}, id, length, channels, item_bytes, '{{}}', axes::text, kept_from)), '[]')::text
        FROM json_array_elements_text(%s::json) AS wanted,
        LATERAL (SELECT * FROM lookalike_series WHERE collection = %s AND id = wanted OFFSET 0) AS series
    """
    ((rows,),) = prepared(connection, statement, (orjson.dumps(ids).decode(), collection))
    return {header.id: header for header in map(parse_header, orjson.loads(rows))}


def headers_of_keys(connection: Connection, keys: Keys) -> list[Header]:
    statement = f"SELECT {HEADER_COLUMNS} FROM lookalike_series WHERE key = ANY(%b::bigint[])"
    found = {row[0]: parse_header(row) for row in prepared(connection, statement, (keys.tolist(),))}
    return [found[key] for key in keys.tolist()]


def outlines_of_keys(connection: Connection, keys: Keys) -> list[tuple[int, int, int, int, str, int]]:
    """The key, recording, length, channels, axes (as JSON) and first kept offset of each, in any order."""
    statement = f"""
        SELECT key, {RECORDING_ID}, length, channels, axes::text, kept_from
        FROM lookalike_series WHERE key = ANY(%b::bigint[])
    """
    return connection.execute(statement, (keys.tolist(),), binary=True).fetchall()


def keys_by_id(connection: Connection, keys: Keys) -> Keys:
    """The same keys, in the order of their series' ids."""
    statement = """
        SELECT coalesce(string_agg(int8send(key), '' ORDER BY id), '')
        FROM lookalike_series WHERE key = ANY(%b::bigint[])
    """
    return unpack_keys(prepared(connection, statement, (keys.tolist(),))[0][0])


def list_headers(
    connection: Connection,
    collection: int,
    filter: dict[str, Any] | None,
    after: str,
    limit: int,
    most_bytes: int,
) -> tuple[list[Header], bool]:
    """The next series by id, as far as their metadata fits `most_bytes`, and whether more follow."""
    condition = filter_sql(filter)
    statement = f"""
        SELECT * FROM (
            SELECT *, sum(octet_length(metadata)) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING)
                      AS bytes_before
            FROM (SELECT {HEADER_COLUMNS} FROM lookalike_series
                  WHERE collection = %s AND id > %s AND ({condition.text}) ORDER BY id LIMIT %s) AS page
        ) AS sized WHERE coalesce(bytes_before, 0) < %s ORDER BY id
    """
    rows = connection.execute(statement, (collection, after, *condition.parameters, limit + 1, most_bytes))
    headers = [parse_header(row[:-1]) for row in rows]
    # One series more than fits was asked for, to learn whether there is one.
    more = len(headers) > limit or sum(len(header.metadata.encode()) for header in headers[:-1]) >= most_bytes
    return (headers[:-1] if more else headers), more


def list_ids(
    connection: Connection, collection: int, filter: dict[str, Any] | None, after: str, limit: int
) -> list[str]:
    condition = filter_sql(filter)
    statement = f"""
        SELECT id FROM lookalike_series WHERE collection = %s AND id > %s AND ({condition.text}) ORDER BY id LIMIT %s
    """
    rows = connection.execute(statement, (collection, after, *condition.parameters, limit), binary=True).fetchall()
    return [series_id for (series_id,) in rows]


def count_series(connection: Connection, collection: int, filter: dict[str, Any]) -> int:
    condition = filter_sql(filter)
    statement = f"SELECT count(*) FROM lookalike_series WHERE collection = %s AND ({condition.text})"
    return int(one_row(connection, statement, (collection, *condition.parameters))[0])


def keys_in_collection(connection: Connection, collection: int, filter: dict[str, Any] | None = None) -> Keys:
    condition = filter_sql(filter)
    statement = f"SELECT {GATHERED_KEYS} FROM lookalike_series WHERE collection = %s AND ({condition.text})"
    return np.sort(unpack_keys(one_row(connection, statement, (collection, *condition.parameters))[0]))


def keys_in_ranges(connection: Connection, ranges: Ranges, filter: dict[str, Any] | None = None) -> Keys:
    condition = filter_sql(filter)
    statement = f"SELECT {GATHERED_KEYS} FROM {IN_RANGES} WHERE {condition.text}"
    return unpack_keys(one_row(connection, statement, (*ranges, *condition.parameters))[0])


def keys_by_value(connection: Connection, ranges: Ranges, field: str) -> list[tuple[Any, Keys]]:
    """Each value that a metadata field has in some ranges (None if missing), with the keys that have it."""
    value = field_sql(field)
    statement = f"SELECT coalesce({value.text}, 'null')::text, {GATHERED_KEYS} FROM {IN_RANGES} GROUP BY 1"
    rows = connection.execute(statement, (*value.parameters, *ranges), binary=True)
    return [(orjson.loads(text), unpack_keys(keys)) for text, keys in rows]


def keys_of_ids(connection: Connection, collection: int, ids: Sequence[str]) -> dict[str, int]:
    """For those of the ids that are there."""
    return dict(prepared(connection, f"SELECT id, key FROM {WITH_IDS}", (list(ids), collection)))
