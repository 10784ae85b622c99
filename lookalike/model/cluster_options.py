"""What can be asked of clustering, of a distance matrix and of a diagnosis, apart from which series to use."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lookalike.model.base import Request
from lookalike.model.limits import MAX_MAGNITUDE, MAX_RECORDING_SAMPLES

ClusterMethod = Literal["graph", "spiral", "kmeans", "kmedoids", "kshape", "features"]
Metric = Literal["euclidean", "dtw", "msm", "manhattan", "chebyshev", "minkowski", "cosine", "correlation"]

MAX_CLUSTERS = 1000
MAX_CLUSTERS_TRIED = 50
MAX_FITTED_SERIES = 100_000

Seed = Annotated[int, Field(ge=0, lt=1 << 32)]
Cost = Annotated[float, Field(ge=0, le=MAX_MAGNITUDE, allow_inf_nan=False)]


class Comparing(Request):
    normalize: bool | None = None
    """Overrides the collection's choice."""
    band: Annotated[int, Field(ge=0, le=MAX_RECORDING_SAMPLES)] | None = None
    """How many samples a series may warp by: a tenth of the median length by default, rounded up."""

    def _need(self, field: str, choice: str, *allowed: str) -> None:
        if getattr(self, field) is not None and getattr(self, choice) not in allowed:
            raise ValueError(f"{field} needs {choice} {' or '.join(allowed)}")


class ClusterOptions(Comparing):
    k: Annotated[int, Field(ge=1, le=MAX_CLUSTERS, examples=[5])] | None = None
    """How many clusters; fewer where fewer series differ. By default, the number with the best silhouette."""
    max_k: Annotated[int, Field(ge=2, le=MAX_CLUSTERS_TRIED)] | None = None
    """Without `k`: the most clusters to try, 10 by default."""
    method: ClusterMethod = "graph"
    metric: Literal["dtw", "msm"] | None = None
    """DTW by default. `spiral` and `kmedoids` also take move-split-merge."""
    cost: Cost | None = None
    """What move-split-merge charges for a split or a merge: 1 by default."""
    neighbours: Annotated[int, Field(ge=1, le=100)] | None = None
    """For `graph`: how many each series is joined to. By default 10, or fewer where clusters must be small."""
    dimensions: Annotated[int, Field(ge=1, le=128)] | None = None
    """For `spiral`: the numbers in each series' vector, 30 by default."""
    sample: Annotated[int, Field(ge=2, le=MAX_FITTED_SERIES)] | None = None
    """Find the clusters in at most this many series, and assign the rest. By default 20,000, or fewer long ones."""
    seed: Seed = 0
    """The same seed and series give the same clusters."""

    @model_validator(mode="after")
    def _suit_the_method(self) -> Self:
        if self.k is not None and self.max_k is not None:
            raise ValueError("give either k or max_k")
        if self.sample is not None and self.sample < (self.k or 0):
            raise ValueError(f"sample is {self.sample}, too few for {self.k} clusters")
        if self.metric == "msm" and self.method not in ("spiral", "kmedoids"):
            raise ValueError("metric msm needs method spiral or kmedoids")
        if self.method == "kshape" and self.normalize is False:
            raise ValueError("kshape always normalises")
        for field in ("metric", "band"):
            self._need(field, "method", "graph", "spiral", "kmeans", "kmedoids")
        self._need("cost", "metric", "msm")
        self._need("neighbours", "method", "graph")
        self._need("dimensions", "method", "spiral")
        return self


class DistanceOptions(Comparing):
    metric: Metric = "euclidean"
    """`msm` is move-split-merge, which here has no band unless one is given. It and `dtw` take unequal lengths."""
    cost: Cost | None = None
    """What move-split-merge charges for a split or a merge: 1 by default."""
    p: Annotated[float, Field(ge=1, le=32, allow_inf_nan=False)] | None = None
    """The order of the Minkowski distance: 2 by default."""

    @model_validator(mode="after")
    def _suit_the_metric(self) -> Self:
        self._need("band", "metric", "dtw", "msm")
        self._need("cost", "metric", "msm")
        self._need("p", "metric", "minkowski")
        return self


class DiagnoseOptions(Comparing):
    sample: Annotated[int, Field(ge=3, le=2000)] | None = None
    """How many series to compare with each other: 500 by default, or fewer long ones."""
    seed: Seed = 0
