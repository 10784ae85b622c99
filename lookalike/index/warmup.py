"""Compiling every kernel before the first query needs it."""

import numpy as np

from lookalike.index.candidates import Scope
from lookalike.index.search import Question, search
from lookalike.index.segment import encode
from lookalike.index.space import Space
from lookalike.index.view import merge
from lookalike.kernels.candidates import Quota
from lookalike.kernels.search import Rows


def compile_kernels() -> None:
    """Run a small search over a packed and an unpacked segment."""
    space = Space(length=8, channels=1, normalize=True, detrend=True, representation="auto", dimensions=4)
    values = np.random.default_rng(0).normal(size=(8, space.length))
    fresh = encode(space, np.arange(len(values)), values)
    none = np.zeros(0, np.int32)
    scopes = [
        Scope(part.segment, Rows(part.segment.keys, part.alive, none, none), part.live)
        for part in (merge(space, [fresh]), fresh)
    ]
    question = Question(values[:1], np.full(1, -1), np.zeros(1, np.int32), np.inf, Quota(1, 1, 1))
    search(space, scopes, question, lambda keys: ([(key,) for key in keys], values[keys]))
