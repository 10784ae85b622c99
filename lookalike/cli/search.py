"""`lookalike search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lookalike
from lookalike.cli.options import ApiKey, AsJson, CollectionName, DataDir, Filter, Url, parse_json
from lookalike.cli.output import describe_metadata, print_json, print_table, say
from lookalike.model.errors import InvalidInputError

if TYPE_CHECKING:
    from lookalike.model.search import SearchResult


def search(
    collection: CollectionName,
    query: Annotated[
        Path | None, typer.Argument(help="A file: .npy, a JSON array, or plain numbers. - is standard input.")
    ] = None,
    series_id: Annotated[str | None, typer.Option("--id", help="Search with a stored series, not a file.")] = None,
    k: Annotated[int | None, typer.Option("--k", "-k", help="How many to find.")] = None,
    max_distance: Annotated[float | None, typer.Option(help="Find everything this near.")] = None,
    filter: Filter = None,
    group_by: Annotated[str | None, typer.Option(help="Keep the best few for each value of this field.")] = None,
    per_group: Annotated[int | None, typer.Option(help="How many for each value.")] = None,
    exclude_same: Annotated[
        str | None, typer.Option(help="Leave out series that share the stored query's value of this field.")
    ] = None,
    many: Annotated[bool, typer.Option("--many", help="Each row of the file is a query.")] = False,
    shapes: Annotated[bool, typer.Option("--shapes", help="Draw each match; with --json, give its values.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Find the series nearest to a query, exactly."""
    from lookalike.formats.numbers import read_numbers

    if (query is None) == (series_id is None):
        raise InvalidInputError("give either a query file or --id")
    options = {
        "k": k,
        "max_distance": max_distance,
        "filter": parse_json("--filter", filter),
        "group_by": group_by,
        "per_group": per_group,
        "exclude_same": exclude_same,
        "with_values": shapes,
    }
    values = read_numbers(query) if query else None
    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    if many and values is not None:
        results = source.search_many(values if values.ndim > 1 else values[None], **options)
    else:
        results = [source.search(values, id=series_id, **options)]
    if as_json:
        print_json({"results": results} if many else results[0])
        return
    for number, result in enumerate(results):
        if many:
            say(f"Query {number}")
        print_result(result)


def print_result(result: "SearchResult") -> None:
    from lookalike.cli.sparkline import sparkline

    rows: list[tuple[object, ...]] = []
    for match in result.matches:
        row = (f"{match.distance:.6g}", match.id, describe_metadata(match.metadata))
        if match.values is None:
            rows.append(row)
        else:
            top, bottom = sparkline(match.values)
            rows += [(top, *row), (bottom, "", "", "")]
    if rows:
        print_table(("shape", "distance", "id", "metadata")[-len(rows[0]) :], rows)
    else:
        say("No matches.")
    if result.truncated:
        say("More lie within that distance than the limit on results allows.")
    stats = result.stats
    say(
        f"Exact among {stats.admitted:,} series: checked {stats.code_reads:,} codes and read "
        f"{stats.raw_reads:,} raw rows, in {stats.index_ms + stats.fetch_ms + stats.verify_ms:.2f} ms."
    )
