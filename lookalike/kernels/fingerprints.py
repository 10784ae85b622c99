"""Telling equal series by one number each."""

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import kernel
from lookalike.kernels.ragged import Pool

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@kernel
def fingerprints(pool: Pool) -> NDArray[np.uint64]:
    """A 64-bit hash of each series of a float32 pool. Stored models hold them, so the recipe must not change."""
    bits, result = pool.values.view(np.uint32), np.empty(pool.lengths.size, np.uint64)
    for series in range(result.size):
        mixed = np.uint64(pool.lengths[series]) * _MIXER
        for word in bits[pool.starts[series] : pool.starts[series] + pool.lengths[series] * pool.channels]:
            mixed = (mixed ^ np.uint64(word)) * _MIXER
            mixed ^= mixed >> _HALF
        result[series] = mixed
    return result
