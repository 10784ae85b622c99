"""Compiling every kernel before the first job needs it."""

import numpy as np

from lookalike.mining.clustering.grouping import cluster
from lookalike.mining.clustering.matrices import distances
from lookalike.mining.execution import LocalThreads, Run
from lookalike.model.cluster_options import ClusterOptions, DistanceOptions


def warm_up() -> None:
    series = np.random.default_rng(0).normal(size=(6, 8, 1))
    with LocalThreads(1) as threads:
        run = Run(threads)
        for method in ("graph", "spiral", "kmeans", "kmedoids"):
            metric = {"metric": "msm"} if method == "kmedoids" else {}
            options = ClusterOptions.parse({"k": 2, "method": method, **metric})
            cluster(series, options, run, normalize=True, detrend=True)
        for elastic in (DistanceOptions(metric="dtw"), DistanceOptions(metric="msm")):
            distances(series, elastic, run, normalize=True, detrend=False)
