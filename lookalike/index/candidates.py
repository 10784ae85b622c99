"""The filter step: from every series of a view to the few whose raw values must be read."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.segment import Mask, Packing, Packings, Segment, count_bits, take_codes
from lookalike.index.sifters.base import Hunt, Sifter
from lookalike.index.sifters.means import Means
from lookalike.kernels.candidates import CANDIDATE, Quota, thin_out_each_query
from lookalike.kernels.cascade import QUERY_ROUNDING, Cascade, make_cascade
from lookalike.kernels.codes import encode_queries
from lookalike.kernels.lanes import LANES
from lookalike.kernels.ragged import join_records
from lookalike.kernels.search import GAVE_UP, OVERFLOW, Queries, Rows, Sieve, scan_codes, walk_tree
from lookalike.kernels.series import Floats
from lookalike.kernels.threads import THREADS, spread
from lookalike.kernels.tree import Slots, place
from lookalike.kernels.weighted import weighting_of

Candidates = NDArray[Any]
Rounds = Callable[[Hunt], Iterator[Mask]]

# A filter that admits this few series, or fewer than one for every two leaves, is quicker to scan.
_FEW_SERIES = 512
# The codes that one thread scans at a time. A batch's later queries find them in the shared cache.
_STRIPE_BYTES = 1 << 24
_LEAST_PATIENCE = 8192
# Under DTW a walk is slow enough to share out, leaf about, among threads.
_WARPED_SERIES_A_THREAD = 4096


class Scope(NamedTuple):
    """A segment, and what one search may take from it."""

    segment: Segment
    rows: Rows
    admitted: int


def find_candidates(
    scopes: Sequence[Scope],
    series: Floats,
    queries: Queries,
    quota: Quota,
    band: int | None,
    weights: Floats | None = None,
) -> Candidates:
    """Every series that may be in the answer to a prepared query, sorted by query.

    A band means DTW. Weights (channels, length) are for Euclidean distance.
    """
    if band is None or len(series) == 1:
        return _Finder(series, queries, quota, band, weights).find(scopes)
    found = []
    for query in range(len(series)):
        one = slice(query, query + 1)
        found.append(_Finder(series[one], Queries._make(each[one] for each in queries), quota, band, None).find(scopes))
        found[-1]["query"] = query
    return join_records(found, CANDIDATE)


class _Finder:
    def __init__(
        self, series: Floats, queries: Queries, quota: Quota, band: int | None, weights: Floats | None
    ) -> None:
        self._series, self._queries, self._quota, self._band = series, queries, quota, band
        self._codes = encode_queries(series)
        self._weighting = None if weights is None else weighting_of(series, weights)

    def find(self, scopes: Sequence[Scope]) -> Candidates:
        queries, found = self._queries, []
        for scope in scopes:
            segment, chosen = scope.segment, None
            few = max(min(_FEW_SERIES, len(segment) // 8), len(segment) // (8 * LANES))
            if segment.packings and scope.admitted > few:
                route = self._route(segment.packings)
                if not isinstance(route, Packing):
                    found += [self._sift(scope, segment.packings, route, query) for query in range(len(self._series))]
                    continue
                walked = self._walk(scope, route)
                if not np.count_nonzero(queries.work[:, GAVE_UP]):
                    found += walked
                    continue
                chosen = np.flatnonzero(queries.work[:, GAVE_UP])
                found += [each[queries.work[each["query"], GAVE_UP] == 0] for each in walked]
                queries.work[:, GAVE_UP] = 0
            if scope.admitted:
                found += self._scan(scope, np.arange(len(self._series)) if chosen is None else chosen)
        found = [each for each in found if len(each)]
        if len(found) == 1:
            return found[0]
        return self._thinned(found)

    def _thinned(self, found: list[Candidates]) -> Candidates:
        """Each place was searched with the radius known at the time, so some of its candidates are now ruled out."""
        candidates = join_records(found, CANDIDATE)
        candidates = candidates.take(candidates["query"].argsort())
        return candidates[: thin_out_each_query(candidates, self._quota, self._queries.radii)]

    def _cascade(self) -> Cascade | None:
        return None if self._band is None else make_cascade(self._series[0], self._series.shape[2], self._band)

    def _route(self, packings: Packings) -> Packing | Rounds:
        """The packed tree to walk, or what names the series to check instead."""
        points = packings.points
        if weighting := self._weighting:
            return lambda hunt: Means(hunt, weighting.weights).rounds()
        if isinstance(points, Sifter) and (self._band is None or points.warps):
            return points.rounds
        return points if self._band is None and isinstance(points, Packing) else packings.envelopes

    def _sift(self, scope: Scope, packings: Packings, rounds: Rounds, query: int) -> Candidates:
        one, found = slice(query, query + 1), np.zeros(0, CANDIDATE)
        state = (self._queries.radii[one], self._queries.work[query])
        codes = take_codes(self._codes, one)
        for mask in rounds(
            Hunt(self._series[query], codes, self._band, scope.rows.admitted, packings.envelopes, *state)
        ):
            if admitted := count_bits(mask):
                named = Scope(scope.segment, scope.rows._replace(admitted=mask), admitted)
                found = self._thinned([found, *self._scan(named, np.array([query]))])
        return found

    def _walk(self, scope: Scope, packing: Packing) -> list[Candidates]:
        series, slack, (representation, axes, tree) = self._series, 0.0, packing
        if cascade := self._cascade():
            series = cascade.centres[:, None] + cascade.unit * cascade.envelope[:, :, : series.shape[2]].astype(float)
            slack = QUERY_ROUNDING * cascade.unit * series[0].size ** 0.5
        series = series.reshape(len(series), -1)
        placed = place(series, representation.project(series), np.full(len(series), slack), axes)
        patience = max(_LEAST_PATIENCE, len(scope.segment) // (4 if cascade else 32), 4 * self._quota.k)
        if cascade is None or scope.admitted < _WARPED_SERIES_A_THREAD * 2:
            return [self._collect(scope, self._queries, walk_tree, tree, placed, patience)]
        shares = min(THREADS, scope.admitted // _WARPED_SERIES_A_THREAD)

        def walk_share(share: int, queries: Queries) -> Candidates:
            admitted = np.zeros_like(scope.rows.admitted)
            admitted[share::shares] = scope.rows.admitted[share::shares]
            own = scope._replace(rows=scope.rows._replace(admitted=admitted))
            return self._collect(own, queries, walk_tree, tree, placed, patience)

        return self._on_threads(shares, walk_share)

    def _scan(self, scope: Scope, chosen: Slots) -> list[Candidates]:
        blocks, stored = len(scope.rows.admitted), scope.segment.codes
        stripe_bytes = _STRIPE_BYTES if self._band is None else _STRIPE_BYTES // 16
        stripes = 1 + scope.admitted * stored.values.strides[0] // stripe_bytes

        def scan_stripe(stripe: int, queries: Queries) -> Candidates:
            span = (blocks * stripe // stripes, blocks * (stripe + 1) // stripes)
            return self._collect(scope, queries, scan_codes, self._weighting, span, chosen)

        return self._on_threads(stripes, scan_stripe)

    def _on_threads(self, shares: int, find: Callable[[int, Queries], Candidates]) -> list[Candidates]:
        """Each share counts its own work, but they have the radii in common: what one proves is true for all."""
        if shares == 1:
            return [find(0, self._queries)]
        work = np.zeros((shares, *self._queries.work.shape), np.int64)
        found = spread(lambda share: find(share, self._queries._replace(work=work[share])), range(shares))
        self._queries.work[:] += work.sum(axis=0)
        return found

    def _collect(self, scope: Scope, queries: Queries, fill: Callable[..., int], *arguments: Any) -> Candidates:
        capacity = 2048 + len(queries.radii) * 4 * min(self._quota.k, 256)
        work = queries.work.copy()
        while True:
            found = np.empty(capacity, CANDIDATE)
            sieve = Sieve(scope.segment.codes, scope.rows, self._codes, queries, self._quota, found)
            if (size := fill(sieve, self._cascade(), *arguments)) != OVERFLOW:
                return found[:size]
            queries.work[:] = work
            capacity *= 8
