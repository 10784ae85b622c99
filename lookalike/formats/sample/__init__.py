"""The demo's recording: five minutes of ECG, as a WFDB record. CREDIT.md gives its source and licence."""

from pathlib import Path

SAMPLE_FOLDER: Path = Path(__file__).resolve().parent
