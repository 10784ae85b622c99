"""`lookalike collections`."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

import lookalike
from lookalike.cli.options import ApiKey, AsJson, CollectionName, DataDir, Url
from lookalike.cli.output import print_json, print_table, say
from lookalike.cli.recordings import KeepSamples, KeepSeconds, retain

if TYPE_CHECKING:
    from lookalike.model.collections import CollectionInfo

Representation = Annotated[
    str | None,
    typer.Option(help="auto, svd, dft, dct, haar, chebyshev, paa, pla, sax, apca or dft-best; boxes for paths."),
]
Dimensions = Annotated[int | None, typer.Option(help="The coordinates kept for each series.")]
Tree = Annotated[str | None, typer.Option(help="packed or rstar.")]
Shards = Annotated[int | None, typer.Option(help="Keep the index in this many parts on Dask workers; 0 for none.")]

app = typer.Typer(help="List, create, show, reindex or drop collections.")


@app.callback(invoke_without_command=True)
def list_by_default(
    context: typer.Context,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    if context.invoked_subcommand is None:
        list_collections(as_json, url, api_key, data_dir)
    else:
        # An option before the command's name counts as if it came after.
        given = {name: value for name, value in context.params.items() if value}
        context.default_map = {context.invoked_subcommand: given}


@app.command("list")
def list_collections(
    as_json: AsJson = False, url: Url = None, api_key: ApiKey = None, data_dir: DataDir = None
) -> None:
    """List the collections."""
    collections = lookalike.connect(url, api_key, data_dir=data_dir).collections()
    if as_json:
        print_json({"collections": collections})
    elif collections:
        _print_collections(collections)
    else:
        say("There are no collections. `lookalike ingest` makes one.")


@app.command()
def create(
    name: CollectionName,
    length: Annotated[int | None, typer.Option(help="The samples in each series. Without it, any number.")] = None,
    channels: Annotated[str | None, typer.Option(help="Their number, or their names between commas.")] = None,
    normalize: Annotated[
        bool | None,
        typer.Option("--normalize/--no-normalize", help="Compare shapes (the default) or raw values."),
    ] = None,
    detrend: Annotated[bool, typer.Option("--detrend", help="Remove each straight line first.")] = False,
    representation: Representation = None,
    dimensions: Dimensions = None,
    tree: Tree = None,
    max_gap: Annotated[float | None, typer.Option(help="A longer jump in time, in usual steps, is a gap.")] = None,
    keep_samples: KeepSamples = None,
    keep_seconds: KeepSeconds = None,
    shards: Shards = None,
    exist_ok: Annotated[bool, typer.Option("--exist-ok", help="Accept one with the same settings.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Create a collection."""
    lookalike.connect(url, api_key, data_dir=data_dir).create_collection(
        name,
        length,
        channels=channels and (int(channels) if channels.isdecimal() else [*map(str.strip, channels.split(","))]),
        normalize=normalize,
        detrend=detrend,
        representation=representation,
        dimensions=dimensions,
        tree=tree,
        max_gap=max_gap,
        keep_samples=keep_samples,
        keep_seconds=keep_seconds,
        shards=shards,
        exist_ok=exist_ok,
    )
    show(name, as_json, url, api_key, data_dir)


@app.command()
def show(
    name: CollectionName,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Describe one collection."""
    info = lookalike.connect(url, api_key, data_dir=data_dir).collection(name).info()
    print_json(info) if as_json else _print_collections([info])


@app.command()
def reindex(
    name: CollectionName,
    representation: Representation = None,
    dimensions: Dimensions = None,
    tree: Tree = None,
    shards: Shards = None,
    wait: Annotated[bool, typer.Option("--wait", help="Return once this server has built the new trees.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Switch a collection's representation or tree. It keeps answering meanwhile."""
    collection = lookalike.connect(url, api_key, data_dir=data_dir).collection(name)
    info = collection.reindex(representation, dimensions=dimensions, tree=tree, shards=shards)
    while wait and info.index and info.index.merging:
        time.sleep(0.1)
        info = collection.info()
    print_json(info) if as_json else _print_collections([info])


@app.command()
def drop(
    name: CollectionName,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Delete a collection and all its series."""
    lookalike.connect(url, api_key, data_dir=data_dir).drop_collection(name)
    print_json({"dropped": name}) if as_json else say(f"Dropped {name}.")


app.command()(retain)


def _print_collections(collections: list["CollectionInfo"]) -> None:
    rows = (
        (
            info.name,
            f"{info.count:,}",
            info.length or "any",
            ", ".join(info.channels) or (1 if info.length else "any"),
            ("detrended, " if info.detrend else "") + ("normalised" if info.normalize else "raw"),
            _describe_index(info),
        )
        for info in collections
    )
    print_table(("name", "series", "length", "channels", "compared", "index"), rows)


def _describe_index(info: "CollectionInfo") -> str:
    if not (index := info.index):
        return ""
    where = f" in {info.shards} shards" if info.shards else ""
    return f"{index.representation or 'codes'}, {index.bytes / 1e6:.1f} MB{where}" + ", building" * index.merging
