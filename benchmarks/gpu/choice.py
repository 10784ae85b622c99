"""What the server adds to the kernels: that its answers are the CPU's, and that `auto` estimates well."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.gpu.measure import duration, require, row, seconds, table, walks
from lookalike.kernels import card_pairs
from lookalike.kernels.card_tiles import card_tile, tile_cost
from lookalike.kernels.devices import Card, Cost
from lookalike.kernels.dtw import pair_dtw
from lookalike.kernels.neighbours import Neighbours
from lookalike.kernels.profile import profile_tile
from lookalike.kernels.ragged import even_pool
from lookalike.kernels.windows import describe_windows

Contest = tuple[Cost, Callable[[], object], Callable[[], object]]


def run(scale: int = 1) -> None:
    """Sizes are divided by `scale`."""
    card = Card(always=True)
    card.open()
    table("The server's use of the card: answers", "What", "Worst", "Limit")
    for what, error, limit in [
        ("rough distances' error, as a share of their doubt", max(_rough_errors(card, scale)), 0.5),
        ("DTW pairs that differ in any bit where they should not", sum(_unlike_pairs(card, scale)), 0),
        ("neighbours among repeats that are not the CPU's", sum(_other_neighbours(card, scale)), 0),
    ]:
        row(what, require(what, error, limit), limit)

    headings = "Work", "Size", "One core: estimated", "measured", "Card: estimated", "measured", "`auto` takes"
    table("The server's use of the card: costs", *headings)
    for work, contest, sizes in [
        ("DTW verification, band 25, candidates of 256", _verification, (256, 1024, 4096)),
        ("float32 DTW, band 25, pairs of 256", _pairs, (1024, 16_384, 1_048_576)),
        ("a profile's tile at window 64, samples", _tile, (4096, 16_384, 131_072)),
    ]:
        for size in sizes:
            cost, on_cpu, on_card = contest(card, size // scale)
            times = map(duration, (cost.cpu, seconds(on_cpu, 3), cost.card, seconds(on_card, 3)))
            row(work, size // scale, *times, "the card" if cost.card < cost.cpu else "the CPU")


def _centred(count: int, length: int, channels: int = 1, dtype: type = np.float64) -> np.ndarray:
    series = np.ascontiguousarray(walks(count, length, channels, dtype=dtype).mT)
    return series - series.mean(axis=2, keepdims=True)


def _rough_errors(card: Card, scale: int):
    for channels, band, offset in (1, None, 0), (1, 6, 0), (3, 6, 0), (1, 6, 1e6), (3, 6, 3.3), (3, None, 1e6):
        rows = _centred(2000 // scale, 64, channels) + offset
        first, everyone = np.zeros(len(rows), np.int64), np.arange(len(rows))
        rough = card_pairs.rough_distances(card, rows[:1], rows, first, band, 0)
        doubts = card_pairs.doubt(rough, rows[0].size, np.abs(rows[0]).max())
        yield float(np.max(np.abs(rough - pair_dtw(rows, rows, first, everyone, band or 0)) / doubts))


def _unlike_pairs(card: Card, scale: int):
    """Few pairs go to teams and many to single threads."""
    for dtype in np.float32, np.float64:
        pool = even_pool(_centred(500, 100, dtype=dtype))
        for count, band in (300, 100), (200_000, 10):
            firsts, seconds_ = np.random.default_rng(0).integers(500, size=(2, count // scale))
            found = card_pairs.warped_pairs(card, pool, pool, firsts, seconds_, band)
            yield int((found != pair_dtw(pool.block, pool.block, firsts, seconds_, band)).sum())


def _other_neighbours(card: Card, scale: int):
    walk = walks(2000 // scale, dtype=np.float64)
    for series in np.tile(walk[:97], 20), np.concatenate([walk, 2 * walk, walk[::-1], walk, np.zeros(50)]):
        for normalize in True, False:
            _, on_cpu, on_card = _tile_of(card, series, 20, normalize)
            yield sum(int((one.indices != other.indices).sum()) for one, other in zip(on_cpu(), on_card(), strict=True))


def _verification(card: Card, count: int) -> Contest:
    rows, first = _centred(count, 256), np.zeros(count, np.int64)
    return (
        card_pairs.pairs_cost(even_pool(rows[:1]), even_pool(rows), count, 25, count),
        partial(pair_dtw, rows, rows, first, np.arange(count), 25),
        partial(card_pairs.rough_distances, card, rows[:1], rows, first, 25, 0),
    )


def _pairs(card: Card, count: int) -> Contest:
    pool = even_pool(_centred(2000, 256, dtype=np.float32))
    pairs = np.random.default_rng(0).integers(2000, size=(2, count))
    return (
        card_pairs.pairs_cost(pool, pool, count, 25, count),
        partial(pair_dtw, pool.block, pool.block, *pairs, 25),
        partial(card_pairs.warped_pairs, card, pool, pool, *pairs, 25),
    )


def _tile(card: Card, samples: int) -> Contest:
    return _tile_of(card, walks(samples, dtype=np.float64), 64, True)


def _tile_of(card: Card, series: np.ndarray, window: int, normalize: bool) -> Contest:
    windows = describe_windows(series, window)
    band, everyone, known = range(window, windows.total), range(windows.total), Neighbours.none(windows.total)
    cells = len(band) ** 2 // 2
    return (
        tile_cost(windows, cells, 2 * windows.total),
        partial(profile_tile, windows, windows, [band], normalize=normalize),
        partial(card_tile, card, windows, windows, (band, everyone, everyone), cells, normalize, (known, known)),
    )
