from itertools import combinations, pairwise
from typing import get_args

import numpy as np
import pytest
import scipy.fft

from lookalike.index.pruning import best_pruning
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.representations.base import FixedBasis, all_distances
from lookalike.index.representations.sax import gaussian_breakpoints
from lookalike.kernels.covers import cover_paths
from lookalike.model.collections import RepresentationName
from tests import naive, shapes

every_representation = pytest.mark.parametrize("kind", REPRESENTATIONS.values(), ids=REPRESENTATIONS)


def bounds_and_distances(kind, series, dimensions):
    """Fitted on one half, and tried on the other."""
    sample, others = np.split(series.mT.copy(), 2)
    rows = others.reshape(len(others), -1)
    return kind.fit(sample, dimensions).lower_bounds(rows, rows), all_distances(rows, rows)


def test_the_api_offers_exactly_the_registered_representations():
    assert set(get_args(RepresentationName)) == {"auto", *REPRESENTATIONS}


@every_representation
def test_the_bound_never_exceeds_the_distance_at_any_length_and_size(kind):
    rng = np.random.default_rng(0)
    for length in range(1, 41):
        for dimensions in range(1, length + 1):
            series = shapes.make("noise", rng, 8, length)
            for centred in (series, series - series.mean(axis=1, keepdims=True)):
                bounds, distances = bounds_and_distances(kind, centred, dimensions)
                assert (bounds <= distances + 1e-9).all(), (length, dimensions)


@every_representation
@pytest.mark.parametrize("data", shapes.KINDS)
@pytest.mark.parametrize("dimensions", [2, 7, 30])
def test_the_bound_never_exceeds_the_distance_over_channels(kind, data, dimensions):
    series = shapes.make(data, np.random.default_rng(1), 40, 10, 3)
    bounds, distances = bounds_and_distances(kind, series, dimensions)
    assert (bounds <= distances + 1e-12 * np.abs(series).max()).all()


@every_representation
def test_the_bound_is_tight_on_random_walks(kind):
    walks = np.array([naive.prepare(each) for each in shapes.make("walks", np.random.default_rng(2), 200, 128)])
    bounds, distances = bounds_and_distances(kind, walks, 16)
    # A box holds all the samples that it covers, where the others follow their mean.
    assert bounds.sum() / distances.sum() > (0.6 if kind.name == "boxes" else 0.9)


@pytest.mark.parametrize("kind", [kind for kind in REPRESENTATIONS.values() if issubclass(kind, FixedBasis)])
def test_a_fixed_basis_is_orthonormal_at_any_length_and_size(kind):
    for length, count in [*combinations(range(24, 0, -1), 2), *((n, n) for n in range(1, 24)), (256, 256), (999, 256)]:
        waves = kind.waves(length, count)
        np.testing.assert_allclose(waves.T @ waves, np.eye(count), atol=1e-12)


@pytest.mark.parametrize("length", [1, 2, 7, 12])
def test_the_transforms_are_the_textbook_ones(length):
    series = np.random.default_rng(0).normal(size=length)
    waves = {name: REPRESENTATIONS[name].waves for name in ("dct", "dft", "chebyshev")}
    np.testing.assert_allclose(series @ waves["dct"](length, length), scipy.fft.dct(series, norm="ortho"))
    best = REPRESENTATIONS["dft-best"].transform(series[None, None])[0, 0]
    np.testing.assert_allclose(series @ waves["dft"](length, length), best)
    cubics, time = waves["chebyshev"](length, min(4, length)), np.linspace(-1, 1, length)
    fitted = np.polynomial.chebyshev.chebval(time, np.polynomial.chebyshev.chebfit(time, series, min(3, length - 1)))
    np.testing.assert_allclose(series @ cubics @ cubics.T, fitted)


def test_adaptive_representations_keep_what_fixed_ones_miss():
    rng, time = np.random.default_rng(4), np.arange(128)
    bursts = (np.abs(time - rng.integers(128, size=(100, 1))) < 2) * rng.normal(size=(100, 1))
    tones = np.cos(2 * np.pi * rng.integers(20, 60, size=(100, 1)) * time / 128 + rng.random((100, 1)))
    for series, adaptive, fixed in [(bursts, "apca", "paa"), (tones, "dft-best", "dft")]:
        for name, least, most in [(adaptive, 0.97, 1), (fixed, 0, 0.6)]:
            bounds, distances = bounds_and_distances(REPRESENTATIONS[name], series[:, :, None], 8)
            assert least <= bounds.sum() / distances.sum() <= most


def test_the_boxes_of_a_short_path_are_the_least_in_volume():
    path = np.random.default_rng(5).normal(size=(14, 2)).cumsum(axis=0)

    def volume(cuts):
        sides = [np.ptp(path[a : b + 1], axis=0) / np.ptp(path, axis=0).max() + 0.01 for a, b in pairwise(cuts)]
        return np.prod(sides, axis=1) @ np.diff(cuts)

    covers = cover_paths(path, np.array([14]), 2, 4)
    least = min(volume([0, *inner, 13]) for inner in combinations(range(1, 13), 3))
    assert volume([*covers.spans[:, 0], 13]) == pytest.approx(least)


def test_uneven_paa_segments_count_by_their_true_size():
    paa = REPRESENTATIONS["paa"].fit(np.zeros((1, 1, 5)), 2)
    bounds = paa.lower_bounds(np.zeros((1, 5)), np.array([[0, 0, 0, 1, 1], [0, 0, 0, 0, 10.0]]))
    np.testing.assert_allclose(bounds[0], [2**0.5, 50**0.5])


def test_sax_breakpoints_are_the_published_ones():
    np.testing.assert_allclose(gaussian_breakpoints(3), [-0.43, 0.43], atol=0.005)
    np.testing.assert_allclose(gaussian_breakpoints(4), [-0.67, 0, 0.67], atol=0.005)


def test_auto_follows_the_data():
    rng = np.random.default_rng(3)
    fast_waves = rng.normal(size=(600, 4)) @ np.sin(np.outer([1.1, 1.7, 2.3, 2.9], np.arange(64)))
    assert best_pruning(fast_waves[:, None], 4).name == "svd"
    # Too few to learn 64 eigenwaves from, while 64 segment means hold everything.
    steps = rng.normal(size=(80, 64)).repeat(4, axis=1)
    assert best_pruning(steps[:, None], 64).name == "paa"
