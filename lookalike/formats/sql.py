"""The rows of a query on the user's own PostgreSQL, read through a cursor in a read-only transaction."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import psycopg
import pyarrow as pa
from psycopg.conninfo import conninfo_to_dict

from lookalike.formats.listed_series import read_typed
from lookalike.formats.pieces import Piece, Reading
from lookalike.formats.tables.records import cell_text
from lookalike.model.errors import InvalidInputError

_CELLS_A_FETCH = 200_000
_FIRST_FETCH = 2000
_TYPES = {
    "float4": pa.float32(),
    "float8": pa.float64(),
    "bool": pa.bool_(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "timestamptz": pa.timestamp("us", "UTC"),
    "interval": pa.duration("us"),
    **dict.fromkeys(("int2", "int4", "int8"), pa.int64()),
}


def read_query(url: str, query: str, reading: Reading) -> list[Piece]:
    try:
        settings = conninfo_to_dict(url)
    except psycopg.Error:
        # libpq's message quotes the address, password and all.
        raise InvalidInputError("--from must be an address such as postgresql://USER@HOST/DATABASE") from None
    # An @ or / in a password that is not percent-encoded leaves pieces of it in other fields.
    if "@" in f"{settings.get('host')}{settings.get('port')}{settings.get('dbname')}".lstrip("@"):
        raise InvalidInputError("in the address that --from gives, write @ as %40 and / as %2F inside the password")
    try:
        with psycopg.connect(url, connect_timeout=settings.get("connect_timeout") or 10) as connection:
            connection.read_only, connection.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
            connection.execute("SET LOCAL extra_float_digits = 3; SET LOCAL DateStyle = ISO")
            cursors = count()

            def batches() -> Iterator[pa.RecordBatch]:
                return _fetched(connection.cursor(f"rows{next(cursors)}", withhold=False), query)

            first = next(batches(), None)
            if first is None:
                raise InvalidInputError("the query gives no rows")
            return read_typed(first.schema, batches, reading)
    except psycopg.Error as error:
        password = str(settings.get("password") or "\0")
        raise InvalidInputError(" ".join(str(error).split()).replace(password, "***")) from None


def _fetched(cursor: psycopg.ServerCursor[Any], query: str) -> Iterator[pa.RecordBatch]:
    with cursor:
        cursor.execute(query.strip().rstrip(";").encode())
        described = cursor.description or []
        kinds = [_type_of(cursor, column.type_code) for column in described]
        size = _FIRST_FETCH if any(map(pa.types.is_list, kinds)) else max(1, _CELLS_A_FETCH // max(1, len(kinds)))
        while rows := cursor.fetchmany(size):
            columns = [_array(cells, kind) for cells, kind in zip(zip(*rows, strict=True), kinds, strict=True)]
            yield pa.RecordBatch.from_arrays(columns, names=[column.name for column in described])


def _type_of(cursor: psycopg.ServerCursor[Any], code: int) -> pa.DataType:
    known = cursor.adapters.types.get(code)
    kind = _TYPES.get(known.name if known else "", pa.float64() if known and known.name == "numeric" else pa.string())
    return pa.list_(kind) if known and code == known.array_oid and kind != pa.string() else kind


def _array(cells: tuple[Any, ...], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        return pa.array([None if cell is None else cell_text(cell) for cell in cells], kind)
    try:
        return pa.array(cells, kind)
    except pa.ArrowException:
        return pa.array(map(_without_decimals, cells), kind)


def _without_decimals(cell: Any) -> Any:
    return list(map(_without_decimals, cell)) if isinstance(cell, list) else None if cell is None else float(cell)
