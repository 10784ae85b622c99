"""Euclidean and DTW distances between listed pairs or all pairs, in pieces that fit the card.

`band=None` asks for Euclidean distances, and a number for DTW with that Sakoe-Chiba radius, which widens
by the difference in length of each pair. A series that holds NaN is infinitely far from every other.
`dtype` is that of the result and of DTW's arithmetic; scaling and Euclidean sums are always float64.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import cuda
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lookalike.kernels.cuda.batch import Batch, Indices, Values
from lookalike.kernels.cuda.device import DeviceArray, ceil_div, halves, too_small, upload, usable_bytes
from lookalike.kernels.cuda.dtw import Shape, Warper, least_scratch_bytes
from lookalike.kernels.cuda.euclidean import launch_euclidean
from lookalike.kernels.cuda.scaling import Work, to_card

_PAIR_BYTES = 8  # two 32-bit indices
_MAX_PAIRS = 2**27  # in one piece, well within those indices
_BLOCK_THREADS = 128

# Picking samples out on the host costs several times more for each byte than sending them all.
_WORTH_SELECTING = 8


def pair_distances(
    queries: Batch,
    candidates: Batch,
    pairs: ArrayLike,
    *,
    band: int | None = None,
    normalize: bool = True,
    dtype: DTypeLike = np.float64,
    memory_budget: int | None = None,
) -> Values:
    """The distance for each row of `pairs`: a query's index, then a candidate's."""
    request = _Request.checked(band, normalize, dtype, memory_budget)
    listed = np.asarray(pairs, dtype=np.int64)
    if listed.size == 0:
        return np.empty(0, request.dtype)
    if listed.ndim != 2 or listed.shape[1] != 2:
        raise ValueError(f"pairs must have two columns, not shape {listed.shape}")
    for name, batch, indices in ("query", queries, listed[:, 0]), ("candidate", candidates, listed[:, 1]):
        if indices.min() < 0 or indices.max() >= len(batch):
            raise ValueError(f"{name} indices run from {indices.min()} to {indices.max()}; {len(batch)} exist")
    _check_channels(queries, candidates)
    if band is None:
        _check_lengths(queries.lengths[listed[:, 0]], candidates.lengths[listed[:, 1]])
    return request.listed(queries, candidates, listed)


def distance_matrix(
    rows: Batch,
    columns: Batch | None = None,
    *,
    band: int | None = None,
    normalize: bool = True,
    dtype: DTypeLike = np.float64,
    memory_budget: int | None = None,
) -> Values:
    """Every row's distance to every column. Without `columns`, to every row, at half the request."""
    request = _Request.checked(band, normalize, dtype, memory_budget)
    others = rows if columns is None else columns
    matrix = np.empty((len(rows), len(others)), request.dtype)
    if matrix.size:
        _check_channels(rows, others)
        if band is None:
            _check_lengths(rows.lengths, others.lengths[:1])
            _check_lengths(rows.lengths[:1], others.lengths)
        left = rows.select(range(len(rows)))
        request.fill(matrix, left, left if others is rows else others.select(range(len(others))))
    return matrix


