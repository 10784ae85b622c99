"""The nearest neighbours' vote."""

from typing import Any

from lookalike.model.errors import InvalidInputError
from lookalike.model.filters import canonical, field_of
from lookalike.model.matching import Classification, Classify, FindMatches, Neighbour, Vote, Window
from lookalike.model.search import Search
from lookalike.server.context import Context
from lookalike.server.services.matching import match_with_length
from lookalike.server.services.searching import search
from lookalike.storage.catalog import find_collection

_DEFAULT_FIELD = "label"


def classify(context: Context, request: Classify) -> Classification:
    using = request.using
    if using is None:
        collection = context.database.read(lambda connection: find_collection(connection, request.collection))
        using = "search" if collection.settings.length else "match"
    given = {
        name: value
        for name, value in request
        if value is not None and not (isinstance(value, bool | list) and value == Classify.model_fields[name].default)
    }
    kind = Search if using == "search" else FindMatches
    own = {"using", "field"} | ({"focus"} if using == "match" and not request.field else set())
    if stray := sorted(given.keys() - own - kind.model_fields.keys()):
        raise InvalidInputError(
            f'{stray[0]} does not apply to this vote, which is using "{using}"{" on a field" * bool(request.field)}'
        )
    options = {name: value for name, value in given.items() if name not in own}

    if using == "search":
        found = search(context, Search.parse(options))
        facts, neighbours = {"version": found.version}, [Neighbour(**vars(match)) for match in found.matches]
    else:
        matched, length = match_with_length(context, FindMatches.parse(options))
        facts = {"version": matched.version, "lacking_channels": matched.lacking_channels}
        neighbours = [Neighbour(**vars(match)) for match in matched.matches]
        focus = length // 2 if request.focus is None else request.focus
        if focus >= length:
            raise InvalidInputError(f"focus is {focus}, but the query has only {length} samples")
    for neighbour in neighbours:
        if using == "search" or request.field:
            neighbour.vote = field_of(neighbour.metadata, request.field or _DEFAULT_FIELD)
        else:
            neighbour.vote = _label_nearest(neighbour, focus * neighbour.length / length)
    votes = _count([neighbour.vote for neighbour in neighbours if neighbour.vote is not None])
    return Classification(label=votes[0].label if votes else None, votes=votes, matches=neighbours, **facts)


def _label_nearest(window: Window, focus: float) -> str | None:
    """One vote a match: a window around an ectopic beat holds normal beats too."""
    points = [annotation for annotation in window.annotations if not annotation.length]
    return min(points, key=lambda point: abs(point.offset - (window.offset or 0) - focus)).label if points else None


def _count(labels: list[Any]) -> list[Vote]:
    """The labels are nearest first, and the sort keeps that order among equals."""
    votes: dict[bytes, Vote] = {}
    for label in labels:
        vote = votes.setdefault(canonical(label), Vote(label=label))
        vote.count += 1
        vote.share = vote.count / len(labels)
    return sorted(votes.values(), key=lambda vote: -vote.count)
