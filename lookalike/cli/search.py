"""`lookalike search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lookalike
from lookalike.cli import searching
from lookalike.cli.options import ApiKey, AsJson, CollectionName, DataDir, Filter, Url
from lookalike.cli.output import print_json, say

if TYPE_CHECKING:
    from lookalike.model.search import SearchResult


def search(
    collection: CollectionName,
    query: searching.Query = None,
    column: searching.Column = None,
    read: searching.Read = None,
    id: searching.Id = None,
    k: searching.K = None,
    max_distance: searching.MaxDistance = None,
    metric: searching.Metric = None,
    band: searching.Band = None,
    align: searching.Align = False,
    weights: Annotated[Path | None, typer.Option(help="A file with a weight for each sample, from 0 up.")] = None,
    filter: Filter = None,
    group_by: searching.GroupBy = None,
    per_group: searching.PerGroup = None,
    exclude_same: searching.ExcludeSame = None,
    many: Annotated[bool, typer.Option("--many", help="Each row of the file is a query.")] = False,
    shapes: searching.Shapes = False,
    with_path: searching.WithPath = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Find the whole series nearest to a query, exactly."""
    options = searching.search_options(locals())
    if weights:
        from lookalike.formats.numbers import read_numbers

        options["weights"] = read_numbers(weights)
    source = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection)
    if many and query:
        queries, _ = options.pop("query"), options.pop("id")
        results = source.search_many(queries if queries.ndim > 1 else queries[None], **options)
    else:
        results = [source.search(**options)]
    if as_json:
        print_json({"results": results} if many else results[0])
        return
    for number, result in enumerate(results):
        if many:
            say(f"Query {number}")
        print_result(result)


def print_result(result: "SearchResult") -> None:
    aligned = any(match.offset is not None for match in result.matches)
    searching.print_matches(result.matches, ["query offset"] * aligned, lambda match: [match.offset] * aligned)
    searching.print_work(result, f"{result.stats.admitted:,} series", "rows")
