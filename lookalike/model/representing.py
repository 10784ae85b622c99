"""One series under a representation, as sliding words, or as straight lines."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from lookalike.model.arrays import Array
from lookalike.model.base import CollectionName, Request
from lookalike.model.collections import Dimensions, ReductionName
from lookalike.model.documents import ChannelNames, Id
from lookalike.model.integers import Integers
from lookalike.model.limits import MAX_MAGNITUDE, MAX_SERIES_SIZE
from lookalike.model.samples import Offset
from lookalike.model.views import Drawable

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_ALPHABET, DEFAULT_WORD_LENGTH = 4, 8
# Of samples × dimensions; and for sliding words, of windows × their samples.
MAX_BASIS_VALUES, MAX_SLIDING_VALUES = 1 << 25, 1 << 30


def _check_alphabet(letters: int) -> int:
    if not 2 <= letters <= 26:
        raise ValueError(f"must be from 2 to 26 letters, not {letters}")
    return letters


Alphabet = Annotated[int, AfterValidator(_check_alphabet)]


class Source(Request):
    """Values, or a stretch of a stored series."""

    values: Array | None = None
    collection: CollectionName | None = None
    id: Id | None = None
    """In place of `values`: a series of `collection`."""
    offset: Offset = 0
    length: Offset | None = None
    channels: ChannelNames = []
    """With `id`: the one to take, or for `boxes` the path's."""
    packed: bool = False
    """Return numbers as packed bytes."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.values is None) == (self.id is None):
            raise ValueError("give either values or id")
        if self.id is None and (self.offset or self.length is not None or self.channels):
            raise ValueError("offset, length and channels choose a stretch of a stored series, so they need id")
        if self.id is not None and self.collection is None:
            raise ValueError("id needs a collection")
        return self


class Represent(Source):
    representation: Literal[ReductionName, "boxes"]
    """`svd` needs a collection with a length, whose eigenwaves it uses."""
    dimensions: Dimensions | None = None
    """The numbers to keep: 32 by default, or for `sax` 8 letters, as far as there are samples."""
    alphabet: Alphabet | None = None
    """For `sax`: from 2 to 26 letters, 4 by default."""
    normalize: bool | None = None
    """By default, as the collection says. Without one, on, except for `boxes`."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.alphabet and self.representation != "sax":
            raise ValueError('alphabet needs representation "sax"')
        return self


class Represented(Drawable):
    representation: str
    coefficients: Array
    word: str | None = None
    positions: Integers | None = None
    """For `dft-best`, the terms that are kept. For `apca` and `boxes`, where each segment stops."""
    values: Array
    """The series as it was represented: normalised, if that is on."""
    reconstruction: Array
    error: float = 0.0
    """The Euclidean distance between those two."""
    energy_kept: float = 0.0
    """1, less the squared error over the sum of the squared values."""
    offset: int = 0
    """Of the first of `values`."""


class FindWords(Source):
    window: Annotated[int, Field(ge=2, le=MAX_SERIES_SIZE)]
    dimensions: Dimensions | None = None
    """The letters in a word: 8 by default, as far as the window has samples."""
    alphabet: Alphabet | None = None
    """From 2 to 26 letters, 4 by default."""
    keep_repeats: bool = False
    """Turn numerosity reduction off: keep a word that is the same as the one before."""


class Words(Drawable):
    words: list[str] = []
    offsets: Integers
    """Where each word's window starts in the series."""
    windows: int = 0
    """That hold no gap, repeats included."""
    window: int = 0
    values: Array
    offset: int = 0
    """Of the first of `values`."""

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({"offset": self.offsets, "word": self.words})


class FindSegments(Source):
    max_error: Annotated[float, Field(ge=0, le=MAX_MAGNITUDE)]
    """The most Euclidean distance between a segment and its least-squares line, in the series' own units."""


class Segments(Drawable):
    starts: Integers
    stops: Integers
    """Exclusive. A gap belongs to no segment."""
    levels: Array
    """Each line's value at its start."""
    slopes: Array
    """For each sample."""
    values: Array
    reconstruction: Array
    error: float = 0.0
    """The Euclidean distance between those two, over all the segments."""
    offset: int = 0
    """Of the first of `values`."""

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({"start": self.starts, "stop": self.stops, "level": self.levels, "slope": self.slopes})
