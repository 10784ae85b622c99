"""A representation's coordinates in an R*-tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from lookalike.index.representations.base import Coordinates
from lookalike.index.rstar import RStar
from lookalike.index.segment import Mask, mask_of_slots
from lookalike.index.sifters.base import Hunt, Sifter
from lookalike.kernels.tree import BOX_COORDINATES, SINGLE_ROUNDING, Axes, Singles, place

_FIRST_SERIES, _GROWTH = 64, 16
# Once the tree would give this share of the series, scanning their codes is quicker.
_MOST_SHARE = 1 / 8


@dataclass(frozen=True)
class PointsInRStar(Sifter):
    """Each series is a box: its first 16 coordinates, give or take its slack."""

    tree_name = "rstar"

    representation: Coordinates
    axes: Axes
    coordinates: Singles
    slack: Singles
    tree: RStar = field(init=False)

    def __post_init__(self) -> None:
        points, slack = self.coordinates[:, :BOX_COORDINATES].astype(np.float64), self.slack[:, None]
        object.__setattr__(self, "tree", RStar(points - slack, points + slack))

    def rounds(self, hunt: Hunt) -> Iterator[Mask]:
        query = hunt.query.reshape(1, -1)
        (point,), (slack,), unit = place(query, self.representation.project(query), np.zeros(1), self.axes)
        corner, waiting, count = point[:BOX_COORDINATES], hunt.admitted, _FIRST_SERIES
        while count <= max(_FIRST_SERIES * _GROWTH, _MOST_SHARE * len(self.slack)):
            reach = (hunt.radius / unit + float(slack)) * (1 + SINGLE_ROUNDING)
            slots, complete = self.tree.nearest(corner, corner, count, reach)
            distances = np.linalg.norm(self.coordinates[slots] - point.astype(np.float64), axis=1)
            yield waiting & mask_of_slots(slots[distances - self.slack[slots] <= reach], len(self.slack))
            if complete:
                return
            waiting, count = waiting & ~mask_of_slots(slots, len(self.slack)), count * _GROWTH
        yield waiting
