"""A live matrix profile, and an alarm when a window is further than a threshold from everything before it.

An alarm never waits for a batch. One earlier window within the threshold proves that a new one is not novel,
and the window after the last one's partner is nearly always such a one. Where none is found quickly, the batch
is joined at once. Rounding in a tile depends on where it starts, so a window that raises an alarm, or lies
next to the threshold, is measured again from the samples.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.neighbours import ABSOLUTE_TOLERANCE, Neighbours, Profile
from lookalike.kernels.windows import Floats
from lookalike.mining import profiles
from lookalike.mining.execution import LocalThreads, Run
from lookalike.mining.profiles.recording import MARGIN_WINDOWS, exclusion_zone
from lookalike.mining.streams.episodes import NEVER, episode_starts, threshold_for
from lookalike.mining.streams.growing import GrowingProfile
from lookalike.mining.streams.monitor import Monitor, Saved
from lookalike.mining.streams.results import Alarm, ProfileState
from lookalike.model.errors import LimitExceededError
from lookalike.model.profile_options import DiscordOptions, MotifOptions, RegimeOptions
from lookalike.model.stream_options import MAX_LIVE_HISTORY, MAX_LIVE_WINDOW, LiveProfileOptions

_BATCH_WINDOWS = 2048
_WARMUP_WINDOWS = 4
# A search for a partner reads this many windows first, and then twice as many at each step.
_FIRST_SEARCH = 512
# The searches in one feed may read this share of the history. More would cost as much as a join.
_SEARCH_SHARE = 0.5


class _Finished(NamedTuple):
    """A store that holds the one profile that an analysis will ask for."""

    profile: Profile

    def find(self, window: int, normalize: bool) -> Profile:
        return self.profile

    def keep(self, window: int, normalize: bool, profile: Profile) -> None:
        """No other is ever computed."""


class LiveProfile(Monitor[LiveProfileOptions]):
    kind, options_type = "profile", LiveProfileOptions

    def __init__(self, options: LiveProfileOptions, channels: int, start: int = 0) -> None:
        super().__init__(options, channels, start)
        history, self._quiet, warmup = _spans(options, channels)
        self._growing = GrowingProfile(options.window, options.normalize is not False, history, channels, start)
        self._armed_from, self._last_high, self._lag = start + warmup, NEVER, 0

    @staticmethod
    def lead_in(options: LiveProfileOptions, channels: int) -> int:
        """After so many samples, it raises what one that had seen all the earlier ones would."""
        history, quiet, warmup = _spans(options, channels)
        return max(history, warmup + options.window) + quiet

    @classmethod
    def check(cls, options: LiveProfileOptions, channels: int) -> None:
        for name, limit in ("window", MAX_LIVE_WINDOW), ("history", MAX_LIVE_HISTORY):
            if (getattr(options, name) or 0) * channels > limit:
                raise LimitExceededError(f"with {channels:,} channels, the limit on {name} is {limit // channels:,}")

    def state(self, k: int = 3) -> ProfileState:
        """With the top `k` motifs and discords. With 0, it leaves them and the regime curve out."""
        growing, window = self._growing, self.options.window
        self._join()
        growing.expire()
        profile, first = growing.profile(), growing.first
        distances, indices = profile.nearest
        state = ProfileState(self.position, first, distances, indices + first * (indices >= 0), [], [], np.empty(0))
        if not k:
            return state
        curve = np.ones(len(distances))
        if len(distances) <= exclusion_zone(window) + 1:
            return state._replace(arc_curve=curve)
        recording, normalize = growing.recording._replace(store=_Finished(profile)), growing.normalize
        with LocalThreads(1) as executor:
            run = Run(executor)
            motifs = profiles.motifs(recording, MotifOptions(window=window, normalize=normalize, k=k), run)
            discords = profiles.discords(recording, DiscordOptions(window=window, normalize=normalize, k=k), run)
            if recording.length >= (2 * MARGIN_WINDOWS + 1) * window:
                curve = profiles.regimes(recording, RegimeOptions(window=window, normalize=normalize), run).arc_curve
        return state._replace(
            motifs=[motif._replace(offsets=motif.offsets + first) for motif in motifs.motifs],
            discords=[
                discord._replace(offset=discord.offset + first, neighbour=discord.neighbour + first)
                for discord in discords.discords
            ],
            arc_curve=curve,
        )

    def work_until(self, samples: int) -> float:
        filling = min(samples, self._growing.history)
        return filling * (samples - filling / 2)

    def recorded_scores(self) -> Floats:
        self._join()
        scores = super().recorded_scores()
        scores[: self._armed_from - self.start] = np.nan
        return np.where(np.isinf(scores), np.nan, scores)

    def calibrated(self, scores: Floats, events: int, margin: float) -> tuple[float, int]:
        return threshold_for(scores, self._quiet, events, margin)

    def _take(self, values: Floats, times: Floats | None) -> list[Alarm]:
        growing, threshold = self._growing, self.options.threshold
        growing.append(values, after_jump=self._unbroken_from == growing.stop > self.start)
        waiting = growing.waiting
        armed = range(max(waiting.stop - len(values), self._armed_from), waiting.stop)
        if len(waiting) < _BATCH_WINDOWS and (not threshold or self._all_have_partners(armed, threshold)):
            return []
        found = self._join()
        alarms = self._alarms(armed, found.copied(armed.start - waiting.start), threshold) if threshold else []
        growing.expire()
        return alarms

    def _join(self) -> Neighbours:
        found = self._growing.join()
        if self._curve is not None:
            self._curve.append(found.distances)
        if len(found.indices) and found.indices[-1] >= 0:
            self._lag = self.position - self.options.window - int(found.indices[-1])
        return found

    def _all_have_partners(self, offsets: range, threshold: float) -> bool:
        growing, limit = self._growing, threshold - _doubt(threshold)
        budget = _SEARCH_SHARE * (growing.stop - growing.first)
        while offsets and (offsets := offsets[growing.count_near(offsets, self._lag, limit) :]):
            unread, count, distance = growing.earlier_than(offsets[0]), _FIRST_SEARCH, np.inf
            while distance > limit:
                if not unread or (budget := budget - count - _FIRST_SEARCH) < 0:
                    return False
                partner, distance = growing.nearest_among(offsets[0], unread[-count:], limit)
                unread, count = unread[:-count], 2 * count
            self._lag, offsets = offsets[0] - partner, offsets[1:]
        return True

    def _alarms(self, offsets: range, found: Neighbours, threshold: float) -> list[Alarm]:
        growing, window, distances = self._growing, self.options.window, found.distances

        def measured(offset: int) -> tuple[int, float]:
            near = float(distances[offset - offsets.start])
            return growing.nearest_among(offset, growing.earlier_than(offset), near + _doubt(near))

        novel = np.isfinite(distances) & (distances > threshold)
        for place in np.flatnonzero(np.abs(distances - threshold) <= _doubt(threshold)).tolist():
            novel[place] = measured(offsets[place])[1] > threshold
        high, alarms = np.flatnonzero(novel) + offsets.start, []
        for offset in episode_starts(high, self._last_high, self._quiet).tolist():
            neighbour, distance = measured(offset)
            alarms.append(Alarm(offset, window, distance, offset + window, neighbour))
        self._last_high = int(high[-1]) if len(high) else self._last_high
        return alarms

    def _save(self) -> dict[str, NDArray[Any]]:
        return self._growing.save() | {"last_high": np.array(self._last_high)}

    def _restore(self, saved: Saved) -> None:
        self._growing.restore(saved)
        self._last_high = int(saved["last_high"])


def _spans(options: LiveProfileOptions, channels: int) -> tuple[int, int, int]:
    """`history`, `quiet` and `warmup`, with their defaults."""
    return (
        options.history or MAX_LIVE_HISTORY // channels,
        options.window if options.quiet is None else options.quiet,
        _WARMUP_WINDOWS * options.window if options.warmup is None else options.warmup,
    )


def _doubt(distance: float) -> float:
    """More than a tile's distance of about this size can be wrong by."""
    return min(2 * ABSOLUTE_TOLERANCE, distance / 100) + 1e-9 * distance
