"""What the commands that submit a job share: waiting for it, and showing its result."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lookalike.cli.options import (
    ApiKey,
    AsJson,
    Channels,
    CollectionName,
    DataDir,
    Filter,
    Plot,
    Url,
    client_of,
    parse_json,
)
from lookalike.cli.output import complain, print_json, save_plot, say
from lookalike.cli.reports import print_report

if TYPE_CHECKING:
    from lookalike.clients.jobs import Job

Detach = Annotated[bool, typer.Option("--detach", help="Print the job's id, and leave it running.")]
Ids = Annotated[list[str] | None, typer.Option("--id", help="Only this series. Repeat it for several.")]
Normalize = Annotated[
    bool | None,
    typer.Option("--normalize/--no-normalize", help="Compare shapes or raw values, whatever the collection says."),
]

_NOT_SENT = ("collection", "detach", "plot", "as_json", "url", "api_key", "data_dir")
_PLURALS = {"channel": "channels", "other_channel": "other_channels"}


def any_job(
    collection: CollectionName,
    *,
    channel: Channels = None,
    normalize: Normalize = None,
    detach: Detach = False,
    plot: Plot = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Only its options are used."""


def many_series(*, ids: Ids = None, filter: Filter = None) -> None:
    """Only its options are used."""


def run_job(kind: str, given: dict[str, Any]) -> None:
    """With a command's `locals()`."""
    given = given.pop("arguments") | given
    options = {_PLURALS.get(name, name): value for name, value in given.items() if name not in _NOT_SENT}
    if "filter" in options:
        options["filter"] = parse_json("--filter", options["filter"])
    client = client_of(given)
    job = getattr(client.collection(given["collection"]), kind)(**options)
    if given["detach"]:
        print_json(job.info()) if given["as_json"] else say(job.id)
    else:
        show_result(job, wait_for(job), given["as_json"], given["plot"])


def wait_for(job: "Job[Any]") -> Any:
    try:
        return job.result()
    except KeyboardInterrupt:
        complain(f"The job goes on: `lookalike jobs result {job.id}`, or `lookalike jobs cancel {job.id}`.")
        raise


def show_result(job: "Job[Any]", result: Any, as_json: bool, plot: Path | None) -> None:
    if as_json:
        print_json({"job": job.id} | {name: value for name, value in vars(result).items() if value is not None})
    else:
        print_report(job.kind, result)
        say(f"Job {job.id}")
    save_plot(result, plot)
