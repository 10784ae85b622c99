"""Tasks and their arguments as bytes.

Left to itself, Dask looks inside lists and tuples, unpickles each task in the scheduler, and may hand over unaligned
arrays, for which numba would compile every kernel again.
"""

import io
import pickle
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple

import cloudpickle


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # A kernel goes by its name. A copy of one would not find its compiled code.
        if type(value).__name__ == "CPUDispatcher" and "<locals>" not in value.__qualname__:
            return resolve_name, (f"{value.__module__}:{value.__qualname__}",)
        return super().reducer_override(value)


def pack(value: Any) -> bytes:
    _Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


class Parcel:
    """A shared argument, which each worker opens once."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Parcel, (self._packed,)

    def __sizeof__(self) -> int:
        return len(self._packed)

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self._packed)


class InParcel(NamedTuple):
    """Stands for a shared argument."""

    position: int


def run_task(packed: bytes, *parcels: Parcel) -> bytes:
    """On a worker."""
    from lookalike.mining.execution import yield_to_queries

    yield_to_queries()
    task, given = pickle.loads(packed)
    return pack(task(*(parcels[each.position].value if isinstance(each, InParcel) else each for each in given)))
