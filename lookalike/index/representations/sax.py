"""Symbolic aggregate approximation: PAA cut at Gaussian quantiles (Lin, Keogh, Lonardi and Chiu, 2003)."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from lookalike.index.representations.base import Coordinates
from lookalike.index.representations.paa import Paa
from lookalike.kernels.series import Floats

ALPHABET = 256


def gaussian_breakpoints(alphabet: int) -> Floats:
    return np.array([NormalDist().inv_cdf(letter / alphabet) for letter in range(1, alphabet)])


@dataclass(frozen=True)
class Sax(Coordinates):
    """A series' coordinates are the middles of its letters, and its slack is how far it lies from them.

    The first and last letters have no middle. As in MINDIST, all that lies beyond an outer breakpoint
    counts as lying on it, for queries too.
    """

    name = "sax"

    basis: Floats
    breakpoints: Floats  # for segment means; fitted to the level and spread of raw data

    @classmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        breakpoints = sample.mean() + sample.std() * gaussian_breakpoints(ALPHABET)
        return cls(Paa.fit(sample, dimensions).basis, breakpoints)

    def project(self, series: Floats) -> Floats:
        weights = self._weights()
        return np.clip(series @ self.basis, self.breakpoints[0] * weights, self.breakpoints[-1] * weights)

    def reduce(self, series: Floats) -> tuple[Floats, Floats]:
        exact, weights = self.project(series), self._weights()
        edges = np.pad(self.breakpoints, 1, mode="edge")
        letters = np.searchsorted(self.breakpoints, exact / weights)
        middles = ((edges[:-1] + edges[1:]) / 2)[letters] * weights
        return middles, np.linalg.norm(exact - middles, axis=1)

    def _weights(self) -> Floats:
        return np.asarray(self.basis.sum(axis=0))
