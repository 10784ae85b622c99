"""Exact matches: filter the windows, verify the survivors from raw values, and select once."""

from time import perf_counter
from typing import NamedTuple

import numpy as np

from lookalike.index.recordings.filtering import Filter
from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.index.recordings.tasks import Question, Runs
from lookalike.index.recordings.verifying import Rank, Verifier
from lookalike.kernels.series import Floats
from lookalike.kernels.tiles import OFFSET_BITS
from lookalike.kernels.tree import Slots


class Matches(NamedTuple):
    """Nearest first."""

    distances: Floats
    lines: Slots
    offsets: Slots
    decoded: int
    raw_reads: int
    index_seconds: float
    fetch_seconds: float
    verify_seconds: float
    card_reads: int = 0


def find_matches(shelf: Shelf, question: Question, read: Read, rank: Rank) -> Matches:
    started = perf_counter()
    lines, runs = question.lines, question.runs
    candidates = Filter(shelf, lines, question.tasks, question.quota, question.max_distance)
    task_of_run = lines.tasks[runs.starts >> OFFSET_BITS]
    order = task_of_run.argsort(kind="stable")
    edges = np.searchsorted(task_of_run[order], np.arange(len(question.tasks) + 1))
    for task, start, stop in zip(question.tasks, edges, edges[1:], strict=False):
        if start < stop:
            candidates.search(task, Runs(runs.starts[order[start:stop]], runs.stops[order[start:stop]]))
    filtered = perf_counter()

    verifier = Verifier(shelf, question, read)
    found = verifier.select(candidates.cells, candidates.radius, rank)
    verify_seconds = perf_counter() - filtered - verifier.fetch_seconds
    counts, seconds = (
        (candidates.decoded, verifier.raw_reads),
        (filtered - started, verifier.fetch_seconds, verify_seconds),
    )
    return Matches(*found, *counts, *seconds, verifier.card_reads)
