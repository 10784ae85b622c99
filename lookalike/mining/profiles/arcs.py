"""What the arcs from windows to their neighbours show: regimes and chains."""

import numpy as np

from lookalike.kernels.neighbours import ABSOLUTE_TOLERANCE, Integers, Neighbours, Profile
from lookalike.kernels.windows import Floats
from lookalike.mining.execution import Run
from lookalike.mining.profiles.recording import MARGIN_WINDOWS, Recording
from lookalike.mining.profiles.results import Chain, Chains, Regimes
from lookalike.mining.profiles.selection import Mask, all_apart, bar_overlaps
from lookalike.mining.profiles.study import Study
from lookalike.model.profile_options import ChainOptions, RegimeOptions


def regimes(series: Recording, options: RegimeOptions, run: Run) -> Regimes:
    """FLUSS (Gharghabi and others, 2017): few arcs cross from one regime to another."""
    study = Study.of(series, options, run, parts=max(options.k, 4))
    margin = MARGIN_WINDOWS * study.window
    curve = _arc_curve(_untied(study.profile(run).nearest, study.normalize), study.eligible)
    curve[:margin] = curve[-margin:] = 1
    lows = all_apart(curve, curve < 1, margin)
    # The side of a deep valley can be lower than the bottom of the next, and comes after it all the same.
    on_slope = [curve[low - margin : low + margin + 1].min() < curve[low] for low in lows.tolist()]
    boundaries = np.sort(lows[np.argsort(on_slope, kind="stable")][: options.k - 1])
    return Regimes(study.basis(), boundaries, curve[boundaries], curve)


def _untied(nearest: Neighbours, normalize: bool) -> Integers:
    """Each window's neighbour. Exact copies all name their first, so each takes a random other, as noise would."""
    neighbours = nearest.indices.copy()
    copies = np.flatnonzero(nearest.distances <= normalize * ABSOLUTE_TOLERANCE)
    firsts = np.arange(len(neighbours))
    firsts[copies] = np.minimum(copies, neighbours[copies])
    while (firsts != (earlier := firsts[firsts])).any():
        firsts = earlier
    shuffled = np.random.default_rng(0).permutation(copies)
    ring = shuffled[np.argsort(firsts[shuffled], kind="stable")]
    alike = firsts[ring[:-1]] == firsts[ring[1:]]
    neighbours[ring[:-1][alike]] = ring[1:][alike]
    return neighbours


def _arc_curve(neighbours: Integers, eligible: Mask) -> Floats:
    """Arcs over each position, as a share of what random arcs between the same windows would give."""
    total, linked = len(neighbours), eligible & (neighbours >= 0)
    ends = np.flatnonzero(linked), neighbours[linked]
    crossing = np.cumsum(np.bincount(np.minimum(*ends), None, total) - np.bincount(np.maximum(*ends), None, total))
    before, arcs = np.cumsum(linked, dtype=np.int64) - linked, len(ends[0])
    expected = 2.0 * before * (arcs - before) / max(arcs, 1)
    return np.minimum(np.divide(crossing, expected, out=np.ones(total), where=expected > 0), 1)


def chains(series: Recording, options: ChainOptions, run: Run) -> Chains:
    """Runs of windows, each the right neighbour of its own left neighbour (Zhu and others, 2017). Longest first."""
    study = Study.of(series, options, run)
    following = _links(study.profile(run), study.eligible)
    heads = np.setdiff1d(np.flatnonzero(following >= 0), following)
    steps, lengths = following.tolist(), [1] * len(following)
    for offset in np.flatnonzero(following >= 0)[::-1].tolist():
        lengths[offset] += lengths[steps[offset]]
    allowed = study.eligible.copy()
    found: list[Chain] = []
    for head in sorted(heads.tolist(), key=lambda head: -lengths[head]):
        offsets = [head]
        while steps[offsets[-1]] >= 0:
            offsets.append(steps[offsets[-1]])
        if allowed[offsets].all():
            distances = study.distances([head, *offsets[:-1], head], [*offsets, offsets[-1]])
            found.append(Chain(np.array(offsets), distances[:-1], float(distances[-1])))
            for offset in offsets:
                bar_overlaps(allowed, offset, study.window)
            if len(found) == options.k:
                break
    return Chains(study.basis(), found)


def _links(profile: Profile, eligible: Mask) -> Integers:
    """Each window's next in its chain, or −1."""
    right = profile.right.indices
    mutual = (right >= 0) & (profile.left.indices[right] == np.arange(len(right)))
    return np.where(mutual & eligible & eligible[right], right, -1)
