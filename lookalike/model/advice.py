"""Comparing representations on a collection's own series."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from lookalike.model.base import Document, InCollection
from lookalike.model.collections import Dimensions, ReductionName
from lookalike.model.views import Drawable, Tabular

MAX_ADVICE_SERIES = 100_000
MAX_ADVICE_VALUES = 1 << 25


class Advise(InCollection):
    representations: list[Literal[ReductionName, "boxes"]] = []
    """By default, all that suit the collection."""
    dimensions: Annotated[list[Dimensions], Field(max_length=8)] = []
    """The sizes to try: 8, 16, 32 and 64 by default, as far as the series have values."""
    sample: Annotated[int, Field(ge=2, le=MAX_ADVICE_SERIES)] | None = None
    """How many series to try them on: 8,192 by default, or fewer if they are long."""
    k: Annotated[int, Field(ge=1, le=1000)] | None = None
    """The neighbours that each trial search looks for: 10 by default."""


class Outcome(Document):
    representation: str
    dimensions: int = 0
    tightness: float = 0.0
    """The mean of the bound over the true distance."""
    candidates: float = 0.0
    """A query's mean: the series that the bound alone cannot rule out."""
    raw_reads: float = 0.0
    """A query's mean: those that the codes cannot rule out either."""
    bytes: float = 0.0
    """Of the whole index, for each series."""
    query_ms: float = 0.0
    """The median, in the sample's index and without PostgreSQL."""


class Advice(Tabular, Drawable):
    rows_field: ClassVar[str] = "outcomes"

    representation: str
    """Recommended, with `dimensions`."""
    dimensions: int = 0
    reason: str = ""
    outcomes: list[Outcome] = []
    """By size, then by candidates."""
    series: int = 0
    """That were searched."""
    queries: int = 0
    """Other series of the collection, that were searched for."""
    version: int = 0
