"""`lookalike ingest`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lookalike
from lookalike.cli.options import ApiKey, AsJson, CollectionName, DataDir, Url
from lookalike.cli.output import complain, print_json, say
from lookalike.model.errors import InvalidInputError, NotFoundError

if TYPE_CHECKING:
    from lookalike.formats.wfdb_records import Record
    from lookalike.model.series import Stored

_SKIP_REASONS = {
    "not_beats": "marks that are not beats",
    "repeated": "repeated marks",
    "near_edge": "beats too near an end",
    "holding_gap": "beats with a gap",
}


@dataclass
class Summary:
    collection: str
    channel: str | None = None
    stored: int = 0  # series: beats, or recordings
    replaced: int = 0
    samples: int = 0  # of recordings, over all channels
    records: list[str] = field(default_factory=list)
    detected: list[str] = field(default_factory=list)  # the records that had no annotated beats
    rates: list[float] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    failed: dict[str, str] = field(default_factory=dict)

    def add(self, stored: "Stored", rates: Iterable[float], labels: Iterable[str]) -> None:
        self.stored, self.replaced = self.stored + stored.stored, self.replaced + stored.replaced
        self.rates = sorted({*self.rates, *rates})
        self.labels.update(labels)


def ingest(
    collection: CollectionName,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="WFDB records, or folders of them.")],
    beats: Annotated[
        int | None, typer.Option(min=2, help="Store this many samples around each heartbeat, not whole recordings.")
    ] = None,
    channel: Annotated[str | None, typer.Option(help="With --beats: the lead. By default one that all share.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Store WFDB records, whole or cut into heartbeats, making the collection if need be."""
    if channel and not beats:
        raise InvalidInputError("--channel goes with --beats; whole recordings keep all their channels")
    client = lookalike.connect(url, api_key, data_dir=data_dir)
    summary = (
        ingest_beats(client, collection, paths, beats, channel)
        if beats
        else ingest_recordings(client, collection, paths)
    )
    print_json(vars(summary)) if as_json else print_summary(summary)
    if summary.failed:
        raise typer.Exit(1)


def ingest_recordings(client: "lookalike.Client", name: str, paths: Sequence[Path]) -> Summary:
    from lookalike.formats.recordings import read_recordings
    from lookalike.formats.wfdb_records import find_records

    records, summary, target = find_records(paths), Summary(name), _existing(client, name, None)

    def store(record: "Record") -> None:
        nonlocal target
        recordings = read_recordings(record)
        target = target or client.create_collection(name, exist_ok=True)
        ids, values, channels, rates, annotations, metadata = zip(
            *(vars(each).values() for each in recordings), strict=True
        )
        stored = target.upsert(values, ids, metadata, channels=channels, rate=rates, annotations=annotations)
        summary.add(stored, rates, (each["label"] for each in annotations[0] if not each["length"]))
        summary.samples += sum(each.size for each in values)

    _store_each(records, store, summary)
    return summary


def ingest_beats(
    client: "lookalike.Client", name: str, paths: Sequence[Path], length: int, channel: str | None
) -> Summary:
    from lookalike.formats.beats import cut_beats
    from lookalike.formats.wfdb_records import choose_channel, find_records

    records = find_records(paths)
    lead = choose_channel(records, channel)
    summary, target = Summary(name, lead), _existing(client, name, length)
    if target:
        _check_lead(
            target, [record.name for record in records], sorted({record.channel(lead).name for record in records})
        )

    def store(record: "Record") -> None:
        nonlocal target
        beats = cut_beats(record, lead, length)
        if not beats.ids:
            raise InvalidInputError(f"{record.header} has no beat with {length} samples around it")
        target = target or client.create_collection(name, length, exist_ok=True)
        stored = target.upsert(beats.values, beats.ids, [dict(row) for row in beats.metadata])
        summary.add(stored, [beats.rate], (str(row["label"]) for row in beats.metadata if "label" in row))
        summary.detected += [record.name] * beats.detected
        summary.skipped.update(asdict(beats.skipped))

    _store_each(records, store, summary)
    return summary


def _store_each(records: Sequence["Record"], store: Callable[["Record"], None], summary: Summary) -> None:
    """Each record is stored whole or not at all, and a bad one does not stop the others."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    for record in track(records, "Storing", console=console, transient=True, disable=not console.is_terminal):
        try:
            store(record)
            summary.records.append(record.name)
        except InvalidInputError as error:
            summary.failed[record.name] = str(error)
            complain(f"error: {error}")


def _existing(client: "lookalike.Client", name: str, length: int | None) -> "lookalike.Collection | None":
    """A new collection is made only once there is something to store in it."""
    try:
        target = client.collection(name)
    except NotFoundError:
        return None
    if (held := target.info().length) != length:
        raise InvalidInputError(
            f'collection "{name}" holds series of {held or "any length"}, not {length or "whole recordings"}'
        )
    return target


def _check_lead(target: "lookalike.Collection", records: list[str], leads: list[str]) -> None:
    # A beat's id names no lead, so another lead's beat would be overwritten.
    for other in target.page({"record": {"$in": records}, "channel": {"$nin": leads}}, limit=1).series:
        raise InvalidInputError(
            f'collection "{target.name}" holds record {other.metadata["record"]} from channel '
            f"{other.metadata.get('channel')}; use another collection for {leads[0]}"
        )


def print_summary(summary: Summary) -> None:
    records = f"{len(summary.records)} record{'s' * (len(summary.records) != 1)}"
    replaced = f" ({summary.replaced:,} were there already, and were replaced)" if summary.replaced else ""
    what = f"beats from lead {summary.channel}" if summary.channel else f"series with {summary.samples:,} values"
    say(f"Stored {summary.stored:,} {what} of {records} in {summary.collection}{replaced}.")
    if summary.labels:
        say("Labels: " + ", ".join(f"{label} {count:,}" for label, count in summary.labels.most_common()))
    if summary.detected:
        say(f"Beats were detected, and so have no label, in {', '.join(summary.detected)}.")
    if skipped := [f"{_SKIP_REASONS[reason]} ({count:,})" for reason, count in summary.skipped.items() if count]:
        say(f"Skipped: {', '.join(skipped)}.")
    if summary.channel and len(summary.rates) > 1:
        rates = ", ".join(f"{rate:g}" for rate in summary.rates)
        complain(f"warning: the records are sampled at {rates} Hz, so their beats cover different times")
    if summary.failed:
        complain(f"Not stored: {', '.join(summary.failed)}")
