"""How CPU kernels are compiled.

Kernels are serial and release the GIL; callers spread them over threads. numba's `parallel=True` can abort
the process when two requests use it at once.

numba keys its cache on the file that defines a kernel, not on the files of the functions that it calls.
After editing a shared helper, run `make clean-kernels`.
"""

from numba import njit

_REORDER = {"reassoc", "contract", "nsz"}

kernel = njit(nogil=True, cache=True, error_model="numpy", fastmath=_REORDER)

# Minimum and maximum loops vectorise only when NaN is ruled out, and then any test for NaN vanishes.
nan_free_kernel = njit(nogil=True, cache=True, error_model="numpy", fastmath=_REORDER | {"nnan"})

# For what a hot loop calls. They cannot allocate, so they skip the atomic reference count on each array.
helper = njit(nogil=True, error_model="numpy", fastmath=_REORDER, _nrt=False)
inline = njit(nogil=True, error_model="numpy", fastmath=_REORDER, forceinline=True, _nrt=False)


@njit(fastmath=False, forceinline=True)
def minus(left: float, right: float) -> float:
    """A subtraction that is never reordered. Take a large offset away with this, or it may come back."""
    return left - right
