"""Jobs' rows, as their workers change them.

A ticket is the id of a job's entry in Procrastinate's queue. A job that is queued again gets a new one, so a worker
that was given up for dead can change nothing when it wakes.
"""

from typing import NamedTuple

from lookalike.model.errors import LookalikeError
from lookalike.storage.database import Connection, prepared
from lookalike.storage.jobs import NOTIFY

_HELD = "id = %s AND ticket = %s"
# What a crash would take back does no harm, so these need not wait for the disk.
_UNFLUSHED = "set_config('synchronous_commit', 'off', true)"


class Ticket(NamedTuple):
    job: str
    number: int


class Orders(NamedTuple):
    stop: bool
    wanted: bool  # a partial result


def claim(connection: Connection, ticket: Ticket) -> tuple[str, str] | None:
    """The job's kind and request, unless it was cancelled or has gone to another worker."""
    statement = f"""
        UPDATE lookalike_jobs SET state = 'running', started = clock_timestamp(), seen = clock_timestamp()
        WHERE {_HELD} AND state = 'queued' RETURNING kind, request, {_UNFLUSHED}
    """
    return next(((kind, request) for kind, request, _ in prepared(connection, statement, ticket)), None)


def report(connection: Connection, ticket: Ticket, progress: float) -> Orders:
    statement = f"""
        UPDATE lookalike_jobs SET progress = greatest(progress, %s), seen = clock_timestamp()
        WHERE {_HELD} RETURNING state <> 'running', wanted, {_UNFLUSHED}
    """
    rows = prepared(connection, statement, (progress, *ticket))
    return Orders(*rows[0][:2]) if rows else Orders(stop=True, wanted=False)


def leave_partial_result(connection: Connection, ticket: Ticket, result: bytes | None) -> None:
    statement = f"""
        UPDATE lookalike_jobs SET result = coalesce(%b, result), wanted = false WHERE {_HELD} AND wanted
        RETURNING {NOTIFY}
    """
    connection.execute(statement, (result, *ticket))


def hold(connection: Connection, ticket: Ticket) -> bool:
    """Lock the job, if it is still this worker's to end."""
    return bool(
        prepared(connection, f"SELECT id FROM lookalike_jobs WHERE {_HELD} AND state = 'running' FOR UPDATE", ticket)
    )


def succeed(connection: Connection, job: str, result: bytes) -> None:
    _end(connection, job, "state = 'succeeded', progress = 1, result = %b", result)


def fail(connection: Connection, job: str, error: LookalikeError) -> None:
    _end(connection, job, "state = 'failed', error_code = %s, error = %s", error.code, str(error))


def reissue(connection: Connection, ticket: Ticket, crashed: bool) -> None:
    statement = """
        UPDATE lookalike_jobs SET state = 'queued', ticket = %s, crashes = crashes + %s, progress = 0, started = NULL,
            wanted = false, seen = clock_timestamp()
        WHERE id = %s
    """
    connection.execute(statement, (ticket.number, int(crashed), ticket.job))


def abandoned(connection: Connection, silent_seconds: float) -> list[tuple[str, bool, int]]:
    """Lock the jobs that no worker has or will get; give each one's id, whether it had begun, and its crashes."""
    statement = """
        SELECT id, state = 'running', crashes FROM lookalike_jobs job
        WHERE finished IS NULL AND seen < clock_timestamp() - make_interval(secs => %s)
        AND NOT EXISTS (SELECT FROM procrastinate_jobs WHERE id = job.ticket AND status = 'todo')
        FOR UPDATE SKIP LOCKED
    """
    return prepared(connection, statement, (silent_seconds,))


def _end(connection: Connection, job: str, changes: str, *values: object) -> None:
    statement = f"""
        UPDATE lookalike_jobs SET {changes}, finished = clock_timestamp(), wanted = false WHERE id = %s
        RETURNING {NOTIFY}
    """
    prepared(connection, statement, (*values, job))
