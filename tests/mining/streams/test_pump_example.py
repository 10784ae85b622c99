import os
import subprocess
import sys
from pathlib import Path

from tests.datasets import DATA, needs_data

ROOT = Path(__file__).resolve().parents[3]


@needs_data
def test_the_manual_shows_what_the_example_prints(server, server_directory):
    command = [
        sys.executable,
        ROOT / "examples" / "pump_sketch.py",
        DATA / "csv_exports" / "skab_valve1_0_semicolon.csv",
    ]
    environment = os.environ | {"LOOKALIKE_DATA_DIR": str(server_directory)}
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert f"```text\n{printed}```" in (ROOT / "docs" / "sketches.md").read_text(encoding="utf-8"), printed
