"""`di-fd`: a Frequent Directions sketch for each dyadic interval of offsets. A query takes at most two a level.

An interval is marked with its last offset and tagged with its level; a row as it came is an interval of level 0.
Half of ε goes to shrinking. The levels share the other half, to drop directions that are light beside the
energy after them, which leaves larger sketches at higher levels. An interval with at most ε of the energy after
it needs no parts: it becomes a *leaf*, and counts whole while it straddles the window's edge. Only leaves carry
energy in their marks.
"""

import math

import numpy as np

from lookalike.kernels.neighbours import Integers
from lookalike.kernels.sketch_rows import ENERGY, OFFSET, STAMP, TAG, energies_from
from lookalike.kernels.windows import Floats
from lookalike.mining.streams.summaries.base import Summary
from lookalike.mining.streams.summaries.directions import principal_rows, shrink_principal


class DyadicIntervals(Summary):
    @property
    def _keep(self) -> int:
        return math.ceil(2 / self.epsilon) + 2

    @property
    def _levels(self) -> range:
        """Above single rows: from where an interval has twice the rows of a sketch, to the longest in a window."""
        return range((2 * min(self._keep, self.columns) - 1).bit_length(), int(self.span).bit_length())

    def _thin(self, rows: Floats, marks: Floats) -> tuple[Floats, Floats]:
        now, below = int(marks[-1, OFFSET]), 0
        marks[:, TAG] = np.maximum(marks[:, TAG], 0)
        for level in self._levels:
            rows, marks = self._grow(rows, marks, below, level, now)
            below = level
        return self._prune(rows, marks, now)

    def _grow(self, rows: Floats, marks: Floats, below: int, level: int, now: int) -> tuple[Floats, Floats]:
        """Sketch each interval of a level that is newly complete, from its parts."""
        ends = _ends(marks, level)
        wanted = (marks[:, TAG] == below) & (ends <= now) & (ends - (1 << level) >= now - self.span)
        parts = np.flatnonzero(wanted & ~np.isin(ends, ends[marks[:, TAG] == level]))
        if not len(parts):
            return rows, marks
        all_rows, all_marks = [rows], [marks]
        for group in np.split(parts, np.flatnonzero(np.diff(ends[parts])) + 1):
            all_rows.append(shrink_principal(*principal_rows(rows[group]), self._keep))
            all_marks.append(np.zeros((len(all_rows[-1]), 4)))
            all_marks[-1][:, [OFFSET, STAMP, TAG]] = ends[group[0]], ends[group[0]], level
        marks = np.concatenate(all_marks)
        order = np.argsort(marks[:, OFFSET], kind="stable")
        return np.concatenate(all_rows)[order], marks[order]

    def _prune(self, rows: Floats, marks: Floats, now: int) -> tuple[Floats, Floats]:
        totals, kept = energies_from(marks), np.ones(len(rows), np.bool_)
        offsets, tags = marks[:, OFFSET], marks[:, TAG]
        later = totals[np.searchsorted(offsets, offsets, "right")]
        light = np.square(rows).sum(axis=1) <= later * self.epsilon / 2 / max(len(self._levels), 1)
        for level in reversed(self._levels):
            ends, own = _ends(marks, level), np.flatnonzero(kept & (tags == level))
            heads = own[np.diff(offsets[own], prepend=-1) > 0]
            # An interval is needed in full until the one above it has been made.
            done = np.isin(_ends(marks, level + 1), offsets[tags == level + 1]) | (level == self._levels[-1])
            kept[np.setdiff1d(own[(light & done)[own]], heads)] = False
            before = offsets[heads] - (1 << level)
            small = totals[np.searchsorted(offsets, before, "right")] <= later[heads] * (1 + self.epsilon)
            leaves = heads[small & (before >= now - self.span)]
            parts = kept & (tags < level) & np.isin(ends, offsets[leaves])
            np.add.at(marks[:, ENERGY], leaves[np.searchsorted(offsets[leaves], ends[parts])], marks[parts, ENERGY])
            kept &= ~parts
        return rows[kept], marks[kept]

    def _matrix(self, rows: Floats, marks: Floats, now: float) -> Floats:
        taken, covered = np.zeros((2, len(rows)), np.bool_)
        for level in reversed(self._levels):
            ends, own = _ends(marks, level), (marks[:, TAG] == level) & ~covered
            own &= (ends - (1 << level) >= now - self.span) | np.isin(ends, ends[own & (marks[:, ENERGY] > 0)])
            taken |= own
            covered |= np.isin(ends, ends[own])
        chosen = taken | ~covered & (marks[:, TAG] <= 0)
        return super()._matrix(rows[chosen], marks[chosen], now)


def _ends(marks: Floats, level: int) -> Integers:
    """The last offset of the interval of a level that each row's own end lies in."""
    return marks[:, OFFSET].astype(np.int64) | (1 << level) - 1
