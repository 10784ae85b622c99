"""Matrix profiles: whole joins, and the tiles that an anytime driver or a cluster builds them from."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.cuda.device import halves, too_small, usable_bytes
from lookalike.kernels.cuda.profile_piece import MAX_WINDOWS, Piece
from lookalike.kernels.windows import Floats, Windows


class Neighbours(NamedTuple):
    """Each window's nearest neighbour. Where there is none, the distance is ∞ and the index −1."""

    distances: Floats
    indices: NDArray[np.int64]

    @classmethod
    def none(cls, windows: int) -> "Neighbours":
        return cls(np.full(windows, np.inf), np.full(windows, -1, dtype=np.int64))

    def improve(self, found: "Neighbours", start: int = 0) -> None:
        """Take the nearer of each pair, for the windows from `start` on. A tie goes to the smaller index."""
        distances, indices = (array[start : start + len(found.distances)] for array in self)
        nearer = (found.distances < distances) | ((found.distances == distances) & (found.indices < indices))
        np.copyto(distances, found.distances, where=nearer)
        np.copyto(indices, found.indices, where=nearer)


class Profile(NamedTuple):
    nearest: Neighbours
    left: Neighbours
    right: Neighbours


def self_join(
    windows: Windows,
    *,
    normalize: bool = True,
    exclusion: int | None = None,
    memory_budget: int | None = None,
) -> Profile:
    """Each window's neighbours more than `exclusion` away, which is ⌈window / 4⌉ by default."""
    if exclusion is None:
        exclusion = math.ceil(windows.window / 4)
    if exclusion < 0:
        raise ValueError(f"exclusion must be 0 or more, not {exclusion}")
    band = range(exclusion + 1, windows.total)
    right, left = profile_tile(windows, windows, [band], normalize=normalize, memory_budget=memory_budget)
    nearest = Neighbours(left.distances.copy(), left.indices.copy())
    nearest.improve(right)
    return Profile(nearest, left, right)


def ab_join(a: Windows, b: Windows, *, normalize: bool = True, memory_budget: int | None = None) -> Neighbours:
    """The nearest window of `b` for each window of `a`."""
    band = range(1 - a.total, b.total)
    return profile_tile(a, b, [band], normalize=normalize, memory_budget=memory_budget)[0]


def profile_tile(
    a: Windows,
    b: Windows,
    bands: Sequence[range],
    *,
    rows: range | None = None,
    columns: range | None = None,
    normalize: bool = True,
    memory_budget: int | None = None,
) -> tuple[Neighbours, Neighbours]:
    """Compare window i of `a` with window j of `b`, wherever j − i lies in one of `bands`.

    `rows` limits i and `columns` limits j. Returns the neighbours in `b` of those rows, and the neighbours
    in `a` of those columns, by their indices in the whole series. In a self-join over positive bands, they
    are the right and the left neighbours. `Neighbours.improve` merges tiles in any order.
    """
    if (a.window, a.channels) != (b.window, b.channels):
        raise ValueError(
            f"cannot join windows of {a.window} samples by {a.channels} channels "
            f"with windows of {b.window} by {b.channels}"
        )
    rows, columns = _checked(rows, a.total), _checked(columns, b.total)
    if any(band.step != 1 for band in bands):
        raise ValueError("a band must be consecutive diagonals")
    of_rows, of_columns = Neighbours.none(len(rows)), Neighbours.none(len(columns))
    for piece in _pieces(Piece(a, b, rows, columns, bands), usable_bytes(memory_budget)):
        for_rows, for_columns = piece.join(bool(normalize))
        of_rows.improve(Neighbours(*for_rows), piece.rows.start - rows.start)
        of_columns.improve(Neighbours(*for_columns), piece.columns.start - columns.start)
    return of_rows, of_columns


def _checked(span: range | None, total: int) -> range:
    if span is None:
        return range(total)
    if span.step != 1 or span.start < 0 or span.stop > total:
        raise ValueError(f"{span} is not a run of the {total} windows")
    return span


def _pieces(piece: Piece, budget: float) -> Iterator[Piece]:
    """Halve a tile until each part fits, leaving out the parts that no band crosses."""
    if not piece.crossed:
        return
    longest = max(len(piece.rows), len(piece.columns))
    if longest <= MAX_WINDOWS and piece.device_bytes <= budget:
        yield piece
    elif longest == 1:
        raise too_small(budget, piece.device_bytes, "one pair of windows")
    elif len(piece.rows) == longest:
        for half in halves(piece.rows):
            yield from _pieces(piece._replace(rows=half), budget)
    else:
        for half in halves(piece.columns):
            yield from _pieces(piece._replace(columns=half), budget)
