"""Jobs' rows, as those who submit and follow them see them."""

from collections.abc import Mapping
from typing import Any, Literal

import orjson
import psycopg

from lookalike.model.errors import NotFoundError
from lookalike.model.jobs import JobInfo, ListJobs
from lookalike.storage.archives import Arrays, pack_arrays, unpack_arrays
from lookalike.storage.catalog import CollectionRow, no_such_collection
from lookalike.storage.database import Connection, prepared
from lookalike.storage.notices import CHANNEL

# Wakes those who wait for a job.
NOTIFY = f"pg_notify('{CHANNEL}', id)"

_KEPT_AGE = "30 days"
_KEPT_JOBS = 100_000
_COLUMNS = {
    "collection": "(SELECT name FROM lookalike_collections WHERE id = job.collection)",
    **{time: f"extract(epoch FROM {time})::float8" for time in ("created", "started", "finished")},
}
_INFO = ", ".join(_COLUMNS.get(name, name) for name in JobInfo.model_fields)


def no_such_job(job: str) -> NotFoundError:
    return NotFoundError(f'there is no job "{job}"; a job goes with its collection, and {_KEPT_AGE} after it ends')


def add_job(connection: Connection, collection: CollectionRow, **columns: Any) -> JobInfo:
    statement = f"""
        INSERT INTO lookalike_jobs AS job (collection, {", ".join(columns)}) VALUES (%s{", %s" * len(columns)})
        RETURNING {_INFO}
    """
    try:
        return _parse(prepared(connection, statement, (collection.id, *columns.values()))[0])
    except psycopg.errors.ForeignKeyViolation:
        raise no_such_collection(collection.settings.name) from None


def find_job(connection: Connection, job: str, column: Literal["wanted", "result", "owner"]) -> tuple[JobInfo, Any]:
    """And one more of its columns."""
    for *row, value in prepared(connection, f"SELECT {_INFO}, {column} FROM lookalike_jobs job WHERE id = %s", (job,)):
        return _parse(row), value
    raise no_such_job(job)


def attach(connection: Connection, job: str, attachments: Mapping[str, Arrays]) -> None:
    for name, arrays in attachments.items():
        statement = "INSERT INTO lookalike_job_attachments (job, name, data) VALUES (%s, %s, %b)"
        connection.execute(statement, (job, name, pack_arrays(arrays)))


def find_attachment(connection: Connection, job: str, name: str) -> Arrays | None:
    statement = "SELECT data FROM lookalike_job_attachments WHERE job = %s AND name = %s"
    return next((unpack_arrays(data) for (data,) in prepared(connection, statement, (job, name))), None)


def list_jobs(connection: Connection, request: ListJobs, collection: int | None, scope: list[str]) -> list[JobInfo]:
    """One more than the limit, if there is one."""
    if request.cursor and not prepared(connection, "SELECT id FROM lookalike_jobs WHERE id = %s", (request.cursor,)):
        raise NotFoundError("the job that the cursor names is gone; list them again from the start")
    statement = f"""
        SELECT {_INFO} FROM lookalike_jobs job
        WHERE (%(in)s::integer IS NULL OR collection = %(in)s) AND (%(state)s::text IS NULL OR state = %(state)s)
        AND (%(cursor)s::text IS NULL OR number < (SELECT number FROM lookalike_jobs WHERE id = %(cursor)s))
        AND (cardinality(%(scope)s::text[]) = 0 OR %(scope)s::text[] @> array_remove(
            ARRAY[{_COLUMNS["collection"]}::text, options::json ->> 'other_collection'], NULL
        ))
        ORDER BY number DESC LIMIT %(limit)s + 1
    """
    return [_parse(row) for row in connection.execute(statement, vars(request) | {"in": collection, "scope": scope})]


def count_unfinished(connection: Connection) -> dict[str, int]:
    statement = "SELECT state, count(*) FROM lookalike_jobs WHERE finished IS NULL GROUP BY state"
    return {"queued": 0, "running": 0} | dict(prepared(connection, statement))


def cancel_job(connection: Connection, job: str) -> None:
    """Its worker sees this at its next report, and leaves its best result so far."""
    statement = f"""
        UPDATE lookalike_jobs SET state = 'cancelled', finished = clock_timestamp(), wanted = state = 'running'
        WHERE id = %s AND finished IS NULL RETURNING {NOTIFY}
    """
    connection.execute(statement, (job,))


def ask_for_partial_result(connection: Connection, job: str) -> None:
    connection.execute("UPDATE lookalike_jobs SET wanted = true WHERE id = %s AND state = 'running'", (job,))


def delete_job(connection: Connection, job: str) -> None:
    if not connection.execute(f"DELETE FROM lookalike_jobs WHERE id = %s RETURNING {NOTIFY}", (job,)).rowcount:
        raise no_such_job(job)


def trim_jobs(connection: Connection) -> None:
    connection.execute(
        f"""
        DELETE FROM lookalike_jobs WHERE finished < greatest(
            now() - interval '{_KEPT_AGE}',
            (SELECT finished FROM lookalike_jobs WHERE finished IS NOT NULL
             ORDER BY finished DESC OFFSET {_KEPT_JOBS - 1} LIMIT 1)
        )
        """
    )


def _parse(row: Any) -> JobInfo:
    fields = dict(zip(JobInfo.model_fields, row, strict=True))
    return JobInfo.model_validate(fields | {"options": orjson.loads(fields["options"])})
