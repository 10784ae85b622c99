"""What first_schema.dump holds: `write` was run by the code of commit dd86df0, then PostgreSQL 15's pg_dump."""

import numpy as np


def numbers(seed, *shape, dtype=np.float64):
    """The same bits on any machine and under any numpy."""
    counts = np.arange(np.prod(shape), dtype=np.int64) + 1000 * seed
    return (counts**2 % 251 / 8 + counts % 7).reshape(shape).astype(dtype)


def write(client):
    plain = client.create_collection("plain", 16)
    metadata = [{"lot": row % 3, "name": "Zoë", "nested": {"tags": [row, None, True]}} for row in range(40)]
    plain.upsert(numbers(1, 40, 16, dtype=np.float32), [f"s{row}" for row in range(40)], metadata)
    plain.upsert(numbers(2, 3, 16) / 3, ["s1", "ünï/cödé 心", "s5"], {"replaced": True})
    plain.upsert(np.ones((1, 16)), ["flat"], rate=360, start=5, annotations=[[{"offset": 3, "label": "V"}]])
    plain.update_metadata(["s2", "flat"], {"checked": 1.5})
    plain.delete(["s3", "s4"])

    leads = client.create_collection("leads", 12, channels=["I", "II"], normalize=False, representation="dft")
    leads.upsert(numbers(3, 20, 12, 2) + 1e8, range(20))
    sloping = client.create_collection("sloping", 10, detrend=True, representation="paa", dimensions=5)
    sloping.upsert(numbers(4, 9, 10), range(9))
    client.create_collection("toasted", 2500).upsert(numbers(5, 2, 2500), ["a", "b"])
    client.create_collection("empty", 4)
    client.create_collection("dropped", 4).upsert(numbers(6, 2, 4), ["a", "b"])
    client.drop_collection("dropped")

    recordings = client.create_collection("recordings", max_gap=5)
    marks = [{"offset": 10, "label": "N"}, {"offset": 900, "length": 300, "label": "AFIB", "metadata": {"by": "me"}}]
    recordings.append("ecg", numbers(7, 1500, 2, dtype=np.float32), channels=["II", "V5"], rate=360, start=1.7e9)
    recordings.append("ecg", numbers(8, 700, 2) / 3, annotations=marks)
    recordings.update_metadata(["ecg"], {"patient": 7})
    gappy = numbers(9, 1200)
    gappy[500:520] = np.nan
    recordings.upsert([gappy, numbers(10, 1), numbers(11, 60)], ["gappy", "one sample", "deleted"])
    recordings.append("timed", numbers(12, 1100), timestamps=np.arange(1100) / 4 + 100 * (np.arange(1100) > 300))
    recordings.annotate("timed", [{"offset": 1050, "label": "late"}])
    recordings.delete(["deleted"])
    client.create_collection("paths", channels=2, normalize=False).upsert(
        [numbers(13, 30, 2), numbers(14, 45, 2)], [1, 2]
    )
