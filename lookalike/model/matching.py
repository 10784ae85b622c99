"""Searching inside series, and voting on what was found."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from lookalike.model.base import Document
from lookalike.model.documents import ChannelNames, Name
from lookalike.model.filters import Filter
from lookalike.model.limits import MAX_QUERY_SIZE, SHORTEST_QUERY
from lookalike.model.samples import Annotation, Offset
from lookalike.model.search import Match, OneQuery
from lookalike.model.times import Rate, Time
from lookalike.model.views import Tabular

AnnotationFilter = Annotated[
    Filter, BeforeValidator(lambda given: {"label": given} if isinstance(given, str) else given, dict[str, Any] | str)
]
Amplitude = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class FindMatches(OneQuery):
    offset: Offset | None = None
    """With `id`: where the query starts in that series."""
    length: Annotated[int, Field(ge=SHORTEST_QUERY, le=MAX_QUERY_SIZE)] | None = None
    """With `id`: its samples. By default it runs to the end."""
    channels: ChannelNames = []
    """With `id`: the channels to take. Otherwise, those to search: each by itself for a query of one."""
    rate: Rate | None = None
    """The query's samples a second. It is then resampled to each recording's rate."""
    normalize: bool | None = None
    """By default, as the collection says."""
    exclusion: Offset | None = None
    """Matches in one channel of one series start more than this far apart: ⌈length / 4⌉ by default."""
    since: Time | None = None
    until: Time | None = None
    """With `since`: only windows that lie wholly in this time, inclusive."""
    with_annotation: AnnotationFilter | None = None
    """Only windows that overlap an annotation with this label, or one that passes this filter."""
    without_annotation: AnnotationFilter | None = None
    min_amplitude: Amplitude | None = None
    """Only windows whose maximum is at least this far above their minimum, in each channel."""
    max_amplitude: Amplitude | None = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.id is None and (self.offset is not None or self.length):
            raise ValueError("offset and length choose a stretch of a stored series, so they need id")
        for low, high in (("since", "until"), ("min_amplitude", "max_amplitude")):
            if None not in (pair := (getattr(self, low), getattr(self, high))) and pair[0] > pair[1]:
                raise ValueError(f"{low} is above {high}")
        return self


class Window(Match):
    """A match inside a series. `offset` is where it starts."""

    length: int = 0
    channel: str | None = None
    """Absent where several were compared together."""
    time: float | None = None
    """Of its first sample, if the series has a time axis."""
    annotations: list[Annotation] = []
    """Those that overlap it."""


class MatchStats(Document):
    windows: int = 0
    """Left by the channels, filters and time range."""
    code_reads: int = 0
    """Left by the summaries, and checked against their codes."""
    raw_reads: int = 0
    """Left by the codes, and measured on values from PostgreSQL."""
    index_ms: float = 0.0
    fetch_ms: float = 0.0
    verify_ms: float = 0.0
    device: str = ""
    """`cuda` if a GPU verified any of the candidates, and otherwise `cpu`."""


class MatchResult(Tabular):
    matches: list[Window] = []
    """By distance, then id, channel and offset."""
    truncated: bool = False
    version: int = 0
    stats: MatchStats
    lacking_channels: int = 0
    """Series that were not searched because they lack the query's channels."""


class Classify(FindMatches):
    using: Literal["search", "match"] | None = None
    """By default `search` in a collection with a length, and otherwise `match`. It takes that call's options."""
    field: Name | None = None
    """The metadata field to vote on. By default "label" for `search`; matches vote with an annotation."""
    focus: Offset | None = None
    """Each match votes with its point annotation nearest this sample of the query: the centre by default."""
    align: bool = False


class Vote(Document):
    label: Any = None
    count: int = 0
    share: float = 0.0
    """Of the neighbours that voted."""


class Neighbour(Window):
    vote: Any = None
    """Absent if it has nothing to vote with."""


class Classification(Tabular):
    label: Any = None
    """The most votes; in a tie, that of the nearest neighbour. Absent if none voted."""
    votes: list[Vote] = []
    matches: list[Neighbour] = []
    version: int = 0
    lacking_channels: int = 0
