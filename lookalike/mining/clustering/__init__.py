"""Grouping whole series, and the distances between them. Importing this loads scikit-learn."""

from lookalike.mining.clustering.assigning import assign
from lookalike.mining.clustering.checks import check_cluster, check_diagnose, check_distances
from lookalike.mining.clustering.diagnosing import diagnose
from lookalike.mining.clustering.grouping import cluster
from lookalike.mining.clustering.matrices import distances
from lookalike.mining.clustering.results import LEFT_OUT, Clustering, Diagnosis, Extent, Model, Spread, Stored
from lookalike.mining.clustering.warmup import warm_up

__all__ = [
    "LEFT_OUT",
    "Clustering",
    "Diagnosis",
    "Extent",
    "Model",
    "Spread",
    "Stored",
    "assign",
    "check_cluster",
    "check_diagnose",
    "check_distances",
    "cluster",
    "diagnose",
    "distances",
    "warm_up",
]
