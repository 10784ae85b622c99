"""The tiles that matrix profiles are built from, on the CPU."""

import math
from collections.abc import Sequence

import numpy as np

from lookalike.kernels.neighbours import ERROR_PER_STEP, Integers, Neighbours, tile_extent
from lookalike.kernels.profile_offers import COUNT, NEXT_FREE
from lookalike.kernels.profile_side import Side, lay_out, open_bars, settle
from lookalike.kernels.profile_sweep import sweep
from lookalike.kernels.window_distances import WIDTH
from lookalike.kernels.windows import Windows


def profile_tile(
    a: Windows,
    b: Windows,
    bands: Sequence[range],
    *,
    rows: range | None = None,
    columns: range | None = None,
    normalize: bool = True,
    known: tuple[Neighbours, Neighbours] | None = None,
) -> tuple[Neighbours, Neighbours]:
    """Compare window i of `a` with window j of `b`, wherever j − i lies in one of `bands`.

    `rows` limits i and `columns` limits j. Returns the neighbours in `b` of those rows, and the neighbours
    in `a` of those columns, by their indices in the whole series. In a self-join over positive bands, they
    are the right and the left neighbours. `Neighbours.improve` merges tiles in any order.

    `known` is what other tiles have found for the same rows and columns. It saves work, and comes back
    wherever this tile does no better.
    """
    rows, columns = tile_extent(a, b, bands, rows, columns)
    if known is None:
        of_rows, of_columns = Neighbours.none(len(rows)), Neighbours.none(len(columns))
    else:
        of_rows, of_columns = (side.copied() for side in known)
    if (len(of_rows.indices), len(of_columns.indices)) != (len(rows), len(columns)):
        raise ValueError("what is known must cover the tile's rows and columns")
    if rows and columns:
        sides, runs = _sides(a, b, rows, columns, normalize), _runs(bands, rows, columns)
        shifts = WIDTH - columns.start, WIDTH - rows.start
        open_bars(sides[0].state, of_rows, shifts[0])
        open_bars(sides[1].state, of_columns, shifts[1])
        sweep(*sides, runs, normalize, False)
        settle(*sides, of_rows, shifts[0], normalize)
        settle(*sides[::-1], of_columns, shifts[1], normalize)
    return of_rows, of_columns


def count_tile(
    windows: Windows, rows: range, columns: range, normalize: bool, radius: float, next_free: Integers
) -> tuple[Integers, Integers]:
    """For each row, count the columns within `radius` that overlap neither it nor the one counted before.

    No column before the row's `next_free` counts. Returns the counts, and `next_free` for the next columns.
    """
    bands = range(-windows.total, 1 - windows.window), range(windows.window, windows.total)
    sides, shift = _sides(windows, windows, rows, columns, normalize), WIDTH - columns.start
    open_bars(sides[0].state, Neighbours(np.full(len(rows), radius * (1 + 1e-15)), next_free), shift)
    state = sides[0].state[:, WIDTH:-WIDTH]
    state[COUNT] = 0
    sweep(*sides, _runs(bands, rows, columns), normalize, True)
    return state[COUNT].astype(np.int64), state[NEXT_FREE].astype(np.int64) - shift


def _sides(a: Windows, b: Windows, rows: range, columns: range, normalize: bool) -> tuple[Side, Side]:
    level = np.zeros(a.channels) if normalize else a.section(rows).typical_level
    # Rounding errors add up as a random walk, over a diagonal's start and its steps. Two values are compared.
    error = 2 * ERROR_PER_STEP * math.sqrt(a.window + min(len(rows), len(columns)))
    row_fall, column_fall = a.falls[rows.start : rows.stop].max(), b.falls[columns.start : columns.stop].max()
    return (
        lay_out(a, rows, normalize, level, error * column_fall),
        lay_out(b, columns, normalize, level, error * row_fall),
    )


def _runs(bands: Sequence[range], rows: range, columns: range) -> Integers:
    """The bands in order, counted from the tile's own corner, and cut to its extent and to each other."""
    shift, reached, runs = columns.start - rows.start, 1 - len(rows), []
    for band in sorted(bands, key=lambda band: band.start):
        start, stop = max(band.start - shift, reached), min(band.stop - shift, len(columns))
        if start < stop:
            runs.append((start, stop))
            reached = stop
    return np.array(runs, np.int64).reshape(-1, 2)
