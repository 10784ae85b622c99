"""Checkpoints that earlier releases saved still load. Never write one of these files again: add another."""

from pathlib import Path

import numpy as np
import pytest

from lookalike.mining import streams
from lookalike.model.stream_options import LiveProfileOptions, SketchOptions, WatchOptions
from lookalike.storage.archives import unpack_arrays

FOLDER = Path(__file__).with_name("checkpoints")
SAVED_AT = 300

# No generator of random numbers, whose stream a library may change.
_STEPS = np.arange(600)
VALUES = np.sin(_STEPS[:, None] / [3, 3.1]) + (_STEPS[:, None] ** 2 * [37, 53] % 101) / 1000
VALUES[100:112] = VALUES[294:306] = np.linspace(0, 4, 12)[:, None]
VALUES[450:470, 1] = 9 - VALUES[450:470, 0] ** 2

OPTIONS = {
    "watch": WatchOptions(query=VALUES[100:112], max_distance=0.5, metric="dtw"),
    "profile": LiveProfileOptions(window=12, history=250, threshold=2),
    **{
        method: SketchOptions(last=400, method=method, epsilon=0.25, reference=80, threshold=5)
        for method in ("lm-fd", "di-fd", "ds-fd", "swr", "swor")
    },
}


@pytest.mark.parametrize("name", OPTIONS)
def test_a_frozen_checkpoint_goes_on_as_if_it_had_never_stopped(name):
    unbroken = streams.start(OPTIONS[name], 2)
    expected = [each for each in unbroken.feed(VALUES) if each.raised_at > SAVED_AT]
    resumed = streams.load(unpack_arrays((FOLDER / f"{name}-1.npz").read_bytes()))
    alarms = resumed.feed(VALUES[resumed.position :])
    assert expected
    assert [each._replace(score=pytest.approx(each.score, abs=1e-6)) for each in expected] == alarms
    state, truth = resumed.state(), unbroken.state()
    if name == "profile":
        np.testing.assert_allclose(state.distances, truth.distances, atol=1e-5)
    elif name != "watch":
        np.testing.assert_allclose(state.matrix.T @ state.matrix, truth.matrix.T @ truth.matrix, rtol=1e-6)
