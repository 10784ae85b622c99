"""The real data that some tests use. It lies beside the checkout, and those tests skip without it."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="no real data in ../shared/data")
