"""Compiling kernels before the first query needs them: the usual ones at the start, and the rest with their trees."""

import numpy as np

from lookalike.index import search
from lookalike.index.candidates import Scope, find_candidates
from lookalike.index.recordings import matching
from lookalike.index.recordings.shelf import RECORDING, Arrivals, Shelf
from lookalike.index.recordings.tasks import Lines, Question, Runs, Task
from lookalike.index.segment import Part, encode, take_codes
from lookalike.index.sifters.base import Sifter
from lookalike.index.space import Space
from lookalike.index.view import merge
from lookalike.kernels.candidates import Quota
from lookalike.kernels.codes import decode
from lookalike.kernels.dtw import warping_path
from lookalike.kernels.search import Queries, Rows
from lookalike.kernels.tiles import Wanted

_ONE = Quota(1, 1, 1)


def compile_kernels() -> None:
    compile_search()
    values = np.random.default_rng(0).normal(size=(8, 2048))
    for band in (None, 1):
        _match_windows(values.ravel(), band)
    warping_path(values[:1], values[:1], 1)


def compile_search() -> None:
    """For a process that never matches."""
    for band in (None, 1):
        _search_series(np.random.default_rng(0).normal(size=(8, 8)), band)


def compile_sifter(part: Part) -> None:
    """By searching a segment that has one."""
    segment, none = part.segment, np.zeros(0, np.int32)
    if segment.packings and isinstance(segment.packings.points, Sifter):
        queries = Queries(np.full(1, -1), np.zeros(1, np.int32), np.zeros(1), np.zeros((1, 3), np.int64))
        scope = Scope(segment, Rows(segment.keys, part.alive, none, none), part.live)
        find_candidates([scope], decode(take_codes(segment.codes, slice(1)))[0], queries, _ONE, None)


def _search_series(values: np.ndarray, band: int | None) -> None:
    """In a packed and an unpacked segment."""
    space = Space(values.shape[1], channels=1, normalize=True, detrend=True, representation="auto", dimensions=4)
    fresh = encode(space, np.arange(len(values)), values)
    none = np.zeros(0, np.int32)
    scopes = [
        Scope(part.segment, Rows(part.segment.keys, part.alive, none, none), part.live)
        for part in (merge(space, [fresh]), fresh)
    ]
    question = search.Question(values[:1], np.full(1, -1), np.zeros(1, np.int32), np.inf, _ONE, band)
    search.search(space, scopes, question, lambda keys: ([(key,) for key in keys], values[keys]))


def _match_windows(values: np.ndarray, band: int | None) -> None:
    """With a query that is long enough to go through the FFT."""

    def read(recordings: np.ndarray, channels: np.ndarray | None, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return np.concatenate([values[start:stop] for start, stop in zip(starts, stops, strict=True)])

    zero = np.zeros(1, np.int64)
    born = np.array([(0, 0, len(values), 1, 0, 0, np.nan, np.nan, False, 0)], RECORDING)
    shelf = Shelf.empty().advanced(0, 0, Arrivals(born, (), np.inf, read), zero)
    task = Task(values[None, :4096], Wanted(4096, False, 0.0, np.inf), band, 0)
    lines = Lines(zero, zero[None], zero, zero)
    matching.find_matches(
        shelf, Question(lines, [task], Runs(zero, zero + 12_000), 1.0, _ONE), read, lambda slots: slots
    )


if __name__ == "__main__":
    compile_kernels()
