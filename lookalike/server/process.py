"""Settings of the whole process that a server depends on for its speed and size."""

import ctypes
import gc
import sys

# Python's default of 5 ms lets one busy thread hold up every query, and starve a load's COPY.
_SWITCH_SECONDS = 0.0005
# A batch makes this many objects and no cycles. At the default of 700, collecting takes a tenth of its time.
_ALLOCATIONS_A_COLLECTION = 100_000


def tune_interpreter() -> None:
    """For a process that does nothing but serve, once it has started."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.collect()
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)


def release_free_memory() -> None:
    """glibc keeps the small blocks that a merge has freed, which are as large as the index together."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
