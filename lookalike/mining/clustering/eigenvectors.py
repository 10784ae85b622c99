"""Subspace iteration with Chebyshev polynomials (Zhou and Saad, 2006).

A graph in several pieces has an eigenvalue several times over, which Lanczos, from one start, can miss. A block
of vectors cannot. Each step is also a short task, so the work can be stopped.
"""

from collections.abc import Callable

import numpy as np

from lookalike.kernels.series import Floats
from lookalike.mining.execution import Run

Operator = Callable[[Floats], Floats]

_SPARE_VECTORS = 8
_DEGREE = 16
_MOST_STEPS = 40
_RESIDUAL = 1e-5
_SMALL = 200


def leading_eigenvectors(
    apply: Operator, size: int, wanted: int, rng: np.random.Generator, run: Run
) -> tuple[Floats, Floats]:
    """The largest eigenvalues, and their vectors as columns. The operator is symmetric, with a norm of at most 1."""
    if size <= max(_SMALL, 2 * wanted):
        values, vectors, _ = _best_in_span(apply, np.eye(size))
        return values[:wanted], vectors[:, :wanted]
    vectors, floor = rng.standard_normal((size, wanted + max(_SPARE_VECTORS, wanted // 4))), 0.0
    shared = run.executor.share(apply)
    for step in range(_MOST_STEPS):
        pieces = np.array_split(vectors, max(2, vectors.size >> 17), axis=1)
        filtered = np.hstack(list(run.map(_damp_below, ((shared, piece, floor) for piece in pieces))))
        [(values, vectors, residuals)] = run.map(_best_in_span, [(shared, filtered)])
        if residuals[:wanted].max() < _RESIDUAL:
            break
        # Kept below the wanted ones, in case the whole block holds one eigenvalue.
        floor = max(min(values[-1], values[wanted - 1] - 1e-3), 0.0)
        run.report((step + 1) / _MOST_STEPS)
    return values[:wanted], vectors[:, :wanted]


def _damp_below(apply: Operator, vectors: Floats, floor: float) -> Floats:
    """Apply the polynomial that stays within ±1 from −1 to `floor`, and grows fastest above it."""
    centre, radius = (floor - 1) / 2, (floor + 1) / 2
    before = np.ascontiguousarray(vectors)
    now = (apply(before) - centre * before) / radius
    for _ in range(_DEGREE - 1):
        before, now = now, (apply(now) - centre * now) * (2 / radius) - before
    return now


def _best_in_span(apply: Operator, vectors: Floats) -> tuple[Floats, Floats, Floats]:
    """Eigenvalues from the largest, their vectors, and how far each is from being one."""
    basis = np.linalg.qr(vectors)[0]
    applied = apply(basis)
    values, turn = np.linalg.eigh(basis.T @ applied)
    values, turn = values[::-1], np.ascontiguousarray(turn[:, ::-1])
    vectors = basis @ turn
    return values, vectors, np.linalg.norm(applied @ turn - vectors * values, axis=0)
