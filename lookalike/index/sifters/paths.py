"""The boxes that cover paths, in an R*-tree."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lookalike.index.representations.boxes import Boxes
from lookalike.index.rstar import RStar
from lookalike.index.segment import Mask, mask_of_slots, unpack_mask
from lookalike.index.sifters.base import Hunt, Sifter, nearest_first
from lookalike.kernels.codes import NEGLIGIBLE
from lookalike.kernels.covers import Covers, distances_to_covers
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

_SEED_BOXES = 256
_FIRST_PATHS, _MOST_PATHS = 32, 1 << 16
_PROBES = 8
# Beyond any time or coordinate.
EVERYWHERE = 1e150


class CoveredPaths:
    """The boxes' first columns are space. Any further ones are free in a search for similar paths."""

    def __init__(self, covers: Covers) -> None:
        self.covers, self.tree = covers, RStar(covers.lows, covers.highs)
        self.nbytes = self.tree.nbytes

    def owners(self, boxes: Slots) -> Slots:
        return np.searchsorted(self.covers.firsts, boxes, "right") - 1

    def rounds(
        self, query: Floats, band: int, admitted: NDArray[np.bool_], radius: Callable[[], float]
    ) -> Iterator[Slots]:
        """The admitted paths that may be within the radius of a query (samples, channels), likeliest first."""
        waiting, middle = admitted.copy(), query[len(query) // 2 : len(query) // 2 + 1]
        for seeding in (True, False):
            if seeding:
                (low,), (high,) = self._anytime(middle, middle)
                paths = np.unique(self.owners(self.tree.nearest(low, high, _SEED_BOXES, np.inf)[0]))
                paths = paths[waiting[paths]]
            else:
                paths = np.flatnonzero(waiting & self._touched(query, radius()))
            waiting[paths] = False
            bounds = distances_to_covers(self.covers, paths, query, band, radius())
            for chosen in nearest_first(bounds, radius, _FIRST_PATHS, _MOST_PATHS):
                yield paths[chosen]

    def _touched(self, query: Floats, radius: float) -> NDArray[np.bool_]:
        """A path within the radius of n points comes within radius / √n of one of them."""
        reach, count = radius / math.sqrt(len(query)) * (1 + 1e-9) + NEGLIGIBLE, len(self.covers.firsts) - 1
        if reach >= EVERYWHERE:
            return np.ones(count, np.bool_)
        starts = np.unique(np.arange(_PROBES) * len(query) // _PROBES)
        lows = np.nextafter(np.minimum.reduceat(query, starts) - reach, -np.inf)
        highs = np.nextafter(np.maximum.reduceat(query, starts) + reach, np.inf)
        touched = np.zeros(count, np.bool_)
        touched[self.owners(self.tree.meeting(*self._anytime(lows, highs)))] = True
        return touched

    def _anytime(self, lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
        free = np.full((len(lows), self.covers.lows.shape[1] - lows.shape[1]), EVERYWHERE)
        return np.hstack([lows, -free]), np.hstack([highs, free])


@dataclass(frozen=True)
class BoxesInRStar(Sifter):
    tree_name = "rstar"
    warps = True

    representation: Boxes
    covers: Covers
    paths: CoveredPaths = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "paths", CoveredPaths(self.covers))

    def rounds(self, hunt: Hunt) -> Iterator[Mask]:
        count = len(self.covers.firsts) - 1
        admitted = unpack_mask(hunt.admitted, count)
        for slots in self.paths.rounds(hunt.query.T.copy(), hunt.band or 0, admitted, lambda: hunt.radius):
            yield mask_of_slots(slots, count)
