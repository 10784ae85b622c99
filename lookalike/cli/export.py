"""`lookalike export`."""

from pathlib import Path
from typing import Annotated

import typer

import lookalike
from lookalike.cli.options import ApiKey, AsJson, CollectionName, DataDir, Filter, Url, parse_json
from lookalike.cli.output import print_json, say
from lookalike.cli.progress import progress_bar


def export(
    collection: CollectionName,
    path: Annotated[Path, typer.Argument(help="A .parquet, .jsonl or .csv file. - is standard output.")],
    filter: Filter = None,
    format: Annotated[str | None, typer.Option(help="parquet, jsonl or csv, whatever the file is called.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Write a collection's series to a file. From Parquet or JSON Lines, ingest gives back everything, bit for bit."""
    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    with progress_bar() as progress:
        count = source.export(
            path,
            parse_json("--filter", filter),
            format=format,
            overwrite=overwrite,
            progress=lambda share: progress(f"Writing {path}", share),
        )
    if str(path) != "-":
        print_json({"path": str(path), "series": count}) if as_json else say(f"Wrote {count:,} series to {path}.")
