"""What the commands that search share: their options, and the table of matches."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lookalike
from lookalike.cli.options import parse_json
from lookalike.cli.output import describe_metadata, print_table, say
from lookalike.model.errors import InvalidInputError

if TYPE_CHECKING:
    from lookalike.model.matching import MatchResult
    from lookalike.model.search import SearchResult

Query = Annotated[Path | None, typer.Argument(help="A file of any format that ingest reads. - is standard input.")]
Column = Annotated[
    list[str] | None, typer.Option(help="Take only this column or channel of the query file. Repeat it for several.")
]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="An option of ingest for the query file, such as date-order=dmy."),
]
Id = Annotated[str | None, typer.Option("--id", help="Search with a stored series, not a file.")]
K = Annotated[int | None, typer.Option("--k", "-k", help="How many to find.")]
MaxDistance = Annotated[float | None, typer.Option(help="Find everything this near.")]
Metric = Annotated[str | None, typer.Option(help="euclidean or dtw.")]
Band = Annotated[int | None, typer.Option(help="How many samples DTW may warp by.")]
GroupBy = Annotated[str | None, typer.Option(help="Keep the best few for each value of this field.")]
PerGroup = Annotated[int | None, typer.Option(help="How many for each value.")]
ExcludeSame = Annotated[
    str | None, typer.Option(help="Leave out series that share the stored query's value of this field.")
]
Align = Annotated[bool, typer.Option("--align", help="Compare each series with the best window of a longer query.")]
Shapes = Annotated[bool, typer.Option("--shapes", help="Draw each match; with --json, give its values.")]
WithPath = Annotated[bool, typer.Option("--with-path", help="With --json, give each warping path.")]

_NOT_SENT = ("collection", "many", "as_json", "url", "api_key", "data_dir")


def search_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """A command's arguments, as the client's method takes them."""
    from lookalike.formats.numbers import read_values

    options = {name: value for name, value in arguments.items() if name not in _NOT_SENT}
    if (options["query"] is None) == (options["id"] is None):
        raise InvalidInputError("give either a query file or --id")
    pairs = (each.lstrip("-").partition("=") for each in options.pop("read", None) or ())
    reading = {"channel": options.pop("column", None)} | {name.replace("-", "_"): value for name, _, value in pairs}
    if options["query"]:
        try:
            options["query"], names = read_values(options["query"], arguments.get("many", False), reading)
        except InvalidInputError as error:
            advice = ". For a query, --read NAME=VALUE stands for --NAME VALUE" * (" --" in str(error))
            raise type(error)(f"{error}{advice}") from None
        if len(names) > 1:
            options["query"] = _by_channel_name(options["query"], names, options, arguments)
    options["filter"], options["with_values"] = parse_json("--filter", options["filter"]), options.pop("shapes")
    return options


def _by_channel_name(query: Any, names: list[str], options: dict[str, Any], arguments: dict[str, Any]) -> Any:
    """Where a file names its channels as the collection does, their order in the file does not matter."""
    client = lookalike.connect(arguments["url"], arguments["api_key"], data_dir=arguments["data_dir"])
    wanted = options.get("channel")
    if not wanted:
        wanted = next(iter(client.collection(arguments["collection"]).page(limit=1).series), None)
        wanted = [name for name in wanted.channels if name in names] if wanted else []
        if len(wanted) < len(names):
            return query
        if "channel" in options and not client.collection(arguments["collection"]).info().length:
            options["channel"] = wanted
    if not set(wanted) <= set(names):
        return query
    return query[..., [names.index(name) for name in wanted] if len(wanted) > 1 else names.index(wanted[0])]


def print_matches(matches: Sequence[Any], headings: Sequence[str], describe: Callable[[Any], Sequence[object]]) -> None:
    """`describe` gives the cells under `headings`, which come between a match's id and its metadata."""
    from lookalike.cli.sparkline import sparkline

    rows: list[tuple[object, ...]] = []
    for match in matches:
        row = (f"{match.distance:.6g}", match.id, *describe(match), describe_metadata(match.metadata))
        if match.values is None:
            rows.append(row)
        else:
            top, bottom = sparkline(match.values)
            rows += [(top, *row), (bottom, *[""] * len(row))]
    if rows:
        print_table(("shape", "distance", "id", *headings, "metadata")[-len(rows[0]) :], rows)
    else:
        say("No matches.")


def print_work(result: "SearchResult | MatchResult", among: str, unit: str) -> None:
    if result.truncated:
        say("More lie within that distance than the limit on results allows.")
    stats = result.stats
    say(
        f"Exact among {among}: checked the codes of {stats.code_reads:,} and read {stats.raw_reads:,} raw {unit}, "
        f"in {stats.index_ms + stats.fetch_ms + stats.verify_ms:.2f} ms."
    )
