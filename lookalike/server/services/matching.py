"""Searching inside series, and among whole series of unequal lengths."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import orjson

from lookalike.index.paths.similar import find_paths
from lookalike.index.recordings.matching import Matches, find_matches
from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.index.recordings.tasks import Question
from lookalike.index.recordings.verifying import Rank
from lookalike.kernels.devices import device_name
from lookalike.model.matching import FindMatches, MatchResult
from lookalike.model.search import OneQuery, SearchResult
from lookalike.server.context import Context
from lookalike.server.match_plan import Planner, prepared
from lookalike.server.path_replica import PathReplica
from lookalike.server.recording_replica import RecordingReplica
from lookalike.server.replies import Budget, as_given, extra_bytes, path_between
from lookalike.storage.annotations import annotations_over
from lookalike.storage.database import Connection
from lookalike.storage.keys import Keys
from lookalike.storage.reads import headers_of_keys, keys_by_id
from lookalike.storage.values import Cut, read_cuts, read_times

_Find = Callable[[Shelf, Question, Read, Rank], Matches]


class _Found(NamedTuple):
    matches: list[dict[str, Any]]
    cuts: list[Cut]
    result: dict[str, Any]  # all but its matches


def match(context: Context, request: FindMatches) -> MatchResult:
    return match_with_length(context, request)[0]


def match_with_length(context: Context, request: FindMatches) -> tuple[MatchResult, int]:
    """And the query's length."""

    def work(replica: RecordingReplica, connection: Connection, shelf: Shelf) -> tuple[MatchResult, int]:
        planner = Planner(replica, connection, shelf)
        question, query = planner.inside_series(request)
        matches, cuts, result = _find(replica, connection, shelf, question, request, Budget())
        times = read_times(connection, replica.settings, [(cut.header, cut.start) for cut in cuts])
        annotations = annotations_over(connection, [(cut.header.recording, cut.start, cut.stop) for cut in cuts])
        for each, (header, channels, start, stop), time, marks in zip(matches, cuts, times, annotations, strict=True):
            each |= {"offset": start, "length": stop - start, "time": time, "annotations": marks}
            if len(channels) == 1:
                each["channel"] = replica.settings.channel_names(header.axes.names, header.channels)[channels[0]]
        result["stats"]["windows"] = int((question.runs.stops - question.runs.starts).sum())
        return MatchResult.model_validate(
            result | {"matches": matches, "lacking_channels": planner.lacking_channels}
        ), len(query.values)

    return context.replicas.run(
        request.collection,
        lambda indexes: indexes.recordings.in_snapshot(lambda *state: work(indexes.recordings, *state)),
    )


def search_unequal(replica: PathReplica, request: OneQuery, budget: Budget) -> SearchResult:
    def work(connection: Connection, shelf: Shelf) -> SearchResult:
        question, query = Planner(replica, connection, shelf).whole_series(request)
        find: _Find = find_matches
        if replica.settings.representation == "boxes":
            length, channels = query.values.shape
            atlas = replica.atlas(connection, shelf, channels)
            find = partial(find_paths, atlas=atlas, band=request.band_for(length) or 0)
        matches, _, result = _find(replica, connection, shelf, question, request, budget, find)
        result["stats"] |= {"series": len(shelf.recordings), "admitted": len(question.lines.slots)}
        return SearchResult.model_validate(result | {"matches": matches})

    return replica.in_snapshot(work)


def _find(
    replica: RecordingReplica,
    connection: Connection,
    shelf: Shelf,
    question: Question,
    request: OneQuery,
    budget: Budget,
    find: _Find = find_matches,
) -> _Found:
    def rank(slots: Keys) -> Keys:
        if len(slots) < 2:
            return slots
        keys = shelf.recordings["key"][slots]
        by_id = keys_by_id(connection, keys)
        return by_id.argsort()[keys.argsort().argsort()]

    found = find(shelf, question, replica.reader(connection), rank)
    lines, offsets = found.lines[: request.most_results], found.offsets[: request.most_results].tolist()
    headers = headers_of_keys(connection, shelf.recordings["key"][question.lines.slots[lines]])
    tasks = [question.tasks[number] for number in question.lines.tasks[lines]]
    cuts = [
        Cut(header, channels, offset, offset + task.wanted.length)
        for header, channels, offset, task in zip(
            headers, question.lines.channels[lines].tolist(), offsets, tasks, strict=True
        )
    ]
    sizes = (len(cut.header.metadata) + extra_bytes(request, cut.stop - cut.start, len(cut.channels)) for cut in cuts)
    budget.spend(len(cuts), sum(sizes))
    matches = [
        {"id": header.id, "distance": distance, "metadata": orjson.loads(header.metadata)}
        for header, distance in zip(headers, found.distances.tolist(), strict=False)
    ]
    if request.with_values or request.with_path:
        for each, task, values in zip(matches, tasks, read_cuts(connection, replica.settings, cuts), strict=True):
            if request.with_values:
                each["values"] = as_given(values)
            if request.with_path:
                each["path"] = path_between(task.query, prepared(values, task.wanted.normalize), task.band)
    result = {"truncated": len(found.lines) > len(lines), "version": shelf.version, "stats": _stats(found)}
    return _Found(matches, cuts, result)


def _stats(found: Matches) -> dict[str, Any]:
    milliseconds = 1000 * np.array([found.index_seconds, found.fetch_seconds, found.verify_seconds])
    times = dict(zip(("index_ms", "fetch_ms", "verify_ms"), milliseconds.tolist(), strict=True))
    return {"code_reads": found.decoded, "raw_reads": found.raw_reads, **times, "device": device_name(found.card_reads)}
