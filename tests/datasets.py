"""The real data that some tests use. It lies beside the checkout, and those tests skip without it."""

import csv
from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="no real data in ../shared/data")


def ucr_sets():
    return sorted(path.name.removesuffix("_TRAIN.tsv.gz") for path in (DATA / "ucr").glob("*_TRAIN.tsv.gz"))


def ucr_set(name):
    """The training and the test table. Each row begins with its label."""
    return [np.loadtxt(DATA / "ucr" / f"{name}_{part}.tsv.gz") for part in ("TRAIN", "TEST")]


def ucr_published(name, column):
    with (DATA / "ucr" / "DataSummary.csv").open(encoding="utf-8-sig") as file:
        return next(row[column] for row in csv.DictReader(file) if row["Name"] == name)
