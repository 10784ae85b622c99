"""Frequent Directions (Liberty, 2013). A matrix's *mass* is its sum of squares.

`shrink` takes a positive semidefinite part out of AᵀA, whose norm is at most the mass taken over `keep + 1`.
So however often sketches are stacked and shrunk, the error is at most the rows' energy over `keep + 1`.
"""

import numpy as np
from scipy.linalg import blas, lapack

from lookalike.kernels.windows import Floats

_SPARE_DIRECTIONS = 4
# Below this share of the largest, a direction's mass is rounding.
_NEGLIGIBLE = 1e-14
_LEAST_IN_FLOAT32 = 1e-4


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
    """Estimate the directions by subspace iteration, then prove the bound or give up: a fraction of the usual time.

    Any orthonormal basis gives a valid sketch, and what it loses only has to be measured, so float32 does for both.
    """
    norm = np.linalg.norm(rows)
    single = np.multiply(rows, 1 / norm, out=np.empty(rows.shape, np.float32), casting="same_kind")
    count = keep + _SPARE_DIRECTIONS
    basis = _orthonormal(single @ single[np.arange(count) * len(rows) // count].T)
    basis = _orthonormal((single @ (single.T @ basis)).astype(np.float64))
    projected = basis.T @ rows
    masses, vectors = np.linalg.eigh(projected @ projected.T)
    masses, vectors = masses[::-1], vectors.T[::-1][:keep]
    cut = np.clip(masses[keep] / np.maximum(masses[:keep], _NEGLIGIBLE * masses[0]), 0, 1)[:, None]
    principal = vectors @ projected
    lost_share = 1 - masses[:keep] @ (1 - cut[:, 0]) / norm**2
    if lost_share > 50 * _NEGLIGIBLE:
        # The rows less this product have just the AᵀA that the sketch lacks.
        left, right = basis @ vectors.T, (1 - np.sqrt(cut)) / norm * principal
        scaled = single if lost_share > _LEAST_IN_FLOAT32 else rows / norm
        if not _difference_is_below(scaled, left, right, 0.999 * lost_share / (keep + 1)):
            return None
    return np.asarray(np.sqrt(1 - cut) * principal)


def _difference_is_below(rows: Floats, left: Floats, right: Floats, limit: float) -> bool:
    """Whether every direction of rows − left·right has less mass than the limit: a Cholesky factor then exists.

    It overwrites `rows`. BLAS sees each matrix transposed, which spares a copy.
    """
    multiply, square = blas.get_blas_funcs(("gemm", "syrk"), (rows,))
    turned = multiply(-1, right.T, left.T, beta=1, c=rows.T, overwrite_c=True)
    gram = square(-1, turned, trans=len(rows) < rows.shape[1], lower=True)
    gram.flat[:: len(gram) + 1] += limit
    return not lapack.get_lapack_funcs("potrf", (gram,))(gram, lower=True, clean=False, overwrite_a=True)[1]


def _orthonormal(columns: Floats) -> Floats:
    factor, expand = lapack.get_lapack_funcs(("geqrf", "orgqr"), (columns,))
    return np.asarray(expand(*factor(columns)[:2])[0])
