"""The best polynomial of a low degree (Cai and Ng, 2004)."""

import numpy as np

from lookalike.index.representations.base import FixedBasis
from lookalike.kernels.series import Floats


class Chebyshev(FixedBasis):
    """The discrete Chebyshev polynomials, which unlike the continuous ones are orthogonal over even samples."""

    name = "chebyshev"

    @staticmethod
    def waves(length: int, count: int) -> Floats:
        time, rows = np.linspace(-1, 1, length), np.full((count, length), length**-0.5)
        for degree in range(1, count):
            row = time * rows[degree - 1]
            # The three-term recurrence loses orthogonality at high degrees. Two full passes do not.
            for _ in range(2):
                row -= rows[:degree] @ row @ rows[:degree]
            rows[degree] = row / np.linalg.norm(row)
        return rows.T
