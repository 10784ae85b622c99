"""How often `classify` names a MIT-BIH beat's class, with the beat's own patient left out.

A cell is sensitivity / precision. Each class is sampled by itself, so precision weighs a sampled beat by
the number of beats that it stands for.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

import lookalike
from benchmarks.data import LENGTH, five_percent
from benchmarks.harness import Setup, serving, wait_for_trees
from lookalike.formats.beats import cut_beats
from lookalike.formats.wfdb_records import Record, find_records

_LEAD = "MLII"
_VOTERS = 5
_BEATS_A_CLASS = 200
# Rarer classes count towards precision and the total, but get no row.
_FEWEST_SHOWN = 50
_OFF_CENTRE = 10
# How far `align` may slide each way.
_SLACK = 20

HEADINGS = (
    "Class",
    "Beats",
    "Records",
    "Sampled",
    "Beats, Euclidean",
    "Beats, DTW",
    f"{_OFF_CENTRE} off centre",
    f"{_OFF_CENTRE} off centre, `align`",
    "Matches, Euclidean",
    "Matches, DTW",
)


class Beat(NamedTuple):
    id: str
    record: str
    sample: int
    label: str
    off_centre: np.ndarray  # With `_SLACK` more samples at each end.


def run(setup: Setup) -> Iterator[list[str]]:
    if not setup.mitdb.is_dir():
        return
    records = [record for record in find_records([setup.mitdb]) if record.has(_LEAD)]
    every = [beat for record in records for beat in _beats_of(record)]
    sample = _sampled(every, max(1, int(_BEATS_A_CLASS * setup.scale)))
    with serving(setup.folder) as server:
        methods = _methods(*_store(server.grpc, records))
        votes = [np.array([method(beat).label for beat in sample], object) for method in methods]

    labels = np.array([beat.label for beat in sample], object)
    sizes, sampled = Counter(beat.label for beat in every), Counter(labels)
    weights = np.array([sizes[label] / sampled[label] for label in labels])

    def share(right: np.ndarray, among: np.ndarray) -> str:
        return f"{np.average(right[among], weights=weights[among]):.0%}" if among.any() else "–"

    for label, size in sizes.most_common():
        if size >= _FEWEST_SHOWN:
            holders = len({beat.record for beat in every if beat.label == label})
            cells = [
                f"{share(vote == label, labels == label)} / {share(labels == label, vote == label)}" for vote in votes
            ]
            yield [label, f"{size:,}", str(holders), str(sampled[label]), *cells]
    totals = [f"{np.average(vote == labels, weights=weights):.0%}" for vote in votes]
    yield ["all, share right", f"{len(every):,}", str(len(records)), f"{len(sample):,}", *totals]


def _beats_of(record: Record) -> Iterator[Beat]:
    wide = cut_beats(record, _LEAD, LENGTH + 2 * (_SLACK + _OFF_CENTRE))
    for id, values, row in zip(wide.ids, wide.values, wide.metadata, strict=True):
        yield Beat(id, row["record"], row["sample"], row["label"], values[2 * _OFF_CENTRE :])


def _sampled(beats: list[Beat], most: int) -> list[Beat]:
    classes: dict[str, list[Beat]] = {}
    for position in np.random.default_rng(5).permutation(len(beats)):
        classes.setdefault(beats[position].label, []).append(beats[position])
    return [beat for members in classes.values() for beat in members[:most]]


def _store(client: lookalike.Client, records: list[Record]) -> tuple[lookalike.Collection, lookalike.Collection]:
    beats, ecg = client.create_collection("beats", LENGTH), client.create_collection("ecg")
    for record in records:
        cut = cut_beats(record, _LEAD, LENGTH)
        beats.upsert(cut.values, cut.ids, cut.metadata)
        ecg.ingest(record.header)
    wait_for_trees(beats)
    return beats, ecg


def _methods(beats: lookalike.Collection, ecg: lookalike.Collection) -> list[Callable]:
    """In the order of the headings."""
    dtw = {"metric": "dtw", "band": five_percent(LENGTH)}

    def whole(**options: object) -> Callable:
        return lambda beat: beats.classify(id=beat.id, field="label", k=_VOTERS, exclude_same="record", **options)

    def off_centre(part: slice, **options: object) -> Callable:
        return lambda beat: beats.classify(
            query=beat.off_centre[part], field="label", k=_VOTERS, filter={"record": {"$ne": beat.record}}, **options
        )

    def matches(**options: object) -> Callable:
        options |= {"length": LENGTH, "channels": [_LEAD], "k": _VOTERS, "exclude_same": "record"}
        return lambda beat: ecg.classify(id=beat.record, offset=beat.sample - LENGTH // 2, **options)

    return [
        whole(),
        whole(**dtw),
        off_centre(slice(_SLACK, -_SLACK)),
        off_centre(slice(None), align=True),
        matches(),
        matches(**dtw),
    ]
