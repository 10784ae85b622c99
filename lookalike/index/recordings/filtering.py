"""The filter step for matches: from every window to the cells whose raw values must be read.

Tiles are searched in a shuffled order, in rounds that grow. After each, the radius shrinks to what is proved.

The k-th match so far proves nothing, since a later and better window can knock out two earlier ones. But take k
windows that are more than twice the exclusion apart: each either is a match or is knocked out by a better one
of its own, so there are k matches within the largest of their upper bounds.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from lookalike.index.candidates import join_records
from lookalike.index.recordings.shelf import Shelf
from lookalike.index.recordings.tasks import Lines, Runs, Task, cut_tiles
from lookalike.kernels.candidates import Quota, thin_out
from lookalike.kernels.cascade import make_cascade
from lookalike.kernels.dtw_matches import find_warped
from lookalike.kernels.euclidean_matches import Template, find_euclidean, make_template
from lookalike.kernels.lanes import LANES
from lookalike.kernels.pages import Pages, decode_rows
from lookalike.kernels.ragged import ceiling
from lookalike.kernels.series import Floats
from lookalike.kernels.threads import THREADS, spread
from lookalike.kernels.tiles import CELL, OFFSET_BITS, Tiles, pick_apart
from lookalike.kernels.tree import Slots

Cells = NDArray[Any]
# Tiles, a radius for each, and room for cells; to the number of cells filled and of windows looked at closely.
Find = Callable[[Tiles, Floats, Cells], tuple[int, int]]

_TILE_WINDOWS = 4096
_GROWTH = 3
# What a thread takes at a time: enough to hide a call's cost, and few enough to share a round evenly.
_LEAST_WINDOWS, _MOST_WINDOWS = 1 << 15, 1 << 20
_FFT_WINDOWS = 1 << 17
_SHORTEST_FFT_QUERY = 1024
_NO_DOTS = np.zeros((0, 0, 0), np.float32)


class Filter:
    """Gathers the candidates of one search, over all its tasks."""

    def __init__(self, shelf: Shelf, lines: Lines, exclusions: Slots, quota: Quota, radius: float) -> None:
        self.cells: Cells = np.zeros(0, CELL)
        self.radius, self.decoded = radius, 0
        self._shelf, self._lines, self._exclusions, self._quota = shelf, lines, exclusions, quota
        self._group_radii = np.full(quota.groups, np.inf)

    def search(self, task: Task, runs: Runs) -> None:
        windows = int((runs.stops - runs.starts).sum())
        if task.band is None:
            self._search_euclidean(task, runs, windows)
            return
        find = partial(_find_warped, self._shelf.pages, task)
        if task.query.shape[1] == task.wanted.length and windows > 4 * len(runs.starts):
            self._seed(task, runs, find)
        self._search_in_rounds(runs, max(_TILE_WINDOWS, task.wanted.length), find, _MOST_WINDOWS // 4, LANES)

    def _search_euclidean(self, task: Task, runs: Runs, windows: int) -> None:
        length, template = task.wanted.length, make_template(task.query)
        pages, tile, most = self._shelf.pages, _TILE_WINDOWS, _MOST_WINDOWS
        spectra = None
        if length >= _SHORTEST_FFT_QUERY and windows >= len(runs.starts) * length // 4:
            size = scipy.fft.next_fast_len(
                min(8 * length, int((runs.stops - runs.starts).max()) + length + LANES), real=True
            )
            spectra = scipy.fft.rfft(template.samples.weights.astype(float), size).conj().astype(np.complex64), size
            tile, most = size - length - LANES + 1, _FFT_WINDOWS // len(task.query)
        self._search_in_rounds(
            runs, tile, partial(_find_euclidean, pages, task, template, spectra), most, _TILE_WINDOWS
        )

    def _seed(self, task: Task, runs: Runs, find: Find) -> None:
        """Warping is too slow to learn a radius from random windows. The nearest without it give a good one."""
        quota = self._quota._replace(k=max(self._quota.k, LANES // 2))
        straight = Filter(
            self._shelf,
            self._lines,
            self._exclusions,
            quota._replace(per_group=quota.per_group * quota.k // self._quota.k),
            np.inf,
        )
        straight.search(task._replace(band=None), runs)
        seeds = np.sort(straight.cells["key"][straight.cells["upper"].argsort()[: 2 * quota.k]])
        earlier = self.cells
        self._search_tiles(cut_tiles(self._shelf, self._lines, Runs(seeds, seeds + 1), 1), find, _MOST_WINDOWS)
        self.cells = earlier

    def _search_in_rounds(self, runs: Runs, tile_windows: int, find: Find, most: int, first_round: int) -> None:
        tiles = cut_tiles(self._shelf, self._lines, runs, tile_windows)
        order = np.random.default_rng(0).permutation(len(tiles.lines))
        totals, start, size = np.cumsum((tiles.stops - tiles.starts)[order]), 0, first_round
        while start < len(order):
            stop = max(start + 1, int(np.searchsorted(totals, size, "right")))
            self._search_tiles(_take(tiles, np.sort(order[start:stop])), find, most)
            start, size = stop, (1 + _GROWTH) * int(totals[stop - 1])

    def _search_tiles(self, tiles: Tiles, find: Find, most: int) -> None:
        radii, sizes = np.minimum(self.radius, self._group_radii[tiles.groups]), tiles.stops - tiles.starts
        windows = int(sizes.sum())
        shares = max(
            1,
            min(
                len(sizes),
                max(windows // most, min(windows * THREADS // (_LEAST_WINDOWS * most // _MOST_WINDOWS), 2 * THREADS)),
            ),
        )

        def search_share(share: int) -> tuple[Cells, int]:
            span = slice(len(sizes) * share // shares, len(sizes) * (share + 1) // shares)
            cells = np.empty(ceiling(sizes[span], LANES).sum(), CELL)
            size, decoded = find(_take(tiles, span), radii[span], cells)
            return cells[:size], decoded

        found, decoded = zip(*spread(search_share, range(shares)), strict=True)
        self.decoded += sum(decoded)
        if any(map(len, found)):
            self._thin_out(join_records([self.cells, *found], CELL))

    def _thin_out(self, cells: Cells) -> None:
        cells = cells.take(cells["key"].argsort())
        positions, uppers = cells["key"].copy(), cells["upper"].copy()
        witnesses = pick_apart(positions, uppers.argsort(), 2 * self._exclusions[positions >> OFFSET_BITS])
        cells["upper"] = np.inf
        cells["upper"][witnesses] = uppers[witnesses]
        kept, self.radius = thin_out(cells, self._quota, self.radius, self._group_radii)
        self.cells = cells[:kept]


def _take(tiles: Tiles, chosen: slice | Slots) -> Tiles:
    return Tiles(*(column[chosen] for column in tiles))


def _find_warped(pages: Pages, task: Task, tiles: Tiles, radii: Floats, cells: Cells) -> tuple[int, int]:
    cascade = make_cascade(task.query, task.wanted.length, task.band)
    size, offered = find_warped(pages, tiles, task.wanted, cascade, radii, cells)
    return size, offered


def _find_euclidean(
    pages: Pages,
    task: Task,
    template: Template,
    spectra: tuple[NDArray[Any], int] | None,
    tiles: Tiles,
    radii: Floats,
    cells: Cells,
) -> tuple[int, int]:
    dots = _NO_DOTS
    if spectra and np.isfinite(radii).any():
        channels, size = len(task.query), spectra[1]
        rows = np.zeros((len(radii), channels, size), np.float32)
        starts, stops = tiles.starts.repeat(channels), (tiles.stops + task.wanted.length - 1).repeat(channels)
        decode_rows(pages, tiles.first_pages.ravel(), starts, stops, rows.reshape(-1, size))
        products = scipy.fft.rfft(rows, overwrite_x=True)
        products *= spectra[0]
        dots = scipy.fft.irfft(products, size, overwrite_x=True)
    size, decoded = find_euclidean(pages, tiles, task.wanted, template, radii, dots, cells)
    return size, decoded
