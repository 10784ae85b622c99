"""The Euclidean search of some tiles, by block means or by FFT, whichever is proving quicker."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from lookalike.index.recordings.tasks import Task
from lookalike.kernels.euclidean_matches import find_euclidean
from lookalike.kernels.lanes import LANES
from lookalike.kernels.pages import Pages, decode_rows
from lookalike.kernels.series import Floats
from lookalike.kernels.template import make_template
from lookalike.kernels.tiles import Tiles

# The windows that start in 1,023 blocks; with the one more that they reach into, 16 vectors' worth.
TILE_WINDOWS = 8184

# In cycles for each window and each sample of the query: by block means, and where those leave the window.
_BLOCKS_COST, _DECODED_COST = 1 / 160, 1 / 24
# In cycles for each window, whatever the query.
_FFT_COST = 14
# The FFT works on this many rows at once.
_FFT_ROWS = 8
_NO_DOTS = np.zeros((0, 0, 0), np.float32)


class Correlator:
    def __init__(self, pages: Pages, task: Task, longest_run: int) -> None:
        self._pages, self._wanted, self._template = pages, task.wanted, make_template(task.query)
        self._length = length = task.wanted.length
        self.tile_windows, self._fft_size = TILE_WINDOWS, 0
        if length * (_BLOCKS_COST + _DECODED_COST) > _FFT_COST:
            size = min(max(TILE_WINDOWS, 4 * length), longest_run + length + LANES)
            self._fft_size = scipy.fft.next_fast_len(size, real=True)
            self.tile_windows = self._fft_size - length - LANES + 1

    def find(self, tiles: Tiles, radii: Floats, cells: NDArray[Any]) -> tuple[int, int]:
        """Return how many cells were filled, and how many windows were decoded."""
        if not self._fft_size or not np.isfinite(radii).any():
            return self._find(tiles, radii, _NO_DOTS, cells)
        size = decoded = start = 0
        windows = tiles.stops - tiles.starts
        fft_cost = _FFT_COST * self._fft_size / windows.mean()
        if self._length * _BLOCKS_COST < fft_cost:
            start = -(-len(radii) // 8)
            size, decoded = self._find(tiles.take(slice(start)), radii[:start], _NO_DOTS, cells)
            by_fft = self._length * (_BLOCKS_COST + _DECODED_COST * decoded / windows[:start].sum()) > fft_cost
        else:
            by_fft = True
        step = max(1, _FFT_ROWS // tiles.first_pages.shape[1]) if by_fft else len(radii)
        for first in range(start, len(radii), step):
            some = tiles.take(span := slice(first, first + step))
            filled, more = self._find(some, radii[span], self._dots(some) if by_fft else _NO_DOTS, cells[size:])
            size, decoded = size + filled, decoded + more
        return size, decoded

    def _find(self, tiles: Tiles, radii: Floats, dots: NDArray[Any], cells: NDArray[Any]) -> tuple[int, int]:
        size, decoded = find_euclidean(self._pages, tiles, self._wanted, self._template, radii, dots, cells)
        return size, decoded

    @cached_property
    def _spectra(self) -> NDArray[np.complex64]:
        spectra = scipy.fft.rfft(self._template.samples.weights.astype(float), self._fft_size)
        return np.asarray(spectra.conj(), np.complex64)

    def _dots(self, tiles: Tiles) -> NDArray[np.float32]:
        channels = tiles.first_pages.shape[1]
        rows = np.zeros((len(tiles.lines), channels, self._fft_size), np.float32)
        starts, stops = tiles.starts.repeat(channels), (tiles.stops + self._length - 1).repeat(channels)
        decode_rows(self._pages, tiles.first_pages.ravel(), starts, stops, rows.reshape(-1, self._fft_size))
        products = scipy.fft.rfft(rows, overwrite_x=True)
        products *= self._spectra
        return np.asarray(scipy.fft.irfft(products, self._fft_size, overwrite_x=True))
