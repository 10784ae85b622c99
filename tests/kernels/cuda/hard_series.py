"""Series that break rolling statistics and carried covariances, at any length."""

import numpy as np


def hard_series(length, seed=0):
    rng = np.random.default_rng(seed)
    noise, time = rng.normal(size=length), np.arange(length)
    walk = noise.cumsum()
    part = length // 4

    def changed(series, where, values):
        series = series.copy()
        series[where] = values
        return series

    quiet = 5 + 1e-4 * rng.normal(size=part)
    return {
        "noise": noise,
        "walk": walk,
        "large offset": walk + 1e8,
        "float32 prices": (1000 + walk / 100).astype(np.float32),
        "spikes": changed(noise, [0, length // 2], [1e9, -1e12]),
        "quiet twice": changed(changed(noise, slice(2, 2 + part), quiet), slice(-part, None), quiet),
        "fading": noise * np.logspace(6, -6, length),
        "flat stretches": changed(changed(walk, slice(0, part), 0.1), slice(2 * part, 3 * part), 7.3),
        "gaps": changed(walk + 1e6, [0, part, part + 1, length - 1], np.nan),
        "ramp": time.astype(np.float64),
        "near repeats": 1e4 * np.sin(time * 2 * np.pi / 5) + 1e-3 * noise,
        "three channels": np.column_stack([walk, changed(noise, part, 1e9), changed(walk, slice(part), 2.0)]),
    }
