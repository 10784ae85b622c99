"""k-Shape's distance and centres (Paparrizos and Gravano, 2015).

Series of one length slide past each other whole, with zeros beyond their ends. Channels slide together.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from lookalike.kernels.ragged import Pool, Slots
from lookalike.kernels.series import Floats, normalize_rows

_POWER_STEPS = 16


def shape_distances(left: Pool, right: Pool, firsts: Slots, seconds: Slots) -> Floats:
    """1 less the best correlation at any shift. A flat series is at 0 from another, and at 1 from the rest."""
    (own, own_of), (others, other_of) = (np.unique(each, return_inverse=True) for each in (firsts, seconds))
    size = _transform_size(left)
    a, b = _unit_spectra(left.block[own], size), _unit_spectra(right.block[others], size)
    best = _correlations(a[own_of], b[other_of], size).max(axis=1)
    both_flat = np.count_nonzero(a, axis=(1, 2))[own_of] + np.count_nonzero(b, axis=(1, 2))[other_of] == 0
    return np.where(both_flat, 0.0, np.clip(1 - best, 0, 1)).astype(np.float64)


def extract_shape(centre: Pool, members: Pool, weights: Floats) -> NDArray[Any]:
    """The shape that correlates best with the members, once each is slid onto the present centre."""
    length, size, block = int(centre.lengths[0]), _transform_size(centre), members.block
    shifts = _correlations(_unit_spectra(block, size), _unit_spectra(centre.block, size), size).argmax(axis=1)
    twice = np.concatenate([block, np.zeros((*block.shape[:2], size - length), block.dtype), block], axis=2)
    slid = np.lib.stride_tricks.sliding_window_view(twice, length, axis=2)[np.arange(len(block)), :, shifts]
    slid = (slid - slid.mean(axis=2, keepdims=True)).reshape(len(slid), -1)
    shape, shares = centre.values, (weights / weights.sum()).astype(np.float32)
    # Power iteration from the present centre finds the leading eigenvector, and keeps its sign.
    for _ in range(_POWER_STEPS):
        shape = (slid @ shape * shares) @ slid
        shape /= max(float(np.abs(shape).max()), 1e-30)
    rows = shape.astype(np.float64).reshape(centre.channels, length)
    normalize_rows(rows)
    return rows.ravel().astype(np.float32)


def _transform_size(pool: Pool) -> int:
    return int(fft.next_fast_len(2 * int(pool.lengths[0]) - 1, real=True))


def _unit_spectra(block: NDArray[Any], size: int) -> NDArray[Any]:
    norms = np.sqrt(np.einsum("sct,sct->s", block, block))
    return np.asarray(fft.rfft(block / np.maximum(norms, 1e-30)[:, None, None], size))


def _correlations(a: NDArray[Any], b: NDArray[Any], size: int) -> NDArray[Any]:
    products = a * b.conj()
    return np.asarray(fft.irfft(products[:, 0] if a.shape[1] == 1 else products.sum(axis=1), size))
