"""The matrix profile of a series' latest samples, kept up as more arrive (STAMPi; Yeh and others, 2016).

New windows are joined in batches, with the batch profile's own tiles. A tile starts every diagonal from the
samples, which costs as much as some hundred windows, so a batch of thousands runs at the batch profile's speed.

Only a left neighbour can expire. Its distance stays as a lower bound, and another is sought only when the
profile is read, and only if the right neighbour is not nearer anyway.
"""

import math
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.diagonal import count_near
from lookalike.kernels.neighbours import Neighbours, Profile
from lookalike.kernels.profile import profile_tile
from lookalike.kernels.series import normalize_rows
from lookalike.kernels.sliding import sliding_distances
from lookalike.kernels.threads import spread
from lookalike.kernels.windows import Floats, Windows, describe_windows
from lookalike.mining.profiles.recording import Recording, exclusion_zone
from lookalike.mining.streams.monitor import Saved

_EXPIRED = -2
_TILE_ROWS = 1 << 13
# A tile's samples and statistics should fit the second cache.
_TILE_DIAGONALS = 1 << 13
# Windows that need a new neighbour share a tile if they are this close.
_REPAIR_STRIDE = 256


class GrowingProfile:
    """Offsets are the series' own. The profile's indices count from `first`."""

    def __init__(self, window: int, normalize: bool, history: int, channels: int, start: int) -> None:
        self.window, self.normalize, self.history = window, normalize, history
        self.first = self.stop = start
        self._buffer, self._jumps = np.empty((0, channels)), np.empty(0, np.int64)
        self._left, self._right = Neighbours.none(0), Neighbours.none(0)

    @property
    def waiting(self) -> range:
        """The windows that have yet to be joined."""
        return range(self.first + len(self._left.indices), self.stop - self.window + 1)

    @property
    def recording(self) -> Recording:
        return Recording(self._buffer[: self.stop - self.first], self._jumps - self.first)

    def append(self, values: Floats, after_jump: bool) -> None:
        size, wanted = self.stop - self.first, self.stop - self.first + len(values)
        if wanted > len(self._buffer):
            self._buffer = np.concatenate([self._buffer[:size], np.empty((len(values) + size // 4, values.shape[1]))])
        if after_jump:
            self._jumps = np.append(self._jumps, self.stop)
        self._buffer[size:wanted], self.stop = values, self.stop + len(values)

    def join(self) -> Neighbours:
        """Bring the profile up to date. Return the left neighbours, by offset, of the windows that were waiting."""
        done, count = len(self._left.indices), len(self.waiting)
        if not count:
            return Neighbours.none(0)
        windows, none = self._windows(), Neighbours.none(count)
        self._left, self._right = (
            Neighbours(np.append(side.distances, none.distances), np.append(side.indices, none.indices))
            for side in (self._left, self._right)
        )
        for top in range(done, done + count, _TILE_ROWS):
            self._look_left(windows, range(top, min(top + _TILE_ROWS, done + count)), both_ways=True)
        found = self._left.copied(done)
        found.indices[found.indices >= 0] += self.first
        return found

    def profile(self) -> Profile:
        """Of the windows that have been joined. Only its `nearest` is sure to be whole."""
        left = self._left
        lost = np.flatnonzero((left.indices == _EXPIRED) & (left.distances <= self._right.distances))
        if len(lost):
            windows = self._windows()
            left.distances[lost], left.indices[lost] = math.inf, -1
            for run in np.split(lost, np.flatnonzero(np.diff(lost) > _REPAIR_STRIDE) + 1):
                for top in range(run[0], run[-1] + 1, _TILE_ROWS):
                    self._look_left(windows, range(top, min(top + _TILE_ROWS, run[-1] + 1)), both_ways=False)
        return Profile.of(left, self._right)

    def earlier_than(self, offset: int) -> range:
        """The windows that were its candidates when one arrived."""
        return range(max(offset + self.window - self.history, self.first), offset - exclusion_zone(self.window))

    def nearest_among(self, offset: int, others: range, limit: float) -> tuple[int, float]:
        """The first nearest window and its distance, from the samples alone: ∞ if none is within the limit."""
        query = self._samples(range(offset, offset + 1)).T.copy()
        if self.normalize:
            normalize_rows(query)
        found = sliding_distances(self._samples(others), query, np.stack([query, query]), 0, self.normalize, limit)
        found[self._span_jumps(others)] = math.inf
        return others[int(found.argmin())], float(found.min())

    def count_near(self, offsets: range, lag: int, limit: float) -> int:
        """How many of these windows, from the first, hold a gap or are within the limit of that `lag` before them."""
        others, own = range(offsets.start - lag, offsets.stop - lag), self._samples(offsets)
        missing = np.concatenate([[0], np.isnan(own).any(axis=1).cumsum()])
        gaps = self._span_jumps(offsets) | (missing[self.window :] > missing[: -self.window])
        if others.start in self.earlier_than(offsets.start):
            rivals, barred = self._samples(others), self._span_jumps(others)
        else:
            rivals, barred = own, np.ones_like(gaps)
        return int(count_near(own.T.copy(), rivals.T.copy(), gaps, barred, self.normalize, limit))

    def save(self) -> dict[str, NDArray[Any]]:
        return {
            "first": np.array(self.first),
            "samples": self.recording.values.copy(),
            "jumps": self._jumps,
            "distances": np.stack([self._left.distances, self._right.distances]),
            "indices": np.stack([self._left.indices, self._right.indices], dtype=np.int32, casting="same_kind"),
        }

    def restore(self, saved: Saved) -> None:
        self.first, self._buffer, self._jumps = int(saved["first"]), saved["samples"].copy(), saved["jumps"]
        self.stop = self.first + len(self._buffer)
        self._left, self._right = map(Neighbours, saved["distances"].copy(), saved["indices"].astype(np.int64))

    def expire(self) -> None:
        """Forget what is older than the history. No window may be waiting."""
        cut = self.stop - self.history - self.first
        if cut > 0:
            self.first += cut
            self._buffer, self._jumps = self._buffer[cut:], self._jumps[self._jumps > self.first]
            self._left, self._right = self._left.copied(cut), self._right.copied(cut)
            for indices in self._left.indices, self._right.indices:
                indices[:] = np.where(indices >= cut, indices - cut, np.where(indices == -1, -1, _EXPIRED))

    def _samples(self, offsets: range) -> Floats:
        return self._buffer[offsets.start - self.first : offsets.stop - self.first + self.window - 1]

    def _span_jumps(self, offsets: range) -> NDArray[np.bool_]:
        if not len(self._jumps):
            return np.zeros(len(offsets), np.bool_)
        starts = np.arange(offsets.start, offsets.stop)
        return self._jumps.searchsorted(starts, "right") < self._jumps.searchsorted(starts + self.window)

    def _windows(self) -> Windows:
        recording = self.recording
        return describe_windows(recording.values, self.window, recording.jumps)

    def _look_left(self, windows: Windows, rows: range, both_ways: bool) -> None:
        """Compare windows with those before them, the latest first: the nearest are likeliest there."""
        farthest, merging = min(self.history - self.window, rows[-1]), threading.Lock()

        def compare(lag: int) -> None:
            band = range(-min(lag + _TILE_DIAGONALS - 1, farthest), 1 - lag)
            columns = range(max(rows.start + band.start, 0), rows.stop - lag)
            with merging:
                left, right = self._left.copied(rows.start, rows.stop), self._right.copied(columns.start, columns.stop)
            known = left, right if both_ways else Neighbours.unwanted(len(columns))
            left, right = profile_tile(
                windows, windows, [band], rows=rows, columns=columns, normalize=self.normalize, known=known
            )
            with merging:
                self._left.improve(left, rows.start)
                if both_ways:
                    self._right.improve(right, columns.start)

        lags = range(exclusion_zone(self.window) + 1, farthest + 1, _TILE_DIAGONALS)
        if len(rows) < _TILE_ROWS:
            spread(compare, lags)
        else:
            # Catching up on long history would keep the pool from searches for minutes.
            for lag in lags:
                compare(lag)
