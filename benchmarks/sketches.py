"""Monitors in process: the sketch beside plain Frequent Directions, the live profile beside stumpi, and watches.

`python -m benchmarks.sketches` draws the chart of docs/sketches.md.
"""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import data
from benchmarks.harness import Row, Setup, duration, faster, timed
from lookalike.mining import streams
from lookalike.mining.streams.summaries import METHODS
from lookalike.model.stream_options import CalibrationOptions, LiveProfileOptions, SketchOptions, WatchOptions

CHART = Path(__file__).resolve().parents[1] / "docs" / "sketches.svg"

_ROWS = 200_000
_PEER_ROWS = 10_000
_ROWS_A_FEED = 1000
_HISTORY = 100_000
_APPEND = 100
_APPENDS = 200
_PEER_APPENDS = 10
_CHART_COLUMNS = 64
_CHART_LAST = 50_000
_EPSILONS = (0.4, 0.2, 0.1, 0.05, 0.025)
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7")


class Point(NamedTuple):
    error: float
    rows: float
    microseconds: float


def run(setup: Setup) -> Iterator[Row]:
    streams.warm_up()
    with threadpool_limits(1, "blas"):  # As in the server. At these sizes the peer gains nothing from threads.
        for columns in 8, 64, 256:
            yield from _sketches(drifting_rows(max(int(_ROWS * setup.scale), 2 * _PEER_ROWS), columns))
    for name, values, history in growing_series(setup):
        yield from _live_profile(name, values, history)
        yield from _watches(name, values)


def growing_series(setup: Setup) -> Iterator[tuple[str, np.ndarray, int]]:
    """Each with how many of its samples are history. The rest are for appends."""
    history = int(_HISTORY * setup.scale)
    length = history + _APPEND * _APPENDS
    yield "random walk", np.random.default_rng(0).normal(size=length).cumsum(), history
    if setup.mitdb.is_dir():
        yield "ECG", data.ecg_leads(setup.mitdb)[0][0][:length].astype(np.float64), history


