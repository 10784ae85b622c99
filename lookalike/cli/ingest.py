"""`lookalike ingest`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated

import typer

import lookalike
from lookalike.cli.options import ApiKey, AsJson, CollectionName, DataDir, Url
from lookalike.cli.output import complain, print_json, say
from lookalike.model.errors import InvalidInputError, NotFoundError

_SKIP_REASONS = {
    "not_beats": "marks that are not beats",
    "repeated": "repeated marks",
    "near_edge": "beats too near an end",
    "holding_gap": "beats with a gap",
}


@dataclass
class Summary:
    collection: str
    channel: str
    stored: int = 0
    replaced: int = 0
    records: list[str] = field(default_factory=list)
    detected: list[str] = field(default_factory=list)  # the records that had no annotated beats
    rates: list[float] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    failed: dict[str, str] = field(default_factory=dict)


def ingest(
    collection: CollectionName,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="WFDB records, or folders of them.")],
    beats: Annotated[int, typer.Option(min=2, help="Store this many samples around each heartbeat.")],
    channel: Annotated[str | None, typer.Option(help="The lead, by name. By default one that all share.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Cut ECG records into heartbeats and store them, making the collection if need be."""
    summary = ingest_beats(lookalike.connect(url, api_key, data_dir=data_dir), collection, paths, beats, channel)
    print_json(vars(summary)) if as_json else print_summary(summary)
    if summary.failed:
        raise typer.Exit(1)


def ingest_beats(
    client: "lookalike.Client", name: str, paths: Sequence[Path], length: int, channel: str | None
) -> Summary:
    """Each record is stored whole or not at all, and a bad one does not stop the others."""
    from rich.console import Console
    from rich.progress import track

    from lookalike.formats.beats import cut_beats
    from lookalike.formats.wfdb_records import choose_channel, find_records

    records = find_records(paths)
    summary = Summary(name, choose_channel(records, channel))
    target: lookalike.Collection | None = None
    with suppress(NotFoundError):
        target = client.collection(name)
    if target:
        leads = sorted({record.channel(summary.channel).name for record in records})
        _check_fit(target, length, [record.name for record in records], leads)

    console = Console(stderr=True)
    for record in track(records, "Storing beats", console=console, transient=True, disable=not console.is_terminal):
        try:
            beats = cut_beats(record, summary.channel, length)
            if not beats.ids:
                raise InvalidInputError(f"{record.header} has no beat with {length} samples around it")
            target = target or client.create_collection(name, length, exist_ok=True)
            stored = target.upsert(beats.values, beats.ids, [dict(row) for row in beats.metadata])
        except InvalidInputError as error:
            summary.failed[record.name] = str(error)
            complain(f"error: {error}")
            continue
        summary.stored += stored.stored
        summary.replaced += stored.replaced
        summary.records.append(record.name)
        summary.detected += [record.name] * beats.detected
        summary.rates = sorted({*summary.rates, beats.rate})
        summary.labels.update(str(row["label"]) for row in beats.metadata if "label" in row)
        summary.skipped.update(asdict(beats.skipped))
    return summary


def _check_fit(target: "lookalike.Collection", length: int, records: list[str], leads: list[str]) -> None:
    if (held := target.info().length) != length:
        raise InvalidInputError(
            f'collection "{target.name}" holds series of {held or "any length"}, not {length}; choose another'
        )
    # A beat's id names no lead, so another lead's beat would be overwritten.
    for other in target.page({"record": {"$in": records}, "channel": {"$nin": leads}}, limit=1).series:
        raise InvalidInputError(
            f'collection "{target.name}" holds record {other.metadata["record"]} from channel '
            f"{other.metadata.get('channel')}; use another collection for {leads[0]}"
        )


def print_summary(summary: Summary) -> None:
    records = f"{len(summary.records)} record{'s' * (len(summary.records) != 1)}"
    replaced = f" ({summary.replaced:,} were there already, and were replaced)" if summary.replaced else ""
    say(f"Stored {summary.stored:,} beats from lead {summary.channel} of {records} in {summary.collection}{replaced}.")
    if summary.labels:
        say("Labels: " + ", ".join(f"{label} {count:,}" for label, count in summary.labels.most_common()))
    if summary.detected:
        say(f"Beats were detected, and so have no label, in {', '.join(summary.detected)}.")
    if skipped := [f"{count:,} {_SKIP_REASONS[reason]}" for reason, count in summary.skipped.items() if count]:
        say(f"Skipped {', '.join(skipped)}.")
    if len(summary.rates) > 1:
        rates = ", ".join(f"{rate:g}" for rate in summary.rates)
        complain(f"warning: the records are sampled at {rates} Hz, so their beats cover different times")
    if summary.failed:
        complain(f"Not stored: {', '.join(summary.failed)}")
