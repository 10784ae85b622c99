"""Compiling every kernel that a profile job calls, or loading it from the cache, before a job has to wait."""

import math

import numpy as np

from lookalike.mining.execution import LocalThreads, Run
from lookalike.mining.profiles.closest import ClosestPairs
from lookalike.mining.profiles.recording import Recording
from lookalike.mining.profiles.repeats import motifs
from lookalike.mining.profiles.results import Pair
from lookalike.mining.profiles.study import Study
from lookalike.model.profile_options import MotifOptions


def warm_up() -> None:
    series, options = Recording(np.random.default_rng(0).normal(size=(100, 1))), MotifOptions(window=8, k=1)
    with LocalThreads(1) as executor:
        run = Run(executor)
        motifs(series, options, run)
        windows = Study.of(series, options, run).windows
        ClosestPairs(windows, True, 1e9).find(np.arange(windows.total), Pair(-1, -1, math.inf), run)
