"""Distances between the series of pools, cut into tasks. Every listed pair goes through `pair_block`."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.card_pairs import pairs_cost, rounds_alike, warped_pairs
from lookalike.kernels.devices import Card, current_card
from lookalike.kernels.dtw import pair_dtw
from lookalike.kernels.elastic import WARP, pair_elastic
from lookalike.kernels.lanes import LANES
from lookalike.kernels.ragged import Pool, Slots, starts_of
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.correlating import shape_distances
from lookalike.mining.execution import Run
from lookalike.mining.placing import map_on_any_device

# Work is counted in cells of float32 DTW, of which a core fills some 20 million in a millisecond.
TASK_WORK = 1 << 28
_WORK_A_PAIR = 1000
_WORK_A_VALUE = 30
_WORK_A_TRANSFORMED_VALUE = 400
_WORK_A_FENCED_CELL = {"dtw": 2, "msm": 4}
# A card's tasks are so many times as large: about 20 ms there.
_CARD_SCALE = 64


class Measure(NamedTuple):
    kind: str  # dtw, msm or shape. Euclidean distance is DTW with no band to move in.
    band: int = 0
    cost: float = 0.0  # of a split or a merge

    @property
    def card(self) -> Card | None:
        """This process's, if it has a kernel for the measure."""
        return current_card() if self.kind == "dtw" and self.band else None

    def cells(self, shortest: int, longest: int) -> int:
        """In the largest table that a pair may need."""
        return longest * min(2 * self.band + 1 + longest - shortest, longest)

    def work(self, *pools: Pool) -> int:
        """For a usual pair. Series of unequal lengths share a table with longer ones, so they count as long."""
        lengths = np.concatenate([pool.lengths[:: 1 + pool.size // 1000] for pool in pools])
        short, long, channels = int(lengths.min()), int(lengths.max()), pools[0].channels
        if self.kind == "shape":
            return _WORK_A_PAIR + _WORK_A_TRANSFORMED_VALUE * long * channels
        factor = 1 if self.kind == "dtw" and short == long else _WORK_A_FENCED_CELL[self.kind]
        return _WORK_A_PAIR + (factor * self.cells(short, long) + _WORK_A_VALUE * long) * channels


def default_band(lengths: Slots) -> int:
    return math.ceil(np.median(lengths) / 10)


def pair_block(measure: Measure, left: Pool, right: Pool, firsts: Slots, seconds: Slots) -> Floats:
    """The distance from each of `firsts` in the left pool to its fellow of `seconds` in the right."""
    if measure.kind == "shape":
        return shape_distances(left, right, firsts, seconds)
    if (card := measure.card) and (found := warped_pairs(card, left, right, firsts, seconds, measure.band)) is not None:
        return found
    even = left.even and right.even
    if even and measure.kind == "dtw":
        return np.asarray(pair_dtw(left.block, right.block, firsts, seconds, measure.band))
    order = slice(None) if even else like_lengths_together(left.lengths[firsts], right.lengths[seconds])
    cost, distances = measure.cost if measure.kind == "msm" else WARP, np.empty(len(firsts))
    distances[order] = pair_elastic(left, right, firsts[order], seconds[order], measure.band, cost)
    return distances


def like_lengths_together(one: Slots, other: Slots) -> Slots:
    return np.lexsort((other, np.floor(8 * np.log2(one))))


def pairs_a_task(work: int) -> int:
    return max(1, TASK_WORK // work // LANES) * LANES


def _block_size(measure: Measure, left: Pool, right: Pool, pairs: int, run: Run) -> int:
    """The pairs in a task: more, where the card will do all of them sooner than the workers would."""
    size, card = pairs_a_task(measure.work(left, right)), measure.card
    usual = size * run.scale_for(pairs // size)
    if card is None or pairs <= size:
        return usual
    larger = min(size * _CARD_SCALE, pairs)
    cost = pairs_cost(left, right, larger, measure.band, larger // run.executor.workers)
    return larger if card.always or (card.wins(cost) and rounds_alike(left, right)) else usual


def listed(measure: Measure, pool: Pool, firsts: Slots, seconds: Slots, run: Run) -> Floats:
    shared, step = run.executor.share(pool), _block_size(measure, pool, pool, len(firsts), run)
    starts = range(0, len(firsts), step)
    tasks = ((measure, shared, shared, firsts[at : at + step], seconds[at : at + step]) for at in starts)
    return np.concatenate([np.zeros(0), *map_on_any_device(run, pair_block, tasks, len(starts))])


def square(measure: Measure, pool: Pool, run: Run) -> NDArray[Any]:
    """Between all of a pool's series, in its own precision."""
    matrix, pairs = np.zeros((pool.size, pool.size), pool.values.dtype), pool.size * (pool.size - 1) // 2
    # With the series in order of length, the pairs of a task are alike.
    order = np.argsort(pool.lengths, kind="stable")
    shared, step = run.executor.share(pool.take(order)), _block_size(measure, pool, pool, pairs, run)
    starts = range(0, pairs, step)
    tasks = ((measure, shared, at, min(at + step, pairs)) for at in starts)
    for at, distances in zip(starts, map_on_any_device(run, _triangle_block, tasks, len(starts)), strict=True):
        firsts, seconds = _triangle_pairs(pool.size, at, at + len(distances))
        rows, columns = order[firsts], order[seconds]
        matrix[rows, columns] = matrix[columns, rows] = distances
    return matrix


def rows_to(measure: Measure, queries: Pool, references: Pool, run: Run) -> Iterator[Floats]:
    """(queries, references), a few rows at a time."""
    shared = run.executor.share(references)
    step = -(-_block_size(measure, queries, references, queries.size * references.size, run) // references.size)
    starts = range(0, queries.size, step)
    tasks = ((measure, queries.take(np.arange(at, min(at + step, queries.size))), shared) for at in starts)
    return map_on_any_device(run, _cross_block, tasks, len(starts))


def nearest_of_few(measure: Measure, queries: Pool, references: Pool, run: Run) -> tuple[Slots, Floats]:
    found = [(rows.argmin(axis=1), rows.min(axis=1)) for rows in rows_to(measure, queries, references, run)]
    nearest, distances = map(np.concatenate, zip(*found, strict=True))
    return nearest, distances


def _triangle_pairs(size: int, start: int, stop: int) -> tuple[Slots, Slots]:
    """A range of the pairs below the diagonal, counted row by row."""
    row_starts = starts_of(np.arange(size + 1))
    firsts = np.arange(size).repeat(np.diff(row_starts.clip(start, stop)))
    return firsts, np.arange(start, stop) - row_starts[firsts]


def _triangle_block(measure: Measure, pool: Pool, start: int, stop: int) -> NDArray[Any]:
    """It sends back only what the matrix keeps."""
    return pair_block(measure, pool, pool, *_triangle_pairs(pool.size, start, stop)).astype(pool.values.dtype)


def _cross_block(measure: Measure, queries: Pool, references: Pool) -> Floats:
    firsts, seconds = np.arange(queries.size).repeat(references.size), np.tile(np.arange(references.size), queries.size)
    return pair_block(measure, queries, references, firsts, seconds).reshape(queries.size, -1)
