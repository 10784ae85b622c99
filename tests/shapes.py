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
