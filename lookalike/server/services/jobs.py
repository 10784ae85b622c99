"""Submitting, following and cancelling jobs."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Literal

from lookalike.mining.execution import Run
from lookalike.model.base import Empty, new_handle
from lookalike.model.choices import Submission
from lookalike.model.errors import OverloadedError, UnavailableError
from lookalike.model.findings import Curves
from lookalike.model.job_results import JobResult, SubmittedJob
from lookalike.model.jobs import GetJob, GetJobResult, JobInfo, JobList, ListJobs, NamedJob
from lookalike.model.json_bodies import to_json
from lookalike.model.limits import MAX_QUEUED_JOBS
from lookalike.server.context import Context
from lookalike.server.jobs.analysis import Analysis, decode_result
from lookalike.server.jobs.queue import enqueue
from lookalike.storage import jobs
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection

_LONGEST_LIST_SHOWN = 100
_RECHECK_SECONDS = 1
_PARTIAL_SECONDS = 5


def submit(kind: type[Analysis[Any]], context: Context, request: Submission) -> SubmittedJob:
    database, worker = context.database, context.worker

    def check(connection: Connection) -> Analysis[Any]:
        analysis = kind(database, connection, request)
        if worker and analysis.is_short:
            analysis.read(connection)
        return analysis

    began = datetime.now(UTC)
    analysis = database.read_snapshot(check)
    shown = {
        name: value
        for name, value in vars(request).items()
        if name not in ("collection", "with_result") and value not in (None, []) and not _is_long(value)
    }
    job = new_handle()
    columns = {
        "id": job,
        "owner": context.caller.name,
        "kind": kind.operation.kind,
        "request": to_json(request, packed=True).decode(),
        "options": to_json(shown, packed=False).decode(),
    }
    if worker and analysis.is_short:
        result = analysis.compute(run := Run(worker.executor))
        times = {"created": began, "started": began, "finished": datetime.now(UTC)}
        with database.transaction() as connection:
            analysis.commit(connection)
            ending = {"state": "succeeded", "progress": 1.0, "result": analysis.encode(result, run)}
            added = jobs.add_job(connection, analysis.collection, **columns, **times, **ending)
            jobs.attach(connection, job, analysis.attachments)
        return SubmittedJob(**vars(added), result=analysis.as_job_result(result, run) if request.with_result else None)
    with database.transaction() as connection:
        if jobs.count_unfinished(connection)["queued"] >= MAX_QUEUED_JOBS:
            raise OverloadedError(f"{MAX_QUEUED_JOBS} jobs are waiting already; let some end, or cancel them")
        ticket = enqueue(connection, job)
        added = jobs.add_job(connection, analysis.collection, **columns, state="queued", ticket=ticket.number)
    return SubmittedJob(**vars(added))


def get_job(context: Context, request: GetJob) -> JobInfo:
    return _wait(context, request.job, request.wait, "wanted", lambda job, _: job.finished is not None)[0]


def get_job_result(context: Context, request: GetJobResult) -> JobResult:
    result = _whole_result(context, request)
    curves = {kind: found for kind, found in result if isinstance(found, Curves)}
    if points := request.points:
        return result.model_copy(update={kind: found.thinned(points) for kind, found in curves.items()})
    return result


def _whole_result(context: Context, request: GetJobResult) -> JobResult:
    job, data = _wait(context, request.job, request.wait, "result", lambda job, _: job.finished is not None)
    if job.state == "succeeded":
        return decode_result(job, data)
    if not request.partial:
        return JobResult(job=job)
    context.database.read(lambda connection: jobs.ask_for_partial_result(connection, job.id))
    _wait(context, job.id, _PARTIAL_SECONDS, "wanted", lambda _, wanted: not wanted)
    return decode_result(*context.database.read(lambda connection: jobs.find_job(connection, job.id, "result")))


def list_jobs(context: Context, request: ListJobs) -> JobList:
    def read(connection: Connection) -> list[JobInfo]:
        collection = find_collection(connection, request.collection).id if request.collection else None
        return jobs.list_jobs(connection, request, collection, context.caller.collections)

    found = context.database.read(read)
    return JobList(jobs=found[: request.limit], cursor=found[-2].id if len(found) > request.limit else None)


def cancel_job(context: Context, request: NamedJob) -> JobInfo:
    with context.database.transaction() as connection:
        jobs.cancel_job(connection, request.job)
        return jobs.find_job(connection, request.job, "wanted")[0]


def delete_job(context: Context, request: NamedJob) -> Empty:
    with context.database.transaction() as connection:
        jobs.delete_job(connection, request.job)
    return Empty()


def _is_long(value: object) -> bool:
    return isinstance(value, list) and len(value) > _LONGEST_LIST_SHOWN


def _wait(
    context: Context,
    job: str,
    seconds: float,
    column: Literal["wanted", "result"],
    is_ready: Callable[[JobInfo, Any], bool],
) -> tuple[JobInfo, Any]:
    deadline = time.monotonic() + seconds
    with context.notices.about(job) as notice:
        while True:
            notice.clear()
            found = context.database.read(lambda connection: jobs.find_job(connection, job, column))
            if is_ready(*found) or (left := deadline - time.monotonic()) <= 0:
                return found
            if context.notices.closed:
                raise UnavailableError("the server is stopping; the job will go on when one runs again")
            notice.wait(min(left, _RECHECK_SECONDS))
