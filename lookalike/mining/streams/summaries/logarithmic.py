"""`lm-fd`: blocks of rows, each shrunk by Frequent Directions, whose energy grows with their age.

A block has at most ε of the energy after it, and expires with its newest row. So the one block that straddles
the window's edge adds at most ε too much, while shrinking takes at most ε away: the two errors do not add up.
Blocks are joined only once they have many rows, because one large shrink costs far less than many small ones.
"""

import numpy as np

from lookalike.kernels.sketch_rows import compact, energies_from, factor_blocks, merge_blocks
from lookalike.kernels.windows import Floats
from lookalike.mining.streams.summaries.base import Summary
from lookalike.mining.streams.summaries.directions import shrink

_BLOCK_ROWS = 256


class LogarithmicMethod(Summary):
    def _thin(self, rows: Floats, marks: Floats) -> tuple[Floats, Floats]:
        keep, kept = self._keep, np.ones(len(rows), np.bool_)
        fewest = min(8 * self.columns, max(_BLOCK_ROWS, 4 * keep))
        spans = merge_blocks(marks, energies_from(marks), self.epsilon, fewest)
        if self.columns <= 2 * keep:
            factor_blocks(rows, spans, kept)
        else:
            for start, stop in spans.tolist():
                shrunk = shrink(rows[start:stop], keep)
                rows[start : start + len(shrunk)], kept[start + len(shrunk) : stop] = shrunk, False
        size = compact(rows, marks, kept)
        return rows[:size], marks[:size]
