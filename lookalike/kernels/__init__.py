"""Compiled loops over arrays. This room imports numpy and numba only."""
