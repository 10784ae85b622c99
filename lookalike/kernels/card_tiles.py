"""A matrix profile's tiles on the card: what they cost there, and how the answers stay the CPU's.

The card chooses neighbours. The CPU measures the distance to each, and looks for an earlier window of the
same shape, since among repeats the card's choice is left to rounding.
"""

import numpy as np

from lookalike.kernels.devices import Card, Cost
from lookalike.kernels.jit import kernel
from lookalike.kernels.neighbours import ABSOLUTE_TOLERANCE, Integers, Neighbours
from lookalike.kernels.window_distances import squared_distance
from lookalike.kernels.windows import Floats, Windows

Both = tuple[Neighbours, Neighbours]

# From the tables of docs/gpu.md, in one channel.
CALL_SECONDS = 3.5e-3
_WINDOW_SECONDS = 1e-7
_CARD_CELLS_A_SECOND = 1e12
_CORE_CELLS_A_SECOND = 8e9
# What the CPU does afterwards, for each window.
_AFTER_SECONDS, _AFTER_SECONDS_A_SAMPLE = 2e-7, 5e-10

_MOST_CHANNELS = 64
_PROBES = 8
_SAME_SHAPE = 1e-11
_COARSE_GRID = 2.0**-8


def suits(windows: Windows, normalize: bool) -> bool:
    """Raw values on a coarse grid tie all the time, between unlike windows, and only the CPU gives those in order."""
    if windows.channels > _MOST_CHANNELS:
        return False
    some = windows.values[:, :: 1 + windows.total // 1000]
    return normalize or bool((some % _COARSE_GRID).any())


def tile_cost(a: Windows, cells: int, windows: int, cores: int = 1) -> Cost:
    """For `cells` pairs among so many `windows`, on both sides together."""
    after = windows * (_AFTER_SECONDS + a.window * a.channels * _AFTER_SECONDS_A_SAMPLE)
    return Cost(
        (a.channels * cells / _CORE_CELLS_A_SECOND - after) / cores,
        CALL_SECONDS + a.channels * (windows * _WINDOW_SECONDS + cells / _CARD_CELLS_A_SECOND),
    )


def card_tile(
    card: Card, a: Windows, b: Windows, tile: tuple[range, range, range], cells: int, normalize: bool, known: Both
) -> Both | None:
    """As `profile_tile`, for one band within some rows and columns; or None where the CPU should do it."""
    band, rows, columns = tile

    def sweep() -> Both:
        from lookalike.kernels.cuda import profile_tile

        return profile_tile(a, b, [band], rows=rows, columns=columns, normalize=normalize)

    found = card.attempt(tile_cost(a, cells, len(rows) + len(columns)), sweep) if suits(a, normalize) else None
    if found is None:
        return None
    return (
        _confirmed(a, rows, b, columns, band.start, normalize, found[0], known[0]),
        _confirmed(b, columns, a, rows, 1 - band.stop, normalize, found[1], known[1]),
    )


def _confirmed(
    own: Windows,
    span: range,
    other: Windows,
    rivals: range,
    lowest_diagonal: int,
    normalize: bool,
    found: Neighbours,
    known: Neighbours,
) -> Neighbours:
    best = known.copied()
    places = np.flatnonzero((found.indices >= 0) & (found.distances <= known.distances + ABSOLUTE_TOLERANCE))
    if not len(places):
        return best
    windows, winners = places + span.start, found.indices[places]
    lowest = np.maximum(windows + lowest_diagonal - rivals.start, 0)
    twins = rivals.start + _first_twins(other.section(rivals), normalize, winners - rivals.start, lowest)
    # Normalised, a flat window is equally far from all that are not.
    flat = normalize & ~own.deviations[:, windows].any(axis=0)
    whole = np.flatnonzero(~other.gaps[rivals.start : rivals.stop])
    firsts = rivals.start + whole[np.searchsorted(whole, lowest)]
    for some, indices in (slice(None), winners), (twins < winners, twins), (flat, firsts):
        offers = Neighbours.none(len(span))
        offers.indices[places[some]] = indices[some]
        offers.distances[places[some]] = _distances(own, windows[some], other, indices[some], normalize)
        # As in the CPU's tiles, distances that are next to nothing all tie.
        repeats = np.maximum(offers.distances, best.distances) <= ABSOLUTE_TOLERANCE / 2
        earlier = repeats & (offers.indices < best.indices)
        best.distances[earlier], offers.distances[repeats & ~earlier] = np.inf, np.inf
        best.improve(offers)
    return best


@kernel
def _distances(own: Windows, windows: Integers, other: Windows, rivals: Integers, normalize: bool) -> Floats:
    squares = np.zeros(len(windows))
    for pair in range(len(windows)):
        for channel in range(len(own.values)):
            one, rival = own.values[channel, windows[pair] :], other.values[channel, rivals[pair] :]
            squares[pair] += squared_distance(one[: own.window], rival[: own.window], normalize)
    return np.sqrt(squares)


def _first_twins(windows: Windows, normalize: bool, winners: Integers, lowest: Integers) -> Integers:
    """For each winner, the first window from `lowest` on that seems to have its shape. That may be itself."""
    prints = _fingerprints(windows, normalize)
    order, shapes = prints.argsort(), np.empty(windows.total, np.int64)
    ordered = prints[order]
    apart = np.diff(ordered, prepend=ordered[0]) > _SAME_SHAPE * np.maximum(np.abs(ordered), float(normalize))
    shapes[order] = np.cumsum(apart)
    keys = np.sort((shapes * windows.total + np.arange(windows.total))[~windows.gaps])
    return np.asarray(keys[np.searchsorted(keys, shapes[winners] * windows.total + lowest)] % windows.total)


def _fingerprints(windows: Windows, normalize: bool) -> Floats:
    """A number for each window, from a few of its samples and its moments, which equal shapes share."""
    total, rng = windows.total, np.random.default_rng(0)
    prints = np.zeros(total)
    for values, offsets, deviations in zip(windows.values, windows.mean_offsets, windows.deviations, strict=True):
        probed = rng.uniform(1, 2) * offsets
        for step in np.linspace(0, windows.window - 1, _PROBES + 1)[1:].astype(np.int64):
            probed += rng.uniform(1, 2) * (values[step : step + total] - values[:total])
        if normalize:
            prints += np.divide(probed, deviations, out=np.zeros(total), where=deviations > 0)
        else:
            prints += probed + rng.uniform(1, 2) * deviations + rng.uniform(1, 2) * values[:total]
    return prints
