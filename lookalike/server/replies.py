"""What the searches' replies share."""

import math
from typing import Any

from numpy.typing import NDArray

from lookalike.kernels.candidates import Quota
from lookalike.kernels.dtw import warping_path
from lookalike.kernels.series import Floats
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_BATCH_RESULTS, MAX_DTW_CELLS, MAX_PATH_CELLS, MAX_REPLY_BYTES, MAX_SERIES_SIZE
from lookalike.model.search import SearchOptions

# What one step of a path takes as Python objects.
PATH_STEP_BYTES = 128


class Budget:
    """What one reply may hold."""

    def __init__(self) -> None:
        self._matches = self._bytes = 0

    def spend(self, matches: int, size: int) -> None:
        self._matches, self._bytes = self._matches + matches, self._bytes + size
        if self._matches > MAX_BATCH_RESULTS or self._bytes > MAX_REPLY_BYTES:
            raise LimitExceededError(
                f"the reply would pass the limit of {MAX_BATCH_RESULTS} matches or {MAX_REPLY_BYTES} bytes"
            )


def extra_bytes(options: SearchOptions, length: int, channels: int) -> int:
    """For a match's values and path, if they are asked for."""
    return length * (8 * channels * options.with_values + PATH_STEP_BYTES * options.with_path)


def quota_of(options: SearchOptions, groups: int) -> tuple[Quota, float]:
    """And the radius. One match more than the limit shows whether a range was cut."""
    k = options.most_results + (options.k is None and options.max_distance is not None)
    quota = Quota(k, (options.per_group or 1) if options.group_by else k, groups)
    return quota, math.inf if options.max_distance is None else options.max_distance


def checked_band(options: SearchOptions, band: int | None, length: int, other_length: int, channels: int) -> int | None:
    """The band for the kernels: None where DTW could not warp, and so is Euclidean."""
    if band is None or (band == 0 and length == other_length):
        return None
    shorter, longer = sorted((length, other_length))
    cells = shorter * min(longer, 2 * band + 1 + longer - shorter)
    most_cells = MAX_PATH_CELLS if options.with_path else MAX_DTW_CELLS
    if cells > most_cells or longer * channels > MAX_SERIES_SIZE:
        raise LimitExceededError(
            f"DTW between {length} and {other_length} samples with band {band} is past the limit of {most_cells} "
            f"cells or {MAX_SERIES_SIZE} values; narrow the band, filter such series out, or use match"
        )
    return min(band, longer)


def path_between(query: Floats, other: Floats, band: int | None) -> list[list[int]]:
    """Both are prepared, as (channels, length)."""
    return list(warping_path(query, other, band or 0).tolist())


def as_given(values: NDArray[Any]) -> NDArray[Any]:
    """(length, channels), or (length) for one channel."""
    return values[:, 0] if values.shape[1] == 1 else values
