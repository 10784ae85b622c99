"""Joins in a card's tiles. The sweep is the CPU's, with its ties turned round, so that they can be large."""

import time

import numpy as np
import pytest

pytest.importorskip("numba_cuda", reason="numba-cuda is not installed (the gpu extra)")

from lookalike.kernels.devices import Card
from lookalike.kernels.profile import profile_tile
from lookalike.kernels.windows import describe_windows
from lookalike.mining.execution import LocalThreads, Run, StoppedError
from lookalike.mining.profiles import joins

WALK = np.random.default_rng(0).normal(size=20_000).cumsum()


def latest_of_ties(a, b, bands, *, rows, columns, normalize):
    """The tile of the reversed series."""

    def backwards(windows):
        values = windows.values.T[::-1]
        return describe_windows(values, windows.window)

    def turned(span, last):
        return range(last + 1 - span.stop, last + 1 - span.start)

    rows, columns = turned(rows, a.total - 1), turned(columns, b.total - 1)
    bands = [turned(band, b.total - a.total) for band in bands]
    found = profile_tile(backwards(a), backwards(b), bands, rows=rows, columns=columns, normalize=normalize)
    return [
        side._replace(
            distances=side.distances[::-1], indices=np.where(side.indices < 0, -1, total - 1 - side.indices)[::-1]
        )
        for side, total in zip(found, (b.total, a.total), strict=True)
    ]


@pytest.fixture
def run():
    with LocalThreads(1) as threads:
        yield Run(threads)


@pytest.fixture
def install(monkeypatch):
    """Returns the rows of each tile that the card is given."""

    def with_card(always, sweep=latest_of_ties):
        card, calls = Card(always), []
        card._ready_at = 0.0
        monkeypatch.setattr(joins, "current_card", lambda: card)
        monkeypatch.setattr("lookalike.kernels.cuda.profile_tile", lambda *a, **k: calls.append(k) or sweep(*a, **k))
        return calls

    return with_card


@pytest.fixture
def many_tiles(monkeypatch):
    monkeypatch.setattr(joins, "TILE_ROWS", 150)
    monkeypatch.setattr(joins, "TASK_CELLS", 2000)


def joined(run, series, other=None, normalize=True, **options):
    a, b = (None if each is None else describe_windows(each, 16) for each in (series, other))
    return joins.Join(a, b, normalize, **options).finish(run)


def assert_same(found, expected):
    for one, other in (found.of_rows, expected.of_rows), (found.of_columns, expected.of_columns):
        assert one.indices.tolist() == other.indices.tolist()
        np.testing.assert_allclose(one.distances, other.distances, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize(("other", "both_ways"), [(None, True), (np.tile(WALK[:70], 9), True), (WALK[:400], False)])
def test_repeats_go_to_the_earliest_across_tiles(run, install, many_tiles, normalize, other, both_ways):
    series = np.concatenate([np.tile(WALK[:70], 12), WALK[:500], np.zeros(40), 2 * WALK[:300]])
    expected = joined(run, series, other, normalize, both_ways=both_ways)
    calls = install(always=True)
    assert_same(joined(run, series, other, normalize, both_ways=both_ways), expected)
    assert len(calls) > 1
    assert run.watch.card_used


@pytest.mark.parametrize(
    ("series", "normalize", "tiles"), [(WALK[:2000], True, 0), (WALK, True, 1), (WALK.round(), False, 0)]
)
def test_auto_gives_the_card_a_large_join_whole_unless_it_is_full_of_ties(run, install, series, normalize, tiles):
    calls = install(always=False)
    joined(run, series, normalize=normalize)
    assert (len(calls), run.watch.card_used) == (tiles, bool(tiles))


def test_after_a_fault_the_cpu_does_the_cards_tile(run, install, caplog):
    expected = joined(run, WALK)
    install(always=False, sweep=lambda *_, **__: 1 / 0)
    assert_same(joined(run, WALK), expected)
    assert "The GPU failed" in caplog.text
    assert not run.watch.card_used


def test_a_join_on_the_card_stops_at_its_deadline_and_when_told(run, install, many_tiles):
    install(always=True)
    windows = describe_windows(WALK[:4000], 16)
    join = joins.Join(windows, None, True).finish(Run(run.executor, deadline=time.monotonic()), anytime=True)
    assert 0 < join.done < 0.5
    assert (np.maximum(join.of_rows.indices, join.of_columns.indices) >= 0).all()
    run.watch.stop.set()
    with pytest.raises(StoppedError):
        (join := joins.Join(windows, None, True)).finish(run)
    assert join.done < 0.1
