"""What a matrix profile's tiles take and return, on any device."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import kernel
from lookalike.kernels.windows import Floats, Windows

Integers = NDArray[np.int64]

# Rounding may choose a neighbour that is farther than the nearest by the larger of these.
ABSOLUTE_TOLERANCE = 5e-7
RELATIVE_TOLERANCE = 1e-10

# A step along a diagonal rounds several times, and among millions of cells some stray far from the typical error.
ERROR_PER_STEP = 16 * 2.0**-52

# Two tiles may round the same distance differently, by this much.
_TIE_SHARE, _WIDEST_TIE = 1e-11, 1e-8


class Neighbours(NamedTuple):
    """Each window's nearest neighbour. Where there is none, the distance is ∞ and the index −1."""

    distances: Floats
    indices: Integers

    @classmethod
    def none(cls, windows: int) -> "Neighbours":
        return cls(np.full(windows, np.inf), np.full(windows, -1, dtype=np.int64))

    @classmethod
    def unwanted(cls, windows: int) -> "Neighbours":
        """Nothing beats these, so a tile that knows them looks for none."""
        return cls(np.full(windows, -1.0), np.full(windows, -1, dtype=np.int64))

    def of(self, offset: int) -> tuple[int, float]:
        """One window's neighbour, and the distance to it."""
        return int(self.indices[offset]), float(self.distances[offset])

    def copied(self, start: int = 0, stop: int | None = None) -> "Neighbours":
        return Neighbours(self.distances[start:stop].copy(), self.indices[start:stop].copy())

    def improve(self, found: "Neighbours", start: int = 0) -> None:
        """Take the nearer of each pair, for the windows from `start` on. A tie goes to the smaller index."""
        _take_nearer(self.distances[start:], self.indices[start:], *found)


@kernel
def _take_nearer(distances: Floats, indices: Integers, found_distances: Floats, found_indices: Integers) -> None:
    for i in range(min(len(distances), len(found_distances))):
        distance, found = distances[i], found_distances[i]
        rounding = min(_TIE_SHARE * min(distance, found), _WIDEST_TIE)
        if found < distance - rounding or (found <= distance + rounding and found_indices[i] < indices[i]):
            distances[i], indices[i] = found, found_indices[i]


class Profile(NamedTuple):
    nearest: Neighbours
    left: Neighbours
    right: Neighbours

    @classmethod
    def of(cls, left: Neighbours, right: Neighbours) -> "Profile":
        nearest = left.copied()
        nearest.improve(right)
        return cls(nearest, left, right)


def tile_extent(
    a: Windows, b: Windows, bands: Sequence[range], rows: range | None, columns: range | None
) -> tuple[range, range]:
    """Check a tile's arguments, and return its rows and columns."""
    if (a.window, a.channels) != (b.window, b.channels):
        raise ValueError(
            f"cannot join windows of {a.window} samples by {a.channels} channels "
            f"with windows of {b.window} by {b.channels}"
        )
    if any(band.step != 1 for band in bands):
        raise ValueError("a band must be consecutive diagonals")
    return _checked(rows, a.total), _checked(columns, b.total)


def _checked(span: range | None, total: int) -> range:
    if span is None:
        return range(total)
    if span.step != 1 or span.start < 0 or span.stop > total:
        raise ValueError(f"{span} is not a run of the {total} windows")
    return span
