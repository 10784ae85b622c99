"""A sketch of a stream's latest rows, and an alarm when they stop being like a reference period's.

A row is one sample of every channel, or a sliding window of a single channel. A row with a gap takes its place
in the window, and adds nothing. The change score comes from the rows themselves, so it is the same for every method.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lookalike.kernels.windows import Floats
from lookalike.mining.streams.change import Reference, principal_components
from lookalike.mining.streams.episodes import NEVER, episode_starts, threshold_for
from lookalike.mining.streams.monitor import PIECE_VALUES, Monitor, Saved
from lookalike.mining.streams.results import Alarm, SketchState
from lookalike.mining.streams.summaries import METHODS
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.stream_options import MAX_SKETCH_COLUMNS, SketchOptions

DEFAULT_REFERENCE = 500
# Rows × columns.
MAX_REFERENCE_VALUES = 1 << 22
# Columns / ε for Frequent Directions, and columns / ε² for the samplers.
MAX_SKETCH_VALUES = {"fd": 1 << 15, "sampling": 1 << 19}


class Sketch(Monitor[SketchOptions]):
    kind, options_type = "sketch", SketchOptions

    def __init__(self, options: SketchOptions, channels: int, start: int = 0) -> None:
        super().__init__(options, channels, start)
        self._length, columns = options.window or 1, options.window or channels
        self._piece = PIECE_VALUES // columns
        self._quiet = 4 * options.smoothing + (options.window or 0) if options.quiet is None else options.quiet
        span = options.last or options.last_seconds or 0
        self._summary = METHODS[options.method](columns, span, options.epsilon, options.seed)
        self._samples = np.full(self._length - 1, np.nan)
        self._now, self._score, self._last_high = -math.inf, math.nan, NEVER
        self._reference: Reference | None = None
        self._wanted = options.reference or (DEFAULT_REFERENCE if options.threshold else 0)
        # The reference period's rows so far, each followed by its offset and stamp.
        self._early = [np.empty((0, columns + 2))]
        self._recent = np.zeros((0, columns))

    @classmethod
    def check(cls, options: SketchOptions, channels: int) -> None:
        columns, fd = options.window or channels, options.method.endswith("fd")
        if options.window and channels != 1:
            raise InvalidInputError(f"window takes sliding windows of one channel, and there are {channels}")
        if (options.components or 0) > columns:
            raise InvalidInputError(f"components is {options.components}, but rows have only {columns} columns")
        if columns > MAX_SKETCH_COLUMNS:
            raise LimitExceededError(f"rows have {columns:,} columns; the limit is {MAX_SKETCH_COLUMNS:,}")
        if (options.reference or 0) * columns > MAX_REFERENCE_VALUES:
            most = MAX_REFERENCE_VALUES // columns
            raise LimitExceededError(f"with {columns:,} columns, the limit on reference is {most:,} rows")
        least = columns / MAX_SKETCH_VALUES["fd"] if fd else math.sqrt(columns / MAX_SKETCH_VALUES["sampling"])
        if options.epsilon < least:
            least = math.ceil(least * 1e4) / 1e4
            raise LimitExceededError(f'with {columns:,} columns, the least epsilon for "{options.method}" is {least}')

    def state(self) -> SketchState:
        summary, reference, options = self._summary, self._reference, self.options
        matrix, energy = summary.matrix(self._now)
        components, explained = principal_components(matrix, energy, options.components)
        if options.last:
            rows = min(max(self.position - self.start - self._length + 1, 0), options.last)
        else:
            rows = 0 if (oldest := summary.oldest(self._now)) is None else self.position - oldest
        return SketchState(
            self.position,
            matrix,
            components,
            explained,
            None if math.isnan(self._score) else self._score,
            reference.angle_to(components) if reference else None,
            0 if self._wanted else rows,
            summary.bytes + sum(part.nbytes for part in (*self._early, self._recent, *(reference or ()))),
            reference.centres if reference else np.zeros(summary.columns),
            reference.scales if reference else np.ones(summary.columns),
        )

    def record_scores(self) -> None:
        super().record_scores()
        self._wanted = self._wanted or DEFAULT_REFERENCE

    def recorded_scores(self) -> Floats:
        scores = super().recorded_scores()
        unscored = max(self.position - self.start - self._length + 1, 0) - len(scores)
        return np.concatenate([np.full(unscored, np.nan), scores])

    def calibrated(self, scores: Floats, events: int, margin: float) -> tuple[float, int]:
        return threshold_for(scores, self._quiet, events, margin)

    def _clock(self, times: ArrayLike | None, count: int) -> Floats | None:
        if self.options.last or not count:
            return None
        if times is None:
            raise InvalidInputError("last_seconds needs a series with a time axis; use last")
        clock = np.array(times, np.float64)
        if clock.shape != (count,) or not (np.diff(clock, prepend=self._now) >= 0).all():
            raise InvalidInputError("each sample needs a time, and none may be earlier than the one before")
        return clock

    def _take(self, values: Floats, times: Floats | None) -> list[Alarm]:
        # Rows go by the offset of their last sample.
        offsets = np.arange(self.position - len(values), self.position, dtype=np.float64)
        stamps = offsets if times is None else times
        rows, self._now = self._rows_of(values), float(stamps[-1])
        if self._wanted:
            used = self._learn(rows, offsets, stamps)
            rows, offsets, stamps = rows[used:], offsets[used:], stamps[used:]
        if self._reference is None or not len(rows):
            self._summary.add(rows, offsets, stamps)
            return []
        rows = self._reference.scaled(rows)
        self._summary.add(rows, offsets, stamps)
        return self._alarms(self._reference, rows)

    def _rows_of(self, values: Floats) -> Floats:
        if self._length == 1:
            # A read-only array would be another type to the kernels.
            return values if values.flags.writeable else values.copy()
        samples = np.concatenate((self._samples, values[:, 0]))
        self._samples = samples[len(values) :].copy()
        samples[: max(self._unbroken_from - self.position + len(samples), 0)] = np.nan
        return np.lib.stride_tricks.sliding_window_view(samples, self._length).copy()

    def _learn(self, rows: Floats, offsets: Floats, stamps: Floats) -> int:
        """Gather the reference period, which skips gaps. Return how many of the rows belong to it."""
        whole = np.flatnonzero(~np.isnan(rows).any(axis=1))[: self._wanted]
        if len(whole):
            self._early.append(np.column_stack([rows[whole], offsets[whole], stamps[whole]]))
            self._wanted -= len(whole)
        if self._wanted:
            return len(rows)
        early, self._early = np.concatenate(self._early), self._early[:1]
        self._reference = Reference.of(early[:, :-2], self._length > 1, self.options.components)
        self._summary.add(self._reference.scaled(early[:, :-2]), early[:, -2].copy(), early[:, -1].copy())
        self._recent = np.zeros((self.options.smoothing - 1, self._summary.columns))
        return int(whole[-1]) + 1

    def _alarms(self, reference: Reference, rows: Floats) -> list[Alarm]:
        span, first = self.options.smoothing, self.position - len(rows)
        recent = np.concatenate((self._recent, rows))
        scores = reference.scores(recent, span)
        self._recent, self._score = recent[len(rows) :].copy(), float(scores[-1])
        if self._curve is not None:
            self._curve.append(scores)
        high = np.flatnonzero(scores > (self.options.threshold or math.inf)) + first
        if not len(high):
            return []
        starts, self._last_high = episode_starts(high, self._last_high, self._quiet), int(high[-1])
        return [
            Alarm(
                end + 1 - self._length,
                self._length,
                float(scores[end - first]),
                end + 1,
                channels=reference.moved(recent[end - first :][:span]) if self.channels > 1 else (0,),
            )
            for end in starts.tolist()
        ]

    def _save(self) -> dict[str, NDArray[Any]]:
        return {
            **self._summary.save(),
            **(self._reference._asdict() if self._reference else {}),
            "samples": self._samples,
            "early": np.concatenate(self._early),
            "recent": self._recent,
            "latest": np.array([self._now, self._score]),
            "counts": np.array([self._wanted, self._last_high]),
        }

    def _restore(self, saved: Saved) -> None:
        self._summary.restore(saved)
        if "centres" in saved:
            self._reference = Reference(*(saved[name] for name in Reference._fields))
        self._samples, self._recent = saved["samples"], saved["recent"]
        self._early.append(saved["early"])
        self._now, self._score = saved["latest"].tolist()
        self._wanted, self._last_high = saved["counts"].tolist()
