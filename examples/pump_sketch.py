"""Watch a water pump's sensors with a sketch, and score its events against the labels.

    python examples/pump_sketch.py valve1/0.csv

The file is one of the Skoltech Anomaly Benchmark's (Katser and Kozitsin, 2020). A server must be running.
As in that benchmark, the first 400 rows are taken to be healthy. Half are the reference, the threshold is
calibrated on the other half, and the rest of the file arrives live. The labels are read only to score the events.
"""

import sys
import uuid

import numpy as np
import pandas as pd

import lookalike

HEALTHY = 400
ROWS_AN_APPEND = 10


def main(path: str) -> None:
    table = pd.read_csv(path, sep=";", index_col="datetime", parse_dates=True)
    sensors = table.drop(columns=["anomaly", "changepoint"])
    values, times = sensors.to_numpy(), sensors.index.to_numpy()

    with lookalike.connect() as db:
        plant = db.create_collection(f"pump-{uuid.uuid4().hex[:8]}")
        try:
            plant.append("pump", values[:HEALTHY], timestamps=times[:HEALTHY], channels=list(sensors.columns))
            options = {"last": HEALTHY // 2, "reference": HEALTHY // 2}
            threshold = plant.backtest("pump", sketch=options).result().threshold
            sketch = plant.create_sketch("pump", threshold=threshold, **options)
            for start in range(HEALTHY, len(values), ROWS_AN_APPEND):
                rows = slice(start, start + ROWS_AN_APPEND)
                plant.append("pump", values[rows], timestamps=times[rows])
            events = list(sketch.events())
        finally:
            db.drop_collection(plant.name)

    faulty = table["anomaly"].to_numpy() == 1
    print(f"Threshold {threshold:.2f}")
    for event in events:
        verdict = "in a fault" if faulty[event.offset] else "false alarm"
        print(f"Row {event.offset}: score {event.score:.2f}, {verdict}; moved: {', '.join(event.channels)}")
    for start, stop in np.flatnonzero(np.diff(faulty, prepend=False, append=False)).reshape(-1, 2):
        caught = [event.offset for event in events if start <= event.offset < stop]
        delay = caught and (times[caught[0]] - times[start]) / np.timedelta64(1, "s")
        print(f"Fault in rows {start} to {stop - 1}: {f'delay {delay:.0f} s' if caught else 'missed'}")
    false_alarms = sum(not faulty[event.offset] for event in events)
    print(f"False alarms: {false_alarms} in {np.count_nonzero(~faulty[HEALTHY:])} healthy rows")


if __name__ == "__main__":
    main(sys.argv[1])
