"""Growing, annotating and plotting recordings."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from lookalike.model.arrays import Array
from lookalike.model.base import Document, InCollection
from lookalike.model.documents import Id
from lookalike.model.limits import MAX_APPENDS, MAX_OVERVIEW_POINTS
from lookalike.model.samples import Annotation, DescribedSamples, NewAnnotation, Offset
from lookalike.model.series import GetSeries
from lookalike.model.views import time_index

if TYPE_CHECKING:
    import pandas as pd


class Addition(DescribedSamples):
    """Samples for the end of one recording."""

    id: Id
    offset: Offset | None = None
    """Where these samples belong. With it a retry is safe: samples that are there already are passed over."""


class Append(Addition, InCollection):
    """Makes the recording if need be. Otherwise any `channels`, `rate` or `start` must be its own."""


class AppendMany(InCollection):
    """All are stored, as one version, or none is."""

    appends: Annotated[list[Addition], Field(max_length=MAX_APPENDS)] = []
    """At most one for each recording."""


class AppendPart(Append):
    """One piece of an append that is too large for one message. Only the first may have an `offset`."""

    last: bool = False
    """Set on the final part. A stream that ends without it stores nothing."""


class Appended(Document):
    offset: int = 0
    """Where the first of the samples is."""
    length: int = 0
    """Of the recording, now."""
    version: int = 0


class AppendedMany(Document):
    offsets: list[int] = []
    """For each append, in order: where the first of its samples is."""
    lengths: list[int] = []
    """For each append, in order: the length of its recording, now."""
    version: int = 0


class Annotate(InCollection):
    id: Id
    annotations: list[NewAnnotation] = []
    replace: bool = False
    """Remove the series' other annotations."""


class GetOverview(GetSeries):
    points: Annotated[int, Field(ge=1, le=MAX_OVERVIEW_POINTS)] = 1000
    """The most buckets to cut the stretch into."""
    with_annotations: bool = False


class Overview(Document):
    offsets: list[int] = []
    """Where each bucket starts. None starts before the first sample that retention has kept."""
    times: Array | None = None
    channels: list[str] = []
    minimum: Array
    """(buckets) for one channel, otherwise (buckets, channels). NaN where a bucket is all gap."""
    maximum: Array
    annotations: list[Annotation] = []
    """If asked for: those that overlap the stretch. Of those with one label that start in one bucket, the longest."""

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each bucket, with each channel under `minimum` and under `maximum`."""
        import pandas as pd

        index = pd.Index(self.offsets, name="offset") if self.times is None else time_index(self.times)
        extremes = {name: pd.DataFrame(getattr(self, name), index, self.channels) for name in ("minimum", "maximum")}
        return pd.concat(extremes, axis=1)
