"""Following one diagonal of a matrix profile, for as long as its windows stay near each other."""

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import kernel
from lookalike.kernels.window_distances import squared_distance
from lookalike.kernels.windows import Floats


@kernel
def count_near(
    rows: Floats, columns: Floats, excused: NDArray[np.bool_], barred: NDArray[np.bool_], normalize: bool, limit: float
) -> int:
    """How many of the first windows of `rows` are excused, or within the limit of an unbarred one of `columns`.

    Both are (channels, samples), and each window meets the one at the same place.
    """
    window = rows.shape[1] - len(excused) + 1
    for start in range(len(excused)):
        total = 0.0
        for channel in range(0 if excused[start] else len(rows)):
            one, other = rows[channel, start : start + window], columns[channel, start : start + window]
            total += squared_distance(one, other, normalize)
        if not excused[start] and (barred[start] or not total <= limit * limit):
            return start
    return len(excused)
