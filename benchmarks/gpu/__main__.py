"""Check and time the GPU kernels on a real card. STUMPY and PyTorch are timed too where they import."""

import argparse
import os
import sys
from importlib import metadata
from pathlib import Path

import numpy as np
from numba import config

from benchmarks.gpu import checks, choice, crossover, distances, profiles
from lookalike.kernels.cuda import card_name

SECTIONS = {
    "checks": checks.run,
    "dtw": distances.run_dtw,
    "verification": distances.run_verification,
    "profile": profiles.run,
    "stumpy": profiles.run_beside_stumpy,
    "crossover": crossover.run,
    "choice": choice.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="sections to run")
    parser.add_argument("--recording", type=Path, help="a .npy series to profile as well")
    options = parser.parse_args()
    if config.ENABLE_CUDASIM or card_name() is None:
        sys.exit("This benchmark needs an NVIDIA GPU and its driver.")

    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numpy", "numba", "numba-cuda"))
    print(f"{card_name()}; {os.cpu_count()} CPU cores; {versions}")
    for section in options.only:
        SECTIONS[section]()
    if options.recording:
        profiles.run_on_recording(np.load(options.recording))


if __name__ == "__main__":
    main()
