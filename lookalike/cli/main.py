"""The `lookalike` command. Commands import what they need when they run, so that starting one is quick."""

import sys
from typing import Any

import typer

from lookalike.cli import (
    backups,
    clusters,
    collections,
    demo,
    doctor,
    events,
    export,
    ingest,
    jobs,
    keys,
    match,
    monitors,
    profiles,
    representations,
    search,
    series,
    serve,
)
from lookalike.cli.output import complain
from lookalike.model.errors import LookalikeError

app = typer.Typer(
    help="Exact similarity search over time series in PostgreSQL.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables would show keys and passwords.
    pretty_exceptions_enable=False,
)
app.command()(demo.demo)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(ingest.ingest)
app.command()(export.export)
app.command()(search.search)
app.command()(match.match)
app.command()(match.classify)
app.command()(representations.passing)
for command in representations.COMMANDS:
    app.command(rich_help_panel="Representations")(command)
for command in profiles.COMMANDS:
    app.command(rich_help_panel="Inside long series")(command)
for command in clusters.COMMANDS:
    app.command(rich_help_panel="Between whole series")(command)
app.command(rich_help_panel="Live streams")(events.events)
app.add_typer(monitors.app, name="monitors", rich_help_panel="Live streams")
app.add_typer(events.webhooks, name="webhooks", rich_help_panel="Live streams")
for command in (doctor.doctor, backups.backup, backups.restore):
    app.command(rich_help_panel="Operations")(command)
app.add_typer(keys.app, name="keys")
app.add_typer(jobs.app, name="jobs")
app.add_typer(collections.app, name="collections")
app.add_typer(series.app, name="series")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    command = typer.main.get_command(app)
    _name_variables(command)
    try:
        command(prog_name="lookalike")
    except LookalikeError as error:
        complain(f"error: {error}")
        sys.exit(1)


def _name_variables(command: Any) -> None:
    """--data-dir is also LOOKALIKE_DATA_DIR, and so on for every option."""
    for parameter in command.params:
        if parameter.param_type_name == "option":
            parameter.envvar = "LOOKALIKE_" + parameter.opts[0].lstrip("-").replace("-", "_").upper()
            parameter.show_envvar = True
    for subcommand in getattr(command, "commands", {}).values():
        _name_variables(subcommand)
