import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from tests.kernels.cuda import simulator


@pytest.fixture(scope="session")
def simulator_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), simulator.start) as process:
        yield process


@pytest.fixture
def constants():
    """Module constants to replace in the simulator, so that small inputs span several blocks."""
    return {"dtw.SOLO_BLOCK_THREADS": 4, "dtw.TEAM_SIZES": (1,)}


@pytest.fixture
def simulate(simulator_process, constants):
    """`simulate(function, ...)` returns `function(...)` as run in the CUDA simulator."""

    def run(function, *arguments, **options):
        return simulator_process.submit(simulator.call, constants, function, arguments, options).result()

    return run
