"""Choosing a window, from a sample of the series.

A window's score is the sum of two parts, each from 0 to 1. One is how strongly the series repeats with that
period. The other is how much closer its closest windows are than those of noise with the same spectrum.
"""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from lookalike.kernels.neighbours import Integers
from lookalike.kernels.profile import profile_tile
from lookalike.kernels.windows import Floats, describe_windows
from lookalike.mining.execution import Run
from lookalike.mining.profiles.recording import Recording
from lookalike.mining.profiles.results import Trial
from lookalike.model.profile_options import SHORTEST_WINDOW, WindowOptions

_SHORTEST_TRIED = 16
_LONGEST_TRIED = 4096
_LEAST_REPEATS = 10
_PERIOD_SAMPLES = 1 << 16
_PERIODS_TRIED = 3
# Shorter windows have too little shape, so a multiple stands in.
_SHORTEST_PERIOD = 7
# A period's multiples repeat as strongly as it does, so a longer one must do this much better.
_ABOVE_MULTIPLES = 1.25
# A trial joins at most this many points, after averaging samples until its window is at most this long.
_TRIAL_POINTS = 2048
_TRIAL_WINDOW = 64
_CLOSEST_SHARE = 0.01


def choose_window(
    recording: Recording, shortest: int, options: WindowOptions, run: Run, others: Sequence[Recording] = ()
) -> tuple[int, list[Trial]]:
    """The window in the options, or else the best of several that suit a series of `shortest` samples.

    It fits between the gaps of the recording, and of the `others` that it will be compared with.
    """
    if options.window:
        return options.window, []
    values = _filled(np.asarray(recording.values, np.float64).reshape(recording.length, -1))
    room = min(_LONGEST_TRIED, *(longest_between_gaps([each]) for each in (recording, *others)))
    longest = min(max(shortest // _LEAST_REPEATS, min(_SHORTEST_TRIED, shortest // 4), SHORTEST_WINDOW), room)
    periods = _periods(_middle(values, _PERIOD_SAMPLES), min(shortest // 4, room))
    ladder = {min(_SHORTEST_TRIED << step, longest) for step in range((longest // _SHORTEST_TRIED).bit_length() or 1)}
    windows = sorted(ladder | set(periods))
    contrasts = run.map(_contrast, ((*_sample(values, window), options.normalize is not False) for window in windows))
    tried = [Trial(window, periods.get(window, 0) + score) for window, score in zip(windows, contrasts, strict=True)]
    return max(tried, key=lambda trial: trial.score).window, tried


def longest_between_gaps(recordings: Sequence[Recording]) -> int:
    """The longest window that can start at half of the known samples, and hold no gap."""
    runs = np.concatenate([_runs(recording) for recording in recordings])
    half = runs.sum() / 2
    too_long = bisect_left(
        range(runs.max(initial=0) + 1), True, key=lambda window: np.maximum(runs - window + 1, 0).sum() < half
    )
    return max(too_long - 1, SHORTEST_WINDOW)


def _runs(recording: Recording) -> Integers:
    """The lengths of its stretches between gaps."""
    missing = np.flatnonzero(np.isnan(recording.values.reshape(recording.length, -1)).any(axis=1))
    jumps = np.asarray(recording.jumps, np.int64)
    return np.asarray(np.sort(np.r_[missing, jumps, recording.length]) - np.sort(np.r_[0, missing + 1, jumps]))


def _filled(values: Floats) -> Floats:
    """Without its gaps, and with spikes cut down, as they would drown a spectrum."""
    whole = values[~np.isnan(values).any(axis=1)]
    if len(whole) < len(values) // 2 + SHORTEST_WINDOW:
        whole = np.resize(whole, values.shape)
    low, middle, high = np.quantile(whole[:: len(whole) // _PERIOD_SAMPLES + 1], [0.005, 0.5, 0.995], axis=0)
    reach = np.where(high > low, high - low, np.inf)
    return np.asarray(np.clip(whole - middle, -reach, reach))


def _middle(values: Floats, count: int) -> Floats:
    """Recordings often begin or end idle."""
    return values[max(len(values) - count, 0) // 2 :][:count]


def _periods(values: Floats, longest: int) -> dict[int, float]:
    """The lags at which the autocorrelation rises most above its lowest value so far, with half of each rise."""
    power = np.abs(np.fft.rfft(values - values.mean(axis=0), 2 * len(values), axis=0)) ** 2
    covariances = np.fft.irfft(power, axis=0)[: min(longest + 2, len(values))]
    varying = covariances[0] > 0
    if not varying.any():
        return {}
    correlations = (covariances[:, varying] / covariances[0, varying]).mean(axis=1)
    rises = (correlations - np.minimum.accumulate(correlations)) / 2
    lags = np.flatnonzero((rises[1:-1] > rises[:-2]) & (rises[1:-1] >= rises[2:])) + 1
    periods, highest = {}, 0.0
    for lag in lags[lags >= _SHORTEST_PERIOD].tolist():
        if rises[lag] > _ABOVE_MULTIPLES * highest:
            periods[lag] = highest = float(rises[lag])
    return dict(list(periods.items())[-_PERIODS_TRIED:])


def _sample(values: Floats, window: int) -> tuple[Floats, int]:
    step = -(-window // _TRIAL_WINDOW)
    points = min(_TRIAL_POINTS, len(values) // step)
    return _middle(values, points * step).reshape(points, step, -1).mean(axis=1), window // step


def _contrast(values: Floats, window: int, normalize: bool) -> float:
    spectrum = np.fft.rfft(values, axis=0)
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random((len(spectrum), 1)))
    real, chance = (_closest(each, window, normalize) for each in (values, np.fft.irfft(spectrum * phases, axis=0)))
    return max(1 - real / chance, 0.0) if chance > 0 else 0.0


def _closest(values: Floats, window: int, normalize: bool) -> float:
    windows = describe_windows(values, window)
    windows.gaps[:] = ~windows.deviations.any(axis=0)
    distances = profile_tile(windows, windows, [range(window, windows.total)], normalize=normalize)[0].distances
    distances = distances[np.isfinite(distances)]
    return float(np.quantile(distances, _CLOSEST_SHARE)) if len(distances) else 0.0
