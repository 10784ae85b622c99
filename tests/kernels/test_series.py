import subprocess
import sys

import numpy as np
import pytest

from lookalike.index.space import Space
from lookalike.kernels.threads import spread
from tests import naive, shapes


def prepared(values, normalize=True, detrend=False):
    return Space(*values.shape, normalize, detrend, "auto", 1).prepare(values[None])[0].T


@pytest.mark.parametrize("kind", shapes.KINDS)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e8), (1e-300, 0), (1e80, 0)])
def test_normalising_equals_the_naive_way(kind, scale, offset):
    for values in shapes.make(kind, np.random.default_rng(0), 10, 37, 2) * scale + offset:
        np.testing.assert_allclose(prepared(values), naive.prepare(values), atol=1e-12)


@pytest.mark.parametrize("normalize", [True, False])
def test_detrending_equals_the_naive_way(normalize):
    for values in shapes.make("walks", np.random.default_rng(1), 10, 50, 2) + 1e6:
        np.testing.assert_allclose(
            prepared(values, normalize, True), naive.prepare(values, normalize, True), atol=1e-10
        )


@pytest.mark.parametrize("length", [1, 2, 7, 1000])
@pytest.mark.parametrize("offset", [0, 0.3, -1e8])
def test_a_straight_line_detrends_to_flat(length, offset):
    assert not prepared(offset + 0.1 * np.arange(length)[:, None], detrend=True).any()


def test_flat_has_no_tolerance():
    assert not prepared(np.full((3, 1), 0.1)).any()
    assert prepared(np.array([[1.0], [np.nextafter(1, 2)]])).ravel().tolist() == [-1, 1]


def test_spread_nests_keeps_order_and_raises():
    assert spread(lambda a: spread(lambda b: (a, b), range(3)), range(20)) == [
        [(a, b) for b in range(3)] for a in range(20)
    ]
    with pytest.raises(ZeroDivisionError):
        spread(lambda a: 1 / (a - 7), range(20))


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("lookalike", "numpy pydantic grpc numba"),
        ("lookalike.kernels.search", "pydantic psycopg fastapi grpc"),
        ("lookalike.cli.main", "numpy pydantic grpc numba psycopg"),
    ],
)
def test_importing_loads_nothing_it_does_not_need(module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not set(absent.split()) & set(loaded.split())
