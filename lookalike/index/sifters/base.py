"""The interface of a sifter.

The packed tree's walk checks codes as it goes, inside one kernel. Any other index gives masks of series instead,
the most promising first. Their codes are checked between rounds, so the radius shrinks as the rounds grow.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.representations import Representation
from lookalike.index.segment import Mask, Packing
from lookalike.kernels.codes import Codes
from lookalike.kernels.search import LEAVES_READ
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

_FIRST_LEAVES, _GROWTH, _MOST_LEAVES = 8, 6, 4096


class Hunt(NamedTuple):
    """One query, in one segment."""

    query: Floats  # prepared: (channels, length)
    codes: Codes  # of the query alone
    band: int | None
    admitted: Mask
    envelopes: Packing
    radii: Floats  # one number, which shrinks between rounds
    work: Slots  # the query's row of `Queries.work`

    @property
    def radius(self) -> float:
        return float(self.radii[0])


@dataclass(frozen=True)
class Sifter(ABC):
    """Its other fields are arrays, or named tuples of them, and are saved by name."""

    # The name of its tree.
    tree_name: ClassVar[str]
    # Whether its bound holds under DTW. If not, the segment's tree of envelopes is walked.
    warps: ClassVar[bool] = False

    representation: Representation

    @property
    def nbytes(self) -> int:
        pieces = [piece for own in vars(self).values() for piece in (own if isinstance(own, tuple) else [own])]
        return sum(getattr(piece, "nbytes", 0) for piece in pieces)

    @abstractmethod
    def rounds(self, hunt: Hunt) -> Iterator[Mask]:
        """Every admitted series that is within the final radius is in one of the masks, and none is in two."""


def nearest_first(bounds: NDArray[Any], reach: Callable[[], float], first: int, most: int) -> Iterator[Slots]:
    """The positions of the bounds that are within reach, in groups that grow."""
    waiting, size = np.flatnonzero(bounds <= reach()), first
    while len(waiting) > size:
        order = bounds[waiting].argpartition(size)
        chosen = np.zeros(len(waiting), np.bool_)
        chosen[order[:size]] = True
        yield waiting[chosen]
        waiting, size = waiting[~chosen & (bounds[waiting] <= reach())], min(size * _GROWTH, most)
    if len(waiting):
        yield waiting


def nearest_leaves(hunt: Hunt, bounds: NDArray[Any], reach: Callable[[], float]) -> Iterator[Slots]:
    """As `nearest_first`, given a bound for each leaf. Leaves with no admitted series are passed over."""
    for leaves in nearest_first(np.where(hunt.admitted, bounds, np.nan), reach, _FIRST_LEAVES, _MOST_LEAVES):
        hunt.work[LEAVES_READ] += len(leaves)
        yield leaves
