"""What watches, live profiles and sketches share: each is fed a series from some offset on, and raises alarms.

Alarms depend on the samples alone, not on how they were split into feeds, nor on any save and load between.
A monitor is for one thread at a time.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from lookalike.kernels.windows import Floats
from lookalike.mining.streams.results import Alarm
from lookalike.model.base import Request
from lookalike.model.errors import InvalidInputError

Options = TypeVar("Options", bound=Request)
Saved = Mapping[str, NDArray[Any]]

FORMAT = 1
# A long feed is taken in pieces of about this many values, so that memory stays small.
PIECE_VALUES = 1 << 17


class Monitor(ABC, Generic[Options]):
    kind: ClassVar[str]
    options_type: ClassVar[type[Request]]

    def __init__(self, options: Options, channels: int, start: int = 0) -> None:
        self.check(options, channels)
        self.options, self.channels, self.start = options, channels, start
        self.position = start
        """The offset of the next sample."""
        self._unbroken_from = start
        self._piece = max(PIECE_VALUES // channels, 1)
        self._curve: list[Floats] | None = None

    @classmethod
    @abstractmethod
    def check(cls, options: Options, channels: int) -> None:
        """Refuse what does not suit a series of that many channels."""

    def feed(self, values: ArrayLike, times: ArrayLike | None = None, jumps: ArrayLike = ()) -> list[Alarm]:
        """Take the next samples, (samples[, channels]) with NaN for gaps.

        `jumps` are the positions in `values`, from 0, of the samples that follow a jump in time. Only a sketch
        of the last seconds reads `times`.
        """
        values = np.asarray(values)
        values = values[:, None] if values.ndim == 1 else values
        if values.shape[1:] != (self.channels,):
            raise InvalidInputError(f"samples have shape {values.shape}; expected (samples, {self.channels})")
        clock = self._clock(times, len(values))
        breaks = set(np.asarray(jumps, np.int64).tolist())
        alarms: list[Alarm] = []
        for start, stop in pairwise(sorted({*range(0, len(values), self._piece), *breaks, len(values)})):
            if start in breaks:
                self._unbroken_from = self.position
            self.position += stop - start
            piece = np.ascontiguousarray(values[start:stop], np.float64)
            alarms += self._take(piece, None if clock is None else clock[start:stop])
        return alarms

    def save(self) -> dict[str, NDArray[Any]]:
        """Plain arrays, from which `load` makes the same monitor again."""
        options = self.options.model_dump(mode="json", include=set(self.options_type.model_fields))
        return self._save() | {
            "format": np.array(FORMAT),
            "kind": np.array(self.kind),
            "options": np.frombuffer(orjson.dumps(options), np.uint8),
            "place": np.array([self.channels, self.start, self.position, self._unbroken_from]),
        }

    @classmethod
    def restored(cls, saved: Saved) -> "Monitor[Any]":
        channels, start, position, unbroken_from = saved["place"].tolist()
        options: Any = cls.options_type.parse(orjson.loads(saved["options"].tobytes()))
        monitor = cls(options, channels, start)
        monitor.position, monitor._unbroken_from = position, unbroken_from
        monitor._restore(saved)
        return monitor

    def work_until(self, samples: int) -> float:
        """What the first so many samples cost, in any unit."""
        return samples

    def record_scores(self) -> None:
        """For a backtest: call it before the first feed, and `recorded_scores` after the last."""
        self._curve = []

    def recorded_scores(self) -> Floats:
        return np.concatenate([np.empty(0), *(self._curve or [])])

    @abstractmethod
    def state(self) -> Any: ...

    @abstractmethod
    def calibrated(self, scores: Floats, events: int, margin: float) -> tuple[float, int]:
        """A threshold at which these scores raise at most so many events, and how many they raise."""

    def _clock(self, times: ArrayLike | None, count: int) -> Floats | None:
        return None

    @abstractmethod
    def _take(self, values: Floats, times: Floats | None) -> list[Alarm]:
        """Samples that end at `position`, with no jump among them. They may be the caller's own array."""

    @abstractmethod
    def _save(self) -> dict[str, NDArray[Any]]: ...

    @abstractmethod
    def _restore(self, saved: Saved) -> None: ...
