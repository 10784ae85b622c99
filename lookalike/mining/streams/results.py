"""What monitors return. Offsets are the series' own."""

from typing import NamedTuple

from lookalike.kernels.neighbours import Integers
from lookalike.kernels.windows import Floats
from lookalike.mining.profiles.results import Discord, Motif


class Alarm(NamedTuple):
    offset: int
    length: int
    score: float  # a distance, or a sketch's change score
    raised_at: int  # the monitor's position once it had the sample that settled it; no two alarms share one
    neighbour: int | None = None  # a live profile's: the nearest earlier window
    channels: tuple[int, ...] = ()  # a sketch's: those that moved, most first


class WatchState(NamedTuple):
    position: int


class ProfileState(NamedTuple):
    position: int
    start: int  # of the first window that is kept, which the arrays begin with
    distances: Floats
    indices: Integers  # offsets in the series, or −1
    motifs: list[Motif]
    discords: list[Discord]
    arc_curve: Floats  # the regime curve: near 0 is a clear change, near 1 none


class SketchState(NamedTuple):
    position: int
    matrix: Floats  # (a few rows, columns), of rows less `centres` over `scales`; none during the reference period
    components: Floats  # (components, columns), orthonormal
    explained: Floats  # each component's share of the energy
    score: float | None  # the latest change score
    angle: float | None  # in degrees: the widest between the components and the reference's
    rows: int  # that the sketch stands for, gaps included
    bytes: int
    centres: Floats
    scales: Floats


class Backtest(NamedTuple):
    alarms: list[Alarm]
    scores: Floats  # one for each window or row, by the offset where it starts; NaN where there is none


class Calibration(NamedTuple):
    threshold: float  # a watch's `max_distance`
    events: int  # that a backtest on the same history raises with it
