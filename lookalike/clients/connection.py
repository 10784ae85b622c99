"""Choosing the server, its key and the transport."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from lookalike.clients.client import Client
from lookalike.clients.grpc_polling import initialize_grpc
from lookalike.clients.transport import Transport, Trust
from lookalike.model.errors import InvalidInputError, UnavailableError
from lookalike.model.local_server import DEFAULT_HOST, DEFAULT_PORT, running_server, server_fingerprint, stored_key
from lookalike.model.locations import default_data_directory


def connect(
    url: str | None = None,
    api_key: str | None = None,
    *,
    data_dir: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    ca_file: str | os.PathLike[str] | None = None,
) -> Client:
    """A client for a server. Nothing is sent until the first call.

    Args:
        url: `grpc://HOST:8751` or `http://HOST:8750`, or with TLS `grpcs://` or `https://`. By default
            `LOOKALIKE_URL`, or else the local server.
        api_key: By default `LOOKALIKE_API_KEY`, or else, for the local server alone, the key that it keeps.
        data_dir: The local server's data directory. By default `LOOKALIKE_DATA_DIR`, or else the usual one.
        timeout: Seconds to wait for each call. By default there is no limit.
        ca_file: PEM certificates to trust in place of the usual ones. By default `LOOKALIKE_CA_FILE`.
    """
    usual_url, usual_directory = os.environ.get("LOOKALIKE_URL"), os.environ.get("LOOKALIKE_DATA_DIR")
    # A data directory that is named here says more than a URL that the environment gives.
    if (
        data_dir
        and usual_url == (url or usual_url)
        and (not usual_directory or Path(data_dir) != Path(usual_directory))
    ):
        url = usual_url = None
    url, key, named = url or usual_url, api_key or os.environ.get("LOOKALIKE_API_KEY"), data_dir or usual_directory
    trust = Trust(_read_certificates(ca_file or os.environ.get("LOOKALIKE_CA_FILE")))
    if not url or not key:
        with suppress(UnavailableError):  # There is no default data directory, so no local server.
            directory = Path(named or default_data_directory()).expanduser()
            if local := running_server(directory):
                # Its certificate need not name this address. Only REST can know it by its fingerprint instead.
                fingerprint = server_fingerprint(directory)
                wanted = (
                    (url or (local.rest if fingerprint else local.grpc))
                    .rstrip("/")
                    .replace("://localhost:", f"://{DEFAULT_HOST}:")
                )
                if wanted in local:
                    url, key = wanted, key or stored_key(directory)
                    trust = trust._replace(fingerprint=fingerprint)
    if named and not url:
        raise UnavailableError(f"no server is running on {named}; start one with `lookalike serve`")
    return Client(_transport(url or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}", key and key.strip(), timeout, trust))


def _read_certificates(path: str | os.PathLike[str] | None) -> str | None:
    try:
        text = Path(path).read_text("ascii", "ignore") if path else None
    except OSError as error:
        raise InvalidInputError(f"cannot read the certificates in {path}: {error.strerror}") from None
    if text is not None and "-BEGIN CERTIFICATE-" not in text:
        raise InvalidInputError(f"{path} holds no PEM certificate")
    return text


def _transport(url: str, key: str | None, timeout: float | None, trust: Trust) -> Transport:
    if key and not (key.isascii() and key.isprintable()):
        raise InvalidInputError("the key must be printable ASCII")
    try:
        address = urlsplit(url)
        scheme = address.scheme if address.hostname and address.port != 0 and not address.username else None
    except ValueError:
        scheme = None
    # Each is imported only when used, since starting a command should be quick.
    if scheme in ("grpc", "grpcs"):
        initialize_grpc()
        from lookalike.clients.grpc_transport import GrpcTransport

        return GrpcTransport(url, key, timeout, trust)
    if scheme in ("http", "https"):
        from lookalike.clients.rest_transport import RestTransport

        return RestTransport(url, key, timeout, trust)
    raise InvalidInputError(
        "the server's URL must look like grpc://HOST:8751 or http://HOST:8750, or grpcs:// or https://"
    )
