import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
import sqlalchemy
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from procrastinate.schema import SchemaManager

from lookalike import UnavailableError
from lookalike.migrations import VERSION_TABLE
from lookalike.storage import api_keys, job_tables, live_tables, tables
from lookalike.storage.database import Database


def migrate(url):
    with Database(url):
        pass


def is_ours(name, kind, _):
    return kind != "table" or not name.startswith("procrastinate_")


def test_the_queues_schema_is_the_one_that_stored_databases_have():
    digest = hashlib.sha256(SchemaManager.get_schema().encode()).hexdigest()
    assert digest == "c70ec4b400a60ad9592787653aae5ae77ae41bf801d56b5bd2712751a07f2009", (
        "a new Procrastinate schema needs a new revision"
    )


def test_the_migrations_produce_the_declared_schema(new_database):
    migrate(url := new_database())
    engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url))
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE, "include_name": is_ours})
        assert api_keys.keys.metadata is job_tables.jobs.metadata is live_tables.events.metadata is tables.schema
        assert compare_metadata(context, tables.schema) == []
    engine.dispose()


def test_servers_that_start_together_migrate_once(new_database):
    url = new_database()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(migrate, [url] * 3))
    with psycopg.connect(url) as connection:
        assert connection.execute(f"SELECT count(*) FROM {VERSION_TABLE}").fetchone() == (1,)


def test_a_newer_schema_is_refused(new_database):
    migrate(url := new_database())
    with psycopg.connect(url) as connection:
        connection.execute(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(UnavailableError, match="newer Lookalike"):
        migrate(url)


def test_a_database_that_is_not_utf8_is_refused(new_database):
    with pytest.raises(UnavailableError, match="encoding is LATIN1"):
        migrate(new_database("OWNER ordinary ENCODING LATIN1 TEMPLATE template0"))


def test_a_role_that_cannot_create_tables_is_told_what_it_needs(new_database):
    url = new_database("")
    with psycopg.connect(url, user="lookalike") as connection:
        connection.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    with pytest.raises(UnavailableError, match="needs CREATE"):
        migrate(url)


@pytest.mark.parametrize(
    "url", ["postgresql://me:hunter2@/x?host={}", "mysql://me:hunter2@x", "postgresql://me:hunter2%@/"]
)
def test_a_bad_url_is_a_clear_error_without_the_password(url, tmp_path):
    with pytest.raises(UnavailableError, match="database") as caught:
        migrate(url.format(tmp_path))
    assert "hunter2" not in str(caught.value)


def test_reads_and_writes_outlive_their_connections(new_database):
    with Database(url := new_database()) as database:
        for _ in range(2):
            assert database.read_snapshot(lambda connection: connection.execute("SELECT 1").fetchone()) == (1,)
            with database.transaction() as connection:
                connection.execute("SELECT")
            with psycopg.connect(url) as connection:
                connection.execute(
                    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                    "WHERE datname = current_database() AND usename = user AND pid <> pg_backend_pid()"
                )


def test_a_write_succeeds_however_many_pooled_connections_have_died(new_database):
    with Database(url := new_database()) as database:
        with ExitStack() as writers:
            backends = [writers.enter_context(database.transaction()).info.backend_pid for _ in range(8)]
        with psycopg.connect(url) as connection:
            connection.execute("SELECT pg_terminate_backend(each, 10000) FROM unnest(%s) AS each", (backends,))
        with database.transaction() as connection:
            assert connection.execute("SELECT 1").fetchone() == (1,)


@pytest.mark.parametrize("password", ["hun@ter", "hun/ter"])
def test_a_password_that_is_not_escaped_stays_out_of_the_error(password):
    with pytest.raises(UnavailableError, match="write @ as %40") as caught:
        Database(f"postgresql://me:{password}@127.0.0.1:1/db")
    assert not any(part in str(caught.value) for part in ("hun", "ter"))
