"""Running jobs, reporting on them, and taking over those of a worker that died."""

import logging
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, Self

import orjson

from lookalike.mining.execution import Executor, LocalThreads, Run, StoppedError
from lookalike.model.errors import LookalikeError, UnavailableError
from lookalike.server.cluster.link import Link
from lookalike.server.jobs.analysis import Analysis
from lookalike.server.jobs.kinds import ANALYSES
from lookalike.server.jobs.queue import enqueue, taking_jobs
from lookalike.storage import tickets
from lookalike.storage.database import Connection, Database
from lookalike.storage.jobs import attach, trim_jobs
from lookalike.storage.profiles import trim_profiles
from lookalike.storage.tickets import Ticket

# A job whose worker has not reported for this long is queued again.
SILENT_SECONDS = 10
_REPORT_SECONDS = 0.1
_RECOVERY_SECONDS = 1
_TRIM_SECONDS = 60
# A job that exhausts the memory would otherwise take down every worker in turn, for ever.
_MOST_CRASHES = 3

logger = logging.getLogger(__name__)


@dataclass
class _Running:
    run: Run
    analysis: Analysis[Any] | None = None


class Worker:
    """Jobs share one set of threads, or one cluster, so each of those under way gets its turn."""

    def __init__(self, database: Database, concurrency: int, link: Link | None = None) -> None:
        self._database, self._concurrency = database, concurrency
        self.executor = LocalThreads()
        self._for_queued: Executor = self.executor
        if link:
            from lookalike.server.cluster.executor import DaskExecutor

            self._for_queued = DaskExecutor(link, self.executor)
        self._running: dict[Ticket, _Running] = {}
        self._stopping, self._stopped = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.executor)
            watcher = threading.Thread(target=self._watch, name="jobs", daemon=True)
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(self._stopped.set)
            stack.enter_context(taking_jobs(self._database, self._work, self._concurrency))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._stack.close()

    def _work(self, ticket: Ticket) -> None:
        """If the database fails, the job falls silent, and so is queued again."""
        with suppress(UnavailableError):
            with self._database.transaction() as connection:
                claimed = tickets.claim(connection, ticket)
            if claimed:
                self._running[ticket] = running = _Running(Run(self._for_queued))
                try:
                    self._attempt(ticket, running, *claimed)
                finally:
                    del self._running[ticket]

    def _attempt(self, ticket: Ticket, running: _Running, kind: str, request: str) -> None:
        def read(connection: Connection) -> Analysis[Any]:
            asked = ANALYSES[kind].operation.request.parse(orjson.loads(request))
            analysis = ANALYSES[kind](self._database, connection, asked)
            analysis.read(connection)
            return analysis

        try:
            running.analysis = analysis = self._database.read_snapshot(read)
            result = analysis.compute(running.run)
            with self._database.transaction() as connection:
                analysis.commit(connection)
                if not tickets.hold(connection, ticket):
                    raise StoppedError
                tickets.succeed(connection, ticket.job, analysis.encode(result, running.run))
                attach(connection, ticket.job, analysis.attachments)
        except UnavailableError:
            raise
        except Exception as error:
            self._give_up(ticket, running, error)

    def _give_up(self, ticket: Ticket, running: _Running, error: Exception) -> None:
        if not isinstance(error, StoppedError | LookalikeError):
            logger.exception("Job %s failed", ticket.job)
            cause = "ran out of memory" if isinstance(error, MemoryError) else "failed unexpectedly"
            error = LookalikeError(f"the job {cause}; its worker's log has the details")
        self._report(ticket, running)
        with self._database.transaction() as connection:
            if not tickets.hold(connection, ticket):
                return
            if isinstance(error, LookalikeError):
                tickets.fail(connection, ticket.job, error)
            else:
                tickets.reissue(connection, enqueue(connection, ticket.job), crashed=False)

    def _watch(self) -> None:
        next_recovery = next_trim = 0.0
        while not self._stopped.wait(_REPORT_SECONDS):
            under_way = self._running.copy()
            if self._stopping.is_set():
                for running in under_way.values():
                    running.run.watch.stop.set()
                continue
            try:
                for ticket, running in under_way.items():
                    self._report(ticket, running)
                if time.monotonic() > next_recovery:
                    next_recovery = time.monotonic() + _RECOVERY_SECONDS
                    self._recover()
                if time.monotonic() > next_trim:
                    next_trim = time.monotonic() + _TRIM_SECONDS
                    self._database.read(trim_jobs)
                    self._database.read(trim_profiles)
            except UnavailableError:
                pass
            except Exception:
                logger.exception("Watching jobs failed")

    def _report(self, ticket: Ticket, running: _Running) -> None:
        watch, analysis = running.run.watch, running.analysis
        orders = self._database.read(lambda connection: tickets.report(connection, ticket, watch.progress))
        if orders.stop:
            watch.stop.set()
        if orders.wanted:
            best = analysis.best_so_far(running.run) if analysis else None
            data = analysis.encode(best, running.run) if analysis and best is not None else None
            self._database.read(lambda connection: tickets.leave_partial_result(connection, ticket, data))

    def _recover(self) -> None:
        with self._database.transaction() as connection:
            for job, had_begun, crashes in tickets.abandoned(connection, SILENT_SECONDS):
                if any(ticket.job == job for ticket in self._running.copy()):
                    continue
                if crashes + had_begun < _MOST_CRASHES:
                    tickets.reissue(connection, enqueue(connection, job), crashed=had_begun)
                else:
                    cause = f"its worker died {_MOST_CRASHES} times while running it, perhaps for lack of memory"
                    tickets.fail(connection, job, LookalikeError(cause))
