"""The size from which the card beats a plain loop on one CPU core, transfers included."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.gpu import plain
from benchmarks.gpu.measure import duration, row, seconds, table, walks
from benchmarks.gpu.profiles import profile
from lookalike.kernels.cuda import Batch, pair_distances
from lookalike.kernels.windows import describe_windows

Contestants = tuple[Callable[[], object], Callable[[], object]]


def run() -> None:
    table(
        "Where the GPU overtakes one CPU core (sizes double)",
        *("Work", "Smallest: GPU", "GPU wins from", "There: CPU, GPU", "Largest", "There: CPU, GPU"),
    )
    _race("Euclidean, candidates of 256", partial(_verification, None), range(18))
    _race("DTW band 25, candidates of 256", partial(_verification, 25), range(14))
    _race("self-join at window 64, samples", _self_join, range(7, 15))


def _verification(band: int | None, count: int) -> Contestants:
    arguments = (
        Batch.of_series(walks(1, 256)),
        Batch.of_series(walks(count, 256, seed=1)),
        np.argwhere(np.ones((1, count))),
    )
    return partial(plain.pair_distances, *arguments, band=band), partial(pair_distances, *arguments, band=band)


def _self_join(samples: int) -> Contestants:
    series = walks(samples, dtype=np.float64)
    return lambda: plain.self_join_distances(describe_windows(series, 64)), partial(profile, series, 64)


def _race(work: str, contestants: Callable[[int], Contestants], powers: range) -> None:
    sizes = [2**power for power in powers]
    times = {size: [seconds(contestant, 7) for contestant in contestants(size)] for size in sizes}
    last_loss = max((size for size, (cpu, gpu) in times.items() if cpu <= gpu), default=0)
    first_win = next((size for size in sizes if size > last_loss), None)

    def both(size: int | None) -> str:
        return ", ".join(map(duration, times[size])) if size else ""

    row(work, duration(times[sizes[0]][1]), first_win or "never", both(first_win), sizes[-1], both(sizes[-1]))
