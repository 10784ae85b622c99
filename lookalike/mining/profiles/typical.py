"""What is usual in a series: the snippets that stand for it, and how often each window recurs."""

import math
from itertools import product

import numpy as np

from lookalike.kernels.neighbours import Integers
from lookalike.kernels.profile import count_tile
from lookalike.kernels.window_distances import distances_to
from lookalike.kernels.windows import Floats, Windows
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import TASK_CELLS, TILE_ROWS
from lookalike.mining.profiles.recording import Recording
from lookalike.mining.profiles.results import Density, Snippet, Snippets
from lookalike.mining.profiles.study import Study
from lookalike.model.profile_options import DensityOptions, SnippetOptions

_MOST_CANDIDATES = 256
_MOST_TABLE_CELLS = 1 << 25


def snippets(series: Recording, options: SnippetOptions, run: Run) -> Snippets:
    """The few windows that between them lie nearest to all of the series (after Imani and others, 2018).

    The series is cut into pieces of one window. A piece is as near to a candidate as the nearest window that
    starts in it, so phase does not matter. Each pick is the candidate that lowers the summed distance most.
    """
    study = Study.of(series, options, run)
    window, pieces = study.window, -(-study.windows.total // study.window)
    eligible = np.flatnonzero(study.eligible)
    candidates = eligible[np.diff(eligible // window, prepend=-1) > 0]
    if not len(candidates):
        return Snippets(study.basis(), [])
    most = min(max(_MOST_CANDIDATES, options.k), _MOST_TABLE_CELLS // pieces, len(candidates))
    candidates = np.sort(np.random.default_rng(0).choice(candidates, most, replace=False))
    table = _piece_distances(study, candidates, pieces)
    # The last piece may be too short to hold every phase, and so has no say.
    counted = np.isfinite(table[0])
    voting = table[:, counted & (np.arange(pieces) < max(study.windows.total // window, 1))]
    picks: list[int] = []
    nearest = np.full(voting.shape[1], np.inf)
    for _ in range(min(options.k, len(candidates))):
        run.report(0)
        totals = np.minimum(voting, nearest).sum(axis=1)
        if picks and totals.min() >= nearest.sum():
            break
        picks.append(int(totals.argmin()))
        nearest = np.minimum(nearest, voting[picks[-1]])
    owners, found = np.where(counted, table[picks].argmin(axis=0), -1), []
    for number, pick in enumerate(picks):
        edges = np.flatnonzero(np.diff(owners == number, prepend=False, append=False))
        spans = np.where(edges == pieces, series.length, edges * window).reshape(-1, 2)
        found.append(Snippet(int(candidates[pick]), float((owners == number).sum() / counted.sum()), spans))
    return Snippets(study.basis(), sorted(found, key=lambda snippet: -snippet.share))


def _piece_distances(study: Study, candidates: Integers, pieces: int) -> Floats:
    """(candidates, pieces)"""
    step = TASK_CELLS // (study.window**2 * study.windows.channels) + 1
    parts = list(product(range(len(candidates)), range(0, pieces, step)))
    arguments = ((study.shared, int(candidates[row]), first, step, study.normalize) for row, first in parts)
    table = np.empty((len(candidates), pieces))
    for (row, first), least in zip(parts, study.run.map(_nearest_in_pieces, arguments, len(parts)), strict=True):
        table[row, first : first + step] = least
    return table


def _nearest_in_pieces(windows: Windows, offset: int, first: int, count: int, normalize: bool) -> Floats:
    start, stop = first * windows.window, min((first + count) * windows.window, windows.total)
    distances = distances_to(windows, offset, start, stop, normalize, math.inf)
    return np.asarray(np.minimum.reduceat(distances, np.arange(0, stop - start, windows.window)))


def density(series: Recording, options: DensityOptions, run: Run) -> Density:
    """For each window, the most neighbours within the radius that overlap neither it nor each other."""
    study, radius = Study.of(series, options, run), options.radius
    total = study.windows.total
    if radius is None:
        distances = study.profile(run.stage(0, 1 / 3)).nearest.distances[study.eligible]
        distances, run = distances[np.isfinite(distances)], run.stage(1 / 3, 1)
        radius = study.radius_for(float(np.median(distances))) if len(distances) else 0.0
    windows = run.executor.share(study.only(study.eligible))
    height = min(max(TILE_ROWS // 4, study.window), total // (2 * run.executor.workers) + 1)
    width = TASK_CELLS // (study.windows.channels * (height + study.window // 2)) + 1
    blocks = [range(total)[top : top + height] for top in range(0, total, height)]
    counts, next_free = np.zeros((2, total), np.int64)
    # A row's count goes from left to right, so only the blocks of rows can run side by side.
    for start in range(0, total, width):
        columns = range(total)[start : start + width]
        arguments = (
            (windows, rows, columns, study.normalize, radius, next_free[rows.start : rows.stop]) for rows in blocks
        )
        for rows, (counted, free) in zip(blocks, run.map(count_tile, arguments), strict=True):
            counts[rows.start : rows.stop] += counted
            next_free[rows.start : rows.stop] = free
        run.report(columns.stop / total)
    return Density(study.basis(), counts, radius)
