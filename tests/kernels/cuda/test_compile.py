"""The simulator runs kernels as Python. These tests show that they also compile for an H100."""

from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("numba_cuda", reason="numba-cuda is not installed (the gpu extra)")

from numba import cuda, typeof

from lookalike.kernels.cuda import distances, dtw_kernel, euclidean, profile_kernel, profile_piece, scaling

HOPPER = (9, 0)


@pytest.fixture
def ptx(monkeypatch):
    # numba-cuda asks the card which target to compile a device function for.
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: SimpleNamespace(compute_capability=HOPPER))

    def compile_for(kernel, *arguments):
        code, _ = cuda.compile_ptx(kernel.py_func, tuple(map(typeof, arguments)), cc=HOPPER, abi="numba")
        assert ".target sm_90" in code
        return code

    return compile_for


def array(dimensions, dtype=np.float64):
    return np.zeros((2,) * dimensions, dtype)


BATCH = scaling.DeviceBatch(array(2, np.float32), array(2, np.int64), array(3))
PAIRS = array(2, np.int32)
WORK = scaling.Work(BATCH, BATCH, PAIRS, True, array(1))
SIDE = profile_kernel.Side(array(2), array(2), array(3), array(1), array(1, bool), array(1, np.int64), array(1))


@pytest.mark.parametrize(
    ("kernel", "arguments"),
    [
        (scaling.find_scalings, (*BATCH, True)),
        (euclidean.euclidean_pairs, (WORK,)),
        (distances.list_pairs, (PAIRS, 1, 1, True)),
        (distances.mirror_pairs, (PAIRS, array(1), 1, array(1))),
        (profile_kernel.settle, (SIDE, SIDE, True, array(1), array(1))),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_small_kernels_compile(ptx, kernel, arguments):
    assert "st.global" in ptx(kernel, *arguments)


@pytest.mark.parametrize(
    ("kernel", "scratch"),
    [
        (dtw_kernel.dtw_one_channel, [array(1, np.float32)]),
        (dtw_kernel.dtw_channels, [array(1), array(1)]),
    ],
    ids=["float32, one channel", "float64, several"],
)
def test_dtw_compiles_with_its_tile_in_registers(ptx, kernel, scratch):
    code = ptx(kernel, WORK, dtw_kernel.Plan(1, 1, 1, 1.0), *scratch)
    assert ".local" not in code
    assert code.count(f"fma.rn.f{8 * scratch[0].itemsize}") >= dtw_kernel.ROWS * dtw_kernel.COLUMNS


@pytest.mark.parametrize(("channels", "normalize"), [(1, True), (3, False)])
def test_the_profile_sweep_compiles_with_its_tile_in_shared_memory(ptx, channels, normalize):
    kernel = profile_kernel.sweep_kernel(profile_piece.geometry_for(channels), channels, normalize)
    code = ptx(kernel, SIDE, SIDE, array(2, np.int64), True)
    assert "ld.shared" in code
    assert ".local" not in code
