"""Frequent Directions (Liberty, 2013). A matrix's *mass* is its sum of squares.

`shrink` takes a positive semidefinite part out of AᵀA, whose norm is at most the mass taken over `keep + 1`.
So however often sketches are stacked and shrunk, the error is at most the rows' energy over `keep + 1`.
"""

import numpy as np
from scipy.linalg import lapack

from lookalike.kernels.windows import Floats

_SPARE_DIRECTIONS = 4
# Below this share of the largest, a direction's mass is rounding.
_NEGLIGIBLE = 1e-14


def principal_rows(rows: Floats) -> tuple[Floats, Floats]:
    """Orthogonal rows with the same AᵀA, heaviest first, and their masses."""
    wide = len(rows) < rows.shape[1]
    masses, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    real = np.flatnonzero(masses > _NEGLIGIBLE * masses.max(initial=0))[::-1]
    masses, vectors = masses[real], vectors.T[real]
    return vectors @ rows if wide else np.sqrt(masses)[:, None] * vectors, masses


def shrink(rows: Floats, keep: int) -> Floats:
    """At most `keep` rows."""
    if min(rows.shape) > 2 * (keep + _SPARE_DIRECTIONS) and (quick := _shrink_quickly(rows, keep)) is not None:
        return quick
    return shrink_principal(*principal_rows(rows), keep)


def shrink_principal(rows: Floats, masses: Floats, keep: int) -> Floats:
    return rows if len(rows) <= keep else np.sqrt(1 - masses[keep] / masses[:keep])[:, None] * rows[:keep]


def _shrink_quickly(rows: Floats, keep: int) -> Floats | None:
    """Estimate the directions by subspace iteration, then prove the bound by a Cholesky factorisation, or give up.

    That takes a fraction of an eigendecomposition's time. Any orthonormal basis gives a valid sketch, and what
    it loses only has to be measured, so float32 will do for both.
    """
    single = np.multiply(rows, 1 / np.linalg.norm(rows), out=np.empty(rows.shape, np.float32), casting="same_kind")
    count = keep + _SPARE_DIRECTIONS
    basis = _orthonormal(single @ single[np.linspace(0, len(rows) - 1, count).astype(np.int64)].T)
    basis = _orthonormal((single @ (single.T @ basis)).astype(np.float64))
    projected = basis.T @ rows
    masses, vectors = np.linalg.eigh(projected @ projected.T)
    masses, vectors = masses[::-1], vectors.T[::-1][:keep]
    cut = np.clip(masses[keep] / np.maximum(masses[:keep], _NEGLIGIBLE * masses[0]), 0, 1)[:, None]
    principal = vectors @ projected
    lost = (basis @ vectors.T) @ ((1 - np.sqrt(cut)) * principal)
    lost -= rows
    if (size := np.linalg.norm(lost)) ** 2 > _NEGLIGIBLE * masses[0]:
        np.multiply(lost, 1 / size, out=single, casting="same_kind")
        gram = single @ single.T if len(rows) < rows.shape[1] else single.T @ single
        gram *= -1
        gram.flat[:: len(gram) + 1] += 0.999 / (keep + 1)
        if lapack.spotrf(gram.T, lower=True, clean=False, overwrite_a=True)[1]:
            return None
    return np.asarray(np.sqrt(1 - cut) * principal)


def _orthonormal(columns: Floats) -> Floats:
    factor, expand = lapack.get_lapack_funcs(("geqrf", "orgqr"), (columns,))
    return np.asarray(expand(*factor(columns)[:2])[0])
