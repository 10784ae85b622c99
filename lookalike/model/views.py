"""Results as tables and as plots."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from lookalike.model.base import Document
from lookalike.model.errors import InvalidInputError
from lookalike.model.times import as_dates

if TYPE_CHECKING:
    import pandas as pd

Item = TypeVar("Item")


class Tabular(Document):
    """A result that is mostly one list."""

    rows_field: ClassVar[str] = "matches"

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each item, and a column for each of its fields and its metadata's."""
        return frame_of_rows(getattr(self, self.rows_field))


class Listing(Tabular, Generic[Item]):
    """One that can be used as that list."""

    def __len__(self) -> int:
        return len(getattr(self, self.rows_field))

    def __iter__(self) -> Iterator[Item]:  # type: ignore[override]
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return getattr(self, self.rows_field)[index]


class Drawable(Document):
    """A result with a plot. The client that receives it says how it is drawn."""

    _draw: Callable[[Any], Any] | None = None

    def drawn_by(self, draw: Callable[[Self], Any]) -> Self:
        self._draw = draw
        return self

    def plot(self) -> Any:
        """A Plotly figure: `.show()` it, or `.write_html(path)`."""
        if self._draw is None:
            raise InvalidInputError("only a result that came from a client can be plotted")
        return self._draw(self)

    def __getstate__(self) -> dict[Any, Any]:
        return super().__getstate__() | {"__pydantic_private__": {"_draw": None}}


def frame_of_rows(rows: Iterable[BaseModel]) -> "pd.DataFrame":
    import pandas as pd

    def flat(row: BaseModel) -> dict[str, Any]:
        fields = {name: value for name, value in vars(row).items() if value is not None and name != "metadata"}
        taken = type(row).model_fields
        return fields | {
            f"metadata.{name}" if name in taken else name: value for name, value in getattr(row, "metadata", {}).items()
        }

    rows = list(rows)
    frame = pd.DataFrame(map(flat, rows))
    if rows and "time" in type(rows[0]).model_fields and "time" in frame:
        frame["time"] = time_index(frame["time"].to_numpy(np.float64))
    return frame


def time_index(seconds: NDArray[Any]) -> "pd.Index[Any]":
    """Dates in UTC where the times are dates, and otherwise seconds."""
    import pandas as pd

    times = as_dates(seconds)
    return pd.DatetimeIndex(times, tz="UTC", name="time") if times.dtype.kind == "M" else pd.Index(times, name="time")


def sample_index(offset: int, count: int, times: NDArray[Any] | None) -> "pd.Index[Any]":
    import pandas as pd

    return pd.RangeIndex(offset, offset + count, name="offset") if times is None else time_index(times)
