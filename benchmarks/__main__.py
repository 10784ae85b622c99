"""Time Lookalike beside its peers, check every answer, and print the tables of docs/speed.md."""

import argparse
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

_SLOW_BLAS_VARIABLES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
# Imported when they are run, so that a suite needs only its own peers.
_SUITES = {
    "search": "whole_series",
    "load": "loading",
    "ingest": "ingest",
    "pgvector": "pgvector_search",
    "match": "matching",
    "dtw": "dtw",
    "profiles": "profiles",
    "cluster": "clustering",
    "cluster-quality": "cluster_quality",
    "dask": "cluster",
    "sketches": "sketches",
    "streams": "streams",
    "representations": "representations",
    "tightness": "tightness",
    "crowd": "crowd",
    "corners": "corners",
    "workbench": "workbench",
    "accuracy": "accuracy",
}


def main() -> None:
    if any([os.environ.pop(name, None) for name in _SLOW_BLAS_VARIABLES]):  # noqa: C419
        os.execv(sys.executable, [sys.executable, "-m", "benchmarks", *sys.argv[1:]])
    from benchmarks.harness import SPEED_HEADINGS, Setup, describe_machine, print_table

    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(_SUITES)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every collection")
    parser.add_argument(
        "--mitdb",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "shared" / "data" / "mitdb",
        help="a folder of MIT-BIH Arrhythmia records; without one, the ECG rows are left out",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(_SUITES):
        parser.error(f"unknown suite {unknown.pop()}")
    print(describe_machine())
    for name in arguments.suites or _SUITES:
        suite = import_module(f"benchmarks.{_SUITES[name]}")
        with tempfile.TemporaryDirectory(prefix="lookalike-benchmark-") as folder:
            rows = suite.run(Setup(Path(folder), arguments.scale, arguments.mitdb))
            print_table(rows, getattr(suite, "HEADINGS", SPEED_HEADINGS))


main()
