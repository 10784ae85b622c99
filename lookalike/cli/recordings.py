"""The `lookalike series` commands for recordings."""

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
