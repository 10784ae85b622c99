"""Every method against the window's exact AᵀA."""

import numpy as np
import pytest

from lookalike.mining import streams
from lookalike.mining.streams.summaries.directions import shrink
from lookalike.model.stream_options import SketchOptions
from tests.feeding import fed_in_pieces

DETERMINISTIC, SAMPLERS = ["lm-fd", "di-fd", "ds-fd"], ["swr", "swor"]
WINDOWS = [(method, timed) for method in DETERMINISTIC + SAMPLERS for timed in (False, True)]
WINDOWS.remove(("di-fd", True))
STREAMS = ["equal", "ratio 300", "ratio 90,000", "zeros and gaps", "bursts", "fading", "turning"]


def rows_of(kind, count, columns, seed=0):
    """The main direction moves on every few hundred rows, so rows kept too long or dropped too soon both show."""
    rng, at = np.random.default_rng(seed), np.arange(count)
    rows = rng.normal(size=(count, columns)) / np.arange(1, columns + 1) ** 0.5
    rows[at, at // 450 % columns] += 1000 if kind == "turning" else 3
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    energies = {
        "ratio 300": 300 ** rng.random(count),
        "ratio 90,000": 90_000 ** rng.random(count),
        "zeros and gaps": np.where(at % 5000 > 2800, 0, rng.choice([0, 1, 50, np.nan], count)),
        "bursts": np.where(at % 3100 < 150, 90_000, 1) * np.where(at == 900, 1e18, 1),
        "fading": np.logspace(20, -20, count),
    }
    return rows * np.sqrt(energies.get(kind, np.ones(count)))[:, None]


def times_of(count):
    """Bursts of rows, some with one time, and two long silences."""
    steps = np.random.default_rng(1).exponential(size=count) * np.where(np.arange(count) % 1500 < 600, 0.01, 1.6)
    steps[[count // 2, count - 300]] = 1500, 5000
    return 1.7e9 + steps.cumsum().round(2)


def errors(options, rows, times=None, step=211):
    """As shares of the window's energy."""
    sketch, found = streams.start(options, rows.shape[1], 37), []
    for stop in range(step, len(rows), step):
        sketch.feed(rows[stop - step : stop], None if times is None else times[stop - step : stop])
        inside = slice(-options.last, None) if options.last else times[:stop] > times[stop - 1] - options.last_seconds
        window, matrix = np.nan_to_num(rows[:stop][inside]), sketch.state().matrix
        error = np.abs(np.linalg.eigvalsh(window.T @ window - matrix.T @ matrix)).max()
        found.append(error and error / np.square(window).sum())
    return np.array(found)


@pytest.mark.parametrize(("method", "timed"), WINDOWS)
@pytest.mark.parametrize("kind", STREAMS)
@pytest.mark.parametrize(("columns", "epsilon"), [(6, 0.1), (30, 0.2)])
def test_error_is_within_epsilon(method, timed, kind, columns, epsilon):
    window = {"last_seconds": 2000} if timed else {"last": 2000}
    options = SketchOptions(method=method, epsilon=epsilon, **window)
    found = errors(options, rows_of(kind, 7000, columns), times_of(7000))
    if method in DETERMINISTIC:
        assert found.max() <= epsilon
    else:
        assert np.mean(found <= epsilon) >= 0.9
        assert found.max() <= 1.5 * epsilon


@pytest.mark.parametrize("method", DETERMINISTIC)
@pytest.mark.parametrize("last", [1, 7, 64, 300])
def test_short_windows_are_within_epsilon(method, last):
    assert (
        errors(SketchOptions(method=method, epsilon=0.3, last=last), rows_of("turning", 1500, 3), step=7).max() <= 0.3
    )


@pytest.mark.parametrize("method", SAMPLERS)
def test_samplers_are_unbiased_and_draw_real_rows(method):
    rows = rows_of("ratio 300", 1500, 4)
    window, grams = rows[-1000:], []
    for seed in range(200):
        sketch = streams.start(SketchOptions(method=method, epsilon=0.2, last=1000, seed=seed), 4)
        sketch.feed(rows)
        grams.append((matrix := sketch.state().matrix).T @ matrix)
    assert np.linalg.norm(np.mean(grams, axis=0) - window.T @ window, 2) < 0.02 * np.square(window).sum()
    units = [each / np.linalg.norm(each, axis=1, keepdims=True) for each in (matrix, window)]
    np.testing.assert_allclose((units[0] @ units[1].T).max(axis=1), 1)


@pytest.mark.parametrize("shape", [(300, 70), (70, 300), (30, 12), (9, 40)])
@pytest.mark.parametrize("decay", [0, 0.5, 1, 3, 30])
@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_a_shrink_takes_away_no_more_than_its_bound(shape, decay, scale):
    rng = np.random.default_rng(0)
    for rows in rng.normal(size=shape) / np.arange(1.0, shape[1] + 1) ** decay, np.eye(*shape), np.ones(shape):
        shrunk = shrink(rows * scale, 8) / scale
        lost, rounding = np.linalg.eigvalsh(rows.T @ rows - shrunk.T @ shrunk), 1e-12 * np.square(rows).sum()
        assert len(shrunk) <= 8
        assert -rounding <= lost[0] <= lost[-1] <= lost.sum() / 9 + rounding


@pytest.mark.parametrize(("method", "timed"), WINDOWS)
def test_any_split_gives_the_same_sketch(method, timed):
    rows, times = rows_of("bursts", 5000, 30).astype(np.float32), times_of(10_000)[:5000]
    options = SketchOptions(method=method, epsilon=0.2, **{"last_seconds" if timed else "last": 3000})
    whole = streams.start(options, 30)
    whole.feed(rows, times)
    state = fed_in_pieces(options, rows, 0, times, between=lambda monitor: monitor.state())[0].state()
    np.testing.assert_allclose(state.matrix, whole.state().matrix, rtol=1e-9, atol=1e-9)
    assert state.bytes == whole.state().bytes


@pytest.mark.parametrize("method", DETERMINISTIC + SAMPLERS)
def test_memory_grows_with_the_logarithm_of_the_window(method):
    rows, sizes = np.random.default_rng(0).normal(size=(100_000, 4)), []
    for last in 1000, 10_000, 100_000:
        sketch = streams.start(SketchOptions(method=method, epsilon=0.25, last=last), 4)
        sketch.feed(rows[: 3 * last])
        sizes.append(sketch.state().bytes)
    assert sizes[2] < 2.5 * sizes[0]