class _Request(NamedTuple):
    band: int | None
    normalize: bool
    dtype: np.dtype[Any]
    budget: float

    @classmethod
    def checked(cls, band: int | None, normalize: bool, dtype: DTypeLike, budget: int | None) -> "_Request":
        if band is not None and band < 0:
            raise ValueError(f"band must be 0 or more, not {band}")
        if np.dtype(dtype) not in (np.float32, np.float64):
            raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
        return cls(None if band is None else int(band), bool(normalize), np.dtype(dtype), usable_bytes(budget))

    def listed(self, left: Batch, right: Batch, pairs: Indices) -> Values:
        def held() -> int:
            return _series_bytes(left, right) + len(pairs) * (_PAIR_BYTES + self.dtype.itemsize)

        tight = not self._fits(left, right, len(pairs), held())
        left, left_indices = _narrow(left, pairs[:, 0], tight)
        right, right_indices = _narrow(right, pairs[:, 1], tight)
        if self._fits(left, right, len(pairs), held()):
            on_card = upload(np.stack([left_indices, right_indices], axis=1, dtype=np.int32))
            return np.asarray(self._measure(left, right, on_card, held()).copy_to_host())
        if len(pairs) == 1:
            raise too_small(self.budget, held() + self._least_scratch(left, right), "one pair")

        # Halving along the larger batch sends each of its series once.
        order = np.argsort(left_indices if left.device_bytes > right.device_bytes else right_indices, stable=True)
        pairs = np.column_stack([left_indices, right_indices])
        distances = np.empty(len(pairs), self.dtype)
        for half in np.array_split(order, 2):
            distances[half] = self.listed(left, right, pairs[half])
        return distances

    def fill(self, matrix: Values, rows: Batch, columns: Batch) -> None:
        symmetric = rows is columns
        per_row = len(rows) // 2 + 1 if symmetric else len(columns)
        count = len(rows) * per_row
        held = _series_bytes(rows, columns) + count * (_PAIR_BYTES + self.dtype.itemsize)
        held += matrix.nbytes if symmetric else 0
        if self._fits(rows, columns, count, held):
            pairs = cuda.device_array((count, 2), np.int32)
            grid = ceil_div(count, _BLOCK_THREADS), _BLOCK_THREADS
            list_pairs[grid](pairs, per_row, len(columns), symmetric)
            distances = self._measure(rows, columns, pairs, held)
            if symmetric:
                mirrored = cuda.device_array(matrix.size, self.dtype)
                mirror_pairs[grid](pairs, distances, len(rows), mirrored)
                distances = mirrored
            _download(distances, matrix)
        elif matrix.size == 1:
            raise too_small(self.budget, held + self._least_scratch(rows, columns), "one pair")
        elif symmetric:
            upper, lower = (rows.select(half) for half in halves(range(len(rows))))
            middle = len(upper)
            self.fill(matrix[:middle, :middle], upper, upper)
            self.fill(matrix[middle:, middle:], lower, lower)
            self.fill(matrix[:middle, middle:], upper, lower)
            matrix[middle:, :middle] = matrix[:middle, middle:].T
        elif len(rows) >= len(columns):
            for half in halves(range(len(rows))):
                self.fill(matrix[half.start : half.stop], rows.select(half), columns)
        else:
            for half in halves(range(len(columns))):
                self.fill(matrix[:, half.start : half.stop], rows, columns.select(half))

    def _least_scratch(self, left: Batch, right: Batch) -> int:
        return 0 if self.band is None else least_scratch_bytes(Shape.of(left, right, self.band), self.dtype)

    def _fits(self, left: Batch, right: Batch, pairs: int, held: int) -> bool:
        scratch = self._least_scratch(left, right)
        if scratch and pairs > 1:
            # Scratch memory is what lets many pairs run at once, so the series must not crowd it out.
            scratch = max(scratch, held // 4)
        return pairs <= _MAX_PAIRS and held + scratch <= self.budget

    def _measure(self, left: Batch, right: Batch, pairs: DeviceArray, held: int) -> DeviceArray:
        left_on_card = to_card(left, self.normalize)
        right_on_card = left_on_card if right is left else to_card(right, self.normalize)
        distances = cuda.device_array(len(pairs), self.dtype)
        work = Work(left_on_card, right_on_card, pairs, self.normalize, distances)
        if self.band is None:
            launch_euclidean(work)
        else:
            Warper(Shape.of(left, right, self.band), self.dtype, len(pairs), self.budget - held).launch(work)
        return distances


def _check_channels(left: Batch, right: Batch) -> None:
    if left.channels != right.channels:
        raise ValueError(f"cannot compare series of {left.channels} and {right.channels} channels")


def _check_lengths(lengths: Indices, other_lengths: Indices) -> None:
    lengths, other_lengths = np.broadcast_arrays(lengths, other_lengths)
    first = (lengths != other_lengths).argmax()
    if lengths[first] != other_lengths[first]:
        raise ValueError(
            f"a Euclidean distance needs equal lengths, not {lengths[first]} and {other_lengths[first]}. "
            "Give a band to use DTW."
        )


def _series_bytes(left: Batch, right: Batch) -> int:
    return left.device_bytes + (0 if right is left else right.device_bytes)


def _narrow(batch: Batch, indices: Indices, always: bool) -> tuple[Batch, Indices]:
    """Leave out the samples that no listed series covers, if they are most of the batch."""
    if not always and len(indices) * batch.lengths.max() * _WORTH_SELECTING > len(batch.values):
        return batch, indices
    used, renumbered = np.unique(indices, return_inverse=True)
    return batch.select(used), renumbered


def _download(distances: DeviceArray, matrix: NDArray[Any]) -> None:
    if matrix.flags.c_contiguous:
        distances.copy_to_host(matrix.reshape(-1))
    else:
        matrix[:] = distances.copy_to_host().reshape(matrix.shape)


@cuda.jit
def list_pairs(pairs: DeviceArray, per_row: int, columns: int, symmetric: bool) -> None:
    """If `symmetric`, a row meets itself and the half of the others that follow it, wrapping round."""
    pair = cuda.grid(1)
    if pair < len(pairs):
        row, column = pair // per_row, pair % per_row
        pairs[pair, 0] = row
        pairs[pair, 1] = (row + column) % columns if symmetric else column


@cuda.jit
def mirror_pairs(pairs: DeviceArray, distances: DeviceArray, side: int, matrix: DeviceArray) -> None:
    pair = cuda.grid(1)
    if pair < len(pairs):
        row, column = pairs[pair, 0], pairs[pair, 1]
        # Rows exactly half way round list each other; one of the two writes both cells.
        if 2 * (row - column) != side:
            matrix[row * side + column] = matrix[column * side + row] = distances[pair]
