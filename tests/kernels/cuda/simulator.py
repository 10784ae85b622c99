"""What runs in the simulator's own process. numba chooses the simulator once, when it is imported."""

import os
import sys
import warnings
from contextlib import ExitStack
from functools import partial
from unittest import mock

import numpy as np


def start():
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    warnings.simplefilter("error")
    # DTW's padding overflows on purpose, and a gap is NaN. A card says nothing of either.
    warnings.filterwarnings("ignore", "(overflow|invalid value) encountered", RuntimeWarning)
    # The simulator polls its threads in a busy loop, which otherwise holds the GIL for 5 ms a barrier.
    sys.setswitchinterval(1e-4)

    from numba import cuda
    from numba.cuda.simulator.kernelapi import FakeCUDAShared

    FakeCUDAShared.array = _shared_array
    cuda.to_device = partial(_to_device, cuda.to_device)


def _to_device(to_device, array):
    assert 0 not in array.strides, "on a card, numba-cuda would walk this array row by row in Python"
    return to_device(array)


def _shared_array(memory, shape, dtype):
    """The simulator's own looks up, then allocates, so racing threads can each get a private array."""
    declaration = sys._getframe(1).f_lineno
    poison = np.nan if np.issubdtype(dtype, np.floating) else -1
    return memory._allocations.setdefault(declaration, np.full(shape, poison, dtype))


def lookalike_command():
    """The `lookalike` command in the simulator, with blocks of a few threads."""
    start()
    from lookalike.cli.main import main
    from lookalike.kernels.cuda.profile_kernel import Geometry

    constants = {
        "dtw.SOLO_BLOCK_THREADS": 4,
        "dtw.TEAM_SIZES": (1,),
        "profile_piece.GEOMETRIES": (Geometry(threads=3, patch=3, chunk=6),),
        "profile_piece._BLOCKS_PER_MULTIPROCESSOR": 1,
        "profile_piece._SETTLE_THREADS": 8,
    }
    call(constants, main, (), {})


def call(constants, function, arguments, options):
    with ExitStack() as stack:
        for name, value in constants.items():
            stack.enter_context(mock.patch(f"lookalike.kernels.cuda.{name}", value))
        return function(*arguments, **options)
