"""Compiling every kernel before the first job needs it."""

import numpy as np

from lookalike.kernels.lanes import LANES
from lookalike.mining.clustering.grouping import cluster
from lookalike.mining.clustering.matrices import distances
from lookalike.mining.execution import LocalThreads, Run
from lookalike.model.cluster_options import ClusterOptions, DistanceOptions


def warm_up() -> None:
    # A sample of more than one leaf, and a series left over to be assigned through them.
    series = np.random.default_rng(0).normal(size=(LANES + 2, 8, 1))
    with LocalThreads(1) as threads:
        run = Run(threads)
        for method in ("graph", "spiral", "kmeans", "kmedoids"):
            metric = {"metric": "msm"} if method == "kmedoids" else {}
            options = ClusterOptions.parse({"k": 2, "method": method, "sample": LANES + 1, **metric})
            cluster(series, options, run, normalize=True, detrend=True)
        for elastic in (DistanceOptions(metric="dtw"), DistanceOptions(metric="msm")):
            distances(series, elastic, run, normalize=True, detrend=False)
