"""Searching for whole series."""

import sys
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from lookalike.model.arrays import Array
from lookalike.model.base import Document
from lookalike.model.documents import Id, Ids, Name
from lookalike.model.errors import LimitExceededError
from lookalike.model.filters import Filter
from lookalike.model.limits import MAX_BATCH_QUERIES, MAX_RECORDING_SAMPLES, MAX_RESULTS
from lookalike.model.series import Reading
from lookalike.model.views import Tabular

DEFAULT_K = 10


def _finite(distance: float) -> float:
    """JSON has no infinity."""
    return min(distance, sys.float_info.max)


class SearchOptions(Reading):
    k: Annotated[int, Field(ge=1, le=MAX_RESULTS, examples=[DEFAULT_K])] | None = None
    """How many to return: 10, unless `max_distance` is given."""
    max_distance: Annotated[float, Field(ge=0), AfterValidator(_finite)] | None = None
    """Return everything this near, inclusive."""
    metric: Literal["euclidean", "dtw"] = "euclidean"
    band: Annotated[int, Field(ge=0, le=MAX_RECORDING_SAMPLES)] | None = None
    """How many samples DTW may warp by: a tenth of the query's length by default, rounded up."""
    filter: Filter | None = None
    group_by: Name | None = None
    """Keep only the best few for each value of this metadata field."""
    per_group: Annotated[int, Field(ge=1, le=MAX_RESULTS)] | None = None
    """How many for each value: 1 by default."""
    exclude_same: Name | None = None
    """Leave out the series that share the stored query's value of this metadata field."""
    with_values: bool = False
    with_path: bool = False
    """Return each match's warping path."""

    @property
    def most_results(self) -> int:
        return self.k or (DEFAULT_K if self.max_distance is None else MAX_RESULTS)

    def band_for(self, length: int) -> int | None:
        """None for Euclidean distance."""
        if self.metric == "euclidean":
            return None
        return -(-length // 10) if self.band is None else self.band

    def _check_options(self, by_id: bool) -> Self:
        if self.metric != "dtw" and (self.band is not None or self.with_path):
            raise ValueError('band and with_path need metric "dtw"')
        if self.per_group and not self.group_by:
            raise ValueError("per_group needs group_by")
        if self.exclude_same and not by_id:
            raise ValueError("exclude_same needs a stored query: search by id, or use a filter with $ne")
        for field in (self.group_by, self.exclude_same):
            if field and field.startswith("$"):
                raise ValueError(f"group_by and exclude_same take a metadata field, not {field}")
        return self


class Weighted(SearchOptions):
    weights: Array | None = None
    """How much each sample's squared difference counts, from 0 up: (length) or (length, channels)."""

    @model_validator(mode="after")
    def _unwarped(self) -> Self:
        if self.weights is not None and self.metric != "euclidean":
            raise ValueError("weights are for Euclidean distance")
        return self


class OneQuery(SearchOptions):
    query: Array | None = None
    """(length) or (length, channels)."""
    id: Id | None = None
    """In place of `query`: a stored series, which is left out of its own results."""

    @model_validator(mode="after")
    def _one_query(self) -> Self:
        if (self.query is None) == (self.id is None):
            raise ValueError("give either query or id")
        return self._check_options(self.id is not None)


class Search(OneQuery, Weighted):
    align: bool = False
    """The query may be longer than the series. Each is compared with the window of the query that suits it best."""


class SearchMany(Weighted):
    align: bool = False
    queries: Array | None = None
    """(queries, length) or (queries, length, channels)."""
    ids: Ids = []
    """In place of `queries`: stored series, each left out of its own results."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.queries is None) != bool(self.ids):
            raise ValueError("give either queries or ids")
        if self.queries is not None and self.queries.ndim == 1 and len(self.queries):
            raise ValueError("queries has one axis; expected (queries, length[, channels])")
        if (count := len(self.ids if self.queries is None else self.queries)) > MAX_BATCH_QUERIES:
            raise LimitExceededError(f"{count} queries in one request; the limit is {MAX_BATCH_QUERIES}")
        return self._check_options(bool(self.ids))


class Match(Document):
    id: str
    distance: float = 0.0
    metadata: dict[str, Any] = {}
    values: Array | None = None
    offset: int | None = None
    """With `align`: where the best window of the query starts."""
    path: list[tuple[int, int]] | None = None
    """Pairs of positions: in the query, and in the match."""


class SearchStats(Document):
    """What each step left and cost. In a batch, a query's times are its share of its block's."""

    series: int = 0
    """In the collection."""
    admitted: int = 0
    """Left by the filter."""
    leaves_read: int = 0
    """Tree leaves opened, of 64 series each."""
    code_reads: int = 0
    """Left by the tree, and checked against their codes."""
    raw_reads: int = 0
    """Left by the codes, and read from PostgreSQL."""
    index_ms: float = 0.0
    fetch_ms: float = 0.0
    verify_ms: float = 0.0
    device: str = ""
    """`cuda` if a GPU verified any of the candidates, and otherwise `cpu`."""


class SearchResult(Tabular):
    matches: list[Match] = []
    """By distance, then id."""
    truncated: bool = False
    """More series lie within `max_distance` than the limit on results allows."""
    version: int = 0
    """The version of the collection that this is the exact answer for."""
    stats: SearchStats


class SearchResults(Document):
    results: list[SearchResult] = []
