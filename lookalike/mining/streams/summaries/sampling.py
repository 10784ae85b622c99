"""`swr` and `swor`: real rows, drawn in proportion to their energy with or without replacement, and rescaled."""

import math

import numpy as np

from lookalike.kernels.sketch_rows import ENERGY, Mask
from lookalike.kernels.sketch_sampling import sample_many, sample_once
from lookalike.kernels.windows import Floats
from lookalike.mining.streams.summaries.base import Summary


def _samples(epsilon: float) -> int:
    """With two equal directions, the hardest case, ε is then 2.8 standard deviations of either's error."""
    return math.ceil(2 / epsilon**2)


def _energy(rows: Floats, marks: Floats) -> float:
    """Of the window. What its first row took on may have expired."""
    return float(rows[0] @ rows[0] + marks[1:, ENERGY].sum())


def _only(rows: Floats, marks: Floats, kept: Mask) -> tuple[Floats, Floats]:
    """Each row takes on the energy of those dropped before it. The newest is always kept."""
    places = np.flatnonzero(kept)
    marks[places, ENERGY] = np.add.reduceat(marks[:, ENERGY], np.r_[0, places[:-1] + 1])
    return rows[places], marks[places]


class WithReplacement(Summary):
    def _thin(self, rows: Floats, marks: Floats) -> tuple[Floats, Floats]:
        return _only(rows, marks, sample_many(rows, marks, self.seed, _samples(self.epsilon))[0])

    def _matrix(self, rows: Floats, marks: Floats, now: float) -> Floats:
        """Each draw gets an equal share of the energy. A row that is drawn again appears once, and weighs more."""
        winners = sample_many(rows, marks, self.seed, _samples(self.epsilon))[1]
        places, draws = np.unique(winners, return_counts=True)
        units = rows[places] / np.linalg.norm(rows[places], axis=1, keepdims=True)
        return np.asarray(units * np.sqrt(_energy(rows, marks) * draws / len(winners))[:, None])


class WithoutReplacement(Summary):
    def _thin(self, rows: Floats, marks: Floats) -> tuple[Floats, Floats]:
        return _only(rows, marks, sample_once(rows, marks, self.seed, _samples(self.epsilon) + 1)[0])

    def _matrix(self, rows: Floats, marks: Floats, now: float) -> Floats:
        """Each row is divided by its chance of beating the first that was left out. Together they get the energy."""
        count = _samples(self.epsilon)
        if len(rows) <= count:
            return rows.copy()
        keys = sample_once(rows, marks, self.seed, count + 1)[1]
        order = np.argsort(keys)
        drawn = rows[np.sort(order[:count])]
        drawn /= np.sqrt(-np.expm1(-keys[order[count]] * np.square(drawn).sum(axis=1)))[:, None]
        return np.asarray(drawn * math.sqrt(_energy(rows, marks) / np.square(drawn).sum()))
