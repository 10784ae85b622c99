"""Settings of the whole process that a server depends on for its speed and size."""

import ctypes
import gc
import sys

# Python's default of 5 ms lets one busy thread hold up every query, and starve a load's COPY.
_SWITCH_SECONDS = 0.0005
# A batch makes this many objects and no cycles. At the default of 700, collecting takes a tenth of its time.
_ALLOCATIONS_A_COLLECTION = 100_000
# glibc would hand each message's buffers back to the system, and fault in fresh ones for the next.
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_MALLOC_OPTIONS = {_M_TRIM_THRESHOLD: 64 << 20, _M_TOP_PAD: 16 << 20, _M_MMAP_THRESHOLD: 16 << 20}

_libc = ctypes.CDLL(None)


def tune_interpreter() -> None:
    """For a process that does nothing but serve, once it has started."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    if set_option := getattr(_libc, "mallopt", None):
        for option, size in _MALLOC_OPTIONS.items():
            set_option(option, size)
    gc.collect()
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)


def release_free_memory() -> None:
    """glibc keeps the small blocks that a merge has freed, which are as large as the index together."""
    if trim := getattr(_libc, "malloc_trim", None):
        trim(0)
