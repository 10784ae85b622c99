"""`lookalike serve`."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import lookalike
from lookalike.cli.logs import start_logging
from lookalike.cli.options import ApiKey, DataDir
from lookalike.cli.output import say
from lookalike.model.local_server import DEFAULT_GRPC_PORT, DEFAULT_HOST, DEFAULT_JOBS, DEFAULT_PORT, KEY_FILE
from lookalike.model.locations import default_data_directory

if TYPE_CHECKING:
    from lookalike.server.running import Server

DatabaseUrl = Annotated[
    str | None,
    typer.Option(help="A PostgreSQL (14 or later) that you run. By default a private one is started."),
]
Port = Annotated[int, typer.Option(min=0, max=65535, help="For REST; 0 takes any free port.")]
GrpcPort = Annotated[int, typer.Option(min=0, max=65535, help="For gRPC; 0 takes any free port.")]
Device = Annotated[
    Literal["auto", "cpu", "cuda"],
    typer.Option(help="auto uses an NVIDIA GPU, if there is one, where it is quicker; cuda for all that it can do."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, for jobs and shards: tcp://HOST:8786.")
]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], typer.Option(help="debug logs every request.")]
LogJson = Annotated[
    bool | None, typer.Option("--log-json/--log-text", help="By default JSON, unless the log goes to a terminal.")
]


def serve(
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    grpc_port: GrpcPort = DEFAULT_GRPC_PORT,
    api_key: ApiKey = None,
    jobs: Annotated[
        int, typer.Option(min=0, max=16, help="How many jobs run at once; 0 leaves them to `lookalike worker`.")
    ] = DEFAULT_JOBS,
    allow_webhook: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Webhooks may post to addresses under this. Repeat it for several."),
    ] = None,
    tls_cert: Annotated[Path | None, typer.Option(help="A PEM certificate, with its chain, for both ports.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="Its private key.")] = None,
    device: Device = "auto",
    scheduler: Scheduler = None,
    log_level: LogLevel = "info",
    log_json: LogJson = None,
) -> None:
    """Run the server until it is interrupted."""
    start_logging(log_level, log_json)
    directory = data_directory(data_dir)
    settings = {
        "database_url": database_url,
        "api_key": api_key,
        "host": host,
        "port": port,
        "grpc_port": grpc_port,
        "jobs": jobs,
        "allow_webhook": allow_webhook or (),
        "tls_cert": tls_cert,
        "tls_key": tls_key,
        "device": device,
        "scheduler": scheduler,
    }
    with started(directory, **settings) as server:
        say(f"Lookalike is ready: {server.addresses.rest} (docs at /docs) and {server.addresses.grpc}")
        say(f"The key is {'the one that you gave' if api_key else f'in {directory / KEY_FILE}'}")
        wait_for_interrupt()


def worker(
    database_url: Annotated[
        str | None, typer.Option(help="The servers' PostgreSQL. By default the local server's private one.")
    ] = None,
    data_dir: DataDir = None,
    jobs: Annotated[int, typer.Option(min=1, max=16, help="How many jobs run at once.")] = DEFAULT_JOBS,
    device: Device = "auto",
    scheduler: Scheduler = None,
    log_level: LogLevel = "info",
    log_json: LogJson = None,
) -> None:
    """Run jobs, and nothing else, until interrupted."""
    start_logging(log_level, log_json)
    _prepare_process(directory := data_directory(data_dir))
    from lookalike.server.running import Settings, working

    with working(Settings(directory, database_url, jobs=jobs, device=device, scheduler=scheduler)):
        say("The worker is ready.")
        wait_for_interrupt()


def data_directory(given: Path | None) -> Path:
    return (given or default_data_directory()).expanduser().absolute()


@contextmanager
def started(directory: Path, **settings: Any) -> Iterator["Server"]:
    """A server in this process, stopped in good order by Ctrl-C, SIGTERM or the loss of the terminal."""
    _prepare_process(directory)
    from lookalike.server.process import tune_interpreter
    from lookalike.server.running import Settings, running

    with running(Settings(directory, **settings)) as server:
        tune_interpreter()
        yield server


def wait_for_interrupt() -> None:
    # A signal may be delivered to any thread, and Python acts on it only when this one wakes.
    with suppress(KeyboardInterrupt):
        while not threading.Event().wait(0.2):
            pass


def _prepare_process(directory: Path) -> None:
    # numba keeps compiled kernels beside their source, unless told otherwise before it is imported.
    if not os.access(Path(lookalike.__file__).with_name("kernels"), os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(directory / "kernels"))
    stop_in_good_order()


def stop_in_good_order() -> None:
    """SIGTERM and the loss of the terminal then act as Ctrl-C does."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(number, signal.default_int_handler)
