"""How a request names the series that an analysis works on."""

from typing import Self

from pydantic import model_validator

from lookalike.model.base import CollectionName, InCollection
from lookalike.model.documents import ChannelNames, Id, Ids, repeated_id
from lookalike.model.filters import Filter
from lookalike.model.samples import Offset


class Submission(InCollection):
    with_result: bool = False
    """If the job is short enough to end as it is submitted, give its result too, with arrays packed."""


class OneSeries(Submission):
    id: Id
    offset: Offset = 0
    """With `length`: only this stretch. Offsets in the result still count from the start of the series."""
    length: Offset | None = None
    channels: ChannelNames = []
    """Those to compare together: all, by default."""


class TwoSeries(OneSeries):
    other: Id | None = None
    """The series to find neighbours in."""
    other_collection: CollectionName | None = None
    other_offset: Offset = 0
    other_length: Offset | None = None
    other_channels: ChannelNames = []
    """By default, those with the names of the first series' channels."""

    @model_validator(mode="after")
    def _need_other(self) -> Self:
        for name in ("other_collection", "other_offset", "other_length", "other_channels"):
            if self.other is None and getattr(self, name):
                raise ValueError(f"{name} needs other")
        return self


class ManySeries(Submission):
    ids: Ids = []
    """Only these series. By default, all that pass the filter."""
    filter: Filter | None = None
    channels: ChannelNames = []
    """Those to compare together: all, by default."""

    @model_validator(mode="after")
    def _choose_once(self) -> Self:
        if "ids" in self.model_fields_set and not self.ids:
            raise ValueError("ids is empty; leave it out to mean every series")
        if self.ids and self.filter is not None:
            raise ValueError("give ids or a filter, not both")
        if len(set(self.ids)) < len(self.ids):
            raise repeated_id(self.ids)
        return self
