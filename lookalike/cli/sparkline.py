"""Small plots in the terminal, drawn with braille dots."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_BLANK = 0x2800
# Each dot's bit in a character: four rows of two.
_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


def sparkline(values: NDArray[Any], width: int = 32, height: int = 2) -> list[str]:
    """Lines of text that plot a series' first channel. Each column shows its whole range, so no spike is lost."""
    samples = values.reshape(len(values), -1)[:, 0].astype(np.float64)
    top = np.nanmax(samples)
    levels = np.rint((top - samples) / ((top - np.nanmin(samples)) or 1) * (4 * height - 1))
    edges = np.linspace(0, len(levels) - 1, 2 * width + 1).round().astype(int)
    canvas = np.zeros((4 * height, 2 * width), int)
    for column in range(2 * width):
        covered = levels[edges[column] : edges[column + 1] + 1]
        if (covered := covered[np.isfinite(covered)].astype(int)).size:
            canvas[covered.min() : covered.max() + 1, column] = 1
    characters = np.einsum("ydxe,de->yx", canvas.reshape(height, 4, width, 2), _DOTS) + _BLANK
    return ["".join(map(chr, line)) for line in characters]
