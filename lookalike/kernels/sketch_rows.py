"""The rows that a sliding-window sketch holds, oldest first, and thinning them in place.

Each row has *marks*. Its offset and stamp are those of the newest input row that it draws on. Its energy is that
of the input rows that it accounts for, so the energies after any offset add up to the input's.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.series import Floats

OFFSET, STAMP, ENERGY, TAG = range(4)
UNTAGGED = -1e9

Mask = NDArray[np.bool_]


@inline
def dot(one: Floats, other: Floats) -> float:
    total = 0.0
    for i in range(len(one)):
        total += one[i] * other[i]
    return total


@inline
def _copy_row(source: Floats, row: int, target: Floats, place: int) -> None:
    one, other = source[row], target[place]
    for i in range(len(one)):
        other[i] = one[i]


@kernel
def append_rows(
    source: Floats, offsets: Floats, stamps: Floats, rows: Floats, marks: Floats, size: int
) -> tuple[int, int]:
    """Fill `rows` from `size` on, leaving out zero rows and gaps. Return how many were read, and the new size."""
    read = 0
    while read < len(source) and size < len(rows):
        energy = dot(source[read], source[read])
        if energy > 0:
            _copy_row(source, read, rows, size)
            marks[size, OFFSET], marks[size, STAMP] = offsets[read], stamps[read]
            marks[size, ENERGY], marks[size, TAG] = energy, UNTAGGED
            size += 1
        read += 1
    return read, size


@kernel
def compact(rows: Floats, marks: Floats, kept: Mask) -> int:
    """Move the kept rows to the front, and return their number."""
    size = 0
    for row in range(len(kept)):
        if kept[row]:
            _copy_row(rows, row, rows, size)
            for mark in range(4):
                marks[size, mark] = marks[row, mark]
            size += 1
    return size


@kernel
def energies_from(marks: Floats) -> Floats:
    """The energy from each row on, and then 0. It is summed from the newest, so an old burst costs no digits."""
    totals = np.zeros(len(marks) + 1)
    for row in range(len(marks) - 1, -1, -1):
        totals[row] = totals[row + 1] + marks[row, ENERGY]
    return totals


@kernel
def merge_blocks(marks: Floats, totals: Floats, epsilon: float, fewest: int) -> Integers:
    """Join blocks, the runs of rows with one offset, into any that has `fewest` rows and ε of the energy after it.

    Returns where each new block starts and stops. A block's energy is marked on its first row.
    """
    spans, count, stop = np.empty((len(marks) // fewest, 2), np.int64), 0, len(marks) - 1
    while stop >= fewest:
        start, most = stop - fewest, totals[stop] * (1 + epsilon)
        if totals[start] <= most and marks[stop - 1, OFFSET] != marks[stop, OFFSET]:
            while start and totals[start - 1] <= most:
                start -= 1
            while start and marks[start - 1, OFFSET] == marks[start, OFFSET]:
                start += 1
            if stop - start >= fewest:
                energy = 0.0
                for row in range(start, stop):
                    energy += marks[row, ENERGY]
                    marks[row, ENERGY] = 0.0
                    marks[row, OFFSET], marks[row, STAMP] = marks[stop - 1, OFFSET], marks[stop - 1, STAMP]
                marks[start, ENERGY] = energy
                spans[count, 0], spans[count, 1] = start, stop
                count, stop = count + 1, start + 1
        stop -= 1
    return spans[:count]


@kernel
def factor_blocks(rows: Floats, spans: Integers, kept: Mask) -> None:
    """Replace each block by a Cholesky factor of its AᵀA, which loses nothing and has at most a row a column."""
    columns = rows.shape[1]
    gram, turned = np.empty((columns, columns)), np.empty((columns, 256))
    for span in spans:
        start, stop = span[0], span[1]
        gram[:] = 0.0
        for first in range(start, stop, turned.shape[1]):
            _add_gram(rows[first : min(first + turned.shape[1], stop)], turned, gram)
        kept[start + _factor(gram, rows[start:stop]) : stop] = False


@helper
def _add_gram(rows: Floats, turned: Floats, gram: Floats) -> None:
    for row in range(len(rows)):
        for column in range(len(gram)):
            turned[column, row] = rows[row, column]
    for one in range(len(gram)):
        for other in range(one + 1):
            gram[one, other] += dot(turned[one][: len(rows)], turned[other])
            gram[other, one] = gram[one, other]


@helper
def _factor(gram: Floats, factor: Floats) -> int:
    """With pivots, so that it stops at the rank, which it returns."""
    floor = 0.0
    for rank in range(len(gram)):
        pivot = 0
        for column in range(len(gram)):
            pivot = column if gram[column, column] > gram[pivot, pivot] else pivot
        if gram[pivot, pivot] <= floor:
            return rank
        floor, scale, row = max(floor, 1e-14 * gram[pivot, pivot]), 1 / math.sqrt(gram[pivot, pivot]), factor[rank]
        for column in range(len(gram)):
            row[column] = gram[pivot, column] * scale
        for one in range(len(gram)):
            line, weight = gram[one], row[one]
            for other in range(len(row)):
                line[other] -= weight * row[other]
    return len(gram)


@kernel
def change_scores(rows: Floats, directions: Floats, gains: Floats, base: float, span: int) -> Floats:
    """The root mean of a quadratic form over each `span` rows. A gap counts as 0, and has no score of its own."""
    forms, scores = np.empty(len(rows)), np.empty(len(rows) - span + 1)
    for row in range(len(rows)):
        form = base * dot(rows[row], rows[row])
        for number in range(len(directions)):
            form += gains[number] * dot(rows[row], directions[number]) ** 2
        forms[row] = form if form > 0 else 0.0
        if row >= span - 1:
            total, recent = 0.0, forms[row - span + 1 : row + 1]
            for i in range(span):
                total += recent[i]
            scores[row - span + 1] = math.nan if math.isnan(form) else math.sqrt(total / span)
    return scores
