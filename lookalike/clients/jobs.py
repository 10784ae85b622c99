"""A job, as the Python client sees it."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Generic, TypeVar

from lookalike.clients.transport import Transport, error_of
from lookalike.model import operations
from lookalike.model.errors import ConflictError, LookalikeError
from lookalike.model.job_results import JobResult, SubmittedJob
from lookalike.model.jobs import JobInfo, JobState
from lookalike.model.views import Drawable

Result = TypeVar("Result", bound=Drawable)

# The server answers as soon as the job ends. These say how often it is asked meanwhile.
_WAIT_SECONDS, _WAIT_SECONDS_WITH_BAR = 5, 0.25


class NotFinishedError(LookalikeError, TimeoutError):
    """The job goes on."""


class Job(Generic[Result]):
    """It runs on the server, whether or not anyone waits. `Client.job(id)` finds it again."""

    def __init__(self, transport: Transport, info: JobInfo) -> None:
        self.id, self.kind = info.id, info.kind
        self._transport, self._info = transport, info
        self._result: Result | None = None
        self.device: str | None = None
        """Once there is a result: `cuda` if a GPU did any of the work, and otherwise `cpu`."""
        if isinstance(info, SubmittedJob):
            self._result, info.result = self._own_part(info.result or JobResult()), None

    def __repr__(self) -> str:
        return f"Job({self.id!r}, {self.kind}, {self._info.state})"

    def info(self) -> JobInfo:
        """Its state, progress, options and times, now."""
        if self._info.finished is None:
            self._info = self._transport.ask(operations.GET_JOB, {"job": self.id})
        return self._info

    @property
    def state(self) -> JobState:
        return self.info().state

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return self.info().progress

    def cancel(self) -> JobInfo:
        """Stop it, unless it has ended."""
        self._info = self._transport.ask(operations.CANCEL_JOB, {"job": self.id})
        return self._info

    def delete(self) -> None:
        """Stop it, and remove it with its result."""
        self._transport.ask(operations.DELETE_JOB, {"job": self.id})

    def partial(self) -> Result | None:
        """A profile's best result so far, even after it is cancelled; for any job that has succeeded, its result."""
        return self._fetch({"partial": True})

    def result(self, timeout: float | None = None, *, progress_bar: bool | None = None) -> Result:
        """Wait for it, through a restart of the server too. A job that failed raises its error.

        Args:
            timeout: Raise TimeoutError after so many seconds. The job goes on.
            progress_bar: By default, one is shown in a terminal or a notebook.
        """
        self.wait(timeout, progress_bar=progress_bar)
        if self._result is None:
            self._result = self._fetch({})
        if self._result is None:
            raise LookalikeError(f"job {self.id} has a kind of result that this client does not know; upgrade it")
        return self._result

    def wait(self, timeout: float | None = None, *, progress_bar: bool | None = None) -> None:
        """As `result`, without fetching it."""
        if progress_bar is None:
            progress_bar = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        step = self._transport.longest_wait(_WAIT_SECONDS_WITH_BAR if progress_bar else _WAIT_SECONDS)
        with _showing(progress_bar) as show:
            while self._info.finished is None:
                fields = {"job": self.id, "wait": max(0, min(step, deadline - time.monotonic()))}
                self._info = self._transport.ask_patiently(operations.GET_JOB, fields, deadline)
                if self._info.finished is None and time.monotonic() >= deadline:
                    raise NotFinishedError(f"job {self.id} is still {self._info.state} after {timeout} s")
                show(self._info)
        if self._info.state == "failed":
            raise error_of(self._info.error_code or "", f"job {self.id} failed: {self._info.error}")
        if self._info.state == "cancelled":
            raise ConflictError(f"job {self.id} was cancelled")

    def _fetch(self, options: dict[str, Any]) -> Result | None:
        reply = self._transport.ask(operations.GET_JOB_RESULT, {"job": self.id, "packed": True, **options})
        self._info = reply.job or self._info
        return self._own_part(reply)

    def _own_part(self, reply: JobResult) -> Result | None:
        self.device = reply.device
        result: Result | None = getattr(reply, self.kind, None)
        return None if result is None else result.drawn_by(partial(draw, self._transport))


def draw(transport: Transport, result: Drawable) -> Any:
    from lookalike.plots.results import figure_of

    return figure_of(result, transport.ask)


@contextmanager
def _showing(wanted: bool) -> Iterator[Callable[[JobInfo], None]]:
    """The bar appears at the first report of an unfinished job, so a short one shows none."""
    bars: list[Any] = []

    def show(job: JobInfo) -> None:
        if not wanted or job.finished is not None:
            return
        if not bars:
            from rich.console import Console
            from rich.progress import Progress

            bars.append(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            bars[0].add_task("", total=1)
            bars[0].start()
        bars[0].update(bars[0].task_ids[0], completed=job.progress, description=f"{job.kind} {job.id}: {job.state}")

    try:
        yield show
    finally:
        for bar in bars:
            bar.stop()
