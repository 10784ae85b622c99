"""The `rtree` package's R*-tree (Beckmann, Kriegel, Schneider and Seeger, 1990), over a fixed set of boxes."""

import threading
from typing import Any

import numpy as np

from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

_CAPACITY = 64
# libspatialindex sorts a load of a million boxes or more in temporary files.
_BOXES_A_TREE = 999_000


class RStar:
    """A box is known by its row. One whose low edge is above its high edge is empty, and is never found."""

    def __init__(self, lows: Floats, highs: Floats) -> None:
        from rtree.index import Index, Property, RT_Star

        rows = np.flatnonzero((lows <= highs).all(axis=1))
        properties: dict[str, Any] = {
            "variant": RT_Star,
            "leaf_capacity": _CAPACITY,
            "index_capacity": _CAPACITY,
            "fill_factor": 0.9,
        }
        self._trees: list[Any] = [
            Index(
                (some, _flat(lows[some]), _flat(highs[some])),
                properties=Property(dimension=max(2, lows.shape[1]), **properties),
            )
            for some in (rows[start : start + _BOXES_A_TREE] for start in range(0, len(rows), _BOXES_A_TREE))
        ]
        # Even reading changes the library's state.
        self._lock = threading.Lock()
        # A row and two edges in float64, and a share of the nodes above.
        self.nbytes = int(len(rows) * (12 + 16 * lows.shape[1]) * (1 + 1 / _CAPACITY))

    def meeting(self, lows: Floats, highs: Floats) -> Slots:
        """The rows that meet each of some boxes, end to end."""
        with self._lock:
            found = [tree.intersection_v(_flat(lows), _flat(highs))[0] for tree in self._trees]
        return np.concatenate([np.zeros(0, np.int64), *found])

    def nearest(self, low: Floats, high: Floats, count: int, reach: float) -> tuple[Slots, bool]:
        """At least `count` of the rows nearest to a box, and none out of reach; and whether that is all in reach."""
        box, most = (_flat(low[None]), _flat(high[None])), max(reach, 1e-300)  # To the library, 0 is no limit.
        with self._lock:
            found = [tree.nearest_v(*box, num_results=count, max_dists=[most], strict=True)[0] for tree in self._trees]
        return np.concatenate([np.zeros(0, np.int64), *found]), all(len(rows) < count for rows in found)


def _flat(edges: Floats) -> Floats:
    """The library needs two dimensions or more."""
    return np.ascontiguousarray(edges if edges.shape[1] > 1 else np.pad(edges, ((0, 0), (0, 1))), np.float64)
