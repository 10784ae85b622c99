"""The jobs that look for windows across many series."""

from typing import Any

from lookalike.mining import profiles
from lookalike.mining.execution import Run
from lookalike.model import findings, operations
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.filters import canonical
from lookalike.model.limits import MAX_CONTRASTED_SERIES
from lookalike.model.profiles import FindConsensus, FindShapelets
from lookalike.server.jobs.sources import Source, measure, read_sources, whole_series
from lookalike.server.jobs.windowed import Windowed, recording_of
from lookalike.storage.database import Connection
from lookalike.storage.selections import Members

_LABELS_SHOWN = 8


class Consensus(Windowed[FindConsensus]):
    operation = operations.CONSENSUS

    def check(self, connection: Connection) -> None:
        self.sources = whole_series(connection, self.collection, _members(self, connection), self.request.channels)
        _check_size(self.sources, self.request.window)

    def read(self, connection: Connection) -> None:
        read_sources(connection, self.sources, annotated=True)

    def compute(self, run: Run) -> findings.Consensus:
        found = profiles.consensus([recording_of(source) for source in self.sources], self.options, run)
        window = found.basis.window
        return self.describe(
            findings.Consensus,
            found.basis,
            motif=self.sources[found.series].place(found.offset, window),
            radius=found.radius,
            occurrences=[
                source.place(at, window) | {"distance": distance}
                for source, at, distance in zip(self.sources, found.offsets, found.distances, strict=True)
            ],
        )


class Shapelets(Windowed[FindShapelets]):
    operation = operations.SHAPELETS

    def check(self, connection: Connection) -> None:
        request = self.request
        members = _members(self, connection, request.field)
        self.labels = _labels(request, members.values)
        names = [None if value is None else canonical(value) for value in members.values]
        first, *second = map(canonical, self.labels)
        rows = [row for row, name in enumerate(names) if name == first]
        others = [row for row, name in enumerate(names) if (name in second if second else name not in (None, first))]
        for found, label in zip((rows, others), (first, *second, b"any other value"), strict=False):
            if not found:
                raise InvalidInputError(f"no chosen series has {label.decode()} in its field {quoted(request.field)}")
        members = members._replace(keys=members.keys[rows + others])
        self.sources = whole_series(connection, self.collection, members, request.channels)
        self.groups = self.sources[: len(rows)], self.sources[len(rows) :]
        _check_size(self.sources, request.window)

    def read(self, connection: Connection) -> None:
        read_sources(connection, self.sources, annotated=True)

    def compute(self, run: Run) -> findings.Shapelets:
        first, second = ([recording_of(source) for source in group] for group in self.groups)
        basis, found = profiles.shapelets(first, second, self.options, run)
        self.sources = [self.groups[each.group][each.series] for each in found]
        shapelets = [
            source.place(each.offset, basis.window)
            | {
                "label": [*self.labels, None][each.group],
                "threshold": each.threshold,
                "gain": each.gain,
                "accuracy": each.accuracy,
            }
            for source, each in zip(self.sources, found, strict=True)
        ]
        return self.describe(findings.Shapelets, basis, shapelets=shapelets)


def _members(analysis: Consensus | Shapelets, connection: Connection, field: str | None = None) -> Members:
    selection, size = measure(connection, analysis.collection, analysis.request)
    if size.series > MAX_CONTRASTED_SERIES:
        raise LimitExceededError(
            f"this job is too large: {size.series:,} series, where the limit is {MAX_CONTRASTED_SERIES:,}. "
            "Choose fewer by ids or a filter"
        )
    return selection.members(connection, field)


def _check_size(sources: list[Source], window: int | None) -> None:
    profiles.check_many([source.length for source in sources], len(sources[0].cut.channels), window)


def _labels(request: FindShapelets, values: list[Any]) -> list[Any]:
    if request.labels:
        if len(set(map(canonical, request.labels))) < len(request.labels):
            raise InvalidInputError("labels names the same group twice")
        return request.labels
    distinct = {canonical(value): value for value in values if value is not None}
    if len(distinct) != 2:
        shown = b", ".join(sorted(distinct)[:_LABELS_SHOWN]).decode()
        cause = (
            f"has {len(distinct)} value{'s' * (len(distinct) > 1)} ({shown})" if distinct else "is in no chosen series"
        )
        advice = "name two in labels, or one to set against the rest" if len(distinct) > 2 else "name another field"
        raise InvalidInputError(f"shapelets need two groups, and the field {quoted(request.field)} {cause}; {advice}")
    return [distinct[name] for name in sorted(distinct)]
