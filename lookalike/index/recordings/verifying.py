"""The verify step for matches: true distances from raw values, and the selection among them."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.recordings.filtering import Cells
from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.index.recordings.tasks import OFFSET_MASK, Question, Task
from lookalike.index.search import true_distances
from lookalike.kernels.card_pairs import Mask, doubt, rough_distances, still_useful, too_close
from lookalike.kernels.devices import Card, current_card
from lookalike.kernels.lanes import LANES
from lookalike.kernels.ragged import starts_of
from lookalike.kernels.series import Floats, normalize_rows
from lookalike.kernels.threads import THREADS, spread
from lookalike.kernels.tiles import CELL, OFFSET_BITS, cut_windows, pick_apart, window_positions
from lookalike.kernels.tree import Slots

# Slots of the shelf, to the place of each in the order of their ids.
Rank = Callable[[Slots], Slots]

_FIRST_CELLS = 64
# Bounds the memory of a search that the index cannot narrow.
_READ_VALUES = 1 << 20
_WINDOW_VALUES = 1 << 18
# Warping this many cells is worth waking another thread for.
_CELLS_A_THREAD = 1 << 21


class Verifier:
    """Reads cells in the order of their lower bounds, and then of ties, until the answer is settled.

    A pick is settled once no unread window could come before it. Cells inside its exclusion then go unread.
    Positions here count lines in the order that breaks ties.

    Distances from the card are *rough*. The CPU measures again those that are picked, or are too close to call.
    """

    def __init__(self, shelf: Shelf, question: Question, read: Read) -> None:
        self.raw_reads, self.card_reads, self.fetch_seconds = 0, 0, 0.0
        self._shelf, self._question, self._read = shelf, question, read
        self._lines, self._card, self._confirmed = question.lines, current_card(), 0

    def select(self, cells: Cells, radius: float, rank: Rank) -> tuple[Floats, Slots, Slots]:
        """The distance, line and offset of each match."""
        cells, line_numbers = self._in_order(cells[cells["mask"] != 0], rank)
        longest = int(self._lines.lengths(self._question.tasks).max(initial=0))
        self._most_cells = most = max(1, _READ_VALUES // ((longest + LANES) * self._lines.channels.shape[1]))
        distances, positions, rough = np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.bool_)
        step, next_check = _FIRST_CELLS, 0
        while len(cells):
            new_distances, new_positions, new_rough = self._verify(cells[: min(step, most)], self._card)
            cells, self.raw_reads = cells[min(step, most) :], self.raw_reads + len(new_positions)
            self._confirm_close(new_distances, new_positions, new_rough, radius)
            near, step = new_distances <= radius, min(2 * step, most)
            distances, positions = np.append(distances, new_distances[near]), np.append(positions, new_positions[near])
            rough = np.append(rough, new_rough[near])
            if len(cells) and self.raw_reads >= next_check:
                self._confirm_close(distances, positions, rough, cells["lower"])
                needed, cells = self._settle(distances, positions, cells)
                distances, positions, rough = distances[needed], positions[needed], rough[needed]
                next_check = self.raw_reads + len(distances) + len(cells) // 8
        self._confirm_close(distances, positions, rough, radius)
        best = self._within_quota(self._picks(distances, positions, 1), positions)
        if self.card_reads:
            self._confirm(distances, positions, rough, best[rough[best]])
        return distances[best], line_numbers[positions[best] >> OFFSET_BITS], positions[best] & OFFSET_MASK

    def _confirm_close(self, distances: Floats, positions: Slots, rough: Mask, thresholds: Floats | float) -> None:
        """After this, the distances compare with each other and with the thresholds as the CPU's do."""
        if self.card_reads and rough.any():
            queries = [task.query for task in self._question.tasks]
            doubts = doubt(distances, max(map(np.size, queries)), max(np.abs(query).max() for query in queries))
            close = too_close(distances, doubts, np.atleast_1d(thresholds))
            self._confirm(distances, positions, rough, np.flatnonzero(rough & close))

    def _confirm(self, distances: Floats, positions: Slots, rough: Mask, chosen: Slots) -> None:
        for start in range(0, len(chosen), self._most_cells):
            some = chosen[start : start + self._most_cells]
            cells = np.zeros(len(some), CELL)
            cells["first"], cells["mask"] = positions[some], 1
            distances[some], rough[some] = self._verify(cells, None)[0], False
        self._confirmed += len(chosen)
        self._card = still_useful(self._card, self.card_reads, self._confirmed)

    def _in_order(self, cells: Cells, rank: Rank) -> tuple[Cells, Slots]:
        """Number the cells' lines afresh; also return their old numbers."""
        numbers, number_of = np.unique(cells["first"] >> OFFSET_BITS, return_inverse=True)
        slots, slot_of = np.unique(self._lines.slots[numbers], return_inverse=True)
        before = perf_counter()
        order = rank(slots)[slot_of].argsort(kind="stable")
        self.fetch_seconds += perf_counter() - before
        self._lines = self._lines.take(numbers[order])
        cells["first"] = order.argsort()[number_of] << OFFSET_BITS | cells["first"] & OFFSET_MASK
        cells["lower"] = np.maximum(cells["lower"], 0)
        return cells.take(np.lexsort((cells["first"], cells["lower"]))), numbers[order]

    def _settle(self, distances: Floats, positions: Slots, unread: Cells) -> tuple[NDArray[np.bool_], Cells]:
        """Which windows may still matter, and which cells."""

        def before(distance: float, position: int) -> NDArray[np.bool_]:
            return np.where(distances == distance, positions < position, distances < distance)

        picks = self._picks(distances, positions, 1)
        settled = picks[before(unread["lower"][0], unread["first"][0])[picks]]
        k, needed = self._question.quota.k, np.ones(len(distances), np.bool_)
        if len(self._within_quota(settled, positions)) == k:
            return needed, unread[:0]
        if len(proof := self._within_quota(self._picks(distances, positions, 2), positions)) == k:
            needed = before(distances[proof[-1]], positions[proof[-1]] + 1)
            unread = unread[unread["lower"] <= distances[proof[-1]]]
        if len(settled):
            centres = np.sort(positions[settled])
            widths = self._lines.exclusions(self._question.tasks)[centres >> OFFSET_BITS]

            def excluded(firsts: Slots, lasts: Slots) -> NDArray[np.bool_]:
                nearest = np.maximum(np.searchsorted(centres - widths, firsts, "right") - 1, 0)
                return np.asarray(((centres - widths)[nearest] <= firsts) & (lasts <= (centres + widths)[nearest]))

            needed &= ~excluded(positions, positions)
            needed[settled] = True
            unread = unread[~excluded(unread["first"], unread["first"] + LANES - 1)]
        return needed, unread

    def _picks(self, distances: Floats, positions: Slots, exclusions: int) -> Slots:
        """Nearest first, were the exclusion so many times as wide."""
        order = positions.argsort()
        widths = exclusions * self._lines.exclusions(self._question.tasks)[positions[order] >> OFFSET_BITS]
        return np.asarray(order[pick_apart(positions[order], distances[order].argsort(kind="stable"), widths)])

    def _within_quota(self, picks: Slots, positions: Slots) -> Slots:
        k, per_group, _ = self._question.quota
        if per_group < k:
            groups = self._lines.groups[positions[picks] >> OFFSET_BITS]
            by_group = groups.argsort(kind="stable")
            place_in_group = np.arange(len(picks)) - np.searchsorted(groups[by_group], groups[by_group])
            picks = picks[np.sort(by_group[place_in_group < per_group])]
        return picks[:k]

    def _verify(self, cells: Cells, card: Card | None) -> tuple[Floats, Slots, Mask]:
        """Each candidate's distance (NaN where its amplitude is outside the limits), position and roughness."""
        lines, tasks = self._lines, self._question.tasks
        positions, cell_of = window_positions(cells)
        line, channels = cells["first"] >> OFFSET_BITS, lines.channels.shape[1]
        lengths = lines.lengths(tasks)[line]
        starts, lasts = (
            positions[np.searchsorted(cell_of, np.arange(len(cells)), side) - (side == "right")]
            for side in ("left", "right")
        )
        sizes = (lasts - starts + lengths).repeat(channels)
        offsets = (starts & OFFSET_MASK).repeat(channels)
        before = perf_counter()
        recordings = self._shelf.recordings[lines.slots[line].repeat(channels)]
        values = self._read(recordings, lines.channels[line].ravel(), offsets, offsets + sizes)
        self.fetch_seconds += perf_counter() - before

        firsts = starts_of(sizes).reshape(-1, channels)[cell_of] + (positions - starts[cell_of])[:, None]
        task_of, pieces = lines.tasks[line][cell_of], []
        for number in np.unique(task_of):
            own, task = np.flatnonzero(task_of == number), tasks[number]
            step = max(LANES // 2, _WINDOW_VALUES // task.query.size)
            if len(own) * task.query.size * (task.band or 0) > _CELLS_A_THREAD:
                step = min(step, -(-len(own) // (THREADS * LANES // 2)) * (LANES // 2))
            pieces += [(task, own[start : start + step]) for start in range(0, len(own), step)]
        distances, rough = np.empty(len(positions)), np.zeros(len(positions), np.bool_)

        def measure(piece: tuple[Task, Slots]) -> None:
            task, own = piece
            windows = cut_windows(values, firsts[own], task.wanted.length)
            distances[own], rough[own] = _distances(task, windows, card, self._question.quota.k)

        spread(measure, pieces)
        self.card_reads += int(rough.sum()) if card else 0
        return distances, positions, rough


def _distances(task: Task, windows: Floats, card: Card | None, k: int) -> tuple[NDArray[Any], bool]:
    _, normalize, least, most = task.wanted
    suitable = True
    if least > 0 or most < np.inf:
        amplitudes = np.ptp(windows, axis=2)
        suitable = ((amplitudes >= least) & (amplitudes <= most)).all(axis=1)
    if normalize:
        normalize_rows(windows.reshape(-1, windows.shape[2]))
    pairs, rough = (task.query[None], windows, np.zeros(len(windows), np.int64), task.band), None
    if card:
        rough = rough_distances(card, *pairs, min(k, -(-len(windows) // (task.exclusion + 1))))
    return np.where(suitable, true_distances(*pairs, normalize) if rough is None else rough, np.nan), rough is not None
