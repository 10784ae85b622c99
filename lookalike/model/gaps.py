"""When a step in time is a gap."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def is_jump(steps: NDArray[Any], usual: NDArray[Any] | float, max_gap: float) -> NDArray[np.bool_]:
    """A step of exactly `max_gap` usual ones is none, whatever rounding did."""
    return np.asarray(steps / usual > max_gap * (1 + 1e-9))
