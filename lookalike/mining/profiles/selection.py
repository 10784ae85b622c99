"""Which windows may win, and picking winners that do not overlap."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.neighbours import Integers
from lookalike.kernels.windows import Floats, Windows, amplitudes

Mask = NDArray[np.bool_]

_FLOOR_SHARE = 0.05
_FLOOR_SAMPLE = 10_000


def above_floor(windows: Windows, min_amplitude: float | None) -> Mask:
    """The windows with no gap that reach the amplitude floor in some channel."""
    if min_amplitude == 0:
        return ~windows.gaps
    reached = np.zeros(windows.total, np.bool_)
    for samples in windows.values:
        heights = amplitudes(samples, windows.window)
        varying = heights[(heights > 0) & ~windows.gaps]
        if len(varying):
            sample = varying[:: -(-len(varying) // _FLOOR_SAMPLE)]
            reached |= heights >= (min_amplitude or _FLOOR_SHARE * np.quantile(sample, 0.75))
    return reached & ~windows.gaps


def bar_overlaps(allowed: Mask, offset: int, window: int) -> None:
    allowed[max(offset - window + 1, 0) : offset + window] = False


def lowest(scores: Floats, allowed: Mask) -> int | None:
    """Among the allowed windows with a finite score. A tie goes to the first."""
    usable = allowed & np.isfinite(scores)
    offset = int(np.where(usable, scores, np.inf).argmin())
    return offset if usable[offset] else None


def lowest_apart(scores: Floats, allowed: Mask, window: int) -> Iterator[int]:
    """For the first few of a ranking."""
    allowed = allowed.copy()
    while (offset := lowest(scores, allowed)) is not None:
        yield offset
        bar_overlaps(allowed, offset, window)


def all_apart(scores: Floats, allowed: Mask, window: int) -> Integers:
    """All that `lowest_apart` would yield. It bars their overlaps in `allowed`."""
    candidates, taken = np.flatnonzero(allowed & np.isfinite(scores)), []
    for offset in candidates[np.argsort(scores[candidates], kind="stable")].tolist():
        if allowed[offset]:
            taken.append(offset)
            bar_overlaps(allowed, offset, window)
    return np.array(taken, np.int64)
