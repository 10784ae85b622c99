"""The connection to a Dask scheduler, which is made again whenever it is lost."""

import asyncio
import logging
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from lookalike.model.errors import InvalidInputError, UnavailableError

Result = TypeVar("Result")

POLL_SECONDS = 0.25
_ANSWER_SECONDS = 10
_RECONNECT_SECONDS = 1

logger = logging.getLogger(__name__)


class Link:
    """It has an event loop to itself, and `client` is for coroutines on that loop."""

    def __init__(self, address: str) -> None:
        if not find_spec("distributed"):
            raise UnavailableError('--scheduler needs Dask: pip install "lookalike[cluster]"')
        self.address = _checked(address)
        self.client: Any = None
        self.workers: dict[str, int] = {}
        """The threads of each, by its address."""
        self._failure = "still connecting"
        self._tried = threading.Event()

    def __enter__(self) -> Self:
        from distributed import Client, Security

        logging.getLogger("distributed.client").addFilter(_is_not_cancellation)
        try:
            security = Security(require_encryption=True) if self.address.startswith("tls:") else Security()
            context = security.get_connection_args("client")["ssl_context"]
        except OSError as error:
            raise InvalidInputError(f"cannot use the certificates in Dask's configuration: {error}") from None
        if security.require_encryption and not (context and self.address.startswith("tls:")):
            raise InvalidInputError(
                "TLS needs a tls:// scheduler, and ca-file, client.cert and client.key under distributed.comm.tls "
                "in Dask's configuration"
            )
        self._connect = partial(
            Client, self.address, security=security, timeout=_ANSWER_SECONDS, asynchronous=True, set_as_default=False
        )
        self._thread = threading.Thread(target=asyncio.run, args=(self._live(),), name="cluster", daemon=True)
        self._started = threading.Event()
        self._thread.start()
        self._started.wait()
        self._tried.wait(_RECONNECT_SECONDS)
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    @property
    def trouble(self) -> str | None:
        """Why nothing can run now."""
        if self.client is None:
            return f"the scheduler at {self.address} cannot be reached ({self._failure})"
        return None if self.workers else f"the scheduler at {self.address} has no workers"

    def start(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        """From any thread. Cancelling the future cancels the work."""
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _live(self) -> None:
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        self._started.set()
        connected = asyncio.create_task(self._stay_connected())
        await self._closing.wait()
        connected.cancel()
        await asyncio.wait([connected], timeout=_ANSWER_SECONDS)

    async def _stay_connected(self) -> None:
        while not self._closing.is_set():
            client = self._connect()
            try:
                await client
                await self._follow(client)
            except Exception as error:
                failure = str(error.__cause__ or error) or type(error).__name__
                if failure != self._failure:
                    logger.warning("The scheduler at %s cannot be reached: %s", self.address, failure)
                self._failure = failure
            finally:
                self.client, self.workers = None, {}
                self._tried.set()
                with suppress(Exception):
                    await client.close(timeout=_RECONNECT_SECONDS)
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _follow(self, client: Any) -> None:
        while client.status == "running":
            async with asyncio.timeout(_ANSWER_SECONDS):
                workers = await client.nthreads()
            if self.client is None or workers != self.workers:
                logger.info("Workers of the scheduler at %s: %d", self.address, len(workers))
            self.client, self.workers = client, workers
            self._tried.set()
            await asyncio.sleep(POLL_SECONDS)
        raise ConnectionError("the connection was lost")


def _is_not_cancellation(record: logging.LogRecord) -> bool:
    """Dask logs a traceback when a client is closed while it tries to connect again."""
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def _checked(address: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme in ("tcp", "tls") and parts.hostname and parts.port:
            return f"{parts.scheme}://{parts.netloc}"
    raise InvalidInputError("a scheduler's address looks like tcp://HOST:8786 or tls://HOST:8786")
