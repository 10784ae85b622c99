"""Connections to PostgreSQL."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar

import psycopg
import sqlalchemy
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool

from lookalike import migrations
from lookalike.model.errors import UnavailableError
from lookalike.storage.fetch import prepare_fetch

Connection = psycopg.Connection[tuple[Any, ...]]
Result = TypeVar("Result")

_OLDEST_VERSION = 14
_READERS = 12
# As many as the server has threads that write, so that none waits for a connection.
WRITERS = 16
_CONNECT_SECONDS = 10
# The pool waits ever longer between attempts. After this it gives up, and the next request starts afresh.
_RECONNECT_SECONDS = 3

# Every statement here is written for an index. Statistics lag behind a load, and would choose otherwise.
_SESSION = """
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off;
    SET default_transaction_isolation = 'read committed'
"""


class _ConnectionLostError(psycopg.OperationalError):
    pass


class Database:
    """Readers and writers have separate pools, so that a query never queues behind a write."""

    def __init__(self, url: str) -> None:
        try:
            self.settings: dict[str, Any] = {"connect_timeout": _CONNECT_SECONDS, **conninfo_to_dict(url)}
        except psycopg.ProgrammingError:
            # libpq's own message would repeat the password.
            raise UnavailableError(
                "the database URL is malformed; it looks like postgresql://USER:PASSWORD@HOST:5432/DATABASE"
            ) from None
        # libpq ends a password at its first @ or /, and its errors would then show the rest as a host or a port.
        if "@" in self.settings.get("host", "")[1:] or self.settings.get("port", "").strip("0123456789, "):
            raise UnavailableError("the database URL is malformed; in a password, write @ as %40 and / as %2F")
        self.settings |= {"client_encoding": "UTF8", "fallback_application_name": "lookalike"}
        # Only the statements that ask are prepared. A filter's plan must see its values.
        options = {**self.settings, "autocommit": True, "prepare_threshold": sys.maxsize}
        self._readers: ConnectionPool[Connection] = ConnectionPool(
            kwargs=options,
            min_size=1,
            max_size=_READERS,
            configure=_configure,
            timeout=_CONNECT_SECONDS,
            reconnect_timeout=_RECONNECT_SECONDS,
            open=False,
        )
        self._writers: ConnectionPool[Connection] = ConnectionPool(
            kwargs=options,
            min_size=1,
            max_size=WRITERS,
            configure=_configure,
            check=self._check_writer,
            timeout=_CONNECT_SECONDS,
            reconnect_timeout=_RECONNECT_SECONDS,
            open=False,
        )

    def __enter__(self) -> Self:
        self._migrate()
        self._readers.open()
        self._writers.open()
        return self

    def __exit__(self, *exception: object) -> None:
        self._readers.close()
        self._writers.close()

    def connect(self) -> Connection:
        """Outside the pools, for a thread that keeps it long."""
        return psycopg.connect(**self.settings, autocommit=True)

    @contextmanager
    def visit(self) -> Iterator[Connection]:
        """For a command that must not migrate the database, and so does not open it."""
        try:
            with self.connect() as connection:
                yield connection
        except psycopg.Error as error:
            raise UnavailableError(f"cannot use the database: {_first_line(error)}") from None

    @contextmanager
    def reader(self) -> Iterator[Connection]:
        """For use under `retrying`. Each statement sees what is committed by then."""
        connection = self._readers.getconn()
        try:
            yield connection
        except psycopg.OperationalError as error:
            if connection.closed:
                raise _ConnectionLostError(_first_line(error)) from error
            raise
        finally:
            self._readers.putconn(connection)

    def retrying(self, attempt: Callable[[], Result]) -> Result:
        """Try once more if the connection was dead, as all are after PostgreSQL restarts."""
        try:
            try:
                return attempt()
            except _ConnectionLostError:
                self._readers.check()
                return attempt()
        except psycopg.OperationalError as error:
            raise _unavailable(error) from error

    def read(self, work: Callable[[Connection], Result]) -> Result:
        def attempt() -> Result:
            with self.reader() as connection:
                return work(connection)

        return self.retrying(attempt)

    def read_snapshot(self, work: Callable[[Connection], Result]) -> Result:
        """As `read`, with every statement seeing what the first one saw."""

        def in_snapshot(connection: Connection) -> Result:
            with snapshot(connection):
                return work(connection)

        return self.read(in_snapshot)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        try:
            with self._writers.connection() as connection, connection.transaction():
                yield connection
        except psycopg.OperationalError as error:
            raise _unavailable(error) from error

    def settle(self) -> None:
        """Begin to vacuum, after a large write.

        Until then the first search to touch a page must mark its rows as committed and write it out again.
        Autovacuum would do the same work, but later and over half a minute.
        """

        def vacuum() -> None:
            with suppress(psycopg.Error), self.connect() as connection:
                connection.execute("VACUUM (SKIP_LOCKED, INDEX_CLEANUP off, TRUNCATE off) lookalike_series")

        threading.Thread(target=vacuum, name="vacuum", daemon=True).start()

    def _check_writer(self, connection: Connection) -> None:
        try:
            ConnectionPool.check_connection(connection)
        except psycopg.Error:
            # After a restart all are dead, and the pool would pause ever longer between one and the next.
            self._writers.check()
            raise

    def _migrate(self) -> None:
        engine = sqlalchemy.create_engine(
            "postgresql+psycopg://",
            creator=lambda: psycopg.connect(**self.settings),
            poolclass=sqlalchemy.NullPool,
            isolation_level="READ COMMITTED",
        )
        try:
            with engine.begin() as connection:
                _check_server(connection)
                migrations.upgrade(connection)
        except sqlalchemy.exc.DBAPIError as error:
            advice = ""
            if isinstance(error.orig, psycopg.errors.InsufficientPrivilege | psycopg.errors.InvalidSchemaName):
                advice = ". The role needs CREATE on the first schema of its search_path"
            if isinstance(error.orig, psycopg.errors.DuplicateObject):
                advice = ". Another program's Procrastinate may use this schema; put one for Lookalike on search_path"
            raise UnavailableError(f"cannot use the database: {_first_line(error.orig)}{advice}") from None


@contextmanager
def snapshot(connection: Connection) -> Iterator[None]:
    """The snapshot is taken by the first statement inside."""
    connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    try:
        yield
    finally:
        # psycopg's own rollback would deallocate every prepared statement, the fetch among them.
        if not connection.closed:
            connection.pgconn.exec_(b"ROLLBACK")


def prepared(connection: Connection, statement: str, parameters: Any = None) -> list[tuple[Any, ...]]:
    """The rows of a frequent statement, whose plan is kept."""
    cursor = connection.execute(statement, parameters, prepare=True, binary=True)
    return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []


def one_row(connection: Connection, statement: str, parameters: Any = None) -> tuple[Any, ...]:
    """For a statement that always gives one."""
    (row,) = connection.execute(statement, parameters, binary=True)
    return row


def _configure(connection: Connection) -> None:
    connection.execute(_SESSION)
    prepare_fetch(connection)


def _check_server(connection: sqlalchemy.Connection) -> None:
    version, encoding = connection.exec_driver_sql(
        "SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding')"
    ).one()
    if version < _OLDEST_VERSION:
        raise UnavailableError(f"the database is PostgreSQL {version}; Lookalike needs {_OLDEST_VERSION} or later")
    if encoding != "UTF8":
        raise UnavailableError(f"the database's encoding is {encoding}; Lookalike needs one created with UTF8")


def _unavailable(error: psycopg.Error) -> UnavailableError:
    return UnavailableError(f"the database is not available: {_first_line(error)}")


def _first_line(error: BaseException | None) -> str:
    return str(error).partition("\n")[0]
