"""The candidates of one query, and the radius that they prove.

Each candidate has a lower and an upper bound. Once k of them lie within some distance for certain, nothing
whose lower bound is past that distance can be in the answer. With groups, only a group's best few count
towards k, and they rule out the rest of their own group as well.

Candidates are appended as they come and thinned out now and then, so one routine serves k-NN, range and
grouped searches, for the tree walk and the scan alike.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import kernel
from lookalike.kernels.series import Floats

CANDIDATE = np.dtype([("lower", "f8"), ("upper", "f8"), ("key", "i8"), ("group", "i4"), ("query", "i4")])


class Quota(NamedTuple):
    """How many results are wanted. Without groups, everything is in group 0 and `per_group` is `k`."""

    k: int
    per_group: int
    groups: int


@kernel
def thin_out(found: NDArray[Any], quota: Quota, radius: float, group_radii: Floats) -> tuple[int, float]:
    """Move the candidates that may still be in the answer to the front; return their number and the radius.

    `group_radii` shrinks in place.
    """
    uppers = np.empty(found.size)
    for i in range(found.size):
        uppers[i] = found[i].upper
    counts = np.empty(quota.groups, np.int32)
    for i in range(found.size):
        counts[found[i].group] = 0
    counted = full_groups = 0
    for i in np.argsort(uppers):
        group = found[i].group
        if counts[group] < quota.per_group:
            counts[group] += 1
            counted += 1
            if counts[group] == quota.per_group:
                group_radii[group] = min(group_radii[group], uppers[i])
                full_groups += 1
            if counted == quota.k or full_groups == quota.groups:
                radius = min(radius, uppers[i])
                break
    kept = 0
    for i in range(found.size):
        if found[i].lower <= min(radius, group_radii[found[i].group]):
            found[kept] = found[i]
            kept += 1
    return kept, radius


@kernel
def thin_out_each_query(found: NDArray[Any], quota: Quota, radii: Floats) -> int:
    """Thin out candidates that are sorted by query, as gathered from several places; return how many stay."""
    group_radii = np.empty(quota.groups)
    start = size = 0
    while start < found.size:
        query, stop = found[start].query, start
        while stop < found.size and found[stop].query == query:
            group_radii[found[stop].group] = np.inf
            stop += 1
        kept, radii[query] = thin_out(found[start:stop], quota, radii[query], group_radii)
        for i in range(kept):
            found[size + i] = found[start + i]
        start, size = stop, size + kept
    return size
