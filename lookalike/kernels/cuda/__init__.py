"""Distances, DTW and matrix profiles on an NVIDIA GPU: numpy arrays in, numpy arrays out.

Importing this needs the `gpu` extra but no card. Each kernel compiles on first use. Every function takes a
`memory_budget` in bytes, most of the card's free memory by default, and splits work that exceeds it.
"""

from lookalike.kernels.cuda.batch import Batch
from lookalike.kernels.cuda.device import card_name
from lookalike.kernels.cuda.distances import distance_matrix, pair_distances
from lookalike.kernels.cuda.profile import ab_join, profile_tile, self_join
from lookalike.kernels.neighbours import Neighbours, Profile

__all__ = [
    "Batch",
    "Neighbours",
    "Profile",
    "ab_join",
    "card_name",
    "distance_matrix",
    "pair_distances",
    "profile_tile",
    "self_join",
]
