"""Each series' strongest Fourier coefficients (Vlachos, Meek, Vagena and Gunopulos, 2004)."""

import numpy as np

from lookalike.index.representations.adaptive import Adaptive
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots


class DftBest(Adaptive):
    """As in `dft`, the cosine and the sine of a frequency are a term each."""

    name = "dft-best"
    long_runs = False

    @staticmethod
    def transform(series: Floats) -> Floats:
        length = series.shape[2]
        pairs = np.fft.rfft(series, norm="ortho").view(np.float64)
        pairs[..., 1] = pairs[..., 0]
        # Every term but the constant and Nyquist ones stands for its conjugate too.
        weights = np.where(np.arange(length) % 2, 2**0.5, -(2**0.5))
        weights[0] = weights[-1 + length % 2] = 1
        return np.asarray(pairs[..., 1 : length + 1] * weights)

    @staticmethod
    def runs(transformed: Floats, count: int) -> tuple[Slots, Slots]:
        strongest = np.argpartition(np.abs(transformed), -count, axis=1)[:, -count:].copy()
        return strongest, strongest + 1
