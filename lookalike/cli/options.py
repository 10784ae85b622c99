"""Arguments and options that several commands share."""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import lookalike
from lookalike.model.errors import InvalidInputError

_CONNECTION = "Connection"

CollectionName = Annotated[str, typer.Argument(metavar="COLLECTION", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Filter = Annotated[str | None, typer.Option(help='Only series that pass, such as \'{"label": "V"}\'.')]
SeriesId = Annotated[str, typer.Argument(metavar="ID")]
ValuesFile = Annotated[Path, typer.Argument(help=".npy, a JSON array, or a row of numbers for each sample.")]
Channels = Annotated[list[str] | None, typer.Option(help="A channel's name. Repeat it for several.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Save a plot, as a page that works offline.")]

Url = Annotated[
    str | None,
    typer.Option(
        help="grpc://HOST:8751 or http://HOST:8750. By default the local server.", rich_help_panel=_CONNECTION
    ),
]
ApiKey = Annotated[
    str | None,
    typer.Option(
        help="The admin key. By default the one in the data directory. Other users can see a command line, "
        "so prefer the variable.",
        rich_help_panel=_CONNECTION,
    ),
]
DataDir = Annotated[
    Path | None,
    typer.Option(help="The local server's folder. By default one in your home.", rich_help_panel=_CONNECTION),
]


def connection_options(
    *, as_json: AsJson = False, url: Url = None, api_key: ApiKey = None, data_dir: DataDir = None
) -> None:
    """Only its options are used."""


def client_of(arguments: dict[str, Any]) -> "lookalike.Client":
    """For a command that takes `connection_options`."""
    return lookalike.connect(arguments["url"], arguments["api_key"], data_dir=arguments["data_dir"])


def parse_json(option: str, text: str | None) -> Any:
    try:
        parsed = None if text is None else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{option} is not valid JSON: {error}") from None
    if text is not None and not isinstance(parsed, dict):
        raise InvalidInputError(f'{option} must be a JSON object, such as {{"label": "V"}}')
    return parsed


def parse_time(text: str | None) -> float | str | None:
    """Seconds, alone or after hours and minutes; or else a date, for the request to read."""
    try:
        return (
            None if text is None else sum(float(part) * 60**place for place, part in enumerate(text.split(":")[::-1]))
        )
    except ValueError:
        return text


def taking_options_of(*others: Callable[..., None]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A command takes all of the others' arguments too, in its `**arguments`."""

    def extend(command: Callable[..., None]) -> Callable[..., None]:
        *own, _ = inspect.signature(command).parameters.values()
        taken = [each for other in others for each in inspect.signature(other).parameters.values()]
        # Arguments come in the order given. In the help, the command's own options come before general ones.
        general = [each for each in inspect.signature(others[0]).parameters.values() if each.kind is each.KEYWORD_ONLY]
        ordered = sorted([*taken, *own], key=lambda each: (each.kind, each in general))
        command.__signature__ = inspect.Signature(ordered)  # type: ignore[attr-defined]
        for other in others:
            command.__annotations__ |= other.__annotations__
        return command

    return extend


def listing_by_default(app: typer.Typer, list_command: Callable[..., None]) -> None:
    """Without a command's name, a group of commands lists, and takes the options for that."""

    @app.callback(invoke_without_command=True)
    @taking_options_of(list_command)
    def list_by_default(*, context: typer.Context, **arguments: Any) -> None:
        if context.invoked_subcommand is None:
            list_command(**arguments)
        else:
            # An option before the command's name counts as if it came after.
            given = {name: value for name, value in context.params.items() if value}
            context.default_map = {context.invoked_subcommand: given}
