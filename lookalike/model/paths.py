"""Asking which paths pass through a region."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from lookalike.model.arrays import Array
from lookalike.model.base import Document, InCollection
from lookalike.model.filters import Filter
from lookalike.model.limits import MAX_RESULTS
from lookalike.model.times import Time
from lookalike.model.views import Tabular

MAX_PATH_CHANNELS = 3


class FindPassing(InCollection):
    low: Array
    """The box's least coordinate in each channel, inclusive. NaN or `null` leaves that side open."""
    high: Array
    since: Time | None = None
    until: Time | None = None
    """With `since`: the period, inclusive. In a series without a time axis, a sample's time is its offset."""
    samples_only: bool = False
    """Count only the samples, and not the straight lines between them."""
    filter: Filter | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_RESULTS)] | None = None
    """The most paths to return."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.low.shape != self.high.shape or self.low.ndim > 1 or not 1 <= self.low.size <= MAX_PATH_CHANNELS:
            raise ValueError(
                f"low has shape {self.low.shape} and high {self.high.shape}; "
                f"each needs a number for each channel, of {MAX_PATH_CHANNELS} at most"
            )
        if (self.low > self.high).any():
            raise ValueError(f"low is above high at position {(self.low > self.high).argmax()}")
        if self.since is not None and self.until is not None and self.since > self.until:
            raise ValueError("since is above until")
        return self


class Passage(Document):
    id: str
    offset: int = 0
    """The last sample at or before its first entry."""
    entered: float = 0.0
    """The first time that it is in the box during the period."""
    left: float = 0.0
    """The last."""
    metadata: dict[str, Any] = {}


class PassingStats(Document):
    series: int = 0
    boxes: int = 0
    """Of the paths' own boxes, those that meet the region and had to be read."""
    samples_read: int = 0
    """From PostgreSQL."""


class Passing(Tabular):
    rows_field: ClassVar[str] = "paths"

    paths: list[Passage] = []
    """In the order of their ids."""
    truncated: bool = False
    """More pass than the limit allows."""
    version: int = 0
    stats: PassingStats

    @property
    def ids(self) -> list[str]:
        return [path.id for path in self.paths]
