"""`lookalike demo`."""

import hashlib
import json
import shlex
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import lookalike
from lookalike.cli.ingest import ingest_beats, print_summary
from lookalike.cli.options import ApiKey, DataDir
from lookalike.cli.output import describe_metadata, say
from lookalike.cli.search import print_result
from lookalike.cli.serve import DatabaseUrl, GrpcPort, Port, data_directory, started, wait_for_interrupt
from lookalike.formats.sample import SAMPLE_FOLDER
from lookalike.model.errors import InvalidInputError
from lookalike.model.local_server import (
    DEFAULT_GRPC_PORT,
    DEFAULT_HOST,
    DEFAULT_PORT,
    KEY_FILE,
    running_server,
)

_BEAT_SAMPLES = 256
_SHOWN = 5
_SHORTLIST = 200


def demo(
    folder: Annotated[Path | None, typer.Argument(help="Your own WFDB records, in place of the sample.")] = None,
    once: Annotated[bool, typer.Option("--once", help="Exit at the end, and leave no server running.")] = False,
    channel: Annotated[str | None, typer.Option(help="The lead, by name. By default one that all share.")] = None,
    port: Port = DEFAULT_PORT,
    grpc_port: GrpcPort = DEFAULT_GRPC_PORT,
    database_url: DatabaseUrl = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Store real heartbeats, search for an odd one, and leave the server running."""
    if folder and not folder.exists():
        raise InvalidInputError(f"there is no folder {folder}")
    directory = data_directory(data_dir)
    with ExitStack() as stack:
        addresses = shared = running_server(directory)
        if not addresses:
            say(f"Starting PostgreSQL and the server in {directory}. The first start compiles the kernels.")
            ports = {"port": _free_or_any(port), "grpc_port": _free_or_any(grpc_port)}
            server = stack.enter_context(started(directory, database_url=database_url, api_key=api_key, **ports))
            addresses = server.addresses
        client = stack.enter_context(lookalike.connect(addresses.grpc, api_key, data_dir=directory))
        name, request = _show_search(client, folder, channel)

        key = "$LOOKALIKE_API_KEY" if api_key else f"$(cat {shlex.quote(str(directory / KEY_FILE))})"
        place = f" --data-dir {shlex.quote(str(directory))}" if data_dir else ""
        say()
        say(f"The same search over REST{f', once `lookalike serve{place}` is running' * (once and not shared)}:")
        say(
            f'  curl -H "Authorization: Bearer {key}" {addresses.rest}/v1/collections/{name}/search '
            f"-d {shlex.quote(json.dumps(request))}"
        )
        if not once and not shared:
            say()
            say(f"The server is running, with its API at {addresses.rest}/docs. Ctrl-C stops it.")
            wait_for_interrupt()


def _show_search(client: "lookalike.Client", folder: Path | None, channel: str | None) -> tuple[str, dict[str, Any]]:
    from lookalike.cli.sparkline import sparkline

    # Each folder and lead has its own collection, so that no run mixes with or overwrites another.
    name = "demo-beats"
    if folder:
        name = "demo-" + hashlib.sha256(repr((str(folder.resolve()), channel)).encode()).hexdigest()[:8]
    else:
        say("The ECG is five minutes of MIT-BIH record 208 (Moody and Mark, from PhysioNet, under ODC-By 1.0).")
    summary = ingest_beats(client, name, [folder or SAMPLE_FOLDER], _BEAT_SAMPLES, channel)
    print_summary(summary)
    if summary.stored < 2:
        raise InvalidInputError("there are too few beats to search among")
    beats = client.collection(name)
    request: dict[str, Any] = {"k": _SHOWN}
    if len(summary.records) > 1:
        request |= {"exclude_same": "record", "group_by": "record", "per_group": 2}
    typical_id, odd_id = _typical_and_odd(beats, request)
    for title, series in (("A typical beat", beats.get(typical_id)), ("An odd beat", beats.get(odd_id))):
        assert series.values is not None
        say()
        say(f"{title}: {series.id}  {describe_metadata(series.metadata)}")
        print("\n".join(sparkline(series.values)))
    say()
    say(f"Where the odd one has been seen before{', in other records, two each' * (len(summary.records) > 1)}:")
    print_result(beats.search(id=odd_id, with_values=True, **request))
    return name, {"id": odd_id, **request}


def _typical_and_odd(beats: "lookalike.Collection", options: dict[str, Any]) -> tuple[str, str]:
    """Of the tenth of the beats least like the median one, the odd one is that with the closest lookalikes."""
    import numpy as np

    stored = list(beats.series(with_values=True))
    shapes = np.array([series.values for series in stored], np.float64)
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.maximum(shapes.std(axis=1, keepdims=True), 1e-300)
    by_oddness = np.linalg.norm(shapes - np.median(shapes, axis=0), axis=1).argsort()
    oddest = by_oddness[-max(1, len(stored) // 10) :]
    ids = [stored[number].id for number in oddest[:: 1 + len(oddest) // _SHORTLIST]]
    reach = [result.matches[-1].distance for result in beats.search_many(ids=ids, **options)]
    return stored[by_oddness[0]].id, ids[int(np.argmin(reach))]


def _free_or_any(port: int) -> int:
    try:
        socket.create_server((DEFAULT_HOST, port)).close()
    except OSError:
        return 0
    return port
