import pytest

from lookalike.mining.execution import LocalThreads, Run


@pytest.fixture(scope="session")
def threads():
    with LocalThreads(2) as executor:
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
