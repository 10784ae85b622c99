"""Storing, reading and deleting series."""

from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from lookalike.model.arrays import Array
from lookalike.model.base import Document, InCollection, Request
from lookalike.model.documents import ChannelNames, Id, Ids, MetadataRows, check_json
from lookalike.model.errors import InvalidInputError
from lookalike.model.filters import Filter
from lookalike.model.limits import MAX_PAGE_SERIES
from lookalike.model.samples import Annotation, DescribedSamples, Offset, Samples
from lookalike.model.views import Tabular, sample_index

if TYPE_CHECKING:
    import pandas as pd


class NewSeries(DescribedSamples):
    id: Id | None = None
    """A random one if left out."""


class Batch(Request):
    """Series of one shape, by column: the quick form for many."""

    ids: Ids = []
    """Random ones if left out."""
    values: Array
    """(series, length) or (series, length, channels)."""
    metadata: MetadataRows | None = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.values.ndim not in (2, 3):
            raise ValueError(f"values has shape {self.values.shape}; expected (series, length[, channels])")
        for name, column in (("ids", self.ids or None), ("metadata", self.metadata)):
            if column is not None and len(column) != len(self.values):
                raise ValueError(f"{name} has {len(column)} entries, for {len(self.values)} series")
        return self


class Upsert(InCollection):
    series: list[NewSeries] = []
    batch: Batch | None = None


class LoadPart(Upsert):
    """One piece of an upsert that is too large for one message."""

    continuation: Samples | None = None
    """More samples for the recording that ended the previous part."""
    last: bool = False
    """Set on the final part. A stream that ends without it stores nothing."""


class Stored(Document):
    stored: int = 0
    replaced: int = 0
    """How many of them took the place of a series with the same id."""
    version: int = 0
    ids: list[str] = []
    """The ids that were made for series that came without one, in order."""


class Reading(InCollection):
    packed: bool = False
    """Return values as packed bytes, not plain numbers."""


class GetSeries(Reading):
    id: Id
    offset: Offset = 0
    length: Offset | None = None
    """By default, and at most, to the end."""
    channels: ChannelNames = []
    """All, by default."""


class Series(Document):
    id: str
    length: int = 0
    """Of the whole series, with any samples that retention has dropped."""
    kept_from: int = 0
    """The offset of the first sample that retention has kept."""
    metadata: dict[str, Any] = {}
    values: Array | None = None
    """(length) for one channel, otherwise (length, channels)."""
    offset: int = 0
    """Of the first of `values`."""
    channels: list[str] = []
    rate: float | None = None
    start: float | None = None
    """The time at offset 0."""
    timestamps: Array | None = None
    """For `values`, if the series has them in place of a rate."""
    annotations: list[Annotation] = []
    """Those that overlap `values`."""

    def to_pandas(self) -> "pd.DataFrame":
        """A column for each channel, by time if the series has a time axis."""
        import pandas as pd

        if self.values is None:
            raise InvalidInputError("this series was listed without its values; pass with_values=True")
        count, times = len(self.values), self.timestamps
        if self.rate:
            times = (self.start or 0) + np.arange(self.offset, self.offset + count) / self.rate
        return pd.DataFrame(self.values, sample_index(self.offset, count, times), self.channels)


class ListSeries(Reading):
    filter: Filter | None = None
    cursor: Id | None = None
    """Start after this id."""
    limit: Annotated[int, Field(ge=1, le=MAX_PAGE_SERIES)] = 1000
    with_values: bool = False
    only_ids: bool = False
    """Fill the page's `ids`, not its `series`, which is ten times as quick."""


class Page(Tabular):
    rows_field = "series"

    series: list[Series] = []
    """In the order of their ids. Large series make a page shorter than its limit."""
    ids: list[str] = []
    cursor: str | None = None
    """Where the next page starts; absent on the last."""


class CountSeries(InCollection):
    filter: Filter | None = None


class Count(Document):
    count: int = 0


class Selection(InCollection):
    ids: Ids = []
    filter: Filter | None = None

    @model_validator(mode="after")
    def _choose_one(self) -> Self:
        if self.ids and self.filter is not None:
            raise ValueError("give ids or a filter, not both")
        if self.filter == {}:
            raise ValueError('an empty filter is refused here; to mean every series, use {"$id": {"$exists": true}}')
        if not self.filter and not self.ids:
            raise ValueError("give ids or a filter")
        return self


class DeleteSeries(Selection):
    """Ids that are not there are passed over."""


class UpdateMetadata(Selection):
    metadata: Annotated[dict[str, Any] | list[dict[str, Any]], AfterValidator(check_json)]
    """One object for all the series, or one for each id."""
    replace: bool = False
    """Drop the fields that are not given. By default they stay."""

    @model_validator(mode="after")
    def _one_each(self) -> Self:
        if isinstance(self.metadata, list) and (self.filter or len(self.metadata) != len(self.ids)):
            raise ValueError(f"metadata has {len(self.metadata)} entries, for {len(self.ids)} ids")
        return self


class Changed(Document):
    count: int = 0
    version: int = 0
