import pytest

from lookalike.mining.execution import LocalThreads, Run


@pytest.fixture
def run():
    with LocalThreads(2) as threads:
        yield Run(threads)
