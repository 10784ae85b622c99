"""The function that carries out each operation."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lookalike.model import operations
from lookalike.model.base import Document
from lookalike.server.context import Context
from lookalike.server.jobs.kinds import ANALYSES
from lookalike.server.services import (
    advising,
    appending,
    assigning,
    classifying,
    collections,
    editing,
    jobs,
    keys,
    loading,
    matching,
    monitoring,
    notifying,
    paths,
    reading,
    representing,
    searching,
)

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
    operations.REINDEX.name: collections.reindex,
    operations.ADVISE.name: advising.advise,
    operations.REPRESENT.name: representing.represent,
    operations.SAX_WORDS.name: representing.sax_words,
    operations.SEGMENTS.name: representing.segments,
    operations.PASSING_THROUGH.name: paths.passing_through,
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
    operations.CREATE_KEY.name: keys.create_key,
    operations.LIST_KEYS.name: keys.list_keys,
    operations.REVOKE_KEY.name: keys.revoke_key,
    operations.GET_OWN_KEY.name: keys.get_own_key,
    **{analysis.operation.name: partial(jobs.submit, analysis) for analysis in ANALYSES.values()},
}
