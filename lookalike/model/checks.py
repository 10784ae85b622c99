"""Comparing a server's index with the rows."""

from lookalike.model.base import Document, InCollection


class CheckIndex(InCollection):
    full: bool = False
    """Compare the values of every series, not only of a sample."""


class IndexCheck(Document):
    """As of one version. Which series there are is always compared in full; of shards, only how many."""

    version: int = 0
    series: int = 0
    """The rows in the database."""
    compared: int = 0
    """The series whose values were read and encoded again. Recordings are compared by their length alone."""
    problems: list[str] = []
    """Empty if all agrees."""
