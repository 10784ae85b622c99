"""Series of any lengths as spans of one array, so that whole series and windows share every kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.int64]
Values = NDArray[np.floating[Any]]

# On the card each series has a start and a length, and for each channel the three numbers of its scaling.
_SPAN_BYTES = 16
_SCALING_BYTES = 24

# Below this mean length, one gather is quicker than a copy for each run of samples.
_LONG_RUN = 64


@dataclass(frozen=True)
class Batch:
    """Series i is `values[starts[i] : starts[i] + lengths[i]]`. Spans may overlap."""

    values: Values  # (samples, channels), float32 or float64
    starts: Indices
    lengths: Indices

    def __post_init__(self) -> None:
        if self.values.ndim != 2 or self.values.shape[1] == 0:
            raise ValueError(f"values must be (samples, channels), not {self.values.shape}")
        outside = (self.starts < 0) | (self.lengths < 1) | (self.starts + self.lengths > len(self.values))
        if outside.any():
            first = outside.argmax()
            raise ValueError(
                f"series {first} has {self.lengths[first]} samples from offset {self.starts[first]}; "
                f"it needs at least one, all within the {len(self.values)} given"
            )

    @classmethod
    def of_series(cls, series: NDArray[Any] | Sequence[ArrayLike]) -> Self:
        """From an array (series, length[, channels]), or a list of arrays (length[, channels])."""
        if isinstance(series, np.ndarray):
            if series.ndim not in (2, 3):
                raise ValueError(f"series must be (series, length[, channels]), not {series.shape}")
            count, length = series.shape[:2]
            values = _as_samples(series.reshape(count * length, *series.shape[2:]))
            lengths = np.full(count, length, dtype=np.int64)
        else:
            parts = [_as_samples(one) for one in series]
            values = np.concatenate(parts) if parts else np.empty((0, 1))
            lengths = np.array([len(part) for part in parts], dtype=np.int64)
        return cls(values, np.cumsum(lengths) - lengths, lengths)

    @classmethod
    def of_windows(cls, stretch: ArrayLike, offsets: ArrayLike, window: int) -> Self:
        """The windows at `offsets` of a stretch (samples[, channels]), without copying them out."""
        starts = np.asarray(offsets, dtype=np.int64)
        return cls(_as_samples(stretch), starts, np.full(len(starts), window, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def channels(self) -> int:
        return int(self.values.shape[1])

    @property
    def device_bytes(self) -> int:
        return self.values.nbytes + len(self) * (_SPAN_BYTES + _SCALING_BYTES * self.channels)

    def select(self, chosen: Indices | range) -> "Batch":
        """The chosen series, over only the samples that they cover."""
        starts, lengths = self.starts[chosen], self.lengths[chosen]
        order = np.argsort(starts, kind="stable")
        ordered = starts[order]
        reach = np.maximum.accumulate(ordered + lengths[order])
        opens_run = np.append(True, ordered[1:] > reach[:-1])
        run_starts, run_stops = ordered[opens_run], reach[np.roll(opens_run, -1)]
        run_lengths = run_stops - run_starts
        skipped = run_stops - np.cumsum(run_lengths)
        starts[order] -= skipped[np.cumsum(opens_run) - 1]

        if len(run_starts) == 1:
            values = self.values[run_starts[0] : run_stops[0]]
        elif run_lengths.mean() < _LONG_RUN:
            values = self.values[np.arange(run_lengths.sum()) + np.repeat(skipped, run_lengths)]
        else:
            runs = zip(run_starts.tolist(), run_stops.tolist(), strict=True)
            values = np.concatenate([self.values[start:stop] for start, stop in runs])
        return Batch(values, starts, lengths)


def _as_samples(series: ArrayLike) -> Values:
    values = np.asarray(series)
    if values.dtype != np.float32:
        values = values.astype(np.float64, copy=False)
    return values[:, None] if values.ndim == 1 else values
