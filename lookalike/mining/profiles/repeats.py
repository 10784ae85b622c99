"""Motifs, and rules in which one motif follows another."""

import math
from itertools import permutations

import numpy as np

from lookalike.kernels.neighbours import ABSOLUTE_TOLERANCE, Neighbours, Profile
from lookalike.mining.execution import Run
from lookalike.mining.profiles.closest import ClosestPairs
from lookalike.mining.profiles.joins import QUICK_SHARE, TASK_CELLS, Join
from lookalike.mining.profiles.recording import Recording
from lookalike.mining.profiles.results import Motif, Motifs, Pair, Rule, Rules
from lookalike.mining.profiles.selection import Mask, all_apart, bar_overlaps, lowest
from lookalike.mining.profiles.study import Study
from lookalike.model.profile_options import MotifOptions, RuleOptions

_NO_PAIR = Pair(-1, -1, math.inf)
# A pair is beyond chance if noise of the same length would hold one as close this rarely.
_CHANCE = 1e-3


def motifs(series: Recording, options: MotifOptions, run: Run) -> Motifs:
    """The closest pair with every other occurrence; then the same among the windows that overlap none of those."""
    study = Study.of(series, options, run)
    return Motifs(study.basis(), _find_motifs(study, options.k, options.radius, options.max_distance))


def _find_motifs(study: Study, count: int, radius: float | None, max_distance: float | None) -> list[Motif]:
    allowed, pairs = study.eligible.copy(), _Pairs(study)
    found: list[Motif] = []
    limit = math.inf if max_distance is None else max_distance
    while len(found) < count and (pair := pairs.closest(allowed)) != _NO_PAIR and pair.distance <= limit:
        if max_distance is None and pair.distance < (chance := _chance_distance(study)):
            limit = chance  # There are real motifs, so the list is not padded with noise.
        found.append(_gather(study, pair, radius, allowed))
    return found


def _chance_distance(study: Study) -> float:
    """The share of pairs of white noise that correlate by ρ or more is under (1 − ρ²)^(freedom / 2)."""
    channels = np.count_nonzero(study.windows.deviations.any(axis=1))
    if not study.normalize or not channels:
        return 0.0
    freedom = channels * (study.window - 2)
    correlation = math.sqrt(1 - (_CHANCE / study.join_cells) ** (2 / freedom))
    return math.sqrt(2 * channels * study.window * (1 - correlation))


def _gather(study: Study, pair: Pair, radius: float | None, allowed: Mask) -> Motif:
    """Find a pair's other occurrences, and bar whatever overlaps any of them."""
    first, second = sorted(pair[:2])
    if radius is None:
        radius = study.radius_for(pair.distance, first)
    distances = study.distances_to(first, radius + study.normalize * ABSOLUTE_TOLERANCE)
    for offset in first, second:
        bar_overlaps(allowed, offset, study.window)
    others = all_apart(distances, allowed, study.window)
    return Motif(np.r_[first, second, others], np.r_[0.0, pair.distance, distances[others]], pair.distance, radius)


class _Pairs:
    """Closest pairs: from the stored profile, or else by the quick search with the full profile behind it."""

    def __init__(self, study: Study) -> None:
        self._study, self._profile = study, study.stored(study.normalize)
        self._quick = ClosestPairs(study.windows, study.normalize, QUICK_SHARE * study.join_cells)

    def closest(self, allowed: Mask) -> Pair:
        study = self._study
        if self._profile is None:
            if pair := self._quick.find(np.flatnonzero(allowed), _NO_PAIR, study.run):
                return pair
            self._profile = study.compute(study.normalize, study.run)
        nearest = self._profile.nearest
        best = _lowest_pair(nearest, allowed & allowed[nearest.indices])
        # A closer pair can only be of two windows whose own neighbours are closer still, but barred.
        suspects = allowed & (nearest.distances < best.distance)
        self._quick.budget = TASK_CELLS + study.join_cells
        if pair := self._quick.find(np.flatnonzero(suspects), best, study.run):
            return pair
        join = Join(study.only(allowed), None, study.normalize).finish(study.run)
        return _lowest_pair(Profile.of(join.of_columns, join.of_rows).nearest, allowed)


def _lowest_pair(nearest: Neighbours, allowed: Mask) -> Pair:
    offset = lowest(nearest.distances, allowed)
    return _NO_PAIR if offset is None else Pair(offset, *nearest.of(offset))


def rules(series: Recording, options: RuleOptions, run: Run) -> Rules:
    """Motifs that another follows within a lag, and more often than by chance. The most confident come first."""
    study = Study.of(series, options, run)
    max_lag = 2 * study.window if options.max_lag is None else options.max_lag
    found = [
        rule
        for one, other in permutations(_find_motifs(study, options.motifs, options.radius, None), 2)
        if (rule := _rule(study, one, other, max_lag))
        and rule.support >= options.min_support
        and rule.confidence >= options.min_confidence
        and rule.lift > 1
    ]
    found.sort(key=lambda rule: (-rule.confidence, -rule.support, -rule.lift))
    return Rules(study.basis(), found[: options.k])


def _rule(study: Study, one: Motif, other: Motif, max_lag: int) -> Rule | None:
    ends, starts = np.sort(one.offsets) + study.window, np.sort(other.offsets)
    following = np.searchsorted(starts, ends)
    followed = following < len(starts)
    followed[followed] = starts[following[followed]] - ends[followed] <= max_lag
    if not followed.any():
        return None
    ends, consequents = ends[followed], starts[following[followed]]
    by_chance = np.minimum(np.diff(starts, prepend=-1), max_lag + 1).sum() / study.windows.total
    confidence, lag = float(followed.mean()), float(np.median(consequents - ends))
    motif_offsets = int(one.offsets[0]), int(other.offsets[0])
    return Rule(*motif_offsets, len(ends), confidence, confidence / by_chance, lag, ends - study.window, consequents)
