"""Feeding a monitor as a server does: in any pieces, and through crashes."""

import io
from itertools import pairwise

import numpy as np

from lookalike.mining import streams


def reloaded(monitor):
    file = io.BytesIO()
    np.savez(file, **monitor.save())
    file.seek(0)
    return streams.load(dict(np.load(file, allow_pickle=False)))


def fed_in_pieces(options, values, seed, times=None, jumps=(), offset=0, pieces=25, between=lambda monitor: None):
    """The monitor and its alarms. Each alarm must come in the feed that holds the sample it was raised at."""
    rng, jumps = np.random.default_rng(seed), np.array(jumps, int)
    single = rng.integers(len(values) - 12) + np.arange(12)
    cuts = sorted([0, *rng.integers(len(values), size=pieces), *single, len(values)])
    monitor, alarms = streams.start(options, values[:1].size, offset), []
    for start, stop in pairwise(cuts):
        piece = values[start:stop].copy()
        own_jumps = jumps[(start <= jumps) & (jumps < stop)] - start
        raised = monitor.feed(piece, None if times is None else times[start:stop], own_jumps)
        assert all(start < alarm.raised_at - offset <= stop for alarm in raised)
        alarms += raised
        piece[:] = 7  # The caller's array is its own again.
        between(monitor)
        monitor = reloaded(monitor) if rng.random() < 0.3 else monitor
    return monitor, alarms


def episodes(scores, threshold, quiet):
    high = np.nan_to_num(scores) > threshold
    return [at for at in np.flatnonzero(high).tolist() if not high[max(at - quiet, 0) : at].any()]


def spans_jump(count, window, jumps):
    return np.array([any(start < jump < start + window for jump in jumps) for start in range(count)], bool)
