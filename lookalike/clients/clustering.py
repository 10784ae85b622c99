"""The client's calls that compare whole series. Each submits a job."""

from collections.abc import Iterable, Sequence
from numbers import Number
from typing import Any, TypedDict, Unpack

from numpy.typing import ArrayLike

from lookalike.clients.base import CollectionBase, Ids, Json, with_ids
from lookalike.clients.frames import is_pandas
from lookalike.clients.jobs import Job
from lookalike.model import clusters, operations


class Choice(TypedDict, total=False):
    filter: Json | None
    channels: str | Sequence[str] | None
    normalize: bool | None
    band: int | None


class ClusterJob(Job[clusters.Clusters]):
    """Its own calls wait for the job, and serve for as long as the job is kept."""

    def assign(
        self,
        values: ArrayLike | Iterable[ArrayLike] | None = None,
        *,
        ids: Ids | None = None,
        filter: Json | None = None,
        store_as: str | None = None,
    ) -> clusters.Assigned:
        """The cluster of each of some other series, in `.clusters`.

        Args:
            values: An array (series, length[, channels]), a list of arrays, or a DataFrame with a series in each row.
            ids: In place of `values`, stored series; or those that pass `filter`.
            store_as: Write each stored series' cluster into this metadata field.
        """
        self.wait()
        series = None if values is None else [{"values": each} for each in _each_series(values)]
        fields = {"job": self.id, "series": series, "ids": ids, "filter": filter, "store_as": store_as}
        return self._transport.ask(operations.ASSIGN, with_ids(fields))

    def vectors(self) -> clusters.Vectors:
        """What `spiral` or `features` made of each series, for other models."""
        self.wait()
        return self._transport.ask(operations.GET_VECTORS, {"job": self.id, "packed": True})


def _each_series(values: Any) -> list[Any]:
    """Plain numbers are one series."""
    rows = list(values.to_numpy() if is_pandas(values) else values)
    return [rows] if rows and isinstance(rows[0], Number) else rows


class Clustering(CollectionBase):
    def cluster(
        self,
        k: int | None = None,
        method: str | None = None,
        *,
        seed: int | None = None,
        ids: Ids | None = None,
        against: str | None = None,
        store_as: str | None = None,
        max_k: int | None = None,
        metric: str | None = None,
        cost: float | None = None,
        neighbours: int | None = None,
        dimensions: int | None = None,
        sample: int | None = None,
        **options: Unpack[Choice],
    ) -> ClusterJob:
        """Group the series by shape. The same seed and series give the same clusters.

        Args:
            k: How many clusters. By default the best number up to `max_k`.
            method: `graph` (the default), `spiral`, `kmeans`, `kmedoids`, `kshape` or `features`.
            ids: Only these series.
            against: A metadata field with true labels, to score the clusters by.
            store_as: Write each series' cluster into this metadata field.
            metric: `dtw`, or for `spiral` and `kmedoids`, `msm`: move-split-merge, with this `cost`.
            neighbours: For `graph`: how many each series is joined to.
            dimensions: For `spiral`: the numbers in each series' vector.
            sample: Find the clusters in at most this many series, and assign the rest.
            options: A `filter` in place of `ids`, the `channels` to compare, DTW's `band`, and `normalize`.
        """
        return ClusterJob(self._transport, self._start(operations.CLUSTER, locals()))

    def distances(
        self,
        ids: Ids | None = None,
        metric: str | None = None,
        *,
        cost: float | None = None,
        p: float | None = None,
        **options: Unpack[Choice],
    ) -> Job[clusters.Distances]:
        """The distance between every two of these series, or of those that pass a `filter`.

        Args:
            metric: `euclidean`, `dtw`, `msm`, `manhattan`, `chebyshev`, `minkowski`, `cosine` or `correlation`.
            cost: Of a split or a merge, under `msm`.
            p: The order, under `minkowski`.
        """
        return self._submit(operations.DISTANCES, locals())

    def diagnose(
        self, ids: Ids | None = None, *, sample: int | None = None, seed: int | None = None, **options: Unpack[Choice]
    ) -> Job[clusters.Diagnosis]:
        """How distances spread in a sample under Euclidean, DTW and features, and which of them are of use."""
        return self._submit(operations.DIAGNOSE, locals())
