"""`lookalike demo`."""

import hashlib
import json
import shlex
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

import typer

import lookalike
from lookalike.cli.match import describe_annotations, print_match_result, print_votes
from lookalike.cli.options import ApiKey, DataDir
from lookalike.cli.output import describe_metadata, say
from lookalike.cli.progress import progress_bar
from lookalike.cli.search import print_result
from lookalike.cli.serve import DatabaseUrl, GrpcPort, Port, data_directory, started, wait_for_interrupt
from lookalike.cli.summary import print_summary
from lookalike.formats.sample import SAMPLE_FOLDER
from lookalike.model.errors import InvalidInputError
from lookalike.model.local_server import (
    DEFAULT_GRPC_PORT,
    DEFAULT_HOST,
    DEFAULT_PORT,
    KEY_FILE,
    running_server,
    stored_key,
)

if TYPE_CHECKING:
    from lookalike.model.ingesting import Summary

_BEAT_SAMPLES = 256
_STRETCH_SECONDS = 2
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
    """Store real ECG, find where an odd beat has been seen before, and leave the server running."""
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
        name, request = _show_searches(client, folder, channel)

        key = "$LOOKALIKE_API_KEY" if api_key else f"$(cat {shlex.quote(str(directory / KEY_FILE))})"
        serve = ["lookalike", "serve", *(["--data-dir", str(directory)] if data_dir else [])]
        serve += [] if (used := addresses.rest.rpartition(":")[2]) == str(DEFAULT_PORT) else ["--port", used]
        say()
        say(f"The same match over REST{f', once `{shlex.join(serve)}` is running' * (once and not shared)}:")
        say(
            f'  curl -H "Authorization: Bearer {key}" {addresses.rest}/v1/collections/{name}/match '
            f"-d {shlex.quote(json.dumps(request))}"
        )
        if shared or not once:
            say()
            say("Open it in the workbench. This link holds the key, so keep it to yourself:")
            say(f"  {_workbench_link(addresses.rest, api_key or stored_key(directory), name, request)}")
        if not once and not shared:
            say()
            say(f"The server is running, with its API at {addresses.rest}/docs. Ctrl-C stops it.")
            wait_for_interrupt()


def _workbench_link(address: str, key: str | None, collection: str, request: dict[str, Any]) -> str:
    series, offset, length = request["id"], request["offset"], request["length"]
    view = {"collection": collection, "id": series, "from": max(0, offset - 2 * length), "to": offset + 3 * length}
    query = {"query": series, "at": offset, "length": length, "channel": request["channels"][0]}
    options = {"metric": request["metric"], "others": request.get("exclude_same"), "key": key}
    return f"{address}/#{urlencode(view | query | {name: value for name, value in options.items() if value})}"


def _show_searches(client: "lookalike.Client", folder: Path | None, channel: str | None) -> tuple[str, dict[str, Any]]:
    """Return the collection and the request of the last one."""
    # Each folder and lead has its own collections, so that no run mixes with or overwrites another.
    prefix = "demo"
    if folder:
        prefix += "-" + hashlib.sha256(repr((str(folder.resolve()), channel)).encode()).hexdigest()[:8]
    else:
        say("The ECG is five minutes of MIT-BIH record 208 (Moody and Mark, from PhysioNet, under ODC-By 1.0).")
    summary = _ingest(client, f"{prefix}-beats", folder, beats=_BEAT_SAMPLES, channel=channel)
    print_summary(summary)
    if summary.stored < 2:
        raise InvalidInputError("there are too few beats to search among")
    whole = _ingest(client, f"{prefix}-ecg", folder)
    say(f"Stored the whole recordings too, {whole.samples:,} values, in {whole.collection}.")

    options: dict[str, Any] = {"k": _SHOWN}
    scope = ""
    if len(summary.records) > 1:
        options |= {"exclude_same": "record", "group_by": "record", "per_group": 2}
        scope = ", in other patients, two each"
    beats, ecg = client.collection(summary.collection), client.collection(whole.collection)
    typical, odd = map(beats.get, _typical_and_odd(beats, options))
    for title, beat in (("A typical beat", typical), ("An odd beat", odd)):
        _show(f"{title}: {beat.id}  {describe_metadata(beat.metadata)}", beat)
    say()
    say(f"The stored beats most like the odd one{scope}:")
    print_result(beats.search(id=odd.id, with_values=True, **options))

    lead, centre = odd.metadata["channel"], odd.metadata["sample"]
    source = next(each for each in ecg.series({"record": odd.metadata["record"]}) if lead in each.channels)
    length = min(round(_STRETCH_SECONDS * (source.rate or 1)), source.length)
    stretch = {
        "offset": min(max(centre - length // 2, 0), source.length - length),
        "length": length,
        "channels": [lead],
    }
    marked = ecg.get(source.id, **stretch)
    _show(f"Now mark the {_STRETCH_SECONDS} seconds around it:  {describe_annotations(marked)}", marked)
    request = {"id": source.id, **stretch, "metric": "dtw", **options}
    say()
    say(f"Where else that has happened, at any offset and under DTW{scope}:")
    print_match_result(ecg.match(with_values=True, **request))
    if summary.labels:
        print_votes(ecg.classify(focus=centre - marked.offset, **request))
    return ecg.name, request


def _ingest(client: "lookalike.Client", name: str, folder: Path | None, **options: Any) -> "Summary":
    from lookalike.formats.wfdb_records import headers_at

    if not (headers := headers_at(folder or SAMPLE_FOLDER)):
        raise InvalidInputError(f"no WFDB record (.hea file) in {folder}.")
    with progress_bar() as progress:
        return client.ingest(name, headers, strict=False, progress=progress, **options)


def _show(title: str, series: Any) -> None:
    from lookalike.cli.sparkline import sparkline

    say()
    say(title)
    print("\n".join(sparkline(series.values)))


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
