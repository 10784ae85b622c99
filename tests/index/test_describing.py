import numpy as np
import pytest
from scipy.stats import norm

from lookalike.index import describing
from tests import naive


def joined(series):
    return ~np.isnan(series[:-1] + series[1:])


@pytest.mark.parametrize(
    ("name", "series", "dimensions", "coefficients"),
    [
        ("haar", [9, 7, 3, 5], 4, [6, 2, 1, -1]),
        ("haar", [2, 8, 1, 5, 9, 7, 2, 6], 8, [5, -1, 1, 2, -3, -2, 1, -2]),
        ("paa", [0, 0, 0, 0, 10], 2, [0, 5]),
        ("pla", [0, 2, 4, 9, 8, 7], 4, [2, 2, 8, -1]),
        ("pla", [0, 2, 5], 3, [1, 2, 5]),
    ],
)
def test_coefficients_are_the_ones_that_people_know(name, series, dimensions, coefficients):
    described = describing.in_fixed_basis(np.array(series, float), name, dimensions)
    np.testing.assert_allclose(described.coefficients, coefficients, atol=1e-12)


def test_adaptive_segments_find_steps_and_best_terms_find_tones():
    steps = np.repeat([3.0, -1, 4, 0], [2, 30, 1, 17]) + 1e9
    described = describing.in_adaptive_segments(steps, 8)
    assert (described.positions.tolist(), described.reconstruction.tolist()) == ([2, 32, 33, 50], steps.tolist())
    angles = 2 * np.pi * np.arange(50) / 50
    tones = np.sin(20 * angles) + 2 * np.cos(3 * angles)
    described = describing.in_best_terms(tones, 2)
    assert described.positions.tolist() == [5, 40]
    np.testing.assert_allclose(described.reconstruction, tones, atol=1e-12)


@pytest.mark.parametrize("reduce", [True, False])
@pytest.mark.parametrize(("window", "letters", "alphabet"), [(12, 4, 3), (13, 5, 26), (2, 2, 2)])
def test_sliding_words_equal_the_definition(window, letters, alphabet, reduce):
    series = np.random.default_rng(0).normal(size=400).cumsum() + 1e8
    series[100], series[300:340] = np.nan, series[300]
    breakpoints, expected = norm.ppf(np.arange(1, alphabet) / alphabet), {}
    for offset in range(len(series) - window + 1):
        if not np.isnan(values := series[offset : offset + window]).any():
            shape = naive.prepare(values)[:, 0]
            means = [shape[np.arange(window) * letters // window == n].mean() for n in range(letters)]
            expected[offset] = "".join(chr(97 + int((mean >= breakpoints).sum())) for mean in means)
    kept = {offset: word for offset, word in expected.items() if not reduce or expected.get(offset - 1) != word}
    offsets, words, windows = describing.sliding_words(series, joined(series), window, letters, alphabet, reduce)
    assert (dict(zip(offsets.tolist(), words, strict=True)), windows) == (kept, len(expected))


@pytest.mark.parametrize("offset", [0, 1e8])
@pytest.mark.parametrize("max_error", [0, 0.5, 3, 1e9])
def test_each_segment_is_within_the_error_and_no_two_neighbours_could_merge(max_error, offset):
    series = np.random.default_rng(1).normal(size=300).cumsum() + offset
    series[[50, 52, 299]] = np.nan

    def fit(start, stop):
        time, values = np.arange(stop - start), series[start:stop] - offset
        line = np.polyval(np.polyfit(time, values, min(1, stop - start - 1)), time)
        return line + offset, np.linalg.norm(line - values)

    lines = describing.bottom_up(series, joined(series), max_error)
    assert (np.isnan(lines.reconstruction) == np.isnan(series)).all()
    stop_of = dict(zip(lines.starts.tolist(), lines.stops.tolist(), strict=True))
    for start, stop in stop_of.items():
        line, error = fit(start, stop)
        np.testing.assert_allclose(lines.reconstruction[start:stop], line, rtol=1e-15, atol=1e-9)
        assert error <= max_error + 1e-9
        assert stop not in stop_of or fit(start, stop_of[stop])[1] > max_error


def test_segments_break_exactly_at_steps():
    series = np.concatenate([np.arange(7.0), 50 - 2 * np.arange(10.0), np.full(6, -9.0)])
    lines = describing.bottom_up(series, joined(series), 1e-6)
    np.testing.assert_allclose(lines[:4], [[0, 7, 17], [7, 17, 23], [0, 50, -9], [1, -2, 0]], atol=1e-9)
