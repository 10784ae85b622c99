"""`lookalike match` and `lookalike classify`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

import lookalike
from lookalike.cli import searching
from lookalike.cli.options import (
    ApiKey,
    AsJson,
    Channels,
    CollectionName,
    DataDir,
    Filter,
    Url,
    parse_json,
    parse_time,
    taking_options_of,
)
from lookalike.cli.output import describe_metadata, describe_time, print_json, say
from lookalike.cli.searching import print_matches, search_options

if TYPE_CHECKING:
    from lookalike.model.matching import Classification, MatchResult, Window

_WINDOWS = "Windows"
_ANNOTATIONS_SHOWN = 8

Offset = Annotated[int | None, typer.Option(help="With --id: where the query starts.")]
Length = Annotated[int | None, typer.Option(help="With --id: the query's samples.")]
Rate = Annotated[float | None, typer.Option(help="The query's samples a second, to resample it by.")]
Normalize = Annotated[
    bool | None,
    typer.Option("--normalize/--no-normalize", help="Compare shapes or raw values, whatever the collection says."),
]
Exclusion = Annotated[
    int | None, typer.Option(help="Matches start more than this far apart.", rich_help_panel=_WINDOWS)
]
Since = Annotated[
    str | None, typer.Option(help="The earliest time: seconds, H:MM:SS, or an ISO date.", rich_help_panel=_WINDOWS)
]
Until = Annotated[str | None, typer.Option(help="The latest time.", rich_help_panel=_WINDOWS)]
WithAnnotation = Annotated[
    str | None, typer.Option(help="Overlap one with this label, or that passes this filter.", rich_help_panel=_WINDOWS)
]
WithoutAnnotation = Annotated[str | None, typer.Option(help="Overlap none such.", rich_help_panel=_WINDOWS)]
MinAmplitude = Annotated[float | None, typer.Option(help="The least maximum less minimum.", rich_help_panel=_WINDOWS)]
MaxAmplitude = Annotated[float | None, typer.Option(help="The most.", rich_help_panel=_WINDOWS)]


def match(
    collection: CollectionName,
    query: searching.Query = None,
    column: searching.Column = None,
    read: searching.Read = None,
    id: searching.Id = None,
    offset: Offset = None,
    length: Length = None,
    channel: Channels = None,
    rate: Rate = None,
    k: searching.K = None,
    max_distance: searching.MaxDistance = None,
    metric: searching.Metric = None,
    band: searching.Band = None,
    normalize: Normalize = None,
    filter: Filter = None,
    group_by: searching.GroupBy = None,
    per_group: searching.PerGroup = None,
    exclude_same: searching.ExcludeSame = None,
    exclusion: Exclusion = None,
    since: Since = None,
    until: Until = None,
    with_annotation: WithAnnotation = None,
    without_annotation: WithoutAnnotation = None,
    min_amplitude: MinAmplitude = None,
    max_amplitude: MaxAmplitude = None,
    shapes: searching.Shapes = False,
    with_path: searching.WithPath = False,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Find a shape anywhere inside the series, exactly."""
    options = _match_options(locals())
    result = lookalike.connect(url, api_key, data_dir=data_dir).collection(collection).match(**options)
    print_json(result) if as_json else print_match_result(result)


@taking_options_of(match)
def classify(
    *,
    field: Annotated[str | None, typer.Option(help="The metadata field to vote on.")] = None,
    focus: Annotated[int | None, typer.Option(help="Matches vote with the annotation nearest this sample.")] = None,
    using: Annotated[str | None, typer.Option(help="search (whole series) or match (windows).")] = None,
    align: searching.Align = False,
    **arguments: Any,
) -> None:
    """Let the nearest neighbours vote on a label. A vote is evidence, not a diagnosis."""
    options: dict[str, Any] = _match_options(arguments) | {
        "field": field,
        "focus": focus,
        "using": using,
        "align": align,
    }
    client = lookalike.connect(arguments["url"], arguments["api_key"], data_dir=arguments["data_dir"])
    result = client.collection(arguments["collection"]).classify(**options)
    if arguments["as_json"]:
        print_json(result)
    else:
        print_matches(
            result.matches, ("vote", "where"), lambda match: ("" if match.vote is None else match.vote, _where(match))
        )
        _print_lacking(result.lacking_channels)
        print_votes(result)


def _match_options(arguments: dict[str, Any]) -> dict[str, Any]:
    options = search_options(arguments)
    for name in ("since", "until"):
        options[name] = parse_time(options[name])
    for name in ("with_annotation", "without_annotation"):
        if (options[name] or "").lstrip().startswith("{"):
            options[name] = parse_json(f"--{name.replace('_', '-')}", options[name])
    options["channels"] = options.pop("channel")
    return options


def print_match_result(result: "MatchResult") -> None:
    print_matches(result.matches, ("where", "annotations"), lambda match: (_where(match), describe_annotations(match)))
    searching.print_work(result, f"{result.stats.windows:,} windows", "windows")
    _print_lacking(result.lacking_channels)


def _print_lacking(count: int) -> None:
    if count:
        say(f"Series left out for lack of the query's channels: {count:,}. --channel takes fewer of a stored query's.")


def print_votes(result: "Classification") -> None:
    votes = describe_metadata({str(vote.label): vote.count for vote in result.votes})
    say(f"Votes: {votes}. A vote is evidence, not a diagnosis." if votes else "No neighbour has a label to vote with.")


def describe_annotations(window: Any) -> str:
    """Points by their labels, and spans in brackets."""
    labels = [f"[{each.label}]" if each.length else each.label for each in window.annotations]
    return " ".join(labels[:_ANNOTATIONS_SHOWN]) + " ..." * (len(labels) > _ANNOTATIONS_SHOWN)


def _where(match: "Window") -> str:
    time = None if match.time is None else f"({describe_time(match.time)})"
    return " ".join(str(part) for part in (match.channel, match.offset, time) if part is not None)
