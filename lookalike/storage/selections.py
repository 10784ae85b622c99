"""Reading many whole series for an analysis. Use these inside a snapshot."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.model.collections import CollectionSettings
from lookalike.storage.conditions import field_sql, filter_sql
from lookalike.storage.database import Connection, one_row
from lookalike.storage.fetch import values_of
from lookalike.storage.keys import RECORDING_ID, Keys

_VALUES_A_READ = 1 << 21


class Size(NamedTuple):
    series: int
    shortest: int
    longest: int
    samples: int


class Members(NamedTuple):
    """In the order of the ids that were given, or else by id."""

    ids: list[str]
    keys: Keys
    recordings: Keys
    values: list[Any]  # of a metadata field; None where it is missing
    item_bytes: int


class Selection(NamedTuple):
    collection: int
    ids: Sequence[str]
    filter: dict[str, Any] | None = None

    def size(self, connection: Connection) -> Size:
        source, parameters = self._rows()
        statement = f"""
            SELECT count(*), coalesce(min(kept), 0), coalesce(max(kept), 0), coalesce(sum(kept), 0)::bigint
            FROM (SELECT length - kept_from AS kept FROM {source}) AS chosen
        """
        return Size(*one_row(connection, statement, parameters))

    def members(self, connection: Connection, field: str | None = None) -> Members:
        source, parameters = self._rows()
        value = field_sql(field) if field else None
        statement = f"""
            SELECT id, key, {RECORDING_ID}, item_bytes, ({value.text if value else "NULL"})::text
            FROM {source} ORDER BY {"place" if self.ids else "id"}
        """
        rows = connection.execute(
            statement, (*(value.parameters if value else ()), *parameters), binary=True
        ).fetchall()
        ids, keys, recordings, item_bytes, texts = zip(*rows, strict=True) if rows else [()] * 5
        values = [text and orjson.loads(text) for text in texts]
        return Members(
            list(ids), np.array(keys, np.int64), np.array(recordings, np.int64), values, max(item_bytes, default=8)
        )

    def _rows(self) -> tuple[str, tuple[Any, ...]]:
        if self.ids:
            return (
                """unnest(%b::text[]) WITH ORDINALITY AS given (wanted, place),
                LATERAL (SELECT * FROM lookalike_series WHERE collection = %s AND id = wanted OFFSET 0) AS series""",
                (list(self.ids), self.collection),
            )
        condition = filter_sql(self.filter)
        return f"lookalike_series WHERE collection = %s AND ({condition.text})", (
            self.collection,
            *condition.parameters,
        )


def read_block(
    connection: Connection, settings: CollectionSettings, members: Members, channels: Sequence[int]
) -> NDArray[Any]:
    """(series, length, channels), from a collection with a length."""
    length = settings.length or 0
    size = length * settings.channel_count
    block = np.empty((len(members.keys), length, len(channels)), f"<f{members.item_bytes}")
    order = np.argsort(members.keys)
    statement = "SELECT data FROM lookalike_series WHERE key = ANY(%b::bigint[]) ORDER BY key"
    for start in range(0, len(order), step := max(1, _VALUES_A_READ // size)):
        rows = order[start : start + step]
        data = connection.execute(statement, (members.keys[rows].tolist(),), binary=True).fetchall()
        block[rows] = values_of([each for (each,) in data], size).reshape(len(rows), length, -1)[:, :, channels]
    return block
