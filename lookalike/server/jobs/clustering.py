"""The jobs that compare whole series: clustering, distance matrices and diagnoses."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import orjson

from lookalike.mining import clustering
from lookalike.mining.execution import Run
from lookalike.model import clusters, operations
from lookalike.model.choices import ManySeries
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.filters import canonical
from lookalike.server.checks import no_such_channel
from lookalike.server.jobs.analysis import Analysis
from lookalike.server.jobs.sources import measure, whole_series
from lookalike.storage.catalog import CollectionRow, find_collection
from lookalike.storage.database import Connection
from lookalike.storage.selections import Members, Selection, read_block
from lookalike.storage.values import read_cuts
from lookalike.storage.writes import update_metadata

Asked = TypeVar("Asked", bound=ManySeries)

# Values in all the pairs of series, which take a few hundredths of a second even under DTW.
_SHORT_PAIR_VALUES = 1 << 20
# A diagnosis reads this many at most: more than it compares, since some may have gaps.
_DIAGNOSED_SERIES = 10_000


class WholeSeries:
    """The series that a request chooses. Making one checks that they exist and can be compared."""

    members: Members
    values: clustering.Stored

    def __init__(self, connection: Connection, collection: CollectionRow, request: ManySeries) -> None:
        self._collection, self._request, settings = collection, request, collection.settings
        self.selection, size = measure(connection, collection, request)
        if settings.length:
            self._known = settings.channel_names(None, settings.channel_count)
            self.channels = request.channels or self._known
            if unknown := [name for name in self.channels if name not in self._known]:
                raise no_such_channel(unknown[0], self._known)
        else:
            self._sources = whole_series(connection, collection, self.selection.members(connection), request.channels)
            self.channels = self._sources[0].names
        self.extent = clustering.Extent(size.series, size.shortest, size.longest, len(self.channels), size.samples)

    def read(self, connection: Connection, field: str | None = None) -> None:
        settings = self._collection.settings
        self.members = self.selection.members(connection, field)
        if settings.length:
            self.values = read_block(connection, settings, self.members, list(map(self._known.index, self.channels)))
        else:
            self.values = read_cuts(connection, settings, [source.cut for source in self._sources])

    def store(self, connection: Connection, field: str, labels: Sequence[int]) -> int:
        """Write clusters into metadata, and return how many. A series that was replaced meanwhile is another."""
        locked = find_collection(connection, self._request.collection, lock=True)
        now = self.members
        if (locked.uuid, locked.version) != (self._collection.uuid, self._collection.version):
            now = Selection(locked.id, self.members.ids).members(connection)
        label_of = dict(zip(self.members.recordings.tolist(), labels, strict=True))
        texts = {label: orjson.dumps({field: None if label < 0 else label}).decode() for label in set(labels)}
        kept = np.isin(now.recordings, self.members.recordings)
        metadata = [texts[label_of[recording]] for recording in now.recordings[kept].tolist()]
        update_metadata(connection, locked, now.keys[kept], metadata, replace=False)
        return len(metadata)


class OfWholeSeries(Analysis[Asked]):
    def choose(self, connection: Connection) -> clustering.Extent:
        self.chosen = WholeSeries(connection, self.collection, self.request)
        return self.chosen.extent

    def read(self, connection: Connection) -> None:
        self.chosen.read(connection)

    @property
    def preparation(self) -> dict[str, Any]:
        return {"normalize": self.collection.settings.normalize, "detrend": self.collection.settings.detrend}


class Cluster(OfWholeSeries[clusters.FindClusters]):
    operation = operations.CLUSTER

    def check(self, connection: Connection) -> None:
        clustering.check_cluster(self.request, self.choose(connection))

    def read(self, connection: Connection) -> None:
        self.chosen.read(connection, field := self.request.against)
        if field and all(value is None for value in self.chosen.members.values):
            raise InvalidInputError(f"against names the field {quoted(field)}, which none of the series has")

    def compute(self, run: Run) -> clusters.Clusters:
        request, members = self.request, self.chosen.members
        truth = [None if value is None else canonical(value) for value in members.values] if request.against else None
        found = clustering.cluster(self.chosen.values, request, run, truth=truth, **self.preparation)
        ids, self._labels = members.ids, found.labels.tolist()
        labels = {series_id: label for series_id, label in zip(ids, self._labels, strict=True) if label >= 0}
        self.attachments = {"model": found.model, "channels": {"names": np.array(self.chosen.channels)}}
        if found.vectors is not None:
            # As JSON, since an array of text is as wide as its longest member.
            names = np.frombuffer(orjson.dumps({"ids": list(labels), "names": found.vector_names}), np.uint8)
            self.attachments["vectors"] = {"names": names, "values": found.vectors[found.labels >= 0]}
        normalize = self.collection.settings.normalize if request.normalize is None else request.normalize
        if request.method == "features":  # Level and spread are among them.
            normalize = bool(request.normalize)
        self._result = clusters.Clusters(
            collection=request.collection,
            channels=self.chosen.channels,
            method=request.method,
            normalize=normalize or request.method == "kshape",
            k=len(found.sizes),
            labels=labels,
            sizes=found.sizes.tolist(),
            clusters=[
                clusters.Cluster(
                    number=number, size=int(size), representative=ids[centre], typical=[ids[each] for each in typical]
                )
                for number, (size, centre, typical) in enumerate(
                    zip(found.sizes, found.representatives, found.typical, strict=True)
                )
            ],
            left_out=[ids[row] for row in np.flatnonzero(found.labels < 0)],
            scores=[clusters.Score(k=k, silhouette=score) for k, score in found.scores.items()],
            version=self.collection.version,
            **{
                name: getattr(found, name)
                for name in ("band", "silhouette", "nmi", "adjusted_rand", "sampled", "fitted")
            },
        )
        return self._result

    def commit(self, connection: Connection) -> None:
        if self.request.store_as:
            self._result.stored = self.chosen.store(connection, self.request.store_as, self._labels)


class Distances(OfWholeSeries[clusters.FindDistances]):
    operation = operations.DISTANCES

    def check(self, connection: Connection) -> None:
        clustering.check_distances(self.request, extent := self.choose(connection))
        self.is_short = (
            extent.longest <= 1000 and extent.series**2 * extent.longest * extent.channels <= _SHORT_PAIR_VALUES
        )

    def compute(self, run: Run) -> clusters.Distances:
        return clusters.Distances(
            ids=self.chosen.members.ids,
            metric=self.request.metric,
            matrix=clustering.distances(self.chosen.values, self.request, run, **self.preparation),
            version=self.collection.version,
        )


class Diagnose(OfWholeSeries[clusters.Diagnose]):
    operation = operations.DIAGNOSE

    def check(self, connection: Connection) -> None:
        extent = self.choose(connection)
        read = min(extent.series, _DIAGNOSED_SERIES)
        clustering.check_diagnose(
            self.request, extent._replace(series=read, samples=extent.samples * read // extent.series)
        )

    def read(self, connection: Connection) -> None:
        if self.chosen.extent.series > _DIAGNOSED_SERIES:
            ids = self.chosen.selection.members(connection).ids
            drawn = np.random.default_rng(self.request.seed).choice(len(ids), _DIAGNOSED_SERIES, replace=False)
            fewer = self.request.model_copy(update={"ids": [ids[each] for each in drawn], "filter": None})
            self.chosen = WholeSeries(connection, self.collection, fewer)
        super().read(connection)

    def compute(self, run: Run) -> clusters.Diagnosis:
        found = clustering.diagnose(self.chosen.values, self.request, run, **self.preparation)
        spreads = [
            each._asdict() | {"edges": each.edges.tolist(), "counts": each.counts.tolist()} for each in found.spreads
        ]
        return clusters.Diagnosis.model_validate(
            found._asdict() | {"spreads": spreads, "version": self.collection.version}
        )
