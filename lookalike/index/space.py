"""What an index is told about its collection."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.series import Floats, detrend_rows, normalize_rows


class Recipe(NamedTuple):
    """The settings that a tree is built to. They change the speed, never the answer."""

    representation: str
    dimensions: int
    tree: str


@dataclass(frozen=True)
class Space:
    length: int
    channels: int
    normalize: bool
    detrend: bool
    representation: str
    dimensions: int
    tree: str = "packed"

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.representation, self.dimensions, self.tree)

    @property
    def size(self) -> int:
        return self.length * self.channels

    def prepare(self, values: NDArray[Any]) -> Floats:
        """Series as they are compared: a new array (series, channels, length) from (series, length[, channels])."""
        series = np.array(values.reshape(-1, self.length, self.channels).mT, np.float64, order="C")
        if self.detrend:
            detrend_rows(series.reshape(-1, self.length))
        if self.normalize:
            normalize_rows(series.reshape(-1, self.length))
        return series
