"""Matrix profiles: whole joins, and the tiles that an anytime driver or a cluster builds them from."""

import math
from collections.abc import Iterator, Sequence

from lookalike.kernels.cuda.device import halves, too_small, usable_bytes
from lookalike.kernels.cuda.profile_piece import MAX_WINDOWS, Piece
from lookalike.kernels.neighbours import Neighbours, Profile, tile_extent
from lookalike.kernels.windows import Windows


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
    return Profile.of(left, right)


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
    known: tuple[Neighbours, Neighbours] | None = None,
    memory_budget: int | None = None,
) -> tuple[Neighbours, Neighbours]:
    """`lookalike.kernels.profile.profile_tile`, on the card. It has no use for `known`."""
    rows, columns = tile_extent(a, b, bands, rows, columns)
    of_rows, of_columns = Neighbours.none(len(rows)), Neighbours.none(len(columns))
    for piece in _pieces(Piece(a, b, rows, columns, bands), usable_bytes(memory_budget)):
        for_rows, for_columns = piece.join(bool(normalize))
        of_rows.improve(Neighbours(*for_rows), piece.rows.start - rows.start)
        of_columns.improve(Neighbours(*for_columns), piece.columns.start - columns.start)
    return of_rows, of_columns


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
