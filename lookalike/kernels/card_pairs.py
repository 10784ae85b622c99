"""Listed pairs on the card: what they cost there, and how the answers stay the CPU's.

The card rounds in its own way, so to verification its distances are *rough*. They rule candidates out and
put them in order. The CPU measures whatever is reported, and whatever is too close to call.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.candidates import Quota
from lookalike.kernels.devices import Card, Cost
from lookalike.kernels.dtw import pair_dtw
from lookalike.kernels.lanes import LANES
from lookalike.kernels.ragged import Pool, Slots, even_pool, members_of, starts_of
from lookalike.kernels.series import Floats

Mask = NDArray[np.bool_]

# From the tables of docs/gpu.md and docs/speed.md. A cell is one of float64 DTW, in one channel.
CALL_SECONDS = 1.5e-3
_UPLOAD_BYTES_A_SECOND = 6e9
_PAIR_SECONDS = 11e-9
_CARD_CELLS_A_SECOND = 8e11
_MULTIPROCESSOR_CELLS_A_SECOND = 5e9
_CORE_CELLS_A_SECOND = 1e10
_CORE_VALUES_A_SECOND = 2e9
# The card crosses a band in whole tiles.
_TILE_OVERHANG = 8


def pairs_cost(left: Pool, right: Pool, pairs: int, band: int | None, spared: int) -> Cost:
    """`spared` is how many of the pairs the CPU need not measure after the card."""
    length, channels, itemsize = int(right.lengths[0]), right.channels, right.values.itemsize
    width = 0 if band is None else min(2 * band + 1, length)
    cells, padded = length * channels * width * itemsize / 8, length * channels * (width + _TILE_OVERHANG)
    sent = left.values.nbytes + right.values.nbytes
    kernel = padded * max(pairs / _CARD_CELLS_A_SECOND, 1 / _MULTIPROCESSOR_CELLS_A_SECOND) if width else 0
    return Cost(
        spared * (cells / _CORE_CELLS_A_SECOND + length * channels / _CORE_VALUES_A_SECOND),
        CALL_SECONDS + sent / _UPLOAD_BYTES_A_SECOND + pairs * _PAIR_SECONDS + kernel,
    )


def rough_distances(
    card: Card, queries: Floats, rows: Floats, query_of: Slots, band: int | None, reported: int
) -> Floats | None:
    """From each row to its query, both (series, channels, length); or None where the CPU should do it."""
    # The upload alone takes longer than a core's Euclidean distances.
    if not len(rows) or (not card.always and (band is None or len(rows) <= reported)):
        return None
    left, right = even_pool(queries), even_pool(rows)
    cost = pairs_cost(left, right, len(rows), band, len(rows) - reported)
    return card.attempt(cost, lambda: _on_card(left, right, query_of, np.arange(len(rows)), band))


def still_useful(card: Card | None, rough: int, measured_again: int) -> Card | None:
    """Among ties the card settles nothing, and the rest of that search is quicker without it."""
    return card if card and (card.always or 2 * measured_again <= rough) else None


def doubt(distances: Floats, query_size: int, query_magnitude: float) -> Floats:
    """Rough distances that are further apart than this are in the same order on the CPU.

    The devices add the same squares in another order, and the card first takes an anchor from each value.
    The last term is for squares that underflow.
    """
    return 2.0**-48 * query_size * (distances + query_magnitude) + 1e-150


def contenders(rough: Floats, doubts: Floats, query_of: Slots, groups: Slots, quota: Quota, radius: float) -> Slots:
    """The candidates that may be among their query's best within `radius`."""
    order = np.lexsort((rough, groups, query_of))
    allowed = order[_places_in_runs(query_of[order], groups[order]) < quota.per_group]
    allowed = allowed[np.lexsort((rough[allowed], query_of[allowed]))]
    lasts = allowed[_places_in_runs(query_of[allowed]) == quota.k - 1]
    limits = np.full(query_of.max() + 1, radius)
    limits[query_of[lasts]] = np.minimum(rough[lasts], radius)
    return np.flatnonzero(rough - doubts <= limits[query_of])


def too_close(rough: Floats, doubts: Floats, thresholds: Floats) -> Mask:
    """Which distances lie within their doubt of another, or of a threshold. NaN is close to nothing."""
    everything = np.append(rough, thresholds[np.isfinite(thresholds)])
    order = everything.argsort()
    gaps, nearest = np.diff(everything[order], prepend=np.nan, append=np.nan), np.empty(len(order))
    nearest[order] = np.fmin(gaps[:-1], gaps[1:])
    return nearest[: len(rough)] <= doubts


def rounds_alike(left: Pool, right: Pool) -> bool:
    """Whether both devices do the very same operations for DTW: one fused multiply-add a cell.

    They add up several channels in another order, and the card shifts a left series that does not span 0.
    """
    if left.channels > 1 or not (left.even and right.even):
        return False
    return bool((left.block.min(axis=2) <= 0).all() and (left.block.max(axis=2) >= 0).all())


def warped_pairs(card: Card, left: Pool, right: Pool, firsts: Slots, seconds: Slots, band: int) -> Floats | None:
    """DTW in the pools' own precision; or None where the CPU should do it.

    Every one of these is used, so none can be left to the CPU. Unless the card takes all work, it gets only
    what it computes to the last bit as the CPU does: a clustering must not depend on which was free.
    """
    if not len(firsts):
        return None
    cost = pairs_cost(left, right, len(firsts), band, len(firsts) - LANES)
    if card.always:
        return card.attempt(cost, lambda: _on_card(left, right, firsts, seconds, band))
    if not card.wins(cost) or not rounds_alike(left, right):
        return None
    some = np.linspace(0, len(firsts) - 1, LANES).astype(np.int64)
    expected = pair_dtw(left.block, right.block, firsts[some], seconds[some], band)

    def checked() -> Floats:
        distances = _on_card(left, right, firsts, seconds, band)
        if not np.array_equal(distances[some], expected):
            raise ArithmeticError(f"DTW is off the CPU's by up to {np.abs(distances[some] - expected).max():.3g}")
        return distances

    return card.attempt(cost, checked)


def _on_card(left: Pool, right: Pool, firsts: Slots, seconds: Slots, band: int | None) -> Floats:
    from lookalike.kernels.cuda import Batch, pair_distances

    def batch(pool: Pool) -> Batch:
        return Batch(_by_sample(pool), starts_of(pool.lengths), pool.lengths)

    one, pairs = batch(left), np.column_stack([firsts, seconds])
    other = one if right is left else batch(right)
    distances = pair_distances(one, other, pairs, band=band, normalize=False, dtype=right.values.dtype)
    return distances.astype(np.float64, copy=False)


def _by_sample(pool: Pool) -> NDArray[Any]:
    """(samples, channels)."""
    if pool.channels == 1:
        return pool.values.reshape(-1, 1)
    if pool.even:
        return pool.block.mT.reshape(-1, pool.channels)
    series, place = members_of(pool.lengths)
    return pool.values[(pool.starts[series] + place)[:, None] + pool.lengths[series, None] * np.arange(pool.channels)]


def _places_in_runs(*keys: Slots) -> Slots:
    """Each item's place among those before it that have the same keys, which are sorted."""
    places = np.arange(len(keys[0]))
    opens = np.any([key != np.roll(key, 1) for key in keys], axis=0)
    return places - np.maximum.accumulate(np.where(opens, places, 0))
