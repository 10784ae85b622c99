"""The table of operations. REST routes, RPC handlers and both client transports are driven from it."""

from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from lookalike.model import (
    advice,
    checks,
    clusters,
    collections,
    events,
    job_results,
    jobs,
    keys,
    matching,
    monitors,
    paths,
    profiles,
    recordings,
    representing,
    search,
    series,
)
from lookalike.model.base import Document, Empty, InCollection, Request

Asked = TypeVar("Asked", bound=Request)
Answered = TypeVar("Answered", bound=Document)

SERVICE = "lookalike.v1.Lookalike"


@dataclass(frozen=True)
class Operation(Generic[Asked, Answered]):
    name: str  # of the RPC
    request: type[Asked]
    result: type[Answered]
    route: str  # the method and the path under /v1
    permission: keys.Permission
    summary: str
    streamed: bool = False  # the request is a stream of messages
    slow: bool = False  # it may wait for a job, or run one

    @property
    def method(self) -> str:
        return self.route.split()[0]

    @property
    def path(self) -> str:
        return "/v1" + self.route.split()[1]

    @property
    def path_fields(self) -> list[str]:
        return [step[1:-1] for step in self.route.split("/") if step.startswith("{")]

    @property
    def kind(self) -> str:
        """Of the job that it submits."""
        return self.route.rpartition("/")[2]

    @property
    def lane(self) -> Literal["read", "write", "stream", "wait", "job"]:
        """Each lane has its own threads, so that slow loads hold up no write, and writes no read."""
        if self.slow:
            return "job" if self.has_body else "wait"
        return "stream" if self.streamed else "read" if self.permission == "read" else "write"

    @property
    def has_body(self) -> bool:
        return self.method not in ("GET", "DELETE")


def _job(name: str, request: type[Asked], kind: str, summary: str) -> Operation[Asked, job_results.SubmittedJob]:
    return Operation(
        name, request, job_results.SubmittedJob, f"POST /collections/{{collection}}/{kind}", "read", summary, slow=True
    )


# Routes are tried in reverse, so the searches come last.
LIST_JOBS = Operation("ListJobs", jobs.ListJobs, jobs.JobList, "GET /jobs", "read", "List jobs, the newest first")
GET_JOB = Operation("GetJob", jobs.GetJob, jobs.JobInfo, "GET /jobs/{job}", "read", "Follow a job", slow=True)
GET_JOB_RESULT = Operation(
    "GetJobResult",
    jobs.GetJobResult,
    job_results.JobResult,
    "GET /jobs/{job}/result",
    "read",
    "Read a job's result",
    slow=True,
)
CANCEL_JOB = Operation("CancelJob", jobs.NamedJob, jobs.JobInfo, "POST /jobs/{job}/cancel", "read", "Stop a job")
DELETE_JOB = Operation("DeleteJob", jobs.NamedJob, Empty, "DELETE /jobs/{job}", "read", "Remove a job and its result")
GET_VECTORS = Operation(
    "GetVectors",
    clusters.GetVectors,
    clusters.Vectors,
    "GET /jobs/{job}/vectors",
    "read",
    "Read the feature vectors of a clustering",
)
ASSIGN = Operation(
    "Assign",
    clusters.Assign,
    clusters.Assigned,
    "POST /jobs/{job}/assign",
    "read",
    "Assign new series to a clustering's clusters",
    slow=True,
)

PROFILE = _job("FindProfile", profiles.FindProfile, "profile", "Find each window's nearest neighbour")
MOTIFS = _job("FindMotifs", profiles.FindMotifs, "motifs", "Find shapes that repeat")
DISCORDS = _job("FindDiscords", profiles.FindDiscords, "discords", "Find the oddest windows")
COMPARE = _job("Compare", profiles.Compare, "compare", "Find what two series share, and what differs")
REGIMES = _job("FindRegimes", profiles.FindRegimes, "regimes", "Find where behaviour changes")
CHAINS = _job("FindChains", profiles.FindChains, "chains", "Find shapes that drift as they repeat")
SNIPPETS = _job("FindSnippets", profiles.FindSnippets, "snippets", "Find windows that stand for the whole series")
DENSITY = _job("FindDensity", profiles.FindDensity, "density", "Count how often each window recurs")
RULES = _job("FindRules", profiles.FindRules, "rules", "Find motifs that announce others")
SHAPELETS = _job("FindShapelets", profiles.FindShapelets, "shapelets", "Find shapes that tell two groups apart")
CONSENSUS = _job("FindConsensus", profiles.FindConsensus, "consensus", "Find the shape that all the series share")
CLUSTER = _job("FindClusters", clusters.FindClusters, "cluster", "Group whole series")
DISTANCES = _job("FindDistances", clusters.FindDistances, "distances", "Measure every pair of series")
DIAGNOSE = _job("Diagnose", clusters.Diagnose, "diagnose", "See how distances spread under each measure")
BACKTEST = _job("RunBacktest", monitors.RunBacktest, "backtest", "Try a monitor on history, or calibrate it")

