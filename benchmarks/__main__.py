"""Time Lookalike beside its peers, check every answer, and print the tables of docs/speed.md."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

_SLOW_BLAS_VARIABLES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def main() -> None:
    if any([os.environ.pop(name, None) for name in _SLOW_BLAS_VARIABLES]):  # noqa: C419
        os.execv(sys.executable, [sys.executable, "-m", "benchmarks", *sys.argv[1:]])
    from benchmarks import loading, pgvector_search, whole_series
    from benchmarks.harness import Setup, describe_machine, print_table

    suites = {"search": whole_series.run, "load": loading.run, "pgvector": pgvector_search.run}
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(suites)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every collection")
    parser.add_argument(
        "--mitdb",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "shared" / "data" / "mitdb",
        help="a folder of MIT-BIH Arrhythmia records; without one, the ECG rows are left out",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(suites):
        parser.error(f"unknown suite {unknown.pop()}")
    print(describe_machine())
    for name in arguments.suites or suites:
        with tempfile.TemporaryDirectory(prefix="lookalike-benchmark-") as folder:
            print_table(suites[name](Setup(Path(folder), arguments.scale, arguments.mitdb)))


main()
