"""The commands for recordings."""

from pathlib import Path
from typing import Annotated

import typer

import lookalike
from lookalike.cli.options import (
    ApiKey,
    AsJson,
    Channels,
    CollectionName,
    DataDir,
    SeriesId,
    Url,
    ValuesFile,
    parse_json,
    parse_time,
)
from lookalike.cli.output import print_json, say

Metadata = Annotated[str | None, typer.Option(help="A JSON object.")]
Rate = Annotated[float | None, typer.Option(help="Samples a second.")]
Start = Annotated[str | None, typer.Option(help="The first sample's time: seconds, or an ISO date.")]
Timestamps = Annotated[Path | None, typer.Option(help="In place of --rate: a file with each sample's time in seconds.")]
Offset = Annotated[int | None, typer.Option(help="The first sample.")]
Length = Annotated[int | None, typer.Option(help="How many samples.")]
KeepSamples = Annotated[int | None, typer.Option(help="Keep only this many of each recording's latest samples.")]
KeepSeconds = Annotated[float | None, typer.Option(help="Keep only so many seconds before each recording's latest.")]


def append(
    collection: CollectionName,
    series_id: SeriesId,
    file: ValuesFile,
    offset: Annotated[int | None, typer.Option(help="Where the samples belong; with it a retry is safe.")] = None,
    metadata: Metadata = None,
    channel: Channels = None,
    rate: Rate = None,
    start: Start = None,
    timestamps: Timestamps = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Add samples to the end of a recording, making it if need be."""
    from lookalike.formats.numbers import read_numbers

    appended = (
        lookalike.connect(url, api_key, data_dir=data_dir)
        .collection(collection)
        .append(
            series_id,
            read_numbers(file),
            offset=offset,
            timestamps=read_numbers(timestamps) if timestamps else None,
            metadata=parse_json("--metadata", metadata),
            channels=channel,
            rate=rate,
            start=parse_time(start),
        )
    )
    print_json(appended) if as_json else say(f"{series_id} has {appended.length:,} samples.")


def append_many(
    collection: CollectionName,
    file: Annotated[
        typer.FileText,
        typer.Argument(
            encoding="utf-8-sig",
            errors="surrogateescape",
            help='A batch on each line, such as {"a": [1, 2], "b": {"values": [3], "offset": 70}}; - reads a pipe.',
        ),
    ],
    channel: Channels = None,
    rate: Rate = None,
    start: Start = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Add samples to many recordings. Each line is committed as it comes, whole or not at all."""
    target, batches = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection), 0
    with target.append_stream(channels=channel, rate=rate, start=parse_time(start)) as send:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                appended = send(parse_json("the batch", line))
            except lookalike.LookalikeError as error:
                raise type(error)(
                    f"line {number}: {error}" + ". The lines before it are stored" * bool(batches)
                ) from None
            batches += 1
            if as_json:
                print(appended.model_dump_json(), flush=True)
    if not as_json:
        say(f"Stored {batches:,} batch{'es' * (batches != 1)}.")


def retain(
    collection: CollectionName,
    keep_samples: KeepSamples = None,
    keep_seconds: KeepSeconds = None,
    keep_all: Annotated[bool, typer.Option("--keep-all", help="Drop no more.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Drop each recording's oldest samples, now and as it grows. With no option, show what is kept."""
    target = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    limited = keep_samples is not None or keep_seconds is not None
    if keep_all and limited:
        raise lookalike.InvalidInputError("give --keep-all or a limit, not both")
    info = (
        target.set_retention(keep_samples=keep_samples, keep_seconds=keep_seconds)
        if keep_all or limited
        else target.info()
    )
    limits = {"samples": info.keep_samples, "seconds": info.keep_seconds}
    kept = " and ".join(f"{limit:,.15g} {unit}" for unit, limit in limits.items() if limit)
    how_much = f"at most the latest {kept}" if kept else "all"
    print_json(info) if as_json else say(f"{collection} keeps {how_much} of each recording.")


def annotate(
    collection: CollectionName,
    series_id: SeriesId,
    label: Annotated[str, typer.Argument()],
    offset: Annotated[int, typer.Option(help="The sample that it marks, or starts at.")],
    length: Annotated[int, typer.Option(help="Its samples, for a span.")] = 0,
    metadata: Metadata = None,
    replace: Annotated[bool, typer.Option("--replace", help="Remove the series' other annotations.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Label a point or a span of a series."""
    annotation = {"offset": offset, "length": length, "label": label, "metadata": parse_json("--metadata", metadata)}
    changed = (
        lookalike.connect(url, api_key, data_dir=data_dir)
        .collection(collection)
        .annotate(series_id, [annotation], replace=replace)
    )
    print_json(changed) if as_json else say(f"Annotated {series_id}.")


def overview(
    collection: CollectionName,
    series_id: SeriesId,
    offset: Offset = None,
    length: Length = None,
    channel: Channels = None,
    points: Annotated[int | None, typer.Option(help="The most buckets.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Plot a stretch of any length. With --json, print each bucket's minimum and maximum."""
    import numpy as np

    from lookalike.cli.sparkline import sparkline

    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    result = source.overview(series_id, offset, length, points=points, channels=channel)
    if as_json:
        print_json(result)
        return
    edges = np.stack([result.minimum, result.maximum], axis=1).reshape(-1, len(result.channels))
    for name, values in zip(result.channels, edges.T, strict=True):
        if np.isfinite(values).any():
            say(f"{name}: from {np.nanmin(values):g} to {np.nanmax(values):g}")
            print("\n".join(sparkline(values, width=78, height=4)))
        else:
            say(f"{name}: no values")