CREATE_WATCH = Operation(
    "CreateWatch",
    monitors.CreateWatch,
    monitors.MonitorInfo,
    "POST /collections/{collection}/watches",
    "write",
    "Be told when a shape recurs",
)
CREATE_LIVE_PROFILE = Operation(
    "CreateLiveProfile",
    monitors.CreateLiveProfile,
    monitors.MonitorInfo,
    "POST /collections/{collection}/live-profiles",
    "write",
    "Keep a matrix profile up to date",
)
CREATE_SKETCH = Operation(
    "CreateSketch",
    monitors.CreateSketch,
    monitors.MonitorInfo,
    "POST /collections/{collection}/sketches",
    "write",
    "Keep a sketch of the latest rows",
)
LIST_MONITORS = Operation(
    "ListMonitors", monitors.ListMonitors, monitors.MonitorList, "GET /monitors", "read", "List the monitors"
)
GET_MONITOR = Operation(
    "GetMonitor", monitors.NamedMonitor, monitors.MonitorInfo, "GET /monitors/{monitor}", "read", "Describe a monitor"
)
GET_MONITOR_STATE = Operation(
    "GetMonitorState",
    monitors.GetMonitorState,
    monitors.MonitorState,
    "GET /monitors/{monitor}/state",
    "read",
    "Read a live profile or a sketch",
    slow=True,
)
DELETE_MONITOR = Operation(
    "DeleteMonitor", monitors.NamedMonitor, Empty, "DELETE /monitors/{monitor}", "write", "Delete a monitor"
)
LIST_EVENTS = Operation(
    "ListEvents", events.ListEvents, events.EventPage, "GET /events", "read", "Read events, a page at a time", slow=True
)
CREATE_WEBHOOK = Operation(
    "CreateWebhook", events.CreateWebhook, events.Webhook, "POST /webhooks", "admin", "Have events posted to an address"
)
LIST_WEBHOOKS = Operation("ListWebhooks", Empty, events.WebhookList, "GET /webhooks", "admin", "List the webhooks")
DELETE_WEBHOOK = Operation(
    "DeleteWebhook", events.NamedWebhook, Empty, "DELETE /webhooks/{webhook}", "admin", "Delete a webhook"
)

CREATE_KEY = Operation("CreateKey", keys.CreateKey, keys.KeyInfo, "POST /keys", "admin", "Make a named key")
LIST_KEYS = Operation("ListKeys", Empty, keys.KeyList, "GET /keys", "admin", "List the named keys")
REVOKE_KEY = Operation("RevokeKey", keys.NamedKey, keys.KeyInfo, "DELETE /keys/{name}", "admin", "Revoke a key")
GET_OWN_KEY = Operation("GetOwnKey", Empty, keys.KeyInfo, "GET /key", "read", "Say what the caller's key may do")

