"""Clustering whole series, and the distances between them."""

from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import model_validator

from lookalike.model.arrays import Array
from lookalike.model.base import Document, Request
from lookalike.model.choices import ManySeries
from lookalike.model.cluster_options import ClusterOptions, DiagnoseOptions, DistanceOptions
from lookalike.model.documents import Ids, Name
from lookalike.model.errors import LimitExceededError
from lookalike.model.filters import Filter
from lookalike.model.jobs import NamedJob
from lookalike.model.limits import MAX_ASSIGNED_SERIES, MAX_ASSIGNED_VALUES
from lookalike.model.views import Drawable, Tabular

if TYPE_CHECKING:
    import pandas as pd


class FindClusters(ClusterOptions, ManySeries):
    against: Name | None = None
    """A metadata field with true labels, to score the clusters by."""
    store_as: Name | None = None
    """Write each series' cluster into this metadata field."""

    @model_validator(mode="after")
    def _keep_the_truth(self) -> Self:
        if self.store_as is not None and self.store_as == self.against:
            raise ValueError("store_as would overwrite the field that against names")
        _check_fields(self.against, self.store_as)
        return self


class Cluster(Document):
    number: int = 0
    size: int = 0
    representative: str
    """The id of its most central series."""
    typical: list[str] = []
    """Up to ten other members, from its centre outward."""


class Score(Document):
    k: int = 0
    silhouette: float = 0.0


class Clusters(Drawable):
    collection: str
    channels: list[str] = []
    method: str
    normalize: bool = False
    band: int | None = None
    k: int = 0
    labels: dict[str, int] = {}
    """Each id's cluster. They are numbered from 0, largest first."""
    sizes: list[int] = []
    clusters: list[Cluster] = []
    left_out: list[str] = []
    """Series that have a gap, or no samples."""
    silhouette: float | None = None
    """Of a sample, under the method's own distance."""
    scores: list[Score] = []
    """Without `k`: each number of clusters that was tried."""
    nmi: float | None = None
    """With `against`: normalised by the geometric mean."""
    adjusted_rand: float | None = None
    sampled: bool = False
    """The clusters were found in a sample, and the other series assigned to them."""
    fitted: int = 0
    """The distinct series that they were found in."""
    stored: int = 0
    """With `store_as`: the series that were written to. One that was replaced meanwhile is passed over."""
    version: int = 0
    """Of the collection, when the series were read."""

    def to_pandas(self) -> "pd.DataFrame":
        """Each series' `id` and `cluster`."""
        import pandas as pd

        return pd.DataFrame({"id": list(self.labels), "cluster": list(self.labels.values())})


class GetVectors(NamedJob):
    packed: bool = False
    """Return the values as packed bytes, not plain numbers."""


class Vectors(Document):
    ids: list[str] = []
    names: list[str] = []
    """Of the columns, for `features`."""
    values: Array
    """A row for each id."""

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.values, pd.Index(self.ids, name="id"), self.names or None)


class GivenSeries(Request):
    values: Array
    """(length) or (length, channels)."""


class Assign(NamedJob):
    series: list[GivenSeries] = []
    ids: Ids = []
    """In place of `series`: stored ones, in the collection that was clustered."""
    filter: Filter | None = None
    store_as: Name | None = None
    """With `ids` or `filter`: write each series' cluster into this metadata field."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.series) + bool(self.ids) + (self.filter is not None) != 1:
            raise ValueError("give one of series, ids and filter")
        if self.series and self.store_as:
            raise ValueError("store_as needs stored series: give ids or a filter")
        check_assignable(len(self.series), sum(each.values.size for each in self.series))
        _check_fields(self.store_as)
        return self


class Assigned(Document):
    clusters: list[int] = []
    """For each series, in order; −1 for one that has a gap."""
    ids: list[str] = []
    """For stored series."""


class FindDistances(DistanceOptions, ManySeries):
    """The distance between every two of the chosen series."""


class Distances(Drawable):
    ids: list[str] = []
    """In the order given, or else by id."""
    metric: str
    matrix: Array
    """Infinite (JSON `null`) for a series that has a gap."""
    version: int = 0

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(np.array(self.matrix), self.ids, self.ids)


class Diagnose(DiagnoseOptions, ManySeries):
    """How distances spread, under each measure."""


class Spread(Document):
    measure: str
    """`euclidean`, `dtw` or `features`."""
    mean: float = 0.0
    deviation: float = 0.0
    nearest: float = 0.0
    """The mean distance to the nearest series that differs."""
    relative_spread: float = 0.0
    """deviation ÷ mean. Near 0, every series is as far as every other."""
    contrast: float = 0.0
    """mean ÷ nearest. Near 1, the nearest series is no nearer than the rest."""
    useful: bool = False
    edges: list[float] = []
    """Of a histogram of the distances."""
    counts: list[int] = []


class Diagnosis(Drawable, Tabular):
    rows_field = "spreads"

    sampled: int = 0
    """The series that were compared."""
    band: int = 0
    spreads: list[Spread] = []
    advice: str = ""
    version: int = 0


def check_assignable(series: int, values: int) -> None:
    for count, limit, unit in (series, MAX_ASSIGNED_SERIES, "series"), (values, MAX_ASSIGNED_VALUES, "values"):
        if count > limit:
            raise LimitExceededError(f"{count:,} {unit} to assign in one request; the limit is {limit:,}")


def _check_fields(*fields: str | None) -> None:
    for field in fields:
        if field and field.startswith("$"):
            raise ValueError(f"{field} is not a metadata field")
