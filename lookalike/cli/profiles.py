"""`lookalike profile`, and the commands for what follows from one."""

import json
from typing import Annotated, Any

import typer

from lookalike.cli.analyses import any_job, many_series, run_job
from lookalike.cli.options import SeriesId, taking_options_of

_OTHER = "The other series"

K = Annotated[int | None, typer.Option("--k", "-k", help="How many to find.")]
Window = Annotated[int | None, typer.Option("--window", "-w", help="Its samples. By default several are tried.")]
MinAmplitude = Annotated[float | None, typer.Option(help="Leave out windows whose maximum less minimum is smaller.")]
Radius = Annotated[float | None, typer.Option(help="Windows within this distance count as the same shape.")]


def _stretch(
    id: SeriesId,
    *,
    window: Window = None,
    offset: Annotated[int | None, typer.Option(help="Where the stretch to analyse starts.")] = None,
    length: Annotated[int | None, typer.Option(help="Its samples.")] = None,
) -> None:
    """Only its options are used."""


def _other(
    *,
    other_collection: Annotated[str | None, typer.Option(help="Where it is.", rich_help_panel=_OTHER)] = None,
    other_offset: Annotated[int | None, typer.Option(help="Where its stretch starts.", rich_help_panel=_OTHER)] = None,
    other_length: Annotated[int | None, typer.Option(help="Its samples.", rich_help_panel=_OTHER)] = None,
    other_channel: Annotated[
        list[str] | None, typer.Option(help="If its names differ.", rich_help_panel=_OTHER)
    ] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Read it backwards.", rich_help_panel=_OTHER)] = False,
) -> None:
    """Only its options are used."""


@taking_options_of(any_job, _stretch, _other)
def profile(
    *,
    other: Annotated[str | None, typer.Option(help="Find neighbours in this series.", rich_help_panel=_OTHER)] = None,
    budget: Annotated[float | None, typer.Option(help="Stop after this many seconds, with a partial result.")] = None,
    **arguments: Any,
) -> None:
    """Find each window's nearest neighbour: the matrix profile."""
    run_job("profile", locals())


@taking_options_of(any_job, _stretch)
def motifs(
    *,
    k: K = None,
    radius: Radius = None,
    max_distance: Annotated[float | None, typer.Option(help="Only motifs whose closest pair is this near.")] = None,
    min_amplitude: MinAmplitude = None,
    **arguments: Any,
) -> None:
    """Find the shapes that repeat, with all their occurrences."""
    run_job("motifs", locals())


@taking_options_of(any_job, _stretch)
def discords(*, k: K = None, min_amplitude: MinAmplitude = None, **arguments: Any) -> None:
    """Find the oddest windows, both by shape and by level."""
    run_job("discords", locals())


@taking_options_of(any_job, _stretch, _other)
def compare(
    other: Annotated[str, typer.Argument(metavar="OTHER")],
    *,
    k: K = None,
    min_amplitude: MinAmplitude = None,
    **arguments: Any,
) -> None:
    """Find what two series share, and what sets each apart."""
    run_job("compare", locals())


@taking_options_of(any_job, _stretch)
def regimes(*, k: K = None, min_amplitude: MinAmplitude = None, **arguments: Any) -> None:
    """Find where behaviour changes."""
    run_job("regimes", locals())


@taking_options_of(any_job, _stretch)
def chains(*, k: K = None, min_amplitude: MinAmplitude = None, **arguments: Any) -> None:
    """Find shapes that drift as they repeat."""
    run_job("chains", locals())


@taking_options_of(any_job, _stretch)
def snippets(*, k: K = None, min_amplitude: MinAmplitude = None, **arguments: Any) -> None:
    """Find a few windows that stand for the whole series."""
    run_job("snippets", locals())


@taking_options_of(any_job, _stretch)
def density(*, radius: Radius = None, min_amplitude: MinAmplitude = None, **arguments: Any) -> None:
    """Count how often each window recurs."""
    run_job("density", locals())


@taking_options_of(any_job, _stretch)
def rules(
    *,
    k: K = None,
    motifs: Annotated[int | None, typer.Option(help="Seek rules among this many motifs.")] = None,
    radius: Radius = None,
    max_lag: Annotated[int | None, typer.Option(help="The most samples between the two motifs.")] = None,
    min_support: Annotated[int | None, typer.Option(help="The fewest times that a rule must hold.")] = None,
    min_confidence: Annotated[float | None, typer.Option(help="The least share of the time.")] = None,
    min_amplitude: MinAmplitude = None,
    **arguments: Any,
) -> None:
    """Find motifs that announce others."""
    run_job("rules", locals())


@taking_options_of(any_job, many_series)
def shapelets(
    *,
    field: Annotated[str | None, typer.Option(help="The metadata field that gives the groups.")] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option(
            "--label", help="A group's value of it, as JSON or plain text. Give two, or one against the rest."
        ),
    ] = None,
    window: Window = None,
    k: K = None,
    min_amplitude: MinAmplitude = None,
    **arguments: Any,
) -> None:
    """Find shapes that tell two groups of series apart."""
    run_job("shapelets", locals() | {"labels": labels and list(map(_parse_label, labels))})


@taking_options_of(any_job, many_series)
def consensus(*, window: Window = None, min_amplitude: MinAmplitude = None, **arguments: Any) -> None:
    """Find the shape that all the series share."""
    run_job("consensus", locals())


def _parse_label(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


COMMANDS = (profile, motifs, discords, compare, regimes, chains, snippets, density, rules, shapelets, consensus)
