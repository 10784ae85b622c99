"""Named arrays as one value: NumPy's .npz, which holds no code."""

import io
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_JOB_RESULT_BYTES

Arrays = Mapping[str, NDArray[Any]]
Data = TypeVar("Data", bytes, memoryview)


def pack_arrays(arrays: Arrays) -> memoryview:
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return within_limit(file.getbuffer())


def unpack_arrays(data: bytes) -> Arrays:
    with np.load(io.BytesIO(data)) as archive:
        return dict(archive)


def within_limit(data: Data) -> Data:
    if len(data) > MAX_JOB_RESULT_BYTES:
        raise LimitExceededError(f"the result has {len(data):,} bytes; the limit is {MAX_JOB_RESULT_BYTES:,}")
    return data
