"""Procrastinate's queue. Its entries only name jobs; all else is in the jobs' own rows."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from procrastinate import App, JobContext, PsycopgConnector, SyncPsycopgConnector
from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager

from lookalike.storage.database import Connection, Database
from lookalike.storage.tickets import Ticket

_QUEUE, _TASK = "lookalike", "run_job"
# A new entry wakes a worker at once. Polling covers a notice that came at the wrong moment.
_POLL_SECONDS = 0.5
_RESTART_SECONDS = 1

_deferring = JobManager(SyncPsycopgConnector())

logger = logging.getLogger(__name__)


def enqueue(connection: Connection, job: str) -> Ticket:
    """In the caller's transaction."""
    entry = Job(queue=_QUEUE, task_name=_TASK, task_kwargs={"job": job}, lock=None, queueing_lock=None)
    return Ticket(job, _deferring.defer_job(entry, connection).id or 0)


@contextmanager
def taking_jobs(database: Database, work: Callable[[Ticket], None], concurrency: int) -> Iterator[None]:
    """Call `work` for each entry, on a thread of its own. Leaving waits for the calls that are under way."""
    connector = PsycopgConnector(kwargs=database.settings, min_size=1, max_size=2, timeout=5)
    app = App(connector=connector)

    @app.task(name=_TASK, queue=_QUEUE, pass_context=True)
    def run_job(context: JobContext, job: str) -> None:
        work(Ticket(job, context.job.id or 0))

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        loop = runner.get_loop()
        supervisor = loop.create_task(_supervise(app, concurrency))
        thread = threading.Thread(target=loop.run_until_complete, args=(asyncio.wait([supervisor]),), name="queue")
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(supervisor.cancel)
            thread.join()


async def _supervise(app: App, concurrency: int) -> None:
    """Procrastinate's worker stops when its connection fails."""
    options: dict[str, Any] = {
        "queues": [_QUEUE],
        "concurrency": concurrency,
        "fetch_job_polling_interval": _POLL_SECONDS,
        "delete_jobs": "always",
        "install_signal_handlers": False,
    }
    task = asyncio.current_task()
    # A worker that fails while it stops raises its own error in place of the cancellation.
    while task and not task.cancelling():
        try:
            await app.open_async()
            for stalled in await app.job_manager.get_stalled_jobs(queue=_QUEUE):
                await app.job_manager.finish_job(stalled, Status.FAILED, delete_job=True)
            await app.run_worker_async(**options)
        except Exception as error:
            logger.warning("The queue of jobs is not available: %s", type(error.__cause__ or error).__name__)
        finally:
            with suppress(Exception):
                await app.close_async()
        if not task.cancelling():
            await asyncio.sleep(_RESTART_SECONDS)
