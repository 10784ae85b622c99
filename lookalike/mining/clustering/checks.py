"""What can be refused from counts and lengths alone, before anything is read."""

import math

from lookalike.mining.clustering.measures import Measure
from lookalike.mining.clustering.results import Extent
from lookalike.model.cluster_options import ClusterOptions, Comparing, DiagnoseOptions, DistanceOptions
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_DTW_CELLS, configured

# Each needs a matrix of all pairs, of 400 MB and 200 MB.
MAX_MEDOID_SERIES = 10_000
MAX_MATRIX_SERIES = 5_000
# Cells of all the pairs in such a matrix: about a quarter of an hour on two cores.
MAX_MATRIX_CELLS = 1 << 44
# Cells of one pair. The paths of kmeans take 16 bytes a cell.
MAX_PAIR_CELLS = 1 << 27
MAX_BARYCENTRE_CELLS = 1 << 24
# Samples × channels of all the series that are read.
MAX_CLUSTERED_VALUES = configured("MAX_CLUSTERED_VALUES", 1 << 29)

_SCALING = 'Method "graph" or "spiral" needs no such matrix'


def check_cluster(options: ClusterOptions, extent: Extent) -> None:
    _check_size(extent, "cluster")
    if options.method in ("kshape", "features"):
        return
    measure = _usual_measure(options, extent)
    check_pair(measure, extent, MAX_BARYCENTRE_CELLS if options.method == "kmeans" else MAX_PAIR_CELLS)
    fitted = extent._replace(series=min(extent.series, options.sample or extent.series))
    if options.method == "kmedoids":
        _check_matrix("kmedoids", fitted, MAX_MEDOID_SERIES, measure, f"{_SCALING}; or give sample")
    if options.method == "graph" and options.sample and extent.shortest < extent.longest:
        _check_matrix("graph on unequal lengths", fitted, MAX_MEDOID_SERIES, measure, "Leave out sample")


def check_distances(options: DistanceOptions, extent: Extent) -> None:
    measure = Measure("dtw")
    if options.metric in ("dtw", "msm"):
        unbanded = options.metric == "msm" and options.band is None
        measure = Measure("msm", extent.longest) if unbanded else _usual_measure(options, extent)
        check_pair(measure, extent, MAX_DTW_CELLS)
    elif extent.shortest < extent.longest:
        raise InvalidInputError(
            f"{options.metric} distance needs series of one length, and these have from {extent.shortest:,} to "
            f'{extent.longest:,} samples. Use metric "dtw" or "msm"'
        )
    advice = 'Choose fewer, use search for the nearest, or cluster with method "graph" or "spiral", which scale'
    _check_matrix("distances", extent, MAX_MATRIX_SERIES, measure, advice)
    if extent.series:
        _check_size(extent, "compare")


def check_diagnose(options: DiagnoseOptions, extent: Extent) -> None:
    _check_size(extent, "diagnose")
    check_pair(_usual_measure(options, extent), extent)


def check_pair(measure: Measure, extent: Extent, most: int = MAX_PAIR_CELLS) -> None:
    if measure.kind != "shape" and (cells := measure.cells(extent.shortest, extent.longest)) > most:
        raise LimitExceededError(
            f"warping series of {extent.shortest:,} and {extent.longest:,} samples in a band of {measure.band:,} takes "
            f"{cells:,} cells; the limit is {most:,}. Use a narrower band or shorter series, or cluster with method "
            '"features" or "kshape"'
        )


def _usual_measure(options: Comparing, extent: Extent) -> Measure:
    """The median length is not known yet, so this is the widest that the band can be."""
    return Measure("dtw", math.ceil(extent.longest / 10) if options.band is None else options.band)


def _check_size(extent: Extent, verb: str) -> None:
    if not extent.series:
        raise InvalidInputError(f"there are no series to {verb}")
    if extent.values > MAX_CLUSTERED_VALUES:
        raise LimitExceededError(
            f"the series hold {extent.values:,} values; the most to {verb} is {MAX_CLUSTERED_VALUES:,}. Use a filter"
        )


def _check_matrix(name: str, extent: Extent, most: int, measure: Measure, advice: str) -> None:
    if extent.series > 1:
        cells = measure.cells(extent.shortest, extent.longest) * extent.channels
        most = min(most, math.isqrt(2 * MAX_MATRIX_CELLS // max(cells, 1)))
    if extent.series > most:
        raise LimitExceededError(
            f"{name} needs the distance between every two of {extent.series:,} series; the limit for series like these "
            f"is {most:,}. {advice}"
        )
