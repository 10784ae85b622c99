"""Profiles that were computed once, kept for the analyses that need them again."""

from lookalike.storage.archives import Arrays, pack_arrays, unpack_arrays
from lookalike.storage.database import Connection, prepared
from lookalike.storage.headers import Header
from lookalike.storage.keys import RECORDING_ID

_KEPT_BYTES = 4 << 30


def find_profile(connection: Connection, name: str) -> Arrays | None:
    statement = """
        UPDATE lookalike_profiles SET used = clock_timestamp() WHERE name = %s
        RETURNING data, set_config('synchronous_commit', 'off', true)
    """
    return next((unpack_arrays(data) for data, _ in prepared(connection, statement, (name,))), None)


def keep_profile(connection: Connection, name: str, collection: int, of: Header, arrays: Arrays) -> None:
    statement = """
        INSERT INTO lookalike_profiles (name, collection, series, recording, data)
        SELECT %s, id, %s, %s, %b FROM lookalike_collections WHERE id = %s FOR KEY SHARE
        ON CONFLICT (name) DO NOTHING
    """
    prepared(connection, statement, (name, of.id, of.recording, pack_arrays(arrays), collection))


def trim_profiles(connection: Connection) -> None:
    """Those of series that are gone, and those unused for longest once there are too many."""
    connection.execute(
        f"""
        DELETE FROM lookalike_profiles WHERE name = ANY(ARRAY(
            SELECT name FROM (
                SELECT name, collection, series, recording AS owner,
                       sum(octet_length(data)) OVER (ORDER BY used DESC) AS bytes
                FROM lookalike_profiles
            ) AS kept
            WHERE bytes > {_KEPT_BYTES} OR NOT EXISTS (
                SELECT FROM lookalike_series
                WHERE collection = kept.collection AND id = kept.series AND {RECORDING_ID} = owner
            )
        ))
        """
    )
