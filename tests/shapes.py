"""Seeded data of the kinds that break indexes."""

import numpy as np

KINDS = ("walks", "noise", "clusters", "repeats", "spikes", "mixed scales", "flats")


def make(kind, rng, count, length, channels=1):
    """(count, length, channels)."""
    noise = rng.normal(size=(count, length, channels))
    walks = noise.cumsum(axis=1)
    match kind:
        case "walks":
            return walks
        case "noise":
            return noise
        case "clusters":
            return walks[rng.integers(min(5, count), size=count)] * 1000 + noise / 1000
        case "repeats":
            return np.rint(walks[rng.integers(min(20, count), size=count)])
        case "spikes":
            return walks + 1e7 * (rng.random(noise.shape) < 0.02)
        case "mixed scales":
            return walks * 10.0 ** rng.integers(-12, 12, size=(count, 1, channels))
        case "flats":
            return np.where(rng.random((count, 1, channels)) < 0.3, walks[:, :1], walks)


def planted(length, starts_by_shape, window, seed=0):
    """Noise that holds a few smooth shapes, each at the offsets given."""
    values = np.random.default_rng(seed).normal(size=length)
    for shape, starts in starts_by_shape.items():
        wave = 6 * np.sin(np.linspace(0, 1, window) ** (1 + shape) * np.pi * (3 + 4 * shape))
        for start in starts:
            values[start : start + window] = wave + 0.05 * values[start : start + window]
    return values


def three_kinds(lengths, seed=0):
    """Rising, falling and peaked series in turn, with a little noise."""
    rng = np.random.default_rng(seed)
    corners = ([0, 0.5, 1], [1, 0.5, 0], [0, 1, 0])
    return [
        np.interp(np.linspace(0, 2, length), range(3), corners[row % 3]) + rng.normal(0, 0.01, length)
        for row, length in enumerate(lengths)
    ]
