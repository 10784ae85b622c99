"""What every method shares: one buffer of marked rows, which is thinned whenever it is full.

When that happens depends only on the rows, so a summary is the same however they were fed.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.sketch_rows import ENERGY, OFFSET, STAMP, append_rows
from lookalike.kernels.windows import Floats
from lookalike.mining.streams.summaries.directions import principal_rows

_FEWEST_NEW_ROWS = 64
_USUAL_NEW_ROWS = 1024


class Summary(ABC):
    """The window is the rows whose stamp, an offset or a time, is less than `span` before the latest."""

    def __init__(self, columns: int, span: float, epsilon: float, seed: int) -> None:
        self.columns, self.span, self.epsilon, self.seed = columns, span, epsilon, seed
        self._rows, self._marks = np.empty((0, columns)), np.empty((0, 4))
        self._size = self._full = 0
        self._hold(self._rows, self._marks, _FEWEST_NEW_ROWS)

    @property
    def bytes(self) -> int:
        return 8 * self._full * (self.columns + 4)

    def add(self, rows: Floats, offsets: Floats, stamps: Floats) -> None:
        """A row with NaN takes its place in the window, and adds nothing."""
        while len(rows):
            full = self._full
            read, self._size = append_rows(rows, offsets, stamps, self._rows[:full], self._marks[:full], self._size)
            if self._size == full:
                held, marks = self._window(stamps[read - 1])
                if len(held):
                    held, marks = self._thin(held, marks)
                new_rows = max(len(held) // 3, min(len(held), _USUAL_NEW_ROWS), _FEWEST_NEW_ROWS)
                self._hold(held, marks, len(held) + new_rows)
            rows, offsets, stamps = rows[read:], offsets[read:], stamps[read:]

    def matrix(self, now: float) -> tuple[Floats, float]:
        """The sketch, and about how much energy the window has."""
        rows, marks = self._window(now)
        if not len(rows):
            return rows.copy(), 0.0
        matrix = self._matrix(rows, marks, now)
        return matrix, max(float(marks[:, ENERGY].sum()), float(np.square(matrix).sum()))

    def oldest(self, now: float) -> int | None:
        """The offset of the first row that is surely in the window."""
        marks = self._window(now)[1]
        return int(marks[0, OFFSET]) if len(marks) else None

    def save(self) -> dict[str, NDArray[Any]]:
        size = self._size
        return {"rows": self._rows[:size].copy(), "marks": self._marks[:size].copy(), "full": np.array(self._full)}

    def restore(self, saved: Mapping[str, NDArray[Any]]) -> None:
        self._hold(saved["rows"], saved["marks"], int(saved["full"]))

    @abstractmethod
    def _thin(self, rows: Floats, marks: Floats) -> tuple[Floats, Floats]:
        """Rows that serve this window and every later one. It may work in place."""

    def _matrix(self, rows: Floats, marks: Floats, now: float) -> Floats:
        """Leaving directions out is within the bound that shrinking has, and is nearer the truth."""
        return principal_rows(rows)[0][: self._keep]

    @property
    def _keep(self) -> int:
        return math.ceil(1 / self.epsilon)

    def _window(self, now: float) -> tuple[Floats, Floats]:
        # The latest row is in the window, even if the span is lost in rounding.
        horizon = min(now - self.span, math.nextafter(now, -math.inf))
        first = np.searchsorted(self._marks[: self._size, STAMP], horizon, "right")
        return self._rows[first : self._size], self._marks[first : self._size]

    def _hold(self, rows: Floats, marks: Floats, full: int) -> None:
        if not full <= len(self._rows) <= 2 * full:
            self._rows, self._marks = np.empty((full + full // 8, self.columns)), np.empty((full + full // 8, 4))
        self._size, self._full = len(rows), full
        # Flat, numpy moves overlapping values without a copy in between.
        self._rows.ravel()[: rows.size], self._marks.ravel()[: marks.size] = rows.ravel(), marks.ravel()
