"""What the analyses take, and the checks that need only its size."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lookalike.kernels.neighbours import Profile
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import configured
from lookalike.model.profile_options import SHORTEST_WINDOW

# Samples × channels, of all of a job's series together.
MAX_PROFILE_VALUES = configured("MAX_PROFILE_VALUES", 1 << 25)
# Pairs of windows × channels: a self-join of 5.9 million samples.
MAX_PROFILE_PAIRS = configured("MAX_PROFILE_PAIRS", 1 << 44)

# Regimes ignore this many windows at each end and around each boundary, where few arcs cross by chance.
MARGIN_WINDOWS = 5


class ProfileStore(Protocol):
    """The finished self-joins of one recording."""

    def find(self, window: int, normalize: bool) -> Profile | None: ...

    def keep(self, window: int, normalize: bool, profile: Profile) -> None: ...


class Recording(NamedTuple):
    values: NDArray[np.floating[Any]]  # (length[, channels]), with NaN for gaps
    jumps: ArrayLike = ()  # the samples that follow a jump in time
    store: ProfileStore | None = None

    @property
    def length(self) -> int:
        return len(self.values)

    @property
    def channels(self) -> int:
        return math.prod(self.values.shape[1:])

    def reversed(self) -> "Recording":
        return Recording(self.values[::-1], self.length - np.asarray(self.jumps, np.int64))


def exclusion_zone(window: int) -> int:
    """Neighbours in one series start more than this far apart."""
    return math.ceil(window / 4)


def same_channels(recordings: Sequence[Recording]) -> int:
    counts = sorted({recording.channels for recording in recordings})
    if len(counts) > 1:
        raise InvalidInputError(f"series of {counts[0]} and of {counts[-1]} channels cannot be compared")
    return counts[0] if counts else 0


def check_self_join(length: int, channels: int, window: int | None) -> None:
    """For an analysis of one series."""
    window = _fitting(window, length)
    if length - window <= exclusion_zone(window):
        longest = 4 * (length - 1) // 5
        advice = f"use at most {longest:,}" if longest >= SHORTEST_WINDOW else "it needs at least 5"
        raise InvalidInputError(
            f"a window of {window:,} is too long to have a neighbour in a series of {length:,} samples; {advice}"
        )
    _check_size(length, channels, (length - window + 1) ** 2 // 2)


def check_regimes(length: int, channels: int, window: int | None) -> None:
    """`regimes` itself finds no boundary in such a series, which suits one that is still growing."""
    check_self_join(length, channels, window)
    if (window or SHORTEST_WINDOW) > (longest := length // (2 * MARGIN_WINDOWS + 1)):
        advice = f"use at most {longest:,}" if longest >= SHORTEST_WINDOW else "it is too short for any"
        raise InvalidInputError(
            f"no boundary is sought within {MARGIN_WINDOWS} windows of either end, so the window is too long "
            f"for a series of {length:,} samples; {advice}"
        )


def check_join(length: int, other_length: int, channels: int, window: int | None) -> None:
    """For a join of two series, and a comparison."""
    window = _fitting(window, min(length, other_length))
    _check_size(length + other_length, channels, (length - window + 1) * (other_length - window + 1))


def check_many(lengths: Sequence[int], channels: int, window: int | None) -> None:
    """For shapelets, with the series of both groups, and for a consensus."""
    if len(lengths) < 2:
        raise InvalidInputError(f"this analysis needs at least 2 series, and has {len(lengths)}")
    _fitting(window, min(lengths))
    _check_size(sum(lengths), channels, sum(lengths) ** 2 // 2)


def _fitting(window: int | None, length: int) -> int:
    window = window or SHORTEST_WINDOW
    if window > length:
        raise InvalidInputError(f"a window of {window:,} is too long for a series of {length:,} samples")
    return window


def _check_size(samples: int, channels: int, pairs: int) -> None:
    for size, limit, unit in (samples, MAX_PROFILE_VALUES, "values"), (pairs, MAX_PROFILE_PAIRS, "pairs of windows"):
        if size * channels > limit:
            raise LimitExceededError(
                f"this job is too large: {size * channels:,} {unit}, counting each channel, where the limit is "
                f"{limit:,}. Choose a shorter stretch or fewer channels"
            )
