"""Collections."""

from numbers import Integral
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from lookalike.model.base import CollectionName, Document, InCollection, Request
from lookalike.model.documents import ChannelNames
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_CHANNELS, MAX_DIMENSIONS, MAX_RECORDING_SAMPLES, MAX_SERIES_SIZE, MAX_SHARDS

ReductionName = Literal["svd", "dft", "paa", "sax", "dct", "haar", "pla", "chebyshev", "apca", "dft-best"]
RepresentationName = Literal["auto", ReductionName, "boxes"]
TreeName = Literal["packed", "rstar"]
Dimensions = Annotated[int, Field(ge=1, le=MAX_DIMENSIONS)]
KeptSamples = Annotated[int, Field(ge=1, le=MAX_RECORDING_SAMPLES)]
KeptSeconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
ShardCount = Annotated[int, Field(ge=0, le=MAX_SHARDS)]

DEFAULT_DIMENSIONS = 32


def _name_channels(channels: Any) -> Any:
    if not isinstance(channels, Integral):
        return channels
    if not 1 <= int(channels) <= MAX_CHANNELS:
        raise ValueError(f"must be from 1 to {MAX_CHANNELS}, not {channels}")
    return [str(number) for number in range(int(channels))] if int(channels) > 1 else []


Channels = Annotated[ChannelNames, BeforeValidator(_name_channels, list[str] | int)]


class CollectionSettings(Document):
    name: CollectionName
    length: Annotated[int, Field(ge=1, examples=[256])] | None = None
    """The samples in each series. Without it, the collection holds recordings of any length."""
    channels: Channels = []
    """The channels' names, or their number. The default is one, unnamed."""
    normalize: bool = True
    """Compare each channel at mean 0 and deviation 1, rather than as stored."""
    detrend: bool = False
    """Remove each channel's straight line before comparing."""
    representation: RepresentationName = "auto"
    """How series are reduced for the tree. It changes the speed, never the answer. `boxes` is for paths."""
    dimensions: Dimensions | None = None
    """The coordinates kept for each series: 32, or all there are if fewer."""
    tree: TreeName = "packed"
    """Lookalike's own R-tree, or the `rtree` package's R*-tree."""
    max_gap: Annotated[float, Field(ge=1, allow_inf_nan=False)] = 10.0
    """A jump in timestamps of more than this many usual steps is a gap."""
    keep_samples: KeptSamples | None = None
    """Keep only this many of each recording's latest samples."""
    keep_seconds: KeptSeconds | None = None
    """Keep only the samples that are less than this much older than their recording's latest."""
    shards: ShardCount = 0
    """Keep the index in this many parts on the workers of a Dask cluster, and none of it in the server."""

    @property
    def has_retention(self) -> bool:
        return bool(self.keep_samples or self.keep_seconds)

    @property
    def channel_count(self) -> int:
        return len(self.channels) or 1

    @property
    def suits_boxes(self) -> bool:
        return self.channel_count in (2, 3) and not self.normalize and not self.detrend

    def channel_names(self, own: list[str] | None, count: int) -> list[str]:
        """Of a series, given the names that it came with, if any."""
        return own or self.channels or [str(number) for number in range(count)]


class CreateCollection(CollectionSettings, Request):
    exist_ok: bool = False
    """Accept a collection that exists already, if its settings are these."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.representation == "boxes":
            self.normalize &= "normalize" in self.model_fields_set
            if not self.suits_boxes:
                raise ValueError("boxes are for paths: 2 or 3 channels, neither normalised nor detrended")
        if self.length is None:
            if self.shards:
                raise ValueError("shards are for a collection with a length")
            unchosen = (self.representation, self.tree) == ("auto", "packed")
            if self.detrend or self.dimensions or not (unchosen or self.representation == "boxes"):
                raise ValueError(
                    "detrend, representation and dimensions are for a collection with a length, as is tree"
                )
            return self
        if self.has_retention:
            raise ValueError("keep_samples and keep_seconds are for recordings, in a collection without a length")
        if self.tree == "rstar" and self.representation in ("apca", "dft-best"):
            raise ValueError(f'tree "rstar" holds points, and {self.representation} gives none: use tree "packed"')
        size = self.length * self.channel_count
        if size > MAX_SERIES_SIZE:
            raise LimitExceededError(
                f"length × channels is {size}; the limit is {MAX_SERIES_SIZE}. Leave out length to store recordings"
            )
        self.dimensions = self.dimensions or min(DEFAULT_DIMENSIONS, size)
        if self.dimensions > size:
            raise ValueError(f"dimensions is {self.dimensions}, but a series has only {size} values")
        return self


class Reindex(InCollection):
    """What is left out stays as it is."""

    representation: RepresentationName | None = None
    dimensions: Dimensions | None = None
    tree: TreeName | None = None
    shards: ShardCount | None = None
    """0 brings the index back into the server. Searches wait while it is built in its new place."""


class SetRetention(InCollection):
    """It applies at once. A limit that is left out is lifted, and what has been dropped stays dropped."""

    keep_samples: KeptSamples | None = None
    """Keep only this many of each recording's latest samples."""
    keep_seconds: KeptSeconds | None = None
    """Keep only the samples that are less than this much older than their recording's latest."""


class IndexInfo(Document):
    """This server's index of a collection."""

    version: int = 0
    segments: int = 0
    bytes: int = 0
    representation: str | None = None
    """That of the largest segment, once there is a tree."""
    tree: str | None = None
    """That segment's: `packed`, `rstar` or `vantage-point`."""
    merging: bool = False
    """Trees are still being built. Searches are exact meanwhile, but slower."""


class CollectionInfo(CollectionSettings):
    count: int = 0
    version: int = 0
    """Rises with every change."""
    index: IndexInfo | None = None


class CollectionList(Document):
    collections: list[CollectionInfo] = []
