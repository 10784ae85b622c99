"""`lookalike series`."""

from typing import Annotated

import typer

import lookalike
from lookalike.cli import recordings
from lookalike.cli.options import (
    ApiKey,
    AsJson,
    Channels,
    CollectionName,
    DataDir,
    Filter,
    SeriesId,
    Url,
    ValuesFile,
    parse_json,
    parse_time,
)
from lookalike.cli.output import describe_metadata, print_json, print_table, say

app = typer.Typer(help="Store, grow, read, count, label or delete series.", no_args_is_help=True)

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="In place of --filter.")]


@app.command()
def upsert(
    collection: CollectionName,
    series_id: SeriesId,
    file: ValuesFile,
    metadata: recordings.Metadata = None,
    channel: Channels = None,
    rate: recordings.Rate = None,
    start: recordings.Start = None,
    timestamps: recordings.Timestamps = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Store one series, replacing any with the same id."""
    from lookalike.formats.numbers import read_numbers

    target = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    stored = target.upsert(
        [read_numbers(file)],
        [series_id],
        parse_json("--metadata", metadata),
        channels=channel,
        rate=rate,
        start=parse_time(start),
        timestamps=[read_numbers(timestamps)] if timestamps else None,
    )
    print_json(stored) if as_json else say(f"{'Replaced' if stored.replaced else 'Stored'} {series_id}.")


@app.command()
def get(
    collection: CollectionName,
    series_id: SeriesId,
    offset: recordings.Offset = None,
    length: recordings.Length = None,
    channel: Channels = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Print a series' values, a sample to a line. With --json, all else about it too."""
    series = (
        lookalike.connect(url, api_key, data_dir=data_dir)
        .collection(collection)
        .get(series_id, offset, length, channels=channel)
    )
    assert series.values is not None
    if as_json:
        print_json(series)
    else:
        print("\n".join(" ".join(map(repr, row)) for row in series.values.reshape(-1, len(series.channels)).tolist()))


@app.command("list")
def list_series(
    collection: CollectionName,
    filter: Filter = None,
    cursor: Annotated[str | None, typer.Option(help="Start after this id.")] = None,
    limit: Annotated[int | None, typer.Option(help="The size of the page.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """List a page of series, in the order of their ids."""
    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    page = source.page(parse_json("--filter", filter), cursor=cursor, limit=limit)
    if as_json:
        print_json(page)
        return
    print_table(("id", "length", "metadata"), ((s.id, s.length, describe_metadata(s.metadata)) for s in page.series))
    if page.cursor:
        say("There are more: give the last id as --cursor.")


@app.command()
def count(
    collection: CollectionName,
    filter: Filter = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Count series."""
    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    counted = source.count(parse_json("--filter", filter))
    print_json({"count": counted}) if as_json else say(str(counted))


@app.command()
def update(
    collection: CollectionName,
    metadata: Annotated[str, typer.Option(help="A JSON object with the fields to set.")],
    ids: Ids = None,
    filter: Filter = None,
    replace: Annotated[bool, typer.Option("--replace", help="Drop the other fields.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Change metadata, and leave values as they are."""
    target = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    fields, chosen = parse_json("--metadata", metadata), parse_json("--filter", filter)
    changed = target.update_metadata(ids or None, fields, filter=chosen, replace=replace)
    print_json(changed) if as_json else say(f"Changed {changed.count:,} series.")


@app.command()
def delete(
    collection: CollectionName,
    ids: Ids = None,
    filter: Filter = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Delete series by id or by filter."""
    target = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    changed = target.delete(ids or None, filter=parse_json("--filter", filter))
    print_json(changed) if as_json else say(f"Deleted {changed.count:,} series.")


app.command()(recordings.append)
app.command()(recordings.append_many)
app.command()(recordings.annotate)
app.command()(recordings.overview)
