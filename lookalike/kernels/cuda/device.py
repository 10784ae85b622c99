"""The card: whether there is one, how much of it to use, and moving arrays to it."""

from typing import Any

from numba import config, cuda
from numpy.typing import NDArray

# numba-cuda's arrays and kernels carry no types.
DeviceArray = Any
Kernel = Any

WARP = 32

# Leaves room for compiled code and for the rounding up of each allocation.
_USABLE_SHARE = 0.8

# A small batch is a small launch, and no reason to warn the user.
config.CUDA_LOW_OCCUPANCY_WARNINGS = False

device_function = cuda.jit(device=True)


def card_name() -> str | None:
    """The name of the GPU that the kernels will run on, or None where there is no usable one."""
    if not cuda.is_available():
        return None
    name = getattr(cuda.current_context().device, "name", "CUDA simulator")
    return name.decode() if isinstance(name, bytes) else str(name)


def multiprocessors() -> int:
    return int(getattr(cuda.current_context().device, "MULTIPROCESSOR_COUNT", 1))


def usable_bytes(memory_budget: int | None) -> float:
    if memory_budget is not None:
        return memory_budget
    return float(cuda.current_context().get_memory_info().free) * _USABLE_SHARE


def too_small(budget: float, needed: float, work: str) -> MemoryError:
    return MemoryError(f"{work} needs {needed:,.0f} bytes of GPU memory; the budget is {budget:,.0f}")


def upload(array: NDArray[Any]) -> DeviceArray:
    # The round trip resets strides. Given the zero stride of `values[:, None]`, numba-cuda walks the rows
    # in Python.
    return cuda.to_device(array.ravel().reshape(array.shape))


def ceil_div(count: int, size: int) -> int:
    return -(-count // size)


def halves(span: range) -> tuple[range, range]:
    middle = len(span) // 2
    return span[:middle], span[middle:]
