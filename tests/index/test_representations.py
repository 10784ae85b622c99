from typing import get_args

import numpy as np
import pytest

from lookalike.index.pruning import all_distances, best_pruning, lower_bounds
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.representations.sax import gaussian_breakpoints
from lookalike.model.collections import RepresentationName
from tests import naive, shapes

every_representation = pytest.mark.parametrize("kind", REPRESENTATIONS.values(), ids=REPRESENTATIONS)


def bounds_and_distances(kind, series, dimensions):
    """Fitted on one half, and tried on the other."""
    sample, others = np.split(series.mT.copy(), 2)
    rows = others.reshape(len(others), -1)
    return lower_bounds(kind.fit(sample, dimensions), rows, rows), all_distances(rows, rows)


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
    assert bounds.sum() / distances.sum() > 0.9


def test_uneven_paa_segments_count_by_their_true_size():
    paa = REPRESENTATIONS["paa"].fit(np.zeros((1, 1, 5)), 2)
    bounds = lower_bounds(paa, np.zeros((1, 5)), np.array([[0, 0, 0, 1, 1], [0, 0, 0, 0, 10.0]]))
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
