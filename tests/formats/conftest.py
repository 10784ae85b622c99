import pytest

from lookalike.formats import spool, text
from lookalike.formats.tables import ordering
from tests.formats.reading import read


@pytest.fixture
def saved(tmp_path):
    def save(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / name, **options)

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    """A few hundred rows then take the paths of a file that is larger than memory."""
    monkeypatch.setattr(text, "BLOCK_BYTES", 1024)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 0)
    monkeypatch.setattr(ordering, "RUN_BYTES", 4096)
    monkeypatch.setattr("lookalike.formats.pieces.BLOCK_BYTES", 1024)
