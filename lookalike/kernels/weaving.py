"""An order for 32 float64 lanes in which moving every value on by one costs a single shuffle.

Think of four registers of eight. Value 4l + r lies in lane l of register r, so three registers only change names.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lookalike.kernels.jit import inline
from lookalike.kernels.window_distances import WIDTH

_REGISTERS = 4
_LANES_EACH = WIDTH // _REGISTERS
_INT = ir.IntType(32)


def _position(value: int) -> int:
    return value % _REGISTERS * _LANES_EACH + value // _REGISTERS


def _shuffle(order: Sequence[int]) -> Any:
    """Positions from WIDTH up are those of the second argument."""

    def define(_: Any, first: Any, second: Any) -> Any:
        positions = ir.VectorType(_INT, WIDTH)(list(order))
        return first(first, second), lambda _, builder, __, values: builder.shuffle_vector(*values, positions)

    return intrinsic(define)


_VALUES = sorted(range(WIDTH), key=_position)
_weave, _unweave = _shuffle(_VALUES), _shuffle([_position(value) for value in range(WIDTH)])

woven_position = inline(_position)
# Each woven value takes the place of the next, and the first comes from the second argument.
moved_on = _shuffle([_position(value - 1) if value else WIDTH for value in _VALUES])


@inline
def woven(lanes: Any) -> Any:
    return _weave(lanes, lanes)


@inline
def unwoven(lanes: Any) -> Any:
    return _unweave(lanes, lanes)


@intrinsic
def last_lane(_: Any, lanes: Any) -> Any:
    """The same whether woven or not."""
    return types.float64(lanes), lambda _, builder, __, values: builder.extract_element(values[0], _INT(WIDTH - 1))
