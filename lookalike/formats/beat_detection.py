"""Finds the heartbeats of an ECG with wfdb's XQRS detector, at any rate and in any unit."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly
from wfdb.processing import xqrs_detect

# XQRS's wavelet is a fixed number of samples wide, so at high rates it misses wide ventricular beats.
# Of the rates from 100 to 360 Hz, this one agrees best with the MIT-BIH annotations.
DETECTION_RATE = 180
# The detector listens up to 20 Hz.
LOWEST_RATE = 40


def detect_beats(signal: NDArray[np.float64], rate: float) -> NDArray[np.int64]:
    """The sample of each beat, in order. NaN marks a gap."""
    present = np.isfinite(signal)
    if present.sum() < rate:
        return np.empty(0, np.int64)
    positions = np.arange(len(signal))
    bridged = np.interp(positions, positions[present], signal[present])

    # Where XQRS fails to learn a threshold it assumes millivolts, so a usual beat is scaled to about 1.
    seconds = signal[present][: present.sum() // int(rate) * int(rate)].reshape(-1, int(rate))
    swings = np.ptp(seconds, axis=1)
    if not swings.any():
        return np.empty(0, np.int64)
    scaled = (bridged - bridged.mean()) / np.median(swings[swings > 0])

    step = Fraction(rate / DETECTION_RATE).limit_denominator(100)
    resampled = resample_poly(scaled, step.denominator, step.numerator, padtype="edge")
    origins = np.arange(len(resampled)) * step.numerator // step.denominator
    resampled[~present[origins]] = np.nan
    found = xqrs_detect(resampled, float(rate / step), verbose=False).astype(np.int64)
    return _nearest_peaks(bridged, origins[found], math.ceil(step), baseline_radius=round(rate / 10))


def _nearest_peaks(
    signal: NDArray[np.float64], samples: NDArray[np.int64], radius: int, baseline_radius: int
) -> NDArray[np.int64]:
    """Wins back the precision that resampling cost: windows a sample apart are far apart."""

    def around(reach: int) -> NDArray[np.int64]:
        window: NDArray[np.int64] = samples[:, None] + np.arange(-reach, reach + 1)
        return window.clip(0, len(signal) - 1)

    nearby = around(radius)
    heights = np.abs(signal[nearby] - signal[around(baseline_radius)].mean(axis=1, keepdims=True))
    return np.take_along_axis(nearby, heights.argmax(axis=1, keepdims=True), axis=1).ravel()
