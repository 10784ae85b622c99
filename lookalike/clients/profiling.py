"""The client's matrix-profile calls."""

from lookalike.clients.base import CollectionBase


class Profiling(CollectionBase):
    pass
