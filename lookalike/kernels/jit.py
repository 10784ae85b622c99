"""How CPU kernels are compiled.

Kernels are serial and release the GIL; callers spread them over threads. numba's `parallel=True` can abort
the process when two requests use it at once.

numba keys its cache on the file that defines a kernel, not on the files of the functions that it calls.
After editing a shared helper, run `make clean-kernels`.
"""

from functools import partial

from numba import njit

_REORDER = {"reassoc", "contract", "nsz"}

_compiled = partial(njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)

kernel = _compiled(cache=True, fastmath=_REORDER)

# Minimum and maximum loops vectorise only when NaN is ruled out, and then any test for NaN vanishes.
nan_free_kernel = _compiled(cache=True, fastmath=_REORDER | {"nnan"})

# For what a hot loop calls. They cannot allocate, so they skip the atomic reference count on each array.
helper = _compiled(_nrt=False, fastmath=_REORDER)
ordered_helper = _compiled(_nrt=False, fastmath=False)
inline = _compiled(_nrt=False, fastmath=_REORDER, forceinline=True)


@njit(fastmath=False, forceinline=True)
def minus(left: float, right: float) -> float:
    """A subtraction that is never reordered. Take a large offset away with this, or it may come back."""
    return left - right
