"""Grouping whole series, and the distances between them."""

from lookalike.mining.clustering.results import LEFT_OUT, Clustering, Diagnosis, Extent, Model, Spread, Stored

__all__ = ["LEFT_OUT", "Clustering", "Diagnosis", "Extent", "Model", "Spread", "Stored"]
