"""One episode raises one event. It starts at a score above the threshold, and ends after a quiet stretch."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from lookalike.kernels.neighbours import Integers
from lookalike.kernels.windows import Floats

NEVER = -(1 << 62)
# Scores this close may swap places with rounding, so no threshold is put between them.
_INDISTINCT = 1e-6


def episode_starts(high: Integers, last_high: int, quiet: int) -> Integers:
    """Those of the ascending offsets of high scores that follow at least `quiet` others that are not high."""
    return high[np.diff(high, prepend=last_high) > quiet]


def threshold_for(scores: Floats, quiet: int, events: int, margin: float) -> tuple[float, int]:
    """The threshold, and its number of episodes.

    A low threshold runs episodes together, so their number does not fall steadily as it rises. This one is
    the lowest that has at most `events` of them, as every higher one has.
    """
    scores = np.nan_to_num(scores, nan=0.0)
    span, peaks = min(quiet, len(scores)), np.zeros(len(scores))
    if span:
        peaks[1:] = maximum_filter1d(scores, span, mode="constant", origin=(span - 1) // 2)[:-1]
    # A score starts an episode at every threshold from the peak before it up to itself.
    opens, closes = np.sort(peaks[peaks < scores]), np.sort(scores[peaks < scores])
    levels = np.unique(np.concatenate([opens, closes, [0.0]]))
    counts = np.searchsorted(opens, levels, "right") - np.searchsorted(closes, levels, "right")
    allowed = np.maximum.accumulate(counts[::-1])[::-1][:-1] <= events
    allowed &= levels[1:] > levels[:-1] * (1 + _INDISTINCT)
    if not allowed.any():
        return float(max(levels[-1] * (1 + max(margin, _INDISTINCT)), np.finfo(np.float32).tiny)), 0
    most = np.flatnonzero(allowed & (counts[:-1] == counts[:-1][allowed].max()))[0]
    return float(levels[most : most + 2].mean()), int(counts[most])
