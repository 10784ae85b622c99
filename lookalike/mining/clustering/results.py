"""What goes in and what comes out. A series is known by its position in the input."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from lookalike.kernels.ragged import Slots
from lookalike.kernels.series import Floats

# Series as stored: one array (series, length, channels), or a (length, channels) array for each.
Stored = NDArray[Any] | Sequence[NDArray[Any]]

# All that `assign` needs. `np.savez(file, **model)` stores it, and `dict(np.load(file))` brings it back.
Model = dict[str, NDArray[Any]]

LEFT_OUT = -1


class Extent(NamedTuple):
    """What is known of the series before they are read."""

    series: int
    shortest: int
    longest: int
    channels: int = 1
    samples: int = 0  # of all the series together, where their lengths differ

    @property
    def values(self) -> int:
        return (self.samples or self.series * self.shortest) * self.channels


class Clustering(NamedTuple):
    """Clusters are numbered from 0, largest first, and none is empty."""

    labels: Slots  # for each series; LEFT_OUT for one that has a gap or no samples
    sizes: Slots
    representatives: Slots  # each cluster's most central series
    typical: list[Slots]  # up to ten other members of each cluster, from its centre outward
    silhouette: float | None  # of a sample, under the method's own distance; None where it has no meaning
    scores: dict[int, float]  # without `k`: the silhouette of each number of clusters that was tried
    nmi: float | None  # against the true labels that were given, with the geometric mean
    adjusted_rand: float | None
    sampled: bool  # the clusters were found in a sample, and the other series assigned to them
    fitted: int  # the distinct series that they were found in
    band: int | None  # None for a method that does not warp
    vectors: Floats | None  # from `spiral` and `features`: a row for each series, NaN for one left out
    vector_names: list[str]  # from `features`: each column's name
    model: Model


class Spread(NamedTuple):
    """The distances between the sampled series under one measure."""

    measure: str  # euclidean, dtw or features
    mean: float
    deviation: float
    nearest: float  # the mean distance to the nearest series that differs
    relative_spread: float  # deviation ÷ mean: near 0, every series is as far as every other
    contrast: float  # mean ÷ nearest: near 1, the nearest series is no nearer than the rest
    useful: bool
    edges: Floats  # of a histogram, from 0
    counts: Slots


class Diagnosis(NamedTuple):
    sampled: int  # series compared; those with a gap are left out
    band: int
    spreads: list[Spread]  # without euclidean for unequal lengths
    advice: str
