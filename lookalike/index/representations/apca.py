"""Adaptive piecewise constant approximation (Keogh, Chakrabarti, Mehrotra and Pazzani, 2001)."""

from lookalike.index.representations.adaptive import Adaptive
from lookalike.kernels.series import Floats
from lookalike.kernels.terms import split_into_runs
from lookalike.kernels.tree import Slots


class Apca(Adaptive):
    """The means of segments that are short where a series is busy, and long where it is quiet."""

    name = "apca"
    long_runs = True

    @staticmethod
    def transform(series: Floats) -> Floats:
        return series

    @staticmethod
    def runs(transformed: Floats, count: int) -> tuple[Slots, Slots]:
        starts, stops = split_into_runs(transformed, count)
        return starts, stops