def drifting_rows(count: int, columns: int) -> np.ndarray:
    """Noise whose variance falls off as 1/i, along axes that move on every 20,000 rows, at energies from 1 to 100."""
    rng = np.random.default_rng(0)
    ranks = (np.arange(columns) + np.arange(count)[:, None] // 20_000) % columns + 1
    rows = rng.normal(size=(count, columns)) / np.sqrt(ranks) * 10 ** rng.random((count, 1))
    return rows @ np.linalg.qr(rng.normal(size=(columns, columns)))[0]


def frequent_directions(rows: np.ndarray, keep: int) -> np.ndarray:
    """The fast form, with one SVD for every `keep` rows and no Python for each row. It has no window."""
    sketch = rows[:0]
    for start in range(0, len(rows), keep):
        _, values, directions = np.linalg.svd(np.vstack([sketch, rows[start : start + keep]]), full_matrices=False)
        cut = values[keep] ** 2 if len(values) > keep else 0
        sketch = np.sqrt(values[:keep, None] ** 2 - cut) * directions[:keep]
    return sketch


def sketch_error(rows: np.ndarray, sketch: np.ndarray) -> float:
    return np.linalg.norm(rows.T @ rows - sketch.T @ sketch, 2) / np.square(rows).sum()


def _follow(options: SketchOptions, rows: np.ndarray) -> Point:
    """The worst error and the most space in twenty readings, and the time to feed a row."""
    sketch, seconds, errors, sizes = streams.start(options, rows.shape[1]), 0.0, [], []
    for part in np.array_split(rows, 20):
        started = time.thread_time()
        for start in range(0, len(part), _ROWS_A_FEED):
            sketch.feed(part[start : start + _ROWS_A_FEED])
        seconds += time.thread_time() - started
        state = sketch.state()
        errors.append(sketch_error(rows[: state.position][-options.last :], state.matrix))
        sizes.append(state.bytes)
    assert max(errors) <= options.epsilon or options.method in ("swr", "swor")
    return Point(max(errors), max(sizes) / rows[0].nbytes, 1e6 * seconds / len(rows))


def frequent_directions_seconds(rows: np.ndarray) -> float:
    """For one row, at ε 0.05."""
    started = time.thread_time()
    sketch = frequent_directions(rows[:_PEER_ROWS], 20)
    seconds = (time.thread_time() - started) / _PEER_ROWS
    assert sketch_error(rows[:_PEER_ROWS], sketch) <= 0.05
    return seconds


def _sketches(rows: np.ndarray) -> Iterator[Row]:
    peer = frequent_directions_seconds(rows)
    for last in 10_000, 100_000:
        ours = _follow(SketchOptions(last=last), rows)
        work = f"lm-fd, ε 0.05, last {last:,} of {rows.shape[1]} columns, 1,000 rows, in process"
        yield faster(work, ours.microseconds / 1000, "numpy Frequent Directions", peer * 1000, 5)


class ProfileRace(NamedTuple):
    options: LiveProfileOptions
    saved: dict[str, np.ndarray]  # a monitor that has taken in the history
    pieces: np.ndarray  # the appends
    peer_seconds: float  # stumpi's quickest append
    peer_pieces: int
    peer_distances: np.ndarray  # after so many appends


def race_stumpi(values: np.ndarray, history: int) -> ProfileRace:
    import stumpy

    window, pieces = data.LENGTH, values[history:].reshape(-1, _APPEND)
    options = LiveProfileOptions(window=window)
    options.threshold = streams.calibrate(options, CalibrationOptions(events=10), values[:history]).threshold
    first = streams.start(options, 1)
    first.feed(values[:history])
    begun = first.state(0)

    # Left neighbours play no part in the cost of an update, or in the distances.
    known = np.column_stack([begun.distances, *[begun.indices] * 3]).astype(object)
    peer = stumpy.stumpi(values[:history], window, egress=False, mp=known)
    updates = [timed(lambda piece=piece: list(map(peer.update, piece)))[0] for piece in pieces[:_PEER_APPENDS]]
    return ProfileRace(options, first.save(), pieces, min(updates), _PEER_APPENDS, peer.P_)


def _live_profile(name: str, values: np.ndarray, history: int) -> Iterator[Row]:
    race = race_stumpi(values, history)
    checked, pieces = streams.load(race.saved), race.pieces
    checked.feed(pieces[: race.peer_pieces].ravel())
    np.testing.assert_allclose(checked.state(0).distances, race.peer_distances, atol=1e-4)

    for label, reading, target in ("read at the end", len(pieces), 10), ("read after each", 1, None):
        monitor, started = streams.load(race.saved), time.perf_counter()
        for number, piece in enumerate(pieces, 1):
            monitor.feed(piece)
            if number % reading == 0:
                monitor.state(0)
        ours = (time.perf_counter() - started) / len(pieces)
        work = f"live profile with events, {name}, {history:,} points, appends of {_APPEND}, {label}, in process"
        yield faster(work, ours, "stumpi at its best", race.peer_seconds, target)


def _watches(name: str, values: np.ndarray) -> Iterator[Row]:
    for metric in "euclidean", "dtw":
        options = WatchOptions(query=values[: data.LENGTH], metric=metric)
        options.max_distance, events = streams.calibrate(options, CalibrationOptions(events=20), values)
        for size in 36, 360:
            watch, starts = streams.start(options, 1), range(0, len(values), size)
            started = time.thread_time()
            assert sum(len(watch.feed(values[start : start + size])) for start in starts) == events
            seconds = (time.thread_time() - started) / len(starts)
            yield Row(
                f"watch, {metric}, {name}, query of {data.LENGTH}, feeds of {size}, in process", duration(seconds)
            )


def _panel(curves: dict[str, list[Point]], field: str, title: str, left: int) -> Iterator[str]:
    """One plot of a field against the error, on logarithmic axes."""

    def axis(name: str, start: int, size: int) -> tuple:
        logs = [math.log10(getattr(point, name)) for points in curves.values() for point in points]
        low, high = math.floor(min(logs)), math.ceil(max(logs))
        ticks = [10.0**power for power in range(low, high + 1)]
        return ticks, lambda value: round(start + size * (math.log10(value) - low) / (high - low))

    (x_ticks, x), (y_ticks, y) = axis("error", left, 290), axis(field, 270, -220)
    yield f'<text x="{left}" y="38" font-weight="bold">{title}</text>'
    yield f'<text x="{left + 145}" y="306" text-anchor="middle">worst error seen, ‖AᵀA − BᵀB‖ / energy</text>'
    for tick in x_ticks:
        yield f'<path d="M{x(tick)} 50V270" stroke="#ddd"/>'
        yield f'<text x="{x(tick)}" y="286" text-anchor="middle">{tick:g}</text>'
    for tick in y_ticks:
        yield f'<path d="M{left} {y(tick)}h290" stroke="#ddd"/>'
        yield f'<text x="{left - 6}" y="{y(tick) + 4}" text-anchor="end">{tick:,g}</text>'
    for points, colour in zip(curves.values(), _COLOURS, strict=True):
        places = [(x(point.error), y(getattr(point, field))) for point in points]
        yield f'<polyline points="{" ".join(f"{x},{y}" for x, y in places)}" fill="none" stroke="{colour}"/>'
        yield "".join(f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in places)


def draw_chart() -> None:
    streams.warm_up()
    rows = drifting_rows(2 * _CHART_LAST, _CHART_COLUMNS)
    with threadpool_limits(1, "blas"):
        curves = {
            method: [_follow(SketchOptions(last=_CHART_LAST, method=method, epsilon=each), rows) for each in _EPSILONS]
            for method in METHODS
        }
    for method, points in curves.items():
        print(f"| `{method}` | {' | '.join(f'{value:.3g}' for value in points[_EPSILONS.index(0.05)])} |")
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 750 320" font-family="sans-serif" font-size="12">',
        '<rect width="750" height="320" fill="white"/>',
        *(
            f'<text x="{210 + 75 * place}" y="16" fill="{colour}" font-weight="bold">● {method}</text>'
            for place, (method, colour) in enumerate(zip(curves, _COLOURS, strict=True))
        ),
        *_panel(curves, "rows", "Space, in rows", 65),
        *_panel(curves, "microseconds", "Time for a row, in microseconds", 435),
        "</svg>\n",
    ]
    CHART.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    draw_chart()
