"""Every representation at several sizes, tried on a sample with the measure that `auto` uses."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.candidates import Scope
from lookalike.index.packing import pack
from lookalike.index.pruning import TRIAL_QUERIES, Pruning, Trial
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.representations.base import Coordinates
from lookalike.index.search import Question, search
from lookalike.index.segment import Mask, Segment, encode
from lookalike.index.space import Space
from lookalike.kernels.candidates import Quota
from lookalike.kernels.search import Rows
from lookalike.kernels.threads import spread

# A size is not worth its memory unless smaller ones leave this many times its candidates, and more than a few.
_WORTH_A_SIZE, _FEW_SHARE = 1.5, 0.004
# A representation outside the packed tree takes several times as long over each series. It wins only where the
# others leave this share of the series, and it leaves this many times fewer.
_WEAK_SHARE, _WORTH_A_SIFTER = 0.05, 4
_USELESS_SHARE = 0.5


class Outcome(NamedTuple):
    representation: str
    dimensions: int
    tightness: float
    candidates: float
    raw_reads: float
    bytes: float
    query_ms: float


def query_count(sample: int) -> int:
    return min(TRIAL_QUERIES, sample // 2)


def compare(space: Space, values: NDArray[Any], names: Sequence[str], sizes: Sequence[int], k: int) -> list[Outcome]:
    """The first few of the raw series are held out as queries."""
    queries, rows = np.split(values, [query_count(len(values))])
    trial = Trial(space.prepare(queries), space.prepare(rows), k)
    unpacked, alive, _ = encode(space, np.arange(len(rows)), rows)

    def build(recipe: tuple[str, int]) -> tuple[Segment, Pruning]:
        segment = pack(replace(space, representation=recipe[0], dimensions=recipe[1], tree="packed"), unpacked)
        assert segment.packings
        return segment, trial.of(segment.packings.points.representation)

    outcomes = []
    for size in sizes:
        # The searches are timed once nothing else is being built.
        for name, (segment, pruning) in zip(names, spread(build, [(name, size) for name in names]), strict=True):
            raw_reads, seconds = _searches(space, segment, alive, queries, rows, k)
            facts = (pruning.tightness, pruning.candidates, raw_reads, segment.nbytes / len(rows), 1000 * seconds)
            outcomes.append(Outcome(name, size, *facts))
    return outcomes


def _searches(
    space: Space, segment: Segment, alive: Mask, queries: NDArray[Any], rows: NDArray[Any], k: int
) -> tuple[float, float]:
    """The mean raw reads, and the median time."""
    none = np.zeros(0, np.int32)
    scopes = [Scope(segment, Rows(segment.keys, alive, none, none), len(segment))]
    raw_reads, times = 0, []
    for query in queries:
        question = Question(query[None], np.full(1, -1), np.zeros(1, np.int32), np.inf, Quota(k, k, 1))
        started = perf_counter()
        answers = search(space, scopes, question, lambda keys: (list(zip(keys.tolist())), rows[keys]))
        times.append(perf_counter() - started)
        raw_reads += answers.raw_reads[0]
    return raw_reads / len(queries), median(times)


def recommend(outcomes: Sequence[Outcome], series: int, k: int) -> tuple[Outcome, str]:
    """And the reason. It goes by candidates, which unlike times on a sample do not depend on the machine's load."""
    walked = [each for each in outcomes if issubclass(REPRESENTATIONS[each.representation], Coordinates)]
    best, overall = (_smallest_good(each, k + _FEW_SHARE * series) for each in (walked or outcomes, outcomes))
    if best.candidates > max(_WEAK_SHARE * series, _WORTH_A_SIFTER * overall.candidates):
        return overall, (
            f"it leaves {overall.candidates:.0f} candidates, where the best fixed set of coordinates, "
            f"{best.representation}, leaves {best.candidates:.0f}"
        )
    if series <= 2 * k:
        return best, "there are too few series to tell the representations apart"
    if best.candidates > _USELESS_SHARE * series:
        return best, "no bound rules out much of this data, so searches scan the codes whichever is chosen"
    return best, (
        f"it leaves {best.candidates:.0f} candidates of {series:,}, and no larger size that was tried gains much"
    )


def _smallest_good(outcomes: Sequence[Outcome], few: float) -> Outcome:
    enough = max(few, _WORTH_A_SIZE * min(each.candidates for each in outcomes))
    good = [each for each in outcomes if each.candidates <= enough]
    return min(good, key=lambda each: (each.dimensions, each.candidates))
