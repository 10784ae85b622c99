"""`lookalike advise`, `represent`, `words`, `segments` and `passing`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lookalike
from lookalike.cli.options import (
    ApiKey,
    AsJson,
    Channels,
    CollectionName,
    DataDir,
    Filter,
    Plot,
    Url,
    parse_json,
    parse_time,
    taking_options_of,
)
from lookalike.cli.output import describe_metadata, describe_time, print_json, print_table, save_plot, say
from lookalike.model.errors import InvalidInputError

Alphabet = Annotated[int | None, typer.Option(help="For SAX: from 2 to 26 letters.")]
Corner = Annotated[str, typer.Option(help="A corner of the box, such as 0,-2.5. Leave a number out for an open side.")]
Moment = Annotated[str | None, typer.Option(help="Seconds, H:MM:SS, or an ISO date.")]


def advise(
    collection: CollectionName,
    representation: Annotated[list[str] | None, typer.Option(help="Try only this one. Repeat it for several.")] = None,
    dimensions: Annotated[list[int] | None, typer.Option(help="A size to try. Repeat it for several.")] = None,
    sample: Annotated[int | None, typer.Option(help="How many series to try them on.")] = None,
    k: Annotated[int | None, typer.Option("--k", "-k", help="The neighbours that each trial looks for.")] = None,
    plot: Plot = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Compare the representations on a sample of a collection, and recommend one."""
    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    advice = source.advise(representation, dimensions=dimensions, sample=sample, k=k)
    save_plot(advice, plot)
    if as_json:
        print_json(advice)
        return
    formats = {"tightness": ".3f", "candidates": ",.1f", "raw_reads": ".1f", "bytes": ",.0f", "query_ms": ".3f"}
    rows = (
        (each.representation, each.dimensions, *(format(getattr(each, name), spec) for name, spec in formats.items()))
        for each in advice.outcomes
    )
    print_table(("representation", "dimensions", *(name.replace("_", " ") for name in formats)), rows)
    say(f"Measured with {advice.queries} queries among {advice.series:,} series.")
    say(f"Recommended: {advice.representation} with {advice.dimensions} dimensions, as {advice.reason}.")
    choice = f"--representation {advice.representation} --dimensions {advice.dimensions}"
    say(f"To switch: lookalike collections reindex {collection} {choice} --tree packed")


def _source(
    values: Annotated[
        Path | None, typer.Argument(help=".npy, a JSON array, or plain numbers. - is standard input.")
    ] = None,
    *,
    collection: Annotated[str | None, typer.Option(help="Where the series is stored.")] = None,
    id: Annotated[str | None, typer.Option("--id", help="A stored series, in place of a file.")] = None,
    offset: Annotated[int | None, typer.Option(help="With --id: where the stretch starts.")] = None,
    length: Annotated[int | None, typer.Option(help="With --id: its samples.")] = None,
    channel: Channels = None,
    plot: Plot = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """The options of the commands that work on one series."""


def _call(method: str, arguments: dict[str, Any]) -> Any:
    """From a command's `locals()`. Gives the result, unless it has been printed as JSON."""
    from lookalike.formats.numbers import read_numbers

    fields = arguments.pop("arguments") | arguments
    client = lookalike.connect(fields.pop("url"), fields.pop("api_key"), data_dir=fields.pop("data_dir"))
    name, plot, as_json = fields.pop("collection"), fields.pop("plot"), fields.pop("as_json")
    fields |= {"values": fields["values"] and read_numbers(fields["values"]), "channels": fields.pop("channel")}
    result = getattr(client.collection(name) if name else client, method)(**fields)
    save_plot(result, plot)
    if as_json:
        print_json(result)
    return None if as_json else result


@taking_options_of(_source)
def represent(
    *,
    representation: Annotated[str, typer.Option(help="Such as haar, apca or sax.")],
    dimensions: Annotated[int | None, typer.Option(help="The numbers to keep, or the letters in a word.")] = None,
    alphabet: Alphabet = None,
    normalize: Annotated[bool | None, typer.Option("--normalize/--no-normalize", help="Shape or raw values.")] = None,
    **arguments: Any,
) -> None:
    """Show one series under a representation: its coefficients or word, and what they keep."""
    if result := _call("represent", locals()):
        if result.word:
            say(f"Word: {result.word}")
        say("Coefficients: " + " ".join(f"{each:.6g}" for each in result.coefficients.ravel()))
        if result.positions is not None:
            say("Positions: " + " ".join(map(str, result.positions)))
        say(f"Error {result.error:.6g}; {result.energy_kept:.2%} of the energy is kept.")


@taking_options_of(_source)
def words(
    *,
    window: Annotated[int, typer.Option(help="The samples in each window.")],
    dimensions: Annotated[int | None, typer.Option(help="The letters in a word.")] = None,
    alphabet: Alphabet = None,
    keep_repeats: Annotated[bool, typer.Option("--keep-repeats", help="Turn numerosity reduction off.")] = False,
    **arguments: Any,
) -> None:
    """List the SAX words of a sliding window."""
    if result := _call("sax_words", locals()):
        print_table(("offset", "word"), zip(result.offsets, result.words, strict=True))


@taking_options_of(_source)
def segments(
    *,
    max_error: Annotated[float, typer.Option(help="The most Euclidean distance between a segment and its line.")],
    **arguments: Any,
) -> None:
    """Cut a series into straight lines."""
    if result := _call("segments", locals()):
        lines = zip(result.starts, result.stops, result.levels, result.slopes, strict=True)
        rows = ((start, stop, f"{level:.10g}", f"{slope:.6g}") for start, stop, level, slope in lines)
        print_table(("start", "stop", "level", "slope"), rows)


def passing(
    collection: CollectionName,
    low: Corner,
    high: Corner,
    since: Moment = None,
    until: Moment = None,
    samples_only: Annotated[bool, typer.Option("--samples-only", help="Not the lines between samples.")] = False,
    filter: Filter = None,
    limit: Annotated[int | None, typer.Option(help="The most paths to list.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Find the paths that pass through a box in a period, exactly."""
    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    result = source.passing_through(
        _corner("--low", low),
        _corner("--high", high),
        since=parse_time(since),
        until=parse_time(until),
        samples_only=samples_only,
        filter=parse_json("--filter", filter),
        limit=limit,
    )
    if as_json:
        print_json(result)
        return
    rows = [
        (path.id, path.offset, describe_time(path.entered), describe_time(path.left), describe_metadata(path.metadata))
        for path in result.paths
    ]
    print_table(("id", "offset", "entered", "left", "metadata"), rows) if rows else say("No path passes.")
    if result.truncated:
        say("More pass than the limit allows.")


def _corner(option: str, text: str) -> list[float]:
    try:
        return [float(number.strip() or "nan") for number in text.split(",")]
    except ValueError:
        raise InvalidInputError(f"{option} must be numbers between commas, such as 0,-2.5") from None


COMMANDS = (advise, represent, words, segments)
