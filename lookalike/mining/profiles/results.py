"""What each analysis returns. Offsets count samples from the start of the array that it was given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.neighbours import Integers, Neighbours
from lookalike.kernels.windows import Floats


class Trial(NamedTuple):
    window: int
    score: float  # higher is better


class Basis(NamedTuple):
    """What a result rests on."""

    window: int
    tried: list[Trial]  # empty where the window was given
    lost_to_gaps: float  # the share of all windows, of all the series, that hold a gap


class MatrixProfile(NamedTuple):
    basis: Basis
    nearest: Neighbours
    left: Neighbours | None  # only in a self-join
    right: Neighbours | None
    done: float  # the share of pairs that were compared

    @property
    def partial(self) -> bool:
        return self.done < 1


class Motif(NamedTuple):
    offsets: Integers  # the closest pair, then the other occurrences, nearest first
    distances: Floats  # of each from the first
    distance: float  # of the closest pair
    radius: float


class Motifs(NamedTuple):
    basis: Basis
    motifs: list[Motif]


class Pair(NamedTuple):
    """A window and its nearest neighbour."""

    offset: int
    neighbour: int
    distance: float


class Discord(NamedTuple):
    offset: int
    neighbour: int
    distance: float
    normalized: bool  # the kind: a fault of shape, or else one of level
    both_kinds: bool = False  # a discord of the other kind overlapped it, and was left out


class Discords(NamedTuple):
    basis: Basis
    discords: list[Discord]


class Comparison(NamedTuple):
    basis: Basis
    conserved: list[Pair]  # `offset` is in the series, `neighbour` in the other
    different: list[Pair]  # likewise
    different_in_other: list[Pair]  # `offset` is in the other, `neighbour` in the series


class Regimes(NamedTuple):
    basis: Basis
    boundaries: Integers  # ascending
    scores: Floats  # the arc curve at each: near 0 is a clear change, near 1 none
    arc_curve: Floats  # one value for each window


class Chain(NamedTuple):
    offsets: Integers  # ascending
    distances: Floats  # of each link from the one before, and 0 for the first
    drift: float  # from the first to the last


class Chains(NamedTuple):
    basis: Basis
    chains: list[Chain]


class Snippet(NamedTuple):
    offset: int
    share: float  # of the series, that this snippet stands for
    spans: NDArray[np.int64]  # (stretches, 2): where those start and stop


class Snippets(NamedTuple):
    basis: Basis
    snippets: list[Snippet]


class Density(NamedTuple):
    basis: Basis
    counts: Integers  # one for each window
    radius: float


class Rule(NamedTuple):
    antecedent: int  # the offset of the first motif's first occurrence
    consequent: int
    support: int
    confidence: float
    lift: float  # the confidence, over what it would be if the antecedent fell at random
    lag: float  # the median samples from the antecedent's end to the consequent's start
    antecedent_offsets: Integers  # each time that the rule held
    consequent_offsets: Integers


class Rules(NamedTuple):
    basis: Basis
    rules: list[Rule]


class Shapelet(NamedTuple):
    group: int  # 0 or 1: the group that it comes from and marks
    series: int  # its series' position in that group
    offset: int
    threshold: float  # a series with a window this near is taken to be of that group
    gain: float  # in bits
    accuracy: float  # of that test, on the series given


class Shapelets(NamedTuple):
    basis: Basis
    shapelets: list[Shapelet]


class Consensus(NamedTuple):
    basis: Basis
    series: int  # the position of the recording that holds the motif
    offset: int
    radius: float  # the greatest of the distances
    offsets: Integers  # its nearest window in each recording
    distances: Floats
