import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.datasets import DATA, needs_data

ROOT = Path(__file__).resolve().parents[1]


@needs_data
@pytest.mark.parametrize(
    ("example", "data", "page"),
    [("pump_sketch.py", "csv_exports/skab_valve1_0_semicolon.csv", "sketches.md"), ("profiles.py", "", "profiles.md")],
)
def test_the_manual_shows_what_an_example_prints(server, server_directory, example, data, page):
    command = [sys.executable, ROOT / "examples" / example, DATA / data]
    environment = os.environ | {"LOOKALIKE_DATA_DIR": str(server_directory)}
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert f"```text\n{printed}```" in (ROOT / "docs" / page).read_text(encoding="utf-8"), printed
