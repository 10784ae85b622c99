"""`lookalike monitors`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lookalike.cli.analyses import Normalize, show_result, wait_for
from lookalike.cli.options import (
    Channels,
    CollectionName,
    Plot,
    SeriesId,
    client_of,
    connection_options,
    listing_by_default,
    taking_options_of,
)
from lookalike.cli.output import describe_metadata, print_json, print_table, save_plot, say
from lookalike.cli.reports import print_live_profile, print_sketch
from lookalike.cli.searching import Band, Metric
from lookalike.model.errors import InvalidInputError

if TYPE_CHECKING:
    from lookalike.model.monitors import MonitorInfo

app = typer.Typer(help="Follow recordings as they grow: watches, live profiles and sketches.")

_HISTORY = "Trying it on history"
_CREATORS = {"watch": "create_watch", "profile": "create_live_profile", "sketch": "create_sketch"}

MonitorId = Annotated[str, typer.Argument(metavar="MONITOR")]
Quiet = Annotated[int | None, typer.Option(help="An episode ends after this many scores within the threshold.")]


@app.command("list")
@taking_options_of(connection_options)
def list_monitors(
    *, collection: Annotated[str | None, typer.Option(help="Only this collection's.")] = None, **arguments: Any
) -> None:
    """List the monitors."""
    found = client_of(arguments).monitors(collection)
    if arguments["as_json"]:
        print_json({"monitors": found})
    else:
        _print_monitors(found) if found else say("There are no monitors.")


listing_by_default(app, list_monitors)


def _any_monitor(
    collection: CollectionName,
    id: SeriesId,
    *,
    channel: Channels = None,
    offset: Annotated[int | None, typer.Option(help="The first sample to take in.")] = None,
    events_from: Annotated[int | None, typer.Option(help="Raise events from this offset, not only new ones.")] = None,
    backtest: Annotated[
        bool,
        typer.Option(
            "--backtest",
            help="Make nothing: show what would have fired, calibrating a threshold if none is given.",
            rich_help_panel=_HISTORY,
        ),
    ] = False,
    length: Annotated[int | None, typer.Option(help="The samples to try it on.", rich_help_panel=_HISTORY)] = None,
    events: Annotated[
        int | None, typer.Option(help="Calibrate for at most this many.", rich_help_panel=_HISTORY)
    ] = None,
    margin: Annotated[
        float | None, typer.Option(help="For none: the share to stay clear by.", rich_help_panel=_HISTORY)
    ] = None,
    plot: Plot = None,
) -> None:
    """Only its options are used."""


@app.command()
@taking_options_of(connection_options, _any_monitor)
def watch(
    query: Annotated[Path, typer.Argument(help="A file with the shape to watch for.")],
    *,
    max_distance: Annotated[float | None, typer.Option(help="Raise an event for a window this near.")] = None,
    metric: Metric = None,
    band: Band = None,
    normalize: Normalize = None,
    exclusion: Annotated[int | None, typer.Option(help="It must be the best within this many samples.")] = None,
    **arguments: Any,
) -> None:
    """Be told when a known shape recurs."""
    options = locals().copy()
    from lookalike.formats.numbers import read_numbers

    _create("watch", options | {"query": read_numbers(query)})


@app.command()
@taking_options_of(connection_options, _any_monitor)
def profile(
    *,
    window: Annotated[int, typer.Option("--window", "-w", help="Its samples.")],
    threshold: Annotated[float | None, typer.Option(help="Raise an event this far from all earlier windows.")] = None,
    history: Annotated[int | None, typer.Option(help="Keep only this many of the latest samples.")] = None,
    normalize: Normalize = None,
    warmup: Annotated[int | None, typer.Option(help="Raise no event in this many first samples.")] = None,
    quiet: Quiet = None,
    **arguments: Any,
) -> None:
    """Keep the matrix profile up to date, and be told when something new happens."""
    _create("profile", locals())


@app.command()
@taking_options_of(connection_options, _any_monitor)
def sketch(
    *,
    last: Annotated[int | None, typer.Option(help="Sketch this many of the latest rows.")] = None,
    last_seconds: Annotated[float | None, typer.Option(help="Or the rows of this many seconds.")] = None,
    method: Annotated[str | None, typer.Option(help="lm-fd, di-fd, ds-fd, swr or swor.")] = None,
    epsilon: Annotated[float | None, typer.Option(help="The error allowed, as a share of the energy.")] = None,
    window: Annotated[int | None, typer.Option(help="For one channel: rows are its sliding windows.")] = None,
    components: Annotated[int | None, typer.Option(help="How many principal components.")] = None,
    reference: Annotated[int | None, typer.Option(help="Scale and score against this many first rows.")] = None,
    threshold: Annotated[float | None, typer.Option(help="Raise an event when the change score passes this.")] = None,
    smoothing: Annotated[int | None, typer.Option(help="The score covers this many rows.")] = None,
    quiet: Quiet = None,
    seed: Annotated[int | None, typer.Option(help="For swr and swor.")] = None,
    **arguments: Any,
) -> None:
    """Summarise the latest rows, and be told when the channels stop moving together."""
    _create("sketch", locals())


@app.command()
@taking_options_of(connection_options)
def show(
    monitor: MonitorId,
    *,
    k: Annotated[int | None, typer.Option("--k", "-k", help="A live profile's motifs and discords.")] = None,
    plot: Plot = None,
    **arguments: Any,
) -> None:
    """Show a monitor, with its current profile or sketch."""
    found: Any = client_of(arguments).monitor(monitor)
    info = found.info()
    if plot and info.kind != "profile":
        raise InvalidInputError("only a live profile has a plot")
    state = None if info.error or info.kind == "watch" else found.state(k) if info.kind == "profile" else found.state()
    if arguments["as_json"]:
        print_json({"monitor": found.info()} | ({} if state is None else {info.kind: state}))
    else:
        _print_monitors([found.info()])
        if state is not None:
            print_live_profile(state) if info.kind == "profile" else print_sketch(state)
    save_plot(state, state and plot)


@app.command()
@taking_options_of(connection_options)
def delete(monitor: MonitorId, **arguments: Any) -> None:
    """Delete a monitor. Its events stay."""
    client_of(arguments).monitor(monitor).delete()
    print_json({}) if arguments["as_json"] else say(f"Deleted monitor {monitor}.")


def _create(kind: str, options: dict[str, Any]) -> None:
    arguments = options.pop("arguments")
    collection = client_of(arguments).collection(arguments["collection"])
    place = {"id": arguments["id"], "channels": arguments["channel"], "offset": arguments["offset"]}
    trial = {name: arguments[name] for name in ("length", "events", "margin")}
    if arguments["backtest"]:
        trial[kind] = {name: value for name, value in options.items() if value is not None}
        job = collection.backtest(**place, **trial)
        show_result(job, wait_for(job), arguments["as_json"], arguments["plot"])
    elif given := [name for name in (*trial, "plot") if arguments[name] is not None]:
        raise InvalidInputError(f"--{given[0]} needs --backtest")
    else:
        info = getattr(collection, _CREATORS[kind])(**place, **options, events_from=arguments["events_from"]).info()
        print_json(info) if arguments["as_json"] else _print_monitors([info])


def _print_monitors(monitors: Sequence["MonitorInfo"]) -> None:
    print_table(
        ("monitor", "kind", "collection", "series", "position", "behind", "events", ""),
        (
            (
                each.id,
                each.kind,
                each.collection,
                each.series,
                each.position,
                each.behind,
                each.events,
                each.error or describe_metadata(each.options),
            )
            for each in monitors
        ),
    )
