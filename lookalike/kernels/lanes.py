"""Sixty-four float32 values, or 32 float64, as one value inside a kernel; and a few other machine operations.

A loop over the 64 children of a tree node would keep its sums in memory. A `Lanes` value is an LLVM vector,
so it stays in registers: four with AVX-512, eight with AVX2, sixteen on Arm. `+`, `-`, `*` and `/` work lane
by lane, and a number on either side stands for a copy in every lane.

Arrays are C-contiguous and addressed by flat position, with no bounds check.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from lookalike.kernels.jit import inline

LANES = 64
LANES_BYTES = 4 * LANES
DOT_STRIDE = 32
ONE_BIT = np.uint64(1)

# Any lanes, in a kernel's annotations.
Lanes = Any

_BYTE, _INT, _LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, machine_element: Any) -> None:
        self.element, self.count = element, 8 * LANES_BYTES // element.bitwidth
        self.vector = ir.VectorType(machine_element, self.count)
        self.suffix = f"v{self.count}f{element.bitwidth}"
        super().__init__(name=f"Lanes({element})")


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
_singles, _doubles = _LanesType(types.float32, ir.FloatType()), _LanesType(types.float64, ir.DoubleType())


def _lanes_for(element: Any) -> _LanesType:
    return _doubles if element == types.float64 else _singles


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: _LanesType) -> Any:
    if kind == lanes:
        return value
    first = builder.insert_element(lanes.vector(None), context.cast(builder, value, kind, lanes.element), _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, lanes.count)(None))


def _address(context: Any, builder: Any, kind: Any, array: Any, position: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [position])


def _load_vector(builder: Any, address: Any, element: Any, count: int) -> Any:
    return builder.load(builder.bitcast(address, ir.VectorType(element, count).as_pointer()), align=1)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _lane_by_lane(build: Callable[[Any, Any, Any], Any], result: Any = None) -> Any:
    def define(_: Any, left: Any, right: Any) -> Any:
        lanes = left if isinstance(left, _LanesType) else right

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values, signature.args, strict=True)
            return build(builder, *(_as_lanes(context, builder, value, kind, lanes) for value, kind in pairs))

        return (result or lanes)(left, right), generate

    return intrinsic(define)


def _each_lane(function: str) -> Any:
    def define(_: Any, lanes: Any) -> Any:
        name = f"llvm.{function}.{lanes.suffix}"
        return lanes(lanes), lambda _, builder, __, values: _call(builder, name, lanes.vector, *values)

    return intrinsic(define)


def _define_operator(symbol: Any, instruction: str) -> None:
    apply = _lane_by_lane(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))

    @overload(symbol)
    def _(left: Any, right: Any) -> Any:
        if not isinstance(left, _LanesType) and not isinstance(right, _LanesType):
            return None

        def on_lanes(left: Any, right: Any) -> Any:
            return apply(left, right)

        return on_lanes


def _bits(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), _LONG)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")

larger = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
smaller = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
# A uint64 with a bit set for each lane where the left side is at most the right.
at_most = _lane_by_lane(lambda builder, a, b: _bits(builder, builder.fcmp_ordered("<=", a, b)), types.uint64)
magnitude = _each_lane("fabs")
root = _each_lane("sqrt")


@intrinsic
def filled(_: Any, like: Any, value: Any) -> Any:
    """One number in every lane, of the kind that `load` gives for the array `like`."""
    lanes = _lanes_for(like.dtype)
    return lanes(like, value), lambda context, builder, _, values: _as_lanes(context, builder, values[1], value, lanes)


@intrinsic
def load(_: Any, array: Any, position: Any) -> Any:
    """The values that start at `position`. Integers become float32."""
    lanes = _lanes_for(array.dtype)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        loaded = _load_vector(builder, address, context.get_data_type(array.dtype), lanes.count)
        return loaded if array.dtype == lanes.element else builder.sitofp(loaded, lanes.vector)

    return lanes(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, position: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, values[0], values[1])
        builder.store(values[2], builder.bitcast(address, lanes.vector.as_pointer()), align=1)

    return types.void(array, types.intp, _lanes_for(array.dtype)), generate


@intrinsic
def lane_sum(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        zero = lanes.vector.element(0)
        total = _call(builder, f"llvm.vector.reduce.fadd.{lanes.suffix}", zero.type, zero, values[0])
        total.fastmath.add("reassoc")
        return total

    return lanes.element(lanes), generate


@intrinsic
def lane_min(_: Any, lanes: Any) -> Any:
    """The least of lanes that hold no NaN."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        least = _call(builder, f"llvm.vector.reduce.fmin.{lanes.suffix}", lanes.vector.element, values[0])
        least.fastmath.add("nnan")
        return least

    return lanes.element(lanes), generate


@intrinsic
def choose(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen` in each lane whose bit is set in the uint64 `mask`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        bits = builder.trunc(values[0], ir.IntType(otherwise.count))
        truths = builder.bitcast(bits, ir.VectorType(ir.IntType(1), otherwise.count))
        return builder.select(truths, _as_lanes(context, builder, values[1], chosen, otherwise), values[2])

    return otherwise(types.uint64, chosen, otherwise), generate


@intrinsic
def integer_dot(_: Any, left: Any, left_start: Any, right: Any, right_start: Any, count: Any) -> Any:
    """The exact dot product of `count` 8- or 16-bit integers, a multiple of DOT_STRIDE.

    It keeps 16 int32 sums, which the caller must keep from overflowing. Adding neighbouring products first
    is the pattern that compiles to one multiply-add instruction.
    """

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        half = DOT_STRIDE // 2
        sums_type = ir.VectorType(_INT, half)
        sums = cgutils.alloca_once_value(builder, sums_type(None))

        def widened(kind: Any, array: Any, start: Any, offset: Any) -> Any:
            address = _address(context, builder, kind, array, builder.add(start, offset))
            loaded = _load_vector(builder, address, context.get_data_type(kind.dtype), DOT_STRIDE)
            return builder.sext(loaded, ir.VectorType(_INT, DOT_STRIDE))

        with cgutils.for_range_slice(builder, _LONG(0), values[4], _LONG(DOT_STRIDE)) as (offset, _):
            products = builder.mul(
                widened(left, values[0], values[1], offset), widened(right, values[2], values[3], offset)
            )
            even, odd = (
                builder.shuffle_vector(products, products, sums_type(list(range(first, DOT_STRIDE, 2))))
                for first in (0, 1)
            )
            builder.store(builder.add(builder.load(sums), builder.add(even, odd)), sums)
        wide = builder.sext(builder.load(sums), ir.VectorType(_LONG, half))
        return _call(builder, f"llvm.vector.reduce.add.v{half}i64", _LONG, wide)

    return types.int64(left, types.intp, right, types.intp, types.intp), generate


@intrinsic
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Start loading one cache line. A position outside the array is harmless."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *values), _BYTE.as_pointer())
        for_reading, keep_in_all_caches, data = _INT(0), _INT(3), _INT(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_in_all_caches, data)

    return types.void(array, types.intp), generate


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit of a uint64 that is not zero."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.cttz(values[0], cgutils.true_bit)


@inline
def first_bits(count: int) -> np.uint64:
    """For a count from 1 to 64."""
    return ~np.uint64(0) >> np.uint64(LANES - count)
