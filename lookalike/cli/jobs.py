"""`lookalike jobs`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lookalike.cli.analyses import Ids, show_result, wait_for
from lookalike.cli.clusters import StoreAs
from lookalike.cli.options import (
    Filter,
    Plot,
    client_of,
    connection_options,
    listing_by_default,
    parse_json,
    taking_options_of,
)
from lookalike.cli.output import describe_metadata, describe_time, print_json, print_table, say
from lookalike.model.errors import ConflictError, InvalidInputError

if TYPE_CHECKING:
    from lookalike.clients.clustering import ClusterJob
    from lookalike.clients.jobs import Job
    from lookalike.model.jobs import JobInfo

app = typer.Typer(help="List, follow or cancel jobs, and read their results.")


@app.command("list")
@taking_options_of(connection_options)
def list_jobs(
    *,
    collection: Annotated[str | None, typer.Option(help="Only this collection's.")] = None,
    state: Annotated[str | None, typer.Option(help="queued, running, succeeded, failed or cancelled.")] = None,
    limit: Annotated[int, typer.Option(help="The most to list.")] = 50,
    **arguments: Any,
) -> None:
    """List jobs, the newest first."""
    jobs = client_of(arguments).jobs(collection, state=state, limit=limit)
    if arguments["as_json"]:
        print_json({"jobs": jobs})
    else:
        _print_jobs(jobs) if jobs else say("There are no jobs.")


listing_by_default(app, list_jobs)


def _one_job(job: Annotated[str, typer.Argument(metavar="JOB")]) -> None:
    """Only its options are used."""


@app.command()
@taking_options_of(connection_options, _one_job)
def show(**arguments: Any) -> None:
    """Show a job's state and progress."""
    _print_job(_find(arguments).info(), arguments["as_json"])


@app.command()
@taking_options_of(connection_options, _one_job)
def result(
    *,
    partial: Annotated[bool, typer.Option("--partial", help="Do not wait: take a profile's best so far.")] = False,
    plot: Plot = None,
    **arguments: Any,
) -> None:
    """Wait for a job, and show its result."""
    job = _find(arguments)
    if (found := job.partial() if partial else wait_for(job)) is None:
        raise ConflictError(f"job {job.id} has no result so far: its state is {job.state}")
    show_result(job, found, arguments["as_json"], plot)


@app.command()
@taking_options_of(connection_options, _one_job)
def cancel(**arguments: Any) -> None:
    """Stop a job."""
    _print_job(_find(arguments).cancel(), arguments["as_json"])


@app.command()
@taking_options_of(connection_options, _one_job)
def delete(**arguments: Any) -> None:
    """Stop a job, and remove it with its result."""
    _find(arguments).delete()
    print_json({}) if arguments["as_json"] else say(f"Deleted job {arguments['job']}.")


@app.command()
@taking_options_of(connection_options, _one_job)
def assign(
    file: Annotated[Path | None, typer.Argument(help="A file with a series in each row.")] = None,
    *,
    ids: Ids = None,
    filter: Filter = None,
    store_as: StoreAs = None,
    **arguments: Any,
) -> None:
    """Assign other series to the clusters that a job found."""
    from lookalike.formats.numbers import read_numbers

    values = read_numbers(file) if file else None
    values = values[None] if values is not None and values.ndim == 1 else values
    found = _clustering(arguments).assign(values, ids=ids, filter=parse_json("--filter", filter), store_as=store_as)
    if arguments["as_json"]:
        print_json(found)
    else:
        print_table(("series", "cluster"), zip(found.ids or range(len(found.clusters)), found.clusters, strict=True))


@app.command()
@taking_options_of(connection_options, _one_job)
def vectors(**arguments: Any) -> None:
    """Print the vectors that a clustering by spiral or features made."""
    found = _clustering(arguments).vectors()
    if arguments["as_json"]:
        print_json(found)
    else:
        rows = (
            (series, *(f"{value:.6g}" for value in row)) for series, row in zip(found.ids, found.values, strict=True)
        )
        print_table(("id", *(found.names or map(str, range(found.values.shape[1])))), rows)


def _find(arguments: dict[str, Any]) -> "Job[Any]":
    return client_of(arguments).job(arguments["job"])


def _clustering(arguments: dict[str, Any]) -> "ClusterJob":
    from lookalike.clients.clustering import ClusterJob

    if not isinstance(job := _find(arguments), ClusterJob):
        raise InvalidInputError(f"job {job.id} is of the kind {job.kind}, not cluster")
    return job


def _print_job(job: "JobInfo", as_json: bool) -> None:
    print_json(job) if as_json else _print_jobs([job])


def _print_jobs(jobs: Sequence["JobInfo"]) -> None:
    print_table(
        ("job", "kind", "collection", "state", "done", "submitted", "took", ""),
        (
            (
                job.id,
                job.kind,
                job.collection,
                job.state,
                f"{job.progress:.0%}",
                describe_time(job.created)[:19] + "Z",
                f"{job.finished - job.started:.2f} s" if job.finished and job.started else "",
                job.error or describe_metadata({name: value for name, value in job.options.items() if value}),
            )
            for job in jobs
        ),
    )
