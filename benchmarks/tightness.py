"""What `advise` measures, on four kinds of data. No figure here depends on the machine."""

from collections.abc import Iterator

import numpy as np

from benchmarks import data
from benchmarks.harness import Setup
from benchmarks.truth import K
from lookalike.index.advising import compare
from lookalike.index.pruning import TRIAL_QUERIES
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.space import Space

HEADINGS = ("Representation", "ECG", "Random walks", "Bursty", "Periodic")
SERIES = 50_000
_DIMENSIONS = 32


def bursty(count: int) -> np.ndarray:
    """Faint noise, with two bursts of 2 to 8 samples at random places and heights."""
    random, time = np.random.default_rng(3), np.arange(data.LENGTH)
    series = random.normal(scale=0.02, size=(count, data.LENGTH))
    for _ in range(2):
        starts, widths = random.integers(data.LENGTH, size=(count, 1)), random.integers(2, 9, size=(count, 1))
        series += ((time >= starts) & (time < starts + widths)) * random.uniform(1, 4, (count, 1))
    return series


def periodic(count: int) -> np.ndarray:
    """A wave of 3 to 32 samples at a random phase, with its second harmonic and some noise."""
    random = np.random.default_rng(4)
    turns = np.arange(data.LENGTH) / random.uniform(3, 32, (count, 1)) + random.random((count, 1))
    harmonic = random.random((count, 1)) / 2 * np.sin(4 * np.pi * turns)
    return np.sin(2 * np.pi * turns) + harmonic + random.normal(scale=0.1, size=turns.shape)


def run(setup: Setup) -> Iterator[list[str]]:
    count = int(SERIES * setup.scale) + TRIAL_QUERIES
    ecg = None
    if setup.mitdb.is_dir():
        _, series, queries = data.ecg_windows(setup.mitdb, count - TRIAL_QUERIES)
        ecg = np.concatenate([queries[:TRIAL_QUERIES], series])
    names, space = [name for name in REPRESENTATIONS if name != "boxes"], Space(data.LENGTH, 1, True, False, "auto", 1)
    columns = [
        [""] * len(names)
        if values is None
        else [
            f"{each.tightness:.2f} / {each.candidates:,.0f} / {each.raw_reads:.0f}"
            for each in compare(space, values, names, [_DIMENSIONS], K)
        ]
        for values in (ecg, data.random_walks(count).series, bursty(count), periodic(count))
    ]
    for name, *cells in zip(names, *columns, strict=True):
        yield [f"`{name}`", *cells]
