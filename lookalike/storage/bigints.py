"""Arrays of numbers as parameters. psycopg would take a list an element at a time, in Python."""

import numpy as np
import psycopg
from numpy.typing import ArrayLike
from psycopg.adapt import Dumper

from lookalike.storage.keys import as_binary_array


class Bigints:
    """A bigint[] parameter, for `%b`."""

    def __init__(self, numbers: ArrayLike) -> None:
        self.data = as_binary_array(np.asarray(numbers, np.int64))


class _BigintsDumper(Dumper):
    format = psycopg.pq.Format.BINARY
    oid = psycopg.postgres.types["int8"].array_oid

    def dump(self, obj: Bigints) -> bytes:
        return obj.data


psycopg.adapters.register_dumper(Bigints, _BigintsDumper)
