"""The filter step for matches: from every window to the cells whose raw values must be read.

Tiles are searched in a shuffled order, in rounds that grow. After each, the radius shrinks to what is proved.

The k-th match so far proves nothing, since a later and better window can knock out two earlier ones. But take k
windows that are more than twice the exclusion apart: each either is a match or is knocked out by a better one
of its own, so there are k matches within the largest of their upper bounds.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.recordings.correlator import TILE_WINDOWS, Correlator
from lookalike.index.recordings.shelf import Shelf
from lookalike.index.recordings.tasks import Lines, Runs, Task, cut_tiles
from lookalike.kernels.candidates import Quota, thin_out
from lookalike.kernels.cascade import make_cascade
from lookalike.kernels.dtw_matches import find_warped
from lookalike.kernels.lanes import LANES
from lookalike.kernels.pages import Pages
from lookalike.kernels.ragged import ceiling, join_records
from lookalike.kernels.series import Floats
from lookalike.kernels.threads import THREADS, spread
from lookalike.kernels.tiles import CELL, OFFSET_BITS, Tiles, pick_apart

Cells = NDArray[Any]
# Tiles, a radius for each, and room for cells; to the number of cells filled and of windows looked at closely.
Find = Callable[[Tiles, Floats, Cells], tuple[int, int]]

_GROWTH = 3
_LONG_QUERY = 1024
# The windows that a thread takes at a time; and the part of that which is worth waking another thread for.
_MOST_WINDOWS, _LEAST_SHARE = 1 << 20, 32


class Filter:
    """Gathers the candidates of one search, over all its tasks."""

    def __init__(self, shelf: Shelf, lines: Lines, tasks: Sequence[Task], quota: Quota, radius: float) -> None:
        self.cells: Cells = np.zeros(0, CELL)
        self.radius, self.decoded = radius, 0
        self._shelf, self._lines, self._tasks, self._quota = shelf, lines, tasks, quota
        self._exclusions, self._lengths = lines.exclusions(tasks), lines.lengths(tasks)
        # Where the exclusion spans a whole line, its best window rules out the rest.
        self._one_match = shelf.kept_lengths[lines.slots] - self._lengths <= self._exclusions
        self._line_radii = np.full(len(lines.slots), np.inf)
        self._group_radii = np.full(quota.groups, np.inf)

    def search(self, task: Task, runs: Runs) -> None:
        windows = int((runs.stops - runs.starts).sum())
        if task.band is None or task.is_flat:
            correlator = Correlator(self._shelf.pages, task, int((runs.stops - runs.starts).max()))
            if task.wanted.length >= _LONG_QUERY:
                self._seed_at_random(runs, correlator.tile_windows, correlator.find)
            self._search_in_rounds(runs, correlator.tile_windows, correlator.find, _MOST_WINDOWS, TILE_WINDOWS)
            if task.is_flat:
                self._snap_to_flat_distances(task)
            return
        find = partial(_find_warped, self._shelf.pages, task)
        if task.query.shape[1] == task.wanted.length and windows > 4 * len(runs.starts):
            self._seed_unwarped(task, runs, find)
        self._search_in_rounds(runs, max(TILE_WINDOWS, task.wanted.length), find, _MOST_WINDOWS // 4, LANES)

    def _snap_to_flat_distances(self, task: Task) -> None:
        """Raise lower bounds to the few distances that there can be, so that ties need not all be read."""
        own = self._lengths[self.cells["first"] >> OFFSET_BITS] == (length := task.wanted.length)
        self.cells["lower"][own] = np.sqrt(length * np.ceil(self.cells["lower"][own] ** 2 / length - 1e-9))

    def _seed_at_random(self, runs: Runs, tile_windows: int, find: Find) -> None:
        """Matches of a long query are far apart, so it would take many windows in a row to prove any radius."""
        tiles = cut_tiles(self._shelf, self._lines, runs, tile_windows)
        tiles = tiles.take(np.arange(0, len(tiles.lines), 1 + len(tiles.lines) // (4 * self._quota.k)))
        self._learn_radius(tiles._replace(stops=np.minimum(tiles.stops, tiles.starts + LANES)), find)

    def _learn_radius(self, tiles: Tiles, find: Find) -> None:
        earlier = self.cells
        self._search_tiles(tiles, find, _MOST_WINDOWS // 64)
        self.cells = earlier

    def _seed_unwarped(self, task: Task, runs: Runs, find: Find) -> None:
        """Warping is too slow to learn a radius from random windows. The nearest without it give a good one."""
        quota = self._quota._replace(k=max(self._quota.k, LANES // 2))
        quota = quota._replace(per_group=quota.per_group * quota.k // self._quota.k)
        straight = Filter(self._shelf, self._lines, self._tasks, quota, np.inf)
        straight.search(task._replace(band=None), runs)
        seeds = np.sort(straight.cells["key"][straight.cells["upper"].argsort()[: 2 * quota.k]])
        self._learn_radius(cut_tiles(self._shelf, self._lines, Runs(seeds, seeds + 1), 1), find)

    def _search_in_rounds(self, runs: Runs, tile_windows: int, find: Find, most: int, first_round: int) -> None:
        tiles = cut_tiles(self._shelf, self._lines, runs, tile_windows)
        order = np.random.default_rng(0).permutation(len(tiles.lines))
        totals, start, size = np.cumsum((tiles.stops - tiles.starts)[order]), 0, first_round
        while start < len(order):
            stop = max(start + 1, int(np.searchsorted(totals, size, "right")))
            self._search_tiles(tiles.take(np.sort(order[start:stop])), find, most)
            start, size = stop, (1 + _GROWTH) * int(totals[stop - 1])

    def _search_tiles(self, tiles: Tiles, find: Find, most: int) -> None:
        radii = np.minimum(np.minimum(self._group_radii[tiles.groups], self._line_radii[tiles.lines]), self.radius)
        sizes = tiles.stops - tiles.starts
        windows = int(sizes.sum())
        worth_sharing = min(windows * _LEAST_SHARE // most, 2 * THREADS)
        shares = min(len(sizes), max(1, worth_sharing, windows // most))

        def search_share(share: int) -> tuple[Cells, int]:
            span = slice(len(sizes) * share // shares, len(sizes) * (share + 1) // shares)
            cells = np.empty(ceiling(sizes[span], LANES).sum(), CELL)
            size, decoded = find(tiles.take(span), radii[span], cells)
            return cells[:size], decoded

        found, decoded = zip(*spread(search_share, range(shares)), strict=True)
        self.decoded += sum(decoded)
        if any(map(len, found)):
            self._thin_out(join_records([self.cells, *found], CELL))

    def _thin_out(self, cells: Cells) -> None:
        cells = cells.take(cells["key"].argsort())
        positions, uppers = cells["key"].copy(), cells["upper"].copy()
        witnesses = pick_apart(positions, uppers.argsort(), 2 * self._exclusions[positions >> OFFSET_BITS])
        line_of = positions >> OFFSET_BITS
        if (alone := witnesses[self._one_match[line_of[witnesses]]]).size:
            np.minimum.at(self._line_radii, line_of[alone], uppers[alone])
            cells["lower"][cells["lower"] > self._line_radii[line_of]] = np.nan  # Never within any radius.
        cells["upper"] = np.inf
        cells["upper"][witnesses] = uppers[witnesses]
        kept, self.radius = thin_out(cells, self._quota, self.radius, self._group_radii)
        self.cells = cells[:kept]


def _find_warped(pages: Pages, task: Task, tiles: Tiles, radii: Floats, cells: Cells) -> tuple[int, int]:
    cascade = make_cascade(task.query, task.wanted.length, task.band)
    size, offered = find_warped(pages, tiles, task.wanted, cascade, radii, cells)
    return size, offered
