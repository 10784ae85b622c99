"""The filter step: from every series of a view to the few whose raw values must be read."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.segment import Segment
from lookalike.kernels.candidates import CANDIDATE, Quota, thin_out_each_query
from lookalike.kernels.codes import Codes, encode_queries
from lookalike.kernels.lanes import LANES
from lookalike.kernels.search import GAVE_UP, OVERFLOW, Queries, Rows, scan_codes, walk_tree
from lookalike.kernels.series import Floats
from lookalike.kernels.threads import spread
from lookalike.kernels.tree import Slots, place

Candidates = NDArray[Any]

# A filter that admits this few series, or fewer than one for every two leaves, is quicker to scan.
_FEW_SERIES = 512
# The codes that one thread scans at a time. A batch's later queries find them in the shared cache.
_STRIPE_BYTES = 1 << 24
_LEAST_PATIENCE = 8192


class Scope(NamedTuple):
    """A segment, and what one search may take from it."""

    segment: Segment
    rows: Rows
    admitted: int


def find_candidates(scopes: Sequence[Scope], series: Floats, queries: Queries, quota: Quota) -> Candidates:
    """Every series that may be in the answer to a prepared query, sorted by query."""
    codes = encode_queries(series)
    found = []
    for scope in scopes:
        segment = scope.segment
        if segment.packing and scope.admitted > max(min(_FEW_SERIES, len(segment) // 8), len(segment) // (8 * LANES)):
            found.append(_walk(scope, series.reshape(len(series), -1), codes, queries, quota))
            if not np.count_nonzero(queries.work[:, GAVE_UP]):
                continue
            chosen = np.flatnonzero(queries.work[:, GAVE_UP])
            queries.work[:, GAVE_UP] = 0
        else:
            chosen = np.arange(len(series))
        if scope.admitted:
            found += _scan(scope, codes, queries, chosen, quota)
    if len(found) == 1:
        return found[0]
    # Each place was searched with the radius known at the time, so some of its candidates are now ruled out.
    candidates = np.frombuffer(bytearray().join([each.data for each in found]), CANDIDATE)
    candidates = candidates.take(candidates["query"].argsort())
    return candidates[: thin_out_each_query(candidates, quota, queries.radii)]


def _walk(scope: Scope, series: Floats, codes: Codes, queries: Queries, quota: Quota) -> Candidates:
    assert scope.segment.packing
    representation, axes, tree = scope.segment.packing
    placed = place(series, representation.project(series), np.zeros(len(series)), axes)
    patience = max(_LEAST_PATIENCE, len(scope.segment) // 32, 4 * quota.k)
    arguments = (tree, scope.segment.codes, scope.rows, placed, codes, queries, quota, patience)
    return _collect(partial(walk_tree, *arguments), queries, quota)


def _scan(scope: Scope, codes: Codes, queries: Queries, chosen: Slots, quota: Quota) -> list[Candidates]:
    blocks, stored = len(scope.rows.admitted), scope.segment.codes
    stripes = 1 + scope.admitted * stored.values.strides[0] // _STRIPE_BYTES

    def scan_stripe(stripe: int) -> tuple[Candidates, Slots]:
        # Stripes share the radii: whatever radius one of them proves is true for all.
        own = queries._replace(work=np.zeros_like(queries.work))
        span = (blocks * stripe // stripes, blocks * (stripe + 1) // stripes)
        scan = partial(scan_codes, stored, scope.rows, span, codes, own, chosen, quota)
        return _collect(scan, own, quota), own.work

    results = spread(scan_stripe, range(stripes))
    for _, work in results:
        queries.work[:] += work
    return [found for found, _ in results]


def _collect(fill: Callable[[Candidates], int], queries: Queries, quota: Quota) -> Candidates:
    capacity = 2048 + len(queries.radii) * 4 * min(quota.k, 256)
    work = queries.work.copy()
    while (size := fill(found := np.empty(capacity, CANDIDATE))) == OVERFLOW:
        queries.work[:] = work
        capacity *= 8
    return found[:size]
