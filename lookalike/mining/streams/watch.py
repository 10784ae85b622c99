"""A watch: an alarm for each window near a query that is the best within the exclusion zone on both sides.

Of equally near windows the first is the best. The alarm is raised once the zone on its right is complete.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.series import normalize_rows
from lookalike.kernels.sliding import best_in_zone, envelope_of, sliding_distances
from lookalike.kernels.windows import Floats
from lookalike.mining.profiles.recording import exclusion_zone
from lookalike.mining.streams.monitor import Monitor, Saved
from lookalike.mining.streams.results import Alarm, WatchState
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.stream_options import WatchOptions

# The cells that DTW fills for one window.
MAX_WATCH_CELLS = 1 << 22
_ROUNDING = 1e-11


class Watch(Monitor[WatchOptions]):
    kind, options_type = "watch", WatchOptions

    def __init__(self, options: WatchOptions, channels: int, start: int = 0) -> None:
        super().__init__(options, channels, start)
        self._length, self._band, self._normalize = len(options.query), _band(options), options.normalize is not False
        self._zone = exclusion_zone(self._length) if options.exclusion is None else options.exclusion
        self._query = np.array(options.query.reshape(self._length, channels).T, np.float64, order="C")
        if self._normalize:
            normalize_rows(self._query)
        self._envelope = envelope_of(self._query, self._band)
        # Before the start there is a gap.
        self._samples = np.full((self._length - 1, channels), np.nan)
        self._distances = np.full(2 * self._zone, np.inf)

    @classmethod
    def check(cls, options: WatchOptions, channels: int) -> None:
        length, size = len(options.query), options.query.size
        if size != length * channels:
            raise InvalidInputError(f"query has {size // length} channels; the watch follows {channels}")
        if (cells := size * min(2 * _band(options) + 1, length)) > MAX_WATCH_CELLS:
            raise LimitExceededError(
                f"DTW would fill {cells:,} cells for each window; the limit for a watch is {MAX_WATCH_CELLS:,}. "
                "Choose a shorter query or a narrower band"
            )

    def state(self) -> WatchState:
        return WatchState(self.position)

    def recorded_scores(self) -> Floats:
        scores = super().recorded_scores()[self._length - 1 :]
        return np.where(np.isinf(scores), np.nan, scores)

    def calibrated(self, scores: Floats, events: int, margin: float) -> tuple[float, int]:
        padded = np.concatenate([np.full(self._zone, np.inf), np.where(np.isnan(scores), np.inf, scores)])
        best = np.sort(padded[best_in_zone(padded, self._zone, math.inf)])
        if not len(best):
            raise InvalidInputError("the history is too short: no window in it has a whole exclusion zone")
        if events >= len(best):
            return float(best[-1]), len(best)
        count = int(np.searchsorted(best, best[events]))
        if count:
            return float(max(best[count - 1], best[count - 1 : count + 1].mean() * (1 - _ROUNDING))), count
        # An exact copy of the query is within every distance.
        threshold = float(best[0] * (1 - max(margin, _ROUNDING)))
        return threshold, int(np.searchsorted(best, threshold, "right"))

    def _take(self, values: Floats, times: Floats | None) -> list[Alarm]:
        length, zone, limit = self._length, self._zone, self.options.max_distance
        limit = -1.0 if limit is None else limit
        samples = np.concatenate((self._samples, values))
        wanted = limit if self._curve is None else math.inf
        found = sliding_distances(samples, self._query, self._envelope, self._band, self._normalize, wanted)
        first = self.position - len(samples)
        found[: max(self._unbroken_from - first, 0)] = math.inf
        if self._curve is not None:
            self._curve.append(found)
        distances = np.concatenate((self._distances, found))
        self._samples, self._distances = samples[len(values) :].copy(), distances[len(values) :].copy()
        first -= 2 * zone
        return [
            Alarm(first + place, length, float(distances[place]), first + place + length + zone)
            for place in best_in_zone(distances, zone, limit).tolist()
        ]

    def _save(self) -> dict[str, NDArray[Any]]:
        return {"samples": self._samples, "distances": self._distances}

    def _restore(self, saved: Saved) -> None:
        self._samples, self._distances = saved["samples"], saved["distances"]


def _band(options: WatchOptions) -> int:
    length = len(options.query)
    if options.metric == "euclidean":
        return 0
    return -(-length // 10) if options.band is None else min(options.band, length)
