"""Starting and stopping a whole server."""

import ipaddress
import logging
import os
import secrets
import socket
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from lookalike.kernels import devices
from lookalike.model.errors import InvalidInputError, UnavailableError
from lookalike.model.local_server import (
    DEFAULT_GRPC_PORT,
    DEFAULT_HOST,
    DEFAULT_JOBS,
    DEFAULT_PORT,
    KEY_FILE,
    Addresses,
    running_server,
    stored_key,
)
from lookalike.model.operations import OPERATIONS
from lookalike.server.cluster.link import Link
from lookalike.server.compiling import compiled
from lookalike.server.context import Context
from lookalike.server.directory import explaining, occupying
from lookalike.server.dispatch import Dispatcher
from lookalike.server.grpc.listener import serve_grpc
from lookalike.server.jobs.worker import Worker
from lookalike.server.keyring import Keyring
from lookalike.server.live.followers import Followers
from lookalike.server.live.webhooks import Allowed, Webhooks
from lookalike.server.memory import IndexRoom, index_limit
from lookalike.server.replicas import Replicas
from lookalike.server.rest.listener import serve_rest
from lookalike.server.tls import Tls
from lookalike.storage.cluster import PrivateCluster, reaching
from lookalike.storage.database import Database
from lookalike.storage.notices import Notices

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT  # 0 takes any free port
    grpc_port: int = DEFAULT_GRPC_PORT
    jobs: int = DEFAULT_JOBS  # how many run at once; 0 leaves them to other processes
    allow_webhook: Sequence[str] = ()
    tls_cert: Path | None = None
    tls_key: Path | None = None
    index_limit: int | None = None  # in bytes
    device: str | None = None  # for the whole process; by default LOOKALIKE_DEVICE, or auto
    scheduler: str | None = None  # of a Dask cluster


class Server(NamedTuple):
    addresses: Addresses
    key: str
    context: Context


@contextmanager
def running(settings: Settings) -> Iterator[Server]:
    """A server that is ready on entry. Its ports open earlier, so that /healthz answers during a long start."""
    allowed_webhooks, tls = Allowed(settings.allow_webhook), Tls.checked(settings.tls_cert, settings.tls_key)
    _choose_device(settings.device)
    with ExitStack() as stack:
        claimed = stack.enter_context(occupying(settings.data_dir))
        with explaining(settings.data_dir):
            key = _checked_key(settings.api_key or stored_key(settings.data_dir) or _make_key(settings.data_dir))
        link = stack.enter_context(Link(settings.scheduler)) if settings.scheduler else None
        # Filled after the ports open, and emptied after they close.
        backend = stack.enter_context(ExitStack())

        dispatcher = stack.enter_context(Dispatcher(key))
        listener = stack.enter_context(_listen(settings.host, settings.port))
        host, port = listener.getsockname()[:2]
        stack.enter_context(serve_rest(dispatcher, listener, tls))
        rpc = stack.enter_context(serve_grpc(dispatcher, _authority(host, settings.grpc_port), tls))
        stack.callback(dispatcher.close)
        if not tls and not ipaddress.ip_address(host).is_loopback:
            logger.warning("Keys and data travel unencrypted beyond this machine; give --tls-cert and --tls-key")
        if ipaddress.ip_address(host).is_unspecified:
            host = "::1" if ":" in host else DEFAULT_HOST
        secure = "s" * bool(tls)
        addresses = Addresses(
            f"http{secure}://{_authority(host, port)}", f"grpc{secure}://{_authority(host, rpc.port)}"
        )
        claimed.announce(addresses, tls.fingerprint() if tls else None)

        url = settings.database_url or backend.enter_context(PrivateCluster(settings.data_dir / "postgres")).url
        database = backend.enter_context(Database(url))
        backend.enter_context(compiled())
        backend.enter_context(_one_blas_thread())
        for operation in OPERATIONS:
            operation.request.model_rebuild()
            operation.result.model_rebuild()
        replicas = backend.enter_context(Replicas(database, settings.data_dir / "index", link))
        notices = backend.enter_context(Notices(database))
        stack.callback(notices.close)
        worker = backend.enter_context(Worker(database, settings.jobs, link)) if settings.jobs else None
        followers = backend.enter_context(Followers(database))
        stack.callback(followers.stop)
        stack.callback(replicas.shards.stop)
        webhooks = backend.enter_context(Webhooks(database, notices, allowed_webhooks))
        keyring = backend.enter_context(Keyring(database, notices))
        room = IndexRoom(replicas, settings.index_limit or index_limit())
        context = Context(database, replicas, notices, followers, webhooks, keyring, room, worker)
        dispatcher.open(context)
        rpc.mark_ready()
        yield Server(addresses, key, context)


@contextmanager
def working(settings: Settings) -> Iterator[None]:
    """A worker alone. Without a database URL, it joins the local server's private PostgreSQL."""
    _choose_device(settings.device)
    with ExitStack() as stack:
        if (url := settings.database_url) is None:
            if not running_server(settings.data_dir) or not (settings.data_dir / "postgres").exists():
                raise UnavailableError(f"no private PostgreSQL is running in {settings.data_dir}; give --database-url")
            _, url = stack.enter_context(reaching(settings.data_dir / "postgres"))
        stack.enter_context(_one_blas_thread())
        link = stack.enter_context(Link(settings.scheduler)) if settings.scheduler else None
        stack.enter_context(Worker(stack.enter_context(Database(url)), settings.jobs, link))
        yield


def _choose_device(setting: str | None) -> None:
    try:
        devices.choose(setting)
    except devices.DeviceError as error:
        raise UnavailableError(str(error)) from None


def _one_blas_thread() -> AbstractContextManager[object]:
    """Kernels already run on every core, and BLAS's idle threads spin."""
    limits: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limits


def _make_key(directory: Path) -> str:
    key = secrets.token_hex(24)
    with os.fdopen(os.open(directory / KEY_FILE, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
        file.write(key + "\n")
    return key


def _checked_key(key: str) -> str:
    key = key.strip()
    if not key or not key.isascii() or not key.isprintable():
        raise InvalidInputError("the key must be printable ASCII, since it travels in a header")
    return key


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UnavailableError(
            f"cannot listen on {_authority(host, port)} ({error.strerror}); choose another --port or --host"
        ) from None


def _authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
