"""Long work: following it, listing it and cancelling it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from lookalike.model.base import CollectionName, Document, Handle, Request
from lookalike.model.limits import MAX_JOBS_LISTED, MAX_OVERVIEW_POINTS, MAX_WAIT_SECONDS
from lookalike.model.views import Tabular

JobState = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class JobInfo(Document):
    id: str
    kind: str
    """Such as `profile` or `cluster`."""
    collection: str
    state: JobState
    progress: float = 0.0
    """From 0 to 1."""
    options: dict[str, Any] = {}
    """What was asked for, without any long list of ids."""
    created: float = 0.0
    """In seconds since 1970, as are `started` and `finished`."""
    started: float | None = None
    finished: float | None = None
    error: str | None = None
    """Why it failed."""
    error_code: str | None = None

    @property
    def collections(self) -> list[str]:
        """All that it reads."""
        return [self.collection, self.options.get("other_collection") or self.collection]


class NamedJob(Request):
    job: Handle


class GetJob(NamedJob):
    wait: Annotated[float, Field(ge=0, le=MAX_WAIT_SECONDS)] = 0.0
    """Answer as soon as the job ends, or after this many seconds."""


class GetJobResult(GetJob):
    partial: bool = False
    """If the job has not succeeded, give its best result so far."""
    packed: bool = False
    """Return arrays as packed bytes, not plain numbers."""
    points: Annotated[int, Field(ge=2, le=MAX_OVERVIEW_POINTS)] | None = None
    """For plotting: keep at most this many windows of a curve, the lowest and the highest of each part of it."""


class ListJobs(Request):
    collection: CollectionName | None = None
    state: JobState | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_JOBS_LISTED)] = 100
    cursor: Handle | None = None
    """Start after this job."""


class JobList(Tabular):
    rows_field = "jobs"

    jobs: list[JobInfo] = []
    """The newest first."""
    cursor: str | None = None
    """Where the next page starts; absent on the last."""
