import pickle
import sys

import pytest

from lookalike.mining.execution import LocalThreads, Run


class FarThreads(LocalThreads):
    """As strict as workers in other processes: a task goes by name, and shares no memory with its caller."""

    def submit(self, task, /, *arguments):
        assert getattr(sys.modules[task.__module__], task.__name__) is task
        assert not hasattr(task, "signatures")
        return super().submit(task, *pickle.loads(pickle.dumps(arguments)))


@pytest.fixture(scope="session")
def threads():
    with FarThreads(2) as executor:
        yield executor


@pytest.fixture
def run(threads):
    return Run(threads)


@pytest.fixture
def small_tiles(monkeypatch):
    """So that a short series takes many tasks."""
    monkeypatch.setattr("lookalike.mining.profiles.joins.TILE_ROWS", 150)
    for module in "joins", "study", "typical", "farthest", "oddities":
        monkeypatch.setattr(f"lookalike.mining.profiles.{module}.TASK_CELLS", 20_000)


class MemoryStore(dict):
    def find(self, window, normalize):
        return self.get((window, normalize))

    def keep(self, window, normalize, profile):
        self[window, normalize] = profile


@pytest.fixture
def store():
    return MemoryStore()
