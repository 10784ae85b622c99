"""The one way in, for both transports: check the key, validate the request, run its service."""

import hmac
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Self, TypeVar

from lookalike.model import operations
from lookalike.model.base import Document
from lookalike.model.errors import AuthenticationError, LookalikeError, UnavailableError
from lookalike.model.operations import Operation
from lookalike.server.context import Context
from lookalike.server.jobs.kinds import ANALYSES
from lookalike.server.services import (
    appending,
    assigning,
    classifying,
    collections,
    editing,
    jobs,
    loading,
    matching,
    monitoring,
    notifying,
    reading,
    searching,
)
from lookalike.storage.database import WRITERS

SERVICES: dict[str, Callable[[Context, Any], Document]] = {
    operations.CREATE_COLLECTION.name: collections.create_collection,
    operations.LIST_COLLECTIONS.name: collections.list_collections,
    operations.GET_COLLECTION.name: collections.get_collection,
    operations.DROP_COLLECTION.name: collections.drop_collection,
    operations.UPSERT.name: loading.upsert,
    operations.LOAD.name: loading.load,
    operations.GET_SERIES.name: reading.get_series,
    operations.LIST_SERIES.name: reading.list_series,
    operations.COUNT_SERIES.name: reading.count_series,
    operations.DELETE_SERIES.name: editing.delete_series,
    operations.UPDATE_METADATA.name: editing.update_metadata,
    operations.SEARCH.name: searching.search,
    operations.SEARCH_MANY.name: searching.search_many,
    operations.APPEND.name: appending.append,
    operations.APPEND_PARTS.name: appending.append_parts,
    operations.ANNOTATE.name: appending.annotate,
    operations.GET_OVERVIEW.name: reading.get_overview,
    operations.MATCH.name: matching.match,
    operations.CLASSIFY.name: classifying.classify,
    operations.LIST_JOBS.name: jobs.list_jobs,
    operations.GET_JOB.name: jobs.get_job,
    operations.GET_JOB_RESULT.name: jobs.get_job_result,
    operations.CANCEL_JOB.name: jobs.cancel_job,
    operations.DELETE_JOB.name: jobs.delete_job,
    operations.GET_VECTORS.name: assigning.get_vectors,
    operations.ASSIGN.name: assigning.assign,
    operations.CREATE_WATCH.name: monitoring.create_monitor,
    operations.CREATE_LIVE_PROFILE.name: monitoring.create_monitor,
    operations.CREATE_SKETCH.name: monitoring.create_monitor,
    operations.LIST_MONITORS.name: monitoring.list_monitors,
    operations.GET_MONITOR.name: monitoring.get_monitor,
    operations.GET_MONITOR_STATE.name: monitoring.get_monitor_state,
    operations.DELETE_MONITOR.name: monitoring.delete_monitor,
    operations.LIST_EVENTS.name: notifying.list_events,
    operations.CREATE_WEBHOOK.name: notifying.create_webhook,
    operations.LIST_WEBHOOKS.name: notifying.list_webhooks,
    operations.DELETE_WEBHOOK.name: notifying.delete_webhook,
    **{analysis.operation.name: partial(jobs.submit, analysis) for analysis in ANALYSES.values()},
}

# Turns a result into a transport's bytes, with arrays packed or plain.
Encoded = TypeVar("Encoded")
Encode = Callable[[Any, bool], Encoded]

_START_SECONDS = 120
# gRPC escapes a status message to up to three times its size, and refuses 8 kB.
_LONGEST_ERROR_BYTES = 2000
_LANE_THREADS = {"read": 32, "write": WRITERS // 2, "stream": WRITERS // 2, "job": 4, "wait": 256, "follow": 1024}

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, key: str) -> None:
        self._key = key.encode()
        self._context: Context | None = None
        self._opened = threading.Event()
        self.lanes = {lane: ThreadPoolExecutor(threads, lane) for lane, threads in _LANE_THREADS.items()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Calls that are still queued have lost their callers, and must not run now."""
        for lane in self.lanes.values():
            lane.shutdown(cancel_futures=True)

    def open(self, context: Context | None) -> None:
        """Begin to answer, or with None, to refuse. Until then, requests wait."""
        self._context = context
        self._opened.set()

    def is_ready(self) -> bool:
        if self._context is None:
            return False
        try:
            self._context.database.read(lambda connection: connection.execute("SELECT"))
        except UnavailableError:
            return False
        return True

    def authenticate(self, authorization: str | None) -> None:
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() != "bearer" or not key:
            raise AuthenticationError('a key is needed: send "Authorization: Bearer KEY", or set LOOKALIKE_API_KEY')
        if not hmac.compare_digest(key.strip().encode(), self._key):
            raise AuthenticationError("the key is wrong")

    def call(
        self, operation: Operation[Any, Any], documents: Iterator[dict[str, Any]], encode: Encode[Encoded]
    ) -> Encoded:
        """For an authenticated caller. Raises only LookalikeError."""
        if self._context is None:
            self._opened.wait(_START_SECONDS)
        if (context := self._context) is None:
            raise UnavailableError("the server is starting or stopping; try again when /readyz answers")
        try:
            requests = map(operation.request.parse, documents)
            request = requests if operation.streamed else next(requests)
            result = SERVICES[operation.name](context, request)
            return encode(result, not operation.streamed and vars(request).get("packed", False))
        except LookalikeError as error:
            if len(message := str(error).encode(errors="replace")) > _LONGEST_ERROR_BYTES:
                raise type(error)(message[:_LONGEST_ERROR_BYTES].decode(errors="ignore") + "...") from None
            raise
        except Exception:
            logger.exception("%s failed", operation.name)
            raise LookalikeError("the server failed unexpectedly; its log has the details") from None
