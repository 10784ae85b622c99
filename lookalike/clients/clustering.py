"""The client's clustering calls."""

from lookalike.clients.base import CollectionBase


class Clustering(CollectionBase):
    pass
