"""What matrix profiles find in public data that has known answers, with nothing tuned to it.

    python examples/profiles.py DATA

DATA holds the folders `matrix_profile`, `nab`, `ucr_anomaly` and `segmentation`; docs/profiles.md credits them.
A server must be running.
"""

import json
import sys
import uuid
from pathlib import Path

import numpy as np
import pandas as pd

import lookalike


def songs(series: lookalike.Collection, data: Path) -> None:
    for name in ("queen", "vanilla_ice"):
        series.append(name, np.loadtxt(data / "matrix_profile" / f"mfcc_{name}.csv"))
    shared = series.compare("queen", "vanilla_ice", window=500).result().conserved[0]
    print(f"The two songs share a bass line at {shared.offset} and {shared.neighbour.offset}")


def nab(series: lookalike.Collection, data: Path) -> None:
    labelled = json.loads((data / "nab" / "combined_windows.json").read_text())
    tables = {name: pd.read_csv(data / "nab" / name, parse_dates=["timestamp"]) for name in labelled}
    for name, table in tables.items():
        series.append(name, table["value"].to_numpy())
    for window, normalize in ((48, True), (48, False), (48, None), (None, None)):
        missed = []
        for name, anomalies in labelled.items():
            times = tables[name]["timestamp"]
            found = series.discords(name, window, 5, normalize=normalize).result()
            spans = [(times[each.offset], times[each.offset + each.length - 1]) for each in found]
            for start, stop in (map(pd.Timestamp, anomaly) for anomaly in anomalies):
                if not any(first <= stop and last >= start for first, last in spans):
                    missed.append("_".join(Path(name).stem.split("_")[:2]))
            if "taxi" in name and not window:
                days = sorted({f"{first + (last - first) / 2:%Y-%m-%d}" for first, last in spans})
        kind, total = {True: "by shape", False: "by level", None: "both"}[normalize], sum(map(len, labelled.values()))
        misses = ", ".join(f"{missed.count(name)} in {name}" for name in dict.fromkeys(missed)) or "none"
        print(f"NAB, window {window or 'chosen'}, {kind}: {total - len(missed)} of {total}; missed {misses}")
    print("The taxi discords are centred on", ", ".join(days))


def ucr_anomalies(series: lookalike.Collection, data: Path) -> None:
    for path in sorted((data / "ucr_anomaly").iterdir()):
        number, *_, start, stop = path.name.split(".")[0].split("_")
        series.append(number, np.loadtxt(path))
        for window in (None, 100):
            found = series.discords(number, window, 1, normalize=True).result()
            hit = int(start) - found.window < found[0].offset <= int(stop)
            print(f"UCR anomaly {number}, window {found.window}: {'hit' if hit else 'missed'}, at {found[0].offset}")


def changes(series: lookalike.Collection, data: Path) -> None:
    for path in sorted((data / "segmentation" / "floss").iterdir()):
        name, *_, change = path.name.split(".")[0].split("_")
        series.append(name, np.loadtxt(path))
        print(f"{name} changes at {change}; found {series.regimes(name).result().boundaries[0]}")


if __name__ == "__main__":
    with lookalike.connect() as db:
        collection = db.create_collection(f"profiles-{uuid.uuid4().hex[:8]}")
        try:
            for show in (songs, nab, ucr_anomalies, changes):
                show(collection, Path(sys.argv[1]))
        finally:
            db.drop_collection(collection.name)
