"""A series' row, without its values."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.storage.keys import RECORDING_ID

HEADER_COLUMNS = f"key, {RECORDING_ID}, id, length, channels, item_bytes, metadata::text, axes::text, kept_from"

# The usual step is settled by so many timestamps, whether they came at once or one by one.
USUAL_STEP_SAMPLES = 1000


class Axes(NamedTuple):
    names: list[str] | None = None  # of the channels, if the series came with its own
    rate: float | None = None  # with `timed`, an estimate
    start: float | None = None
    step: float | None = None  # with `timed`, the usual one
    timed: bool = False  # there is a timestamp for each sample

    def as_json(self) -> bytes:
        return orjson.dumps({name: value for name, value in self._asdict().items() if value is not None})

    def with_timestamps(self, first_times: NDArray[Any], max_gap: float) -> Self:
        steps = np.diff(first_times[:USUAL_STEP_SAMPLES])
        if not steps.any():
            return self._replace(timed=True)
        # Stamps are often rounded or repeated, so the rate comes from the mean step, not the usual one.
        step = float(np.median(steps[steps > 0]))
        return self._replace(rate=1 / max(float(steps[steps <= max_gap * step].mean()), 1e-300), step=step, timed=True)


@lru_cache(1024)
def parse_axes(text: str) -> Axes:
    return Axes(**orjson.loads(text))


class Header(NamedTuple):
    key: int
    recording: int
    id: str
    length: int
    channels: int
    item_bytes: int
    metadata: str  # JSON
    axes: Axes
    kept_from: int = 0  # retention has dropped the samples before

    @property
    def nbytes(self) -> int:
        return (self.length - self.kept_from) * (self.channels * self.item_bytes + 8 * self.axes.timed)


def parse_header(row: Sequence[Any]) -> Header:
    return Header._make((*row[:-2], parse_axes(row[-2]), row[-1]))