CREATE_COLLECTION = Operation(
    "CreateCollection",
    collections.CreateCollection,
    collections.CollectionInfo,
    "POST /collections",
    "admin",
    "Create a collection",
)
LIST_COLLECTIONS = Operation(
    "ListCollections", Empty, collections.CollectionList, "GET /collections", "read", "List the collections"
)
GET_COLLECTION = Operation(
    "GetCollection",
    InCollection,
    collections.CollectionInfo,
    "GET /collections/{collection}",
    "read",
    "Describe a collection",
)
DROP_COLLECTION = Operation(
    "DropCollection", InCollection, Empty, "DELETE /collections/{collection}", "admin", "Drop a collection"
)
UPSERT = Operation(
    "Upsert",
    series.Upsert,
    series.Stored,
    "POST /collections/{collection}/series",
    "write",
    "Store series, replacing any with the same ids",
)
LOAD = Operation(
    "Load",
    series.LoadPart,
    series.Stored,
    "POST /collections/{collection}/series/load",
    "write",
    "Upsert any number of series as a stream, all or nothing",
    streamed=True,
)
GET_SERIES = Operation(
    "GetSeries",
    series.GetSeries,
    series.Series,
    "GET /collections/{collection}/series/get",
    "read",
    "Read one series",
)
LIST_SERIES = Operation(
    "ListSeries",
    series.ListSeries,
    series.Page,
    "POST /collections/{collection}/series/list",
    "read",
    "List series, a page at a time",
)
COUNT_SERIES = Operation(
    "CountSeries",
    series.CountSeries,
    series.Count,
    "POST /collections/{collection}/series/count",
    "read",
    "Count series",
)
DELETE_SERIES = Operation(
    "DeleteSeries",
    series.DeleteSeries,
    series.Changed,
    "POST /collections/{collection}/series/delete",
    "write",
    "Delete series by id or by filter",
)
UPDATE_METADATA = Operation(
    "UpdateMetadata",
    series.UpdateMetadata,
    series.Changed,
    "PATCH /collections/{collection}/series",
    "write",
    "Change metadata, and leave values as they are",
)
REINDEX = Operation(
    "Reindex",
    collections.Reindex,
    collections.CollectionInfo,
    "PATCH /collections/{collection}",
    "admin",
    "Switch a collection's representation or tree, while it keeps answering",
)
CHECK_INDEX = Operation(
    "CheckIndex",
    checks.CheckIndex,
    checks.IndexCheck,
    "POST /collections/{collection}/check",
    "admin",
    "Compare this server's index with the database",
)
ADVISE = Operation(
    "Advise",
    advice.Advise,
    advice.Advice,
    "POST /collections/{collection}/advise",
    "read",
    "Compare representations on a sample of a collection",
)
REPRESENT = Operation(
    "Represent",
    representing.Represent,
    representing.Represented,
    "POST /represent",
    "read",
    "Show one series under a representation",
)
SAX_WORDS = Operation(
    "FindWords",
    representing.FindWords,
    representing.Words,
    "POST /represent/words",
    "read",
    "List the SAX words of a sliding window",
)
SEGMENTS = Operation(
    "FindSegments",
    representing.FindSegments,
    representing.Segments,
    "POST /represent/segments",
    "read",
    "Cut a series into straight lines",
)
PASSING_THROUGH = Operation(
    "FindPassing",
    paths.FindPassing,
    paths.Passing,
    "POST /collections/{collection}/passing",
    "read",
    "Find the paths that pass through a box in a period",
)
SEARCH = Operation(
    "Search",
    search.Search,
    search.SearchResult,
    "POST /collections/{collection}/search",
    "read",
    "Find the nearest series",
)
SEARCH_MANY = Operation(
    "SearchMany",
    search.SearchMany,
    search.SearchResults,
    "POST /collections/{collection}/search/many",
    "read",
    "Find the nearest series for each of many queries",
)

APPEND = Operation(
    "Append",
    recordings.Append,
    recordings.Appended,
    "POST /collections/{collection}/series/append",
    "write",
    "Add samples to the end of a recording",
)
APPEND_PARTS = Operation(
    "AppendParts",
    recordings.AppendPart,
    recordings.Appended,
    "POST /collections/{collection}/series/append/parts",
    "write",
    "Append any number of samples as a stream, all or nothing",
    streamed=True,
)
APPEND_MANY = Operation(
    "AppendMany",
    recordings.AppendMany,
    recordings.AppendedMany,
    "POST /collections/{collection}/series/append/many",
    "write",
    "Add samples to many recordings, all or nothing",
)
SET_RETENTION = Operation(
    "SetRetention",
    collections.SetRetention,
    collections.CollectionInfo,
    "PUT /collections/{collection}/retention",
    "admin",
    "Choose how much of each recording is kept",
)
ANNOTATE = Operation(
    "Annotate",
    recordings.Annotate,
    series.Changed,
    "POST /collections/{collection}/series/annotate",
    "write",
    "Add annotations to a series",
)
GET_OVERVIEW = Operation(
    "GetOverview",
    recordings.GetOverview,
    recordings.Overview,
    "GET /collections/{collection}/series/overview",
    "read",
    "Read the minimum and maximum of each part of a stretch, for plotting",
)
CLASSIFY = Operation(
    "Classify",
    matching.Classify,
    matching.Classification,
    "POST /collections/{collection}/classify",
    "read",
    "Let the nearest neighbours vote on a label",
)
MATCH = Operation(
    "Match",
    matching.FindMatches,
    matching.MatchResult,
    "POST /collections/{collection}/match",
    "read",
    "Find a shape anywhere inside series",
)

OPERATIONS: tuple[Operation[Any, Any], ...] = tuple(
    value for value in list(globals().values()) if isinstance(value, Operation)
)

# For gRPC alone: AppendMany for each message of a stream, with an answer to each.
APPEND_STREAM = replace(APPEND_MANY, name="AppendStream", streamed=True)

# Its answer is a stream, which each transport makes of calls to ListEvents.
FOLLOW_EVENTS = Operation(
    "FollowEvents", events.FollowEvents, events.Event, "GET /events/stream", "read", "Receive events as they come"
)
