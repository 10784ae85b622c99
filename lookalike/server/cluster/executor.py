"""Jobs' tasks on Dask workers.

The server keeps every argument until its task is done, so whatever the cluster loses is simply sent again.
"""

import asyncio
import logging
import pickle
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from distributed import KilledWorker

from lookalike.kernels.devices import DeviceError
from lookalike.mining.execution import Executor, Result
from lookalike.model.errors import LookalikeError
from lookalike.server.cluster.link import POLL_SECONDS, Link
from lookalike.server.cluster.parcels import InParcel, Parcel, pack, run_task

# How long a job waits for a scheduler and a worker. A cluster that starts machines on demand may need minutes.
PATIENCE_SECONDS = 600
_MOST_LOSSES = 5

logger = logging.getLogger(__name__)


class _LostError(Exception):
    """The cluster no longer has a task, or one of its arguments."""


class _Shared:
    """It is sent when a task first needs it, and the workers let go of it when the analysis does."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self._copy: Any = None
        self._sending = asyncio.Lock()

    async def copy_in(self, client: Any) -> Any:
        async with self._sending:
            if self._copy is None or self._copy.client is not client or self._copy.status != "finished":
                parcel = Parcel(await asyncio.to_thread(pack, self.value))
                self._copy = await client.scatter(parcel, hash=False)
            return self._copy


class DaskExecutor:
    """A task with no shared argument stays on local threads: its data would take longer to send than to work on."""

    # A tile's journey there and back takes some 15 ms of processor time, whatever its width.
    task_scale = 12

    def __init__(self, link: Link, local: Executor) -> None:
        self._link, self._local = link, local
        self._under_way: Counter[str] = Counter()

    @property
    def workers(self) -> int:
        return sum(self._link.workers.values()) or self._local.workers

    def share(self, value: Any) -> Any:
        return _Shared(value)

    def submit(self, task: Callable[..., Result], /, *arguments: Any) -> Future[Result]:
        if not (shared := list(dict.fromkeys(each for each in arguments if isinstance(each, _Shared)))):
            return self.submit_here(task, *arguments)
        given = [InParcel(shared.index(each)) if isinstance(each, _Shared) else each for each in arguments]
        return self._link.start(self._run(pack((task, given)), shared))

    def submit_here(self, task: Callable[..., Result], /, *arguments: Any) -> Future[Result]:
        return self._local.submit(task, *(each.value if isinstance(each, _Shared) else each for each in arguments))

    async def _run(self, packed: bytes, shared: list[_Shared]) -> Any:
        for _ in range(_MOST_LOSSES):
            try:
                return pickle.loads(await self._attempt(packed, shared))
            except _LostError as error:
                logger.info("A task is being sent to the cluster again: %s", error)
                await asyncio.sleep(2 * POLL_SECONDS)
        raise LookalikeError(f"the cluster lost one of the job's tasks {_MOST_LOSSES} times; its logs may say why")

    async def _attempt(self, packed: bytes, shared: list[_Shared]) -> bytes:
        client, workers = await self._reached(), self._link.workers
        # Dask would choose among the workers that hold the arguments already, and leave the others idle.
        worker = min(workers, key=lambda address: (self._under_way[address] + 1) / workers[address])
        self._under_way[worker] += 1
        try:
            copies = [await each.copy_in(client) for each in shared]
            future = client.submit(run_task, packed, *copies, pure=False, workers=[worker], allow_other_workers=True)
            ended = asyncio.ensure_future(future.exception())
            try:
                while not (await asyncio.wait([ended], timeout=POLL_SECONDS))[0]:
                    if self._link.trouble or self._link.client is not client:
                        raise ConnectionError(self._link.trouble)
                    if any(copy.status != "finished" for copy in copies):
                        raise ConnectionError("the worker that held its arguments is gone")
            finally:
                ended.cancel()
            if (failure := ended.result()) is None:
                return bytes(await future)
        except Exception as error:
            raise _LostError(repr(error)) from None
        finally:
            self._under_way -= Counter([worker])
        if isinstance(failure, KilledWorker):
            raise LookalikeError("one of the job's tasks was lost with several workers, perhaps for lack of memory")
        if isinstance(failure, DeviceError):
            raise LookalikeError(f"on one of the cluster's workers, {failure}")
        raise failure

    async def _reached(self) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while trouble := self._link.trouble:
            if time.monotonic() > deadline:
                raise LookalikeError(f"the job waited for {PATIENCE_SECONDS} seconds, but {trouble}")
            await asyncio.sleep(POLL_SECONDS)
        return self._link.client
