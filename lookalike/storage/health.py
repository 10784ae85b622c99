"""What `lookalike doctor` asks of the database. Nothing here writes."""

from lookalike import migrations
from lookalike.storage.database import Connection, one_row
from lookalike.storage.keys import GATHERED_KEYS, Keys, unpack_keys

# With any of these off, a power cut can take back an acknowledged write.
_DURABILITY = ["fsync", "synchronous_commit", "full_page_writes"]


def settings_that_are_off(connection: Connection) -> list[str]:
    """Of those that durability and bounded size depend on."""
    statement = "SELECT name FROM pg_settings WHERE name = ANY(%s) AND setting = 'off' ORDER BY name"
    return [name for (name,) in connection.execute(statement, ([*_DURABILITY, "autovacuum"],))]


def describe_server(connection: Connection) -> tuple[str, int, bool]:
    """Its version, the database's bytes, and whether it takes writes."""
    version, size, read_only = one_row(
        connection,
        "SELECT current_setting('server_version'), pg_database_size(current_database()),"
        " current_setting('transaction_read_only')",
    )
    return version.split()[0], size, read_only == "off"


def schema_revision(connection: Connection) -> str | None:
    """None if no Lookalike has used this database."""
    if one_row(connection, "SELECT to_regclass(%s) IS NULL", (migrations.VERSION_TABLE,))[0]:
        return None
    return next((str(each) for (each,) in connection.execute(f"SELECT * FROM {migrations.VERSION_TABLE}")), None)


def count_rows(connection: Connection, collection: int) -> tuple[int, int]:
    """And their distinct ids."""
    statement = "SELECT count(*), count(DISTINCT id) FROM lookalike_series WHERE collection = %s"
    rows, ids = one_row(connection, statement, (collection,))
    return rows, ids


def lengths_of_series(connection: Connection, collection: int) -> tuple[Keys, Keys]:
    """The keys, and the length of each."""
    statement = f"""
        SELECT {GATHERED_KEYS}, coalesce(string_agg(int8send(length), ''), '')
        FROM lookalike_series WHERE collection = %s
    """
    keys, lengths = one_row(connection, statement, (collection,))
    return unpack_keys(keys), unpack_keys(lengths)
